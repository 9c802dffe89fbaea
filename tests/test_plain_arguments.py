"""Checks that reach across the layers: files as paths or bytes, bad layouts, deep nesting."""

import subprocess
import sys
from pathlib import Path

import pytest

import bcio
from bcio.ir.limits import MAX_NESTING
from tests.support import FIXTURES

FORMS = [str, Path, Path.read_bytes]


@pytest.mark.parametrize("form", FORMS)
def test_a_container_is_a_path_or_bytes(form):
    path = FIXTURES / "dxil/ps_solid.dxil"
    module = bcio.load(path)
    module.origin.envelope = None
    bcio.use_container(module, form(path))
    assert module.to_bytes() == bcio.load(path).to_bytes()


@pytest.mark.parametrize("form", FORMS)
def test_a_root_signature_comes_from_a_path_or_bytes(form, tmp_path):
    signature = bcio.RootSignature(version="1.0")
    (tmp_path / "root.bin").write_bytes(signature.to_bytes())
    assert bcio.RootSignature.parse(form(tmp_path / "root.bin")) == signature


@pytest.mark.parametrize("form", FORMS)
def test_signatures_are_a_path_or_bytes(form, tmp_path):
    (tmp_path / "runtime.ll").write_text("declare void @f(double*)")
    module = bcio.Module.parse("declare void @f(ptr)")
    saved = module.to_bytes(target="llvm-14", signatures=form(tmp_path / "runtime.ll"))
    assert "@f(double*)" in str(bcio.load(saved))


@pytest.mark.parametrize(("text", "release"), [("e-i32:24", 22), ("e-ve", 14)])
def test_a_bad_data_layout_in_bitcode_is_shown_and_fails_verification(text, release):
    module = bcio.Module(release=release)
    module._data_layout = text
    loaded = bcio.load(module.to_bytes(verify=False))
    assert text in str(loaded)
    with pytest.raises(bcio.VerificationError, match="data layout"):
        bcio.verify(loaded)


def test_the_stated_nesting_limit_is_reached_with_pythons_usual_stack():
    type, value, sum = "ptr", "@x", "ptrtoint (ptr @x to i64)"
    for _ in range(MAX_NESTING - 1):
        type, value, sum = f"{{ {type} }}", f"{{ {type} {value} }}", f"add (i64 {sum}, i64 1)"
    text = f"@x = global i8 0\n@a = global {type} {value}\n@b = global i64 {sum}"
    script = """if True:
        import sys, bcio
        data = bcio.Module.parse(sys.stdin.read()).to_bytes()
        sys.setrecursionlimit(1000)
        module = bcio.load(data)
        module.get_global("x").replace_all_uses_with(module.add_global("y", module.context.i8))
        print(module.clone().get_global("b"))
    """
    done = subprocess.run(
        [sys.executable, "-c", script], input=text, capture_output=True, text=True
    )
    assert done.stdout.strip() == "@b = global i64 " + sum.replace("@x", "@y"), done.stderr[-500:]
