"""Target triples."""

# build: interpret

from __future__ import annotations

import re
from typing import Final, NamedTuple

__all__ = ["Triple"]

#: Each family of machines, and the architectures in it. The first that matches counts.
_FAMILIES: Final = {
    "x86": r"i[3-9]86|x86(_64h?)?|amd64",
    "aarch64": r"aarch64.*|arm64.*",
    "arm": r"arm.*|thumb.*|xscale.*",
    "powerpc": r"powerpc.*|ppc.*|ppu",
    "amdgpu": r"amdgcn|amdgpu.*|r600",
    "systemz": r"s390x|systemz",
    **{
        name: name + ".*"
        for name in "riscv mips nvptx wasm sparc loongarch spirv spir bpf dxil".split()
    },
}
_SYSTEMS: Final = re.compile(
    r"linux|windows|win32|darwin|macos|ios|tvos|watchos|xros|driverkit|bridgeos|aix|zos|cuda|nvcl"
    r"|amdhsa|amdpal|wasi|emscripten|fuchsia|solaris|[a-z]*bsd|mingw|cygwin|uefi"
)
_FORMATS: Final = {
    "macho": r"darwin|macos|ios|tvos|watchos|xros|driverkit|bridgeos",
    "coff": r"windows|win32|mingw|cygwin|uefi",
    "xcoff": r"aix",
    "goff": r"zos",
}
_OWN_FORMATS: Final = {"wasm": "wasm", "spirv": "spirv", "dxil": "dxcontainer"}


class Triple(NamedTuple):
    """A target triple taken apart. A part that it does not state is empty."""

    arch: str
    vendor: str
    os: str
    environment: str

    @staticmethod
    def parse(text: str) -> Triple:
        """From text such as "arm64-apple-ios17" or "x86_64-linux-gnu", which has no vendor."""
        arch, *rest = text.split("-")
        if rest and _SYSTEMS.match(rest[0]):
            rest.insert(0, "")
        vendor, os = [*rest, "", ""][:2]
        return Triple(arch, vendor, os, "-".join(rest[2:]))

    @property
    def family(self) -> str:
        """The back end, such as "x86", "aarch64" or "nvptx"; else the architecture itself."""
        found = (name for name, pattern in _FAMILIES.items() if re.fullmatch(pattern, self.arch))
        return next(found, self.arch)

    @property
    def object_format(self) -> str:
        """One of "elf", "macho", "coff", "xcoff", "goff", "wasm", "spirv" and "dxcontainer"."""
        for name in ("elf", "xcoff", *_FORMATS):
            if self.environment.endswith(name):
                return name
        found = (name for name, pattern in _FORMATS.items() if re.match(pattern, self.os))
        return _OWN_FORMATS.get(self.family) or next(found, "elf")
