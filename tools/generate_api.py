"""Write the exports of `bcio` and docs/reference.md: `python -m tools.generate_api`.

A name is public if the module that defines it has it in `__all__`.
"""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from tools.docstrings import Definition, definitions
from tools.generate_codecs import PACKAGE, tidy

_INTRODUCTION = """\
# Python reference

Everything here is imported from `bcio`, and nothing else is public. [The guide](python.md) has
examples. This page is generated from the docstrings, which `help()` shows too. Each class also has
the members of the class that it is derived from.
"""
_LISTING = re.compile(r"^__all__ = (\[.*?\])", re.M | re.S)
_MARKS = {"static": " (static)", "writable": " (assignable)"}
#: The heading for the names of the modules whose paths begin so. The longest path counts.
_SECTIONS = {
    "Reading, writing and converting": "io releases support targets analysis.verifier",
    "Contexts and modules": "ir.context ir.module ir.layout ir.triple ir.diagnostics",
    "Types": "ir.types",
    "Values, globals and blocks": "ir.values ir.globals ir.functions ir.blocks ir.graphs",
    "Instructions": "ir.instruction ir.list_instructions ir.calls ir.builder records intrinsics",
    "Constants": "ir.constants",
    "Attributes": "ir.attribute",
    "Metadata": "ir.metadata ir.debug_info",
    "Editing tools": "ir transforms.utils linker",
    "Analyses and passes": "analysis transforms inspection",
    "Shaders": "shader targets.dxil",
    "Errors": "errors",
}


@dataclass(frozen=True)
class Export:
    module: str
    definition: Definition


def _sources() -> dict[str, str]:
    paths = {
        path: path.relative_to(PACKAGE).with_suffix("").parts for path in PACKAGE.rglob("*.py")
    }
    return {
        ".".join(parts).removesuffix(".__init__"): path.read_text(encoding="utf-8")
        for path, parts in sorted(paths.items())
        if len(parts) > 1 and parts[0] != "generated"
    }


def exports() -> list[Export]:
    sources = _sources()
    found = [
        Export(module, definition)
        for module, source in sources.items()
        for listing in _LISTING.findall(source)
        for names in [ast.literal_eval(listing)]
        for definition in definitions(source).values()
        if definition.name in names
    ]
    public = {each.definition.name for each in found}
    for each in found:
        _take_in_private_bases(each.definition, sources[each.module], sources, public)
    return found


def _take_in_private_bases(
    derived: Definition, source: str, sources: dict[str, str], public: set[str]
) -> None:
    """A class shows the members and bases of those of its bases that are not public themselves."""
    for name in [name for name in derived.bases if name not in public]:
        derived.bases.remove(name)
        home = _home_of(name, source, sources)
        base = definitions(home).get(name)
        if base is not None:
            _take_in_private_bases(base, home, sources, public)
            derived.members = base.members | derived.members
            derived.bases += base.bases
            if derived.signature == derived.name:
                derived.signature += base.signature.removeprefix(name)


def _home_of(name: str, source: str, sources: dict[str, str]) -> str:
    """The source that defines a name which `source` uses."""
    imported = re.search(rf"^from bcio\.(\S+) import (?:\([^)]*|.*)\b{name}\b", source, re.M)
    return _home_of(name, sources[imported[1]], sources) if imported else source


def _section_of(module: str) -> str:
    pairs = [(path, title) for title, paths in _SECTIONS.items() for path in paths.split()]
    return max((len(path), title) for path, title in pairs if module.startswith(path))[1]


def _entry(definition: Definition) -> list[str]:
    """The lines for one public name: its signature, its docstring, and a list of its members."""
    lines = [f"### {_escaped(definition.name)}", ""]
    if definition.signature != definition.name:
        lines += [f"`{definition.signature}`", ""]
    bases = ", ".join([f"[`{base}`](#{base.lower()})" for base in definition.bases])
    lines += [definition.text, "", *([f"Derived from {bases}.", ""] if bases else [])]
    members = [each for each in definition.members.values() if not each.name.startswith("_")]
    bare = [each for each in members if not each.text]
    if bare:
        lines += ["Fields: " + ", ".join([f"`{each.signature}`" for each in bare]) + ".", ""]
    described = [
        f"- `{each.signature}`{_MARKS.get(each.kind, '')}: {' '.join(each.text.split())}"
        for each in members
        if each.text
    ]
    return [*lines, *described, ""] if described else lines


def _escaped(name: str) -> str:
    return f"`{name}`" if name.startswith("_") else name


def reference(public: list[Export]) -> str:
    sections = {
        title: [each.definition for each in public if _section_of(each.module) == title]
        for title in _SECTIONS
    }
    lines = [_INTRODUCTION, "| Topic | Names |", "|---|---|"]
    for title, listed in sections.items():
        links = [f"[`{each.name}`](#{each.name.lower()})" for each in listed]
        lines.append(f"| {title} | {' '.join(links)} |")
    lines.append("")
    for title, listed in sections.items():
        lines += [f"## {title}", "", *[line for each in listed for line in _entry(each)]]
    return "\n".join(lines)


def exports_module(public: list[Export]) -> str:
    homes = {each.definition.name: f"bcio.{each.module}" for each in public}
    source = "\n".join([
        '"""Where each public name is defined. Generated from each `__all__`: do not edit."""',
        "from typing import TYPE_CHECKING",
        f"HOMES = {dict(sorted(homes.items()))!r}",
        "if TYPE_CHECKING:",
        *[f"    from {home} import {name}" for name, home in homes.items()],
        f"__all__ = {sorted(homes)!r}",
    ])  # fmt: skip
    return tidy(source, "generated/exports.py")


def generate() -> dict[str, str]:
    """The text of each generated file, by its path in the project."""
    public = exports()
    return {
        "bcio/generated/exports.py": exports_module(public),
        "docs/reference.md": reference(public),
    }


def main() -> None:
    for name, text in generate().items():
        Path(PACKAGE.parent, name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
