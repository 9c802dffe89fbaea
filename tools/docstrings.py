"""The typed signatures and docstrings of a source file, for the reference and the compiled build.

mypyc leaves docstrings out. `setup.py` calls `restore_docstrings` to write them into the C tables
that it generates, where they cost nothing until `help()` asks. Only the standard library is used.
"""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Literal

_STRING = r'"(?:[^"\\]|\\.)*"'
_MODULE_NAME = re.compile(r'PyModuleDef_HEAD_INIT,\s*"([\w.]+)"')
_TABLE = re.compile(
    r"^static Py(?:MethodDef|GetSetDef|TypeObject) (\w+)(?:\[\])? = \{$.*?^\};", re.M | re.S
)
_TABLE_OWNER = re.compile(r"___([A-Z][A-Za-z0-9]*)_(?:methods|getseters|template_)$")
# In each of these, group 1 is a name and group 2 the place of its docstring.
_SLOTS = [
    re.compile(rf'\{{"(\w+)",\s*\(PyCFunction\)[^{{}}"]*PyDoc_STR\(({_STRING}|NULL)\)'),
    re.compile(r'\{"(\w+)",\s*\(getter\)[^{}"]*(NULL), NULL\}'),
]
_CLASS_SLOT = re.compile(rf'\.tp_name = "(\w+)",.*?\.tp_doc = PyDoc_STR\(({_STRING}|NULL)\)', re.S)
# A named tuple is made at run time, from a dictionary with a stand-in for its docstring.
_TUPLE_SLOT = re.compile(
    r"/\* '(\w+)' \*/(?:(?!/\*).)*/\* '__annotations__' \*/(?:(?!/\*).)*"
    r"(CPyStatics\[\d+\]); /\* 'mypyc filler docstring' \*/",
    re.S,
)


@dataclass
class Definition:
    """A class, a function, a property or a plain field."""

    name: str
    kind: Literal["class", "function", "static", "property", "writable", "field"]
    signature: str
    #: For a field, the `#:` comment above it.
    text: str
    members: dict[str, Definition] = field(default_factory=dict)
    bases: list[str] = field(default_factory=list)


def definitions(source: str) -> dict[str, Definition]:
    """What a module defines, by name, in the order of the source."""
    return _described(ast.parse(source).body, source.splitlines(), is_in_class=False)


def _described(body: list[ast.stmt], lines: list[str], is_in_class: bool) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for node in body:
        if isinstance(node, ast.ClassDef):
            found[node.name] = _class(node, lines)
        elif isinstance(node, ast.FunctionDef):
            if any(ast.unparse(each).endswith(".setter") for each in node.decorator_list):
                found[node.name].kind = "writable"
            else:
                found[node.name] = _function(node, is_in_class)
        else:
            found |= _fields(node, lines, "")
    return found


def _class(node: ast.ClassDef, lines: list[str]) -> Definition:
    members = _described(node.body, lines, is_in_class=True)
    signature = node.name
    for method in node.body:
        if isinstance(method, ast.FunctionDef) and method.name == "__init__":
            signature += _parameters(method, skips_first=True)
            for statement in reversed(method.body):
                members = _fields(statement, lines, "self.") | members
    bases = [ast.unparse(base) for base in node.bases]
    return Definition(node.name, "class", signature, ast.get_docstring(node) or "", members, bases)


def _function(node: ast.FunctionDef, is_in_class: bool) -> Definition:
    decorators = {ast.unparse(each) for each in node.decorator_list}
    name, text = node.name, ast.get_docstring(node) or ""
    result = ast.unparse(node.returns) if node.returns else "None"
    if decorators & {"property", "cached_property"}:
        return Definition(name, "property", f"{name}: {result}", text)
    is_static = "staticmethod" in decorators
    signature = f"{name}{_parameters(node, is_in_class and not is_static)} -> {result}"
    return Definition(name, "static" if is_static else "function", signature, text)


def _parameters(node: ast.FunctionDef, skips_first: bool) -> str:
    text = ast.unparse(node.args).replace("=", " = ").replace("'", '"')
    return f"({re.sub(r'^[^,]*(, /)?(, )?', '', text) if skips_first else text})"


def _fields(node: ast.stmt, lines: list[str], prefix: str) -> dict[str, Definition]:
    if not isinstance(node, (ast.Assign, ast.AnnAssign)):
        return {}
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    stated = ast.unparse(node.annotation) if isinstance(node, ast.AnnAssign) else "Final"
    type = "" if stated == "Final" else ": " + re.sub(r"^Final\[(.*)\]$", r"\1", stated)
    above = map(str.strip, reversed(lines[: node.lineno - 1]))
    comment = [line[3:] for line in takewhile(lambda line: line.startswith("#: "), above)]
    names = re.findall(rf"(?<![\w.]){re.escape(prefix)}(\w+)(?![\w.\[])", ast.unparse(target))
    return {
        name: Definition(name, "field", name + type, "\n".join(comment[::-1])) for name in names
    }


def restore_docstrings(c_file: Path, root: Path) -> None:
    """Put back the docstrings of the module that a C file was made from, if it holds one."""
    code = c_file.read_text(encoding="utf-8")
    module = _MODULE_NAME.search(code)
    if module is None:
        return
    source = root.joinpath(*module[1].split(".")).with_suffix(".py")
    defined = definitions(source.read_text(encoding="utf-8"))
    code = _TABLE.sub(lambda table: _documented_table(table, defined), code)
    code = _filled(_TUPLE_SLOT, code, defined, "PyUnicode_FromString({new})")
    c_file.write_text(code, encoding="utf-8")


def _documented_table(table: re.Match[str], defined: dict[str, Definition]) -> str:
    code, owner = _filled(_CLASS_SLOT, table[0], defined), _TABLE_OWNER.search(table[1])
    if table[1].endswith("module_methods"):
        members = defined
    else:
        members = defined[owner[1]].members if owner and owner[1] in defined else {}
    for slot in _SLOTS:
        code = _filled(slot, code, members)
    return code


def _filled(
    slot: re.Pattern[str], code: str, defined: dict[str, Definition], form: str = "{old} {new}"
) -> str:
    """What mypyc put first stays: the plain signature, which `inspect` reads and hides."""

    def fill(match: re.Match[str]) -> str:
        found = defined.get(match[1])
        if found is None or not found.text or found.name.startswith("_"):
            return match[0]
        text = found.text if found.signature == found.name else f"{found.signature}\n\n{found.text}"
        new = '"' + "".join([f"\\{byte:03o}" for byte in text.encode()]) + '"'
        filled = form.format(old=match[2].removeprefix("NULL"), new=new)
        return code[match.start() : match.start(2)] + filled + code[match.end(2) : match.end()]

    return slot.sub(fill, code)
