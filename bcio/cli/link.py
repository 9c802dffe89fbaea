"""`bcio link`."""

from __future__ import annotations

from functools import partial
from typing import Annotated

from bcio.cli import common, completion
from bcio.cli.conversion import Converter
from bcio.cli.options import Argument, Option, UsageError
from bcio.errors import TargetError
from bcio.io.saving import encode_file
from bcio.ir.module import Module
from bcio.linker.inputs import Unit, units_in
from bcio.linker.linking import Linker
from bcio.releases import Release
from bcio.targets.consumers.table import TARGET_NAMES, find_target


def command(
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="Bitcode, containers or IR text.")
    ],
    output: common.TextOutput = common.STANDARD_STREAM,
    as_text: Annotated[bool, Option("-S", help="Write IR text.")] = False,
    target: Annotated[
        str | None,
        Option(
            metavar="T",
            help=f"Convert for {TARGET_NAMES}; else the newest input's.",
            complete=completion.targets,
        ),
    ] = None,
    only_needed: Annotated[
        bool,
        Option("--only-needed", help="Of the files after the first, take what is declared."),
    ] = False,
    internalize: Annotated[
        bool, Option("--internalize", help="Make the symbols taken from those files internal.")
    ] = False,
    overrides: Annotated[
        list[str] | None,
        Option("--override", metavar="FILE", help="A file whose definitions win."),
    ] = None,
    machine: Annotated[
        str | None,
        Option(
            "--module",
            metavar="NAME",
            help="The machine to take from universal binaries and offload containers.",
        ),
    ] = None,
    allows_unknown_intrinsics: Annotated[
        bool,
        Option("--allow-unknown-intrinsics", help="Keep intrinsics that the target lacks."),
    ] = False,
    signatures: Annotated[
        str | None,
        Option(metavar="FILE.ll", help="Give typed pointers as these declarations do."),
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Fail if a conversion loses anything.")
    ] = False,
    verbose: Annotated[bool, Option("--verbose", help="List the lost hints too.")] = False,
    no_verify: Annotated[bool, Option("--no-verify", help="Do not verify.")] = False,
) -> None:
    """Link modules of any releases into one, by the rules of llvm-link."""
    try:
        wanted = None if target is None else find_target(target)
    except TargetError as error:
        raise UsageError(str(error), "--target") from None
    context = common.new_context()
    new_converter = partial(
        Converter,
        strict=strict,
        verifies=not no_verify,
        verbose=verbose,
        allows_unknown_intrinsics=allows_unknown_intrinsics,
    )
    last = new_converter(target, signatures=signatures)
    converters = {wanted: last}

    def units(file: str) -> list[Unit]:
        return units_in(*common.read_input(file), context, machine)

    def convert(module: Module, goal: Release | str) -> None:
        name = goal if isinstance(goal, str) else goal.name
        converters.setdefault(find_target(name), new_converter(name)).finish(module)

    linker = Linker(context, convert, only_needed, internalize)
    module = linker.link([*map(units, files)], [*map(units, overrides or [])], target)
    if target is None:
        last.finish(module)
    if as_text:
        from bcio.text.printer.module import print_module

        with common.text_output(output) as write:
            print_module(module, write)
    else:
        common.write_bitcode(output, encode_file([module]))
    for converter in converters.values():
        converter.report("<stdout>" if output == common.STANDARD_STREAM else output)
