"""The definitions of a module, kind by kind. Each kind needs only those before it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.assembly import AssemblyPart
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalVariable
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.text.parser import attributes, literals, metadata
from bcio.text.parser.aliases import finish_indirect
from bcio.text.parser.assembly import parse_assembly
from bcio.text.parser.data_layout import parse_data_layout
from bcio.text.parser.debug_records import drop_debug_intrinsics
from bcio.text.parser.functions import declare_function, finish_function
from bcio.text.parser.globals import (
    Pending,
    declare_global,
    define_comdat,
    finish_variable,
)
from bcio.text.parser.intrinsics import sort_implied_functions
from bcio.text.parser.state import Parser
from bcio.text.parser.types import define_types
from bcio.text.parser.uniquing import resolve_nodes
from bcio.text.parser.use_lists import finish_use_orders, parse_global_use_order

_TOKENS_BETWEEN_REPORTS: Final = 1 << 16


class DefinitionReader:
    def __init__(self, p: Parser) -> None:
        self.p = p
        self.tokens_done = 0
        self.next_report = 0
        self.assembly: list[AssemblyPart] = []

    def read(self) -> None:
        p, outline = self.p, self.p.outline
        self._check_end(0)
        fixed = [word.name for word in keywords.METADATA_KIND.words if word.has(p.release)]
        p.module._kind_order = {name: rank for rank, name in enumerate(fixed)}
        self._each(outline.properties, self._property)
        p.module.assembly_parts = tuple(self.assembly)
        if p.release.has_function_address_spaces:
            p.code_address_space = p.module.layout.program_address_space
        self._each(outline.comdats, define_comdat)
        for start, end in zip(outline.types, define_types(p, outline.types), strict=True):
            p.at = end
            self._check_end(start)
        self._each(outline.attribute_groups, attributes.define_group)
        declared = [self._declare(start) for start in outline.globals]
        p.is_defining_nodes = True
        self._each(outline.nodes, metadata.define_node)
        resolve_nodes(p)
        self._each(outline.named_metadata, metadata.define_named)
        for pending in declared:
            self._finish(pending)
        for promised in p.promised_blocks.values():
            first = next(iter(promised.values()))
            raise p.error("`blockaddress` needs a function with a body", first.at)
        self._each(
            [at for at in outline.use_orders if at not in p.local_use_orders],
            parse_global_use_order,
        )
        self._each(outline.summaries, _skip_summary)
        sort_implied_functions(p)
        drop_debug_intrinsics(p)
        finish_use_orders(p)

    def _each(self, starts: list[int], read: Callable[[Parser], None]) -> None:
        p = self.p
        for start in starts:
            p.at = p.statement = start
            read(p)
            self._check_end(start)

    def _check_end(self, start: int) -> None:
        p = self.p
        if not p.outline.is_start(p.at):
            raise p.expected("the start of a definition")
        self.tokens_done += p.at - start
        if self.tokens_done >= self.next_report:
            self.next_report = self.tokens_done + _TOKENS_BETWEEN_REPORTS
            p.context.report_progress("parsing", self.tokens_done, p.source.count)

    def _declare(self, start: int) -> Pending:
        p = self.p
        p.at = p.statement = start
        return declare_global(p) if p.peek().startswith("@") else declare_function(p)

    def _finish(self, pending: Pending) -> None:
        p, value = self.p, pending.value
        p.at, p.statement = pending.rest, pending.start
        if isinstance(value, Function):
            finish_function(p, value, pending)
        elif isinstance(value, GlobalVariable):
            finish_variable(p, value, pending.is_defined)
        else:
            finish_indirect(p, value)
        self._check_end(pending.start)

    def _property(self, p: Parser) -> None:
        word = p.take()
        if word == "module":
            self.assembly.append(parse_assembly(p))
            return
        if word == "target":
            if p.peek() not in ("triple", "datalayout"):
                raise p.expected("`triple` or `datalayout`")
            word = p.take()
        p.expect("=")
        if word == "triple":
            p.module.triple = p.string()
        elif word == "datalayout":
            p.module.data_layout = parse_data_layout(p)
        elif word == "source_filename":
            p.require(spans.SOURCE_FILENAME, "`source_filename`", p.statement)
            p.module.source_filename = p.string()
        else:
            # LLVM has ignored `deplibs` since 3.3.
            p.skip_brackets()


def _skip_summary(p: Parser) -> None:
    if not literals.is_digits(p.take()[1:]):
        raise p.error("a summary entry needs a number, as in `^0`", p.at - 1)
    p.expect("=")
    if not p.peek().endswith(":"):
        raise p.expected("a kind of summary entry, such as `module:`")
    p.at += 1
    p.skip_brackets()
    p.warn("the ThinLTO summary entries of the text are skipped")
