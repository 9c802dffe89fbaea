"""Metadata and debug info, read by field and edited."""

import pytest

import bcio
from bcio import DIExpression, DINode, IRError, MDTuple

INLINED = """
define i32 @outer(i32 %n) !dbg !3 {
  %a = add i32 %n, 1, !dbg !7
    #dbg_value(i32 %a, !9, !DIExpression(), !8)
    #dbg_value(!DIArgList(i32 %a, i32 %n), !9, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !8)
  %b = add i32 %n, 2, !dbg !8
  ret i32 %n, !dbg !8
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "outer", file: !1, line: 10, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "inner", file: !5, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DIFile(filename: "a.h", directory: "/include")
!6 = distinct !DILexicalBlock(scope: !4, file: !5)
!7 = !DILocation(line: 2, column: 5, scope: !6, inlinedAt: !8)
!8 = !DILocation(line: 11, scope: !3)
!9 = !DILocalVariable(name: "v", scope: !3)
"""  # noqa: E501


@pytest.fixture
def f():
    return bcio.load(bcio.Module.parse(INLINED).to_bytes()).functions[0]


def test_a_location_leads_through_its_inlining(f):
    chain = f.instructions[0].location.inlining_chain
    assert [(at.subprogram["name"], at.directory, at.filename, at.line) for at in chain] == [
        ("inner", "/include", "a.h", 2),
        ("outer", "/src", "a.c", 11),
    ]


def test_a_chain_that_loops_still_ends(f):
    inner, outer = f.instructions[0].location.inlining_chain
    outer["inlinedAt"] = inner
    inner.scope["scope"] = inner.scope
    assert inner.inlining_chain == [inner, outer] and inner.subprogram is None


def test_fields_go_by_name(f):
    node = f.subprogram
    assert list(node) == ["name", "file", "line", "spFlags", "unit"]
    node["line"], node["flags"] = 12, "DIFlagPrototyped | DIFlagNoReturn"
    again = bcio.load(f.module.to_bytes()).functions[0].subprogram
    assert "line: 12, flags: DIFlagPrototyped | DIFlagNoReturn" in str(again)
    with pytest.raises(IRError, match="has no field 'lines'; it has name, linkageName"):
        node["lines"]


@pytest.mark.parametrize(
    ("field", "value"), [("line", -1), ("line", 1 << 32), ("name", 5), ("flags", "DIFlagNone!")]
)
def test_a_field_takes_only_what_it_can_hold(f, field, value):
    with pytest.raises(IRError, match=f"the field '{field}'"):
        f.subprogram[field] = value


def test_a_changed_node_is_uniqued_under_its_new_fields():
    c = bcio.Context()
    file = DINode.get(c, "DIFile", filename="a", directory="")
    file["filename"] = "b"
    assert DINode.get(c, "DIFile", filename="b", directory="") is file
    assert DINode.get(c, "DIFile", filename="a", directory="") is not file


def test_an_expression_takes_negative_arguments():
    assert DIExpression.of(bcio.Context(), ["DW_OP_consts", -1]).elements[1] == (1 << 64) - 1


def test_a_node_that_holds_itself_is_distinct():
    node = MDTuple.get(bcio.Context(), [None, "loop"])
    node.set_operand(0, node)
    assert node.is_distinct


def test_no_node_holds_a_local_value(f):
    with pytest.raises(IRError, match="local to a function"):
        MDTuple.get(f.context, [f.arguments[0]])
    with pytest.raises(IRError, match="another context"):
        f.instructions[0].set_metadata("note", MDTuple.get(bcio.Context()))


def test_records_follow_a_replacement_and_outlive_their_instruction(f):
    a, b, end = f.instructions
    (n,), records = f.arguments, b.debug_records
    assert not a.is_used
    a.replace_all_uses_with(b)
    assert [each.values for each in records] == [[b], [b, n]]
    b.erase()
    lost = bcio.ConstantPoison.get(n.type)
    assert [each.values for each in end.debug_records] == [[lost], [lost, n]]
    bcio.verify(bcio.load(f.module.to_bytes()), strict=True)


def test_a_value_that_only_records_mention_is_not_replaced_from_elsewhere(f):
    with pytest.raises(IRError, match="belongs to <Function @g>"):
        f.instructions[0].replace_all_uses_with(f.clone("g").arguments[0])


def test_records_never_come_before_a_phi(f):
    a, b, end = f.instructions
    block = a.block.split(b)
    b.erase()
    end.erase()
    builder = bcio.Builder(block)
    phi = builder.phi(a.type, [(a, a.block)])
    assert (phi.debug_records, len(builder.ret(phi).debug_records)) == ((), 2)


def test_a_size_of_nothing_reads_as_zero():
    c = bcio.Context()
    member = DINode.get(c, "DIDerivedType", tag="DW_TAG_member", size=8, offset=0)
    assert (member["size"], member["offset"], member["baseType"]) == (8, 0, None)
    assert member is DINode.get(c, "DIDerivedType", tag="DW_TAG_member", size=8)
