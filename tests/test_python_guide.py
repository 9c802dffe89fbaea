"""Runs every code block of docs/python.md, in order, as a reader would."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import bcio
from tests.support import ROOT, llvm_tool

BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.M | re.S)


def run(command, folder):
    # The scripts must find the same bcio as the tests, compiled or not.
    environment = {**os.environ, "PYTHONPATH": str(Path(bcio.__file__).parent.parent)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), command
    return done.stdout


@pytest.mark.parametrize("release", [14, 22])
def test_the_examples_print_what_the_guide_says(release, tmp_path):
    programs = {"clang": llvm_tool("clang", release)}
    printed = ""
    for language, code in BLOCKS:
        if language == "c":
            (tmp_path / "hello.c").write_text(code)
        elif language == "python":
            (tmp_path / "example.py").write_text(code)
            printed += run([sys.executable, "example.py"], tmp_path)
        elif language == "sh":
            for program, *arguments in map(shlex.split, code.splitlines()):
                printed += run([programs.get(program, tmp_path / program), *arguments], tmp_path)
        else:
            assert (language, printed.strip()) == ("text", code.strip())
            printed = ""
    assert printed == "" and (tmp_path / "factorial.bc").exists()
