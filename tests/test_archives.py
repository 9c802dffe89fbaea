"""Rewriting the members of archives, judged by LLVM's tools and by linking."""

import subprocess

import pytest

import bcio
from bcio.containers import archive
from bcio.containers.view import View
from bcio.errors import FormatError, IRError
from bcio.io.archives import rewrite_members
from bcio.io.symbols import defined_symbols
from bcio.ir.constants import ConstantInt
from bcio.targets.retarget import retarget
from tests.containers.building import FOLDER, ar, bare_bitcode, fixture, grow
from tests.support import llvm, llvm_as, llvm_tool, run_bcio


def rewrite(data, transform, said=None):
    handler = ([] if said is None else said).append
    return rewrite_members(
        data, "lib.a", transform, lambda: bcio.Context(diagnostic_handler=handler)
    )


def rename_and_grow(module):
    grow(module)
    for name in ("first", "second"):
        function = module.get_function(name)
        if function is not None and not function.is_declaration:
            function.name = f"a_longer_{name}"


def index_of(path):
    lines = llvm("llvm-nm", 22, "--print-armap", path).decode().split("\n\n")[0].splitlines()
    return sorted(lines[1:]) if lines[0] == "Archive map" else None


def written(tmp_path, data):
    (tmp_path / "out.a").write_bytes(data)
    return tmp_path / "out.a"


def members(data):
    return [(part.name, part.data) for part in archive.files(View(data))]


def test_other_members_stay_and_embedded_bitcode_is_replaced_with_a_warning():
    said = []
    result = rewrite(fixture("gnu.a"), grow, said)
    before, after = members(fixture("gnu.a")), members(result)
    assert [name for name, _ in after] == [name for name, _ in before]
    assert after[2] == before[2]
    assert [bool(module.get_global("ballast")) for module in bcio.load_all(result)] == [True, True]
    (warning,) = said
    assert "in 1 object file; the machine code beside it is unchanged" in warning.message


@pytest.mark.parametrize(
    ("name", "renamed"),
    [("gnu.a", ["first"]), ("bsd.a", ["first", "second"]), ("windows.lib", ["first"])],
)
def test_the_index_follows_the_symbols_of_bitcode_and_not_of_machine_code(tmp_path, name, renamed):
    expected = index_of(FOLDER / name)
    for old in renamed:
        expected = [line.replace(f"{old} in", f"a_longer_{old} in") for line in expected]
    assert index_of(written(tmp_path, rewrite(fixture(name), rename_and_grow))) == sorted(expected)


@pytest.mark.parametrize("form", ["gnu", "bsd", "darwin", "coff"])
@pytest.mark.parametrize("modifiers", ["rc", "rcS", "wide"])
def test_each_form_of_index_is_kept_or_made(tmp_path, monkeypatch, form, modifiers):
    (tmp_path / "one.bc").write_bytes(bare_bitcode())
    (tmp_path / "the-other-member.bc").write_bytes(llvm_as("@g = global i8 0", 14))
    if modifiers == "wide":
        monkeypatch.setenv("SYM64_THRESHOLD", "1")
    arguments = (f"--format={form}", modifiers.replace("wide", "rc"), "in.a")
    llvm("llvm-ar", 22, *arguments, "one.bc", "the-other-member.bc", cwd=tmp_path)
    result = rewrite((tmp_path / "in.a").read_bytes(), rename_and_grow)
    assert index_of(written(tmp_path, result)) == [
        "a_longer_first in one.bc",
        "counter in one.bc",
        "g in the-other-member.bc",
    ]
    if form == "darwin":
        assert [result.index(data) % 8 for _, data in members(result)] == [0, 0]


def test_no_index_is_made_that_would_leave_out_machine_code(tmp_path):
    data = ar((b"a.bc", bare_bitcode()), (b"b.o", fixture("elf-plain.o")))
    assert index_of(written(tmp_path, rewrite(data, grow))) is None


def test_a_symbol_from_inline_assembly_stays_in_the_index(tmp_path):
    text = 'target triple = "x86_64-linux-gnu"\nmodule asm ".globl l; l: ret"\n@g = global i8 0'
    (tmp_path / "m.bc").write_bytes(llvm_as(text, 14))
    llvm("llvm-ar", 22, "rc", "in.a", "m.bc", cwd=tmp_path)
    result = rewrite(
        (tmp_path / "in.a").read_bytes(), lambda module: module.get_global("g").erase()
    )
    assert index_of(written(tmp_path, result)) == ["l in m.bc"]


SYMBOLS = """
@variable = global i32 0
@common = common global i32 0
@hidden = internal global i32 0
@elsewhere = external global i32
@llvm.used = appending global [1 x ptr] [ptr @hidden], section "llvm.metadata"
@"\\01literal" = global i32 0
@"?decorated@@3HA" = global i32 0
@other_name = alias void (i8, i64), ptr @standard
define available_externally void @inlined() { ret void }
define linkonce_odr void @once() { ret void }
define x86_stdcallcc void @standard(i8 %a, i64 %b) { ret void }
define x86_fastcallcc void @fast(ptr sret(i8) %a, ptr byval([5 x i32]) %b) { ret void }
define x86_vectorcallcc void @vector(i8 %a) { ret void }
"""


