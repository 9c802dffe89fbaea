"""STAT: the program's declarations again, with the names and layouts that reflection reads."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from typing import Final

from bcio.containers.dxbc import PROGRAM, REFLECTION, Container
from bcio.ir.constants import ConstantUndef
from bcio.ir.context import Context
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.mapping import ValueMapper
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.reader.file import find_modules
from bcio.reader.module import read_module
from bcio.releases import OLDEST
from bcio.shader import dependencies, nodes
from bcio.shader.metadata import RESOURCE_CLASSES, Binding, read_declarations
from bcio.writer.file import encode_modules

_REPEATED: Final = ("dx.version", "dx.shaderModel", dependencies.STATE, "dx.entryPoints")


def read_quietly(bitcode: bytes) -> Module:
    quiet = Context(diagnostic_handler=lambda diagnostic: None)
    return read_module(find_modules(bitcode)[0], quiet, "", "", OLDEST)


_read_shared: Final = lru_cache(maxsize=1)(read_quietly)


def reflection_of(container: Container) -> Module | None:
    """STAT, or else ILDB. Callers share the module, so it must not be edited."""
    names = [name for name in container.program_names() if name != PROGRAM]
    return _read_shared(container.program(names[-1]).bitcode) if names else None


def match_resources(bindings: list[Binding], reflection: Module) -> dict[tuple[str, int], Binding]:
    """What each resource was in the reflection, which may date from before an edit."""
    old, found = read_declarations(reflection).bindings, dict[tuple[str, int], Binding]()
    for resource_class in RESOURCE_CLASSES:
        new, free = _of_class(bindings, resource_class), _of_class(old, resource_class)
        # A move changes places and no ids, and a removal does the opposite.
        by_id = [("id",)] if len(new) >= len(free) else []
        for names in [("name",), ("id", "place"), *by_id, ("place",)]:
            key = attrgetter("kind", *names)
            candidates = {key(each): each for each in free if each.name}
            for binding in new:
                twin = None if binding.key in found else candidates.pop(key(binding), None)
                if twin and binding.name in ("", twin.name):
                    found[binding.key] = twin
                    free.remove(twin)
    return found


def _of_class(bindings: list[Binding], resource_class: str) -> list[Binding]:
    return [each for each in bindings if each.resource_class == resource_class]


def with_names(bindings: list[Binding], container: Container | None) -> list[Binding]:
    reflection = container and reflection_of(container)
    twins = match_resources(bindings, reflection) if reflection else {}
    return [each._replace(name=each.name or twins.get(each.key, each).name) for each in bindings]


def with_true_reflection(
    container: Container, program: Module, renamed: Mapping[str, str]
) -> Container:
    """With the resources and entry points of `program` in STAT, if there is one."""
    if REFLECTION not in container.program_names():
        return container
    part = container.program(REFLECTION)
    reflection, declared = read_quietly(part.bitcode), read_declarations(program)
    for old, new in renamed.items():
        if function := reflection.get_function(old):
            function.name = new
    twins, mapper = match_resources(declared.bindings, reflection), _Declarer(reflection)
    for resource_class in RESOURCE_CLASSES:
        records = nodes.resource_nodes(program, resource_class)
        for binding, record in zip(
            _of_class(declared.bindings, resource_class), records, strict=True
        ):
            if (twin := twins.get(binding.key)) and twin.symbol:
                kept: dict[int, nodes.Field] = {
                    nodes.RESOURCE_SYMBOL: twin.symbol.value,
                    nodes.RESOURCE_NAME: twin.name,
                }
                rest = mapper.map_metadata(nodes.with_fields(program, record, dict.fromkeys(kept)))
                mapper.metadata[record] = nodes.with_fields(reflection, rest, kept)
    for name in ("dx.resources", *_REPEATED):
        reflection.named_metadata[name] = mapper.map_nodes(program.named_metadata.get(name, []))
        if not reflection.named_metadata[name]:
            del reflection.named_metadata[name]
    part = replace(part, shader_model=declared.shader_model, dxil_version=declared.dxil_version)
    return container.with_part(
        REFLECTION, replace(part, bitcode=encode_modules([reflection])).to_bytes()
    )


class _Declarer(ValueMapper):
    """Takes the program's metadata to the reflection, where a function is only a declaration."""

    def substitute_value(self, value: Value) -> Value | None:
        if isinstance(value, Function):
            return self.module.get_function(value.name) or self.copy_declaration(value)
        return (
            ConstantUndef.get(self.map_type(value.type)) if isinstance(value, GlobalValue) else None
        )
