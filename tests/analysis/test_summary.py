"""Computed ThinLTO summaries, beside those of the real releases, and in real links."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import bcio
from tests.support import llvm, llvm_as, llvm_dis, llvm_tool, run_bcio

FIXTURES = Path(__file__).parents[2] / "fixtures" / "summaries"
TEXTS = {path.stem: path.read_text() for path in FIXTURES.glob("*.ll")}
TEXTS["samples"] = TEXTS["profile"].replace("InstrProf", "SampleProfile")
TEXTS["full half"] = TEXTS["vtables"] + (
    '!llvm.module.flags = !{!8, !9}\n!8 = !{i32 1, !"ThinLTO", i32 0}\n'
    '!9 = !{i32 1, !"EnableSplitLTOUnit", i32 1}\n'
)
HEADER = 'target triple = "x86_64-unknown-linux-gnu"\n'


def entries(text):
    """The order of references and of calls means nothing."""
    lines = re.findall(r"(?m)^\^\d+ = (?!module).*", text)
    return [sorted(re.findall(r'(?:\w+only )?[\w^]+(?:: [\w^".]+)?', line)) for line in lines]


def summarized(text, release=22):
    warnings = []
    context = bcio.Context(diagnostic_handler=lambda warning: warnings.append(warning.message))
    module = bcio.Module.parse(HEADER + text, release, context=context)
    module.add_summary()
    return module, warnings


@pytest.mark.parametrize(
    ("name", "release"),
    [(name, n) for name in TEXTS for n in (7, 14, 19, 23) if (name, n) != ("vtables", 7)],
)
def test_the_summary_is_the_one_that_the_release_computes(name, release):
    text = TEXTS[name]
    if release < 19:
        # These crash on their own summary of a reference to an ifunc.
        text = text.replace("void ()* @chosen", "void ()* null")
    plain = llvm_as(text, release)
    expected = llvm("opt", release, "-module-summary", "-o", "-", stdin=plain)
    module = bcio.load(plain)
    module.add_summary()
    ours = entries(llvm_dis(module.to_bytes(), release))
    assert len(ours) > 5
    assert ours == entries(llvm_dis(expected, release))


def test_a_reference_to_an_ifunc_can_be_read_back():
    text = TEXTS["globals"]
    module = bcio.load(llvm_as(text, 14))
    module.add_summary()
    assert re.search(r'"takes_ifunc".*refs: \(\^\d+\)', llvm_dis(module.to_bytes(), 14))


def test_the_text_of_an_edited_module_has_its_summary_and_changes_nothing():
    module, _ = summarized("@0 = internal global i32 0\ndefine void @f() { ret void }", 23)
    module.get_function("f").name = "g"
    assert 'gv: (name: "g", summaries: (function' in str(module)
    assert "!guid" not in str(module) and module.global_variables[0].name == ""


def test_unnamed_globals_and_copies_get_guids_of_their_own():
    text = "@0 = internal global i32 0\n@1 = internal global i32 1\ndefine void @f() { ret void }"
    module = bcio.load(summarized(text, 23)[0].to_bytes())
    module.get_function("f").clone("twin")
    printed = llvm_dis(module.to_bytes(), 23)
    assert printed.count("summaries:") == 4
    assert len(set(re.findall(r"!guid (!\d+)", printed))) == 4


@pytest.mark.parametrize(
    ("text", "omission"),
    [
        ("define void @f(ptr %p) sanitize_memtag { ret void }", "bounds on pointer arguments"),
        ("define void @f() { call void @f(), !callsite !{i64 1}\nret void }", "memory profile"),
        ('module asm ".macro m"\nmodule asm ".endm"\n@g = global i8 0', "assembly has macros"),
    ],
)
def test_what_is_left_out_is_reported_once(text, omission):
    module, warnings = summarized(text)
    module.to_bytes()
    module.to_bytes()
    assert [omission in warning for warning in warnings] == [True]
    with pytest.raises(bcio.TargetError, match=omission):
        summarized(text)[0].to_bytes(target="llvm-19", strict=True)


def test_nothing_is_imported_from_beside_assembly_with_macros():
    module, _ = summarized('module asm ".irp n,a"\nmodule asm ".endr"\n@g = global i8 0')
    assert "notEligibleToImport: 1" in str(module)


def test_a_summary_that_would_mislead_is_refused_or_lost():
    module = bcio.load(llvm_as(TEXTS["vtables"], 7))
    module.add_summary()
    with pytest.raises(bcio.TargetError, match="would overlook the vtable @vtable"):
        module.to_bytes()
    module, _ = summarized("define void @f() { ret void }")
    assert any("ThinLTO summary" in what for what in bcio.retarget(module, "llvm-5").weakenings)
    assert not module.has_summary


def build(folder, name, source, *flags):
    (folder / name).write_text(source)
    llvm("clang", 22, "-O2", "-flto=thin", *flags, "-c", name, "-o", name + ".o", cwd=folder)
    return name + ".o"


def link(folder, release, *arguments):
    """The program's exit status, and its code."""
    linker = "--ld-path=" + llvm_tool("ld.lld", release)
    llvm("clang", release, "-O2", linker, *arguments, "-o", "program", cwd=folder)
    code = llvm("llvm-objdump", 22, "--disassemble-symbols=main", "program", cwd=folder)
    return subprocess.run([folder / "program"]).returncode, code.decode()


