"""Record what the bcio on the path writes and offers: `python tools/freeze_release.py FOLDER`.

Run it once for each released format, with that release installed. `tests/test_released.py` holds
every later bcio to the result, so the folder is never rewritten.
"""

from __future__ import annotations

import inspect
import json
import pickle
import pkgutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import typer.main

import bcio
from bcio.cli.application import application

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
MODULES = [
    "compiled/hello.bc",
    "compiled/hello-14.bc",
    "compiled/hello-thin.bc",
    "containers/wrapped.bc",
    "dxil/ps_solid.dxil",
]
_REWRITES = {
    "hello-3.7.bc": ["compiled/hello.bc", "--target", "llvm-3.7"],
    "hello-7.bc": ["compiled/hello.bc", "--target", "llvm-7"],
    "hello-thin.bc": ["compiled/hello-thin.bc"],
    "wrapped.bc": ["containers/wrapped.bc"],
    "gnu.a": ["containers/gnu.a"],
    "ps_solid.dxil": ["dxil/ps_solid.dxil"],
}


def parameters(function: Any) -> list[list[Any]]:
    """The name and kind of each, and whether it may be left out."""
    found = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, each.default is not each.empty] for each in found]


def _members(owner: type) -> dict[str, Any]:
    names = [name for name in dir(owner) if not name.startswith("_") or name == "__init__"]
    members = {name: getattr(owner, name) for name in names}
    return {n: parameters(m) if inspect.isfunction(m) else None for n, m in members.items()}


def command_flags() -> dict[str, list[str]]:
    group: Any = typer.main.get_command(application([], print))
    return {
        name: sorted(flag for each in command.params for flag in each.opts + each.secondary_opts)
        for name, command in {"": group, **group.commands}.items()
    }


def interface() -> dict[str, Any]:
    names = {name: getattr(bcio, name) for name in dir(bcio)}
    return {
        "functions": {n: parameters(v) for n, v in names.items() if inspect.isfunction(v)},
        "classes": {n: _members(v) for n, v in names.items() if inspect.isclass(v)},
        "names": sorted(names),
        "release": sorted(vars(bcio.Release.get(14))),
        "modules": [each.name for each in pkgutil.iter_modules(bcio.__path__, "bcio.")],
        "commands": command_flags(),
    }


def _other_objects() -> dict[str, object]:
    module = bcio.load(FIXTURES / "compiled/hello.bc")
    module.context.diagnostic_handler = lambda diagnostic: None
    return {
        "release": bcio.Release.get(14),
        "losses": bcio.retarget(module, "llvm-7"),
        "shader": bcio.read_shader(FIXTURES / "dxil/ps_solid.dxil"),
        "error": bcio.IRError("a message"),
        "diagnostic": bcio.Diagnostic("warning", "a message"),
        "effects": bcio.MemoryEffects(argmem="read"),
    }


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    rows = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in interface().items()]
    (folder / "interface.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")
    (folder / "objects.pickle").write_bytes(pickle.dumps(_other_objects()))
    for source in MODULES:
        module = bcio.load((FIXTURES / source).read_bytes())
        (folder / f"{Path(source).stem}.module").write_bytes(pickle.dumps((module, str(module))))
    for name, (source, *options) in _REWRITES.items():
        command = [sys.executable, "-m", "bcio"]
        subprocess.check_call([*command, "opt", FIXTURES / source, *options, "-o", folder / name])
        texts = [str(module) for module in bcio.load_all((folder / name).read_bytes())]
        (folder / f"{name}.ll").write_text("".join(texts))


if __name__ == "__main__":
    main()
