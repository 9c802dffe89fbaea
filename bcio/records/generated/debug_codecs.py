"""Codecs for debug-info nodes. Generated from `schemas/`: do not edit."""

# build: optimise

from collections.abc import Callable
from typing import Final

from bcio.records.runtime import from_wide, to_wide, too_short

# A node's operands, its scalars, and which layout the record has (-1 if unknown).
# An operand is an id + 1, zero for null, or the complement of a number that is inline.
# Operands past the end of the layout follow the scalars.
Decoded = tuple[list[int], tuple[int, ...], int]
Encoder = Callable[[bool, list[int], tuple[int, ...], int], list[int]]


def decode_location(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 5:
            raise too_short(ops, "inlinedAt")
        refs = [ops[3] + 1, ops[4]]
        scalars = (
            ops[1],
            ops[2],
            (ops[5] if count > 5 else 0),
            (ops[6] if count > 6 else 0),
            (ops[7] if count > 7 else 0),
        )
        if count > 8:
            scalars += tuple(ops[8:])
        return refs, scalars, 0
    return [], (), -1


def encode_location(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    ops = [int(distinct), scalars[0], scalars[1], refs[0] - 1, refs[1]]
    if version >= 800:
        ops.append(scalars[2])
    if version >= 2100:
        ops.append(scalars[3])
    if version >= 2100:
        ops.append(scalars[4])
    return ops


def decode_generic_debug(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 4:
            raise too_short(ops, "header")
        refs = [ops[3], *ops[4:]]
        scalars = (
            ops[1],
            ops[2],
        )
        return refs, scalars, 0
    return [], (), -1


def encode_generic_debug(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    ops = [int(distinct), scalars[0], scalars[1], refs[0]]
    ops += refs[1:]
    return ops


def decode_subrange(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 5:
        if count < 5:
            raise too_short(ops, "stride")
        refs = [ops[1], ops[2], ops[3], ops[4]]
        scalars = ()
        if count > 5:
            scalars += tuple(ops[5:])
        return refs, scalars, 0
    if ops[0] | 1 == 3:
        if count < 3:
            raise too_short(ops, "lowerBound")
        refs = [ops[1], (~(((ops[2] >> 1) ^ -(ops[2] & 1)) % 2**64) if ops[2] else 0), 0, 0]
        scalars = ()
        if count > 3:
            scalars += tuple(ops[3:])
        return refs, scalars, 1
    if ops[0] | 1 == 1:
        if count < 3:
            raise too_short(ops, "lowerBound")
        refs = [~(ops[1]), (~(((ops[2] >> 1) ^ -(ops[2] & 1)) % 2**64) if ops[2] else 0), 0, 0]
        scalars = ()
        if count > 3:
            scalars += tuple(ops[3:])
        return refs, scalars, 2
    return [], (), -1


def encode_subrange(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 1100:
        return [int(distinct) | 4, refs[0], refs[1], refs[2], refs[3]]
    if version >= 700:
        return [
            int(distinct) | 2,
            refs[0],
            (((~refs[1] if refs[1] else 0) << 1) ^ -((~refs[1] if refs[1] else 0) >> 63)) % 2**64,
        ]
    return [
        int(distinct),
        (~refs[0] if refs[0] else 0),
        (((~refs[1] if refs[1] else 0) << 1) ^ -((~refs[1] if refs[1] else 0) >> 63)) % 2**64,
    ]


def decode_enumerator(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 3 == 7:
        if count < 4:
            raise too_short(ops, "value")
        value = to_wide(ops[3:])
        at = count
        refs = [ops[2]]
        scalars = (
            ops[0] >> 1 & 0x1,
            ops[1],
            value,
        )
        if count > at:
            scalars += tuple(ops[at:])
        return refs, scalars, 0
    if ops[0] | 3 == 3:
        if count < 3:
            raise too_short(ops, "name")
        refs = [ops[2]]
        scalars = (
            ops[0] >> 1 & 0x1,
            64,
            ((ops[1] >> 1) ^ -(ops[1] & 1)) % 2**64,
        )
        if count > 3:
            scalars += tuple(ops[3:])
        return refs, scalars, 1
    return [], (), -1


def encode_enumerator(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 1100:
        ops = [int(distinct) | scalars[0] << 1 | 4, scalars[1], refs[0]]
        words = from_wide(scalars[2])
        ops += words
        return ops
    return [
        int(distinct) | scalars[0] << 1,
        ((scalars[2] << 1) ^ -(scalars[2] >> 63)) % 2**64,
        refs[0],
    ]


def decode_basic_type(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 3:
        if count < 8:
            raise too_short(ops, "num_extra_inhabitants")
        refs = [(ops[9] if count > 9 else 0), (ops[11] if count > 11 else 0), ops[2], ops[3]]
        scalars = (
            ops[1],
            ops[4],
            ops[5],
            ops[6],
            ops[7],
            (ops[8] if count > 8 else 0),
            (ops[10] if count > 10 else 0),
        )
        if count > 12:
            scalars += tuple(ops[12:])
        return refs, scalars, 0
    if ops[0] | 1 == 1:
        if count < 6:
            raise too_short(ops, "encoding")
        refs = [
            (ops[9] if count > 9 else 0),
            (ops[11] if count > 11 else 0),
            ops[2],
            (~(ops[3]) if ops[3] else 0),
        ]
        scalars = (
            ops[1],
            ops[4],
            ops[5],
            (ops[6] if count > 6 else 0),
            (ops[7] if count > 7 else 0),
            (ops[8] if count > 8 else 0),
            (ops[10] if count > 10 else 0),
        )
        if count > 12:
            scalars += tuple(ops[12:])
        return refs, scalars, 1
    return [], (), -1


def encode_basic_type(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 2100:
        ops = [
            int(distinct) | 2,
            scalars[0],
            refs[2],
            refs[3],
            scalars[1],
            scalars[2],
            scalars[3],
            scalars[4],
        ]
        if version >= 2200:
            ops.append(scalars[5])
        if version >= 2300:
            ops.append(refs[0])
        if version >= 2300:
            ops.append(scalars[6])
        if version >= 2300:
            ops.append(refs[1])
        return ops
    ops = [int(distinct), scalars[0], refs[2], (~refs[3] if refs[3] else 0), scalars[1], scalars[2]]
    if version >= 800:
        ops.append(scalars[3])
    if version >= 2000:
        ops.append(scalars[4])
    if version >= 2200:
        ops.append(scalars[5])
    if version >= 2300:
        ops.append(refs[0])
    if version >= 2300:
        ops.append(scalars[6])
    if version >= 2300:
        ops.append(refs[1])
    return ops


def decode_file(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 3:
            raise too_short(ops, "directory")
        refs = [ops[1], ops[2], (ops[4] if count > 4 else 0), (ops[5] if count > 5 else 0)]
        scalars = ((ops[3] if count > 3 else 0),)
        if count > 6:
            scalars += tuple(ops[6:])
        return refs, scalars, 0
    return [], (), -1


def encode_file(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    ops = [int(distinct), refs[0], refs[1]]
    if version >= 400:
        ops.append(scalars[0])
    if version >= 400:
        ops.append(refs[2])
    if version >= 700 and refs[3] != 0:
        ops.append(refs[3])
    return ops


def decode_derived_type(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 3:
        if count < 15:
            raise too_short(ops, "ptrauth")
        refs = [ops[3], ops[5], ops[2], ops[7], ops[9], ops[6], ops[11], ops[13]]
        scalars = (
            ops[1],
            ops[4],
            ops[8],
            ops[10],
            ops[12] - 1,
            ops[14] >> 0 & 0xF,
            ops[14] >> 4 & 0x1,
            ops[14] >> 5 & 0xFFFF,
            ops[14] >> 21 & 0x1,
            ops[14] >> 22 & 0x1,
        )
        if count > 15:
            scalars += tuple(ops[15:])
        return refs, scalars, 0
    if ops[0] | 1 == 1:
        if count < 12:
            raise too_short(ops, "extraData")
        refs = [
            ops[3],
            ops[5],
            ops[2],
            (~(ops[7]) if ops[7] else 0),
            (~(ops[9]) if ops[9] else 0),
            ops[6],
            ops[11],
            (ops[13] if count > 13 else 0),
        ]
        scalars = (
            ops[1],
            ops[4],
            ops[8],
            ops[10],
            (ops[12] - 1 if count > 12 else -1),
            (ops[14] if count > 14 else 0) >> 0 & 0xF,
            (ops[14] if count > 14 else 0) >> 4 & 0x1,
            (ops[14] if count > 14 else 0) >> 5 & 0xFFFF,
            (ops[14] if count > 14 else 0) >> 21 & 0x1,
            (ops[14] if count > 14 else 0) >> 22 & 0x1,
        )
        if count > 15:
            scalars += tuple(ops[15:])
        return refs, scalars, 1
    return [], (), -1


def encode_derived_type(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 2100:
        return [
            int(distinct) | 2,
            scalars[0],
            refs[2],
            refs[0],
            scalars[1],
            refs[1],
            refs[5],
            refs[3],
            scalars[2],
            refs[4],
            scalars[3],
            refs[6],
            scalars[4] + 1,
            refs[7],
            scalars[5] << 0
            | scalars[6] << 4
            | scalars[7] << 5
            | scalars[8] << 21
            | scalars[9] << 22,
        ]
    ops = [
        int(distinct),
        scalars[0],
        refs[2],
        refs[0],
        scalars[1],
        refs[1],
        refs[5],
        (~refs[3] if refs[3] else 0),
        scalars[2],
        (~refs[4] if refs[4] else 0),
        scalars[3],
        refs[6],
    ]
    if version >= 500:
        ops.append(scalars[4] + 1)
    if version >= 1400:
        ops.append(refs[7])
    if version >= 1900:
        ops.append(
            scalars[5] << 0
            | scalars[6] << 4
            | scalars[7] << 5
            | scalars[8] << 21
            | scalars[9] << 22
        )
    return ops


def decode_composite_type(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 7:
        if count < 26:
            raise too_short(ops, "bitStride")
        refs = [
            ops[3],
            ops[5],
            ops[2],
            ops[7],
            ops[9],
            ops[6],
            ops[11],
            ops[13],
            ops[14],
            ops[15],
            ops[16],
            ops[17],
            ops[18],
            ops[19],
            ops[20],
            ops[21],
            ops[23],
            ops[25],
        ]
        scalars = (
            ops[1],
            ops[4],
            ops[8],
            ops[10],
            ops[12],
            ops[22],
            (ops[24] + 1) % 2**32 - 1,
        )
        if count > 26:
            scalars += tuple(ops[26:])
        return refs, scalars, 0
    if ops[0] | 1 == 3:
        if count < 16:
            raise too_short(ops, "identifier")
        refs = [
            ops[3],
            ops[5],
            ops[2],
            (~(ops[7]) if ops[7] else 0),
            (~(ops[9]) if ops[9] else 0),
            ops[6],
            ops[11],
            ops[13],
            ops[14],
            ops[15],
            (ops[16] if count > 16 else 0),
            (ops[17] if count > 17 else 0),
            (ops[18] if count > 18 else 0),
            (ops[19] if count > 19 else 0),
            (ops[20] if count > 20 else 0),
            (ops[21] if count > 21 else 0),
            (ops[23] if count > 23 else 0),
            (ops[25] if count > 25 else 0),
        ]
        scalars = (
            ops[1],
            ops[4],
            ops[8],
            ops[10],
            ops[12],
            (ops[22] if count > 22 else 0),
            ((ops[24] + 1) % 2**32 - 1 if count > 24 else -1),
        )
        if count > 26:
            scalars += tuple(ops[26:])
        return refs, scalars, 1
    if ops[0] | 1 == 1:
        if count < 16:
            raise too_short(ops, "identifier")
        refs = [
            ops[3],
            ops[5],
            ops[2],
            (~(ops[7]) if ops[7] else 0),
            (~(ops[9]) if ops[9] else 0),
            ops[6],
            ops[11],
            ops[13],
            ops[14],
            ops[15],
            (ops[16] if count > 16 else 0),
            (ops[17] if count > 17 else 0),
            (ops[18] if count > 18 else 0),
            (ops[19] if count > 19 else 0),
            (ops[20] if count > 20 else 0),
            (ops[21] if count > 21 else 0),
            (ops[23] if count > 23 else 0),
            (ops[25] if count > 25 else 0),
        ]
        scalars = (
            ops[1],
            ops[4],
            ops[8],
            ops[10],
            ops[12],
            (ops[22] if count > 22 else 0),
            ((ops[24] + 1) % 2**32 - 1 if count > 24 else -1),
        )
        if count > 26:
            scalars += tuple(ops[26:])
        return refs, scalars, 2
    return [], (), -1


def encode_composite_type(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 2100:
        return [
            int(distinct) | 6,
            scalars[0],
            refs[2],
            refs[0],
            scalars[1],
            refs[1],
            refs[5],
            refs[3],
            scalars[2],
            refs[4],
            scalars[3],
            refs[6],
            scalars[4],
            refs[7],
            refs[8],
            refs[9],
            refs[10],
            refs[11],
            refs[12],
            refs[13],
            refs[14],
            refs[15],
            scalars[5],
            refs[16],
            scalars[6] % 2**32,
            refs[17],
        ]
    if version >= 309:
        ops = [
            int(distinct) | 2,
            scalars[0],
            refs[2],
            refs[0],
            scalars[1],
            refs[1],
            refs[5],
            (~refs[3] if refs[3] else 0),
            scalars[2],
            (~refs[4] if refs[4] else 0),
            scalars[3],
            refs[6],
            scalars[4],
            refs[7],
            refs[8],
            refs[9],
        ]
        if version >= 700:
            ops.append(refs[10])
        if version >= 1100:
            ops.append(refs[11])
        if version >= 1200:
            ops.append(refs[12])
        if version >= 1200:
            ops.append(refs[13])
        if version >= 1200:
            ops.append(refs[14])
        if version >= 1400:
            ops.append(refs[15])
        if version >= 2000:
            ops.append(scalars[5])
        if version >= 2000:
            ops.append(refs[16])
        if version >= 2100:
            ops.append(scalars[6] % 2**32)
        if version >= 2100:
            ops.append(refs[17])
        return ops
    ops = [
        int(distinct),
        scalars[0],
        refs[2],
        refs[0],
        scalars[1],
        refs[1],
        refs[5],
        (~refs[3] if refs[3] else 0),
        scalars[2],
        (~refs[4] if refs[4] else 0),
        scalars[3],
        refs[6],
        scalars[4],
        refs[7],
        refs[8],
        refs[9],
    ]
    if version >= 700:
        ops.append(refs[10])
    if version >= 1100:
        ops.append(refs[11])
    if version >= 1200:
        ops.append(refs[12])
    if version >= 1200:
        ops.append(refs[13])
    if version >= 1200:
        ops.append(refs[14])
    if version >= 1400:
        ops.append(refs[15])
    if version >= 2000:
        ops.append(scalars[5])
    if version >= 2000:
        ops.append(refs[16])
    if version >= 2100:
        ops.append(scalars[6] % 2**32)
    if version >= 2100:
        ops.append(refs[17])
    return ops


def decode_subroutine_type(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 3:
        if count < 3:
            raise too_short(ops, "types")
        refs = [ops[2]]
        scalars = (
            ops[1],
            (ops[3] if count > 3 else 0),
        )
        if count > 4:
            scalars += tuple(ops[4:])
        return refs, scalars, 0
    if ops[0] | 1 == 1:
        if count < 3:
            raise too_short(ops, "types")
        refs = [ops[2]]
        scalars = (
            ops[1],
            0,
        )
        if count > 3:
            scalars += tuple(ops[3:])
        return refs, scalars, 1
    return [], (), -1


def encode_subroutine_type(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 309:
        return [int(distinct) | 2, scalars[0], refs[0], scalars[1]]
    return [int(distinct), scalars[0], refs[0]]


def decode_compile_unit(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 14:
            raise too_short(ops, "imports")
        refs = [
            ops[2],
            ops[3],
            ops[5],
            ops[7],
            ops[9],
            ops[10],
            ops[11],
            ops[12],
            ops[13],
            (ops[15] if count > 15 else 0),
            (ops[20] if count > 20 else 0),
            (ops[21] if count > 21 else 0),
        ]
        scalars = (
            ops[1] >> 0 & 0xFFFFFFFF,
            ops[1] >> 63 & 0x1,
            ops[4],
            ops[6],
            ops[8],
            (ops[14] if count > 14 else 0),
            (ops[16] if count > 16 else 1),
            (ops[17] if count > 17 else 0),
            (ops[18] if count > 18 else 0),
            (ops[19] if count > 19 else 0),
            (ops[22] if count > 22 else 0),
            (ops[23] if count > 23 else 0),
        )
        if count > 24:
            scalars += tuple(ops[24:])
        return refs, scalars, 0
    return [], (), -1


def encode_compile_unit(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    ops = [
        int(distinct),
        scalars[0] << 0 | scalars[1] << 63,
        refs[0],
        refs[1],
        scalars[2],
        refs[2],
        scalars[3],
        refs[3],
        scalars[4],
        refs[4],
        refs[5],
        refs[6],
        refs[7],
        refs[8],
        scalars[5],
    ]
    if version >= 308:
        ops.append(refs[9])
    if version >= 400:
        ops.append(scalars[6])
    if version >= 500:
        ops.append(scalars[7])
    if version >= 600:
        ops.append(scalars[8])
    if version >= 1100:
        ops.append(scalars[9])
    if version >= 1100:
        ops.append(refs[10])
    if version >= 1100:
        ops.append(refs[11])
    if version >= 2200:
        ops.append(scalars[10])
    if version >= 2300:
        ops.append(scalars[11])
    return ops


def decode_subprogram(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 7:
        if count < 16:
            raise too_short(ops, "retainedNodes")
        refs = [
            ops[4],
            ops[1],
            ops[2],
            ops[3],
            ops[6],
            ops[12],
            ops[14],
            ops[15],
            ops[8],
            ops[13],
            (ops[17] if count > 17 else 0),
            (ops[18] if count > 18 else 0),
            (ops[19] if count > 19 else 0),
            0,
        ]
        scalars = (
            ops[5],
            ops[7],
            ops[9],
            ops[10],
            ops[11],
            ((ops[16] + 2**31) % 2**32 - 2**31 if count > 16 else 0),
            (ops[20] if count > 20 else 0),
            0,
            0,
            0,
            0,
        )
        if count > 21:
            scalars += tuple(ops[21:])
        return refs, scalars, 0
    if ops[0] | 1 == 3:
        if count < 19:
            raise too_short(ops, "retainedNodes")
        refs = [
            ops[4],
            ops[1],
            ops[2],
            ops[3],
            ops[6],
            ops[15],
            ops[17],
            ops[18],
            ops[10],
            ops[16],
            (ops[20] if count > 20 else 0),
            0,
            0,
            0,
        ]
        scalars = (
            ops[5],
            ops[9],
            0,
            ops[12],
            ops[13],
            ((ops[19] + 2**31) % 2**32 - 2**31 if count > 19 else 0),
            0,
            ops[7],
            ops[8],
            ops[11],
            ops[14],
        )
        if count > 21:
            scalars += tuple(ops[21:])
        return refs, scalars, 1
    if ops[0] | 1 == 1 and count >= 19:
        if count < 19:
            raise too_short(ops, "retainedNodes")
        refs = [
            ops[4],
            ops[1],
            ops[2],
            ops[3],
            ops[6],
            0,
            ops[17],
            ops[18],
            ops[10],
            ops[16],
            0,
            0,
            0,
            ops[15],
        ]
        scalars = (
            ops[5],
            ops[9],
            0,
            ops[12],
            ops[13],
            0,
            0,
            ops[7],
            ops[8],
            ops[11],
            ops[14],
        )
        if count > 19:
            scalars += tuple(ops[19:])
        return refs, scalars, 2
    if ops[0] | 1 == 1:
        if count < 18:
            raise too_short(ops, "retainedNodes")
        refs = [
            ops[4],
            ops[1],
            ops[2],
            ops[3],
            ops[6],
            0,
            ops[16],
            ops[17],
            ops[10],
            ops[15],
            0,
            0,
            0,
            0,
        ]
        scalars = (
            ops[5],
            ops[9],
            0,
            ops[12],
            ops[13],
            0,
            0,
            ops[7],
            ops[8],
            ops[11],
            ops[14],
        )
        if count > 18:
            scalars += tuple(ops[18:])
        return refs, scalars, 3
    return [], (), -1


def encode_subprogram(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 800:
        ops = [
            int(distinct) | 6,
            refs[1],
            refs[2],
            refs[3],
            refs[0],
            scalars[0],
            refs[4],
            scalars[1],
            refs[8],
            scalars[2],
            scalars[3],
            scalars[4],
            refs[5],
            refs[9],
            refs[6],
            refs[7],
            scalars[5] % 2**64,
            refs[10],
        ]
        if version >= 1400:
            ops.append(refs[11])
        if version >= 1500:
            ops.append(refs[12])
        if version >= 2100:
            ops.append(scalars[6])
        return ops
    if version >= 309:
        ops = [
            int(distinct) | 2,
            refs[1],
            refs[2],
            refs[3],
            refs[0],
            scalars[0],
            refs[4],
            scalars[7],
            scalars[8],
            scalars[1],
            refs[8],
            scalars[9],
            scalars[3],
            scalars[4],
            scalars[10],
            refs[5],
            refs[9],
            refs[6],
            refs[7],
            scalars[5] % 2**64,
        ]
        if version >= 500:
            ops.append(refs[10])
        return ops
    if version >= 308:
        return [
            int(distinct),
            refs[1],
            refs[2],
            refs[3],
            refs[0],
            scalars[0],
            refs[4],
            scalars[7],
            scalars[8],
            scalars[1],
            refs[8],
            scalars[9],
            scalars[3],
            scalars[4],
            scalars[10],
            refs[9],
            refs[6],
            refs[7],
        ]
    return [
        int(distinct),
        refs[1],
        refs[2],
        refs[3],
        refs[0],
        scalars[0],
        refs[4],
        scalars[7],
        scalars[8],
        scalars[1],
        refs[8],
        scalars[9],
        scalars[3],
        scalars[4],
        scalars[10],
        refs[13],
        refs[9],
        refs[6],
        refs[7],
    ]


def decode_lexical_block(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 5:
            raise too_short(ops, "column")
        refs = [ops[2], ops[1]]
        scalars = (
            ops[3],
            ops[4],
        )
        if count > 5:
            scalars += tuple(ops[5:])
        return refs, scalars, 0
    return [], (), -1


def encode_lexical_block(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct), refs[1], refs[0], scalars[0], scalars[1]]


def decode_lexical_block_file(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 4:
            raise too_short(ops, "discriminator")
        refs = [ops[2], ops[1]]
        scalars = (ops[3],)
        if count > 4:
            scalars += tuple(ops[4:])
        return refs, scalars, 0
    return [], (), -1


def encode_lexical_block_file(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct), refs[1], refs[0], scalars[0]]


def decode_namespace(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 3 == 3 and count >= 5:
        if count < 5:
            raise too_short(ops, "line")
        refs = [ops[2], ops[1], ops[3]]
        scalars = (
            ops[0] >> 1 & 0x1,
            ops[4],
        )
        if count > 5:
            scalars += tuple(ops[5:])
        return refs, scalars, 0
    if ops[0] | 3 == 3:
        if count < 3:
            raise too_short(ops, "name")
        refs = [0, ops[1], ops[2]]
        scalars = (
            ops[0] >> 1 & 0x1,
            0,
        )
        if count > 3:
            scalars += tuple(ops[3:])
        return refs, scalars, 1
    return [], (), -1


def encode_namespace(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 500:
        return [int(distinct) | scalars[0] << 1, refs[1], refs[2]]
    return [int(distinct) | scalars[0] << 1, refs[1], refs[0], refs[2], scalars[1]]


def decode_template_type(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 3:
            raise too_short(ops, "type")
        refs = [ops[1], ops[2]]
        scalars = ((ops[3] if count > 3 else 0),)
        if count > 4:
            scalars += tuple(ops[4:])
        return refs, scalars, 0
    return [], (), -1


def encode_template_type(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    ops = [int(distinct), refs[0], refs[1]]
    if version >= 1100:
        ops.append(scalars[0])
    return ops


def decode_template_value(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1 and count >= 6:
        if count < 6:
            raise too_short(ops, "value")
        refs = [ops[2], ops[3], ops[5]]
        scalars = (
            ops[1],
            ops[4],
        )
        if count > 6:
            scalars += tuple(ops[6:])
        return refs, scalars, 0
    if ops[0] | 1 == 1:
        if count < 5:
            raise too_short(ops, "value")
        refs = [ops[2], ops[3], ops[4]]
        scalars = (
            ops[1],
            0,
        )
        if count > 5:
            scalars += tuple(ops[5:])
        return refs, scalars, 1
    return [], (), -1


def encode_template_value(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 1100:
        return [int(distinct), scalars[0], refs[0], refs[1], scalars[1], refs[2]]
    return [int(distinct), scalars[0], refs[0], refs[1], refs[2]]


def decode_global_var(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 5:
        if count < 12:
            raise too_short(ops, "align")
        refs = [
            ops[1],
            ops[2],
            ops[4],
            ops[6],
            ops[3],
            0,
            ops[9],
            ops[10],
            (ops[12] if count > 12 else 0),
        ]
        scalars = (
            ops[5],
            ops[7],
            ops[8],
            ops[11],
            0,
        )
        if count > 13:
            scalars += tuple(ops[13:])
        return refs, scalars, 0
    if ops[0] | 1 == 3:
        if count < 12:
            raise too_short(ops, "align")
        refs = [ops[1], ops[2], ops[4], ops[6], ops[3], 0, ops[10], 0, 0]
        scalars = (
            ops[5],
            ops[7],
            ops[8],
            ops[11],
            ops[9],
        )
        if count > 12:
            scalars += tuple(ops[12:])
        return refs, scalars, 1
    if ops[0] | 1 == 1:
        if count < 11:
            raise too_short(ops, "declaration")
        refs = [ops[1], ops[2], ops[4], ops[6], ops[3], ops[9], ops[10], 0, 0]
        scalars = (
            ops[5],
            ops[7],
            ops[8],
            0,
            0,
        )
        if count > 11:
            scalars += tuple(ops[11:])
        return refs, scalars, 2
    return [], (), -1


def encode_global_var(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 800:
        ops = [
            int(distinct) | 4,
            refs[0],
            refs[1],
            refs[4],
            refs[2],
            scalars[0],
            refs[3],
            scalars[1],
            scalars[2],
            refs[6],
            refs[7],
            scalars[3],
        ]
        if version >= 1400:
            ops.append(refs[8])
        return ops
    if version >= 400:
        return [
            int(distinct) | 2,
            refs[0],
            refs[1],
            refs[4],
            refs[2],
            scalars[0],
            refs[3],
            scalars[1],
            scalars[2],
            scalars[4],
            refs[6],
            scalars[3],
        ]
    return [
        int(distinct),
        refs[0],
        refs[1],
        refs[4],
        refs[2],
        scalars[0],
        refs[3],
        scalars[1],
        scalars[2],
        refs[5],
        refs[6],
    ]


def decode_local_var(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 3:
        if count < 9:
            raise too_short(ops, "align")
        refs = [ops[1], ops[2], ops[3], ops[5], (ops[9] if count > 9 else 0)]
        scalars = (
            ops[4],
            ops[6],
            ops[7],
            ops[8],
            0,
        )
        if count > 10:
            scalars += tuple(ops[10:])
        return refs, scalars, 0
    if ops[0] | 1 == 1 and count >= 9:
        if count < 9:
            raise too_short(ops, "flags")
        refs = [ops[2], ops[3], ops[4], ops[6], 0]
        scalars = (
            ops[5],
            ops[7],
            ops[8],
            0,
            ops[1],
        )
        if count > 9:
            scalars += tuple(ops[9:])
        return refs, scalars, 1
    if ops[0] | 1 == 1:
        if count < 8:
            raise too_short(ops, "flags")
        refs = [ops[1], ops[2], ops[3], ops[5], 0]
        scalars = (
            ops[4],
            ops[6],
            ops[7],
            0,
            0,
        )
        if count > 8:
            scalars += tuple(ops[8:])
        return refs, scalars, 2
    return [], (), -1


def encode_local_var(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 400:
        ops = [
            int(distinct) | 2,
            refs[0],
            refs[1],
            refs[2],
            scalars[0],
            refs[3],
            scalars[1],
            scalars[2],
            scalars[3],
        ]
        if version >= 1400:
            ops.append(refs[4])
        return ops
    if version >= 308:
        return [
            int(distinct),
            refs[0],
            refs[1],
            refs[2],
            scalars[0],
            refs[3],
            scalars[1],
            scalars[2],
        ]
    return [
        int(distinct),
        scalars[4],
        refs[0],
        refs[1],
        refs[2],
        scalars[0],
        refs[3],
        scalars[1],
        scalars[2],
    ]


def decode_expression(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 7:
        if count < 1:
            raise too_short(ops, "head")
        refs = []
        scalars = (*ops[1:],)
        return refs, scalars, 0
    if ops[0] | 1 == 3:
        if count < 1:
            raise too_short(ops, "head")
        refs = []
        scalars = (*ops[1:],)
        return refs, scalars, 1
    if ops[0] | 1 == 1:
        if count < 1:
            raise too_short(ops, "head")
        refs = []
        scalars = (*ops[1:],)
        return refs, scalars, 2
    return [], (), -1


def encode_expression(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 500:
        ops = [int(distinct) | 6]
        ops += scalars[0:]
        return ops
    if version >= 400:
        ops = [int(distinct) | 2]
        ops += scalars[0:]
        return ops
    ops = [int(distinct)]
    ops += scalars[0:]
    return ops


def decode_objc_property(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 8:
            raise too_short(ops, "type")
        refs = [ops[1], ops[2], ops[4], ops[5], ops[7]]
        scalars = (
            ops[3],
            ops[6],
        )
        if count > 8:
            scalars += tuple(ops[8:])
        return refs, scalars, 0
    return [], (), -1


def encode_objc_property(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct), refs[0], refs[1], scalars[0], refs[2], refs[3], scalars[1], refs[4]]


def decode_imported_entity(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 6:
            raise too_short(ops, "name")
        refs = [ops[2], ops[3], ops[5], (ops[6] if count > 6 else 0), (ops[7] if count > 7 else 0)]
        scalars = (
            ops[1],
            ops[4],
        )
        if count > 8:
            scalars += tuple(ops[8:])
        return refs, scalars, 0
    return [], (), -1


def encode_imported_entity(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    ops = [int(distinct), scalars[0], refs[0], refs[1], scalars[1], refs[2]]
    if version >= 500:
        ops.append(refs[3])
    if version >= 1400:
        ops.append(refs[4])
    return ops


def decode_module(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1 and count >= 8:
        if count < 8:
            raise too_short(ops, "line")
        refs = [ops[1], ops[2], ops[3], ops[4], ops[5], ops[6], 0]
        scalars = (
            ops[7],
            (ops[8] if count > 8 else 0),
        )
        if count > 9:
            scalars += tuple(ops[9:])
        return refs, scalars, 0
    if ops[0] | 1 == 1:
        if count < 6:
            raise too_short(ops, "sysroot")
        refs = [0, ops[1], ops[2], ops[3], ops[4], 0, ops[5]]
        scalars = (
            0,
            0,
        )
        if count > 6:
            scalars += tuple(ops[6:])
        return refs, scalars, 1
    return [], (), -1


def encode_module(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 1100:
        ops = [int(distinct), refs[0], refs[1], refs[2], refs[3], refs[4], refs[5], scalars[0]]
        if version >= 1200:
            ops.append(scalars[1])
        return ops
    return [int(distinct), refs[1], refs[2], refs[3], refs[4], refs[6]]


def decode_macro(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 5:
            raise too_short(ops, "value")
        refs = [ops[3], ops[4]]
        scalars = (
            ops[1],
            ops[2],
        )
        if count > 5:
            scalars += tuple(ops[5:])
        return refs, scalars, 0
    return [], (), -1


def encode_macro(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct), scalars[0], scalars[1], refs[0], refs[1]]


def decode_macro_file(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 5:
            raise too_short(ops, "nodes")
        refs = [ops[3], ops[4]]
        scalars = (
            ops[1],
            ops[2],
        )
        if count > 5:
            scalars += tuple(ops[5:])
        return refs, scalars, 0
    return [], (), -1


def encode_macro_file(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct), scalars[0], scalars[1], refs[0], refs[1]]


def decode_global_var_expr(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 3:
            raise too_short(ops, "expr")
        refs = [ops[1], ops[2]]
        scalars = ()
        if count > 3:
            scalars += tuple(ops[3:])
        return refs, scalars, 0
    return [], (), -1


def encode_global_var_expr(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct), refs[0], refs[1]]


def decode_label(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 3 == 3:
        if count < 5:
            raise too_short(ops, "line")
        refs = [ops[1], ops[2], ops[3]]
        scalars = (
            ops[0] >> 1 & 0x1,
            ops[4],
            (ops[5] if count > 5 else 0),
            ((ops[6] + 1) % 2**64 - 1 if count > 6 else -1),
        )
        if count > 7:
            scalars += tuple(ops[7:])
        return refs, scalars, 0
    return [], (), -1


def encode_label(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    ops = [int(distinct) | scalars[0] << 1, refs[0], refs[1], refs[2], scalars[1]]
    if version >= 2100:
        ops.append(scalars[2])
    if version >= 2100:
        ops.append(scalars[3] % 2**64)
    return ops


def decode_string_type(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 3:
        if count < 9:
            raise too_short(ops, "encoding")
        refs = [ops[2], ops[6], ops[3], ops[4], ops[5]]
        scalars = (
            ops[1],
            ops[7],
            ops[8],
        )
        if count > 9:
            scalars += tuple(ops[9:])
        return refs, scalars, 0
    if ops[0] | 1 == 1 and count >= 9:
        if count < 9:
            raise too_short(ops, "encoding")
        refs = [ops[2], (~(ops[6]) if ops[6] else 0), ops[3], ops[4], ops[5]]
        scalars = (
            ops[1],
            ops[7],
            ops[8],
        )
        if count > 9:
            scalars += tuple(ops[9:])
        return refs, scalars, 1
    if ops[0] | 1 == 1:
        if count < 8:
            raise too_short(ops, "encoding")
        refs = [ops[2], (~(ops[5]) if ops[5] else 0), ops[3], ops[4], 0]
        scalars = (
            ops[1],
            ops[6],
            ops[7],
        )
        if count > 8:
            scalars += tuple(ops[8:])
        return refs, scalars, 2
    return [], (), -1


def encode_string_type(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    if version >= 2100:
        return [
            int(distinct) | 2,
            scalars[0],
            refs[0],
            refs[2],
            refs[3],
            refs[4],
            refs[1],
            scalars[1],
            scalars[2],
        ]
    if version >= 1400:
        return [
            int(distinct),
            scalars[0],
            refs[0],
            refs[2],
            refs[3],
            refs[4],
            (~refs[1] if refs[1] else 0),
            scalars[1],
            scalars[2],
        ]
    return [
        int(distinct),
        scalars[0],
        refs[0],
        refs[2],
        refs[3],
        (~refs[1] if refs[1] else 0),
        scalars[1],
        scalars[2],
    ]


def decode_common_block(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 6:
            raise too_short(ops, "line")
        refs = [ops[1], ops[2], ops[3], ops[4]]
        scalars = (ops[5],)
        if count > 6:
            scalars += tuple(ops[6:])
        return refs, scalars, 0
    return [], (), -1


def encode_common_block(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct), refs[0], refs[1], refs[2], refs[3], scalars[0]]


def decode_generic_subrange(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 5:
            raise too_short(ops, "stride")
        refs = [ops[1], ops[2], ops[3], ops[4]]
        scalars = ()
        if count > 5:
            scalars += tuple(ops[5:])
        return refs, scalars, 0
    return [], (), -1


def encode_generic_subrange(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct), refs[0], refs[1], refs[2], refs[3]]


def decode_assign_id(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 1:
        if count < 1:
            raise too_short(ops, "head")
        refs = []
        scalars = ()
        if count > 1:
            scalars += tuple(ops[1:])
        return refs, scalars, 0
    return [], (), -1


def encode_assign_id(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [int(distinct)]


def decode_subrange_type(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 3:
        if count < 13:
            raise too_short(ops, "bias")
        refs = [ops[2], ops[4], ops[1], ops[5], ops[8], ops[9], ops[10], ops[11], ops[12]]
        scalars = (
            ops[3],
            ops[6],
            ops[7],
        )
        if count > 13:
            scalars += tuple(ops[13:])
        return refs, scalars, 0
    return [], (), -1


def encode_subrange_type(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    return [
        int(distinct) | 2,
        refs[2],
        refs[0],
        scalars[0],
        refs[1],
        refs[3],
        scalars[1],
        scalars[2],
        refs[4],
        refs[5],
        refs[6],
        refs[7],
        refs[8],
    ]


def decode_fixed_point_type(ops: list[int]) -> Decoded:
    count = len(ops)
    refs: list[int]
    scalars: tuple[int, ...]
    if count == 0:
        raise too_short(ops, "head")
    if ops[0] | 1 == 3:
        if count < 11:
            raise too_short(ops, "denominator")
        if count <= 9:
            raise too_short(ops, "numerator")
        numerator_head = ops[9]
        end = 9 + 1 + (numerator_head >> 32)
        if count < end:
            raise too_short(ops, "numerator")
        numerator = to_wide(ops[9 + 1 : end])
        at = end
        if count <= at:
            raise too_short(ops, "denominator")
        denominator_head = ops[at]
        end = at + 1 + (denominator_head >> 32)
        if count < end:
            raise too_short(ops, "denominator")
        denominator = to_wide(ops[at + 1 : end])
        at = end
        refs = [
            (ops[at] if count > at else 0),
            (ops[at + 2] if count > at + 2 else 0),
            ops[2],
            ops[3],
        ]
        scalars = (
            ops[1],
            ops[4],
            ops[5],
            ops[6],
            ops[7],
            (ops[8] + 2**31) % 2**32 - 2**31,
            numerator,
            numerator_head & 0xFFFFFFFF,
            denominator,
            denominator_head & 0xFFFFFFFF,
            (ops[at + 1] if count > at + 1 else 0),
        )
        if count > at + 3:
            scalars += tuple(ops[at + 3 :])
        return refs, scalars, 0
    return [], (), -1


def encode_fixed_point_type(
    distinct: bool, refs: list[int], scalars: tuple[int, ...], version: int
) -> list[int]:
    ops = [
        int(distinct) | 2,
        scalars[0],
        refs[2],
        refs[3],
        scalars[1],
        scalars[2],
        scalars[3],
        scalars[4],
        scalars[5] % 2**64,
    ]
    words = from_wide(scalars[6])
    ops.append(len(words) << 32 | scalars[7])
    ops += words
    words = from_wide(scalars[8])
    ops.append(len(words) << 32 | scalars[9])
    ops += words
    if version >= 2300:
        ops.append(refs[0])
    if version >= 2300:
        ops.append(scalars[10])
    if version >= 2300:
        ops.append(refs[1])
    return ops


DECODERS: Final[dict[int, Callable[[list[int]], Decoded]]] = {
    7: decode_location,
    12: decode_generic_debug,
    13: decode_subrange,
    14: decode_enumerator,
    15: decode_basic_type,
    16: decode_file,
    17: decode_derived_type,
    18: decode_composite_type,
    19: decode_subroutine_type,
    20: decode_compile_unit,
    21: decode_subprogram,
    22: decode_lexical_block,
    23: decode_lexical_block_file,
    24: decode_namespace,
    25: decode_template_type,
    26: decode_template_value,
    27: decode_global_var,
    28: decode_local_var,
    29: decode_expression,
    30: decode_objc_property,
    31: decode_imported_entity,
    32: decode_module,
    33: decode_macro,
    34: decode_macro_file,
    37: decode_global_var_expr,
    40: decode_label,
    41: decode_string_type,
    44: decode_common_block,
    45: decode_generic_subrange,
    47: decode_assign_id,
    48: decode_subrange_type,
    49: decode_fixed_point_type,
}
ENCODERS: Final[dict[int, Encoder]] = {
    7: encode_location,
    12: encode_generic_debug,
    13: encode_subrange,
    14: encode_enumerator,
    15: encode_basic_type,
    16: encode_file,
    17: encode_derived_type,
    18: encode_composite_type,
    19: encode_subroutine_type,
    20: encode_compile_unit,
    21: encode_subprogram,
    22: encode_lexical_block,
    23: encode_lexical_block_file,
    24: encode_namespace,
    25: encode_template_type,
    26: encode_template_value,
    27: encode_global_var,
    28: encode_local_var,
    29: encode_expression,
    30: encode_objc_property,
    31: encode_imported_entity,
    32: encode_module,
    33: encode_macro,
    34: encode_macro_file,
    37: encode_global_var_expr,
    40: encode_label,
    41: encode_string_type,
    44: encode_common_block,
    45: encode_generic_subrange,
    47: encode_assign_id,
    48: encode_subrange_type,
    49: encode_fixed_point_type,
}
