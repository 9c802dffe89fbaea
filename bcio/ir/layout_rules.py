"""Whether a `target datalayout` is well formed. LLVM stops at one that is not, in bitcode too."""

# build: interpret

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from bcio.errors import IRError
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.support.strings import printable

_Require = Callable[[Span, str], None]

_NUMBER: Final = r"[0-9]{1,8}"
_SPECIFICATION: Final = re.compile(
    rf"""[eE] | ve | m:[elomxwa] | [SPAG]{_NUMBER} | F[in]{_NUMBER} | s.*
      | (?: ni | n{_NUMBER} ) (?: :{_NUMBER} )*
      | p[ue]* (?:[zo][ue]*)? (?:{_NUMBER})? (?: \(\w+\) )? (?: :{_NUMBER} ){{2,4}}
      | [ivfa] (?:{_NUMBER})? (?: :{_NUMBER} ){{1,2}}""",
    re.ASCII | re.VERBOSE,
)
_NAMED_SPACE: Final = re.compile(r"(?:^|-)p[a-z]*([0-9]{0,8})\((\w+)\)")
_NUMBERS: Final = re.compile(_NUMBER)
_FIELD_LIMIT: Final = 1 << 24
_ALIGNMENT_LIMIT: Final = 1 << 19


def layout_problem(text: str, require: _Require = lambda span, what: None) -> str:
    """What is wrong with a layout, or empty. `require` hears of parts that some releases lack."""
    for part in text.split("-") if text else []:
        is_known = _SPECIFICATION.fullmatch(part) is not None
        problem = _problem(part, require) if is_known else "is not well formed"
        if problem:
            return f"`{printable(part)}` in the data layout {problem}"
    return ""


def check_layout(text: str) -> None:
    """Refuse a layout that no release takes."""
    problem = layout_problem(text)
    if problem:
        raise IRError(problem)


def named_address_spaces(layout: str) -> dict[str, int]:
    return {name: int(number or "0") for number, name in _NAMED_SPACE.findall(layout)}


def _problem(part: str, require: _Require) -> str:
    letter = part[0]
    head, _, tail = part.partition(":")
    first = _NUMBERS.search(head.partition("(")[0])
    number = 0 if first is None else int(first[0])
    numbers = [int(each) for each in _NUMBERS.findall(tail)]
    is_null_stated = letter == "p" and not set(head.partition("(")[0]).isdisjoint("zo")
    if is_null_stated or part == "ve":
        require(spans.LAYOUTS_OF_NULL_AND_VECTORS, f"`{part}` in data layouts")
    if letter in "eEms" or part == "ve":
        return ""
    if max([number, *numbers]) >= _FIELD_LIMIT:
        return "has a number of more than 24 bits"
    if letter in "SF":
        return _alignment_problem([number], True)
    if letter == "n":
        is_fine = 0 not in numbers and (len(numbers) > 0 if head == "ni" else number > 0)
        return "" if is_fine else "needs numbers above zero"
    if letter == "p":
        if 0 in numbers[::3]:
            return "needs sizes above zero"
        if numbers[0] < max(numbers[::3]):
            what = "data layouts with an index wider than its pointer"
            require(spans.INDICES_WIDER_THAN_POINTERS, what)
        return _alignment_problem(numbers[1:3], False)
    if letter == "a" and number:
        return "cannot have a size"
    if letter == "i" and number == 8 and numbers[0] != 8:
        require(spans.OVERALIGNED_BYTES, "data layouts that align i8 to more than a byte")
    return _alignment_problem(numbers, letter == "a")


def _alignment_problem(bits: list[int], may_be_zero: bool) -> str:
    for each in bits:
        is_power = each >= 8 and each & (each - 1) == 0 and each < _ALIGNMENT_LIMIT
        if not is_power and not (each == 0 and may_be_zero):
            return "needs alignments that are a power of two bytes"
    return "prefers less alignment than it needs" if bits != sorted(bits) else ""
