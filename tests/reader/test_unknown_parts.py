"""Files from an LLVM newer than bcio knows."""

import pytest

import bcio
from bcio.bitstream import Block, Record, Stream
from bcio.records.generated import blocks, debug_nodes, function, metadata, tables
from tests.reader.streams import blocks_in, load_with_warnings, records_in, set_producer, stream_of


def test_a_newer_producer_reads_as_the_newest_release_and_keeps_its_name():
    stream = stream_of()
    set_producer(stream, "LLVM29.1.0")
    module = bcio.load(bcio.load(stream.to_bytes()).to_bytes())
    assert (module.release, module.producer) == (bcio.RELEASES[-1], "LLVM29.1.0")


def test_an_unknown_attribute_is_shown_by_number_and_written_again():
    stream = stream_of()
    records_in(stream, blocks.PARAMATTR_GROUP, tables.GROUP)[0].operands += [0, 200, 1, 201, 7]
    module, warnings = load_with_warnings(stream)
    assert "attribute kind 200 is unknown" in warnings[0]
    again, _ = load_with_warnings(Stream.from_bytes(module.to_bytes()))
    assert "attribute.200" in str(again)
    assert "attribute.201(7)" in str(again)


def test_an_unknown_top_level_block_is_carried_through():
    stream = stream_of()
    stream.blocks.append(Block(77, [Record(1, [2, 3])]))
    module, warnings = load_with_warnings(stream)
    assert "block 77 is unknown" in warnings[0]
    assert Stream.from_bytes(module.to_bytes()).blocks[-1] == stream.blocks[-1]


@pytest.mark.parametrize("parent", [blocks.MODULE, blocks.FUNCTION])
def test_an_unknown_inner_block_prints_but_is_not_written(parent):
    stream = stream_of()
    blocks_in(stream, parent)[0].items.append(Block(77, [Record(1, [2])]))
    module, warnings = load_with_warnings(stream)
    assert "define dso_local noundef i32 @main" in str(module)
    assert "block 77" in warnings[0]
    with pytest.raises(bcio.TargetError, match=r"does not know block 77.*may hold ids"):
        module.to_bytes()


@pytest.mark.parametrize("operand", [0, 5])
def test_a_trailing_debug_operand_is_shown_and_written_only_if_it_is_empty(operand):
    stream = stream_of()
    records_in(stream, blocks.METADATA, debug_nodes.BASIC_TYPE.code)[0].operands.append(operand)
    module, warnings = load_with_warnings(stream)
    assert f"unknown0: {operand})" in str(module)
    assert "DIBasicType has operands unknown" in warnings[0]
    if operand:
        with pytest.raises(bcio.TargetError, match="operands that bcio does not know"):
            module.to_bytes()
    else:
        assert "unknown0" not in str(bcio.load(module.to_bytes()))


def test_an_unknown_metadata_record_is_shown_by_number_and_not_written():
    stream = stream_of()
    records_in(stream, blocks.METADATA, debug_nodes.BASIC_TYPE.code)[0].code = 90
    module, warnings = load_with_warnings(stream)
    assert "!UnknownRecord90(" in str(module)
    assert "metadata record 90" in warnings[0]
    with pytest.raises(bcio.TargetError, match="does not know this record"):
        module.to_bytes()


def test_an_unknown_kind_of_attachment_is_just_a_name():
    stream = stream_of("releases/llvm-22.bc")
    kinds = records_in(stream, blocks.METADATA_KIND, metadata.KIND)
    next(each for each in kinds if bytes(each.operands[1:]) == b"fpmath").operands += list(b"2")
    module, warnings = load_with_warnings(stream)
    assert "!fpmath2 !" in str(bcio.load(module.to_bytes()))
    assert warnings == []


def test_an_unknown_instruction_fails_only_its_function():
    stream = stream_of("compiled/hello-14.bc")
    records_in(stream, blocks.FUNCTION, function.INST_BINOP)[-1].code = 120
    module = bcio.load(stream.to_bytes())
    assert "ret i32 0" in str(module.get_function("main"))
    for _ in range(2):
        with pytest.raises(bcio.FormatError, match=r"@squared_length: .*record 120 at bit \d+"):
            str(module.get_function("squared_length"))
