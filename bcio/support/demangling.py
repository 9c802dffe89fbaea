"""Symbols as their source spells them."""

from __future__ import annotations

import re
from typing import Final

__all__ = ["demangle"]

# Mach-O and 32-bit Windows put one more underscore in front, and a local symbol may have a dot.
_SYMBOL: Final = re.compile(r"\x01?(\.?)(?:_(?=_[ZR]|___Z))?(.*)", re.DOTALL)
# Rust's older scheme is C++'s, with a hash for a last name.
_RUST_HASH: Final = re.compile(r"::h[0-9a-f]{16}$")


def demangle(name: str) -> str:
    """A C++ (Itanium or MSVC) or Rust symbol as its source spells it; any other name as it is."""
    import pycxxfilt

    parts = _SYMBOL.fullmatch(name)
    assert parts is not None
    # The library would also take a plain name such as `f` for a type.
    if not parts[2].startswith(("_Z", "___Z", "_R", "?")):
        return name
    try:
        plain = pycxxfilt.demangle(parts[2])
    except ValueError:
        return name
    return name if plain is None else parts[1] + plain


def spellings(name: str) -> list[str]:
    """What a person may call a symbol: its demangled name, also without parameters or a hash."""
    plain = demangle(name)
    return [plain, _RUST_HASH.sub("", plain), _without_parameters(plain)]


def _without_parameters(plain: str) -> str:
    depth = 0
    for at in range(plain.rfind(")"), 0, -1):
        depth += {")": 1, "(": -1}.get(plain[at], 0)
        if depth == 0:
            # In `f()::local`, the parameters are those of the scope.
            return plain if "::" in plain[plain.rfind(")") :] else plain[:at]
    return plain
