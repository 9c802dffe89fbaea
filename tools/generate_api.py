"""Write the exports of `bcio` and docs/reference.md: `python -m tools.generate_api`.

A name is public if the module that defines it has it in `__all__`.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path

from tools.generate_codecs import PACKAGE, tidy

_INTRODUCTION = """\
# Python reference

Everything here is imported from `bcio`, and nothing else is public. [The guide](python.md) has
examples, and `help()` has the signatures. Each class also has the members of its base.
"""
#: The heading for the names of the modules whose paths begin so. The longest path counts.
_SECTIONS = {
    "Reading, writing and converting": "io releases support targets analysis.verifier",
    "Contexts and modules": "ir.context ir.module ir.layout ir.triple ir.diagnostics",
    "Types": "ir.types",
    "Values, globals and blocks": "ir.values ir.globals ir.functions ir.blocks",
    "Instructions": "ir.instructions ir.calls ir.builder records intrinsics",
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
    name: str
    module: str
    definition: ast.stmt
    summary: str


def _sources() -> dict[str, str]:
    paths = {
        path: path.relative_to(PACKAGE).with_suffix("").parts for path in PACKAGE.rglob("*.py")
    }
    return {
        ".".join(parts).removesuffix(".__init__"): path.read_text(encoding="utf-8")
        for path, parts in sorted(paths.items())
        if len(parts) > 1 and parts[0] != "generated"
    }


def _defined_name(statement: ast.stmt) -> str:
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", statement)]
    return getattr(targets[0], "id", "") or getattr(targets[0], "name", "")


def _summary(definition: ast.stmt, lines: list[str]) -> str:
    """The first line of a docstring, or the `#:` comment above a constant."""
    if isinstance(definition, (ast.ClassDef, ast.FunctionDef)):
        return " ".join((ast.get_docstring(definition) or "").partition("\n\n")[0].split())
    above = lines[definition.lineno - 2]
    return above.removeprefix("#: ") if above.startswith("#: ") else ""


def exports() -> list[Export]:
    found = []
    for module, source in _sources().items():
        if "\n__all__" not in source:
            continue
        body = {_defined_name(each): each for each in ast.parse(source).body}
        listing = body.get("__all__")
        names = ast.literal_eval(listing.value) if isinstance(listing, ast.Assign) else []
        found += [
            Export(name, module, definition, _summary(definition, source.splitlines()))
            for name, definition in body.items()
            if name in names
        ]
    return found


def _own_members(definition: ast.ClassDef) -> list[str]:
    names = [
        node.attr
        for node in ast.walk(definition)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if getattr(node.value, "id", "") == "self"
    ]
    names += [_defined_name(each) for each in definition.body]
    return [name for name in names if name and not name.startswith("_") and name != "args"]


def _members(definition: ast.stmt, hidden: dict[str, ast.ClassDef]) -> list[str]:
    """With those of the bases that are not public themselves."""
    if not isinstance(definition, ast.ClassDef):
        return []
    bases = [hidden[name] for name in map(ast.unparse, definition.bases) if name in hidden]
    inherited = [name for base in bases for name in _members(base, hidden)]
    return list(dict.fromkeys([*inherited, *_own_members(definition)]))


def _hidden_bases(public: list[Export]) -> dict[str, ast.ClassDef]:
    """The classes that public ones derive from, and that are not public themselves."""
    sources = [source for module, source in _sources().items() if "generated" not in module]
    known = {each.name for each in public}
    pending = [each.definition for each in public]
    found: dict[str, ast.ClassDef] = {}
    while pending:
        for name in set(map(ast.unparse, getattr(pending.pop(), "bases", []))) - known:
            known.add(name)
            for source in [each for each in sources if f"\nclass {name}" in each]:
                for node in ast.parse(source).body:
                    if isinstance(node, ast.ClassDef) and node.name == name:
                        found[name] = node
                        pending.append(node)
    return found


def _section_of(module: str) -> str:
    pairs = [(path, title) for title, paths in _SECTIONS.items() for path in paths.split()]
    return max((len(path), title) for path, title in pairs if module.startswith(path))[1]


def reference(public: list[Export]) -> str:
    hidden = _hidden_bases(public)
    lines = [_INTRODUCTION]
    for title in _SECTIONS:
        lines += [f"## {title}", "", "| Name | What it is | Members |", "|---|---|---|"]
        for each in public:
            if _section_of(each.module) == title:
                members = " ".join(f"`{name}`" for name in _members(each.definition, hidden))
                summary = each.summary.replace("|", r"\|")
                lines.append(f"| `{each.name}` | {summary} | {members} |")
        lines.append("")
    return "\n".join(lines)


def exports_module(public: list[Export]) -> str:
    homes = {each.name: f"bcio.{each.module}" for each in public}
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
