"""`bcio opt`."""

from __future__ import annotations

from functools import partial
from itertools import chain, repeat
from typing import TYPE_CHECKING, Annotated

import typer

from bcio.cli import common, shader_options
from bcio.cli.conversion import Converter
from bcio.errors import TargetError
from bcio.io.files import would_collide
from bcio.io.transforming import FileTransform
from bcio.ir.module import Module
from bcio.support.strings import printable
from bcio.targets.consumers.table import TARGET_NAMES, find_target

if TYPE_CHECKING:
    from bcio.cli.pipeline import Pipeline


def _flag(*names: str, help: str) -> object:
    return typer.Option(*names, help=help)


def _value(name: str, metavar: str, help: str) -> object:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


def command(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="Bitcode, a container or IR text.")
    ] = None,
    output: common.TextOutput = common.STANDARD_STREAM,
    as_text: Annotated[bool, _flag("-S", help="Write IR text.")] = False,
    disable_output: Annotated[bool, _flag("--disable-output", help="Write nothing.")] = False,
    module: common.ModuleChoice = None,
    target: Annotated[str | None, _value("--target", "T", f"Convert for {TARGET_NAMES}.")] = None,
    strict: Annotated[
        bool, _flag("--strict", help="Fail if the conversion loses anything.")
    ] = False,
    allow_unknown_intrinsics: Annotated[
        bool,
        _flag(
            "--allow-unknown-intrinsics",
            help="Keep intrinsics that the target lacks, for a vendor's fork that has them.",
        ),
    ] = False,
    signatures: Annotated[
        str | None,
        _value("--signatures", "FILE.ll", "Give typed pointers as these declarations do."),
    ] = None,
    verbose: Annotated[bool, _flag("--verbose", help="List the lost hints too.")] = False,
    drops_unknown: Annotated[
        bool, _flag("--drop-unknown", help="Leave out what is too new for bcio, and list it.")
    ] = False,
    container: shader_options.Template = None,
    new_container: shader_options.NewContainer = False,
    rebindings: shader_options.Rebindings = None,
    removed_parts: shader_options.RemovedParts = None,
    adds_summary: Annotated[
        bool, _flag("--module-summary", help="Add a ThinLTO summary and a module hash.")
    ] = False,
    no_verify: Annotated[bool, _flag("--no-verify", help="Do not verify the module.")] = False,
    passes: Annotated[str, _value("--passes", "A,B", "The passes to run, in order.")] = "",
    list_passes: Annotated[bool, _flag("--list-passes", help="List the passes, and stop.")] = False,
    plugins: Annotated[
        list[str] | None, _value("--plugin", "FILE.py", "Load passes from a Python file.")
    ] = None,
    stats: Annotated[bool, _flag("--stats", help="Count ARC calls before and after.")] = False,
    print_changed: Annotated[bool, _flag("--print-changed", help="Show each pass's diff.")] = False,
    verify_each: Annotated[bool, _flag("--verify-each", help="Verify after each pass.")] = False,
    time_passes: Annotated[bool, _flag("--time-passes", help="Show each pass's time.")] = False,
    bisect_limit: Annotated[
        int | None, _value("--opt-bisect-limit", "N", "Skip all but the first N pass runs.")
    ] = None,
    remarks: Annotated[
        str | None, _value("--remarks", "FILE", "Write the passes' remarks as YAML.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        _value(
            "--keep",
            "NAME",
            "For internalize: a symbol, demangled name or pattern that stays visible.",
        ),
    ] = None,
    remarks_filter: Annotated[
        str | None, _value("--remarks-filter", "REGEX", "Keep remarks whose pass or name matches.")
    ] = None,
    least_hotness: Annotated[
        int,
        _value(
            "--remarks-hotness-threshold", "N", "Keep remarks on code that ran N times or more."
        ),
    ] = 0,
) -> None:
    """Read a module, run passes, convert it for a target, verify it and write it.

    A container is rewritten module by module, or else into a folder. A DXIL container is signed,
    but signing is not validation: only Microsoft's validator can say that a shader is valid.
    """
    if plugins or list_passes:
        _prepare_passes(plugins or [], list_passes)
    if file is None:
        raise typer.BadParameter("name the file to read", param_hint="FILE")
    _check_target(target)
    _check_remarks_file(remarks, [file] if disable_output else [file, output])
    if remarks == output == common.STANDARD_STREAM and not (as_text or disable_output):
        raise typer.BadParameter("the bitcode goes to standard output", param_hint="--remarks")
    pipeline = None
    if passes or stats or time_passes or keep or remarks is not None:
        from bcio.cli.pipeline import PassOptions, Pipeline

        reports = (stats, print_changed, verify_each, time_passes)
        pipeline = Pipeline(
            PassOptions(
                passes, *reports, bisect_limit, remarks, remarks_filter, least_hotness, keep or ()
            )
        )

    converter = Converter(
        target, strict, not no_verify, verbose, allow_unknown_intrinsics, signatures
    )

    shader = shader_options.ShaderOptions(
        container, new_container, not no_verify, rebindings, removed_parts
    )

    def transform(loaded: Module) -> None:
        if drops_unknown:
            from bcio.io.unknown import drop_unknown

            drop_unknown(loaded)
        _transform(loaded, pipeline, converter)
        shader.apply(loaded)
        if adds_summary:
            loaded.add_summary()

    data, name = common.read_input(file)
    job = FileTransform(data, name, module, transform, common.new_context)
    if disable_output:
        job.discard()
    elif as_text:
        _write_text(output, job)
    else:
        path = None if output == common.STANDARD_STREAM else output
        job.write(path, partial(common.write_bitcode, output))
    converter.report(name)
    if pipeline is not None:
        pipeline.report()


def _prepare_passes(plugins: list[str], lists_them: bool) -> None:
    from bcio.transforms import registry

    for plugin in plugins:
        registry.load_plugin(plugin)
    if lists_them:
        known = registry.all_passes()
        width = max(len(each.name) for each in known)
        with common.text_output() as write:
            write("".join([f"{each.name:{width}}  {each.description}\n" for each in known]))
        raise typer.Exit


def _check_target(target: str | None) -> None:
    try:
        if target is not None:
            find_target(target)
    except TargetError as error:
        raise typer.BadParameter(str(error), param_hint="--target") from None


def _check_remarks_file(remarks: str | None, other_files: list[str]) -> None:
    if remarks is not None and remarks != common.STANDARD_STREAM:
        for other in other_files:
            if would_collide(remarks, other):
                problem = f"it would replace {printable(other)}"
                raise typer.BadParameter(problem, param_hint="--remarks")


def _transform(module: Module, pipeline: Pipeline | None, converter: Converter) -> None:
    module.materialize()
    if pipeline is not None:
        pipeline.run(module)
    converter.finish(module)


def _write_text(output: str, job: FileTransform) -> None:
    from bcio.text.printer.module import print_module

    gaps = chain([""], repeat("\n"))
    with common.text_output(output) as write:

        def show(module: Module) -> None:
            write(next(gaps))
            print_module(module, write)

        job.visit(show)
