"""Changing the signature of a function or a call, and moving a body to another function."""

from __future__ import annotations

from collections.abc import Sequence

from bcio.errors import IRError
from bcio.ir.attributes import AttributeBuilder, AttributeList
from bcio.ir.block_order import BlockOrder
from bcio.ir.blocks import BasicBlock
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.edges import has_sole_entry, split_edge
from bcio.ir.flags import NO_FLAGS
from bcio.ir.functions import Argument, BlockAddress, Function
from bcio.ir.result_types import takes_fast_math
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.ir.use_orders import local_orders
from bcio.ir.values import Value, check_reach

#: The attachments of a call that describe its result.
_ABOUT_RESULT = ("range", "fpmath", "noundef", "nonnull", "noalias.addrspace")


def change_function(
    function: Function,
    parameters: Sequence[int | Type],
    result: Type | None,
    is_vararg: bool | None,
) -> None:
    old, arguments, module = function.function_type, function.arguments, function._home()
    sources = _sources(parameters, len(arguments), function)
    if len(set(sources) - {None}) != len([each for each in sources if each is not None]):
        raise IRError(f"a parameter of {function!r} can be kept only once")
    types = [old.parameters[each] if isinstance(each, int) else each for each in parameters]
    type = FunctionType.get(
        result or old.result, types, old.is_vararg if is_vararg is None else is_vararg
    )
    module._check_type(type)
    dropped = [argument for argument in arguments if argument.index not in sources]
    for argument in dropped:
        if argument.is_used:
            raise IRError(f"cannot drop {argument!r}: {argument.users[0]!r} still uses it")
    for argument in dropped:
        argument._leave_debug_info()
        function._release_name(argument)
        argument._is_erased = True
    function._arguments = tuple(
        Argument(type, function, 0) if source is None else arguments[source]
        for type, source in zip(types, sources, strict=True)
    )
    for index, argument in enumerate(function._arguments):
        argument.index = index
    function.attributes = _rearranged(function.attributes, sources, type.result is old.result)
    function._change_value_type(type)


def change_call(
    call: Call, arguments: Sequence[int | Value], callee: Value | None, type: FunctionType | None
) -> None:
    target = callee or call.called_function or call.callee
    sources = _sources(arguments, len(call.arguments), call)
    values = [call.arguments[each] if isinstance(each, int) else each for each in arguments]
    for value in [*values, target]:
        call._check_operand(value)
    if type is None and isinstance(target, Function):
        type = target.function_type
    elif type is None:
        type = FunctionType.get(call.type, [value.type for value in values])
    given = tuple(value.type for value in values)
    if (given[: len(type.parameters)] if type.is_vararg else given) != type.parameters:
        raise IRError(f"{type} does not take ({', '.join(map(str, given))})")
    if not isinstance(target.type, PointerType) or target.type.pointee not in (None, type):
        raise IRError(f"{target!r} cannot be called as {type}")
    keeps_result = type.result is call.type
    if not keeps_result:
        _change_result(call, type.result)
    call.set_operands([*values, *call.operands[len(call.arguments) : -1], target])
    call._argument_count, call.function_type = len(values), type
    call.attributes = _rearranged(call.attributes, sources, keeps_result)


def cast_call(call: Call, callee: Function) -> None:
    """Call a function whose signature differs from the call's only in pointees, with casts."""
    type, builder = callee.function_type, Builder(call)
    pairs = zip(call.arguments, type.parameters, strict=False)
    given = [
        each if each.type is wanted else builder.bitcast(each, wanted) for each, wanted in pairs
    ]
    call.set_operands([*given, *call.operands[len(given) : -1], callee])
    call.function_type = type
    if call.type is not type.result:
        if call.is_terminator:
            builder.position_at_start(_normal_path(call))
        else:
            builder.position_after(call)
        _retype_behind_cast(call, type.result, builder)


