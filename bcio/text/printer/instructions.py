"""Instructions and debug records as text."""

# build: optimise

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from librt.strings import StringWriter

from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt
from bcio.ir.debug_info import DebugRecord
from bcio.ir.functions import Function
from bcio.ir.instructions import (
    AggregateAccess,
    Alloca,
    CatchSwitch,
    Compare,
    GetElementPtr,
    Instruction,
    MemoryAccess,
    Phi,
)
from bcio.ir.marks import Marks
from bcio.ir.metadata import MetadataAsValue
from bcio.ir.module import Module
from bcio.ir.types import ArrayType, PointerType
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.releases import Release
from bcio.text.printer.attributes import AttributePrinter
from bcio.text.printer.comments import RELOCATE, call_comment, class_mask_comment
from bcio.text.printer.intrinsics import shown_attributes
from bcio.text.printer.metadata import MetadataPrinter
from bcio.text.printer.numbers import write_number
from bcio.text.printer.types import TypePrinter
from bcio.text.printer.values import ValuePrinter, flags_text

_CONTINUATION: Final = "\n          "
# LLVM prints these two with a space too many.
_PADDED_CONVENTIONS: Final = ("avr_intrcc", "avr_signalcc")


def convention_text(name: str, release: Release) -> str:
    """A space and the keyword that `release` has for a calling convention; nothing for C's."""
    if name == "ccc":
        return ""
    word = keywords.CALLING_CONVENTION.by_name.get(name)
    if word is not None and not word.has(release):
        words = keywords.CALLING_CONVENTION.words
        names = [each.name for each in words if each.code == word.code and each.has(release)]
        name = names[0] if names else f"cc{word.code}"
    return f" {name} " if name in _PADDED_CONVENTIONS else f" {name}"


class InstructionPrinter:
    """Also the owner of the printers for everything that an instruction can mention."""

    def __init__(self, release: Release, module: Module | None, marks: Marks | None = None) -> None:
        self.release = release
        self.module = module
        self.types = TypePrinter(release, marks or Marks())
        self.attributes = AttributePrinter(self.types)
        self.values = ValuePrinter(self.types)
        self.metadata = MetadataPrinter(self.values, module)
        self._program_space = 0 if module is None else module.layout.program_address_space
        self._is_shader = module is not None and module.triple.startswith("dxil")
        self._intrinsic_attributes: dict[Function, AttributeList] = {}

    def text(self, instruction: Instruction) -> str:
        """The line, without its indentation."""
        out = StringWriter()
        self.write(out, instruction)
        return out.getvalue()

    def write(self, out: StringWriter, instruction: Instruction) -> None:
        if instruction._type is not instruction._type.context.void:
            self.values.write(out, instruction)
            out.write(" = ")
        (_SPELLERS.get(instruction._opcode) or _all_typed)(self, out, instruction)
        if instruction._location is not None:
            out.write(", !dbg ")
            self.metadata.write(out, instruction._location)
        if instruction._attachments:
            self.metadata.write_attachments(out, instruction._attachments, ", ")
        if isinstance(instruction, Call) and (self._is_shader or _may_relocate(instruction)):
            out.write(call_comment(instruction, self.values))

    def debug_record(self, record: DebugRecord) -> str:
        out = StringWriter()
        self.write_debug_record(out, record)
        return out.getvalue()

    def write_debug_record(self, out: StringWriter, record: DebugRecord) -> None:
        out.write("#dbg_")
        out.write(record._kind)
        out.write("(")
        self.metadata.write_list(out, record._operands)
        out.write(", ")
        self.metadata.write(out, record._location)
        out.write(")")

    def write_operand(self, out: StringWriter, value: Value) -> None:
        if isinstance(value, MetadataAsValue):
            self.metadata.write(out, value.metadata)
        else:
            self.values.write(out, value)

    def typed_list(self, values: tuple[Value, ...]) -> str:
        out = StringWriter()
        for value in values:
            out.write(", " if len(out) else "")
            out.write(self.types.text(value._type) + " ")
            self.write_operand(out, value)
        return out.getvalue()

    def attributes_of(self, function: Function) -> AttributeList:
        if not function.is_intrinsic:
            return function.attributes
        if function not in self._intrinsic_attributes:
            self._intrinsic_attributes[function] = shown_attributes(function)
        return self._intrinsic_attributes[function]

    def code_space(self, pointer: Value) -> str:
        """The address space of a function, where the data layout does not make it plain."""
        type = pointer._type
        space = type.address_space if isinstance(type, PointerType) else 0
        is_shown = self.release.has_function_address_spaces and (space or self._program_space)
        return f" addrspace({space})" if is_shown else ""


