"""Which types, flags and keywords an instruction may have. Each check raises `IRError`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, TypeVar

from bcio.errors import IRError
from bcio.ir.constants import Constant, ConstantInt, ConstantPoison, ConstantUndef
from bcio.ir.flags import FAST_MATH, NO_FLAGS, Flags, FlagWords, flags_from
from bcio.ir.result_types import gep_type, member_at_index, takes_fast_math
from bcio.ir.types import (
    ByteType,
    FloatType,
    IntegerType,
    PointerType,
    StructType,
    Type,
    VectorType,
)
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.generated.literals import Ordering
from bcio.records.kinds import InstructionKind, Keywords
from bcio.releases import Release, Span
from bcio.releases.generated import spans

if TYPE_CHECKING:
    from bcio.ir.context import Context

_Name = TypeVar("_Name", bound=str)
_PLURALS: Final = {
    "integer": "integers",
    "byte": "bytes",
    "float": "floating-point numbers",
    "pointer": "pointers",
}
_EXCHANGED: Final = {
    "integer": spans.ALWAYS,
    "float": spans.XCHG_OF_FLOATS,
    "pointer": spans.XCHG_OF_POINTERS,
}
_REGISTER_BITS: Final = {"x86_mmx": 64, "x86_amx": 8192}
_ON_FAILURE: Final[dict[Ordering, Ordering]] = {"release": "monotonic", "acq_rel": "acquire"}
_ORDERINGS: Final = {
    "load": ("unordered", "monotonic", "acquire", "seq_cst"),
    "store": ("unordered", "monotonic", "release", "seq_cst"),
    "fence": ("acquire", "release", "acq_rel", "seq_cst"),
    "atomicrmw": ("monotonic", "acquire", "release", "acq_rel", "seq_cst"),
    "cmpxchg": ("monotonic", "acquire", "release", "acq_rel", "seq_cst"),
    "a failing cmpxchg": ("monotonic", "acquire", "seq_cst"),
}


def kind_of(opcode: str) -> InstructionKind:
    kind = INSTRUCTIONS.get(opcode)
    if kind is None:
        raise IRError(f"there is no instruction {opcode!r}")
    return kind


def opcodes_of(*forms: str) -> frozenset[str]:
    return frozenset([name for name, kind in INSTRUCTIONS.items() if kind.form in forms])


def family_of(type: Type) -> str:
    """The kind of a type or of a vector's elements, with "float" for all the formats."""
    scalar = type.scalar
    return "float" if isinstance(scalar, FloatType) else scalar.kind


def require_family(opcode: str, type: Type, families: tuple[str, ...]) -> None:
    if family_of(type) not in families:
        wanted = " or ".join([_PLURALS[family] for family in families])
        raise IRError(f"`{opcode}` takes {wanted}, not {type}")


def lanes_of(type: Type) -> int:
    """A vector's length, negated if it is scalable; 0 for any other type."""
    if isinstance(type, VectorType):
        return -type.count if type.is_scalable else type.count
    return 0


def address_space(type: Type) -> int:
    """That of a pointer or a vector of them; -1 for any other type."""
    scalar = type.scalar
    return scalar.address_space if isinstance(scalar, PointerType) else -1


def scalar_width(type: Type) -> int:
    """The bits of a number, or of each number in a vector; 0 for any other type."""
    scalar = type.scalar
    if isinstance(scalar, (IntegerType, ByteType)):
        return scalar.width
    return scalar.width if isinstance(scalar, FloatType) else _REGISTER_BITS.get(scalar.kind, 0)


def check_cast(opcode: str, source: Type, target: Type) -> None:
    if opcode not in keywords.CAST.by_name:
        raise IRError(f"there is no cast `{opcode}`")
    problem = _problem(opcode, source, target)
    if problem:
        raise IRError(f"cannot `{opcode}` from {source} to {target}: {problem}")


def can_cast(opcode: str, source: Type, target: Type) -> bool:
    return not _problem(opcode, source, target)


