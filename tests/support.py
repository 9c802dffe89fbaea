"""What the tests share: the fixtures, the `bcio` command, and real LLVM as a judge."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bcio

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "fixtures"
#: Holds `llvm-N/bin` for releases that the system lacks, and `dxc/`.
ORACLES = Path(os.environ.get("BCIO_ORACLES", "~/.cache/bcio-oracles")).expanduser()


def missing(what):
    """Skip the test for want of a judge, or fail it where all must be installed."""
    if os.environ.get("BCIO_REQUIRE_ORACLES"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def llvm_tool(name, release):
    local = ORACLES / f"llvm-{release}" / "bin" / name
    found = str(local) if local.exists() else shutil.which(f"{name}-{release}")
    return found or missing(f"{name} of LLVM {release}")


def llvm(name, release, *arguments, stdin=b"", cwd=None):
    """The standard output of a real LLVM tool, which must succeed."""
    command = [llvm_tool(name, release), *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def llvm_as(text, release=22):
    return llvm("llvm-as", release, "-o", "-", stdin=text.encode())


def llvm_dis(bitcode, release=22):
    return llvm("llvm-dis", release, "-o", "-", stdin=bitcode).decode()


def without_header(text):
    """IR text from below its `ModuleID` line, which only names the file."""
    return text.partition("\n")[2] if text.startswith("; ModuleID") else text


def parse(text, release=None):
    """A module from IR text, by bcio's own parser."""
    from bcio.text.parser.module import parse_module

    chosen = None if release is None else bcio.Release.get(release)
    return parse_module(text.encode(), "", bcio.Context(), chosen)


def run_bcio(*arguments, stdin=b"", cwd=None, status=0):
    """Run the command as a user does, and check its exit status. `stderr` comes as text."""
    command = [sys.executable, "-m", "bcio", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd)
    done.stderr = done.stderr.decode(errors="replace")
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done
