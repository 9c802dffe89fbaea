"""Write `bcio/records/` from `schemas/`: `python -m tools.generate_codecs`."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from schemas.blocks import BLOCKS
from tools.codegen import debug_nodes, records, tables

RECORDS = Path(__file__).resolve().parent.parent / "bcio" / "records"


def _tidy(source: str, name: str) -> str:
    ruff = [sys.executable, "-m", "ruff"]
    for step in (
        ["check", "--quiet", "--fix-only", "--select", "F401,I,RET504", "--unsafe-fixes"],
        ["format", "--quiet"],
    ):
        command = [*ruff, *step, "--stdin-filename", str(RECORDS / name), "-"]
        source = subprocess.check_output(command, input=source, text=True)
    return source


def generate() -> dict[str, str]:
    """The text of each generated file, by its name."""
    bodies = {
        "blocks": ("Block ids", tables.blocks_module()),
        "shapes": ("The names and fields of all records", tables.shapes_module()),
        "keywords": ("Enumerations", tables.keywords_module()),
        "attributes": ("Attribute kinds", tables.attributes_module()),
        "dwarf": ("DWARF's names", tables.dwarf_module()),
        "debug_nodes": ("The kinds of debug-info node", debug_nodes.table_module()),
        "debug_codecs": ("Codecs for debug-info nodes", debug_nodes.codec_module()),
    }
    for module in sorted({block.module for block in BLOCKS}):
        blocks = [block for block in BLOCKS if block.module == module]
        bodies[module] = (f"Codecs for the records of the {module}", records.codec_module(blocks))
    note = "Generated from `schemas/`: do not edit."
    return {
        f"{name}.py": _tidy(f'"""{title}. {note}"""\n\n{body}\n', f"{name}.py")
        for name, (title, body) in bodies.items()
    }


def main() -> None:
    for name, text in generate().items():
        (RECORDS / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
