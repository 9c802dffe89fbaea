"""Merging what describes a module as a whole: its machine, its assembly and its file."""

# build: interpret

from __future__ import annotations

import re
from typing import Final

from bcio.errors import LinkError
from bcio.ir.module import Module
from bcio.ir.triple import Triple
from bcio.support.strings import escape

# NVIDIA's libdevice names this system, and serves every NVPTX layout.
_ANY_GPU: Final = "gpulibs"
_VERSION: Final = re.compile(r"[\d.]+$")
_ARM_MODES: Final = {"arm": ".text\n.balign 4\n.arm\n", "thumb": ".text\n.balign 2\n.thumb\n"}


def start_like(module: Module, first: Module) -> None:
    """Give a new module the name of its first input, and the form of that input's file."""
    module.name, module.source_filename = first.name, first.source_filename
    module.producer = first.producer
    module.origin.envelope = first.origin.envelope
    module.origin.attribute_encodings = dict(first.origin.attribute_encodings)


def merge_machines(module: Module, source: Module, place: str) -> None:
    if all("dx.entryPoints" in each.named_metadata for each in (module, source)):
        raise LinkError(f"{place} is a second DXIL program, and bcio cannot merge their resources")
    if source.origin.unknown_parts:
        what = source.origin.unknown_parts[0]
        raise LinkError(f"{place} has {what}, which bcio does not know; see `opt --drop-unknown`")
    ours, theirs = module.target, source.target
    if ours.family == theirs.family == "nvptx" and _ANY_GPU in (ours.os, theirs.os):
        if ours.os == _ANY_GPU:
            module.triple, module.data_layout = source.triple, source.data_layout
        return
    module.data_layout = module.data_layout or source.data_layout
    module.triple = module.triple or source.triple
    if source.data_layout not in ("", module.data_layout):
        _warn(module, place, "data layout", source.data_layout, module.data_layout)
    if source.triple and _essence(theirs) != _essence(module.target):
        _warn(module, place, "target triple", source.triple, module.triple)
    elif theirs.vendor == "apple" and _version(theirs) > _version(module.target):
        module.triple = source.triple


def merge_rest(module: Module, source: Module) -> None:
    module.origin.foreign_blocks += source.origin.foreign_blocks
    parts = list(source.assembly_parts)
    if parts and source.target.family == "arm" and (module.assembly or _differ(module, source)):
        # The assembly before it may have switched the instruction set.
        mode = _ARM_MODES["thumb" if source.triple.startswith("thumb") else "arm"]
        parts[0] = parts[0]._replace(text=mode + parts[0].text)
    if parts:
        module.assembly_parts = (*module.assembly_parts, *parts)


def _differ(module: Module, source: Module) -> bool:
    return module.target.arch != source.target.arch


def _warn(module: Module, place: str, what: str, theirs: str, ours: str) -> None:
    module.context.warn(
        f'{place}: its {what} is "{escape(theirs)}", but that of the result is "{escape(ours)}"'
    )


def _essence(triple: Triple) -> tuple[str, ...]:
    """ARM and Thumb code mix, and so do the versions of one system."""
    system, environment = [_VERSION.sub("", each) for each in (triple.os, triple.environment)]
    return triple.arch.replace("thumb", "arm"), triple.vendor, system, environment


def _version(triple: Triple) -> list[int]:
    return [int(part) for part in re.findall(r"\d{1,9}", triple.os)]
