"""Attributes, their sets and their lists."""

import random

import pytest

import bcio
from bcio import Attribute, AttributeBuilder, AttributeMask, AttributeSet, IRError
from tests.support import llvm_as, llvm_dis

DECLARATION = """
declare range(i32 -1, 10) i32 @f(
  ptr align 16 dereferenceable(8) captures(address, ret: address, provenance) initializes((0, 4), (8, 12)),
  ptr byval(i64) dereferenceable_or_null(4), float nofpclass(nan pinf), i32, i32
) allocsize(3, 4) vscale_range(2, 0) memory(read, argmem: readwrite) alignstack(8) "key"="value"
"""  # noqa: E501


@pytest.fixture
def c():
    return bcio.Context()


def test_each_form_has_its_text(c):
    made = [
        Attribute.get(c, "nounwind"),
        Attribute.get(c, "align", 8),
        Attribute.get(c, "sret", c.i64),
        Attribute.string(c, "a", 'b"'),
        Attribute.get(c, "range", bcio.IntegerRange(8, -1, 5)),
        Attribute.get(c, "initializes", (bcio.IntegerRange(64, 0, 4),)),
    ]
    assert {each.form: str(each) for each in made} == {
        "enum": "nounwind",
        "int": "align 8",
        "type": "sret(i64)",
        "string": '"a"="b\\22"',
        "range": "range(i8 -1, 5)",
        "ranges": "initializes((0, 4))",
    }


def test_a_range_is_one_attribute_however_it_is_given(c):
    first = Attribute.get(c, "range", (8, 255, 5))
    assert first is Attribute.get(c, "range", bcio.IntegerRange(8, -1, 5))
    assert first.value.lower == -1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda c: Attribute.get(c, "no-such"), "unknown attribute"),
        (lambda c: Attribute.get(c, "nounwind", 1), "takes no value"),
        (lambda c: Attribute.get(c, "align"), "takes a value"),
        (lambda c: Attribute.get(c, "align", 3), "power of two"),
        (lambda c: Attribute.get(c, "dereferenceable", -1), "cannot be the value"),
        (lambda c: Attribute.get(c, "range", (8, 0, 300)), "do not fit"),
        (lambda c: Attribute.get(c, "byval", bcio.Context().i8), "another context"),
        (lambda c: c.empty_attribute_set.add(Attribute.get(bcio.Context(), "cold")), "another"),
        (lambda c: c.empty_attribute_list.add_parameter(-1, "noalias"), "no parameter -1"),
        (lambda c: AttributeBuilder(c).add_memory(bcio.MemoryEffects("all")), "unknown access"),
        (lambda c: AttributeBuilder(c).add_captures(bcio.Captures(("x",), ())), "be captured"),
    ],
)
def test_nonsense_is_refused(c, make, message):
    with pytest.raises(IRError, match=message):
        make(c)


def test_a_set_is_in_llvms_order_whatever_it_was_given(c):
    words = [
        "nounwind",
        "cold",
        "noinline",
        "willreturn",
        "nofree",
        "minsize",
        "mustprogress",
        "norecurse",
        "ssp",
    ]
    given = [*words, Attribute.string(c, "z"), Attribute.string(c, "a", "1")]
    given += [Attribute.get(c, "uwtable", 2), Attribute.get(c, "allocsize", 0xFFFFFFFF)]
    first = AttributeSet.get(c, given)
    random.Random(1).shuffle(given)
    assert AttributeSet.get(c, given) is first
    spelled = " ".join(str(each) for each in given)
    assert f"#0 = {{ {first} }}" in llvm_dis(llvm_as(f"declare ptr @f(i32) {spelled}"))


def test_adding_and_removing_make_new_sets(c):
    start = AttributeSet.get(c, ["noalias", Attribute.get(c, "align", 4)])
    assert start.add(Attribute.get(c, "align", 8)).alignment == 8
    assert start.remove("align", "absent") is AttributeSet.get(c, ["noalias"])
    assert (
        start.remove(AttributeMask("noalias", Attribute.get(c, "align", 64)))
        is c.empty_attribute_set
    )
    assert str(start) == "noalias align 4"
    assert Attribute.get(c, "align", 8) not in start and "align" in start


def test_a_string_attribute_is_not_the_keyword_of_its_name(c):
    both = AttributeSet.get(c, ["cold", Attribute.string(c, "cold", "very")])
    assert (len(both), both.string("cold"), str(both.remove("cold"))) == (
        2,
        "very",
        '"cold"="very"',
    )


def test_a_list_ends_at_its_last_attribute(c):
    empty = c.empty_attribute_list
    full = empty.add_function("cold").add_result("noundef").add_parameter(2, "inreg")
    assert [len(each) for each in full.parameters] == [0, 0, 1] and not full.parameter(9)
    bare = full.remove_parameter(2, "inreg").remove_result("noundef").remove_function("cold")
    assert bare is empty and not bare and full


def test_packed_values_are_decoded_as_llvm_meant_them():
    f = bcio.load(llvm_as(DECLARATION)).get_function("f")
    own, (first, second, third) = f.attributes.function, f.attributes.parameters
    assert (own.allocsize, own.vscale_range, own.stack_alignment) == ((3, 4), (2, None), 8)
    assert (own.memory.argmem, own.memory.other, own.string("key")) == (
        "readwrite",
        "read",
        "value",
    )
    assert f.attributes.result.find("range").value == (32, -1, 10)
    assert (first.alignment, first.dereferenceable, second.alignment) == (16, 8, None)
    assert first.captures == bcio.Captures(("address",), ("address", "provenance"))
    assert first.find("initializes").value == ((64, 0, 4), (64, 8, 12))
    assert (second.type("byval"), second.dereferenceable_or_null) == (f.context.i64, 4)
    assert third.nofpclass == ("nan", "pinf") and f.arguments[2].attributes is third
    built = AttributeBuilder(f.context).add_allocsize(3, 4).add_vscale_range(2).add("cold")
    built.add_memory(own.memory).add("alignstack", 8).add_string("key", "value").remove("cold")
    assert built.build() is own


def test_old_attributes_answer_the_new_questions(c):
    memory = AttributeSet.get(c, ["readonly", "argmemonly"]).memory
    assert memory == bcio.MemoryEffects(argmem="read") and memory.may_read and not memory.may_write
    assert AttributeSet.get(c, ["nocapture"]).captures == bcio.Captures((), ())


@pytest.mark.parametrize("release", [7, 22])
def test_they_sit_on_functions_calls_and_variables(release):
    text = "@v = global i8 0  define void @f(i8 %x) { call void @f(i8 1) ret void }"
    module = bcio.Module.parse(text, release)
    f, v = module.get_function("f"), module.get_global("v")
    f.attributes = f.attributes.add_parameter(0, "zeroext")
    f.callers[0].attributes = f.attributes.add_function("cold")
    v.attributes = v.attributes.add(Attribute.string(module.context, "data-section", "x"))
    shown = llvm_dis(module.to_bytes(), release)
    for part in ["@f(i8 zeroext %x)", "@f(i8 zeroext 1) #1", "#1 = { cold }", "i8 0 #0"]:
        assert part in shown
