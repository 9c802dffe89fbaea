"""What a function does with denormal numbers.

Each machine had a setting of its own, then came two string attributes, and then `denormal_fpenv`.
"""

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
NVPTX_FLUSHES: Final = "nvptx-f32ftz"
_FEATURES: Final = "target-features"
#: AMDGPU's features for keeping denormals: of other types, which is the default, and of `float`.
_AMDGPU_GENERAL: Final = "fp64-fp16-denormals"
_AMDGPU_OF_FLOAT: Final = "fp32-denormals"
_CHANGES: Final = (spans.DENORMAL_FPENV, spans.DYNAMIC_DENORMALS, spans.DENORMALS_OF_FLOAT)


def convert_denormals(conversion: Conversion) -> None:
    """The strings meant nothing on a call, and the keyword is not allowed there."""
    if not any(map(conversion.crosses, _CHANGES)):
        return
    target = conversion.module.target
    machine = "r600" if target.arch == "r600" else target.family
    for function in conversion.module.functions:
        modes = _take_modes(function)
        is_body = not function.is_declaration
        if conversion.gains(spans.DENORMALS_OF_FLOAT):
            modes = _take_machine_settings(function, machine, modes) if is_body else modes
            function.attributes = function.attributes.remove_function(NVPTX_FLUSHES)
        if modes is not None and "dynamic" in modes and conversion.loses(spans.DYNAMIC_DENORMALS):
            modes = DenormalModes(*["ieee" if each == "dynamic" else each for each in modes])
            conversion.losses.add("dynamic mode for denormals (they are taken to be kept)")
        if conversion.loses(spans.DENORMALS_OF_FLOAT) and is_body:
            _give_machine_settings(conversion, function, machine, modes or DenormalModes())
        if modes is not None:
            _give_modes(conversion, function, modes)


def _pair(text: str | None) -> list[str]:
    """The modes of results and of operands; nothing if the text is missing or means nothing."""
    output, _, input = (text or "").partition(",")
    spellings = [output, input or output]
    is_valid = text is not None and all(each in _MODES for each in spellings)
    return [_MODES[each] for each in spellings] if is_valid else []


def flushes_alike(function: Function) -> bool:
    """Whether results and operands follow one mode, in which a zero keeps its sign."""
    pairs = [_pair(function.attributes.function.string(name)) for name in (_GENERAL, _OF_FLOAT)]
    return all(len(set(pair)) < 2 and "positivezero" not in pair for pair in pairs)


def _take_modes(function: Function) -> DenormalModes | None:
    attributes = function.attributes.function
    bits = attributes.integer(_KEYWORD)
    if bits is not None:
        function.attributes = function.attributes.remove_function(_KEYWORD)
        return DenormalModes.from_int(bits)
    pairs = {name: _pair(attributes.string(name)) for name in (_GENERAL, _OF_FLOAT)}
    stated = [name for name, pair in pairs.items() if pair]
    if not stated:
        return None
    function.attributes = function.attributes.remove_function(*stated)
    general = pairs[_GENERAL] or ["ieee", "ieee"]
    return DenormalModes(*general, *(pairs[_OF_FLOAT] or general))


def _give_modes(conversion: Conversion, function: Function, modes: DenormalModes) -> None:
    if not conversion.lacks(spans.DENORMAL_FPENV):
        keyword = Attribute.get(function.context, _KEYWORD, modes.to_int())
        function.attributes = function.attributes.add_function(keyword)
        return
    spellings = [_SPELLINGS[mode] for mode in modes]
    pairs = {_GENERAL: spellings[:2]}
    if spellings[2:] != spellings[:2] and not conversion.lacks(spans.DENORMALS_OF_FLOAT):
        pairs[_OF_FLOAT] = spellings[2:]
    for name, (output, input) in pairs.items():
        is_single = output == input and conversion.lacks(spans.DENORMAL_MODE_PAIRS)
        _set(function, name, output if is_single else f"{output},{input}")


def _set(function: Function, name: str, value: str) -> None:
    attribute = Attribute.string(function.context, name, value)
    function.attributes = function.attributes.add_function(attribute)


def _features(function: Function) -> list[str]:
    return list(filter(None, (function.attributes.function.string(_FEATURES) or "").split(",")))


def _take_machine_settings(
    function: Function, machine: str, modes: DenormalModes | None
) -> DenormalModes | None:
    if machine == "nvptx":
        flushes = [False, function.attributes.function.string(NVPTX_FLUSHES) == "true"]
    elif machine == "amdgpu":
        features = _features(function)
        is_on = {each[1:]: each[0] == "+" for each in features}
        flushes = [not is_on.get(_AMDGPU_GENERAL, True), not is_on.get(_AMDGPU_OF_FLOAT, False)]
        rest = [each for each in features if each[1:] not in (_AMDGPU_GENERAL, _AMDGPU_OF_FLOAT)]
        if rest != features:
            _set(function, _FEATURES, ",".join(rest))
    else:
        return modes
    general, of_float = ["preservesign" if each else "ieee" for each in flushes]
    return DenormalModes(general, general, of_float, of_float) if any(flushes) else None


def _give_machine_settings(
    conversion: Conversion, function: Function, machine: str, modes: DenormalModes
) -> None:
    if machine == "nvptx":
        if modes.float_output == "preservesign":
            _set(function, NVPTX_FLUSHES, "true")
    elif machine == "amdgpu":
        added = [f"-{_AMDGPU_GENERAL}"] if modes.output != "ieee" else []
        added += [f"+{_AMDGPU_OF_FLOAT}"] if modes.float_output == "ieee" else []
        if added:
            _set(function, _FEATURES, ",".join(_features(function) + added))
    elif modes[2:] != modes[:2]:
        conversion.losses.add("the mode for denormals of `float`")
