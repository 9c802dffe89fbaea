"""Write `intrinsic_pointers.txt` from LLVM 5 to 16: `python -m tools.generate_pointer_intrinsics`.

Each release's own library is asked for the signature that its verifier holds each intrinsic to.
`bcio/targets/pointers/intrinsics.py` describes the table.
"""

from __future__ import annotations

import ctypes
import re
from collections import deque
from pathlib import Path

from bcio.records.intrinsic_names import is_machine_specific
from tools.llvm_library import Library, ask_each

TABLE = Path(__file__).resolve().parent.parent / "bcio/targets/pointers/intrinsic_pointers.txt"
RELEASES = range(5, 17)
# Where releases before 5 differ from it, by the version that each shape began in.
BEFORE_5 = {
    "lifetime.start": {307: "-,i8@0"},
    "lifetime.end": {307: "-,i8@0"},
    "invariant.start": {307: "sl_s@0,-,i8@0", 400: "sl_s@0,-,+"},
    "invariant.end": {307: "sl_s@0,-,i8@0", 400: "sl_s@0,-,+"},
    "masked.load": {307: "+,to0,-,-,=0", 309: "+,+to0,-,-,=0"},
    "masked.store": {307: "+,to0,-,-", 309: "+,+to0,-,-"},
    "masked.gather": {307: "+,of0,-,-,=0"},
    "masked.scatter": {307: "+,of0,-,-"},
}
# By their signatures these take any pointer, but the verifier, a code generator or NVVM wants more.
ACCESSES_ITS_VALUE = re.compile(
    r"llvm\.(nvvm\.(ld[gu]|atomic)\.|amdgcn\.((flat\.|global\.)?atomic\.|ds\.f)"
    r"|(masked|vp)\.(load|store)$)"
)

# The kinds of descriptor in LLVM's order, each with the releases that have it if not all do.
_KINDS = {
    **dict.fromkeys(["void", "vararg", "x86mmx", "token", "metadata", "f16"], RELEASES),
    "bf16": range(11, 17),
    **dict.fromkeys(["f32", "f64"], RELEASES),
    "f128": range(7, 17),
    **dict.fromkeys(["integer", "vector", "pointer", "struct", "argument"], RELEASES),
    **dict.fromkeys(["extended", "truncated", "half", "same width", "to", "of"], RELEASES),
    **dict.fromkeys(["any of", "element"], RELEASES),
    "scalable": range(10, 11),
    **dict.fromkeys(["subdivided 2", "subdivided 4", "as integers", "amx", "ppcf128"], RELEASES),
    "any single of": RELEASES,
}
_ANY_POINTER, _MATCH = 4, 7
_CAPACITY = 256

#: A kind and its number: a width, an address space, or which overloaded type is meant.
Descriptors = deque[tuple[str, int]]


def _descriptors(llvm: Library, getter: str, intrinsic: int, release: int) -> Descriptors:
    words = 3 if release >= 11 else 2
    buffer = (ctypes.c_int32 * (_CAPACITY * words))(*[-1] * (_CAPACITY * words))
    start = ctypes.addressof(buffer)
    # An empty `SmallVector`: three addresses at first, later an address, a size and a capacity.
    rest = (_CAPACITY << 32, 0) if release >= 7 else (start, start + ctypes.sizeof(buffer))
    llvm(getter, intrinsic, (ctypes.c_size_t * 3)(start, *rest))
    kinds = [kind for kind, releases in _KINDS.items() if release in releases]
    pairs = zip(buffer[::words], buffer[1::words], strict=True)
    return deque((kinds[kind], number) for kind, number in pairs if kind >= 0)


def _take_type(descriptors: Descriptors) -> str:
    """The next type, mangled."""
    kind, number = descriptors.popleft()
    if kind in ("vector", "pointer"):
        return f"{kind[0]}{number}{_take_type(descriptors)}"
    if kind == "struct":
        return f"sl_{''.join(_take_type(descriptors) for _ in range(number))}s"
    return f"i{number}" if kind == "integer" else kind


def _take_rule(descriptors: Descriptors, overloaded: dict[int, int], position: int) -> str:
    """`{0}` stands for the position of the first overloaded type, which may be yet to come."""
    kind, number = descriptors.popleft()
    if kind in ("vector", "scalable", "same width"):
        return _take_rule(descriptors, overloaded, position)
    if kind == "pointer" and descriptors[0][0] == "argument":
        return f"to{{{descriptors.popleft()[1] >> 3}}}"
    if kind == "pointer":
        return f"{_take_type(descriptors)}@{number}"
    if kind in ("any of", "any single of"):
        overloaded[number >> 16] = position
        return f"+of{{{number & 0xFFFF}}}"
    if kind == "argument" and number & 7 != _MATCH and number >> 3 not in overloaded:
        overloaded[number >> 3] = position
        return "+pointer" if number & 7 == _ANY_POINTER else "+"
    if kind in ("argument", "to", "of"):
        return f"{'=' if kind == 'argument' else kind}{{{number >> 3}}}"
    return "" if kind in ("void", "vararg") else "-"


def _shape(name: str, descriptors: Descriptors) -> str:
    """Empty if `i8*` in every place, and the name's own suffixes, will do."""
    if descriptors[0][0] == "struct":
        descriptors.popleft()
    overloaded: dict[int, int] = {}
    rules: list[str] = []
    while descriptors:
        rule = _take_rule(descriptors, overloaded, len(rules))
        rules += [rule] if rule else []
    if ACCESSES_ITS_VALUE.match(name) and "+pointer" in rules[:2]:
        # The value is the result, or else the first parameter that is not the address.
        address = int(rules[1] == "+pointer")
        rules[address] = f"+to{1 - address}"
    shape = ",".join(rules).format(*[overloaded[number] for number in sorted(overloaded)])
    needed = r"to\d|of\d|(?<!i8)@" if is_machine_specific(name) else r"to\d|of\d|@|pointer"
    return shape.replace("pointer", "") if re.search(needed, shape) else ""


def _shapes_of(release: int) -> dict[str, str]:
    llvm = Library(release)
    getter = llvm.intrinsic_function("getIntrinsicInfoTableEntries")
    return {
        name: _shape(name, _descriptors(llvm, getter, intrinsic, release))
        for intrinsic, name in llvm.intrinsic_names().items()
    }


def _row(name: str, shapes: dict[int, dict[str, str]]) -> str:
    short = name.removeprefix("llvm.")
    history = dict(BEFORE_5.get(short, {}))
    for release in RELEASES:
        if name in shapes[release]:
            history[release * 100 if history else 307] = shapes[release][name]
    changes, last = [], ""
    for version, shape in history.items():
        if shape != last:
            changes.append(f"{version}:{shape}")
        last = shape
    return " ".join([short, *changes])


def main() -> None:
    shapes = ask_each(_shapes_of, RELEASES)
    names = {name for each in shapes.values() for name, shape in each.items() if shape}
    rows = [_row(name, shapes) for name in sorted(names)]
    TABLE.write_text("\n".join(rows) + "\n", "ascii", newline="\n")


if __name__ == "__main__":
    main()
