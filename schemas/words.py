"""A keyword of the text, with its number in records and the releases that have it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    name: str
    code: int
    since: float = 3.7
    until: float = 99


def run(first: int, names: str, since: float = 3.7, until: float = 99) -> list[Word]:
    """Keywords with consecutive numbers."""
    return [Word(name, code, since, until) for code, name in enumerate(names.split(), first)]
