"""The metadata attached to instructions and globals: where each kind may stand, and its form."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts_and_aliases
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.debug_uses import (
    check_assignment_id,
    check_global_debug_info,
    check_location,
)
from bcio.analysis.verifier.tbaa import check_access_tag
from bcio.analysis.verifier.types import is_power_of_two
from bcio.ir.constants import Constant, ConstantFloat
from bcio.ir.debug_info import DILocation
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalObject, GlobalValue
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, ValueAsMetadata, integer_in
from bcio.ir.operand_rules import opcodes_of
from bcio.ir.result_types import takes_fast_math
from bcio.ir.types import IntegerType, PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.releases.span import Span

_CALLS: Final = tuple(opcodes_of("call"))
_ACCESSES: Final = tuple(opcodes_of("access") - {"fence"})
_KINDS: Final = keywords.METADATA_KIND.by_name
#: The opcodes that a kind may stand on.
_PLACES: Final[dict[str, tuple[str, ...]]] = {
    "range": ("load", "call", "invoke"),
    "nonnull": ("load",),
    "align": ("load",),
    "dereferenceable": ("load", "inttoptr"),
    "dereferenceable_or_null": ("load", "inttoptr"),
    "invariant.group": ("load", "store"),
    "memprof": _CALLS,
    "callsite": _CALLS,
    "mmra": (*_ACCESSES, *_CALLS, "fence"),
    "noalias.addrspace": (*_ACCESSES, "call"),
    "callee_type": _CALLS,
    "alloc_token": _CALLS,
    "captures": ("store",),
    "nofree": ("inttoptr",),
}
#: A kind's place and form are checked by every release that has the kind, but for these.
_POINTER_FACTS: Final = dict.fromkeys(
    ["align", "dereferenceable", "dereferenceable_or_null"], spans.CHECKS_POINTER_METADATA
)
_CHECKS_PLACE: Final[dict[str, Span]] = {
    **_KINDS,
    **_POINTER_FACTS,
    "invariant.group": spans.CHECKS_INVARIANT_GROUPS,
}
_CHECKS_FORM: Final[dict[str, Span]] = {
    **_KINDS,
    **_POINTER_FACTS,
    "fpmath": spans.CHECKS_ACCURACY,
    "llvm.access.group": spans.CHECKS_ACCESS_GROUPS,
    "nonnull": spans.CHECKS_NONNULL_IS_EMPTY,
}
_ON_POINTERS: Final = frozenset(["nonnull", "align", "dereferenceable", "dereferenceable_or_null"])
_WITH_TBAA: Final = (*_ACCESSES, "call", "va_arg")
#: The kinds that go, or lose their debug nodes, when debug info is stripped.
_STRIPPED: Final = frozenset(["dbg", "llvm.loop", "heapallocsite", "DIAssignID"])
#: How many branch weights an instruction may have, where that is not its number of successors.
_WEIGHT_COUNTS: Final[dict[str, tuple[int, ...]]] = {"call": (1,), "invoke": (1, 2), "select": (2,)}
_ENTRY_COUNTS: Final = ("function_entry_count", "synthetic_function_entry_count")


def check_instruction_attachments(checker: Checker, instruction: Instruction) -> None:
    for kind, node in instruction._attachments:
        if checker.is_new(kind, node):
            _check_node(checker, kind, node)
        place = _PLACES.get(kind)
        if place is not None and instruction._opcode not in place:
            checker.fail(f"`{instruction._opcode}` cannot have !{kind}", when=_CHECKS_PLACE[kind])
        elif kind in _ON_POINTERS and not isinstance(instruction._type, PointerType):
            checker.fail(f"!{kind} applies only to a pointer", when=_CHECKS_PLACE[kind])
        else:
            rule = _INSTRUCTION_RULES.get(kind)
            if rule is not None:
                rule(checker, instruction, node)


def _check_node(checker: Checker, kind: str, node: MDNode) -> None:
    if kind in _STRIPPED:
        checker.debug_nodes.append(node)
        return
    is_checked = spans.CHECKS_INSIDE_ATTACHMENTS.has(checker.release)
    (checker.lasting_nodes if is_checked else checker.debug_nodes).append(node)
    if any(isinstance(operand, DILocation) for operand in node._operands):
        checker.fail(f"!{kind} cannot hold a DILocation", when=spans.CHECKS_INSIDE_ATTACHMENTS)
    form = _FORMS.get(kind)
    if form is not None and not form[1](node):
        checker.fail(f"!{kind} must hold {form[0]}", node, when=_CHECKS_FORM[kind])
    elif kind == "alias.scope" or kind == "noalias":
        check_scope_list(checker, node)
    elif kind == "tbaa":
        check_access_tag(checker, node)


# The form of a node, whatever it is attached to


def _sole_value(node: MDNode) -> Value | None:
    operand = node._operands[0] if len(node._operands) == 1 else None
    return operand.value if isinstance(operand, ValueAsMetadata) else None


def _sole_number(node: MDNode, width: int) -> int:
    """-1 if the node is not one integer of that width."""
    number = integer_in(node._operands[0]) if len(node._operands) == 1 else None
    return number.unsigned if number is not None and number.width == width else -1


def _is_accuracy(node: MDNode) -> bool:
    value = _sole_value(node)
    is_float = isinstance(value, ConstantFloat) and value._type.kind == "float"
    return is_float and isinstance(value, ConstantFloat) and 0 < value.value < float("inf")


def _is_strings(metadata: Metadata | None) -> bool:
    return isinstance(metadata, MDTuple) and all(
        isinstance(operand, MDString) for operand in metadata._operands
    )


def _is_annotation(node: MDNode) -> bool:
    operands = node._operands
    return len(operands) > 0 and all(
        isinstance(operand, MDString) or _is_strings(operand) for operand in operands
    )


def _is_call_stack(metadata: Metadata | None) -> bool:
    frames = metadata._operands if isinstance(metadata, MDNode) else ()
    return len(frames) > 0 and all(integer_in(frame) is not None for frame in frames)


def _is_memory_profile(node: MDNode) -> bool:
    return len(node._operands) > 0 and all(
        isinstance(block, MDNode)
        and len(block._operands) >= 2
        and _is_call_stack(block._operands[0])
        and isinstance(block._operands[1], MDString)
        for block in node._operands
    )


def _is_access_group(metadata: Metadata | None) -> bool:
    return isinstance(metadata, MDNode) and metadata._is_distinct and not metadata._operands


def _is_access_groups(node: MDNode) -> bool:
    return all(_is_access_group(operand) for operand in node._operands)


def _is_tag(metadata: Metadata | None) -> bool:
    return isinstance(metadata, MDNode) and len(metadata._operands) == 2 and _is_strings(metadata)


def _is_tags(node: MDNode) -> bool:
    return _is_tag(node) or all(_is_tag(operand) for operand in node._operands)


#: What a node must hold, in words and as a test.
_FORMS: Final[dict[str, tuple[str, Callable[[MDNode], bool]]]] = {
    "nonnull": ("nothing", lambda node: not node._operands),
    "align": ("one i64, a power of two", lambda node: is_power_of_two(_sole_number(node, 64))),
    "dereferenceable": ("one i64", lambda node: _sole_number(node, 64) >= 0),
    "dereferenceable_or_null": ("one i64", lambda node: _sole_number(node, 64) >= 0),
    "fpmath": ("one positive float", _is_accuracy),
    "annotation": ("strings, or tuples of them", _is_annotation),
    "callsite": ("the integers of a call stack", _is_call_stack),
    "memprof": ("nodes of a call stack and a string", _is_memory_profile),
    "llvm.access.group": ("distinct empty nodes", _is_access_groups),
    "mmra": ("a pair of strings, or such pairs", _is_tags),
}


def check_scope_list(checker: Checker, scopes: MDNode) -> None:
    for scope in scopes._operands:
        if not isinstance(scope, MDNode) or not _is_named(scope, 2):
            checker.fail(
                "an alias scope must hold its identity, a domain and maybe a name",
                scope,
                when=spans.CHECKS_ALIAS_SCOPES,
            )
            continue
        domain = scope._operands[1]
        if not isinstance(domain, MDNode) or not _is_named(domain, 1):
            checker.fail(
                "the domain of a scope must hold its identity and maybe a name",
                scope,
                when=spans.CHECKS_ALIAS_SCOPES,
            )


def _is_named(node: MDNode, length: int) -> bool:
    """Whether it has `length` operands, the first itself or a string, and then at most a string."""
    operands = node._operands
    return (
        length <= len(operands) <= length + 1
        and (operands[0] is node or isinstance(operands[0], MDString))
        and (len(operands) == length or isinstance(operands[length], MDString))
    )


# What depends on the instruction


def _range(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    type = instruction._type
    if isinstance(type, VectorType) and spans.RANGES_ON_VECTORS.has(checker.release):
        type = type.element
    if checker.is_new("range of", (node, type)):
        _check_ranges(checker, node, type, may_be_full=False)


def _address_spaces(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if _KINDS["noalias.addrspace"].has(checker.release):
        _check_ranges(checker, node, checker.context.i32, may_be_full=False)


def _check_ranges(checker: Checker, node: MDNode, type: Type, may_be_full: bool) -> None:
    numbers = [integer_in(operand) for operand in node._operands]
    bounds = [each.signed for each in numbers if each is not None and each._type is type]
    if (
        not isinstance(type, IntegerType)
        or not bounds
        or len(bounds) != len(numbers)
        or len(bounds) % 2
    ):
        checker.fail(f"the ranges must be pairs of {type}", node)
        return
    if may_be_full and bounds == [-1, -1]:
        return
    # Counted from the first bound, with wrapping, each must lie beyond the one before.
    distances = [(bound - bounds[0]) % (1 << type.width) for bound in bounds]
    if distances != sorted(set(distances)) or bounds[::2] != sorted(bounds[::2]):
        checker.fail("the ranges must be in order, and neither be empty nor touch", node)


def _accuracy(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if not takes_fast_math(instruction._type):
        checker.fail("!fpmath applies only to a floating-point result")


def _access_tag(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if instruction._opcode not in _WITH_TBAA:
        checker.tolerate(f"`{instruction._opcode}` cannot have !tbaa", unless=spans.EARLY_VERIFIERS)


def _profile(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    operands = node._operands
    name = operands[0] if operands else None
    if not isinstance(name, MDString):
        checker.fail("!prof must begin with a string", node, when=spans.CHECKS_BRANCH_WEIGHTS)
    elif name.value == "branch_weights":
        # A second string says where the weights came from.
        weights = operands[2 if len(operands) > 1 and isinstance(operands[1], MDString) else 1 :]
        counts = _WEIGHT_COUNTS.get(instruction._opcode) or (len(instruction.successors),)
        if len(weights) not in counts or not weights:
            checker.tolerate(
                f"`{instruction._opcode}` cannot have {len(weights)} weights",
                when=spans.CHECKS_BRANCH_WEIGHTS,
            )
        elif any(integer_in(weight) is None for weight in weights):
            checker.fail("branch weights must be integers", node, when=spans.CHECKS_BRANCH_WEIGHTS)


def _loop(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    for operand in node._operands:
        if isinstance(operand, DILocation):
            check_location(checker, operand)


def _not_a_location(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    checker.fail_debug("the !dbg of an instruction must be a DILocation", node)


_INSTRUCTION_RULES: Final[dict[str, Callable[[Checker, Instruction, MDNode], None]]] = {
    "dbg": _not_a_location,
    "DIAssignID": check_assignment_id,
    "fpmath": _accuracy,
    "llvm.loop": _loop,
    "noalias.addrspace": _address_spaces,
    "prof": _profile,
    "range": _range,
    "tbaa": _access_tag,
}


# Globals


def check_global_attachments(checker: Checker, value: GlobalObject) -> None:
    seen: set[str] = set()
    for kind, node in value._attachments:
        (checker.debug_nodes if kind == "dbg" else checker.lasting_nodes).append(node)
        if kind == "dbg":
            check_global_debug_info(checker, value, node, is_repeated=kind in seen)
        elif kind == "associated":
            _check_association(checker, value, node)
        elif kind == "absolute_symbol" and spans.CHECKS_ABSOLUTE_SYMBOLS.has(checker.release):
            width = checker.module.layout.pointer_bits(value.address_space)
            _check_ranges(checker, node, IntegerType.get(checker.context, width), may_be_full=True)
        elif kind == "prof" and isinstance(value, Function):
            if kind in seen or value.is_declaration or not _is_entry_count(node):
                checker.fail("only a definition can have !prof: one, with its entry count", node)
        elif kind == "kcfi_type" and isinstance(value, Function):
            is_repeated = kind in seen and not value.is_declaration
            if is_repeated or _sole_number(node, 32) < 0:
                checker.fail(
                    "a function can have one !kcfi_type, which holds an i32",
                    node,
                    when=_KINDS[kind],
                )
        seen.add(kind)


def _is_entry_count(node: MDNode) -> bool:
    name = node._operands[0] if node._operands else None
    if not isinstance(name, MDString):
        return False
    has_count = len(node._operands) > 1 and isinstance(node._operands[1], ValueAsMetadata)
    return name.value == "unknown" or (name.value in _ENTRY_COUNTS and has_count)


def _check_association(checker: Checker, value: GlobalValue, node: MDNode) -> None:
    other = _sole_value(node)
    if not isinstance(other, Constant) or not isinstance(other._type, PointerType):
        checker.fail(
            "!associated must hold one pointer", node, when=spans.CHECKS_ASSOCIATED_GLOBALS
        )
    elif strip_pointer_casts_and_aliases(other) is value:
        checker.fail(
            "a global cannot be associated with itself", when=spans.CHECKS_ASSOCIATED_GLOBALS
        )
