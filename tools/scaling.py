"""How time and memory grow with ten times the input: `python -m tools.scaling FILE.bc`.

One input is FILE against ten renamed copies of it, joined by `llvm-link`. The others are one
function of 10,000 blocks against one of 100,000, and as many functions.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bcio import load
from tools.benchmark_passes import PASSES
from tools.measuring import bcio, cost_of
from tools.oracles import llvm_tool

_HEAD = """
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
declare void @use(ptr)
declare i32 @llvm.smax.i32(i32, i32)
define void @f(ptr %object, ptr %p0) {
  br label %b0
"""
# A loop of two blocks, with a pair for the ARC optimiser, a chain of zero GEPs, and an intrinsic
# that old releases lack.
_STEP = """
b{n}:
  %held{n} = call ptr @llvm.objc.retain(ptr %object)
  %p{next} = getelementptr [2 x i32], ptr %p{n}, i64 0, i64 {index}
  %v{n} = load i32, ptr %p{next}
  %m{n} = call i32 @llvm.smax.i32(i32 %v{n}, i32 {n})
  %c{n} = icmp eq i32 %m{n}, 7
  call void @llvm.objc.release(ptr %object)
  br i1 %c{n}, label %a{n}, label %b{next}
a{n}:
  call void @use(ptr %object)
  br label %b{n}
"""
# For the general passes: a diamond with a variable in memory and a call to inline.
_DIAMOND_HEAD = """
declare void @use(ptr)
define internal i32 @small(ptr %p, i1 %c) alwaysinline {
  br i1 %c, label %yes, label %no
yes:
  call void @use(ptr %p)
  ret i32 1
no:
  ret i32 2
}
define void @f(ptr %p, i1 %c) {
  %cell = alloca i32
  br label %b0
"""
_DIAMOND = """
b{n}:
  %v{n} = load i32, ptr %cell
  store i32 %v{n}, ptr %p
  br i1 %c, label %a{n}, label %b{next}
a{n}:
  %r{n} = call i32 @small(ptr %p, i1 %c)
  store i32 %r{n}, ptr %cell
  br label %b{next}
"""
# One link of a chain of calls, with an argument that is dead and one that is only read.
_LINK = """
define internal i32 @f{n}(ptr %dead, ptr %read) {{
  %v = load i32, ptr %read
  call i32 @f{next}(ptr %dead, ptr @g)
  ret i32 %v
}}
"""


def _linked(file: Path, copies: int, scratch: Path) -> Path:
    parts = []
    for copy in range(copies):
        module = load(file)
        module.context.diagnostic_handler = lambda diagnostic: None
        for value in module.global_values:
            if not value.is_declaration and not value.name.startswith("llvm."):
                value.name = f"{value.name}.copy{copy}"
        for comdat in module.comdats.values():
            comdat.name = f"{comdat.name}.copy{copy}"
        parts.append(scratch / f"part{copy}.bc")
        module.save(parts[-1])
    linked = scratch / f"linked{copies}.bc"
    subprocess.run([llvm_tool("llvm-link", 22), *parts, "-o", linked], check=True)
    return linked


def _one_function(head: str, step: str, blocks: int) -> str:
    steps = [step.format(n=n, next=n + 1, index=n % 2) for n in range(blocks // 2)]
    return f"{head}{''.join(steps)}b{blocks // 2}:\n  ret void\n}}\n"


def _chain_of_calls(functions: int) -> str:
    links = [_LINK.format(n=n, next=n + 1) for n in range(functions)]
    return f"@g = global i32 0\ndeclare i32 @f{functions}(ptr, ptr)\n{''.join(links)}"


def _both_sizes(text_of: Callable[[int], str], scratch: Path) -> list[Path]:
    paths = {size: scratch / f"{size}.bc" for size in (10_000, 100_000)}
    for size, path in paths.items():
        command: list[str | Path] = [llvm_tool("llvm-as", 22), "-o", path]
        subprocess.run(command, input=text_of(size), text=True, check=True)
    return list(paths.values())


def _compare(title: str, work: str, small: Path, large: Path) -> None:
    command, *options = work.split()
    output = [] if command == "verify" else ["-o", str(small.with_name("out"))]
    first, second = (cost_of(bcio(command, file, *options, *output)) for file in (small, large))
    cells = [f"{first.seconds:.1f}", f"{second.seconds:.1f}"]
    cells += [f"{first.mebibytes:.0f}", f"{second.mebibytes:.0f}"]
    print(f"| {title} | `{work}` | " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?")
    file = parser.parse_args().file
    print("| Input | Command | Seconds | Seconds at ten times | MiB | MiB at ten times |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if file is not None:
            small, large = (_linked(file, copies, scratch) for copies in (1, 10))
            sizes = " and ".join(f"{each.stat().st_size / 1e6:.0f}" for each in (small, large))
            for work in ("dis", "opt"):
                _compare(f"{sizes} MB", work, small, large)
        small, large = _both_sizes(partial(_one_function, _HEAD, _STEP), scratch)
        passes = ("strip-pointer-casts", "objc-arc", "objc-arc-contract")
        for work in ("verify", *[f"opt --passes {each}" for each in passes], "opt --target llvm-7"):
            _compare("10,000 and 100,000 blocks", work, small, large)
        diamonds = partial(_one_function, _DIAMOND_HEAD, _DIAMOND)
        for things, text_of in (("blocks", diamonds), ("functions", _chain_of_calls)):
            small, large = _both_sizes(text_of, scratch)
            for name in PASSES:
                _compare(f"10,000 and 100,000 {things}", f"opt --passes {name}", small, large)


if __name__ == "__main__":
    main()
