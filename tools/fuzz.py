"""Seeded mutation of the fixtures: `python -m tools.fuzz --minutes 10`.

Each mutant is read, printed, verified, optimised and written; or linked, edited as a shader, or
given to a command. Any exception but a `BcioError` is a failure, and so is output that bcio
cannot read back, or invalid IR made from valid. `--kind K --seed N --once` repeats one case.
"""

from __future__ import annotations

import argparse
import io
import os
import random
import re
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from functools import partial
from itertools import count
from pathlib import Path
from unittest import mock

import bcio
from bcio.cli.main import run
from bcio.io.transforming import FileTransform
from bcio.support.strings import encode
from bcio.targets.consumers.table import CONSUMERS
from bcio.text.parser.module import parse_module
from bcio.transforms.registry import all_passes
from tools import mutants

_SLOW_SECONDS = 5
_TARGETS = [*[release.name for release in bcio.RELEASES], *CONSUMERS]
#: The commands that need nothing but a file.
_INSPECTING = ("info", "nm", "callgraph", "dump", "verify", "roundtrip", "sources")


def _quiet() -> bcio.Context:
    return bcio.Context(diagnostic_handler=lambda diagnostic: None)


@contextmanager
def _no_error(what: str) -> Iterator[None]:
    try:
        yield
    except bcio.BcioError as error:
        raise AssertionError(f"{what}: {error}") from None


def _is_flawless(module: bcio.Module) -> bool:
    """Invalid IR is an error. What LLVM only drops or repairs may fail later with good reason."""
    try:
        bcio.verify(module, strict=True)
    except bcio.VerificationError:
        bcio.verify(module)
        return False
    return True


def _check_result(
    module: bcio.Module, was_flawless: bool, chance: random.Random, checks_text: bool = False
) -> None:
    """Damaged records can hold what text cannot, such as an empty name or column 2**63."""
    if was_flawless:
        with _no_error("valid IR has become invalid"):
            bcio.verify(module)
    if chance.random() < 0.2 and module.release is not bcio.RELEASES[0]:
        module.add_summary()
    target = chance.choice(_TARGETS) if chance.random() < 0.3 else None
    written = module.to_bytes(target=target)
    with _no_error("bcio cannot read what it wrote"):
        again = bcio.load(written, context=_quiet())
        again.materialize()
    if was_flawless:
        with _no_error("valid IR has been written as invalid"):
            bcio.verify(again)
        if chance.random() < 0.3 and checks_text:
            with _no_error("bcio cannot read the text that it wrote"):
                parse_module(encode(str(again)), "", _quiet(), again.release)


def _optimise(data: bytes, chance: random.Random, checks_text: bool = False) -> None:
    for module in bcio.load_all(data, context=_quiet()):
        str(module)
        try:
            was_flawless = _is_flawless(module)
        except bcio.VerificationError:
            module.to_bytes()
            raise
        names = [each.name for each in all_passes() if not each.is_plugin]
        pipeline = ",".join(chance.sample(names, chance.randint(3, 8)))
        with _no_error(f"{pipeline} refused valid IR") if was_flawless else nullcontext():
            bcio.run_passes(module, pipeline)
        _check_result(module, was_flawless, chance, checks_text)


def _link(data: bytes, chance: random.Random, checks_text: bool = False) -> None:
    # Two modules that share their origin have more in common, and need no conversion.
    other = mutants.symbols(chance, data if chance.random() < 0.6 else b"")
    files = [data, other, data][: chance.choice([2, 2, 3])]
    modules = [bcio.load(each, module=0, context=_quiet()) for each in files]
    was_flawless = False not in [_is_flawless(module) for module in modules]
    for module in modules:
        # Or else most pairs would be refused for a symbol that both define.
        for value in module.global_values:
            if value.linkage == "external" and not value.is_declaration and chance.random() < 0.95:
                value.linkage = "weak"
    only_needed, internalize = chance.random() < 0.3, chance.random() < 0.3
    linked = bcio.link(modules, only_needed=only_needed, internalize=internalize, context=_quiet())
    if linked.functions and chance.random() < 0.3:
        recursive, delete = chance.random() < 0.5, chance.random() < 0.5
        chosen = [chance.choice(linked.functions)]
        bcio.extract_globals(linked, chosen, recursive=recursive, delete=delete)
    _check_result(linked, was_flawless, chance, checks_text)


def _write_back(data: bytes, chance: random.Random) -> None:
    def rename_source(module: bcio.Module) -> None:
        module.source_filename = "x" * chance.randrange(200)

    written: list[bytes] = []
    FileTransform(data, "in.o", None, rename_source, _quiet).write("out.o", written.append)
    # A part that is copied as it is, such as a shader's STAT, may have been unreadable before.
    count = len(bcio.load_all(data, context=_quiet()))
    with _no_error("bcio cannot read the container that it wrote"):
        modules = bcio.load_all(written[0], context=_quiet())
    assert 0 < len(modules) <= count


