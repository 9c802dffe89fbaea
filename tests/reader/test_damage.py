"""Bad input gets one message that says where, and never another kind of exception."""

import pytest

import bcio
from bcio.bitstream import Abbreviation, Encoding
from bcio.records.generated import blocks, constants, function, metadata, types
from tests.reader.streams import blocks_in, records_in, stream_of
from tools import fuzz

HUGE = 1 << 60


@pytest.mark.parametrize(
    ("block", "code", "operands", "message"),
    [
        (
            blocks.FUNCTION,
            function.INST_RET,
            [1 << 20, 0],
            r"@\w+: FUNCTION block: INST_RET at bit",
        ),
        (blocks.FUNCTION, function.INST_LOAD, [], "INST_LOAD at bit .* ends after 0 operands"),
        (blocks.FUNCTION, function.DECLAREBLOCKS, [HUGE], f"cannot have {HUGE} blocks"),
        (blocks.TYPE, types.INTEGER, [HUGE], f"TYPE block: INTEGER at bit .* {HUGE} bits"),
        (blocks.CONSTANTS, constants.SETTYPE, [999], "SETTYPE at bit .* type 999 of"),
        (blocks.METADATA, metadata.NODE, [9999], "NODE at bit .* metadata 9998 of"),
    ],
)
def test_a_bad_record_is_named_with_its_block_and_bit(block, code, operands, message):
    stream = stream_of("compiled/hello-14.bc")
    records_in(stream, block, code)[0].operands = operands
    with pytest.raises(bcio.FormatError, match=message):
        str(bcio.load(stream.to_bytes()))


def test_an_abbreviation_cannot_make_operands_from_nothing():
    stream = stream_of()
    blocks_in(stream, blocks.TYPE)[0].items.append(Abbreviation([Encoding.literal(1)] * 5000))
    with pytest.raises(bcio.FormatError, match="more than 256 fields"):
        bcio.load(stream.to_bytes())


def test_a_huge_array_of_zeros_costs_nothing():
    module = bcio.Module()
    type = bcio.ArrayType.get(module.context.i64, HUGE)
    module.add_global("big", type, bcio.Constant.null(type))
    assert f"[{HUGE} x i64] zeroinitializer" in str(bcio.load(module.to_bytes()))


def test_a_long_chain_of_nodes_is_written_read_verified_and_printed():
    module = bcio.Module()
    node = bcio.MDTuple.get(module.context)
    for _ in range(100_000):
        node = bcio.MDTuple.get(module.context, [node])
    module.named_metadata["chain"] = [node]
    again = bcio.load(module.to_bytes())
    bcio.verify(again)
    assert str(again).endswith("!99999 = !{!100000}\n!100000 = !{}\n")


@pytest.mark.parametrize("kind", fuzz.KINDS)
def test_seeded_mutants_give_a_result_or_an_error_of_ours(kind):
    seeds = range(120 if kind in ("bits", "records", "containers", "text") else 20)
    outcomes = [fuzz.run_case(kind, seed) for seed in seeds]
    assert [each for each in outcomes if each not in ("accepted", "refused")] == []
    assert {"accepted", "refused"} <= set(outcomes)
