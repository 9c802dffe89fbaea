"""`bcio info`."""

from __future__ import annotations

import json
import sys
from typing import Annotated

from bcio.cli.common import ModuleChoice, new_context, read_input, text_output
from bcio.cli.main import BAD_INPUT
from bcio.cli.options import Argument, Exit, Option
from bcio.errors import BcioError
from bcio.inspection.overview import Facts, describe_file
from bcio.inspection.overview_text import file_lines


def command(
    files: Annotated[
        list[str],
        Argument(metavar="FILE...", help='Bitcode, containers or IR text; "-" is standard input.'),
    ],
    as_json: Annotated[
        bool, Option("--json", help="Print a JSON list with an object for each file.")
    ] = False,
    top: Annotated[
        int, Option(metavar="N", min=0, help="List the N largest functions; JSON has all.")
    ] = 10,
    module: ModuleChoice = None,
) -> None:
    """Say what a file is, which LLVM can read it, and where its bytes go."""
    reports: list[Facts] = []
    with text_output() as write:
        for file in files:
            try:
                facts = describe_file(*read_input(file), module, new_context)
            except BcioError as error:
                facts = {"file": file, "error": str(error)}
            if "error" in facts:
                print(f"error: {facts['error']}", file=sys.stderr)
            if "modules" in facts and not as_json:
                gap = "\n" if any("modules" in report for report in reports) else ""
                write(gap + "".join([line + "\n" for line in file_lines(facts, top)]))
            reports.append(facts)
        if as_json:
            write(json.dumps(reports, indent=2) + "\n")
    if any("error" in report for report in reports):
        raise Exit(BAD_INPUT)
