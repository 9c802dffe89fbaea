"""The walk from each retain down to its releases, which finds how late the retain can be."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value
from bcio.transforms.arc import kinds
from bcio.transforms.arc.attached_calls import AttachedCalls
from bcio.transforms.arc.effects import Effects
from bcio.transforms.arc.kinds import ARCInstKind
from bcio.transforms.arc.loans import loans_after
from bcio.transforms.arc.pairs.bottom_up import BottomUp
from bcio.transforms.arc.pairs.graph import TOO_MANY_PATHS, Graph, Node
from bcio.transforms.arc.pairs.states import (
    AT_DECREMENT,
    AT_RETAIN,
    AT_USE,
    Budget,
    PairState,
    State,
    meet,
)
from bcio.transforms.arc.runtime import is_imprecise


class TopDown:
    """Making one does the walk."""

    def __init__(
        self,
        effects: Effects,
        attached: AttachedCalls,
        graph: Graph,
        upward: BottomUp,
        budget: Budget,
    ) -> None:
        self._effects = effects
        self._attached = attached
        self._upward = upward
        self._budget = budget
        #: By release, the retains that it ends.
        self.matches: Final[dict[Call, PairState]] = {}
        #: Whether a retain follows another, so that removing one pair may expose the next.
        self.has_nesting = False
        # By instruction, the objects whose release may come to stand in front of it.
        self._released_before: dict[Instruction, list[Value]] = {}
        for retain, pair in upward.matches.items():
            root = effects.identity.argument_root(retain)
            for place in pair.places:
                self._released_before.setdefault(place, []).append(root)
        self._states: dict[Node, State] = {}
        for node in graph.top_down:
            self._states[node] = self._walk_block(node)

    def _walk_block(self, node: Node) -> State:
        preceding = node.predecessors if node.paths_from_entry < TOO_MANY_PATHS else []
        state = meet([self._states[each] for each in preceding], True, self._budget)
        # A retain that is ahead of a loop must not move into it.
        if node.has_unseen_entries:
            for root, pair in state.pairs.items():
                state.pairs[root] = pair.pinned()
        instruction = node.block.first
        while instruction is not None:
            self._step(instruction, state)
            instruction = instruction.next
        self._budget.spend(len(state.pairs) * len(node.targets))
        for root, pair in list(state.pairs.items()):
            checked = self._check_exits(node, root, pair)
            if checked is None:
                del state.pairs[root]
            else:
                state.pairs[root] = checked
        return state

    def _step(self, instruction: Instruction, state: State) -> None:
        size = state.size()
        self._budget.spend(1 + size)
        effects = self._effects
        if size and instruction in self._released_before:
            self._check_release_place(instruction, state)
        kind = effects.kind(instruction) if size else effects.runtime.basic_kind(instruction)
        if kind is kinds.NONE or kind is kinds.POOL_PUSH:
            return
        if kind is kinds.POOL_POP:
            state.clear()
            return
        subject: Value | None = None
        if isinstance(instruction, Call) and (kind.is_retain or kind is kinds.RELEASE):
            subject = effects.identity.argument_root(instruction)
            if kind is kinds.RELEASE:
                self._close(instruction, subject, state)
            else:
                self._open(instruction, kind, subject, state)
        for root in [each for each in state.held if self._endangers(instruction, kind, each)]:
            state.held.remove(root)
        for root, pair in state.pairs.items():
            if root is not subject:
                pair = self._advance(pair, root, instruction, kind)
                state.pairs[root] = self._track_loans(pair, root, instruction, kind)

    def _check_release_place(self, place: Instruction, state: State) -> None:
        for root in self._released_before[place]:
            pair = state.pairs.get(root)
            if pair is None:
                continue
            # The retain would move down past the place that its release moves up to.
            is_crossing = pair.stage == AT_RETAIN
            if is_crossing or (pair.loans and not self._is_release_of(place, root)):
                state.pairs[root] = pair.pinned()

    def _is_release_of(self, instruction: Instruction, root: Value) -> bool:
        return (
            isinstance(instruction, Call)
            and self._effects.runtime.basic_kind(instruction) is kinds.RELEASE
            and self._effects.identity.argument_root(instruction) is root
        )

    def _track_loans(
        self, pair: PairState, root: Value, instruction: Instruction, kind: ARCInstKind
    ) -> PairState:
        loans = loans_after(self._effects, instruction, kind, root, pair.loans)
        if loans is pair.loans:
            return pair
        self._budget.spend(len(loans) + len(pair.loans))
        twin = pair.copy()
        twin.loans = loans
        return twin

    def _open(self, retain: Call, kind: ARCInstKind, root: Value, state: State) -> None:
        # A retainRV has to stay next to its call.
        if kind is kinds.RETAIN:
            earlier = state.pairs.get(root)
            if earlier is not None and earlier.stage == AT_RETAIN:
                self.has_nesting = True
            state.pairs[root] = PairState(AT_RETAIN, (retain,), (), root in state.held)
        state.held.add(root)

    def _close(self, release: Call, root: Value, state: State) -> None:
        state.held.discard(root)
        pair = state.pairs.pop(root, None)
        if pair is not None:
            is_needed = pair.stage == AT_USE or (
                pair.stage == AT_DECREMENT and not is_imprecise(release)
            )
            self.matches[release] = pair if is_needed else pair.advanced(pair.stage, ())

    def _advance(
        self, pair: PairState, root: Value, instruction: Instruction, kind: ARCInstKind
    ) -> PairState:
        if pair.stage == AT_USE:
            return pair
        if pair.stage == AT_DECREMENT:
            is_used = self._effects.can_use(instruction, kind, root)
            return pair.advanced(AT_USE, pair.places) if is_used else pair
        if not self._endangers(instruction, kind, root):
            return pair
        placed = pair.advanced(AT_DECREMENT, (instruction,))
        # Nothing may come between a call and the claim that is attached to it.
        is_attached = isinstance(instruction, Call) and instruction in self._attached.carriers
        return placed.pinned() if is_attached else placed

    def _endangers(self, instruction: Instruction, kind: ARCInstKind, root: Value) -> bool:
        """A `clang.arc.use` counts too, since its purpose is that no retain sinks below it."""
        return kind is kinds.INTRINSIC_USER or self._effects.can_decrement(instruction, kind, root)

    def _check_exits(self, node: Node, root: Value, pair: PairState) -> PairState | None:
        """Compare the pair with what the upward walk found at each successor. None drops it.

        Where they disagree, a loop or a branch would run a moved call more or less often.
        """
        has_level = has_ahead = is_pinned = False
        for target in node.targets:
            below = self._upward.states[target].pairs.get(root)
            if below is None:
                return None
            if pair.stage == AT_RETAIN:
                continue
            if below.stage == pair.stage:
                has_level = True
            elif pair.is_nested or below.is_nested:
                is_pinned = True
            elif below.stage < pair.stage:
                return None
            else:
                has_ahead = True
        if has_level and has_ahead:
            return None
        return pair.pinned() if is_pinned else pair
