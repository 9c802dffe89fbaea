"""Finding bitcode in each kind of container."""

import bz2
import gzip
import lzma
import subprocess
import sys
import zlib

import pytest

import bcio
from bcio.containers.members import NoBitcodeError
from bcio.containers.search import find_bitcode
from bcio.errors import FormatError
from tests.containers.building import FOLDER, ar, bare_bitcode, fixture, xar
from tests.support import llvm, llvm_dis, without_header

ELF = ("ELF file", ".llvmbc section")
MACH_O = ("Mach-O file", "__LLVM,__bitcode section", "wrapper")
BUNDLE = ("Mach-O file", "__LLVM,__bundle section", "xar archive", "wrapper")
#: For each fixture: what its first module lies in, then each module's path and function.
EXPECTED = {
    "wrapped.bc": (("wrapper",), [("", "first")]),
    "two-modules.bc": ((), [("", "first"), ("", "second")]),
    "elf.o": (ELF, [("", "first")]),
    "elf32-big-endian.o": (ELF, [("", "first")]),
    "elf-compressed.o": (ELF, [("", "first")]),
    "elf-fat-lto.o": (("ELF file", ".llvm.lto section"), [("", "first")]),
    "elf-linked": (ELF, [("(#0)", "first"), ("(#1)", "second")]),
    "macho.o": (MACH_O, [("", "first")]),
    "macho32.o": (MACH_O, [("", "first")]),
    "macho-bundle.o": (BUNDLE, [("(1)", "first"), ("(2)", "second")]),
    "macho-universal.o": (
        ("universal binary", *BUNDLE),
        [("(x86_64)(1)", "first"), ("(x86_64)(2)", "second"), ("(arm64)", "first")],
    ),
    "coff.obj": (("COFF object", ".llvmbc section"), [("", "first")]),
    "coff-linked.exe": (("PE program", ".llvmbc section"), [("(#0)", "first"), ("(#1)", "second")]),
    "wasm.o": (("WebAssembly file", ".llvmbc section"), [("", "first")]),
    "gnu.a": (
        ("ar archive",),
        [("(first-linux.bc)", "first"), ("(a-member-with-a-long-name.o)", "second")],
    ),
    "bsd.a": (
        ("ar archive", "wrapper"),
        [("(first-macos.bc)", "first"), ("(second-macos.bc)", "second")],
    ),
    "windows.lib": (
        ("ar archive", "COFF object", ".llvmbc section"),
        [("(second-windows.o)", "second"), ("(first-windows.bc)", "first")],
    ),
    "kernels.metallib": (
        ("Metal library", "wrapper"),
        [("(first)", "first"), ("(second)", "second")],
    ),
}


def defined(module):
    (name,) = [function.name for function in module.functions if function.blocks]
    return name


@pytest.mark.parametrize("name", EXPECTED)
def test_every_module_is_found(name):
    containers, modules = EXPECTED[name]
    assert find_bitcode(fixture(name))[0].containers == containers
    assert [(module.name, defined(module)) for module in bcio.load_all(fixture(name))] == modules


def test_an_rlib_holds_its_crate():
    module = bcio.load(FOLDER / "crate.rlib")
    assert defined(module) == "first"
    assert "rust" in module.producer


def test_a_section_prints_as_llvm_prints_it(tmp_path):
    dumped = tmp_path / "dumped.bc"
    llvm("llvm-objcopy", 14, f"--dump-section=.llvmbc={dumped}", FOLDER / "elf.o", tmp_path / "o")
    expected = without_header(llvm_dis(dumped.read_bytes(), 14))
    assert without_header(str(bcio.load(FOLDER / "elf.o"))) == expected


@pytest.mark.parametrize("triple", ["x86_64-linux-gnu", "x86_64-windows-msvc"])
def test_more_sections_than_a_header_can_count(tmp_path, triple):
    (tmp_path / "m.bc").write_bytes(bare_bitcode())
    sections = "".join(f".section s{number}\n.byte 0\n" for number in range(66000))
    source = sections + '.section .llvm.lto\n.incbin "m.bc"\n'
    arguments = (f"--triple={triple}", "--filetype=obj", "-o", "many.o")
    llvm("llvm-mc", 22, *arguments, stdin=source.encode(), cwd=tmp_path)
    (member,) = find_bitcode((tmp_path / "many.o").read_bytes())
    assert member.bitcode == bare_bitcode()


