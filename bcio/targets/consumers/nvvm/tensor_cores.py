"""The intrinsics for tensor cores, as inline PTX.

libNVVM knows only `wmma` on halves, and writes that without the `.aligned` that `ptxas` demands.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import count, islice
from typing import Final

from bcio.ir.calls import Call
from bcio.ir.operand_rules import address_space
from bcio.ir.types import StructType
from bcio.targets.consumers.nvvm.ptx import SPACES, inline_call
from bcio.targets.consumers.nvvm.refusals import refusal
from bcio.targets.conversion import Conversion
from bcio.targets.sites import base_name, calls_of

#: An instruction, and how many registers each of its operands takes.
_Form = tuple[str, list[int]]
#: In place of a number of registers: one that holds an address, and one that stands alone.
_ADDRESS, _NUMBER = 0, -1

_SHAPE: Final = r"(?P<shape>m(?P<m>\d+)n(?P<n>\d+)k\d+)"
_LAYOUTS: Final = r"(?P<layouts>(?:\.row|\.col){2})"
_TYPES: Final = r"(?P<types>(?:\.(?:f16|f32|f64|bf16|tf32|[su][48]|b1)){1,2})"
_ON_BITS: Final = r"(?P<bits>\.(?:xor|and)\.popc)?"
_SATURATING: Final = r"(?P<saturating>\.satfinite)?"
#: The type of the sum, by that of the factors. The others are integers, which sum to `s32`.
_SUMS: Final = {"bf16": "f32", "tf32": "f32", "f64": "f64"}
#: For factors of `f16`, the name gives the types of the result and the addend instead.
_WIDTHS_OF_SUMS: Final = {"f16": 16, "f32": 32}


def inline_matrix_operations(conversion: Conversion) -> None:
    found = {
        name: (form, match)
        for name in map(base_name, conversion.module.functions)
        for pattern, form in _FORMS.items()
        if (match := re.fullmatch(pattern, name))
    }
    for name, call in calls_of(conversion, found):
        form, match = found[name]
        instruction, sizes = form(match, call)
        numbers = (f"${number}" for number in count())
        operands = [_operand(", ".join(islice(numbers, max(size, 1))), size) for size in sizes]
        inline_call(call, f"{instruction} {', '.join(operands)};")


def _operand(registers: str, size: int) -> str:
    return {_ADDRESS: "[{}]", _NUMBER: "{}"}.get(size, "{{{}}}").format(registers)


def _results(call: Call) -> int:
    return len(call.type.elements) if isinstance(call.type, StructType) else 1


def _space(name: re.Match[str], call: Call) -> str:
    space = address_space(call.arguments[0].type)
    if space not in SPACES:
        raise refusal(f"`llvm.{name[0]}` in address space {space}")
    return SPACES[space]


def _access(name: re.Match[str], call: Call) -> _Form:
    stride = [_NUMBER] if name["stride"] else []
    is_store = name["access"] == "store.d"
    stored = len(call.arguments) - 1 - len(stride)
    sizes = [_ADDRESS, stored] if is_store else [_results(call), _ADDRESS]
    ending = f"{name['layout']}.{name['shape']}{_space(name, call)}.{name['type']}"
    return f"wmma.{name['access']}.sync.aligned.{ending}", sizes + stride


def _matrix_load(name: re.Match[str], call: Call) -> _Form:
    return f"{name['start']}{_space(name, call)}.b16", [_results(call), _ADDRESS]


def _product(name: re.Match[str], call: Call) -> tuple[list[str], list[int]]:
    """The types and the sizes of the result, the two factors and the addend."""
    stated = name["types"].split(".")[1:]
    first, last, result = stated[0], stated[-1], _results(call)
    if first in _WIDTHS_OF_SUMS:
        types = [first, "f16", "f16", last]
        addend = result * _WIDTHS_OF_SUMS[last] // _WIDTHS_OF_SUMS[first]
    else:
        total = _SUMS.get(first, "s32")
        types, addend = [total, first, last, total], result
    factors, rows, columns = len(call.arguments) - addend, int(name["m"]), int(name["n"])
    left = factors * rows // (rows + columns)
    return types, [result, left, factors - left, addend]


def _warp_product(name: re.Match[str], call: Call) -> _Form:
    types, sizes = _product(name, call)
    if types[1] == "f16":
        # Its factors take as many registers in every shape, and go unnamed.
        sizes[1:3] = [(sizes[1] + sizes[2]) // 2] * 2
        del types[1:3]
        if name["saturating"]:
            raise refusal(f"`llvm.{name[0]}`, which PTX has removed")
    bits = name["bits"] or (".xor.popc" if "b1" in types else "")
    start = f"wmma.mma{bits}.sync.aligned{name['layouts']}.{name['shape']}{name['rounding'] or ''}"
    return ".".join([start, *types]) + (name["saturating"] or ""), sizes


def _thread_product(name: re.Match[str], call: Call) -> _Form:
    types, sizes = _product(name, call)
    start = f"mma.sync.aligned.{name['shape']}{name['layouts']}{name['saturating'] or ''}"
    return ".".join([start, *types]) + (name["bits"] or ""), sizes


_FORMS: Final[dict[str, Callable[[re.Match[str], Call], _Form]]] = {
    rf"nvvm\.wmma\.{_SHAPE}\.(?P<access>load\.[abc]|store\.d)\.(?P<layout>row|col)"
    r"(?P<stride>\.stride)?\.(?P<type>\w+)": _access,
    rf"nvvm\.wmma\.{_SHAPE}\.mma{_ON_BITS}{_LAYOUTS}(?P<rounding>\.r[nzmp])?"
    rf"{_TYPES}{_SATURATING}": _warp_product,
    rf"nvvm\.mma{_ON_BITS}\.{_SHAPE}{_LAYOUTS}{_SATURATING}{_TYPES}": _thread_product,
    r"nvvm\.(?P<start>ldmatrix\.sync\.aligned\.m8n8\.x\d(?:\.trans)?)\.b16": _matrix_load,
}
