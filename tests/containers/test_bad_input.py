"""Damaged and hostile containers end in a message."""

import contextlib
import random
import struct
import zlib

import pytest

import bcio
from bcio.containers.archive import Rewritten
from bcio.containers.members import NoBitcodeError
from bcio.containers.rewriting import ContainerRewriter
from bcio.containers.search import MAX_NESTING, Place, find_bitcode
from bcio.errors import BcioError, FormatError
from bcio.io.archives import rewrite_members
from tests.containers.building import (
    FOLDER,
    ar,
    ar_member,
    bare_bitcode,
    fixture,
    xar,
    xar_with_table,
)
from tools.mutants import places_outside_bitcode

SOURCES = (".c", ".rs", ".hip")
CONTAINERS = sorted(path.name for path in FOLDER.iterdir() if path.suffix not in SOURCES)
EXTREMES = (b"\0\0\0\0", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\1\0\0\0", b"9999", b"/0  ")


def nested(depth):
    data = bare_bitcode()
    for _ in range(depth):
        data = ar((b"a", data))
    return data


def overlapping_slices(depth):
    """Each level has 40 slices, and all of them are the next level."""
    data = bytes(4096)
    for _ in range(depth):
        table = struct.pack(">5I", 7, 3, 8 + 40 * 20, len(data), 0) * 40
        data = b"\xca\xfe\xba\xbe\0\0\0\x28" + table + data
    return data


def patched(name, offset, new):
    data = fixture(name)
    return data[:offset] + new + data[offset + len(new) :]


ZEROS = zlib.compress(bytes(1 << 22))
ENTITIES = b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><xar>&b;</xar>'


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (nested(MAX_NESTING + 1), "nested more than 8 deep"),
        (overlapping_slices(7), "unfolds to more than 64 times its size"),
        (xar(ZEROS, 1 << 40), "unfolds to more than"),
        (xar(ZEROS, 1 << 22, copies=1000), "unfolds to more than"),
        (xar(ZEROS, 100), "does not expand to the 100 bytes"),
        (xar(b"junk", 100), "not valid zlib data"),
        (xar(b"junk", 100, "x-bzip2"), "not valid bzip2 data"),
        (xar(b"junk" * 9, 100, "x-xz"), "not valid lzma data"),
        (xar(b"junk", 100, "x-other"), "unknown encoding"),
        (xar(b"junk", "9" * 5000), "no valid <size>"),
        (xar_with_table(ENTITIES), "not plain XML"),
        (xar_with_table(ENTITIES.decode().encode("utf-16")), "not plain XML"),
        (xar_with_table(b"<a>" * 2_000_000), "unfolds to more than"),
        (xar_with_table(b"<xar>"), "not valid XML"),
        (ar((b"a", b"x" * 20))[:-9], "a member lies past the end"),
        (ar((b"n" * 5000, b"")), "name is longer than 4096 bytes"),
        (ar() + ar_member(b"/7", b""), "long names has none at 7"),
        (ar() + ar_member(b"#1/9", b"ab"), "shorter than its own name"),
        (ar() + b"x" * 60, "header at 8 is damaged"),
        (patched("wrapped.bc", 12, b"\xff" * 4), "the wrapper declares 4294967295 bytes"),
        (patched("wrapped.bc", 8, bytes(8)), "inside its own header"),
        (patched("elf.o", 60, b"\xff\x7f"), "the section table lies past the end"),
        (patched("macho.o", 16, b"\xff" * 4), "load command"),
        (patched("coff.obj", 2, b"\xff\xff"), "the section table lies past the end"),
        (patched("wasm.o", 9, b"\xff" * 5), "the number at 9 does not end"),
        (patched("kernels.metallib", 88, b"\xff" * 4), "a function's tag lies past the end"),
        (patched("offload-bundle.bc", 24, b"\xff" * 4), "lies past the end"),
        (fixture("offload-bundle.bc") + b"junk", "no offload bundle begins at"),
        (patched("offload-compressed.bc", 4, b"\4"), "header of version 4"),
        (patched("offload-compressed.bc", 6, b"\2"), "unknown method 2"),
        (patched("offload-compressed.bc", 24, b"1234"), "does not match its hash"),
        (patched("offload-compressed.bc", 32, b"1234"), "not valid zstd data"),
        (patched("offload-compressed.bc", 20, b"\1"), "unfolds to more than"),
        (b"\x10\xff\x10\xad\3\0\0\0\x20" + bytes(23), "of version 3"),
        (fixture("elf.o").replace(b"BC\xc0\xde", b"\1\2\3\4"), "section .llvmbc holds no bitcode"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused(data, message):
    with pytest.raises(FormatError, match=message) as caught:
        find_bitcode(data)
    assert not isinstance(caught.value, NoBitcodeError)


def test_nesting_up_to_the_limit_is_read():
    assert find_bitcode(nested(MAX_NESTING))[0].path == ("a",) * MAX_NESTING


def test_a_message_names_the_member_and_escapes_it():
    data = ar((b"inner.a", ar((b"\x1b[2J\xff.o", fixture("elf.o")[:100]))))
    with pytest.raises(FormatError, match=r"^lib\.a\(inner\.a\)\(\\1B\[2J\\FF\.o\): a section"):
        find_bitcode(data, "lib.a")


def test_an_index_that_points_at_no_member_is_not_carried_over():
    data = patched("gnu.a", 8 + 60 + 4, b"\0\0\0\3")
    with pytest.raises(FormatError, match=r"^lib\.a: the index puts \w+ at 3"):
        rewrite_members(data, "lib.a", lambda module: None, bcio.Context)


def mutated(whole, chance, places):
    data = bytearray(whole)
    for _ in range(chance.randint(1, 4)):
        at = chance.choice(places)
        new = chance.choice([bytes([data[at] ^ 1 << chance.randrange(8)]), chance.choice(EXTREMES)])
        data[at : at + len(new)] = new
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)


def open_and_rewrite(data):
    """Whether bitcode was found. Any exception but bcio's own is a failure."""
    for change in (lambda old: old[:-8], lambda old: old + b"1234"):
        rewriter = ContainerRewriter(
            lambda old, members, new=change: Rewritten(new(old), [b"name"])
        )
        with contextlib.suppress(BcioError):
            rewriter.rewrite(data, Place(""))
    try:
        return bool(find_bitcode(data))
    except BcioError:
        return False


@pytest.mark.parametrize("name", CONTAINERS)
def test_seeded_mutation(name):
    whole, chance = fixture(name), random.Random(name)
    places = places_outside_bitcode(whole)
    opened = [open_and_rewrite(mutated(whole, chance, places)) for _ in range(80)]
    assert not all(opened)
