"""Finding a shader's resources and entry points by what their user calls them."""

from __future__ import annotations

from bcio.errors import IRError
from bcio.ir.module import Module
from bcio.shader.description import EntryPoint, ResourceBinding
from bcio.shader.hlsl import parse_register
from bcio.shader.metadata import REGISTER_LETTERS, Binding, Entry, read_declarations, unsigned
from bcio.shader.parts.runtime_data import plain_name
from bcio.shader.reflection import with_names
from bcio.shader.saving import container_of
from bcio.support.strings import printable


def named_resources(module: Module) -> list[Binding]:
    return with_names(read_declarations(module).bindings, container_of(module))


def find_resource(module: Module, resource: ResourceBinding | str) -> Binding:
    """By its name, or else by its first register, such as "t0" or "t0, space1"."""
    if isinstance(resource, ResourceBinding):
        letter = REGISTER_LETTERS[resource.resource_class]
        resource = resource.name or f"{letter}{resource.register}, space{resource.space}"
    bindings, register = named_resources(module), parse_register(resource)
    found = [each for each in bindings if resource and each.name == resource]
    if register and not found:
        place = (register.resource_class, register.number, register.space or 0)
        found = [
            b
            for b in bindings
            if (b.resource_class, unsigned(b.register), unsigned(b.space)) == place
        ]
    if len(found) != 1:
        known = ", ".join(each.label for each in bindings) or "none"
        count = "more than one" if found else "no"
        raise IRError(f"the shader has {count} resource {printable(resource)}; it has {known}")
    return found[0]


def find_entry(module: Module, entry: EntryPoint | str | None) -> tuple[int, Entry]:
    """With its place in `!dx.entryPoints`. None stands for the only one."""
    name = entry.name if isinstance(entry, EntryPoint) else entry
    entries = [each for each in enumerate(read_declarations(module).entries) if each[1].function]
    found = [(at, each) for at, each in entries if name in (None, each.name, plain_name(each.name))]
    if len(found) != 1:
        known = ", ".join(printable(plain_name(each.name)) for _, each in entries) or "none"
        raise IRError(f"name one of the shader's entry points; it has {known}")
    return found[0]
