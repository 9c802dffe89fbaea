"""`bcio nm`, `bcio callgraph` and demangling."""

import json

import pytest

import bcio
from bcio.ir.symbol_search import named
from tests.containers.building import ar, call
from tests.linker.support import assembled
from tests.support import llvm

SYMBOLS = """
@0 = global i8 0
@common = common global i8 0
@fixed = constant i8 0
@local = internal global i8 0
@hidden = private global i8 0
@maybe = extern_weak global i8
@other = alias void (i32), ptr @_Z1fi
@chosen = ifunc void (), ptr @pick
declare void @llvm.trap()
declare void @f()
define internal ptr @pick() { ret ptr @f }
define void @_Z1fi(i32) { call void @_ZN1a1gEv() ret void }
define linkonce_odr void @_ZN1a1gEv() { call void @other(i32 1) call void @llvm.trap() ret void }
define available_externally void @"<b>\\22"(ptr %p) { call void %p() ret void }
"""


@pytest.mark.parametrize(
    ("triple", "mangling", "options"),
    [
        ("x86_64-linux-gnu", "e", "-C"),
        ("i686-pc-windows-msvc", "x", "-g"),
        ("i686-pc-linux-gnu", "e", "-u"),
        ("arm64-apple-macos13", "o", "-U"),
    ],
)
def test_nm_prints_what_llvms_does(tmp_path, capsysbinary, triple, mangling, options):
    header = f'target triple = "{triple}"\ntarget datalayout = "e-m:{mangling}"'
    (path,) = assembled(tmp_path, [header + SYMBOLS])
    (tmp_path / "lib.a").write_bytes(ar((b"a.bc", path.read_bytes())))
    for file in (path, tmp_path / "lib.a"):
        expected = llvm("llvm-nm", 22, options, file).decode()
        assert call(capsysbinary, "nm", options, file).out == expected


def test_nm_as_json(tmp_path, capsysbinary):
    (listing,) = json.loads(
        call(capsysbinary, "nm", "--json", "-C", *assembled(tmp_path, [SYMBOLS])).out
    )
    rows = {row["demangled"]: row for row in listing["symbols"]}
    assert (rows["a::g()"]["letter"], rows["a::g()"]["linkage"]) == ("W", "linkonce_odr")
    assert (rows["other"]["kind"], rows["f"]["defined"]) == ("alias", False)


def test_callgraph(tmp_path, capsysbinary):
    (path,) = assembled(tmp_path, [SYMBOLS])
    graph = json.loads(call(capsysbinary, "callgraph", path, "--json", "--function", "a::g").out)
    rows = [(each["name"], each["callees"]) for each in graph["functions"]]
    assert rows == [("_ZN1a1gEv", [1]), ("_Z1fi", [0])] and sorted(graph["cycles"][0]) == [0, 1]
    dot = call(capsysbinary, "callgraph", path, "-C").out
    for part in ('f2 [label="f(int)"]', "f2 -> f3;", r'label="<b>\""', "f4 -> indirect"):
        assert part in dot


@pytest.mark.parametrize("command", ["dis", "cfg"])
def test_function_takes_a_demangled_name(tmp_path, capsysbinary, command):
    (path,) = assembled(tmp_path, [SYMBOLS])
    assert "@other(i32 1)" in call(capsysbinary, command, path, "--function", "a::g()").out


@pytest.mark.parametrize(
    ("symbol", "plain"),
    [
        ("__ZN1a1gEv", "a::g()"),
        ("?f@@YAXH@Z", "void __cdecl f(int)"),
        ("_RNvC5crate4main", "crate::main"),
        ("f", "f"),
        ("_Zbroken", "_Zbroken"),
        ("_Z\udcff\0", "_Z\udcff\0"),
    ],
)
def test_demangling(symbol, plain):
    assert bcio.demangle(symbol) == plain


@pytest.mark.parametrize(
    ("symbol", "names"),
    [
        ("_Z8greetingB5cxx11", ["greeting"]),
        ("_ZZ4nextvE1l", ["next()::l"]),
        ("_ZNK12_GLOBAL__N_11S4areaEv", ["(anonymous namespace)::S::area"]),
        ("_ZN1n2idIPiEET_S2_", ["n::id<int*>(int*)", "n::id<int*>", "n::id"]),
        ("_ZN1SlsEi", ["S::operator<<"]),
        ("_ZN1SclEi", ["S::operator()"]),
        ("_ZN1SptEv", ["S::operator->"]),
        ("_Znwm", ["operator new"]),
        ("?f@S@n@@QEAAHH@Z", ["n::S::f(int)", "n::S::f"]),
        ("?v@S@n@@2PEAHEA", ["n::S::v"]),
        ("_ZN4core3fmt5write17h0123456789abcdefE", ["core::fmt::write"]),
        ("_RINvCs1_1a2idlEB2_", ["a::id::<i32>", "a::id"]),
    ],
)
def test_shorter_forms_of_a_name(symbol, names):
    module = bcio.Module.parse(f'@"{symbol}" = global i8 0 @other = global i8 0', 22)
    for name in names:
        assert [each.name for each in named(module.global_values, name)] == [symbol]
    assert not named(module.global_values, names[-1][:-1])
