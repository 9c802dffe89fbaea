"""Each rule on text that keeps it and text that breaks it, with real LLVM as the judge."""

import subprocess

import pytest

import bcio
from bcio.analysis.verifier import VerificationError, verify
from tests.analysis.verifier.cases import CASES, NEWEST, OLDEST
from tests.support import llvm_tool, parse

JUDGES = (23, 22, 19, 14, 7)
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


def verdict(module):
    """The worst that the verifier has to say, and its words."""
    warnings = []
    module.context.diagnostic_handler = warnings.append
    try:
        verify(module)
    except VerificationError as error:
        return "error", str(error)
    return ("warning", warnings[0].message) if warnings else ("fine", "")


def llvm_verdict(text, release):
    command = [llvm_tool("llvm-as", release), "-disable-output"]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    return "error" if done.returncode else "warning" if b"invalid debug" in done.stderr else "fine"


@each_case
def test_the_rule_passes_the_good_text_and_reports_the_bad(case):
    assert verdict(parse(case.good, case.until)) == ("fine", "")
    severity, message = verdict(parse(case.bad, case.until))
    assert severity == case.severity
    assert case.message in message


def _with_judges():
    for case in CASES:
        for release in [each for each in JUDGES if case.since <= each <= case.until][:1]:
            yield pytest.param(case, release, id=case.name)


@pytest.mark.parametrize(("case", "release"), list(_with_judges()))
def test_llvm_agrees(case, release):
    assert llvm_verdict(case.good, release) == "fine"
    assert llvm_verdict(case.bad, release) == case.severity


def _just_outside():
    for case in CASES:
        for release in (case.since - 1, case.until + 1):
            if OLDEST <= release <= NEWEST:
                yield pytest.param(case, release, id=f"{case.name} in {release}")


@pytest.mark.parametrize(("case", "release"), list(_just_outside()))
def test_the_rule_does_not_reach_into_the_neighbouring_release(case, release):
    try:
        _, message = verdict(parse(case.bad, release))
    except bcio.BcioError as refusal:
        # That release has no words for the text, so the rule has nothing to apply to.
        message = str(refusal).partition("\n")[0]
    assert case.message not in message
