"""Where variables are: calls to `llvm.dbg.*`, or debug records.

Calls become records first, so that the other steps see one form, and calls again at the end.
"""

# build: compile

from __future__ import annotations

from functools import cache, partial
from typing import Final

from bcio.intrinsics.declare import declare_intrinsic
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantUndef
from bcio.ir.debug_info import DebugRecord, DIExpression, DILocation
from bcio.ir.functions import Argument, Function
from bcio.ir.instructions import Alloca
from bcio.ir.metadata import DIArgList, MDNode, Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.debug.expressions import (
    ARGUMENT,
    DEREF,
    Operation,
    elements_for,
    fragment_of,
    operations_of,
)

_PREFIX: Final = "llvm.dbg."
_OPERAND_COUNTS: Final = {"value": 3, "declare": 3, "addr": 3, "assign": 6, "label": 1}
_LOST_PLACE: Final = "debug info: where a variable is, at one point"


def lift_calls(conversion: Conversion) -> None:
    kinds: dict[Value, str] = {
        function: function.name.removeprefix(_PREFIX)
        for function in conversion.module.functions
        if function.is_intrinsic and function.name.removeprefix(_PREFIX) in _OPERAND_COUNTS
    }
    if not kinds:
        return
    records: list[DebugRecord] = []
    for instruction in conversion.instructions():
        if isinstance(instruction, Call) and instruction.callee in kinds:
            records += [*instruction.debug_records, *_lift(conversion, instruction, kinds)]
            instruction.debug_records = ()
            instruction.erase()
        elif records:
            instruction.debug_records = (*records, *instruction.debug_records)
            records = []
    for function in kinds:
        if isinstance(function, Function) and not function.is_used:
            function.erase()


def _lift(conversion: Conversion, call: Call, kinds: dict[Value, str]) -> list[DebugRecord]:
    kind = kinds[call.callee]
    operands = [each.metadata for each in call.arguments if isinstance(each, MetadataAsValue)]
    has_offset = any(isinstance(each, Constant) and not each.is_null for each in call.arguments)
    if call.location is None or len(operands) != _OPERAND_COUNTS[kind]:
        conversion.losses.add(_LOST_PLACE)
        return []
    if has_offset:
        conversion.losses.add(_LOST_PLACE)
        operands[0] = _nowhere(conversion, operands[0])
    return [DebugRecord(kind, tuple(operands), call.location)]


def convert_records(conversion: Conversion) -> None:
    for function in conversion.visit(conversion.module.functions):
        if conversion.lacks(spans.ASSIGNMENT_TRACKING):
            _untrack_assignments(conversion, function)
        for instruction in function.instructions:
            if instruction.debug_records:
                kept = [each for each in instruction.debug_records if _convert(conversion, each)]
                instruction.debug_records = tuple(kept)


def _operations(conversion: Conversion, expression: Metadata) -> list[Operation]:
    elements = expression.elements if isinstance(expression, DIExpression) else ()
    return operations_of(elements, conversion.source)


def _convert(conversion: Conversion, record: DebugRecord) -> bool:
    """The result says whether to keep the record."""
    if record.kind == "label":
        is_lost = conversion.lacks(spans.COMPILED_DEBUG_LABELS)
        conversion.losses.add("debug info: where a label is", is_lost)
        return not is_lost
    value, variable, expression, *rest = record.operands
    operations = _operations(conversion, expression)
    fragment = fragment_of(operations)
    if record.kind == "addr" and conversion.lacks(spans.DEBUG_ADDRESSES):
        record.kind = "value"
        operations.insert(len(operations) - len(fragment), (DEREF,))
    address = value.value if isinstance(value, ValueAsMetadata) else None
    if record.kind == "declare" and isinstance(address, Argument):
        # An argument that is itself the variable's address once came with a `deref`.
        if conversion.gains(spans.STACK_EXPRESSIONS) and operations[:1] == [(DEREF,)]:
            del operations[0]
        elif conversion.loses(spans.STACK_EXPRESSIONS) and "byval" not in address.attributes:
            operations.insert(0, (DEREF,))
    if isinstance(value, DIArgList) and conversion.lacks(spans.ARGUMENT_LISTS):
        if len(value.arguments) == 1 and operations[:1] == [(ARGUMENT, 0)]:
            value, operations = value.arguments[0], operations[1:]
        elif not any(operation[0] == ARGUMENT for operation in operations):
            value = _nowhere(conversion, value)
    elements = elements_for(operations, conversion.target)
    if elements is None or (
        record.kind == "declare_value" and conversion.lacks(spans.DECLARED_VALUES)
    ):
        conversion.losses.add(_LOST_PLACE)
        # The variable stays, but the value that it had before must not seem to last.
        record.kind, rest = "value", []
        value, elements = _nowhere(conversion, value), elements_for(fragment, conversion.target)
    if rest and elements_for(_operations(conversion, rest[2]), conversion.target) is None:
        rest[1:] = _nowhere(conversion, rest[1]), DIExpression.of(conversion.context)
    record.operands = (value, variable, DIExpression.of(conversion.context, elements or ()), *rest)
    return True