def test_converted_modules_are_inlined_into_each_other(tmp_path):
    main = build(
        tmp_path, "a.c", "int helper(int); int main(int n, char **v) { return helper(n); }"
    )
    (tmp_path / "b.c").write_text("static int k = 7; int helper(int x) { return x * k++ + 3; }")
    llvm("clang", 22, "-O2", "-emit-llvm", "-c", "b.c", cwd=tmp_path)
    run_bcio("opt", main, "--target", "llvm-14", "-o", "a.o", cwd=tmp_path)
    run_bcio("opt", "b.bc", "--target", "llvm-14", "--module-summary", "-o", "b.o", cwd=tmp_path)
    assert "hash: (0, 0," not in llvm_dis((tmp_path / "b.o").read_bytes(), 14)
    status, code = link(tmp_path, 14, "a.o", "b.o")
    assert status == 10 and "<helper" not in code


@pytest.mark.parametrize("splitting", ["-fno-split-lto-unit", "-fsplit-lto-unit"])
def test_an_edited_module_is_still_devirtualised(tmp_path, splitting):
    base = "struct A { virtual int f(int) = 0; }; A *make();"
    flags = ("-fwhole-program-vtables", "-fvisibility=hidden", "-fno-rtti", splitting)
    maker = "struct B : A { int f(int x) { return x + 6; } } b; A *volatile p = &b;"
    objects = [
        build(tmp_path, "a.cc", base + "int main(int n, char **) { return make()->f(n); }", *flags),
        build(tmp_path, "b.cc", base + maker + "A *make() { return p; }", *flags),
    ]
    for name in objects:
        run_bcio("opt", name, "--target", "llvm-19", "-o", name, cwd=tmp_path)
    status, code = link(tmp_path, 22, *objects)
    assert status == 7 and not re.search(r"(call|jmp)q?\s+\*", code)


@pytest.mark.skipif(not shutil.which("rustc"), reason="rustc is not installed")
def test_rustc_links_an_edited_library_with_thin_lto(tmp_path):
    def rustc(source, *flags):
        command = ["rustc", "-O", "--edition=2021", *flags, "-"]
        subprocess.run(command, input=source.encode(), cwd=tmp_path, check=True)

    library = "#[inline(never)] pub fn answer() -> i32 { std::hint::black_box(21) * 2 }"
    rustc(library, "--crate-type=rlib", "--crate-name=part", "-Cembed-bitcode=yes")
    (tmp_path / "edit.py").write_text(
        "import bcio\n@bcio.function_pass('edit')\ndef edit(function):\n"
        "    function.attributes = function.attributes.add_function('cold')\n    return True\n"
    )
    editing = ["--plugin", "edit.py", "--passes", "edit"]
    run_bcio("opt", "libpart.rlib", *editing, "-o", "libedited.rlib", cwd=tmp_path)
    program = "fn main() { std::process::exit(part::answer()) }"
    rustc(program, "-Clto=thin", "--extern=part=libedited.rlib", "-o", "program")
    assert subprocess.run([tmp_path / "program"]).returncode == 42
