"""Write the `generated/` folders from `schemas/`: `python -m tools.generate_codecs`."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from schemas.blocks import BLOCKS
from tools.codegen import debug_nodes, fates, instructions, records, releases, tables

PACKAGE = Path(__file__).resolve().parent.parent / "bcio"
#: The codecs that run for each instruction or debug node.
_HOT = ("function", "debug_codecs")


def tidy(source: str, name: str) -> str:
    ruff = [sys.executable, "-m", "ruff"]
    for step in (
        ["check", "--quiet", "--fix-only", "--select", "F401,I,RET504,RUF022", "--unsafe-fixes"],
        ["format", "--quiet"],
    ):
        command = [*ruff, *step, "--stdin-filename", str(PACKAGE / name), "-"]
        source = subprocess.check_output(command, input=source, text=True)
    return source


def _build_note(name: str, body: str) -> str:
    """Compiling a table would only make the build longer. See `setup.py`."""
    if Path(name).stem in _HOT:
        return "\n# build: optimise\n"
    return "" if "def " in body else "\n# build: interpret\n"


def generate() -> dict[str, str]:
    """The text of each generated file, by its path in the package."""
    bodies = {
        "blocks": ("Block ids", tables.blocks_module()),
        "shapes": ("The names and fields of all records", tables.shapes_module()),
        "keywords": ("Enumerations", tables.keywords_module()),
        "literals": ("The keywords of the public API as types", tables.literals_module()),
        "instructions": ("The table of instructions", instructions.table_module()),
        "attributes": ("Attribute kinds", tables.attributes_module()),
        "fates": ("What becomes of what a release lacks", fates.fates_module()),
        "dwarf": ("DWARF's names", tables.dwarf_module()),
        "summary_fields": ("The flags and versions of summaries", tables.summary_fields_module()),
        "debug_nodes": ("The kinds of debug-info node", debug_nodes.table_module()),
        "debug_codecs": ("Codecs for debug-info nodes", debug_nodes.codec_module()),
    }
    for module in sorted({block.module for block in BLOCKS}):
        blocks = [block for block in BLOCKS if block.module == module]
        bodies[module] = (f"Codecs for the records of the {module}", records.codec_module(blocks))
    files = {f"records/generated/{name}.py": body for name, body in bodies.items()}
    files["releases/generated/spans.py"] = ("Named spans of releases", releases.spans_module())
    files["releases/generated/capabilities.py"] = ("The releases", releases.capabilities_module())
    note = "Generated from `schemas/`: do not edit."
    return {
        name: tidy(f'"""{title}. {note}"""\n{_build_note(name, body)}\n{body}\n', name)
        for name, (title, body) in files.items()
    }


def main() -> None:
    for name, text in generate().items():
        (PACKAGE / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
