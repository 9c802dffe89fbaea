"""LLVM ignores the attributes that a file gives an intrinsic, and prints those of its own table."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.ir.attribute_values import IntegerRange
from bcio.ir.attributes import Attribute, AttributeList, AttributeSet
from bcio.ir.functions import Function
from bcio.ir.types import IntegerType, Type
from bcio.records.intrinsic_names import find_intrinsic
from bcio.records.runtime import sign_extend
from bcio.releases import version_in_producer

#: Sanitizers take these from every function of a module, intrinsics too.
_REMOVED_BY_PASSES: Final = frozenset(["memory", "speculatable", "writeonly"])


def shown_attributes(function: Function) -> AttributeList:
    """A vendor's table is not known, so its files keep what they say."""
    module = function._parent
    if module is None or not function.is_intrinsic:
        return function.attributes
    release, producer = module.release, module.producer
    is_stock = producer is None or version_in_producer(producer) == release.version
    is_replaced = is_stock and release.prints_own_intrinsic_attributes
    intrinsic = find_intrinsic(function._name, release) if is_replaced else None
    if intrinsic is None:
        return function.attributes
    # A declaration with too few parameters is the verifier's business.
    types = (function.value_type, *function.value_type.subtypes)
    sets = [
        AttributeSet.get(function.context, [_attribute(word, type) for word in words])
        for words, type in zip(intrinsic.attributes_in(release), types, strict=False)
    ]
    stated = function.attributes
    held = [stated.function, stated.result, *[stated.parameter(at) for at in range(len(sets))]]
    # Such a release leaves a declaration with a wrong signature as it is. Any other that it wrote
    # began with the table's attributes.
    if release.checks_intrinsic_signatures and producer is not None and "bcio" not in producer:
        pairs = zip(sets, held, strict=False)
        missing = {
            each.name for wanted, group in pairs for each in wanted if each.name not in group
        }
        if missing - _REMOVED_BY_PASSES:
            return stated
    return AttributeList.get(function.context, sets[0], sets[1], sets[2:])


def _attribute(word: str, type: Type) -> Attribute:
    name, _, value = word.partition("=")
    if ":" not in value:
        return Attribute.get(type.context, name, int(value) if value else None)
    scalar = type.scalar
    width = scalar.width if isinstance(scalar, IntegerType) else 64
    lower, upper = [sign_extend(int(end) % (1 << width), width) for end in value.split(":")]
    return Attribute.get(type.context, name, IntegerRange(width, lower, upper))
