"""What a release's code generators say of themselves: data layouts, processors and features."""

from __future__ import annotations

import ctypes
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tools.intrinsics.library import Library
from tools.machines.triples import FAMILIES, TRIPLES

_BACK_ENDS = (
    "AArch64 AMDGPU ARC ARM AVR BPF CSKY DirectX Hexagon Lanai LoongArch M68k MSP430 Mips NVPTX"
    " PowerPC RISCV SPIRV Sparc SystemZ VE WebAssembly X86 XCore Xtensa"
).split()
_INITIALIZERS = [
    f"LLVMInitialize{name}{part}"
    for name in _BACK_ENDS
    for part in ("TargetInfo", "Target", "TargetMC")
]
_FUNCTIONS = ["LLVMCreateTargetMachine", "LLVMCopyStringRepOfTargetData"]


class Answers(NamedTuple):
    #: By triple. One that the release rejects is left out.
    layouts: dict[str, str]
    #: By family.
    processors: dict[str, list[str]]
    features: dict[str, list[str]]


def ask_back_ends(release: int) -> Answers:
    llvm = Library(release, _INITIALIZERS + _FUNCTIONS)
    for name in filter(llvm.has, _INITIALIZERS):
        llvm(name)

    def machine_for(triple: str, processor: bytes = b"") -> int:
        target, error = ctypes.c_size_t(), ctypes.c_size_t()
        found = ctypes.byref(target), ctypes.byref(error)
        if llvm("LLVMGetTargetFromTriple", triple.encode(), *found) & 1:
            return 0
        return llvm("LLVMCreateTargetMachine", target, triple.encode(), processor, b"", 0, 0, 0)

    def layout_of(triple: str) -> str:
        machine = machine_for(triple)
        if not machine:
            return ""
        text = llvm("LLVMCopyStringRepOfTargetData", llvm("LLVMCreateTargetDataLayout", machine))
        llvm("LLVMDisposeTargetMachine", machine)
        return ctypes.string_at(text).decode()

    def help_of(triple: str) -> str:
        """A process prints the help only once, and some back ends then end it."""
        with tempfile.NamedTemporaryFile("w+") as printed:
            _ask_apart(lambda _: str(machine_for(triple, b"help")), [triple], printed.name)
            printed.seek(0)
            return printed.read()

    layouts = dict(zip(TRIPLES, _ask_apart(layout_of, TRIPLES), strict=True))
    answers = Answers({triple: text for triple, text in layouts.items() if text}, {}, {})
    for family, triple in FAMILIES.items():
        processors, _, rest = help_of(triple).partition("Available features")
        if rest:
            answers.processors[family] = _names_in(processors)
            answers.features[family] = _names_in(rest.partition("Use +feature")[0])
    return answers


def _names_in(listing: str) -> list[str]:
    return re.findall(r"\n  (\S+) +- ", listing)


def _ask_apart(
    question: Callable[[str], str], triples: Sequence[str], errors: str = os.devnull
) -> list[str]:
    """A line for each triple. LLVM ends the process on some, whose answer is then empty."""
    answers: list[str] = []
    while len(answers) < len(triples):
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                os.dup2(os.open(errors, os.O_WRONLY), 2)
                for triple in triples[len(answers) :]:
                    os.write(writing, question(triple).encode() + b"\n")
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading) as lines:
            answers += [*lines.read().split("\n")[:-1], ""]
        os.waitpid(child, 0)
    return answers[: len(triples)]
