"""`bcio roundtrip`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from bcio.cli.common import STANDARD_STREAM, read_input, text_output
from bcio.cli.main import BAD_INPUT, INTERNAL_ERROR
from bcio.cli.streams import escaped_messages, terminal
from bcio.errors import FormatError
from bcio.io.roundtrip import Input, Outcome, check_all, inputs_under
from bcio.releases import release_at

_COLUMNS = {"same": ("same",), "different": ("different",), "failed": ("failed", "crashed")}


def command(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help='Files and folders; "-" is standard input.'),
    ],
    jobs: Annotated[
        int | None,
        typer.Option(
            "-j", "--jobs", metavar="N", min=1, help="Files at a time; by default, one a core."
        ),
    ] = None,
) -> None:
    """Read, write and reread every module, and check that its text stays the same."""
    inputs = [each for path in paths for each in _inputs(path)]
    outcomes: list[Outcome] = []
    for finished in _with_progress(check_all(inputs, jobs or _cores()), len(inputs)):
        for outcome in finished:
            _report(outcome)
        outcomes += finished
    # A reader who leaves early does not undo a failure.
    with suppress(typer.Exit), text_output() as write:
        write("".join([line + "\n" for line in _table(outcomes, len(inputs))]))
    verdicts = {outcome.verdict for outcome in outcomes} - {"skipped"}
    if not verdicts:
        raise FormatError("there is no module to check")
    if verdicts != {"same"}:
        raise typer.Exit(INTERNAL_ERROR if "crashed" in verdicts else BAD_INPUT)


def _inputs(path: str) -> list[Input]:
    if path != STANDARD_STREAM:
        return inputs_under(path)
    data, name = read_input(path)
    return [Input(name, data=data)]


def _cores() -> int:
    # Windows cannot wait on more than 61 processes.
    return min(os.cpu_count() or 1, 61 if sys.platform == "win32" else sys.maxsize)


def _with_progress(results: Iterator[list[Outcome]], total: int) -> Iterator[list[Outcome]]:
    if not sys.stderr.isatty():
        yield from results
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # With no thread to redraw it, since workers may be forked from this process.
    bar = Progress(*columns, console=Console(file=terminal()), transient=True, auto_refresh=False)
    # The bar takes over standard error, to print messages above itself.
    with bar, escaped_messages():
        task = bar.add_task("files", total=total)
        for finished in results:
            yield finished
            bar.update(task, advance=1, refresh=True)


def _report(outcome: Outcome) -> None:
    for warning in outcome.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if outcome.message:
        severity = "warning" if outcome.verdict == "skipped" else "error"
        print(f"{severity}: {outcome.message}", file=sys.stderr)


def _table(outcomes: list[Outcome], files: int) -> Iterator[str]:
    def row(label: str, counts: Counter[str]) -> str:
        sums = [sum(counts[verdict] for verdict in verdicts) for verdicts in _COLUMNS.values()]
        return f"{label:10}" + "".join([f"{count:11}" for count in sums])

    checked = [outcome for outcome in outcomes if outcome.verdict != "skipped"]
    yield f"{'modules':10}" + "".join([f"{heading:>11}" for heading in _COLUMNS])
    for version in sorted({outcome.version for outcome in checked}):
        counts = Counter[str](each.verdict for each in checked if each.version == version)
        yield row(str(release_at(version)) if version else "unread", counts)
    yield row("all", Counter[str](outcome.verdict for outcome in checked))
    yield f"files: {files}, of which {len(outcomes) - len(checked)} hold no bitcode"
