"""Calls to inline assembly: that the constraints account for the arguments and the result."""

# build: interpret

from __future__ import annotations

from bcio.analysis.verifier.checker import Checker
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.types import PointerType, StructType
from bcio.releases.generated import spans


def check_assembly_call(checker: Checker, call: Call, assembly: InlineAsm) -> None:
    type = call.function_type
    if assembly.function_type is not type:
        checker.fail(f"the assembly has type {assembly.function_type}, but is called as {type}")
        return
    constraints = assembly.constraints.split(",") if assembly.constraints else []
    outputs = [each for each in constraints if each.startswith("=") and not _is_indirect(each)]
    arguments = [each for each in constraints if _is_indirect(each) or each[:1] not in "=~!"]
    labels = [each for each in constraints if each.startswith("!")]

    result = type.result
    returned = (
        len(result.elements) if isinstance(result, StructType) else int(result.kind != "void")
    )
    if len(arguments) != len(type.parameters) or type.is_vararg or len(outputs) != returned:
        checker.tolerate(f"the constraints {assembly.constraints!r} do not describe {type}")
        return
    for index, constraint in enumerate(arguments):
        has_type = "elementtype" in call.attributes.parameter(index)
        if not _is_indirect(constraint):
            if has_type:
                message = "only an indirect operand can have `elementtype`"
                checker.fail(message, when=spans.ELEMENT_TYPES_ON_ASSEMBLY)
        elif not isinstance(type.parameters[index], PointerType):
            message = "an indirect operand must be a pointer"
            checker.fail(message, when=spans.ELEMENT_TYPES_ON_ASSEMBLY)
        elif not has_type:
            message = "an indirect operand needs `elementtype`"
            checker.tolerate(message, when=spans.ELEMENT_TYPES_ON_ASSEMBLY)

    targets = len(call._edges()) - 1 if call.opcode == "callbr" else 0
    if len(labels) != targets:
        message = f"there are {len(labels)} label constraints for {targets} indirect targets"
        checker.tolerate(message, when=spans.LABEL_CONSTRAINTS)
    if call.opcode == "callbr" and "unwind" in assembly.flags:
        checker.fail("the assembly of a `callbr` cannot unwind")


def _is_indirect(constraint: str) -> bool:
    return constraint.startswith(("*", "=*"))
