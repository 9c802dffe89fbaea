"""The `dx.*` metadata and the triple of a module that is on its way to DXIL."""

from __future__ import annotations

import re
from typing import Final

from bcio.errors import TargetError
from bcio.ir.functions import Function
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module
from bcio.shader.flags import Flag, state_flags
from bcio.shader.metadata import PROFILES, THREADS, is_shader
from bcio.shader.nodes import node
from bcio.targets.losses import Losses

_SHADER_MODEL: Final = re.compile(r"shadermodel6\.(\d)")
_THREAD_COUNTS: Final = re.compile(r"(\d{1,9}),(\d{1,9}),(\d{1,9})")
# The first with libraries, which is what a module that names no stage becomes.
_DEFAULT_MINOR: Final = 3
_NATIVE_16_BITS_MINOR: Final = 2


def declare_shader(module: Module, losses: Losses) -> None:
    """State in metadata what clang states in the triple and in attributes, if it is not there."""
    if is_shader(module):
        return
    target, minor, stage = module.target, _DEFAULT_MINOR, "library"
    match = _SHADER_MODEL.fullmatch(target.os)
    if target.family == "dxil" and match:
        minor, stage = int(match[1]), target.environment or stage
    elif target.family != "dxil" and module.triple:
        losses.add(f"the target triple `{module.triple}`")
    named = module.named_metadata
    if not named.get("dx.entryPoints"):
        named["dx.entryPoints"] = [_entry_point(module, stage)]
        if _uses_16_bits(module):
            if minor < _NATIVE_16_BITS_MINOR:
                raise TargetError(f"shader model 6.{minor} has no true 16-bit types")
            state_flags(module, Flag.NATIVE_LOW_PRECISION)
    profile = {name: short for short, name in PROFILES.items()}.get(stage, stage)
    for name, fields in {
        "dx.version": (1, minor),
        "dx.valver": (1, minor),
        "dx.shaderModel": (profile, 6, minor),
    }.items():
        named[name] = named.get(name) or [node(module, *fields)]


def _entry_point(module: Module, stage: str) -> MDNode:
    marked = [f for f in module.functions if f.attributes.function.string("hlsl.shader")]
    resources = next(iter(module.named_metadata.get("dx.resources", [])), None)
    if stage == "library" and not marked:
        return node(module, None, "", None, resources, None)
    threads = _thread_counts(marked[0]) if len(marked) == 1 else None
    if stage != "compute" or threads is None:
        raise TargetError(
            f"this {stage} shader has no !dx.entryPoints, and to work out its entry points "
            "and signatures takes a full back end"
        )
    (entry,) = marked
    entry.attributes = entry.attributes.remove_function("hlsl.shader", "hlsl.numthreads")
    properties = node(module, THREADS, node(module, *threads))
    return node(module, entry, entry.name, None, resources, properties)


def _thread_counts(function: Function) -> list[int] | None:
    match = _THREAD_COUNTS.fullmatch(function.attributes.function.string("hlsl.numthreads") or "")
    return None if match is None else [int(count) for count in match.groups()]


def _uses_16_bits(module: Module) -> bool:
    short = (module.context.half, module.context.i16)
    code = [each for function in module.functions for each in function.instructions]
    return any(value.type.scalar in short for each in code for value in (each, *each.operands))
