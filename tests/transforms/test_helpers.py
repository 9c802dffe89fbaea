"""Promoting an indirect call, and appending to the lists of globals."""

import pytest

import bcio
from tests.support import llvm, parse
from tests.transforms.support import PERSONALITY, function_of


def test_a_promoted_call_is_guarded_and_both_results_meet():
    function = function_of("%r = call i32 %p(i32 %n); store i32 %r, ptr @g")
    target, indirect = function.module.get_function("pure"), function.get_value("r")
    direct = bcio.promote_indirect_call(indirect, target)
    bcio.verify(function.module)
    guard, branch = function.entry_block.instructions
    assert guard.operands == (function.arguments[0], target) and direct.callee is target
    assert branch.successors == [direct.block, indirect.block]
    assert direct.users == indirect.users and direct.users[0].users[0].opcode == "store"


def test_a_promoted_invoke_has_the_same_handler():
    body = """%r = invoke i32 %p(i32 %n) to label %ok unwind label %pad
        pad: %why = phi i32 [ 7, %entry ]; landingpad { ptr, i32 } cleanup; ret i32 %why
        ok: phi i32 [ %r, %entry ]"""
    function = function_of(body, PERSONALITY)
    bcio.promote_indirect_call(function.get_value("r"), function.module.get_function("pure"))
    bcio.verify(function.module)
    assert len(function.get_value("why").incoming) == 2


def test_a_target_of_another_type_is_refused_before_any_edit():
    function = function_of("%r = call i32 %p(i32 %n)")
    with pytest.raises(bcio.IRError, match="another signature"):
        bcio.promote_indirect_call(function.get_value("r"), function.module.get_function("keep"))
    assert len(function.blocks) == 1


@pytest.mark.parametrize("release", [7, 14, 22])
def test_llvm_keeps_what_the_lists_name(release):
    lines = [f"define internal void @{name}() {{ call void @x() ret void }}" for name in "abcde"]
    module = parse("\n".join(["declare void @x()", *lines]), release)
    _, a, b, c, d, _ = module.functions
    bcio.append_to_global_ctors(a)
    bcio.append_to_global_ctors(b, 101)
    bcio.append_to_global_dtors(c)
    bcio.append_to_used(module, d)
    bcio.append_to_used(module, d, a)
    assert len(module.get_global("llvm.used").initializer.elements) == 2
    kept = bcio.load(llvm("opt", release, "-passes=globaldce", "-o", "-", stdin=module.to_bytes()))
    assert [each.name for each in kept.functions] == ["x", *"abcd"]


def test_a_constructor_takes_no_arguments():
    with pytest.raises(bcio.IRError, match=r"takes a `void \(\)` function"):
        bcio.append_to_global_ctors(function_of(""))
