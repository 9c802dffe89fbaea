"""`bcio verify`."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from bcio.analysis.verifier import VerificationError, verify
from bcio.analysis.verifier.problems import describe
from bcio.cli.common import ModuleChoice, new_context, open_entries
from bcio.errors import BcioError
from bcio.io.loading import Entry, in_turn
from bcio.releases import OLDEST


def command(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help='Bitcode, containers or IR text; "-" is standard input.'
        ),
    ],
    module: ModuleChoice = None,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict", help="Also fail on what LLVM drops or repairs, such as broken debug info."
        ),
    ] = False,
) -> None:
    """Check that the IR is well formed, and report all that is not.

    A shader is also held to DXIL's simpler rules. That does not replace Microsoft's validator.
    """
    is_sound = True
    for file in files:
        try:
            entries = open_entries(file, module)
        except BcioError as error:
            is_sound = _report([str(error)])
            continue
        for entry in in_turn(entries):
            is_sound = _report(_faults_of(entry, strict)) and is_sound
    if not is_sound:
        raise typer.Exit(1)


def _faults_of(entry: Entry, strict: bool) -> list[str]:
    try:
        module = entry.read(new_context())
        verify(module, strict=strict)
        if module.release is OLDEST and module.target.family == "dxil":
            from bcio.shader.rules import check_rules
            from bcio.shader.saving import container_of

            check_rules(module, container_of(module))
    except VerificationError as error:
        return [f"{entry.place}: {describe(problem)}" for problem in error.problems]
    except BcioError as error:
        return [str(error)]
    return []


def _report(faults: list[str]) -> bool:
    """The result says whether there were none."""
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return not faults