@pytest.mark.parametrize(
    ("style", "pack"),
    [
        ("octet-stream", bytes),
        ("x-gzip", zlib.compress),
        ("x-bzip2", bz2.compress),
        ("x-xz", lzma.compress),
    ],
)
def test_each_encoding_of_xar(style, pack):
    bitcode = bare_bitcode()
    assert find_bitcode(xar(pack(bitcode), len(bitcode), style))[0].bitcode == bitcode


@pytest.mark.parametrize("gap", [b"", b"\0", bytes(61), b"\n" * 4])
def test_joined_streams_with_any_padding(gap):
    bitcode, wrapped = bare_bitcode(), fixture("wrapped.bc")
    members = find_bitcode(bitcode + gap + wrapped + gap + bitcode + gap)
    assert [member.bitcode for member in members] == [
        bitcode,
        find_bitcode(wrapped)[0].bitcode,
        bitcode,
    ]
    assert not any(member.stray_bytes for member in members)


def test_a_module_that_has_lost_its_signature_is_not_dropped_in_silence():
    said = []
    data = bare_bitcode() + b"XX" + bare_bitcode()[2:]
    assert len(bcio.load_all(data, context=bcio.Context(diagnostic_handler=said.append))) == 1
    assert "bytes that are neither bitcode nor padding" in said[0].message


def test_a_wrapped_file_is_written_back_wrapped():
    before = fixture("wrapped.bc")
    after = bcio.load(before).to_bytes()
    assert (after[:12], after[16:24], len(after) % 16) == (before[:12], before[16:24], 0)


def test_choosing_a_module():
    data = fixture("macho-universal.o")
    assert bcio.load(data, module="arm64").name == "(arm64)"
    assert bcio.load(data, module="x86_64/2").name == "(x86_64)(2)"
    # An index wins over a name that looks like one.
    assert bcio.load(data, module="1").name == bcio.load(data, module=1).name == "(x86_64)(2)"
    with pytest.raises(FormatError, match=r"pick one module .* 0 \(x86_64/1\), 1 .* 2 \(arm64\)"):
        bcio.load(data, module="x86_64")
    with pytest.raises(FormatError, match="there is no module i386"):
        bcio.load(data, module="i386")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "an empty file"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 9\n", "a Git LFS pointer"),
        (fixture("elf-plain.o"), "an ELF file built without bitcode"),
        (fixture("elf-plain.o") + b".gnu.lto_.opts\0", "intermediate form of GCC"),
        (fixture("elf-marker.o"), "only a bitcode marker"),
        (ar(), "an ar archive with no members"),
        (ar((b"a.o", fixture("elf-marker.o"))), "whose one member is an ELF file with only"),
        (ar((b"a", b"hello"), (b"b", b"hello"), (b"c", b"")), "of 3 members, such as text"),
        (b"!<thin>\n", "a thin archive"),
        (gzip.compress(b"x"), "gzip data"),
        (b"\x1b[90m; ModuleID", "colour codes"),
        (b"; ModuleID\0\0\n", "text with a NUL byte"),
        (b"DIAG\1\x08\0\0", "Clang's diagnostics"),
        (b"\xca\xfe\xba\xbe\0\0\0\x41", "a Java class"),
        (b"\1\2\3\4\5", "begins with 01 02 03 04"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_no_bitcode_is_called_what_it_is(data, words):
    with pytest.raises(NoBitcodeError, match=words):
        bcio.load(data)


def test_plain_bitcode_imports_no_heavy_library():
    script = "import sys, bcio; bcio.load(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, FOLDER / "wrapped.bc"]
    loaded = subprocess.run(command, capture_output=True, check=True, text=True).stdout.split()
    assert "bcio.containers.search" in loaded
    assert not {"construct", "bitstring", "rich", "xml"} & set(loaded)
