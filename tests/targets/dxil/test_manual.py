"""The examples of docs/dxil.md."""

import re
import shlex

import pytest

from tests.support import ROOT, run_bcio
from tests.targets.dxil.support import assert_sound, program_text, shader

MANUAL = (ROOT / "docs" / "dxil.md").read_text(encoding="utf-8")


def examples(language):
    return "".join(re.findall(rf"(?s)```{language}\n(.*?)```", MANUAL))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "shader.dxil").write_bytes(shader("cs_scan_debug"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_python(folder):
    with pytest.warns(UserWarning, match="ILDB"):
        exec(examples("python"), {})
    edited = (folder / "edited.dxil").read_bytes()
    assert_sound(edited)
    assert program_text(edited).count(" mul ") > program_text(shader("cs_scan_debug")).count(
        " mul "
    )


def test_commands(folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for line in examples("sh").splitlines():
        run_bcio(*shlex.split(line, comments=True)[1:])
    for name in ("edited.dxil", "signed.dxil"):
        assert_sound((folder / name).read_bytes())
