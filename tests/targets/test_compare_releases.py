"""A quick sample of `python -m tools.compare_releases`."""

import pytest

import bcio
from tests.support import llvm_tool
from tools.compare_releases import compare
from tools.machines.builds import HOST, Build


@pytest.fixture(autouse=True)
def judges():
    for release in (14, 22):
        llvm_tool("clang", release)


@pytest.mark.parametrize(
    "build",
    [
        Build(HOST, "-fcf-protection=full -march=x86-64-v2", "throwing.cpp"),
        Build("aarch64-linux-gnu", "-mbranch-protection=standard"),
        Build("riscv64-linux-gnu"),
    ],
    ids=str,
)
def test_converted_code_does_as_well_as_the_releases_own(build, tmp_path):
    result = compare(build, 22, 14, tmp_path)
    assert (result.refusal, result.faults) == ("", [])


def test_a_protection_that_vanishes_is_found(tmp_path, monkeypatch):
    retarget = bcio.retarget

    def careless(module, *arguments, **options):
        retarget(module, *arguments, **options)
        module.set_flag("cf-protection-branch", None)

    monkeypatch.setattr(bcio, "retarget", careless)
    result = compare(Build(HOST, "-fcf-protection=full"), 22, 14, tmp_path)
    assert [fault for fault in result.faults if "notes" in fault and "IBT" in fault]
    assert "lacks flag cf-protection-branch = i32 1" in result.differences
