"""Types as text."""

# build: optimise

from __future__ import annotations

from bcio.ir.marks import UNMARKED, Marks
from bcio.ir.types import (
    ArrayType,
    ByteType,
    FunctionType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)
from bcio.releases import Release
from bcio.support import strings


class TypePrinter:
    def __init__(self, release: Release, marks: Marks) -> None:
        self.release = release
        #: Shared by all the printers of one text. A type's is the index of its spelling.
        self.marks = marks
        self._texts: list[str] = []
        self._taken: set[str] = set()
        self._next_number = 0

    def text(self, type: Type) -> str:
        index = self.marks.get(type)
        if index != UNMARKED:
            return self._texts[index]
        text = self._spell(type)
        self.marks.set(type, len(self._texts))
        self._texts.append(text)
        return text

    def quoted(self, text: str) -> str:
        return '"' + strings.escape(text, self.release.prints_doubled_backslash) + '"'

    def name(self, name: str) -> str:
        return strings.quote_name(name, self.release.prints_doubled_backslash)

    def body(self, struct: StructType) -> str:
        if struct.is_opaque:
            return "opaque"
        inner = "{ " + self._list(struct._subtypes) + " }" if struct._subtypes else "{}"
        return f"<{inner}>" if struct.is_packed else inner

    def _list(self, types: tuple[Type, ...]) -> str:
        return ", ".join([self.text(type) for type in types])

    def _spell(self, type: Type) -> str:
        if isinstance(type, IntegerType):
            return f"i{type.width}"
        if isinstance(type, PointerType):
            space = f" addrspace({type.address_space})" if type.address_space else ""
            return f"ptr{space}" if type.pointee is None else f"{self.text(type.pointee)}{space}*"
        if isinstance(type, StructType):
            return self.body(type) if type.is_literal else self._identify(type)
        if isinstance(type, ArrayType):
            return f"[{type.count} x {self.text(type.element)}]"
        if isinstance(type, VectorType):
            scale = "vscale x " if type.is_scalable else ""
            return f"<{scale}{type.count} x {self.text(type.element)}>"
        if isinstance(type, FunctionType):
            rest = (", ..." if type.parameters else "...") if type.is_vararg else ""
            return f"{self.text(type.result)} ({self._list(type.parameters)}{rest})"
        if isinstance(type, ByteType):
            return f"b{type.width}"
        if isinstance(type, TargetType):
            parts = [self.quoted(type.name), *[self.text(each) for each in type._subtypes]]
            return "target(" + ", ".join(parts + [str(each) for each in type.integers]) + ")"
        return type.kind

    def _identify(self, struct: StructType) -> str:
        if not struct.name:
            self._next_number += 1
            return f"%{self._next_number - 1}"
        # Names need not be unique in the IR, but in the text they must be.
        name = struct.name
        suffix = 0
        while name in self._taken:
            name = f"{struct.name}.{suffix}"
            suffix += 1
        self._taken.add(name)
        return "%" + self.name(name)
