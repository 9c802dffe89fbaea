"""The ways in which `compare_releases` builds its sources."""

from __future__ import annotations

from typing import NamedTuple

HOST = "x86_64-linux-gnu"


class Build(NamedTuple):
    triple: str
    flags: str = ""
    #: In `fixtures/machines`.
    source: str = "plain.c"

    def __str__(self) -> str:
        return " ".join(filter(None, [self.source, self.triple, self.flags]))


_FLAGS = {
    HOST: [
        "-O0", "-g", "-fstack-protector-all -fstack-clash-protection", "-fcf-protection=full",
        "-mretpoline", "-fzero-call-used-regs=all", "-ftrivial-auto-var-init=pattern",
        "-mstack-alignment=32 -mstackrealign", "-mstack-protector-guard=global -fstack-protector",
        "-fsanitize=undefined -fsanitize-trap=undefined", "-fsanitize=address", "-fsanitize=thread",
        "-fsanitize=kcfi", "-fsanitize=safe-stack", "-flto", "-flto=thin", "-ffast-math",
        "-ffp-model=strict", "-fdenormal-fp-math=preserve-sign", "-ftls-model=initial-exec",
        "-femulated-tls", "-fPIC -fsemantic-interposition -fno-plt", "-fno-pic -mcmodel=large",
        "-march=x86-64-v3", "-march=znver4", "-fpatchable-function-entry=4", "-pg -mfentry",
        "-fno-omit-frame-pointer -fno-asynchronous-unwind-tables", "-fshort-wchar -fshort-enums",
    ],
    "aarch64-linux-gnu": [
        "", "-mbranch-protection=standard", "-mbranch-protection=pac-ret+leaf+b-key",
        "-mcpu=neoverse-v2", "-march=armv8.2-a+sve", "-fsanitize=shadow-call-stack -ffixed-x18",
        "-mharden-sls=all",
    ],
    "thumbv7em-none-eabihf": ["-mcpu=cortex-m4 -DNO_THREADS"],
    "thumbv8.1m.main-none-eabihf": ["-mbranch-protection=standard -DNO_THREADS"],
    "riscv64-linux-gnu": ["", "-mcmodel=medany -msmall-data-limit=16"],
    "riscv32-unknown-elf": ["-march=rv32imac"],
    "s390x-linux-gnu": ["", "-march=z15 -mbackchain"],
    "powerpc64le-linux-gnu": ["", "-mcpu=pwr10 -mabi=ieeelongdouble"],
}  # fmt: skip
_PLAIN = """
    i386-linux-gnu x86_64-linux-gnux32 armv7-linux-gnueabihf aarch64-linux-android29
    arm64-apple-macosx12 x86_64-apple-macosx12 x86_64-pc-windows-msvc i686-pc-windows-msvc
    aarch64-pc-windows-msvc x86_64-w64-mingw32 powerpc-linux-gnu powerpc64-linux-gnu
    mipsel-linux-gnu mips64el-linux-gnuabi64 sparc64-linux-gnu loongarch64-linux-gnu
    hexagon-linux-musl wasm32-wasi
""".split()
_WITHOUT_THREADS = "powerpc-ibm-aix powerpc64-ibm-aix avr msp430".split()
_THROWING = f"""
    {HOST} aarch64-linux-gnu armv7-linux-gnueabihf arm64-apple-macosx12 x86_64-pc-windows-msvc
    i686-pc-windows-msvc
""".split()

BUILDS = [
    *[Build(triple, flags) for triple, each in _FLAGS.items() for flags in each],
    *[Build(triple) for triple in _PLAIN],
    *[Build(triple, "-DNO_THREADS") for triple in _WITHOUT_THREADS],
    *[Build(triple, "", "throwing.cpp") for triple in _THROWING],
    Build("wasm32-wasi", "-fwasm-exceptions", "throwing.cpp"),
    Build(HOST, "-flto -fwhole-program-vtables -fvisibility=hidden", "throwing.cpp"),
]
