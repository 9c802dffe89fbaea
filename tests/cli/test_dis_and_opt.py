import os
import subprocess
import sys

import pytest

import bcio
from bcio.io import files
from tests.support import FIXTURES, run_bcio

COMPILED = FIXTURES / "compiled"
HELLO = COMPILED / "hello.bc"


def test_dis_prints_to_standard_output_or_a_file(tmp_path):
    expected = (COMPILED / "hello.ll").read_bytes()
    assert run_bcio("dis", "hello.bc", cwd=COMPILED).stdout == expected
    run_bcio("dis", "hello.bc", "-o", tmp_path / "out.ll", cwd=COMPILED)
    assert (tmp_path / "out.ll").read_bytes() == expected


def test_a_dash_is_standard_input_and_output():
    written = run_bcio("opt", "-", "-o", "-", stdin=HELLO.read_bytes()).stdout
    assert b"; ModuleID = '<stdin>'" in run_bcio("dis", "-", stdin=written).stdout


def test_dis_prints_one_function_with_its_attributes_and_metadata():
    text = run_bcio("dis", COMPILED / "hello-14.bc", "--function", "squared_length").stdout.decode()
    assert text.count("define ") == 1
    assert "attributes #0 = " in text
    assert '!DILocalVariable(name: "p"' in text
    done = run_bcio("dis", HELLO, "--function", "absent", status=1)
    assert done.stderr == f"error: {HELLO}: there is no function @absent\n"


def test_opt_writes_text():
    text = run_bcio("opt", "hello.bc", "-S", cwd=COMPILED).stdout
    assert text == (COMPILED / "hello.ll").read_bytes()


@pytest.mark.parametrize("command", ["dis", "opt"])
def test_bad_input_leaves_the_old_file_whole_even_if_it_is_the_input(tmp_path, command):
    damaged = HELLO.read_bytes()[:2000]
    (tmp_path / "m.bc").write_bytes(damaged)
    done = run_bcio(command, "m.bc", "-o", "m.bc", cwd=tmp_path, status=1)
    assert done.stderr.startswith("error: m.bc: ")
    assert done.stderr.count("\n") == 1
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [damaged]


def test_opt_refuses_an_invalid_module_unless_told_not_to_verify(tmp_path):
    text = b"define i8 @f() { %a = add i8 %b, 1 %b = add i8 %a, 1 ret i8 %b }"
    assert "dominate" in run_bcio("opt", "-", "-o", tmp_path / "m.bc", stdin=text, status=1).stderr
    assert list(tmp_path.iterdir()) == []
    run_bcio("opt", "-", "--no-verify", "-o", tmp_path / "m.bc", stdin=text)
    assert bcio.load(tmp_path / "m.bc").get_function("f")


def test_a_path_that_cannot_be_used_is_a_message(tmp_path):
    assert "cannot read" in run_bcio("dis", tmp_path / "absent", status=1).stderr
    assert "cannot write" in run_bcio("opt", HELLO, "-o", tmp_path / "no/out", status=1).stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device here")
def test_a_full_disk_is_a_message():
    assert "No space left" in run_bcio("opt", HELLO, "-o", "/dev/full", status=1).stderr


def test_an_interrupt_leaves_the_old_file_and_no_other(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), files.replacing(tmp_path / "out") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "bcio", "dis", COMPILED / "shapes.bc"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    "arguments", [["opt"], ["opt", HELLO, "--target", "llvm-2"], ["frobnicate"]]
)
def test_bad_usage_has_its_own_status(arguments):
    assert "Usage:" in run_bcio(*arguments, status=2).stderr


def test_a_bug_of_ours_says_so(monkeypatch, capsys):
    from bcio.cli import dis, main

    monkeypatch.delenv("BCIO_DEBUG", raising=False)
    monkeypatch.setattr(dis, "open_entries", lambda *_: 1 / 0)
    assert main.run(["dis", str(HELLO)]) == 70
    assert "internal error" in capsys.readouterr().err


def test_the_version_says_whether_the_build_is_compiled():
    kind = "pure Python" if bcio.bitstream.cursor.__file__.endswith(".py") else "compiled"
    assert run_bcio("--version").stdout.decode().strip() == f"bcio {bcio.__version__} ({kind})"


def test_progress_is_drawn_only_for_long_work_on_a_terminal(monkeypatch, capsys):
    from bcio.cli import progress

    assert progress.terminal_progress() is None
    clock = iter([0, 0.5, 2, 2])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": clock.__next__}))
    report = progress.terminal_progress()
    for done in (0, 5, 9):
        report("reading", done, 10)
    drawn, cleared, _ = capsys.readouterr().err.split("\r")
    assert drawn.startswith("reading [###############   ")
    assert cleared == " " * len(drawn)
