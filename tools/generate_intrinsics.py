"""Write `bcio/records/intrinsics/` from LLVM 5 to 22: `python -m tools.generate_intrinsics`.

Each release's own library is asked which intrinsics it has and what attributes it gives them.
"""

from __future__ import annotations

import ctypes
import re
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import bcio
from bcio.ir.attributes import Attribute, AttributeList
from bcio.records.intrinsic_names import GENERIC, family_of
from tools.oracles import llvm_tool

TABLES = Path(__file__).resolve().parent.parent / "bcio" / "records" / "intrinsics"
RELEASES = range(5, 23)
# What LLVM 5 has and 3.7 lacks, by how the name begins after `llvm.`. No library tells us these.
BEFORE_5 = {
    308: "bitreverse canonicalize invariant.group get.dynamic.area eh.exception eh.padparam"
    " instrprof.value wasm. amdgcn.",
    309: "type. experimental.deoptimize experimental.guard load.relative stackguard thread.pointer",
    400: "coro. addressofreturnaddress masked.expandload masked.compressstore"
    " instrprof.increment.step",
    500: "experimental.vector. experimental.constrained. ssa.copy xray. memcpy.element"
    " memmove.element memset.element",
}
_PARAMETERS = 40
_FUNCTION_INDEX = 0xFFFFFFFF

#: By name: whether the intrinsic is overloaded, and its attributes.
Facts = dict[str, tuple[bool, str]]


def _library(release: int, scratch: Path) -> Path:
    tool = llvm_tool("llvm-as", release)
    shared = re.search(r"=> (\S*libLLVM\S*)", subprocess.check_output(["ldd", tool], text=True))
    if shared:
        return Path(shared[1])
    folder = Path(tool).resolve().parent.parent / "lib"
    whole = [folder / f"libLLVM{part}.a" for part in ("Core", "BitWriter")]
    rest = ["-Wl,--start-group", *sorted(folder.glob("libLLVM*.a")), "-Wl,--end-group"]
    linked = scratch / "libLLVM.so"
    link = ["c++", "-shared", "-o", linked, "-Wl,--whole-archive", *whole, "-Wl,--no-whole-archive"]
    subprocess.run([str(each) for each in [*link, *rest, "-l:libz.so.1"]], check=True)
    return linked


class _Library:
    """Every argument and result that matters here is one machine word."""

    def __init__(self, path: Path) -> None:
        self._library = ctypes.CDLL(str(path))
        self.data = path.read_bytes()
        getter = re.search(rb"_ZN4llvm9Intrinsic13getAttributesE\w+", self.data)
        assert getter is not None
        self.attributes_getter = getter[0].decode()

    def __call__(self, name: str, *arguments: Any) -> int:
        function = self._library[name]
        function.restype = ctypes.c_size_t
        return int(function(*[ctypes.c_size_t(a) if isinstance(a, int) else a for a in arguments]))

    def method(self, name: str, this: int, *arguments: int) -> int:
        return self(f"_ZNK4llvm{name}", ctypes.byref(ctypes.c_size_t(this)), *arguments)


def _copy_attributes(llvm: _Library, attributes: int, function: int) -> None:
    for index in [_FUNCTION_INDEX, *range(_PARAMETERS + 1)]:
        found = llvm.method("13AttributeList13getAttributesEj", attributes, index)
        start, end = (llvm.method(f"12AttributeSet{e}Ev", found) for e in ("5begin", "3end"))
        for address in range(start, end, ctypes.sizeof(ctypes.c_size_t)):
            attribute = ctypes.c_size_t.from_address(address).value
            llvm("LLVMAddAttributeAtIndex", function, index, attribute)


def _facts_of(release: int) -> Facts:
    with tempfile.TemporaryDirectory() as scratch:
        llvm = _Library(_library(release, Path(scratch)))
        context = llvm("LLVMContextCreate")
        module = llvm("LLVMModuleCreateWithNameInContext", b"", context)
        word = llvm("LLVMInt64TypeInContext", context)
        parameters = (ctypes.c_size_t * _PARAMETERS)(*[word] * _PARAMETERS)
        type = llvm("LLVMFunctionType", word, parameters, _PARAMETERS, 0)

        def id_of(name: bytes) -> int:
            function = llvm("LLVMAddFunction", module, name, type)
            found = llvm("LLVMGetIntrinsicID", function) & 0xFFFFFFFF
            llvm("LLVMDeleteFunction", function)
            return found

        # Of the strings that name one intrinsic, the shortest has no types added to it.
        # Before LLVM 7, an overloaded name counts only with a suffix.
        strings = sorted(set(re.findall(rb"llvm\.[\w.]+(?=\0)", llvm.data)), key=len, reverse=True)
        names = {id_of(name) or id_of(name + b".zz"): name for name in strings}
        del names[0]
        holders: dict[int, int] = {}
        rows = {}
        for intrinsic, name in names.items():
            attributes = llvm(llvm.attributes_getter, context, intrinsic, type)
            if attributes not in holders:
                holders[attributes] = len(holders)
                _copy_attributes(llvm, attributes, llvm("LLVMAddFunction", module, b"", type))
            rows[name.decode()] = (id_of(name + b".zz") == intrinsic, holders[attributes])
        path = Path(scratch) / "holders.bc"
        llvm("LLVMWriteBitcodeToFile", module, bytes(path))
        texts = [_list_text(function.attributes) for function in bcio.load(path).functions]
    return {name: (is_overloaded, texts[holder]) for name, (is_overloaded, holder) in rows.items()}


def _list_text(attributes: AttributeList) -> str:
    sets = (attributes.function, attributes.result, *attributes.parameters)
    return "|".join(" ".join(_attribute_text(each) for each in group) for group in sets)


def _attribute_text(attribute: Attribute) -> str:
    value = attribute.value
    if isinstance(value, tuple):
        return f"{attribute.name}={value[1]}:{value[2]}"
    return attribute.name if value is None else f"{attribute.name}={value}"


def _first_version(name: str) -> int:
    rest = name.removeprefix("llvm.")
    later = [version for version, starts in BEFORE_5.items() if rest.startswith((*starts.split(),))]
    return max(later, default=307)


def _row(name: str, facts: dict[int, Facts], lists: dict[str, int]) -> str:
    changes, last = [], "-"
    for release in RELEASES:
        state = "-"
        if name in facts[release]:
            is_overloaded, text = facts[release][name]
            state = f"{lists.setdefault(text, len(lists))}{'*' * is_overloaded}"
        if state != last:
            changes.append(f"{_first_version(name) if release == 5 else release * 100}:{state}")
        last = state
    return " ".join([name.removeprefix("llvm."), *changes])


def main() -> None:
    # Two releases cannot share a process.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        facts = dict(zip(RELEASES, pool.map(_facts_of, RELEASES), strict=True))
    lists: dict[str, int] = {}
    files: dict[str, list[str]] = {GENERIC: []}
    for name in sorted({name for each in facts.values() for name in each}):
        files.setdefault(family_of(name), []).append(_row(name, facts, lists))
    for family, rows in {**files, "attribute_lists": list(lists)}.items():
        (TABLES / f"{family}.txt").write_text("\n".join(rows) + "\n", "ascii", newline="\n")


if __name__ == "__main__":
    main()
