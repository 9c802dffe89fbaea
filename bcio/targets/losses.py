"""What a conversion had to leave out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

__all__ = ["Losses"]


class Losses(Mapping[str, int]):
    """How many times each kind of thing was dropped or weakened. Empty if nothing was.

    It reads like a dictionary: `losses["attribute `noundef`"]`, `dict(losses)`.
    """

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def add(self, what: str, count: int = 1) -> None:
        if count:
            self._counts[what] = self._counts.get(what, 0) + count

    def __getitem__(self, what: str) -> int:
        return self._counts[what]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._counts))

    def __len__(self) -> int:
        return len(self._counts)

    def __str__(self) -> str:
        """A line for each kind: how many, and what."""
        width = len(str(max(self._counts.values(), default=0)))
        return "\n".join([f"  {count:{width}}  {what}" for what, count in self.items()])

    def __repr__(self) -> str:
        return f"<Losses {dict(self)}>"
