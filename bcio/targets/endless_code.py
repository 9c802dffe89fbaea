"""Loops and calls that may never end, which an older optimiser deletes if they have no effect.

Each such loop or recursion gets a call of `llvm.sideeffect`, and each such function an effect on
memory that nothing else can see.
"""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.analysis.call_graph import CallGraph
from bcio.analysis.control_flow import reverse_postorder
from bcio.analysis.dominators import DominatorTree
from bcio.ir.attributes import Attribute
from bcio.ir.blocks import BasicBlock
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.instructions import Compare, Instruction, Phi
from bcio.ir.metadata import MDNode, MDString
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.declarations import call_external

_EFFECT: Final = "llvm.sideeffect"
_OLDER_EFFECTS: Final = (
    "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly",
)  # fmt: skip
#: The comparisons that hold between a number and itself.
_OF_EQUALS: Final = ("eq", "uge", "ule", "sge", "sle")


def keep_endless_code(conversion: Conversion) -> None:
    module = conversion.module
    # A shader must come to an end, and DXIL fixes the attributes of its operations.
    if not conversion.loses(spans.ENDLESS_CODE) or module.target.family == "dxil":
        return
    graph = CallGraph(module)
    for function in conversion.visit(module.functions):
        for call in function.instructions:
            if isinstance(call, Call) and call.attributes.function and not _must_end(call):
                _give_effect(conversion, call)
        if _must_end(function):
            continue
        _give_effect(conversion, function)
        if not function.is_declaration:
            entry = [function.blocks[0]] if graph.is_recursive(function) else []
            for block in dict.fromkeys([*entry, *_blocks_of_endless_loops(function)]):
                _mark(block)


def _must_end(holder: Function | Call) -> bool:
    """Or else have an effect, which keeps it in any release."""
    attributes = holder.attributes.function
    if any(name in attributes for name in ("willreturn", "mustprogress", "speculatable")):
        return True
    if isinstance(holder, Function):
        return holder.is_intrinsic
    callee = holder.callee
    return isinstance(callee, InlineAsm) or (isinstance(callee, Function) and _must_end(callee))


def _give_effect(conversion: Conversion, holder: Function | Call) -> None:
    effects = holder.attributes.function.memory
    if "write" not in effects.inaccessiblemem:
        bits = effects._replace(inaccessiblemem="readwrite").to_int()
        plain = holder.attributes.remove_function(*_OLDER_EFFECTS)
        holder.attributes = plain.add_function(Attribute.get(conversion.context, "memory", bits))
        conversion.losses.add_hint("effects on memory of a function that may not return")


def _mark(block: BasicBlock) -> None:
    if not any(_has_lasting_effect(each) for each in block.instructions):
        builder = Builder(block, any_release=True)
        builder.position_at_start(block)
        call_external(builder, _EFFECT, builder.context.void, [])


def _has_lasting_effect(instruction: Instruction) -> bool:
    is_marker = isinstance(instruction, Call) and instruction.callee.name == _EFFECT
    return is_marker or "volatile" in instruction.flags


def _blocks_of_endless_loops(function: Function) -> list[BasicBlock]:
    """A block on each cycle that is not known to end. Every cycle has an edge that leads back."""
    order = {block: at for at, block in enumerate(reverse_postorder(function))}
    latches: dict[BasicBlock, list[BasicBlock]] = {}
    for block, at in order.items():
        for header in block.successors:
            if order[header] <= at:
                latches.setdefault(header, []).append(block)
    doubtful = {
        header: blocks
        for header, blocks in latches.items()
        if not all(_is_said_to_end(each.instructions[-1]) for each in blocks)
    }
    if not doubtful:
        return []
    tree, found = DominatorTree(function), []
    for header, blocks in doubtful.items():
        if len(blocks) > 1 or not _counts_to_a_bound(blocks[0], header, tree):
            # A `catchswitch` has its block to itself.
            found += blocks if header.first_insertion_point is None else [header]
    return [block for block in found if block.first_insertion_point is not None]


def _is_said_to_end(branch: Instruction) -> bool:
    loop = branch.get_metadata("llvm.loop")
    options = [each for each in loop.operands if isinstance(each, MDNode)] if loop else []
    names = [name for each in options for name in each.operands[:1] if isinstance(name, MDString)]
    return any(name.value == "llvm.loop.mustprogress" for name in names)


def _counts_to_a_bound(latch: BasicBlock, header: BasicBlock, tree: DominatorTree) -> bool:
    """A counter with an odd step takes every value, so a loop that stops at one of them ends."""
    branch = latch.instructions[-1]
    test = branch.operands[0] if branch.opcode == "br" and branch.operands else None
    if not isinstance(test, Compare) or not tree.dominates(header, latch):
        return False
    if latch.successors[0 if test.predicate in _OF_EQUALS else 1] is header:
        return False
    for counter, bound in (test.operands, test.operands[::-1]):
        home = bound.block if isinstance(bound, Instruction) else None
        is_fixed = home is None or (home is not header and tree.dominates(home, header))
        if is_fixed and _is_counter(counter, latch, header):
            return True
    return False


def _is_counter(value: Value, latch: BasicBlock, header: BasicBlock) -> bool:
    """Whether it is a phi of the header that steps by an odd number, or that phi's next value."""
    phi = value.operands[0] if isinstance(value, Instruction) and value.opcode == "add" else value
    if not isinstance(phi, Phi) or phi.block is not header:
        return False
    stepped = next(each for each, block in phi.incoming if block is latch)
    if not isinstance(stepped, Instruction) or stepped.opcode != "add":
        return False
    start, step = stepped.operands
    is_odd = isinstance(step, ConstantInt) and step.value % 2 == 1
    return is_odd and start is phi and value in (phi, stepped)
