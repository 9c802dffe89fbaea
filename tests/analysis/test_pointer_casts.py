import pytest

import bcio
from tests.support import parse

TEXT = """
%pair = type { i32, i32 }
@g = global %pair zeroinitializer
@alias = alias %pair, %pair* @g
@weak = weak alias %pair, %pair* @g
declare i8* @same(i32, i8* returned)
declare i8* @llvm.launder.invariant.group.p0i8(i8*)

define void @f(%pair* %p, i64 %n) {
entry:
  %first = getelementptr %pair, %pair* %p, i32 0, i32 0
  %bytes = bitcast i32* %first to i8*
  %far = addrspacecast i8* %bytes to i8 addrspace(1)*
  %far_word = bitcast i8 addrspace(1)* %far to i32 addrspace(1)*
  %returned = call i8* @same(i32 0, i8* %bytes)
  %laundered = call i8* @llvm.launder.invariant.group.p0i8(i8* %bytes)
  %second = getelementptr inbounds %pair, %pair* %p, i32 0, i32 1
  %unbounded = getelementptr %pair, %pair* %p, i32 0, i32 1
  %nth = getelementptr inbounds i32, i32* %second, i64 %n
  %constant = bitcast i8* bitcast (%pair* @alias to i8*) to i16*
  %replaceable = bitcast %pair* @weak to i8*
  br label %next
next:
  %only = phi i8* [ %laundered, %entry ]
  ret void
dead:
  %ring = bitcast i16* %back to i8*
  %back = bitcast i8* %ring to i16*
  ret void
}
"""


@pytest.mark.parametrize(
    ("strip", "start", "end"),
    [
        ("strip_pointer_casts", "far_word", "p"),
        ("strip_pointer_casts", "returned", "p"),
        ("strip_pointer_casts", "second", "second"),
        ("strip_pointer_casts", "laundered", "laundered"),
        ("strip_pointer_casts", "constant", "alias"),
        ("strip_pointer_casts", "n", "n"),
        ("strip_pointer_casts", "ring", "ring"),
        ("strip_pointer_casts_and_aliases", "constant", "g"),
        ("strip_pointer_casts_same_representation", "far_word", "far"),
        ("strip_pointer_casts_for_alias_analysis", "only", "p"),
        ("strip_in_bounds_constant_offsets", "second", "p"),
        ("strip_in_bounds_constant_offsets", "unbounded", "unbounded"),
        ("strip_in_bounds_constant_offsets", "nth", "nth"),
        ("underlying_object", "nth", "p"),
        ("underlying_object", "only", "p"),
        ("underlying_object", "constant", "g"),
        ("underlying_object", "replaceable", "weak"),
        ("underlying_object", "ring", "ring"),
    ],
)
def test_each_variant_stops_where_it_should(strip, start, end):
    function = parse(TEXT).get_function("f")
    assert getattr(bcio, strip)(function.get_value(start)).name == end


def test_the_search_for_an_object_can_be_bounded():
    function = parse(TEXT).get_function("f")
    assert bcio.underlying_object(function.get_value("nth"), max_steps=1).name == "second"
