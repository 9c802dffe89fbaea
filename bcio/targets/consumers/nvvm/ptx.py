"""Inline PTX, for instructions that libNVVM has no intrinsic for, or none of LLVM's name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.types import FunctionType, PointerType, StructType, Type
from bcio.ir.values import Value
from bcio.targets.consumers.nvvm.refusals import refusal
from bcio.targets.consumers.nvvm.sites import calls_of, replace
from bcio.targets.conversion import Conversion

#: The address spaces that all threads can write, as an instruction names them.
SPACES: Final = {0: "", 1: ".global", 3: ".shared"}
#: The constraint for a register that holds a type.
_REGISTERS: Final = {"i1": "b", "i16": "h", "i32": "r", "i64": "l", "float": "f", "double": "d"}
_COPIES: Final = {"ca": (4, 8, 16), "cg": (16,)}
_REDUCTIONS: Final = {
    **{name: f"{name}.s32" for name in ("add", "min", "max")},
    **{f"u{name}": f"{name}.u32" for name in ("min", "max")},
    **{name: f"{name}.b32" for name in ("and", "or", "xor")},
}
#: By intrinsic: the PTX, and the constraints of the results and then the arguments.
_INSTRUCTIONS: Final = {
    "nvvm.activemask": ("activemask.b32 $0;", "=r"),
    "nvvm.nanosleep": ("nanosleep.u32 $0;", "r"),
    "nvvm.bar.sync": ("bar.sync $0;", "r"),
    "nvvm.barrier": ("bar.sync $0, $1;", "r,r"),
    "nvvm.match.any.sync.i64": ("match.any.sync.b64 $0, $2, $1;", "=r,r,l"),
    "nvvm.match.all.sync.i64p": ("match.all.sync.b64 $0|$1, $3, $2;", "=r,=b,r,l"),
    "nvvm.cp.async.commit.group": ("cp.async.commit_group;", ""),
    "nvvm.cp.async.wait.all": ("cp.async.wait_all;", ""),
    "nvvm.cp.async.wait.group": ("cp.async.wait_group $0;", "n"),
    **{
        f"nvvm.cp.async.{cache}.shared.global.{size}{suffix}": (
            f"cp.async.{cache}.shared.global [$0], [$1], {size}{operand};",
            constraints,
        )
        for cache, sizes in _COPIES.items()
        for size in sizes
        for suffix, operand, constraints in (("", "", "l,l"), (".s", ", $2", "l,l,r"))
    },
    **{
        f"nvvm.redux.sync.{name}": (f"redux.sync.{operation} $0, $1, $2;", "=r,r,r")
        for name, operation in _REDUCTIONS.items()
    },
}


def inline_intrinsics(conversion: Conversion) -> None:
    for name, call in calls_of(conversion, _INSTRUCTIONS):
        text, constraints = _INSTRUCTIONS[name]
        if constraints.replace("n", "r") != _constraints(call.type, call.arguments):
            raise refusal(f"`llvm.{name}` of the type `{call.function_type}`")
        made = inline(Builder(call), text, call.type, call.arguments, constraints)
        made.attributes = made.attributes.add_function("convergent")
        replace(call, made)


def inline(
    e: Builder, text: str, result: Type, arguments: Sequence[Value], constraints: str = ""
) -> Call:
    """PTX that the optimiser keeps, and moves no access to memory across."""
    type = FunctionType.get(result, [each.type for each in arguments])
    stated = ",".join(filter(None, [constraints or _constraints(result, arguments), "~{memory}"]))
    code = InlineAsm.get(e.module.pointer_to(type), type, text, stated, frozenset(["sideeffect"]))
    call = e.insert(Call.create(type, code, arguments))
    call.attributes = call.attributes.add_function("nounwind")
    return call


def _constraints(result: Type, arguments: Sequence[Value]) -> str:
    results = result.elements if isinstance(result, StructType) else [result]
    outputs = ["=" + _register(each) for each in results if each.kind != "void"]
    return ",".join(outputs + [_register(each.type) for each in arguments])


def _register(type: Type) -> str:
    return "l" if isinstance(type, PointerType) else _REGISTERS.get(str(type), "")
