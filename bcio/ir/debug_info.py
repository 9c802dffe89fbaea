"""Debug-info nodes, whose fields `schemas/debug_nodes.py` declares, and debug records."""

# build: optimise

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final, TypeVar

from bcio.errors import IRError
from bcio.ir import services
from bcio.ir.metadata import (
    MDNode,
    MDString,
    MDTuple,
    Metadata,
    ValueAsMetadata,
    integer_in,
    node_operand,
    values_in,
)
from bcio.ir.values import Value
from bcio.records.generated import debug_nodes, dwarf
from bcio.records.kinds import NodeField, NodeKind
from bcio.records.runtime import sign_extend

if TYPE_CHECKING:
    from bcio.ir.context import Context
    from bcio.ir.maybe import MaybeNone

__all__ = ["DIExpression", "DILocation", "DINode", "DebugRecord"]

_Field = TypeVar("_Field")
_LOCATION: Final = debug_nodes.LOCATION
_EXPRESSION: Final = debug_nodes.EXPRESSION
# LLVM would cut these short without a word.
_NARROW_FIELDS: Final = {"line": 32, "scopeLine": 32, "column": 16, "arg": 16, "align": 32}
_SIGNED_FIXED: Final = dwarf.NUMBERS["DW_ATE_signed_fixed"]


class DINode(MDNode):
    """A debug-info node. Read its fields by their names in the text: `node["name"]`.

    Strings come as `str`, sizes and constant bounds as `int`, and DWARF constants and flags as
    their numbers. A field that is not set is zero if it is a number or a size, and else None.
    """

    def __init__(
        self,
        context: Context,
        kind: NodeKind,
        operands: tuple[Metadata | None, ...],
        scalars: tuple[int, ...],
        is_distinct: bool,
    ) -> None:
        super().__init__(context, operands, is_distinct)
        self._kind = kind
        self._scalars = scalars

    @staticmethod
    def get(context: Context, kind: str, /, is_distinct: bool = False, **fields: object) -> DINode:
        """A node such as `DINode.get(context, "DIFile", filename="a.c", directory="/src")`.

        A DWARF constant may be given by name, flags as "DIFlagA | DIFlagB", and a tuple as a list.
        """
        known = debug_nodes.BY_NAME.get(kind)
        if known is None:
            raise IRError(f"unknown kind of debug-info node {kind!r}")
        nulls: tuple[Metadata | None, ...] = (None,) * known.operand_count
        blank = new_node(context, known, nulls, known.default_scalars, is_distinct)
        return blank.replace(**fields)

    @property
    def kind(self) -> str:
        """The name in the text, such as "DISubprogram"."""
        return self._kind.name

    @property
    def fields(self) -> dict[str, Any]:
        """The fields that are set, in the order of the text."""
        return {
            field.name: self[field.name]
            for field in self._kind.fields
            if field.style != "hidden" and self._is_set(field)
        }

    def __iter__(self) -> Iterator[str]:
        """The names of the fields that are set."""
        return iter(self.fields)

    def __contains__(self, name: str) -> bool:
        """Whether this kind of node has such a field, in any release."""
        return name in self._kind.by_name

    def __getitem__(self, name: str) -> Any:
        field = self._field(name)
        if field.style == "nodes":
            return self._operands[field.index :]
        if field.style == "elements":
            return self._scalars[field.index :]
        if not field.is_operand:
            return self._scalar(field)
        operand = self._operands[field.index]
        if isinstance(operand, MDString) and field.style == "string":
            return operand.value
        number = integer_in(operand) if field.style in ("size", "bound") else None
        if number is not None:
            return number.unsigned if field.style == "size" else number.value
        return 0 if operand is None and field.style == "size" else operand

    def __setitem__(self, name: str, value: object) -> None:
        """Change the node in place, for everything in the context that refers to it."""
        operands, scalars = self._with_fields({name: value})
        if operands == self._operands and scalars == self._scalars:
            return
        self.context._edited_in_place.add(self)
        self._forget()
        self._scalars = scalars
        self._set_operands(operands)

    def replace(self, /, **fields: object) -> DINode:
        """A node like this one, with other values in the given fields."""
        operands, scalars = self._with_fields(fields)
        made = new_node(self.context, self._kind, operands, scalars, self._is_distinct)
        return made._intern()

    def _field(self, name: str) -> NodeField:
        field = self._kind.by_name.get(name)
        if field is None:
            known = ", ".join([each.name for each in self._kind.fields if each.style != "hidden"])
            raise IRError(f"{self._kind.name} has no field {name!r}; it has {known or 'none'}")
        return field

    def is_set(self, name: str) -> bool:
        """Whether the field is among `fields`: whether it differs from its default."""
        return self._is_set(self._field(name))

    def _is_set(self, field: NodeField) -> bool:
        if field.style in ("nodes", "elements"):
            return len(self[field.name]) > 0
        if field.is_operand:
            return self._operands[field.index] is not None
        return self._scalars[field.index] != field.default

    def _scalar(self, field: NodeField) -> int | bool:
        number = self._scalars[field.index]
        if field.style == "bool":
            return number != 0
        if field.style == "wide":
            signed = (
                not self["isUnsigned"]
                if "isUnsigned" in self
                else self["encoding"] == _SIGNED_FIXED
            )
            return sign_extend(number, self[field.name + "Width"]) if signed else number
        return number

    def _with_fields(
        self, fields: dict[str, Any]
    ) -> tuple[tuple[Metadata | None, ...], tuple[int, ...]]:
        context = self.context
        operands, scalars = list(self._operands), list(self._scalars)
        for name, value in fields.items():
            field = self._field(name)
            if field.style in ("nodes", "elements") and not isinstance(value, (list, tuple)):
                raise IRError(f"the field {name!r} is a list, so it cannot be {value!r}")
            if field.style == "nodes":
                operands[field.index :] = [node_operand(context, each) for each in value]
            elif field.style == "elements":
                scalars[field.index :] = [_element(each) for each in value]
            elif not field.is_operand:
                scalars[field.index] = _scalar_for(field, value)
            elif field.style == "string" and not (
                value is None or isinstance(value, (str, MDString))
            ):
                raise IRError(f"the field {name!r} is a string, so it cannot be {value!r}")
            elif isinstance(value, int):
                is_unset = value == 0 and field.style == "size"
                operands[field.index] = (
                    None if is_unset else ValueAsMetadata.get(context.i64(value))
                )
            elif isinstance(value, (list, tuple)):
                operands[field.index] = MDTuple.get(context, value)
            elif value is None or isinstance(value, (str, Value, Metadata)):
                operands[field.index] = node_operand(context, value)
            else:
                raise IRError(f"the field {name!r} cannot be {value!r}")
        for field in self._kind.fields:
            if field.style == "wide" and field.name in fields:
                width = self._kind.by_name[field.name + "Width"].index
                scalars[width] = max(scalars[width], scalars[field.index].bit_length())
                scalars[field.index] &= (1 << scalars[width]) - 1
        return tuple(operands), tuple(scalars)

    def _rebuilt(self, context: Context, operands: tuple[Metadata | None, ...]) -> MDNode:
        return new_node(context, self._kind, operands, self._scalars, self._is_distinct)

    def _intern(self) -> DINode:
        if self._is_distinct:
            return self
        key: object = (self._kind, self._operands, self._scalars)
        return self.context._debug_nodes.setdefault(key, self)

    def _forget(self) -> None:
        if self._is_distinct:
            return
        key: object = (self._kind, self._operands, self._scalars)
        if self.context._debug_nodes.get(key) is self:
            del self.context._debug_nodes[key]


