"""The HLSL fixtures, compiled on demand, and ways to compare a result with DXC's own."""

from functools import cache

import bcio
from bcio.shader.parts.derived import DERIVED
from tests.support import FIXTURES
from tests.targets.dxil.support import assert_sound, dxc, load
from tools import dxc_oracle

SOURCES = {path.stem: path.read_text() for path in sorted((FIXTURES / "shaders").glob("*.hlsl"))}


@cache
def compiled(source, options="", build="1.8"):
    """`source` is HLSL, or the name of a fixture. `options` follow those of its first line."""
    source = SOURCES.get(source, source)
    _, profile, *flags = [*dxc_oracle.stated_flags(source), *options.split()]
    return dxc(build).compile(source, profile, flags=flags)


def editor_of(container):
    return bcio.ShaderEditor(load(container)[0])


def saved(editor, build="1.8"):
    container = editor.module.to_bytes()
    assert_sound(container, build)
    return container


def derived(container):
    return [(name, data) for name, data in dxc_oracle.parts(container) if name in DERIVED]


def reflected(container):
    """DXC's table of bindings, which it prints from STAT, as rows of words."""
    table = dxc("1.8").dis(container).partition("; Resource Bindings:\n")[2].split(";\n")[1]
    return [line.split()[1:] for line in table.splitlines()[2:]]
