"""The type of an intrinsic in one release: matching a function's type to it, and making one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Final

from bcio.errors import IRError
from bcio.intrinsics.patterns import Pattern, parse_function
from bcio.ir.context import Context
from bcio.ir.types import FloatType, FunctionType, PointerType, StructType, Type, VectorType

__all__ = ["IntrinsicSignature"]

_POINTERS_INTO: Final = " into "
#: What each word after `for A:` demands of the chosen type.
_DEMANDS: Final[dict[str, Callable[[Type], bool]]] = {
    "any": lambda type: True,
    "integer": lambda type: type.scalar.kind == "integer",
    "float": lambda type: isinstance(type.scalar, FloatType),
    "pointer": lambda type: isinstance(type.scalar, PointerType),
    "vector": lambda type: isinstance(type, VectorType),
    "scalar": lambda type: not isinstance(type, VectorType),
}


class IntrinsicSignature:
    """An intrinsic's type in a release. `str` gives, say, `A (A, const i1) for A: integer`.

    Signatures are equal if they read the same. `has_types_of` compares them more loosely.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        types, _, choices = text.partition(" for ")
        result, parameters, constants = parse_function(types)
        self._result = result
        results = result.parts if result.kind == "struct" else (result,) * (result.kind != "void")
        self._result_count = len(results)
        self._patterns = (*results, *parameters)
        self._choices = [each.partition(": ")[2] for each in choices.split(", ") if each]
        #: How many arguments it takes, not counting variable ones.
        self.parameter_count: Final = len(parameters)
        #: Whether it takes variable arguments.
        self.is_vararg: Final = types.endswith("...)")
        #: How many types the caller chooses. The name's suffixes state them.
        self.overload_count: Final = len(self._choices)
        #: The positions of the arguments that must be plain numbers.
        self.constant_arguments: Final = tuple(constants)

    def match(self, type: FunctionType) -> list[Type] | None:
        """The types that a function of this type is overloaded on. None if it does not fit."""
        types = positions_of(self, type)
        if types is None:
            return None
        chosen = [types[position] for position in chosen_positions(self)]
        is_right = all(
            _meets(choice, each, chosen) for choice, each in zip(self._choices, chosen, strict=True)
        ) and all(
            pattern.fits(each, chosen) for pattern, each in zip(self._patterns, types, strict=True)
        )
        return chosen if is_right else None

    def function_type(
        self, context: Context, overloads: Sequence[Type] = (), typed_pointers: bool = False
    ) -> FunctionType:
        """The type for these overloaded types. Raises `IRError` if they do not suit it."""
        if len(overloads) == self.overload_count:
            patterns = (self._result, *self._patterns[self._result_count :])
            result, *parameters = [p.build(context, overloads, typed_pointers) for p in patterns]
            type = FunctionType.get(result, parameters, self.is_vararg)
            if self.match(type) is not None:
                return type
        raise IRError(f"`{self}` cannot be overloaded on ({', '.join(map(str, overloads))})")

    def has_types_of(self, other: IntrinsicSignature) -> bool:
        """Whether the two agree, ignoring pointees, constants and limits on overloaded types."""
        return self._outline() == other._outline()

    def _outline(self) -> object:
        patterns = [pattern.without_pointees() for pattern in self._patterns]
        return self._result_count, patterns, self.is_vararg

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IntrinsicSignature) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<IntrinsicSignature {self}>"


@cache
def parse_signature(text: str) -> IntrinsicSignature:
    return IntrinsicSignature(text)


# A position counts the results, of which several come as a struct, and then the parameters.


def patterns_of(signature: IntrinsicSignature) -> tuple[Pattern, ...]:
    """The pattern at each position."""
    return signature._patterns


def positions_of(signature: IntrinsicSignature, type: FunctionType) -> list[Type] | None:
    """The type at each position. None if `type` has other positions than the signature."""
    results: Sequence[Type] = [type.result]
    if signature._result.kind in ("struct", "void"):
        if type.result.kind != signature._result.kind:
            return None
        results = type.result.elements if isinstance(type.result, StructType) else []
    found = (len(results), len(type.parameters), type.is_vararg)
    wanted = (signature._result_count, signature.parameter_count, signature.is_vararg)
    return [*results, *type.parameters] if found == wanted else None


def agree_but_for_pointees(one: IntrinsicSignature, other: IntrinsicSignature) -> bool:
    """Whether each call that suits one suits the other, under opaque pointers."""
    limits = [(each._choices, each.constant_arguments) for each in (one, other)]
    return one.has_types_of(other) and limits[0] == limits[1]


def chosen_positions(signature: IntrinsicSignature) -> list[int]:
    """Where each overloaded type first stands."""
    numbers = range(signature.overload_count)
    return [signature._patterns.index(Pattern("chosen", number)) for number in numbers]


def pointed_vector(signature: IntrinsicSignature, overload: int) -> int | None:
    """For an overloaded type that points to the elements of another, which one that is."""
    return _pointed_vector(signature._choices[overload])


def _pointed_vector(choice: str) -> int | None:
    letter = choice.partition(_POINTERS_INTO)[2]
    return ord(letter) - ord("A") if letter else None


def _meets(choice: str, type: Type, chosen: list[Type]) -> bool:
    if not all(_DEMANDS[word](type) for word in choice.partition(_POINTERS_INTO)[0].split()):
        return False
    pointed = _pointed_vector(choice)
    if pointed is None:
        return True
    vector, pointer = chosen[pointed], type.scalar
    assert isinstance(pointer, PointerType)
    if not isinstance(vector, VectorType) or pointer.pointee not in (None, vector.element):
        return False
    return type is pointer or type is vector.of(pointer)
