"""`bcio as`."""

from __future__ import annotations

from typing import Annotated

import typer

from bcio.cli.common import InputFile, TextOutput, new_context, read_input, write_bitcode
from bcio.releases import Release
from bcio.saving import encode_file
from bcio.text.parser.module import parse_module


def command(
    file: InputFile,
    output: TextOutput = "-",
    target: Annotated[str | None, typer.Option()] = None,
) -> None:
    """Turn IR text into bitcode."""
    data, name = read_input(file)
    module = parse_module(data, name, new_context(), Release.get(target) if target else None)
    write_bitcode(output, encode_file([module]))
