"""How problems reach the caller: the error, the warnings and the command."""

import itertools
import pickle

import pytest

import bcio
from bcio.analysis.verifier import VerificationError, verify
from bcio.io.saving import encode_file
from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import Instruction
from bcio.ir.types import FunctionType
from tests.support import parse, run_bcio

GOOD = "define void @f() {\n  ret void\n}\n"
BAD = """
define i32 @first() {
start:
  %a = add i32 %b, 1
  %b = add i32 2, 1
  ret i32 %a
}
@second = common global i32 1
"""
BROKEN_DEBUG_INFO = """
define void @f() !dbg !1 {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{}
"""


def failure_of(module, **options):
    with pytest.raises(VerificationError) as raised:
        verify(module, **options)
    return raised.value


def test_every_problem_is_listed_with_its_function_and_instruction():
    module = parse(BAD)
    in_global, in_code = failure_of(module).problems
    function = module.get_function("first")
    assert (in_global.place, in_global.function) == ("global @second", None)
    assert (in_code.function, in_code.instruction) == (function, function.get_value("a"))
    assert (in_code.place, in_code.text) == ("function @first, block %start", "%a = add i32 %b, 1")


def test_the_message_stays_short_but_the_list_is_whole():
    error = failure_of(parse("".join(f"@g{n} = common global i8 1\n" for n in range(100))))
    assert len(error.problems) == 100
    assert str(error).endswith("and 80 more")


def test_the_error_crosses_to_another_process_without_the_ir():
    error = failure_of(parse(BAD))
    copy = pickle.loads(pickle.dumps(error))
    assert str(copy) == str(error)
    assert [each.message for each in copy.problems] == [each.message for each in error.problems]
    assert copy.problems[1].instruction is None


def test_broken_debug_info_is_a_warning_unless_strict():
    module, warnings = parse(BROKEN_DEBUG_INFO), []
    module.context.diagnostic_handler = warnings.append
    verify(module)
    assert ["would drop the debug info" in each.message for each in warnings] == [True]
    assert "must be a DISubprogram" in str(failure_of(module, strict=True))


def test_what_llvm_repairs_in_bitcode_is_an_error_only_in_text():
    module = parse("declare void @f(i32 nonnull)")
    assert "does not apply to i32" in str(failure_of(module))
    warnings = []
    loaded = bcio.load(module.to_bytes(), context=bcio.Context(diagnostic_handler=warnings.append))
    verify(loaded)
    assert ["would repair" in each.message for each in warnings] == [True]


def test_verifying_builds_no_use_lists():
    module = bcio.load(parse(BAD.replace("%b, 1", "1, 1").replace("common", "")).to_bytes())
    verify(module)
    assert not any(function._tracks_uses for function in module.functions)


def test_a_long_chain_of_blocks_needs_no_deep_stack():
    module = bcio.Module("long")
    void = module.context.void
    function = module.add_function("f", FunctionType.get(void))
    blocks = [function.add_block() for _ in range(3000)]
    value = ConstantInt.get(module.context.i32, 0)
    for block, following in itertools.pairwise(blocks):
        value = Instruction("add", value.type, (value, value))
        block.append(value)
        block.append(Instruction("br", void, (following,)))
    (problem,) = failure_of(module).problems
    assert "terminator" in problem.message


def test_the_command_is_silent_on_a_good_file():
    done = run_bcio("verify", "-", stdin=GOOD.encode())
    assert (done.stdout, done.stderr) == (b"", "")


def test_the_command_goes_on_after_a_bad_file(tmp_path):
    (tmp_path / "bad.ll").write_text(BAD)
    (tmp_path / "cut.bc").write_bytes(parse(GOOD).to_bytes()[:60])
    (tmp_path / "good.ll").write_text(GOOD)
    done = run_bcio("verify", "absent.bc", "cut.bc", "bad.ll", "good.ll", cwd=tmp_path, status=1)
    errors = [line for line in done.stderr.splitlines() if line.startswith("error: ")]
    assert len(errors) == 4
    assert "absent.bc" in errors[0]
    assert "cut.bc" in errors[1]
    assert errors[3].startswith("error: bad.ll: function @first, block %start: the definition")


def test_the_command_picks_a_module(tmp_path):
    context = bcio.Context()
    modules = [bcio.load(text.encode(), context=context) for text in (GOOD, BAD)]
    (tmp_path / "two.bc").write_bytes(encode_file(modules))
    run_bcio("verify", "two.bc", "--module", "0", cwd=tmp_path)
    assert (
        "two.bc[1]: global @second" in run_bcio("verify", "two.bc", cwd=tmp_path, status=1).stderr
    )


def test_the_command_fails_on_broken_debug_info_only_if_strict():
    text = BROKEN_DEBUG_INFO.encode()
    assert run_bcio("verify", "-", stdin=text).stderr.startswith("warning: ")
    assert run_bcio("verify", "--strict", "-", stdin=text, status=1).stderr.startswith("error: ")
