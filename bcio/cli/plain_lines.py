"""Reading a plain command line. To import typer takes longer than all the work on a small file."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin

from bcio.cli.options import Argument, Option


class _Parameter(NamedTuple):
    name: str
    #: `str`, `int`, `bool`, or `list` for a list of strings.
    kind: type
    mark: Argument | Option
    is_required: bool


def read_plain_line(command: Callable[..., None], words: list[str]) -> dict[str, Any] | None:
    """The arguments of `command`. None leaves the line to typer, which has help and messages."""
    parameters = _parameters(command)
    options = {
        spelling: each
        for each in parameters
        if isinstance(each.mark, Option)
        for spelling in each.mark.spellings(each.name)
    }
    waiting = [each for each in parameters if isinstance(each.mark, Argument)]
    values: dict[str, Any] = {}
    rest = iter(words)
    for word in rest:
        name, equals, attached = word.partition("=") if word.startswith("--") else (word, "", "")
        text: str | None = word
        if word == "-" or not word.startswith("-"):
            if not waiting:
                return None
            parameter = waiting[0] if waiting[0].kind is list else waiting.pop(0)
        elif name not in options or (equals and options[name].kind is bool):
            return None
        else:
            parameter = options[name]
            if parameter.kind is not bool:
                text = attached if equals else next(rest, None)
        if text is None or not _store(values, parameter, text):
            return None
    is_complete = all(each.name in values for each in parameters if each.is_required)
    return values if is_complete else None


def _store(values: dict[str, Any], parameter: _Parameter, text: str) -> bool:
    if parameter.kind is list:
        values.setdefault(parameter.name, []).append(text)
    elif parameter.kind is int:
        least = parameter.mark.min if isinstance(parameter.mark, Option) else None
        is_short_number = text.isascii() and text.isdecimal() and len(text) < 20
        if not is_short_number or int(text) < (least or 0):
            return False
        values[parameter.name] = int(text)
    else:
        values[parameter.name] = parameter.kind is bool or text
    return True


def _parameters(command: Callable[..., None]) -> list[_Parameter]:
    parameters = []
    for name, each in inspect.signature(command, eval_str=True).parameters.items():
        kind, mark = get_args(each.annotation)
        kind = get_args(kind)[0] if isinstance(kind, UnionType) else kind
        kind = get_origin(kind) or kind
        assert kind in (str, int, bool, list), name
        parameters.append(_Parameter(name, kind, mark, each.default is each.empty))
    return parameters
