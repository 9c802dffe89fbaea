"""What a conversion had to leave out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Final

from bcio.support.strings import printable

__all__ = ["Losses"]

#: The name of every loss of debug info begins so.
_DEBUG: Final = "debug info: "


class Losses(Mapping[str, int]):
    """How many times each kind of thing was dropped or weakened. Empty if nothing was.

    It reads like a dictionary: `losses["attribute `noundef`"]`, `dict(losses)`. Each kind is in
    one of `weakenings`, `debug_info` and `hints`.
    """

    # An object from an older pickle has none of its own.
    _hints: frozenset[str] = frozenset()

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def add(self, what: str, count: int = 1) -> None:
        """Count a weakening, or lost debug info if `what` begins with "debug info: "."""
        if count:
            self._counts[what] = self._counts.get(what, 0) + count

    def add_hint(self, what: str, count: int = 1) -> None:
        """Count something without which the code does the same, and is as well protected."""
        self.add(what, count)
        if count and what not in self._hints:
            self._hints |= {what}

    def update(self, other: Losses) -> None:
        """Add all that another conversion lost."""
        for what, count in other.items():
            (self.add_hint if what in other._hints else self.add)(what, count)

    @property
    def weakenings(self) -> Losses:
        """What the code no longer checks, guarantees or does: the losses to look at first."""
        return self._only(set(self) - self._hints - set(self.debug_info))

    @property
    def debug_info(self) -> Losses:
        """What a debugger will no longer show."""
        return self._only({what for what in self if what.startswith(_DEBUG)} - self._hints)

    @property
    def hints(self) -> Losses:
        """What only helped the optimiser."""
        return self._only(set(self._hints))

    def _only(self, kinds: set[str]) -> Losses:
        part = Losses()
        part._counts = {what: self._counts[what] for what in kinds}
        part._hints = self._hints & kinds
        return part

    def report(self, goal: str, *, verbose: bool = False) -> str:
        """The warning for a conversion to `goal`. Unless `verbose`, the hints take one line."""
        hints, title = self.hints, f"lost in the conversion to {goal}:"
        listed = {"weaker code": self.weakenings, "debug info": self.debug_info}
        lines = []
        for heading, part in {**listed, **({"hints": hints} if verbose else {})}.items():
            rows = str(part).replace(f"  {_DEBUG}", "  ").splitlines()
            lines += [f"  {heading}:", *["  " + row for row in rows]] if part else []
        if hints and not verbose:
            total = sum(hints.values())
            count = f"{total} hint{'s' * (total > 1)} to the optimiser, which --verbose lists"
            if not lines:
                return f"{title} {count}"
            lines.append(f"  and {count}")
        return "\n".join([title, *lines])

    def __getitem__(self, what: str) -> int:
        return self._counts[what]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._counts))

    def __len__(self) -> int:
        return len(self._counts)

    def __str__(self) -> str:
        """A line for each kind: how many, and what."""
        width = len(str(max(self._counts.values(), default=0)))
        return "\n".join([f"  {count:{width}}  {printable(what)}" for what, count in self.items()])

    def __repr__(self) -> str:
        return f"<Losses {dict(self)}>"
