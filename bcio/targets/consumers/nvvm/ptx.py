"""Inline PTX, for instructions that libNVVM has no intrinsic for, or none of LLVM's name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.types import FunctionType, PointerType, StructType, Type, VectorType
from bcio.ir.values import Value
from bcio.targets.consumers.nvvm.refusals import refusal
from bcio.targets.conversion import Conversion
from bcio.targets.sites import calls_of, replace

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
#: The operands and the constraints of the barriers in memory.
_MEMORY_BARRIERS: Final = {
    "mbarrier.init": ("[$0], $1", "l,r"),
    "mbarrier.inval": ("[$0]", "l"),
    "mbarrier.test_wait": ("$0, [$1], $2", "=b,l,l"),
    **{f"mbarrier.arrive{drop}": ("$0, [$1]", "=l,l") for drop in ("", "_drop")},
    **{f"mbarrier.arrive{drop}.noComplete": ("$0, [$1], $2", "=l,l,r") for drop in ("", "_drop")},
    **{f"cp.async.mbarrier.arrive{count}": ("[$0]", "l") for count in ("", ".noinc")},
}
#: By intrinsic: the PTX, and the constraints of the results and then the arguments.
_INSTRUCTIONS: Final = {
    "readcyclecounter": ("mov.u64 $0, %clock64;", "=l"),
    "readsteadycounter": ("mov.u64 $0, %globaltimer;", "=l"),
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
    "nvvm.mbarrier.pending.count": ("mbarrier.pending_count.b64 $0, $1;", "=r,l"),
    **{
        f"nvvm.{name.replace('_', '.')}{space}": (f"{name}{space}.b64 {operands};", constraints)
        for name, (operands, constraints) in _MEMORY_BARRIERS.items()
        for space in ("", ".shared")
    },
}
_HALVES: Final = ("f16", "f16x2", "bf16", "bf16x2")
#: By intrinsic, an instruction with no effect, whose operands are the result and the arguments.
_ARITHMETIC: Final = {
    "nvvm.f2tf32.rna": "cvt.rna.tf32.f32",
    **{f"nvvm.neg.{type}": f"neg.{type}" for type in ("bf16", "bf16x2")},
    **{
        f"nvvm.{source}2{type}.{mode}": f"cvt.{mode}.{type}.f32"
        for source, type in (("f", "bf16"), ("ff", "bf16x2"), ("ff", "f16x2"))
        for mode in ("rn", "rz", "rn.relu", "rz.relu")
    },
    **{
        f"nvvm.fma.rn{mode}.{type}": f"fma.rn{mode}.{type}"
        for mode in ("", ".relu", ".sat", ".ftz", ".ftz.relu", ".ftz.sat")
        for type in _HALVES
        if mode in ("", ".relu") or type.startswith("f")
    },
    **{
        f"nvvm.f{name}{mode.lower()}.{type.removesuffix('32')}": f"{name}{mode}.{type}"
        for name in ("min", "max")
        for mode in ("", ".ftz", ".NaN", ".ftz.NaN")
        for type in (*_HALVES, "f32")
        if ("NaN" in mode or type != "f32") and ("ftz" not in mode or type.startswith("f"))
    },
}


def inline_intrinsics(conversion: Conversion) -> None:
    for name, call in calls_of(conversion, _INSTRUCTIONS):
        text, constraints = _INSTRUCTIONS[name]
        if constraints.replace("n", "r") != _constraints(call.type, call.arguments):
            raise refusal(f"`llvm.{name}` of the type `{call.function_type}`")
        inline_call(call, text, constraints)
    for name, call in calls_of(conversion, _ARITHMETIC):
        operands = ", ".join(f"${at}" for at in range(len(call.arguments) + 1))
        inline_call(call, f"{_ARITHMETIC[name]} {operands};", has_effect=False)


def inline_call(call: Call, text: str, constraints: str = "", *, has_effect: bool = True) -> None:
    """Replace a call by PTX whose operands are its results and then its arguments."""
    e, type = Builder(call), _in_registers(call.type)
    arguments = [e.reinterpret(each, _in_registers(each.type)) for each in call.arguments]
    made = inline(e, text, type, arguments, constraints, has_effect=has_effect)
    made.attributes = made.attributes.add_function("convergent" if has_effect else "readnone")
    if type is call.type:
        replace(call, made)
    elif isinstance(call.type, StructType):
        members = enumerate(call.type.elements)
        parts = [e.reinterpret(e.extractvalue(made, at), member) for at, member in members]
        replace(call, e.aggregate(call.type, parts))
    else:
        replace(call, e.reinterpret(made, call.type))


def _in_registers(type: Type) -> Type:
    """No constraint stands for a float of 16 bits, or for a pair of them."""
    if isinstance(type, StructType):
        return StructType.get(type.context, map(_in_registers, type.elements))
    if isinstance(type, VectorType):
        return type.context.i32
    return type.context.i16 if type.kind in ("half", "bfloat") else type


def inline(
    e: Builder,
    text: str,
    result: Type,
    arguments: Sequence[Value],
    constraints: str = "",
    *,
    has_effect: bool = True,
) -> Call:
    """The optimiser keeps PTX that has an effect, and moves no access to memory across it."""
    type = FunctionType.get(result, [each.type for each in arguments])
    stated = [constraints or _constraints(result, arguments), "~{memory}" * has_effect]
    flags = frozenset(["sideeffect"] * has_effect)
    code = InlineAsm.get(
        e.module.pointer_to(type), type, text, ",".join(filter(None, stated)), flags
    )
    call = e.insert(Call.create(type, code, arguments))
    call.attributes = call.attributes.add_function("nounwind")
    return call


def _constraints(result: Type, arguments: Sequence[Value]) -> str:
    results = result.elements if isinstance(result, StructType) else [result]
    outputs = ["=" + _register(each) for each in results if each.kind != "void"]
    return ",".join(outputs + [_register(each.type) for each in arguments])


def _register(type: Type) -> str:
    return "l" if isinstance(type, PointerType) else _REGISTERS.get(str(type), "")
