"""The body of a function: its blocks, their instructions and debug records."""

# build: optimise

from __future__ import annotations

from typing import Final, cast

from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode
from bcio.records.kinds import InstructionKind
from bcio.text.parser import calls, control_flow, debug_records, literals, memory, operations
from bcio.text.parser.metadata import parse_attachment
from bcio.text.parser.operations import InstructionReader
from bcio.text.parser.scope import Scope
from bcio.text.parser.state import Parser
from bcio.text.parser.tokens import HASH, LOCAL, Token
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
        scope.define(argument, p.tokens[at] if at >= 0 else None, at)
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
    scope.close()


def _block(scope: Scope) -> BasicBlock:
    p = scope.p
    start = p.statement = p.at
    block = scope.define_block(_label(p), start)
    records: list[DebugRecord] = []
    while True:
        start = p.statement = p.at
        token = p.tokens[start]
        if token.first == HASH and token.text.startswith(debug_records.PREFIX):
            records.append(debug_records.parse_debug_record(scope))
            continue
        name = token if token.first == LOCAL else None
        if name is not None:
            p.at += 1
            p.expect("=")
        kind = p.tokens[p.at].instruction
        instruction = _instruction(scope, kind, name)
        if p.debug_intrinsics and _is_debug_call(p, instruction):
            records += debug_records.replacing_call(p, cast(Call, instruction))
            continue
        if records:
            instruction._debug_records = tuple(records)
            records = []
        block._append_unregistered(instruction)
        if kind is not None and kind.is_terminator:
            return block


def _is_debug_call(p: Parser, instruction: Instruction) -> bool:
    return isinstance(instruction, Call) and instruction._operands[-1] in p.debug_intrinsics


def _label(p: Parser) -> Token | None:
    """The token that refers to the label which comes next, if one does."""
    if len(p.peek()) < 2 or not p.peek().endswith(":"):
        return None
    if p.peek()[0] in "%@!" or p.peek().startswith('$"'):
        raise p.error("a label has no sigil")
    name = p.take()[:-1]
    # Unlike the name of a value, a label needs no quotes to begin with a digit.
    is_odd = literals.is_digits(name[0]) and not literals.is_digits(name)
    return p.source.vocabulary.token(f'%"{name}"' if is_odd else "%" + name)


def _instruction(scope: Scope, kind: InstructionKind | None, name: Token | None) -> Instruction:
    """From its opcode on, or the word before that."""
    p = scope.p
    start, opcode = p.statement, p.peek()
    if kind is not None:
        if p.version < kind.since:
            p.require(kind, f"`{opcode}`", p.at)
        p.at += 1
        instruction = _READERS[kind.form](scope, kind)
    elif opcode in calls.TAIL_MARKS:
        instruction = calls.parse_marked_call(scope)
    else:
        is_unfinished = name is None and (opcode == "}" or opcode.endswith(":"))
        raise p.expected("a terminator for the block" if is_unfinished else "an instruction")
    if p.peek() == ",":
        _attach(p, instruction)
    if scope.has_forward_operand:
        scope.has_forward_operand = False
        scope.incomplete.append(instruction)
    if instruction._type is not p.context.void:
        scope.define(instruction, name, start)
    elif name is not None:
        raise p.error("an instruction with no result cannot have a name", start)
    return instruction


def _attach(p: Parser, instruction: Instruction) -> None:
    """Of several attachments of one kind, the last counts."""
    others: dict[str, MDNode] | None = None
    while p.accept(","):
        kind, node = parse_attachment(p)
        if kind == "dbg" and isinstance(node, DILocation):
            instruction._location = node
        elif others is not None:
            others[kind] = node
        else:
            others = {kind: node}
    if others is not None:
        instruction._attachments = tuple(others.items())