def _problem(opcode: str, source: Type, target: Type) -> str:
    if opcode == "bitcast":
        return _bitcast_problem(source, target)
    kind = INSTRUCTIONS[opcode]
    before, after, growth = kind.takes[0], kind.gives, kind.growth
    if family_of(source) != before or family_of(target) != after:
        return f"it turns {_PLURALS[before]} into {_PLURALS[after]}"
    if lanes_of(source) != lanes_of(target):
        return "the number of elements would change"
    if growth and (scalar_width(target) - scalar_width(source)) * growth <= 0:
        return f"the result must be {'wider' if growth > 0 else 'narrower'}"
    if opcode == "addrspacecast" and address_space(source) == address_space(target):
        return "the address space must change"
    return ""


def _bitcast_problem(source: Type, target: Type) -> str:
    if (address_space(source) < 0) != (address_space(target) < 0):
        # Bytes can hold pointers. Only the data layout knows their size, so LLVM does not check it.
        has_bytes = "byte" in (source.scalar.kind, target.scalar.kind)
        return "" if has_bytes else "use `ptrtoint` or `inttoptr`"
    if address_space(source) != address_space(target):
        return "use `addrspacecast`"
    if address_space(source) >= 0:
        is_same = (lanes_of(source) or 1) == (lanes_of(target) or 1)
        return "" if is_same else "the number of elements would change"
    if _bits(source) == 0 or _bits(target) == 0:
        return "it takes numbers, pointers and vectors"
    return "" if _bits(source) == _bits(target) else "the sizes differ"


def _bits(type: Type) -> int:
    return scalar_width(type) * (lanes_of(type) or 1)


def index_operand(context: Context, index: object) -> Value:
    """A Python number is an `i32`, as the index of a field must be, unless it needs an `i64`."""
    if isinstance(index, int):
        return (context.i32 if -(1 << 31) <= index < 1 << 31 else context.i64)(index)
    if not isinstance(index, Value) or family_of(index._type) != "integer":
        raise IRError(f"an index or a count must be an integer, not {index!r}")
    return index


def checked_gep_type(source_type: Type, operands: tuple[Value, ...]) -> Type:
    lanes, reached = lanes_of(operands[0]._type), source_type
    for at in range(1, len(operands)):
        index = operands[at]
        type = index._type
        if not isinstance(type, IntegerType):
            require_family("getelementptr", type, ("integer",))
            if lanes not in (0, lanes_of(type)):
                raise IRError("the vectors of a `getelementptr` must all have one length")
            lanes = lanes_of(type)
        if at == 1:
            continue
        is_field = isinstance(reached, StructType)
        if is_field and (type.scalar is not type.context.i32 or lanes_of(type) < 0):
            raise IRError(f"an index into a struct must be an i32, not {type}")
        reached = member_at_index(reached, index)
    return gep_type(source_type, operands)


def check_shuffle_mask(type: VectorType, mask: Value) -> None:
    if not isinstance(mask, Constant) or mask._type.scalar is not type.context.i32:
        raise IRError(f"a mask is a constant vector of i32, not {mask!r}")
    is_uniform = mask.is_null or isinstance(mask, (ConstantUndef, ConstantPoison))
    lanes = lanes_of(mask._type)
    if lanes == 0 or type.is_scalable != (lanes < 0) or (type.is_scalable and not is_uniform):
        raise IRError(f"{mask!r} cannot be the mask for {type}")
    limit = 2 * type.count
    for lane in [] if is_uniform else mask.elements:
        is_free = isinstance(lane, (ConstantUndef, ConstantPoison))
        if not (is_free or (isinstance(lane, ConstantInt) and lane.unsigned < limit)):
            raise IRError(f"two vectors of type {type} have no lane {lane}: keep below {limit}")


def check_cases(cases: tuple[Value, ...]) -> None:
    seen: set[Value] = set()
    for case in cases:
        if not isinstance(case, ConstantInt):
            raise IRError(f"a case of `switch` must be a number, not {case!r}")
        if case in seen:
            raise IRError(f"`switch` has the case {case} twice")
        seen.add(case)


