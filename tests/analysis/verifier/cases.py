"""The cases in fixtures/verifier, whose README gives their format."""

import re
from dataclasses import dataclass

from tests.support import FIXTURES

OLDEST, NEWEST = 5, 23
_HEADING = re.compile(r"^=== (\S+) (error|warning) (.*)\n", re.MULTILINE)
_CHOICE = re.compile(r"«(.*?)\|(.*?)»")


@dataclass
class Case:
    name: str
    since: int
    until: int
    severity: str
    message: str
    good: str
    bad: str


def _cases_in(path):
    shared, *parts = _HEADING.split(path.read_text(encoding="utf-8"))
    for at in range(0, len(parts), 4):
        releases, severity, message, text = parts[at : at + 4]
        since, _, until = releases.removeprefix("all").partition("-")
        good, bad = (shared + _CHOICE.sub(side, text) for side in (r"\1", r"\2"))
        name = f"{path.stem}: {message}"
        yield Case(name, int(since or OLDEST), int(until or NEWEST), severity, message, good, bad)


CASES = [
    case for path in sorted((FIXTURES / "verifier").glob("*.cases")) for case in _cases_in(path)
]
