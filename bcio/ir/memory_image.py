"""Constants as the bytes that they are in memory."""

# build: interpret

from __future__ import annotations

from typing import Literal

from bcio.errors import IRError
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantByte,
    ConstantData,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantPoison,
    ConstantUndef,
    data_element_size,
)
from bcio.ir.layout import DataLayout
from bcio.ir.types import ArrayType, StructType, VectorType
from bcio.ir.values import Value


def memory_image(constant: Constant, layout: DataLayout) -> bytes:
    size = layout.alloc_size(constant.type)
    try:
        image = bytearray(size)
    except (MemoryError, OverflowError):
        raise IRError(f"its {size} bytes do not fit in memory") from None
    pending = [(constant, 0)]
    while pending:
        value, at = pending.pop()
        type = value.type
        if _is_blank(value):
            continue
        if isinstance(value, ConstantData) and _lies_as_held(value, layout):
            image[at : at + len(value.data)] = value.data
        elif isinstance(type, StructType):
            offsets = layout.struct_layout(type).offsets
            pending += [(each, at + offsets[index]) for index, each in enumerate(value.elements)]
        elif isinstance(type, ArrayType):
            step = layout.alloc_size(type.element)
            pending += [(each, at + index * step) for index, each in enumerate(value.elements)]
        else:
            data = _stored(value, layout)
            image[at : at + len(data)] = data
    return bytes(image)


def _is_blank(value: Value) -> bool:
    is_zero = isinstance(value, Constant) and value.is_null
    return is_zero or isinstance(value, (ConstantUndef, ConstantPoison))


def _lies_as_held(value: ConstantData, layout: DataLayout) -> bool:
    size = data_element_size(value.type)
    is_dense = layout.alloc_size(value.type.subtypes[0]) == size
    return is_dense and (size == 1 or not layout.is_big_endian)


def _stored(value: Value, layout: DataLayout) -> bytes:
    order: Literal["big", "little"] = "big" if layout.is_big_endian else "little"
    bits = _bits(value, layout)
    if value.type.kind == "ppc_fp128":
        # The greater of its two doubles comes first, whatever the byte order.
        return (bits & 0xFFFFFFFFFFFFFFFF).to_bytes(8, order) + (bits >> 64).to_bytes(8, order)
    return bits.to_bytes(layout.store_size(value.type), order)


def _bits(value: Value, layout: DataLayout) -> int:
    """A number, pointer or vector as one integer. A vector's elements are packed with no gaps."""
    type = value.type
    if isinstance(value, (ConstantInt, ConstantByte)):
        return value.unsigned
    if isinstance(value, ConstantFloat):
        return value.bits
    if _is_blank(value):
        return 0
    if isinstance(type, VectorType) and isinstance(value, (ConstantData, ConstantAggregate)):
        width, elements = layout.size_in_bits(type.element), value.elements
        bits = 0
        for element in elements if layout.is_big_endian else elements[::-1]:
            bits = bits << width | _bits(element, layout)
        return bits
    keeps_bits = (
        ("bitcast",) if isinstance(type, VectorType) else ("inttoptr", "ptrtoint", "bitcast")
    )
    if isinstance(value, ConstantExpr) and value.opcode in keeps_bits:
        return _bits(value._operands[0], layout) & ((1 << layout.size_in_bits(type)) - 1)
    raise IRError(f"the bytes of {value!r} are not known before linking")
