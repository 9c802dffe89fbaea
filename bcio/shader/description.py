"""A shader as its user sees it: stage, entry points, signatures, bindings and container."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, replace
from typing import Final

from bcio.errors import BcioError
from bcio.io.loading import Source, load, read_source
from bcio.ir.module import Module
from bcio.support.strings import printable
from bcio.targets.dxil import metadata
from bcio.targets.dxil.flags import flag_names
from bcio.targets.dxil.metadata import Binding, Element, Entry, integer, name_in

__all__ = ["EntryPoint", "ResourceBinding", "Shader", "SignatureElement", "read_shader"]

_COMPONENT_TYPES: Final = (
    *("invalid", "bool", "int16", "uint16", "int", "uint", "int64", "uint64", "half", "float"),
    *("double", "snorm half", "unorm half", "snorm float", "unorm float", "snorm double"),
    *("unorm double", "int8_t4_packed", "uint8_t4_packed"),
)
_INTERPOLATIONS: Final = (
    *("", "nointerpolation", "linear", "centroid", "noperspective", "noperspective centroid"),
    *("sample", "noperspective sample"),
)
# The tag of a signature element's property.
_STREAM: Final = 0


@dataclass(frozen=True)
class SignatureElement:
    """An input or output. It has one of `indices` for each register from `register` on."""

    semantic: str
    indices: tuple[int, ...]
    #: As in HLSL, such as "float" or "uint".
    component_type: str
    #: None for a system value that takes no register.
    register: int | None
    #: Such as "xyz".
    components: str
    #: As in HLSL; empty where it does not apply.
    interpolation: str
    #: Which of a geometry shader's output streams.
    stream: int


@dataclass(frozen=True)
class EntryPoint:
    """One entry point of a shader, with its signatures."""

    name: str
    stage: str
    #: `numthreads`, for the stages that have it.
    threads: tuple[int, ...] | None
    inputs: tuple[SignatureElement, ...]
    outputs: tuple[SignatureElement, ...]
    patch_constants: tuple[SignatureElement, ...]
    #: A mesh shader's outputs for each primitive.
    primitive_outputs: tuple[SignatureElement, ...]


@dataclass(frozen=True)
class ResourceBinding:
    """A resource, and the registers that it is bound to."""

    #: Empty if the shader has been stripped of its reflection.
    name: str
    #: "srv", "uav", "cbuffer" or "sampler".
    resource_class: str
    #: Such as "Texture2D", "StructuredBuffer" or "Sampler".
    kind: str
    space: int
    #: None for a resource of a library that has yet to be given one.
    register: int | None
    #: How many registers; None for an unbounded array.
    count: int | None


@dataclass(frozen=True)
class Shader:
    """What a DXIL shader declares. Get one from `read_shader`."""

    #: "pixel", "vertex", "compute", "library" and so on.
    stage: str
    shader_model: tuple[int, int]
    validator_version: tuple[int, int]
    #: The names of the shader flags that are set, such as "wave_operations".
    flags: tuple[str, ...]
    entry_points: tuple[EntryPoint, ...]
    resources: tuple[ResourceBinding, ...]
    #: The name and size of each part of the container, in order. Empty with no container.
    parts: tuple[tuple[str, int], ...] = ()
    #: "valid", "wrong", "unsigned", or the mark "bypass" or "preview". None with no container.
    digest: str | None = None


def read_shader(source: Source | Module) -> Shader:
    """Describe a DXIL shader, given its path, its bytes, or its module as it stands now."""
    from bcio.containers import dxbc

    if isinstance(source, Module):
        return _of_module(source)
    data, name = read_source(source)
    try:
        if not data.startswith(dxbc.MAGIC):
            return _of_module(load(data))
        container = dxbc.Container.parse(data)
        names = container.program_names() or [dxbc.PROGRAM]
        shader = _of_module(load(data, module=names[0]))
        if len(names) > 1:
            # The compiler moves the names of resources out of the program.
            shader = _with_names(shader, _of_module(load(data, module=names[-1])))
        parts = tuple((part.name, len(part.data)) for part in container.parts)
        return replace(shader, parts=parts, digest=dxbc.digest_state(data))
    except BcioError as error:
        raise error.within(printable(name)) from None


def describe_shader(data: bytes) -> dict[str, object] | None:
    """`read_shader` in the types of JSON; None for anything but a container or bare DXIL."""
    if not data.startswith(b"DXBC") and not _is_bare_shader(data):
        return None
    description: dict[str, object] = json.loads(json.dumps(asdict(read_shader(data))))
    return description


def _is_bare_shader(data: bytes) -> bool:
    # LLVM 3.7 alone starts with the module block, which spares reading any later file.
    if not data.startswith(b"BC\xc0\xde\x21"):
        return False
    module = load(data, module=0)
    return module.target.family == "dxil" and metadata.is_shader(module)


def _of_module(module: Module) -> Shader:
    declared = metadata.read_declarations(module)
    return Shader(
        declared.stage,
        declared.shader_model,
        declared.validator_version,
        flag_names(declared.flags),
        tuple(_entry_point(entry) for entry in declared.entries if entry.function is not None),
        tuple(_resource(binding) for binding in declared.bindings),
    )


def _with_names(shader: Shader, reflection: Shader) -> Shader:
    names = {replace(each, name=""): each.name for each in reflection.resources}
    named = [replace(each, name=each.name or names.get(each, "")) for each in shader.resources]
    return replace(shader, resources=tuple(named))


def _entry_point(entry: Entry) -> EntryPoint:
    inputs, outputs, third = (tuple(map(_element, side)) for side in entry.signatures)
    patch, primitive = ((), third) if entry.stage == "mesh" else (third, ())
    return EntryPoint(entry.name, entry.stage, entry.threads, inputs, outputs, patch, primitive)


def _element(element: Element) -> SignatureElement:
    first = max(element.start_column, 0)
    return SignatureElement(
        element.semantic,
        tuple(map(integer, element.indices)),
        name_in(_COMPONENT_TYPES, element.component_type),
        element.start_row if element.start_row >= 0 else None,
        "xyzw"[first : first + element.columns],
        name_in(_INTERPOLATIONS, element.interpolation),
        integer(element.properties.get(_STREAM, 0)),
    )


def _resource(binding: Binding) -> ResourceBinding:
    register, count = (
        None if number == metadata.UNBOUNDED else number & 0xFFFFFFFF
        for number in (binding.register, binding.size)
    )
    # A resource with no register has no space either, unless its source names one.
    space = 0 if binding.space == -1 else binding.space & 0xFFFFFFFF
    return ResourceBinding(
        binding.name, binding.resource_class, binding.kind, space, register, count
    )