def check_keyword(table: Keywords[_Name], name: str, release: Release) -> _Name:
    if name not in table.by_name:
        known = ", ".join([word.name for word in table.words if word.name and word.has(release)])
        raise IRError(f"unknown {table.what} {name!r}: choose from {known}")
    table.encode(name, release)
    return table.checked(name)


def check_ordering(opcode: str, ordering: str) -> None:
    if ordering not in _ORDERINGS[opcode]:
        known = ", ".join(_ORDERINGS[opcode])
        raise IRError(f"{opcode} cannot have the ordering {ordering!r}: choose from {known}")


def strongest_failure(success: Ordering) -> Ordering:
    """The strongest ordering that a failing `cmpxchg` can have with no stronger one on success."""
    return _ON_FAILURE.get(success, success)


def check_alignment(alignment: int, release: Release) -> None:
    if alignment < 1 or alignment & (alignment - 1) or alignment > release.max_alignment:
        raise IRError(
            f"an alignment is a power of two up to {release.max_alignment}, not {alignment}"
        )


def checked_flags(opcode: str, type: Type, flags: FlagWords, release: Release) -> Flags:
    """From "nsw nuw" or a collection of words. "fast" stands for all the fast-math flags."""
    given = flags_from(flags)
    if not given:
        return NO_FLAGS
    kind = kind_of(opcode)
    is_fast = "fast" in given or given >= FAST_MATH
    others = given - FAST_MATH - {"fast"}
    for name in ["nnan", *sorted(others)] if is_fast else sorted(given):
        word = kind.flags.by_name.get(name)
        if word is None:
            shown = "fast" if is_fast and name == "nnan" else name
            raise IRError(f"`{opcode}` cannot have the flag `{shown}`")
        word.require(release, f"`{name}` on `{opcode}`")
    flags = FAST_MATH | others if is_fast else given
    check_fast_math(kind, type, flags)
    return flags - {"nusw"} if "inbounds" in flags else flags


def check_fast_math(kind: InstructionKind, type: Type, flags: Flags) -> None:
    """For the instructions that take any type, and can have these flags only with floats."""
    if flags and not kind.takes and not flags.isdisjoint(FAST_MATH) and not takes_fast_math(type):
        raise IRError(f"a `{kind.name}` of type {type} cannot have fast-math flags")


def check_access(opcode: str, pointer: Type, accessed: Type) -> None:
    if not isinstance(pointer, PointerType):
        raise IRError(f"`{opcode}` needs a pointer, not {pointer}")
    if pointer.pointee is not None and pointer.pointee is not accessed:
        raise IRError(f"`{opcode}` cannot access {accessed} through {pointer}")
    if accessed.kind in ("void", "function", "label", "metadata"):
        raise IRError(f"`{opcode}` cannot access {accessed}")


def releases_updating(operation: str, type: Type, flags: Flags = NO_FLAGS) -> Span:
    """The releases in which `atomicrmw` can do that to such a value. It raises if none can."""
    family, lanes = family_of(type), lanes_of(type)
    is_elementwise = "elementwise" in flags
    if operation == "xchg":
        fits = family in _EXCHANGED and (lanes == 0 or is_elementwise)
    else:
        fits = family == ("float" if operation.startswith("f") else "integer")
    if not fits or lanes < 0 or (is_elementwise and lanes == 0):
        manner = "elementwise " if is_elementwise else ""
        raise IRError(f"`atomicrmw {manner}{operation}` cannot work on {type}")
    if is_elementwise:
        return spans.ELEMENTWISE_ATOMICS
    if lanes == 0:
        return _EXCHANGED[family] if operation == "xchg" else spans.ALWAYS
    is_float = family == "float"
    return spans.ATOMIC_UPDATE_OF_VECTORS if is_float else spans.INTEGER_VECTORS_IN_ATOMICRMW


def check_sized(opcode: str, type: Type) -> None:
    if not type.is_sized:
        raise IRError(f"`{opcode}` needs a type with a size, and {type} has none")
