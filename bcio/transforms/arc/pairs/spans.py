"""What the two walks know of each object at a point of the function."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value
from bcio.transforms.arc.loans import Loans

# The stages of a pair, in the order of the program. A walk's stage is what it has passed last.
AT_RETAIN: Final = 0
AT_DECREMENT: Final = 1
AT_USE: Final = 2
#: At a release that stays where it is, or below a call and its retainRV.
AT_FIXED_RELEASE: Final = 3
AT_MOVABLE_RELEASE: Final = 4


class Span:
    """The stretch from some retains, or some releases, to here.

    Blocks share spans, so one that is in a state is never edited.
    """

    def __init__(
        self, stage: int, calls: tuple[Call, ...], places: tuple[Instruction, ...], is_nested: bool
    ) -> None:
        self.stage = stage
        #: Where the stretch starts, on each path.
        self.calls = calls
        #: The instructions that those calls could be moved in front of.
        self.places = places
        #: Whether, beyond the start, some other reference is known to hold the object.
        self.is_nested = is_nested
        #: Whether the calls may be removed, but not moved.
        self.is_pinned = False
        #: Whether paths with different places have met.
        self.is_partial = False
        #: Only the downward walk keeps these.
        self.loans: Loans = ()

    def copy(self) -> Span:
        twin = Span(self.stage, self.calls, self.places, self.is_nested)
        twin.is_pinned = self.is_pinned
        twin.is_partial = self.is_partial
        twin.loans = self.loans
        return twin

    def advanced(self, stage: int, places: tuple[Instruction, ...]) -> Span:
        twin = self.copy()
        twin.stage, twin.places = stage, places
        return twin

    def pinned(self) -> Span:
        twin = self.copy()
        twin.is_pinned = True
        return twin


class TooMuchWorkError(Exception):
    """The function has used up its `Budget`."""


class Budget:
    """Caps the pointer states that are looked at, so that time stays linear in the function."""

    def __init__(self, steps: int) -> None:
        self._steps = steps

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise TooMuchWorkError


class State:
    """Both tables go by RC identity root."""

    def __init__(self, spans: dict[Value, Span], held: set[Value]) -> None:
        self.spans: Final = spans
        #: The objects whose count is known to be positive.
        self.held: Final = held

    def size(self) -> int:
        return len(self.spans) + len(self.held)

    def clear(self) -> None:
        self.spans.clear()
        self.held.clear()


def meet(states: list[State], is_downward: bool, budget: Budget) -> State:
    """A new state, with what holds on all of the paths that come together."""
    if not states:
        return State({}, set())
    result = State(states[0].spans.copy(), states[0].held.copy())
    budget.spend(result.size())
    for other in states[1:]:
        budget.spend(result.size())
        result.held.intersection_update(other.held)
        for root, ours in list(result.spans.items()):
            theirs = other.spans.get(root)
            # After two partial meetings, places could be mixed that belong to different branches.
            if theirs is None or ours.is_partial or theirs.is_partial:
                del result.spans[root]
            elif theirs is not ours:
                budget.spend(len(ours.calls) + len(theirs.calls))
                result.spans[root] = _join(ours, theirs, is_downward)
    return result


def _join(ours: Span, theirs: Span, is_downward: bool) -> Span:
    further = max(ours.stage, theirs.stage) if is_downward else min(ours.stage, theirs.stage)
    calls = tuple(dict.fromkeys(ours.calls + theirs.calls))
    places = tuple(dict.fromkeys(ours.places + theirs.places))
    span = Span(further, calls, places, ours.is_nested and theirs.is_nested)
    span.is_pinned = ours.is_pinned or theirs.is_pinned
    span.loans = tuple(dict.fromkeys(ours.loans + theirs.loans))
    span.is_partial = len(places) != len(ours.places) or len(places) != len(theirs.places)
    return span
