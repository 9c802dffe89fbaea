"""Operands as text: the names and numbers of values, and constants."""

# build: optimise

from __future__ import annotations

from typing import Final

from librt.strings import StringWriter
from mypy_extensions import i64

from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantByte,
    ConstantData,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantNull,
    ConstantPoison,
    ConstantUndef,
    InlineAsm,
)
from bcio.ir.flags import FAST_MATH, Flags
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import CASTS
from bcio.ir.marks import UNMARKED
from bcio.ir.types import ArrayType, ByteType, IntegerType, StructType, Type, VectorType
from bcio.ir.values import Value
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.runtime import sign_extend
from bcio.records.values import ASM_FLAGS
from bcio.support import strings
from bcio.text.printer.floats import float_text
from bcio.text.printer.numbers import write_number
from bcio.text.printer.slots import local_values, slot_of
from bcio.text.printer.types import TypePrinter

#: How LLVM shows a value that is in no function or module.
DETACHED: Final = "<badref>"

# The mark of a local value whose name needs no quotes. See `ValuePrinter`.
_BARE: Final = 0
_NULLS: Final = {"pointer": "null", "token": "none"}
_flag_texts: Final[dict[str, dict[Flags, str]]] = {name: {} for name in INSTRUCTIONS}


def flags_text(opcode: str, flags: Flags) -> str:
    """Each flag after a space, in the order of the opcode's row. One that it lacks comes last."""
    known = _flag_texts.get(opcode)
    found = None if known is None else known.get(flags)
    if found is None:
        row = [] if known is None else [word.name for word in INSTRUCTIONS[opcode].flags.words]
        words = [each for each in row if each in flags] + sorted(flags.difference(row))
        if flags >= FAST_MATH:
            words = ["fast", *[each for each in words if each not in FAST_MATH]]
        found = "".join([" " + word for word in words])
        if known is not None:
            known[flags] = found
    return found


