"""Bringing each call to an intrinsic to the target's form.

An old verifier accepts an `llvm.*` name that it does not know, and the code generator then fails on
it. So a call that the target lacks is given another form, expanded, dropped as a hint, or refused.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Final

from bcio.errors import IRError, TargetError
from bcio.intrinsics.table import (
    find_intrinsic,
    intrinsic_named,
    is_known_intrinsic,
    is_machine_specific,
)
from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantUndef
from bcio.ir.flags import NO_FLAGS
from bcio.ir.functions import Function
from bcio.ir.inserter import Operand
from bcio.ir.instructions import Instruction
from bcio.ir.module import Module
from bcio.ir.result_types import takes_fast_math
from bcio.ir.types import Type, VectorType
from bcio.ir.values import Value
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.support.strings import quote_name
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics import (
    floats,
    hints,
    integers,
    lifetimes,
    predicated,
    shapes,
    signatures,
    vectors,
)
from bcio.targets.intrinsics.compiled import is_compiled
from bcio.targets.intrinsics.site import Expansion, Inexpressible, Site
from bcio.targets.machines.rules import rules_for

_EXPANSIONS: Final[dict[str, Expansion]] = {
    **integers.EXPANSIONS,
    **floats.EXPANSIONS,
    **vectors.EXPANSIONS,
    **predicated.EXPANSIONS,
    **hints.EXPANSIONS,
}

#: Names that took scalars only, until these releases.
_ON_VECTORS: Final = {
    **{
        f"{sign}{operation}.with.overflow": spans.OVERFLOW_ON_VECTORS
        for sign in "su"
        for operation in ("add", "sub", "mul")
    },
    **dict.fromkeys(["lrint", "llrint"], spans.RINT_TO_INTEGER_ON_VECTORS),
    **dict.fromkeys(["lround", "llround"], spans.ROUND_TO_INTEGER_ON_VECTORS),
}
#: Names that could be called before they could be invoked.
_INVOCABLE: Final = {
    "wasm.rethrow": spans.INVOKED_WASM_RETHROW,
    "wasm.throw": spans.INVOKED_WASM_THROW,
}
_ALLOWING_FLAG: Final = "--allow-unknown-intrinsics"
_ABOUT_RESULTS: Final = ("range", "fpmath")


class IntrinsicEmitter(Builder):
    """Can call any intrinsic, since it expands in turn those that the target lacks."""

    def __init__(self, conversion: Conversion, position: Instruction) -> None:
        super().__init__(position, any_release=True)
        self.conversion = conversion
        self.position = position
        #: Those of the call that is being replaced. A machine's other form of it needs them too.
        self.bundles = position.bundles if isinstance(position, Call) else []
        self._translating: set[tuple[object, ...]] = set()

    def pick(self, predicate: str, lhs: Value, rhs: Operand) -> Value:
        """`lhs` if it stands in that relation to `rhs`, and else `rhs`: a minimum or maximum."""
        return self.select(self.compare(predicate, lhs, rhs), lhs, rhs)

    def intrinsic(self, name: str, *arguments: Value, result: Type | None = None) -> Value:
        """The result has the type of the first argument unless another is given."""
        type, attributes = result or arguments[0].type, self.context.empty_attribute_list
        value = self.emit(Site(name, "", type, list(arguments), attributes))
        assert value is not None
        return value

    def emit(self, site: Site) -> Value | None:
        if not is_machine_specific(site.full_name):
            is_usable = _is_usable(self.conversion, site)
            return self._call_intrinsic(site) if is_usable else self.expand(site)
        if not shapes.can_fit(self, site):
            return self.translate(site)
        result, call = site.result, self._call_intrinsic(site)
        if "convergent" in _declaration(self.module, site).attributes.function:
            call.bundles = list(self.bundles)
        return call if call.type is result else self.bitcast(call, result)

    def translate(self, site: Site) -> Value | None:
        """Another form of a machine's intrinsic. Raises `Inexpressible` if the target has none."""
        form = (site.name, site.result, *[argument.type for argument in site.arguments])
        # Rules go both ways, so they lead in a circle where the target has neither form.
        if form in self._translating:
            raise Inexpressible
        self._translating.add(form)
        try:
            for rule, groups in rules_for(site.name):
                # An overloaded intrinsic may have types that the plain instruction does not take.
                with suppress(Inexpressible, IRError):
                    return rule(self, site, *groups)
        finally:
            self._translating.remove(form)
        raise Inexpressible

    def expand(self, site: Site) -> Value | None:
        if site.name in _EXPANSIONS:
            with suppress(Inexpressible):
                return _EXPANSIONS[site.name](self, site)
        if not _exists(self.conversion, site):
            raise _lack_of(self.conversion, site)
        return self._call_intrinsic(site)

    def _call_intrinsic(self, site: Site) -> Call:
        shapes.fit(self, site)
        callee = _declaration(self.module, site)
        call = self.insert(Call.create(callee.function_type, callee, site.arguments))
        call.attributes = site.attributes
        call.flags = site.flags if takes_fast_math(site.result) else NO_FLAGS
        return call


