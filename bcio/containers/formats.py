"""Telling kinds of file by their first bytes. A parser is imported only for a file of its kind."""

from __future__ import annotations

import importlib
import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal


@dataclass(frozen=True)
class Format:
    """A kind of container, and the function of a module in this package that opens it.

    By what the container `holds`, the function gives `Part`s, `Section`s or `Member`s. The module
    of an object format also has `replace`, which gives one section new contents.
    """

    name: str
    signature: bytes
    holds: Literal["files", "sections", "shaders"]
    module: str
    opener: str
    #: Whether the module has `rebuild`, which gives all its files new contents.
    can_be_rebuilt: bool = False
    #: Whether it holds code for devices, which is not what is meant when no module is named.
    is_offload: bool = False

    def function(self, name: str) -> Any:
        return getattr(importlib.import_module(f"bcio.containers.{self.module}"), name)


# A COFF object has no signature: it begins with its machine, and has no optional header.
_COFF_MACHINES = rb"\x4c\x01|\x64\x86|[\xc0\xc4]\x01|\x64\xaa|[\x41\x4e]\xa6"
_COFF = rb"(?:%b).{14}\0\0|\0\0\xff\xff.{8}\xc7\xa1\xba\xd1" % _COFF_MACHINES
_MACH_O = rb"[\xce\xcf]\xfa\xed\xfe|\xfe\xed\xfa[\xce\xcf]"
# A Java class begins the same way, but has a version of 45 or more in place of the count.
_UNIVERSAL = rb"\xca\xfe\xba[\xbe\xbf]\0\0\0[\0-\x2c]"
_DXIL_PART = rb"(?:(?:ILDB|STAT|DXIL).{4})?.{8}DXIL.\x01\0\0"

METAL_LIBRARY = "Metal library"
UNIVERSAL_BINARY = "universal binary"
#: A section for each target has the target's name after this. A bundle's own signature is the same.
BUNDLE_PREFIX = "__CLANG_OFFLOAD_BUNDLE__"
OFFLOADING_SECTION = ".llvm.offloading"
#: The bundle that a HIP program loads when it runs.
HIP_RUNTIME_SECTION = ".hip_fatbin"
#: How the names of the sections with code for devices begin.
OFFLOAD_SECTIONS = (BUNDLE_PREFIX, OFFLOADING_SECTION, HIP_RUNTIME_SECTION)
#: How those of all the sections that may hold bitcode begin, in a table of ELF or COFF.
SECTION_NAMES = (b".llvmbc\0", b".llvm.lto\0", *map(str.encode, OFFLOAD_SECTIONS))

_offload = partial(Format, holds="files", opener="files", can_be_rebuilt=True, is_offload=True)
_FORMATS = (
    Format("ar archive", rb"!<arch>\n", "files", "archive", "files"),
    Format("xar archive", rb"xar!\0", "files", "xar", "files"),
    Format(UNIVERSAL_BINARY, _UNIVERSAL, "files", "macho", "slices", can_be_rebuilt=True),
    Format("ELF file", rb"\x7fELF", "sections", "elf", "sections"),
    Format("Mach-O file", _MACH_O, "sections", "macho", "sections"),
    Format("COFF object", _COFF, "sections", "coff", "sections"),
    Format("PE program", rb"MZ", "sections", "coff", "sections"),
    Format("WebAssembly file", rb"\0asm\x01\0\0\0", "sections", "wasm", "sections"),
    Format(METAL_LIBRARY, rb"MTLB", "files", "metallib", "files", can_be_rebuilt=True),
    _offload("offload bundle", BUNDLE_PREFIX.encode(), module="offload_bundle"),
    _offload("compressed offload bundle", rb"CCOB", module="offload_bundle"),
    _offload("offload binary", rb"\x10\xff\x10\xad", module="offload_binary"),
    Format("DXBC container", rb"DXBC", "shaders", "dxbc", "members"),
    Format(
        "shader PDB", rb"Microsoft C/C\+\+ MSF 7\.00\r\n", "shaders", "dxbc_debug", "pdb_members"
    ),
    Format("DXIL part", _DXIL_PART, "shaders", "dxbc_debug", "part_members"),
)

_NVIDIA = "which holds PTX, machine code or NVIDIA's own LTO form, and no LLVM bitcode"
#: Files that get mistaken for bitcode, or that come with it.
_OTHER_FILES = (
    (rb"\Z", "an empty file"),
    (rb"version https://git-lfs", "a Git LFS pointer; `git lfs pull` fetches the real file"),
    (rb"!<thin>\n", "a thin archive, which only names its members; open those files"),
    (rb"\x1f\x8b", "gzip data; decompress it first"),
    (rb"BZh[1-9]", "bzip2 data; decompress it first"),
    (rb"\xfd7zXZ", "xz data; decompress it first"),
    (rb"\x28\xb5\x2f\xfd", "zstd data; decompress it first"),
    (rb"PK\x03\x04", "a zip archive; unpack it first"),
    (rb"\xff\xfe|\xfe\xff", "text in UTF-16; convert it to UTF-8"),
    (rb"\x03\x02\x23\x07|\x07\x23\x02\x03", "a SPIR-V module"),
    (rb"\x50\xed\x55\xba", f"a CUDA fat binary, {_NVIDIA}; `cuobjdump` opens it"),
    (rb"ML\xefR", "MLIR bytecode"),
    (rb"llv[mc]", "bytecode of LLVM 1"),
    (rb"rust\0", "the metadata of a Rust crate"),
    (rb"\xca\xfe\xba\xbe", "a Java class"),
    (rb"\0\0\xff\xff\0\0", "an entry of an import library"),
    (rb"\0\0\xff\xff", "an object in Visual C++'s own intermediate form"),
    (rb"DIAG", "a bitstream of Clang's diagnostics; `bcio dump` shows it"),
    (rb"CPCH", "a precompiled header or module of Clang; `bcio dump` shows it"),
    (rb"RMRK", "a bitstream of optimisation remarks; `bcio dump` shows it"),
    (rb"\xe2\x9c\xa8", "a Swift module; `bcio dump` shows it"),
    (rb"[^\0-\x08\x0e-\x1f]{1,256}\Z|[^\0-\x08\x0e-\x1f]{256}", "text"),
    (rb"[^\0-\x08\x0e-\x1f]{0,256}\x1b\[", "text with a terminal's colour codes; remove them"),
    (rb"[\t-\r -~]{8}[^\0-\x08\x0e-\x1f]{0,248}\0", "text with a NUL byte, or an unknown format"),
)
#: What an object file with no section for bitcode is, by a name that occurs in it.
_OTHER_OBJECTS = (
    (rb"\.gnu\.lto_", "with the intermediate form of GCC"),
    (rb"nv_(rel)?fatb", f"with a CUDA fat binary, {_NVIDIA}; `cuobjdump` opens it"),
    (rb"\.nv\.info\0", "of machine code for NVIDIA's GPUs (a cubin)"),
    (rb"", "built without bitcode; `-flto` or `-fembed-bitcode` would keep it"),
)


def recognise(data: bytes) -> Format | None:
    return next((each for each in _FORMATS if re.match(each.signature, data, re.DOTALL)), None)


def describe_object(data: bytes) -> str:
    """Words to follow "an ELF file", for one that has no section for bitcode."""
    return next(words for name, words in _OTHER_OBJECTS if re.search(name, data))


def describe_other(data: bytes) -> str:
    """What a file is that is neither bitcode nor a container."""
    known = (words for signature, words in _OTHER_FILES if re.match(signature, data))
    return next(known, f"a file of an unknown kind, which begins with {data[:4].hex(' ')}")