def _scalar_for(field: NodeField, value: object) -> int:
    if isinstance(value, str) and field.style in dwarf.FLAGS:
        bits = {row[0]: row[1] for row in dwarf.FLAGS[field.style]}
        number = 0
        for name in value.replace("|", " ").split():
            number |= _number(field.name, bits.get(name, name))
        return number
    number = _number(field.name, value)
    least = -(1 << 63) if field.style == "signed" else min(field.default, 0)
    if field.style != "wide" and not least <= number < 1 << _NARROW_FIELDS.get(field.name, 64):
        raise IRError(f"the field {field.name!r} cannot be {number}")
    return number


def _element(value: object) -> int:
    """An expression holds a negative argument as its 64 bits."""
    number = _number("elements", value)
    if not -(1 << 63) <= number < 1 << 64:
        raise IRError(f"an expression cannot hold {number}")
    return number & 0xFFFFFFFFFFFFFFFF


def _number(field: str, value: object) -> int:
    number = dwarf.NUMBERS.get(value) if isinstance(value, str) else value
    if not isinstance(number, int):
        raise IRError(f"the field {field!r} cannot be {value!r}")
    return int(number)


class DILocation(DINode):
    """A place in the source."""

    @staticmethod
    def at(
        line: int, column: int, scope: MDNode, inlined_at: DILocation | None = None
    ) -> DILocation:
        """`scope` is a subprogram, or a lexical block in one."""
        if not (0 <= line <= 0xFFFFFFFF and 0 <= column <= 0xFFFF):
            raise IRError(f"no location can have line {line} and column {column}")
        node = DILocation(
            scope.context, _LOCATION, (scope, inlined_at), (line, column, 0, 0, 0), False
        )
        found = node._intern()
        assert isinstance(found, DILocation)
        return found

    @property
    def line(self) -> int:
        """Counted from 1; 0 for code that belongs to no line."""
        return self._scalars[0]

    @property
    def column(self) -> int:
        """Counted from 1; 0 if it is not known."""
        return self._scalars[1]

    @property
    def scope(self) -> DINode | MaybeNone:
        """The subprogram or lexical block that the location lies in."""
        scope = self._operands[0]
        return scope if isinstance(scope, DINode) else None

    @property
    def inlined_at(self) -> DILocation | None:
        """Where the call stood whose inlining brought this code here."""
        caller = self._operands[1]
        return caller if isinstance(caller, DILocation) else None

    @property
    def inlining_chain(self) -> list[DILocation]:
        """This location, then that of each call that it was inlined through, innermost first."""
        chain: dict[DILocation, None] = {}
        location: DILocation | None = self
        while location is not None and location not in chain:
            chain[location] = None
            location = location.inlined_at
        return list(chain)

    @property
    def subprogram(self) -> DINode | MaybeNone:
        """The function in whose source the location lies, which inlining does not change."""
        seen: set[DINode] = set()
        scope: object = self.scope
        while isinstance(scope, DINode) and "scope" in scope and scope not in seen:
            if scope.kind == "DISubprogram":
                return scope
            seen.add(scope)
            scope = scope["scope"]
        return None

    @property
    def filename(self) -> str:
        """The name of the source file, as the compiler was given it; or empty."""
        return self._of_file("filename")

    @property
    def directory(self) -> str:
        """What a `filename` that is not absolute is relative to."""
        return self._of_file("directory")

    def _of_file(self, field: str) -> str:
        scope = self.scope
        file = scope["file"] if scope is not None and "file" in scope else scope
        text = file[field] if isinstance(file, DINode) and field in file else None
        return text if isinstance(text, str) else ""


