"""Constants. An expression that the target lacks becomes instructions, where there can be any."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.blocks import BasicBlock
from bcio.ir.builder import Builder
from bcio.ir.constants import (
    CompoundConstant,
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantInt,
    ConstantPoison,
    ConstantUndef,
)
from bcio.ir.edges import split_edge
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import EXCEPTION_PADS, Compare, GetElementPtr, Instruction, Phi
from bcio.ir.mapping import ValueMapper
from bcio.ir.types import Type, VectorType
from bcio.ir.values import User, Value
from bcio.records.generated import keywords
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.instructions import available_flags

_WORDS: Final = keywords.EXPRESSIONS.by_name
#: Expressions that no instruction computes.
_SYMBOLIC: Final = ("dso_local_equivalent", "no_cfi", "ptrauth")


class ConstantConverter(ValueMapper):
    def __init__(self, conversion: Conversion) -> None:
        super().__init__(conversion.module)
        self.conversion = conversion
        #: For a converted constant that cannot stay one, the opcodes in it that the target lacks.
        self.missing: dict[Value, list[str]] = {}

    def finish_constant(self, constant: Constant) -> Value:
        if isinstance(constant, ConstantPoison) and not self.conversion.target.has_poison:
            return ConstantUndef.get(constant.type)
        found = self._expression(constant) if isinstance(constant, ConstantExpr) else constant
        self._note_missing(found)
        return found

    def operands_of(self, user: User) -> list[Value]:
        return [self.map_value(each) if _may_change(each) else each for each in user.operands]

    def convert_in_place(self, user: User) -> None:
        """Convert operands that must stay constants."""
        operands = self.operands_of(user)
        for operand in operands:
            for opcode in self.missing.get(operand, ()):
                self.conversion.require(_WORDS[opcode], f"constant expression `{opcode}`")
        update_operands(user, operands)

    def compute(self, builder: Builder, value: Value, made: dict[Value, Value]) -> Value:
        """Instructions for the parts of a converted constant that the target lacks."""
        if value not in self.missing:
            return value
        if value in made:
            return made[value]
        assert isinstance(value, CompoundConstant)
        operands = tuple([self.compute(builder, operand, made) for operand in value.operands])
        if isinstance(value, ConstantExpr):
            if value.opcode in _SYMBOLIC:
                raise self.conversion.refusal(f"`{value.opcode}` needs constant operands")
            made[value] = builder.insert(_as_instruction(value, operands))
        else:
            made[value] = builder.aggregate(value.type, operands)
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
            conversion.losses.add_hint("`inrange`")
        flags = available_flags(conversion, opcode, old.flags)
        return ConstantExpr.get(
            opcode, old.type, operands, flags, old.predicate, old.source_type, in_range
        )


def update_operands(user: User, operands: list[Value]) -> None:
    if tuple(operands) != user.operands:
        user.set_operands(operands)


def _may_change(value: Value) -> bool:
    return isinstance(value, (CompoundConstant, ConstantPoison))


def _is_null(value: Value) -> bool:
    return isinstance(value, Constant) and value.is_null


def _form_of(value: Value) -> Span:
    return _WORDS[value.opcode] if isinstance(value, ConstantExpr) else spans.ALWAYS


def _other_form(old: ConstantExpr) -> Value | None:
    """A constant with the same value and another opcode, if there is one."""
    first, last = old.operands[0], old.operands[-1]
    if old.opcode == "splat":
        return _spelled_out_splat(old.type, first)
    if old.opcode == "ptrtoaddr":
        return ConstantExpr.get("ptrtoint", old.type, [first])
    if old.opcode == "dso_local_equivalent" and isinstance(first, GlobalValue):
        return first if first.is_dso_local or first.is_implicitly_dso_local else None
    if old.opcode == "shl" and isinstance(last, ConstantInt) and last.unsigned < last.width:
        return ConstantExpr.get("mul", old.type, [first, old.type(1 << last.unsigned)])
    return None


def _spelled_out_splat(type: Type, element: Value) -> Value:
    assert isinstance(type, VectorType)
    if not type.is_scalable:
        return ConstantAggregate.get(type, [element] * type.count)
    i32, nothing = type.context.i32, ConstantUndef.get(type)
    first = ConstantExpr.get("insertelement", type, [nothing, element, i32(0)])
    return ConstantExpr.get("shufflevector", type, [first, nothing, Constant.null(type.of(i32))])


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
        if not any(_may_change(each) for each in user.operands):
            continue
        if user.opcode in EXCEPTION_PADS:
            converter.convert_in_place(user)
        elif isinstance(user, Phi):
            _convert_phi(converter, user)
        else:
            operands = converter.operands_of(user)
            if any(operand in converter.missing for operand in operands):
                builder = Builder(user, any_release=True)
                made: dict[Value, Value] = {}
                operands = [converter.compute(builder, operand, made) for operand in operands]
            update_operands(user, operands)


def _convert_phi(converter: ConstantConverter, phi: Phi) -> None:
    update_operands(phi, converter.operands_of(phi))
    for value, origin in dict.fromkeys(phi.incoming):
        if value in converter.missing:
            position = _end_of_edge(converter, phi, origin, value)
            computed = converter.compute(Builder(position, any_release=True), value, {})
            phi.set_operands(
                [computed if block is position.block else each for each, block in phi.incoming]
            )


def _end_of_edge(
    converter: ConstantConverter, phi: Phi, origin: BasicBlock, value: Value
) -> Instruction:
    """Where to compute what a phi takes from `origin`. A division may trap on the other edges."""
    terminator, block = origin.terminator, phi.block
    assert terminator is not None and block is not None
    may_trap = any(_may_trap(opcode) for opcode in converter.missing[value])
    if not may_trap and terminator.opcode != "catchswitch":
        return terminator
    if len(set(origin.successors)) == 1 and terminator.opcode in ("br", "switch"):
        return terminator
    if terminator.opcode not in ("br", "switch"):
        opcode = converter.missing[value][0]
        converter.conversion.require(_WORDS[opcode], f"constant expression `{opcode}`")
    branch = split_edge(origin, block).terminator
    assert branch is not None
    return branch


def _may_trap(opcode: str) -> bool:
    return opcode in INSTRUCTIONS and INSTRUCTIONS[opcode].may_trap
