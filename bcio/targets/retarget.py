"""Changing a module's release: the steps, and their order."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Final

from bcio.errors import BcioError, TargetError
from bcio.ir.collector import paused_collector
from bcio.ir.module import Module
from bcio.ir.services import Source, provider
from bcio.releases import OLDEST, Release
from bcio.targets import (
    amdgpu,
    attributes,
    byte_types,
    calls,
    constants,
    endless_code,
    globals,
    instructions,
    layout,
    metadata,
    mmx,
    module_flags,
    nvptx,
    objc,
    pointee_attributes,
    pointer_signing,
    promises,
    settings,
    types,
)
from bcio.targets.consumers.signatures import check_signatures, convert_known_types
from bcio.targets.consumers.table import find_target
from bcio.targets.conversion import Conversion
from bcio.targets.debug import ownership, records
from bcio.targets.intrinsics import lowering
from bcio.targets.losses import Losses
from bcio.targets.machines.steps import convert_machine
from bcio.targets.pointers.opaque import to_opaque_pointers
from bcio.targets.pointers.typed import to_typed_pointers
from bcio.targets.summary import carry_summary
from bcio.targets.verification import verified

__all__ = ["retarget"]

_DXIL: Final = "dxil"

# A step may leave work to those after it: an expansion can use `fneg`, say.
_STEPS: Final[tuple[Callable[[Conversion], None], ...]] = (
    records.lift_calls,
    promises.weaken_promises,
    endless_code.keep_endless_code,
    settings.convert_settings,
    instructions.state_alignments,
    amdgpu.convert_triple,
    byte_types.replace_bytes,
    layout.convert_layout,
    mmx.replace_mmx,
    objc.convert_runtime_calls,
    nvptx.convert_annotations,
    pointer_signing.convert_signing,
    calls.convert_calls,
    lowering.convert_intrinsics,
    convert_machine,
    globals.convert_globals,
    constants.convert_constants,
    instructions.convert_instructions,
    attributes.convert_attributes,
    module_flags.convert_module_flags,
    records.convert_records,
    ownership.convert_ownership,
    metadata.convert_metadata,
    records.lower_records,
    types.check_types,
)


def retarget(
    module: Module,
    target: Release | str,
    *,
    strict: bool = False,
    verify: bool = True,
    warn: bool = True,
    allow_unknown_intrinsics: bool = False,
    signatures: Module | Source | None = None,
) -> Losses:
    """Convert the module in place for a target such as "llvm-14", "dxil" or "nvvm".

    What is lost is returned, and if `warn` is reported to the context as one warning; with `strict`
    it is a `TargetError`. So is whatever the target cannot express with the same meaning. With
    `verify`, invalid input is a `VerificationError`, and a result that the target would reject is
    a `TargetError`. After an error the module is half converted and of no further use:
    `Module.to_bytes` works on a copy. `allow_unknown_intrinsics` keeps the calls to intrinsics
    that have no form in the target, for a vendor's fork that has them. For a target with typed
    pointers, a global that `signatures` (a module, a path or bytes) has too gets its type there.
    """
    if signatures is not None and not isinstance(signatures, Module):
        signatures = provider().load(signatures)
    losses = Losses()
    place, goal = module.origin.place, goal_of(target)
    release, consumer = find_target(target)
    is_same = consumer is None and release is module.release
    to_release = partial(
        convert,
        module,
        release,
        losses,
        signatures=signatures,
        allow_unknown_intrinsics=allow_unknown_intrinsics,
    )
    module.materialize()
    with verified(module, goal, losses, is_same=is_same) if verify else nullcontext():
        try:
            if consumer is None:
                to_release()
            else:
                consumer.lower(module, losses, to_release)
            if signatures is not None:
                check_signatures(module, signatures)
        except BcioError as error:
            raise error.within(place) from None
    if losses and strict:
        raise TargetError(f"a strict conversion to {goal} cannot lose these:\n{losses}").within(
            place
        )
    if losses and warn:
        module.warn(losses.report(goal))
    return losses


def goal_of(target: Release | str) -> str:
    """What messages call the target."""
    release, consumer = find_target(target)
    return str(release) if consumer is None else consumer.title


def convert(
    module: Module,
    release: Release,
    losses: Losses,
    *,
    signatures: Module | None = None,
    allow_unknown_intrinsics: bool = False,
) -> None:
    """Give the module the form of `release`, and add what that costs to `losses`."""
    if release is module.release:
        return
    module.materialize()
    conversion = Conversion(
        module, release, losses, allow_unknown_intrinsics=allow_unknown_intrinsics
    )
    try:
        with paused_collector():
            _run_steps(conversion, signatures)
    except TargetError as error:
        raise error.within(conversion.place) from None
    carry_summary(module, losses)
    if module.target.family == _DXIL:
        _leave_container(module, losses)


def _leave_container(module: Module, losses: Losses) -> None:
    from bcio.containers.dxbc import ShaderEnvelope

    if isinstance(module.origin.envelope, ShaderEnvelope) and module.release is not OLDEST:
        module.origin.envelope = None
        losses.add("the other parts of the shader's container")


def _run_steps(conversion: Conversion, signatures: Module | None) -> None:
    module, target = conversion.module, conversion.target
    becomes_opaque = target.defaults_to_opaque_pointers and not module.has_opaque_pointers
    if becomes_opaque and module.target.family == _DXIL:
        from bcio.targets.dxil.resources import add_placeholders

        add_placeholders(module)
    module.mutate_release(target)
    pointee_attributes.add_types(conversion)
    prescribed = convert_known_types(conversion, signatures)
    # Only under opaque pointers can memory take another type without its users' types changing.
    if becomes_opaque or (not module.has_opaque_pointers and layout.moves_offsets(conversion)):
        to_opaque_pointers(module)
    for done, step in enumerate(_STEPS):
        module.context.report_progress("converting", done, len(_STEPS))
        step(conversion)
    if module.has_opaque_pointers and not target.defaults_to_opaque_pointers:
        to_typed_pointers(module, prescribed)
    pointee_attributes.remove_types(conversion)
