"""The object behind a pointer: where in it the pointer lies, and how large it is."""

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.analysis.effects import direct_callee, has_argument_attribute
from bcio.analysis.linkage import is_interposable
from bcio.analysis.pointer_casts import opcode_of, same_address_source
from bcio.ir.attribute_values import ALLOC_KINDS
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantExpr, ConstantInt
from bcio.ir.functions import Argument, Function
from bcio.ir.globals import GlobalVariable
from bcio.ir.instructions import Alloca, GetElementPtr
from bcio.ir.layout import DataLayout
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value

__all__ = ["object_size"]

#: How many casts and GEPs a question looks through.
MAX_STEPS: Final = 32

# For each allocator, the arguments whose product is the size.
_ALLOCATORS: Final[dict[str, tuple[int, ...]]] = {
    **dict.fromkeys("malloc valloc _Znwm _Znam _Znwj _Znaj __rust_alloc".split(), (0,)),
    **dict.fromkeys("realloc reallocf aligned_alloc memalign".split(), (1,)),
    "calloc": (0, 1),
}


class Address(NamedTuple):
    """A pointer as `base`, plus each variable index times its stride, plus `offset` bytes."""

    base: Value
    scaled: tuple[tuple[Value, int], ...]
    offset: int


def decompose(pointer: Value, layout: DataLayout) -> Address:
    """Take casts and GEPs off a pointer, within its address space."""
    total = 0
    scaled: tuple[tuple[Value, int], ...] = ()
    for _ in range(MAX_STEPS):
        type = pointer.type
        if not isinstance(type, PointerType) or opcode_of(pointer) == "addrspacecast":
            break
        if isinstance(pointer, (GetElementPtr, ConstantExpr)) and pointer.source_type is not None:
            step = layout.gep_offset(pointer.source_type, pointer.operands[1:])
            # Two offsets that are far apart could meet by wrapping around the address space.
            most = layout.index_bits(type.address_space) - 2
            if step is None or abs(total + step.constant).bit_length() > most:
                break
            total, scaled = total + step.constant, step.scaled + scaled
            pointer = pointer.operands[0]
        else:
            source = same_address_source(pointer)
            if source is None or not isinstance(source.type, PointerType):
                break
            pointer = source
    return Address(pointer, scaled, total)


def object_size(pointer: Value, layout: DataLayout) -> int | None:
    """How many bytes lie from the pointer to the end of its object; None if that is not known.

    It knows allocas, global variables, `byval` arguments, `allocsize` and the usual allocators.
    """
    base, scaled, offset = decompose(pointer, layout)
    size = None if scaled else _whole_size(base, layout)
    if size is None:
        return None
    return size - offset if 0 <= offset <= size else 0


def is_dereferenceable(
    pointer: Value, offset: int, size: int, alignment: int, layout: DataLayout
) -> bool:
    """Whether a load of that many bytes at that offset is sure to be in bounds and aligned."""
    base, scaled, start = decompose(pointer, layout)
    # Memory from an allocator may have been freed, or never been given.
    if scaled or not isinstance(base, (Alloca, GlobalVariable, Argument)):
        return False
    room = _whole_size(base, layout) or 0
    if isinstance(base, Argument):
        room, known = room or base.attributes.dereferenceable or 0, base.attributes.alignment or 1
    else:
        known = base.alignment or 1
    start += offset
    return 0 <= start <= room - size and known >= alignment and start % alignment == 0


def byval_type(argument: Argument) -> Type | None:
    """The type that is copied for a `byval` argument. Older releases leave it to the pointer."""
    attributes, pointer = argument.attributes, argument.type
    if "byval" not in attributes or not isinstance(pointer, PointerType):
        return None
    return attributes.type("byval") or pointer.pointee


def freed_pointer(call: Call) -> Value | None:
    """The pointer whose memory the call frees, if it does nothing else."""
    callee = direct_callee(call)
    if callee is None:
        return None
    if _library_name(call) == "free" and len(call.arguments) == 1:
        return call.operands[0]
    if callee.attributes.function.integer("allockind") == ALLOC_KINDS["free"]:
        for index, argument in enumerate(call.arguments):
            if has_argument_attribute(call, index, "allocptr"):
                return argument
    return None


def _whole_size(base: Value, layout: DataLayout) -> int | None:
    if isinstance(base, Call):
        return _allocated_size(base)
    type: Type | None = None
    count = 1
    if isinstance(base, Alloca) and isinstance(base.count, ConstantInt):
        type, count = base.allocated_type, base.count.unsigned
    elif isinstance(base, Argument):
        type = byval_type(base)
    elif isinstance(base, GlobalVariable) and not base.is_declaration and not is_interposable(base):
        type = base.value_type
    return layout.alloc_size(type) * count if type is not None and type.has_fixed_size else None


def _allocated_size(call: Call) -> int | None:
    callee = direct_callee(call)
    stated = call.attributes.function.allocsize
    if stated is None and callee is not None:
        stated = callee.attributes.function.allocsize
    places = [
        each for each in stated or _ALLOCATORS.get(_library_name(call), ()) if each is not None
    ]
    size = 1
    for place in places:
        factor = call.operands[place] if place < len(call.arguments) else None
        if not isinstance(factor, ConstantInt):
            return None
        size *= factor.unsigned
    return size if places else None


def _library_name(call: Call) -> str:
    """The callee's name, unless the program says that it is not the library's function."""
    callee, caller = direct_callee(call), call.function
    if callee is None or caller is None or not callee.is_declaration:
        return ""
    own = call.attributes.function
    is_plain = "nobuiltin" in own or "nobuiltin" in callee.attributes.function
    if (is_plain and "builtin" not in own) or _turns_off_builtin(caller, callee.name):
        return ""
    return callee.name


def _turns_off_builtin(caller: Function, name: str) -> bool:
    attributes = caller.attributes.function
    return "no-builtins" in attributes or f"no-builtin-{name}" in attributes
