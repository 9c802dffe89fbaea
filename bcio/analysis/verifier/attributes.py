"""Attributes: that each suits its position and type, and that they do not contradict each other."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.function_attributes import check_function_attributes
from bcio.analysis.verifier.types import (
    check_alignment,
    check_type,
    is_integral,
    is_sized,
    known_size,
    points_to,
)
from bcio.ir.attribute_values import FLOAT_CLASSES, IntegerRange
from bcio.ir.attributes import Attribute, AttributeList, AttributeSet
from bcio.ir.operand_rules import address_space, can_cast, scalar_width
from bcio.ir.result_types import takes_fast_math
from bcio.ir.types import FunctionType, IntegerType, PointerType, Type
from bcio.records.generated.attributes import BY_CODE
from bcio.releases.generated import spans
from bcio.releases.span import Span

_POSITIONS: Final = {"f": "a function", "p": "a parameter", "r": "a result"}
_FOR_POINTERS: Final = """
    allocptr byref byval captures dead_on_return dead_on_unwind dereferenceable
    dereferenceable_or_null elementtype inalloca initializes nest noalias nocapture nonnull
    preallocated readnone readonly sret swifterror writable
"""


def _is_pointer(type: Type) -> bool:
    return isinstance(type, PointerType)


def _is_integer(type: Type) -> bool:
    return isinstance(type, IntegerType)


def _can_be_extended(type: Type) -> bool:
    return type.kind == "integer" or type.kind == "byte"


#: The types that an attribute suits, and the releases that check it.
_SUITED_TYPES: Final[dict[str, tuple[Callable[[Type], bool], Span]]] = {
    **dict.fromkeys(_FOR_POINTERS.split(), (_is_pointer, spans.ALWAYS)),
    **dict.fromkeys(["signext", "zeroext"], (_can_be_extended, spans.ALWAYS)),
    "allocalign": (_is_integer, spans.ALWAYS),
    "align": (lambda type: address_space(type) >= 0, spans.CHECKS_ALIGN_TYPE),
    "range": (is_integral, spans.ALWAYS),
    "nofpclass": (takes_fast_math, spans.ALWAYS),
    "noundef": (lambda type: type.kind != "void", spans.CHECKS_NOUNDEF_TYPE),
}
#: A set may have only one of each group.
_RIVALS: Final[list[tuple[str, ...]]] = [
    ("byval", "inalloca", "preallocated", "byref", "nest", "sret"),
    ("byval", "inalloca", "preallocated", "byref", "nest", "inreg"),
    ("inalloca", "readonly"),
    ("sret", "returned"),
    ("zeroext", "signext"),
    ("readnone", "readonly", "writeonly"),
    ("readnone", "writable"),
    ("readonly", "writable"),
]
_ON_ONE_PARAMETER: Final = ("nest", "returned", "sret", "swiftself", "swiftasync", "swifterror")
_IN_MEMORY: Final = ("byval", "byref", "inalloca", "preallocated")
_LARGEST_IN_MEMORY: Final = 1 << 32


def check_attribute_list(
    checker: Checker, attributes: AttributeList, type: FunctionType, given: tuple[Type, ...]
) -> None:
    """`given` are the types of the parameters or, for a call, of all its arguments."""
    if attributes.context is not checker.context:
        checker.fail("the attributes belong to another context")
        return
    if len(attributes.parameters) > len(given):
        checker.fail(f"there are attributes for a parameter {len(attributes.parameters) - 1}")
    if checker.is_new("function attributes", attributes.function):
        _check_positions(checker, attributes.function, "f")
        check_function_attributes(checker, attributes.function)
    _check_allocation_size(checker, attributes.function, type)
    _check_value_attributes(checker, attributes.result, type.result, "r")
    taken: set[str] = set()
    for index in range(min(len(given), len(attributes.parameters))):
        parameter = attributes.parameters[index]
        if not parameter.attributes:
            continue
        _check_value_attributes(checker, parameter, given[index], "p")
        for name in _ON_ONE_PARAMETER:
            if name in parameter._by_key:
                if name in taken:
                    checker.fail(f"only one parameter can be `{name}`")
                taken.add(name)
        _check_parameter_role(checker, parameter, index, type, given)


def _check_parameter_role(
    checker: Checker,
    parameter: AttributeSet,
    index: int,
    type: FunctionType,
    given: tuple[Type, ...],
) -> None:
    present, fixed = parameter._by_key, len(type.parameters)
    if "returned" in present and not _can_stand_for(given[index], type.result):
        checker.fail(f"a `returned` {given[index]} cannot be the result {type.result}")
    if "sret" in present and 1 < index < fixed:
        checker.fail("`sret` must be on the first or second parameter")
    if "inalloca" in present and index != (fixed if index < fixed else len(given)) - 1:
        checker.fail("`inalloca` must be on the last parameter")


def _can_stand_for(type: Type, other: Type) -> bool:
    is_convertible = type.kind in ("pointer", "vector") or other.kind == "vector"
    are_alike = (type.kind == "pointer") == (other.kind == "pointer")
    return type is other or (is_convertible and are_alike and can_cast("bitcast", type, other))


def _check_allocation_size(checker: Checker, attributes: AttributeSet, type: FunctionType) -> None:
    indices = attributes.allocsize
    if indices is None:
        return
    for index in indices:
        if index is not None and not (
            index < len(type.parameters) and _is_integer(type.parameters[index])
        ):
            checker.fail(f"`allocsize` names parameter {index}, which is no integer")


def _check_positions(checker: Checker, attributes: AttributeSet, position: str) -> None:
    for attribute in attributes.attributes:
        kind = BY_CODE.get(attribute.code)
        if attribute._key == "elementtype" and position == "r":
            message = "`elementtype` does not apply to a result"
            checker.fail(message, unless=spans.ELEMENT_TYPES_ON_RESULTS)
        elif kind is not None and position not in kind.positions:
            checker.fail(f"`{attribute.name}` does not apply to {_POSITIONS[position]}")


def _check_value_attributes(
    checker: Checker, attributes: AttributeSet, type: Type, position: str
) -> None:
    if not attributes.attributes or not checker.is_new(position, (attributes, type)):
        return
    _check_positions(checker, attributes, position)
    present = attributes._by_key
    for group in _RIVALS:
        rivals = [name for name in group if name in present]
        if len(rivals) > 1:
            checker.fail(f"`{rivals[0]}` and `{rivals[1]}` exclude each other")
            break
    companions = 1 if "range" in present and spans.RANGES_ON_IMMEDIATES.has(checker.release) else 0
    if "immarg" in present and len(present) > 1 + companions:
        checker.fail("`immarg` excludes other attributes")
    for attribute in attributes.attributes:
        suited = _SUITED_TYPES.get(attribute._key)
        if suited is not None and not suited[0](type):
            checker.tolerate(f"`{attribute.name}` does not apply to {type}", when=suited[1])
        elif attribute.form != "string":
            _check_value(checker, attribute, type)


def _check_value(checker: Checker, attribute: Attribute, type: Type) -> None:
    name, value = attribute.name, attribute._value
    pointee = type.pointee if isinstance(type, PointerType) else None
    if isinstance(value, Type):
        check_type(checker, value)
        # LLVM never compared the type of `sret` with the pointee.
        if not points_to(type, value) and name != "sret":
            checker.fail(f"`{attribute}` does not apply to {type}")
        pointee = value
    if name in _IN_MEMORY and pointee is not None:
        _check_copied(checker, name, pointee)
    elif name == "swifterror" and pointee is not None and not _is_pointer(pointee):
        checker.fail("`swifterror` applies only to a pointer to a pointer")
    elif name in ("align", "alignstack") and isinstance(value, int):
        check_alignment(checker, value)
    elif name == "nofpclass" and isinstance(value, int):
        if not 0 < value <= FLOAT_CLASSES["all"]:
            checker.fail(f"`nofpclass` cannot have the mask {value}")
    elif name == "range" and isinstance(value, IntegerRange):
        if value.width != scalar_width(type):
            checker.fail(f"a `range` of {value.width} bits does not apply to {type}")
    elif name == "initializes" and isinstance(value, tuple):
        bounds = [bound for each in value for bound in (each.lower, each.upper)]
        if not bounds or bounds != sorted(set(bounds)):
            checker.fail("`initializes` needs ranges that are in order and apart")


def _check_copied(checker: Checker, name: str, type: Type) -> None:
    if not is_sized(checker, type):
        checker.fail(f"`{name}` cannot pass {type}, which has no size")
    elif known_size(checker, type) >= _LARGEST_IN_MEMORY:
        checker.fail(f"`{name}` cannot pass 4 GiB or more", when=spans.CHECKS_COPIED_SIZE)