def _lack_of(conversion: Conversion, site: Site) -> TargetError:
    target, what = conversion.target, f"intrinsic `{quote_name(site.full_name)}`"
    for feature in (intrinsic_named("llvm." + site.name), _releases_for_shape(site)):
        if feature is not None and not feature.since <= target.version <= feature.until:
            return feature.refusal(target, what)
    return conversion.refusal(f"it has no {what}")


def _releases_for_shape(site: Site) -> Span:
    is_on_vectors = site.name in _ON_VECTORS and isinstance(site.arguments[0].type, VectorType)
    return _ON_VECTORS[site.name] if is_on_vectors else spans.ALWAYS


def _exists(conversion: Conversion, site: Site) -> bool:
    is_named = shapes.signature_in(site.name, conversion.target) is not None
    return is_named and not conversion.lacks(_releases_for_shape(site))


def _is_usable(conversion: Conversion, site: Site) -> bool:
    return is_compiled(conversion, site) and _exists(conversion, site)


def convert_intrinsics(conversion: Conversion) -> None:
    module = conversion.module
    lifetimes.settle_markers(conversion)
    # Each call is noted before any changes, as a new call may be to a function of an old name.
    bases: dict[Value, str] = {}
    for function in module.functions:
        known = find_intrinsic(function.name, conversion.source) or find_intrinsic(function.name)
        if function.is_intrinsic and function.is_declaration:
            bases[function] = function.name if known is None else known.name
    names = {function: function.name for function in bases}
    calls = [call for call in conversion.calls() if call.callee in bases]
    changed: dict[Function, None] = {}
    # Where the target declares an intrinsic alike, what held for one plain call holds for all.
    settled: set[Function] = set()
    for call in calls:
        callee = call.callee
        assert isinstance(callee, Function)
        is_plain = call.opcode == "call" and call.function_type is callee.function_type
        if is_plain and callee in settled:
            continue
        conversion.current = call.function
        if _convert_call(conversion, call, names[callee], bases[callee]):
            changed[callee] = None
        elif is_plain and _is_alike(conversion, bases[callee]):
            settled.add(callee)
    conversion.current = None
    _remove_stale_declarations(conversion, bases, changed)


def _is_alike(conversion: Conversion, base: str) -> bool:
    is_known = shapes.signature_in(base.removeprefix("llvm."), conversion.target) is not None
    return is_known and not signatures.may_differ(conversion, base)


def _site_of(call: Call, name: str, base: str) -> Site:
    short, suffix = base.removeprefix("llvm."), name.removeprefix(base)
    return Site(short, suffix, call.type, list(call.arguments), call.attributes, call.flags)


