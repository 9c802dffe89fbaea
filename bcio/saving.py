"""From a module to the bytes of a file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from bcio.errors import BcioError
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.reader.file import find_modules
from bcio.reader.module import read_module
from bcio.releases import OLDEST, Release
from bcio.writer.file import encode_modules


def to_bytes(module: Module, target: Release | str | None = None, strict: bool = False) -> bytes:
    drop_stale_summary(module)
    if target is not None:
        from bcio.targets.retarget import retarget

        module = copy_module(module)
        retarget(module, target, strict=strict)
    return encode_file([module])


def encode_file(modules: Sequence[Module]) -> bytes:
    """The modules of one bitstream, in their envelope. Their summaries must not be stale."""
    first = modules[0]
    if first.release is OLDEST and first.triple.startswith("dxil"):
        from bcio.targets.dxil.saving import encode_shader

        return encode_shader(first)
    bitcode, envelope = encode_modules(modules), first._origin.envelope
    return bitcode if envelope is None else envelope.wrap(bitcode)


def copy_module(module: Module) -> Module:
    """A module like this one, in a new context that has the same handlers."""
    old = module.context
    context = Context(diagnostic_handler=old.diagnostic_handler, progress=old.progress)
    span = find_modules(encode_modules([module]))[0]
    twin = read_module(span, context, module.name, module._origin.place, module.release)
    twin._origin = replace(module._origin)
    twin._has_opaque_pointers = module.has_opaque_pointers
    twin.producer, twin.source_filename = module.producer, module.source_filename
    return twin


def drop_summary(module: Module) -> None:
    if module._summary is not None:
        module._summary = None
        place = f"{module._origin.place}: " if module._origin.place else ""
        module.context.warn(f"{place}dropping the ThinLTO summary, since the module has changed")


def drop_stale_summary(module: Module) -> None:
    """Edits leave no mark, so this compares the module's encoding with that of a fresh copy."""
    if module._summary is None:
        return
    origin = module._origin
    quiet = Context(
        diagnostic_handler=lambda diagnostic: None,
        discard_value_names=module.context.discard_value_names,
    )
    pristine = read_module(find_modules(origin.bitcode)[origin.index], quiet, module.name, "")
    try:
        is_same = encode_modules([module], False) == encode_modules([pristine], False)
    except BcioError:
        # What was read can be written, so a module that cannot is in the middle of an edit.
        is_same = False
    if not is_same:
        drop_summary(module)
