"""Each recipe of the manual runs as it stands."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import bcio
from tests.support import FIXTURES, ORACLES, ROOT, llvm, llvm_tool, missing, run_bcio
from tests.targets.consumers.oracles import assemble, cuda_file

SECTIONS = re.split(r"(?m)^## (.*)\n", (ROOT / "docs" / "recipes.md").read_text("utf-8"))
RECIPES = dict(zip(SECTIONS[1::2], SECTIONS[2::2], strict=True))


def follow(recipe, folder, **variables):
    """What its commands and scripts print."""
    shutil.copytree(FIXTURES / "consumers", folder, dirs_exist_ok=True)
    printed = b""
    for language, code in re.findall(r"```(\w+)\n(.*?)```", recipe, re.DOTALL):
        if language == "python":
            command, environment = [sys.executable, "-c", code], {**os.environ, **variables}
            printed += subprocess.check_output(command, cwd=folder, env=environment)
            continue
        for name, *arguments in map(shlex.split, code.splitlines()):
            if name == "bcio":
                printed += run_bcio(*arguments, cwd=folder).stdout
            else:
                printed += llvm(*name.rsplit("-", 1), *arguments, cwd=folder)
    return printed.decode()


def cuda(recipe, folder):
    follow(recipe, folder, CUDA_HOME=str(cuda_file(12, "libnvvm.so").parents[2]))
    ptx = (folder / "kernel.ptx").read_text()
    assert ".entry histogram" in ptx
    assert "__nv_" not in ptx
    assemble(ptx, 12, folder)


def rust(recipe, folder):
    llvm_tool("ld.lld", 14)
    follow(recipe, folder)
    assert subprocess.check_output([folder / "collatz"]) == b"111\n"
    with pytest.raises(AssertionError, match="Reader: 'LLVM 14"):
        llvm("clang", 14, "-flto", "-fuse-ld=lld-14", "collatz.c", "libsteps.rlib", cwd=folder)


def old_tool(recipe, folder):
    follow(recipe, folder)
    assert re.search(r"@printf\(i8\* .*, !dbg", (folder / "optimised.ll").read_text())


def qir(recipe, folder):
    if not (ORACLES / "pyqir").exists():
        missing("pyqir")
    assert follow(recipe, folder, PYTHONPATH=str(ORACLES / "pyqir")) == "1\n"


def metal(recipe, folder):
    shutil.copy(FIXTURES / "containers" / "kernels.metallib", folder)
    assert "define " in follow(recipe, folder)
    assert (folder / "out.metallib").read_bytes().startswith(b"MTLB")
    assert len(bcio.load_all(folder / "out.metallib")) == 2


CHECKS = {
    "A CUDA kernel to libNVVM": cuda,
    "Rust with an older linker": rust,
    "New clang for a tool on an old LLVM": old_tool,
    "QIR for a tool with typed pointers": qir,
    "Edit a Metal library": metal,
}


@pytest.mark.parametrize("title", RECIPES)
def test_the_recipe_works(title, tmp_path):
    CHECKS[title](RECIPES[title], tmp_path)
