"""Vendors' files, other orders of blocks, and the encodings from before LLVM 3.7."""

import pytest

import bcio
from bcio.bitstream import Abbreviation, Block, Encoding, Record, Stream
from bcio.records.generated import blocks, debug_nodes, function, module, tables, types
from bcio.records.values import MAGIC
from tests.reader.streams import blocks_in, records_in, set_producer, stream_of
from tests.support import FIXTURES, llvm_dis, parse, without_header


@pytest.mark.parametrize("producer", ["", "APPLE_1_1500.3.9.4_0", "zig 0.15.1"])
@pytest.mark.parametrize("release", [5, 9, 12, 14, 16, 19, 22, 23])
def test_the_release_is_inferred_where_the_producer_names_none(producer, release):
    stream = stream_of(f"releases/llvm-{release}.bc")
    set_producer(stream, producer)
    loaded = bcio.load(stream.to_bytes())
    assert loaded.release.major == release
    assert bcio.load(loaded.to_bytes()).producer == producer


@pytest.mark.parametrize("key", [0, 2])
def test_a_vendors_early_debug_operand_does_not_make_typed_pointers_modern(key):
    stream = stream_of("compiled/hello-14.bc")
    set_producer(stream, "APPLE_1_1403.0.22.14.1_0")
    for record in records_in(stream, blocks.METADATA, debug_nodes.DERIVED_TYPE.code):
        record.operands.append(key)
    loaded = bcio.load(stream.to_bytes())
    assert loaded.release.has_typed_pointers
    assert ("ptrAuthKey: 2" in str(bcio.load(loaded.to_bytes()))) == bool(key)


def test_the_blocks_of_a_module_may_come_in_any_order():
    stream = stream_of("releases/llvm-22.bc")
    items = blocks_in(stream, blocks.MODULE)[0].items
    late = (blocks.TYPE, blocks.PARAMATTR_GROUP, blocks.METADATA_KIND, blocks.SYNC_SCOPE_NAMES)
    items.sort(key=lambda item: isinstance(item, Block) and item.id in late)
    expected = (FIXTURES / "releases/llvm-22.ll").read_text()
    assert str(bcio.load(stream.to_bytes())) == without_header(expected)


def test_an_abbreviation_that_no_record_could_use_may_be_defined():
    stream = stream_of()
    two_arrays = [Encoding.literal(26), *[Encoding.array(), Encoding.vbr(6)] * 2]
    blocks_in(stream, blocks.TYPE)[0].items.append(Abbreviation(two_arrays))
    assert bcio.load(stream.to_bytes()).get_function("main")


def old_module(version, attributes, body):
    """`i32 @f(i32* %0)`, as LLVM 3.2 would write it. Values: 0 is @f and 1 its argument."""
    type_table = [
        Record(types.INTEGER, [32]),
        Record(types.POINTER, [0, 0]),
        Record(types.FUNCTION, [0, 0, 1]),
        Record(types.POINTER, [2, 0]),
    ]
    items = [
        Record(module.VERSION, [version]),
        Block(blocks.PARAMATTR, [Record(tables.LIST_OLD, attributes)]),
        Block(blocks.TYPE, type_table),
        # Linkage 11 is the old linkonce_odr, which implies a comdat.
        Record(module.FUNCTION, [3, 0, 0, 11, 1, 0, 0, 0]),
        Block(blocks.VALUE_SYMTAB, [Record(tables.VST_ENTRY, [0, ord("f")])]),
        Block(blocks.FUNCTION, [Record(function.DECLAREBLOCKS, [1]), *body]),
    ]
    return bcio.load(Stream(MAGIC, [Block(blocks.MODULE, items)]).to_bytes())


@pytest.mark.parametrize(("version", "ids"), [(0, [1, 1, 2, 2, 3]), (1, [1, 2, 1, 1, 1])])
def test_old_encodings_are_read_into_the_form_of_3_7(version, ids):
    nounwind, nocapture = 1 << 5, 1 << 32
    body = [
        Record(function.INST_LOAD, [ids[0], 3, 0]),
        Record(function.INST_CMPXCHG_OLD, [*ids[1:4], 0, 5, 1]),
        Record(function.INST_RET, [ids[4]]),
    ]
    loaded = old_module(version, [0xFFFFFFFF, nounwind, 1, nocapture], body)
    expected = """
$f = comdat any

; Function Attrs: nounwind
define linkonce_odr i32 @f(i32* nocapture) #0 comdat {
  %2 = load i32, i32* %0, align 4
  %3 = cmpxchg i32* %0, i32 %2, i32 %2 acq_rel acquire
  %4 = extractvalue { i32, i1 } %3, 0
  ret i32 %4
}

attributes #0 = { nounwind }
"""
    assert loaded.release.name == "llvm-3.7"
    assert str(loaded) == expected
    assert str(bcio.load(loaded.to_bytes())) == expected


def test_a_later_llvm_still_upgrades_the_debug_info_of_a_rewritten_3_7_module():
    text = """
        define void @f() { ret void }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!3}
        !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, subprograms: !{!2})
        !1 = !DIFile(filename: "f.c", directory: "/")
        !2 = !DISubprogram(name: "f", scope: !1, isDefinition: true, function: void ()* @f)
        !3 = !{i32 2, !"Debug Info Version", i32 3}
    """
    assert "define void @f() !dbg" in llvm_dis(parse(text, 3.7).to_bytes(), 14)
