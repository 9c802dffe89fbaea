"""Whether two pointers can stand for the same reference.

This asks less than aliasing does. Under ARC each call result and each argument is kept alive on its
own account, so two of them are unrelated even if they turn out to be one object.
"""

from __future__ import annotations

from typing import Final

from bcio.analysis.aliasing import AliasAnalysis
from bcio.analysis.pointer_casts import opcode_of
from bcio.ir.instructions import Instruction, Phi
from bcio.ir.values import Value
from bcio.transforms.arc.identity import Identity, is_bytes, is_load

# Bounds on the work of one query. Past them, pointers count as related.
_MAX_DEPTH: Final = 100
_MAX_USES: Final = 1000


class Provenance:
    """Answers for one function, and remembers until `forget`."""

    def __init__(self, identity: Identity, aliasing: AliasAnalysis) -> None:
        self._identity = identity
        self._aliasing = aliasing
        self._related: dict[Value, dict[Value, bool]] = {}
        self._stored: dict[Value, bool] = {}

    def are_related(self, first: Value, second: Value, depth: int = 0) -> bool:
        first, second = self._identity.owner(first), self._identity.owner(second)
        if first is second or depth > _MAX_DEPTH:
            return True
        known = self._related.get(first)
        if known is None:
            known = self._related[first] = {}
        answer = known.get(second)
        if answer is None:
            # A loop of phis that leads back to this question finds the cautious answer.
            known[second] = True
            answer = known[second] = self._decide(first, second, depth)
        return answer

    def forget(self) -> None:
        self._related.clear()
        self._stored.clear()

    def _decide(self, first: Value, second: Value, depth: int) -> bool:
        is_first_identified = self._identity.is_identified(first)
        is_second_identified = self._identity.is_identified(second)
        # A load can only give back a reference that this function has stored.
        if is_first_identified and is_load(second):
            return not self._aliasing.are_distinct(first, second) and self._is_stored(first)
        if is_second_identified and is_load(first):
            return not self._aliasing.are_distinct(first, second) and self._is_stored(second)
        if is_first_identified and is_second_identified:
            return False
        if self._aliasing.are_distinct(first, second):
            return False
        alternatives = _alternatives(first, second)
        if alternatives is None:
            return True
        for one, other in alternatives:
            if self.are_related(one, other, depth + 1):
                return self._aliasing.alias(first, second) != "no"
        return False

    def _is_stored(self, value: Value) -> bool:
        answer = self._stored.get(value)
        if answer is None:
            answer = self._stored[value] = _reaches_a_store(value)
        return answer


def _alternatives(first: Value, second: Value) -> list[tuple[Value, Value]] | None:
    """The pairs that two values can be at one time, if either is a phi or a select."""
    if isinstance(first, Phi):
        if isinstance(second, Phi) and first.block is second.block:
            partners = {block: value for value, block in second.incoming}
            return [(value, partners.get(block, second)) for value, block in first.incoming]
        return [(value, second) for value in first.operands]
    if isinstance(second, Phi):
        return [(value, first) for value in second.operands]
    ours, theirs = _select_operands(first), _select_operands(second)
    if ours and theirs and ours[0] is theirs[0]:
        return [(ours[1], theirs[1]), (ours[2], theirs[2])]
    if ours:
        return [(ours[1], second), (ours[2], second)]
    return [(theirs[1], first), (theirs[2], first)] if theirs else None


def _select_operands(value: Value) -> tuple[Value, ...]:
    return value.operands if isinstance(value, Instruction) and value.opcode == "select" else ()


def _reaches_a_store(origin: Value) -> bool:
    """Whether the value, or one computed from it other than by a call, is stored."""
    seen = {origin}
    pending = [origin]
    uses = 0
    while pending:
        value = pending.pop()
        uses += value.user_count
        if uses > _MAX_USES:
            return True
        for user in value.users:
            opcode = opcode_of(user)
            if opcode == "store":
                if user.operands[0] is value:
                    return True
            elif opcode != "call":
                # Nothing is known of where a pointer goes once it is an integer.
                if opcode_of(value) == "ptrtoint" or is_bytes(value):
                    return True
                if user not in seen:
                    seen.add(user)
                    pending.append(user)
    return False
