"""The pass `strip-pointer-casts`."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import has_zero_indices, opcode_of
from bcio.errors import IRError
from bcio.ir.attributes import AttributeList
from bcio.ir.builder import Builder
from bcio.ir.call_locations import ensure_location
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.mapping import ValueMapper
from bcio.ir.signatures import cast_call
from bcio.ir.types import FunctionType, PointerType
from bcio.ir.values import User, Value
from bcio.support.strings import quote_name
from bcio.transforms.remarks import emit_remark

_NAME: Final = "strip-pointer-casts"
# With these, how an argument is passed depends on what it points to, or on the value itself.
_CONVENTION_ATTRIBUTES: Final = ("byval", "sret", "inalloca", "preallocated", "byref", "swifterror")


def strip_casts(function: Function) -> bool:
    stripper = _Stripper(function)
    calls = [(each, each.callee) for each in function.instructions if isinstance(each, Call)]
    for call, _ in calls:
        stripper.call_directly(call)
    for instruction in function.instructions:
        stripper.simplify_constants(instruction)
        stripper.shorten(instruction)
    stripper.remove_dead_casts()
    for call, callee in calls:
        if call.callee is not callee:
            ensure_location(call)
    return stripper.has_changed


def _renamed(value: Value) -> Value | None:
    """The pointer that `value` is a bitcast or an all-zero GEP of."""
    if not isinstance(value, User) or not isinstance(value.type, PointerType):
        return None
    opcode = opcode_of(value)
    is_gep = opcode == "getelementptr" and has_zero_indices(value)
    if not (is_gep or opcode == "bitcast") or (isinstance(value, ConstantExpr) and value.in_range):
        return None
    source = value.operands[0]
    return source if isinstance(source.type, PointerType) else None


class _Stripper(ValueMapper):
    def __init__(self, function: Function) -> None:
        if function.module is None:
            raise IRError(f"{function!r} is not in a module")
        super().__init__(function.module)
        self.function = function
        self.has_changed = False
        # DXIL forbids a bitcast from an array to its element, which a GEP may stand for.
        self._keeps_geps = self.module.target.family == "dxil"

    def origin(self, value: Value) -> Value:
        """Where the chain that ends in `value` begins; `value` itself if it runs in a circle."""
        seen = {value}
        current = value
        while (source := _renamed(current)) is not None:
            if source in seen:
                return value
            seen.add(source)
            current = source
        return current

    def shorten(self, link: Instruction) -> None:
        source = self.origin(link)
        if source is link or not link.is_used:
            return
        if source.type is not link.type:
            if source is link.operands[0] or self._keeps_geps:
                return
            source = Builder(link).bitcast(source, link.type)
            name, link.name = link.name, ""
            source.name = name
        emit_remark("Passed", _NAME, "ChainShortened", link, "shortened a chain of pointer casts")
        link.replace_all_uses_with(source)
        link.erase()
        self.has_changed = True

    def simplify_constants(self, instruction: Instruction) -> None:
        for index, operand in enumerate(instruction.operands):
            if isinstance(operand, ConstantExpr) and self.map_value(operand) is not operand:
                instruction.set_operand(index, self.map_value(operand))
                self.has_changed = True

    def substitute_value(self, value: Value) -> Value | None:
        return None if isinstance(value, ConstantExpr) else value

    def finish_constant(self, constant: Constant) -> Value:
        source = self.origin(constant)
        if source.type is constant.type:
            return source
        if source is _renamed(constant) or self._keeps_geps:
            return constant
        return ConstantExpr.get("bitcast", constant.type, [source])

    def remove_dead_casts(self) -> None:
        pending: list[Value] = list(self.function.instructions)
        while pending:
            link = pending.pop()
            source = _renamed(link)
            if (
                source is not None
                and isinstance(link, Instruction)
                and link.block
                and not link.is_used
            ):
                # To a debugger, the source is the same address.
                link.replace_in_metadata(source)
                link.erase()
                pending.append(source)
                self.has_changed = True

    def call_directly(self, call: Call) -> None:
        callee = self.origin(call.callee)
        if callee is call.callee or not isinstance(callee, Function):
            return
        name = quote_name(callee.name)
        obstacle = _obstacle(call, callee)
        if obstacle:
            emit_remark("Missed", _NAME, "CallKept", call, f"@{name} stays cast, since {obstacle}")
            return
        emit_remark("Passed", _NAME, "CallMadeDirect", call, f"@{name} is now called directly")
        cast_call(call, callee)
        self.has_changed = True


def _obstacle(call: Call, callee: Function) -> str:
    """Why the call cannot be made direct, or nothing."""
    written, real = call.function_type, callee.function_type
    if written is real:
        return ""
    if not _differ_only_in_pointees(written, real) or callee.is_intrinsic:
        return "it is called with another signature"
    if call.tail == "musttail":
        return "the call is musttail"
    if call.calling_convention != callee.calling_convention:
        return "it is called with another calling convention"
    for name in _CONVENTION_ATTRIBUTES:
        if _has_on_parameter(call.attributes, name) or _has_on_parameter(callee.attributes, name):
            return f"an argument is {name}"
    caller = call.function
    if (
        call.location is None
        and caller
        and caller.get_metadata("dbg")
        and callee.get_metadata("dbg")
    ):
        return "a direct call would need a source location"
    return ""


def _has_on_parameter(attributes: AttributeList, name: str) -> bool:
    return any(name in parameter for parameter in attributes.parameters)


def _differ_only_in_pointees(first: FunctionType, second: FunctionType) -> bool:
    if first.is_vararg != second.is_vararg or len(first.subtypes) != len(second.subtypes):
        return False
    return all(
        a is b
        or (
            isinstance(a, PointerType)
            and isinstance(b, PointerType)
            and a.address_space == b.address_space
        )
        for a, b in zip(first.subtypes, second.subtypes, strict=True)
    )
