"""A vendor's file is written back so that the vendor's own reader takes it."""

import pytest

import bcio
from bcio.bitstream import Record, Stream
from bcio.records.generated import blocks, constants, debug_nodes, function, module, tables
from bcio.records.generated.attributes import BY_NAME
from tests.reader.streams import blocks_in, records_in, set_producer, stream_of
from tests.support import llvm_as, llvm_dis, parse

UWTABLE, BYVAL = BY_NAME["uwtable"].code, BY_NAME["byval"].code


def groups(data):
    found = records_in(Stream.from_bytes(data), blocks.PARAMATTR_GROUP, tables.GROUP)
    return sorted(each.operands[2:] for each in found)


def as_vendors(text, release, producer="Intel.oneAPI.DPCPP.Compiler_2023.0.0"):
    stream = Stream.from_bytes(parse(text, release).to_bytes())
    set_producer(stream, producer)
    return stream


def test_a_plain_uwtable_stays_plain_and_readable_by_llvm_14():
    stream = as_vendors("define void @f(i8* %p) uwtable {\n  ret void\n}", 15)
    records_in(stream, blocks.PARAMATTR_GROUP, tables.GROUP)[0].operands[2:] = [0, UWTABLE]
    loaded = bcio.load(stream.to_bytes())
    assert loaded.release.major == 15
    assert groups(loaded.to_bytes()) == [[0, UWTABLE]]
    assert "uwtable" in llvm_dis(loaded.to_bytes(), 14)
    # A conversion is for LLVM itself.
    assert groups(loaded.to_bytes(target="llvm-19")) == [[1, UWTABLE, 2]]


def test_a_bare_byval_stays_bare():
    stream = as_vendors("declare void @f(i8* byval(i8))", 14)
    records_in(stream, blocks.PARAMATTR_GROUP, tables.GROUP)[0].operands[2:] = [0, BYVAL]
    loaded = bcio.load(stream.to_bytes())
    assert "byval(i8)" in str(loaded)
    assert groups(loaded.to_bytes()) == [[0, BYVAL]]


def test_memory_keeps_the_layout_from_before_errnomem():
    stream = as_vendors("declare void @f(ptr captures(none)) memory(read)", 21)
    for group in records_in(stream, blocks.PARAMATTR_GROUP, tables.GROUP):
        if group.operands[3] == BY_NAME["memory"].code:
            group.operands[4] = 0x15
    assert groups(bcio.load(stream.to_bytes()).to_bytes()) == groups(stream.to_bytes())


@pytest.mark.parametrize("producer", ["LLVM7.0.1", "LLVM8.0.0svn", "APPLE_1_1000"])
def test_a_file_between_7_and_8_keeps_its_implicit_code(producer):
    stream = stream_of("releases/llvm-7.bc")
    set_producer(stream, producer)
    locations = records_in(stream, blocks.FUNCTION, function.DEBUG_LOC)
    for record in locations + records_in(stream, blocks.METADATA, debug_nodes.LOCATION.code):
        record.operands.append(1)
    loaded = bcio.load(stream.to_bytes())
    assert loaded.release.major == 7 and "isImplicitCode: true" in str(loaded)
    assert str(bcio.load(loaded.to_bytes())) == str(loaded)


def test_a_global_keeps_an_operand_of_the_next_release():
    stream = as_vendors("declare void @f()", 22, "LLVM22.0.0git")
    records_in(stream, blocks.MODULE, module.FUNCTION)[0].operands.append(5)
    again = bcio.load(bcio.load(stream.to_bytes()).to_bytes())
    assert again.functions[0].preferred_alignment == 16


def test_a_case_that_is_a_cast_of_a_fixed_address_is_its_number():
    text = """
        define ptr @f(i64 %n) {
          switch i64 %n, label %no [ i64 1, label %no ]
        no:
          ret ptr inttoptr (i64 8192 to ptr)
        }"""
    stream = Stream.from_bytes(llvm_as(text))
    pool = blocks_in(blocks_in(stream, blocks.FUNCTION)[0], blocks.CONSTANTS)[0]
    switch = records_in(stream, blocks.FUNCTION, function.INST_SWITCH)[0]
    integer, pointer = switch.operands[0], 0
    # After the function and its argument come two numbers and the address. The cast is value 5.
    pool.items += [Record(constants.SETTYPE, [integer]), Record(constants.CE_CAST, [9, pointer, 4])]
    switch.operands[1] += 1
    switch.operands[3] = 5
    records_in(stream, blocks.FUNCTION, function.INST_RET)[0].operands[0] += 1
    assert "i64 8192, label %no" in llvm_dis(bcio.load(stream.to_bytes()).to_bytes())
