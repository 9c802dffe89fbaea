"""Rebuild the files in fixtures/containers from the sources there.

    python -m tools.build_container_fixtures

It needs clang, lld and the tools of LLVM 14, 19 and 22, rustc and bsdtar. Only Apple's tools
write Metal libraries, so that one is put together here.
"""

from __future__ import annotations

import hashlib
import shlex
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "fixtures" / "containers"
SOURCES = ("first.c", "second.c", "crate.rs", "device.hip")

_TARGETS = {
    "linux": "x86_64-linux-gnu",
    "powerpc": "powerpc-linux-gnu",
    "macos": "x86_64-apple-macos11",
    "ios": "arm64-apple-ios14",
    "armv7": "armv7-apple-ios9",
    "windows": "x86_64-windows-msvc",
    "wasm": "wasm32",
}
_HIP = (
    "clang-22 -x hip -nogpuinc -nogpulib -fuse-cuid=none -O2 -c device.hip -o {out} -fgpu-rdc "
    "--offload-arch=gfx90a --offload-arch=gfx1100 "
)
_BUNDLE = _HIP + "--offload-device-only -emit-llvm --gpu-bundle-output "
#: Each fixture, and the command that makes it as `{out}`. For each source and each target above,
#: there is already `first-linux.bc` (bitcode) and `first-linux.o` (an object that embeds it).
_COMMANDS = {
    "wrapped.bc": "cp first-macos.bc {out}",
    "two-modules.bc": "llvm-cat-14 -o {out} first-linux.bc second-linux.bc",
    "elf.o": "cp first-linux.o {out}",
    "elf32-big-endian.o": "cp first-powerpc.o {out}",
    "elf-fat-lto.o": "clang-19 --target=x86_64-linux-gnu -O1 -c first.c -o {out} "
    "-flto -ffat-lto-objects",
    "elf-compressed.o": "llvm-objcopy-19 --compress-sections=.llvmbc=zlib first-linux.o {out}",
    "elf-linked": "ld.lld-14 -e first -s -o {out} first-linux.o marker.o second-linux.o",
    "elf-marker.o": "cp marker.o {out}",
    "elf-plain.o": "cp plain.o {out}",
    "macho.o": "cp first-macos.o {out}",
    "macho32.o": "cp first-armv7.o {out}",
    "macho-bundle.o": "clang-14 --target=x86_64-apple-macos11 -c bundle.s -o {out}",
    # Of an object that embeds bitcode, lipo keeps the bitcode alone.
    "macho-universal.o": "llvm-lipo-19 -create macho-bundle.o first-ios.o -output {out} "
    "-segalign x86_64 8 -segalign arm64 8",
    "coff.obj": "cp first-windows.o {out}",
    "coff-linked.exe": "lld-link-14 /entry:first /subsystem:console /out:{out} "
    "/nodefaultlib /Brepro sections.obj",
    "wasm.o": "cp first-wasm.o {out}",
    "gnu.a": "llvm-ar-14 rc --format=gnu {out} first-linux.bc a-member-with-a-long-name.o plain.o",
    "bsd.a": "llvm-ar-14 rc --format=darwin {out} first-macos.bc second-macos.bc",
    "windows.lib": "llvm-lib-19 /out:{out} first-windows.bc second-windows.o",
    "crate.rlib": "rustc --crate-type=rlib -O -Cembed-bitcode=yes crate.rs -o {out} "
    "--remap-path-prefix={here}=.",
    "offload-bundle.bc": _BUNDLE,
    "offload-compressed.bc": _BUNDLE + "--offload-compress",
    "offload-sections.o": _HIP + "--no-offload-new-driver",
    "offload-sections.obj": _HIP + "--no-offload-new-driver --target=x86_64-windows-msvc "
    "-mno-incremental-linker-compatible",
    "offload-binary.o": _HIP + "--offload-new-driver",
    "offload-lto.o": _HIP + "--offload-new-driver -flto",
}
_PREPARATIONS = (
    "clang-14 --target=x86_64-linux-gnu -fembed-bitcode=marker -c other.c -o marker.o "
    "-ffile-compilation-dir=. -nostdinc -resource-dir=.",
    "clang-14 --target=x86_64-linux-gnu -O1 -c other.c -o plain.o",
    "cp second-linux.o a-member-with-a-long-name.o",
    # Apple's linker numbers the files of a bundle.
    "cp first-macos.bc 1",
    "cp second-macos.bc 2",
    "bsdtar --format=xar -cf bundle.xar 1 2",
    "clang-14 --target=x86_64-windows-msvc -c sections.s -o sections.obj",
)
_TEXTS = {
    "other.c": "int other(void) { return 1; }\n",
    "bundle.s": '.section __LLVM,__bundle\n.incbin "bundle.xar"\n',
    # Clang marks its section as one to leave out of a program, so this makes one that stays.
    "sections.s": '.globl first\nfirst: ret\n.section .llvmbc,"dr"\n'
    '.incbin "first-windows.bc"\n.p2align 6\n.incbin "second-windows.bc"\n',
}


def metal_library(modules: dict[str, bytes]) -> bytes:
    """A library with a kernel for each module, and no metadata."""

    def tag(name: bytes, contents: bytes) -> bytes:
        return name + struct.pack("<H", len(contents)) + contents

    functions, bitcode = b"", b""
    for name, module in modules.items():
        tags = [
            tag(b"NAME", name.encode() + b"\0"),
            tag(b"TYPE", b"\2"),
            tag(b"HASH", hashlib.sha256(module).digest()),
            tag(b"OFFT", struct.pack("<3Q", 0, 0, len(bitcode))),
            tag(b"MDSZ", struct.pack("<Q", len(module))),
            b"ENDT",
        ]
        functions += struct.pack("<I", 4 + sum(map(len, tags))) + b"".join(tags)
        bitcode += module
    header = struct.Struct("<4s3H6x9Q")
    start = header.size + 4 + len(functions)
    ranges = (header.size, len(functions), start, 0, start, 0, start, len(bitcode))
    fields = header.pack(b"MTLB", 0x8001, 2, 5, start + len(bitcode), *ranges)
    return fields + struct.pack("<I", len(modules)) + functions + bitcode


def build(scratch: Path) -> None:
    def run(command: str, out: str = "") -> None:
        words = [word.format(out=out, here=scratch) for word in shlex.split(command)]
        subprocess.run(words, cwd=scratch, check=True)

    for source in SOURCES:
        shutil.copy(FOLDER / source, scratch)
    for name, text in _TEXTS.items():
        (scratch / name).write_text(text)
    for stem in ("first", "second"):
        for system, triple in _TARGETS.items():
            compile = f"clang-14 --target={triple} -O1 -c {stem}.c -o {stem}-{system}"
            run(f"{compile}.bc -emit-llvm")
            run(f"{compile}.o -fembed-bitcode=bitcode")
    for command in _PREPARATIONS:
        run(command)
    for name, command in _COMMANDS.items():
        run(command, name)
        shutil.copyfile(scratch / name, FOLDER / name)
    kernels = {stem: (scratch / f"{stem}-macos.bc").read_bytes() for stem in ("first", "second")}
    (FOLDER / "kernels.metallib").write_bytes(metal_library(kernels))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
