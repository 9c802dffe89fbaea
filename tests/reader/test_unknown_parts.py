"""Files from an LLVM newer than bcio knows."""

from functools import partial

import pytest

import bcio
from bcio.bitstream import Block, Record, Stream
from bcio.inspection.overview import describe_file
from bcio.records.generated import blocks, debug_nodes, function, metadata, tables
from tests.reader.streams import blocks_in, load_with_warnings, records_in, set_producer, stream_of
from tests.support import FIXTURES, llvm_dis, run_bcio, without_header

NEWER = bcio.RELEASES[-1].major + 1
NEWEST_FILE = f"releases/{bcio.RELEASES[-1].name}.bc"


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
    stream = stream_of(NEWEST_FILE)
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


def newer_stream():
    """A file of the release after the newest, with something unknown of each kind."""
    stream = stream_of(NEWEST_FILE)
    set_producer(stream, f"LLVM{NEWER}.1.0")
    stream.blocks.append(Block(77, [Record(1, [2, 3])]))
    blocks_in(stream, blocks.MODULE)[0].items.append(Record(60, [1, 2]))
    records_in(stream, blocks.PARAMATTR_GROUP, tables.GROUP)[0].operands += [1, 201, 7]
    records_in(stream, blocks.FUNCTION, function.INST_STORE)[0].operands.append(1)
    records_in(stream, blocks.METADATA, debug_nodes.COMPILE_UNIT.code)[0].operands.append(5)
    records_in(stream, blocks.METADATA, debug_nodes.BASIC_TYPE.code)[0].operands.append(5)
    return stream


def test_dropping_what_is_unknown_leaves_the_module_as_it_was_without():
    module, warnings = load_with_warnings(newer_stream())
    dropped = bcio.drop_unknown(module)
    assert sorted(dropped) == [
        "attribute 201",
        "block 77",
        "further operands of DIBasicType",
        "further operands of DICompileUnit",
        "further operands of INST_STORE",
        "record 60 of the module",
    ]
    assert all(any(each.endswith(f"dropping {what}") for each in warnings) for what in dropped)
    expected = (FIXTURES / NEWEST_FILE).with_suffix(".ll").read_text()
    assert without_header(llvm_dis(module.to_bytes(), NEWER - 1)) == without_header(expected)


def test_dropping_an_unknown_node_takes_it_out_of_its_list():
    stream = stream_of(NEWEST_FILE)
    records_in(stream, blocks.METADATA, debug_nodes.OBJC_PROPERTY.code)[0].code = 90
    module, _ = load_with_warnings(stream)
    assert bcio.drop_unknown(module) == ["metadata record 90"]
    text = llvm_dis(module.to_bytes(), NEWER - 1)
    assert "DIObjCProperty" not in text and "DIModule" in text


def test_dropping_nothing_leaves_a_module_unedited():
    module = bcio.load(FIXTURES / "compiled/hello-thin.bc")
    assert bcio.drop_unknown(module) == []
    assert not module.is_edited and "^0 = module" in str(module)


def test_opt_says_that_a_file_is_newer_and_converts_it_on_request():
    stream = stream_of()
    set_producer(stream, f"LLVM{NEWER}.1.0")
    blocks_in(stream, blocks.MODULE)[0].items.append(Record(60, [1, 2]))
    arguments = ("opt", "-", "--target", "llvm-14", "-o", "-")
    error = run_bcio(*arguments, stdin=stream.to_bytes(), status=1).stderr.splitlines()[-1]
    assert f"from LLVM {NEWER}, which is newer" in error and "--drop-unknown" in error
    done = run_bcio(*arguments, "--drop-unknown", stdin=stream.to_bytes())
    assert "dropping record 60 of the module" in done.stderr
    assert "@main" in llvm_dis(done.stdout, 14)


def test_an_unknown_instruction_cannot_be_dropped():
    stream = newer_stream()
    records_in(stream, blocks.FUNCTION, function.INST_BINOP)[-1].code = 120
    with pytest.raises(bcio.FormatError, match=rf"from LLVM {NEWER}, which is newer.*record 120"):
        bcio.drop_unknown(load_with_warnings(stream)[0])


def oldest_reader(data):
    quiet = partial(bcio.Context, diagnostic_handler=lambda each: None)
    return describe_file(data, "", None, quiet)["modules"][0]["oldest_reader"]


def test_info_names_no_known_reader_for_what_it_does_not_know():
    stream = newer_stream()
    assert oldest_reader(stream.to_bytes()) == str(NEWER)
    set_producer(stream, "APPLE_1_9900")
    assert oldest_reader(stream.to_bytes()) is None


@pytest.mark.parametrize("name", ["compiled/hello-thin.bc", "compiled/shapes-thin-23.bc"])
def test_the_oldest_reader_reads_the_summary(name):
    data = (FIXTURES / name).read_bytes()
    assert "^0 = module" in llvm_dis(data, oldest_reader(data))
