"""The rules of DXIL that are cheap to check. Microsoft's validator has many more.

- An operation's number suits its function and overload, the stage and the shader model.
- A handle names a declared resource, within its registers. Resources do not overlap.
- An input or output names an element of the signature, within its rows and columns.
- Thread counts are within the stage's limits, and make whole quads if derivatives are taken.
- The root signature covers each resource, and binds no register twice.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import prod
from typing import Final

from bcio.analysis.verifier.problems import Problem, VerificationError, summarize
from bcio.containers.dxbc import Container
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.ir.types import StructType, Type, VectorType
from bcio.records.dxil_operations import CODES, PREFIX
from bcio.shader.cleanup import has_code
from bcio.shader.flags import DERIVATIVES
from bcio.shader.metadata import (
    NATIVE_VECTORS,
    Binding,
    Declarations,
    Entry,
    is_shader,
    read_declarations,
    unsigned,
)
from bcio.shader.operations import Access, Handles, constant_argument, operation_of, struct_fields
from bcio.shader.prototypes import (
    ANY_STRUCT,
    OVERLOAD,
    PROTOTYPES,
    Prototype,
    is_struct_word,
    spelling,
)
from bcio.shader.reflection import with_names
from bcio.shader.requirements import COMPUTING_STAGES, requirement_of
from bcio.shader.root_signature import consistency_faults, coverage_faults, root_signature_of
from bcio.shader.upkeep import functions_of
from bcio.support.strings import printable, quote_name

_NEWEST_MODEL: Final = (6, 9)
#: From this shader model, handles are made from bindings and then annotated.
ANNOTATED_HANDLES: Final = (6, 6)
_COMPUTE_DERIVATIVES: Final = (6, 6)
# The most threads along each axis. The first is also the most in a group.
_THREAD_LIMITS: Final = {
    **dict.fromkeys(["compute", "node"], (1024, 1024, 64)),
    **dict.fromkeys(["mesh", "amplification"], (128, 128, 128)),
}
#: Which argument of these is the register.
REGISTER_ARGUMENTS: Final = {"CreateHandle": 3, "CreateHandleFromBinding": 2}


def check_rules(module: Module, container: Container | None) -> None:
    """For a module that is valid IR. Reflection has no code, and so breaks none."""
    if not is_shader(module) or not has_code(module):
        return
    declared = read_declarations(module)
    faults = [*_entry_faults(declared), *binding_faults(declared, container)]
    problems = [Problem(fault, "", "", None, None) for fault in faults]
    problems += _code_problems(module, declared)
    if problems:
        raise VerificationError(summarize(problems), problems).within(module.origin.place)


def binding_faults(declared: Declarations, container: Container | None) -> list[str]:
    """Those of the resources' registers, and of the root signature."""
    if declared.is_library:
        return []
    root = root_signature_of(container)

    def faults(bindings: list[Binding]) -> Iterator[str]:
        in_order = sorted(bindings, key=lambda b: (b.resource_class, b.space, unsigned(b.register)))
        for first, second in pairwise(in_order):
            if first.overlaps(second):
                yield f"{first.label} overlaps {second.label}"
        if root:
            yield from consistency_faults(root)
            yield from coverage_faults(root, bindings, declared.stage)

    # The names are in another module, which is read only for a message.
    is_faulty = any(faults(declared.bindings))
    return list(faults(with_names(declared.bindings, container))) if is_faulty else []


def thread_fault(stage: str, counts: tuple[int, ...]) -> str | None:
    limits = _THREAD_LIMITS.get(stage)
    if limits is None:
        return f"a {stage} shader has no thread counts"
    if prod(counts) <= limits[0] and all(
        0 < n <= most for n, most in zip(counts, limits, strict=True)
    ):
        return None
    given, most = (" x ".join(map(str, each)) for each in (counts, limits))
    return (
        f"a {stage} shader cannot have {given} threads: at most {most}, and 1 to {limits[0]} in all"
    )


def _entry_faults(declared: Declarations) -> Iterator[str]:
    for entry in declared.entries:
        is_due = entry.stage in COMPUTING_STAGES or (entry.stage == "node" and entry.threads)
        if is_due and (fault := thread_fault(entry.stage, entry.threads or (0, 0, 0))):
            yield f"{printable(entry.name)}: {fault}"
        for elements in entry.signatures:
            if [each.id for each in elements] != list(range(len(elements))):
                yield f"{printable(entry.name)}: the elements of a signature must count up from 0"


def _code_problems(module: Module, declared: Declarations) -> Iterator[Problem]:
    handles, reached = Handles(declared), [(each, functions_of(each)) for each in declared.entries]
    for function in module.functions:
        entries = [entry for entry, functions in reached if function in functions]
        for call in function.instructions:
            if isinstance(call, Call) and call.callee.name.startswith(PREFIX):
                for fault in _call_faults(call, declared, entries, handles):
                    yield _problem(fault, function, call)


