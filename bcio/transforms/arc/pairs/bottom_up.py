"""The walk from each release up to its retains, which finds how early the release can be."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value
from bcio.transforms.arc import kinds
from bcio.transforms.arc.effects import Effects
from bcio.transforms.arc.kinds import ARCInstKind
from bcio.transforms.arc.pairs.graph import TOO_MANY_PATHS, Graph, Node
from bcio.transforms.arc.pairs.states import (
    AT_DECREMENT,
    AT_FIXED_RELEASE,
    AT_MOVABLE_RELEASE,
    AT_USE,
    Budget,
    PairState,
    State,
    meet,
)
from bcio.transforms.arc.runtime import has_attached_call, is_imprecise


class BottomUp:
    """Making one does the walk."""

    def __init__(self, effects: Effects, graph: Graph, budget: Budget) -> None:
        self._effects = effects
        self._budget = budget
        #: By retain, the releases that end it.
        self.matches: Final[dict[Call, PairState]] = {}
        #: The retains, with no release for them on some path.
        self.unmatched: Final[list[Call]] = []
        #: The state at the top of each block.
        self.states: Final[dict[Node, State]] = {}
        #: Whether a release follows another, so that removing one pair may expose the next.
        self.has_nesting = False
        for node in graph.bottom_up:
            self.states[node] = self._walk_block(node)

    def _walk_block(self, node: Node) -> State:
        following = node.successors if node.paths_to_exits < TOO_MANY_PATHS else []
        state = meet([self.states[each] for each in following], False, self._budget)
        instruction = node.block.last
        while instruction is not None:
            if instruction.opcode != "invoke":
                self._step(instruction, node.block, state)
            # No call above its definition can name a value.
            state.pairs.pop(instruction, None)
            state.held.discard(instruction)
            instruction = instruction.previous
        # Nothing can follow an `invoke` in its own block, so it counts as part of each successor.
        for predecessor in node.predecessors:
            last = predecessor.block.last
            if last is not None and last.opcode == "invoke":
                self._step(last, node.block, state)
        return state

    def _step(self, instruction: Instruction, block: BasicBlock, state: State) -> None:
        self._budget.spend(1 + len(state.pairs))
        effects = self._effects
        kind = effects.kind(instruction) if state.pairs else effects.runtime.basic_kind(instruction)
        if kind is kinds.NONE or kind is kinds.POOL_PUSH:
            return
        if kind is kinds.POOL_POP:
            state.clear()
            return
        subject: Value | None = None
        if isinstance(instruction, Call) and (kind.is_retain or kind is kinds.RELEASE):
            subject = effects.identity.argument_root(instruction)
            if kind is kinds.RELEASE:
                self._open(instruction, subject, state)
            else:
                self._close(instruction, kind, subject, state)
                self._allow_for_weak_copy(subject, state)
            state.held.add(subject)
        for root, pair in state.pairs.items():
            if root is not subject and pair.stage != AT_DECREMENT:
                state.pairs[root] = self._advance(pair, root, instruction, kind, block)

    def _open(self, release: Call, root: Value, state: State) -> None:
        later = state.pairs.get(root)
        if later is not None and later.stage == AT_MOVABLE_RELEASE:
            self.has_nesting = True
        if is_imprecise(release):
            state.pairs[root] = PairState(AT_MOVABLE_RELEASE, (release,), (), root in state.held)
        else:
            state.pairs[root] = PairState(
                AT_FIXED_RELEASE, (release,), (release,), root in state.held
            )

    def _close(self, retain: Call, kind: ARCInstKind, root: Value, state: State) -> None:
        pair = state.pairs.pop(root, None)
        # A retainRV has to stay next to its call.
        if kind is kinds.RETAIN_RV:
            return
        if pair is None:
            self.unmatched.append(retain)
        elif pair.stage == AT_DECREMENT or (
            pair.stage == AT_USE and not all(is_imprecise(each) for each in pair.calls)
        ):
            self.matches[retain] = pair
        else:
            self.matches[retain] = pair.advanced(pair.stage, ())

    def _allow_for_weak_copy(self, retained: Value, state: State) -> None:
        """A retain of a weak store's result is one of the stored object, under another name.

        A release of that object further down may be this retain's, and so shows nothing about what
        holds the object above it. LLVM overlooks this, and takes a needed pair for a nested one.
        """
        if isinstance(retained, Call) and self._effects.runtime.basic_kind(retained).stores_weakly:
            stored = self._effects.identity.root(retained.operands[1])
            state.held.discard(stored)
            pair = state.pairs.get(stored)
            if pair is not None:
                pair = state.pairs[stored] = pair.copy()
                pair.is_nested = False

    def _advance(
        self,
        pair: PairState,
        root: Value,
        instruction: Instruction,
        kind: ARCInstKind,
        block: BasicBlock,
    ) -> PairState:
        effects = self._effects
        if pair.stage == AT_USE:
            is_at_risk = effects.can_decrement(instruction, kind, root)
            return pair.advanced(AT_DECREMENT, pair.places) if is_at_risk else pair
        if effects.can_use(instruction, kind, root):
            if pair.stage == AT_FIXED_RELEASE:
                return pair.advanced(AT_USE, pair.places)
            return _placed_after(pair, AT_USE, instruction, block)
        if pair.stage == AT_MOVABLE_RELEASE and kind is kinds.RETAIN_RV:
            # The release may not come between a call and the retainRV of its result.
            source = strip_pointer_casts(instruction.operands[0])
            if isinstance(source, Call) and effects.can_use(source, kinds.CALL_OR_USER, root):
                return _placed_after(pair, AT_FIXED_RELEASE, instruction, block)
        return pair


def _placed_after(pair: PairState, stage: int, use: Instruction, block: BasicBlock) -> PairState:
    place = block.first_insertion_point if use.opcode == "invoke" else use.next
    while isinstance(place, Call) and place.callee.name.startswith("llvm.dbg."):
        place = place.next
    if place is None:
        # There is no room after a terminator, or in the block of a `catchswitch`.
        return pair.advanced(stage, (block.last or use,)).pinned()
    placed = pair.advanced(stage, (place,))
    return placed.pinned() if isinstance(use, Call) and has_attached_call(use) else placed
