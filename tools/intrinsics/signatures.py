"""An intrinsic's signature in the table's notation, from the descriptors that LLVM keeps of it."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Collection

from tools.intrinsics.library import Library

_TYPES = (
    "void ... x86_mmx token metadata half bfloat float double fp128 integer vector pointer struct"
)
#: The kinds of descriptor in the order of `IITDescriptorKind`, from the release that changed it.
_KINDS = {
    5: _TYPES.replace(" bfloat", "").replace(" fp128", "")
    + " chosen wider narrower halved lanes to to_element pointers",
    7: _TYPES.replace(" bfloat", "")
    + " chosen wider narrower halved lanes to to_element pointers element scalable subdivided2"
    " subdivided4 integers",
    11: _TYPES + " chosen wider narrower halved lanes to to_element pointers element subdivided2"
    " subdivided4 integers x86_amx ppc_fp128 one_pointer",
    17: _TYPES + " chosen wider narrower halved lanes pointers element subdivided2 subdivided4"
    " integers x86_amx ppc_fp128 aarch64.svcount",
    21: _TYPES + " chosen wider narrower part lanes pointers element subdivided2 subdivided4"
    " integers x86_amx ppc_fp128 aarch64.svcount",
    23: _TYPES + " x86_amx ppc_fp128 aarch64.svcount wasm.externref wasm.funcref chosen same wider"
    " narrower part lanes element subdivided2 subdivided4 integers pointers",
}
_DERIVED = {
    "same": "{}",
    "to": "{}*",
    "to_element": "element({})*",
    "halved": "part({}, 2)",
    "subdivided2": "subdivided({}, 2)",
    "subdivided4": "subdivided({}, 4)",
    **{kind: kind + "({})" for kind in ("wider", "narrower", "element", "integers")},
}
_CHOICES = ["any", "integer", "float", "vector", "scalar pointer"]
# From 23, a choice is limited in two ways.
_SHAPES, _ELEMENTS = ["", "vector", "scalar"], ["", "integer", "float", "pointer"]
_CAPACITY = 1024


class SignatureReader:
    def __init__(self, llvm: Library, release: int) -> None:
        self._llvm, self._release = llvm, release
        self._getter = llvm.intrinsic_function("getIntrinsicInfoTableEntries")
        self._kinds = _KINDS[max(first for first in _KINDS if first <= release)].split()
        #: A kind, its number, and whether a vector is scalable.
        self._pending: deque[tuple[str, int, bool]] = deque()
        self._choices: dict[str, str] = {}

    def read(self, intrinsic: int, constants: Collection[int]) -> str:
        self._pending, self._choices = self._descriptors(intrinsic), {}
        result = self._take_type()
        parameters: list[str] = []
        while self._pending:
            parameters.append("const " * (len(parameters) in constants) + self._take_type())
        choices = ", ".join(f"{name}: {words}" for name, words in sorted(self._choices.items()))
        return f"{result} ({', '.join(parameters)})" + (f" for {choices}" if choices else "")

    def _descriptors(self, intrinsic: int) -> deque[tuple[str, int, bool]]:
        words = 3 if self._release >= 11 else 2
        buffer = (ctypes.c_int32 * (_CAPACITY * words))()
        ctypes.memset(buffer, 0xFF, ctypes.sizeof(buffer))
        start = ctypes.addressof(buffer)
        # An empty `SmallVector`: three addresses at first, later an address, a size and a capacity.
        is_compact = self._release >= 7
        rest = (_CAPACITY << 32, 0) if is_compact else (start, start + ctypes.sizeof(buffer))
        returned = [(ctypes.c_size_t * 8)()] if self._release >= 23 else []
        self._llvm(self._getter, *returned, intrinsic, (ctypes.c_size_t * 3)(start, *rest))
        found: deque[tuple[str, int, bool]] = deque()
        while buffer[at := len(found) * words] >= 0:
            is_scalable = words == 3 and buffer[at + 2] & 0xFF == 1
            found.append((self._kinds[buffer[at]], buffer[at + 1], is_scalable))
        return found

    def _take_type(self) -> str:
        kind, number, is_scalable = self._pending.popleft()
        if kind == "integer":
            return f"i{number}"
        if kind == "vector":
            return f"<{'vscale x ' * is_scalable}{number} x {self._take_type()}>"
        if kind == "scalable":
            return "<vscale x " + self._take_type().removeprefix("<")
        if kind == "pointer":
            space = f" addrspace({number})" if number else ""
            return f"ptr{space}" if self._release >= 17 else f"{self._take_type()}{space}*"
        if kind == "struct":
            return "{" + ", ".join([self._take_type() for _ in range(number)]) + "}"
        if kind == "x86_mmx" and self._release >= 20:
            return "<1 x i64>"
        if kind in ("chosen", "pointers", "one_pointer"):
            return self._choose(kind, number)
        if kind == "part":
            return f"part({_letter(number & 0xFFFF)}, {number >> 16})"
        if kind == "lanes":
            return f"lanes({self._meant(number)}, {self._take_type()})"
        if kind in _DERIVED:
            return _DERIVED[kind].format(self._meant(number))
        return f'target("{kind}")' if "." in kind.strip(".") else kind

    def _meant(self, number: int) -> str:
        return _letter(number & 0xFF if self._release >= 23 else number >> 3)

    def _choose(self, kind: str, number: int) -> str:
        if kind != "chosen":
            own, other = divmod(number, 1 << 16)[:: -1 if self._release >= 23 else 1]
            shape = "vector" if kind == "pointers" else "scalar"
            self._choices[_letter(own)] = f"{shape} pointer into {_letter(other)}"
            return _letter(own)
        name = self._meant(number)
        if self._release >= 23:
            words = f"{_SHAPES[number >> 12]} {_ELEMENTS[number >> 8 & 0xF]}"
            self._choices[name] = words.strip() or "any"
        elif number & 7 < len(_CHOICES):
            # The same kind of descriptor also stands for a type that was chosen before.
            self._choices.setdefault(name, _CHOICES[number & 7])
        return name


def _letter(number: int) -> str:
    return chr(ord("A") + number)
