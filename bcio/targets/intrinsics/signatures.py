"""Intrinsics whose name, arguments or type suffixes differ between releases."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple

from bcio.intrinsics.table import intrinsic_named
from bcio.ir.attributes import Attribute
from bcio.ir.constants import Constant, ConstantInt
from bcio.ir.flags import FAST_MATH
from bcio.ir.types import IntegerType, Type, VectorType
from bcio.releases import FOREVER, Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics import lifetimes, shapes
from bcio.targets.intrinsics.site import Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_Rule = Callable[["IntrinsicEmitter", Site], None]


class _Change(NamedTuple):
    """`gain` gives a call the form that the releases of `form` have, and `lose` takes it away."""

    names: str
    form: Span
    gain: _Rule
    lose: _Rule
    #: Whether `gain` leaves the new form alone, and so can mend files from between two releases.
    is_repeatable: bool = False


def _renamed(old: str, new: str) -> _Change:
    def to(name: str) -> _Rule:
        return lambda e, site: setattr(site, "name", name)

    successor = intrinsic_named("llvm." + new)
    assert successor is not None
    form = Span(successor.since, FOREVER)
    return _Change(f"{old} {new}", form, to(new), to(old), is_repeatable=True)


def _made_generic(old: str, new: str) -> _Change:
    """A machine's intrinsic gave way to one for all machines, which has an expansion."""
    former = intrinsic_named("llvm." + old)
    assert former is not None
    return _Change(old, former, _unchanged, lambda e, site: setattr(site, "name", new))


def _added(
    names: str, form: Span, index: int, make: Callable[[IntrinsicEmitter], Constant]
) -> _Change:
    """An argument was added, and the constant from `make` stands for the old behaviour."""

    def lose(e: IntrinsicEmitter, site: Site) -> None:
        if site.arguments[index] is not make(e):
            e.conversion.losses.add_hint(f"argument {index} of `llvm.{site.name}`")
        site.remove_argument(index)

    return _Change(names, form, lambda e, site: site.insert_argument(index, make(e)), lose)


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
    site.insert_argument(3, e.context.i32(min(least, e.conversion.target.max_alignment)))


def _copy_alignment_to_attributes(e: IntrinsicEmitter, site: Site) -> None:
    for index in _copy_pointers(site):
        _set_alignment(site, index, site.constant(3).unsigned)
    site.remove_argument(3)


def _masked_pointer(site: Site) -> int:
    return 0 if site.name in ("masked.load", "masked.gather") else 1


def _mask_alignment_to_argument(e: IntrinsicEmitter, site: Site) -> None:
    at = _masked_pointer(site)
    site.insert_argument(at + 1, e.context.i32(_take_alignment(site, at)))


def _mask_alignment_to_attribute(e: IntrinsicEmitter, site: Site) -> None:
    at = _masked_pointer(site)
    data = site.arguments[0].type if at else site.result
    is_contiguous = site.name in ("masked.load", "masked.store")
    implied = e.module.layout.abi_alignment(data if is_contiguous else data.scalar)
    _set_alignment(site, at, site.constant(at + 1).unsigned or implied)
    site.remove_argument(at + 1)


def _add_lifetime_size(e: IntrinsicEmitter, site: Site) -> None:
    size = lifetimes.size_of_object(e.module.layout, site.arguments[0])
    site.insert_argument(0, e.context.i64(size))


def _remove_lifetime_size(e: IntrinsicEmitter, site: Site) -> None:
    site.remove_argument(0)
    alloca = lifetimes.marked_alloca(site.arguments[0])
    assert alloca is not None
    site.arguments[0] = alloca


def _remove_null_is_unknown(e: IntrinsicEmitter, site: Site) -> None:
    if site.constant(2).is_null:
        site.remove_argument(2)
    else:
        # The old form would give null a size of 0. "Unknown" is a true answer for any pointer.
        e.conversion.losses.add("`llvm.objectsize` (the size is given as unknown)")
        site.replace_with(site.result(0 if site.constant(1).value else -1))


