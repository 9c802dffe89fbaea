"""Containers put together byte by byte, and the command run in this process."""

import struct
import zlib
from typing import NamedTuple

from bcio.cli.main import run
from bcio.containers.search import find_bitcode
from bcio.ir.constants import ConstantData
from tests.support import FIXTURES

FOLDER = FIXTURES / "containers"


def fixture(name):
    return (FOLDER / name).read_bytes()


def bare_bitcode():
    """A module that defines `first` and `counter`."""
    return find_bitcode(fixture("elf.o"))[0].bitcode


def grow(module):
    """Add bytes that are in no symbol."""
    text = ConstantData.string(module.context, bytes(range(1, 250)) * 3)
    module.add_global("ballast", text.type, text).linkage = "private"


def ar_member(field, data):
    header = b"%-16s%-12d%-6d%-6d%-8d%-10d`\n" % (field, 0, 0, 0, 644, len(data))
    return header + data + b"\n" * (len(data) % 2)


def ar(*members):
    """An archive with no index, from pairs of a name and contents. BSD's form takes any name."""
    entries = [ar_member(b"#1/%d" % len(name), name + data) for name, data in members]
    return b"!<arch>\n" + b"".join(entries)


def xar_with_table(table, heap=b""):
    packed = zlib.compress(table)
    return struct.pack(">4sHHQQI", b"xar!", 28, 1, len(packed), len(table), 0) + packed + heap


def xar(stored, size, style="x-gzip", copies=1):
    """An archive whose files all have the same stored bytes."""
    file = (
        f"<file><name>m</name><data><offset>0</offset><length>{len(stored)}</length>"
        f'<size>{size}</size><encoding style="application/{style}"/></data></file>'
    )
    return xar_with_table(f"<xar><toc>{file * copies}</toc></xar>".encode(), stored)


class Result(NamedTuple):
    out: str
    err: str


def call(capture, *arguments, status=0):
    """Run the command without the cost of a process. `capture` is pytest's `capsysbinary`."""
    actual = run([str(argument) for argument in arguments])
    result = Result(*[stream.decode() for stream in capture.readouterr()])
    assert actual == status, result.err
    return result