def _may_relocate(call: Call) -> bool:
    return call._argument_count == 3 and call._operands[-1]._name.startswith(RELOCATE)


def _head(out: StringWriter, instruction: Instruction) -> None:
    """The opcode and the flags, and a space after them."""
    out.write(instruction._opcode)
    if len(instruction._flags):
        out.write(flags_text(instruction._opcode, instruction._flags))
    out.write(" ")


def _all_typed(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    if instruction._operands:
        _head(out, instruction)
        printer.values.write_typed_list(out, instruction._operands)
    else:
        out.write(instruction._opcode + flags_text(instruction._opcode, instruction._flags))


def _return(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    if instruction._operands:
        _all_typed(printer, out, instruction)
    else:
        out.write("ret void")


def _pair(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    _head(out, instruction)
    if isinstance(instruction, Compare):
        out.write(instruction._predicate)
        out.write(" ")
    printer.values.write_typed(out, instruction._operands[0])
    out.write(", ")
    printer.values.write(out, instruction._operands[1])


def _cast(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    _head(out, instruction)
    printer.values.write_typed(out, instruction._operands[0])
    out.write(" to ")
    out.write(printer.types.text(instruction._type))


def _va_arg(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    _all_typed(printer, out, instruction)
    out.write(", " + printer.types.text(instruction._type))


def _shuffle(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    _head(out, instruction)
    printer.values.write_typed_list(out, instruction._operands[:2])
    out.write(", " + printer.values.shuffle_mask(instruction._operands[2]))


def _aggregate(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    assert isinstance(instruction, AggregateAccess)
    _all_typed(printer, out, instruction)
    for index in instruction.indices:
        out.write(", ")
        write_number(out, index)


def _gep(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    assert isinstance(instruction, GetElementPtr)
    _head(out, instruction)
    out.write(printer.types.text(instruction._source_type))
    out.write(", ")
    printer.values.write_typed_list(out, instruction._operands)


def _phi(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    assert isinstance(instruction, Phi)
    _head(out, instruction)
    out.write(printer.types.text(instruction._type))
    out.write(" ")
    for at, value in enumerate(instruction._operands):
        out.write(", [ " if at else "[ ")
        printer.values.write(out, value)
        out.write(", ")
        printer.values.write(out, instruction._blocks[at])
        out.write(" ]")


def _alloca(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    assert isinstance(instruction, Alloca)
    _head(out, instruction)
    out.write(printer.types.text(instruction._allocated_type))
    count, type = instruction.count, instruction._type
    if not (isinstance(count, ConstantInt) and count.value == 1 and count.width == 32):
        out.write(", " + printer.values.typed(count))
    _alignment(out, instruction._alignment)
    if isinstance(type, PointerType) and type.address_space:
        out.write(f", addrspace({type.address_space})")


def _alignment(out: StringWriter, alignment: int) -> None:
    if alignment:
        out.write(", align ")
        write_number(out, alignment)


def _access(printer: InstructionPrinter, out: StringWriter, access: Instruction) -> None:
    assert isinstance(access, MemoryAccess)
    opcode = access._opcode
    out.write(opcode)
    if access._ordering and opcode in ("load", "store"):
        out.write(" atomic")
    if len(access._flags):
        out.write(flags_text(opcode, access._flags))
    if opcode == "load":
        out.write(" ")
        out.write(printer.types.text(access._type))
        out.write(",")
    elif opcode == "atomicrmw":
        out.write(" " + access.operation)
    if access._operands:
        out.write(" ")
        printer.values.write_typed_list(out, access._operands)
    if access._ordering:
        out.write(_synchronisation(printer, access))
    _alignment(out, access._alignment)


def _synchronisation(printer: InstructionPrinter, access: MemoryAccess) -> str:
    scope = access._sync_scope
    if scope and printer.release.has_named_sync_scopes:
        scope = f"syncscope({printer.types.quoted(scope)})"
    return "".join([" " + w for w in (scope, access._ordering, access.failure_ordering) if w])


def _call(printer: InstructionPrinter, out: StringWriter, call: Instruction) -> None:
    assert isinstance(call, Call)
    types, attributes = printer.types, printer.attributes
    callee = call._operands[-1]
    if call._tail:
        out.write(call._tail)
        out.write(" ")
    out.write(call._opcode)
    if len(call._flags):
        out.write(flags_text(call._opcode, call._flags))
    out.write(convention_text(call._calling_convention, printer.release))
    out.write(attributes.spaced(call._attributes.result))
    if call._opcode != "callbr":
        out.write(printer.code_space(callee))
    out.write(" ")
    out.write(types.text(call._function_type if call._function_type.is_vararg else call._type))
    out.write(" ")
    printer.values.write(out, callee)
    out.write("(")
    _arguments(printer, out, call)
    out.write(")")
    out.write(attributes.group(call._attributes.function))
    if call._bundle_sizes:
        bundles = [f"{types.quoted(b.tag)}({printer.typed_list(b.inputs)})" for b in call.bundles]
        out.write(f" [ {', '.join(bundles)} ]")
    if call._opcode != "call":
        out.write(_call_successors(printer, call))


def _arguments(printer: InstructionPrinter, out: StringWriter, call: Call) -> None:
    operands, sets, count = call._operands, call._attributes.parameters, call._argument_count
    for at in range(count):
        argument = operands[at]
        if at:
            out.write(", ")
            if count == 2 and operands[-1]._name.startswith("llvm.is.fpclass"):
                out.write(class_mask_comment(argument, printer.release))
        out.write(printer.types.text(argument._type))
        if at < len(sets):
            out.write(printer.attributes.spaced(sets[at]))
        out.write(" ")
        printer.write_operand(out, argument)
    if call._tail == "musttail" and _forwards_varargs(call):
        out.write("..." if not count and printer.release.prints_lone_ellipsis else ", ...")


def _forwards_varargs(call: Call) -> bool:
    function = call.function
    return function is not None and function.function_type.is_vararg


def _call_successors(printer: InstructionPrinter, call: Call) -> str:
    edges = call._edges()
    rest = printer.values.typed_list(edges[1:])
    others = f"unwind {rest}" if call._opcode == "invoke" else f"[{rest}]"
    return f"{_CONTINUATION}to {printer.values.typed(edges[0])} {others}"


def _switch(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    values, operands = printer.values, instruction._operands
    out.write(f"switch {values.typed_list(operands[:2])} [")
    for at in range(2, len(operands), 2):
        out.write("\n    ")
        values.write_typed_list(out, operands[at : at + 2])
    out.write("\n  ]")


def _indirect_branch(printer: InstructionPrinter, out: StringWriter, branch: Instruction) -> None:
    values, operands = printer.values, branch._operands
    out.write(f"indirectbr {values.typed(operands[0])}, [{values.typed_list(operands[1:])}]")


def _landing_pad(printer: InstructionPrinter, out: StringWriter, pad: Instruction) -> None:
    out.write("landingpad " + printer.types.text(pad._type))
    if "cleanup" in pad._flags:
        out.write(_CONTINUATION + "cleanup")
    for clause in pad._operands:
        kind = "filter" if isinstance(clause._type, ArrayType) else "catch"
        out.write(f"{_CONTINUATION}{kind} {printer.values.typed(clause)}")


def _pad(printer: InstructionPrinter, out: StringWriter, pad: Instruction) -> None:
    parent = printer.values.text(pad._operands[0])
    out.write(f"{pad._opcode} within {parent} [{printer.typed_list(pad._operands[1:])}]")


def _catch_switch(printer: InstructionPrinter, out: StringWriter, switch: Instruction) -> None:
    assert isinstance(switch, CatchSwitch)
    values, operands = printer.values, switch._operands
    handlers = operands[1:] if switch.unwinds_to_caller else operands[1:-1]
    unwind = "to caller" if switch.unwinds_to_caller else values.typed(operands[-1])
    parent = values.text(operands[0])
    out.write(f"catchswitch within {parent} [{values.typed_list(handlers)}] unwind {unwind}")


def _pad_return(printer: InstructionPrinter, out: StringWriter, instruction: Instruction) -> None:
    values, operands = printer.values, instruction._operands
    target = values.typed(operands[1]) if len(operands) > 1 else "to caller"
    word = "to" if instruction._opcode == "catchret" else "unwind"
    out.write(f"{instruction._opcode} from {values.text(operands[0])} {word} {target}")


_Speller = Callable[[InstructionPrinter, StringWriter, Instruction], None]
_BY_FORM: Final[dict[str, _Speller]] = {
    "plain": _all_typed,
    "unary": _all_typed,
    "branch": _all_typed,
    "return": _return,
    "binary": _pair,
    "compare": _pair,
    "cast": _cast,
    "access": _access,
    "call": _call,
    "member": _aggregate,
    "pad": _pad,
    "pad_return": _pad_return,
    "va_arg": _va_arg,
    "shuffle": _shuffle,
    "address": _gep,
    "phi": _phi,
    "alloca": _alloca,
    "switch": _switch,
    "indirect_branch": _indirect_branch,
    "landing_pad": _landing_pad,
    "catch_switch": _catch_switch,
}
_SPELLERS: Final = {name: _BY_FORM[kind.form] for name, kind in INSTRUCTIONS.items()}
