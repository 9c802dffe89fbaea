"""Copying between modules, and extracting."""

import re

import pytest

import bcio
from tests.containers.building import call
from tests.linker.support import assembled, defined, essence, parsed
from tests.support import ROOT, llvm

SOURCE = """
%pair = type { i32, i32 }
@count = internal global %pair zeroinitializer
@shared = global i32 1
@name = alias void (), ptr @leaf
define linkonce_odr void @leaf() { store i32 1, ptr @shared ret void }
define void @_Z3topi(i32 %x) { call void @leaf() store i32 %x, ptr @count ret void }
define void @other() { call void @name() ret void }
!kernels = !{!0, !1}
!0 = !{ptr @_Z3topi}
!1 = !{ptr @other}
"""
PLAIN = SOURCE.partition("!kernels")[0]


@pytest.mark.parametrize("release", [22, 14])
@pytest.mark.parametrize(
    ("recursive", "names"),
    [(True, ["_Z3topi", "count", "leaf", "shared"]), (False, ["_Z3topi", "count"])],
)
def test_a_copy_brings_what_it_needs(release, recursive, names):
    (source,), module = parsed(SOURCE), bcio.Module("new", release)
    before = str(source)
    copy = bcio.copy_global(source.get_function("_Z3topi"), module, recursive=recursive)
    bcio.verify(module, strict=True)
    assert defined(module) == names and copy is module.get_function("_Z3topi")
    assert [node.operands[0].value for node in module.named_metadata["kernels"]] == [copy]
    assert str(source) == before


def test_a_copy_fills_in_a_declaration_in_the_same_context():
    (source,) = parsed(SOURCE)
    text = "declare void @leaf() define void @main() { call void @leaf() ret void }"
    module = bcio.Module.parse(text + " @shared = global i32 7", 22, context=source.context)
    assert len(module.get_function("leaf").users) == 1
    copy = bcio.copy_global(source.get_function("leaf"), module)
    bcio.verify(module, strict=True)
    assert [user.function for user in module.get_global("shared").users] == [copy]
    assert module.get_global("shared").initializer.value == 7 and len(copy.callers) == 1
    with pytest.raises(bcio.LinkError, match="@shared is defined in both"):
        bcio.copy_global(source.get_global("shared"), module)


def debug_module():
    text = b"int kept, gone; int f(void) { return kept; } int g(void) { return gone; }"
    return bcio.load(llvm("clang", 22, "-g", "-c", "-emit-llvm", "-xc", "-", "-o-", stdin=text))


def test_debug_info_comes_along():
    module = bcio.Module("new", 22)
    copy = bcio.copy_global(debug_module().get_function("f"), module)
    bcio.verify(module, strict=True)
    assert module.named_metadata["llvm.dbg.cu"] == [copy.subprogram["unit"]]


def test_extracting_drops_the_debug_info_of_what_is_gone():
    module = debug_module()
    bcio.extract_globals(module, [module.get_function("f")])
    bcio.verify(module, strict=True)
    assert 'name: "kept"' in str(module) and 'name: "gone"' not in str(module)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("--function top(int)", "--func _Z3topi"),
        ("--function top --recursive", "--func _Z3topi --recursive"),
        ("--function-pattern ^o --global shared", "--rfunc ^o --glob shared"),
        ("--function name", "--alias name --func leaf"),
        ("--function other --global-pattern ou --delete", "--func other --rglob ou --delete"),
    ],
)
def test_extracting_as_llvm_does(tmp_path, capsysbinary, ours, theirs):
    (path,), out = assembled(tmp_path, [PLAIN]), tmp_path / "out.bc"
    call(capsysbinary, "extract", path, *ours.split(), "-o", out)
    expected = llvm("llvm-extract", 22, *theirs.split(), path, "-o", "-")
    assert essence(out.read_bytes()) == essence(expected)


def test_the_two_parts_link_again():
    parts = parsed(PLAIN, PLAIN)
    for part, delete in zip(parts, (False, True), strict=True):
        bcio.extract_globals(part, [part.get_function("_Z3topi")], delete=delete)
    assert defined(bcio.link(parts)) == defined(parsed(PLAIN)[0])


def test_bodies_that_go_are_not_decoded(tmp_path):
    module = bcio.load(assembled(tmp_path, [SOURCE])[0])
    for name in ("leaf", "other"):
        module.get_function(name)._loader = lambda: pytest.fail("a body was decoded")
    bcio.extract_globals(module, [module.get_function("_Z3topi")])
    assert defined(bcio.load(module.to_bytes())) == ["_Z3topi"]


def test_a_missing_function_is_an_error(tmp_path, capsysbinary):
    (path,), out = assembled(tmp_path, [PLAIN]), tmp_path / "out.bc"
    error = call(capsysbinary, "extract", path, "--function", "count", "-o", out, status=1).err
    assert "there is no function count" in error and not out.exists()


def test_the_manuals_example_runs():
    page = (ROOT / "docs" / "linking.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert defined(names["whole"]) == ["main", "twice"]
