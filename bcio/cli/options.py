"""How a command declares its parameters and its ways of ending, without the cost of typer."""

from __future__ import annotations

from collections.abc import Callable, Iterable

#: Gives the values that the shell may offer, from what has been typed.
Completer = Callable[[str], Iterable[str]]


class Argument:
    """Marks a parameter, within `Annotated`, as one that is given by its position."""

    def __init__(self, metavar: str, help: str, show_default: bool = True) -> None:
        self.metavar = metavar
        self.help = help
        self.show_default = show_default


class Option:
    """Marks a parameter, within `Annotated`, as one that follows one of its `names`.

    With no names, it is called what the parameter is.
    """

    def __init__(
        self,
        *names: str,
        help: str,
        metavar: str | None = None,
        min: int | None = None,
        show_default: bool = True,
        complete: Completer | None = None,
    ) -> None:
        self.names = names
        self.help = help
        self.metavar = metavar
        self.min = min
        self.show_default = show_default
        self.complete = complete

    def spellings(self, parameter: str) -> tuple[str, ...]:
        return self.names or ("--" + parameter.replace("_", "-"),)


def value_option(name: str, metavar: str, help: str, complete: Completer | None = None) -> Option:
    """An option that takes a value, and has no default worth showing."""
    return Option(name, metavar=metavar, help=help, show_default=False, complete=complete)


class UsageError(Exception):
    """The command line makes no sense. `option` is the part of it that is to blame."""

    def __init__(self, problem: str, option: str | None = None) -> None:
        super().__init__(problem)
        self.option = option


class Exit(Exception):
    """Ends the command with this status, and no message."""

    def __init__(self, status: int = 0) -> None:
        self.status = status
