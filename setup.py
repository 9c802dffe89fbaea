"""Compiles the hot packages with mypyc. With no C compiler, or BCIO_PURE=1, they stay Python."""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = [
    "strings.py",
    "releases.py",
    "bitstream",
    "records",
    "ir",
    "reader",
    "writer",
    "text",
    "analysis",
    "transforms/arc",
]
# Tables, and code that runs once or seldom, would only make the build longer.
LEFT_OUT = {
    "bitstream": "reference tree",
    "records": "attributes debug_nodes dwarf dxil_* keywords shapes summary operand_queue",
    "ir": "build* cloning diagnostics inserter literals memory_image origin shared_types summary",
    "reader": "old_debug_info summary",
    "writer": "abbreviations file summary",
    "text/printer": "comments entities intrinsics summary/*",
    "text/parser": "aliases data_layout errors features folding inline_asm intrinsics use_lists",
    "analysis": "comparison profile",
    "analysis/verifier": "assembly bundles conventions descriptions exceptions function_attributes"
    " module_flags numeric_intrinsics problems runtime_intrinsics signature_table signatures"
    " swifterror tail_calls tokens",
    "transforms/arc": "autorelease_pools",
}
# Only these C files repay the optimiser's time. The rest mostly call into the interpreter.
HOTTEST = ["bitstream___", "_ops.c", "getargs", "init.c", "pythonsupport.c"]
PACKAGE = Path("bcio")


def sources() -> list[str]:
    roots = [PACKAGE / name for name in COMPILED]
    files = [file for root in roots for file in ([root] if root.suffix else root.rglob("*.py"))]
    cold = [f"{folder}/{name}.py" for folder, names in LEFT_OUT.items() for name in names.split()]
    return sorted(str(file) for file in files if not any(map(file.match, ["__init__.py", *cold])))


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
                level = "-O2" if any(name in file for name in HOTTEST) else "-Og"
                options = {**options, "extra_postargs": [*options["extra_postargs"], level]}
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
    return mypycify(
        [*checking, *sources()], opt_level="1", debug_level="0", multi_file=True, group_name="bcio"
    )


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
