"""The data layout that each release gives a triple. `generated/README.md` shows how it reads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from bcio.ir.triple import Triple
from bcio.releases import Release
from bcio.targets.machines.tables import read_table

#: Spellings that LLVM takes for one another, or lays out alike. The first that matches counts.
_ARCHITECTURES: Final = {
    r"i[3-9]86|x86": "i386",
    r"amd64|x86_64h": "x86_64",
    r"arm64(e|ec)?": "aarch64",
    r"aarch64_32|arm64_32": "arm64_32",
    r"(arm|thumb)v7k": "armv7k",
    r"(?=.*eb)(arm|thumb).*v[\d.]+[es]?m.*": "armv7meb",
    r"(arm|thumb)v[\d.]+[es]?m.*": "armv7m",
    r"(arm|thumb|xscale).*eb.*": "armeb",
    r"(arm|thumb|xscale).*": "arm",
    r"ppc(?:32)?(64)?(le)?": r"powerpc\1\2",
    r"powerpcspe": "powerpc",
    r"ppu": "powerpc64",
    r"mips(?:isa32|isa|allegrex)?(64)?(?:r6)?(?:eb)?(el)?": r"mips\1\2",
    r"amdgpu.*": "amdgcn",
    r"bpf|bpf_le": "bpfel",
    r"bpf_be": "bpfeb",
    r"sparc64": "sparcv9",
    r"systemz": "s390x",
    r"(spirv(?:32|64)?|dxil)v?\d\.\d+": r"\1",
}
_SYSTEMS: Final = {
    "macos": "macosx", "visionos": "xros", "win": "windows", "wasip": "wasi", "unknown": "",
}  # fmt: skip
_WINDOWS_ENVIRONMENTS: Final = {"mingw": "gnu", "cygwin": "cygnus"}


def default_layout(triple: Triple, release: Release) -> str:
    """Empty for a machine that no release knows. One that came later has its first layout."""
    table = _table()
    rows = next((table[key] for key in keys_of(triple) if key in table), "").splitlines()
    if not rows:
        return ""
    history = [row.strip(" ").partition(":") for row in rows]
    texts = [text for first, _, text in history if Release.get(first).version <= release.version]
    return (texts[-1] if texts else history[0][2]).strip()


def keys_of(triple: Triple) -> Iterator[str]:
    """What the table may list a triple as, from the most particular to the architecture alone."""
    arch = triple.arch
    for pattern, name in _ARCHITECTURES.items():
        if match := re.fullmatch(pattern, arch):
            arch = match.expand(name)
            break
    # Without versions. The digits of "gnux32" go too, and what is left still tells it apart.
    system, environment = [
        each.rstrip("0123456789.") for each in (triple.os, triple.environment.rpartition("-")[2])
    ]
    if system in _WINDOWS_ENVIRONMENTS:
        system, environment = "windows", _WINDOWS_ENVIRONMENTS[system]
    system = _SYSTEMS.get(system, system)
    yield f"{arch}-{system}-{environment}".rstrip("-")
    yield f"{arch}-{system}".rstrip("-")
    # "arm-none-eabi" has its environment in the place of the system.
    yield f"{arch}--{environment or system}".rstrip("-")
    yield arch


@cache
def _table() -> dict[str, str]:
    entries = [entry.partition("\n") for entry in read_table("layouts").split("\n\n")]
    return {key: rows.rstrip() for keys, _, rows in entries for key in keys.split()}
