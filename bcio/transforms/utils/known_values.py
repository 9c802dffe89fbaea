"""What memory is known to hold at each load and store, from the accesses before it."""

from __future__ import annotations

from typing import Final

from bcio.analysis.aliasing import AliasAnalysis, MemoryLocation, is_constant_memory
from bcio.analysis.control_flow import predecessor_map, reverse_postorder
from bcio.analysis.effects import intrinsic_name, is_ordered, may_write_memory
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction, MemoryAccess
from bcio.ir.values import Value

# How many places are remembered at once, which keeps the time linear.
_MAX_PLACES: Final = 32
_NO_WRITES: Final = ("llvm.assume", "llvm.experimental.guard", "llvm.invariant.start")
_ALIAS_KINDS: Final = ("tbaa", "alias.scope", "noalias")


class _Fact:
    def __init__(self, location: MemoryLocation, value: Value, is_atomic: bool) -> None:
        self.location = location
        self.value = value
        self.is_atomic = is_atomic
        #: Whether it has outlived a write, perhaps only by what its access's metadata says.
        self.is_old = False
        objects = location.objects
        self.is_invariant = objects is not None and all(is_constant_memory(o) for o in objects)


#: By address and type.
_Facts = dict[object, _Fact]


def known_values(function: Function, aliasing: AliasAnalysis) -> dict[MemoryAccess, Value]:
    """For plain loads and stores, what the memory holds just before, where that is known.

    The value was stored or loaded on every path there. Nothing is known at the head of a loop.
    """
    found: dict[MemoryAccess, Value] = {}
    sources = predecessor_map(function)
    at_end: dict[BasicBlock, _Facts] = {}
    for block in reverse_postorder(function):
        facts = _shared([at_end.get(each, {}) for each in sources[block]])
        for instruction in block.instructions:
            if isinstance(instruction, MemoryAccess) and _is_plain(instruction):
                _access(instruction, facts, aliasing, found)
            elif facts and may_write_memory(instruction) and not _only_orders(instruction):
                for key, fact in list(facts.items()):
                    if not fact.is_invariant and aliasing.may_modify(instruction, fact.location):
                        del facts[key]
                    fact.is_old = True
        at_end[block] = facts
    return found


def _is_plain(instruction: Instruction) -> bool:
    return instruction.opcode in ("load", "store") and not is_ordered(instruction)


def _only_orders(instruction: Instruction) -> bool:
    """These claim to write only so that they keep their place."""
    return intrinsic_name(instruction).startswith(_NO_WRITES)


def _holds_for(fact: _Fact, access: MemoryAccess) -> bool:
    """Memory can be reused for another type, so a promise counts only if both accesses make it."""
    first = fact.location.access
    if not fact.is_old or first is None:
        return True
    # A store may be the very one that gives the memory its first type back.
    if access.opcode == "store" and first.get_metadata("tbaa") is not None:
        return False
    return all(access.get_metadata(k) is node for k, node in first.attachments if k in _ALIAS_KINDS)


def _shared(all_facts: list[_Facts]) -> _Facts:
    shared = dict(all_facts[0]) if all_facts else {}
    for other in all_facts[1:]:
        shared = {key: fact for key, fact in shared.items() if other.get(key) is fact}
    return shared


def _access(
    access: MemoryAccess, facts: _Facts, aliasing: AliasAnalysis, found: dict[MemoryAccess, Value]
) -> None:
    location, is_atomic = aliasing.location_of(access), bool(access.ordering)
    key: object = (location.base, location.scaled, location.offset, access.accessed_type)
    fact = facts.get(key)
    if fact is not None and (fact.is_atomic or not is_atomic) and _holds_for(fact, access):
        found[access] = fact.value
    if access.opcode == "store":
        for other, each in list(facts.items()):
            if not each.is_invariant and aliasing.overlap(location, each.location) != "no":
                del facts[other]
            each.is_old = True
        facts[key] = _Fact(location, access.operands[0], is_atomic)
    elif fact is None or access not in found:
        facts[key] = _Fact(location, access, is_atomic)
        facts[key].is_invariant |= access.get_metadata("invariant.load") is not None
    if len(facts) > _MAX_PLACES:
        del facts[next(iter(facts))]
