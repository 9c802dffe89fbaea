"""Checks that the file of `--remarks` is none that the same run reads or writes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress

from bcio.cli.common import STANDARD_STREAM
from bcio.cli.opt_files import Output, output_name
from bcio.cli.options import UsageError
from bcio.containers.members import NoBitcodeError
from bcio.io import files
from bcio.io.inputs import Input
from bcio.support.strings import printable


def check(remarks: str, output: Output, inputs: Iterable[str | None]) -> None:
    """Against the paths on the command line."""
    for path in inputs:
        if path is not None and path != STANDARD_STREAM:
            _keep_apart(remarks, path)
    if output.path is None:
        return
    _keep_apart(remarks, output.path)
    is_shared = remarks == output.path == STANDARD_STREAM or files.share_a_stream(
        _as_path(remarks), _as_path(output.path)
    )
    if is_shared and not output.as_text:
        raise UsageError("the bitcode goes to the same stream", "--remarks")


def check_folders(remarks: str, output: Output, inputs: Iterable[Input]) -> None:
    """Against the files that were found in folders, and those that will be made in one."""
    folder = output.path if output.path and files.names_a_folder(output.path) else None
    for file in inputs:
        result = folder and os.path.join(folder, output_name(file, output.as_text))
        for path in filter(None, (file.name, result)):
            # The remarks of an earlier run may lie among the inputs.
            if files.would_collide(_as_path(remarks), path) and _holds_ir(file):
                _keep_apart(remarks, path)
    # The modules of a container get names of their own, which end so.
    if folder and remarks.endswith(".bc"):
        inside = os.path.join(os.path.realpath(folder), "")
        if os.path.realpath(remarks).startswith(inside):
            raise UsageError(f"it could replace a module in {printable(folder)}", "--remarks")


def _keep_apart(remarks: str, other: str) -> None:
    is_one_stream = remarks == other == STANDARD_STREAM
    if not is_one_stream and files.would_collide(_as_path(remarks), _as_path(other)):
        shown = "what goes to standard output" if other == STANDARD_STREAM else printable(other)
        raise UsageError(f"it would replace {shown}", "--remarks")


def _holds_ir(file: Input) -> bool:
    with suppress(NoBitcodeError):
        return bool(file.entries())
    return False


def _as_path(name: str) -> str:
    return "/dev/stdout" if name == STANDARD_STREAM else name
