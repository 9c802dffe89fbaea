"""Types that are given for globals by name, which inference then starts from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from bcio.ir.globals import GlobalValue
from bcio.ir.map_types import TypeMapper
from bcio.ir.types import FunctionType, PointerType, StructType, Type
from bcio.targets.pointers.erasure import is_identified, with_pointee
from bcio.targets.pointers.terms import Term, Terms

#: The value types of globals, in any context. An opaque pointer in one is left to inference.
Prescribed = Mapping[str, Type]


def with_pointees(type: FunctionType, pointees: Iterable[Type | None]) -> FunctionType:
    """The signature with a pointee for each opaque pointer in turn, the result first."""
    rest = iter(pointees)
    parts = []
    for part in type.subtypes:
        pointee = (
            next(rest, None) if isinstance(part, PointerType) and part.pointee is None else None
        )
        parts.append(part if pointee is None else with_pointee(part, pointee))
    return FunctionType.get(parts[0], parts[1:], type.is_vararg)


class Prescriber(TypeMapper):
    """Maps a prescribed type to its opaque form, in which a struct is the module's of that name."""

    def __init__(self, terms: Terms, prescribed: Prescribed, types: Iterable[Type]) -> None:
        """`types` are all that the module has."""
        super().__init__(terms.context)
        self._terms = terms
        self._prescribed = prescribed
        self._own = {each.name: each for each in types if isinstance(each, StructType)}
        self._first_of_name: dict[str, StructType] = {}
        self._filled: set[Type] = set()

    def substitute_type(self, type: Type) -> Type | None:
        if isinstance(type, PointerType):
            return PointerType.opaque(self.context, type.address_space)
        if not isinstance(type, StructType) or not type.name:
            return None
        first = self._first_of_name.setdefault(type.name, type)
        return self._own.get(type.name) or (None if first is type else self.map_type(first))

    def copies_struct(self, struct: StructType) -> bool:
        return True

    def term_for(self, value: GlobalValue) -> Term | None:
        """None unless a type is prescribed that differs from its own only in pointees."""
        type = self._prescribed.get(value.name)
        if type is None or self.map_type(type) is not value.value_type:
            return None
        whole = self._terms.fresh(value.value_type)
        pending = [(whole, type)]
        while pending:
            term, type = pending.pop()
            if isinstance(type, PointerType):
                if type.pointee is not None and term.cell is not None and term.cell.term is None:
                    term.cell.term = self._terms.fresh(self.map_type(type.pointee))
                    pending.append((term.cell.term, type.pointee))
            elif type not in self._filled:
                if is_identified(type):
                    self._filled.add(type)
                pending += zip(self._terms.members(term), type.subtypes, strict=False)
        return whole
