"""Returns, branches and phis."""

from __future__ import annotations

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.types import check_first_class, check_result
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import Instruction, Phi, Switch
from bcio.ir.types import IntegerType, PointerType
from bcio.ir.values import Value
from bcio.releases.generated import spans


def check_return(checker: Checker, instruction: Instruction) -> None:
    operands = instruction._operands
    given = operands[0]._type if operands else checker.context.void
    expected = checker.body.function.function_type.result
    if given is not expected:
        checker.fail(f"the function returns {expected}, not {given}")
    check_first_class(checker, given)


def check_branch(checker: Checker, branch: Instruction) -> None:
    operands = branch._operands
    if len(operands) == 1:
        check_targets(checker, operands, 0)
    elif len(operands) == 2:
        checker.fail("`br` takes one block, or a condition and two blocks")
    else:
        check_targets(checker, operands, 1)
        if operands[0]._type is not checker.context.i1:
            checker.fail(f"the condition must be an i1, not {operands[0]._type}")


def check_switch(checker: Checker, switch: Switch) -> None:
    operands = switch._operands
    type = operands[0]._type
    if not isinstance(type, IntegerType):
        checker.fail(f"cannot switch on {type}")
    if len(operands) % 2:
        checker.fail("the last case has no block")
    check_targets(checker, operands[1::2], 0)
    cases: set[Value] = set()
    for value in operands[2::2]:
        if not isinstance(value, ConstantInt) or value._type is not type:
            checker.fail(f"the case {checker.name(value)} is not a constant {type}")
        elif value in cases:
            checker.fail(f"there are two cases for {checker.name(value)}")
        cases.add(value)


def check_indirect_branch(checker: Checker, branch: Instruction) -> None:
    check_targets(checker, branch._operands, 1)
    if not isinstance(branch._operands[0]._type, PointerType):
        checker.fail(f"the address must be a pointer, not {branch._operands[0]._type}")


def check_targets(checker: Checker, operands: tuple[Value, ...], first: int) -> None:
    entry = checker.body.function._order.first
    for position in range(first, len(operands)):
        target = operands[position]
        if not isinstance(target, BasicBlock):
            checker.fail(f"{checker.name(target)} is not a block to branch to")
        elif target is entry:
            checker.fail("nothing may branch to the entry block")


def check_phi(checker: Checker, phi: Phi) -> None:
    type, block, previous = phi._type, phi._block, phi._previous
    assert block is not None
    if previous is not None and not isinstance(previous, Phi):
        checker.fail("phis must come first in their block")
    if type.kind == "token":
        checker.fail(f"a phi cannot have type {type}")
    if phi._debug_records:
        checker.fail("no debug record may stand before a phi")
    if not phi._operands:
        checker.fail("the phi has no entries", when=spans.CHECKS_PHI_HAS_ENTRIES)
    if len(phi._blocks) != len(phi._operands):
        checker.fail("the phi does not have one block for each value")
    else:
        _check_entries(checker, phi, checker.body.flow.predecessors(block))
    check_result(checker, phi)


def _check_entries(checker: Checker, phi: Phi, predecessors: list[BasicBlock]) -> None:
    sources = phi._blocks
    if len(sources) == 2 and len(predecessors) == 2 and sources[0] is not sources[1]:
        # Most phis are this simple.
        first = 0 if sources[0] is predecessors[0] else 1
        if sources[first] is predecessors[0] and sources[1 - first] is predecessors[1]:
            return
    # By block, its edges less its entries.
    balance: dict[BasicBlock, int] = {}
    for source in predecessors:
        balance[source] = balance.get(source, 0) + 1
    values: dict[BasicBlock, Value] = {}
    for position, source in enumerate(sources):
        balance[source] = balance.get(source, 0) - 1
        value = phi._operands[position]
        if values.setdefault(source, value) is not value:
            checker.fail(f"the phi has different values for {checker.name(source)}")
    for source, count in balance.items():
        if count > 0:
            checker.fail(f"the phi lacks an entry for an edge from {checker.name(source)}")
        elif count < 0:
            checker.fail(f"the phi has an entry for {checker.name(source)} with no such edge")
