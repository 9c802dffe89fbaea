"""The metadata attached to instructions: where each kind may stand, and what it needs there."""

# build: optimise

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.analysis.verifier.attachment_forms import check_form, check_ranges
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.debug_uses import (
    check_assignment_id,
    check_location,
)
from bcio.analysis.verifier.tbaa import check_access_tag
from bcio.ir.calls import Call
from bcio.ir.debug_info import DILocation
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import (
    MDNode,
    MDString,
    find_attachment,
    integer_in,
)
from bcio.ir.operand_rules import address_space, opcodes_of
from bcio.ir.result_types import takes_fast_math
from bcio.ir.types import PointerType, VectorType
from bcio.records.generated import keywords
from bcio.records.generated.instructions import INSTRUCTIONS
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
    "noundef": ("load",),
    "nofpclass": ("load",),
    "invariant.load": ("load", *_CALLS),
    "inline_history": _CALLS,
    "mem.cache_hint": tuple([name for name, k in INSTRUCTIONS.items() if k.reads or k.writes]),
}
#: A kind's place is checked by every release that has the kind, except these.
_CHECKS_PLACE: Final[dict[str, Span]] = {
    **_KINDS,
    "align": spans.CHECKS_POINTER_METADATA,
    "dereferenceable": spans.CHECKS_POINTER_METADATA,
    "dereferenceable_or_null": spans.CHECKS_POINTER_METADATA,
    "invariant.group": spans.CHECKS_INVARIANT_GROUPS,
    "invariant.load": spans.CHECKS_INVARIANT_LOADS,
    "noundef": spans.CHECKS_NOUNDEF_METADATA,
}
_ON_POINTERS: Final = frozenset(["nonnull", "align", "dereferenceable", "dereferenceable_or_null"])
_WITH_TBAA: Final = (*_ACCESSES, "call", "va_arg")
#: The kinds that go, or lose their debug nodes, when debug info is stripped.
_STRIPPED: Final = frozenset(["dbg", "llvm.loop", "heapallocsite", "DIAssignID"])
#: How many branch weights an instruction may have, where that is not its number of successors.
_WEIGHT_COUNTS: Final[dict[str, tuple[int, ...]]] = {"call": (1,), "invoke": (1, 2), "select": (2,)}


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
    check_form(checker, kind, node)
    if kind == "alias.scope" or kind == "noalias":
        check_scope_list(checker, node)
    elif kind == "tbaa":
        check_access_tag(checker, node)


def check_scope_list(checker: Checker, scopes: MDNode) -> None:
    for scope in scopes._operands:
        if not isinstance(scope, MDNode) or not _is_named(scope, 2):
            message = "an alias scope must hold its identity, a domain and maybe a name"
            checker.fail(message, scope, when=spans.CHECKS_ALIAS_SCOPES)
            continue
        domain = scope._operands[1]
        if not isinstance(domain, MDNode) or not _is_named(domain, 1):
            message = "the domain of a scope must hold its identity and maybe a name"
            checker.fail(message, scope, when=spans.CHECKS_ALIAS_SCOPES)


def _is_named(node: MDNode, length: int) -> bool:
    """Whether it has `length` operands, the first itself or a string, and then at most a string."""
    operands = node._operands
    return (
        length <= len(operands) <= length + 1
        and (operands[0] is node or isinstance(operands[0], MDString))
        and (len(operands) == length or isinstance(operands[length], MDString))
    )


