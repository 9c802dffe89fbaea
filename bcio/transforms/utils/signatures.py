"""Which functions can be given another signature, and what that means for their debug info."""

from __future__ import annotations

from typing import Final

from bcio.analysis.effects import intrinsic_name
from bcio.ir.calls import Call
from bcio.ir.constants import CompoundConstant, final_users
from bcio.ir.debug_info import DINode
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.instructions import Instruction
from bcio.releases.generated import spans
from bcio.transforms.utils.erasing import module_of

_NOT_OPTIMIZABLE: Final = ("optnone", "naked", "noipa", "presplitcoroutine", "coroutine.presplit")
# These tie a parameter to a place on the stack or to a register.
_PINNED: Final = ("inalloca", "preallocated", "swifterror", "swiftasync")
_ENTRY_POINTS: Final = ("interrupt", "signal", "cmse_nonsecure_entry", "hlsl.shader")
# Those of the functions that only the program's own code calls, unlike kernels and handlers.
_PLAIN_CONVENTIONS: Final = ("ccc", "fastcc", "coldcc", "swiftcc", "spir_func", "ptx_device")
_PLAIN_FAMILIES: Final = (
    "arm_",
    "x86_std",
    "x86_fast",
    "x86_this",
    "x86_vector",
    "x86_64",
    "win64",
)


def is_optimizable(function: Function) -> bool:
    """Whether it has a body that a pass may change and draw conclusions from."""
    attributes = function.attributes.function
    return not function.is_declaration and not any(each in attributes for each in _NOT_OPTIMIZABLE)


def is_plainly_called(function: Function) -> bool:
    """Whether an ordinary call can pass on the function's arguments.

    Metadata that names a function may make it a kernel or a shader's entry point.
    """
    own = function.attributes.function
    if function.is_in_metadata or any(name in own for name in _ENTRY_POINTS):
        return False
    convention = function.calling_convention
    return (convention in _PLAIN_CONVENTIONS or convention.startswith(_PLAIN_FAMILIES)) and not any(
        name in each for each in function.attributes.parameters for name in _PINNED
    )


def all_calls(function: Function) -> list[Call] | None:
    """The calls to a local function, if they are all its uses and its signature is free."""
    if not (
        function.has_local_linkage and is_optimizable(function) and is_plainly_called(function)
    ):
        return None
    if function.get_metadata("callback") is not None:
        return None
    calls: list[Call] = []
    for user in function.users:
        if isinstance(user, Call) and _is_plain_call(user, function):
            calls.append(user)
        elif not isinstance(user, BlockAddress) and (
            not isinstance(user, CompoundConstant) or final_users(user)
        ):
            return None
    return None if any(_fixes_signature(each) for each in function.instructions) else calls


def _fixes_signature(instruction: Instruction) -> bool:
    """Whether it is a call whose result the function must return as it is."""
    return isinstance(instruction, Call) and (
        instruction.tail == "musttail"
        or intrinsic_name(instruction).startswith("llvm.experimental.deoptimize")
    )


def _is_plain_call(call: Call, function: Function) -> bool:
    caller = call.function
    return (
        function not in call.operands[:-1]
        and call.function_type is function.function_type
        and call.tail != "musttail"
        and call.get_bundle("clang.arc.attachedcall") is None
        and caller is not None
        and "optnone" not in caller.attributes.function
    )


def forbid_debugger_calls(function: Function) -> None:
    """A debugger would call it with the signature of the source."""
    subprogram = function.subprogram
    type = None if subprogram is None else subprogram["type"]
    can_say = spans.SUBROUTINE_CONVENTIONS.has(module_of(function).release)
    if subprogram is not None and isinstance(type, DINode) and can_say:
        subprogram["type"] = type.replace(cc="DW_CC_nocall")
