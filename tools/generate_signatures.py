"""Write `changed_signatures.txt` from LLVM 5 to 22: `python -m tools.generate_signatures`.

Each release's own library builds the type of each of its intrinsics.
`bcio/targets/intrinsics/shapes.py` describes the table.
"""

from __future__ import annotations

import ctypes
from pathlib import Path

from bcio.ir.functions import Function
from bcio.targets.intrinsics.shapes import results_of, word_for
from tools.llvm_library import Library, ask_each

TABLE = Path(__file__).resolve().parent.parent / "bcio/targets/intrinsics/changed_signatures.txt"
RELEASES = range(5, 23)
_CHOICES = 16
# Vectors stand in for the types that a caller chooses. They are longer than any real one, and can
# be divided, widened and narrowed. What differs between the two sets follows from the choice.
_FIRST = [(8400 * (choice + 1), 64) for choice in range(_CHOICES)]
_SECOND = [(count + 840, 32) for count, _ in _FIRST]
_NUMBERS = {f"v{count}i{width}": str(choice) for choice, (count, width) in enumerate(_FIRST)}


def _vectors(llvm: Library, sizes: list[tuple[int, int]]) -> ctypes.Array[ctypes.c_size_t]:
    types = [
        llvm("LLVMVectorType", llvm("LLVMIntTypeInContext", llvm.context, width), count)
        for count, width in sizes
    ]
    return (ctypes.c_size_t * len(types))(*types)


def _shape(first: Function, second: Function) -> str:
    one, other = first.function_type, second.function_type
    groups = [
        (results_of(one.result), results_of(other.result)),
        (one.parameters, other.parameters),
    ]
    words = [
        [
            _NUMBERS.get(word, word if word == twin else "*")
            for word, twin in zip(map(word_for, types), map(word_for, twins), strict=True)
        ]
        for types, twins in groups
    ]
    return f"{','.join(words[0])}/{','.join(words[1] + ['...'] * one.is_vararg)}"


def _shapes_of(release: int) -> dict[str, str]:
    llvm = Library(release)
    getter, names = llvm.intrinsic_function("getType"), llvm.intrinsic_names()
    stand_ins = [_vectors(llvm, _FIRST), _vectors(llvm, _SECOND)]
    for intrinsic in names:
        for types in stand_ins:
            type = llvm(getter, llvm.context, intrinsic, types, _CHOICES)
            llvm("LLVMAddFunction", llvm.module, b"", type)
    functions = list(llvm.read_module().functions)
    return dict(zip(names.values(), map(_shape, functions[::2], functions[1::2]), strict=True))


def main() -> None:
    histories: dict[str, list[tuple[int, str]]] = {}
    for release, shapes in ask_each(_shapes_of, RELEASES).items():
        for name, shape in shapes.items():
            history = histories.setdefault(name.removeprefix("llvm."), [])
            if not history or history[-1][1] != shape:
                history.append((release * 100, shape))
    rows = [
        " ".join([name, *[f"{version}:{shape}" for version, shape in history]])
        for name, history in sorted(histories.items())
        if len(history) > 1
    ]
    TABLE.write_text("\n".join(rows) + "\n", "ascii", newline="\n")


if __name__ == "__main__":
    main()
