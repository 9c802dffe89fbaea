"""`bcio verify`."""

from __future__ import annotations

from functools import partial
from typing import Annotated

from bcio.analysis.verifier import VerificationError, verify
from bcio.analysis.verifier.problems import describe
from bcio.cli import batch
from bcio.cli.common import ModuleChoice
from bcio.cli.options import Argument, Exit, Option
from bcio.cli.progress import terminal_progress
from bcio.errors import FormatError
from bcio.io.batches import Survey
from bcio.io.loading import Entry
from bcio.ir.context import Context
from bcio.releases import OLDEST


def command(
    files: Annotated[
        list[str],
        Argument(
            metavar="FILE...",
            help='Bitcode, containers, IR text or folders; "-" is standard input.',
        ),
    ],
    module: ModuleChoice = None,
    strict: Annotated[
        bool,
        Option(
            "--strict", help="Also fail on what LLVM drops or repairs, such as broken debug info."
        ),
    ] = False,
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
) -> None:
    """Check that the IR is well formed, and report all that is not.

    A shader is also held to DXIL's simpler rules. That does not replace Microsoft's validator.
    """
    has_checked = False
    with batch.start(files, jobs, scheduler) as run:
        workers = run.workers_for_modules()
        is_alone = workers.is_serial and len(run.inputs) == 1
        survey = Survey(partial(_faults_of, strict, is_alone), workers, module)
        for share, results in survey.run(run.inputs, in_order=True):
            for result in results:
                has_checked = True
                run.warn(result.warnings)
                if result.error is not None:
                    run.fail_with(result.error, result.place)
                else:
                    for fault in result.value:
                        run.fail(fault)
            run.advance(share)
    if not has_checked:
        raise FormatError("there is no module to check")
    raise Exit(run.status)


def _faults_of(strict: bool, shows_progress: bool, entry: Entry, context: Context) -> list[str]:
    if shows_progress:
        context.progress = terminal_progress()
    try:
        module = entry.read(context)
        verify(module, strict=strict)
        if module.release is OLDEST and module.target.family == "dxil":
            from bcio.shader.rules import check_rules
            from bcio.shader.saving import container_of

            check_rules(module, container_of(module))
    except VerificationError as error:
        return [f"{entry.place}: {describe(problem)}" for problem in error.problems]
    return []
