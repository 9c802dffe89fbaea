"""Programs print the same after the optimising passes."""

import re
import subprocess

import pytest

import bcio
from tests.support import FIXTURES, ROOT, llvm
from tests.transforms.random_code import random_program
from tools.benchmark_passes import PASSES


def test_random_programs():
    module = bcio.Module.parse(random_program(seed=1, groups=20))
    expected = llvm("lli", 22, "-O0", "-", stdin=module.to_bytes())
    remarks = []
    module.context.diagnostic_handler = remarks.append
    # Dead arguments go last, or few pointers would be left to promote.
    bcio.run_passes(module, ["mem2reg", "dce", "argpromotion", *PASSES])
    assert {each.pass_name for each in remarks} >= set(PASSES) - {"mergefunc"}
    # LLVM's own passes act on the inferred attributes, and so show up a wrong one.
    optimized = llvm("opt", 22, "-O1", "-o", "-", stdin=module.to_bytes())
    for bitcode in (module.to_bytes(), optimized):
        assert llvm("lli", 22, "-O0", "-", stdin=bitcode) == expected


@pytest.mark.parametrize("release", [14, 22])
def test_cpp_with_debug_info_and_all_its_calls_inlined(release, tmp_path):
    def output(bitcode):
        llvm("clang++", release, "-xir", "-", "-o", tmp_path / "program", stdin=bitcode)
        return subprocess.check_output([tmp_path / "program"])

    flags = "-g -O1 -Xclang -disable-llvm-passes -c -emit-llvm -o -".split()
    bitcode = llvm("clang++", release, *flags, FIXTURES / "programs" / "exceptions.cpp")
    module = bcio.load(bitcode)
    bcio.internalize(module, ["main"])
    for function in module.functions:
        if function.has_local_linkage:
            plain = function.attributes.remove_function("noinline")
            function.attributes = plain.add_function("alwaysinline")
    before = len(module.functions)
    bcio.run_passes(module, [*PASSES, "globaldce"])
    assert len(module.functions) < before
    assert b"inlinedAt" in llvm("opt", release, "-S", stdin=module.to_bytes())
    assert output(module.to_bytes()) == output(bitcode)


def test_the_examples_of_the_manual(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/passes.md").read_text(), re.DOTALL)
    # The first is a plugin, which the tests of the command run.
    for code in examples[1:]:
        exec(code, {})
    assert re.search(r"(?m)^[0-9a-f]{32} main$", capsys.readouterr().out)
