"""What debug info says that pointers point to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from bcio.ir.calls import Call
from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalVariable
from bcio.ir.metadata import MDNode, MetadataAsValue, ValueAsMetadata
from bcio.ir.types import IntegerType, Type
from bcio.ir.values import Value
from bcio.records.generated import dwarf
from bcio.targets.pointers.geometry import Geometry
from bcio.targets.pointers.solver import Solver
from bcio.targets.pointers.structs import StructMaker
from bcio.targets.pointers.terms import Cell, Term, Terms


def _tags(names: str) -> set[int]:
    return {dwarf.NUMBERS[f"DW_TAG_{name}"] for name in names.split()}


_POINTERS: Final = _tags("pointer_type reference_type rvalue_reference_type")
_STRUCTS: Final = _tags("structure_type class_type")
_FIELDS: Final = _tags("member inheritance")
#: These are laid out as their base type is.
_WRAPPERS: Final = _tags(
    "typedef const_type volatile_type restrict_type atomic_type enumeration_type"
)
_ARRAYS: Final = _tags("array_type")
_FLAGS: Final = {name: bits for name, bits, *_ in dwarf.FLAGS["DIFlag"]}
_NOT_STORED: Final = _FLAGS["DIFlagStaticMember"] | _FLAGS["DIFlagBitField"]
_FLOAT: Final = dwarf.NUMBERS["DW_ATE_float"]
_INTEGER_BITS: Final = (8, 16, 32, 64)
#: Only a damaged module has typedefs, scopes or structs that lie within themselves.
_MAX_DEPTH: Final = 16


class DebugTypes:
    """Suggests the source's types to the solver, which takes those that the accesses fit."""

    def __init__(
        self, terms: Terms, geometry: Geometry, structs: StructMaker, solver: Solver
    ) -> None:
        self._terms = terms
        self._geometry = geometry
        self._structs = structs
        self._solver = solver
        self._known: dict[DINode, Term | None] = {}
        self._pending: list[tuple[Cell, object]] = []

    def describe(self, term: Term, type: object) -> None:
        """`term` is that of a value whose type in the source is the node `type`."""
        self._note(term, type)
        # Structs lead to each other without limit, so there is no recursion.
        while self._pending:
            cell, pointee = self._pending.pop()
            found = self._term(pointee, 0)
            if found is not None:
                self._solver.suggest(cell, found)

    def describe_signature(self, term: Term, function: Function) -> None:
        """The ABI may add or split parameters. Then only their variables tell of them."""
        types = _items(_field(_field(function.subprogram, "type"), "types"))
        members = self._terms.members(term)
        if [each.cell is not None for each in members] == list(map(_is_pointer, types)):
            for member, type in zip(members, types, strict=True):
                self.describe(member, type)

    def _note(self, term: Term, type: object) -> None:
        if term.cell is not None and term.cell is not self._terms.bytes and _is_pointer(type):
            self._pending.append((term.cell, _field(_bare(type), "baseType")))

    def _term(self, type: object, depth: int) -> Term | None:
        node = _bare(type)
        if node is None or depth > _MAX_DEPTH:
            return None
        if node["tag"] in _POINTERS:
            term = self._terms.fresh(self._terms.context.ptr)
            self._note(term, node)
            return term
        if node not in self._known:
            self._known[node] = None
            if node["tag"] in _STRUCTS:
                self._known[node] = self._struct(node, _struct_name(type), depth)
            elif node["tag"] in _ARRAYS:
                self._known[node] = self._array(node, depth)
            elif (scalar := self._scalar(node)) is not None:
                self._known[node] = self._terms.fresh(scalar)
        return self._known[node]

    def _scalar(self, node: DINode) -> Type | None:
        context, bits = self._terms.context, _number(node, "size")
        if node.kind != "DIBasicType":
            return None
        if node["encoding"] == _FLOAT:
            return {32: context.float, 64: context.double}.get(bits)
        return IntegerType.get(context, bits) if bits in _INTEGER_BITS else None

    def _array(self, node: DINode, depth: int) -> Term | None:
        element = self._term(node["baseType"], depth + 1)
        size = 0 if element is None else self._geometry.size(element.type)
        if element is None or not size or node["flags"] & _FLAGS["DIFlagVector"]:
            return None
        return self._terms.array_of(element, _number(node, "size") // 8 // size)

    def _struct(self, node: DINode, name: str, depth: int) -> Term | None:
        size = _number(node, "size") // 8
        stored = {
            _number(each, "offset") // 8: each["baseType"]
            for each in _items(node["elements"])
            if isinstance(each, DINode)
            and _field(each, "tag") in _FIELDS
            and not each["flags"] & _NOT_STORED
        }
        # The instances of a template share its name in the IR, and a number tells them apart.
        own = self._structs.find(name)
        if own is not None and (own.is_opaque or size in (0, self._geometry.size(own))):
            term = self._terms.fresh(own)
            offsets = (
                self._geometry.layout.struct_layout(own).offsets
                if size and own.has_fixed_size
                else ()
            )
            for member, offset in zip(self._terms.members(term), offsets, strict=False):
                self._note(member, stored.get(offset))
            return term
        if "<" in name or own is not None:
            return None
        if node["flags"] & _FLAGS["DIFlagFwdDecl"]:
            return self._structs.opaque_struct(name)
        terms = {offset: self._term(stored[offset], depth + 1) for offset in sorted(stored)}
        fields = {offset: term for offset, term in terms.items() if term is not None}
        if not fields:
            return None
        return self._structs.adopt(self._structs.term_for(fields, size, name or "anon"))


def described_variable(call: Call) -> tuple[Value, object] | None:
    """The value that a call to `llvm.dbg.*` says is all of a variable, and that one's type."""
    held = [each.metadata for each in call.arguments if isinstance(each, MetadataAsValue)]
    if len(held) < 3 or not isinstance(held[0], ValueAsMetadata):
        return None
    is_whole = isinstance(held[2], DIExpression) and not held[2].elements
    return (held[0].value, _field(held[1], "type")) if is_whole else None


def types_of_variable(variable: GlobalVariable) -> Iterator[object]:
    for kind, node in variable.attachments:
        if kind == "dbg":
            yield _field(_field(node, "var"), "type")


def _field(node: object, name: str) -> object:
    return node[name] if isinstance(node, DINode) and name in node else None


def _number(node: DINode, name: str) -> int:
    """Zero if it is computed at run time."""
    found = _field(node, name)
    return found if isinstance(found, int) else 0


def _items(node: object) -> tuple[object, ...]:
    return node.operands if isinstance(node, MDNode) else ()


def _layers(type: object) -> list[object]:
    """The type, and what each typedef or qualifier in turn stands for."""
    found = [type]
    while _field(found[-1], "tag") in _WRAPPERS and len(found) < _MAX_DEPTH:
        found.append(_field(found[-1], "baseType"))
    return found


def _bare(type: object) -> DINode | None:
    last = _layers(type)[-1]
    return last if isinstance(last, DINode) and "tag" in last else None


def _is_pointer(type: object) -> bool:
    return _field(_bare(type), "tag") in _POINTERS


def _struct_name(type: object) -> str:
    """One with no name of its own has that of its typedef."""
    return next(filter(None, map(_name_of, reversed(_layers(type)))), "")


def _name_of(node: object) -> str:
    """As clang puts it in a type's name: with its namespaces."""
    names: list[str] = []
    while isinstance(name := _field(node, "name"), str) and len(names) < _MAX_DEPTH:
        names.insert(0, name)
        node = _field(node, "scope")
        if not isinstance(node, DINode) or node.kind not in ("DINamespace", "DICompositeType"):
            break
    return "::".join(names)
