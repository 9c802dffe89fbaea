"""`bcio as`."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated

from bcio.cli import common, completion, shader_options
from bcio.cli.conversion import Converter
from bcio.cli.options import Argument, Option, UsageError
from bcio.errors import FormatError, ParseError, TargetError
from bcio.io.loading import find_entries, is_text
from bcio.io.saving import encode_file
from bcio.ir.module import Module
from bcio.releases import DEFAULT, Release
from bcio.support.strings import printable
from bcio.targets.consumers.table import TARGET_NAMES, Consumer, find_target
from bcio.text.parser.module import parse_module


def command(
    file: Annotated[str, Argument(metavar="FILE", help='IR text; "-" is standard input.')],
    output: common.TextOutput = common.STANDARD_STREAM,
    target: Annotated[
        str | None,
        Option(
            metavar="T",
            help=f"{TARGET_NAMES}. By default {DEFAULT.name}, or else the nearest release that the"
            " text fits.",
            complete=completion.targets,
        ),
    ] = None,
    container: shader_options.Template = None,
    new_container: shader_options.NewContainer = False,
    no_verify: Annotated[bool, Option("--no-verify", help="Do not verify before writing.")] = False,
) -> None:
    """Turn IR text into bitcode.

    A DXIL container is signed, but signing is not validation: only Microsoft's validator can say
    that a shader is valid.
    """
    release, consumer = (None, None) if target is None else _target_named(target)
    shader = shader_options.ShaderOptions(container, new_container, not no_verify)
    data, name = common.read_input(file)
    try:
        module = _parse(data, name, release, consumer is not None)
    except ParseError:
        if is_text(data):
            raise
        # A file with no bitcode either, such as text in UTF-16, is called what it is.
        find_entries(data, name)
        problem = "this is not IR text; `bcio opt` rewrites bitcode and containers"
        raise FormatError(problem).within(printable(name)) from None
    converter = Converter(target if consumer else None, verifies=not no_verify, verbose=True)
    converter.finish(module)
    converter.report(name)
    shader.apply(module)
    common.write_bitcode(output, encode_file([module]))


def _target_named(target: str) -> tuple[Release, Consumer | None]:
    try:
        return find_target(target)
    except TargetError as error:
        raise UsageError(str(error), "--target") from None


def _parse(data: bytes, name: str, release: Release | None, converts: bool) -> Module:
    if converts:
        # Text that a consumer's own release cannot express is read as another, and converted.
        with suppress(ParseError):
            return parse_module(data, name, common.new_context(), release)
    return parse_module(data, name, common.new_context(), None if converts else release)