@pytest.mark.parametrize(
    ("triple", "layout"),
    [
        ("x86_64-linux-gnu", "e-m:e"),
        ("x86_64-apple-macos11", "e-m:o"),
        ("x86_64-windows-msvc", "e-m:w"),
        ("i686-windows-msvc", "e-m:x-p:32:32"),
    ],
)
def test_symbols_are_those_that_llvm_lists(tmp_path, triple, layout):
    bitcode = llvm_as(f'target triple = "{triple}"\ntarget datalayout = "{layout}"\n{SYMBOLS}')
    (tmp_path / "m.bc").write_bytes(bitcode)
    llvm("llvm-ar", 22, "rc", "in.a", "m.bc", cwd=tmp_path)
    found = [f"{name.decode()} in m.bc" for name in defined_symbols(bcio.load(bitcode))]
    assert sorted(found) == index_of(tmp_path / "in.a")


def shrink(module):
    module.get_function("first").delete_body()


OBJECTS = ["elf.o", "elf32-big-endian.o", "elf-compressed.o", "elf-fat-lto.o", "coff.obj", "wasm.o"]


@pytest.mark.parametrize(
    ("name", "transform"),
    [(name, each) for name in OBJECTS for each in (grow, shrink)] + [("macho.o", shrink)],
)
def test_an_object_keeps_its_code_beside_the_new_bitcode(tmp_path, name, transform):
    def described(data):
        (tmp_path / "x.o").write_bytes(data)
        return llvm("llvm-objdump", 22, "--disassemble", "--reloc", tmp_path / "x.o")

    def change(module):
        module._summary = None
        transform(module)

    ((_, result),) = members(rewrite(ar((b"x.o", fixture(name))), change))
    assert described(result) == described(fixture(name))
    expected = bcio.load(fixture(name))
    change(expected)
    assert str(bcio.load(result)) == str(expected)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("macho.o", "cannot grow past"),
        ("macho-bundle.o", "inside this xar archive"),
        ("elf-linked", "already linked"),
        ("coff-linked.exe", "already linked"),
    ],
)
def test_bitcode_that_cannot_be_replaced_is_not_left_behind(name, message):
    with pytest.raises(FormatError, match=rf"^lib\.a\(x\): .*{message}"):
        rewrite(ar((b"good.bc", bare_bitcode()), (b"x", fixture(name))), grow)


@pytest.mark.parametrize("name", ["gnu.a", "kernels.metallib"])
def test_a_container_inside_an_archive_is_rewritten(name):
    modules = bcio.load_all(rewrite(ar((b"x", fixture(name))), grow))
    assert [bool(module.get_global("ballast")) for module in modules] == [True, True]


def test_a_universal_library_is_written_back(tmp_path):
    for machine in ("x86_64", "arm64"):
        target = f"--target={machine}-apple-macos11"
        llvm("clang", 14, target, "-flto", "-c", FOLDER / "first.c", cwd=tmp_path)
        llvm("llvm-ar", 22, "--format=darwin", "rc", f"{machine}.a", "first.o", cwd=tmp_path)
    llvm("llvm-lipo", 22, "-create", "x86_64.a", "arm64.a", "-output", "fat.a", cwd=tmp_path)
    result = written(tmp_path, rewrite((tmp_path / "fat.a").read_bytes(), rename_and_grow))
    for machine in ("x86_64", "arm64"):
        llvm("llvm-lipo", 22, result, "-thin", machine, "-output", tmp_path / "thin.a")
        assert index_of(tmp_path / "thin.a") == [
            "_a_longer_first in first.o",
            "_counter in first.o",
        ]


def test_several_modules_in_a_member_stay_together_if_the_target_can_read_that():
    data = ar((b"x", fixture("two-modules.bc")))
    assert len(bcio.load_all(rewrite(data, grow))) == 2
    with pytest.raises(FormatError, match="LLVM 4 has one module to a file"):
        rewrite(data, lambda module: retarget(module, "llvm-4"))


def test_an_archive_with_nothing_to_rewrite_is_refused():
    with pytest.raises(FormatError, match="there is no bitcode"):
        rewrite(ar((b"x.o", fixture("elf-plain.o"))), grow)


def test_a_failure_of_the_transform_is_passed_on():
    with pytest.raises(IRError, match="cannot erase"):
        rewrite(fixture("gnu.a"), lambda module: module.get_global("counter").erase())


def link_and_run(tmp_path, library):
    (tmp_path / "main.c").write_text("int first(int); int main(void) { return first(5); }")
    linker = f"--ld-path={llvm_tool('ld.lld', 14)}"
    llvm("clang", 14, "-flto", "-fuse-ld=lld", linker, "main.c", library, "-o", "run", cwd=tmp_path)
    return subprocess.run([tmp_path / "run"]).returncode


def test_a_linker_uses_the_rewritten_bitcode_and_the_objects(tmp_path):
    def count_from_seven(module):
        grow(module)
        if counter := module.get_global("counter"):
            counter.initializer = ConstantInt.get(module.context.i32, 7)

    library = written(tmp_path, rewrite(fixture("gnu.a"), count_from_seven))
    assert link_and_run(tmp_path, library) == 5 * 7 + 7


def test_an_old_linker_takes_a_new_library_once_it_is_converted(tmp_path):
    llvm("clang", 22, "-O2", "-g", "-flto", "-c", FOLDER / "first.c", cwd=tmp_path)
    llvm("clang", 22, "-O2", "-flto", "-c", FOLDER / "second.c", cwd=tmp_path)
    llvm("llvm-ar", 22, "rc", "new.a", "first.o", "second.o", cwd=tmp_path)
    with pytest.raises(AssertionError, match=r"Reader: 'LLVM 14|Invalid|pointers"):
        link_and_run(tmp_path, "new.a")
    run_bcio("opt", "new.a", "--target", "llvm-14", "-o", "old.a", cwd=tmp_path)
    assert link_and_run(tmp_path, "old.a") == 5 * 7 + 3
