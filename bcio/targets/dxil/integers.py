"""Integer arithmetic in widths that DXIL lacks, done in the next that it has.

An optimiser narrows arithmetic to `i8`, `i16` or an odd width wherever it can. A wide stand-in
holds the narrow value in its low bits, and anything above them.
"""

from __future__ import annotations

from typing import Final

from bcio.analysis.control_flow import reverse_postorder
from bcio.ir.blocks import block_of
from bcio.ir.builder import Builder
from bcio.ir.constants import ConstantInt, ConstantUndef
from bcio.ir.functions import Function
from bcio.ir.instructions import BINARY_OPERATIONS, Compare, Instruction, Phi, Switch
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import IntegerType, Type
from bcio.ir.values import Value

# How the upper bits of each operand must be filled, where they matter.
_EXTENSIONS: Final = {
    **dict.fromkeys(["udiv", "urem", "lshr", "zext", "uitofp", "switch"], ("zext", "zext")),
    **dict.fromkeys(["sdiv", "srem", "sext", "sitofp"], ("sext", "sext")),
    "ashr": ("sext", "zext"),
    "shl": ("", "zext"),
}
_RESIZES: Final = ("trunc", "zext", "sext")
_WIDENED: Final = frozenset(
    [*BINARY_OPERATIONS, *_RESIZES, "fptoui", "fptosi", "uitofp", "sitofp", "icmp", "select"]
)


def widen_integers(function: Function, has_16_bits: bool) -> None:
    """A narrow value in memory or in a call stays narrow, for the caller to refuse."""
    widener = _Widener(function, {1, 32, *([16] if has_16_bits else [])})
    types = {value.type for each in function.instructions for value in (each, *each.operands)}
    if any(map(widener.is_narrow, types)):
        widener.run()


class _Widener:
    def __init__(self, function: Function, widths: set[int]) -> None:
        self.function = function
        self.context = function.context
        self.widths = widths
        self.stand_ins: dict[Instruction, Value] = {}

    def is_narrow(self, type: Type) -> bool:
        return isinstance(type, IntegerType) and type.width < 64 and type.width not in self.widths

    def run(self) -> None:
        phis = []
        for block in reverse_postorder(self.function):
            for old in block.instructions:
                if not any(self.is_narrow(value.type) for value in (old, *old.operands)):
                    continue
                if isinstance(old, Phi):
                    phis.append((old, Builder(old).phi(self._wide_type(old.type))))
                    self.stand_ins[old] = phis[-1][1]
                elif isinstance(old, Switch):
                    self._widen_switch(old)
                elif old.opcode in _WIDENED and self.is_narrow(old.type):
                    self.stand_ins[old] = self._widened(old)
                elif old.opcode in _WIDENED:
                    old.replace_with(self._widened(old))
        for old, new in phis:
            for value, source in old.incoming:
                assert source.terminator is not None
                new.add_incoming(self._wide(Builder(source.terminator), value, ""), source)
        self._retire()

    def _retire(self) -> None:
        for old in self.stand_ins:
            old.set_operands(())
        for old, new in self.stand_ins.items():
            position = block_of(old).first_insertion_point if isinstance(old, Phi) else old
            assert position is not None
            if old.is_used:
                old.replace_with(Builder(position).trunc(new, old.type))
            else:
                old.erase()

    def _widened(self, old: Instruction) -> Value:
        builder, type, opcode = Builder(old), self._wide_type(old.type), old.opcode
        extensions: tuple[str, ...] = (*_EXTENSIONS.get(opcode, ("", "")), "")
        if isinstance(old, Compare):
            extensions = ("sext" if old.predicate.startswith("s") else "zext",) * 2
        operands = [
            self._wide(builder, *each) for each in zip(old.operands, extensions, strict=False)
        ]
        if isinstance(old, Compare):
            return builder.compare(old.predicate, operands[0], operands[1])
        if opcode in _RESIZES:
            return builder.int_cast(operands[0], type, signed=opcode == "sext")
        return builder.insert(Instruction(opcode, type, tuple(operands)))

    def _widen_switch(self, switch: Switch) -> None:
        builder = Builder(switch)
        switch.set_operands([self._wide(builder, each, "zext") for each in switch.operands])

    def _wide(self, builder: Builder, value: Value, extension: str) -> Value:
        if not self.is_narrow(value.type):
            return value
        type = self._wide_type(value.type)
        assert isinstance(type, IntegerType)
        if isinstance(value, ConstantInt):
            return ConstantInt.get(type, value.value if extension == "sext" else value.unsigned)
        if isinstance(value, ConstantUndef):
            return ConstantInt.get(type, 0)
        wide = self.stand_ins.get(value) if isinstance(value, Instruction) else None
        if wide is None:
            return builder.int_cast(value, type, signed=extension == "sext")
        spare = type.width - scalar_width(value.type)
        if extension == "sext":
            return builder.ashr(builder.shl(wide, spare), spare)
        return builder.and_(wide, (1 << scalar_width(value.type)) - 1) if extension else wide

    def _wide_type(self, type: Type) -> Type:
        if not self.is_narrow(type):
            return type
        return self.context.i32 if scalar_width(type) < 32 else self.context.i64
