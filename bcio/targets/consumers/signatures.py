"""The pointer types that a consumer goes by: the user's, and those of OpenCL and QIR."""

from __future__ import annotations

from bcio.errors import TargetError
from bcio.ir.globals import GlobalValue
from bcio.ir.module import Module
from bcio.ir.types import StructType, Type
from bcio.support.strings import quote_name
from bcio.targets.consumers import opencl, qir
from bcio.targets.conversion import Conversion
from bcio.targets.pointers.prescribed import Prescribed


def convert_known_types(conversion: Conversion, signatures: Module | None) -> Prescribed:
    """Give OpenCL and QIR the target's form, and say which pointees their functions need there."""
    given = {} if signatures is None else _declared(signatures)
    known = {**opencl.convert_handles(conversion), **qir.convert_program(conversion, given)}
    return {**given, **{name: type for name, type in known.items() if name not in given}}


def check_signatures(module: Module, signatures: Module) -> None:
    """Refuse a converted module in which a global has another type than it was given."""
    if signatures.has_opaque_pointers:
        raise TargetError("the signatures have no typed pointer, such as `%Qubit*`, to go by")
    if module.has_opaque_pointers:
        raise TargetError(
            f"signatures are for typed pointers, and {module.release} gets opaque ones"
        )
    seen: set[tuple[Type, Type]] = set()
    for name, wanted in _declared(signatures).items():
        value = module.get_value(name)
        found = None if value is None else _difference(value.value_type, wanted, seen)
        if value is not None and found is not None:
            detail = f": their `{found}` is another" if isinstance(found, StructType) else ""
            raise TargetError(
                f"@{quote_name(name)} has the type `{value.value_type}`, and cannot get the"
                f" `{wanted}` of the signatures{detail}"
            )


def _declared(signatures: Module) -> dict[str, Type]:
    return {each.name: each.value_type for each in signatures.global_values if _is_shared(each)}


def _is_shared(value: GlobalValue) -> bool:
    return bool(value.name) and not value.has_local_linkage and not value.name.startswith("llvm.")


def _difference(ours: Type, theirs: Type, seen: set[tuple[Type, Type]]) -> Type | None:
    """A part of `theirs` that differs, with the struct that it lies in. The contexts may differ."""
    pending = [(ours, theirs, theirs)]
    while pending:
        ours, theirs, owner = pending.pop()
        if (ours, theirs) in seen:
            continue
        seen.add((ours, theirs))
        if str(ours) != str(theirs):
            return owner
        if isinstance(ours, StructType) and isinstance(theirs, StructType):
            if ours.is_opaque or theirs.is_opaque:
                continue
            owner = theirs
            if len(ours.elements) != len(theirs.elements) or ours.is_packed != theirs.is_packed:
                return owner
        pending += [(a, b, owner) for a, b in zip(ours.subtypes, theirs.subtypes, strict=True)]
    return None
