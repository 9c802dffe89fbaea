"""What the parser makes of particular texts."""

import pytest

import bcio
from bcio.errors import CancelledError
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.kinds import InstructionKind
from bcio.releases import FOREVER
from bcio.text.parser.module import parse_module
from tests.support import FIXTURES, parse

pytestmark = pytest.mark.filterwarnings("ignore:the attribute group #4")
LOOSE = (FIXTURES / "text" / "loose.ll").read_text(encoding="utf-8")


def parse_with_warnings(text, release=None):
    seen = []
    context = bcio.Context(diagnostic_handler=lambda each: seen.append(each.message))
    chosen = None if release is None else bcio.Release.get(release)
    return parse_module(text.encode(), "", context, chosen), seen


@pytest.mark.parametrize(
    "variant",
    [
        LOOSE.replace("\n", "\r\n"),
        "\ufeff" + LOOSE,
        LOOSE.replace("\n  ", "\n\t"),
        LOOSE.rstrip() + " ; no final newline",
        LOOSE.replace("\ndefine", '\n/* "over\n; lines */ define'),
    ],
    ids=["crlf", "byte-order mark", "tabs", "no final newline", "block comment"],
)
def test_layout_makes_no_difference(variant):
    assert str(parse(variant)) == str(parse(LOOSE))


def test_a_string_may_span_the_pieces_that_the_lexer_cuts():
    content = "; not a comment\n" * 50_000
    module = parse(f'@s = constant [{len(content)} x i8] c"{content}"\n@after = global i8 1')
    assert module.get_global("s").initializer.data == content.encode()
    assert module.get_global("after").initializer.value == 1


def test_names_keep_every_byte():
    module = parse('@"\\FF\\c3\\A9é" = global i8 0\n@"7" = global ptr @07\n@7 = global i8 1')
    odd, named, numbered = module.global_variables
    assert odd.name == "\udcfféé"
    assert (named.name, numbered.name) == ("7", "")
    assert named.initializer is numbered


def test_nodes_that_turn_out_equal_are_one():
    _, first, second = parse(LOOSE).named_metadata["notes"]
    assert first is second


def test_a_forward_reference_becomes_a_true_use():
    function = parse(LOOSE).get_function("walk")
    assert function.get_value("next").users == [function.get_value("n")]


def test_an_old_alias_takes_its_type_from_the_expression():
    module = parse(
        "@a = alias getelementptr ({ i8, [2 x i16] }, { i8, [2 x i16] }* @g, i32 0, i32 1, i32 1)\n"
        "@b = alias bitcast (i16* @a to float*)\n"
        "@g = global { i8, [2 x i16] } zeroinitializer"
    )
    assert [str(alias.value_type) for alias in module.aliases] == ["i16", "float"]


def test_members_of_constants_are_worked_out():
    inserted = "insertvalue ({ i8, [2 x i8] } undef, i8 5, 1, 0)"
    text = f"@g = global [2 x i8] extractvalue ({{ i8, [2 x i8] }} {inserted}, 1)"
    assert "global [2 x i8] [i8 5, i8 undef]" in str(parse(text))


def test_an_intrinsic_is_declared_for_each_type_that_it_is_called_with():
    module = parse("""
        define void @f() {
          call i8 @llvm.umax(i8 1, i8 2)
          call i16 @llvm.umax(i16 1, i16 2)
          call i8 @llvm.umax(i8 3, i8 4)
          ret void
        }""")
    assert [str(each.function_type.result) for each in module.functions] == ["void", "i8", "i16"]


def test_old_debug_calls_become_records_or_go_with_a_warning():
    module, warnings = parse_with_warnings(
        """
        define void @f(ptr %p) {
          call void @llvm.dbg.value(metadata ptr %p, i64 0, metadata !0, metadata !1), !dbg !2
          call void @llvm.dbg.value(metadata ptr %p, i64 8, metadata !0, metadata !1), !dbg !2
          call void @llvm.dbg.addr(metadata ptr %p, metadata !0, metadata !1), !dbg !2
          ret void
        }
        !0 = !{}
        !1 = !DIExpression(DW_OP_LLVM_fragment, 0, 8)
        !2 = !DILocation(scope: !0)""",
        22,
    )
    [function] = module.functions
    [ret] = function.instructions
    assert [(each.kind, str(each.operands[2])) for each in ret.debug_records] == [
        ("value", "!DIExpression(DW_OP_LLVM_fragment, 0, 8)"),
        ("value", "!DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 0, 8)"),
    ]
    assert warnings == ["dropping calls to `llvm.dbg.value` that no debug record can express"]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("@g = global i8 300", "`300` does not fit i8"),
        ("attributes #0 = { cold }\nattributes #0 = { hot }", "#0 is defined twice"),
        ("@g = global i8 -129", "`-129` does not fit i8"),
        ('^0 = module: (path: "a", hash: (0, 0, 0, 0, 0))\n^1 = flags: 8', "summary entries"),
    ],
)
def test_what_is_lost_is_warned_of_once(text, warning):
    _, [seen] = parse_with_warnings(text)
    assert warning in seen


def test_numbers_that_fit_either_way_draw_no_warning():
    assert parse_with_warnings("@g = global { i8, i8, i1 } { i8 255, i8 -128, i1 -1 }")[1] == []


def test_the_context_can_discard_names():
    module = parse_module(LOOSE.encode(), "", bcio.Context(discard_value_names=True))
    assert not any(each.name for each in module.get_function("walk").instructions)


def test_the_context_can_cancel():
    context = bcio.Context(progress=lambda stage, done, total: False)
    with pytest.raises(CancelledError, match="parsing"):
        parse_module(LOOSE.encode(), "", context)
    assert context.modules == []


def test_the_context_can_share_debug_types():
    context = bcio.Context(unique_debug_types=True)
    text = '!n = !{{!0}}\n!0 = !{{!DICompositeType(tag: 19, line: {}, identifier: "T")}}'
    first, second = [parse_module(text.format(line).encode(), "", context) for line in (1, 2)]
    assert second.named_metadata["n"][0].operands == first.named_metadata["n"][0].operands


@pytest.mark.parametrize(
    ("form", "operands", "result", "written"),
    [
        ("binary", "lhs rhs", "same", "i8 1, 2"),
        ("plain", "condition if_true if_false", "choice", "i1 true, i8 1, i8 2"),
        ("access", "pointer", "stated", "i8, ptr null"),
    ],
)
def test_a_new_row_of_the_table_is_all_that_the_parser_needs(
    monkeypatch, form, operands, result, written
):
    flags = [("exact", 0, 0, FOREVER)]
    kind = InstructionKind("frob", form, operands, result, ("", "", 0), 99, flags, "", 0)
    monkeypatch.setitem(INSTRUCTIONS, "frob", kind)
    module = parse(f"define i8 @f() {{ %x = frob exact {written}  ret i8 %x }}")
    made = module.get_function("f").instructions[0]
    assert (made.kind, made.flags, len(made.operands)) == (kind, {"exact"}, len(operands.split()))
