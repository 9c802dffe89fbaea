"""Fitting a call to the signature that the target gives its intrinsic."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bcio.errors import IRError
from bcio.intrinsics.mangling import suffix_for
from bcio.intrinsics.signature import (
    IntrinsicSignature,
    agree_but_for_pointees,
    chosen_positions,
    patterns_of,
    positions_of,
)
from bcio.intrinsics.table import family_of, intrinsic_named, is_machine_specific
from bcio.ir.constants import Constant
from bcio.ir.operand_rules import can_cast
from bcio.ir.types import FunctionType, PointerType, StructType, Type
from bcio.releases import Release
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics.site import Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter


def signature_in(name: str, release: Release) -> IntrinsicSignature | None:
    """`name` has no `llvm.` and no suffix."""
    intrinsic = intrinsic_named("llvm." + name)
    return intrinsic.signature_in(release) if intrinsic and intrinsic.has(release) else None


def has_changed(conversion: Conversion, name: str) -> bool:
    old, new = signature_in(name, conversion.source), signature_in(name, conversion.target)
    if old is None or new is None or old is new:
        return old is None and new is not None
    return not (conversion.module.has_opaque_pointers and agree_but_for_pointees(old, new))


def call_type(site: Site, signature: IntrinsicSignature | None) -> FunctionType:
    types = [argument.type for argument in site.arguments]
    if signature is not None and signature.is_vararg:
        return FunctionType.get(site.result, types[: signature.parameter_count], True)
    return FunctionType.get(site.result, types)


def can_fit(e: IntrinsicEmitter, site: Site) -> bool:
    """Whether the target has the intrinsic, with types that are at most a bitcast away."""
    signature = signature_in(site.name, e.conversion.target)
    fitted = None if signature is None else _fitted_type(e, signature, site)
    return signature is not None and fitted is not None and signature.match(fitted) is not None


def is_stock_form(site: Site) -> bool:
    """Whether some release declares the intrinsic so, or else none declares it at all."""
    intrinsic = intrinsic_named("llvm." + site.name)
    return intrinsic is None or any(
        positions_of(each, call_type(site, each)) is not None for each in intrinsic.signatures()
    )


def is_upgraded_by_reader(conversion: Conversion, site: Site) -> bool:
    """Whether the target rewrites this old form itself, as it reads the file."""
    upgraded = spans.X86_FORMS_THAT_READERS_UPGRADE
    if family_of(site.full_name) != "x86" or not conversion.is_upward:
        return False
    intrinsic = intrinsic_named("llvm." + site.name)
    if intrinsic is None:
        return not spans.KNOWN_MACHINE_SIGNATURES.has(conversion.source)
    if intrinsic.has(conversion.target):
        return upgraded.has(conversion.source)
    return intrinsic.until <= upgraded.until


def fit(e: IntrinsicEmitter, site: Site) -> None:
    """Give the call the target's types and suffix, where that takes no more than bitcasts."""
    conversion = e.conversion
    signature = signature_in(site.name, conversion.target)
    if signature is None:
        return
    form = (site.name, call_type(site, None))
    if form not in conversion.fitted_calls:
        found = _fitted_type(e, signature, site)
        overloads = None if found is None else signature.match(found)
        if found is None or overloads is None:
            _report_misfit(conversion, site, signature)
            return
        conversion.fitted_calls[form] = found, suffix_for(overloads, conversion.target)
    fitted, site.suffix = conversion.fitted_calls[form]
    if fitted.result is not site.result:
        site.set_result(fitted.result)
    for index, type in enumerate(fitted.parameters):
        if type is not site.arguments[index].type:
            site.set_argument(index, e.bitcast(site.arguments[index], type))
    for index in signature.constant_arguments:
        if not isinstance(site.arguments[index], Constant):
            raise conversion.refusal(
                f"it needs a constant as argument {index} of `{site.full_name}`"
            )


def _fitted_type(
    e: IntrinsicEmitter, signature: IntrinsicSignature, site: Site
) -> FunctionType | None:
    """None if bitcasts cannot give the call the types that the signature prescribes."""
    types = positions_of(signature, call_type(site, signature))
    if types is None:
        return None
    chosen = [types[position] for position in chosen_positions(signature)]
    count = len(types) - signature.parameter_count
    for position, pattern in enumerate(patterns_of(signature)):
        old = types[position]
        if pattern.fits(old, chosen):
            continue
        try:
            new = types[position] = pattern.build(
                e.context, chosen, not e.module.has_opaque_pointers
            )
        except IRError:
            return None
        # A machine's registers hold bits, whichever type a release saw fit to give them.
        may_cast = is_machine_specific(site.full_name) or isinstance(old, PointerType)
        is_member = position < count and isinstance(site.result, StructType)
        if is_member or not (may_cast and can_cast("bitcast", old, new)):
            return None
    result: Type = types[0] if count == 1 and site.result.kind != "struct" else site.result
    return FunctionType.get(result, types[count:], signature.is_vararg)


def _report_misfit(conversion: Conversion, site: Site, signature: IntrinsicSignature) -> None:
    old = signature_in(site.name, conversion.source)
    if old and old.has_types_of(signature) and old.match(call_type(site, old)) is None:
        # The form is a vendor's own, and suits the target as well as it did the source.
        return
    if not is_upgraded_by_reader(conversion, site):
        raise conversion.refusal(f"it gives the intrinsic `{site.full_name}` another signature")
