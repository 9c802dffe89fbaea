"""Editing a shader in its own words. Saving brings the rest of its container up to date."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from bcio.containers.dxbc import MAGIC, PROGRAM, Container, ShaderEnvelope
from bcio.errors import IRError
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.releases import OLDEST
from bcio.shader import nodes, resources, root_signature
from bcio.shader.builder import ShaderBuilder
from bcio.shader.description import EntryPoint, ResourceBinding, describe
from bcio.shader.elements import add_element
from bcio.shader.lookup import find_entry, find_resource, named_resources
from bcio.shader.metadata import (
    AMPLIFICATION,
    INPUTS,
    MESH,
    OUTPUTS,
    PATCH_CONSTANTS,
    THREADS,
    is_shader,
)
from bcio.shader.parts.derived import DERIVED
from bcio.shader.parts.runtime_data import plain_name
from bcio.shader.reflection import with_true_reflection
from bcio.shader.root_signature import RootSignature, root_signature_of
from bcio.shader.rules import thread_fault
from bcio.shader.saving import container_of

__all__ = ["ShaderEditor"]

_PART_NAME: Final = re.compile(r"[ -~]{4}")
_IDENTIFIER: Final = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# These stages have their thread counts first among their other properties.
_STATE_TAGS: Final = {"mesh": MESH, "amplification": AMPLIFICATION}


class ShaderEditor:
    """Edits the resources, entry points and container of a DXIL module, in place.

    A resource is given as its `ResourceBinding`, its name, or its register as HLSL writes it:
    "t0" or "t0, space1". An `entry` is an `EntryPoint` or a name, and is needed only in a library.
    """

    def __init__(self, module: Module) -> None:
        if module.release is not OLDEST or not is_shader(module):
            raise IRError('the module is no DXIL shader; the target "dxil" makes one of modern IR')
        self.module = module

    # Resources

    @property
    def resources(self) -> tuple[ResourceBinding, ...]:
        """As they are now, with the names and layouts that the container's reflection has."""
        return describe(self.module, container_of(self.module)).resources

    def add_resource(
        self, name: str, type: str, register: str, *, count: int | None = 1, size: int = 0
    ) -> ResourceBinding:
        """Declare a resource of an HLSL type, such as "RWByteAddressBuffer" or "Texture2D<float4>".

        `count` makes an array, and None an unbounded one. `size` is in bytes: that of a "cbuffer",
        or of the element of a structured buffer that names no type.
        """
        resources.add_resource(
            self.module, named_resources(self.module), name, type, register, count, size
        )
        self._note_resources()
        return next(each for each in self.resources if each.name == name)

    def rebind(self, registers: Mapping[ResourceBinding | str, str]) -> None:
        """Move resources at once: `{"albedo": "t4"}`. Each keeps its space unless given one."""
        moves = {find_resource(self.module, old).key: new for old, new in registers.items()}
        if len(moves) < len(registers):
            raise IRError("a resource is given two new registers")
        resources.move_resources(self.module, named_resources(self.module), moves)
        self._note_resources()

    def remove_resource(self, resource: ResourceBinding | str) -> None:
        """Remove a resource, and its handles, which nothing may use any more."""
        resources.remove_resource(self.module, find_resource(self.module, resource))
        self._note_resources()

    # Entry points

    @property
    def entry_points(self) -> tuple[EntryPoint, ...]:
        """As they are now."""
        return describe(self.module).entry_points

    def builder(self, entry: EntryPoint | str | None = None) -> ShaderBuilder:
        """A builder at the start of an entry point, after its allocas."""
        code = self._function(entry).entry_block.instructions
        return ShaderBuilder(next(each for each in code if each.opcode != "alloca"))

    def set_threads(
        self, x: int, y: int = 1, z: int = 1, *, entry: EntryPoint | str | None = None
    ) -> None:
        """Set `numthreads`. Code that was compiled for the old counts stays as it is."""
        at, found = find_entry(self.module, entry)
        if fault := thread_fault(found.stage, (x, y, z)):
            raise IRError(fault)
        value, tag = nodes.node(self.module, x, y, z), _STATE_TAGS.get(found.stage, THREADS)
        if tag != THREADS:
            state = nodes.tagged_value(
                nodes.entry_field(self.module, at, nodes.ENTRY_PROPERTIES), tag
            )
            value = nodes.with_fields(self.module, state, {0: value})
        nodes.set_property(self.module, at, tag, value)

    def rename_entry_point(self, entry: EntryPoint | str, name: str) -> None:
        """A library's subobjects follow. A node keeps its id in the work graph."""
        function, (at, found) = self._function(entry), find_entry(self.module, entry)
        full = found.name.replace(plain_name(found.name), name, 1)
        taken = [
            plain_name(each.name) for each in self.module.global_values if each is not function
        ]
        if not _IDENTIFIER.fullmatch(name) or name in taken:
            raise IRError(f"an entry point needs an HLSL name that is not taken, not {name!r}")
        function.name = full
        nodes.set_entry_field(self.module, at, nodes.ENTRY_NAME, full)

    def add_input(
        self,
        semantic: str,
        type: str,
        *,
        interpolation: str | None = None,
        entry: EntryPoint | str | None = None,
    ) -> None:
        """Add an input such as "TEXCOORD3" of a type such as "float2", in a new register."""
        add_element(
            self.module, *find_entry(self.module, entry), INPUTS, semantic, type, interpolation, 0
        )

    def add_output(
        self,
        semantic: str,
        type: str,
        *,
        interpolation: str | None = None,
        stream: int = 0,
        entry: EntryPoint | str | None = None,
    ) -> None:
        """Like `add_input`. `stream` is one of a geometry shader's."""
        add_element(
            self.module,
            *find_entry(self.module, entry),
            OUTPUTS,
            semantic,
            type,
            interpolation,
            stream,
        )

    def add_patch_constant(
        self, semantic: str, type: str, *, entry: EntryPoint | str | None = None
    ) -> None:
        """Like `add_input`, for a patch constant or a mesh shader's primitive output."""
        add_element(
            self.module, *find_entry(self.module, entry), PATCH_CONSTANTS, semantic, type, None, 0
        )

    # The container

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the container's parts. Those that follow the program change on saving."""
        container = container_of(self.module)
        return tuple(part.name for part in container.parts) if container else ()

    def get_part(self, name: str) -> bytes | None:
        """The contents of a part, if there is one."""
        part = self._container().find(name)
        return None if part is None else part.data

    def set_part(self, name: str, data: bytes) -> None:
        """Add or replace a part, such as "PRIV"."""
        if name == root_signature.PART:
            RootSignature.parse(data)
            if data.startswith(MAGIC):
                raise IRError("this is a whole container: assign `root_signature` instead")
        self._set_container(self._container().with_part(self._free_part(name), bytes(data)))

    def remove_part(self, name: str) -> bool:
        """Remove a part, such as "ILDB". The result says whether there was one."""
        had_one = self.get_part(self._free_part(name)) is not None
        self._set_container(self._container().without(name))
        return had_one

    @property
    def root_signature(self) -> RootSignature | None:
        """That of the RTS0 part. Assign another, or None to remove it."""
        container = container_of(self.module)
        return root_signature_of(container)

    @root_signature.setter
    def root_signature(self, signature: RootSignature | None) -> None:
        if signature is None:
            self.remove_part(root_signature.PART)
        else:
            self.set_part(root_signature.PART, signature.to_bytes())

    def _function(self, entry: EntryPoint | str | None) -> Function:
        function = find_entry(self.module, entry)[1].target
        if not isinstance(function, Function) or function.is_declaration:
            raise IRError("the entry point has no code in this module")
        return function

    def _envelope(self) -> ShaderEnvelope:
        envelope = self.module.origin.envelope
        if not isinstance(envelope, ShaderEnvelope):
            raise IRError(
                "the module has no container; --new-container or `use_container` gives it one"
            )
        return envelope

    def _container(self) -> Container:
        return self._envelope().container

    def _set_container(self, container: Container) -> None:
        self.module.origin.envelope = replace(self._envelope(), container=container)

    def _free_part(self, name: str) -> str:
        if not _PART_NAME.fullmatch(name):
            raise IRError(f"the name of a part has four characters, unlike {name!r}")
        if name in (*DERIVED, PROGRAM, self._envelope().part):
            raise IRError(f"the {name} part follows the module, and a shader cannot do without it")
        return name

    def _note_resources(self) -> None:
        """STAT follows each step, since after several it is unclear which resource was which."""
        container = container_of(self.module)
        if container and self._envelope().part == PROGRAM:
            self._set_container(with_true_reflection(container, self.module, {}))
