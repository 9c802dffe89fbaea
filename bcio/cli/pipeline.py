"""The passes of `bcio opt`, with the reports that were asked for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from bcio.cli import pass_reports
from bcio.cli.common import binary_output, show_warning
from bcio.cli.options import UsageError
from bcio.errors import BcioError
from bcio.ir.diagnostics import Diagnostic
from bcio.ir.module import Module
from bcio.support import strings
from bcio.transforms.manager import Instrument, parse_pipeline, run_pipeline
from bcio.transforms.registry import Pass
from bcio.transforms.remark_file import RemarkFile
from bcio.transforms.remarks import Remark


@dataclass
class PassOptions:
    passes: str
    stats: bool
    print_changed: bool
    verify_each: bool
    time_passes: bool
    bisect_limit: int | None
    remarks: str | None
    remarks_filter: str | None
    least_hotness: int
    #: What `internalize` leaves visible.
    keep: Sequence[str] = ()


class Pipeline:
    def __init__(self, options: PassOptions) -> None:
        self.options = options
        self.passes = _with_kept(parse_pipeline(options.passes), options.keep)
        self.timer = pass_reports.PassTimer()
        self.statistics = pass_reports.Statistics()
        limit = options.bisect_limit
        self.gate = None if limit is None else pass_reports.BisectLimit(limit)
        self.remarks = RemarkFile(_pattern(options.remarks_filter), options.least_hotness)
        self.instruments: list[Instrument] = []
        if options.print_changed:
            self.instruments.append(pass_reports.print_changes)
        if options.time_passes:
            self.instruments.append(self.timer.measure)

    def run(self, module: Module) -> None:
        module.materialize()
        module.context.pass_gate = self.gate
        if self.options.remarks is not None:
            module.context.diagnostic_handler = self._handle
        with ExitStack() as stack:
            if self.options.stats:
                stack.enter_context(self.statistics.measure(module))
            for step in self.passes:
                run_pipeline(module, [step], self.instruments)
                if self.options.verify_each:
                    _verify_after(step.name, module)

    def report(self) -> None:
        if self.options.stats:
            self.statistics.report()
        if self.options.time_passes:
            self.timer.report()
        if self.options.remarks is not None:
            with binary_output(self.options.remarks) as file:
                file.write(strings.encode("".join(self.remarks.documents)))

    def _handle(self, diagnostic: Diagnostic) -> None:
        if isinstance(diagnostic, Remark):
            self.remarks.add(diagnostic)
        else:
            show_warning(diagnostic)


def _with_kept(passes: list[Pass], keep: Sequence[str]) -> list[Pass]:
    if not keep:
        return passes
    if all(step.name != "internalize" for step in passes):
        raise UsageError("it needs the pass internalize", "--keep")
    from bcio.transforms.internalize import internalize

    def run(module: Module) -> bool:
        return internalize(module, keep)

    return [replace(step, run=run) if step.name == "internalize" else step for step in passes]


def _pattern(text: str | None) -> re.Pattern[str] | None:
    try:
        return None if text is None else re.compile(text)
    except re.error as error:
        raise UsageError(str(error), "--remarks-filter") from None


def _verify_after(name: str, module: Module) -> None:
    from bcio.analysis.verifier import verify

    try:
        verify(module)
    except BcioError as error:
        raise error.within(f"after the pass {name}") from None
