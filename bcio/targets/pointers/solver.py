"""Choosing pointees from the evidence. Any choice is correct; a good one needs few casts.

1. Pointers that are indexed as aggregates or arrays, or called, get those types.
2. Decided types spread along links, to cells whose own accesses fit them.
3. Undecided cells take the type that debug info suggests, if their accesses fit it.
4. Linked cells that are still undecided merge, unless their accesses clash.
5. Each gets the scalar, or a new struct, that its accesses suggest, and these spread in turn.
6. The pointers of declarations get the type that all their uses agree on.
"""

# build: compile

from __future__ import annotations

from collections import deque
from itertools import islice
from typing import Final

from bcio.ir.layout import is_open_ended
from bcio.ir.types import ArrayType, StructType, Type, VectorType
from bcio.targets.pointers.erasure import is_identified
from bcio.targets.pointers.geometry import MAX_STEPS, Geometry, is_bytes
from bcio.targets.pointers.structs import StructMaker
from bcio.targets.pointers.terms import EXTERNAL, LOCAL, MAX_PARTS, Cell, Term, Terms

#: These bound the work for one decision: how many parts and rival types are weighed.
_SAMPLE: Final = 32
_MAX_RIVALS: Final = 4
#: How many further links each piece of evidence may lead to.
_DERIVED_LINKS: Final = 4
_MAX_STRUCT_NESTING: Final = 4
_WHOLE_KINDS: Final = ("struct", "array", "function")


