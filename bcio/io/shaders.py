"""A shader's description and its source, from a file."""

from __future__ import annotations

import json
import os
import re
from dataclasses import asdict, replace
from itertools import takewhile
from typing import Final

from bcio.containers import dxbc, dxbc_debug
from bcio.errors import BcioError, FileError, FormatError
from bcio.io.extraction import plain_file_name
from bcio.io.files import make_folder, write_file
from bcio.io.loading import Source, load, read_source
from bcio.ir.module import Module
from bcio.releases import OLDEST
from bcio.shader import metadata
from bcio.shader.description import Shader, describe
from bcio.support.strings import encode, printable

__all__ = ["extract_sources", "read_shader", "read_sources"]

_SEPARATORS: Final = re.compile(r"[\\/]")


def read_shader(source: Source | Module) -> Shader:
    """Describe a DXIL shader, given its path, its bytes, or its module as it stands now."""
    if isinstance(source, Module):
        return describe(source)
    data, name = read_source(source)
    try:
        if not data.startswith(dxbc.MAGIC):
            return describe(load(data))
        shader = describe(load(data), dxbc.Container.parse(data))
        return replace(shader, digest=dxbc.digest_state(data))
    except BcioError as error:
        raise error.within(printable(name)) from None


def describe_shader(data: bytes) -> dict[str, object] | None:
    """`read_shader` in the types of JSON; None for a module that is no DXIL shader."""
    if not data.startswith(dxbc.MAGIC):
        module = load(data, module=0)
        if module.release is not OLDEST or not metadata.is_shader(module):
            return None
    # A static sampler's limits may be infinite, for which JSON has no number.
    description: dict[str, object] = json.loads(
        json.dumps(asdict(read_shader(data))), parse_constant=str
    )
    return description


def read_sources(source: Source) -> dict[str, bytes]:
    """The HLSL files in a shader with debug info or in its PDB, by their names there."""
    data, name = read_source(source)
    try:
        files = {path: text for path, text in _sources(data) if path}
        if not files:
            raise FormatError("it holds no source; DXC keeps that with -Zi, in ILDB or in the PDB")
        return files
    except BcioError as error:
        raise error.within(printable(name)) from None


def _sources(data: bytes) -> list[tuple[str, bytes]]:
    is_pdb, choice = data.startswith(dxbc_debug.PDB_MAGIC), None
    if is_pdb or data.startswith(dxbc.MAGIC):
        container = dxbc_debug.pdb_container(data) if is_pdb else dxbc.Container.parse(data)
        if part := container.find("SRCI"):
            return dxbc_debug.sources_in(part)
        choice = dxbc.DEBUG_PROGRAM if container.find(dxbc.DEBUG_PROGRAM) else None
    files = metadata.named(load(data, module=choice), "dx.source.contents")
    pairs = [[metadata.string(each) for each in metadata.fields_of(file, 2)[:2]] for file in files]
    return [(path, encode(text)) for path, text in pairs]


def extract_sources(source: Source, folder: str | os.PathLike[str]) -> list[str]:
    """Write the files of `read_sources` under `folder`, and give their paths.

    Folders below the one that all the names share are kept. No name leads outside `folder`.
    """
    files, root = read_sources(source), os.path.realpath(folder)
    paths = [os.path.join(folder, *steps) for steps in _relative_steps(list(files))]
    for path in paths:
        if os.path.commonpath([root, os.path.realpath(path)]) != root:
            raise FileError(f"{printable(path)}: a link leads from there out of the folder")
    for path, text in zip(paths, files.values(), strict=True):
        make_folder(os.path.dirname(path))
        write_file(path, text)
    return paths


def _relative_steps(names: list[str]) -> list[list[str]]:
    """Plain paths that differ, even where a file system ignores case."""
    split = [
        [step for step in _SEPARATORS.split(name) if step.strip(".")] or [""] for name in names
    ]
    levels = zip(*[steps[:-1] for steps in split], strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    paths: dict[str, list[str]] = {}
    for index, steps in enumerate(split):
        plain = [plain_file_name(step) for step in steps[shared:]]
        while "/".join(plain).lower() in paths:
            plain[-1] = f"{index}.{plain[-1]}"
        paths["/".join(plain).lower()] = plain
    return list(paths.values())
