"""The entry point: picks the subcommand, and turns each way of ending into an exit status."""

from __future__ import annotations

import gc
import importlib
import os
import sys
from typing import Annotated

import typer

from bcio.cli import streams
from bcio.errors import BcioError
from bcio.io import signals

#: Each subcommand, and its file in this package.
COMMANDS = {
    "dis": "dis",
    "opt": "opt",
    "as": "assemble",
    "verify": "verify",
    "info": "info",
    "dump": "dump",
    "extract": "extract",
    "link": "link",
    "nm": "nm",
    "callgraph": "callgraph",
    "sources": "sources",
    "diff": "diff",
    "cfg": "cfg",
    "roundtrip": "roundtrip",
}
BAD_INPUT = 1
INTERNAL_ERROR = 70
INTERRUPTED = 130

# LLVM's `opt` spells its options with one dash.
_LLVM_SPELLINGS = (
    "-passes",
    "-disable-output",
    "-opt-bisect-limit",
    "-verify-each",
    "-stats",
    "-print-changed",
    "-time-passes",
)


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


def _application(arguments: list[str]) -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    application.callback()(_options)
    # Setting up the commands that are not run would be a good part of the time on a small file.
    for name in arguments[:1] if arguments[:1] and arguments[0] in COMMANDS else COMMANDS:
        application.command(name)(importlib.import_module(f"bcio.cli.{COMMANDS[name]}").command)
    return application


@streams.escaped_messages()
def run(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    if arguments[:1] == ["opt"]:
        arguments = ["-" + a if a.partition("=")[0] in _LLVM_SPELLINGS else a for a in arguments]
    try:
        with streams.reporting_output_failures():
            _application(arguments)(arguments, prog_name="bcio")
    except BrokenPipeError:
        return 0
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else 0
    except BcioError as error:
        print(f"error: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("BCIO_DEBUG"):
            raise
        print(f"bcio: internal error: {error!r}", file=sys.stderr)
        print("This is a bug in bcio. Set BCIO_DEBUG=1 to see where it is.", file=sys.stderr)
        return INTERNAL_ERROR
    return 0


def main() -> None:
    gc.disable()
    streams.hold_closed_streams()
    signals.tidy_on_termination()
    status = run(sys.argv[1:])
    # Python would free the IR object by object on its way out, which takes as long as building it.
    gc.freeze()
    sys.exit(status)
