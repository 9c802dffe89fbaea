"""Adding, moving and removing a shader's resources. Their handles follow."""

from __future__ import annotations

import re
from itertools import combinations
from typing import Final

from bcio.errors import IRError
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr, ConstantInt, ConstantUndef, final_users
from bcio.ir.instructions import Instruction
from bcio.ir.module import Module
from bcio.ir.types import ArrayType, StructType, Type
from bcio.ir.values import User, Value
from bcio.shader import nodes
from bcio.shader.hlsl import Numbers, register_for
from bcio.shader.metadata import (
    FEEDBACK_TYPE,
    LAST_REGISTER,
    RESOURCE_CLASSES,
    RESOURCE_KINDS,
    STRIDE,
    TEXEL_TYPE,
    UNBOUNDED,
    Binding,
    Declarations,
    integer,
    read_declarations,
    unsigned,
)
from bcio.shader.operations import (
    IS_UAV,
    TYPED_KINDS,
    Handles,
    component_count,
    operation_calls,
    operation_of,
)
from bcio.shader.prototypes import type_named
from bcio.shader.rules import ANNOTATED_HANDLES, REGISTER_ARGUMENTS

_TYPE: Final = re.compile(r"(RW|RasterizerOrdered|Append|Consume)?(\w+)(?:<(.+)>)?")
# By HLSL's name, without a prefix. The kinds of texture have their own names.
_KINDS: Final = {
    **{kind: kind for kind in TYPED_KINDS if kind.startswith("Texture")},
    "Buffer": "TypedBuffer",
    "ByteAddressBuffer": "RawBuffer",
    "StructuredBuffer": "StructuredBuffer",
    "RaytracingAccelerationStructure": "RTAccelerationStructure",
    "cbuffer": "CBuffer",
    "SamplerState": "Sampler",
    "SamplerComparisonState": "Sampler",
}
# These prefixes give a structured buffer a counter.
_COUNTED: Final = ("Append", "Consume")
_READ_ONLY: Final = (
    "TextureCube",
    "TextureCubeArray",
    "RTAccelerationStructure",
    "CBuffer",
    "Sampler",
)
# The most bytes in an element, and in a constant buffer.
_MAX_SIZES: Final = {"StructuredBuffer": 2048, "CBuffer": 65536}
# More bits of the first word of `%dx.types.ResourceProperties`.
_IS_ORDERED, _IS_COHERENT, _COUNTS_OR_COMPARES = 1 << 13, 1 << 14, 1 << 15


def add_resource(
    module: Module,
    taken: list[Binding],
    name: str,
    hlsl: str,
    place: str,
    count: int | None,
    size: int,
) -> Binding:
    """`taken` are the present resources, with their names."""
    match = _TYPE.fullmatch(hlsl.strip())
    kind = _KINDS.get(match[2], "") if match else ""
    if match is None or not kind or not _takes_prefix(kind, match[1]):
        raise IRError(
            f"{hlsl!r} is no type of resource, as RWByteAddressBuffer or Buffer<float4> is"
        )
    if "\0" in name:
        raise IRError(f"a container's names end at a NUL, so it cannot hold {name!r}")
    if not name or name in [each.name for each in taken]:
        raise IRError(f"a new resource needs a name of its own, not {name!r}")
    if count is not None and count < 1:
        raise IRError("an array of resources needs at least one")
    resource_class = {"CBuffer": "cbuffer", "Sampler": "sampler"}.get(
        kind, "uav" if match[1] else "srv"
    )
    register = register_for(resource_class, place)
    records = nodes.resource_nodes(module, resource_class)
    numbers = (register.space or 0, register.number, count or UNBOUNDED)
    _check_places([*taken, Binding(resource_class, len(records), None, name, *numbers, kind, ())])
    member, details = _shape(module, match, kind, resource_class, size)
    struct = _struct(
        module,
        name if kind == "CBuffer" else f"{'class' if match[3] else 'struct'}.{match[0]}",
        member,
    )
    symbol = _symbol(module, name, struct, count)
    record = nodes.node(module, len(records), symbol, name, *numbers, *details)
    nodes.set_resource_nodes(module, resource_class, [*records, record])
    return next(
        b for b in read_declarations(module).bindings if b.key == (resource_class, len(records))
    )


