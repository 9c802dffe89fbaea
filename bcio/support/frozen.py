"""Read-only fields, alike in both builds."""

from __future__ import annotations


def enforce_final(*classes: type) -> None:
    """Refuse a second assignment to a public field, as mypyc does for one that is `Final`."""
    for each in classes:
        if not hasattr(each, "__mypyc_attrs__"):
            each.__setattr__ = _set_once  # type: ignore[method-assign,assignment]


def _set_once(owner: object, name: str, value: object) -> None:
    if name[0] != "_" and hasattr(owner, name) and not hasattr(type(owner), name):
        raise AttributeError(
            f"attribute {name!r} of {type(owner).__name__!r} objects is not writable"
        )
    object.__setattr__(owner, name, value)
