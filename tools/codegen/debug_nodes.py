"""The table of debug-info nodes, and their decoders and encoders."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from schemas.debug_fields import CONVERSIONS, Bits, Field, Layout, Node, WideInt
from schemas.debug_nodes import NODES
from schemas.operands import version


@dataclass
class Slot:
    """A field of a node across all its layouts, and where the node keeps it."""

    name: str
    field: Field
    since: float
    until: float
    index: int = 0

    @property
    def place(self) -> str:
        holder = "refs" if self.field.is_operand else "scalars"
        return f"{holder}[{self.index}{':' * self.field.is_variadic}]"


def _fields(layout: Layout) -> Iterator[tuple[str, Field]]:
    for each in layout.record.subcons:
        if isinstance(each.subcon, Bits):
            yield from ((n, f) for n, (_, _, f) in each.subcon.fields.items() if n != "distinct")
        elif isinstance(each.subcon, WideInt):
            yield each.name, each.subcon.value
            if not each.subcon.width:
                yield f"{each.name}Width", Field("hidden", default=1)
        else:
            yield each.name, each.subcon


def _ordered(slots: list[Slot], names: str) -> list[Slot]:
    listed = names.split()
    return sorted(slots, key=lambda s: listed.index(s.name) if s.name in listed else len(listed))


def slots_of(node: Node) -> list[Slot]:
    """The node's fields in the order of the text."""
    found: dict[str, Slot] = {}
    for layout in node.layouts:
        for name, field in _fields(layout):
            since, until = max(layout.since, field.since), min(layout.until, field.until)
            if since <= until:
                slot = found.setdefault(name, Slot(name, field, since, until))
                slot.since, slot.until = min(slot.since, since), max(slot.until, until)
    slots = list(found.values())
    for is_operand in (True, False):
        group = _ordered([s for s in slots if s.field.is_operand == is_operand], node.operands)
        for index, slot in enumerate(group):
            slot.index = index
    return _ordered(slots, node.text)


def _added(layout: Layout) -> list[float]:
    return [max(layout.since, getattr(each.subcon, "since", 0)) for each in layout.record.subcons]


def _kind_source(node: Node) -> str:
    slots = slots_of(node)
    by_name = {slot.name: slot for slot in slots}
    fields = []
    for slot in slots:
        field = slot.field
        ends = map(version, (slot.since, slot.until))
        row = [slot.name, field.style, field.is_operand, slot.index, *ends]
        options = [
            f"{n}={getattr(field, n)}"
            for n in ("default", "always", "required")
            if getattr(field, n)
        ]
        if field.formerly:
            options.append(f"formerly={(version(field.formerly[0]), *field.formerly[1:])}")
        fields.append(f"NodeField({', '.join([*map(repr, row), *options])})")
    layouts = []
    for layout in node.layouts:
        inline = tuple(by_name[name].index for name, field in _fields(layout) if field.inline)
        since, until, *added = map(version, [layout.since, layout.until, *_added(layout)])
        layouts.append(f"NodeLayout({since}, {until}, {tuple(added)}, {inline})")
    arguments = [
        repr(node.name),
        str(node.code),
        f"[{', '.join(fields)}]",
        f"[{', '.join(layouts)}]",
    ]
    last, names = node.old_operands
    if names:
        order = _ordered([slot for slot in slots if slot.field.is_operand], names)
        arguments.append(repr((version(last), tuple(slot.index for slot in order))))
    return f"{node.record_name}: Final = NodeKind({', '.join(arguments)})"


def table_module() -> str:
    return "\n".join([
        "from typing import Final",
        "from bcio.records.kinds import NodeField, NodeKind, NodeLayout",
        *map(_kind_source, NODES),
        f"KINDS: Final = [{', '.join(node.record_name for node in NODES)}]",
        "BY_CODE: Final = {kind.code: kind for kind in KINDS}",
        "BY_NAME: Final = {kind.name: kind for kind in KINDS}",
    ])  # fmt: skip


def _read_field(field: Field, position: str, is_optional: bool) -> str:
    if field.is_variadic:
        return f"*ops[{position}:]"
    value = CONVERSIONS[field.stored][0].format(f"ops[{position}]")
    if field.inline:
        value = f"~({value})" if field.always else f"(~({value}) if ops[{position}] else 0)"
    return f"({value} if count > {position} else {field.default})" if is_optional else value


def _read_wide(name: str, wide: Any, position: str, values: dict[str, str]) -> list[str]:
    """Statements that read a wide integer. They leave the next operand's index in `at`."""
    values[name] = name
    if wide.width:
        return [f"{name} = to_wide(ops[{position}:])", "at = count"]
    values[f"{name}Width"] = f"{name}_head & 0xFFFFFFFF"
    return [
        f'if count <= {position}: raise too_short(ops, "{name}")',
        f"{name}_head = ops[{position}]",
        f"end = {position} + 1 + ({name}_head >> 32)",
        f'if count < end: raise too_short(ops, "{name}")',
        f"{name} = to_wide(ops[{position} + 1 : end])",
        "at = end",
    ]


