"""What a module holds, and the ways to add to it."""

import pytest

import bcio
from bcio import ConstantData, ConstantExpr, FunctionType, IRError, Module
from tests.support import llvm, llvm_dis

GREETING = """
@text = private constant [3 x i8] c"hi\\00"
@same = alias [3 x i8], [3 x i8]* @text
@start = global i8* getelementptr ([3 x i8], [3 x i8]* @text, i32 0, i32 1)
define [3 x i8]* @f() { ret [3 x i8]* @text }
!notes = !{!0}
!0 = !{[3 x i8]* @text}
"""


def test_a_function_is_declared_once():
    module = Module()
    c = module.context
    first = module.get_or_insert_function("f", FunctionType.get(c.void))
    assert module.get_or_insert_function("f", first.function_type) is first
    with pytest.raises(IRError, match=r"exists with type void \(\), not i32 \(\)"):
        module.get_or_insert_function("f", FunctionType.get(c.i32))


def test_a_module_keeps_to_one_form_of_pointer():
    module = Module("", 14)
    with pytest.raises(IRError, match="has typed pointers, so it cannot hold ptr"):
        module.add_function("f", FunctionType.get(module.context.void, [module.context.ptr]))
    assert module.functions == []
    with pytest.raises(IRError, match="LLVM 22 has no typed pointers"):
        Module("", 22, opaque_pointers=False)


def test_globals_from_python_values():
    module = Module()
    module.add_global("count", module.context.i32, 0)
    module.add_string("é\n")
    module.add_string(b"")
    assert llvm_dis(module.to_bytes()).splitlines()[-3:] == [
        "@count = global i32 0",
        '@.str = private unnamed_addr constant [4 x i8] c"\\C3\\A9\\0A\\00", align 1',
        "@.str.1 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1",
    ]


@pytest.mark.parametrize("release", [14, 22])
def test_an_initializer_may_change_the_type_of_its_variable(release):
    module = Module.parse(GREETING, release)
    text = module.get_global("text")
    longer = ConstantData.string(module.context, b"hello\0")
    with pytest.raises(IRError, match="replace_initializer"):
        text.initializer = longer
    text.replace_initializer(longer)
    assert module.global_variables[0] is text and text.initializer_bytes() == b"hello\0"
    shown = llvm("opt", release, "-S", stdin=module.to_bytes()).decode()
    assert shown.count("[6 x i8]* @text" if release == 14 else "ptr @text") == 4


def test_a_constant_from_before_a_change_of_type_is_refused():
    module = Module.parse(GREETING, 14)
    text, start = module.global_variables
    held = ConstantExpr.getelementptr(text.value_type, text, [0, 2])
    text.replace_initializer(module.context.i32(1))
    with pytest.raises(IRError, match="changed its type"):
        start.initializer = held


def test_flags_are_set_changed_and_removed():
    module = Module()
    module.set_flag("PIC Level", 1, "min")
    module.set_flag("note", "text")
    module.set_flag("PIC Level", 2)
    assert module.get_flag("note").value == "text" and list(module.flags) == ["PIC Level", "note"]
    assert '!0 = !{i32 8, !"PIC Level", i32 2}' in llvm_dis(module.to_bytes())
    module.set_flag("note", None)
    module.set_flag("PIC Level", None)
    assert module.named_metadata == {}
    with pytest.raises(IRError, match="unknown behavior"):
        module.set_flag("x", 1, "merge")
    with pytest.raises(bcio.TargetError, match="came in LLVM 15"):
        Module("", 14).set_flag("x", 1, "min")


def test_an_erased_function_leaves_a_call_graph_profile_valid():
    module = Module.parse(
        """declare void @f()  declare void @g()
        !llvm.module.flags = !{!0}
        !0 = !{i32 5, !"CG Profile", !{!{ptr @f, ptr @g, i64 3}}}"""
    )
    module.get_function("g").erase()
    assert "!{ptr @f, null, i64 3}" in llvm("opt", 22, "-S", stdin=module.to_bytes()).decode()


def test_structs_are_those_in_use():
    module = Module.parse(
        "%a = type { %b }  %b = type { i8 }  define void @f() { alloca %a  ret void }"
    )
    bcio.StructType.create(module.context, "unused")
    assert [each.name for each in module.structs] == ["a", "b"]
    assert module.get_struct("b").elements == (module.context.i8,)
    assert module.get_struct("unused") is None
