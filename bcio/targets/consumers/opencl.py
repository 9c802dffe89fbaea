"""OpenCL's handles on SPIR: `target("spirv.Image", ...)` now, and once `%opencl.image2d_ro_t*`."""

from __future__ import annotations

import re
from itertools import repeat
from typing import Final, NamedTuple

from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantExpr, ConstantNull
from bcio.ir.context import Context
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.mapping import ValueMapper
from bcio.ir.module import Module
from bcio.ir.types import FunctionType, PointerType, StructType, TargetType, Type
from bcio.ir.walk import References
from bcio.releases.generated import spans
from bcio.targets.consumers.opencl_builtins import builtin_signature
from bcio.targets.conversion import Conversion
from bcio.targets.pointers.prescribed import Prescribed, with_pointees


class _Handle(NamedTuple):
    """The name and the numbers of a target type, and the address space of the pointer."""

    name: str
    numbers: tuple[int, ...] = ()
    address_space: int = 0

    def target_type(self, context: Context) -> TargetType:
        sampled = [context.void] if self.name == "Image" else []
        return TargetType.get(context, f"spirv.{self.name}", sampled, self.numbers)


_DIMENSIONS: Final = {"1d": 0, "2d": 1, "3d": 2, "1d_buffer": 5}
_ACCESS: Final = {"ro": 0, "wo": 1, "rw": 2}
_IMAGES: Final = (
    *("1d", "1d_array", "1d_buffer", "3d"),
    *[f"2d{a}{m}{d}" for a in ("", "_array") for m in ("", "_msaa") for d in ("", "_depth")],
)


def _image(shape: str, access: int) -> _Handle:
    traits = [int(trait in shape) for trait in ("depth", "array", "msaa")]
    dimension = _DIMENSIONS.get(shape, _DIMENSIONS[shape[:2]])
    # Whether it is sampled, and its format, are known only at run time.
    return _Handle("Image", (dimension, *traits, 0, 0, access), 1)


#: By the name of the struct.
_HANDLES: Final = {
    **{
        f"opencl.image{shape}_{name}_t": _image(shape, access)
        for shape in _IMAGES
        for name, access in _ACCESS.items()
    },
    **{f"opencl.pipe_{name}_t": _Handle("Pipe", (_ACCESS[name],), 1) for name in ("ro", "wo")},
    "opencl.sampler_t": _Handle("Sampler", (), 2),
    "opencl.event_t": _Handle("Event"),
    "opencl.clk_event_t": _Handle("DeviceEvent"),
    "opencl.queue_t": _Handle("Queue"),
    "opencl.reserve_id_t": _Handle("ReserveId"),
}
#: As clang names a block's function and its kernel, which take `void *`.
_BLOCK_CODE: Final = re.compile(r"_block_invoke(_\d+)?(_kernel)?$")
#: These only hand a value on, whatever its type.
_CARRIERS: Final = ("call", "load", "store", "phi", "select", "ret", "extractvalue", "insertvalue")


def convert_handles(conversion: Conversion) -> Prescribed:
    """Give them the form of the target's clang. The result has what inference must know."""
    module = conversion.module
    if module.target.family not in ("spir", "spirv"):
        return {}
    if module.has_opaque_pointers and conversion.lacks(spans.OPENCL_TARGET_TYPES):
        return _to_pointers(module)
    if not module.has_opaque_pointers and conversion.gains(spans.OPENCL_TARGET_TYPES):
        _to_target_types(conversion)
    return {}


class _Replacer(ValueMapper):
    def __init__(self, module: Module, pairs: dict[Type, Type]) -> None:
        super().__init__(module)
        self.types.update(pairs)
        self._replaced = set(pairs)

    def copies_struct(self, struct: StructType) -> bool:
        return not self._replaced.isdisjoint(References(struct).types)


def _to_pointers(module: Module) -> Prescribed:
    context = module.context
    pointers: dict[str, Type] = {}
    typed: dict[Type, Type] = {}
    opaque: dict[Type, Type] = {}
    for name, handle in _HANDLES.items():
        old, space = handle.target_type(context), handle.address_space
        typed[old] = pointers[name] = PointerType.to(StructType.create(context, name), space)
        opaque[old] = PointerType.opaque(context, space)
    prescriber, found = _Replacer(module, typed), {}
    for value in module.global_values:
        type = prescriber.map_type(value.value_type)
        if isinstance(type, FunctionType) and value.is_declaration:
            type = builtin_signature(value.name, type, pointers)
        elif isinstance(type, FunctionType) and _BLOCK_CODE.search(value.name):
            type = with_pointees(type, repeat(context.i8))
        if value.name and type is not value.value_type:
            found[value.name] = type
    _Replacer(module, opaque).remap_module()
    return found


def _to_target_types(conversion: Conversion) -> None:
    module, found = conversion.module, References(conversion.module)
    pairs: dict[Type, Type] = {}
    for type in found.types:
        if isinstance(type, PointerType) and isinstance(type.pointee, StructType):
            # Linking may have added a number to the name.
            handle = _HANDLES.get(re.sub(r"\.\d+$", "", type.pointee.name))
            if handle is not None and handle.address_space == type.address_space:
                pairs[type] = handle.target_type(module.context)
    instructions = [each for function in module.functions for each in function.instructions]
    users: list[Instruction | ConstantExpr] = [*instructions]
    users += [each for each in found.constants if isinstance(each, ConstantExpr)]
    # A kind of handle that is cast or compared stays a pointer, as in LLVM 15 and 16.
    pinned = {
        pairs.get(part.type)
        for user in users
        if user.opcode not in _CARRIERS
        for part in (user, *user.operands)
    }
    nulls = [pairs.get(each.type) for each in found.constants if isinstance(each, ConstantNull)]
    pinned.update(each for each in nulls if isinstance(each, TargetType) and each.subtypes)
    pairs = {old: new for old, new in pairs.items() if new not in pinned}
    for owner in (*module.functions, *instructions):
        if isinstance(owner, (Function, Call)):
            owner.attributes = _without_pointer_facts(conversion, owner, pairs)
    _Replacer(module, pairs).remap_module()


def _without_pointer_facts(
    conversion: Conversion, owner: Function | Call, handles: dict[Type, Type]
) -> AttributeList:
    """What is reached through a handle is no longer the memory of a pointer argument."""
    old, types = owner.attributes, owner.function_type.subtypes
    if not any(type in handles for type in types):
        return old
    sets = [old.result, *map(old.parameter, range(max(len(types) - 1, len(old.parameters))))]
    for at, type in enumerate(types):
        if type in handles:
            kept = [each for each in sets[at].attributes if each.name == "noundef"]
            conversion.losses.add_hint("attribute of an OpenCL handle", len(sets[at]) - len(kept))
            sets[at] = AttributeSet.get(old.context, kept)
    function = old.function.remove("argmemonly", "inaccessiblemem_or_argmemonly", "memory")
    return AttributeList.get(old.context, function, sets[0], sets[1:])
