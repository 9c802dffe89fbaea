"""The command as typer knows it: for help, completion, bad usage and all lines but plain ones."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, get_args

import typer

from bcio.cli.commands import COMMANDS, find_command
from bcio.cli.options import Argument, Option, UsageError

Receiver = Callable[[str, dict[str, Any]], None]


def read_line(words: list[str]) -> tuple[str, dict[str, Any]]:
    """The subcommand and its arguments. After help or a message, this raises `SystemExit`."""
    found: list[tuple[str, dict[str, Any]]] = []
    try:
        application(words, lambda *call: found.append(call))(words, prog_name="bcio")
    except SystemExit:
        if not found:
            raise
    return found[0]


def show_usage_error(words: list[str], error: UsageError) -> None:
    """Show a fault that the subcommand has found, in the form of those that typer finds."""

    def refuse(name: str, values: dict[str, Any]) -> None:
        raise typer.BadParameter(str(error), param_hint=error.option)

    with suppress(SystemExit):
        application(words, refuse)(words, prog_name="bcio")


def application(words: list[str], receive: Receiver) -> typer.Typer:
    result = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    result.callback()(_options)
    for name in words[:1] if words and words[0] in COMMANDS else COMMANDS:
        result.command(name)(_stand_in(name, receive))
    return result


def _stand_in(name: str, receive: Receiver) -> Callable[..., None]:
    """A function with the subcommand's help and parameters, which only hands on its arguments."""

    def stand_in(**values: Any) -> None:
        receive(name, values)

    command = find_command(name)
    signature = inspect.signature(command, eval_str=True)
    parameters = [_for_typer(each) for each in signature.parameters.values()]
    stand_in.__doc__ = command.__doc__
    stand_in.__annotations__ = {each.name: each.annotation for each in parameters}
    vars(stand_in)["__signature__"] = signature.replace(parameters=parameters)
    return stand_in


def _for_typer(parameter: inspect.Parameter) -> inspect.Parameter:
    kind, mark = get_args(parameter.annotation)
    shared = {"metavar": mark.metavar, "help": mark.help, "show_default": mark.show_default}
    if isinstance(mark, Argument):
        info = typer.Argument(**shared)
    else:
        names = mark.spellings(parameter.name)
        info = typer.Option(*names, min=mark.min, autocompletion=_completer(mark), **shared)
    return parameter.replace(annotation=Annotated[kind, info])


def _completer(option: Option) -> Callable[..., list[str]] | None:
    complete = option.complete
    return None if complete is None else lambda incomplete: list(complete(incomplete))


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from bcio.bitstream import cursor
        from bcio.support.version import __version__

        build = "pure Python" if cursor.__file__.endswith(".py") else "compiled"
        print(f"bcio {__version__} ({build})")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the version, and whether this build is compiled.",
        ),
    ] = False,
) -> None:
    """Read, edit, optimise and write LLVM bitcode and DXIL.

    Every command takes bitcode of any release, a container that holds some, or IR text. "-" is
    standard input or output.
    """
