"""Applying a transform to every module of an archive, or of another container that goes back."""

from __future__ import annotations

import gc
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from bcio.containers.archive import Rewritten
from bcio.containers.formats import METAL_LIBRARY
from bcio.containers.members import Member
from bcio.containers.rewriting import ContainerRewriter
from bcio.containers.search import Place, find_bitcode, member_name
from bcio.errors import FormatError
from bcio.io import embedded
from bcio.io.loading import entries_of
from bcio.io.saving import encode_file
from bcio.io.symbols import defined_symbols, is_emulation_compatible
from bcio.ir.constants import ConstantData
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.support.strings import printable

if TYPE_CHECKING:
    from bcio.io.transforming import Spread


def rewrite_members(
    data: bytes,
    name: str,
    transform: Callable[[Module], None],
    new_context: Callable[[], Context],
    spread: Spread | None = None,
) -> bytes:
    """The container with each module passed through `transform`.

    Bitcode inside an object file is replaced too, beside machine code that stays as it is. Bitcode
    that cannot be replaced is an error, so that none is left behind in its old form.
    """
    find_bitcode(data, name)
    if spread is None:
        containers = ModuleRewriter(name, transform, new_context).containers
    else:
        found = _bitcode_to_replace(data, name)
        places = [printable(member_name(name, members[0].path)) for _, members in found]
        results = spread(partial(_replacement, name), found, places)
        containers = ContainerRewriter(lambda old, members: next(results))
    result = containers.rewrite(data, Place(name))
    assert result is not None
    if count := containers.stale_objects:
        objects = "1 object file" if count == 1 else f"{count} object files"
        new_context().warn(
            f"{printable(name)}: rewrote the bitcode embedded in {objects}; "
            "the machine code beside it is unchanged"
        )
    return result.data


def _bitcode_to_replace(data: bytes, name: str) -> list[tuple[bytes, list[Member]]]:
    """In the order in which rewriting the container will ask for it."""
    found = []

    def note(old: bytes, members: list[Member]) -> Rewritten:
        found.append((old, members))
        return Rewritten(old)

    ContainerRewriter(note).rewrite(data, Place(name))
    return found


def _replacement(
    name: str,
    bitcode: tuple[bytes, list[Member]],
    transform: Callable[[Module], None],
    new_context: Callable[[], Context],
) -> Rewritten:
    return ModuleRewriter(name, transform, new_context).replace(*bitcode)


class ModuleRewriter:
    """Transforms the modules of the file `name`, as its `containers` come upon them."""

    def __init__(
        self, name: str, transform: Callable[[Module], None], new_context: Callable[[], Context]
    ) -> None:
        self.name = name
        self.transform = transform
        self.new_context = new_context
        self.containers = ContainerRewriter(self.replace)

    def rewrite_embedded(self, module: Module, host: Member) -> None:
        """Transform the modules for devices that lie in this module's globals."""
        for variable, data, place in embedded.objects_in(module, host, self.name):
            new = self.containers.rewrite(data, place)
            if new is not None and new.data != data:
                variable.replace_initializer(ConstantData.string(module.context, new.data))

    def replace(self, data: bytes, members: list[Member]) -> Rewritten:
        results = []
        for member in members:
            results.append(self._stream(member))
            # The command runs with the collector off, and IR is full of cycles. A host that is
            # still in use would pass to a generation that is never collected.
            if embedded.HOST not in member.containers:
                gc.collect(0)
        streams = [result.data for result, _ in results]
        # Around these lie hashes, compression or a host's summary, which then stay true.
        is_sealed = members[0].is_offloaded or METAL_LIBRARY in members[0].containers
        is_kept = is_sealed and not any(has_changed for _, has_changed in results)
        return Rewritten(
            data if is_kept else b"".join(streams),
            [symbol for result, _ in results for symbol in result.symbols or []],
            frozenset(symbol for result, _ in results for symbol in result.old_symbols),
            results[0][0].is_ec,
        )

    def _stream(self, member: Member) -> tuple[Rewritten, bool]:
        """One bitstream's new form, and whether any of its modules has changed."""
        place = printable(member_name(self.name, member.path))
        modules = [entry.read(self.new_context()) for entry in entries_of(member, self.name)]
        before: list[bytes] = []
        after: list[bytes] = []
        has_changed = False
        for module in modules:
            before += defined_symbols(module)
            extras, listed = _extras(module), _has_listed_function(module, member)
            self.rewrite_embedded(module, member)
            self.transform(module)
            if listed and not _has_listed_function(module, member):
                problem = "the Metal library lists this function, which the module has lost"
                raise FormatError(problem).within(place)
            has_changed = has_changed or module.is_edited or _extras(module) != extras
            after += defined_symbols(module)
        if len(modules) > 1 and not modules[0].release.has_string_table:
            problem = f"{modules[0].release} has one module to a file, and this has {len(modules)}"
            raise FormatError(problem).within(place)
        is_ec = is_emulation_compatible(modules[0])
        return Rewritten(encode_file(modules), after, frozenset(before), is_ec), has_changed


def _extras(module: Module) -> object:
    """What is written with a module, and can change without an edit of its IR."""
    origin, summary = module.origin, module._summary
    unknown = [*origin.unknown_parts, *origin.foreign_blocks]
    return module.producer, unknown, None if summary is None else summary.is_stale


def _has_listed_function(module: Module, member: Member) -> bool:
    """Whether the module defines the function under which a Metal library lists it."""
    function = module.get_function(member.path[-1]) if METAL_LIBRARY in member.containers else None
    return function is not None and not function.is_declaration
