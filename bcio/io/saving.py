"""From a module to the bytes of a file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bcio.ir.module import Module
from bcio.releases import OLDEST, Release
from bcio.writer.file import encode_modules

if TYPE_CHECKING:
    from bcio.ir.services import Source


def to_bytes(
    module: Module,
    target: Release | str | None = None,
    strict: bool = False,
    signatures: Module | Source | None = None,
    verify: bool | None = None,
) -> bytes:
    """See `Module.to_bytes`."""
    if target is not None or signatures is not None:
        from bcio.targets.retarget import retarget

        module, checks = module.clone(), verify is not False
        retarget(
            module, target or module.release, strict=strict, signatures=signatures, verify=checks
        )
        return encode_file([module], checks)
    if verify is False or _is_verified_for_signing(module):
        return encode_file([module], verify is not False)
    if verify:
        _verify(module)
    # What cannot be encoded at all is an error, and needs no warning beside it.
    data = encode_file([module])
    if verify is None and (not module.origin.bitcode or module.is_edited):
        _warn_if_broken(module)
    return data


def _is_verified_for_signing(module: Module) -> bool:
    """Whether `encode_file` verifies the module itself."""
    if not _is_dxil(module):
        return False
    from bcio.containers.dxbc import ShaderEnvelope

    envelope = module.origin.envelope
    return isinstance(envelope, ShaderEnvelope) and envelope.is_verified


def _is_dxil(module: Module) -> bool:
    """Whatever is in a shader's container counts, or another triple would be signed unchecked."""
    if module.release is not OLDEST:
        return False
    from bcio.containers.dxbc import ShaderEnvelope

    return module.triple.startswith("dxil") or isinstance(module.origin.envelope, ShaderEnvelope)


def _verify(module: Module) -> None:
    from bcio.analysis.verifier import verify

    verify(module)


def _warn_if_broken(module: Module) -> None:
    from bcio.analysis.verifier.module import find_problems
    from bcio.analysis.verifier.problems import summarize

    errors = find_problems(module).errors
    if errors:
        module.warn(f"LLVM will reject the saved module: {summarize(errors)}")


def encode_file(modules: Sequence[Module], verify: bool = True) -> bytes:
    """The modules of one bitstream, in their envelope."""
    first = modules[0]
    if _is_dxil(first):
        from bcio.shader.saving import encode_shader

        return encode_shader(first, verify)
    bitcode, envelope = encode_modules(modules), first._origin.envelope
    return bitcode if envelope is None else envelope.wrap(bitcode)
