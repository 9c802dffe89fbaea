"""The symbols that a module's own assembly defines, found from its labels and directives."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from bcio.ir.module import Module

_NAME: Final = r'(?:[A-Za-z_.$][\w.$]*|"[^"\n]*")'
_LABEL: Final = re.compile(rf"\s*(?:({_NAME})|\d+)\s*:")
_DEFINITION: Final = re.compile(
    rf"\.(?:set|equ|equiv|thumb_set|comm|lcomm|tbss)\s+({_NAME})\s*,"
    rf"|\.zerofill\s+[^,]*,[^,]*,\s*({_NAME})|({_NAME})\s*=(?!=)"
)
_BINDING: Final = re.compile(r"\.(globl|global|weak)\s+(.*)")
# What these make of the text only an assembler can tell.
_GENERATOR: Final = re.compile(r"\.(?:macro|irpc?|if\w*|include)\b")
#: What begins a comment within a line, by machine, where that is not `#`.
_COMMENTS: Final = {"arm": "@", "aarch64": "//", "hexagon": "//", "amdgpu": ";", "sparc": "!"}


class AssemblySymbols(NamedTuple):
    local: list[str]
    exported: list[str]
    #: False if macros or conditions may define others, or leave some of these out.
    is_exact: bool
    #: Each that `.globl` or `.weak` names, defined or not, and whether it is weak.
    bound: dict[str, bool]


def assembly_symbols(module: Module) -> AssemblySymbols:
    if not module.assembly_parts:
        return AssemblySymbols([], [], True, {})
    defined: dict[str, None] = {}
    bound: dict[str, bool] = {}
    is_exact = True
    for statement in _statements(module):
        at = 0
        while label := _LABEL.match(statement, at):
            defined[label[1] or ""], at = None, label.end()
        rest = statement[at:].strip()
        if found := _DEFINITION.match(rest):
            defined[found[1] or found[2] or found[3]] = None
        elif found := _BINDING.match(rest):
            for name in [each.strip('"') for each in re.findall(_NAME, found[2])]:
                bound[name] = found[1] == "weak" or bound.get(name, False)
        is_exact = is_exact and not _GENERATOR.match(rest)
    names = [name.strip('"') for name in defined if name]
    local = [name for name in names if name not in bound]
    return AssemblySymbols(local, [name for name in names if name in bound], is_exact, bound)


def _statements(module: Module) -> list[str]:
    target = module.target
    is_apple_arm64 = target.family == "aarch64" and target.object_format == "macho"
    mark = ";" if is_apple_arm64 else _COMMENTS.get(target.family, "#")
    comment = rf"/\*.*?\*/|(?:^[ \t]*#|//|{mark})[^\n]*"
    end = "%%" if is_apple_arm64 else ";"
    token = re.compile(rf'("(?:\\.|[^"\\\n])*")|({comment})|{end}', re.DOTALL | re.MULTILINE)
    return token.sub(lambda found: found[1] or (" " if found[2] else "\n"), module.assembly).split(
        "\n"
    )