class DIExpression(DINode):
    """A DWARF expression."""

    @staticmethod
    def of(context: Context, elements: Iterable[int | str] = ()) -> DINode:
        """From operators, by name or number, each followed by its arguments."""
        numbers = tuple([_element(element) for element in elements])
        return DIExpression(context, _EXPRESSION, (), numbers, False)._intern()

    @property
    def elements(self) -> tuple[int, ...]:
        """The number of each operator, followed by its arguments."""
        return self._scalars


def new_node(
    context: Context,
    kind: NodeKind,
    operands: tuple[Metadata | None, ...],
    scalars: tuple[int, ...],
    is_distinct: bool,
) -> DINode:
    """A node of the right class for its kind, not yet uniqued."""
    if kind is _LOCATION:
        return DILocation(context, kind, operands, scalars, is_distinct)
    if kind is _EXPRESSION:
        return DIExpression(context, kind, operands, scalars, is_distinct)
    return DINode(context, kind, operands, scalars, is_distinct)


class DebugRecord:
    """What LLVM 19 and later have in place of a call to `llvm.dbg.*`.

    `kind` is "value", "declare", "declare_value", "assign" or "label". The operands are in the
    order of the text: a label, or the value, variable and expression, which for "assign" are
    followed by the assignment's id, the address and its expression.
    """

    def __init__(self, kind: str, operands: tuple[Metadata, ...], location: MDNode) -> None:
        self._kind: str = kind
        self._operands: tuple[Metadata, ...] = operands
        self._location: MDNode = location

    @property
    def kind(self) -> str:
        """One of "value", "declare", "declare_value", "assign" and "label"."""
        return self._kind

    @kind.setter
    def kind(self, kind: str) -> None:
        self._kind = self._changed(self._kind, kind)

    @property
    def operands(self) -> tuple[Metadata, ...]:
        """In the order of the text."""
        return self._operands

    @operands.setter
    def operands(self, operands: tuple[Metadata, ...]) -> None:
        self._operands = self._changed(self._operands, operands)

    @property
    def location(self) -> MDNode:
        """Its place in the source."""
        return self._location

    @location.setter
    def location(self, location: MDNode) -> None:
        self._location = self._changed(self._location, location)

    @property
    def variable(self) -> Metadata:
        """The variable or the label."""
        return self.operands[0 if self.kind == "label" else 1]

    @property
    def values(self) -> list[Value]:
        """The value that the variable has or lies at, or the several that it is computed from."""
        return values_in(self.operands[0])

    def _changed(self, old: _Field, new: _Field) -> _Field:
        if new != old:
            self._location.context._edited_in_place.add(self)
        return new

    def __str__(self) -> str:
        return services.text_of(self)

    def __repr__(self) -> str:
        return f"<DebugRecord {self}>"
