"""Compare converted code with the target's own: `python -m tools.compare_releases [OLDER...]`.

Each of our sources is built by a newer and an older clang, over many triples and flags. The newer
output is converted, and must then do as well in the older release's tools as that release's own.
"""

from __future__ import annotations

import argparse
import platform
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import bcio
from bcio.releases import DEFAULT, RELEASES
from tools.machines.builds import BUILDS, HOST, Build
from tools.oracles import find_llvm_tool, llvm_tool

_SOURCES = Path(__file__).resolve().parent.parent / "fixtures" / "machines"
#: Lines of `llvm-readelf` that say how an object links and what protects it.
_ELF_FACTS = re.compile(r"^ *((?:Flags|OS/ABI|Class): .*|.*feature: .*)$", re.MULTILINE)


@dataclass
class Comparison:
    refusal: str = ""
    #: Where the converted code does worse than the release's own.
    faults: list[str] = field(default_factory=list)
    #: Attributes and flags that differ. The clangs have other defaults, so a person must decide.
    differences: list[str] = field(default_factory=list)


def _run(tool: str, release: int, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [llvm_tool(tool, release), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def _compile(build: Build, release: int, output: Path, source: Path | None = None) -> bool:
    flags = [f"--target={build.triple}", "-O2", "-w", *build.flags.split(), "-c", "-emit-llvm"]
    source = source or _SOURCES / build.source
    return _run("clang", release, *flags, source, "-o", output).returncode == 0


def _settings(module: bcio.Module) -> set[str]:
    main = module.get_function("main")
    assert main is not None
    attributes = main.attributes.function
    features = (attributes.string("target-features") or "").split(",")
    return {
        *[f"attribute {e}" for e in attributes if e.name not in ("memory", "target-features")],
        *[f"feature {each}" for each in features if each.startswith("+")],
        *[f"flag {key} = {value}" for key, value in module.flags.items()],
    }


def _outcomes(build: Build, release: int, bitcode: Path, other: Path) -> dict[str, str]:
    """What the release's tools make of a file."""
    built, program = bitcode.with_suffix(".o"), bitcode.with_suffix("")
    model = "static" if "-fno-pic" in build.flags or "-none-" in build.triple else "pic"
    llc = _run("llc", release, f"-relocation-model={model}", "-filetype=obj", bitcode, "-o", built)
    linked = _run("llvm-link", release, bitcode, other, "-o", bitcode.with_suffix(".all"))
    outcomes = {"llc says": llc.stderr[:200], "llvm-link says": linked.stderr[:200]}
    if llc.returncode == 0 and built.read_bytes().startswith(b"\x7fELF"):
        elf = _run("llvm-readelf", release, "--file-header", "--notes", "--symbols", built).stdout
        outcomes["the header and notes are"] = "; ".join(_ELF_FACTS.findall(elf))
        outcomes["undefined intrinsics are"] = " ".join(re.findall(r"UND (llvm\.\S+)", elf))
    if llc.returncode == 0 and build.triple == HOST and platform.machine() == "x86_64":
        link = subprocess.run(["c++", "-no-pie", built, "-o", program], capture_output=True)
        status = None if link.returncode else subprocess.run([program], timeout=60).returncode
        outcomes["the exit status is"] = str(status)
    return outcomes


def compare(build: Build, newer: int, older: int, folder: Path) -> Comparison | None:
    """None if one of the clangs cannot do the build."""
    new, own, other, converted = [folder / f"{n}.bc" for n in ("new", "own", "other", "converted")]
    empty = folder / ("other" + Path(build.source).suffix)
    empty.write_text("int other(void) { return 1; }\n")
    if not (_compile(build, older, own) and _compile(build, newer, new)):
        return None
    _compile(build, older, other, empty)
    module, theirs = bcio.load(new.read_bytes()), bcio.load(own.read_bytes())
    try:
        bcio.retarget(module, f"llvm-{older}", warn=False)
    except bcio.TargetError as error:
        return Comparison(refusal=str(error))
    module.save(converted)
    got, wanted = [_outcomes(build, older, each, other) for each in (converted, own)]
    got["the layout is"], wanted["the layout is"] = module.data_layout, theirs.data_layout
    ours, its = _settings(module), _settings(theirs)
    return Comparison(
        faults=[
            f"{what} {text!r}, not {wanted[what]!r}"
            for what, text in got.items()
            if text != wanted.get(what, text) and not (what.endswith("says") and wanted[what])
        ],
        differences=[f"lacks {each}" for each in its - ours] + [f"adds {e}" for e in ours - its],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("older", type=int, nargs="*", help="by default, each with a clang at hand")
    parser.add_argument("--newer", type=int, default=DEFAULT.major)
    parser.add_argument("--only", default="", help="the builds in whose description this occurs")
    options = parser.parse_args()
    earlier = sorted({each.major for each in RELEASES if each.major < options.newer})
    counts: Counter[str] = Counter()
    differences: dict[str, list[str]] = {}
    for older in options.older or [each for each in earlier if find_llvm_tool("clang", each)]:
        for build in [each for each in BUILDS if options.only in str(each)]:
            with tempfile.TemporaryDirectory() as folder:
                result = compare(build, options.newer, older, Path(folder))
            if result is None:
                counts["skipped"] += 1
                continue
            counts["refused" if result.refusal else "wrong" if result.faults else "right"] += 1
            for line in [f"refused: {result.refusal}"] if result.refusal else result.faults:
                print(f"{build} for {older}: {line}", flush=True)
            for each in result.differences:
                differences.setdefault(f"for {older}, {each}", []).append(str(build))
    for what, builds in sorted(differences.items()):
        print(f"{what} ({len(builds)}, such as {builds[0]})")
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    return 1 if counts["wrong"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
