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
_DEVICES = ("containers/offload-*", "containers/*.metallib")
_TEXT = ("releases/*.ll", "compiled/*.ll", "summaries/*.ll", "text/*.ll", "consumers/*.ll")
_PLAIN_OPCODES = ("load", "store", "add", "mul", "icmp", "select", "call", "getelementptr")
_LINKAGES: Final = (
    "external", "weak", "weak_odr", "linkonce", "linkonce_odr", "internal", "private",
)  # fmt: skip


@cache
def _files(*patterns: str) -> list[bytes]:
    files = []
    for pattern in patterns:
        found = [path.read_bytes() for path in sorted(FIXTURES.glob(pattern))]
        small = [data for data in found if len(data) < _LARGEST_SEED_FILE]
        assert small, f"no fixture matches {pattern}"
        files += small
    return files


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


def headers(chance: random.Random, patterns: Sequence[str] = _CONTAINERS) -> bytes:
    """A container whose modules are whole, so that it gets as far as being written back."""
    data = chance.choice(_files(*patterns))
    return _damage_bytes(chance, data, places_outside_bitcode(data))


def device_headers(chance: random.Random) -> bytes:
    return headers(chance, _DEVICES)


def shader_parts(chance: random.Random) -> bytes:
    return headers(chance, ["dxil/*.dxil"])


def debug_files(chance: random.Random) -> bytes:
    """Most of a PDB is zeros that nothing reads, so the damage goes beside other bytes."""
    data = chance.choice(_files("dxil/*.pdb"))
    places = [at for at in places_outside_bitcode(data) if any(data[at & ~3 : (at & ~3) + 4])]
    return _damage_bytes(chance, data, places)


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
    data = chance.choice(_files(*_TEXT))
    tokens = list(_TOKEN.finditer(data))
    for token in sorted(chance.sample(tokens, chance.randint(1, 2)), key=lambda t: -t.start()):
        alike = [other[0] for other in chance.sample(tokens, 40) if other[0][:1] == token[0][:1]]
        choices = [b"", chance.choice(tokens)[0], b"%d" % chance.choice(_EDGES), *alike[:3]]
        data = data[: token.start()] + chance.choice(choices) + data[token.end() :]
    return data


def code(chance: random.Random) -> bytes:
    """A valid module with other operands and linkages, which leaves the passes work to do."""
    context = bcio.Context(diagnostic_handler=lambda diagnostic: None)
    original = symbols(chance, chance.choice(_files(*_BITCODE, "consumers/*.bc")))
    module = bcio.load(original, context=context)
    for function in [each for each in module.functions if not each.is_declaration]:
        attributes = function.attributes.remove_function("optnone").remove_function("noinline")
        is_inlined = chance.random() < 0.3
        function.attributes = attributes.add_function("alwaysinline") if is_inlined else attributes
        if chance.random() < 0.3 and function.comdat is None:
            function.linkage = "internal"
        for block in function.blocks:
            _swap_operands(chance, function, block)
    return module.to_bytes()


def _swap_operands(chance: random.Random, function: bcio.Function, block: bcio.BasicBlock) -> None:
    """Arguments and the earlier results of a block are sure to dominate the use."""
    earlier: list[bcio.Value] = list(function.arguments)
    for instruction in block.instructions:
        if instruction.opcode in _PLAIN_OPCODES and chance.random() < 0.15:
            index, old = chance.choice(list(enumerate(instruction.operands)))
            alike = [each for each in earlier if each.type is old.type]
            if alike and not isinstance(old, bcio.Constant):
                instruction.set_operand(index, chance.choice(alike))
        earlier.append(instruction)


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
