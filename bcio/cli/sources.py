"""`bcio sources`."""

from __future__ import annotations

from typing import Annotated

from bcio.cli.common import STANDARD_STREAM, check_folder, read_input, text_output
from bcio.cli.options import Argument, Option
from bcio.io.shaders import extract_sources, read_sources
from bcio.support.strings import printable


def command(
    file: Annotated[str, Argument(metavar="FILE", help="A shader with debug info, or its PDB.")],
    folder: Annotated[
        str | None,
        Option("-o", "--output", metavar="FOLDER", help="Write the files under this folder."),
    ] = None,
) -> None:
    """List or extract the HLSL source that a shader was compiled from."""
    check_folder(folder)
    source = read_input(file)[0] if file == STANDARD_STREAM else file
    names = list(read_sources(source)) if folder is None else extract_sources(source, folder)
    with text_output() as write:
        write("".join(f"{printable(name)}\n" for name in names))
