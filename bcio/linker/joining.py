"""One step of a link: a module, or part of it, joins a destination of its own release."""

# build: interpret

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from bcio.ir.context import Context
from bcio.ir.globals import GlobalValue
from bcio.ir.linkage import comdat_of, globals_of
from bcio.ir.metadata import MDNode, ValueAsMetadata
from bcio.ir.module import Module
from bcio.linker import header
from bcio.linker.destination import Destination, place_of
from bcio.linker.flags import FLAG_LIST
from bcio.linker.mover import Mover
from bcio.linker.resolution import PULLS_ALL, PULLS_NOTHING
from bcio.transforms.internalize import make_internal

_UNIT_LIST: Final = "llvm.dbg.cu"


def scratch_context(like: Context) -> Context:
    """For a module on its way into another. All that it alone used is freed with it."""
    return Context(
        diagnostic_handler=like.diagnostic_handler, discard_value_names=like.discard_value_names
    )


def destination_like(first: Module, context: Context) -> Destination:
    module = Module("", first.release, context=context, opaque_pointers=first.has_opaque_pointers)
    header.start_like(module, first)
    return Destination(module)


def join(
    destination: Destination,
    source: Module,
    *,
    consumes: bool,
    overrides: bool = False,
    only_needed: bool = False,
    internalizes: bool = False,
) -> None:
    mover = _start(destination, source, consumes, overrides)
    mover.resolver.choose_all(only_needed)
    mover.run()
    _finish_whole(mover)
    if internalizes:
        _internalize(destination, list(mover.taken.values()))


def needed_part(source: Module, user: Module, *, consumes: bool) -> Module:
    """What `user` could need of a library, as a module, so that no more has to be converted."""
    part = destination_like(source, scratch_context(source.context))
    part.module.origin.place = source.origin.place
    mover = _start(part, source, consumes, False)
    mover.resolver.pulls = PULLS_ALL
    for value in source.global_values:
        wanted = user.get_value(value.name)
        if value.linkage == "appending" or (wanted is not None and wanted.is_declaration):
            mover.resolver.choose(value)
    mover.run()
    _finish_whole(mover)
    return part.finish()


def copy_part(
    destination: Destination, roots: Sequence[GlobalValue], source: Module, with_needs: bool
) -> list[GlobalValue]:
    """Copy globals with the metadata about them. The result stands for each in the destination."""
    mover = _start(destination, source, False, False)
    mover.resolver.pulls = PULLS_ALL if with_needs else PULLS_NOTHING
    for root in roots:
        mover.resolver.choose(root)
    copies = [globals_of(mover.map_value(root))[0] for root in roots]
    mover.run()
    for name, nodes in source.named_metadata.items():
        if name == _UNIT_LIST:
            wanted = [unit for unit in nodes if unit in mover.metadata]
        else:
            wanted = [node for node in nodes if _is_about(node, mover)]
        if wanted and name != FLAG_LIST:
            destination.add_named(name, mover.map_nodes(wanted))
    _finish(mover)
    return copies


def _start(destination: Destination, source: Module, consumes: bool, overrides: bool) -> Mover:
    header.merge_machines(destination.module, source, place_of(source))
    # Attachments come in the order of their kinds' numbers, which are read with the metadata.
    _ = source.named_metadata
    for kind in source.context.metadata_kinds:
        destination.module.context.metadata_kinds.id_of(kind)
    mover = Mover(destination, source, consumes, overrides)
    mover.resolver.settle_comdats(mover.map_value)
    return mover


def _finish_whole(mover: Mover) -> None:
    header.merge_rest(mover.module, mover.source)
    for name, nodes in mover.source.named_metadata.items():
        if name != FLAG_LIST:
            mover.destination.add_named(name, mover.map_nodes(nodes))
    _finish(mover)


def _finish(mover: Mover) -> None:
    flags = mover.source.named_metadata.get(FLAG_LIST, [])
    mover.destination.flags.merge(mover.map_nodes(flags), place_of(mover.source))
    mover.finish()


def _is_about(node: MDNode, mover: Mover) -> bool:
    """As an entry of `!nvvm.annotations` is about its kernel."""
    named = [each.value for each in node.operands if isinstance(each, ValueAsMetadata)]
    return any(value in mover.taken for each in named for value in globals_of(each))


def _internalize(destination: Destination, taken: list[GlobalValue]) -> None:
    groups = dict.fromkeys([comdat_of(value) for value in taken])
    values = dict.fromkeys([*taken, *[m for each in groups for m in destination.members(each)]])
    kept = values.keys() - set(taken)
    for array, elements in destination.arrays.items():
        if array.name == "llvm.used":
            kept.update([value for element in elements for value in globals_of(element)])
    make_internal(destination.module, list(values), kept)
