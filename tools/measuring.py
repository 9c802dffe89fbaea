"""The CPU time and peak memory of a command."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

# A child's peak memory is never reported as less than its parent's, so a small parent starts it.
_LAUNCHER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def bcio(*arguments: str | Path, python: str = sys.executable) -> Command:
    """The bcio that `python` has installed: `-P` keeps a checkout from standing in for it."""
    return [python, "-P", "-m", "bcio", *arguments]


def cost_of(command: Command) -> Cost:
    launcher: Command = [sys.executable, "-S", "-c", _LAUNCHER, *command]
    done = subprocess.run(launcher, capture_output=True)
    if done.returncode:
        raise SystemExit("failed: " + " ".join(map(str, command)))
    return Cost(*map(float, done.stdout.split()))


def timed_inside(script: str, file: Path, python: str = sys.executable) -> Cost:
    """The cost of `work(data)`, which `script` defines, without that of starting Python."""
    harness = (
        "import os, resource, sys, time\ndata = open(sys.argv[1], 'rb').read()\n"
        "start = time.process_time()\nwork(data)\n"
        "print(time.process_time() - start, resource.getrusage(0).ru_maxrss / 1024, flush=True)\n"
        "os._exit(0)"
    )
    output = subprocess.check_output([python, "-P", "-c", f"{script}\n{harness}", file])
    return Cost(*map(float, output.split()))
