"""`bcio opt`."""

from __future__ import annotations

import os
from functools import partial
from typing import Annotated

from bcio.cli import batch, common, completion, opt_files, remarks_path, shader_options
from bcio.cli.conversion import Converter
from bcio.cli.optimizer import Optimizer, Settings, load_plugins
from bcio.cli.options import Argument, Exit, Option, UsageError, value_option
from bcio.errors import TargetError
from bcio.io.files import is_ordinary_file, names_a_folder
from bcio.io.workers import locate
from bcio.targets.consumers.table import TARGET_NAMES, find_target


def _flag(*names: str, help: str) -> object:
    return Option(*names, help=help)


def command(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE...", help="Bitcode, containers, IR text or folders.", show_default=False
        ),
    ] = None,
    output: Annotated[
        str,
        Option(
            "-o",
            "--output",
            metavar="OUT",
            help='The file to write, or FOLDER/ for many; "-" is standard output.',
        ),
    ] = common.STANDARD_STREAM,
    as_text: Annotated[bool, _flag("-S", help="Write IR text.")] = False,
    use_orders: common.UseListOrder = False,
    disable_output: Annotated[bool, _flag("--disable-output", help="Write nothing.")] = False,
    module: common.ModuleChoice = None,
    target: Annotated[
        str | None,
        value_option("--target", "T", f"Convert for {TARGET_NAMES}.", completion.targets),
    ] = None,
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
        value_option("--signatures", "FILE.ll", "Give typed pointers as these declarations do."),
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
    passes: Annotated[
        str, value_option("--passes", "A,B", "The passes to run, in order.", completion.passes)
    ] = "",
    list_passes: Annotated[bool, _flag("--list-passes", help="List the passes, and stop.")] = False,
    plugins: Annotated[
        list[str] | None, value_option("--plugin", "FILE.py", "Load passes from a Python file.")
    ] = None,
    stats: Annotated[bool, _flag("--stats", help="Count ARC calls before and after.")] = False,
    print_changed: Annotated[bool, _flag("--print-changed", help="Show each pass's diff.")] = False,
    verify_each: Annotated[bool, _flag("--verify-each", help="Verify after each pass.")] = False,
    time_passes: Annotated[bool, _flag("--time-passes", help="Show each pass's time.")] = False,
    bisect_limit: Annotated[
        int | None, value_option("--opt-bisect-limit", "N", "Skip all but the first N pass runs.")
    ] = None,
    remarks: Annotated[
        str | None, value_option("--remarks", "FILE", "Write the passes' remarks as YAML.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        value_option(
            "--keep",
            "NAME",
            "For internalize: a symbol, demangled name or pattern that stays visible.",
        ),
    ] = None,
    remarks_filter: Annotated[
        str | None,
        value_option("--remarks-filter", "REGEX", "Keep remarks whose pass or name matches."),
    ] = None,
    least_hotness: Annotated[
        int,
        value_option(
            "--remarks-hotness-threshold", "N", "Keep remarks on code that ran N times or more."
        ),
    ] = 0,
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
) -> None:
    """Read a module, run passes, convert it for a target, verify it and write it.

    A container is rewritten module by module, or else into a folder. Many files go into the folder
    that -o names, and one that fails stops no other. A DXIL container is signed, but signing is not
    validation: only Microsoft's validator can say that a shader is valid.
    """
    find = partial(locate, is_foreign=scheduler is not None)
    plugins = [find(each) for each in plugins or []]
    load_plugins(plugins)
    if list_passes:
        _list_passes()
    if not files:
        raise UsageError("name the file to read", "FILE")
    _check_target(target)
    destination = None if disable_output else output
    has_many = len(files) > 1 or (files[0] != common.STANDARD_STREAM and os.path.isdir(files[0]))
    if has_many:
        _check_many(files, destination)
    written = opt_files.Output(destination, as_text, module, use_orders)
    if remarks is not None:
        remarks_path.check(remarks, written, [*files, *plugins, signatures, container])
    # Each tells of the whole run in its order, or can be read only once.
    needs_one_process = {
        "--stats": stats,
        "--time-passes": time_passes,
        "--print-changed": print_changed,
        "--opt-bisect-limit": bisect_limit is not None,
        "--remarks": remarks is not None,
        "--signatures from a stream": _is_stream(signatures),
        "--container from a stream": _is_stream(container),
        "--plugin from a stream": any(map(_is_stream, plugins)),
    }
    for option in [name for name, is_given in needs_one_process.items() if is_given]:
        if scheduler is not None or jobs not in (None, 1):
            problem = f"{option} needs all the work to be done in one process"
            raise UsageError(problem, "--scheduler" if scheduler else "--jobs")
        jobs = 1

    pass_options = None
    if passes or stats or time_passes or keep or remarks is not None:
        from bcio.cli.pipeline import PassOptions

        reports = (stats, print_changed, verify_each, time_passes)
        pass_options = PassOptions(
            passes, *reports, bisect_limit, remarks, remarks_filter, least_hotness, keep or ()
        )
    signatures, container = signatures and find(signatures), container and find(container)
    converter = partial(
        Converter, target, strict, not no_verify, verbose, allow_unknown_intrinsics, signatures
    )
    shader = shader_options.ShaderOptions(
        container, new_container, not no_verify, rebindings, removed_parts
    )
    optimizer = Optimizer(
        Settings(converter, shader, pass_options, plugins, drops_unknown, adds_summary)
    )
    write = opt_files.write_many if has_many else opt_files.write_one
    with batch.start(files, jobs, scheduler, leaving_out=destination) as run:
        if remarks is not None:
            remarks_path.check_folders(remarks, written, run.inputs)
        write(run, optimizer, written)
    raise Exit(run.status)


def _list_passes() -> None:
    from bcio.transforms.registry import all_passes

    known = all_passes()
    width = max(len(each.name) for each in known)
    with common.text_output() as write:
        write("".join([f"{each.name:{width}}  {each.description}\n" for each in known]))
    raise Exit


def _is_stream(path: str | None) -> bool:
    if path is None or path == common.STANDARD_STREAM:
        return path is not None
    return os.path.exists(path) and not is_ordinary_file(path)


def _check_many(files: list[str], output: str | None) -> None:
    if output is None:
        return
    if not names_a_folder(output):
        raise UsageError("many files need a folder, as in -o out/", "-o")
    if common.STANDARD_STREAM in files:
        raise UsageError("standard input has no name for a folder", "FILE")


def _check_target(target: str | None) -> None:
    try:
        if target is not None:
            find_target(target)
    except TargetError as error:
        raise UsageError(str(error), "--target") from None
