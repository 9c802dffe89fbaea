"""How the table states a span: by its ends, or as that of something declared elsewhere."""

from __future__ import annotations

from dataclasses import dataclass

from schemas import attributes, instructions, keywords
from schemas.blocks import BLOCKS
from schemas.debug_nodes import NODES
from schemas.operands import FOREVER, OLDEST
from schemas.releases import RELEASES


@dataclass(frozen=True)
class DeclaredSpan:
    """The first and the last release that have something."""

    since: float
    until: float


def between(first: float, last: float) -> DeclaredSpan:
    return DeclaredSpan(first, last)


def since(first: float) -> DeclaredSpan:
    return DeclaredSpan(first, FOREVER)


def until(last: float) -> DeclaredSpan:
    return DeclaredSpan(OLDEST, last)


def before(span: DeclaredSpan) -> DeclaredSpan:
    """The releases older than all of `span`."""
    return until(_neighbour(span.since, -1))


def after(span: DeclaredSpan) -> DeclaredSpan:
    """The releases newer than all of `span`."""
    return since(_neighbour(span.until, 1))


def block(name: str) -> DeclaredSpan:
    return since(next(each.since for each in BLOCKS if each.name == name))


def record(name: str, field: str = "") -> DeclaredSpan:
    """Of a record such as "TYPE.TOKEN", or of one of its `Added` fields."""
    block_name, _, record_name = name.partition(".")
    records = next(each.records for each in BLOCKS if each.name == block_name)
    found = next(each for each in records if each.name == record_name)
    added = [each.subcon.since for each in found.layout.subcons if each.name == field]
    return DeclaredSpan(max(found.since, *added) if field else found.since, found.until)


def instruction(opcode: str, flag: str = "") -> DeclaredSpan:
    """Of an instruction, or of one of its flags."""
    found = instructions.BY_NAME[opcode]
    return since(next(w.since for w in found.flags if w.name == flag) if flag else found.since)


def attribute(name: str) -> DeclaredSpan:
    found = next(each for each in attributes.KINDS if each.name == name)
    return between(found.since, found.until)


def attribute_value(name: str) -> DeclaredSpan:
    """The releases in which an attribute that began as a bare keyword has a value."""
    found = next(each for each in attributes.KINDS if each.name == name)
    return between(found.valued_since, found.until)


def keyword(table: str, name: str) -> DeclaredSpan:
    found = next(each for each in keywords.KEYWORDS[table] if each.name == name)
    return between(found.since, found.until)


def debug_node(name: str) -> DeclaredSpan:
    layouts = next(each.layouts for each in NODES if each.name == name)
    return since(min(each.since for each in layouts))


def _neighbour(release: float, step: int) -> float:
    order = [*RELEASES, RELEASES[-1] + 1]
    return order[order.index(release) + step]
