"""Straight-line decoders and encoders for the records of a block."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from schemas import operands as schema
from schemas.operands import Block, Record

_IMPORTS = """
from typing import Final

from mypy_extensions import mypyc_attr

from bcio.records.runtime import (
    Numbering, from_signed, from_text, to_signed, to_text, too_new, too_short,
)
"""
#: A decoded record is dropped at once, so compiled code uses its memory again for the next.
_SHORT_LIVED = "@mypyc_attr(acyclic=True, free_list_len=1)"


@dataclass
class _Codec:
    """The two function bodies of one record, as they grow field by field."""

    decode: list[str] = field(default_factory=list)
    encode: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)
    #: The next operand's index while it is fixed, and then None: it is in the variable `at`.
    index: int | None = 0

    def here(self) -> str:
        return "at" if self.index is None else str(self.index)

    def step(self) -> None:
        if self.index is None:
            self.decode.append("at += 1")
        else:
            self.index += 1

    def unfix(self) -> None:
        if self.index is not None:
            self.decode.append(f"at = {self.index}")
            self.index = None

    def need(self, name: str, indent: str = "") -> None:
        self.decode.append(f'{indent}if count <= {self.here()}: raise too_short(ops, "{name}")')


def _conversions(subcon: Any) -> tuple[str, str]:
    """Formats that turn an operand into the field, and the field into an operand."""
    if isinstance(subcon, schema.RelativeId):
        return "ids.absolute({})", "ids.relative({})"
    if isinstance(subcon, schema.SignInLowBit):
        return "to_signed({})", "from_signed({})"
    return "{}", "{}"


def _plain(codec: _Codec, name: str, subcon: Any) -> None:
    read, write = _conversions(subcon)
    codec.types[name] = "int"
    codec.need(name)
    codec.decode.append(f"self.{name} = " + read.format(f"ops[{codec.here()}]"))
    codec.step()
    codec.encode.append(f"ops.append({write.format(name)})")


def _packed(codec: _Codec, name: str, subcon: Any) -> None:
    codec.need(name)
    codec.decode.append(f"word = ops[{codec.here()}]")
    codec.step()
    parts = []
    for part, width in subcon.widths.items():
        if part != "unused":
            codec.types[part] = "int"
            codec.decode.append(f"self.{part} = word >> {subcon.shifts[part]} & {2**width - 1:#x}")
            parts.append(f"{part} << {subcon.shifts[part]}")
    codec.encode.append(f"ops.append({' | '.join(parts)})")


def _trailing(codec: _Codec, name: str, subcon: Any) -> None:
    read, write = _conversions(subcon.subcon)
    codec.types[name] = "int"
    present = read.format(f"ops[{codec.here()}]")
    codec.decode.append(f"self.{name} = {present} if count > {codec.here()} else {subcon.absent}")
    codec.step()
    append = f"ops.append({write.format(name)})"
    if isinstance(subcon, schema.Trailing):
        codec.encode.append(f"if {name} != {subcon.absent}: {append}")
    elif subcon.since == schema.OLDEST:
        codec.encode.append(append)
    else:
        codec.encode.append(f"if version >= {schema.version(subcon.since)}: {append}")
        codec.encode.append(f'elif {name} != {subcon.absent}: raise too_new("{name}")')


def _guarded(codec: _Codec, name: str, subcon: Any) -> None:
    is_flag = isinstance(subcon, schema.When)
    condition = subcon.flag if is_flag else f"{subcon.value} >= ids.next_id"
    owner = "self." if condition.split()[0] in codec.types else ""
    codec.types[name] = "int"
    codec.unfix()
    codec.decode += [f"self.{name} = {subcon.absent}", f"if {owner}{condition}:"]
    codec.need(name, "    ")
    codec.decode += [f"    self.{name} = ops[at]", "    at += 1"]
    codec.encode.append(f"if {condition}: ops.append({name})")


def _sequence(codec: _Codec, name: str, subcon: Any) -> None:
    is_text = isinstance(subcon, schema.Chars)
    read, write = ("to_text({})", "from_text({})") if is_text else ("{}", "{}")
    codec.types[name] = "str" if is_text else "list[int]"
    if subcon in (schema.Rest, schema.Text):
        rest = "ops" if codec.index == 0 else f"ops[{codec.here()}:]"
        codec.decode.append(f"self.{name} = {read.format(rest)}")
        codec.encode.append(f"ops += {write.format(name)}")
        return
    codec.unfix()
    codec.need(name)
    codec.decode += [
        "end = at + 1 + ops[at]",
        f'if count < end: raise too_short(ops, "{name}")',
        f"self.{name} = {read.format('ops[at + 1 : end]')}",
        "at = end",
    ]
    codec.encode += [f"items = {write.format(name)}", "ops.append(len(items))", "ops += items"]


def shape_of(subcon: Any) -> str:
    """A word for how a field is stored, as `generated/shapes.py` has it."""
    singletons = {
        id(schema.Int): "int",
        id(schema.Value): "value",
        id(schema.Signed): "signed",
        id(schema.Rest): "rest",
        id(schema.Counted): "counted",
        id(schema.Text): "text",
        id(schema.CountedText): "counted_text",
    }
    classes = {
        schema.Packed: "packed",
        schema.Added: "added",
        schema.Trailing: "trailing",
        schema.When: "when",
        schema.TypeIfForward: "forward_type",
    }
    return singletons.get(id(subcon)) or classes[type(subcon)]


_EMITTERS = {
    **dict.fromkeys(["int", "value", "signed"], _plain),
    **dict.fromkeys(["rest", "counted", "text", "counted_text"], _sequence),
    **dict.fromkeys(["added", "trailing"], _trailing),
    **dict.fromkeys(["when", "forward_type"], _guarded),
    "packed": _packed,
}


def decoder_name(record: Record) -> str:
    """A class for a record with several fields, and a function for a record with one."""
    if len(record.layout.subcons) == 1:
        return f"decode_{record.name.lower()}"
    return record.name.title().replace("_", "")


def _parameters(body: list[str]) -> list[str]:
    text = "\n".join(body)
    wanted = {
        "ids.": "ids: Numbering",
        "version ": "version: int",
        "has_strtab": "has_strtab: bool",
    }
    return [parameter for use, parameter in wanted.items() if use in text]


def _fold_leading_appends(body: list[str]) -> list[str]:
    """Build the list in one go from the operands that are always there."""
    leading = []
    while body and body[0].startswith("ops.append("):
        leading.append(body.pop(0).removeprefix("ops.append(")[:-1])
    return [f"ops: list[int] = [{', '.join(leading)}]", *body, "return ops"]


def _codec_source(record: Record) -> list[str]:
    codec = _Codec()
    for each in record.layout.subcons:
        _EMITTERS[shape_of(each.subcon)](codec, each.name, each.subcon)
    if codec.decode[-1] in ("at += 1", "at = end"):
        codec.decode.pop()
    if any("if count " in line for line in codec.decode):
        codec.decode.insert(0, "count = len(ops)")
    inputs = ", ".join(["ops: list[int]", *_parameters(codec.decode)])
    if len(codec.types) == 1:
        [(name, result)] = codec.types.items()
        lines = [f"def {decoder_name(record)}({inputs}) -> {result}:"]
        lines += ["    " + line.replace(f"self.{name} =", "return") for line in codec.decode]
    else:
        lines = [_SHORT_LIVED, f"class {decoder_name(record)}:"]
        lines.append(f"    def __init__(self, {inputs}) -> None:")
        lines += ["        " + line for line in codec.decode]
    if record.until >= schema.OLDEST:
        fields = [f"{name}: {annotation}" for name, annotation in codec.types.items()]
        inputs = ", ".join([*fields, *_parameters(codec.encode)])
        lines.append(f"def encode_{record.name.lower()}({inputs}) -> list[int]:")
        lines += ["    " + line for line in _fold_leading_appends(codec.encode)]
    return lines


def codec_module(blocks: list[Block]) -> str:
    records = {record.name: record for block in blocks for record in block.records}.values()
    lines = [_IMPORTS, *(f"{record.name}: Final = {record.code}" for record in records)]
    for record in records:
        if record.layout.subcons:
            lines += _codec_source(record)
    return "\n".join(lines)
