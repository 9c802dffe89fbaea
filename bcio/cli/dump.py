"""`bcio dump`."""

from __future__ import annotations

from typing import Annotated

from bcio.cli.common import InputFile, ModuleChoice, new_context, read_input, text_output
from bcio.cli.options import Option
from bcio.errors import FormatError
from bcio.inspection.dump import dump_file


def command(
    file: InputFile,
    bits: Annotated[
        bool, Option("--bits", help="Show the offset, width and raw bits of each field.")
    ] = False,
    module: ModuleChoice = None,
) -> None:
    """Print the blocks and records of any bitstream, up to any damage."""
    data, name = read_input(file)
    with text_output() as write:
        try:
            dump_file(data, name, module, bits, new_context(), write)
            return
        except FormatError as error:
            # What was printed is flushed first, so that the message follows it.
            damage = error
    raise damage
