"""The fuzzer's inputs: each public function makes one from the fixtures, by seeded chance."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Final

import bcio
from bcio.bitstream import Block, Record, Stream
from bcio.bitstream.abbreviations import UNABBREVIATED_ID
from bcio.containers.search import find_bitcode

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
_LARGEST_SEED_FILE = 40_000
_EDGES = [0, 1, 2, 3, 7, 31, 32, 255, 256, 2**24, 2**31, 2**32 - 1, 2**32, 2**63, 2**64 - 1]
_TOKEN = re.compile(rb'"[^"\n]*"|[\w.%@!#$-]+|\S')
_BITCODE = ("releases/*.bc", "compiled/*.bc")
_CONTAINERS = ("containers/*", "dxil/*.dxil", "dxil/*.pdb")
_LINKAGES: Final = (
    "external", "weak", "weak_odr", "linkonce", "linkonce_odr", "internal", "private",
)  # fmt: skip


@cache
def _files(*patterns: str) -> list[bytes]:
    paths = sorted(path for pattern in patterns for path in FIXTURES.glob(pattern))
    return [path.read_bytes() for path in paths if path.stat().st_size < _LARGEST_SEED_FILE]


def _damage_bytes(chance: random.Random, original: bytes, places: Sequence[int] = ()) -> bytes:
    data = bytearray(original)
    for _ in range(chance.randint(1, 4)):
        at = chance.choice(places or range(len(data)))
        if chance.random() < 0.8:
            data[at] ^= 1 << chance.randrange(8)
        else:
            data[at & ~3 : (at & ~3) + 4] = (chance.choice(_EDGES) % 2**32).to_bytes(4, "little")
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.05 else data)


def bits(chance: random.Random) -> bytes:
    return _damage_bytes(chance, chance.choice(_files(*_BITCODE)))


def containers(chance: random.Random) -> bytes:
    return _damage_bytes(chance, chance.choice(_files(*_CONTAINERS)))


def headers(chance: random.Random) -> bytes:
    """A container whose modules are whole, so that it gets as far as being written back."""
    data = chance.choice(_files(*_CONTAINERS))
    return _damage_bytes(chance, data, places_outside_bitcode(data))


@cache
def places_outside_bitcode(data: bytes) -> list[int]:
    inside: set[int] = set()
    with suppress(bcio.FormatError):
        for member in find_bitcode(data):
            if (start := data.find(member.bitcode)) >= 0:
                inside.update(range(start + 16, start + len(member.bitcode)))
    return [at for at in range(len(data)) if at not in inside]


def _record_places(block: Block) -> list[tuple[Block, Record]]:
    places = []
    for item in block.items:
        if isinstance(item, Block):
            places += _record_places(item)
        elif isinstance(item, Record) and item.blob is None and block.id != 0:
            places.append((block, item))
    return places


def records(chance: random.Random) -> bytes:
    """A well-formed bitstream of wrong records, which gets much further than flipped bits do."""
    return _damage_records(chance, chance.choice(_files(*_BITCODE)))


def shaders(chance: random.Random) -> bytes:
    """A shader's container, around a program with wrong records."""
    member = find_bitcode(chance.choice(_files("dxil/*.dxil")))[0]
    assert member.envelope is not None
    return member.envelope.wrap(_damage_records(chance, member.bitcode))


def _damage_records(chance: random.Random, bitcode: bytes) -> bytes:
    stream = Stream.from_bytes(bitcode)
    places = [place for block in stream.blocks for place in _record_places(block)]
    for block, record in chance.sample(places, chance.choice([1, 1, 2, 3])):
        record.abbreviation = UNABBREVIATED_ID
        operands, action = record.operands, chance.random()
        at = chance.randrange(len(operands) + 1)
        if action < 0.7 and at < len(operands):
            nearby = max(operands[at] + chance.randint(-3, 3), 0) % 2**64
            operands[at] = chance.choice(
                [nearby, nearby, chance.randrange(80), chance.choice(_EDGES)]
            )
        elif action < 0.8:
            del operands[at:]
        elif action < 0.88:
            operands.insert(at, chance.choice(_EDGES))
        elif action < 0.95:
            record.code = chance.randrange(1, 67)
        else:
            block.items.insert(chance.randrange(len(block.items)), record)
    return stream.to_bytes()


def text(chance: random.Random) -> bytes:
    data = chance.choice(_files("releases/*.ll", "compiled/*.ll", "summaries/*.ll"))
    tokens = list(_TOKEN.finditer(data))
    for token in sorted(chance.sample(tokens, chance.randint(1, 2)), key=lambda t: -t.start()):
        alike = [other[0] for other in chance.sample(tokens, 40) if other[0][:1] == token[0][:1]]
        choices = [b"", chance.choice(tokens)[0], b"%d" % chance.choice(_EDGES), *alike[:3]]
        data = data[: token.start()] + chance.choice(choices) + data[token.end() :]
    return data


def symbols(chance: random.Random, original: bytes = b"") -> bytes:
    """A module that is mostly valid, with other linkages, and names that meet those of others."""
    context = bcio.Context(diagnostic_handler=lambda diagnostic: None)
    module = bcio.load(original or chance.choice(_files(*_BITCODE)), module=0, context=context)
    values = [each for each in module.global_values if not each.name.startswith("llvm.")]
    for value in chance.sample(values, min(len(values), chance.randint(0, 4))):
        name = chance.choice("abc")
        if chance.random() < 0.5 and all(each.name != name for each in values):
            value.name = name
        elif not value.is_declaration:
            value.linkage = chance.choice(_LINKAGES)
    module.drop_summary()
    return module.to_bytes()
