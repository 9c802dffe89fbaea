"""GEPs that are rebuilt on the pointer's own type must reach the same address."""

import random

import pytest

from tests.support import llvm
from tests.targets.pointers.helpers import LAYOUT, casts_in, typed, typed_module


def loading(offset, code="", layout=LAYOUT):
    return typed(
        f"""
        @a = global [16 x float] zeroinitializer
        define float @f(i64 %i, i32 %small) {{
          {code}
          %p = getelementptr inbounds i8, ptr @a, {offset}
          %x = load float, ptr %p
          ret float %x
        }}""",
        layout,
    )


@pytest.mark.parametrize(
    ("offset", "code", "flag", "index"),
    [
        ("i64 12", "", "inbounds ", "i64 3"),
        ("i64 %o", "%o = shl nsw i64 %i, 2", "inbounds ", "i64 %i"),
        ("i32 %o", "%o = mul nsw i32 %small, 4", "inbounds ", "i32 %small"),
        # The product may wrap into the array where the index alone is far outside it.
        ("i64 %o", "%o = shl i64 %i, 2", "", "i64 %i"),
        ("i64 %o", "%o = mul nsw i64 %i, 12", "inbounds ", "i64 %1"),
        ("i64 %o", "%o = and i64 %i, 60", "inbounds ", "i64 %1"),
        # A narrow product that wraps is still a multiple, but no longer of `%small`.
        ("i32 %o", "%o = shl i32 %small, 2", "inbounds ", "i32 %1"),
    ],
)
def test_a_byte_offset_into_an_array_becomes_an_index(offset, code, flag, index):
    text = loading(offset, code)
    assert f"getelementptr {flag}[16 x float], [16 x float]* @a, i64 0, {index}\n" in text
    assert casts_in(text) == 0


@pytest.mark.parametrize(
    ("offset", "code"), [("i64 6", ""), ("i64 %i", ""), ("i64 %o", "%o = shl i64 %i, 1")]
)
def test_an_offset_that_may_fall_within_an_element_stays_in_bytes(offset, code):
    assert "%p = getelementptr inbounds i8, i8* bitcast (" in loading(offset, code)


def test_with_no_data_layout_no_offset_is_known():
    assert "%p = getelementptr inbounds i8, i8* bitcast (" in loading("i64 12", layout="")


def test_a_counter_that_steps_by_elements_is_divided():
    text = typed("""
        @a = global [16 x i32] zeroinitializer
        define void @f() {
        entry:
          br label %loop
        loop:
          %o = phi i64 [ 0, %entry ], [ %next, %loop ]
          %p = getelementptr i8, ptr @a, i64 %o
          store i32 0, ptr %p
          %next = add i64 %o, 4
          br label %loop
        }""")
    assert "%0 = ashr exact i64 %o, 2" in text
    assert casts_in(text) == 0


@pytest.mark.parametrize("layout", [LAYOUT, ""])
def test_elements_and_first_members_are_reached_without_casts(layout):
    source = """
        %s = type { [4 x i16], i32 }
        @a = global [8 x i32] zeroinitializer
        define void @f(i64 %i) {
          %s = alloca %s
          store i16 1, ptr %s
          store i32 2, ptr @a
          %p = getelementptr inbounds i32, ptr @a, i64 %i
          %q = getelementptr inbounds [4 x i16], ptr %s, i64 0, i64 %i
          ret void
        }"""
    text = typed(source, layout)
    assert (
        "%1 = getelementptr inbounds %s, %s* %s, i64 0, i32 0, i64 0\n  store i16 1, i16* %1"
        in text
    )
    assert "i32* getelementptr inbounds ([8 x i32], [8 x i32]* @a, i64 0, i64 0)" in text
    assert "%p = getelementptr inbounds [8 x i32], [8 x i32]* @a, i64 0, i64 %i" in text
    assert "%q = getelementptr inbounds %s, %s* %s, i64 0, i32 0, i64 %i" in text
    assert casts_in(text) == 0


