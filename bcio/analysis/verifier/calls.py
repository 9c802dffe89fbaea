"""Calls, invokes and callbrs: their arguments, their attributes, and guaranteed tail calls."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import strip_in_bounds_constant_offsets
from bcio.analysis.verifier.assembly import check_assembly_call
from bcio.analysis.verifier.attributes import check_attribute_list
from bcio.analysis.verifier.bundles import check_bundles
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.control import check_targets
from bcio.analysis.verifier.conventions import check_call_convention
from bcio.analysis.verifier.debug_uses import check_unlocated_call
from bcio.analysis.verifier.intrinsics import check_intrinsic_call
from bcio.analysis.verifier.runtime_intrinsics import STATEPOINT
from bcio.analysis.verifier.signatures import intrinsic_name
from bcio.analysis.verifier.swifterror import is_swifterror
from bcio.analysis.verifier.tail_calls import check_guaranteed_tail_call
from bcio.analysis.verifier.types import check_type, expect_result, points_to
from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca
from bcio.ir.type_rules import result_of
from bcio.ir.types import FunctionType, VectorType
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.releases.generated import spans

_KINDS: Final = INSTRUCTIONS
_TAIL_KINDS: Final = ("tail", "notail", "musttail")
#: The attributes whose rules depend on more of a call than its type.
_CONTEXTUAL: Final = frozenset(
    "denormal_fpenv elementtype immarg inalloca preallocated speculatable swifterror".split()
)


def check_call(checker: Checker, call: Call) -> None:
    callee, type = call._operands[-1], call._function_type
    if not _check_arguments(checker, call):
        return
    expect_result(call._type, result_of(_KINDS[call._opcode], call._operands, type))
    if call._opcode != "call" or len(call._operands) != call._argument_count + 1:
        _check_successors(checker, call)
    if not points_to(callee._type, type):
        checker.fail(f"cannot call {callee._type} as {type}")
    elif isinstance(callee, Function) and callee.is_intrinsic:
        check_intrinsic_call(checker, call, callee)
    else:
        if checker.is_new("called type", type):
            _check_ordinary_type(checker, type)
        if isinstance(callee, InlineAsm):
            check_assembly_call(checker, call, callee)
        elif call._opcode == "callbr":
            checker.fail("`callbr` can only call inline assembly")
        elif call._location is None and isinstance(callee, Function) and callee.value_type is type:
            check_unlocated_call(checker, callee)
    if call._attributes is not checker.context.empty_attribute_list:
        _check_attributes(checker, call)
    if call._calling_convention != "ccc":
        check_call_convention(checker, call)
    if call._bundle_sizes:
        check_bundles(checker, call)
    if call._tail:
        if call._tail not in _TAIL_KINDS or call._opcode != "call":
            checker.fail(f"`{call._opcode}` cannot be marked {call._tail!r}")
        elif call._tail == "musttail":
            check_guaranteed_tail_call(checker, call)


def _check_arguments(checker: Checker, call: Call) -> bool:
    """The result says whether they fit the call's type."""
    type, count, operands = call._function_type, call._argument_count, call._operands
    parameters = type.parameters
    if call._successors_start() >= len(operands):
        checker.fail("the call has no callee")
        return False
    if count != len(parameters) and not (type.is_vararg and count > len(parameters)):
        checker.fail(f"{type} cannot be called with {count} arguments")
        return False
    fits = True
    for index in range(len(parameters)):
        given = operands[index]._type
        if given is not parameters[index]:
            checker.fail(f"argument {index} should have type {parameters[index]}, not {given}")
            fits = False
    return fits


def _check_successors(checker: Checker, call: Call) -> None:
    edges = call._edges()
    check_targets(checker, edges, 0)
    is_right = len(edges) == 0
    if call._opcode == "invoke":
        is_right = len(edges) == 2
        checker.body.exception_handling.append(call)
    elif call._opcode == "callbr":
        is_right = len(edges) > 0
    if not is_right:
        checker.fail(f"`{call._opcode}` cannot have {len(edges)} successors")


