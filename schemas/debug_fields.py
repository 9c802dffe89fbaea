"""The building blocks of a debug-info node's declaration.

In memory a node has `operands` (other metadata) and `scalars` (integers). A field is one of either,
and says how it is stored in a record and how it is spelled in text.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from construct import Construct, Container, Struct, Subconstruct

from schemas.operands import Int, Rest, at_end, version

#: The styles whose fields are operands. "size" and "bound" print a constant as a bare number.
OPERAND_STYLES = ("node", "string", "size", "bound", "constant_bound", "nodes")

# How a field's value in memory relates to its operand in the record: (to memory, to the record).
CONVERSIONS = {
    "plain": ("{}", "{}"),
    # An operand that cannot be null is stored as its id, and not its id + 1.
    "required": ("{} + 1", "{} - 1"),
    "signed32": ("({} + 2**31) % 2**32 - 2**31", "{} % 2**64"),
    "zigzag": ("(({0} >> 1) ^ -({0} & 1)) % 2**64", "(({0} << 1) ^ -({0} >> 63)) % 2**64"),
    # In memory, -1 stands for "not given".
    "plus_one": ("{} - 1", "{} + 1"),
    "all_ones32": ("({} + 1) % 2**32 - 1", "{} % 2**32"),
    "all_ones64": ("({} + 1) % 2**64 - 1", "{} % 2**64"),
}


class Field(Subconstruct):
    """One field of a node.

    `style` is how the text spells it: one of OPERAND_STYLES; "int", "signed", "wide", "bool",
    "elements" or "hidden"; or the name of a table in `dwarf.py`. The text leaves out a field that
    has its `default`, unless `always`. `required` fields must be given in text. Releases before
    `since` write nothing for the field, and those after `until` write zero. An `inline` operand is
    stored in the record as a number and not as a reference to a constant; its zero reads as null
    unless it is `always` shown. `formerly` gives the last release, the name and the style of an
    earlier spelling. A `lenient` field may be missing from a record whose layout always had it,
    since builds between releases wrote such records.
    """

    def __init__(
        self,
        style: str,
        *,
        always: bool = False,
        required: bool = False,
        default: int = 0,
        since: float = 3.7,
        until: float = 99,
        stored: str = "plain",
        inline: bool = False,
        omit_default: bool = False,
        lenient: bool = False,
        formerly: tuple[float, str, str] | None = None,
    ) -> None:
        super().__init__(Rest if style in ("nodes", "elements") else Int)
        self.style = style
        self.always = always or required
        self.required = required
        self.default = default
        self.since = since
        self.until = until
        self.stored = stored
        self.inline = inline
        self.omit_default = omit_default
        self.lenient = lenient
        self.formerly = formerly

    @property
    def is_operand(self) -> bool:
        return self.style in OPERAND_STYLES

    @property
    def is_variadic(self) -> bool:
        return self.subcon is Rest

    def _convert(self, direction: int, number: Any) -> Any:
        return eval(CONVERSIONS[self.stored][direction].format("number"), {"number": number})

    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        if at_end(stream) and not self.is_variadic:
            return self.default
        return self._convert(0, self.subcon._parsereport(stream, context, path))

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        omitted = self.omit_default and obj == self.default
        if context._params.version >= version(self.since) and not omitted:
            self.subcon._build(self._convert(1, obj), stream, context, path)
        return obj


class Bits(Subconstruct):
    """One operand that holds several fields, each given with its lowest bit and its width."""

    def __init__(self, **fields: tuple[int, int, Field]) -> None:
        super().__init__(Int)
        self.fields = fields
        self.since = min(inner.since for _, _, inner in fields.values())

    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        word = 0 if at_end(stream) else self.subcon._parsereport(stream, context, path)
        return Container({n: (word >> low) % 2**w for n, (low, w, _) in self.fields.items()})

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        if context._params.version >= version(self.since):
            self.subcon._build(self.word(obj, context), stream, context, path)
        return obj

    def word(self, obj: Any, context: Any) -> int:
        return sum(obj[name] << low for name, (low, _, _) in self.fields.items())


class Head(Bits):
    """The first operand: the distinct bit, a `mark` that tells the layout, and sometimes fields."""

    def __init__(self, mark: int = 0, **fields: tuple[int, int, Field]) -> None:
        super().__init__(distinct=(0, 1, Field("hidden")), **fields)
        self.mark = mark

    def word(self, obj: Any, context: Any) -> int:
        return super().word(obj, context) | self.mark


class WideInt(Construct):
    """An integer of any width, as 64-bit words that each keep their sign in the low bit.

    With `width`, the name of a field read earlier, the words run to the end of the record.
    Otherwise one operand comes first, with the word count above 32 bits of width.
    """

    def __init__(self, value: Field, width: str | None = None) -> None:
        super().__init__()
        self.value = value
        self.width = width

    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        if self.width:
            width, words = context[self.width], Rest._parsereport(stream, context, path)
        else:
            count, width = divmod(Int._parsereport(stream, context, path), 2**32)
            words = Int[count]._parsereport(stream, context, path)
        plain = [-(word >> 1 or 2**63) % 2**64 if word & 1 else word >> 1 for word in words]
        return Container(value=sum(word << 64 * i for i, word in enumerate(plain)), width=width)

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        count = max(1, -(-obj["value"].bit_length() // 64))
        plain = [(obj["value"] >> 64 * i) % 2**64 for i in range(count)]
        words = [(-word << 1 | 1) % 2**64 if word >> 63 else word << 1 for word in plain]
        header = [] if self.width else [count << 32 | obj["width"]]
        Rest._build(header + words, stream, context, path)
        return obj


@dataclass(frozen=True)
class Layout:
    """One arrangement of a node's record, and the releases that write it.

    A record has this layout if it has the mark of its `Head`, and at least `shortest` operands.
    """

    record: Struct
    since: float
    until: float
    shortest: int


def layout(
    *fields: Construct,
    head: Head | None = None,
    since: float = 3.7,
    until: float = 99,
    shortest: int = 0,
) -> Layout:
    record = Struct("head" / (head or Head()), *fields)
    return Layout(record, since, until, shortest)


@dataclass(frozen=True)
class Node:
    """A kind of node. A record has the first of `layouts` that it matches.

    `text` lists the fields in the order printed. `operands` lists them in LLVM's order in memory,
    which decides how nodes are numbered; `old_operands` gives that order up to some release.
    A field that a list leaves out comes last.
    """

    name: str
    record_name: str
    code: int
    layouts: list[Layout]
    text: str = ""
    operands: str = ""
    old_operands: tuple[float, str] = field(default=(0, ""))
