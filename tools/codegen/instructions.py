"""The table of instructions, and the enumerations that follow from it."""

from __future__ import annotations

from schemas.instructions import APART, OPCODES, SYMBOLIC_CONSTANTS, TRAITS, Opcode
from schemas.operands import version
from schemas.words import Word


def word_rows(words: list[Word]) -> str:
    return repr([(w.name, w.code, version(w.since), version(w.until)) for w in words])


def _words(form: str, takes: str | None = None) -> list[Word]:
    chosen = [each for each in OPCODES if each.form == form and takes in (None, each.takes)]
    return [Word(each.name, each.code, each.since) for each in chosen]


#: The opcodes that share a record, which tells them apart by a number.
ENUMERATIONS = {
    "CAST": _words("cast"),
    "UNARY_OPERATION": _words("unary"),
    "INTEGER_OPERATION": _words("binary", "integer"),
    "FLOAT_OPERATION": _words("binary", "float"),
}
EXPRESSIONS = [Word(each.name, 0, *each.constant) for each in OPCODES if each.constant]
EXPRESSIONS += SYMBOLIC_CONSTANTS
#: The opcodes whose record has one operand with a bit for each flag.
WITH_FLAG_BITS = [each for each in OPCODES if each.flags and each.flags[0].code != APART]


def _row(opcode: Opcode) -> str:
    if not set(opcode.traits.split()) <= set(TRAITS):
        raise ValueError(f"`{opcode.name}` has an unknown trait")
    types = (opcode.takes, opcode.gives, opcode.growth)
    head = [opcode.name, opcode.form, opcode.operands, opcode.result, types, opcode.code]
    tail = [word_rows(opcode.flags), repr(opcode.traits.strip()), str(version(opcode.since))]
    return f"InstructionKind({', '.join([*map(repr, head), *tail])})"


def table_module() -> str:
    return "\n".join([
        "from typing import Final",
        "from bcio.records.kinds import InstructionKind",
        f"INSTRUCTIONS: Final = {{kind.name: kind for kind in [{', '.join(map(_row, OPCODES))}]}}",
    ])  # fmt: skip
