"""What the passes say, and that they end on awkward functions."""

import pytest

from bcio.transforms.arc.kinds import count_arc_calls
from bcio.transforms.manager import run_passes
from tests.support import parse
from tests.transforms.arc.support import ATTACHED, module_text, optimized, outline


def remarks_on(module):
    remarks = []
    module.context.diagnostic_handler = remarks.append
    run_passes(module, "objc-arc")
    return [(remark.kind, remark.name) for remark in remarks]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("retain(%x); release(%x); ret ptr %y", ("Passed", "PairRemoved")),
        ("retain(%x); churn(); use(%x); release(%x)!; ret ptr %y", ("Passed", "PairMoved")),
        ("retain(%x); release(%y); ret ptr %y", ("Missed", "RetainKept")),
        ("%a = make(); retainRV(%a); autoreleaseRV(%a); ret ptr %a", ("Missed", "NotATailCall")),
    ],
)
def test_remark(body, expected):
    assert remarks_on(parse(module_text(body, "ptr"))) == [expected]


def test_a_handler_that_raises_leaves_no_stand_in():
    module = parse(module_text(f"%a = make() {ATTACHED}; release(null); ret void"))

    def refuse(remark):
        raise KeyboardInterrupt

    module.context.diagnostic_handler = refuse
    with pytest.raises(KeyboardInterrupt):
        run_passes(module, "objc-arc")
    assert outline(module) == "make release"


def test_pairing_stops_when_too_many_objects_are_held():
    count = 300
    retains = "".join(f"%v{n} = make(); retain(%v{n});" for n in range(count))
    blocks = "".join(f"br label %b{n}; b{n}:;" for n in range(2000))
    releases = "".join(f"release(%v{n});" for n in range(count))
    module = parse(module_text(f"{retains} {blocks} {releases} retain(%x); release(%x); ret void"))
    assert remarks_on(module) == [("Missed", "TooManyPointers")]
    assert count_arc_calls(module) == {"release": count + 1, "retain": count + 1}


@pytest.mark.parametrize("passes", ["objc-arc", "objc-arc-contract", "objc-arc-expand"])
def test_dead_code_that_defines_a_value_by_itself(passes):
    body = """use(%x); ret void; dead:; %a = retain(%b); %b = getelementptr i8, ptr %a, i64 0
        %d = getelementptr i8, ptr %d, i64 0; autorelease(%d); release(%b)!; ret void"""
    assert outline(optimized(module_text(body), passes)).startswith("use dead: retain")
