"""Integer arithmetic in widths that DXIL lacks, done in the next that it has.

An optimiser narrows arithmetic to `i8`, `i16` or an odd width wherever it can. A wide stand-in
holds the narrow value in its low bits, and anything above them.
"""

from __future__ import annotations

from typing import Final

from bcio.analysis.control_flow import reverse_postorder
from bcio.ir.constants import ConstantInt, ConstantUndef
from bcio.ir.functions import Function
from bcio.ir.instructions import BINARY_OPERATIONS, Compare, Instruction, Phi, Switch
from bcio.ir.types import IntegerType, Type
from bcio.ir.values import Value
from bcio.targets.emitter import Emitter, replace, width_of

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
                    phis.append((old, Emitter(old).put(Phi(self._wide_type(old.type)))))
                    self.stand_ins[old] = phis[-1][1]
                elif isinstance(old, Switch):
                    self._widen_switch(old)
                elif old.opcode in _WIDENED and self.is_narrow(old.type):
                    self.stand_ins[old] = self._widened(old)
                elif old.opcode in _WIDENED:
                    replace(old, self._widened(old))
        for old, new in phis:
            for value, source in old.incoming:
                assert source.terminator is not None
                new.add_incoming(self._wide(Emitter(source.terminator), value, ""), source)
        self._retire()

    def _retire(self) -> None:
        for old in self.stand_ins:
            old._set_operands(())
        for old, new in self.stand_ins.items():
            position = old._home().first_insertion_point if isinstance(old, Phi) else old
            assert position is not None
            replace(old, Emitter(position).cast("trunc", new, old.type) if old.is_used else None)

    def _widened(self, old: Instruction) -> Value:
        emit, type, opcode = Emitter(old), self._wide_type(old.type), old.opcode
        extensions: tuple[str, ...] = (*_EXTENSIONS.get(opcode, ("", "")), "")
        if isinstance(old, Compare):
            extensions = ("sext" if old.predicate.startswith("s") else "zext",) * 2
        operands = [self._wide(emit, *each) for each in zip(old.operands, extensions, strict=False)]
        if isinstance(old, Compare):
            return emit.compare(old.predicate, *operands)
        if opcode in _RESIZES:
            return emit.resize(operands[0], type, opcode)
        return emit.put(Instruction(opcode, type, tuple(operands)))

    def _widen_switch(self, switch: Switch) -> None:
        emit = Emitter(switch)
        switch._set_operands([self._wide(emit, each, "zext") for each in switch.operands])

    def _wide(self, emit: Emitter, value: Value, extension: str) -> Value:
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
            return emit.cast(extension or "zext", value, type)
        spare = type.width - width_of(value.type)
        if extension == "sext":
            return emit.op("ashr", emit.op("shl", wide, spare), spare)
        return emit.op("and", wide, (1 << width_of(value.type)) - 1) if extension else wide

    def _wide_type(self, type: Type) -> Type:
        if not self.is_narrow(type):
            return type
        return self.context.i32 if width_of(type) < 32 else self.context.i64
