"""What NVPTX kernels say of themselves: once in `!nvvm.annotations`, now on the function."""

from __future__ import annotations

from typing import Final

from bcio.ir.attributes import Attribute
from bcio.ir.constants import ConstantInt
from bcio.ir.functions import Function
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, ValueAsMetadata, integer_in
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

_ANNOTATIONS: Final = "nvvm.annotations"
#: By attribute, the annotation for each of the numbers that it lists.
_LAUNCH_BOUNDS: Final = {
    **{f"nvvm.{name}": [name] for name in ("maxclusterrank", "minctasm", "maxnreg")},
    **{f"nvvm.{name}": [name + axis for axis in "xyz"] for name in ("maxntid", "reqntid")},
    "nvvm.cluster_dim": [f"cluster_dim_{axis}" for axis in "xyz"],
}
_GRID_CONSTANT: Final = "nvvm.grid_constant"


def convert_annotations(conversion: Conversion) -> None:
    module = conversion.module
    if not conversion.is_upward:
        for function in module.functions:
            _annotate(conversion, function)
    elif _ANNOTATIONS in module.named_metadata:
        nodes = module.named_metadata[_ANNOTATIONS]
        rests = [_absorb(conversion, node) for node in dict.fromkeys(nodes)]
        nodes[:] = [node for node in rests if node is not None]


def _annotate(conversion: Conversion, function: Function) -> None:
    context = conversion.context
    pairs: list[tuple[str, ConstantInt | MDNode]] = []
    if function.calling_convention == "ptx_kernel" and conversion.loses(
        spans.NVPTX_KERNEL_CONVENTION
    ):
        pairs.append(("kernel", ConstantInt.get(context.i32, 1)))
    for name, keys in (
        _LAUNCH_BOUNDS.items() if conversion.loses(spans.NVPTX_LAUNCH_ATTRIBUTES) else ()
    ):
        text = function.attributes.function.string(name)
        if text and all(map(str.isdecimal, numbers := text.split(","))):
            function.attributes = function.attributes.remove_function(name)
            values = [ConstantInt.get(context.i32, int(number)) for number in numbers]
            pairs += zip(keys, values, strict=False)
    marked = [
        at for at, each in enumerate(function.attributes.parameters) if _GRID_CONSTANT in each
    ]
    if marked and conversion.loses(spans.NVPTX_GRID_CONSTANT_ATTRIBUTES):
        for at in marked:
            function.attributes = function.attributes.remove_parameter(at, _GRID_CONSTANT)
        positions = [ConstantInt.get(context.i32, at + 1) for at in marked]
        pairs.append(("grid_constant", MDTuple.get(context, positions)))
    for key, value in pairs:
        nodes = conversion.module.named_metadata.setdefault(_ANNOTATIONS, [])
        nodes.append(MDTuple.get(context, [function, key, value]))


def _absorb(conversion: Conversion, node: MDNode) -> MDNode | None:
    """Move to its function what the target expects there. The result has the rest."""
    subject = node.operands[0] if node.operands else None
    function = subject.value if isinstance(subject, ValueAsMetadata) else None
    if not isinstance(function, Function) or len(node.operands) % 2 == 0:
        return node
    kept: list[Metadata | None] = []
    for key, value in zip(node.operands[1::2], node.operands[2::2], strict=True):
        if not isinstance(key, MDString) or not _move(conversion, function, key.value, value):
            kept += [key, value]
    return MDTuple.get(conversion.context, [subject, *kept]) if kept else None


def _move(conversion: Conversion, function: Function, key: str, value: Metadata | None) -> bool:
    context, number = conversion.context, integer_in(value)
    if key == "grid_constant" and isinstance(value, MDNode):
        if conversion.lacks(spans.NVPTX_GRID_CONSTANT_ATTRIBUTES):
            return False
        attribute = Attribute.string(context, _GRID_CONSTANT)
        for position in filter(None, map(integer_in, value.operands)):
            function.attributes = function.attributes.add_parameter(position.value - 1, attribute)
        return True
    if number is None:
        return False
    if key == "kernel" and not conversion.lacks(spans.NVPTX_KERNEL_CONVENTION):
        if number.value:
            function.calling_convention = "ptx_kernel"
        return True
    for name, keys in _LAUNCH_BOUNDS.items():
        if key in keys and not conversion.lacks(spans.NVPTX_LAUNCH_ATTRIBUTES):
            numbers = (function.attributes.function.string(name) or "1").split(",")
            numbers += ["1"] * (keys.index(key) + 1 - len(numbers))
            numbers[keys.index(key)] = str(number.unsigned)
            attribute = Attribute.string(context, name, ",".join(numbers))
            function.attributes = function.attributes.add_function(attribute)
            return True
    return False
