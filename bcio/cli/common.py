"""What the commands share: their usual options, input, output, warnings and progress."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, BinaryIO

from bcio.cli import streams
from bcio.cli.options import Argument, Exit, Option, UsageError
from bcio.cli.progress import terminal_progress
from bcio.errors import FileError
from bcio.io import files
from bcio.io.loading import Entry, chosen_entries, find_entries, only_entry
from bcio.ir.context import Context
from bcio.ir.diagnostics import Diagnostic
from bcio.support import strings

STANDARD_STREAM = "-"

InputFile = Annotated[
    str,
    Argument(metavar="FILE", help='Bitcode, a container or IR text; "-" is standard input.'),
]
TextOutput = Annotated[
    str,
    Option("-o", "--output", metavar="OUT", help='The file to write; "-" is standard output.'),
]
USE_LIST_ORDER = "--preserve-ll-uselistorder"
UseListOrder = Annotated[
    bool, Option(USE_LIST_ORDER, help="Print the order of each value's uses, as `uselistorder`.")
]
ModuleChoice = Annotated[
    str | None,
    Option("--module", metavar="NAME_OR_INDEX", help="Pick one module of a container."),
]


def read_input(file: str) -> tuple[bytes, str]:
    """The bytes of a file or of standard input, and the name to call them by."""
    if file == STANDARD_STREAM:
        return streams.read_standard_input(), "<stdin>"
    return files.read_file(file), file


def open_entries(file: str, choice: str | None) -> list[Entry]:
    data, name = read_input(file)
    return chosen_entries(find_entries(data, name), choice, name)


def open_entry(file: str, choice: str | None) -> Entry:
    data, name = read_input(file)
    return only_entry(find_entries(data, name), choice, name)


def show_warning(diagnostic: Diagnostic) -> None:
    if diagnostic.severity == "warning":
        print(diagnostic, file=sys.stderr)


def new_context() -> Context:
    """A context that shows warnings, and on a terminal the progress of long work."""
    return Context(diagnostic_handler=show_warning, progress=terminal_progress())


@contextmanager
def binary_output(path: str) -> Iterator[BinaryIO]:
    """A file that is replaced only if the `with` block ends well, or else standard output."""
    if path != STANDARD_STREAM:
        with files.replacing(path) as file:
            yield file
        return
    try:
        with streams.reporting_output_failures():
            yield sys.stdout.buffer
    except BrokenPipeError:
        raise Exit from None


@contextmanager
def text_output(path: str = STANDARD_STREAM) -> Iterator[Callable[[str], object]]:
    """A function that writes text as UTF-8, with the same line ends on every system."""
    with binary_output(path) as file:
        yield lambda text: file.write(strings.encode(text))


def write_bitcode(path: str, data: bytes) -> None:
    with binary_output(path) as file:
        if (sys.stdout if path == STANDARD_STREAM else file).isatty():
            advice = "redirect it, or name a file with -o"
            raise FileError(f"bitcode would garble the terminal: {advice}")
        file.write(data)
    if path.lower().endswith(".ll"):
        advice = "this is bitcode, not text: for text, use `bcio dis`, or -S where there is one"
        print(f"warning: {strings.printable(path)}: {advice}", file=sys.stderr)


def check_folder(path: str | None) -> None:
    if path == STANDARD_STREAM:
        raise UsageError("it needs a folder, not standard output", "-o")
