"""Where output goes, and what becomes of it when a stream or the process is cut off."""

import gc
import os
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

import bcio
from bcio.io.files import replacing
from tests.containers.building import FOLDER, ar, bare_bitcode, call
from tests.support import FIXTURES, ROOT

TEXT = "define i32 @f(i32 noundef %x) {\n  ret i32 %x\n}\n"
COMMAND = [sys.executable, "-m", "bcio"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    Path("a.ll").write_text(TEXT)


def shell(line):
    return subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *COMMAND], capture_output=True)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("elf-linked", ["elf-linked.0.bc", "elf-linked.1.bc"]),
        ("macho-universal.o", ["arm64.bc", "x86_64.1.bc", "x86_64.2.bc"]),
    ],
)
def test_a_container_that_cannot_be_written_back_becomes_a_folder(capsysbinary, name, files):
    result = call(capsysbinary, "opt", FOLDER / name, "--target", "llvm-15", "-o", "out")
    assert "so its modules are in the folder out" in result.err
    assert sorted(os.listdir("out")) == files
    assert {bcio.load(Path("out", each)).release.name for each in files} == {"llvm-15"}
    for output in ("-", "out.bc", "a.ll"):
        result = call(capsysbinary, "opt", FOLDER / name, "-o", output, status=1)
        assert "name a folder with -o" in result.err


def test_a_folder_can_be_asked_for_and_is_left_alone_on_failure(capsysbinary):
    call(capsysbinary, "opt", FOLDER / "macho-universal.o", "-o", "out/")
    assert sorted(os.listdir("out")) == ["arm64.bc", "x86_64.1.bc", "x86_64.2.bc"]
    damaged = bare_bitcode()[:900] + bytes(64) + bare_bitcode()[964:]
    Path("bad.a").write_bytes(ar((b"good", bare_bitcode()), (b"bad", damaged)))
    call(capsysbinary, "opt", "bad.a", "-o", "other/", status=1)
    assert os.listdir("other") == []


def test_a_module_or_an_archive_goes_into_a_folder_under_its_name(capsysbinary):
    call(capsysbinary, "opt", "a.ll", "-o", "out/")
    call(capsysbinary, "opt", FOLDER / "bsd.a", "-o", "out")
    assert sorted(os.listdir("out")) == ["a.bc", "bsd.a"]
    assert "it is the input" in call(capsysbinary, "opt", "out/a.bc", "-o", "out", status=1).err


@pytest.mark.parametrize(
    "command",
    ["dis", "verify", "opt -S", "opt -o out.a", "opt -o out/", "nm", "cfg --function missing"],
)
def test_the_members_of_an_archive_are_freed_in_turn(capsysbinary, command):
    def count_modules():
        return sum(isinstance(each, bcio.Module) for each in gc.get_objects())

    Path("lib.a").write_bytes(ar(*[(b"m.o", bare_bitcode())] * 6))
    gc.collect()
    gc.disable()
    try:
        before = count_modules()
        call(capsysbinary, *command.split(), "lib.a", status=int("missing" in command))
        assert count_modules() - before <= 1
    finally:
        gc.enable()


@pytest.mark.parametrize("remarks", ["same", "./same", "a.ll"])
def test_remarks_replace_neither_the_output_nor_the_input(capsysbinary, remarks):
    result = call(capsysbinary, "opt", "a.ll", "-o", "same", "--remarks", remarks, status=2)
    assert "it would replace" in result.err
    assert os.listdir() == ["a.ll"]


def test_remarks_do_not_follow_bitcode_on_standard_output(capsysbinary):
    assert "bitcode goes to" in call(capsysbinary, "opt", "a.ll", "--remarks", "-", status=2).err


@pytest.mark.parametrize(
    "line",
    [
        "--remarks /dev/stdout",
        "-o /dev/stdout --remarks -",
        "-S --remarks same >same",
        "-S -o same --remarks - >same",
    ],
)
def test_another_name_for_the_output_is_refused_for_remarks_too(line):
    result = shell(f"opt a.ll {line}")
    assert result.returncode == 2 and b"--remarks" in result.stderr


@pytest.mark.parametrize(
    "words",
    [
        "in -o out/ --remarks in/b.ll",
        "in -o out/ --remarks out/b.bc",
        "in -S -o out/ --remarks out/b.ll",
        "a.ll -S -o out/ --remarks out/a.ll",
        "a.ll -o out/ --remarks out/member.bc",
        "a.ll -o out.bc --target llvm-14 --signatures in/b.ll --remarks in/b.ll",
    ],
)
def test_remarks_replace_no_file_of_a_folder_or_of_an_option(capsysbinary, words):
    os.mkdir("in")
    Path("in/b.ll").write_text(TEXT)
    assert "replace" in call(capsysbinary, "opt", *words.split(), status=2).err
    assert sorted(os.listdir()) == ["a.ll", "in"] and Path("in/b.ll").read_text() == TEXT


def test_remarks_replace_those_of_an_earlier_run_among_the_inputs(capsysbinary):
    Path("why.yaml").write_text("old")
    call(capsysbinary, "opt", ".", "-o", "out/", "--remarks", "why.yaml")
    assert Path("why.yaml").read_text() == "" and os.listdir("out") == ["a.bc"]


