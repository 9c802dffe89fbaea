"""`bcio link` beside LLVM 22's llvm-link: `python -m tools.benchmark_link FOLDER`.

It links the bitcode files under the folder, in the order of their paths, except each that defines
a symbol which an earlier one does. It prints a row for the table of `tools.benchmark`.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from tools.benchmark import print_rows
from tools.measuring import bcio, cost_of
from tools.oracles import llvm_tool


def without_clashes(files: list[Path]) -> list[Path]:
    listing = [llvm_tool("llvm-nm", 22), "--defined-only", "--extern-only", "-A", *map(str, files)]
    symbols: dict[str, set[str]] = {}
    for line in subprocess.check_output(listing, text=True, stderr=subprocess.DEVNULL).splitlines():
        file, _, row = line.rpartition(": ")
        _, letter, name = row.split(maxsplit=2)
        if letter not in "WC":
            symbols.setdefault(file, set()).add(name)
    kept: list[Path] = []
    defined: set[str] = set()
    for path in files:
        if defined.isdisjoint(symbols.get(str(path), ())):
            kept.append(path)
            defined.update(symbols.get(str(path), ()))
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--most", type=int, help="link only so many, to see how the cost grows")
    options = parser.parse_args()
    found = [path for path in options.folder.rglob("*.bc") if not path.name.endswith(".index.bc")]
    files = without_clashes(sorted(found))[: options.most]
    subprocess.run(bcio("--version"), check=True)
    size = f"{len(files)} modules, {sum(file.stat().st_size for file in files) / 1e6:.1f} MB"
    with tempfile.TemporaryDirectory() as scratch:
        arguments: list[str | Path] = [*files, "-o", Path(scratch) / "out"]
        ours = partial(cost_of, bcio("link", *arguments))
        theirs = partial(cost_of, [llvm_tool("llvm-link", 22), *arguments])
        print_rows(iter([("`link`", size, "llvm-link", ours, theirs)]), options.rounds, "")


if __name__ == "__main__":
    main()
