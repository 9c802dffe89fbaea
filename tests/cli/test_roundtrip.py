"""`bcio roundtrip`."""

import re

import pytest

from bcio.io import roundtrip
from bcio.io.saving import encode_file
from tests.containers.building import FOLDER, bare_bitcode, call, fixture
from tests.support import run_bcio


def totals(out):
    return [int(count) for count in re.search(r"\nall +(\d+) +(\d+) +(\d+)", out).groups()]


def test_every_container_comes_back_the_same(capsysbinary):
    out, err = call(capsysbinary, "roundtrip", FOLDER, "--jobs", 1)
    assert (totals(out), err) == ([42, 0, 0], "")


def test_it_goes_on_after_a_failure_in_several_processes(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a-cut.bc").write_bytes(bare_bitcode()[:500])
    (tmp_path / "notes.txt").write_text("not IR")
    (tmp_path / "sub" / "lib.a").write_bytes(fixture("gnu.a"))
    (tmp_path / "sub" / "m.ll").write_text("@g = global i8 0")
    done = run_bcio(
        "roundtrip", ".", "-", "--jobs", 2, stdin=bare_bitcode(), cwd=tmp_path, status=1
    )
    assert totals(done.stdout.decode()) == [4, 0, 1]
    assert b"files: 5, of which 1 hold no bitcode" in done.stdout
    assert re.fullmatch(r"error: ..a-cut\.bc: .*\n", done.stderr)


def test_a_writer_that_changes_a_module_is_caught(capsysbinary, monkeypatch):
    def faulty(modules):
        modules[0].get_global("counter").alignment = 64
        return encode_file(modules)

    monkeypatch.setattr(roundtrip, "encode_file", faulty)
    out, err = call(capsysbinary, "roundtrip", FOLDER / "elf.o", status=1)
    assert totals(out) == [0, 1, 0]
    assert re.search(r"line \d+ .*\n  - @counter .* align 4\n  \+ @counter .* align 64\n", err)


def test_a_bug_is_reported_as_one_and_stops_nothing(capsysbinary, monkeypatch):
    monkeypatch.delenv("BCIO_DEBUG", raising=False)
    monkeypatch.setattr(roundtrip, "encode_file", lambda modules: modules[1])
    out, err = call(capsysbinary, "roundtrip", FOLDER / "gnu.a", status=70)
    assert (totals(out), err.count("internal error")) == ([0, 0, 2], 2)


@pytest.mark.parametrize(("name", "message"), [("elf-plain.o", "no module"), ("x", "cannot read")])
def test_checking_nothing_is_no_success(capsysbinary, name, message):
    assert message in call(capsysbinary, "roundtrip", FOLDER / name, status=1).err
