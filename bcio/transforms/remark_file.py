"""Remarks in LLVM's YAML format, which `opt-viewer` and `llvm-remarkutil` read."""

from __future__ import annotations

import re

from bcio.analysis.profile import block_counts
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.transforms.remarks import Remark

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_YAML_WORDS = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")
_KEY_WIDTH = 17


class RemarkFile:
    """Collects the remarks whose pass or name matches `pattern`, if they are hot enough."""

    def __init__(self, pattern: re.Pattern[str] | None = None, least_hotness: int = 0) -> None:
        self.pattern = pattern
        self.least_hotness = least_hotness
        self.documents: list[str] = []
        self._counts: dict[Function, dict[BasicBlock, int]] = {}

    def add(self, remark: Remark) -> None:
        pattern = self.pattern
        if pattern and not (pattern.search(remark.pass_name) or pattern.search(remark.name)):
            return
        hotness = self._hotness(remark)
        if (hotness or 0) >= self.least_hotness:
            self.documents.append(_document(remark, hotness))

    def _hotness(self, remark: Remark) -> int | None:
        if remark.function is None or remark.block is None:
            return None
        if remark.function not in self._counts:
            self._counts[remark.function] = block_counts(remark.function)
        return self._counts[remark.function].get(remark.block)


def _document(remark: Remark, hotness: int | None) -> str:
    fields = {"Pass": _scalar(remark.pass_name), "Name": _scalar(remark.name)}
    if (place := remark.location) is not None:
        file = _scalar(place.filename)
        fields["DebugLoc"] = f"{{ File: {file}, Line: {place.line}, Column: {place.column} }}"
    fields["Function"] = _scalar("" if remark.function is None else remark.function.name)
    if hotness is not None:
        fields["Hotness"] = str(hotness)
    lines = [f"{key + ':':{_KEY_WIDTH}}{value}\n" for key, value in fields.items()]
    argument = f"  - {'String:':{_KEY_WIDTH}}{_scalar(remark.message)}\n"
    return f"--- !{remark.kind}\n{''.join(lines)}Args:\n{argument}...\n"


def _scalar(text: str) -> str:
    if _PLAIN.fullmatch(text) and text.lower() not in _YAML_WORDS:
        return text
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join([_escaped(character) for character in text]) + '"'


def _escaped(character: str) -> str:
    if character.isprintable() and character not in '"\\':
        return character
    # A byte that is not UTF-8 is held as a surrogate, which YAML does not allow.
    code = ord(character) - 0xDC00 if "\udc80" <= character <= "\udcff" else ord(character)
    return f"\\x{code:02X}" if code < 256 else f"\\U{code:08X}"
