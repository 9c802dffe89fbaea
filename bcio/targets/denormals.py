"""What a function does with denormal numbers: two string attributes, or `denormal_fpenv`."""

from __future__ import annotations

from typing import Final

from bcio.ir.attribute_values import DenormalModes
from bcio.ir.attributes import Attribute
from bcio.ir.functions import Function
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

_KEYWORD: Final = "denormal_fpenv"
_GENERAL: Final = "denormal-fp-math"
_OF_FLOAT: Final = "denormal-fp-math-f32"
_SPELLINGS: Final = {
    "ieee": "ieee",
    "preservesign": "preserve-sign",
    "positivezero": "positive-zero",
    "dynamic": "dynamic",
}
_MODES: Final = {"": "ieee", **{spelling: mode for mode, spelling in _SPELLINGS.items()}}


def convert_denormals(conversion: Conversion, function: Function) -> None:
    """The strings meant nothing on a call, and the keyword is not allowed there."""
    if conversion.gains(spans.DENORMAL_FPENV):
        _to_keyword(function)
    elif conversion.loses(spans.DENORMAL_FPENV):
        _to_strings(conversion, function)


def _pair(text: str | None) -> list[str]:
    """The modes of results and of operands; nothing if the text is missing or means nothing."""
    output, _, input = (text or "").partition(",")
    spellings = [output, input or output]
    is_valid = text is not None and all(each in _MODES for each in spellings)
    return [_MODES[each] for each in spellings] if is_valid else []


def _to_keyword(function: Function) -> None:
    pairs = {
        name: _pair(function.attributes.function.string(name)) for name in (_GENERAL, _OF_FLOAT)
    }
    stated = [name for name, pair in pairs.items() if pair]
    if stated:
        general = pairs[_GENERAL] or ["ieee", "ieee"]
        modes = DenormalModes(*general, *(pairs[_OF_FLOAT] or general))
        keyword = Attribute.get(function.context, _KEYWORD, modes.to_int())
        function.attributes = function.attributes.remove_function(*stated).add_function(keyword)


def _to_strings(conversion: Conversion, function: Function) -> None:
    bits = function.attributes.function.integer(_KEYWORD)
    if bits is None:
        return
    modes = [_SPELLINGS[mode] for mode in DenormalModes.from_int(bits)]
    pairs = {_GENERAL: modes[:2]}
    if modes[2:] != modes[:2]:
        pairs[_OF_FLOAT] = modes[2:]
    attributes = function.attributes.remove_function(_KEYWORD)
    for name, (output, input) in pairs.items():
        is_single = output == input and conversion.lacks(spans.DENORMAL_MODE_PAIRS)
        text = output if is_single else f"{output},{input}"
        attributes = attributes.add_function(Attribute.string(function.context, name, text))
    function.attributes = attributes
