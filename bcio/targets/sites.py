"""Finding the calls to intrinsics, and replacing them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence

from bcio.intrinsics.table import find_intrinsic
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.types import VectorType
from bcio.ir.values import Value
from bcio.targets.conversion import Conversion


def base_name(function: Function) -> str:
    """An intrinsic's name without "llvm." and its suffix. Empty unless some release has it."""
    found = find_intrinsic(function.name) if function.is_intrinsic else None
    return "" if found is None else found.name.removeprefix("llvm.")


def calls_of(conversion: Conversion, names: Container[str]) -> Iterator[tuple[str, Call]]:
    """Each call to one of these intrinsics. A declaration goes with its last call."""
    for function in conversion.module.functions:
        name = base_name(function)
        if name in names:
            for call in function.callers:
                conversion.current = call.function
                if call.opcode == "call":
                    yield name, call
            if not function.is_used:
                function.erase()
    conversion.current = None


def replace(instruction: Instruction, value: Value | None) -> None:
    if value is None or instruction.type.kind == "void":
        instruction.erase()
    else:
        instruction.replace_with(value)


def lane_by_lane(
    e: Builder, operation: Instruction, scalar: Callable[[Sequence[Value]], Value]
) -> Value:
    """What `scalar` makes of the arguments, or of each lane of those that are vectors."""
    arguments = operation.arguments if isinstance(operation, Call) else operation.operands
    if not isinstance(operation.type, VectorType):
        return scalar(arguments)
    lanes = [
        [e.extractelement(v, at) if isinstance(v.type, VectorType) else v for v in arguments]
        for at in range(operation.type.count)
    ]
    return e.aggregate(operation.type, [scalar(each) for each in lanes])
