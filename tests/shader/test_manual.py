"""The examples of docs/dxil.md."""

import re
import shlex

import pytest

import bcio
from tests.shader.support import derived
from tests.support import ROOT, run_bcio
from tests.targets.dxil.support import SHADERS, assert_sound, dxc, program_text, shader

MANUAL = (ROOT / "docs" / "dxil.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", MANUAL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "pixel.dxil").write_bytes(shader("ps_shadowed_lights"))
    (tmp_path / "debug.dxil").write_bytes(shader("cs_scan_debug"))
    (tmp_path / "pixel.pdb").write_bytes((SHADERS / "ps_solid.full.pdb").read_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return tmp_path


def test_python(folder, capsys):
    for code in examples("python"):
        exec(code, {})
    assert "12 uint lightCount" in capsys.readouterr().out
    counted, normals = ((folder / f"{name}.dxil").read_bytes() for name in ("counted", "normals"))
    assert_sound(counted)
    assert "i32 0, i32 0, i32 undef, i32 undef, i32 1)  ; AtomicBinOp" in program_text(counted)
    assert_sound(normals)
    assert len(bcio.read_shader(normals).entry_points[0].outputs) == 2


def test_commands(folder):
    for line in "".join(examples("sh")).splitlines():
        run_bcio(*shlex.split(line, comments=True)[1:])
    made = {path.stem: path.read_bytes() for path in folder.glob("*.dxil")}
    for name in ("edited", "fresh", "signed", "moved"):
        assert_sound(made[name])
    dxc().validate(made["stripped"])
    assert derived(made["pixel"]) == derived(made["fresh"]) != derived(made["moved"])
    assert (folder / "hlsl" / "cs_scan_debug.hlsl").is_file()
