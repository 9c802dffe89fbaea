"""The generated codecs: up to date, and in agreement with construct interpreting the schemas."""

import importlib
import inspect
import random
import struct
from pathlib import Path

import construct
import pytest

import bcio.records
from bcio.errors import BcioError
from bcio.records.generated import debug_codecs, debug_nodes
from bcio.records.runtime import Numbering
from bcio.releases import RELEASES
from schemas.blocks import BLOCKS
from schemas.debug_nodes import NODES
from tools.generate_codecs import generate

NEWEST = RELEASES[-1].version
NEXT_ID = 40
RECORDS = {
    f"{block.module}.{record.name}": (block, record)
    for block in BLOCKS
    for record in block.records
    if record.layout.subcons
}


def words(operands):
    return struct.pack(f"<{len(operands)}Q", *operands)


def operands_of(data):
    return list(struct.unpack(f"<{len(data) // 8}Q", data))


def flat(parsed):
    """The fields of a parsed record, with the bits of packed operands among them."""
    fields = {}
    for name, value in parsed.items():
        if isinstance(value, construct.Container):
            inner = flat(value)
            if "width" in inner:
                inner = {name: inner["value"], f"{name}Width": inner["width"]}
            fields.update(inner)
        elif not name.startswith(("_", "unused")):
            fields[name] = list(value) if isinstance(value, list) else value
    return fields


def random_operands(chance):
    return [chance.choice([0, 1, 2, 3, 39, 41, 100]) for _ in range(chance.randint(0, 24))]


def _is_written_as_read(parsed):
    """No writer leaves out `is_weak`, or sets what is unused."""
    unused = [parsed.get("unused"), (parsed.get("packed") or {}).get("unused")]
    return parsed.get("is_weak") != -1 and not any(unused)


def call(function, known):
    """Call a codec with those of `known` that its source names."""
    source = (Path(bcio.records.__file__).parent / f"generated/{known['file']}.py").read_text()
    is_class = inspect.isclass(function)
    start = source.index(f"class {function.__name__}:" if is_class else f"def {function.__name__}(")
    signature = source[source.index("(", start) + 1 : source.index(") ->", start)]
    names = [part.partition(":")[0].strip() for part in signature.split(",") if ":" in part]
    return function(*[known.get(name, 0) for name in names])


def test_the_committed_codecs_are_what_the_schemas_generate():
    folder = Path(bcio.__file__).parent
    stale = [name for name, text in generate().items() if (folder / name).read_text() != text]
    assert not stale, "run `python -m tools.generate_codecs`"


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_decodes_and_encodes_as_construct_does(name):
    block, record = RECORDS[name]
    module = importlib.import_module(f"bcio.records.generated.{block.module}")
    single = getattr(module, f"decode_{record.name.lower()}", None)
    decoder = single or getattr(module, record.name.title().replace("_", ""))
    encoder = getattr(module, f"encode_{record.name.lower()}", None)
    chance, agreed = random.Random(name), 0
    for _ in range(80):
        ops = random_operands(chance)
        surroundings = {"next_id": NEXT_ID, "has_strtab": chance.random() < 0.5, "version": NEWEST}
        known = {"ops": ops, "ids": Numbering(NEXT_ID), "file": block.module, **surroundings}
        try:
            parsed = record.layout.parse(words(ops), **surroundings)
        except construct.ConstructError:
            with pytest.raises(BcioError):
                call(decoder, known)
            continue
        decoded, fields = call(decoder, known), flat(parsed)
        assert fields == {key: decoded if single else getattr(decoded, key) for key in fields}
        agreed += 1
        if encoder is not None and _is_written_as_read(parsed):
            built = operands_of(record.layout.build(parsed, **surroundings))
            assert call(encoder, {**known, **fields}) == built
    assert agreed > 0


@pytest.mark.parametrize("node", NODES, ids=lambda node: node.name)
def test_a_debug_node_encodes_and_decodes_as_construct_does(node):
    kind, chance = debug_nodes.BY_NAME[node.name], random.Random(node.name)
    for release in filter(kind.has, RELEASES):
        index = next(at for at, each in enumerate(kind.layouts) if each.has(release))
        layout, inline = node.layouts[index], kind.layouts[index].inline
        refs, scalars = [0] * kind.operand_count, list(kind.default_scalars)
        expected = {}
        for field in kind.fields:
            if not field.has(release) or field.style == "hidden":
                continue
            if field.style in ("nodes", "elements"):
                expected[field.name] = [4, 5]
                (refs if field.is_operand else scalars).extend([4, 5])
            elif field.is_operand:
                number = expected[field.name] = chance.randint(1, 900)
                refs[field.index] = ~number if field.index in inline else number
            else:
                number = 1 if field.style == "bool" else chance.randint(1, 9)
                scalars[field.index] = expected[field.name] = number
        ops = debug_codecs.ENCODERS[kind.code](True, refs, tuple(scalars), release.version)
        parsed = layout.record.parse(words(ops), version=release.version)
        fields = flat(parsed)
        assert fields["distinct"] == 1
        assert {name: fields[name] for name in expected} == expected, release
        assert operands_of(layout.record.build(parsed, version=release.version)) == ops
        assert debug_codecs.DECODERS[kind.code](ops) == (refs, tuple(scalars), index), release
