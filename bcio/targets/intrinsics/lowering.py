"""Bringing each call to an intrinsic to the target's form.

An old verifier accepts an `llvm.*` name that it does not know, and the code generator then fails on
it. So a call that the target lacks is expanded, dropped as a hint, or refused.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace as copy_site
from typing import Final

from bcio.errors import TargetError
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantUndef
from bcio.ir.flags import NO_FLAGS
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.module import Module
from bcio.ir.result_types import takes_fast_math
from bcio.ir.types import FunctionType, Type, VectorType
from bcio.ir.values import Value
from bcio.records.intrinsic_names import find_intrinsic, is_known_intrinsic, is_machine_specific
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.emitter import Emitter, declare, replace
from bcio.targets.intrinsics import floats, hints, integers, lifetimes, shapes, signatures, vectors
from bcio.targets.intrinsics.site import Expansion, Inexpressible, Site
from bcio.targets.pointers.mangling import mangle
from bcio.targets.tables import since

_EXPANSIONS: Final[dict[str, Expansion]] = {
    **integers.EXPANSIONS,
    **floats.EXPANSIONS,
    **vectors.EXPANSIONS,
    **hints.EXPANSIONS,
}

#: Names that releases knew well before their code generators compiled them right for any machine.
_COMPILED: Final = {
    **dict.fromkeys(["minimum", "maximum"], since(19)),
    **dict.fromkeys(["vector.reduce.fminimum", "vector.reduce.fmaximum"], since(19)),
    **dict.fromkeys(["fshl", "fshr"], since(8)),
    "ptrmask": since(11),
    "get.active.lane.mask": since(12),
    "smul.fix.sat": since(13),
    **dict.fromkeys(["vector.insert", "experimental.vector.insert"], since(22)),
    "expect.with.probability": since(20),
    "experimental.vector.extract.last.active": since(22),
    **dict.fromkeys(["minimumnum", "maximumnum"], since(22)),
}
#: Names that took scalars only, until these releases.
_ON_VECTORS: Final = {
    **{
        f"{sign}{operation}.with.overflow": since(9)
        for sign in "su"
        for operation in ("add", "sub", "mul")
    },
    **dict.fromkeys(["lrint", "llrint"], since(18)),
    **dict.fromkeys(["lround", "llround"], since(20)),
}
#: Names that could be called before they could be invoked.
_INVOCABLE: Final = {"wasm.rethrow": since(12), "wasm.throw": since(21)}
_ABOUT_RESULTS: Final = ("range", "fpmath")


class IntrinsicEmitter(Emitter):
    """Can call any intrinsic, since it expands in turn those that the target lacks."""

    def __init__(self, conversion: Conversion, position: Instruction) -> None:
        super().__init__(position)
        self.conversion = conversion

    def suffix(self, *types: Type) -> str:
        return "".join(["." + mangle(type, self.conversion.target) for type in types])

    def intrinsic(self, name: str, *arguments: Value, result: Type | None = None) -> Value:
        """One that is overloaded on the type of its first argument alone."""
        type, attributes = arguments[0].type, self.context.empty_attribute_list
        site = Site(name, self.suffix(type), result or type, list(arguments), attributes)
        value = self.emit(site)
        assert value is not None
        return value

    def emit(self, site: Site) -> Value | None:
        return self._call(site) if _is_usable(self.conversion, site) else self.expand(site)

    def expand(self, site: Site) -> Value | None:
        if site.name in _EXPANSIONS:
            with suppress(Inexpressible):
                return _EXPANSIONS[site.name](self, site)
        if not _exists(self.conversion, site):
            raise _lack_of(self.conversion, site)
        return self._call(site)

    def _call(self, site: Site) -> Call:
        type = FunctionType.get(site.result, [each.type for each in site.arguments])
        callee = _declaration(self.module, site.full_name, type)
        call = self.put(Call.create(type, callee, site.arguments))
        call.attributes = site.attributes
        call.flags = site.flags if takes_fast_math(site.result) else NO_FLAGS
        return call


def _lack_of(conversion: Conversion, site: Site) -> TargetError:
    for feature in (find_intrinsic(site.full_name), _releases_for_shape(site)):
        conversion.require(feature or spans.ALWAYS, f"intrinsic `{site.full_name}`")
    return conversion.refusal(f"it has no intrinsic `{site.full_name}`")


def _releases_for_shape(site: Site) -> Span:
    is_on_vectors = site.name in _ON_VECTORS and isinstance(site.arguments[0].type, VectorType)
    return _ON_VECTORS[site.name] if is_on_vectors else spans.ALWAYS


def _exists(conversion: Conversion, site: Site) -> bool:
    known = find_intrinsic(site.full_name, conversion.target)
    is_named = known is not None and known.name == "llvm." + site.name
    return is_named and not conversion.lacks(_releases_for_shape(site))


def _is_usable(conversion: Conversion, site: Site) -> bool:
    is_reliable = not conversion.loses(_COMPILED.get(site.name, spans.ALWAYS))
    return is_reliable and _exists(conversion, site)


def convert_intrinsics(conversion: Conversion) -> None:
    module = conversion.module
    lifetimes.settle_markers(conversion)
    # Each call is noted before any changes, as a new call may be to a function of an old name.
    bases: dict[Value, str] = {}
    for function in module.functions:
        known = find_intrinsic(function.name, conversion.source) or find_intrinsic(function.name)
        if known is not None and function.is_declaration:
            bases[function] = known.name
    names = {function: function.name for function in bases}
    calls = [
        instruction
        for instruction in conversion.instructions()
        if isinstance(instruction, Call) and instruction.callee in bases
    ]
    changed: dict[Function, None] = {}
    for call in calls:
        callee = call.callee
        assert isinstance(callee, Function)
        conversion.current = call.function
        try:
            if _convert_call(conversion, call, names[callee], bases[callee]):
                changed[callee] = None
        except (IndexError, ValueError, AssertionError) as error:
            # The rules take a call's shape for granted, which only a damaged module belies.
            why = f"`{names[callee]}` does not have the signature that {conversion.source} gives it"
            raise conversion.refusal(why) from error
    conversion.current = None
    _remove_stale_declarations(conversion, bases, changed)
    _warn_of_machines(conversion)


def _convert_call(conversion: Conversion, call: Call, name: str, base: str) -> bool:
    old = Site(
        base.removeprefix("llvm."),
        name.removeprefix(base),
        call.type,
        list(call.arguments),
        call.attributes,
        call.flags,
    )
    site, e = copy_site(old, arguments=old.arguments.copy()), IntrinsicEmitter(conversion, call)
    if call.opcode == "invoke" and site.name in _INVOCABLE:
        conversion.require(_INVOCABLE[site.name], f"`invoke` of `{name}`")
    signatures.adapt(e, site)
    if not site.is_replaced:
        passes_through = is_machine_specific(site.full_name) and call.opcode == "call"
        if passes_through or _is_usable(conversion, site):
            shapes.fit(e, site)
            if site != old:
                _recall(conversion, call, site)
            return site != old
        if call.opcode != "call":
            raise _lack_of(conversion, site)
        site.replace_with(e.expand(site))
    replace(call, site.replacement if call.type.kind != "void" else None)
    return True


def _declaration(module: Module, name: str, type: FunctionType) -> Value:
    found = module.get_function(name)
    if found is not None and found.function_type is not type:
        # The old form has the same name. It is removed once its calls have gone.
        found.name += ".old"
    return declare(module, name, type)


def _recall(conversion: Conversion, call: Call, site: Site) -> None:
    """Change the call in place, so that it keeps its metadata, bundles and successors."""
    old = call.function_type
    types = [argument.type for argument in site.arguments]
    type = old if old.is_vararg else FunctionType.get(site.result, types)
    callee = _declaration(conversion.module, site.full_name, type)
    if site.result is not call.type:
        _change_result(call, site.result)
    call._set_operands([*site.arguments, *call.operands[call._argument_count : -1], callee])
    call.function_type, call._argument_count = type, len(site.arguments)
    call.attributes = site.attributes


def _change_result(call: Call, result: Type) -> None:
    """To or from `void` if nothing uses it, and else to the same bits as another type."""
    if "void" in (call.type.kind, result.kind):
        assert not call.is_used
        call.name, call._type = "", result
        return
    assert call.next is not None
    as_before = Instruction("bitcast", call.type, (ConstantUndef.get(result),))
    Emitter(call.next).put(as_before).location = call.location
    call.replace_all_uses_with(as_before)
    call._type, call.flags = result, NO_FLAGS
    as_before.set_operand(0, call)
    for kind in _ABOUT_RESULTS:
        call.set_metadata(kind, None)


def _remove_stale_declarations(
    conversion: Conversion, bases: dict[Value, str], changed: dict[Function, None]
) -> None:
    for function, base in bases.items():
        assert isinstance(function, Function)
        is_stale = function in changed or signatures.may_differ(conversion, base)
        if not is_stale and is_known_intrinsic(function.name, conversion.target):
            continue
        if not function.is_used:
            function.erase()


def _warn_of_machines(conversion: Conversion) -> None:
    """bcio does not know what these mean, so it cannot expand one that the target lacks."""
    module, target = conversion.module, conversion.target
    names = [f.name for f in module.functions if f.is_intrinsic and is_machine_specific(f.name)]
    if not names:
        return
    for name in names:
        if is_known_intrinsic(name, conversion.source) and not is_known_intrinsic(name, target):
            conversion.losses.add(f"support for `{name}`, which {target} does not have")
    place = f"{module._origin.place}: " if module._origin.place else ""
    shown = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    module.context.warn(f"{place}machine-specific intrinsics pass through: {shown}")
