"""What each kind of attachment must hold, whatever it is attached to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts_and_aliases
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.types import is_power_of_two
from bcio.ir.attribute_values import FLOAT_CLASSES
from bcio.ir.constants import ConstantFloat
from bcio.ir.functions import Function
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, ValueAsMetadata, integer_in
from bcio.ir.types import IntegerType, Type
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.releases.span import Span

_KINDS: Final = keywords.METADATA_KIND.by_name


def sole_value(node: MDNode) -> Value | None:
    operand = node._operands[0] if len(node._operands) == 1 else None
    return operand.value if isinstance(operand, ValueAsMetadata) else None


def sole_number(node: MDNode, width: int) -> int:
    """-1 if the node is not one integer of that width."""
    number = integer_in(node._operands[0]) if len(node._operands) == 1 else None
    return number.unsigned if number is not None and number.width == width else -1


def _is_accuracy(node: MDNode) -> bool:
    value = sole_value(node)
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


def _is_empty(node: MDNode) -> bool:
    return not node._operands


def _is_alignment(node: MDNode) -> bool:
    return is_power_of_two(sole_number(node, 64))


def _is_size(node: MDNode) -> bool:
    return sole_number(node, 64) >= 0


def _is_float_classes(node: MDNode) -> bool:
    return 0 < sole_number(node, 32) <= FLOAT_CLASSES["all"]


def _is_functions(node: MDNode) -> bool:
    return all(
        each is None
        or (
            isinstance(each, ValueAsMetadata)
            and isinstance(strip_pointer_casts_and_aliases(each.value), Function)
        )
        for each in node._operands
    )


def _is_hints(metadata: Metadata | None) -> bool:
    if not isinstance(metadata, MDNode) or len(metadata._operands) % 2:
        return False
    keys = {key.value for key in metadata._operands[::2] if isinstance(key, MDString)}
    values = metadata._operands[1::2]
    return len(keys) == len(values) and all(
        isinstance(value, MDString) or integer_in(value) is not None for value in values
    )


def _is_cache_hints(node: MDNode) -> bool:
    numbers = [integer_in(operand) for operand in node._operands[::2]]
    positions = [number.signed for number in numbers if number is not None]
    return (
        2 * len(positions) == len(node._operands)
        and positions == sorted(set(positions))
        and all(_is_hints(hints) for hints in node._operands[1::2])
    )


class _Form:
    """What a node must hold, in words and as a test.

    `releases` are those that check it, if they are not all that have the kind.
    """

    def __init__(
        self, words: str, test: Callable[[MDNode], bool], releases: Span | None = None
    ) -> None:
        self.words = words
        self.test = test
        self.releases = releases


_FORMS: Final = {
    "align": _Form("one i64, a power of two", _is_alignment, spans.CHECKS_POINTER_METADATA),
    "amdgpu.expected.active.lanes": _Form(
        "one i32", lambda node: sole_number(node, 32) >= 0, spans.CHECKS_ACTIVE_LANES
    ),
    "annotation": _Form("strings, or tuples of them", _is_annotation),
    "callsite": _Form("the integers of a call stack", _is_call_stack),
    "dereferenceable": _Form("one i64", _is_size, spans.CHECKS_POINTER_METADATA),
    "dereferenceable_or_null": _Form("one i64", _is_size, spans.CHECKS_POINTER_METADATA),
    "fpmath": _Form("one positive float", _is_accuracy, spans.CHECKS_ACCURACY),
    "inline_history": _Form("functions or null", _is_functions),
    "llvm.access.group": _Form(
        "distinct empty nodes", _is_access_groups, spans.CHECKS_ACCESS_GROUPS
    ),
    "mem.cache_hint": _Form(
        "rising operand numbers, each with its keys and values", _is_cache_hints
    ),
    "memprof": _Form("nodes of a call stack and a string", _is_memory_profile),
    "mmra": _Form("a pair of strings, or such pairs", _is_tags),
    "nofpclass": _Form("one i32, a mask of float classes", _is_float_classes),
    "nonnull": _Form("nothing", _is_empty, spans.CHECKS_NONNULL_IS_EMPTY),
    "noundef": _Form("nothing", _is_empty, spans.CHECKS_NOUNDEF_METADATA),
}


def check_form(checker: Checker, kind: str, node: MDNode) -> None:
    form = _FORMS.get(kind)
    if form is not None and not form.test(node):
        checker.fail(f"!{kind} must hold {form.words}", node, when=form.releases or _KINDS[kind])


def check_ranges(checker: Checker, node: MDNode, type: Type, may_be_full: bool) -> None:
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