def _narrow_exponent(e: IntrinsicEmitter, site: Site) -> None:
    exponent = site.arguments[1]
    if not isinstance(exponent.type, IntegerType) or exponent.type.width > 32:
        what = f"`llvm.powi` with an exponent of type {exponent.type}"
        e.conversion.require(spans.POWERS_OF_ANY_INTEGER, what)
    site.arguments[1] = e.int_cast(exponent, e.context.i32, signed=True)


def _remove_coroutine_results(e: IntrinsicEmitter, site: Site) -> None:
    if site.arguments[2] is not Constant.null(e.context.token):
        e.conversion.require(spans.COROUTINE_RESULTS, "`llvm.coro.end` with results")
    site.remove_argument(2)


def _with_result(make: Callable[[IntrinsicEmitter], Type]) -> _Rule:
    return lambda e, site: setattr(site, "result", make(e))


def _ask_for_ramp(e: IntrinsicEmitter, site: Site) -> None:
    if e.position.is_used:
        in_ramp = e.intrinsic("coro.is_in_ramp", result=e.context.i1)
        e.position.replace_all_uses_with(e.xor(in_ramp, 1))
    site.result = e.context.void


def _splice_by_direction(e: IntrinsicEmitter, site: Site) -> None:
    offset = site.constant(2).signed
    site.name = "vector.splice.right" if offset < 0 else "vector.splice.left"
    site.arguments[2] = e.context.i32(abs(offset))


def _splice_by_sign(e: IntrinsicEmitter, site: Site) -> None:
    offset, type = site.constant(2).unsigned, site.result
    assert isinstance(type, VectorType)
    is_right = site.name == "vector.splice.right"
    if (is_right and offset == 0) or (
        not is_right and offset == type.count and not type.is_scalable
    ):
        site.replace_with(site.arguments[1])
    site.name = "vector.splice"
    site.arguments[2] = e.context.i32(-offset if is_right else offset)


def _splice_by_lanes(e: IntrinsicEmitter, site: Site) -> None:
    """The offset had to be a constant that lies inside the vector."""
    first, second, offset = site.arguments
    type, is_right = site.result, site.name == "vector.splice.right"
    assert isinstance(type, VectorType)
    bounds = e.function.attributes.function.vscale_range
    length = type.count * (bounds[0] if bounds and type.is_scalable else 1)
    if isinstance(offset, ConstantInt) and offset.unsigned < length + is_right:
        return
    if type.is_scalable:
        what = f"`llvm.{site.name}` by an offset that is variable or may lie outside the vector"
        e.conversion.require(spans.VARIABLE_SPLICES, what)
    both = e.shufflevector(first, second, range(2 * type.count))
    start = e.sub(type.count, offset) if is_right else offset
    lanes = [e.extractelement(both, e.add(start, at)) for at in range(type.count)]
    site.replace_with(e.aggregate(type, lanes))


def _addresses_to_integers(e: IntrinsicEmitter, site: Site) -> None:
    for at in (0, 1):
        site.set_argument(at, e.ptrtoint(site.arguments[at], e.context.i64))


def _addresses_to_pointers(e: IntrinsicEmitter, site: Site) -> None:
    for at in (0, 1):
        site.set_argument(at, e.inttoptr(site.arguments[at], e.module.pointer_to(e.context.i8)))
    site.set_argument(2, e.context.i64(site.constant(2).unsigned))


def _settle_reduction(e: IntrinsicEmitter, site: Site) -> None:
    """Give an experimental reduction its final name, to be expanded if the target lacks that."""
    operation = site.name.rpartition(".")[2]
    if ".v2." not in site.name and operation in ("fadd", "fmul") and site.flags >= FAST_MATH:
        # The first form ignored its start value under `fast`, and under nothing less.
        site.arguments[0] = site.result(-0.0 if operation == "fadd" else 1.0)
    site.name = f"vector.reduce.{operation}"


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
            site.arguments[at] = e.int_cast(site.arguments[at], type)

    return rule


def _count_trips(e: IntrinsicEmitter, site: Site) -> None:
    """The bound was the last active index at first, and is now one past it."""
    site.arguments[1] = e.add(site.arguments[1], 1)


def _unchanged(e: IntrinsicEmitter, site: Site) -> None:
    pass