def _check_ordinary_type(checker: Checker, type: FunctionType) -> None:
    check_type(checker, type)
    for each in type._subtypes:
        if each.kind in ("metadata", "token"):
            checker.fail(f"only an intrinsic can take or return {each}")
        elif isinstance(each, VectorType) and (
            checker.module.layout.abi_alignment(each) > checker.release.max_alignment
        ):
            message = f"{each} needs too great an alignment to be passed"
            checker.fail(message, when=spans.CHECKS_ARGUMENT_ALIGNMENT)
    if type.result.kind == "x86_amx":
        checker.fail("only an intrinsic can return x86_amx", when=spans.CHECKS_AMX_IN_PROTOTYPES)


def _check_attributes(checker: Checker, call: Call) -> None:
    attributes, type = call._attributes, call._function_type
    if call._argument_count > len(type.parameters):
        given = tuple([argument._type for argument in call.arguments])
        if checker.is_new("attributes", (attributes, type, given)):
            check_attribute_list(checker, attributes, type, given)
        variable = attributes.parameters[len(type.parameters) :]
        # A statepoint passes its arguments on to the function that it wraps.
        if any("sret" in each for each in variable) and not call.callee.name.startswith(STATEPOINT):
            checker.fail("a variable argument cannot be `sret`")
    elif checker.is_new("attributes", (attributes, type)):
        check_attribute_list(checker, attributes, type, type.parameters)
    is_contextual = checker.contextual_attributes.get(attributes)
    if is_contextual is None:
        is_contextual = checker.contextual_attributes[attributes] = _is_contextual(attributes)
    if is_contextual:
        _check_contextual_attributes(checker, call)


def _is_contextual(attributes: AttributeList) -> bool:
    sets = [attributes.function, *attributes.parameters]
    return any(not _CONTEXTUAL.isdisjoint(each._by_key) for each in sets)


def _check_contextual_attributes(checker: Checker, call: Call) -> None:
    callee = call.callee
    function = callee if isinstance(callee, Function) else None
    is_intrinsic = function is not None and function.is_intrinsic
    # LLVM gives an intrinsic that it knows its own attributes, whatever the declaration has.
    name = intrinsic_name(checker, function) if function is not None and is_intrinsic else ""
    declared = checker.context.empty_attribute_list if function is None else function.attributes
    takes_element_types = is_intrinsic or isinstance(callee, InlineAsm)
    own = call._attributes.function
    if "speculatable" in own and not name and "speculatable" not in declared.function:
        checker.fail("a call can be `speculatable` only if its callee is")
    if "denormal_fpenv" in own:
        checker.fail("`denormal_fpenv` does not apply to a call")
    if "preallocated" in own and name != "llvm.call.preallocated.arg":
        checker.fail("only a call to llvm.call.preallocated.arg can be `preallocated`")
    for index, argument in enumerate(call.arguments):
        attributes = call._attributes.parameter(index)
        if "immarg" in attributes and not name and "immarg" not in declared.parameter(index):
            checker.fail("an argument can be `immarg` only if the intrinsic's parameter is")
        is_fixed = index < len(call._function_type.parameters)
        if "elementtype" in attributes and is_fixed and not takes_element_types:
            checker.fail("`elementtype` applies only to intrinsics and inline assembly")
        origin = strip_in_bounds_constant_offsets(argument)
        if "swifterror" in attributes and not is_swifterror(origin):
            checker.fail("a `swifterror` argument must be a `swifterror` alloca or parameter")
        if "inalloca" in attributes and isinstance(origin, Alloca):
            if "inalloca" not in origin._flags:
                checker.fail("an `inalloca` argument must come from an `inalloca` alloca")
        elif "preallocated" in attributes:
            has_bundle = call.get_bundle("preallocated") is not None
            if has_bundle == (call._tail == "musttail"):
                checker.fail("a `preallocated` argument needs either its bundle or `musttail`")
