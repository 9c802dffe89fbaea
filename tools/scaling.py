"""How time and memory grow with ten times the input: `python -m tools.scaling FILE.bc`.

One input is FILE against ten renamed copies of it, joined by `llvm-link`. The other is one function
of 10,000 blocks against one of 100,000.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from pathlib import Path

from bcio import load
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


def _one_function(blocks: int, scratch: Path) -> Path:
    steps = [_STEP.format(n=n, next=n + 1, index=n % 2) for n in range(blocks // 2)]
    text = f"{_HEAD}{''.join(steps)}b{blocks // 2}:\n  ret void\n}}\n"
    path = scratch / f"function{blocks}.bc"
    subprocess.run([llvm_tool("llvm-as", 22), "-o", path], input=text.encode(), check=True)
    return path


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
        small, large = (_one_function(blocks, scratch) for blocks in (10_000, 100_000))
        passes = ("strip-pointer-casts", "objc-arc", "objc-arc-contract")
        for work in ("verify", *[f"opt --passes {each}" for each in passes], "opt --target llvm-7"):
            _compare("10,000 and 100,000 blocks", work, small, large)


if __name__ == "__main__":
    main()
