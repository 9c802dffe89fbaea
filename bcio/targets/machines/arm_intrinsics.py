"""Other forms of `llvm.arm.*`."""

from __future__ import annotations

from typing import Final

from bcio.targets.machines.rules import Rules, call_as, renamed

_ROUNDINGS: Final = {
    "a": "round", "m": "floor", "n": "roundeven", "p": "ceil", "x": "rint", "z": "trunc",
}  # fmt: skip

RULES: Final[Rules] = {
    "neon.vq(add|sub)([su])": renamed("{1}{0}.sat"),
    "(?:neon|mve).vrint([amnpxz])": lambda e, site, letter: call_as(e, site, _ROUNDINGS[letter]),
}
