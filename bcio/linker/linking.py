"""Linking files and modules, of any releases, into one module."""

# build: interpret

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bcio.errors import LinkError
from bcio.io.loading import Source, read_source
from bcio.ir.collector import paused_collector
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.linker.destination import Destination, place_of
from bcio.linker.inputs import Unit, units_in
from bcio.linker.joining import destination_like, join, needed_part, scratch_context
from bcio.releases import Release
from bcio.targets.consumers.table import find_target

__all__ = ["link"]

#: Gives a module, in place, the form of a release or of a target such as "nvvm".
Convert = Callable[[Module, Release | str], object]


def link(
    inputs: Iterable[Module | Source],
    *,
    target: Release | str | None = None,
    only_needed: bool = False,
    internalize: bool = False,
    overrides: Iterable[Module | Source] = (),
    module: str | None = None,
    strict: bool = False,
    allow_unknown_intrinsics: bool = False,
    signatures: Module | None = None,
    context: Context | None = None,
) -> Module:
    """Link modules, paths and the bytes of files, by LLVM's rules, into a new module.

    It has the form of `target`, or else of the newest release among the inputs, which stay as they
    are. Of the inputs after the first, `only_needed` takes just what is declared so far, and
    `internalize` makes what is taken internal. Definitions in `overrides` prevail over all others.
    `module` picks the machine in universal binaries and offload containers. `strict` and the two
    options after it are those of `retarget`. A clash is a `LinkError`. The result is verified only
    if there is a `target`.
    """
    if isinstance(inputs, (Module, str, bytes)) or isinstance(overrides, (Module, str, bytes)):
        raise LinkError("the inputs and the overrides are lists, even of one")
    owner = Context() if context is None else context

    def units(source: Module | Source) -> list[Unit]:
        if isinstance(source, Module):
            return [Unit(source.release, lambda: source, False)]
        return units_in(*read_source(source), owner, module)

    def convert(part: Module, goal: Release | str) -> None:
        from bcio.targets.retarget import retarget

        is_last = target is not None and find_target(goal) == find_target(target)
        retarget(
            part,
            goal,
            strict=strict,
            allow_unknown_intrinsics=allow_unknown_intrinsics,
            signatures=signatures if is_last else None,
        )

    if signatures is not None and target is None:
        raise LinkError("signatures need a target")
    linker = Linker(owner, convert, only_needed, internalize)
    return linker.link([units(s) for s in inputs], [units(s) for s in overrides], target)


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
    #: The consumer whose form the destination has been given, ahead of its library.
    _reached: Release | str | None = None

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
        release, first_library = _plan(inputs, releases, target)
        with paused_collector():
            destination = self._gather(inputs[0], release, self.context)
            for done, units in enumerate(inputs[1:], 1):
                self.context.report_progress("linking", done, len(inputs))
                if len(units) > 1 and (self.only_needed or self.internalizes):
                    units = [self._as_one(units)]
                if done == first_library and target is not None:
                    destination = self._converted(destination, target)
                for unit in units:
                    self._add(destination, unit, self.only_needed, self.internalizes)
            for unit in [unit for units in overrides for unit in units]:
                self._add(destination, unit, overrides=True)
            module = destination.finish()
        if target is not None:
            self.convert(module, target)
        return module

    def _converted(self, destination: Destination, target: Release | str) -> Destination:
        """From now on, each input is converted by itself before it is linked in."""
        self.convert(destination.finish(), target)
        self._reached = target
        converted = Destination(destination.module)
        converted.places = destination.places
        return converted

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
        if self._reached is not None or not have_one_form(source, destination.module):
            if only_needed:
                source = needed_part(source, destination.module, consumes=is_own)
            elif not is_own:
                source = source.clone()
            if self._reached is not None:
                self.convert(source, self._reached)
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


def _plan(
    inputs: Sequence[list[Unit]], releases: set[Release], target: Release | str | None
) -> tuple[Release, int | None]:
    """The release to link in, and the input before which the target is to be reached, if any.

    A whole program converts better than its parts, whose guessed pointee types need not agree. So
    only inputs that have to be converted anyway go straight to the target.
    """
    if target is None:
        return _newest(releases), None
    release, consumer = find_target(target)
    if consumer is None:
        return release if len(releases) > 1 else _newest(releases), None
    for at, units in enumerate(inputs if consumer.has_library else []):
        if all(unit.release.version <= release.version for unit in units):
            before = inputs[: at or 1]
            return _newest([unit.release for each in before for unit in each]), len(before)
    return _newest(releases), None
