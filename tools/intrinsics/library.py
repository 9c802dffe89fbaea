"""A real release's library, loaded so that the generators can ask it questions."""

from __future__ import annotations

import ctypes
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import bcio
from tools.oracles import llvm_tool

_Answer = TypeVar("_Answer")


class Library:
    """Call it with a function's name. Every argument and result here is one machine word."""

    def __init__(self, release: int, symbols: Sequence[str] = ()) -> None:
        """Where a release has only static libraries, those that define `symbols` are linked in."""
        with tempfile.TemporaryDirectory() as scratch:
            path = _shared_library(release, Path(scratch), symbols)
            self._library = ctypes.CDLL(str(path))
            self._data = path.read_bytes()
        self.context = self("LLVMContextCreate")
        self.module = self("LLVMModuleCreateWithNameInContext", b"", self.context)

    def __call__(self, name: str, *arguments: Any) -> int:
        function = self._library[name]
        function.restype = ctypes.c_size_t
        return int(function(*[ctypes.c_size_t(a) if isinstance(a, int) else a for a in arguments]))

    def has(self, name: str) -> bool:
        return hasattr(self._library, name)

    def method(self, name: str, this: int, *arguments: int) -> int:
        return self(f"_ZNK4llvm{name}", ctypes.byref(ctypes.c_size_t(this)), *arguments)

    def intrinsic_function(self, name: str) -> str:
        """The symbol of `llvm::Intrinsic::name`, whose parameters differ between releases."""
        found = re.search(rf"_ZN4llvm9Intrinsic{len(name)}{name}E\w+".encode(), self._data)
        assert found is not None
        return found[0].decode()

    def intrinsic_id(self, name: str) -> int:
        """0 if a function of this name is no intrinsic."""
        void = self("LLVMVoidTypeInContext", self.context)
        type = self("LLVMFunctionType", void, None, 0, 0)
        function = self("LLVMAddFunction", self.module, name.encode(), type)
        found = self("LLVMGetIntrinsicID", function) & 0xFFFFFFFF
        self("LLVMDeleteFunction", function)
        return found

    def intrinsic_names(self) -> dict[int, str]:
        strings = {each.decode() for each in re.findall(rb"llvm\.[\w.]+(?=\0)", self._data)}
        # Of the strings that name one intrinsic, the shortest has no types added to it.
        # Before LLVM 7, an overloaded name counts only with a suffix.
        names = {
            self.intrinsic_id(name) or self.intrinsic_id(name + ".zz"): name
            for name in sorted(strings, key=len, reverse=True)
        }
        del names[0]
        return names

    def read_module(self) -> bcio.Module:
        """What has been added to `module`."""
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "module.bc"
            self("LLVMWriteBitcodeToFile", self.module, bytes(path))
            return bcio.load(path.read_bytes())


def ask_each(question: Callable[[int], _Answer], releases: range) -> dict[int, _Answer]:
    # Two releases cannot share a process.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return dict(zip(releases, pool.map(question, releases), strict=True))


def _shared_library(release: int, scratch: Path, symbols: Sequence[str]) -> Path:
    tool = llvm_tool("llvm-as", release)
    shared = re.search(r"=> (\S*libLLVM\S*)", subprocess.check_output(["ldd", tool], text=True))
    if shared:
        return Path(shared[1])
    folder = Path(tool).resolve().parent.parent / "lib"
    whole = [folder / f"libLLVM{part}.a" for part in ("Core", "BitWriter")]
    rest = ["-Wl,--start-group", *sorted(folder.glob("libLLVM*.a")), "-Wl,--end-group"]
    linked = scratch / "libLLVM.so"
    link = ["c++", "-shared", "-o", linked, "-Wl,--whole-archive", *whole, "-Wl,--no-whole-archive"]
    link += [f"-Wl,-u,{symbol}" for symbol in symbols]
    subprocess.run([str(each) for each in [*link, *rest, "-l:libz.so.1"]], check=True)
    return linked