def _takes_prefix(kind: str, prefix: str | None) -> bool:
    return (
        kind == "StructuredBuffer" if prefix in _COUNTED else not prefix or kind not in _READ_ONLY
    )


def _shape(
    module: Module, match: re.Match[str], kind: str, resource_class: str, size: int
) -> tuple[Type, list[nodes.Field]]:
    """What the resource's struct holds, and the fields of its record from the kind on."""
    context, is_typed = module.context, kind in TYPED_KINDS
    if (match[3] and not is_typed and kind != "StructuredBuffer") or (
        size and (match[3] or kind not in _MAX_SIZES)
    ):
        raise IRError(f"{match[0]} cannot have that element type or size")
    member: Type = context.i32
    tagged = None
    if match[3] or is_typed:
        numbers = Numbers.parse(match[3] or "float4")
        member = numbers.type(module)
        size = module.layout.alloc_size(member.scalar) * numbers.width
        tagged = nodes.node(module, TEXEL_TYPE, numbers.component_type)
    elif kind in _MAX_SIZES:
        if size % 4 or not 0 < size <= _MAX_SIZES[kind]:
            raise IRError(f"{match[0]} needs a `size`: a multiple of 4, up to {_MAX_SIZES[kind]}")
        member = ArrayType.get(context.i32, size // 4)
    if kind == "StructuredBuffer":
        tagged = nodes.node(module, STRIDE, size)
    elif kind == "RTAccelerationStructure":
        tagged = nodes.node(module, TEXEL_TYPE, Numbers.parse("int").component_type)
    traits = [
        context.i1(each) for each in (False, match[1] in _COUNTED, match[1] == "RasterizerOrdered")
    ]
    details: dict[str, list[nodes.Field]] = {
        "srv": [RESOURCE_KINDS.index(kind), 0, tagged],
        "uav": [RESOURCE_KINDS.index(kind), *traits, tagged],
        "cbuffer": [size, None],
        "sampler": [int(match[2] == "SamplerComparisonState"), None],
    }
    return member, details[resource_class]


def _struct(module: Module, name: str, member: Type) -> StructType:
    taken = {each.name: each for each in module.structs}
    while name in taken and taken[name].elements != (member,):
        name += ".1"
    return taken.get(name) or StructType.create(module.context, name, [member])


def _symbol(module: Module, name: str, struct: StructType, count: int | None) -> Constant:
    """Only in a library is a resource a global. From shader model 6.6 that holds handles."""

    def shaped(type: Type) -> Type:
        return type if count == 1 else ArrayType.get(type, count or 0)

    declared, pointer = read_declarations(module), module.pointer_to(shaped(struct))
    if not declared.is_library:
        return ConstantUndef.get(pointer)
    holds_handles = declared.shader_model >= ANNOTATED_HANDLES
    variable = module.add_global(
        name, shaped(type_named(module, "Handle") if holds_handles else struct)
    )
    variable.is_constant, variable.alignment = True, 4
    return ConstantExpr.get("bitcast", pointer, [variable]) if holds_handles else variable


def binding_words(binding: Binding) -> list[int]:
    """The members of its `%dx.types.ResBind`."""
    resource_class = RESOURCE_CLASSES.index(binding.resource_class)
    return [binding.register, binding.last_register, binding.space, resource_class]


def property_words(binding: Binding) -> list[int]:
    """The members of its `%dx.types.ResourceProperties`."""
    kind, first = binding.kind, integer(binding.details[0])
    traits = {
        IS_UAV: binding.resource_class == "uav",
        _IS_ORDERED: binding.is_rasterizer_ordered,
        _IS_COHERENT: binding.is_coherent,
        _COUNTS_OR_COMPARES: binding.has_counter or (kind == "Sampler" and first == 1),
    }
    samples = integer(binding.details[1]) if binding.resource_class == "srv" else 0
    texel = binding.number(TEXEL_TYPE) | component_count(binding) << 8 | samples << 16
    untyped = binding.number(STRIDE) or binding.number(FEEDBACK_TYPE)
    detail = texel if kind in TYPED_KINDS else untyped
    flags = sum(bit for bit, applies in traits.items() if applies)
    return [RESOURCE_KINDS.index(kind) | flags, first if kind == "CBuffer" else detail]


def move_resources(module: Module, taken: list[Binding], moves: dict[tuple[str, int], str]) -> None:
    """All at once, so that two can swap."""
    moved = {each.key: _moved(each, moves[each.key]) for each in taken if each.key in moves}
    _check_places([moved.get(each.key, each) for each in taken], set(moved))
    for call, old in _handle_makers(module, read_declarations(module)):
        operation = operation_of(call)
        if old.key in moved and operation in REGISTER_ARGUMENTS:
            new, at = moved[old.key], REGISTER_ARGUMENTS[operation]
            call.set_operand(at, _shifted(call, call.arguments[at], new.register - old.register))
            if operation == "CreateHandleFromBinding":
                call.set_operand(1, call.arguments[1].type(binding_words(new)))
    for new in moved.values():
        records = nodes.resource_nodes(module, new.resource_class)
        at = [each.key for each in taken if each.resource_class == new.resource_class].index(
            new.key
        )
        changes = {nodes.RESOURCE_SPACE: new.space, nodes.RESOURCE_REGISTER: new.register}
        records[at] = nodes.with_fields(module, records[at], changes)
        nodes.set_resource_nodes(module, new.resource_class, records)


def _moved(binding: Binding, place: str) -> Binding:
    register = register_for(binding.resource_class, place)
    space = 0 if binding.space == UNBOUNDED else binding.space
    return binding._replace(
        register=register.number, space=space if register.space is None else register.space
    )


def _check_places(bindings: list[Binding], new: set[tuple[str, int]] | None = None) -> None:
    """For those in `new`, or else the last."""
    new = {bindings[-1].key} if new is None else new
    for each in bindings:
        if each.key in new and unsigned(each.register) + each.size > LAST_REGISTER:
            raise IRError(f"{each.label} would pass the last register")
    for first, second in combinations(bindings, 2):
        if {first.key, second.key} & new and first.overlaps(second):
            raise IRError(f"{second.label} would overlap {first.label}")


def _shifted(call: Call, register: Value, distance: int) -> Value:
    if isinstance(register, ConstantInt):
        return register.type(unsigned(register.value + distance))
    return Builder(call).add(register, unsigned(distance)) if distance else register


def remove_resource(module: Module, binding: Binding) -> None:
    """Handles that nothing uses go with it."""
    declared = read_declarations(module)
    makers = _handle_makers(module, declared)
    variable = binding.variable
    roots: list[User] = [call for call, each in makers if each.key == binding.key]
    for instruction in _handle_code(final_users(variable) if variable else roots, binding):
        instruction.erase()
    siblings = [each for each in declared.bindings if each.resource_class == binding.resource_class]
    pairs = zip(siblings, nodes.resource_nodes(module, binding.resource_class), strict=True)
    kept = {each.key: record for each, record in pairs if each.key != binding.key}
    ids = {key: id for id, key in enumerate(kept)}
    for call, each in makers:
        if each.key in ids and operation_of(call) == "CreateHandle":
            call.set_operand(2, ids[each.key])
    records = [
        nodes.with_fields(module, kept[key], {nodes.RESOURCE_ID: id}) for key, id in ids.items()
    ]
    nodes.set_resource_nodes(module, binding.resource_class, records)
    if variable:
        variable.erase()


def _handle_code(users: list[User], binding: Binding) -> list[Instruction]:
    """These and all that use them, users first. They must do nothing but make handles."""
    found: dict[Instruction, None] = {}
    for user in users:
        operation = operation_of(user) or ""
        makes_handle = operation.startswith("CreateHandle") or operation == "AnnotateHandle"
        if not isinstance(user, Instruction) or not (
            makes_handle or user.opcode in ("load", "getelementptr")
        ):
            raise IRError(f"cannot remove {binding.label}: {user!r} still uses it")
        found |= dict.fromkeys([*_handle_code(user.users, binding), user])
    return list(found)


def _handle_makers(module: Module, declared: Declarations) -> list[tuple[Call, Binding]]:
    handles, makers = Handles(declared), []
    for function in module.functions:
        for call, operation in operation_calls(function):
            if binding := handles.binding_made_by(call):
                makers.append((call, binding))
            elif operation in REGISTER_ARGUMENTS:
                raise IRError(f"bcio cannot tell which resource {call!r} is for")
    return makers