def _nowhere(conversion: Conversion, old: Metadata) -> Metadata:
    type = old.value.type if isinstance(old, ValueAsMetadata) else conversion.context.i1
    return ValueAsMetadata.get(ConstantUndef.get(type))


def _untrack_assignments(conversion: Conversion, function: Function) -> None:
    """A variable that still has its `alloca` lives there. Otherwise each assignment is a value."""
    allocas = {
        instruction.get_metadata("DIAssignID"): instruction
        for instruction in function.instructions
        if isinstance(instruction, Alloca)
    }
    holders = [each for each in function.instructions if each.debug_records]
    assignments = [each for at in holders for each in at.debug_records if each.kind == "assign"]
    homes: dict[object, list[range]] = {}
    for record in assignments:
        conversion.losses.add("debug info: assignment tracking")
        link, address, of_address = record.operands[3:]
        alloca = allocas.get(link) if isinstance(link, MDNode) else None
        if isinstance(address, ValueAsMetadata) and address.value is alloca:
            fragment = fragment_of(_operations(conversion, record.operands[2]))
            elements = [n for op in (*_operations(conversion, of_address), *fragment) for n in op]
            homes.setdefault(_instance(record), []).append(_bits(conversion, record))
            record.kind = "declare"
            record.operands = (
                address,
                record.variable,
                DIExpression.of(function.context, elements),
            )
    for holder in holders if assignments else ():
        kept = []
        for record in holder.debug_records:
            if record.kind in ("assign", "value") and _instance(record) in homes:
                bits = _bits(conversion, record)
                places = homes[_instance(record)]
                if any(bits.start < home.stop and home.start < bits.stop for home in places):
                    continue
            if record.kind == "assign":
                record.kind, record.operands = "value", record.operands[:3]
            kept.append(record)
        holder.debug_records = tuple(kept)


def _instance(record: DebugRecord) -> object:
    """Each inlined copy of a variable is one of its own."""
    location = record.location
    return record.variable, location.inlined_at if isinstance(location, DILocation) else None


def _bits(conversion: Conversion, record: DebugRecord) -> range:
    for _, start, size in fragment_of(_operations(conversion, record.operands[2])):
        return range(start, start + size)
    return range(1 << 64)


def lower_records(conversion: Conversion) -> None:
    if conversion.target.has_debug_records:
        return
    context, has_offsets = conversion.context, not conversion.lacks(spans.DEBUG_VALUE_OFFSETS)
    declared = cache(partial(declare_intrinsic, conversion.module))
    for instruction in conversion.instructions():
        records, instruction.debug_records = instruction.debug_records, ()
        for record in records:
            arguments: list[Value] = [MetadataAsValue(context, each) for each in record.operands]
            if record.kind == "value" and has_offsets:
                arguments.insert(1, Constant.null(context.i64))
            callee = declared(_PREFIX + record.kind)
            call = Call.create(callee.function_type, callee, arguments)
            call.set_metadata("dbg", record.location)
            call.insert_before(instruction)
