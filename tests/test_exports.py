"""The public names: what is exported, what type checkers see, and docs/reference.md all agree."""

import inspect
import pydoc
import subprocess
import sys
from pathlib import Path

import pytest

import bcio
from tests.support import ROOT
from tools import generate_api

INSTALLED = Path(bcio.__file__).parent


@pytest.fixture(scope="module")
def exports():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(generate_api, "PACKAGE", INSTALLED)
        return generate_api.exports()


def test_the_exports_and_the_reference_are_current(exports):
    listing, reference = generate_api.exports_module(exports), generate_api.reference(exports)
    advice = "run `python -m tools.generate_api`"
    assert (INSTALLED / "generated/exports.py").read_text() == listing, advice
    assert (ROOT / "docs/reference.md").read_text() == reference, advice


def test_each_name_can_be_had_and_no_other():
    assert dir(bcio) == sorted(bcio.__all__)
    assert all(getattr(bcio, name) is not None for name in bcio.__all__)
    with pytest.raises(AttributeError, match="no attribute 'Modul'"):
        _ = bcio.Modul


def test_importing_the_package_loads_next_to_nothing():
    script = "import sys, bcio; print(*sorted(m for m in sys.modules if m.startswith('bcio.')))"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    modules = ["generated.exports", "io.services", "ir.services", "support.moved"]
    wanted = ["errors", *modules, *[name.partition(".")[0] for name in modules]]
    assert loaded == sorted(f"bcio.{name}" for name in wanted)


def public_members():
    """Each class and function, and each method and property that it or a base of bcio's defines."""
    for name in bcio.__all__:
        found = getattr(bcio, name)
        if callable(found):
            yield name, found
        for owner in found.__mro__ if inspect.isclass(found) else ():
            for key, member in vars(owner).items() if owner.__module__.startswith("bcio") else ():
                is_code = inspect.isroutine(member) or isinstance(member, property)
                if not key.startswith("_") and is_code:
                    yield f"{name}.{key}", getattr(owner, key)


def test_everything_public_has_a_docstring_in_the_source(exports):
    bare = [
        f"{export.definition.name}.{each.name}"
        for export in exports
        for each in [export.definition, *export.definition.members.values()]
        if not each.text and each.kind != "field" and not each.name.startswith("_")
    ]
    assert not bare


def test_the_docstrings_are_there_at_run_time_in_either_build():
    bare = [name for name, each in public_members() if "filler" in (each.__doc__ or "filler")]
    assert not bare
    assert bcio.Module.functions.__doc__ and bcio.Value.name.__doc__


def test_help_shows_the_types_of_a_signature_in_either_build():
    shown = pydoc.render_doc(bcio.Module.add_function).replace("'", "")
    assert "name: str, type: FunctionType" in shown and "-> Function" in shown
    assert list(inspect.signature(bcio.Module.add_function).parameters)[1:3] == ["name", "type"]
