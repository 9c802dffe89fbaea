"""`bcio as`."""

import bcio
from tests.support import FIXTURES, llvm_dis, run_bcio

SHADER = FIXTURES / "dxil" / "cs_hash_set_cmpxchg.dxil"
UNDOMINATED = b"define i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}"


def test_text_becomes_bitcode_for_the_release_named():
    done = run_bcio("as", "-", "--target", "llvm-7", stdin=b"@g = global i8* null")
    assert "@g = global i8* null" in llvm_dis(done.stdout, 7)
    assert bcio.load(done.stdout).release.major == 7


def test_an_error_shows_its_place_and_leaves_the_output_whole(tmp_path):
    (tmp_path / "a.ll").write_text("\n@g = global i8 poison\n")
    (tmp_path / "a.bc").write_text("before")
    done = run_bcio("as", "a.ll", "--target", "llvm-11", "-o", "a.bc", cwd=tmp_path, status=1)
    assert done.stderr.splitlines() == [
        "error: a.ll:2:16: LLVM 11 has no `poison`: it came in LLVM 12",
        "@g = global i8 poison",
        "               ^",
    ]
    assert (tmp_path / "a.bc").read_text() == "before"


def test_the_module_is_verified_unless_that_is_declined():
    refused = run_bcio("as", "-", stdin=UNDOMINATED, status=1)
    assert "function @f" in refused.stderr
    assert refused.stdout == b""
    written = run_bcio("as", "-", "--no-verify", stdin=UNDOMINATED)
    assert "%a = add i8 %b, 1" in str(bcio.load(written.stdout))


def test_an_unknown_target_is_bad_usage():
    assert "unknown release" in run_bcio("as", "-", "--target", "llvm-99", status=2).stderr


def test_bitcode_is_not_taken_for_text():
    assert "not IR text" in run_bcio("as", SHADER, status=1).stderr


def test_an_edited_shader_goes_back_into_its_container():
    text = str(bcio.load(SHADER)).encode() + b'\n!edited = !{!9999}\n!9999 = !{!"by hand"}\n'
    done = run_bcio("as", "-", "--container", SHADER, stdin=text)
    assert done.stdout.startswith(b"DXBC")
    module, original = bcio.load(done.stdout), bcio.load(SHADER)
    assert module.named_metadata["edited"][0].operands[0].value == "by hand"
    assert [each.name for each in module.functions] == [each.name for each in original.functions]


def test_newer_text_is_converted_for_dxil():
    quiet = bcio.load(SHADER, context=bcio.Context(diagnostic_handler=lambda diagnostic: None))
    raised = bcio.load(quiet.to_bytes(target="llvm-22"))
    assert " ptr " in str(raised)
    done = run_bcio("as", "-", "--target", "dxil", stdin=str(raised).encode())
    assert bcio.load(done.stdout).release.number == "3.7"
