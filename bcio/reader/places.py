"""Saying where in a bitstream something went wrong."""

from __future__ import annotations

from bcio.bitstream.cursor import TOP_LEVEL, Cursor
from bcio.errors import BcioError, CancelledError, FormatError, LocatedError


def block_name(block_id: int) -> str:
    from bcio.records.generated.shapes import BLOCKS

    return f"{BLOCKS[block_id][0]} block" if block_id in BLOCKS else f"block {block_id}"


def record_name(block_id: int, code: int) -> str:
    from bcio.records.generated.shapes import RECORDS

    shapes = RECORDS.get((block_id, code))
    return shapes[0][0] if shapes else f"record {code}"


def located(error: BcioError, block_id: int, code: int, position: int) -> BcioError:
    """`error` as a fault of the file, with its place, unless it has one already."""
    if isinstance(error, (LocatedError, CancelledError)):
        return error
    block = "top level" if block_id == TOP_LEVEL else block_name(block_id)
    entry = record_name(block_id, code) if code >= 0 else "entry"
    return LocatedError(f"{block}: {entry} at bit {position}: {error}")


def located_at(error: BcioError, cursor: Cursor) -> BcioError:
    return located(error, cursor.current_block, cursor.code, cursor.start)


def unknown_record() -> FormatError:
    return FormatError("bcio knows no such record; it may be from a newer LLVM")
