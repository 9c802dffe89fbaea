"""The attributes that a release gives each of its intrinsics."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable

from bcio.ir.attributes import Attribute, AttributeList
from tools.intrinsics.library import Library

_PARAMETERS = 160
_FUNCTION_INDEX = 0xFFFFFFFF


def attribute_lists(llvm: Library, intrinsics: Iterable[int]) -> dict[int, AttributeList]:
    """Each distinct list is put on a function, which bcio then reads from bitcode."""
    getter = llvm.intrinsic_function("getAttributes")
    word = llvm("LLVMInt64TypeInContext", llvm.context)
    parameters = (ctypes.c_size_t * _PARAMETERS)(*[word] * _PARAMETERS)
    type = llvm("LLVMFunctionType", word, parameters, _PARAMETERS, 0)
    addresses = {each: llvm(getter, llvm.context, each, type) for each in intrinsics}
    distinct = list(dict.fromkeys(addresses.values()))
    for address in distinct:
        _copy(llvm, address, llvm("LLVMAddFunction", llvm.module, b"", type))
    lists = dict(zip(distinct, [f.attributes for f in llvm.read_module().functions], strict=True))
    return {intrinsic: lists[address] for intrinsic, address in addresses.items()}


def list_text(attributes: AttributeList) -> str:
    places = {"function": attributes.function, "result": attributes.result}
    places |= {f"argument {index}": each for index, each in enumerate(attributes.parameters)}
    return "; ".join(
        f"{place}: {' '.join(map(_text, group))}" for place, group in places.items() if group
    )


def _text(attribute: Attribute) -> str:
    value = attribute.value
    if isinstance(value, tuple):
        return f"{attribute.name}={value[1]}..{value[2]}"
    return attribute.name if value is None else f"{attribute.name}={value}"


def _copy(llvm: Library, attributes: int, function: int) -> None:
    for index in [_FUNCTION_INDEX, *range(_PARAMETERS + 1)]:
        found = llvm.method("13AttributeList13getAttributesEj", attributes, index)
        start, end = (llvm.method(f"12AttributeSet{e}Ev", found) for e in ("5begin", "3end"))
        for address in range(start, end, ctypes.sizeof(ctypes.c_size_t)):
            attribute = ctypes.c_size_t.from_address(address).value
            llvm("LLVMAddAttributeAtIndex", function, index, attribute)
