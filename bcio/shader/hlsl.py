"""HLSL's way of writing registers and the types of numbers."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from bcio.errors import IRError
from bcio.ir.module import Module
from bcio.ir.types import Type, VectorType
from bcio.shader.metadata import COMPONENT_TYPES, LAST_REGISTER, REGISTER_LETTERS, name_in
from bcio.shader.prototypes import type_named

_REGISTER: Final = re.compile(r"([tubs])([0-9]{1,10})(?: *, *space([0-9]{1,10}))?")
_NUMBERS: Final = re.compile(r"(.*?)(?:_t)?([1-4])?")
_CLASSES: Final = {letter: name for name, letter in REGISTER_LETTERS.items()}
# In a signature or a resource, a `bool` has 32 bits.
_SCALARS: Final = {
    **dict.fromkeys(["bool", "int", "uint"], "i32"),
    **dict.fromkeys(["int16", "uint16"], "i16"),
    **dict.fromkeys(["float", "snorm float", "unorm float"], "f32"),
    "half": "f16",
}


class Register(NamedTuple):
    resource_class: str
    number: int
    space: int | None


def parse_register(text: str) -> Register | None:
    """From "t3" or "t3, space1"."""
    match = _REGISTER.fullmatch(text.strip())
    if match is None or max(int(match[2]), int(match[3] or 0)) >= LAST_REGISTER:
        return None
    return Register(_CLASSES[match[1]], int(match[2]), int(match[3]) if match[3] else None)


def register_for(resource_class: str, text: str) -> Register:
    register, letter = parse_register(text), REGISTER_LETTERS[resource_class]
    if register is None or register.resource_class != resource_class:
        raise IRError(f"a register such as {letter}0 or {letter}0,space1 is needed, not {text!r}")
    return register


class Numbers(NamedTuple):
    """A scalar or a vector, such as `float3`."""

    component_type: int
    width: int

    @staticmethod
    def parse(text: str) -> Numbers:
        match = _NUMBERS.fullmatch(text.strip())
        if match is None or match[1] not in _SCALARS:
            raise IRError(f"a type such as float3, uint or half2 is needed, not {text!r}")
        return Numbers(COMPONENT_TYPES.index(match[1]), int(match[2] or 1))

    @property
    def is_integer(self) -> bool:
        return self._word.startswith("i")

    @property
    def _word(self) -> str:
        name = name_in(COMPONENT_TYPES, self.component_type)
        if name not in _SCALARS:
            raise IRError(f"bcio cannot read or write a component of type {name}")
        return _SCALARS[name]

    def type(self, module: Module) -> Type:
        scalar = type_named(module, self._word)
        return scalar if self.width == 1 else VectorType.get(scalar, self.width)
