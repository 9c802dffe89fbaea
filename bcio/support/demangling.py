"""Symbols as their source spells them."""

from __future__ import annotations

import re
from typing import Final

__all__ = ["demangle"]

# Mach-O and 32-bit Windows put one more underscore in front, and a local symbol may have a dot.
_SYMBOL: Final = re.compile(r"\x01?(\.?)(?:_(?=_[ZR]|___Z))?(.*)", re.DOTALL)
# What no source spells: C++'s ABI tags, and the hash that ends a name in Rust's older scheme.
_TAGS: Final = re.compile(r"\[abi:\w+\]|::h[0-9a-f]{16}$")
_OPERATOR: Final = re.compile(r"\boperator\b")
_OPENERS: Final = {")": "(", ">": "<", "'": "`"}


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
    """What a person may call a symbol: its demangled name, and each shorter form of that."""
    plain = demangle(name)
    if plain == name:
        return [name]
    untagged = _TAGS.sub("", plain)
    # In `f()::local`, the parameters are those of the scope.
    has_parameters = ")" in untagged and "::" not in untagged[untagged.rfind(")") :]
    head = untagged[: _opening(untagged, untagged.rfind(")"))] if has_parameters else untagged
    start = _start_of_name(head)
    instance = head[start:]
    is_instance = instance.endswith(">")
    template = instance[: _opening(instance, len(instance) - 1)] if is_instance else instance
    shorter = [untagged, untagged[start:], instance, template.removesuffix("::")]
    return [plain, *filter(None, shorter)]


def _opening(text: str, closing: int) -> int:
    """Where the bracket opens that closes at this place; the text's end if it does not."""
    steps, depth = {text[closing]: 1, _OPENERS[text[closing]]: -1}, 0
    for at in range(closing, -1, -1):
        depth += steps.get(text[at], 0)
        if depth == 0:
            return at
    return len(text)


def _start_of_name(head: str) -> int:
    """Templates, and all of MSVC's symbols, have a type in front."""
    operator = _OPERATOR.search(head)
    at = (operator.start() if operator else len(head)) - 1
    while at >= 0 and head[at] not in " *&":
        at = min(at, _opening(head, at)) if head[at] in _OPENERS else at
        at -= 1
    return at + 1
