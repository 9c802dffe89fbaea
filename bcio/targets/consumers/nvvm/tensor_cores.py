"""The `wmma` intrinsics on halves and floats, as inline PTX.

libNVVM knows them, but writes them without the `.aligned` that `ptxas` demands.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, islice, product
from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.operand_rules import address_space
from bcio.ir.types import StructType, Type, VectorType
from bcio.targets.consumers.nvvm.ptx import SPACES, inline
from bcio.targets.consumers.nvvm.refusals import refusal
from bcio.targets.consumers.nvvm.sites import calls_of, replace
from bcio.targets.conversion import Conversion

_SHAPES: Final = ("m16n16k16", "m32n8k16", "m8n32k16")
_LAYOUTS: Final = ("row", "col")
#: How many registers hold an accumulator of each type, and a factor.
_ACCUMULATOR: Final = {"f16": 4, "f32": 8}
_FACTOR: Final = 8


def _instructions() -> Iterator[tuple[str, tuple[str, list[int]]]]:
    """By intrinsic: the instruction, and the registers in each operand. An address counts as 0."""
    fragments = [("load.a", "f16", _FACTOR), ("load.b", "f16", _FACTOR)]
    fragments += [(each, *pair) for each in ("load.c", "store.d") for pair in _ACCUMULATOR.items()]
    for shape, layout in product(_SHAPES, _LAYOUTS):
        for (access, type, size), stride in product(fragments, ("", ".stride")):
            text = f"wmma.{access}.sync.aligned.{layout}.{shape}{{space}}.{type}"
            sizes = [0, size] if access == "store.d" else [size, 0]
            yield f"nvvm.wmma.{shape}.{access}.{layout}{stride}.{type}", (text, sizes)
        for second, result, addend in product(_LAYOUTS, _ACCUMULATOR, _ACCUMULATOR):
            text = f"wmma.mma.sync.aligned.{layout}.{second}.{shape}.{result}.{addend}"
            sizes = [_ACCUMULATOR[result], _FACTOR, _FACTOR, _ACCUMULATOR[addend]]
            yield f"nvvm.wmma.{shape}.mma.{layout}.{second}.{result}.{addend}", (text, sizes)


_INSTRUCTIONS: Final = dict(_instructions())


def inline_matrix_operations(conversion: Conversion) -> None:
    for name, call in calls_of(conversion, _INSTRUCTIONS):
        e, results = Builder(call), call.type.subtypes
        arguments = [e.reinterpret(each, _register(each.type)) for each in call.arguments]
        type = StructType.get(e.context, map(_register, results)) if results else call.type
        made = inline(e, _text(name, call), type, arguments)
        made.attributes = made.attributes.add_function("convergent")
        parts = [e.reinterpret(e.extractvalue(made, at), each) for at, each in enumerate(results)]
        replace(call, e.aggregate(call.type, parts) if parts else None)


def _register(type: Type) -> Type:
    """No constraint stands for a pair of halves."""
    return type.context.i32 if isinstance(type, VectorType) else type


def _text(name: str, call: Call) -> str:
    instruction, sizes = _INSTRUCTIONS[name]
    space = address_space(call.arguments[0].type) if 0 in sizes else 0
    if space not in SPACES:
        raise refusal(f"`llvm.{name}` in address space {space}")
    registers = (f"${number}" for number in count())
    operands = [
        "{" + ", ".join(islice(registers, size)) + "}" if size else f"[{next(registers)}]"
        for size in sizes
    ]
    operands += islice(registers, ".stride" in name)
    return f"{instruction.format(space=SPACES[space])} {', '.join(operands)};"
