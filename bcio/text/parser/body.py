"""The body of a function: its blocks, their instructions and debug records."""

from __future__ import annotations

from typing import Final

from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.functions import Function
from bcio.ir.instructions import TERMINATORS, Instruction
from bcio.ir.metadata import MDNode
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.text.parser import calls, control_flow, debug_records, literals, memory, operations
from bcio.text.parser.metadata import parse_attachment
from bcio.text.parser.operations import InstructionReader
from bcio.text.parser.scope import Scope
from bcio.text.parser.state import Parser
from bcio.text.parser.use_lists import parse_local_use_order

#: By the form of the instruction.
_READERS: Final[dict[str, InstructionReader]] = {
    **operations.READERS,
    **memory.READERS,
    **control_flow.READERS,
    **calls.READERS,
}


def parse_body(p: Parser, function: Function, names: list[int]) -> None:
    """`names` has for each argument the index of its name among the tokens, or else -1."""
    scope = Scope(p, function)
    arguments = function._new_arguments()
    for argument, at in zip(arguments, names, strict=True):
        scope.define(argument, p.tokens[at] if at >= 0 else "", at)
    p.expect("{")
    if p.peek() == "}":
        raise p.error("a function that is defined needs a block")
    blocks: list[BasicBlock] = []
    while not blocks or p.peek() not in ("}", "uselistorder"):
        blocks.append(_block(scope))
    scope.finish()
    function._set_body(arguments, blocks)
    while p.peek() == "uselistorder":
        parse_local_use_order(scope)
    p.expect("}")


def _block(scope: Scope) -> BasicBlock:
    p = scope.p
    start = p.statement = p.at
    block = scope.define_block(_label(p), start)
    records: list[DebugRecord] = []
    while True:
        p.statement = p.at
        if p.tokens[p.at].startswith(debug_records.PREFIX):
            records.append(debug_records.parse_debug_record(scope))
            continue
        instruction = _instruction(scope)
        if isinstance(instruction, Call) and instruction._operands[-1] in p.debug_intrinsics:
            records += debug_records.replacing_call(p, instruction)
            continue
        if records:
            instruction._debug_records = tuple(records)
            records = []
        block._append_unregistered(instruction)
        if instruction._opcode in TERMINATORS:
            return block


def _label(p: Parser) -> str:
    """The token that refers to the label which comes next; empty if none does."""
    if len(p.peek()) < 2 or not p.peek().endswith(":"):
        return ""
    if p.peek()[0] in "%@!" or p.peek().startswith('$"'):
        raise p.error("a label has no sigil")
    name = p.take()[:-1]
    # Unlike the name of a value, a label needs no quotes to begin with a digit.
    is_odd = literals.is_digits(name[0]) and not literals.is_digits(name)
    return f'%"{name}"' if is_odd else "%" + name


def _instruction(scope: Scope) -> Instruction:
    p = scope.p
    start = p.at
    name = p.tokens[start]
    if name.startswith("%"):
        p.at += 1
        p.expect("=")
    else:
        name = ""
    opcode = p.tokens[p.at]
    kind = INSTRUCTIONS.get(opcode)
    if kind is not None:
        if p.version < kind.since:
            p.require(kind, f"`{opcode}`", p.at)
        p.at += 1
        instruction = _READERS[kind.form](scope, kind)
    elif opcode in calls.TAIL_MARKS:
        instruction = calls.parse_marked_call(scope)
    else:
        is_unfinished = not name and (opcode == "}" or opcode.endswith(":"))
        raise p.expected("a terminator for the block" if is_unfinished else "an instruction")
    if p.tokens[p.at] == ",":
        _attach(p, instruction)
    if scope.has_forward_operand:
        scope.has_forward_operand = False
        scope.incomplete.append(instruction)
    if instruction._type is not p.context.void:
        scope.define(instruction, name, start)
    elif name:
        raise p.error("an instruction with no result cannot have a name", start)
    return instruction


def _attach(p: Parser, instruction: Instruction) -> None:
    """Of several attachments of one kind, the last counts."""
    others: dict[str, MDNode] = {}
    while p.accept(","):
        kind, node = parse_attachment(p)
        if kind == "dbg" and isinstance(node, DILocation):
            instruction._location = node
        else:
            others[kind] = node
    if others:
        instruction._attachments = tuple(others.items())
