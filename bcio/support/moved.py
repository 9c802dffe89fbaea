"""Modules that a release had under another path. Pickles name them, and programs may too."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_TO_IO = "archives extraction files loading pickling roundtrip saving symbols".split()
_TO_SHADER = "cleanup flags metadata operations parts requirements saving".split()
_TO_GENERATED = """
    attributes blocks constants debug_codecs debug_nodes dwarf function keywords metadata module
    shapes summary tables types
""".split()
MOVED = {
    **{f"bcio.records.{name}": f"bcio.records.generated.{name}" for name in _TO_GENERATED},
    **{f"bcio.{name}": f"bcio.io.{name}" for name in _TO_IO},
    **{f"bcio.targets.dxil.{name}": f"bcio.shader.{name}" for name in _TO_SHADER},
    "bcio.targets.dxil.report": "bcio.inspection.overview_shader",
    "bcio.targets.dxil.shader": "bcio.shader.description",
    "bcio.analysis.alignment": "bcio.analysis.diff",
    "bcio.transforms.arc.pairs.spans": "bcio.transforms.arc.pairs.states",
    "bcio.strings": "bcio.support.strings",
    "bcio.version": "bcio.support.version",
}


class MovedModules:
    """The last of `sys.meta_path`: it makes an old path another name for the module."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def install() -> None:
    sys.meta_path.append(MovedModules())
