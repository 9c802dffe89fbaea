"""NVIDIA's libNVVM and ptxas, and pyqir, from the wheels that `.ci/install-oracles` unpacks."""

import ctypes
import functools
import re
import subprocess
import sys

from bcio.targets.retarget import retarget
from tests.support import ORACLES, missing, parse

CUDA_RELEASES = (12, 13)
NVPTX = 'target triple = "nvptx64-nvidia-cuda"\n'
CUDA_FLAGS = ("--cuda-device-only", "--cuda-gpu-arch=sm_80", "-nocudainc", "-nocudalib")


class Rejected(Exception):
    """With libNVVM's log."""


@functools.cache
def cuda_file(release, pattern):
    found = next((ORACLES / f"cuda-{release}").rglob(pattern), None)
    return found or missing(f"{pattern} of CUDA {release}")


def nvvm_compile(bitcode, cuda=13, *options, libdevice=False):
    """The PTX, once libNVVM has verified the module."""
    nvvm, program = ctypes.CDLL(str(cuda_file(cuda, "libnvvm.so*"))), ctypes.c_void_p()

    def text(what):
        size = ctypes.c_size_t()
        nvvm[f"nvvmGet{what}Size"](program, ctypes.byref(size))
        nvvm[f"nvvmGet{what}"](program, buffer := ctypes.create_string_buffer(size.value))
        return buffer.value.decode()

    nvvm.nvvmCreateProgram(ctypes.byref(program))
    nvvm.nvvmAddModuleToProgram(program, bitcode, ctypes.c_size_t(len(bitcode)), None)
    if libdevice:
        library = cuda_file(cuda, "libdevice.10.bc").read_bytes()
        nvvm.nvvmLazyAddModuleToProgram(program, library, ctypes.c_size_t(len(library)), None)
    words = [word.encode() for word in ("-arch=compute_80", *options)]
    arguments = program, len(words), (ctypes.c_char_p * len(words))(*words)
    try:
        if nvvm.nvvmVerifyProgram(*arguments) or nvvm.nvvmCompileProgram(*arguments):
            raise Rejected(text("ProgramLog"))
        return text("CompiledResult")
    finally:
        nvvm.nvvmDestroyProgram(ctypes.byref(program))


def assemble(ptx, cuda, folder):
    (folder / "in.ptx").write_text(ptx)
    command = [cuda_file(cuda, "ptxas"), "-c", "-O0", "-arch=sm_80", "in.ptx"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def for_nvvm(text, release=22):
    module = parse(NVPTX + text, release)
    retarget(module, "nvvm", warn=False)
    return module


def opcodes_in(ptx, pattern):
    """The instructions that begin with the pattern, in order."""
    return re.findall(rf"(?m)^\s+((?:{pattern})[\w.]*)", ptx)


def run_pyqir(script, *arguments):
    """In a process of its own, since it brings an LLVM of its own."""
    if not (ORACLES / "pyqir").exists():
        missing("pyqir")
    command = [sys.executable, "-c", script, *map(str, arguments)]
    done = subprocess.run(command, cwd=ORACLES / "pyqir", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
