"""A `target datalayout`, which must be well formed for the release."""

# build: interpret

from __future__ import annotations

from bcio.ir.layout_rules import layout_problem
from bcio.text.parser.state import Parser


def parse_data_layout(p: Parser) -> str:
    text = p.string()
    problem = layout_problem(text, lambda span, what: p.require(span, what, p.at - 1))
    if problem:
        raise p.error(problem, p.at - 1)
    return text
