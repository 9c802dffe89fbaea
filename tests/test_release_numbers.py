"""A release number stands in the tables of `schemas/` and what is generated, and nowhere else."""

import ast
import re
from pathlib import Path

import pytest

import bcio

PACKAGE = Path(bcio.__file__).parent
#: `releases/` turns numbers into releases, and shaders and containers have versions of their own.
EXEMPT = ("releases/", "containers/", "shader/", "targets/dxil/")
VERSIONS = {release.version for release in bcio.RELEASES}
MAKES_SPAN = {"Span", "since", "until", "between", "release_at", "Release.get"}
HOLDS_RELEASE = re.compile(
    r"(^|[._])(major|since|until|release)$|(release|target|source|\bp|out)\.version$"
)
#: Limits, DXIL's operations and AMDGPU's formats, whose numbers may look like a `Release.version`.
COUNTS = re.compile(
    r"_MAX_\w+|\w+_(AT_ONCE|AT_A_TIME|PER_PIECE|SHOWN)|SIGNATURES|_CODE_OBJECT_V\d|_GROUP"
)


def is_number(node):
    return isinstance(node, ast.Constant) and type(node.value) in (int, float) and node.value >= 3


def is_release_number(node):
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float) and node.value in {*VERSIONS, 3.7, 3.8, 3.9}
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in MAKES_SPAN and any(map(is_number, node.args))
    if isinstance(node, ast.keyword):
        return node.arg in ("since", "until") and is_number(node.value)
    if isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        return any(map(is_number, sides)) and any(
            HOLDS_RELEASE.search(ast.unparse(s)) for s in sides
        )
    # With the major number in hand, any table of small numbers could be one of releases.
    return isinstance(node, ast.Attribute) and node.attr == "major"


def offences(source):
    names = {s: getattr(getattr(s, "target", None), "id", "") for s in ast.parse(source).body}
    body = [statement for statement, name in names.items() if not COUNTS.fullmatch(name)]
    return sorted(
        {node.lineno for each in body for node in ast.walk(each) if is_release_number(node)}
    )


@pytest.mark.parametrize(
    "line",
    [
        "x = since(17)",
        "f(since=9)",
        "release.major",
        "p.version > 12",
        "T = {'a': 1400}",
        "x = 3.8",
    ],
)
def test_the_search_finds(line):
    assert offences(line) == [1] and not offences("summary.version > 4 or width == 16")


FOLDERS = sorted({path.parent.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py")})


@pytest.mark.parametrize(
    "folder", [f for f in FOLDERS if "generated" not in f and not f"{f}/".startswith(EXEMPT)]
)
def test_no_release_number_is_outside_the_tables(folder):
    found = {path.name: offences(path.read_text()) for path in (PACKAGE / folder).glob("*.py")}
    assert not {name: lines for name, lines in found.items() if lines}