def cast_function(function: Function, type: FunctionType) -> None:
    """Give other pointees to a function that is only called, and casts to its body and callers."""
    for argument, new in zip(function.arguments, type.parameters, strict=True):
        if new is not argument.type and argument.is_used:
            _retype_behind_cast(argument, new, Builder(function.entry_block.instructions[0]))
        argument.mutate_type(new)
    calls = function.callers
    function.value_type = type
    function.mutate_type(function._home().pointer_to(type, function.address_space))
    for call in calls:
        cast_call(call, function)


def _normal_path(invoke: Call) -> BasicBlock:
    """A block for code that runs only when the invoke returns, and before any phi sees it."""
    normal = invoke.successors[0]
    return normal if has_sole_entry(normal) else split_edge(invoke._home(), normal)


def _retype_behind_cast(value: Value, type: Type, builder: Builder) -> None:
    users, old = value.users, value.type
    value.mutate_type(type)
    cast = builder.bitcast(value, old)
    for user in users:
        user._replace_operand(value, cast)


def _change_result(call: Call, type: Type) -> None:
    if call.is_used:
        raise IRError(f"cannot change the type of {call!r}: {call.users[0]!r} still uses it")
    call._leave_debug_info()
    if type.kind == "void":
        call.name = ""
    call.mutate_type(type)
    call.flags = call.flags if takes_fast_math(type) else NO_FLAGS
    call.attachments = tuple(pair for pair in call.attachments if pair[0] not in _ABOUT_RESULT)


def _sources(parts: Sequence[object], count: int, owner: Value) -> list[int | None]:
    """For each new position, the old one that it comes from."""
    for part in parts:
        if isinstance(part, int) and not 0 <= part < count:
            raise IRError(f"{owner!r} has no argument {part}")
    return [part if isinstance(part, int) else None for part in parts]


def _rearranged(old: AttributeList, sources: list[int | None], keeps_result: bool) -> AttributeList:
    context, own = old.context, old.function
    empty = context.empty_attribute_set
    parameters = [empty if source is None else old.parameter(source) for source in sources]
    if own.allocsize is not None:
        places = [each for each in own.allocsize if each is not None]
        builder = AttributeBuilder(context, own).remove("allocsize")
        if keeps_result and all(place in sources for place in places):
            builder.add_allocsize(*[sources.index(place) for place in places])
        own = builder.build()
    if keeps_result:
        return AttributeList.get(context, own, old.result, parameters)
    return AttributeList.get(context, own, empty, [each.remove("returned") for each in parameters])


def move_body(source: Function, target: Function, arguments: Sequence[Value] | None) -> None:
    module = target._home()
    if source._parent is not module:
        raise IRError(f"{source!r} is in another module: `ValueMapper.copy_contents` copies a body")
    if source.is_declaration or not target.is_declaration:
        raise IRError(f"{source!r} must have a body, and {target!r} none")
    replacements = target.arguments if arguments is None else arguments
    if [each.type for each in replacements] != [each.type for each in source.arguments]:
        raise IRError(f"a value of the same type must stand for each argument of {source!r}")
    for value in replacements:
        check_reach(value, module.context, target, module)
    module._track_uses()
    blocks, subprogram = list(source.blocks), source.subprogram
    source._order, source._names = BlockOrder(), None
    target._insert_blocks(blocks, None)
    target._use_orders = local_orders(source._use_orders)
    for old, new in zip(source.arguments, replacements, strict=True):
        old._replace_uses(new)
        if isinstance(new, Argument) and not new.name:
            new.name = old.name
    for block in blocks:
        address, block._address = block._address, None
        if address is not None:
            address._replace_uses(BlockAddress.get(block))
            address._is_erased = True
    target.personality, source.personality = source.personality, None
    target.attachments, source.attachments = source.attachments, ()
    if subprogram is not None and "function" in subprogram and subprogram["function"] is not None:
        subprogram["function"] = target
    source.delete_body()
