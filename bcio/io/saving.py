"""From a module to the bytes of a file."""

from __future__ import annotations

from collections.abc import Sequence

from bcio.ir.module import Module
from bcio.releases import OLDEST, Release
from bcio.writer.file import encode_modules


def to_bytes(
    module: Module,
    target: Release | str | None = None,
    strict: bool = False,
    signatures: Module | None = None,
    verify: bool = True,
) -> bytes:
    if target is not None or signatures is not None:
        from bcio.targets.retarget import retarget

        module = module.clone()
        retarget(
            module, target or module.release, strict=strict, signatures=signatures, verify=verify
        )
    return encode_file([module], verify)


def encode_file(modules: Sequence[Module], verify: bool = True) -> bytes:
    """The modules of one bitstream, in their envelope."""
    first = modules[0]
    if first.release is OLDEST and first.triple.startswith("dxil"):
        from bcio.shader.saving import encode_shader

        return encode_shader(first, verify)
    bitcode, envelope = encode_modules(modules), first._origin.envelope
    return bitcode if envelope is None else envelope.wrap(bitcode)
