import re

import pytest

import bcio
from bcio.targets.retarget import retarget
from tests.support import llvm, llvm_as, llvm_dis, parse
from tests.targets.conversions import converted, judge

MODULE = """
@g = global i32 0, !dbg !20

define void @f(i32 %x, i32 %y) !dbg !4 {
  %slot = alloca i32, !DIAssignID !30
    #dbg_assign(i1 undef, !7, !DIExpression(), !30, ptr %slot, !DIExpression(), !10)
    #dbg_value(i32 %x, !8, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !10)
    #dbg_value(!DIArgList(i32 %x, i32 %y), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1,
               DW_OP_plus, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32), !10)
    #dbg_label(!9, !10)
  store i32 %x, ptr %slot, !DIAssignID !31
    #dbg_assign(i32 %x, !7, !DIExpression(), !31, ptr %slot, !DIExpression(), !10)
  ret void, !dbg !10
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C17, file: !1, emissionKind: FullDebug,
                             globals: !{!20}, retainedTypes: !{!11, !12}, nameTableKind: None)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{null}), unit: !0,
                            spFlags: DISPFlagDefinition | DISPFlagOptimized,
                            retainedNodes: !{!7, !9, !13})
!5 = !DIDerivedType(tag: DW_TAG_atomic_type, baseType: !3)
!6 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "local", scope: !4, type: !5)
!8 = !DILocalVariable(name: "pair", arg: 1, scope: !4, type: !6)
!9 = !DILabel(scope: !4, name: "top", file: !1, line: 2)
!10 = !DILocation(line: 3, scope: !4, atomGroup: 1, atomRank: 1)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3,
                       elements: !{!DISubrange(lowerBound: 2, upperBound: 5)})
!12 = !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !1, elements: !{!14})
!13 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !4, entity: !3)
!14 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !12, baseType: !5)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "g", scope: !0, file: !1, type: !3, isDefinition: true)
!30 = distinct !DIAssignID()
!31 = distinct !DIAssignID()
"""
# Only LLVM 22 reads key instructions without being told that the function has them.
MODULE = MODULE.replace("unit: !0,", "unit: !0, keyInstructions: true,")


def text_for(*targets):
    module, losses = converted(llvm_as(MODULE), *targets)
    return judge(module), losses


@pytest.mark.parametrize("targets", [(3.7,), (3.8,), (3.9,), (4,), (7,), (14,), (19,), (3.7, 22)])
def test_variables_survive(targets):
    module, _ = converted(llvm_as(MODULE), *targets)
    judge(module)
    # Read by LLVM, which drops debug info that it finds fault with.
    text = llvm_dis(module.to_bytes(), 22)
    assert re.search(r"#dbg_(declare|assign)\(.*ptr %slot", text)
    assert re.search(r"#dbg_value\(i32 %x, !\d+, !DIExpression\(DW_OP_LLVM_fragment, 0, 32\)", text)
    assert re.search(r"@g = .*!dbg", text) and re.search(r"define void @f.*!dbg", text)
    assert 'name: "next"' in text


def test_a_tracked_variable_lives_in_its_alloca():
    text, losses = text_for(14)
    assert text.count("call void @llvm.dbg.declare(metadata i32* %slot") == 1
    assert text.count("call void @llvm.dbg.value") == 2
    assert losses["debug info: assignment tracking"] == 2


def test_a_value_that_cannot_be_described_ends_the_one_before_it():
    text, losses = text_for(7)
    assert re.search(r"metadata i1 undef, .*!DIExpression\(DW_OP_LLVM_fragment, 32, 32\)", text)
    assert losses["debug info: where a variable is, at one point"] == 1


def test_nodes_take_the_layout_of_3_7():
    text, losses = text_for(3.7)
    for part in [
        "function: void (i32, i32)* @f",
        "variable: i32* @g",
        "subprograms: !",
        "tag: DW_TAG_arg_variable",
        "tag: DW_TAG_auto_variable",
        "isDefinition: true, isOptimized: true",
        "!DISubrange(count: 4, lowerBound: 2)",
        "!DIExpression(DW_OP_bit_piece, 0, 32)",
        "(metadata i32 %x, i64 0, ",
    ]:
        assert part in text
    assert losses["debug info: DW_TAG_atomic_type"] == losses["debug info: DILabel"] == 1


