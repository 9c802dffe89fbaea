"""Rebuild `fixtures/compiled/` and `fixtures/releases/`: `python -m tools.build_fixtures`.

Beside each `.bc` goes the text that its own release's `llvm-dis` prints. This needs LLVM 5 to 23,
clang 14, 22 and 23, and a rustc whose LLVM is 22.
"""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from bcio.releases import NEWEST
from tools.oracles import llvm_tool

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
RELEASES = range(5, NEWEST.major + 1)
# The output, then its source, release and flags.
COMPILED = {
    "hello": ("hello.c", 22, "-O1 -g"),
    "hello-14": ("hello.c", 14, "-O0 -g"),
    "hello-thin": ("hello.c", 22, "-O2 -flto=thin"),
    "shapes": ("shapes.cpp", 22, "-O2 -g"),
    "shapes-14": ("shapes.cpp", 14, "-O2 -g -fno-discard-value-names"),
    "shapes-thin-14": ("shapes.cpp", 14, "-O2 -flto=thin"),
    "shapes-split": (
        "shapes.cpp",
        22,
        "-O2 -flto=thin -fwhole-program-vtables -fvisibility=hidden -fno-rtti",
    ),
    "shapes-thin-23": ("shapes.cpp", 23, "-O2 -g -flto=thin"),
    "words": ("words.rs", 22, "-O -g"),
}
_RANGE = re.compile(r" ; (\d*)-(\d*)$")


def _for_release(template: str, release: int) -> str:
    def is_kept(line: str) -> bool:
        limits = _RANGE.search(line)
        return limits is None or int(limits[1] or 0) <= release <= int(limits[2] or 99)

    # A line that is left out stays as a blank, so that LLVM's errors point into the template.
    return "".join((line if is_kept(line) else "") + "\n" for line in template.splitlines())


def _compile(source: Path, release: int, flags: list[str], output: Path) -> None:
    if source.suffix == ".rs":
        compiler = ["rustc", "--crate-type=lib", "--emit=llvm-bc"]
        flags = [*flags, f"--remap-path-prefix={source.parent}=."]
    else:
        compiler = [llvm_tool("clang", release), "-target", "x86_64-linux-gnu", "-c", "-emit-llvm"]
        flags = [*flags, "-fdebug-compilation-dir=."]
    command = [*compiler, *flags, source.name, "-o", output.name]
    subprocess.run(command, cwd=source.parent, check=True)


def _freeze_text(bitcode: Path, release: int) -> None:
    # For a file of several modules, llvm-dis adds ".0", ".1" and so on.
    command = [llvm_tool("llvm-dis", release), bitcode.name, "-o", f"{bitcode.stem}.ll"]
    done = subprocess.run(command, cwd=bitcode.parent, check=True, capture_output=True)
    if done.stderr:
        raise SystemExit(f"{bitcode.name}: {done.stderr.decode()}")


def main() -> None:
    for name, (source, release, flags) in COMPILED.items():
        output = FIXTURES / "compiled" / f"{name}.bc"
        _compile(output.with_name(source), release, flags.split(), output)
        _freeze_text(output, release)
    template = (FIXTURES / "releases" / "features.template").read_text("ascii")
    for release in RELEASES:
        output = FIXTURES / "releases" / f"llvm-{release}.bc"
        text = _for_release(template, release)
        subprocess.run(
            [llvm_tool("llvm-as", release), "-o", output], input=text.encode(), check=True
        )
        _freeze_text(output, release)


if __name__ == "__main__":
    main()