def _convert_call(conversion: Conversion, call: Call, name: str, base: str) -> bool:
    old, site = _site_of(call, name, base), _site_of(call, name, base)
    e = IntrinsicEmitter(conversion, call)
    if call.opcode == "invoke" and site.name in _INVOCABLE:
        conversion.require(_INVOCABLE[site.name], f"`invoke` of `{name}`")
    signatures.adapt(e, site)
    if call.opcode == "call" and not site.is_replaced and _needs_other_form(e, site):
        with suppress(Inexpressible):
            site.replace_with(e.translate(site))
    if not site.is_replaced:
        if not _exists(conversion, site) and site.name not in _EXPANSIONS:
            _let_through(conversion, site)
            return False
        if _is_usable(conversion, site):
            if site != old or shapes.has_changed(conversion, site.name):
                shapes.fit(e, site)
            is_changed = site != old
            if is_changed:
                _rewrite_call(conversion, call, site)
            return is_changed
        if call.opcode != "call":
            raise _lack_of(conversion, site)
        site.replace_with(e.expand(site))
    if site.replacement is None or call.type.kind == "void":
        call.erase()
    else:
        call.replace_with(site.replacement)
    return True


def _needs_other_form(e: IntrinsicEmitter, site: Site) -> bool:
    conversion = e.conversion
    if not is_machine_specific(site.full_name):
        return False
    if _exists(conversion, site) and not shapes.has_changed(conversion, site.name):
        return False
    # The rules take a call's shape for granted, but a vendor's fork may have its own.
    return shapes.is_stock_form(site) and not shapes.can_fit(e, site)


def _let_through(conversion: Conversion, site: Site) -> None:
    """Refuse a call that has no form in the target, unless its reader or the user knows better."""
    if shapes.is_upgraded_by_reader(conversion, site):
        return
    if not conversion.allow_unknown_intrinsics:
        lack = _lack_of(conversion, site)
        if intrinsic_named("llvm." + site.name) and not is_machine_specific(site.full_name):
            raise lack
        raise TargetError(f"{lack}; for a vendor's fork that has it, use {_ALLOWING_FLAG}")
    name, target = quote_name(site.full_name), conversion.target
    conversion.losses.add(f"support for `{name}`, which {target} does not have")


def _declaration(module: Module, site: Site) -> Function:
    name, release = site.full_name, module.release
    type = shapes.call_type(site, shapes.signature_in(site.name, release))
    found = module.get_value(name)
    if isinstance(found, Function) and found.function_type is type:
        return found
    if found is not None:
        # The old form has the same name. It is removed once its calls have gone.
        found.name += ".old"
    function = module.add_function(name, type)
    intrinsic = find_intrinsic(name, release)
    if intrinsic is not None:
        function.attributes = _without_values(intrinsic.attributes_in(release, type))
    return function


def _without_values(attributes: AttributeList) -> AttributeList:
    """A later step would take the values for the source's, and convert them."""
    context = attributes.context
    function, result, *parameters = [
        AttributeSet.get(context, [each for each in group if each.value is None])
        for group in (attributes.function, attributes.result, *attributes.parameters)
    ]
    return AttributeList.get(context, function, result, parameters)


def _rewrite_call(conversion: Conversion, call: Call, site: Site) -> None:
    """Change the call in place, so that it keeps its metadata, bundles and successors.

    A result that is used can only become the same bits as another type.
    """
    as_before = None
    if site.result is not call.type and call.is_used:
        after = Builder(call)
        after.position_after(call)
        as_before = after.bitcast(ConstantUndef.get(site.result), call.type)
        call.replace_all_uses_with(as_before)
    if site.result is not call.type:
        call.flags = NO_FLAGS
        for kind in _ABOUT_RESULTS:
            call.set_metadata(kind, None)
    call.change_signature(site.arguments, _declaration(conversion.module, site))
    call.attributes = site.attributes
    if as_before is not None:
        as_before.set_operand(0, call)


def _remove_stale_declarations(
    conversion: Conversion, bases: dict[Value, str], changed: dict[Function, None]
) -> None:
    for function, base in bases.items():
        assert isinstance(function, Function)
        is_stale = function in changed or signatures.may_differ(conversion, base)
        signature = shapes.signature_in(base.removeprefix("llvm."), conversion.target)
        fits = signature is not None and signature.match(function.function_type) is not None
        if fits and not is_stale and is_known_intrinsic(function.name, conversion.target):
            continue
        if not function.is_used:
            function.erase()
