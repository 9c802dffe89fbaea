"""The way up from the IR to the printer and the writer, which it must not import.

`bcio/__init__.py` plugs them in, so that `str(value)` and `module.save` work.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from bcio.errors import IRError

_providers: Final[dict[str, Callable[..., Any]]] = {}


def provide(name: str, provider: Callable[..., Any]) -> None:
    _providers[name] = provider


def call(name: str, *arguments: object) -> Any:
    return _providers[name](*arguments)


def text_of(entity: object) -> str:
    """The IR text of a module or of anything in one."""
    return str(call("text", entity))


def unpicklable(what: str) -> IRError:
    """A copy would not be known to its context or its operands, so none is made."""
    return IRError(
        f"{what} cannot be pickled or copied apart from its module: "
        "pass the module, and names or text for what is in it"
    )
