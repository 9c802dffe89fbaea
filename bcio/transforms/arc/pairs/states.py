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


class PairState:
    """What a walk knows of one object's pair, from some retains or some releases up to here.

    Blocks share these, so one that is in a `State` is never edited.
    """

    def __init__(
        self, stage: int, calls: tuple[Call, ...], places: tuple[Instruction, ...], is_nested: bool
    ) -> None:
        self.stage = stage
        #: The calls that the walk started from, on each path.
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

    def copy(self) -> PairState:
        twin = PairState(self.stage, self.calls, self.places, self.is_nested)
        twin.is_pinned = self.is_pinned
        twin.is_partial = self.is_partial
        twin.loans = self.loans
        return twin

    def advanced(self, stage: int, places: tuple[Instruction, ...]) -> PairState:
        twin = self.copy()
        twin.stage, twin.places = stage, places
        return twin

    def pinned(self) -> PairState:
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

    def __init__(self, pairs: dict[Value, PairState], held: set[Value]) -> None:
        self.pairs: Final = pairs
        #: The objects whose count is known to be positive.
        self.held: Final = held

    def size(self) -> int:
        return len(self.pairs) + len(self.held)

    def clear(self) -> None:
        self.pairs.clear()
        self.held.clear()


def meet(states: list[State], is_downward: bool, budget: Budget) -> State:
    """A new state, with what holds on all of the paths that come together."""
    if not states:
        return State({}, set())
    result = State(states[0].pairs.copy(), states[0].held.copy())
    budget.spend(result.size())
    for other in states[1:]:
        budget.spend(result.size())
        result.held.intersection_update(other.held)
        for root, ours in list(result.pairs.items()):
            theirs = other.pairs.get(root)
            # After two partial meetings, places could be mixed that belong to different branches.
            if theirs is None or ours.is_partial or theirs.is_partial:
                del result.pairs[root]
            elif theirs is not ours:
                budget.spend(len(ours.calls) + len(theirs.calls))
                result.pairs[root] = _join(ours, theirs, is_downward)
    return result


def _join(ours: PairState, theirs: PairState, is_downward: bool) -> PairState:
    further = max(ours.stage, theirs.stage) if is_downward else min(ours.stage, theirs.stage)
    calls = tuple(dict.fromkeys(ours.calls + theirs.calls))
    places = tuple(dict.fromkeys(ours.places + theirs.places))
    pair = PairState(further, calls, places, ours.is_nested and theirs.is_nested)
    pair.is_pinned = ours.is_pinned or theirs.is_pinned
    pair.loans = tuple(dict.fromkeys(ours.loans + theirs.loans))
    pair.is_partial = len(places) != len(ours.places) or len(places) != len(theirs.places)
    return pair