class Solver:
    def __init__(self, terms: Terms, geometry: Geometry, structs: StructMaker) -> None:
        self._terms = terms
        self._geometry = geometry
        self._structs = structs
        self._links: deque[tuple[Cell, Cell]] = deque()
        self._placements: deque[tuple[Cell, int, Cell]] = deque()
        self._offered: deque[Cell] = deque()
        self._accessed: list[Cell] = []
        self._external: list[Cell] = []
        self._undecided_links: list[tuple[Cell, Cell]] = []
        self._related: set[tuple[Term, Term]] = set()
        self._suggested: list[tuple[Cell, Term]] = []
        self._budget = 0
        self._merges = False
        self._decides_external = False

    def link(self, one: Cell | None, other: Cell | None) -> None:
        """A pointer flows between the two, so they had better be equal."""
        if one is not None and other is not None:
            self._links.append((one, other))

    def place(self, whole: Cell | None, offset: int, part: Cell) -> None:
        """`part` lies `offset` bytes into `whole`."""
        if whole is not None:
            self._placements.append((whole, offset, part))

    def suggest(self, cell: Cell, term: Term) -> None:
        """The source has this type for the cell, though optimised code may not use it so."""
        self._suggested.append((cell, term))

    def merge(self, one: Cell, other: Cell) -> None:
        """Make one of two undecided cells."""
        kept, lost = one.root(), other.root()
        if kept is lost:
            return
        if len(kept.parts) + len(kept.links) < len(lost.parts) + len(lost.links):
            kept, lost = lost, kept
        lost.parent = kept
        kept.role, kept.name = max(kept.role, lost.role), kept.name or lost.name
        kept.size = kept.size or lost.size
        kept.element = kept.element or lost.element
        kept.links += lost.links
        if lost.offers:
            kept.offers += lost.offers
            self._offered.append(kept)
        self._release(lost)

    def solve(self) -> None:
        self._budget = _DERIVED_LINKS * (len(self._links) + len(self._placements))
        self._place_all()
        for cell in self._accessed:
            self._take_indexed_type(cell.root())
        self._spread()
        for cell, term in self._suggested:
            if cell.root().term is None and self._fits(term, cell.root()):
                self._decide(cell.root(), term)
        self._spread()
        self._merges = True
        self._links += self._undecided_links
        self._spread()
        self._merges = False
        for cell in self._accessed:
            self._take_own_parts(cell.root(), 0)
        self._spread()
        self._decides_external = True
        self._offered += self._external
        self._spread()

    def _spread(self) -> None:
        """Decisions wait until all that is known has been offered."""
        while self._placements or self._links or self._offered:
            self._place_all()
            while self._links:
                one, other = self._links.popleft()
                self._connect(one.root(), other.root())
                self._place_all()
            for _ in range(len(self._offered)):
                self._weigh_offers(self._offered.popleft())

    def _decide(self, cell: Cell, term: Term) -> None:
        cell.term = term
        self._links += [(cell, other) for other in cell.links]
        self._release(cell)

    def _release(self, cell: Cell) -> None:
        """Its parts are to be found again, in the type or the cell that it has become."""
        self._placements += [(cell, offset, part) for offset, part in cell.parts.items()]
        cell.parts, cell.links, cell.offers = {}, [], []

    # Links

    def _connect(self, one: Cell, other: Cell) -> None:
        if one is other:
            return
        if one.term is not None and other.term is not None:
            self._relate(one.term, other.term)
        elif one.term is not None:
            self._offer(other, one, one.term)
        elif other.term is not None:
            self._offer(one, other, other.term)
        elif self._merges and self._can_merge(one, other):
            self.merge(one, other)
        else:
            one.links.append(other)
            other.links.append(one)
            if not self._merges:
                self._undecided_links.append((one, other))

    def _relate(self, one: Term, other: Term) -> None:
        """Link the pointers within two terms that describe the same memory."""
        if one.type is not other.type:
            for outer, inner in ((one, other), (other, one)):
                for term in self._terms_at(outer, 0):
                    if term.type is inner.type:
                        self._relate(term, inner)
        elif one is not other and self._budget > 0 and (one, other) not in self._related:
            self._related.add((one, other))
            self._budget -= 1
            self.link(one.cell, other.cell)
            if one.type.part_count <= MAX_PARTS and not is_identified(one.type):
                for pair in zip(self._terms.members(one), self._terms.members(other), strict=True):
                    self._relate(*pair)

    def _offer(self, cell: Cell, source: Cell, term: Term) -> None:
        cell.links.append(source)
        if not cell.offers:
            is_early = cell.role == EXTERNAL and not self._decides_external
            (self._external if is_early else self._offered).append(cell)
        # As in C, an array is passed as a pointer to its first element.
        cell.offers.append(self._member(term, 0) if isinstance(term.type, ArrayType) else term)

    def _weigh_offers(self, cell: Cell) -> None:
        offers, cell.offers = cell.offers, []
        if cell.term is not None or cell.is_closed:
            return
        rivals = list({term.type: term for term in reversed(offers)}.values())[::-1]
        fitting = [
            term
            for term in rivals[:_MAX_RIVALS]
            if not is_bytes(term.type) and self._fits(term, cell)
        ]
        if not fitting:
            return
        if cell.role == LOCAL or len(fitting if cell.parts else rivals) == 1:
            self._decide(cell, fitting[0])
            return
        for term in fitting:
            if all(self._begins_with(rival, term.type) for rival in rivals):
                self._decide(cell, term)
                return
        cell.is_closed = True

    def _can_merge(self, one: Cell, other: Cell) -> bool:
        if one.is_closed or other.is_closed or EXTERNAL in (one.role, other.role):
            return False
        if (one.name and other.name) or len({one.size, other.size} - {0}) > 1:
            return False
        if len(one.parts) > len(other.parts):
            one, other = other, one
        for offset, part in islice(one.parts.items(), _SAMPLE):
            ours, theirs = _first_term(part), _first_term(other.parts.get(offset))
            if ours is None or theirs is None:
                continue
            pairs = ((ours, theirs), (theirs, ours))
            if not any(self._begins_with(outer, inner.type.scalar) for outer, inner in pairs):
                return False
        return True

    # Parts

    def _place_all(self) -> None:
        while self._placements:
            whole, offset, part = self._placements.popleft()
            whole, part = whole.root(), part.root()
            if whole.term is not None:
                self._find_part(whole.term, offset, part)
            elif offset == 0 and part.term is None:
                self.merge(whole, part)
            else:
                self._add_part(whole, offset, part)

    def _add_part(self, whole: Cell, offset: int, part: Cell) -> None:
        if not whole.parts:
            self._accessed.append(whole)
        known = whole.parts.setdefault(offset, part).root()
        if known is part:
            return
        if known.term is None and part.term is None:
            self.merge(known, part)
            return
        if self._rank(part) > self._rank(known):
            known, part = part, known
        whole.parts[offset] = known
        self.place(known, 0, part)

    def _rank(self, cell: Cell) -> tuple[int, int]:
        """Of two parts at one offset, the higher is taken to hold the other."""
        if cell.term is None:
            return 3, 0
        type = cell.term.type
        if isinstance(type, VectorType) or is_bytes(type):
            return 0, self._geometry.size(type)
        return 2 if type.kind in _WHOLE_KINDS else 1, self._geometry.size(type)

    def _find_part(self, whole: Term, offset: int, part: Cell) -> None:
        candidates = self._terms_at(whole, offset)
        if part.term is not None:
            for term in candidates:
                if term.type is part.term.type:
                    self._relate(term, part.term)
        elif candidates:
            reach = max(islice(part.parts, _SAMPLE), default=0)
            roomy = [each for each in candidates if self._geometry.size(each.type) > reach]
            fitting = [each for each in roomy if part.parts and self._fits(each, part)]
            self.link(part, Cell(fitting[-1] if fitting else candidates[0]))

    def _fits(self, term: Term, cell: Cell) -> bool:
        """Whether most of the cell's accesses find their type in `term`."""
        score = 0
        for offset, part in islice(cell.parts.items(), _SAMPLE):
            wanted, found = _first_term(part), self._terms_at(term, offset)
            if wanted is not None:
                score += 1 if any(each.type is wanted.type for each in found) else -1
            elif not found:
                score -= 1
        return score > 0 or (score == 0 and _first_term(cell) is None)

    def _begins_with(self, term: Term, type: Type) -> bool:
        return any(each.type is type for each in self._terms_at(term, 0))

    def _terms_at(self, term: Term, offset: int) -> list[Term]:
        """What begins at `offset` in an array of `term`, outermost first."""
        size = self._geometry.size(term.type)
        if size and not is_open_ended(term.type):
            offset %= size
        found = []
        for _ in range(MAX_STEPS):
            if offset == 0:
                found.append(term)
            step = self._geometry.step(term.type, offset)
            if step is None:
                break
            term, offset = self._member(term, step[0]), step[1]
        return found

    def _member(self, term: Term, index: int) -> Term:
        return self._terms.members(term)[index if isinstance(term.type, StructType) else 0]

    # A cell's own evidence

    def _take_indexed_type(self, cell: Cell) -> None:
        term = _first_term(cell)
        if term is None or term.type.kind not in _WHOLE_KINDS or is_bytes(term.type):
            term = cell.element
        if cell.term is None and term is not None and self._fits(term, cell):
            self._decide(cell, term)

    def _take_own_parts(self, cell: Cell, depth: int) -> None:
        if cell.term is not None or not cell.parts:
            return
        # With its parts taken away, the cell is passed over if it turns up among them.
        parts, cell.parts = cell.parts, {}
        fields: dict[int, Term] = {}
        strides = []
        for offset in sorted(parts):
            part = parts[offset].root()
            if part is cell:
                strides.append(abs(offset))
            elif depth < _MAX_STRUCT_NESTING:
                self._take_own_parts(part, depth + 1)
            if part.term is not None:
                fields[offset] = part.term
        cell.parts = parts
        stride = min(strides, default=cell.size if self._geometry.has_offsets else 0)
        self._decide(cell, self._structs.term_for(fields, stride, cell.name))


def _first_term(cell: Cell | None) -> Term | None:
    """What the cell is, or else what has been accessed at its start."""
    if cell is None:
        return None
    cell = cell.root()
    return cell.parts[0].term if 0 in cell.parts else cell.term
