"""A context does not grow with the modules that it has removed, and forgets nothing in use."""

import gc

import pytest

import bcio
from tests.support import FIXTURES

HELLO = (FIXTURES / "compiled/hello.bc").read_bytes()
TYPED = """
%pair = type { i32, %pair* }
@g = global %pair zeroinitializer
@table = global [2 x i8*] [i8* bitcast (%pair* @g to i8*), i8* null]
declare void @f(%pair* byval(%pair))
!named = !{!0}
!0 = !{!1, %pair* @g}
!1 = distinct !{}
"""


def ir_objects():
    gc.collect()
    return sum(str(type(each).__module__).startswith("bcio.ir.") for each in gc.get_objects())


@pytest.mark.parametrize("data", [HELLO, TYPED.encode()], ids=["debug info", "typed pointers"])
@pytest.mark.parametrize("has_resident", [False, True])
@pytest.mark.parametrize("use", [str, lambda m: m.global_values[0].users, lambda m: m.flags])
def test_a_context_does_not_grow(data, has_resident, use):
    context, counts = bcio.Context(), []
    if has_resident:
        bcio.load(data, context=context).materialize()
    for rounds in (8, 16):
        for _ in range(rounds):
            module = bcio.load(data, context=context)
            use(module)
            context._steps_until_sweep = 0
            context.remove_module(module)
        counts.append(ir_objects())
    assert counts[1] <= counts[0]


def test_sweeps_keep_up_with_removals():
    context = bcio.Context()
    for _ in range(40):
        module = bcio.load(HELLO, context=context)
        module.materialize()
        context.remove_module(module)
        assert len(context._removed_modules) < 4


def test_what_a_program_or_another_module_holds_is_still_unique():
    context = bcio.Context()
    old, other = bcio.Module.parse(TYPED, context=context), bcio.Module("", 14, context=context)
    pointer = bcio.PointerType.to(old.struct("pair"))
    distinct = old.named_metadata["named"][0].operands[0]
    node = bcio.MDTuple.get(context, [distinct])
    variable = other.add_global("p", pointer, bcio.Constant.null(pointer))
    other.named_metadata["kept"] = [node]
    own = bcio.PointerType.to(bcio.StructType.create(context, "own"))
    plain, number = bcio.ArrayType.get(context.i8, 2), context.i32(0)
    context.remove_module(old)
    assert (
        bcio.PointerType.to(pointer.pointee) is pointer and bcio.PointerType.to(own.pointee) is own
    )
    assert bcio.Constant.null(pointer) is variable.initializer
    assert bcio.MDTuple.get(context, [distinct]) is node
    assert bcio.ArrayType.get(context.i8, 2) is plain and context.i32(0) is number
    assert other.struct("pair") is pointer.pointee
