"""The triples that the releases are asked about."""

from __future__ import annotations

from bcio.ir.triple import Triple

#: No library has a code generator for these, so their layouts are clang's.
FRONT_END_ARCHITECTURES = "spir spir64 tce tcele le32 le64 renderscript32 renderscript64".split()
#: By the spelling that `machines/layouts.py` brings the others to.
ARCHITECTURES = (
    "aarch64 aarch64_be arm64_32 amdgcn r600 arc arm armeb armv7k armv7m armv7meb avr bpfeb bpfel"
    " csky dxil hexagon i386 lanai loongarch32 loongarch64 m68k mips mipsel mips64 mips64el msp430"
    " nvptx nvptx64 powerpc powerpcle powerpc64 powerpc64le riscv32 riscv64 riscv32be riscv64be"
    " s390x sparc sparcel sparcv9 spirv spirv32 spirv64 ve wasm32 wasm64 x86_64 xcore xtensa"
).split()
_SYSTEMS = (
    "aix amdhsa amdpal bridgeos cuda darwin driverkit elfiamcu emscripten freebsd fuchsia haiku"
    " hurd ios linux liteos lv2 macosx mesa3d nacl netbsd openbsd ps4 ps5 rtems shadermodel solaris"
    " tvos uefi vulkan wasi watchos windows xros zos"
).split()
_ENVIRONMENTS = {
    "unknown": "eabi eabihf elf gnu gnueabi gnueabihf macho coff",
    "linux": "android gnu gnu_ilp32 gnuabi64 gnuabin32 gnueabi gnueabihf gnux32 musl muslabi64"
    " muslabin32 musleabi musleabihf muslx32 ohos",
    "windows": "cygnus elf gnu itanium macho msvc",
    **dict.fromkeys(["netbsd", "freebsd", "openbsd", "darwin"], "eabi eabihf gnueabi gnueabihf"),
}
#: The more general come first.
TRIPLES = [
    f"{architecture}-unknown-{rest}"
    for architecture in ARCHITECTURES
    for rest in [
        "unknown",
        *_SYSTEMS,
        *[f"{os}-{each}" for os, names in _ENVIRONMENTS.items() for each in names.split()],
    ]
]
#: A triple for each back end.
FAMILIES = {
    Triple.parse(architecture).family: f"{architecture}--"
    for architecture in reversed(ARCHITECTURES)
    if architecture not in ("r600", "dxil")
}
