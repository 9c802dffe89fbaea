"""The modules that a file gives to a link."""

# build: interpret

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from bcio.containers.formats import UNIVERSAL_BINARY
from bcio.errors import BcioError, LinkError
from bcio.io.loading import Entry, chosen_entries, find_entries
from bcio.io.symbols import warn_of_machine_code
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.linker.joining import scratch_context
from bcio.reader.inference import release_of
from bcio.releases import Release
from bcio.support.strings import printable


@dataclass
class Unit:
    """One module of an input. It is read only when its turn comes, and freed after it."""

    release: Release
    read: Callable[[], Module]
    #: Whether the module is the link's own, and may be taken apart.
    is_own: bool = True


def units_in(data: bytes, name: str, context: Context, choice: str | None) -> list[Unit]:
    """`choice` counts only for a file that names its modules by their machines."""
    entries = find_entries(data, name)
    chosen = chosen_entries(entries, choice if any(map(_machine, entries)) else None, name)
    machines = dict.fromkeys(filter(None, map(_machine, chosen)))
    if len(machines) > 1:
        problem = f"it holds code for {printable(', '.join(machines))}: pick one with --module"
        raise LinkError(problem).within(printable(name))
    if not any(entry.member and entry.member.is_offloaded for entry in chosen):
        warn_of_machine_code(data, name, context)
    return [_unit(each, context) for each in chosen]


def _machine(entry: Entry) -> str:
    """The offload target or the slice that a module lies in, if any."""
    member = entry.member
    if member is None:
        return entry.name
    if member.is_offloaded:
        return next(step for step in reversed(("", *member.path)) if not step.startswith("#"))
    return member.path[0] if member.containers[:1] == (UNIVERSAL_BINARY,) else ""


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
