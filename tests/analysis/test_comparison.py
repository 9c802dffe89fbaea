"""The structural comparison of modules."""

import random
from itertools import pairwise

import pytest

from bcio.analysis.comparison import compare_modules
from bcio.analysis.diff import align
from tests.support import parse

PROGRAM = """
target triple = "x86_64-linux-gnu"
%pair = type { i32, i8 }
$g = comdat any
@g = global %pair zeroinitializer, comdat
@table = constant ptr blockaddress(@f, %done)
@alias = alias i32, ptr @g
declare void @sink(i32) #0
define i32 @f(i32 %a, i32 %b) {
entry:
  %sum = add i32 %a, %b, !note !0
  %other = add i32 %a, %a, !scope !2
  call void @sink(i32 %sum), !scope !2
  call void @sink(i32 %other), !scope !3
  br i1 true, label %more, label %done
more:
  br label %done
done:
  %r = phi i32 [ %sum, %entry ], [ %other, %more ]
  ret i32 %r
}
attributes #0 = { nounwind }
!named = !{!4}
!0 = distinct !{!0, !1}
!1 = !{!"deep !7 #7", !0}
!2 = distinct !{}
!3 = distinct !{}
!4 = !{i32 1}
"""


def differences(first, second):
    return compare_modules(parse(first, 22), parse(second, 22))


def changed_lines(difference):
    return [line[0] + line[1:].strip() for line in difference.lines if line[0] in "+-"]


def test_names_numbers_and_the_order_of_globals_do_not_count():
    renamed = PROGRAM.replace("declare void @sink(i32) #0\n", "") + "declare void @sink(i32) #0\n"
    for old, new in {"%sum": "%0", "%b": "%y", "done": "exit", "!0": "!9", "#0": "#5"}.items():
        renamed = renamed.replace(old, new)
    assert differences(PROGRAM, renamed) == []


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        ("x86_64", "aarch64", "module"),
        ("{ i32, i8 }", "{ i32, i16 }", "type %pair"),
        ("comdat any", "comdat largest", "comdat $g"),
        ("global %pair", "constant %pair", "global @g"),
        ("@f, %done", "@f, %more", "global @table"),
        ("alias i32", "alias i8", "global @alias"),
        ("nounwind", "cold", "function @sink"),
        ("add i32 %a, %b", "add nsw i32 %a, %b", "function @f"),
        ("add i32 %a, %b", "add i32 %b, %a", "function @f"),
        ("i32 %a, i32 %b", "i32 %b, i32 %a", "function @f"),
        ("label %more, label %done", "label %done, label %more", "function @f"),
        ("[ %other, %more ]", "[ %sum, %more ]", "function @f"),
        (", !note !0", "", "function @f"),
        ("deep", "deeper", "function @f"),
        ("!7 #7", "!8 #7", "function @f"),
        # Two distinct nodes that look alike are not one.
        ("!scope !3", "!scope !2", "function @f"),
        ("!{i32 1}", "!{i32 2}", "metadata !named"),
    ],
)
def test_each_kind_of_change_is_found_from_either_side(old, new, subject):
    edited = PROGRAM.replace(old, new)
    for first, second in ((PROGRAM, edited), (edited, PROGRAM)):
        assert [each[:2] for each in differences(first, second)] == [(subject, "changed")]


def test_what_only_one_side_has():
    assert differences("@a = global i8 0", "declare void @b()") == [
        ("global @a", "removed", []),
        ("function @b", "added", []),
    ]


def test_an_inserted_value_shows_alone_though_it_renumbers_the_rest():
    def text(count, first, second):
        return (
            "define i32 @f() {\n" + "alloca i32\n" * count + f"store i32 1, ptr %{first}\n"
            f"store i32 2, ptr %{second}\n%x = load i32, ptr %{first}\n"
            f"store i32 %x, ptr %{second}\nret i32 %x\n}}"
        )

    (difference,) = differences(text(2, 1, 2), text(3, 2, 3))
    assert changed_lines(difference) == ["+%1 = alloca i32, align 4"]


def test_a_replaced_instruction_does_not_drag_its_users_along():
    (difference,) = differences(PROGRAM, PROGRAM.replace("%sum = add", "%sum = mul"))
    assert [line.split(",")[0] for line in changed_lines(difference)] == [
        "-%sum = add i32 %a",
        "+%sum = mul i32 %a",
    ]


def test_a_change_at_the_end_of_a_long_chain_has_the_number_of_the_text():
    chain = "".join(f"!{n} = distinct !{{!{n + 1}}}\n" for n in range(3000))
    first, second = (f"@g = global i8 0, !k !0\n{chain}!3000 = !{{i8 {n}}}" for n in (1, 2))
    (difference,) = differences(first, second)
    assert difference.lines == ["-!3000 = !{i8 1}", "+!3000 = !{i8 2}"]


def test_many_scattered_changes_in_a_long_function_each_show_alone():
    def text(opcode):
        steps = [f"%v{n + 1} = {'add' if n % 5 else opcode} i8 %v{n}, 1\n" for n in range(1500)]
        return "define void @f(i8 %v0) {\n" + "".join(steps) + "ret void\n}"

    (difference,) = differences(text("sub"), text("mul"))
    assert len(changed_lines(difference)) == 2 * 300


def longest_common_length(old, new):
    row = [0] * (len(new) + 1)
    for item in old:
        above, row = row, [0]
        for j, other in enumerate(new):
            row.append(above[j] + 1 if item == other else max(above[j + 1], row[j]))
    return row[-1]


def test_short_lists_are_lined_up_as_well_as_they_can_be():
    chance = random.Random(1)
    for _ in range(300):
        old, new = (chance.choices("abc", k=chance.randrange(15)) for _ in range(2))
        pairs = align(old, new)
        assert all(old[i] == new[j] for i, j in pairs)
        assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(pairs))
        assert len(pairs) == longest_common_length(old, new)
