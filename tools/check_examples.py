"""Type-check each Python example of the README and the docs: `python -m tools.check_examples`.

mypy and pyright see them as they would a user's program. Both must pass every example, and both
must find every line of `MISTAKES`, which shows that they see bcio's types at all.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
_EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.M | re.S)
_ERROR = re.compile(r"(\w+)\.py:(\d+)(?::\d+ -|:) error: (.*)")
#: What an example that imports nothing may take for granted.
_GIVEN = "import bcio; module = bcio.Module()"
MISTAKES = [
    'module.function("f").linkage = "static"',
    'module.function("f").instruction("x").opcode = "plus"',
    'module.function("f").instruction("x").block.nmae',
    'module.get_function("f").name',
    'module.function("f").instruction("x").callee',
    "module.save('a.bc', verify='yes')",
    "bcio.Modul",
]
#: Examples may import packages that bcio does not depend on.
_PYRIGHT_SETTINGS = {"extraPaths": [str(ROOT)], "reportMissingImports": "none"}
_CHECKERS = {
    "mypy": [".", "--check-untyped-defs", "--follow-imports=silent", "--ignore-missing-imports"],
    "pyright": ["--pythonpath", sys.executable],
}


def write_examples(folder: Path) -> dict[str, str]:
    """One file for each, in which a line has its number in the page. Returns each file's page."""
    pages: dict[str, str] = {}
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        for example in _EXAMPLE.finditer(text):
            name, above = f"example{len(pages)}", text.count("\n", 0, example.start(1))
            given = "" if re.search("^(import|from) ", example[1], re.M) else _GIVEN
            (folder / f"{name}.py").write_text(given + "\n" * above + example[1], encoding="utf-8")
            pages[name] = str(page.relative_to(ROOT))
    return pages


def problems_of(checker: str, folder: Path, pages: dict[str, str]) -> list[str]:
    command = [sys.executable, "-m", checker, *_CHECKERS[checker]]
    environment = {**os.environ, "MYPYPATH": str(ROOT), "PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    errors = _ERROR.findall(done.stdout)
    if not errors:
        return [f"{checker} did not run as it should:\n{done.stdout}{done.stderr}"]
    found = {int(line) for name, line, _ in errors if name == "mistakes"}
    missed = [code for line, code in enumerate(MISTAKES, 2) if line not in found]
    return [f"{checker} finds nothing wrong with `{code}`" for code in missed] + [
        f"{pages.get(name, name)}:{line}: {checker}: {message}"
        for name, line, message in errors
        if name != "mistakes"
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pages = write_examples(folder)
        (folder / "mistakes.py").write_text("\n".join([_GIVEN, *MISTAKES]))
        (folder / "pyrightconfig.json").write_text(json.dumps(_PYRIGHT_SETTINGS))
        problems = [each for name in _CHECKERS for each in problems_of(name, folder, pages)]
    if problems:
        sys.exit("\n".join(problems))
    print(f"{len(pages)} examples pass mypy and pyright")


if __name__ == "__main__":
    main()
