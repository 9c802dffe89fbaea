"""The pass `strip-pointer-casts`."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import has_zero_indices, opcode_of
from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.ir.values import User, Value
from bcio.support.strings import quote_name
from bcio.transforms.remarks import emit_remark

_NAME: Final = "strip-pointer-casts"
# With these, how an argument is passed depends on what it points to, or on the value itself.
_CONVENTION_ATTRIBUTES: Final = ("byval", "sret", "inalloca", "preallocated", "byref", "swifterror")


def strip_casts(function: Function) -> bool:
    stripper = _Stripper(function)
    for instruction in function.instructions:
        if isinstance(instruction, Call):
            stripper.call_directly(instruction)
    for instruction in function.instructions:
        stripper.simplify_constants(instruction)
        stripper.shorten(instruction)
    stripper.remove_dead_casts()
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


class _Stripper:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.has_changed = False
        self._constants: dict[Value, Value] = {}
        # DXIL forbids a bitcast from an array to its element, which a GEP may stand for.
        self._keeps_geps = function.module is not None and function.module.triple.startswith("dxil")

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
            source = _cast(source, link.type, link)
            name, link.name = link.name, ""
            source.name = name
        emit_remark("Passed", _NAME, "ChainShortened", link, "shortened a chain of pointer casts")
        link.replace_all_uses_with(source)
        link.erase()
        self.has_changed = True

    def simplify_constants(self, instruction: Instruction) -> None:
        for index, operand in enumerate(instruction.operands):
            if isinstance(operand, ConstantExpr) and self._simplified(operand) is not operand:
                instruction.set_operand(index, self._simplified(operand))
                self.has_changed = True

    def _simplified(self, value: Value) -> Value:
        if not isinstance(value, ConstantExpr):
            return value
        if value not in self._constants:
            result: Value = value.with_operands([self._simplified(each) for each in value.operands])
            source = self.origin(result)
            if source.type is result.type:
                result = source
            elif source is not _renamed(result) and not self._keeps_geps:
                result = ConstantExpr.get("bitcast", result.type, [source])
            self._constants[value] = result
        return self._constants[value]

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
                link._redirect_metadata(source)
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
        if callee.function_type is call.function_type:
            call.set_operand(-1, callee)
        else:
            _replace_call(call, callee)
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


def _cast(value: Value, type: Type, before: Instruction) -> Value:
    if value.type is type:
        return value
    cast = Instruction("bitcast", type, (value,))
    cast.location = before.location
    cast.insert_before(before)
    return cast


def _replace_call(call: Call, callee: Function) -> None:
    arguments = list(call.arguments)
    for index, type in enumerate(callee.function_type.parameters):
        arguments[index] = _cast(arguments[index], type, call)
    needs_cast = callee.function_type.result is not call.type
    following = _start_of_normal_path(call) if call.is_terminator and needs_cast else call
    direct = Call.create(
        callee.function_type, callee, arguments, call.bundles, call.opcode, call.successors
    )
    direct.attributes, direct.calling_convention = call.attributes, call.calling_convention
    direct.tail, direct.flags = call.tail, call.flags
    direct.location, direct.attachments = call.location, call.attachments
    direct.insert_before(call)
    call.replace_all_uses_with(_cast(direct, call.type, following))
    name = call.name
    call.erase()
    direct.name = name


def _start_of_normal_path(invoke: Call) -> Instruction:
    """A place for code that runs only when the invoke returns, and before any phi sees it."""
    block, function, normal = invoke.block, invoke.function, invoke.successors[0]
    assert block is not None and function is not None
    first = normal.first_insertion_point
    if first is not None and first is normal.first and len(normal.predecessors) == 1:
        return first
    bridge = function.add_block(after=block)
    branch = Instruction("br", invoke.context.void, (normal,))
    branch.location = invoke.location
    bridge.append(branch)
    invoke.replace_operand(normal, bridge)
    for phi in normal.phis:
        phi.replace_incoming_block(block, bridge)
    return branch