class ValuePrinter:
    """A value's mark is odd for an index among the texts, and even for a local number plus one."""

    def __init__(self, types: TypePrinter) -> None:
        self.types = types
        self.release = types.release
        self._marks = types.marks
        self._texts: list[str] = []
        self._floats: dict[Type, dict[int, str]] = {}

    def enter(self, function: Function) -> None:
        """Number the values of the function that is printed next."""
        count: i64 = 0
        for value in local_values(function):
            if not value._name:
                count += 1
                self._marks.set(value, count << 1)
            elif strings.is_bare_name(value._name):
                self._marks.set(value, _BARE)
            else:
                self.spell_as(value, "%" + self.types.name(value._name))

    def spell_as(self, value: Value, text: str) -> str:
        """Make this the value's text from now on."""
        self._marks.set(value, len(self._texts) << 1 | 1)
        self._texts.append(text)
        return text

    def text(self, value: Value) -> str:
        mark = self._marks.get(value)
        if mark == UNMARKED:
            return self._first_mention(value)
        if mark & 1:
            return self._texts[mark >> 1]
        return "%" + value._name if mark == _BARE else f"%{(mark >> 1) - 1}"

    def write(self, out: StringWriter, value: Value) -> None:
        mark = self._marks.get(value)
        if mark == UNMARKED:
            out.write(self._first_mention(value))
        elif mark & 1:
            out.write(self._texts[mark >> 1])
        elif mark == _BARE:
            out.write("%")
            out.write(value._name)
        else:
            out.write("%")
            write_number(out, (mark >> 1) - 1)

    def write_typed(self, out: StringWriter, value: Value) -> None:
        out.write(self.types.text(value._type))
        out.write(" ")
        self.write(out, value)

    def write_typed_list(self, out: StringWriter, values: tuple[Value, ...]) -> None:
        separator = ""
        for value in values:
            out.write(separator)
            self.write_typed(out, value)
            separator = ", "

    def typed(self, value: Value) -> str:
        return f"{self.types.text(value._type)} {self.text(value)}"

    def typed_list(self, values: tuple[Value, ...]) -> str:
        out = StringWriter()
        self.write_typed_list(out, values)
        return out.getvalue()

    def shuffle_mask(self, mask: Value) -> str:
        """A mask is no constant to LLVM: it is never a `splat`, and has one word for "any"."""
        anything = "poison" if self.release.prints_poison_in_masks else "undef"
        if isinstance(mask, (ConstantUndef, ConstantPoison)):
            text = anything
        elif isinstance(mask, (ConstantData, ConstantAggregate)):
            elements = mask.elements if isinstance(mask, ConstantData) else mask._operands
            words = [self.text(e) if isinstance(e, ConstantInt) else anything for e in elements]
            text = "<i32 " + ", i32 ".join(words) + ">"
        else:
            text = self.text(mask)
        return f"{self.types.text(mask._type)} {text}"

    def _first_mention(self, value: Value) -> str:
        is_global = isinstance(value, GlobalValue)
        if isinstance(value, Constant) and not is_global:
            return self.spell_as(value, self._constant(value))
        sigil = "@" if is_global else "%"
        if value._name:
            return self.spell_as(value, sigil + self.types.name(value._name))
        slot = slot_of(value)
        return DETACHED if slot is None else self.spell_as(value, f"{sigil}{slot}")

    def _float(self, type: Type, bits: int) -> str:
        """Vectors repeat the same few numbers, which are slow to spell."""
        known = self._floats.setdefault(type, {})
        found = known.get(bits)
        if found is None:
            found = known[bits] = float_text(type.kind, bits, self.release)
        return found

    def _constant(self, value: Constant) -> str:
        if isinstance(value, ConstantInt):
            if value.width == 1:
                return "true" if value.value else "false"
            return strings.decimal(value.value)
        if isinstance(value, ConstantFloat):
            return self._float(value._type, value.bits)
        if isinstance(value, ConstantNull):
            return self._null(value._type)
        if isinstance(value, ConstantData):
            return self._data(value)
        if isinstance(value, ConstantAggregate):
            return self._aggregate(value)
        if isinstance(value, ConstantExpr):
            return self._expression(value)
        if isinstance(value, ConstantByte):
            return strings.decimal(value.value)
        if isinstance(value, BlockAddress):
            return f"blockaddress({self.text(value.function)}, {self.text(value.block)})"
        if isinstance(value, InlineAsm):
            flags = "".join([flag + " " for flag in ASM_FLAGS if flag in value.flags])
            quoted = self.types.quoted
            return f"asm {flags}{quoted(value.assembly)}, {quoted(value.constraints)}"
        return "poison" if isinstance(value, ConstantPoison) else "undef"

    def _null(self, type: Type) -> str:
        element = type.scalar
        if element is not type and element.kind == "pointer" and self.release.prints_null_splats:
            return f"splat ({self.types.text(element)} null)"
        return _NULLS.get(type.kind, "zeroinitializer")

    def _data(self, value: ConstantData) -> str:
        type = value._type
        element = type._subtypes[0]
        if isinstance(type, ArrayType) and len(value.data) == type.count:
            doubled = self.release.prints_doubled_backslash
            return 'c"' + strings.escape_bytes(value.data, doubled) + '"'
        numbers = value.numbers
        is_splat = self._may_splat(type) and numbers.count(numbers[0]) == len(numbers)
        shown = numbers[:1] if is_splat else numbers
        if isinstance(element, (IntegerType, ByteType)):
            texts = [str(sign_extend(number, element.width)) for number in shown]
        else:
            texts = [self._float(element, number) for number in shown]
        prefix = self.types.text(element) + " "
        elements = prefix + (", " + prefix).join(texts)
        return f"splat ({elements})" if is_splat else self._enclose(type, elements)

    def _aggregate(self, value: ConstantAggregate) -> str:
        elements = value._operands
        is_number = isinstance(elements[0], (ConstantInt, ConstantFloat, ConstantByte))
        if is_number and self._may_splat(value._type) and len(set(elements)) == 1:
            return f"splat ({self.typed(elements[0])})"
        return self._enclose(value._type, self.typed_list(elements))

    def _may_splat(self, type: Type) -> bool:
        return self.release.prints_splats and isinstance(type, VectorType)

    def _enclose(self, type: Type, elements: str) -> str:
        if isinstance(type, StructType):
            return "<{ " + elements + " }>" if type.is_packed else "{ " + elements + " }"
        return f"[{elements}]" if isinstance(type, ArrayType) else f"<{elements}>"

    def _expression(self, value: ConstantExpr) -> str:
        opcode, operands = value.opcode, value._operands
        if opcode in ("dso_local_equivalent", "no_cfi"):
            return f"{opcode} {self.text(operands[0])}"
        head = opcode + flags_text(opcode, value.flags)
        parts = [self.typed(operand) for operand in operands]
        if value.predicate:
            head += " " + value.predicate
        elif opcode in CASTS:
            parts[0] += " to " + self.types.text(value._type)
        elif opcode == "ptrauth":
            while len(parts) > 2 and _is_null(operands[len(parts) - 1]):
                parts.pop()
        elif opcode == "shufflevector":
            splat = _splat_number(value) if self.release.prints_splats else None
            if splat is not None:
                return f"splat ({self.typed(splat)})"
            parts[2] = self.shuffle_mask(operands[2])
        elif value.source_type is not None:
            in_range = value.in_range
            if len(in_range) > 1:
                head += f" inrange({strings.decimal(in_range[0])}, {strings.decimal(in_range[1])})"
            elif in_range and in_range[0] + 1 < len(parts):
                parts[in_range[0] + 1] = "inrange " + parts[in_range[0] + 1]
            parts.insert(0, self.types.text(value.source_type))
        return f"{head} ({', '.join(parts)})"


def _is_null(value: Value) -> bool:
    return isinstance(value, Constant) and value.is_null


def _splat_number(shuffle: ConstantExpr) -> Value | None:
    """The number that a shuffle spreads over a scalable vector, if that is what it does."""
    source, other, mask = shuffle._operands
    if not isinstance(source, ConstantExpr) or source.opcode != "insertelement":
        return None
    base, element, index = source._operands
    is_blank = all(isinstance(each, (ConstantUndef, ConstantPoison)) for each in (base, other))
    is_number = isinstance(element, (ConstantInt, ConstantFloat, ConstantByte))
    return element if is_blank and is_number and _is_null(index) and _is_null(mask) else None
