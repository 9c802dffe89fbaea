"""`bcio roundtrip`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from bcio.cli import batch
from bcio.cli.common import text_output
from bcio.cli.options import Argument, Exit
from bcio.containers.members import NoBitcodeError
from bcio.errors import FormatError
from bcio.io.batches import Survey
from bcio.io.roundtrip import check_module
from bcio.releases import release_at

_VERDICTS = ("same", "different", "failed")
_UNREAD = 0


def command(
    paths: Annotated[
        list[str],
        Argument(metavar="PATH...", help='Files and folders; "-" is standard input.'),
    ],
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
) -> None:
    """Read, write and reread every module, and check that its text stays the same."""
    counts: dict[int, Counter[str]] = {}
    without_bitcode = 0
    with batch.start(paths, jobs, scheduler) as run:
        survey = Survey(check_module, run.workers_for_modules(), takes_all=True)
        for share, results in survey.run(run.inputs):
            without_bitcode += not results
            for result in results:
                run.warn(result.warnings)
                if isinstance(result.error, NoBitcodeError):
                    run.warn([str(result.error)])
                    without_bitcode += 1
                elif result.error is not None:
                    run.fail_with(result.error, result.place)
                    counts.setdefault(_UNREAD, Counter())["failed"] += 1
                else:
                    outcome = result.value
                    counts.setdefault(outcome.version, Counter())[outcome.verdict] += 1
                    if outcome.message:
                        run.fail(outcome.message)
            run.advance(share)
    last = f"files: {len(run.inputs)}, of which {without_bitcode} hold no bitcode"
    # A reader who leaves early does not undo a failure.
    with suppress(Exit), text_output() as write:
        write("".join([line + "\n" for line in [*_table(counts), last]]))
    if not counts:
        raise FormatError("there is no module to check")
    raise Exit(run.status)


def _table(counts: dict[int, Counter[str]]) -> Iterator[str]:
    def row(label: str, verdicts: Counter[str]) -> str:
        return f"{label:10}" + "".join([f"{verdicts[each]:11}" for each in _VERDICTS])

    yield f"{'modules':10}" + "".join([f"{heading:>11}" for heading in _VERDICTS])
    for version, verdicts in sorted(counts.items()):
        yield row("unread" if version == _UNREAD else str(release_at(version)), verdicts)
    yield row("all", sum(counts.values(), Counter[str]()))
