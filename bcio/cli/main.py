"""The entry point: picks the subcommand, and turns each way of ending into an exit status."""

from __future__ import annotations

import gc
import os
import sys

from bcio.cli import streams
from bcio.cli.commands import COMMANDS, find_command
from bcio.cli.options import Exit, UsageError
from bcio.cli.plain_lines import read_plain_line
from bcio.errors import BcioError
from bcio.io import signals

BAD_INPUT = 1
BAD_USAGE = 2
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


def _perform(words: list[str]) -> None:
    name = words[0] if words else ""
    values = read_plain_line(find_command(name), words[1:]) if name in COMMANDS else None
    if values is None:
        from bcio.cli.application import read_line

        name, values = read_line(words)
    find_command(name)(**values)


@streams.escaped_messages()
def run(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    if arguments[:1] == ["opt"]:
        arguments = ["-" + a if a.partition("=")[0] in _LLVM_SPELLINGS else a for a in arguments]
    try:
        with streams.reporting_output_failures():
            _perform(arguments)
    except BrokenPipeError:
        return 0
    except Exit as ending:
        return ending.status
    except UsageError as error:
        from bcio.cli.application import show_usage_error

        show_usage_error(arguments, error)
        return BAD_USAGE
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
