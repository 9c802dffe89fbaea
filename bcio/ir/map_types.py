"""The part of a `ValueMapper` that maps types and attributes."""

from __future__ import annotations

from mypy_extensions import mypyc_attr

from bcio.ir.attributes import Attribute, AttributeList, AttributeSet, intern_attribute
from bcio.ir.context import Context
from bcio.ir.types import StructType, Type


@mypyc_attr(allow_interpreted_subclasses=True)
class TypeMapper:
    """Gives each type its counterpart in `context`, once."""

    def __init__(self, context: Context) -> None:
        self.context = context
        #: What each type has become. Enter your own pairs before they are needed.
        self.types: dict[Type, Type] = {}
        self._lists: dict[AttributeList, AttributeList] = {}
        self._sets: dict[AttributeSet, AttributeSet] = {}
        self._unfilled: list[tuple[StructType, StructType]] = []

    def substitute_type(self, type: Type) -> Type | None:
        """Override this to choose what a type becomes. With None it is made of its mapped parts."""
        return None

    def copies_struct(self, struct: StructType) -> bool:
        """Override this to say which identified structs get a copy with mapped members."""
        return struct.context is not self.context

    def map_type(self, type: Type) -> Type:
        """The type that stands for `type`."""
        found = self.types.get(type)
        if found is None:
            found = self._type(type)
            self._fill_structs()
        return found

    def map_attributes(self, attributes: AttributeList) -> AttributeList:
        """The list with mapped types in attributes such as `byval`."""
        found = self._lists.get(attributes)
        if found is None:
            function, result = attributes.function, attributes.result
            sets = [self.map_attribute_set(s) for s in (function, result, *attributes.parameters)]
            found = AttributeList.get(self.context, sets[0], sets[1], sets[2:])
            self._lists[attributes] = found
        return found

    def map_attribute_set(self, attributes: AttributeSet) -> AttributeSet:
        """The set with mapped types in attributes such as `byval`."""
        found = self._sets.get(attributes)
        if found is None:
            members = [self._attribute(each) for each in attributes.attributes]
            found = self._sets[attributes] = AttributeSet.get(self.context, members)
        return found

    def _fill_structs(self) -> None:
        """Identified structs may nest without limit, so they are filled in a loop."""
        while self._unfilled:
            original, copy = self._unfilled.pop()
            copy._set_body([self._type(each) for each in original.elements], original.is_packed)

    def _attribute(self, old: Attribute) -> Attribute:
        value = self.map_type(old._value) if isinstance(old._value, Type) else old._value
        return intern_attribute(self.context, old.name, old.code, old.form, value)

    def _type(self, type: Type) -> Type:
        found = self.types.get(type) or self.substitute_type(type)
        if found is None:
            if isinstance(type, StructType) and not type.is_literal:
                found = self._struct(type)
            else:
                parts: list[Type] = []
                for part in type._subtypes:
                    parts.append(self._type(part))
                found = type._rebuilt(self.context, parts)
        self.types[type] = found
        return found

    def _struct(self, struct: StructType) -> StructType:
        if not self.copies_struct(struct):
            return struct
        copy = StructType.create(self.context, struct.name)
        if not struct.is_opaque:
            self._unfilled.append((struct, copy))
        return copy