def test_inbounds_goes_if_a_partial_sum_may_leave_the_object():
    text = typed("""
        %s = type { i64, i32 }
        define i32 @f(ptr %p) {
          %own = getelementptr %s, ptr %p, i64 0, i32 1
          %before = getelementptr inbounds i8, ptr %p, i64 -8
          %x = load i32, ptr %before
          ret i32 %x
        }""")
    assert "%before = getelementptr %s, %s* %p, i64 -1, i32 1" in text


SCALARS = [
    "i8",
    "i16",
    "i24",
    "i32",
    "i64",
    "float",
    "double",
    "ptr",
    "<3 x i16>",
    "<4 x i1>",
    "{}",
]
INDICES = ["shl {t} %{t}, {k}", "mul {t} %{t}, {m}", "and {t} %{t}, -{m}", "add {t} %{t}, {m}"]


def random_type(chance, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(SCALARS)
    if chance.random() < 0.5:
        return f"[{chance.randrange(5)} x {random_type(chance, depth - 1)}]"
    fields = ", ".join(random_type(chance, depth - 1) for _ in range(chance.randint(1, 4)))
    return chance.choice(["{ %s }", "{ %s }", "<{ %s }>"]) % fields


def random_function(chance, name):
    """It prints how far each of some GEPs is from the object that they start in."""
    lines = [f"define void @{name}(i8 %i8, i32 %i32, i64 %i64) {{"]
    lines += [f"%p0 = alloca {random_type(chance, 3)}", "%start = ptrtoint ptr %p0 to i64"]
    for n in range(1, 9):
        width = chance.choice(["i8", "i32", "i64"])
        step = {"t": width, "k": chance.randrange(6), "m": chance.choice([2, 4, 6, 8, 12, 24])}
        index = chance.choice([f"%o{n}", chance.randint(-8, 40), chance.randrange(8) * 4])
        source = chance.choice(["i8", "i8", "[4 x i8]", "i16", "i32", "[2 x i32]"])
        inner = f", i64 {chance.choice(['%i64', 1])}" * (source == "[2 x i32]")
        base = f"%p{chance.randrange(n) // 2}"
        lines += [
            f"%o{n} = {chance.choice(INDICES).format(**step)}",
            f"%p{n} = getelementptr {source}, ptr {base}, {width} {index}{inner}",
            f"%a{n} = ptrtoint ptr %p{n} to i64",
            f"%d{n} = sub i64 %a{n}, %start",
            f"call i32 (ptr, ...) @printf(ptr @format, i64 %d{n})",
        ]
    uses = [f"load {chance.choice(SCALARS)}, ptr %p{n}" for n in range(1, 9)]
    return "\n".join([*lines, "ret void", "never:", *uses, "ret void", "}"])


@pytest.mark.parametrize("seed", range(2))
def test_random_geps_reach_the_same_addresses(seed):
    chance = random.Random(seed)
    names = [f"f{number}" for number in range(60)]
    arguments = ["i8 3, i32 5, i64 7", "i8 -100, i32 1900000000, i64 -4611686018427387905"]
    calls = [f"call void @{name}({each})" for name in names for each in arguments]
    source = "\n".join(
        [
            '@format = constant [5 x i8] c"%ld\\0A\\00"',
            "declare i32 @printf(ptr, ...)",
            *[random_function(chance, name) for name in names],
            *["define i32 @main() {", *calls, "ret i32 0", "}"],
        ]
    )
    run = ["--jit-kind=mcjit", "-O0"]
    expected = llvm("lli", 14, *run, "-opaque-pointers", stdin=(LAYOUT + source).encode())
    module = typed_module(source)
    assert llvm("lli", 14, *run, stdin=module.to_bytes()) == expected
    assert str(module).count("getelementptr i8,") < source.count("getelementptr i8,")