_OLD_REDUCTIONS: Final = " ".join(
    f"experimental.vector.reduce.{operation}"
    for operations in (
        "add mul and or xor smax smin umax umin",
        "fmax fmin fadd fmul v2.fadd v2.fmul",
    )
    for operation in operations.split()
)

# Oldest first. Going down, they are undone from the last. A change of the suffix alone is not here,
# since `shapes.py` finds it in the table.
_CHANGES: Final = (
    _Change("sqrt", spans.SQUARE_ROOTS_GIVE_NAN, _unchanged, _guard_root),
    _added("objectsize", spans.OBJECT_SIZE_OF_NULL, 2, _false)._replace(
        lose=_remove_null_is_unknown
    ),
    _renamed("invariant.group.barrier", "launder.invariant.group"),
    _Change(
        "memcpy memmove memset",
        spans.COPY_ALIGNMENT_ATTRIBUTES,
        _copy_alignment_to_attributes,
        _copy_alignment_to_argument,
    ),
    _renamed("x86.seh.recoverfp", "eh.recoverfp"),
    _added("objectsize", spans.DYNAMIC_OBJECT_SIZES, 3, _false),
    _Change(_OLD_REDUCTIONS, spans.ORDERED_REDUCTION_STARTS, _settle_reduction, _settle_reduction),
    _Change(_OLD_REDUCTIONS, spans.FINAL_REDUCTION_NAMES, _settle_reduction, _unchanged),
    _added(
        "var.annotation ptr.annotation",
        spans.ANNOTATION_ARGUMENTS,
        4,
        lambda e: Constant.null(e.module.pointer_to(e.context.i8)),
    ),
    _Change("get.active.lane.mask", spans.LANE_MASKS_COUNT_TRIPS, _count_trips, _unchanged),
    _Change("powi", spans.POWERS_OF_ANY_INTEGER, _unchanged, _narrow_exponent),
    _renamed("experimental.vector.extract", "vector.extract"),
    _renamed("experimental.vector.insert", "vector.insert"),
    _renamed("flt.rounds", "get.rounding"),
    _Change(
        "xray.customevent xray.typedevent",
        spans.WIDE_XRAY_EVENTS,
        _event_integers(64, 64),
        _event_integers(16, 32),
    ),
    _added(
        "coro.end", spans.COROUTINE_RESULTS, 2, lambda e: Constant.null(e.context.token)
    )._replace(lose=_remove_coroutine_results),
    *[
        _renamed(f"experimental.vector.{name}", f"vector.{name}")
        for name in ("reverse", "splice", "interleave2", "deinterleave2")
    ],
    _renamed("experimental.stepvector", "stepvector"),
    _renamed("experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
    _Change(
        "vector.splice vector.splice.left vector.splice.right",
        spans.SPLICES_BY_DIRECTION,
        _splice_by_direction,
        _splice_by_sign,
    ),
    _Change(
        "lifetime.start lifetime.end",
        spans.SIZED_LIFETIMES,
        _add_lifetime_size,
        _remove_lifetime_size,
    ),
    _Change(
        "masked.load masked.store masked.gather masked.scatter",
        spans.MASKED_ALIGNMENT_ATTRIBUTES,
        _mask_alignment_to_attribute,
        _mask_alignment_to_argument,
    ),
    _Change(
        "coro.end coro.end.async",
        spans.COROUTINE_ENDS_WITHOUT_VALUE,
        _ask_for_ramp,
        _with_result(lambda e: e.context.i1),
    ),
    _Change(
        "vector.splice.left vector.splice.right",
        spans.VARIABLE_SPLICES,
        _unchanged,
        _splice_by_lanes,
    ),
    _Change(
        "loop.dependence.raw.mask loop.dependence.war.mask",
        spans.DEPENDENCE_MASKS_OF_INTEGERS,
        _addresses_to_integers,
        _addresses_to_pointers,
    ),
    *[
        _made_generic(f"x86.bmi.{name}.{width}", name)
        for name in ("pdep", "pext")
        for width in (32, 64)
    ],
    _made_generic("riscv.clmul", "clmul"),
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
