"""LLVM ignores the attributes that a file gives an intrinsic, and prints those of its own table."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.intrinsics.table import find_intrinsic
from bcio.ir.attributes import AttributeList
from bcio.ir.functions import Function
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
    stated, own = function.attributes, intrinsic.attributes_in(release, function.function_type)
    # Such a release leaves a declaration with a wrong signature as it is. Any other that it wrote
    # began with the table's attributes.
    if release.checks_intrinsic_signatures and producer is not None and "bcio" not in producer:
        pairs = [(own.function, stated.function), (own.result, stated.result)]
        pairs += [(each, stated.parameter(at)) for at, each in enumerate(own.parameters)]
        missing = {
            each.name for wanted, group in pairs for each in wanted if each.name not in group
        }
        if missing - _REMOVED_BY_PASSES:
            return stated
    return own
