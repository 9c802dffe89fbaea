"""Write `bcio/records/intrinsics/` from LLVM 5 to 22: `python -m tools.generate_intrinsics`.

Each release's own library is asked which intrinsics it has and what attributes it gives them.
"""

from __future__ import annotations

import ctypes
from pathlib import Path

from bcio.ir.attributes import Attribute, AttributeList
from bcio.records.intrinsic_names import GENERIC, family_of
from tools.llvm_library import Library, ask_each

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
# What LLVM 5 overloads and 3.7 does not.
OVERLOADED_SINCE = {
    **dict.fromkeys(["llvm.invariant.start", "llvm.invariant.end"], 400),
    **dict.fromkeys(["llvm.lifetime.start", "llvm.lifetime.end"], 500),
}
_PARAMETERS = 40
_FUNCTION_INDEX = 0xFFFFFFFF

#: By name: whether the intrinsic is overloaded, and its attributes.
Facts = dict[str, tuple[bool, str]]


def _copy_attributes(llvm: Library, attributes: int, function: int) -> None:
    for index in [_FUNCTION_INDEX, *range(_PARAMETERS + 1)]:
        found = llvm.method("13AttributeList13getAttributesEj", attributes, index)
        start, end = (llvm.method(f"12AttributeSet{e}Ev", found) for e in ("5begin", "3end"))
        for address in range(start, end, ctypes.sizeof(ctypes.c_size_t)):
            attribute = ctypes.c_size_t.from_address(address).value
            llvm("LLVMAddAttributeAtIndex", function, index, attribute)


def _facts_of(release: int) -> Facts:
    llvm = Library(release)
    getter = llvm.intrinsic_function("getAttributes")
    word = llvm("LLVMInt64TypeInContext", llvm.context)
    parameters = (ctypes.c_size_t * _PARAMETERS)(*[word] * _PARAMETERS)
    type = llvm("LLVMFunctionType", word, parameters, _PARAMETERS, 0)
    holders: dict[int, int] = {}
    rows = {}
    for intrinsic, name in llvm.intrinsic_names().items():
        attributes = llvm(getter, llvm.context, intrinsic, type)
        if attributes not in holders:
            holders[attributes] = len(holders)
            _copy_attributes(llvm, attributes, llvm("LLVMAddFunction", llvm.module, b"", type))
        rows[name] = (llvm.intrinsic_id(name + ".zz") == intrinsic, holders[attributes])
    texts = [_list_text(function.attributes) for function in llvm.read_module().functions]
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


def _changes_up_to_5(name: str, state: str) -> list[str]:
    first = _first_version(name)
    if name in OVERLOADED_SINCE:
        return [f"{first}:{state.rstrip('*')}", f"{OVERLOADED_SINCE[name]}:{state}"]
    return [f"{first}:{state}"]


def _row(name: str, facts: dict[int, Facts], lists: dict[str, int]) -> str:
    changes, last = [], "-"
    for release in RELEASES:
        state = "-"
        if name in facts[release]:
            is_overloaded, text = facts[release][name]
            state = f"{lists.setdefault(text, len(lists))}{'*' * is_overloaded}"
        if state != last:
            changes += _changes_up_to_5(name, state) if release == 5 else [f"{release}00:{state}"]
        last = state
    return " ".join([name.removeprefix("llvm."), *changes])


def main() -> None:
    facts = ask_each(_facts_of, RELEASES)
    lists: dict[str, int] = {}
    files: dict[str, list[str]] = {GENERIC: []}
    for name in sorted({name for each in facts.values() for name in each}):
        files.setdefault(family_of(name), []).append(_row(name, facts, lists))
    for family, rows in {**files, "attribute_lists": list(lists)}.items():
        (TABLES / f"{family}.txt").write_text("\n".join(rows) + "\n", "ascii", newline="\n")


if __name__ == "__main__":
    main()
