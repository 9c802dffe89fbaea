"""Types with unknown pointees, which inference fills in."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.module import Module
from bcio.ir.types import ArrayType, FunctionType, PointerType, StructType, Type
from bcio.targets.pointers.erasure import Eraser, is_identified

#: Whose pointee a cell is: one value's; that of memory or of a signature, which many values pass
#: through; or that of a declaration, which only its uses tell anything about.
LOCAL: Final = 0
SHARED: Final = 1
EXTERNAL: Final = 2

#: The kinds of type that may hold pointers, yet cannot be cast.
AGGREGATE_KINDS: Final = ("struct", "array", "target")
#: All uses of a type with more parts than this share one term, which keeps the work linear.
MAX_PARTS: Final = 64
#: A pointee that is deeper or larger, or that leads back to itself, gives way to `i8`.
_MAX_DEPTH: Final = 16
_MAX_POINTEE_PARTS: Final = 256


class Term:
    """An opaque type in which each pointer has a cell. `Terms.members` gives its parts."""

    def __init__(
        self, type: Type, members: tuple[Term, ...] | None = (), cell: Cell | None = None
    ) -> None:
        self.type = type
        self.members = members
        self.cell = cell


class Cell:
    """What a pointer points to: a `term` once that is decided, and until then the evidence."""

    def __init__(self, term: Term | None = None, role: int = LOCAL) -> None:
        self.term = term
        self.role = role
        #: What has been seen at each offset.
        self.parts: dict[int, Cell] = {}
        #: The cells that this one should equal, or else a cast is needed.
        self.links: list[Cell] = []
        #: What linked cells have been decided to be, not yet weighed.
        self.offers: list[Term] = []
        #: Whether the linked cells disagree, so that only its own parts decide.
        self.is_closed = False
        #: The struct's name in the source, if known.
        self.name = ""
        #: What it is indexed as an array of.
        self.element: Term | None = None
        #: The size of the object, if known.
        self.size = 0
        self.parent: Cell | None = None
        self.type: Type | None = None

    def root(self) -> Cell:
        """The cell that this one has been merged into."""
        cell = self
        while cell.parent is not None:
            # Halve the way for the next time.
            cell.parent = cell.parent.parent or cell.parent
            cell = cell.parent
        return cell


class Terms:
    """Makes terms, and in the end gives each its type.

    No cast exists for aggregates, so the types in `held`, which values have, get one term each.
    """

    def __init__(self, module: Module, held: set[Type]) -> None:
        self.eraser = Eraser(module)
        self.context = module.context
        self._held = held
        self._is_spir = module.target.family in ("spir", "spirv")
        self._shared: dict[Type, Term] = {}
        self._plain: dict[Type, Term] = {}
        self._structs: dict[Type, StructType] = {}
        self._unfilled: list[StructType] = []
        self._types: dict[Term, Type] = {}
        self.byte = self.fresh(self.context.i8)
        self.bytes = Cell(self.byte)

    def fresh(self, type: Type, role: int = SHARED) -> Term:
        """A term whose pointees are as free as they can be."""
        if isinstance(type, PointerType):
            return Term(type, (), Cell(None, role))
        found = self._shared.get(type)
        if found is not None:
            return found
        if self._is_shared(type):
            found = self._shared[type] = Term(type, None)
            return found
        return Term(type, tuple([self.fresh(each, role) for each in type.subtypes]))

    def plain(self, type: Type) -> Term:
        """The term whose pointers are `i8*`, as far as they are not shared with other terms."""
        found = self._plain.get(type)
        if found is None:
            if isinstance(type, PointerType):
                found = Term(type, (), self.bytes)
            elif self._is_shared(type):
                found = self.fresh(type)
            else:
                found = Term(type, tuple(map(self.plain, type.subtypes)))
            self._plain[type] = found
        return found

    def new_struct(self, name: str, members: list[Term], is_packed: bool) -> Term:
        types = [member.type for member in members]
        struct = StructType.create(self.context, name, types, is_packed)
        term = self._shared[struct] = Term(struct, tuple(members))
        return term

    def array_of(self, element: Term, count: int) -> Term:
        type = ArrayType.get(element.type, count)
        return self.fresh(type) if self._is_shared(type) else Term(type, (element,))

    def members(self, term: Term) -> tuple[Term, ...]:
        if term.members is None:
            term.members = tuple([self.fresh(each) for each in term.type.subtypes])
        return term.members

    def type_of(self, term: Term) -> Type:
        """The typed form. Cells that are still undecided become `i8`."""
        found = self._resolve(term, 0)
        while self._unfilled:
            struct = self._unfilled.pop()
            fields = [self._resolve(each, 0) for each in self.members(self._shared[struct])]
            self._structs[struct].set_body(fields, struct.is_packed)
        return found

    def plain_type(self, type: Type) -> Type:
        return self.type_of(self.plain(type))

    def _is_shared(self, type: Type) -> bool:
        if type in self._held or is_identified(type) or not self.eraser.holds_pointers(type):
            return True
        return type.part_count > MAX_PARTS and not isinstance(type, FunctionType)

    def _resolve(self, term: Term, depth: int) -> Type:
        type = term.type
        if isinstance(type, PointerType):
            assert term.cell is not None
            pointee = self._pointee(term.cell.root(), depth)
            if self._is_spir and type.address_space and isinstance(pointee, FunctionType):
                # SPIR-V has no function pointers. A block holds its code as a generic `void *`.
                pointee = self.context.i8
            return PointerType.to(pointee, type.address_space)
        if not self.eraser.holds_pointers(type):
            return type
        if isinstance(type, StructType) and not type.is_literal:
            return self._struct(type)
        found = self._types.get(term)
        if found is None:
            parts = []
            for member in self.members(term):
                parts.append(self._resolve(member, depth + 1))
            # A cycle may have come by here already, and a term must keep to one type.
            found = self._types.setdefault(term, type.with_subtypes(parts))
        return found

    def _pointee(self, cell: Cell, depth: int) -> Type:
        if cell.type is None:
            # What a cycle finds when it comes back here.
            cell.type = self.context.i8
            if cell.term is not None and depth <= _MAX_DEPTH:
                found = self._resolve(cell.term, depth + 1)
                if found.depth <= _MAX_DEPTH and found.part_count <= _MAX_POINTEE_PARTS:
                    cell.type = found
        return cell.type

    def _struct(self, opaque: StructType) -> StructType:
        typed = self._structs.get(opaque)
        if typed is None:
            typed = self._structs[opaque] = StructType.create(self.context, opaque.name)
            self.eraser.types[typed] = opaque
            self._unfilled.append(opaque)
        return typed
