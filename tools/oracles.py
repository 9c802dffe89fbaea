"""Where the tools find real LLVM."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

#: Holds `llvm-N/bin` for the releases that the system has no `llvm-dis-N` of.
HOME = Path(os.environ.get("BCIO_ORACLES", "~/.cache/bcio-oracles")).expanduser()


def find_llvm_tool(name: str, release: int) -> str | None:
    local = HOME / f"llvm-{release}" / "bin" / name
    return str(local) if local.exists() else shutil.which(f"{name}-{release}")


def llvm_tool(name: str, release: int) -> str:
    found = find_llvm_tool(name, release)
    if found is None:
        raise SystemExit(f"{name} of LLVM {release} is neither on the PATH nor in {HOME}")
    return found
