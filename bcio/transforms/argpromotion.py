"""`argpromotion`: where a local function only loads from a pointer, its callers do the loading."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.analysis.aliasing import AliasAnalysis
from bcio.analysis.call_graph import CallGraph
from bcio.analysis.control_flow import predecessor_map
from bcio.analysis.effects import may_throw, may_write_memory, will_return
from bcio.analysis.objects import is_dereferenceable
from bcio.ir.attributes import AttributeList
from bcio.ir.blocks import block_of
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.functions import Argument, Function
from bcio.ir.instructions import GetElementPtr, Instruction, MemoryAccess
from bcio.ir.layout import DataLayout
from bcio.ir.module import Module
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.transforms.remarks import remark_on
from bcio.transforms.utils.attributes import MEMORY_KINDS, VECTOR_WIDTH
from bcio.transforms.utils.erasing import erase_all, module_of, replace_uses
from bcio.transforms.utils.signatures import all_calls, forbid_debugger_calls

# More values than this would cost more to pass than the pointer.
_MAX_PARTS: Final = 2
_MAX_DEPTH: Final = 8
_BPF_MAX_ARGUMENTS: Final = 5
# A caller and a callee that differ in these may pass a value in different registers.
_MACHINE: Final = ("target-cpu", "target-features")


class _Part:
    """A value that is loaded from a fixed offset."""

    def __init__(self, offset: int, type: Type) -> None:
        self.offset, self.type = offset, type
        self.loads: list[MemoryAccess] = []
        self.alignment = 1


def promote_arguments(module: Module) -> bool:
    has_changed = False
    for component in CallGraph(module).components():
        for function in component:
            calls = all_calls(function)
            if calls is None or function.function_type.is_vararg:
                continue
            # A loaded pointer may be promoted in turn, which in a cycle of calls might never end.
            is_recursive = len(component) > 1 or any(call.function is function for call in calls)
            for _ in range(1 if is_recursive else _MAX_DEPTH):
                if not _promote(function, calls):
                    break
                has_changed = True
    return has_changed


def _promote(function: Function, calls: list[Call]) -> bool:
    plans: dict[Argument, list[_Part]] = {}
    to_erase: list[Instruction] = []
    for argument in function.arguments:
        users: list[Instruction] = []
        parts = _parts_of(argument, users) if isinstance(argument.type, PointerType) else None
        if parts is not None and _can_load_early(argument, parts, calls):
            plans[argument] = parts
            to_erase += users
    count = len(function.arguments) + sum([len(parts) - 1 for parts in plans.values()])
    if not plans or (module_of(function).target.family == "bpf" and count > _BPF_MAX_ARGUMENTS):
        return False
    message = "promoted " + ", ".join([f"argument {each.index}" for each in plans])
    remark_on(function, "Passed", "argpromotion", "Promoted", message)
    _rewrite(function, calls, plans, to_erase)
    return True


def _parts_of(argument: Argument, users: list[Instruction]) -> list[_Part] | None:
    """None unless all uses are plain loads at fixed offsets. It fills in `users`."""
    layout = module_of(argument.function).layout
    parts: dict[int, _Part] = {}
    pending: list[tuple[Value, int]] = [(argument, 0)]
    while pending:
        pointer, offset = pending.pop()
        for user in pointer.users:
            if not isinstance(user, Instruction):
                return None
            users.append(user)
            if isinstance(user, MemoryAccess) and user.opcode == "load":
                part = parts.setdefault(offset, _Part(offset, user.type))
                if user.flags or user.ordering or part.type is not user.type:
                    return None
                part.loads.append(user)
            else:
                step = _step(user, layout)
                if step is None:
                    return None
                pending.append((user, offset + step))
    ordered = [parts[offset] for offset in sorted(parts)]
    end = min(parts, default=0)
    for part in ordered:
        if part.offset < end or not part.type.has_fixed_size:
            return None
        end = part.offset + layout.store_size(part.type)
    return ordered if len(ordered) <= _MAX_PARTS else None


def _step(user: Instruction, layout: DataLayout) -> int | None:
    if not isinstance(user.type, PointerType):
        return None
    if isinstance(user, GetElementPtr):
        offset = layout.gep_offset(user.source_type, user.indices)
        return None if offset is None or offset.scaled else offset.constant
    return 0 if user.opcode == "bitcast" else None


def _can_load_early(argument: Argument, parts: list[_Part], calls: list[Call]) -> bool:
    function = argument.function
    if "nest" in argument.attributes or not all(_agree(function, each, parts) for each in calls):
        return False
    layout, certain = module_of(function).layout, _always_run(function)
    for part in parts:
        sure = [each for each in part.loads if each in certain]
        stated = [each.alignment or layout.abi_alignment(part.type) for each in sure or part.loads]
        part.alignment = max(stated) if sure else min(stated)
        need = (part.offset, layout.store_size(part.type), part.alignment)
        if "byval" in argument.attributes:
            # The caller's memory may be less aligned than the copy.
            part.alignment = 1
        if not (
            sure
            or is_dereferenceable(argument, need[0], need[1], need[2], layout)
            or all(
                is_dereferenceable(call.operands[argument.index], need[0], need[1], need[2], layout)
                for call in calls
            )
        ):
            return False
    return not any(_may_change_before(argument, part) for part in parts)


def _agree(function: Function, call: Call, parts: list[_Part]) -> bool:
    caller = call.function
    assert caller is not None
    ours, theirs = function.attributes.function, caller.attributes.function
    if all(part.type.kind in ("integer", "pointer") for part in parts):
        return True
    is_scalar = all(not part.type.subtypes or part.type.kind == "pointer" for part in parts)
    names = list(_MACHINE) if is_scalar else [*_MACHINE, VECTOR_WIDTH]
    return all(ours.string(name) == theirs.string(name) for name in names)


def _always_run(function: Function) -> set[Instruction]:
    found: set[Instruction] = set()
    for instruction in function.entry_block.instructions:
        found.add(instruction)
        if may_throw(instruction) or not will_return(instruction):
            break
    return found


def _may_change_before(argument: Argument, part: _Part) -> bool:
    """Whether anything on a path from the entry to one of the loads may write to the part."""
    function = argument.function
    aliasing, sources = AliasAnalysis(function), function.get_analysis(predecessor_map)
    first = aliasing.location_of(part.loads[0])
    location = aliasing.location(part.loads[0].pointer, first.size)
    seen: set[Instruction] = set()
    pending: list[Instruction | None] = list(part.loads)
    while pending:
        current = pending.pop()
        if current is None or current in seen:
            continue
        seen.add(current)
        if may_write_memory(current) and aliasing.may_modify(current, location):
            return True
        if current.previous is not None:
            pending.append(current.previous)
        else:
            pending += [each.last for each in sources[block_of(current)]]
    return False


def _rewrite(
    function: Function,
    calls: list[Call],
    plans: dict[Argument, list[_Part]],
    to_erase: list[Instruction],
) -> None:
    old = function.arguments
    parts = [part for each in plans.values() for part in each]
    # The new parameters go last, until the loads have given way to them.
    function.change_signature([*range(len(old)), *[part.type for part in parts]])
    values = dict(zip(parts, function.arguments[len(old) :], strict=True))
    replace_uses({load: values[part] for part in parts for load in part.loads})
    erase_all(to_erase)
    order: list[int] = []
    for argument in old:
        for part in plans.get(argument, []):
            values[part].name = argument.name and f"{argument.name}.{part.offset}.val"
        order += (
            [values[p].index for p in plans[argument]] if argument in plans else [argument.index]
        )
    places = [plans.get(argument) for argument in old]
    function.change_signature(order)
    forbid_debugger_calls(function)
    # What was reached through a loaded pointer is now reached through an argument.
    stale = (
        MEMORY_KINDS
        if any(part.type.kind == "pointer" or part.type.subtypes for part in parts)
        else ()
    )
    function.attributes = _refreshed(function.attributes, stale)
    for call in calls:
        builder = Builder(call)
        arguments: list[int | Value] = []
        for index, plan in enumerate(places):
            if plan is None:
                arguments.append(index)
            else:
                arguments += [_load(builder, call.operands[index], part) for part in plan]
        call.change_signature(arguments, function)
        call.attributes = _refreshed(call.attributes, stale)


def _refreshed(attributes: AttributeList, stale: tuple[str, ...]) -> AttributeList:
    # Only the first two parameters may be `sret`, and a local function can do without it.
    for index in range(2, len(attributes.parameters)):
        attributes = attributes.remove_parameter(index, "sret")
    return attributes.remove_function(*stale)


def _load(builder: Builder, pointer: Value, part: _Part) -> Value:
    if part.offset:
        byte = builder.context.i8
        pointer = builder.getelementptr(builder.point_to(pointer, byte), [part.offset], byte)
    return builder.load(builder.point_to(pointer, part.type), part.type, alignment=part.alignment)
