"""What calling conventions demand of a function and of the calls to it."""

# build: interpret

from __future__ import annotations

import re
from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.operand_rules import address_space
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.releases.span import Span

_NUMBERED: Final = re.compile(r"cc\d{1,4}")
_KERNELS: Final = ("amdgpu_kernel", "spir_kernel")
_CHAINS: Final[dict[str, Span]] = {
    name: keywords.CALLING_CONVENTION.by_name[name]
    for name in ("amdgpu_cs_chain", "amdgpu_cs_chain_preserve")
}
_SHADERS: Final = ("amdgpu_vs", "amdgpu_hs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs")

# Each table gives the releases that hold a convention to the rule.
_RETURN_NOTHING: Final = {**dict.fromkeys(_KERNELS, spans.CHECKS_GPU_PROTOTYPES), **_CHAINS}
_NO_STRUCT_RETURN: Final = {
    **_RETURN_NOTHING,
    **dict.fromkeys(_SHADERS, spans.CHECKS_GPU_PROTOTYPES),
}
_FIXED_ARGUMENTS: Final = {
    **_NO_STRUCT_RETURN,
    **dict.fromkeys(
        ["fastcc", "coldcc", "intel_ocl_bicc", "ptx_kernel", "ptx_device"], spans.ALWAYS
    ),
}
_NOT_CALLABLE: Final = {
    **dict.fromkeys(
        [*_SHADERS, *_KERNELS, "amdgpu_es", "amdgpu_ls"], spans.CHECKS_CALLS_TO_ENTRY_POINTS
    ),
    **_CHAINS,
    "ptx_kernel": spans.CHECKS_CALLS_TO_PTX_KERNELS,
}


def _demands(checker: Checker, table: dict[str, Span], convention: str) -> bool:
    return convention in table and table[convention].has(checker.release)


def _check_known(checker: Checker, convention: str) -> None:
    if convention not in keywords.CALLING_CONVENTION.by_name and not _NUMBERED.fullmatch(
        convention
    ):
        checker.fail(f"there is no calling convention {convention!r}")


def check_call_convention(checker: Checker, call: Call) -> None:
    convention = call.calling_convention
    _check_known(checker, convention)
    callee = call.callee
    is_intrinsic = isinstance(callee, Function) and callee.is_intrinsic
    if _demands(checker, _NOT_CALLABLE, convention) and not is_intrinsic:
        checker.fail(f"a function with `{convention}` cannot be called")


def check_function_convention(checker: Checker, function: Function) -> None:
    convention, type = function.calling_convention, function.function_type
    parameters = function.attributes.parameters
    _check_known(checker, convention)
    if _demands(checker, _RETURN_NOTHING, convention) and type.result.kind != "void":
        checker.fail(f"a function with `{convention}` must return void")
    if _demands(checker, _FIXED_ARGUMENTS, convention) and type.is_vararg:
        checker.fail(f"a function with `{convention}` cannot have variable arguments")
    if _demands(checker, _NO_STRUCT_RETURN, convention):
        stack = checker.module.layout.alloca_address_space
        for attributes, parameter in zip(parameters, type.parameters, strict=False):
            if "sret" in attributes:
                checker.fail(f"a function with `{convention}` cannot have `sret`")
            is_on_stack = "byref" in attributes and address_space(parameter) == stack
            is_copied = any(name in attributes for name in ("byval", "inalloca", "preallocated"))
            if (is_on_stack or is_copied) and convention != "spir_kernel":
                message = f"`{convention}` passes no arguments on the stack"
                checker.fail(message, when=spans.CHECKS_GPU_STACK_ARGUMENTS)
    has_frame = not type.parameters or "byval" in function.attributes.parameter(0)
    if convention == "x86_intrcc" and not has_frame:
        message = "the first parameter of an `x86_intrcc` must be `byval`"
        checker.tolerate(message, when=spans.BYVAL_INTERRUPT_FRAMES)
