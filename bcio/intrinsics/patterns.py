"""The types in a signature, which may follow from those that the caller chooses."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from bcio.errors import IRError
from bcio.ir.context import Context
from bcio.ir.types import (
    FloatType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)

_TOKEN: Final = r'"[^"]*"|\w+|\S'
_NARROWER_FLOATS: Final = {"double": "float", "float": "half"}


class Pattern(NamedTuple):
    """`kind` is a type's keyword, a family such as "vector", or a way to derive a type."""

    kind: str
    #: A width, a length, an address space, a factor, or which chosen type is meant.
    number: int = 0
    parts: tuple[Pattern, ...] = ()

    def without_pointees(self) -> Pattern:
        parts = () if self.kind == "pointer" else self.parts
        return Pattern(self.kind, self.number, tuple([part.without_pointees() for part in parts]))

    @property
    def is_fixed(self) -> bool:
        """Whether it is the same type whatever the caller chooses."""
        return self.kind != "chosen" and all(part.is_fixed for part in self.parts)

    def build(self, context: Context, chosen: Sequence[Type], has_pointees: bool) -> Type:
        """The type. Raises `IRError` if it cannot be derived from the chosen ones."""
        kind, number = self.kind, self.number
        if kind == "pointer" and not (has_pointees and self.parts):
            return PointerType.opaque(context, number)
        parts = [part.build(context, chosen, has_pointees) for part in self.parts]
        if kind in _BUILT_FROM_PARTS:
            return _BUILT_FROM_PARTS[kind](*parts, *[number] * (kind in _NUMBERED))
        if kind == "chosen":
            return chosen[number]
        if kind == "integer":
            return IntegerType.get(context, number)
        if kind == "struct":
            return StructType.get(context, parts)
        if kind.startswith('"'):
            return TargetType.get(context, kind.strip('"'))
        plain: Type = getattr(context, kind)
        return plain

    def fits(self, type: Type, chosen: Sequence[Type]) -> bool:
        """What a pointer points to counts only if both the pattern and the type state it."""
        if self.kind == "pointer":
            if not isinstance(type, PointerType) or type.address_space != self.number:
                return False
            # LLVM takes a pointer to any type for a `{}*`.
            if type.pointee is None or self.parts in ((), (Pattern("struct"),)):
                return True
            return self.parts[0].fits(type.pointee, chosen)
        try:
            return type is self.build(type.context, chosen, _has_pointee(type))
        except IRError:
            return False


def _has_pointee(type: Type) -> bool:
    return isinstance(type.scalar, PointerType) and type.scalar.pointee is not None


def _vector(type: Type) -> VectorType:
    if not isinstance(type, VectorType):
        raise IRError(f"{type} is no vector")
    return type


def _lanes(model: Type, element: Type) -> Type:
    return model.of(element) if isinstance(model, VectorType) else element


def _integers(type: Type, times: int = 1, divisor: int = 1) -> Type:
    scalar = type.scalar
    if not isinstance(scalar, (IntegerType, FloatType)) or scalar.width % divisor:
        raise IRError(f"no integer follows from {type}")
    return _lanes(type, IntegerType.get(type.context, scalar.width * times // divisor))


def _narrower(type: Type) -> Type:
    if type.scalar.kind in _NARROWER_FLOATS:
        return _lanes(type, getattr(type.context, _NARROWER_FLOATS[type.scalar.kind]))
    return _integers(type, divisor=2)


def _part(type: Type, ways: int) -> Type:
    vector = _vector(type)
    if vector.count % ways:
        raise IRError(f"{type} cannot be cut into {ways} parts")
    return VectorType.get(vector.element, vector.count // ways, vector.is_scalable)


def _subdivided(type: Type, ways: int) -> Type:
    vector = _vector(type)
    element = _narrower(vector.element if ways == 2 else _narrower(vector.element))
    return VectorType.get(element, vector.count * ways, vector.is_scalable)


_BUILT_FROM_PARTS: Final[dict[str, Callable[..., Type]]] = {
    "pointer": PointerType.to,
    "vector": VectorType.get,
    "scalable": lambda element, count: VectorType.get(element, count, True),
    "element": lambda type: _vector(type).element,
    "lanes": _lanes,
    "integers": _integers,
    "wider": lambda type: _integers(type, times=2),
    "narrower": _narrower,
    "part": _part,
    "subdivided": _subdivided,
}
_NUMBERED: Final = ("pointer", "vector", "scalable", "part", "subdivided")


def parse_function(text: str) -> tuple[Pattern, list[Pattern], list[int]]:
    """The result, the parameters, and the positions of those that are marked `const`."""
    tokens = re.findall(_TOKEN, text)[::-1]
    result = _take_pattern(tokens)
    parameters: list[Pattern] = []
    constants = []
    while tokens.pop() != ")" and tokens[-1] not in (")", "."):
        if tokens[-1] == "const":
            tokens.pop()
            constants.append(len(parameters))
        parameters.append(_take_pattern(tokens))
    return result, parameters, constants


def _take_pattern(tokens: list[str]) -> Pattern:
    """The next token is the last of the list."""
    pattern = _take_unstarred(tokens)
    while tokens and tokens[-1] in ("addrspace", "*"):
        space = int(_take(tokens, 4)[2]) if tokens[-1] == "addrspace" else 0
        if tokens and tokens[-1] == "*":
            tokens.pop()
            pattern = Pattern("pointer", space, (pattern,))
        else:
            pattern = Pattern("pointer", space)
    return pattern


def _take_unstarred(tokens: list[str]) -> Pattern:
    word = tokens.pop()
    if word == "<":
        is_scalable = tokens[-1] == "vscale"
        count = int(_take(tokens, 4 if is_scalable else 2)[-2])
        return Pattern("scalable" if is_scalable else "vector", count, _take_parts(tokens, ">"))
    if word == "{":
        return Pattern("struct", 0, _take_parts(tokens, "}"))
    if word == "target":
        return Pattern(_take(tokens, 3)[1])
    if word in _BUILT_FROM_PARTS:
        tokens.pop()
        parts = _take_parts(tokens, ")")
        if word in _NUMBERED:
            return Pattern(word, int(parts[1].kind), parts[:1])
        return Pattern(word, 0, parts)
    if word.isupper():
        return Pattern("chosen", ord(word) - ord("A"))
    if word.startswith("i"):
        return Pattern("integer", int(word[1:]))
    return Pattern("pointer" if word == "ptr" else word)


def _take_parts(tokens: list[str], end: str) -> tuple[Pattern, ...]:
    parts = []
    while tokens[-1] != end:
        parts.append(_take_pattern(tokens))
        if tokens[-1] == ",":
            tokens.pop()
    tokens.pop()
    return tuple(parts)


def _take(tokens: list[str], count: int) -> list[str]:
    return [tokens.pop() for _ in range(count)]
