"""Attribute groups, and the lists made of them."""

from __future__ import annotations

from typing import Final

from bcio.bitstream.cursor import END, Cursor
from bcio.errors import FormatError
from bcio.ir.attribute_values import IntegerRange
from bcio.ir.attributes import Attribute, AttributeList, AttributeSet
from bcio.ir.limits import MAX_INTEGER_WIDTH, MAX_PARAMETER_INDEX
from bcio.ir.types import PointerType, Type
from bcio.reader.places import unknown_record
from bcio.reader.state import ModuleState
from bcio.records import values
from bcio.records.generated import tables
from bcio.records.generated.attributes import BY_CODE, BY_NAME, MASK_BITS
from bcio.records.runtime import sign_extend, to_range, to_text, too_short

_MEMORY: Final = BY_NAME["memory"].code
_ONCE_UNTYPED: Final = ("byval", "sret", "inalloca")
_ONCE_BARE: Final = (*_ONCE_UNTYPED, *values.IMPLIED_VALUES)


class _GroupReader:
    """Goes through the operands of one group."""

    def __init__(self, state: ModuleState, operands: list[int]) -> None:
        self.state = state
        self.operands = operands
        self.at = 0

    def take(self) -> int:
        if self.at >= len(self.operands):
            raise too_short(self.operands, "attribute")
        self.at += 1
        return self.operands[self.at - 1]

    def text(self) -> str:
        start = self.at
        while self.take() != 0:
            pass
        return to_text(self.operands[start : self.at - 1])

    def width(self) -> int:
        width = self.take()
        if not 1 <= width <= MAX_INTEGER_WIDTH:
            raise FormatError(f"a range cannot have {width} bits")
        return width

    def range(self, width: int) -> IntegerRange:
        lower, upper, self.at = to_range(self.operands, self.at, width)
        return IntegerRange(width, sign_extend(lower, width), sign_extend(upper, width))

    def attribute(self) -> Attribute:
        state = self.state
        start, form = self.at, self.take()
        if form in (values.KEY_FORM, values.KEY_VALUE_FORM):
            key = self.text()
            value = self.text() if form == values.KEY_VALUE_FORM else ""
            return Attribute.string(state.context, key, value)
        code = self.take()
        if code not in BY_CODE:
            state.warn(f"the attribute kind {code} is unknown to bcio, and is shown by number")
        attribute = Attribute._with_code(state.context, code, self.value(form, code))
        held = attribute._value
        is_bare = form in (values.ENUM_FORM, values.UNTYPED_FORM)
        if (is_bare and attribute.name in _ONCE_BARE) or code == _MEMORY:
            encodings = state.module._origin.attribute_encodings
            number = held if isinstance(held, int) else None
            encodings[attribute.name, number] = self.operands[start : self.at]
        return attribute

    def value(self, form: int, code: int) -> object:
        if form in (values.ENUM_FORM, values.UNTYPED_FORM):
            return self.implied_value(code)
        if form == values.INT_FORM:
            number = self.take()
            return values.decode_memory(number, self.state.release) if code == _MEMORY else number
        if form == values.TYPE_FORM:
            return self.state.type(self.take())
        if form == values.RANGE_FORM:
            return self.range(self.width())
        if form == values.RANGES_FORM:
            count, width = self.take(), self.width()
            return tuple([self.range(width) for _ in range(min(count, len(self.operands)))])
        raise FormatError(f"an attribute has the unknown form {form}")

    def implied_value(self, code: int) -> int | None:
        kind = BY_CODE.get(code)
        if kind is None or kind.form == "enum" or self.state.release.version < kind.valued_since:
            return None
        if kind.name in values.IMPLIED_VALUES:
            return values.IMPLIED_VALUES[kind.name]
        self.state.has_untyped_attributes = True
        return None


def read_groups(state: ModuleState, cursor: Cursor) -> None:
    cursor.enter()
    while (code := cursor.next_record()) != END:
        if code != tables.GROUP:
            raise unknown_record()
        group = tables.Group(cursor.operands)
        reader = _GroupReader(state, group.attributes)
        found = []
        while reader.at < len(group.attributes):
            found.append(reader.attribute())
        state.attribute_groups[group.id] = (group.position, AttributeSet.get(state.context, found))


def read_lists(state: ModuleState, cursor: Cursor) -> None:
    cursor.enter()
    while (code := cursor.next_record()) != END:
        if code == tables.LIST:
            groups = [_group(state, group_id) for group_id in tables.decode_list(cursor.operands)]
        elif code == tables.LIST_OLD:
            pairs = tables.decode_list_old(cursor.operands)
            masks = zip(pairs[::2], pairs[1::2], strict=False)
            groups = [(position, _from_mask(state, mask)) for position, mask in masks]
        else:
            raise unknown_record()
        state.attribute_lists.append(_combine(state, groups))


def _group(state: ModuleState, group_id: int) -> tuple[int, AttributeSet]:
    # LLVM takes a group that was never defined for an empty one, and some writers rely on that.
    return state.attribute_groups.get(group_id) or (0, state.context.empty_attribute_set)


def _combine(state: ModuleState, groups: list[tuple[int, AttributeSet]]) -> AttributeList:
    empty = state.context.empty_attribute_set
    sets = [empty, empty]
    for position, group in groups:
        index = (position + 1) & values.FUNCTION_POSITION
        if index > MAX_PARAMETER_INDEX:
            raise FormatError(f"there are attributes for parameter {position - 1}")
        sets += [empty] * (index + 1 - len(sets))
        sets[index] = group if sets[index] is empty else sets[index].add(*group.attributes)
    return AttributeList.get(state.context, sets[0], sets[1], sets[2:])


def _from_mask(state: ModuleState, stored: int) -> AttributeSet:
    # In the file, the alignment itself takes bits 16 to 31, and the mask's upper part moves up.
    mask = stored & 0xFFFF | (stored >> 32 & 0xFFFFF) << 21
    context = state.context
    found = [Attribute.get(context, name) for name, bit in MASK_BITS.items() if mask >> bit & 1]
    if stored >> 16 & 0xFFFF:
        found.append(Attribute.get(context, "align", stored >> 16 & 0xFFFF))
    if mask >> 26 & 7:
        found.append(Attribute.get(context, "alignstack", 1 << (mask >> 26 & 7) >> 1))
    return AttributeSet.get(context, found)


def with_implied_types(
    state: ModuleState, attributes: AttributeList, parameters: list[Type]
) -> AttributeList:
    """Give a bare `byval`, `sret` or `inalloca` its pointee's type, as this release does."""
    for index, type in enumerate(parameters):
        if not isinstance(type, PointerType) or type.pointee is None:
            continue
        for name in _ONCE_UNTYPED:
            found = attributes.parameter(index).find(name)
            is_due = state.release.version >= BY_NAME[name].valued_since
            if found is not None and found.form == "enum" and is_due:
                typed = Attribute.get(state.context, name, type.pointee)
                attributes = attributes.add_parameter(index, typed)
    return attributes
