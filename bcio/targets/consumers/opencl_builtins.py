"""The pointees that the mangled name of an OpenCL built-in states.

SPIR-V's translator takes a built-in's types from its arguments, so with an `i8*` it would copy
bytes where the source copies floats.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import repeat
from typing import Final

from bcio.ir.context import Context
from bcio.ir.types import FloatType, FunctionType, IntegerType, PointerType, Type, VectorType
from bcio.targets.pointers.prescribed import with_pointees

_NAME: Final = re.compile(r"_Z(\d{1,4})")
#: These are not mangled, and take a `void *`.
_TAKES_BYTES: Final = re.compile(r"__(read|write)_pipe_[24]|__to_(global|local|private)")
_TAKES_BLOCK: Final = re.compile(r"__enqueue_kernel_\w+|__get_kernel_\w+_impl")
_GENERIC: Final = 4
_INTEGERS: Final = {"c": 8, "a": 8, "h": 8, "s": 16, "t": 16, "i": 32, "j": 32, "l": 64, "m": 64}
_FLOATS: Final = {"Dh": "half", "f": "float", "d": "double"}
_PART: Final = re.compile(
    r"(?P<pointer>P)|(?P<atomic>U7_Atomic)|(?P<qualifiers>U3AS\dr?V?K?|r?VK?|r?K|r)"
    r"|Dv(?P<lanes>[1-9]\d?)_|S(?P<earlier>[0-9A-Z]?)_|(?P<length>\d{1,4})|(?P<plain>Dh|[a-z])"
)
#: Where the mangled name is not the struct's without `_t`.
_SPELLINGS: Final = {"clkevent": "clk_event", "reserveid": "reserve_id"}
_MAX_DEPTH: Final = 8


def builtin_signature(name: str, type: FunctionType, handles: Mapping[str, Type]) -> FunctionType:
    """`type` with the pointees of its parameters, or as it is if the name does not tell them.

    `handles` has the pointer type for each name such as "opencl.event_t".
    """
    if _TAKES_BYTES.fullmatch(name):
        return with_pointees(type, repeat(type.context.i8))
    if _TAKES_BLOCK.fullmatch(name):
        return _with_block(type, handles)
    start = _NAME.match(name)
    if start is None:
        return type
    reader = _Reader(name[start.end() + int(start[1]) :], type.context, handles)
    parameters: list[Type] = []
    for own in type.parameters:
        stated = reader.read(0)
        pointee = stated.pointee if isinstance(stated, PointerType) else None
        if pointee is not None and isinstance(own, PointerType) and own.pointee is None:
            parameters.append(PointerType.to(pointee, own.address_space))
        else:
            parameters.append(own)
    is_whole = not reader.rest and not reader.is_lost
    return FunctionType.get(type.result, parameters, type.is_vararg) if is_whole else type


def _with_block(type: FunctionType, handles: Mapping[str, Type]) -> FunctionType:
    """The last two generic pointers are a block's code and its data. Any others are to events."""
    parameters = list(type.parameters)
    generic = PointerType.opaque(type.context, _GENERIC)
    places = [at for at, each in enumerate(parameters) if each is generic]
    for at in places:
        pointee = type.context.i8 if at in places[-2:] else handles["opencl.clk_event_t"]
        parameters[at] = PointerType.to(pointee, _GENERIC)
    return FunctionType.get(type.result, parameters, type.is_vararg)


class _Reader:
    """Reads the few types of the Itanium ABI that built-ins have. An unknown one is None."""

    def __init__(self, text: str, context: Context, handles: Mapping[str, Type]) -> None:
        self.rest = text
        self.is_lost = False
        self._context = context
        self._handles = handles
        #: The types that a later `S_`, `S0_`, ... stands for.
        self._earlier: list[Type | None] = []

    def read(self, depth: int) -> Type | None:
        part = _PART.match(self.rest)
        if part is None or depth > _MAX_DEPTH:
            self.is_lost = True
            return None
        self.rest = self.rest[part.end() :]
        if plain := part["plain"]:
            if plain in _INTEGERS:
                return IntegerType.get(self._context, _INTEGERS[plain])
            return getattr(self._context, _FLOATS[plain]) if plain in _FLOATS else None
        if part["earlier"] is not None:
            index = int(part["earlier"], 36) + 1 if part["earlier"] else 0
            return self._earlier[index] if index < len(self._earlier) else None
        if part["length"]:
            found = self._handle(int(part["length"]))
        else:
            found = self.read(depth + 1)
            if found is not None and part["pointer"]:
                found = PointerType.to(found)
            elif isinstance(found, (IntegerType, FloatType)) and part["lanes"]:
                found = VectorType.get(found, int(part["lanes"]))
        self._earlier.append(found)
        return found

    def _handle(self, length: int) -> Type | None:
        name, self.rest = self.rest[:length].removeprefix("ocl_"), self.rest[length:]
        return self._handles.get(f"opencl.{_SPELLINGS.get(name, name)}_t")
