"""Debug-info nodes, whose fields `schemas/debug_nodes.py` declares, and debug records."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final

from bcio.errors import IRError
from bcio.ir import services
from bcio.ir.constants import ConstantInt
from bcio.ir.metadata import MDNode, MDString, Metadata, ValueAsMetadata, as_metadata, integer_in
from bcio.ir.values import Value
from bcio.records import debug_nodes, dwarf
from bcio.records.kinds import NodeField, NodeKind
from bcio.records.runtime import sign_extend

if TYPE_CHECKING:
    from bcio.ir.context import Context

_LOCATION: Final = debug_nodes.LOCATION
_EXPRESSION: Final = debug_nodes.EXPRESSION
_SIGNED_FIXED: Final = dwarf.NUMBERS["DW_ATE_signed_fixed"]


class DINode(MDNode):
    """A debug-info node. Read its fields by their names in the text: `node["name"]`.

    Strings come as `str`, sizes and constant bounds as `int`, and DWARF constants and flags as
    their numbers. A field that the node lacks, or that is not set, is None or zero.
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

        A DWARF constant may be given by name.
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
        return operand

    def __setitem__(self, name: str, value: object) -> None:
        """Change the node in place, for everything in the context that refers to it."""
        operands, scalars = self._with_fields({name: value})
        self._forget()
        self._operands, self._scalars = operands, scalars
        self._intern()

    def replace(self, /, **fields: object) -> DINode:
        """A node like this one but for the given fields."""
        operands, scalars = self._with_fields(fields)
        made = new_node(self.context, self._kind, operands, scalars, self.is_distinct)
        return made._intern()

    def _field(self, name: str) -> NodeField:
        field = self._kind.by_name.get(name)
        if field is None:
            raise IRError(f"{self._kind.name} has no field {name!r}")
        return field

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
            if field.style == "nodes":
                operands[field.index :] = [as_metadata(context, each) for each in value]
            elif field.style == "elements":
                scalars[field.index :] = [_number(name, each) for each in value]
            elif not field.is_operand:
                scalars[field.index] = _number(name, value)
            elif isinstance(value, int) and field.style != "string":
                operands[field.index] = ValueAsMetadata.get(ConstantInt.get(context.i64, value))
            elif value is None or isinstance(value, (str, Value, Metadata)):
                operands[field.index] = as_metadata(context, value)
            else:
                raise IRError(f"the field {name!r} cannot be {value!r}")
        for field in self._kind.fields:
            if field.style == "wide" and field.name in fields:
                width = self._kind.by_name[field.name + "Width"].index
                scalars[width] = max(scalars[width], scalars[field.index].bit_length())
                scalars[field.index] &= (1 << scalars[width]) - 1
        return tuple(operands), tuple(scalars)

    def _intern(self) -> DINode:
        if self.is_distinct:
            return self
        key: object = (self._kind, self._operands, self._scalars)
        return self.context._debug_nodes.setdefault(key, self)

    def _forget(self) -> None:
        key: object = (self._kind, self._operands, self._scalars)
        if self.context._debug_nodes.get(key) is self:
            del self.context._debug_nodes[key]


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
        node = DILocation(
            scope.context, _LOCATION, (scope, inlined_at), (line, column, 0, 0, 0), False
        )
        found = node._intern()
        assert isinstance(found, DILocation)
        return found

    @property
    def line(self) -> int:
        return self._scalars[0]

    @property
    def column(self) -> int:
        return self._scalars[1]

    @property
    def scope(self) -> DINode | None:
        scope = self._operands[0]
        return scope if isinstance(scope, DINode) else None

    @property
    def inlined_at(self) -> DILocation | None:
        """Where the call stood whose inlining brought this code here."""
        caller = self._operands[1]
        return caller if isinstance(caller, DILocation) else None

    @property
    def filename(self) -> str:
        scope = self.scope
        file = scope["file"] if scope is not None and "file" in scope else scope
        return (file["filename"] or "") if isinstance(file, DINode) and "filename" in file else ""


class DIExpression(DINode):
    """A DWARF expression."""

    @staticmethod
    def of(context: Context, elements: Iterable[int | str] = ()) -> DINode:
        """From operators, by name or number, each followed by its arguments."""
        numbers = tuple([_number("elements", element) for element in elements])
        return DIExpression(context, _EXPRESSION, (), numbers, False)._intern()

    @property
    def elements(self) -> tuple[int, ...]:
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
        self.kind = kind
        self.operands = operands
        self.location = location

    @property
    def variable(self) -> Metadata:
        """The variable or the label."""
        return self.operands[0 if self.kind == "label" else 1]

    def __str__(self) -> str:
        return services.text_of(self)

    def __repr__(self) -> str:
        return f"<DebugRecord {self}>"
