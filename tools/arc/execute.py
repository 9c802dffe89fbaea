"""Run random programs on the counting runtime, before and after the ARC passes.

    python -m tools.arc.execute --count 100

For each seed this tries the module as it is, after bcio's passes, and after LLVM's. It exits with 1
if the runtime finds a fault in either of the first two.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import bcio
from bcio.ir.instructions import Instruction
from bcio.transforms.manager import run_passes
from tools.arc.random_program import chosen_programs, program_parser
from tools.oracles import llvm_tool

RUNTIME = Path(__file__).with_name("counting_runtime.c")
PASSES = "objc-arc,objc-arc-contract"
#: What `opt` does to a module first. Neither runs `objc-arc`.
PREPARATIONS = {
    "inlined": "function(sroa,objc-arc-expand),cgscc(inline),function(simplifycfg)",
    "optimized": "function(objc-arc-expand),default<O2>",
}


class Outcome(NamedTuple):
    #: What the runtime found wrong; empty if nothing.
    fault: str
    #: Calls to the runtime, and objects that went into a pool.
    calls: int
    pooled: int


class Machine:
    """Builds and runs programs for this computer, in `folder`, with one release of LLVM."""

    def __init__(
        self, folder: Path, release: int, find_tool: Callable[[str, int], str] = llvm_tool
    ) -> None:
        self._folder = folder
        self._tools = {name: find_tool(name, release) for name in ("clang", "opt", "llc")}
        self._call("clang", "-O1", "-c", RUNTIME, "-o", "runtime.o")

    def compile(self, source: Path, preparation: str = "inlined") -> bytes:
        arc = ["-fobjc-arc", "-fobjc-runtime=macosx-10.15", "-O2", "-w"]
        unoptimized = ["-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]
        bitcode = self._call("clang", *arc, *unoptimized, source.resolve(), "-o", "-")
        return self.optimize(bitcode, PREPARATIONS[preparation])

    def optimize(self, bitcode: bytes, passes: str) -> bytes:
        """By LLVM's `opt`."""
        return self._call("opt", f"-passes={passes}", "-o", "-", stdin=bitcode)

    def run(self, bitcode: bytes) -> Outcome:
        # Left to itself, llc runs LLVM's own objc-arc-contract.
        flags = ["-enable-objc-arc-opts=false", "-relocation-model=pic", "-filetype=obj"]
        self._call("llc", *flags, "-o", "program.o", stdin=_without_use_marks(bitcode))
        self._call("clang", "program.o", "runtime.o", "-o", "program")
        done = subprocess.run(
            [self._folder / "program"], capture_output=True, text=True, timeout=60
        )
        if done.returncode:
            return Outcome(done.stdout.strip() or f"exit status {done.returncode}", 0, 0)
        _, calls, _, pooled = done.stdout.split()
        return Outcome("", int(calls), int(pooled))

    def _call(self, tool: str, *arguments: str | Path, stdin: bytes = b"") -> bytes:
        command = [self._tools[tool], *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=self._folder)
        if done.returncode:
            raise RuntimeError(f"{tool} failed: {done.stderr.decode(errors='replace')}")
        return done.stdout


def optimize(bitcode: bytes, passes: str = PASSES) -> bytes:
    """By bcio."""
    module = bcio.load(bitcode)
    run_passes(module, passes)
    return module.to_bytes()


def _without_use_marks(bitcode: bytes) -> bytes:
    """Code generation cannot take these, and they do nothing at run time."""
    module = bcio.load(bitcode)
    for function in module.functions:
        if function.name.startswith("llvm.objc.clang.arc."):
            for call in function.users:
                assert isinstance(call, Instruction)
                call.erase()
    return module.to_bytes()


def main() -> int:
    parser = program_parser(__doc__)
    parser.add_argument("--llvm", type=int, default=22)
    parser.add_argument("--preparation", choices=PREPARATIONS, default="inlined")
    options = parser.parse_args()
    faults: Counter[str] = Counter()
    calls: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        machine = Machine(Path(name), options.llvm)
        for source in chosen_programs(options, Path(name)):
            before = machine.compile(source, options.preparation)
            outcomes = {
                "before": machine.run(before),
                "bcio": machine.run(optimize(before)),
                "LLVM": machine.run(machine.optimize(before, PASSES)),
            }
            for side, outcome in outcomes.items():
                faults[side] += bool(outcome.fault)
                if outcome.fault:
                    print(f"{source.name}, {side}: {outcome.fault}", flush=True)
                if not any(each.fault for each in outcomes.values()):
                    calls[side] += outcome.calls
    for side, count in faults.items():
        print(f"{side}: {count} of {options.count} faulty; {calls[side]} calls where none is")
    return 1 if faults["before"] or faults["bcio"] else 0


if __name__ == "__main__":
    sys.exit(main())
