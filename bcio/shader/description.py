"""A shader as its user sees it: stage, entry points, signatures, bindings and container."""

from __future__ import annotations

from dataclasses import dataclass, field

from bcio.containers.dxbc import Container
from bcio.ir.module import Module
from bcio.shader import metadata
from bcio.shader.flags import flag_names
from bcio.shader.metadata import (
    COMPONENT_TYPES,
    INTERPOLATIONS,
    Binding,
    Element,
    Entry,
    integer,
    name_in,
)
from bcio.shader.reflection import match_resources, reflection_of
from bcio.shader.root_signature import RootSignature, root_signature_of
from bcio.shader.structs import BufferLayout, Layouts

__all__ = ["EntryPoint", "ResourceBinding", "Shader", "SignatureElement"]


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
    #: Of a constant buffer or of a structured buffer's element, if there is reflection.
    layout: BufferLayout | None = field(default=None, compare=False, repr=False)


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
    root_signature: RootSignature | None = None


def describe(module: Module, container: Container | None = None) -> Shader:
    """The compiler moves names, layouts and the root signature out into the container."""
    declared = metadata.read_declarations(module)
    reflection = container and reflection_of(container)
    twins = match_resources(declared.bindings, reflection) if reflection else {}
    layouts = Layouts(module, *[reflection] if reflection else [])
    return Shader(
        declared.stage,
        declared.shader_model,
        declared.validator_version,
        flag_names(declared.flags),
        tuple(_entry_point(entry) for entry in declared.entries if entry.function is not None),
        tuple(_resource(each, twins.get(each.key, each), layouts) for each in declared.bindings),
        tuple((part.name, len(part.data)) for part in container.parts) if container else (),
        root_signature=root_signature_of(container),
    )


def _entry_point(entry: Entry) -> EntryPoint:
    inputs, outputs, third = (tuple(map(_element, side)) for side in entry.signatures)
    patch, primitive = ((), third) if entry.stage == "mesh" else (third, ())
    return EntryPoint(entry.name, entry.stage, entry.threads, inputs, outputs, patch, primitive)


def _element(element: Element) -> SignatureElement:
    first = max(element.start_column, 0)
    return SignatureElement(
        element.semantic,
        tuple(map(integer, element.indices)),
        name_in(COMPONENT_TYPES, element.component_type),
        element.start_row if element.start_row >= 0 else None,
        "xyzw"[first : first + element.columns],
        name_in(INTERPOLATIONS, element.interpolation),
        element.stream,
    )


def _resource(binding: Binding, twin: Binding, layouts: Layouts) -> ResourceBinding:
    register, count = (
        None if number == metadata.UNBOUNDED else number & 0xFFFFFFFF
        for number in (binding.register, binding.size)
    )
    # A resource with no register has no space either, unless its source names one.
    space = 0 if binding.space == -1 else binding.space & 0xFFFFFFFF
    name, layout = binding.name or twin.name, layouts.of_resource(twin)
    return ResourceBinding(
        name, binding.resource_class, binding.kind, space, register, count, layout
    )
