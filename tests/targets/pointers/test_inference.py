"""The pointees that are chosen, and the few casts that remain."""

import pytest

from tests.targets.pointers.helpers import casts_in, typed


def test_a_linked_list_points_to_itself():
    text = typed("""
        %node = type { i32, ptr }
        define ptr @last(ptr %first) {
        entry:
          br label %loop
        loop:
          %node = phi ptr [ %first, %entry ], [ %next, %loop ]
          %slot = getelementptr %node, ptr %node, i32 0, i32 1
          %next = load ptr, ptr %slot
          %end = icmp eq ptr %next, null
          br i1 %end, label %done, label %loop
        done:
          ret ptr %node
        }""")
    assert "%node = type { i32, %node* }" in text
    assert "define %node* @last(%node* %first)" in text
    assert casts_in(text) == 0


def test_types_pass_through_stack_slots_selects_and_calls():
    text = typed("""
        define double @read(ptr %p) {
          %slot = alloca ptr
          store ptr %p, ptr %slot
          %q = load ptr, ptr %slot
          %x = load double, ptr %q
          ret double %x
        }
        define double @either(i1 %c, ptr %a, ptr %b) {
          %p = select i1 %c, ptr %a, ptr %b
          %x = call double @read(ptr %p)
          ret double %x
        }""")
    assert "%slot = alloca double*" in text
    assert "@either(i1 %c, double* %a, double* %b)" in text
    assert casts_in(text) == 0


def test_a_callback_gets_a_function_type():
    text = typed("""
        @handler = global ptr @clear
        define void @clear(ptr %p) {
          store i16 0, ptr %p
          ret void
        }
        define void @run(ptr %p) {
          %f = load ptr, ptr @handler
          call void %f(ptr %p)
          ret void
        }""")
    assert "@handler = global void (i16*)* @clear" in text
    assert "@run(i16* %p)" in text
    assert casts_in(text) == 0


@pytest.mark.parametrize(
    ("second", "parameter", "casts"), [("i32", "i32*", 0), ("float", "i8*", 2)]
)
def test_a_declaration_gets_the_type_that_its_callers_agree_on(second, parameter, casts):
    text = typed(f"""
        declare void @use(ptr)
        define void @f() {{
          %a = alloca i32
          %b = alloca {second}
          call void @use(ptr %a)
          call void @use(ptr %b)
          ret void
        }}""")
    assert f"declare void @use({parameter})" in text
    assert casts_in(text) == casts


def test_malloc_keeps_its_c_type_and_its_result_is_cast_once():
    text = typed("""
        declare ptr @malloc(i64)
        define ptr @make() {
          %p = call ptr @malloc(i64 16)
          store i32 1, ptr %p
          %second = getelementptr inbounds i8, ptr %p, i64 8
          store double 2.0, ptr %second
          ret ptr %p
        }""")
    assert "declare i8* @malloc(i64)" in text
    assert "%struct.anon = type { i32, double }" in text
    assert "define %struct.anon* @make()" in text
    assert casts_in(text) == 1


def test_a_struct_made_from_offsets_is_padded_and_packed_as_they_need():
    text = typed("""
        define void @f(ptr %p) {
          %a = getelementptr i8, ptr %p, i64 3
          store i64 0, ptr %a, align 1
          %b = getelementptr i8, ptr %p, i64 16
          store i16 0, ptr %b
          ret void
        }""")
    assert "%struct.anon = type <{ [3 x i8], i64, [5 x i8], i16 }>" in text
    assert casts_in(text) == 0


def test_no_offset_rests_on_the_alignment_of_i128_or_makes_a_vast_struct():
    text = typed("""
        define void @f(ptr %p) {
          store i32 0, ptr %p
          %a = getelementptr i8, ptr %p, i64 8
          store i128 0, ptr %a, align 8
          %far = getelementptr [8 x i8], ptr %p, i64 9000000000000000000
          store i16 0, ptr %far
          ret void
        }""")
    assert "%struct.anon = type <{ i32, [4 x i8], i128 }>" in text


@pytest.mark.parametrize(
    ("label", "name"), [("pair", "%struct.pair"), ("_ZTSN3geo4PairE", '%"struct.geo::Pair"')]
)
def test_alias_metadata_names_a_struct_and_joins_its_fields(label, name):
    text = typed(f"""
        define i32 @first(ptr %p) {{
          %x = load i32, ptr %p, !tbaa !4
          ret i32 %x
        }}
        define float @second(ptr %p) {{
          %q = getelementptr i8, ptr %p, i64 4
          %x = load float, ptr %q, !tbaa !5
          ret float %x
        }}
        !0 = !{{!"root"}}
        !1 = !{{!"int", !0, i64 0}}
        !2 = !{{!"float", !0, i64 0}}
        !3 = !{{!"{label}", !1, i64 0, !2, i64 4}}
        !4 = !{{!3, !1, i64 0}}
        !5 = !{{!3, !2, i64 4}}""")
    assert f"{name} = type {{ i32, float }}" in text
    assert f"@first({name}* %p)" in text
    assert f"@second({name}* %p)" in text


def test_alias_metadata_names_what_a_loaded_pointer_points_to():
    text = typed("""
        %struct.item = type { i64, i8 }
        @other = external global %struct.item
        define ptr @f(ptr %slot) {
          %item = load ptr, ptr %slot, !tbaa !2
          ret ptr %item
        }
        !0 = !{!"root"}
        !1 = !{!"p1 _ZTS4item", !0, i64 0}
        !2 = !{!1, !1, i64 0}""")
    assert "define %struct.item* @f(%struct.item** %slot)" in text


@pytest.mark.parametrize(("guard", "type"), [("", "%struct.anon"), ("ssp", "[16 x i8]")])
def test_an_alloca_of_bytes_takes_the_type_of_its_uses_unless_it_is_guarded(guard, type):
    text = typed(f"""
        define void @f() {guard} {{
          %a = alloca [16 x i8], align 8
          store i32 1, ptr %a
          %b = getelementptr i8, ptr %a, i64 8
          store i64 2, ptr %b
          ret void
        }}""")
    assert f"%a = alloca {type}, align 8" in text


def test_a_pointer_that_points_to_itself_ends_in_bytes():
    text = typed("""
        @self = global ptr @self
        define { ptr, i8 } @f(ptr %p) {
          %pair = load { ptr, i8 }, ptr %p
          %next = extractvalue { ptr, i8 } %pair, 0
          %again = load { ptr, i8 }, ptr %next
          ret { ptr, i8 } %again
        }""")
    assert "@self = global i8** bitcast (i8*** @self to i8**)" in text
    assert "define { i8*, i8 } @f({ i8*, i8 }* %p)" in text


def test_long_chains_need_no_recursion():
    count = 3000
    types = [f"%s{i + 1} = type {{ %s{i} }}" for i in range(count)]
    loads = [f"%p{i + 1} = load ptr, ptr %p{i}" for i in range(count)]
    steps = [f"%q{i + 1} = getelementptr i8, ptr %q{i}, i64 %step" for i in range(count)]
    lines = ["%s0 = type { ptr }", *types, f"@g = external global %s{count}"]
    lines += ["define void @f(ptr %p0, ptr %q0, i64 %i) {", "%step = shl i64 %i, 2", *loads, *steps]
    text = typed("\n".join([*lines, f"store i32 0, ptr %q{count}", "ret void", "}"]))
    assert "i32* %q0" in text
    assert "*" * 20 not in text
