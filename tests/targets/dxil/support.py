"""The shader fixtures, and Microsoft's compiler as a judge."""

import hashlib
import re
from functools import partial
from types import SimpleNamespace

import pytest

import bcio
from tests.support import FIXTURES, missing
from tools import dxc_oracle

SHADERS = FIXTURES / "dxil"
NAMES = sorted(path.stem for path in SHADERS.glob("*.dxil"))
WITH_DEBUG_INFO = ["cs_scan_debug", "ps_fog_debug_od"]
every_shader = pytest.mark.parametrize("name", NAMES)

_CODE = re.compile(r'(?:[^";]|"[^"]*")*')


def shader(name):
    return (SHADERS / f"{name}.dxil").read_bytes()


def dxc(build="1.7"):
    """The oracle's functions, for one of its builds."""
    if not dxc_oracle.library_path(build).is_file():
        missing(f"DXC {build}")
    names = ("compile", "dis", "validate", "assemble")
    bound = {name: partial(getattr(dxc_oracle, name), build=build) for name in names}
    return SimpleNamespace(**vars(dxc_oracle) | bound)


def load(source, **options):
    """A module, and the list that its warnings go to."""
    warnings = []
    context = bcio.Context(diagnostic_handler=lambda found: warnings.append(found.message))
    return bcio.load(source, context=context, **options), warnings


def code_lines(text):
    """Without comments and empty lines."""
    lines = [_CODE.match(line)[0].rstrip() for line in text.splitlines()]
    return [line for line in lines if line]


def program_text(container, part="DXIL"):
    """DXC's text of one part. Given the whole container, DXC would print ILDB."""
    return dxc().dis(dxc_oracle.bitcode(container, part))


def edited(container, *replacements):
    """The shader's module, after each pair of an old and a new piece has been put in its text."""
    text = str(bcio.load(container))
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    module, warnings = load(text.encode())
    bcio.use_container(module, container)
    return module, warnings


def assert_sound(container, build="1.7"):
    """Valid by DXC's word, and with a true HASH and digest, which DXC does not check."""
    dxc(build).validate(container)
    stated = dict(dxc_oracle.parts(container)).get("HASH")
    if stated is not None:
        hashed = dxc_oracle.bitcode(container, "ILDB" if stated[0] else "DXIL")
        assert stated[4:] == hashlib.md5(hashed).digest()
    assert bcio.read_shader(container).digest == "valid"
