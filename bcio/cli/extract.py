"""`bcio extract`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated

from bcio.cli import common
from bcio.cli.options import Option, UsageError, value_option
from bcio.errors import IRError
from bcio.io.extraction import extract
from bcio.io.loading import chosen_entries, find_entries
from bcio.io.saving import encode_file
from bcio.ir.globals import GlobalValue
from bcio.ir.module import Module
from bcio.ir.symbol_search import matching, named
from bcio.ir.types import FunctionType
from bcio.support.strings import printable

Search = Callable[[Sequence[GlobalValue], str], list[GlobalValue]]
#: Whether functions are meant, how to look, and for what.
Request = tuple[bool, Search, str]


def command(
    file: common.InputFile,
    output: Annotated[
        str,
        Option(
            "-o",
            "--output",
            metavar="OUT",
            help="The folder, which is made if need be; with symbols, the file.",
        ),
    ],
    module: common.ModuleChoice = None,
    functions: Annotated[
        list[str] | None, value_option("--function", "NAME", "Take this function, mangled or not.")
    ] = None,
    variables: Annotated[
        list[str] | None, value_option("--global", "NAME", "Take this variable, mangled or not.")
    ] = None,
    function_patterns: Annotated[
        list[str] | None,
        value_option("--function-pattern", "REGEX", "Take the functions that match."),
    ] = None,
    variable_patterns: Annotated[
        list[str] | None,
        value_option("--global-pattern", "REGEX", "Take the variables that match."),
    ] = None,
    recursive: Annotated[
        bool, Option("--recursive", help="Also take the functions that they call.")
    ] = False,
    delete: Annotated[bool, Option("--delete", help="Take all but these.")] = False,
    as_text: Annotated[bool, Option("-S", help="Write IR text.")] = False,
) -> None:
    """Write each module of a container as a bitcode file, and print their paths.

    With functions or variables named, write one module that defines just those, as llvm-extract.
    """
    requests: list[Request] = [
        (is_code, search, text)
        for is_code, search, texts in [
            (True, named, functions),
            (False, named, variables),
            (True, matching, function_patterns),
            (False, matching, variable_patterns),
        ]
        for text in texts or []
    ]
    if requests:
        loaded = common.open_entry(file, module).read(common.new_context())
        _cut_down(loaded, requests, recursive, delete)
        _write(loaded, output, as_text)
        return
    if recursive or delete or as_text:
        raise UsageError("--recursive, --delete and -S need a function or a variable")
    common.check_folder(output)
    data, name = common.read_input(file)
    entries = find_entries(data, name)
    chosen = entries if module is None else chosen_entries(entries, module, name)
    paths = extract(chosen, name, output, common.new_context)
    with common.text_output() as write:
        write("".join([printable(path) + "\n" for path in paths]))


def _cut_down(module: Module, requests: list[Request], recursive: bool, delete: bool) -> None:
    from bcio.linker.extraction import extract_globals

    values = module.global_values
    chosen = []
    for is_code, search, text in requests:
        found = search(
            [v for v in values if isinstance(v.value_type, FunctionType) == is_code], text
        )
        defined = [value for value in found if not value.is_declaration]
        if not defined:
            subject = f"{'function' if is_code else 'variable'} {printable(text)}"
            problem = f"the {subject} is only declared" if found else f"there is no {subject}"
            raise IRError(problem).within(module.origin.place)
        chosen += defined
    extract_globals(module, chosen, recursive=recursive, delete=delete)


def _write(module: Module, output: str, as_text: bool) -> None:
    from bcio.analysis.verifier import verify

    verify(module)
    if as_text:
        from bcio.text.printer.module import print_module

        with common.text_output(output) as write:
            print_module(module, write)
    else:
        common.write_bitcode(output, encode_file([module]))
