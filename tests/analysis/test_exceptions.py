"""Personalities and funclets."""

import pytest

from bcio.analysis.exceptions import classify_personality, color_funclets, has_scoped_personality
from tests.support import parse

NESTED = """
declare i32 @__CxxFrameHandler3(...)
declare void @g()
define void @f() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @g() to label %end unwind label %cleanup
cleanup:
  %outer = cleanuppad within none []
  invoke void @g() [ "funclet"(token %outer) ] to label %resumed unwind label %dispatch
dispatch:
  %switch = catchswitch within %outer [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch []
  catchret from %pad to label %resumed
resumed:
  br label %end
end:
  unreachable
dead:
  ret void
}
"""


@pytest.mark.parametrize(
    ("routine", "kind", "is_scoped"),
    [
        ("__objc_personality_v0", "GNU_ObjC", False),
        ("__CxxFrameHandler3", "MSVC_CXX", True),
        ("__gxx_wasm_personality_v0", "Wasm_CXX", True),
        ("other", "Unknown", False),
    ],
)
def test_personality_behind_a_cast(routine, kind, is_scoped):
    function = parse(f"""
    declare i32 @{routine}(...)
    define void @f() personality i8* bitcast (i32 (...)* @{routine} to i8*) {{
      ret void
    }}""").get_function("f")
    assert (classify_personality(function), has_scoped_personality(function)) == (kind, is_scoped)


def test_funclets():
    colors = color_funclets(parse(NESTED).get_function("f"))
    assert {block.name: sorted(each.name for each in colors[block]) for block in colors} == {
        "entry": ["entry"],
        "cleanup": ["cleanup"],
        "dispatch": ["dispatch"],
        "handler": ["handler"],
        "resumed": ["cleanup"],
        "end": ["cleanup", "entry"],
    }
