"""Splitting many edges at once."""

import pytest

import bcio

TEXT = """
declare void @may_throw()
define i32 @f(i32 %a) personality ptr null {
entry:
  switch i32 %a, label %out [ i32 1, label %out  i32 2, label %other ]
other:
  invoke void @may_throw() to label %out unwind label %pad
pad:
  landingpad i32 cleanup
  br label %out
out:
  %r = phi i32 [ 0, %entry ], [ 1, %other ], [ 0, %entry ], [ 2, %pad ]
  ret i32 %r
}
"""


@pytest.fixture
def function():
    return bcio.Module.parse(TEXT).get_function("f")


def test_each_new_block_follows_its_origin_and_stands_for_it_in_phis(function):
    entry, other, pad, out = function.blocks
    edges = [(other, out), (entry, out), (entry, other), (entry, out)]
    returned, skipped, entered, again = bcio.split_edges(edges)
    assert again is skipped
    assert function.blocks == (entry, skipped, entered, other, returned, pad, out)
    assert entry.successors == [skipped, skipped, entered]
    incoming = [(value.value, block) for value, block in out.phis[0].incoming]
    assert incoming == [(0, skipped), (1, returned), (2, pad)]
    bcio.verify(function.module)


def test_one_edge_that_cannot_be_split_leaves_all_as_they_were(function):
    entry, other, pad, out = function.blocks
    assert bcio.can_split_edge(other, out) and not bcio.can_split_edge(other, pad)
    with pytest.raises(bcio.IRError, match="no edge"):
        bcio.split_edges([(entry, out), (other, pad)])
    assert not function.module.is_edited


@pytest.mark.parametrize("padding", [0, 100])
@pytest.mark.parametrize("erase", ["dead.erase()", "dead.function.erase_blocks([dead])"])
@pytest.mark.parametrize(
    "edit",
    [
        "switch.set_operand(3, other)",
        "switch.replace_operand(join, other)",
        "switch.remove_case(1)",
        "switch.erase()",
    ],
)
def test_an_erased_block_leaves_the_phis_that_it_once_led_to(edit, erase, padding):
    module = bcio.Module.parse(
        "define i32 @f(i32 %x) { entry: br label %join"
        "  dead: switch i32 %x, label %other [i32 1, label %join]"
        "  other: ret i32 0"
        "  join: %r = phi i32 [0, %entry], [1, %dead]  ret i32 %r "
        + "".join(f"b{at}: unreachable " for at in range(padding))
        + "}"
    )
    function = module.function("f")
    names = {name: function.block(name) for name in ("dead", "other", "join")}
    exec(f"{edit}; {erase}", {**names, "switch": names["dead"].terminator})
    assert function.instruction("r").incoming_blocks == (function.entry_block,)
    bcio.verify(module)