def _edit_shader(data: bytes, chance: random.Random) -> None:
    module = bcio.load(data, context=_quiet())
    was_flawless = _is_flawless(module)
    bcio.read_shader(module)
    editor = bcio.ShaderEditor(module)
    some = chance.choice(editor.resources) if editor.resources else "none"
    edits: list[Callable[[], object]] = [
        lambda: editor.add_resource("added", "RWByteAddressBuffer", "u7, space9"),
        lambda: editor.rebind({some: f"{chance.choice('tubs')}40"}),
        lambda: editor.remove_resource(some),
        lambda: editor.set_threads(8, 2),
        lambda: editor.add_input("ADDED", "float2"),
        lambda: editor.add_output("ADDED", "float4"),
        lambda: editor.remove_part(chance.choice([*editor.parts, "NONE"])),
        lambda: setattr(editor, "root_signature", editor.root_signature),
    ]
    for edit in chance.sample(edits, 3):
        with suppress(bcio.BcioError):
            edit()
    _check_result(module, was_flawless, chance)


def _read_debug_file(data: bytes, chance: random.Random) -> None:
    with suppress(bcio.BcioError):
        bcio.load(data, context=_quiet()).materialize()
    bcio.read_sources(data)


def _inspect(data: bytes, chance: random.Random) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, BCIO_DEBUG="1"),
        redirect_stdout(io.TextIOWrapper(io.BytesIO())),
        redirect_stderr(io.StringIO()),
    ):
        path = Path(folder, "mutant")
        path.write_bytes(data)
        if run([chance.choice(_INSPECTING), str(path)]):
            raise bcio.BcioError("the command has failed")


def _anything(chance: random.Random) -> bytes:
    makers: list[Callable[[random.Random], bytes]]
    makers = [mutants.records, mutants.headers, mutants.shaders, mutants.shader_parts]
    return chance.choice(makers)(chance)


#: For each kind of case, what makes its input and what is done with that.
KINDS: dict[
    str, tuple[Callable[[random.Random], bytes], Callable[[bytes, random.Random], None]]
] = {
    "bits": (mutants.bits, _optimise),
    "records": (mutants.records, _optimise),
    "containers": (mutants.containers, _optimise),
    "text": (mutants.text, partial(_optimise, checks_text=True)),
    "shaders": (mutants.shaders, _optimise),
    "passes": (mutants.code, partial(_optimise, checks_text=True)),
    "shader-programs": (mutants.shaders, _edit_shader),
    "shader-parts": (mutants.shader_parts, _edit_shader),
    "debug-files": (mutants.debug_files, _read_debug_file),
    "headers": (mutants.headers, _write_back),
    "device-headers": (mutants.device_headers, _write_back),
    "linking": (mutants.symbols, partial(_link, checks_text=True)),
    "linking-records": (mutants.records, _link),
    "commands": (_anything, _inspect),
}


def run_case(kind: str, seed: int) -> str:
    """The word "accepted" or "refused", or else a traceback."""
    chance = random.Random(f"{kind} {seed}")
    make, exercise = KINDS[kind]
    try:
        exercise(make(chance), chance)
    except bcio.BcioError:
        return "refused"
    except Exception:
        return f"{kind} {seed}: {traceback.format_exc()}"
    return "accepted"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=1, help="of CPU time")
    parser.add_argument("--kind", choices=KINDS, action="append")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--once", action="store_true")
    options = parser.parse_args()
    counts = {kind: Counter[str]() for kind in options.kind or KINDS}
    failures: set[str] = set()
    for seed in count(options.seed):
        for kind in counts:
            start = time.process_time()
            outcome = run_case(kind, seed)
            if time.process_time() - start > _SLOW_SECONDS:
                outcome = f"{kind} {seed}: too slow"
            counts[kind][outcome if outcome.isalpha() else "failed"] += 1
            # The line that raised tells one kind of failure from another.
            place = "".join(re.findall(r"File .*", outcome)[-1:]) + outcome.splitlines()[-1][:90]
            if not outcome.isalpha() and place not in failures:
                failures.add(place)
                print(outcome, flush=True)
        if options.once or time.process_time() > options.minutes * 60:
            break
    for kind, outcomes in counts.items():
        print(f"{kind}: {dict(outcomes)}")
    print(f"{time.process_time() / 60:.1f} minutes, up to seed {seed}")
    raise SystemExit(1 if failures else 0)


if __name__ == "__main__":
    main()
