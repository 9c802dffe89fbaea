"""The building blocks of a record's declaration.

A record is a list of 64-bit operands, so `construct` sees it as a run of little-endian 64-bit
integers. What a record needs to know of its surroundings arrives as parameters of `parse` and
`build`: `version` (of the release written), `next_id` (of the next value) and `has_strtab`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from construct import (
    Adapter,
    Construct,
    Container,
    GreedyRange,
    Int64ul,
    PrefixedArray,
    Struct,
    Subconstruct,
)

#: The schemas write a release as LLVM numbers it. Only generated code has `version` numbers.
OLDEST = 3.7
FOREVER = 99

Int = Int64ul
#: All the remaining operands.
Rest = GreedyRange(Int)
#: A count, then that many operands.
Counted = PrefixedArray(Int, Int)


def version(release: float) -> int:
    """3.7 as 307 and 14 as 1400, which is how `bcio.releases` orders them."""
    return int(release) * 100 + round(release % 1 * 10)


def at_end(stream: Any) -> bool:
    return bool(stream.tell() == len(stream.getvalue()))


def lookup(context: Any, name: str) -> Any:
    """A field read earlier, a bit of a packed operand, or a parameter."""
    for scope in (context, context.get("packed") or {}, context._params):
        if name in scope:
            return scope[name]
    raise KeyError(name)


class Chars(Adapter):
    """Operands that are the bytes of a string."""

    def _decode(self, obj: list[int], context: Any, path: str) -> str:
        return bytes(obj).decode("utf-8", "surrogateescape")

    def _encode(self, obj: str, context: Any, path: str) -> list[int]:
        return list(obj.encode("utf-8", "surrogateescape"))


class RelativeId(Adapter):
    """A value id, stored as its distance back from the next value's, modulo 2**32."""

    def _decode(self, obj: int, context: Any, path: str) -> int:
        return int((context._params.next_id - obj) % 2**32)

    _encode = _decode


class SignInLowBit(Adapter):
    """A signed number, stored as its magnitude above a sign bit. "Minus zero" is -2**63."""

    def _decode(self, obj: int, context: Any, path: str) -> int:
        return -(obj >> 1 or 2**63) if obj & 1 else obj >> 1

    def _encode(self, obj: int, context: Any, path: str) -> int:
        return (-obj << 1 | 1) % 2**64 if obj < 0 else obj << 1


Text = Chars(Rest)
CountedText = Chars(Counted)
Value = RelativeId(Int)
Signed = SignInLowBit(Int)


class Conditional(Subconstruct):
    """An operand that a record may lack, in which case it reads as `absent`."""

    def __init__(self, subcon: Construct, absent: int) -> None:
        super().__init__(subcon)
        self.absent = absent

    def is_read(self, stream: Any, context: Any) -> bool:
        return not at_end(stream)

    def is_written(self, obj: int, context: Any) -> bool:
        raise NotImplementedError

    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        if self.is_read(stream, context):
            return self.subcon._parsereport(stream, context, path)
        return self.absent

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        if self.is_written(obj, context):
            self.subcon._build(obj, stream, context, path)
        return obj


class Added(Conditional):
    """A trailing operand that `release` and later write."""

    def __init__(self, release: float = OLDEST, absent: int = 0) -> None:
        super().__init__(Int, absent)
        self.since = release

    def is_written(self, obj: int, context: Any) -> bool:
        return bool(context._params.version >= version(self.since))


class Trailing(Conditional):
    """A trailing operand that is left out when it has nothing to say."""

    def __init__(self, subcon: Construct = Int, absent: int = 0) -> None:
        super().__init__(subcon, absent)

    def is_written(self, obj: int, context: Any) -> bool:
        return obj != self.absent


class When(Conditional):
    """An operand that is present if the named bit or parameter is set."""

    def __init__(self, flag: str, absent: int = 0) -> None:
        super().__init__(Int, absent)
        self.flag = flag

    def is_read(self, stream: Any, context: Any) -> bool:
        return bool(lookup(context, self.flag))

    def is_written(self, obj: int, context: Any) -> bool:
        return bool(lookup(context, self.flag))


class TypeIfForward(Conditional):
    """The type of the value before it, present only if that value is not yet defined."""

    def __init__(self, value: str) -> None:
        super().__init__(Int, -1)
        self.value = value

    def is_read(self, stream: Any, context: Any) -> bool:
        return bool(context[self.value] >= context._params.next_id)

    def is_written(self, obj: int, context: Any) -> bool:
        return self.is_read(None, context)


class Packed(Adapter):
    """One operand cut into named runs of bits, lowest first."""

    def __init__(self, **widths: int) -> None:
        super().__init__(Int)
        self.widths = widths
        self.shifts = {name: sum([*widths.values()][:i]) for i, name in enumerate(widths)}

    def _decode(self, obj: int, context: Any, path: str) -> Any:
        return Container({n: (obj >> self.shifts[n]) % 2**w for n, w in self.widths.items()})

    def _encode(self, obj: Any, context: Any, path: str) -> int:
        return sum(obj[name] << shift for name, shift in self.shifts.items())


def typed(name: str) -> tuple[Construct, Construct]:
    """A value whose type the record does not otherwise give."""
    return name / Value, f"{name}_type" / TypeIfForward(name)


@dataclass(frozen=True)
class Record:
    """A record of a block: its name and code, its operands, and the releases that write it."""

    name: str
    code: int
    layout: Struct
    since: float
    until: float


def record(
    name: str, code: int, *fields: Construct, since: float = OLDEST, until: float = FOREVER
) -> Record:
    return Record(name, code, Struct(*fields), since, until)


@dataclass(frozen=True)
class Block:
    """A block and its records. `module` names the generated file that holds their codecs."""

    name: str
    id: int
    module: str
    records: list[Record]
    since: float = OLDEST
