"""`bcio opt`."""

from __future__ import annotations

from typing import Annotated

import typer

from bcio.cli.common import (
    InputFile,
    ModuleChoice,
    TextOutput,
    new_context,
    open_entry,
    text_output,
    write_bitcode,
)
from bcio.saving import drop_summary, encode_file


def command(
    file: InputFile,
    output: TextOutput = "-",
    passes: Annotated[str, typer.Option()] = "",
    target: Annotated[str | None, typer.Option()] = None,
    strict: bool = False,
    as_text: Annotated[bool, typer.Option("-S")] = False,
    module: ModuleChoice = None,
) -> None:
    """Read a module, transform it and write it."""
    loaded = open_entry(file, module).read(new_context())
    if passes:
        from bcio.transforms.manager import run_passes

        if run_passes(loaded, passes):
            drop_summary(loaded)
    if target is not None:
        from bcio.targets.retarget import retarget

        retarget(loaded, target, strict=strict)
    if as_text:
        with text_output(output) as write:
            write(str(loaded))
    else:
        write_bitcode(output, encode_file([loaded]))
