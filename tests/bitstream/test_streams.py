"""The encoder, the fast decoder and the reference decoder, against bits and one another."""

import random

import pytest

from bcio.bitstream import Abbreviation, Block, Encoding, Record, Stream
from bcio.bitstream.abbreviations import (
    ARRAY,
    BLOB,
    BLOCKINFO,
    CHAR6,
    CHAR6_ALPHABET,
    FIXED,
    LITERAL,
    SET_BLOCK_ID,
)
from bcio.bitstream.cursor import BLOCK, END, MAX_BLOCK_DEPTH, Cursor
from bcio.bitstream.entries import read_entries
from bcio.bitstream.reference import ReferenceDecoder
from bcio.bitstream.writer import StreamWriter
from bcio.containers.search import find_bitcode
from bcio.errors import FormatError
from tests.support import FIXTURES

LARGEST = 2**64 - 1
literal, fixed, vbr = Encoding.literal, Encoding.fixed, Encoding.vbr
array, char6, blob = Encoding.array(), Encoding.char6(), Encoding.blob()


def stream_of(*items, width=4):
    return Stream(b"TEST", [Block(8, list(items), width)])


def packed(*fields):
    """Bytes from pairs of a value and a width, without the product's writer."""
    number = position = 0
    for value, width in fields:
        number |= value << position
        position += width
    return number.to_bytes((position + 31) // 32 * 4, "little")


def in_block(*fields):
    body = packed(*fields, (0, 4))
    return b"TEST" + packed((1, 2), (8, 8), (4, 4)) + packed((len(body) // 4, 32)) + body


def decoded(entries):
    """The entries up to the first error, and that error's message."""
    found = []
    try:
        found.extend(entries)
    except FormatError as error:
        return found, str(error)
    return found, None


def by_both(data):
    return decoded(read_entries(Cursor(data))), decoded(ReferenceDecoder(data))


def define(count):
    return (2, 4), (count, 5)


CODE_7 = (1, 1), (7, 8)
#: The items of a block, and their bits as the format lays them down.
KNOWN_BITS = {
    "unabbreviated": (
        [Record(7, [1, 32])],
        [(3, 4), (7, 6), (2, 6), (1, 6), (0b100000, 6), (1, 6)],
    ),
    "fixed and vbr": (
        [Abbreviation([literal(7), fixed(3), vbr(4)]), Record(7, [5, 27], None, 4)],
        [*define(3), *CODE_7, (2, 4), (3, 5), (4, 4), (4, 5), (4, 4), (5, 3), (11, 4), (3, 4)],
    ),
    "array of char6": (
        [Abbreviation([literal(7), array, char6]), Record(7, list(b"aZ9_"), None, 4)],
        [*define(3), *CODE_7, (6, 4), (8, 4), (4, 4), (4, 6), (0, 6), (51, 6), (61, 6), (63, 6)],
    ),
    "blob": (
        [Abbreviation([literal(7), blob]), Record(7, [], b"hello", 4)],
        [*define(2), *CODE_7, (10, 4), (4, 4), (5, 6), (int.from_bytes(b"hello", "little"), 64)],
    ),
}


@pytest.mark.parametrize("name", KNOWN_BITS)
def test_bits_are_those_of_the_format(name):
    items, fields = KNOWN_BITS[name]
    data = in_block(*fields)
    assert stream_of(*items).to_bytes() == data
    assert Stream.from_bytes(data) == stream_of(*items)
    assert list(ReferenceDecoder(data))[-2].operands == items[-1].operands


@pytest.mark.parametrize(
    ("encodings", "operands", "contents"),
    [
        ([literal(7)], [], None),
        ([fixed(3), literal(LARGEST)], [LARGEST], None),
        ([vbr(2), fixed(0), vbr(0)], [0, 0], None),
        ([literal(7), fixed(1), fixed(32)], [1, 2**32 - 1], None),
        ([literal(7), fixed(33), fixed(64)], [2**32, LARGEST], None),
        ([literal(7), vbr(2), vbr(6), vbr(32)], [LARGEST, 2**62, 2**61 - 1], None),
        ([literal(7), char6, array, char6], list(b".") + list(CHAR6_ALPHABET), None),
        ([literal(7), array, fixed(8)], [], None),
        ([literal(7), fixed(2), array, fixed(64)], [3, LARGEST, 0], None),
        ([literal(7), array, vbr(3)], [0, 3, 4, LARGEST], None),
        ([literal(7), blob], [], b""),
        ([literal(7), vbr(6), blob], [99], bytes(range(256)) + b"x"),
    ],
)
def test_every_form_of_abbreviation(encodings, operands, contents):
    stream = stream_of(Abbreviation(encodings), Record(7, operands, contents, 4), Record(1, [2]))
    data = stream.to_bytes()
    assert Stream.from_bytes(data) == stream
    record = list(ReferenceDecoder(data))[2]
    assert (record.code, record.operands, record.blob) == (7, operands, contents)


def test_block_info_comes_before_a_blocks_own_abbreviations_which_end_with_it():
    info = Block(BLOCKINFO, [Record(SET_BLOCK_ID, [9]), Abbreviation([literal(1), fixed(8)])], 2)
    own = [Abbreviation([literal(2), char6]), Record(1, [200], None, 4), Record(2, [97], None, 5)]
    stream = Stream(b"TEST", [info, Block(9, own), Block(9, [Record(1, [3], None, 4)])])
    assert Stream.from_bytes(stream.to_bytes()) == stream
    stream.blocks[2].items.append(Record(2, [97], None, 5))
    with pytest.raises(FormatError, match="abbreviation 5 cannot hold"):
        stream.to_bytes()


def test_the_writer_picks_an_abbreviation_only_where_it_fits():
    writer = StreamWriter(b"TEST")
    writer.enter(8, 3)
    writer.define(Abbreviation([literal(1), array, char6]))
    writer.define(Abbreviation([literal(1), array, fixed(8)]))
    for operands in (list(b"abc"), list(b"a c"), [256]):
        writer.record(1, operands)
    writer.leave()
    records = Stream.from_bytes(writer.getvalue()).blocks[0].items[2:]
    assert [record.abbreviation for record in records] == [4, 5, 3]


def test_skipping_passes_over_damage_and_a_fork_comes_back_to_the_block():
    data = bytearray(
        stream_of(Block(9, [Record(1, [5])]), Block(10, [Record(2)]), Record(3)).to_bytes()
    )
    # The body of block 10 follows the signature, three headers, and the word of block 9.
    data[4 + 3 * 8 + 4] = 0xFF
    cursor = Cursor(bytes(data))
    cursor.advance()
    cursor.enter()
    assert (cursor.advance(), cursor.block_id) == (BLOCK, 9)
    later = cursor.fork()
    cursor.skip()
    assert [cursor.next_record(), cursor.next_record()] == [3, END]
    later.enter()
    assert (later.advance(), later.operands) == (1, [5])
    with pytest.raises(FormatError, match=r"block 10 at bit 256: abbreviation 15 is not defined"):
        Stream.from_bytes(bytes(data))


def test_skipping_block_info_still_learns_from_it():
    info = Block(BLOCKINFO, [Record(SET_BLOCK_ID, [9]), Abbreviation([literal(1), fixed(8)])], 2)
    cursor = Cursor(Stream(b"TEST", [info, Block(9, [Record(1, [77], None, 4)])]).to_bytes())
    cursor.advance()
    cursor.skip()
    cursor.advance()
    cursor.enter()
    assert (cursor.advance(), cursor.operands) == (1, [77])


def nested(depth):
    block = Block(8)
    for _ in range(depth - 1):
        block = Block(8, [block])
    return Stream(b"TEST", [block]).to_bytes()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (in_block((4, 4)), "abbreviation 4 is not defined"),
        (in_block(*define(0)), "is empty"),
        (in_block(*define(1), (6 << 1, 4)), "unknown encoding 6"),
        (in_block(*define(2), *CODE_7, (4, 4), (1, 5)), "vbr field of 1 bits"),
        (in_block(*define(2), *CODE_7, (6, 4), (4, 4)), "misplaced array"),
        (in_block(*define(3), *CODE_7, (6, 4), (2, 4), (0, 5), (4, 4)), "take no bits"),
        (in_block((3, 4), (1, 6), *[(63, 6)] * 6, (1, 6)), "more than the rest of the file holds"),
        (in_block((3, 4), (1, 6), *[(63, 6)] * 12, (1, 6)), "more than the rest of the file"),
        (in_block((3, 4), (1, 6), *[(63, 6)] * 12, (15, 6)), "more than the rest of the file"),
        (in_block((3, 4), *[(63, 6)] * 14), "longer than 64 bits"),
        (in_block((0, 32), (0, 32)), "does not end at its stated length"),
        (stream_of(Record(1, [2**60])).to_bytes()[:-4], "ends in the middle"),
        (nested(MAX_BLOCK_DEPTH + 1), "nested more than 64 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_both_decoders_refuse(data, message):
    for _, error in by_both(data):
        assert message in error


def test_nesting_up_to_the_limit_is_read():
    assert Stream.from_bytes(nested(MAX_BLOCK_DEPTH)).to_bytes() == nested(MAX_BLOCK_DEPTH)


@pytest.mark.parametrize("name", ["wrapped.bc", "two-modules.bc", "elf-fat-lto.o", "crate.rlib"])
def test_what_llvm_wrote_comes_back_to_the_bit(name):
    (member,) = find_bitcode((FIXTURES / "containers" / name).read_bytes())
    assert Stream.from_bytes(member.bitcode + b"\0\0\n").to_bytes() == member.bitcode + b"\0\0\n"
    fast, reference = by_both(member.bitcode)
    assert fast == reference
    assert fast[1] is None


class RandomStream:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.inherited = {}
        blocks = [self.block_info(), *[self.block(3) for _ in range(self.chance.randint(1, 3))]]
        self.stream = Stream(self.chance.randbytes(4), blocks)

    def number(self, bits=64):
        return self.chance.getrandbits(self.chance.randint(0, bits))

    def encoding(self, takes_bits=False):
        chance = self.chance
        sized = [fixed(chance.randint(1, 64)), vbr(chance.randint(2, 32)), char6]
        return chance.choice(sized if takes_bits else [*sized, literal(self.number()), fixed(0)])

    def abbreviation(self):
        tail = self.chance.choice([[], [blob], [array, self.encoding(takes_bits=True)]])
        return Abbreviation([self.encoding() for _ in range(self.chance.randint(1, 5))] + tail)

    def value(self, encoding):
        if encoding.kind == CHAR6:
            return self.chance.choice(CHAR6_ALPHABET)
        if encoding.kind == LITERAL:
            return encoding.value
        return self.number(encoding.value if encoding.kind == FIXED else 64)

    def record(self, known):
        index = self.chance.randint(-1, len(known) - 1)
        if index < 0:
            return Record(self.number(), [self.number() for _ in range(self.number(3))])
        values, contents = [], None
        encodings = known[index].encodings
        for encoding in encodings:
            if encoding.kind == ARRAY:
                values += [self.value(encodings[-1]) for _ in range(self.number(4))]
                break
            if encoding.kind == BLOB:
                contents = self.chance.randbytes(self.number(4))
            else:
                values.append(self.value(encoding))
        return Record(values[0], values[1:], contents, 4 + index)

    def block_info(self):
        items = []
        for block_id in self.chance.sample([8, 9, 300], 2):
            self.inherited[block_id] = [self.abbreviation() for _ in range(self.number(2))]
            items += [Record(SET_BLOCK_ID, [block_id]), *self.inherited[block_id]]
        return Block(BLOCKINFO, items, 2)

    def block(self, depth):
        block_id = self.chance.choice([8, 9, 300])
        known, items = [*self.inherited.get(block_id, [])], []
        for _ in range(self.chance.randint(0, 10)):
            roll = self.chance.random()
            if roll < 0.25:
                known.append(self.abbreviation())
                items.append(known[-1])
            else:
                items.append(self.block(depth - 1) if roll < 0.4 and depth else self.record(known))
        return Block(block_id, items, self.chance.randint((3 + len(known)).bit_length(), 32))


@pytest.mark.parametrize("seed", range(60))
def test_random_streams(seed):
    stream = RandomStream(seed).stream
    data = stream.to_bytes()
    assert Stream.from_bytes(data) == stream
    fast, (entries, error) = by_both(data)
    assert fast == (entries, error)
    # The reference decoder's fields cover every bit, once and in order.
    position = 32
    for field in [field for entry in entries for field in entry.fields]:
        assert field.position == position
        position += field.width
    assert position == len(data) * 8


@pytest.mark.parametrize("seed", range(60))
def test_the_decoders_agree_on_damaged_streams(seed):
    maker = RandomStream(seed)
    whole = maker.stream.to_bytes()
    for _ in range(4):
        data = bytearray(whole)
        data[maker.chance.randrange(4, len(data))] ^= 1 << maker.chance.randrange(8)
        if maker.chance.random() < 0.3:
            del data[maker.chance.randrange(4, len(data), 4) :]
        (fast, fast_error), (reference, reference_error) = by_both(bytes(data))
        assert fast == reference
        assert (fast_error is None) == (reference_error is None)