def test_calls_become_records_and_local_imports_move_to_their_function():
    assert "imports: " in text_for(14)[0]
    text, _ = text_for(14, 22)
    assert "llvm.dbg.value" not in text and "#dbg_label(" in text
    assert "imports: " not in text and "!DIImportedEntity(" in text


def test_types_named_by_identifier_become_direct_references():
    module = parse(
        """
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: 1,
                                     retainedTypes: !{!3, !4})
        !1 = !DIFile(filename: "a.cpp", directory: "/")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = !DICompositeType(tag: DW_TAG_class_type, name: "A", file: !1, identifier: "_ZTS1A")
        !4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !"_ZTS1A")
        """,
        3.8,
    )
    retarget(module, "llvm-14")
    judge(module)
    named, pointer = module.named_metadata["llvm.dbg.cu"][0]["retainedTypes"].operands
    assert pointer["baseType"] is named


def test_a_malformed_global_variable_is_a_loss_and_no_crash():
    module = parse(MODULE)
    module.context.diagnostic_handler = lambda diagnostic: None
    pair = module.get_global("g").get_metadata("dbg")
    pair["var"] = "no variable"
    module.named_metadata["llvm.dbg.cu"][0]["globals"] = bcio.MDTuple.get(module.context, [pair])
    assert retarget(module, "llvm-3.7")["debug info: malformed global variable"] == 1


@pytest.mark.parametrize("source", [3.9, 4])
def test_a_variable_attached_bare_gets_its_expression(source):
    """As builds between 3.9 and 4 wrote it. LLVM would drop all debug info for it."""
    module = parse(
        """
        @g = global i32 0, !dbg !3
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, globals: !{!3})
        !1 = !DIFile(filename: "a.c", directory: "/")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DIGlobalVariable(name: "g", scope: !0, type: !DIBasicType(name: "int"))
        """,
        source,
    )
    variable = module.get_value("g").get_metadata("dbg")
    variable["variable"] = bcio.DIExpression.of(module.context, [0x06])
    retarget(module, "llvm-22")
    pair = "!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_deref))"
    assert pair in judge(module)


def unit_with(types="", source="", other_source=""):
    return llvm_as(f"""
        define void @f() !dbg !3 {{
          ret void
        }}
        !llvm.dbg.cu = !{{!0}}
        !llvm.module.flags = !{{!2}}
        !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug,
                                     retainedTypes: !{{{types}}})
        !1 = !DIFile(filename: "a.c", directory: "/"{source})
        !2 = !{{i32 2, !"Debug Info Version", i32 3}}
        !3 = distinct !DISubprogram(name: "f", file: !4, unit: !0, spFlags: DISPFlagDefinition,
                                    type: !DISubroutineType(types: !{{null}}))
        !4 = !DIFile(filename: "a.h", directory: "/"{other_source})
        """)


@pytest.mark.parametrize(
    ("tag", "target", "gets_file"),
    [
        ("union_type", 11, True),
        ("class_type", 7, True),
        ("variant_part", 6, True),
        ("structure_type", 7, False),
        ("union_type", 14, False),
    ],
)
def test_a_class_gets_the_file_that_older_releases_demand(tag, target, gets_file):
    """clang gives none to the types that it makes up for OpenMP."""
    module, _ = converted(unit_with(f"!DICompositeType(tag: DW_TAG_{tag})"), target)
    assert ('filename: "<unknown>"' in judge(module)) == gets_file


@pytest.mark.parametrize(("other_source", "kept"), [("", 0), (', source: "b"', 2)])
def test_embedded_source_is_kept_before_18_only_if_every_function_has_it(other_source, kept):
    module, losses = converted(unit_with(source=', source: "a"', other_source=other_source), 14)
    assert judge(module).count("source: ") == kept
    assert ("debug info: `source` of DIFile" in losses) == (not kept)


def test_llvm_7_compiles_what_was_a_variant_part():
    tag = '!DIDerivedType(tag: DW_TAG_member, baseType: !DIBasicType(name: "u8", size: 8)'
    variants = (
        f"!DICompositeType(tag: DW_TAG_variant_part, discriminator: {tag}),"
        f" elements: !{{{tag}, extraData: i64 1)}})"
    )
    enum = f'!DICompositeType(tag: DW_TAG_structure_type, name: "E", elements: !{{{variants}}})'
    module, _ = converted(unit_with(enum), 7)
    assert b"DW_TAG_structure_type" in llvm("llc", 7, stdin=module.to_bytes())