def _range(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    type = instruction._type
    if isinstance(type, VectorType) and spans.RANGES_ON_VECTORS.has(checker.release):
        type = type.element
    if checker.is_new("range of", (node, type)):
        check_ranges(checker, node, type, may_be_full=False)


def _address_spaces(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if _KINDS["noalias.addrspace"].has(checker.release):
        check_ranges(checker, node, checker.context.i32, may_be_full=False)


def _accuracy(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if not takes_fast_math(instruction._type):
        checker.fail("!fpmath applies only to a floating-point result")


def _access_tag(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if instruction._opcode not in _WITH_TBAA:
        checker.tolerate(f"`{instruction._opcode}` cannot have !tbaa", unless=spans.EARLY_VERIFIERS)


def takes_weights(instruction: Instruction, count: int) -> bool:
    counts = _WEIGHT_COUNTS.get(instruction._opcode) or (len(instruction.successors),)
    return count > 0 and count in counts


def _profile(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    operands = node._operands
    name = operands[0] if operands else None
    if not isinstance(name, MDString):
        checker.fail("!prof must begin with a string", node, when=spans.CHECKS_BRANCH_WEIGHTS)
    elif name.value == "branch_weights":
        # A second string says where the weights came from.
        weights = operands[2 if len(operands) > 1 and isinstance(operands[1], MDString) else 1 :]
        if not takes_weights(instruction, len(weights)):
            message = f"`{instruction._opcode}` cannot have {len(weights)} weights"
            checker.tolerate(message, when=spans.CHECKS_BRANCH_WEIGHTS)
        elif any(integer_in(weight) is None for weight in weights):
            checker.fail("branch weights must be integers", node, when=spans.CHECKS_BRANCH_WEIGHTS)
    elif name.value == "VP":
        # After a kind and a total come pairs of a value and its count.
        values = [integer_in(operand) for operand in operands[3::2]]
        if len({each.unsigned for each in values if each is not None}) != len(values):
            message = "the values of a value profile must be integers that differ"
            checker.fail(message, node, when=spans.CHECKS_VALUE_PROFILES)


def _float_classes(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if not takes_fast_math(instruction._type):
        checker.fail("!nofpclass applies only to a floating-point result", when=_KINDS["nofpclass"])


def _is_ordinary_call(instruction: Instruction) -> bool:
    if not isinstance(instruction, Call):
        return False
    callee = instruction.callee
    return not (isinstance(callee, Function) and callee.is_intrinsic)


def _invariant_load(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if _is_ordinary_call(instruction):
        message = "only a call to an intrinsic can have !invariant.load"
        checker.fail(message, when=spans.CHECKS_INVARIANT_LOADS)


def _cache_hints(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    releases = _KINDS["mem.cache_hint"]
    if _is_ordinary_call(instruction):
        checker.fail("only a call to an intrinsic can have !mem.cache_hint", when=releases)
    operands = instruction.arguments if isinstance(instruction, Call) else instruction._operands
    pointers = [at for at, operand in enumerate(operands) if address_space(operand._type) >= 0]
    for entry in node._operands[::2]:
        position = integer_in(entry)
        if position is not None and position.signed not in pointers:
            message = f"there is a cache hint for operand {position.signed}, which is no pointer"
            checker.fail(message, when=releases)


def _callee_types(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    is_bare = spans.CALLEE_TYPES_WITHOUT_OFFSETS.has(checker.release)
    for entry in node._operands:
        parts = entry._operands if isinstance(entry, MDNode) else ()
        name = parts[-1] if len(parts) == (1 if is_bare else 2) else None
        if not isinstance(name, MDString) or not name.value.endswith(".generalized"):
            form = "one generalized name" if is_bare else "an offset and a generalized name"
            checker.fail(f"a callee type must hold {form}", node, when=_KINDS["callee_type"])


def _memory_profile(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if find_attachment(instruction._attachments, "callsite") is None:
        checker.fail("!memprof needs !callsite beside it", when=spans.CHECKS_MEMORY_PROFILE_SITE)
    for context in node._operands:
        rest = context._operands[2:] if isinstance(context, MDNode) else ()
        if any(isinstance(each, MDString) for each in rest):
            message = "a context of !memprof can have only one string"
            checker.fail(message, context, when=spans.CHECKS_MEMORY_PROFILE_TAGS)


def _loop(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    for operand in node._operands:
        if isinstance(operand, DILocation):
            check_location(checker, operand)


def _not_a_location(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    checker.fail_debug("the !dbg of an instruction must be a DILocation", node)


_INSTRUCTION_RULES: Final[dict[str, Callable[[Checker, Instruction, MDNode], None]]] = {
    "callee_type": _callee_types,
    "dbg": _not_a_location,
    "DIAssignID": check_assignment_id,
    "fpmath": _accuracy,
    "invariant.load": _invariant_load,
    "llvm.loop": _loop,
    "mem.cache_hint": _cache_hints,
    "memprof": _memory_profile,
    "noalias.addrspace": _address_spaces,
    "nofpclass": _float_classes,
    "prof": _profile,
    "range": _range,
    "tbaa": _access_tag,
}
