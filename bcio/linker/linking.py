"""Linking files and modules, of any releases, into one module."""

# build: interpret

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from bcio.errors import BcioError, LinkError
from bcio.io.loading import Entry, Source, chosen_entries, find_entries, read_source
from bcio.ir.collector import paused_collector
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.linker.destination import Destination, place_of
from bcio.linker.joining import destination_like, join, needed_part, scratch_context
from bcio.reader.inference import release_of
from bcio.releases import Release

__all__ = ["link"]

#: Gives a module, in place, the form of a release or of a target such as "nvvm".
Convert = Callable[[Module, Release | str], object]


@dataclass
class Unit:
    """One module of an input. It is read only when its turn comes, and freed after it."""

    release: Release
    read: Callable[[], Module]
    #: Whether the module is the link's own, and may be taken apart.
    is_own: bool = True


def link(
    inputs: Iterable[Module | Source],
    *,
    target: Release | str | None = None,
    only_needed: bool = False,
    internalize: bool = False,
    overrides: Iterable[Module | Source] = (),
    strict: bool = False,
    context: Context | None = None,
) -> Module:
    """Link modules, paths and the bytes of files, by LLVM's rules, into a new module.

    It has the form of `target`, or else of the newest release among the inputs, which stay as they
    are. Of the inputs after the first, `only_needed` takes just what is declared so far, and
    `internalize` makes what is taken internal. Definitions in `overrides` prevail over all others.
    A clash is a `LinkError`. The result is not verified, unless it had to be converted.
    """
    if isinstance(inputs, (Module, str, bytes)) or isinstance(overrides, (Module, str, bytes)):
        raise LinkError("the inputs and the overrides are lists, even of one")
    owner = Context() if context is None else context

    def units(source: Module | Source) -> list[Unit]:
        if isinstance(source, Module):
            return [Unit(source.release, lambda: source, False)]
        return units_in(*read_source(source), owner)

    linker = Linker(owner, partial(_retarget, strict=strict), only_needed, internalize)
    return linker.link([units(s) for s in inputs], [units(s) for s in overrides], target)


def units_in(data: bytes, name: str, context: Context) -> list[Unit]:
    return [_unit(each, context) for each in chosen_entries(find_entries(data, name), None, name)]


def _unit(entry: Entry, context: Context) -> Unit:
    if entry.span is None:
        # Only reading a text tells its release.
        parsed = [entry.read(scratch_context(context))]
        return Unit(parsed[0].release, parsed.pop)
    try:
        release = release_of(entry.span)[0]
    except BcioError as error:
        raise error.within(entry.place) from None
    return Unit(release, lambda: entry.read(scratch_context(context)))


def _retarget(module: Module, target: Release | str, strict: bool) -> None:
    from bcio.targets.retarget import retarget

    retarget(module, target, strict=strict)


def take_form(module: Module, like: Module, convert: Convert) -> None:
    """Give a module the release and the kind of pointers of another."""
    if module.release is not like.release:
        convert(module, like.release)
    if like.has_opaque_pointers and not module.has_opaque_pointers:
        from bcio.targets.pointers.opaque import to_opaque_pointers

        to_opaque_pointers(module)
    elif module.has_opaque_pointers and not like.has_opaque_pointers:
        from bcio.targets.pointers.typed import to_typed_pointers

        to_typed_pointers(module)


def have_one_form(one: Module, other: Module) -> bool:
    return one.release is other.release and one.has_opaque_pointers == other.has_opaque_pointers


@dataclass
class Linker:
    context: Context
    convert: Convert
    only_needed: bool = False
    internalizes: bool = False

    def link(
        self,
        inputs: Sequence[list[Unit]],
        overrides: Sequence[list[Unit]],
        target: Release | str | None,
    ) -> Module:
        """Each input is the modules of one file."""
        if not inputs:
            raise LinkError("there is nothing to link")
        releases = {unit.release for units in [*inputs, *overrides] for unit in units}
        release, is_final = _common_release(releases, target)
        with paused_collector():
            destination = self._gather(inputs[0], release, self.context)
            for done, units in enumerate(inputs[1:], 1):
                self.context.report_progress("linking", done, len(inputs))
                if len(units) > 1 and (self.only_needed or self.internalizes):
                    units = [self._as_one(units)]
                for unit in units:
                    self._add(destination, unit, self.only_needed, self.internalizes)
            for unit in [unit for units in overrides for unit in units]:
                self._add(destination, unit, overrides=True)
            module = destination.finish()
        if target is not None and not is_final:
            self.convert(module, target)
        return module

    def _gather(self, units: list[Unit], release: Release, context: Context) -> Destination:
        first, is_own = units[0].read(), units[0].is_own
        if first.release is not release:
            first, is_own = first if is_own else first.clone(), True
            self.convert(first, release)
        destination = destination_like(first, context)
        join(destination, first, consumes=is_own)
        for unit in units[1:]:
            self._add(destination, unit)
        return destination

    def _as_one(self, units: list[Unit]) -> Unit:
        """The members of a library may need each other, in any order."""
        release = _newest([unit.release for unit in units])
        library = self._gather(units, release, scratch_context(self.context))
        module = library.finish()
        module.origin.place = place_of(module).rpartition("(")[0] or place_of(module)
        return Unit(release, [module].pop)

    def _add(
        self,
        destination: Destination,
        unit: Unit,
        only_needed: bool = False,
        internalizes: bool = False,
        overrides: bool = False,
    ) -> None:
        source, is_own = unit.read(), unit.is_own
        if not have_one_form(source, destination.module):
            if only_needed:
                source = needed_part(source, destination.module, consumes=is_own)
            elif not is_own:
                source = source.clone()
            take_form(source, destination.module, self.convert)
            is_own = True
        join(
            destination,
            source,
            consumes=is_own,
            overrides=overrides,
            only_needed=only_needed,
            internalizes=internalizes,
        )
        # What is left of the source is full of cycles. This visits new objects only.
        del source
        gc.collect(0)


def _newest(releases: Iterable[Release]) -> Release:
    return max(releases, key=lambda release: release.version)


def _common_release(releases: set[Release], target: Release | str | None) -> tuple[Release, bool]:
    """The release to link in, and whether that is the target.

    A whole program converts better than its parts, whose guessed pointee types need not agree. So
    only inputs that have to be converted anyway go straight to the target.
    """
    if target is None:
        return _newest(releases), False
    from bcio.targets.consumers.table import find_target

    release, consumer = find_target(target)
    if consumer is None and len(releases) > 1:
        return release, True
    return _newest(releases), False
