"""Compiles the hot packages with mypyc. With no C compiler, or BCIO_PURE=1, they stay Python.

A file says how it is built in a comment, `# build: compile`, `interpret` or `optimise`, or else
goes by its package's `__init__.py`. Tables and code that seldom runs would only slow the build.
"""

import os
import re
import runpy
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

PACKAGE = Path("bcio")
_NOTE = re.compile(r"^# build: (\w+)$", re.MULTILINE)
# Calls between our own C files, and into the interpreter, then skip the table of jumps.
_DIRECT_CALLS = ("-fvisibility=hidden", "-fno-plt")


def treatment(file: Path) -> str:
    """What the file's own note says, or else that of the nearest package around it."""
    for each in [file, *[folder / "__init__.py" for folder in file.parents[:-1]]]:
        note = _NOTE.search(each.read_text(encoding="utf-8"))
        if note is not None:
            return note[1]
    return "interpret"


def sources(*treatments: str) -> list[Path]:
    files = sorted(file for file in PACKAGE.rglob("*.py") if file.name != "__init__.py")
    return [file for file in files if treatment(file) in treatments]


def repays_optimiser(c_file: str) -> bool:
    """mypyc's own runtime does. For most of our code, it would only slow the build."""
    name = Path(c_file).stem
    if not name.startswith("__native"):
        return True
    hot = ["___".join(file.with_suffix("").parts[1:]) for file in sources("optimise")]
    return name.endswith(tuple(hot))


def can_compile() -> bool:
    """Asked first, since translating to C takes a while and is of no use without a compiler."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "probe.c"
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        probe = build_ext(Distribution({"ext_modules": [Extension("probe", [str(source)])]}))
        probe.build_lib = probe.build_temp = scratch
        try:
            probe.ensure_finalized()
            probe.run()
        except (BaseError, CCompilerError) as error:
            print(
                f"bcio: installing as plain Python, since compiling fails: {error}", file=sys.stderr
            )
            return False
    return True


class ParallelBuild(build_ext):
    """Nearly all the C files belong to one extension, which setuptools would compile in turn."""

    def build_extension(self, extension: Extension) -> None:
        if len(extension.sources) == 1:
            super().build_extension(extension)
            return
        compile_files = self.compiler.compile

        def compile_one(file: str, options: dict[str, Any]) -> str:
            if self.compiler.compiler_type == "unix":
                level = "-O2" if repays_optimiser(file) else "-Og"
                flags = [*options["extra_postargs"], level, *_DIRECT_CALLS]
                options = {**options, "extra_postargs": flags}
            return str(compile_files([file], **options)[0])

        def in_parallel(files: list[str], **options: Any) -> list[str]:
            largest_first = sorted(files, key=os.path.getsize, reverse=True)
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(lambda file: compile_one(file, options), largest_first))

        self.compiler.compile = in_parallel
        try:
            super().build_extension(extension)
        finally:
            self.compiler.compile = compile_files


def extensions() -> list[Extension]:
    # An editable install must follow the source, and an sdist holds nothing else.
    is_wanted = "bdist_wheel" in sys.argv or "build_ext" in sys.argv
    if not is_wanted or os.environ.get("BCIO_PURE", "0") != "0" or not can_compile():
        return []
    from mypyc.build import mypycify

    checking = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
    checking.append("--always-true=CHECKS_BCIO_ITSELF")
    files = map(str, sources("compile", "optimise"))
    made = mypycify(
        [*checking, *files], opt_level="1", debug_level="0", multi_file=True, group_name="bcio"
    )
    restore_docstrings = runpy.run_path("tools/docstrings.py")["restore_docstrings"]
    for extension in made:
        for c_file in extension.sources:
            restore_docstrings(Path(c_file), PACKAGE.parent)
    return made


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
