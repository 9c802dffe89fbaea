"""From a module to the bytes of a file."""

from __future__ import annotations

from collections.abc import Sequence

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

        module = module.clone()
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
        module._drop_summary()
        place = f"{origin.place}: " if origin.place else ""
        module.context.warn(f"{place}dropping the ThinLTO summary, since the module has changed")
