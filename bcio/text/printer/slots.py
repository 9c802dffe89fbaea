"""The numbers that the text gives to values with no name."""

# build: optimise

from __future__ import annotations

from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.module import Module
from bcio.ir.values import Value


def slot_of(value: Value) -> int | None:
    """For a value on its own. The numbers are kept until the next edit, as a loop may print all."""
    if isinstance(value, GlobalValue):
        module = value._parent
        if module is None:
            return None
        if module._slots is None or module._slots[0] != module._edits:
            module._slots = (module._edits, global_slots(module))
        return module._slots[1].get(value)
    function = value._function()
    return None if function is None else function.get_analysis(local_slots).get(value)


def global_slots(module: Module) -> dict[Value, int]:
    values = [*module._variables, *module._aliases, *module._ifuncs, *module._functions]
    return {each: slot for slot, each in enumerate([each for each in values if not each._name])}


def local_slots(function: Function) -> dict[Value, int]:
    unnamed = [each for each in local_values(function) if not each._name]
    return {each: slot for slot, each in enumerate(unnamed)}


def local_values(function: Function) -> list[Value]:
    """All that have a name or a number in the function's text, in its order."""
    values: list[Value] = list(function.arguments)
    void = function.context.void
    for block in function._blocks:
        values.append(block)
        instruction = block._first
        while instruction is not None:
            if instruction._type is not void:
                values.append(instruction)
            instruction = instruction._next
    return values
