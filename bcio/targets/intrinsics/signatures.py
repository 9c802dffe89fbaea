"""Intrinsics whose name, arguments or type suffixes differ between releases."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple

from bcio.ir.attributes import Attribute
from bcio.ir.constants import Constant
from bcio.ir.types import IntegerType, PointerType, Type, VectorType
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.emitter import number
from bcio.targets.intrinsics import lifetimes, shapes
from bcio.targets.intrinsics.site import Site
from bcio.targets.tables import since, until

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_Rule = Callable[["IntrinsicEmitter", Site], None]
_RESULT: Final = -1


class _Change(NamedTuple):
    """`gain` gives a call the form that the releases of `form` have, and `lose` takes it away."""

    names: str
    form: Span
    gain: _Rule
    lose: _Rule
    #: Whether `gain` leaves the new form alone, and so can mend files from between two releases.
    is_repeatable: bool = False


def _renamed(old: str, new: str, first: float) -> _Change:
    def to(name: str) -> _Rule:
        return lambda e, site: setattr(site, "name", name)

    return _Change(f"{old} {new}", since(first), to(new), to(old), is_repeatable=True)


def _overloaded(names: str, first: float, old: tuple[int, ...], new: tuple[int, ...]) -> _Change:
    """The suffix came to name the types of the arguments `new`, and not only of `old`."""

    def on(positions: tuple[int, ...]) -> _Rule:
        def rule(e: IntrinsicEmitter, site: Site) -> None:
            types = [site.result if at == _RESULT else site.arguments[at].type for at in positions]
            site.suffix = e.suffix(*types)

        return rule

    def lose(e: IntrinsicEmitter, site: Site) -> None:
        # With no suffix at all, a typed pointer could only be an `i8*`.
        for at in () if old else new:
            if at != _RESULT and isinstance(site.arguments[at].type, PointerType):
                site.arguments[at] = e.point_to(site.arguments[at], e.context.i8)
        on(old)(e, site)

    return _Change(names, since(first), on(new), lose)


def _added(
    names: str, first: float, index: int, make: Callable[[IntrinsicEmitter], Constant]
) -> _Change:
    """An argument was added, and the constant from `make` stands for the old behaviour."""

    def lose(e: IntrinsicEmitter, site: Site) -> None:
        if site.arguments[index] is not make(e):
            e.conversion.losses.add(f"argument {index} of `llvm.{site.name}`")
        site.remove_argument(index)

    return _Change(names, since(first), lambda e, site: site.insert_argument(index, make(e)), lose)


def _false(e: IntrinsicEmitter) -> Constant:
    return Constant.null(e.context.i1)


def _set_alignment(site: Site, index: int, alignment: int) -> None:
    if alignment:
        attribute = Attribute.get(site.result.context, "align", alignment)
        site.attributes = site.attributes.add_parameter(index, attribute)


def _take_alignment(site: Site, index: int) -> int:
    alignment = site.attributes.parameter(index).alignment or 1
    site.attributes = site.attributes.remove_parameter(index, "align")
    return alignment


def _copy_pointers(site: Site) -> range:
    return range(1 if site.name == "memset" else 2)


def _copy_alignment_to_argument(e: IntrinsicEmitter, site: Site) -> None:
    least = min([_take_alignment(site, index) for index in _copy_pointers(site)])
    site.insert_argument(3, number(e.context.i32, min(least, e.conversion.target.max_alignment)))


def _copy_alignment_to_attributes(e: IntrinsicEmitter, site: Site) -> None:
    for index in _copy_pointers(site):
        _set_alignment(site, index, site.constant(3).unsigned)
    site.remove_argument(3)


def _masked_pointer(site: Site) -> int:
    return 0 if site.name in ("masked.load", "masked.gather") else 1


def _mask_alignment_to_argument(e: IntrinsicEmitter, site: Site) -> None:
    at = _masked_pointer(site)
    site.insert_argument(at + 1, number(e.context.i32, _take_alignment(site, at)))


def _mask_alignment_to_attribute(e: IntrinsicEmitter, site: Site) -> None:
    at = _masked_pointer(site)
    data = site.arguments[0].type if at else site.result
    is_contiguous = site.name in ("masked.load", "masked.store")
    implied = e.module.layout.abi_alignment(data if is_contiguous else data.scalar)
    _set_alignment(site, at, site.constant(at + 1).unsigned or implied)
    site.remove_argument(at + 1)


def _add_lifetime_size(e: IntrinsicEmitter, site: Site) -> None:
    size = lifetimes.size_of_object(e.module.layout, site.arguments[0])
    site.insert_argument(0, number(e.context.i64, size))


def _remove_lifetime_size(e: IntrinsicEmitter, site: Site) -> None:
    site.remove_argument(0)
    alloca = lifetimes.marked_alloca(site.arguments[0])
    assert alloca is not None
    site.arguments[0], site.suffix = alloca, e.suffix(alloca.type)


def _remove_null_is_unknown(e: IntrinsicEmitter, site: Site) -> None:
    if site.constant(2).is_null:
        site.remove_argument(2)
    else:
        # The old form would give null a size of 0. "Unknown" is a true answer for any pointer.
        e.conversion.losses.add("`llvm.objectsize` (the size is given as unknown)")
        site.replace_with(number(site.result, 0 if site.constant(1).value else -1))


def _narrow_exponent(e: IntrinsicEmitter, site: Site) -> None:
    exponent = site.arguments[1]
    if not isinstance(exponent.type, IntegerType) or exponent.type.width > 32:
        e.conversion.require(_ANY_EXPONENT, f"`llvm.powi` with an exponent of type {exponent.type}")
    site.arguments[1] = e.cast("sext", exponent, e.context.i32)
    site.suffix = e.suffix(site.result)


def _remove_coroutine_results(e: IntrinsicEmitter, site: Site) -> None:
    if site.arguments[2] is not Constant.null(e.context.token):
        e.conversion.require(_COROUTINE_RESULTS, "`llvm.coro.end` with results")
    site.remove_argument(2)


def _with_result(make: Callable[[IntrinsicEmitter], Type]) -> _Rule:
    return lambda e, site: setattr(site, "result", make(e))


def _ask_for_ramp(e: IntrinsicEmitter, site: Site) -> None:
    if e.position.is_used:
        in_ramp = e.call("llvm.coro.is_in_ramp", e.context.i1, [])
        e.position.replace_all_uses_with(e.op("xor", in_ramp, 1))
    site.result = e.context.void


def _splice_by_direction(e: IntrinsicEmitter, site: Site) -> None:
    offset = site.constant(2).signed
    site.name = "vector.splice.right" if offset < 0 else "vector.splice.left"
    site.arguments[2] = number(e.context.i32, abs(offset))


def _splice_by_sign(e: IntrinsicEmitter, site: Site) -> None:
    offset, type = site.constant(2).unsigned, site.result
    assert isinstance(type, VectorType)
    is_right = site.name == "vector.splice.right"
    if (is_right and offset == 0) or (
        not is_right and offset == type.count and not type.is_scalable
    ):
        site.replace_with(site.arguments[1])
    site.name = "vector.splice"
    site.arguments[2] = number(e.context.i32, -offset if is_right else offset)


def _settle_reduction(e: IntrinsicEmitter, site: Site) -> None:
    """Give an experimental reduction its final name, to be expanded if the target lacks that."""
    operation = site.name.rpartition(".")[2]
    if ".v2." not in site.name and operation in ("fadd", "fmul") and "reassoc" in site.flags:
        # The first form ignored its start value unless the order was strict.
        site.arguments[0] = number(site.result, -0.0 if operation == "fadd" else 1.0)
    site.name, site.suffix = f"vector.reduce.{operation}", e.suffix(site.arguments[-1].type)


def _guard_root(e: IntrinsicEmitter, site: Site) -> None:
    """The root of a negative number was undefined, and is now NaN."""
    if "nnan" not in site.flags:
        root, is_negative = e.emit(site), e.compare("olt", site.arguments[0], 0.0)
        assert root is not None
        site.replace_with(e.select(is_negative, float("nan"), root))


def _event_integers(*widths: int) -> _Rule:
    def rule(e: IntrinsicEmitter, site: Site) -> None:
        places = [at for at, each in enumerate(site.arguments) if each.type.kind == "integer"]
        for at, width in zip(reversed(places), reversed(widths), strict=False):
            type = IntegerType.get(e.context, width)
            site.arguments[at] = e.resize(site.arguments[at], type, "zext")

    return rule


def _count_trips(e: IntrinsicEmitter, site: Site) -> None:
    """The bound was the last active index at first, and is now one past it."""
    site.arguments[1] = e.op("add", site.arguments[1], 1)


def _unchanged(e: IntrinsicEmitter, site: Site) -> None:
    pass


_ANY_EXPONENT: Final = since(13)
_COROUTINE_RESULTS: Final = since(18)
_LIFETIMES: Final = "lifetime.start lifetime.end"
_ANNOTATIONS: Final = "var.annotation ptr.annotation"
_OLD_REDUCTIONS: Final = " ".join(
    f"experimental.vector.reduce.{operation}"
    for operation in [
        "add",
        "mul",
        "and",
        "or",
        "xor",
        "smax",
        "smin",
        "umax",
        "umin",
        "fmax",
        "fmin",
        "fadd",
        "fmul",
        "v2.fadd",
        "v2.fmul",
    ]
)

# Oldest first. Going down, they are undone from the last.
_CHANGES: Final = (
    _overloaded("masked.load", 3.9, (_RESULT,), (_RESULT, 0)),
    _overloaded("masked.store", 3.9, (0,), (0, 1)),
    _overloaded("invariant.start", 4, (), (1,)),
    _overloaded("invariant.end", 4, (), (2,)),
    _overloaded("masked.gather", 5, (_RESULT,), (_RESULT, 0)),
    _overloaded("masked.scatter", 5, (0,), (0, 1)),
    _Change("sqrt", since(5), _unchanged, _guard_root),
    _overloaded(_LIFETIMES, 5, (), (1,)),
    _added("objectsize", 5, 2, _false)._replace(lose=_remove_null_is_unknown),
    _overloaded("invariant.group.barrier", 6, (), (0,)),
    _renamed("invariant.group.barrier", "launder.invariant.group", 7),
    _Change(
        "memcpy memmove memset",
        since(7),
        _copy_alignment_to_attributes,
        _copy_alignment_to_argument,
    ),
    _renamed("x86.seh.recoverfp", "eh.recoverfp", 8),
    _added("objectsize", 9, 3, _false),
    _Change(_OLD_REDUCTIONS, since(9), _settle_reduction, _settle_reduction),
    _overloaded("prefetch", 10, (), (0,)),
    _overloaded("frameaddress sponentry addressofreturnaddress", 10, (), (_RESULT,)),
    _Change(_OLD_REDUCTIONS, since(12), _settle_reduction, _unchanged),
    _added(_ANNOTATIONS, 12, 4, lambda e: Constant.null(e.module.pointer_to(e.context.i8))),
    _Change("get.active.lane.mask", since(12), _count_trips, _unchanged),
    _overloaded("powi", 13, (0,), (0, 1))._replace(lose=_narrow_exponent),
    _renamed("experimental.vector.extract", "vector.extract", 15),
    _renamed("experimental.vector.insert", "vector.insert", 15),
    _renamed("flt.rounds", "get.rounding", 16),
    _overloaded("var.annotation", 16, (), (0, 1)),
    _overloaded("annotation ptr.annotation", 16, (0,), (0, 1)),
    _Change(
        "xray.customevent xray.typedevent",
        since(17),
        _event_integers(64, 64),
        _event_integers(16, 32),
    ),
    _overloaded("stacksave", 18, (), (_RESULT,)),
    _overloaded("stackrestore", 18, (), (0,)),
    _added("coro.end", 18, 2, lambda e: Constant.null(e.context.token))._replace(
        lose=_remove_coroutine_results
    ),
    _overloaded("va_start va_end va_copy eh.typeid.for", 19, (), (0,)),
    *[
        _renamed(f"experimental.vector.{name}", f"vector.{name}", 19)
        for name in ("reverse", "splice", "interleave2", "deinterleave2")
    ],
    _renamed("experimental.stepvector", "stepvector", 20),
    _overloaded("thread.pointer", 21, (), (_RESULT,)),
    _renamed("experimental.vector.partial.reduce.add", "vector.partial.reduce.add", 22),
    _Change(
        "vector.splice vector.splice.left vector.splice.right",
        since(22),
        _splice_by_direction,
        _splice_by_sign,
    ),
    _Change(_LIFETIMES, spans.SIZED_LIFETIMES, _add_lifetime_size, _remove_lifetime_size),
    _Change(
        "masked.load masked.store masked.gather masked.scatter",
        until(21),
        _mask_alignment_to_argument,
        _mask_alignment_to_attribute,
    ),
    _Change(
        "coro.end coro.end.async", since(22), _ask_for_ramp, _with_result(lambda e: e.context.i1)
    ),
)


@cache
def _rules_between(source: int, target: int) -> list[tuple[frozenset[str], _Rule]]:
    rules = []
    for change in _CHANGES if source < target else reversed(_CHANGES):
        had, has = (change.form.since <= each <= change.form.until for each in (source, target))
        if had != has or (has and change.is_repeatable):
            rules.append((frozenset(change.names.split()), change.gain if has else change.lose))
    return rules


def adapt(e: IntrinsicEmitter, site: Site) -> None:
    for names, rule in _rules_between(e.conversion.source.version, e.conversion.target.version):
        if site.name in names and not site.is_replaced:
            rule(e, site)


def may_differ(conversion: Conversion, base: str) -> bool:
    """Whether the target may declare the intrinsic of this name otherwise than the source."""
    rules = _rules_between(conversion.source.version, conversion.target.version)
    name = base.removeprefix("llvm.")
    return shapes.has_changed(conversion, name) or any(name in names for names, _ in rules)
