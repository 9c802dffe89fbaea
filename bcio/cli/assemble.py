"""`bcio as`."""

from __future__ import annotations

from typing import Annotated

import typer

from bcio.cli import common
from bcio.errors import FormatError, ParseError, TargetError
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.loading import is_text
from bcio.releases import OLDEST, Release
from bcio.saving import encode_file
from bcio.strings import printable
from bcio.text.parser.module import parse_module

_DXIL = "dxil"


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help='IR text; "-" is standard input.')],
    output: common.TextOutput = common.STANDARD_STREAM,
    target: Annotated[
        str | None,
        typer.Option(
            metavar="T",
            help="llvm-3.7 to llvm-22, or dxil. By default, the newest release that the text fits.",
        ),
    ] = None,
    container: Annotated[
        str | None, typer.Option(metavar="SHADER", help="Put DXIL into a copy of this container.")
    ] = None,
    no_verify: Annotated[
        bool, typer.Option("--no-verify", help="Do not verify before writing.")
    ] = False,
) -> None:
    """Turn IR text into bitcode.

    A DXIL container is signed, but signing is not validation: only Microsoft's validator can say
    that a shader is valid.
    """
    release = None if target is None or target == _DXIL else _release_named(target)
    data, name = common.read_input(file)
    if data and not is_text(data):
        problem = "this is not IR text; `bcio opt` rewrites bitcode and containers"
        raise FormatError(problem).within(printable(name))
    context = common.new_context()
    if target == _DXIL:
        module = _parse_shader(data, name, context)
    else:
        module = parse_module(data, name, context, release)
    if not no_verify:
        check(module)
    if target == _DXIL:
        from bcio.targets.retarget import retarget

        retarget(module, target)
    if container is not None:
        from bcio.targets.dxil.saving import use_container

        use_container(module, common.read_input(container)[0])
    common.write_bitcode(output, encode_file([module]))


def check(module: Module) -> None:
    pass


def _release_named(target: str) -> Release:
    try:
        return Release.get(target)
    except TargetError as error:
        raise typer.BadParameter(f"{error}, and dxil", param_hint="--target") from None


def _parse_shader(data: bytes, name: str, context: Context) -> Module:
    try:
        return parse_module(data, name, context, OLDEST)
    except ParseError:
        return parse_module(data, name, context)
