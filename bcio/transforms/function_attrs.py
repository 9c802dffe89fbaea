"""`function-attrs`: infer `nounwind`, `norecurse`, memory effects and captures, callees first.

The functions of a cycle of calls are taken as one, so their calls to each other add nothing.
"""

# build: compile

from __future__ import annotations

from bcio.analysis.aliasing import is_constant_memory, is_identified, possible_objects
from bcio.analysis.call_graph import CallGraph
from bcio.analysis.captures import may_be_captured
from bcio.analysis.effects import (
    ANY_ACCESS,
    ARGUMENT_MEMORY,
    INACCESSIBLE_MEMORY,
    OTHER_MEMORY,
    READS,
    WRITES,
    call_access,
    direct_callee,
    has_call_attribute,
    is_debug_call,
    may_read_memory,
    may_throw,
    may_write_memory,
)
from bcio.analysis.linkage import has_exact_definition
from bcio.ir.attributes import Attribute, AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.functions import Argument, Function
from bcio.ir.instructions import Alloca, Instruction, MemoryAccess
from bcio.ir.module import Module
from bcio.ir.types import PointerType
from bcio.ir.values import Value
from bcio.records.generated.attributes import BY_NAME
from bcio.releases import Release
from bcio.releases.generated import spans
from bcio.transforms.remarks import remark_on
from bcio.transforms.utils.attributes import with_memory
from bcio.transforms.utils.signatures import is_optimizable


def infer_attributes(module: Module) -> bool:
    has_changed = False
    for component in CallGraph(module).components():
        group = [each for each in component if is_optimizable(each) and has_exact_definition(each)]
        members = set(group)
        code = [each for function in group for each in function.instructions]
        outer = [each for each in code if not _calls_one_of(each, members)]
        access = _access_of(outer, [each for each in code if _calls_one_of(each, members)])
        promises = [] if any(may_throw(each) for each in outer) else ["nounwind"]
        if len(component) == 1 and not any(_may_call_back(each) for each in code):
            promises.append("norecurse")
        for function in group:
            inferred = _inferred(function, access, promises, module.release)
            if inferred is not function.attributes:
                function.attributes, has_changed = inferred, True
                message = "inferred attributes from the body"
                remark_on(function, "Passed", "function-attrs", "Inferred", message)
    return has_changed


def _inferred(
    function: Function, access: int, promises: list[str], release: Release
) -> AttributeList:
    attributes = function.attributes
    own = attributes.function.add(*[each for each in promises if BY_NAME[each].has(release)])
    # The callee pops or may overwrite such an argument.
    if any("inalloca" in each or "preallocated" in each for each in attributes.parameters):
        access |= ARGUMENT_MEMORY
    access &= own.memory_bits
    if access != own.memory_bits:
        own = with_memory(own, access, release)
    attributes = attributes.with_function(own)
    for argument in function.arguments:
        if not isinstance(argument.type, PointerType):
            continue
        if not access & ARGUMENT_MEMORY & WRITES and "writable" in argument.attributes:
            attributes = attributes.remove_parameter(argument.index, "writable")
        if argument.attributes.captures.to_int() and not may_be_captured(argument):
            if spans.CAPTURES_ATTRIBUTE.has(release):
                kept = Attribute.get(function.context, "captures", 0)
            else:
                kept = Attribute.get(function.context, "nocapture")
            attributes = attributes.add_parameter(argument.index, kept)
    return attributes


def _calls_one_of(instruction: Instruction, members: set[Function]) -> bool:
    return (
        isinstance(instruction, Call)
        and direct_callee(instruction) in members
        and not instruction.bundles
        and not any("byval" in each for each in instruction.attributes.parameters)
    )


def _may_call_back(instruction: Instruction) -> bool:
    if not isinstance(instruction, Call) or is_debug_call(instruction):
        return False
    callee = direct_callee(instruction)
    if callee is None or callee is instruction.function:
        return True
    is_leaf = callee.is_declaration and has_call_attribute(instruction, "nocallback")
    return not is_leaf and "norecurse" not in callee.attributes.function


def _access_of(outer: list[Instruction], inner_calls: list[Instruction]) -> int:
    """What the code does to the memory that its callers can see."""
    access = 0
    for instruction in outer:
        access |= _own_access(instruction)
        if access == ANY_ACCESS:
            return access
    # What is an argument's memory to one function of the cycle may be a global to its caller.
    how = _everywhere(access & ARGUMENT_MEMORY)
    for call in inner_calls:
        assert isinstance(call, Call)
        access |= _through_arguments(call, how)
    return access


def _own_access(instruction: Instruction) -> int:
    if isinstance(instruction, Call):
        callee, access = instruction.callee, call_access(instruction)
        if isinstance(callee, InlineAsm) and "sideeffect" in callee.flags:
            return ANY_ACCESS
        # Other memory may be what an argument of ours points to, if that was captured.
        found = access & ~ARGUMENT_MEMORY | _everywhere(access & OTHER_MEMORY) & ARGUMENT_MEMORY
        return found | _through_arguments(instruction, _everywhere(access & ARGUMENT_MEMORY))
    how = READS * may_read_memory(instruction) | WRITES * may_write_memory(instruction)
    if not isinstance(instruction, MemoryAccess):
        return how
    # An ordered access makes what other threads did visible, and what this one did.
    if instruction.ordering not in ("", "unordered", "monotonic"):
        return ANY_ACCESS
    device = INACCESSIBLE_MEMORY if "volatile" in instruction.flags else 0
    return _through(instruction.pointer, how) | device


def _through_arguments(call: Call, how: int) -> int:
    access = 0
    for argument in call.arguments:
        if how and isinstance(argument.type.scalar, PointerType):
            access |= _through(argument, how)
    return access


def _through(pointer: Value, how: int) -> int:
    objects = possible_objects(pointer)
    places = ARGUMENT_MEMORY | OTHER_MEMORY if objects is None else 0
    for each in objects or []:
        if isinstance(each, Argument):
            places |= ARGUMENT_MEMORY
        elif not isinstance(each, Alloca) and not is_constant_memory(each):
            places |= OTHER_MEMORY if is_identified(each) else ARGUMENT_MEMORY | OTHER_MEMORY
    return places & how


def _everywhere(access: int) -> int:
    """The same reads and writes, of every kind of memory."""
    return (READS if access & READS else 0) | (WRITES if access & WRITES else 0)
