"""The public names: what is exported, what type checkers see, and docs/reference.md all agree."""

import subprocess
import sys
from pathlib import Path

import pytest

import bcio
from tests.support import ROOT
from tools import generate_api

INSTALLED = Path(bcio.__file__).parent


def test_the_exports_and_the_reference_are_current(monkeypatch):
    monkeypatch.setattr(generate_api, "PACKAGE", INSTALLED)
    exports, reference = generate_api.generate().values()
    advice = "run `python -m tools.generate_api`"
    assert (INSTALLED / "generated/exports.py").read_text() == exports, advice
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