def _problem(fault: str, function: Function, call: Call) -> Problem:
    place = f"function @{quote_name(function.name)}"
    return Problem(fault, place, str(call).strip(), function, call)


def _call_faults(
    call: Call, declared: Declarations, entries: list[Entry], handles: Handles
) -> Iterator[str]:
    operation = operation_of(call)
    if operation is None:
        yield "the number of an operation must be a constant"
    elif operation not in CODES:
        if declared.shader_model <= _NEWEST_MODEL:
            yield f"there is no operation {operation}"
    elif operation in PROTOTYPES and (fault := _function_fault(call, operation, declared)):
        yield fault
    else:
        yield from _placement_faults(call, operation, declared, entries)
        yield from _handle_faults(call, operation, handles)
        for entry in entries:
            yield from _access_faults(call, entry)


def _function_fault(call: Call, operation: str, declared: Declarations) -> str | None:
    prototype, signature = PROTOTYPES[operation], call.function_type
    function, _, suffix = call.callee.name.removeprefix(PREFIX).partition(".")
    types = [signature.result, *signature.parameters]
    if function != prototype.function:
        return f"{operation} must be called through @{PREFIX}{prototype.function}"
    if declared.shader_model >= NATIVE_VECTORS and any(isinstance(t, VectorType) for t in types):
        return None
    if suffix not in (prototype.overloads or [""]) and ANY_STRUCT not in prototype.overloads:
        return f"{operation} has no overload `{printable(suffix)}`"
    if len(types) != len(prototype.words) or not all(
        _fits(type, word, suffix, prototype)
        for type, word in zip(types, prototype.words, strict=True)
    ):
        result, *parameters = [suffix if word == OVERLOAD else word for word in prototype.words]
        return printable(f"{operation} must have the type {result} ({', '.join(parameters)})")
    return None


def _fits(type: Type, word: str, suffix: str, prototype: Prototype) -> bool:
    """The validator does not mind what a struct is named."""
    if is_struct_word(word):
        return isinstance(type, StructType)
    if word == OVERLOAD:
        return prototype.takes(type) and (
            ANY_STRUCT in prototype.overloads or spelling(type) == suffix
        )
    return spelling(type) == word


def _placement_faults(
    call: Call, operation: str, declared: Declarations, entries: list[Entry]
) -> Iterator[str]:
    """Whether the shader model and the stages of these entry points have the operation."""
    model = declared.shader_model
    needed = requirement_of(call, operation, is_linked_later=declared.is_for_linker)
    if model < (6, needed.minor):
        yield f"{operation} needs shader model 6.{needed.minor}"
    if operation == "CreateHandle" and (declared.is_library or model >= ANNOTATED_HANDLES):
        yield "CreateHandle is not for libraries, nor for shader model 6.6 and later"
    if operation == "CreateHandleForLib" and not declared.is_library:
        yield "CreateHandleForLib is only for libraries"
    for stage in dict.fromkeys(entry.stage for entry in entries):
        if stage not in needed.stages:
            yield f"a {stage} shader cannot use {operation}"
        elif (
            operation in DERIVATIVES and stage in COMPUTING_STAGES and model < _COMPUTE_DERIVATIVES
        ):
            yield f"{operation} in a {stage} shader needs shader model 6.6"
    if operation in DERIVATIVES and not declared.is_validated_before(8):
        for x, y, z in filter(None, [entry.threads for entry in entries]):
            if x % 4 if y == z == 1 else x % 2 or y % 2:
                yield f"{operation} needs whole quads of threads, unlike {x} x {y} x {z}"


def _handle_faults(call: Call, operation: str, handles: Handles) -> Iterator[str]:
    if operation not in REGISTER_ARGUMENTS:
        return
    binding = handles.binding_made_by(call)
    if binding is None:
        yield "the handle is of no resource that the shader declares"
        return
    register = constant_argument(call, REGISTER_ARGUMENTS[operation])
    if register is not None and not unsigned(binding.register) <= register <= binding.last_register:
        yield f"register {register} lies outside {binding.label}"
    is_bound = operation == "CreateHandleFromBinding"
    if is_bound and unsigned(struct_fields(call.arguments[1], 2)[1]) != binding.last_register:
        yield f"the handle's range is not that of {binding.label}"


def _access_faults(call: Call, entry: Entry) -> Iterator[str]:
    access = Access.of(call, entry.stage)
    if access is None:
        return
    element = access.element_of(entry)
    if element is None:
        yield "the signature has no such element"
    elif access.column is None or access.column >= element.columns:
        yield f"{printable(element.semantic)} has no such component"
    elif (access.row or 0) >= element.rows:
        yield f"{printable(element.semantic)} has no row {access.row}"
