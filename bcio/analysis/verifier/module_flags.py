"""Module flags: triples of how to merge, a key and a value."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.analysis.verifier.checker import Checker
from bcio.ir.functions import Function
from bcio.ir.metadata import MDNode, MDString, Metadata, ValueAsMetadata, integer_in
from bcio.releases.generated import spans

_REQUIRE: Final = 3
_APPENDING: Final = (5, 6)
_MAX: Final = 7
_MIN: Final = 8
#: Each way of merging, and the releases that have it.
_BEHAVIOURS: Final = {
    **dict.fromkeys(range(1, _MAX), spans.ALWAYS),
    _MAX: spans.FLAG_BEHAVIOR_MAX,
    _MIN: spans.FLAG_BEHAVIOR_MIN,
}
_INTEGER_FLAGS: Final = {
    "wchar_size": spans.CHECKS_WCHAR_SIZE,
    "SemanticInterposition": spans.CHECKS_INTERPOSITION_FLAG,
}
_SIGNING: Final = "ptrauth-init-fini"
_SIGNING_BY_ADDRESS: Final = "ptrauth-init-fini-address-discrimination"
_PAIRED_FLAGS: Final = ("aarch64-elf-pauthabi-platform", "aarch64-elf-pauthabi-version")


def check_module_flags(checker: Checker) -> None:
    values: dict[str, Metadata | None] = {}
    requirements: list[MDNode] = []
    for flag in checker.module.named_metadata.get("llvm.module.flags", []):
        operands = flag._operands
        behaviour, key = (
            (integer_in(operands[0]), operands[1]) if len(operands) == 3 else (None, None)
        )
        if behaviour is None or not isinstance(key, MDString):
            checker.fail("a module flag must hold an integer, a string and a value", flag)
            continue
        value = operands[2]
        releases = _BEHAVIOURS.get(behaviour.value)
        if releases is None or not releases.has(checker.release):
            checker.fail(f"{checker.release} has no merge behaviour {behaviour.value}", flag)
        elif behaviour.value != _REQUIRE:
            if key.value in values:
                checker.fail(f"there are two module flags {key.value!r}", flag)
            values[key.value] = value
            _check_value(checker, flag, behaviour.value, key.value, value)
        elif isinstance(value, MDNode) and len(value._operands) == 2:
            requirements.append(value)
        else:
            checker.fail("a requirement must be a pair of a key and a value", flag)
    for requirement in requirements:
        key, value = requirement._operands
        if not isinstance(key, MDString) or key.value not in values:
            checker.fail("a module flag that is required is not there", requirement)
        elif not _is_same(values[key.value], value):
            checker.fail(f"the module flag {key.value!r} lacks the required value", requirement)
    if (_PAIRED_FLAGS[0] in values) != (_PAIRED_FLAGS[1] in values):
        message = f"the module flags {' and '.join(_PAIRED_FLAGS)} go together"
        checker.fail(message, when=spans.CHECKS_PAUTH_ABI_FLAGS)
    _check_constructor_signing(checker, values)


def _check_constructor_signing(checker: Checker, values: dict[str, Metadata | None]) -> None:
    releases = spans.CHECKS_CONSTRUCTOR_SIGNING_FLAGS
    enabled: list[str] = []
    for key in (_SIGNING, _SIGNING_BY_ADDRESS):
        number = integer_in(values.get(key))
        if number is not None and number.unsigned == 1:
            enabled.append(key)
        elif key in values and (number is None or number.unsigned):
            checker.fail(f"the module flag {key!r} must be 0 or 1", when=releases)
    if enabled == [_SIGNING_BY_ADDRESS]:
        checker.fail(f"the module flag {enabled[0]!r} needs {_SIGNING!r}", when=releases)


def requires_logical_pointers(checker: Checker) -> bool:
    """Whether memory may be laid out and addressed only by the `llvm.structured` intrinsics."""
    for flag in checker.module.named_metadata.get("llvm.module.flags", []):
        key = flag._operands[1] if len(flag._operands) == 3 else None
        if isinstance(key, MDString) and key.value == "require-logical-pointer":
            number = integer_in(flag._operands[2])
            is_set = number is not None and number.value != 0
            return is_set and spans.LOGICAL_POINTERS.has(checker.release)
    return False


def _is_same(first: Metadata | None, second: Metadata | None) -> bool:
    if isinstance(first, ValueAsMetadata) and isinstance(second, ValueAsMetadata):
        return first.value is second.value
    return first is second


def _check_value(
    checker: Checker, flag: MDNode, behaviour: int, key: str, value: Metadata | None
) -> None:
    number = integer_in(value)
    if number is None and behaviour in (_MAX, _MIN):
        checker.fail("a flag that merges to the greatest or least needs an integer", flag)
    elif number is not None and behaviour == _MIN and number.value < 0:
        checker.fail("a flag that merges to the least cannot be negative", flag)
    elif behaviour in _APPENDING and not isinstance(value, MDNode):
        checker.fail("a flag that merges by appending needs a node", flag)
    elif number is None and key in _INTEGER_FLAGS:
        checker.fail(f"the module flag {key!r} needs an integer", flag, when=_INTEGER_FLAGS[key])
    elif key == "Linker Options" and "llvm.linker.options" not in checker.module.named_metadata:
        message = "linker options belong in !llvm.linker.options"
        checker.tolerate(message, flag, when=spans.LINKER_OPTIONS_NODE)
    elif key == "CG Profile" and isinstance(value, MDNode):
        for edge in value._operands:
            if not _is_call_edge(edge):
                message = "a call-graph edge must hold two functions and a count"
                checker.fail(message, edge, when=spans.CHECKS_CALL_GRAPH_PROFILE)


def _is_call_edge(edge: Metadata | None) -> bool:
    if not isinstance(edge, MDNode) or len(edge._operands) != 3:
        return False
    return integer_in(edge._operands[2]) is not None and all(
        end is None
        or (
            isinstance(end, ValueAsMetadata)
            and isinstance(strip_pointer_casts(end.value), Function)
        )
        for end in edge._operands[:2]
    )
