"""What the tests of conversions share."""

import ctypes
import difflib
import re
import subprocess

import bcio
from bcio.targets.retarget import retarget
from tests.support import llvm, llvm_as, llvm_dis

#: The oldest of the judges, which also reads what is written for the releases before it.
OLDEST_JUDGE = 7
X86_LAYOUT = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
X86 = f'target datalayout = "{X86_LAYOUT}"\ntarget triple = "x86_64-unknown-linux-gnu"\n'


def load(bitcode, diagnostics=None):
    handler = (lambda diagnostic: None) if diagnostics is None else diagnostics.append
    return bcio.load(bitcode, context=bcio.Context(diagnostic_handler=handler))


def converted(bitcode, *targets):
    """The module after each conversion in turn, and what the last one lost."""
    module = load(bitcode)
    for target in targets:
        losses = retarget(module, f"llvm-{target}")
    return module, losses


def code_of(text):
    lines = (re.sub(r'("[^"]*")|;.*', r"\1", line).rstrip() for line in text.split("\n"))
    return [line for line in lines if line and not line.startswith("source_filename")]


def judge(module):
    """The module's text, once LLVM has verified it and found nothing in it to upgrade."""
    release, bitcode, text = module.release.major, module.to_bytes(), str(module)
    reader = max(release, OLDEST_JUDGE)
    llvm("opt", reader, "-mtriple=x86_64--", "-disable-output", stdin=bitcode)
    theirs = llvm_dis(bitcode, reader)
    assert theirs.count("!DICompileUnit(") == text.count("!DICompileUnit(")
    if reader == release:
        difference = "\n".join(difflib.unified_diff(code_of(theirs), code_of(text), n=0))
        assert not difference, difference
    return text


def convert_text(text, target, source=22):
    """The judged text of the result, and the losses."""
    module, losses = converted(llvm_as(text, source), target)
    return judge(module), losses


def build(bitcode, release, output, *link_flags):
    """Compile with that release's `llc`, and link."""
    flags = ["-relocation-model=pic", "-filetype=obj", "-o", output.with_suffix(".o")]
    llvm("llc", release, *flags, stdin=bitcode)
    command = ["c++", *link_flags, output.with_suffix(".o"), "-o", output, "-lm"]
    subprocess.run(command, check=True, capture_output=True)
    return output


def build_library(bitcode, release, output):
    return ctypes.CDLL(str(build(bitcode, release, output, "-shared", "-Wl,-z,defs")))


def output_of(bitcode, release, program):
    built = build(bitcode, release, program, "-pthread")
    return subprocess.run([built], check=True, capture_output=True, text=True).stdout
