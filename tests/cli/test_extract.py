"""`bcio extract`."""

from pathlib import Path

import pytest

import bcio
from bcio.bitstream import Abbreviation, Block, Encoding, Record, Stream
from tests.containers.building import FOLDER, ar, bare_bitcode, call, fixture
from tests.support import llvm_dis


def extract(capture, source, folder, *options):
    return [
        Path(line)
        for line in call(capture, "extract", source, "-o", folder, *options).out.splitlines()
    ]


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("two-modules.bc", ["two-modules.bc", "two-modules.1.bc"]),
        ("elf-linked", ["elf-linked.0.bc", "elf-linked.1.bc"]),
        ("gnu.a", ["first-linux.bc", "a-member-with-a-long-name.bc"]),
        ("macho-bundle.o", ["1.bc", "2.bc"]),
        ("kernels.metallib", ["first.bc", "second.bc"]),
    ],
)
def test_each_module_becomes_a_file_that_llvm_reads(capsysbinary, tmp_path, name, files):
    paths = extract(capsysbinary, FOLDER / name, tmp_path / "new" / "folder")
    assert [path.name for path in paths] == files
    for path, module in zip(paths, bcio.load_all(FOLDER / name), strict=True):
        assert llvm_dis(path.read_bytes(), 14).split("\n")[1:] == str(module).split("\n")[1:]


def test_the_bits_are_those_of_the_container(capsysbinary, tmp_path):
    (path,) = extract(capsysbinary, FOLDER / "gnu.a", tmp_path, "--module", "1")
    assert path.read_bytes() in fixture("gnu.a")
    assert bcio.load(path).get_function("second").blocks


def test_no_name_leads_out_of_the_folder_or_over_another(capsysbinary, tmp_path):
    names = [b"../up.o", bytes(tmp_path / "absolute"), b"..\\..\\x", b"C:x", b"..", b"", b"-rf"]
    names += [b"NUL.o", b"a.o", b"A.o", b"a.1.o", b"a.o", b"\x1b\xff", b"n" * 4000]
    source = tmp_path / "lib.a"
    source.write_bytes(ar(*[(name, bare_bitcode()) for name in names]))
    paths = extract(capsysbinary, source, tmp_path / "out")
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == {source, *paths}
    assert {path.parent for path in paths} == {tmp_path / "out"}
    assert len({path.name.lower() for path in paths}) == len(names)
    assert not [path for path in paths if path.name.startswith((".", "-", "NUL"))]


def test_a_link_in_the_folder_is_not_followed(capsysbinary, tmp_path):
    outside, folder = tmp_path / "outside", tmp_path / "out"
    outside.write_text("mine")
    folder.mkdir()
    (folder / "second.bc").symlink_to(outside)
    err = call(capsysbinary, "extract", FOLDER / "kernels.metallib", "-o", folder, status=1).err
    assert "it is a link" in err
    assert outside.read_text() == "mine"
    assert [path.name for path in folder.iterdir()] == ["second.bc"]


def test_the_input_is_not_overwritten(capsysbinary, tmp_path):
    source = tmp_path / "m.bc"
    source.write_bytes(fixture("two-modules.bc"))
    assert "being extracted" in call(capsysbinary, "extract", source, "-o", tmp_path, status=1).err
    assert source.read_bytes() == fixture("two-modules.bc")
    assert (
        "cannot make the folder"
        in call(capsysbinary, "extract", source, "-o", source, status=1).err
    )


def test_a_small_file_cannot_fill_the_disk(capsysbinary, tmp_path):
    layout = Abbreviation([Encoding.literal(1), Encoding.blob()])
    strings = Block(23, [layout, Record(1, [], bytes(100_000), 4)])
    source = tmp_path / "many.modules"
    source.write_bytes(Stream(b"BC\xc0\xde", [*[Block(8)] * 1000, strings]).to_bytes())
    assert "unfolds" in call(capsysbinary, "extract", source, "-o", tmp_path, status=1).err
    assert list(tmp_path.iterdir()) == [source]


def test_text_is_assembled(capsysbinary, tmp_path):
    (tmp_path / "m.ll").write_text("@g = global i8 0")
    (path,) = extract(capsysbinary, tmp_path / "m.ll", tmp_path)
    assert (path.name, "@g = global i8 0" in llvm_dis(path.read_bytes())) == ("m.bc", True)
