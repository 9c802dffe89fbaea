"""Passes edit through the IR's public members, since only those mark a module as edited."""

import ast
from pathlib import Path

import pytest

import bcio
from tests.transforms.arc.support import module_text

PACKAGE = Path(bcio.__file__).parent
CLIENTS = ["transforms", "targets/pointers", "targets/dxil", "analysis", "shader"]
#: The verifier may for speed; the other works with the printer.
EXEMPT = ("analysis/verifier/", "analysis/outline.py")


def private_members(source):
    tree = ast.parse(source)
    own = {"self", "cls", *[each.name for each in ast.walk(tree) if isinstance(each, ast.ClassDef)]}
    return [
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.startswith("__")
        and node.attr not in ("_replace", "_asdict")
        and ast.unparse(node.value) not in own
    ]


def test_the_search_finds_only_the_members_of_others():
    assert private_members("self._own = call._operands, self.call._type") == ["_operands", "_type"]


@pytest.mark.parametrize("folder", CLIENTS)
def test_no_private_member_is_used(folder):
    files = {
        path.relative_to(PACKAGE).as_posix(): path for path in (PACKAGE / folder).rglob("*.py")
    }
    found = {name: private_members(path.read_text()) for name, path in files.items()}
    assert not {name: each for name, each in found.items() if each and not name.startswith(EXEMPT)}


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("objc-arc", "retain(%x); release(%x); ret void"),
        ("objc-arc-expand", "%r = retain(%x); use(%r); ret void"),
        ("objc-arc-contract", "retain(%x); autorelease(%x); ret void"),
        ("strip-pointer-casts", "%p = getelementptr i8, ptr %x, i32 0; use(%p); ret void"),
    ],
)
def test_a_pass_marks_the_module_only_if_it_changes_it(name, body):
    changed, idle = (bcio.Module.parse(module_text(b)) for b in (body, "use(%x); ret void"))
    assert bcio.run_passes(changed, name) and changed.is_edited
    assert not bcio.run_passes(idle, name) and not idle.is_edited
