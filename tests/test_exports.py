"""The public names: `__all__`, what type checkers see, and docs/reference.md all agree."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bcio
from tests.support import ROOT

INSTALLED = Path(bcio.__file__).parent.parent
ROWS = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/reference.md").read_text(), re.M)
DOCUMENTED = {name: set(re.findall(r"`(\w+)`", members)) for name, members in ROWS}
CLASSES = [name for name in bcio.__all__ if name[0].isupper() and not name.isupper()]


def declared_members(cls):
    """By the source, since a compiled class and a plain one show their fields differently."""
    if not cls.__module__.startswith("bcio."):
        return set()
    tree = ast.parse((INSTALLED / (cls.__module__.replace(".", "/") + ".py")).read_text())
    (body,) = [each for each in tree.body if getattr(each, "name", "") == cls.__name__]
    names = {each.name for each in body.body if isinstance(each, ast.FunctionDef)}
    names |= {each.target.id for each in body.body if isinstance(each, ast.AnnAssign)}
    for node in ast.walk(body):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names |= {node.attr} if getattr(node.value, "id", "") == "self" else set()
    return {name for name in names if not name.startswith("_") and name != "args"}


def test_the_reference_lists_each_public_name_once():
    assert sorted(name for name, _ in ROWS) == sorted(bcio.__all__)


@pytest.mark.parametrize("name", CLASSES)
def test_the_reference_lists_the_members_of_each_class(name):
    bases = getattr(bcio, name).__mro__
    members = set().union(*map(declared_members, bases))
    assert DOCUMENTED[name] <= members
    listed = set().union(*[DOCUMENTED.get(base.__name__, ()) for base in bases])
    # A release's table of capabilities is for bcio's own use, and grows with it.
    assert name == "Release" or members <= listed


def test_type_checkers_see_the_names_that_are_imported_on_demand():
    tree = ast.parse((INSTALLED / "bcio/__init__.py").read_text())
    (guarded,) = [each for each in tree.body if isinstance(each, ast.If)]
    seen = {(each.module, alias.name) for each in guarded.body for alias in each.names}
    lazy = {(f"bcio.{at}", name) for at, names in bcio._EXPORTS.items() for name in names.split()}
    assert seen == lazy
    assert sorted(name for _, name in seen) == sorted(bcio.__all__) == dir(bcio)


def test_each_name_can_be_had_and_no_other():
    assert all(getattr(bcio, name) is not None for name in bcio.__all__)
    with pytest.raises(AttributeError, match="no attribute 'Modul'"):
        _ = bcio.Modul


def test_importing_the_package_loads_next_to_nothing():
    script = "import sys, bcio; print(*sorted(m for m in sys.modules if m.startswith('bcio.')))"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert loaded == ["bcio.errors", "bcio.hooks", "bcio.ir", "bcio.ir.services"]
