"""Constants. An expression that the target lacks becomes instructions, where there can be any."""

from __future__ import annotations

from typing import Final

from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import (
    CompoundConstant,
    Constant,
    ConstantExpr,
    ConstantInt,
    ConstantPoison,
    ConstantUndef,
)
from bcio.ir.functions import BlockAddress
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import EXCEPTION_PADS, Compare, GetElementPtr, Instruction, Phi
from bcio.ir.values import User, Value
from bcio.records.generated import keywords
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.emitter import Emitter, number, splat, split_edge
from bcio.targets.instructions import available_flags

_WORDS: Final = keywords.EXPRESSIONS.by_name
#: Expressions that no instruction computes.
_SYMBOLIC: Final = ("dso_local_equivalent", "no_cfi", "ptrauth")
_DIVISIONS: Final = ("udiv", "sdiv", "urem", "srem")


class ConstantConverter:
    def __init__(self, conversion: Conversion) -> None:
        self.conversion = conversion
        self._converted: dict[Value, Value] = {}
        #: For a converted constant that cannot stay one, the opcodes in it that the target lacks.
        self.missing: dict[Value, list[str]] = {}

    def convert(self, value: Value) -> Value:
        if isinstance(value, ConstantPoison) and not self.conversion.target.has_poison:
            return ConstantUndef.get(value.type)
        if not isinstance(value, CompoundConstant) or isinstance(value, BlockAddress):
            return value
        found = self._converted.get(value)
        if found is None:
            found = value.with_operands([self.convert(operand) for operand in value.operands])
            if isinstance(found, ConstantExpr):
                found = self._expression(found)
            self._converted[value] = found
            self._note_missing(found)
        return found

    def convert_in_place(self, user: User) -> None:
        """Convert operands that must stay constants."""
        operands = [self.convert(operand) for operand in user.operands]
        for operand in operands:
            for opcode in self.missing.get(operand, ()):
                self.conversion.require(_WORDS[opcode], f"constant expression `{opcode}`")
        user._set_operands(operands)

    def compute(self, e: Emitter, value: Value, made: dict[Value, Value]) -> Value:
        """Instructions for the parts of a converted constant that the target lacks."""
        if value not in self.missing:
            return value
        if value in made:
            return made[value]
        assert isinstance(value, CompoundConstant)
        operands = tuple([self.compute(e, operand, made) for operand in value.operands])
        if isinstance(value, ConstantExpr):
            if value.opcode in _SYMBOLIC:
                raise self.conversion.refusal(f"`{value.opcode}` needs constant operands")
            made[value] = e.put(_as_instruction(value, operands))
        else:
            made[value] = e.assemble(value.type, operands)
        return made[value]

    def _note_missing(self, value: Value) -> None:
        if not isinstance(value, CompoundConstant):
            return
        opcodes = [opcode for part in value.operands for opcode in self.missing.get(part, ())]
        if isinstance(value, ConstantExpr) and self.conversion.lacks(_WORDS[value.opcode]):
            opcodes.append(value.opcode)
        if opcodes:
            self.missing[value] = list(dict.fromkeys(opcodes))

    def _expression(self, old: ConstantExpr) -> Value:
        conversion, opcode, operands = self.conversion, old.opcode, old.operands
        if conversion.lacks(_WORDS[opcode]):
            other = _other_form(old)
            if other is not None and not conversion.lacks(_form_of(other)):
                return other
            if opcode in _SYMBOLIC:
                conversion.require(_WORDS[opcode], f"`{opcode}`")
        if opcode == "ptrauth" and not _is_null(operands[-1]):
            conversion.require(spans.DEACTIVATION_SYMBOLS, "deactivation symbol in `ptrauth`")
        in_range = old.in_range
        form = spans.INRANGE_INDICES if len(in_range) == 1 else spans.INRANGE_OFFSETS
        if in_range and conversion.lacks(form):
            in_range = ()
            conversion.losses.add("`inrange`")
        flags = available_flags(conversion, opcode, old.flags)
        return ConstantExpr.get(
            opcode, old.type, operands, flags, old.predicate, old.source_type, in_range
        )


def _is_null(value: Value) -> bool:
    return isinstance(value, Constant) and value.is_null


def _form_of(value: Value) -> Span:
    return _WORDS[value.opcode] if isinstance(value, ConstantExpr) else spans.ALWAYS


def _other_form(old: ConstantExpr) -> Value | None:
    """A constant with the same value and another opcode, if there is one."""
    first, last = old.operands[0], old.operands[-1]
    if old.opcode == "splat":
        return splat(old.type, first)
    if old.opcode == "ptrtoaddr":
        return ConstantExpr.get("ptrtoint", old.type, [first])
    if old.opcode == "dso_local_equivalent" and isinstance(first, GlobalValue):
        return first if first.is_dso_local or first.is_implicitly_dso_local else None
    if old.opcode == "shl" and isinstance(last, ConstantInt) and last.unsigned < last.width:
        return ConstantExpr.get("mul", old.type, [first, number(old.type, 1 << last.unsigned)])
    return None


def _as_instruction(old: ConstantExpr, operands: tuple[Value, ...]) -> Instruction:
    if old.source_type is not None:
        return GetElementPtr(old.type, old.source_type, operands, old.flags)
    if old.predicate:
        return Compare(old.opcode, old.type, old.predicate, operands[0], operands[1])
    return Instruction(old.opcode, old.type, operands, old.flags)


def convert_constants(conversion: Conversion) -> None:
    converter = ConstantConverter(conversion)
    for value in conversion.visit(conversion.module.global_values):
        converter.convert_in_place(value)
    for user in conversion.instructions():
        if not any(isinstance(each, (CompoundConstant, ConstantPoison)) for each in user._operands):
            continue
        if user.opcode in EXCEPTION_PADS:
            converter.convert_in_place(user)
        elif isinstance(user, Phi):
            _convert_phi(converter, user)
        else:
            e = Emitter(user)
            made: dict[Value, Value] = {}
            operands = [converter.convert(operand) for operand in user.operands]
            user._set_operands([converter.compute(e, operand, made) for operand in operands])


def _convert_phi(converter: ConstantConverter, phi: Phi) -> None:
    phi._set_operands([converter.convert(operand) for operand in phi.operands])
    for value, origin in dict.fromkeys(phi.incoming):
        if value in converter.missing:
            position = _end_of_edge(converter, phi, origin, value)
            computed = converter.compute(Emitter(position), value, {})
            phi._set_operands(
                [computed if block is position.block else each for each, block in phi.incoming]
            )


def _end_of_edge(
    converter: ConstantConverter, phi: Phi, origin: BasicBlock, value: Value
) -> Instruction:
    """Where to compute what a phi takes from `origin`. A division may trap on the other edges."""
    terminator, block = origin.terminator, phi._home()
    assert terminator is not None
    may_trap = any(opcode in _DIVISIONS for opcode in converter.missing[value])
    if not may_trap and terminator.opcode != "catchswitch":
        return terminator
    if len(set(origin.successors)) == 1 and terminator.opcode in ("br", "switch"):
        return terminator
    if terminator.opcode not in ("br", "switch"):
        opcode = converter.missing[value][0]
        converter.conversion.require(_WORDS[opcode], f"constant expression `{opcode}`")
    return split_edge(origin, block)
