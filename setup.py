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
# Each C file reads megabytes of headers, so they are joined into files of about this many bytes.
_BUNDLE_SIZE = 2_500_000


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


def bundled(c_files: list[str]) -> dict[str, str]:
    """Fewer C files with the same code, each with its level of optimisation.

    mypyc's own runtime repays the optimiser. For most of our code, it would only slow the build.
    """
    hot = tuple("___".join(file.with_suffix(".c").parts) for file in sources("optimise"))
    modules = sorted(file for file in map(Path, c_files) if "___" in file.name)
    levels = {file: "-O2" for file in c_files if Path(file) not in modules}
    for level in ("-O2", "-O1"):
        size = _BUNDLE_SIZE
        for file in [each for each in modules if each.name.endswith(hot) == (level == "-O2")]:
            if size >= _BUNDLE_SIZE:
                bundle, size = file.with_name(f"bundle{len(levels)}.c"), 0
                bundle.write_text("")
                levels[str(bundle)] = level
            with bundle.open("a") as text:
                text.write(f'#include "{file.name}"\n')
            size += file.stat().st_size
    return levels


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
    """One extension has all the code, and each module has a stub. All cores work on each."""

    def build_extensions(self) -> None:
        stubs = [each for each in self.extensions if len(each.sources) == 1]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for extension in self.extensions:
                if extension not in stubs:
                    self._build_library(extension, pool)
            list(pool.map(self.build_extension, stubs))

    def _build_library(self, extension: Extension, pool: ThreadPoolExecutor) -> None:
        compile_files = self.compiler.compile

        def compile_one(file: str, level: str, options: dict[str, Any]) -> str:
            if self.compiler.compiler_type == "unix":
                # A new warning about generated C must not stop an install.
                flags = [*options["extra_postargs"], level, "-fno-plt", "-Wno-error"]
                options = {**options, "extra_postargs": flags}
            return str(compile_files([file], **options)[0])

        def in_parallel(files: list[str], **options: Any) -> list[str]:
            jobs = [pool.submit(compile_one, *pair, options) for pair in bundled(files).items()]
            return [job.result() for job in jobs]

        self.compiler.compile = in_parallel
        try:
            self.build_extension(extension)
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
