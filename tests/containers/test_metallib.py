"""Writing Metal libraries. No Metal runtime is at hand, so the fields are checked one by one."""

import hashlib
import re
import struct

import pytest

import bcio
from bcio.containers.rewriting import why_not_writable
from bcio.io.archives import rewrite_members
from tests.containers.building import call, fixture, grow
from tools.build_container_fixtures import metal_library

REFLECTION = b"what the functions take"


def library(*names, range_tag=b"RLST"):
    """With tags of its own, as Apple's have, and a part after the modules."""
    module = fixture("wrapped.bc")
    data = bytearray(metal_library(dict.fromkeys(names, module)))
    start = struct.unpack_from("<Q", data, 72)[0]
    tags = struct.Struct("<4sHQQ4sH16s4s")
    span = (len(data) + tags.size, len(REFLECTION))
    data[start:start] = tags.pack(range_tag, 16, *span, b"UUID", 16, b"u" * 16, b"ENDT")
    for offset in (40, 56, 72):
        struct.pack_into("<Q", data, offset, start + tags.size)
    struct.pack_into("<Q", data, 16, sum(span))
    return bytes(data) + REFLECTION


def values(data, tag, size):
    return re.findall(re.escape(tag + struct.pack("<H", size)) + b"(.{%d})" % size, data, re.S)


def modules_by_the_tags(data):
    start, total = struct.unpack_from("<QQ", data, 72)
    offsets = [start + struct.unpack("<3Q", each)[2] for each in values(data, b"OFFT", 24)]
    sizes = [struct.unpack("<Q", each)[0] for each in values(data, b"MDSZ", 8)]
    assert sum(sizes) == total
    return [data[at : at + size] for at, size in zip(offsets, sizes, strict=True)]


def rewrite(data, transform):
    return rewrite_members(data, "k", transform, bcio.Context)


def test_unchanged_modules_leave_the_library_as_it_was():
    assert rewrite(library("a", "b"), lambda module: None) == library("a", "b")


def test_sizes_offsets_and_hashes_follow_a_changed_module():
    before = library("a", "b", "c")
    after = rewrite(before, lambda module: grow(module) if module.name == "k(b)" else None)
    a, b, c = modules_by_the_tags(after)
    assert a == c == fixture("wrapped.bc")
    assert bcio.load(b).get_global("ballast")
    assert values(after, b"HASH", 32) == [hashlib.sha256(each).digest() for each in (a, b, c)]
    assert struct.unpack_from("<Q", after, 16) == (len(after),)
    offset, size = struct.unpack("<QQ", values(after, b"RLST", 16)[0])
    assert after[offset : offset + size] == REFLECTION
    assert (len(after) - len(before)) % 16 == 0
    assert values(after, b"UUID", 16) != values(before, b"UUID", 16)


def test_a_module_that_does_not_match_its_hash_is_not_read():
    data = library("a", "b").replace(values(library("a"), b"HASH", 32)[0], bytes(32), 1)
    with pytest.raises(bcio.FormatError, match=r"\(a\): the module does not match its hash"):
        bcio.load(data, module="a")
    assert bcio.load(data, module="b").get_function("first")


def test_a_listed_function_cannot_go():
    def rename(module):
        module.get_function("first").name = "other"

    with pytest.raises(bcio.FormatError, match=r"k\(first\): the Metal library lists this"):
        rewrite(library("first"), rename)


def test_a_tag_that_may_hold_offsets_is_not_left_stale():
    assert "cannot renew the tag NEWT" in why_not_writable(library("a", range_tag=b"NEWT"))


@pytest.mark.parametrize(
    ("names", "arguments", "is_library"),
    [
        ("a", ["out.metallib"], True),
        ("a", ["out.bc"], False),
        ("a", ["out.metallib", "--module", "a"], False),
        ("ab", ["out.bc"], True),
        ("ab", ["out.bc", "--module", "b"], False),
    ],
)
def test_when_the_output_is_a_library(capsysbinary, tmp_path, names, arguments, is_library):
    (tmp_path / "in.metallib").write_bytes(library(*names))
    output = tmp_path / arguments[0]
    call(capsysbinary, "opt", tmp_path / "in.metallib", "-o", output, *arguments[1:])
    assert output.read_bytes().startswith(b"MTLB") == is_library
    assert len(bcio.load_all(output)) == (len(names) if is_library else 1)
