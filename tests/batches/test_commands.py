"""`opt` and `verify` on many files, and on the members of an archive, with several workers."""

import os
import sys
from pathlib import Path

import pytest

import bcio
from bcio.cli import progress
from bcio.io import inputs
from tests.batches.corpus import archive, bitcode, files_under, killing_options, write_modules
from tests.containers.building import FOLDER, call

TARGET = ["--target", "llvm-7"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_many_files_are_written_as_each_would_be_alone(capsysbinary, tmp_path, monkeypatch, jobs):
    monkeypatch.setattr(inputs, "WORTH_SHARING", 0)
    write_modules(tmp_path / "in", ["a"])
    Path("in/sub").mkdir()
    Path("in/sub/lib.a").write_bytes(archive(*"bcde"))
    Path("in/notes.txt").write_text("no IR")
    Path("in/cut.bc").write_bytes(bitcode("f")[:200])
    Path("g.ll").write_text("declare void @g(i8 noundef)")
    line = ["opt", "in", "g.ll", *TARGET, "--verbose", "-j", jobs, "-o", "out/"]
    error, *report, counts = call(capsysbinary, *line, status=1).err.splitlines()
    assert error.startswith("error: in/cut.bc: ")
    assert report[0].startswith("warning: 3 files: ")
    assert [row.split()[0] for row in report[1:] if "noundef" in row] == ["6"]
    assert counts == "files: 3 written, 1 failed, 1 without bitcode"
    alone = {}
    for name, source in {"a.bc": "in/a.bc", "sub/lib.a": "in/sub/lib.a", "g.bc": "g.ll"}.items():
        call(capsysbinary, "opt", source, *TARGET, "-j", 1, "-o", "one")
        alone[name] = Path("one").read_bytes()
    assert files_under("out") == alone


@pytest.mark.parametrize("name", ["gnu.a", "windows.lib", "crate.rlib", "offload-lto.o"])
@pytest.mark.parametrize("form", [[], ["-S"]])
def test_members_spread_over_workers_give_the_same_file(capsysbinary, name, form):
    line = ["opt", FOLDER / name, "--target", "llvm-17", *form, "-o"]
    results = [call(capsysbinary, *line, f"{jobs}.o", "-j", jobs) for jobs in (1, 2)]
    assert Path("1.o").read_bytes() == Path("2.o").read_bytes()
    assert results[0] == results[1]


def test_the_members_of_an_archive_do_go_to_workers(capsysbinary):
    Path("lib.a").write_bytes(archive("a", "b"))
    Path("pid.py").write_text(
        "import bcio, os\n@bcio.module_pass('pid')\n"
        "def pid(module): module.source_filename = str(os.getpid())"
    )
    call(capsysbinary, "opt", "lib.a", "--plugin=pid.py", "--passes=pid", "-j", 2, "-o", "out.a")
    assert os.getpid() not in [int(each.source_filename) for each in bcio.load_all("out.a")]


def test_a_killed_worker_leaves_no_partial_file(capsysbinary, tmp_path):
    write_modules(tmp_path / "in", ["a", "b", "fatal", "x", "y"])
    options = killing_options(tmp_path)
    err = call(capsysbinary, "opt", "in", "-S", *options, "-j", 2, "-o", "out/", status=1).err
    assert err.startswith("error: in/fatal.bc: its process was ended")
    assert err.splitlines()[1:] == ["files: 4 written, 1 failed"]
    expected = {f"{n}.ll": call(capsysbinary, "dis", f"in/{n}.bc").out.encode() for n in "abxy"}
    assert files_under("out") == expected


def test_a_warning_that_many_files_give_is_counted(capsysbinary):
    for name in "abc":
        Path(name).write_bytes(bitcode(name) + b"junk")
    text = "ignoring 4 bytes that are neither bitcode nor padding"
    assert call(capsysbinary, "opt", *"abc", "-o", "out/").err.splitlines() == [
        f"warning: a: {text}",
        f"warning: 2 files more, which --verbose names: {text}",
        "files: 3 written",
    ]
    assert call(capsysbinary, "opt", *"abc", "--verbose", "-o", "out/").err.count(text) == 3


def test_no_result_replaces_an_input_or_another_result(capsysbinary, tmp_path):
    write_modules(tmp_path / "one", ["a"])
    write_modules(tmp_path / "two", ["a", "b"])
    err = call(capsysbinary, "opt", "one", "two", "-o", "out/", status=1).err
    assert "two/a.bc: its result, out/a.bc, would replace the result of one/a.bc" in err
    before = files_under("two")
    err = call(capsysbinary, "opt", "two", *TARGET, "-o", "two", status=1).err
    assert err.count("would replace the input") == 2 and files_under("two") == before


def test_the_output_folder_is_not_taken_for_input(capsysbinary, tmp_path):
    write_modules(tmp_path / "in", ["a"])
    for _ in range(2):
        assert call(capsysbinary, "opt", "in", "-o", "in/out/").err == "files: 1 written\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a b", "need a folder"),
        ("a b -o c.bc", "need a folder"),
        ("a - -o out/", "standard input has no name"),
        ("a b -o out/ --stats -j 2", "in one process"),
    ],
)
def test_bad_usage_is_refused_before_any_work(capsysbinary, line, message):
    assert message in call(capsysbinary, "opt", *line.split(), status=2).err
    assert os.listdir() == []


def test_progress_is_drawn_on_a_terminal(capsysbinary, tmp_path, monkeypatch):
    write_modules(tmp_path / "in", "abcd")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    err = call(capsysbinary, "opt", "in", "-o", "out/").err
    assert "] 1/4\r" in err and err.endswith("\rfiles: 4 written\n")


def test_verify_reports_in_the_order_of_the_files(capsysbinary):
    names = [f"{number}.ll" for number in range(8)]
    for name in names:
        Path(name).write_text("define i8 @f() { %a = add i8 %b, 1 %b = add i8 1, 1 ret i8 %b }")
    serial = call(capsysbinary, "verify", *names, "-j", 1, status=1)
    assert serial.err.count("error: ") == 8
    assert call(capsysbinary, "verify", *names, "-j", 2, status=1) == serial
