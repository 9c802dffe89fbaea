"""QIR, the quantum IR. Version 1 has typed pointers, and its tools go by their names."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cache
from typing import Final

from bcio.ir.metadata import integer_in
from bcio.ir.types import ArrayType, FunctionType, PointerType, StructType, Type
from bcio.targets.conversion import Conversion
from bcio.targets.pointers.prescribed import Prescribed, with_pointees

_PREFIX: Final = "__quantum__"
#: By whether pointers are opaque.
_MAJOR_VERSIONS: Final = {False: 1, True: 2}
_GATES: Final = "[hxyzsti]|sx|r[xyz1]|r(xx|yy|zz)|u[123]|c[xyz]|cnot|ccx|swap|reset|barrier"
#: By a pattern of the name, what the pointers of a function point to, the result's first. The last
#: stands for any further ones. The first row that matches counts.
_POINTEES: Final = {
    f"qis__({_GATES}|r)__(body|adj)": "Qubit",
    "qis__([hxyzst]|sx)__ctl(adj)?": "Array Qubit",
    "qis__(r[xyz1]?|exp)__ctl(adj)?": "Array *",
    "qis__exp__(body|adj)": "Array",
    "qis__(mz|mresetz)__body": "Qubit Result",
    "qis__m__body": "Result Qubit",
    "qis__measure__body": "Result Array",
    "qis__read_result__body|rt__read_(result|loss)": "Result",
    "rt__initialize|rt__memory_allocate|rt__(array|tuple|bool|int|double)_record_output": "i8",
    "rt__(array|tuple)_(start|end)_record_output": "i8",
    "rt__result_record_output": "Result i8",
    "rt__qubit_(allocate|release|borrow|return)_array": "Array",
    "rt__qubit_to_string": "String Qubit",
    "rt__qubit_(allocate|release|borrow|return)": "Qubit",
    "rt__result_to_string": "String Result",
    "rt__result_(get_one|get_zero|equal|update_reference_count)": "Result",
    "rt__bigint_to_string": "String BigInt",
    "rt__bigint_create_array": "BigInt i8",
    "rt__bigint_get_data": "i8 BigInt",
    "rt__bigint_.*": "BigInt",
    "rt__string_create": "String i8",
    "rt__string_get_data": "i8 String",
    "rt__(string_.*|(bool|int|double|pauli|range)_to_string|fail|message)": "String",
    "rt__array_get_element_ptr(_1d)?": "i8 Array *",
    "rt__array_create": "Array *",
    "rt__array_(create_1d|copy|concatenate|slice(_1d)?|project|get_(size(_1d)?|dim))": "Array",
    "rt__array_update_(alias|reference)_count": "Array",
    "rt__tuple_(create|copy|update_(alias|reference)_count)": "Tuple",
    "rt__callable_create": "Callable specializations counters Tuple",
    "rt__callable_invoke": "Callable Tuple",
    "rt__(callable|capture)_.*": "Callable",
}


def convert_program(conversion: Conversion, given: Prescribed) -> Prescribed:
    """State the version that has the target's pointers, and give the types of QIR's functions."""
    module, is_opaque = conversion.module, conversion.target.defaults_to_opaque_pointers
    if is_opaque == module.has_opaque_pointers:
        return {}
    version = integer_in(module.get_flag("qir_major_version"))
    if version is not None and version.value == _MAJOR_VERSIONS[not is_opaque]:
        module.set_flag("qir_major_version", _MAJOR_VERSIONS[is_opaque])
        module.set_flag("qir_minor_version", 0, "max")
    return {} if is_opaque else _signatures(conversion, given)


def _signatures(conversion: Conversion, given: Container[str]) -> Prescribed:
    context = conversion.context

    @cache
    def pointee(name: str) -> Type | None:
        if name not in ("specializations", "counters"):
            return {"*": None, "i8": context.i8}.get(name, StructType.create(context, name))
        tuple = PointerType.to(pointee("Tuple") or context.i8)
        parameters, count = ([tuple, context.i32], 2) if name == "counters" else ([tuple] * 3, 4)
        return ArrayType.get(PointerType.to(FunctionType.get(context.void, parameters)), count)

    found, unknown = {}, []
    for function in conversion.module.functions:
        name, type = function.name, function.function_type
        count = sum(isinstance(each, PointerType) for each in type.subtypes)
        if name.startswith(_PREFIX) and count and name not in given:
            rows = (
                row for key, row in _POINTEES.items() if re.fullmatch(key, name[len(_PREFIX) :])
            )
            names = next(rows, "").split()
            if names:
                found[name] = with_pointees(type, map(pointee, names + names[-1:] * count))
            else:
                unknown.append(name)
    if unknown:
        conversion.module.warn(
            f"bcio does not know which types QIR gives to {', '.join(unknown)}:"
            " declare them for `--signatures`"
        )
    return found