@pytest.mark.parametrize("command", ["as", "opt", "link", "extract --function f"])
def test_bitcode_under_the_name_of_text_gets_a_warning(capsysbinary, command):
    result = call(capsysbinary, *command.split(), "a.ll", "-o", "b.ll")
    assert "b.ll: this is bitcode, not text" in result.err
    assert call(capsysbinary, *command.split(), "a.ll", "-o", "b.bc").err == ""


@pytest.mark.parametrize("command", ["extract", "sources"])
def test_no_folder_is_named_after_standard_output(capsysbinary, command):
    assert "needs a folder" in call(capsysbinary, command, "a.ll", "-o", "-", status=2).err
    assert os.listdir() == ["a.ll"]


def test_bitcode_goes_to_no_terminal_by_its_path(capsysbinary):
    master, slave = os.openpty()
    with open(master), open(slave):
        result = call(capsysbinary, "opt", "a.ll", "-o", f"/dev/fd/{slave}", status=1)
    assert "garble the terminal" in result.err


def test_signatures_come_from_standard_input():
    Path("a.ll").write_text("declare void @g(ptr)")
    Path("s.ll").write_text("declare void @g(i64*)")
    assert b"@g(i64*)" in shell("opt a.ll -S --target llvm-14 --signatures - <s.ll").stdout


def test_a_read_only_file_stays(capsysbinary):
    Path("out").touch(0o444)
    assert "read-only" in call(capsysbinary, "dis", "a.ll", "-o", "out", status=1).err
    assert Path("out").read_bytes() == b""


def test_the_replacement_of_a_private_file_is_never_public():
    Path("out").touch(0o640)
    with replacing("out") as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
    assert stat.S_IMODE(os.stat("out").st_mode) == 0o640


def test_a_descriptor_is_written_through_even_if_it_is_a_file():
    Path("log").write_text("first\n")
    assert shell("dis a.ll -o /dev/stdout >>log && echo last >>log").returncode == 0
    lines = Path("log").read_text().splitlines()
    assert (lines[0], lines[-1]) == ("first", "last")
    assert "  ret i32 %x" in lines


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dis a.ll >&-", b"cannot write to standard output"),
        ("dis - <&-", b"cannot read standard input"),
        ("--version >/dev/full", b"cannot write to standard output: No space"),
        ("--help >/dev/full", b"cannot write to standard output: No space"),
    ],
)
def test_a_closed_or_full_stream_is_an_error(line, message):
    done = shell(line)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert message in done.stderr


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_warnings_that_cannot_be_shown_change_nothing(redirection):
    done = shell(f"opt a.ll --target llvm-7 -o out.bc {redirection}")
    assert (done.returncode, done.stdout) == (0, b"")
    assert bcio.load("out.bc").release.name == "llvm-7"


def test_any_message_is_escaped(capsysbinary, monkeypatch):
    def fail(*arguments):
        raise bcio.FormatError("one \x1b[31m\x9b\r é\ntwo")

    monkeypatch.setattr("bcio.cli.common.find_entries", fail)
    result = call(capsysbinary, "dis", "a.ll", status=1)
    assert result.err == "error: one \\1B[31m\\C2\\9B\\0D é\ntwo\n"


def test_a_conversion_prints_no_name_raw(capsysbinary):
    call_site = r'call void @f() ["b\1B[31m"(i32 1)]'
    Path("a.ll").write_text(f"define void @f() {{\n{call_site}\nret void\n}}")
    result = call(capsysbinary, "opt", "a.ll", "--target", "llvm-3.7", "-o", "out", status=1)
    assert "b\\1B[31m" in result.err


def test_as_names_utf_16(capsysbinary):
    Path("a.ll").write_text(TEXT, encoding="utf-16")
    assert "text in UTF-16" in call(capsysbinary, "as", "a.ll", status=1).err


def terminated_once(is_ready, *arguments):
    """What `is_ready` saw when the command was told to end, and the exit status."""
    with subprocess.Popen([*COMMAND, *arguments]) as process:
        while not (seen := is_ready(process.pid)):
            assert process.poll() is None
            time.sleep(0.005)
        process.terminate()
    return seen, process.returncode


def test_termination_leaves_no_temporary_file():
    Path("lib.a").write_bytes(ar(*[(b"m.o", bare_bitcode())] * 2000))
    _, status = terminated_once(lambda pid: [*Path().glob(".bcio*")], "dis", "lib.a", "-o", "out")
    assert (status, sorted(os.listdir())) == (-signal.SIGTERM, ["a.ll", "lib.a"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists a process's children")
def test_termination_leaves_no_worker():
    def workers(pid):
        found = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return found if len(found) > 1 else []

    def is_running(pid):
        try:
            return "(zombie)" not in Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return False

    children, status = terminated_once(workers, "roundtrip", "-j2", *[FIXTURES / "releases"] * 20)
    assert status == -signal.SIGTERM
    deadline = time.monotonic() + 30
    while any(map(is_running, children)):
        assert time.monotonic() < deadline
        time.sleep(0.01)
