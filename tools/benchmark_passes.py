"""Each pass beside LLVM 22's opt with the same pass: `python -m tools.benchmark_passes FILE.bc`.

Give it a module from `clang -O0 -Xclang -disable-O0-optnone`. `mem2reg` runs on that, and the rest
on what `opt -passes=mem2reg` makes of it. For `always-inline`, the short local functions are marked
first. Both sides load, run the pass and save. It prints rows for the table of `tools.benchmark`.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bcio import load
from tools.benchmark import Row, print_rows
from tools.measuring import bcio, cost_of
from tools.oracles import llvm_tool

#: Each of bcio's passes, with LLVM's name for it.
PASSES = {
    "mem2reg": "mem2reg",
    "dce": "dce",
    "always-inline": "always-inline",
    "deadargelim": "deadargelim",
    "argpromotion": "argpromotion",
    "function-attrs": "function-attrs",
    "mergefunc": "mergefunc",
    "forward-loads": "early-cse",
    "dse": "dse",
}
_SHORT = 15


def _mark_short_functions(source: Path, target: Path) -> None:
    module = load(source)
    for function in module.functions:
        if function.has_local_linkage and len(function.instructions) <= _SHORT:
            plain = function.attributes.remove_function("noinline", "optnone")
            function.attributes = plain.add_function("alwaysinline")
    module.save(target)


def _rows(file: Path, scratch: Path) -> Iterator[Row]:
    opt = llvm_tool("opt", 22)
    promoted, marked, out = (scratch / name for name in ("promoted.bc", "marked.bc", "out.bc"))
    subprocess.run([opt, "-passes=mem2reg", file, "-o", promoted], check=True)
    _mark_short_functions(promoted, marked)
    for name, peer in PASSES.items():
        source = {"mem2reg": file, "always-inline": marked}.get(name, promoted)
        ours = partial(cost_of, bcio("opt", source, "--passes", name, "-o", out))
        theirs = partial(cost_of, [opt, f"-passes={peer}", source, "-o", out])
        size = f"{file.name}, {source.stat().st_size / 1e6:.1f} MB"
        yield f"`{name}`", size, f"opt `{peer}`", ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="a pattern for the names of the passes")
    options = parser.parse_args()
    subprocess.run(bcio("--version"), check=True)
    with tempfile.TemporaryDirectory() as scratch:
        print_rows(_rows(options.file, Path(scratch)), options.rounds, options.only)


if __name__ == "__main__":
    main()
