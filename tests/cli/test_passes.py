"""The pass manager, as `bcio opt` shows it."""

import re

import pytest

from tests.support import ROOT, llvm, run_bcio

TEXT = b"""
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
define void @hot(ptr %p) !prof !{!"function_entry_count", i64 500} !dbg !2 {
  call ptr @llvm.objc.retain(ptr %p), !dbg !3
  call void @llvm.objc.release(ptr %p), !dbg !3
  ret void
}
define void @"it's\\1B cold"(ptr %p) {
  call ptr @llvm.objc.retain(ptr %p)
  call void @llvm.objc.release(ptr %p)
  ret void
}
define void @untouched(ptr %p) noinline optnone {
  call ptr @llvm.objc.retain(ptr %p)
  call void @llvm.objc.release(ptr %p)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_ObjC, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "my file.m", directory: "/")
!2 = distinct !DISubprogram(name: "hot", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocation(line: 7, column: 3, scope: !2)
!4 = !{i32 2, !"Debug Info Version", i32 3}
"""


def opt(*arguments, status=0):
    return run_bcio("opt", "-", "-S", *arguments, stdin=TEXT, status=status)


def retains(done):
    return len(re.findall(rb"call ptr @llvm.objc.retain", done.stdout))


def test_optnone_functions_are_skipped_and_llvms_spellings_work():
    assert retains(opt("-passes=function(objc-arc)")) == 1
    assert opt("-passes=objc-arc", "-disable-output").stdout == b""


def test_an_unknown_pass_gets_the_nearest_name():
    assert (
        "did you mean 'objc-arc-contract'?" in opt("--passes", "objc-arc-contrat", status=1).stderr
    )


def test_the_bisect_limit_stops_passes_and_numbers_them():
    done = opt("-passes=objc-arc", "-opt-bisect-limit=1")
    assert retains(done) == 2
    assert done.stderr.splitlines() == [
        "BISECT: running pass (1) objc-arc on function @hot",
        'BISECT: NOT running pass (2) objc-arc on function @"it\'s\\1B cold"',
    ]


def test_statistics_times_and_changes_go_to_standard_error():
    report = opt("--passes", "objc-arc", "--stats", "--time-passes", "--print-changed").stderr
    assert re.search(r"(?im)^.*retain +3 +1$", report)
    assert re.search(r"(?m)^objc-arc +2 +\d+\.\d+$", report)
    assert "--- before objc-arc on function @hot" in report
    assert "\n-  call void @llvm.objc.release(ptr %p)" in report


def test_remarks_are_yaml_that_llvm_reads(tmp_path):
    opt("--passes", "objc-arc", "--remarks", tmp_path / "r.yaml")
    text = (tmp_path / "r.yaml").read_text()
    assert "DebugLoc:        { File: 'my file.m', Line: 7, Column: 3 }" in text
    assert "Hotness:         500" in text
    assert 'Function:        "it\'s\\x1B cold"' in text
    counted = llvm(
        "llvm-remarkutil", 22, "count", "--parser=yaml", "--group-by=total", tmp_path / "r.yaml"
    )
    assert f"Total,{text.count('--- !')}" in counted.decode()


@pytest.mark.parametrize(
    ("option", "functions"),
    [
        ("--remarks-hotness-threshold=500", 1),
        ("--remarks-hotness-threshold=501", 0),
        ("--remarks-filter=objc", 2),
        ("--remarks-filter=inline", 0),
    ],
)
def test_remarks_can_be_filtered(tmp_path, option, functions):
    opt("--passes", "objc-arc", "--remarks", tmp_path / "r.yaml", option)
    assert len(set(re.findall("Function: .*", (tmp_path / "r.yaml").read_text()))) == functions


def test_the_plugin_of_the_manual_is_listed_and_runs(tmp_path):
    section = (ROOT / "docs" / "passes.md").read_text().partition("## Your own passes")[2]
    source = re.search(r"```python\n(.*?)```", section, re.DOTALL)[1]
    (tmp_path / "cold.py").write_text(source)
    listing = run_bcio("opt", "--plugin", tmp_path / "cold.py", "--list-passes").stdout.decode()
    assert re.search(r"(?m)^objc-arc  .*\n(.*\n)*mark-cold +Mark ", listing)
    assert (
        b"Function Attrs: cold"
        in opt("--plugin", tmp_path / "cold.py", "--passes", "mark-cold").stdout
    )


def test_a_plugin_is_found_by_its_entry_point(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import bcio\nbcio.module_pass('rename')(lambda m: setattr(m, 'triple', 'mine'))"
    )
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info" / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (tmp_path / "mine-1.dist-info" / "entry_points.txt").write_text("[bcio.passes]\nmine = mine\n")
    done = run_bcio("opt", "-", "-S", "--passes", "rename", stdin=TEXT, cwd=tmp_path)
    assert b'target triple = "mine"' in done.stdout


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("1 / 0", r"pass bad on function @hot: ZeroDivisionError at .*bad.py:2"),
        ("f.instructions[-1].erase()", r"after the pass bad: (?s:.*)terminator"),
    ],
)
def test_a_faulty_plugin_is_named(tmp_path, action, message):
    (tmp_path / "bad.py").write_text(f"import bcio\nbcio.function_pass('bad')(lambda f: {action})")
    done = opt(
        "--plugin", tmp_path / "bad.py", "--passes", "bad,objc-arc", "--verify-each", status=1
    )
    assert re.search(message, done.stderr)
