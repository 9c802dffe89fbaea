"""What a released bcio wrote still opens, and what it offered is still there.

`tools/freeze_release.py` made the samples, with the released code.
"""

import importlib
import inspect
import json
import pickle

import pytest

import bcio
from tests.support import FIXTURES
from tools.freeze_release import MODULES, command_flags, parameters

FOLDER = FIXTURES / "format-1"
INTERFACE = json.loads((FOLDER / "interface.json").read_text())


def assert_takes_the_same_calls(function, released):
    # Compiled functions may have no signature. The uncompiled run checks theirs.
    if not inspect.isfunction(function):
        return
    current = parameters(function)
    by_name = {name: (kind, is_optional) for name, kind, is_optional in current}
    for position, (name, kind, is_optional) in enumerate(released):
        assert by_name[name][1] >= is_optional, name
        assert by_name[name][0] == kind or kind == "KEYWORD_ONLY", name
        assert kind == "KEYWORD_ONLY" or "VAR" in kind or current[position][0] == name
    added = by_name.keys() - {name for name, _, _ in released}
    assert all(by_name[name][1] or "VAR" in by_name[name][0] for name in added)


def test_every_released_name_is_exported():
    assert set(INTERFACE["names"]) <= set(bcio.__all__)
    assert all(hasattr(bcio.Release.get(14), name) for name in INTERFACE["release"])


@pytest.mark.parametrize("name", INTERFACE["functions"])
def test_a_released_function_takes_the_same_arguments(name):
    assert_takes_the_same_calls(getattr(bcio, name), INTERFACE["functions"][name])


@pytest.mark.parametrize("name", INTERFACE["classes"])
def test_a_released_class_has_the_same_members(name):
    for member, released in INTERFACE["classes"][name].items():
        found = getattr(getattr(bcio, name), member)
        if released is not None:
            assert_takes_the_same_calls(found, released)


def test_every_released_flag_is_taken():
    current = command_flags()
    for command, flags in INTERFACE["commands"].items():
        assert {flag for flag in flags if flag.startswith("-")} <= set(current[command])


@pytest.mark.parametrize("name", sorted(set(INTERFACE["modules"]) - {"bcio.hooks"}))
def test_a_released_module_is_found_by_its_old_path(name):
    assert importlib.import_module(name).__name__.startswith("bcio.")


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.module")), ids=lambda path: path.stem)
def test_a_pickled_module_opens_whole(path):
    module, text = pickle.loads(path.read_bytes())
    assert str(module) == text
    assert str(pickle.loads(pickle.dumps(module))) == text
    (source,) = [FIXTURES / name for name in MODULES if f"/{path.stem}." in name]
    assert module.to_bytes() == bcio.load(source.read_bytes()).to_bytes()


def test_other_pickled_objects_open():
    objects = pickle.loads((FOLDER / "objects.pickle").read_bytes())
    assert objects["release"] is bcio.Release.get(14)
    assert objects["losses"]["attribute `noundef`"] > 0 and "`noundef`" in str(objects["losses"])
    assert objects["shader"] == bcio.read_shader(FIXTURES / "dxil/ps_solid.dxil")
    assert isinstance(objects["error"], bcio.IRError)
    assert str(objects["diagnostic"]) == "warning: a message"
    assert objects["effects"] == bcio.MemoryEffects(argmem="read")


@pytest.mark.parametrize("text", sorted(FOLDER.glob("*.ll")), ids=lambda path: path.stem)
def test_a_written_file_opens_whole(text):
    modules = bcio.load_all(text.with_suffix("").read_bytes())
    assert "".join(map(str, modules)) == text.read_text()
