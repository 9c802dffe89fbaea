"""Attributes, their sets, and the lists of sets on functions and calls. All are immutable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final

from bcio.errors import IRError
from bcio.ir import services
from bcio.ir.attribute_values import (
    FLOAT_CLASSES,
    Captures,
    IntegerRange,
    MemoryEffects,
    names_of_bits,
)
from bcio.ir.limits import MAX_PARAMETER_INDEX
from bcio.ir.types import Type
from bcio.records.generated.attributes import BY_CODE, BY_NAME
from bcio.records.runtime import sign_extend
from bcio.support import strings
from bcio.support.frozen import enforce_final

if TYPE_CHECKING:
    from bcio.ir.context import Context

__all__ = ["Attribute", "AttributeBuilder", "AttributeList", "AttributeMask", "AttributeSet"]

AttributeValue = int | str | Type | IntegerRange | tuple[IntegerRange, ...] | None

_FORM_ORDER: Final = {"enum": 0, "type": 1, "int": 2, "range": 3, "ranges": 4, "string": 5}
_QUOTE: Final = '"'
_NO_SECOND_ARGUMENT: Final = 0xFFFFFFFF


class Attribute:
    """One attribute.

    `form` says what `value` is: "enum" (None), "int", "type", "string", "range" (an
    `IntegerRange`) or "ranges" (a tuple of them). `code` is the kind's number in bitcode.
    """

    def __init__(self, context: Context, name: str, code: int, form: str, value: object) -> None:
        self.context: Final = context
        self.name: Final = name
        self.code: Final = code
        self.form: Final = form
        self._value = value
        kind = BY_CODE.get(code)
        rank = code + len(BY_CODE) if kind is None else kind.rank
        self._order = (_FORM_ORDER[form], rank, strings.encode(name))
        # A string attribute may share its name with a keyword.
        self._key = '"' + name if form == "string" else name

    @staticmethod
    def get(context: Context, name: str, value: AttributeValue = None) -> Attribute:
        """The attribute with this keyword: `nounwind`, `align` with 8, `byval` with a type."""
        kind = BY_NAME.get(name)
        if kind is None:
            raise IRError(f"unknown attribute {name!r}; make a string one with `Attribute.string`")
        if name in ("align", "alignstack") and isinstance(value, int) and value & (value - 1):
            raise IRError(f"`{name}` takes a power of two, not {value}")
        return Attribute._with_code(context, kind.code, _plain(value))

    @staticmethod
    def string(context: Context, name: str, value: str = "") -> Attribute:
        """The attribute `"name"="value"`."""
        if not isinstance(value, str):
            raise IRError(f"the value of the attribute {name!r} must be a string, not {value!r}")
        return intern_attribute(context, name, 0, "string", value)

    @staticmethod
    def _with_code(context: Context, code: int, value: object) -> Attribute:
        form = _form_of(value)
        kind = BY_CODE.get(code)
        if kind is None:
            return intern_attribute(context, f"attribute.{code}", code, form, value)
        was_bare = form == "enum" and kind.valued_since > kind.since
        if form != kind.form and not was_bare:
            wanted = "no value" if kind.form == "enum" else f"a value of the form {kind.form!r}"
            raise IRError(f"the attribute `{kind.name}` takes {wanted}")
        return intern_attribute(context, kind.name, code, form, value)

    @property
    def value(self) -> AttributeValue:
        """Its argument, such as the 8 of `align 8` or the type of `byval`."""
        return self._value  # type: ignore[return-value]

    def __reduce__(self) -> Any:
        raise services.unpicklable("an attribute")

    def __str__(self) -> str:
        return services.text_of(self)

    def __repr__(self) -> str:
        return f"<Attribute {self}>"


def _plain(value: object) -> object:
    """Equal values share one attribute, so each must come in one class: `int`, `IntegerRange`."""
    if isinstance(value, int):
        return int(value)
    if not isinstance(value, (tuple, list)):
        return value
    if value and isinstance(value[0], int):
        return _range(value)
    return tuple([_range(each) for each in value])


def _range(value: Any) -> IntegerRange:
    parts = list(value) if isinstance(value, (tuple, list)) else []
    if len(parts) != 3 or not all(isinstance(part, int) for part in parts) or parts[0] < 1:
        raise IRError(f"a range is a width, a lower bound and an upper bound, not {value!r}")
    width: int = parts[0]
    if any(bound >> width and bound >> (width - 1) != -1 for bound in parts[1:]):
        raise IRError(f"the bounds of {value!r} do not fit its width")
    mask = (1 << width) - 1
    return IntegerRange(
        width, sign_extend(parts[1] & mask, width), sign_extend(parts[2] & mask, width)
    )


def _form_of(value: object) -> str:
    if value is None:
        return "enum"
    if isinstance(value, int) and 0 <= value <= 0xFFFFFFFFFFFFFFFF:
        return "int"
    if isinstance(value, Type):
        return "type"
    if isinstance(value, tuple):
        return "range" if value and isinstance(value[0], int) else "ranges"
    raise IRError(f"{value!r} cannot be the value of an attribute")


def intern_attribute(context: Context, name: str, code: int, form: str, value: object) -> Attribute:
    key: object = (name, form, value)
    found = context._attributes.get(key)
    if found is None:
        if isinstance(value, Type) and value.context is not context:
            raise IRError(f"the type {value} belongs to another context")
        found = context._attributes[key] = Attribute(context, name, code, form, value)
    return found


def _key_for(name: str) -> str:
    return name if name in BY_NAME or name.startswith("attribute.") else '"' + name


class AttributeMask:
    """The kinds of attribute to remove, whatever their values."""

    def __init__(self, *kinds: Attribute | str) -> None:
        self._keys: set[str] = set()
        self.add(*kinds)

    def add(self, *kinds: Attribute | str) -> AttributeMask:
        """Add kinds, each as a name or as an attribute of that kind. Returns the mask."""
        for kind in kinds:
            self._keys.add(_key_for(kind) if isinstance(kind, str) else kind._key)
        return self

    def __contains__(self, kind: Attribute | str) -> bool:
        return (_key_for(kind) if isinstance(kind, str) else kind._key) in self._keys

    def __repr__(self) -> str:
        return (
            f"<AttributeMask {' '.join(sorted([key.removeprefix(_QUOTE) for key in self._keys]))}>"
        )


class AttributeSet:
    """The attributes of one function, result, parameter or global variable, in LLVM's order.

    Where a method takes a name, it means the keyword if there is one, and else a string attribute.
    """

    def __init__(self, context: Context, attributes: tuple[Attribute, ...]) -> None:
        self.context: Final = context
        self.attributes: Final = attributes
        self._by_key = {attribute._key: attribute for attribute in attributes}

    @staticmethod
    def get(context: Context, attributes: Iterable[Attribute | str] = ()) -> AttributeSet:
        """Of several attributes of one kind, the last counts."""
        latest: dict[str, Attribute] = {}
        for each in attributes:
            attribute = Attribute.get(context, each) if isinstance(each, str) else each
            if not isinstance(attribute, Attribute):
                raise IRError(f"{attribute!r} is not an attribute")
            if attribute.context is not context:
                raise IRError(f"{attribute!r} belongs to another context")
            latest[attribute._key] = attribute
        ordered = tuple(sorted(latest.values(), key=_order_of))
        found = context._attribute_sets.get(ordered)
        if found is None:
            found = context._attribute_sets[ordered] = AttributeSet(context, ordered)
        return found

    def find(self, name: str) -> Attribute | None:
        """The attribute of this name, or None if the set lacks it."""
        return self._by_key.get(_key_for(name))

    def integer(self, name: str) -> int | None:
        """The value of an integer attribute, if the set has it."""
        found = self._by_key.get(name)
        value = None if found is None else found._value
        return value if isinstance(value, int) else None

    def type(self, name: str) -> Type | None:
        """The value of a type attribute such as `byval`, if the set has it."""
        found = self._by_key.get(name)
        value = None if found is None else found._value
        return value if isinstance(value, Type) else None

    def string(self, name: str) -> str | None:
        """The value of a string attribute, if the set has it."""
        found = self._by_key.get('"' + name)
        return None if found is None else str(found._value)

    def add(self, *attributes: Attribute | str) -> AttributeSet:
        """This set with those attributes too. A string is a keyword that takes no value."""
        return AttributeSet.get(self.context, [*self.attributes, *attributes])

    def remove(self, *kinds: Attribute | AttributeMask | str) -> AttributeSet:
        """This set without the attributes of those kinds."""
        keys: set[str] = set()
        for kind in kinds:
            keys |= (kind if isinstance(kind, AttributeMask) else AttributeMask(kind))._keys
        return AttributeSet.get(self.context, [a for a in self.attributes if a._key not in keys])

    @property
    def alignment(self) -> int | None:
        """The argument of `align`, in bytes."""
        return self.integer("align")

    @property
    def stack_alignment(self) -> int | None:
        """The argument of `alignstack`, in bytes."""
        return self.integer("alignstack")

    @property
    def dereferenceable(self) -> int | None:
        """The argument of `dereferenceable`, in bytes."""
        return self.integer("dereferenceable")

    @property
    def dereferenceable_or_null(self) -> int | None:
        """The argument of `dereferenceable_or_null`, in bytes."""
        return self.integer("dereferenceable_or_null")

    @property
    def allocsize(self) -> tuple[int, int | None] | None:
        """The indices of the parameters that give the element size and, if any, the count."""
        bits = self.integer("allocsize")
        if bits is None:
            return None
        count = bits & 0xFFFFFFFF
        return bits >> 32, None if count == _NO_SECOND_ARGUMENT else count

    @property
    def vscale_range(self) -> tuple[int, int | None] | None:
        """The least `vscale`, and the greatest if it is bounded."""
        bits = self.integer("vscale_range")
        return None if bits is None else (bits >> 32, bits & 0xFFFFFFFF or None)

    @property
    def nofpclass(self) -> tuple[str, ...]:
        """The classes of float that are ruled out, as the text names them."""
        return names_of_bits(self.integer("nofpclass") or 0, FLOAT_CLASSES)

    @property
    def captures(self) -> Captures:
        """What may be captured of a pointer, by `captures` or the older `nocapture`."""
        bits = 0 if "nocapture" in self._by_key else self.integer("captures")
        return Captures.from_int(0xFF if bits is None else bits)

    @property
    def memory(self) -> MemoryEffects:
        """What a function may touch, by `memory` or older attributes such as `readonly`."""
        return MemoryEffects.from_int(self.memory_bits)

    @property
    def memory_bits(self) -> int:
        """The same as `memory.to_int()`, and quicker."""
        bits = self.integer("memory")
        allowed = 0xFFF if bits is None else bits
        for name, mask in _OLD_MEMORY_MASKS.items():
            if name in self._by_key:
                allowed &= mask
        return allowed

    def __contains__(self, kind: Attribute | str) -> bool:
        if isinstance(kind, str):
            return _key_for(kind) in self._by_key
        return self._by_key.get(kind._key) is kind

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.attributes)

    def __len__(self) -> int:
        return len(self.attributes)

    def __bool__(self) -> bool:
        return len(self.attributes) > 0

    def __str__(self) -> str:
        return services.text_of(self)

    def __repr__(self) -> str:
        return f"<AttributeSet {{{self}}}>"


_OLD_MEMORY_MASKS: Final = {
    "readnone": 0,
    "readonly": 0x555,
    "writeonly": 0xAAA,
    "argmemonly": 0x3,
    "inaccessiblememonly": 0xC,
    "inaccessiblemem_or_argmemonly": 0xF,
}


def _order_of(attribute: Attribute) -> tuple[int, int, bytes]:
    return attribute._order


class AttributeBuilder:
    """Collects attributes step by step, for an `AttributeSet`."""

    def __init__(self, context: Context, attributes: Iterable[Attribute] = ()) -> None:
        self.context = context
        self._attributes = list(attributes)

    def add(self, attribute: Attribute | str, value: AttributeValue = None) -> AttributeBuilder:
        """Add an attribute, or a keyword with its `value`, as in `add("align", 8)`."""
        if isinstance(attribute, str):
            attribute = Attribute.get(self.context, attribute, value)
        self._attributes.append(attribute)
        return self

    def add_string(self, name: str, value: str = "") -> AttributeBuilder:
        """Add a string attribute, such as `"frame-pointer"="all"`."""
        return self.add(Attribute.string(self.context, name, value))

    def add_allocsize(self, size: int, count: int | None = None) -> AttributeBuilder:
        """Add `allocsize`: the indices of the parameters whose product is the size allocated."""
        return self.add("allocsize", size << 32 | (_NO_SECOND_ARGUMENT if count is None else count))

    def add_vscale_range(self, least: int, greatest: int | None = None) -> AttributeBuilder:
        """Add `vscale_range`. Without `greatest` there is no upper bound."""
        return self.add("vscale_range", least << 32 | (greatest or 0))

    def add_memory(self, effects: MemoryEffects) -> AttributeBuilder:
        """Add the `memory(...)` attribute."""
        return self.add("memory", effects.to_int())

    def add_captures(self, captures: Captures) -> AttributeBuilder:
        """Add the `captures(...)` attribute."""
        return self.add("captures", captures.to_int())

    def remove(self, *kinds: Attribute | AttributeMask | str) -> AttributeBuilder:
        """Take out the attributes of these kinds. Returns the builder."""
        self._attributes = list(self.build().remove(*kinds).attributes)
        return self

    def build(self) -> AttributeSet:
        """The set of the attributes that have been added."""
        return AttributeSet.get(self.context, self._attributes)

    def __repr__(self) -> str:
        return f"<AttributeBuilder {{{self.build()}}}>"


class AttributeList:
    """The attribute sets of a function or a call: its own, its result's and its parameters'.

    `parameters` ends at the last that has any. The methods return a new list.
    """

    def __init__(
        self, function: AttributeSet, result: AttributeSet, parameters: tuple[AttributeSet, ...]
    ) -> None:
        self.context: Final = function.context
        self.function: Final = function
        self.result: Final = result
        self.parameters: Final = parameters

    @staticmethod
    def get(
        context: Context,
        function: AttributeSet | None = None,
        result: AttributeSet | None = None,
        parameters: Iterable[AttributeSet] = (),
    ) -> AttributeList:
        """The list of these sets. One that is not given is empty."""
        empty = context.empty_attribute_set
        sets = [empty if each is None else each for each in (function, result)]
        sets.extend(parameters)
        while len(sets) > 2 and sets[-1] is empty:
            sets.pop()
        key = tuple(sets)
        found = context._attribute_lists.get(key)
        if found is None:
            if any(each.context is not context for each in sets):
                raise IRError("an attribute set belongs to another context")
            found = context._attribute_lists[key] = AttributeList(sets[0], sets[1], key[2:])
        return found

    def parameter(self, index: int) -> AttributeSet:
        """The attributes of one parameter, counted from 0. The set may be empty."""
        if 0 <= index < len(self.parameters):
            return self.parameters[index]
        return self.context.empty_attribute_set

    def with_function(self, attributes: AttributeSet) -> AttributeList:
        """A new list in which these are all the function's attributes."""
        return AttributeList.get(self.context, attributes, self.result, self.parameters)

    def with_result(self, attributes: AttributeSet) -> AttributeList:
        """A new list in which these are all the result's attributes."""
        return AttributeList.get(self.context, self.function, attributes, self.parameters)

    def with_parameter(self, index: int, attributes: AttributeSet) -> AttributeList:
        """A new list in which these are all the attributes of one parameter."""
        if not 0 <= index <= MAX_PARAMETER_INDEX:
            raise IRError(f"there is no parameter {index}")
        sets = [self.parameter(each) for each in range(max(index + 1, len(self.parameters)))]
        sets[index] = attributes
        return AttributeList.get(self.context, self.function, self.result, sets)

    def add_function(self, *attributes: Attribute | str) -> AttributeList:
        """A new list with these added to the function. Assign it to `attributes`."""
        return self.with_function(self.function.add(*attributes))

    def add_result(self, *attributes: Attribute | str) -> AttributeList:
        """A new list with these added to the result. Assign it to `attributes`."""
        return self.with_result(self.result.add(*attributes))

    def add_parameter(self, index: int, *attributes: Attribute | str) -> AttributeList:
        """A new list with these added to one parameter. Assign it to `attributes`."""
        return self.with_parameter(index, self.parameter(index).add(*attributes))

    def remove_function(self, *kinds: Attribute | AttributeMask | str) -> AttributeList:
        """A new list in which the function has no attributes of these kinds."""
        return self.with_function(self.function.remove(*kinds))

    def remove_result(self, *kinds: Attribute | AttributeMask | str) -> AttributeList:
        """A new list in which the result has no attributes of these kinds."""
        return self.with_result(self.result.remove(*kinds))

    def remove_parameter(
        self, index: int, *kinds: Attribute | AttributeMask | str
    ) -> AttributeList:
        """A new list in which one parameter has no attributes of these kinds."""
        return self.with_parameter(index, self.parameter(index).remove(*kinds))

    def __bool__(self) -> bool:
        return self is not self.context.empty_attribute_list

    def __repr__(self) -> str:
        sets = [("function", self.function), ("result", self.result)]
        sets += [(str(index), each) for index, each in enumerate(self.parameters)]
        return f"<AttributeList {'; '.join([f'{at}: {each}' for at, each in sets if each])}>"


enforce_final(Attribute, AttributeSet, AttributeList)