def _decode_layout(node: Node, number: int) -> list[str]:
    layout = node.layouts[number]
    subcons = layout.record.subcons
    # LLVM also reads the shorter records of the builds between releases.
    optional = [since > layout.since for since in _added(layout)]
    first_optional = _shortest(layout, optional)
    lines = [
        f'if count < {first_optional}: raise too_short(ops, "{subcons[first_optional - 1].name}")'
    ]
    values: dict[str, str] = {}
    end = "0"
    last_wide = -1
    for index, each in enumerate(subcons):
        is_optional = index >= first_optional
        # What follows a wide integer lies at a distance from its end.
        position, end = end, str(index + 1) if last_wide < 0 else f"at + {index - last_wide}"
        if isinstance(each.subcon, Bits):
            word = f"ops[{position}]"
            word = f"({word} if count > {position} else 0)" if is_optional else word
            for name, (low, width, _) in each.subcon.fields.items():
                values[name] = f"{word} >> {low} & {2**width - 1:#x}"
        elif isinstance(each.subcon, WideInt):
            lines += _read_wide(each.name, each.subcon, position, values)
            last_wide, end = index, "at"
        else:
            values[each.name] = _read_field(each.subcon, position, is_optional)
            end = "" if each.subcon.is_variadic else end
    slots = sorted(slots_of(node), key=lambda slot: slot.index)
    refs, scalars = (
        [values.get(s.name, str(s.field.default)) for s in slots if s.field.is_operand == wanted]
        for wanted in (True, False)
    )
    lines.append(f"refs = [{', '.join(refs)}]")
    lines.append(f"scalars = ({''.join(scalar + ', ' for scalar in scalars)})")
    if end:
        lines.append(f"if count > {end}: scalars += tuple(ops[{end}:])")
    return [*lines, f"return refs, scalars, {number}"]


def _shortest(layout: Layout, optional: list[bool]) -> int:
    for position, each in enumerate(layout.record.subcons):
        field = each.subcon
        if optional[position] or (
            isinstance(field, Field) and (field.is_variadic or field.lenient)
        ):
            return position
    return len(optional)


def _decoder(node: Node) -> list[str]:
    lines = [
        f"def decode_{node.record_name.lower()}(ops: list[int]) -> Decoded:",
        "    count = len(ops)",
        "    refs: list[int]",
        "    scalars: tuple[int, ...]",
        '    if count == 0: raise too_short(ops, "head")',
    ]
    for number, layout in enumerate(node.layouts):
        head = layout.record.subcons[0].subcon
        field_bits = sum((2**width - 1) << low for low, width, _ in head.fields.values())
        test = f"ops[0] | {field_bits} == {head.mark | field_bits}"
        lines.append(f"    if {test}{f' and count >= {layout.shortest}' * bool(layout.shortest)}:")
        lines += ["        " + line for line in _decode_layout(node, number)]
    return [*lines, "    return [], (), -1"]


def _encode_layout(layout: Layout, by_name: dict[str, Slot]) -> list[str]:
    lines: list[str] = []
    leading: list[str] = []
    for each, since in zip(layout.record.subcons, _added(layout), strict=True):
        field, place = each.subcon, by_name[each.name].place if each.name in by_name else "0"
        conditions = [f"version >= {version(since)}"] * (since > layout.since)
        if isinstance(field, WideInt):
            lines.append(f"words = from_wide({place})")
            if not field.width:
                lines.append(f"ops.append(len(words) << 32 | {by_name[each.name + 'Width'].place})")
            lines.append("ops += words")
            continue
        if isinstance(field, Bits):
            parts = [
                "int(distinct)" if name == "distinct" else f"{by_name[name].place} << {low}"
                for name, (low, _, _) in field.fields.items()
                if name == "distinct" or name in by_name
            ]
            value = " | ".join([*parts, str(field.mark)] if getattr(field, "mark", 0) else parts)
        elif field.is_variadic:
            lines.append(f"ops += {place}")
            continue
        else:
            number = f"(~{place} if {place} else 0)" if field.inline else place
            value = CONVERSIONS[field.stored][1].format(number)
            conditions += [f"{place} != {field.default}"] * field.omit_default
        if conditions:
            lines.append(f"if {' and '.join(conditions)}: ops.append({value})")
        else:
            (lines if lines else leading).append(f"ops.append({value})" if lines else value)
    return [f"ops = [{', '.join(leading)}]", *lines]


def _encoder(node: Node) -> list[str]:
    by_name = {slot.name: slot for slot in slots_of(node)}
    lines = [
        f"def encode_{node.record_name.lower()}"
        "(distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int) -> list[int]:"
    ]
    *newer, oldest = sorted(node.layouts, key=lambda layout: -layout.since)
    for layout in newer:
        lines.append(f"    if version >= {version(layout.since)}:")
        lines += ["        " + line for line in [*_encode_layout(layout, by_name), "return ops"]]
    return lines + ["    " + line for line in [*_encode_layout(oldest, by_name), "return ops"]]


def codec_module() -> str:
    lines = [
        "from collections.abc import Callable",
        "from typing import Final",
        "from bcio.records.runtime import from_wide, to_wide, too_short",
        "",
        "# A node's operands, its scalars, and which layout the record has (-1 if unknown).",
        "# An operand is an id + 1, zero for null, or the complement of a number that is inline.",
        "# Operands past the end of the layout follow the scalars.",
        "Decoded = tuple[list[int], tuple[int, ...], int]",
        "Encoder = Callable[[bool, list[int], tuple[int, ...], int], list[int]]",
    ]
    for node in NODES:
        lines += _decoder(node) + _encoder(node)
    for table, prefix, annotation in (
        ("DECODERS", "decode", "Callable[[list[int]], Decoded]"),
        ("ENCODERS", "encode", "Encoder"),
    ):
        rows = ", ".join(f"{node.code}: {prefix}_{node.record_name.lower()}" for node in NODES)
        lines.append(f"{table}: Final[dict[int, {annotation}]] = {{{rows}}}")
    return "\n".join(lines)
