"""Instructions and debug records as text."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt
from bcio.ir.debug_info import DebugRecord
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
from bcio.ir.metadata import MetadataAsValue
from bcio.ir.module import Module
from bcio.ir.types import ArrayType, PointerType
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.releases import Release
from bcio.text.printer.attributes import AttributePrinter
from bcio.text.printer.comments import call_comment, class_mask_comment
from bcio.text.printer.metadata import MetadataPrinter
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

    def __init__(self, release: Release, module: Module | None) -> None:
        self.release = release
        self.module = module
        self.types = TypePrinter(release)
        self.attributes = AttributePrinter(self.types)
        self.values = ValuePrinter(self.types)
        self.metadata = MetadataPrinter(self.values, module)
        self._program_space = 0 if module is None else module.layout.program_address_space
        self._is_shader = module is not None and module.triple.startswith("dxil")

    def text(self, instruction: Instruction) -> str:
        """The line, without its indentation."""
        text = _SPELLERS.get(instruction._opcode, _all_typed)(self, instruction)
        if instruction._type.kind != "void":
            text = f"{self.values.text(instruction)} = {text}"
        if instruction._location is not None:
            text = f"{text}, !dbg {self.metadata.text(instruction._location)}"
        if instruction._attachments:
            text += self.metadata.attachments(instruction._attachments, ", ")
        if isinstance(instruction, Call) and (self._is_shader or instruction._argument_count == 3):
            text += call_comment(instruction, self.values)
        return text

    def debug_record(self, record: DebugRecord) -> str:
        operands = ", ".join([self.metadata.text(operand) for operand in record.operands])
        return f"#dbg_{record.kind}({operands}, {self.metadata.text(record.location)})"

    def operand(self, value: Value) -> str:
        if isinstance(value, MetadataAsValue):
            return self.metadata.text(value.metadata)
        return self.values.text(value)

    def typed_list(self, values: tuple[Value, ...]) -> str:
        return ", ".join([f"{self.types.text(each._type)} {self.operand(each)}" for each in values])

    def code_space(self, pointer: Value) -> str:
        """The address space of a function, where the data layout does not make it plain."""
        type = pointer._type
        space = type.address_space if isinstance(type, PointerType) else 0
        is_shown = self.release.has_function_address_spaces and (space or self._program_space)
        return f" addrspace({space})" if is_shown else ""


def _head(instruction: Instruction) -> str:
    flags = instruction._flags
    return (
        instruction._opcode + flags_text(instruction._opcode, flags)
        if flags
        else instruction._opcode
    )


def _all_typed(printer: InstructionPrinter, instruction: Instruction) -> str:
    if not instruction._operands:
        return _head(instruction)
    return f"{_head(instruction)} {printer.values.typed_list(instruction._operands)}"


def _return(printer: InstructionPrinter, instruction: Instruction) -> str:
    return _all_typed(printer, instruction) if instruction._operands else "ret void"


def _pair(printer: InstructionPrinter, instruction: Instruction) -> str:
    values, operands = printer.values, instruction._operands
    head = _head(instruction)
    if isinstance(instruction, Compare):
        head = f"{head} {instruction._predicate}"
    return f"{head} {values.typed(operands[0])}, {values.text(operands[1])}"


def _cast(printer: InstructionPrinter, instruction: Instruction) -> str:
    source = printer.values.typed(instruction._operands[0])
    return f"{_head(instruction)} {source} to {printer.types.text(instruction._type)}"


def _va_arg(printer: InstructionPrinter, instruction: Instruction) -> str:
    return f"{_all_typed(printer, instruction)}, {printer.types.text(instruction._type)}"


def _shuffle(printer: InstructionPrinter, instruction: Instruction) -> str:
    values, operands = printer.values, instruction._operands
    mask = values.shuffle_mask(operands[2])
    return f"{_head(instruction)} {values.typed_list(operands[:2])}, {mask}"


def _aggregate(printer: InstructionPrinter, instruction: Instruction) -> str:
    assert isinstance(instruction, AggregateAccess)
    return _all_typed(printer, instruction) + "".join([f", {at}" for at in instruction.indices])


def _gep(printer: InstructionPrinter, instruction: Instruction) -> str:
    assert isinstance(instruction, GetElementPtr)
    source = printer.types.text(instruction._source_type)
    return f"{_head(instruction)} {source}, {printer.values.typed_list(instruction._operands)}"


def _phi(printer: InstructionPrinter, instruction: Instruction) -> str:
    assert isinstance(instruction, Phi)
    values, blocks = printer.values, instruction._blocks
    pairs = [
        f"[ {values.text(value)}, {values.text(blocks[at])} ]"
        for at, value in enumerate(instruction._operands)
    ]
    return f"{_head(instruction)} {printer.types.text(instruction._type)} {', '.join(pairs)}"


def _alloca(printer: InstructionPrinter, instruction: Instruction) -> str:
    assert isinstance(instruction, Alloca)
    text = f"{_head(instruction)} {printer.types.text(instruction._allocated_type)}"
    count, type = instruction.count, instruction._type
    if not (isinstance(count, ConstantInt) and count.value == 1 and count.width == 32):
        text += ", " + printer.values.typed(count)
    if instruction._alignment:
        text += f", align {instruction._alignment}"
    if isinstance(type, PointerType) and type.address_space:
        text += f", addrspace({type.address_space})"
    return text


def _access(printer: InstructionPrinter, access: Instruction) -> str:
    assert isinstance(access, MemoryAccess)
    opcode = access._opcode
    head: str = opcode
    if access._ordering and opcode in ("load", "store"):
        head += " atomic"
    if access._flags:
        head += flags_text(opcode, access._flags)
    operands = printer.values.typed_list(access._operands)
    if opcode == "load":
        text = f"{head} {printer.types.text(access._type)}, {operands}"
    elif opcode == "atomicrmw":
        text = f"{head} {access.operation} {operands}"
    else:
        text = f"{head} {operands}" if operands else head
    if access._ordering:
        text += _synchronisation(printer, access)
    return f"{text}, align {access._alignment}" if access._alignment else text


def _synchronisation(printer: InstructionPrinter, access: MemoryAccess) -> str:
    scope = access._sync_scope
    if scope and printer.release.has_named_sync_scopes:
        scope = f"syncscope({printer.types.quoted(scope)})"
    return "".join([" " + w for w in (scope, access._ordering, access.failure_ordering) if w])


def _call(printer: InstructionPrinter, call: Instruction) -> str:
    assert isinstance(call, Call)
    types, attributes, operands = printer.types, printer.attributes, call._operands
    callee, lists = operands[-1], call._attributes
    head = f"{call._tail} {_head(call)}" if call._tail else _head(call)
    head += convention_text(call._calling_convention, printer.release)
    head += attributes.spaced(lists.result)
    if call._opcode != "callbr":
        head += printer.code_space(callee)
    arguments = []
    for at in range(call._argument_count):
        argument = operands[at]
        marks = attributes.spaced(lists.parameters[at]) if at < len(lists.parameters) else ""
        arguments.append(f"{types.text(argument._type)}{marks} {printer.operand(argument)}")
    if len(arguments) == 2 and callee._name.startswith("llvm.is.fpclass"):
        arguments[1] = class_mask_comment(operands[1], printer.release) + arguments[1]
    if call._tail == "musttail" and _forwards_varargs(call):
        is_bare = not arguments and not printer.release.prints_lone_ellipsis
        arguments.append(", ..." if is_bare else "...")
    type = types.text(call._function_type if call._function_type.is_vararg else call._type)
    group = attributes.group(lists.function)
    text = f"{head} {type} {printer.values.text(callee)}({', '.join(arguments)}){group}"
    if call._bundle_sizes:
        bundles = [f"{types.quoted(b.tag)}({printer.typed_list(b.inputs)})" for b in call.bundles]
        text += f" [ {', '.join(bundles)} ]"
    return text if call._opcode == "call" else text + _call_successors(printer, call)


def _forwards_varargs(call: Call) -> bool:
    function = call.function
    return function is not None and function.function_type.is_vararg


def _call_successors(printer: InstructionPrinter, call: Call) -> str:
    edges = call._edges()
    rest = printer.values.typed_list(edges[1:])
    others = f"unwind {rest}" if call._opcode == "invoke" else f"[{rest}]"
    return f"{_CONTINUATION}to {printer.values.typed(edges[0])} {others}"


def _switch(printer: InstructionPrinter, instruction: Instruction) -> str:
    values, operands = printer.values, instruction._operands
    cases = [
        f"\n    {values.typed(operands[at])}, {values.typed(operands[at + 1])}"
        for at in range(2, len(operands), 2)
    ]
    return f"switch {values.typed_list(operands[:2])} [{''.join(cases)}\n  ]"


def _indirect_branch(printer: InstructionPrinter, instruction: Instruction) -> str:
    values, operands = printer.values, instruction._operands
    return f"indirectbr {values.typed(operands[0])}, [{values.typed_list(operands[1:])}]"


def _landing_pad(printer: InstructionPrinter, instruction: Instruction) -> str:
    lines = ["landingpad " + printer.types.text(instruction._type)]
    if "cleanup" in instruction._flags:
        lines.append("cleanup")
    for clause in instruction._operands:
        kind = "filter" if isinstance(clause._type, ArrayType) else "catch"
        lines.append(f"{kind} {printer.values.typed(clause)}")
    return _CONTINUATION.join(lines)


def _pad(printer: InstructionPrinter, instruction: Instruction) -> str:
    operands = instruction._operands
    parent = printer.values.text(operands[0])
    return f"{instruction._opcode} within {parent} [{printer.typed_list(operands[1:])}]"


def _catch_switch(printer: InstructionPrinter, instruction: Instruction) -> str:
    assert isinstance(instruction, CatchSwitch)
    values, operands = printer.values, instruction._operands
    handlers = operands[1:] if instruction.unwinds_to_caller else operands[1:-1]
    unwind = "to caller" if instruction.unwinds_to_caller else values.typed(operands[-1])
    parent = values.text(operands[0])
    return f"catchswitch within {parent} [{values.typed_list(handlers)}] unwind {unwind}"


def _pad_return(printer: InstructionPrinter, instruction: Instruction) -> str:
    values, operands = printer.values, instruction._operands
    target = values.typed(operands[1]) if len(operands) > 1 else "to caller"
    word = "to" if instruction._opcode == "catchret" else "unwind"
    return f"{instruction._opcode} from {values.text(operands[0])} {word} {target}"


_Speller = Callable[[InstructionPrinter, Instruction], str]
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
