"""Effects, the sizes of objects, alias queries with sizes, and the structural hash."""

import pytest

import bcio
from tests.support import parse
from tests.transforms.support import CHAR, FLOAT, INT, function_of, module_of

QUESTIONS = {
    "reads": bcio.may_read_memory,
    "writes": bcio.may_write_memory,
    "throws": bcio.may_throw,
    "ends": bcio.will_return,
    "matters": bcio.may_have_side_effects,
    "dead": bcio.is_trivially_dead,
}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("sdiv i32 1, %n", "ends dead"),
        ("load i8, ptr %p", "reads ends dead"),
        ("load volatile i8, ptr %p", "reads writes matters"),
        ("store i8 0, ptr %p", "writes ends matters"),
        ("fence acquire", "reads writes ends matters"),
        ("call void @read(ptr %p)", "reads ends dead"),
        ("call void @throws()", "throws matters"),
        ("call void @unknown()", "reads writes throws matters"),
    ],
)
def test_effects(code, expected):
    instruction = function_of(code).entry_block.first
    assert [name for name, ask in QUESTIONS.items() if ask(instruction)] == expected.split()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("%r = alloca i32, i32 3", 12),
        ("%r = alloca i32, i32 %n", None),
        ("%r = getelementptr i8, ptr @g, i32 1", 3),
        ("%r = getelementptr i8, ptr @g, i32 9", 0),
        ("%r = getelementptr i8, ptr @g, i32 %n", None),
        ("%r = call ptr @malloc(i64 40)", 40),
        ("%r = call ptr @malloc(i64 40) nobuiltin", None),
        ("%r = call ptr %p(i32 3, i32 5) allocsize(0, 1)", 15),
        ("%r = load ptr, ptr %p", None),
    ],
)
def test_object_size(code, expected):
    function = function_of(code)
    assert bcio.object_size(function.get_value("r"), function.module.layout) == expected


PAIR = '!20 = !{!"pair", !2, i64 0, !2, i64 4}'
FIRST, SECOND = (f", !tbaa !{{!20, !2, i64 {offset}}}" for offset in (0, 4))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("i32, ptr %p", "float, ptr %p", "must"),
        ("i32, ptr %p", "i32, ptr %next", "no"),
        ("i64, ptr %p", "i32, ptr %next", "may"),
        (f"i32, ptr %p{INT}", f"float, ptr %q{FLOAT}", "no"),
        (f"i32, ptr %p{INT}", f"float, ptr %p{FLOAT}", "must"),
        (f"i32, ptr %p{INT}", f"i8, ptr %q{CHAR}", "may"),
        (f"i32, ptr %p{FIRST}", f"i32, ptr %q{SECOND}", "no"),
        (f"i32, ptr %p{SECOND}", f"i32, ptr %q{SECOND}", "may"),
        (f"i32, ptr %p{SECOND}", f"i32, ptr %q{INT}", "may"),
    ],
)
def test_overlap(first, second, expected):
    function = module_of(f"""{PAIR}
        define void @f(ptr %p, ptr %q) {{
          %next = getelementptr i8, ptr %p, i64 4; load {first}; load {second}; ret void }}
    """).get_function("f")
    aliasing = bcio.AliasAnalysis(function)
    one, other = map(aliasing.location_of, function.instructions[1:3])
    assert aliasing.overlap(one, other) == aliasing.overlap(other, one) == expected


TEMPLATE = """
%{struct} = type {{ i32, i64 }}
@{string} = private constant [2 x i8] c"{text}\\00"
declare void @{callee}(ptr, ptr)
define void @{name}(ptr %{value}) {{
  %field = getelementptr %{struct}, ptr %{value}, i32 0, i32 {field}
  call void @{callee}(ptr %field, ptr @{string})
  call void @{name}(ptr %field)
  ret void
}}"""
USUAL = {"struct": "s", "string": "t", "name": "f", "value": "v", "text": "a", "callee": "c"}


@pytest.mark.parametrize("part", [*USUAL, "field"])
def test_the_hash_follows_code_and_not_local_names(part):
    def hashed(**changes):
        module = parse(TEMPLATE.format_map({**USUAL, "field": 0, **changes}))
        return bcio.structural_hash(module.functions[-1])

    is_same = hashed(**{part: 1 if part == "field" else "z"}) == hashed()
    assert is_same == (part in ("struct", "string", "name", "value"))
