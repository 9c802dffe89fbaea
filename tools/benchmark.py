"""bcio beside LLVM 22's tools and its bindings: `python -m tools.benchmark FILE.bc...`.

It measures the bcio that this Python has installed, and prints a Markdown table. Each figure is the
least CPU time of several rounds, in which the two sides take turns.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tools.measuring import Command, Cost, bcio, cost_of, timed_inside
from tools.oracles import llvm_tool

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
Measure = Callable[[], Cost]
#: The work, the input, the peer's name, and how to measure each side.
Row = tuple[str, str, str, Measure, Measure]

_DECODE = """
from bcio.bitstream.cursor import BLOCK, END, Cursor
from bcio.bitstream.tree import at_top_level_block
def work(data):
    cursor, depth = Cursor(data), 0
    advance = cursor.advance
    while depth or at_top_level_block(cursor):
        code = advance()
        if code == BLOCK:
            cursor.enter()
            depth += 1
        elif code == END:
            depth -= 1
"""
_VISIT = """
def visit(module):
    for function in module.functions:
        for block in function.{blocks}:
            for instruction in block.instructions:
                instruction.opcode
                for operand in instruction.operands:
                    operand.name
"""
_OUR_VISIT = f"""from bcio import load{_VISIT.format(blocks="blocks")}
def work(data):
    global kept
    visit(kept := load(data))
"""
#: Freeing the module is left out on every side.
_BINDINGS = {
    "llvmlite": f"""from llvmlite.binding import parse_bitcode{_VISIT.format(blocks="blocks")}
def work(data):
    global kept
    visit(kept := parse_bitcode(data))
""",
    "llvm-nanobind": f"""import contextlib, llvm{_VISIT.format(blocks="basic_blocks")}
kept = contextlib.ExitStack()
def work(data):
    context = kept.enter_context(llvm.create_context())
    visit(kept.enter_context(context.parse_bitcode_from_bytes(data)))
""",
}
#: The newest that both bindings read.
_BINDINGS_RELEASE = "llvm-21"
_TINY = "import bcio, sys\nprint(bcio.load(sys.argv[1]))"


def _llvm(name: str, *arguments: str | Path) -> Command:
    return [llvm_tool(name, 22), *arguments]


def _commands(work: str, file: Path, ours: Command, theirs: Command) -> Row:
    peer = Path(theirs[0]).name.removesuffix("-22")
    return work, file.name, peer, partial(cost_of, ours), partial(cost_of, theirs)


def _rows_for(file: Path, scratch: Path, options: argparse.Namespace) -> Iterator[Row]:
    out, text = scratch / "out", scratch / "text.ll"
    subprocess.run(_llvm("llvm-dis", file, "-o", text), check=True)
    with text.open() as lines:
        names = [name for line in lines for name in re.findall(r"^define [^@]*@([\w.$]+)\(", line)]
    dis = _llvm("llvm-dis", file, "-o", out)
    analyze = partial(cost_of, _llvm("llvm-bcanalyzer", file))
    yield "decode", file.name, "llvm-bcanalyzer", partial(timed_inside, _DECODE, file), analyze
    yield _commands("`dis`", file, bcio("dis", file, "-o", out), dis)
    yield _commands("`opt`", file, bcio("opt", file, "-o", out), _llvm("opt", file, "-o", out))
    yield _commands("`as`", file, bcio("as", text, "-o", out), _llvm("llvm-as", text, "-o", out))
    for target in ("llvm-19", "llvm-14"):
        converting = bcio("opt", file, "--target", target, "-o", out)
        yield _commands(f"`opt --target {target}`", file, converting, _llvm("opt", file, "-o", out))
    one = bcio("dis", file, "--function", names[len(names) // 2], "-o", out)
    yield _commands("`dis --function`", file, one, dis)
    yield _commands("`info`", file, bcio("info", file), dis)
    if options.bindings_python:
        older = scratch / "older.bc"
        cost_of(bcio("opt", file, "--target", _BINDINGS_RELEASE, "-o", older))
        ours = partial(timed_inside, _OUR_VISIT, older, options.bindings_python)
        for name, script in _BINDINGS.items():
            theirs = partial(timed_inside, script, older, options.bindings_python)
            yield "load and visit", file.name, name, ours, theirs
    if options.pure_python:
        uncompiled = bcio("dis", file, "-o", out, python=options.pure_python)
        yield _commands("`dis`, uncompiled", file, uncompiled, dis)


def _objective_c(scratch: Path) -> Path:
    """A large random program, inlined and in registers but not yet ARC-optimised."""
    generate = [sys.executable, "-m", "tools.arc.random_program", "--groups", "300", str(scratch)]
    subprocess.run(generate, check=True)
    raw, module = scratch / "raw.bc", scratch / "objc.bc"
    flags = (
        "-target arm64-apple-macos13 -fobjc-arc -O2 -w -c -emit-llvm -Xclang -disable-llvm-passes"
    )
    subprocess.run(_llvm("clang", *flags.split(), next(scratch.glob("*.m")), "-o", raw), check=True)
    passes = "-passes=function(sroa,objc-arc-expand),cgscc(inline),function(simplifycfg)"
    subprocess.run(_llvm("opt", passes, raw, "-o", module), check=True)
    return module


def _other_rows(scratch: Path) -> Iterator[Row]:
    module, tiny = _objective_c(scratch), FIXTURES / "compiled" / "hello.bc"
    arguments = [module, "-passes=objc-arc", "-o", scratch / "out"]
    work = f"`objc-arc`, {module.stat().st_size / 1e6:.1f} MB"
    yield _commands(
        work, module, bcio("opt", *map(str, arguments)), _llvm("opt", *map(str, arguments))
    )
    library = partial(cost_of, [sys.executable, "-P", "-c", _TINY, tiny])
    yield "`dis`, tiny", tiny.name, "`import bcio`", partial(cost_of, bcio("dis", tiny)), library


def print_rows(rows: Iterator[Row], rounds: int, only: str) -> None:
    for work, file, peer, measure_ours, measure_theirs in rows:
        if re.search(only, work):
            costs = [(measure_ours(), measure_theirs()) for _ in range(rounds)]
            ours, theirs = (min(side) for side in zip(*costs, strict=True))
            cells = [work, file, peer, f"{ours.seconds:.2f}", f"{theirs.seconds:.2f}"]
            cells += [f"{ours.seconds / theirs.seconds:.2f}"]
            cells += [f"{ours.mebibytes:.0f}", f"{ours.mebibytes / theirs.mebibytes:.1f}"]
            print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--pure-python", help="a Python with bcio installed under BCIO_PURE=1")
    parser.add_argument(
        "--bindings-python", help="Python 3.12 or later, with bcio, llvmlite and llvm-nanobind"
    )
    parser.add_argument("--only", default="", help="a pattern for the first column")
    options = parser.parse_args()
    subprocess.run(bcio("--version"), check=True)
    print("| Work | Input | Peer | Seconds | Peer's | Time ratio | MiB | Memory ratio |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for file in options.files:
            print_rows(_rows_for(file, Path(scratch), options), options.rounds, options.only)
        if re.search(options.only, "`objc-arc` `dis`, tiny"):
            print_rows(_other_rows(Path(scratch)), options.rounds, options.only)


if __name__ == "__main__":
    main()
