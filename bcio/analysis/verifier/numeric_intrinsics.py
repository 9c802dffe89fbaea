"""What the arithmetic, vector and matrix intrinsics demand beyond their signatures."""

# build: interpret

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.types import is_integral, is_power_of_two, points_to
from bcio.ir.attribute_values import FLOAT_CLASSES
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt
from bcio.ir.metadata import MDString, MetadataAsValue
from bcio.ir.operand_rules import address_space, can_cast, lanes_of, scalar_width
from bcio.ir.result_types import is_floating
from bcio.records.generated import keywords
from bcio.releases.generated import spans

_ROUNDINGS: Final = tuple(
    ["round." + mode for mode in ["tonearest", "tonearestaway", "downward", "upward", "towardzero"]]
)
_DYNAMIC_ROUNDING: Final = "round.dynamic"
_EXCEPTION_BEHAVIOURS: Final = ("fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict")
_CASTS: Final = "fptrunc,fpext,fptoui,fptosi,uitofp,sitofp"
_ROUNDS_TO_INTEGER: Final = ("lrint", "llrint", "lround", "llround")
#: The formats that are kept in integers, and their widths.
_SMALL_FLOATS: Final = {
    **{
        f"Float8{each}": 8
        for each in "E5M2 E5M2FNUZ E4M3 E4M3FN E4M3FNUZ E4M3B11FNUZ E3M4 E8M0FNU".split()
    },
    "Float6E3M2FN": 6,
    "Float6E2M3FN": 6,
    "Float4E2M1FN": 4,
}


def number_at(call: Call, position: int) -> int:
    """An argument that must be a constant, as unsigned; 0 where the release let it vary."""
    value = call._operands[position]
    return value.unsigned if isinstance(value, ConstantInt) else 0


def _word_at(call: Call, position: int) -> str:
    value = call._operands[position]
    metadata = value.metadata if isinstance(value, MetadataAsValue) else None
    return metadata.value if isinstance(metadata, MDString) else ""


def _last_word(name: str) -> str:
    return name.rpartition(".")[2]


def _byte_swap(checker: Checker, call: Call, name: str) -> None:
    if scalar_width(call.type) % 16:
        checker.fail(f"{name} needs an even number of bytes", when=spans.CHECKS_SWAPPED_BYTES)


def _fixed_point(checker: Checker, call: Call, name: str) -> None:
    most = scalar_width(call.type) - (1 if name.startswith("llvm.s") else 0)
    if number_at(call, 2) > most:
        checker.fail(f"the scale can be at most {most}")


def _three_way_comparison(checker: Checker, call: Call, name: str) -> None:
    if scalar_width(call.type) < 2 or lanes_of(call.type) != lanes_of(call._operands[0].type):
        checker.fail(f"{name} gives at least 2 bits for each pair that it compares")


def _float_classes(checker: Checker, call: Call, name: str) -> None:
    if number_at(call, 1) > FLOAT_CLASSES["all"]:
        checker.fail(
            "the mask has bits that are no class of float", when=spans.CHECKS_FLOAT_CLASS_MASKS
        )


def _rounded_truncation(checker: Checker, call: Call, name: str) -> None:
    if _word_at(call, 1) not in _ROUNDINGS:
        checker.fail(f"the rounding mode must be one of {', '.join(_ROUNDINGS)}")


def _small_float(checker: Checker, call: Call, name: str) -> None:
    is_packing, format = ".to." in name, _word_at(call, 1)
    bits, numbers = (call.type, call._operands[0].type)[:: 1 if is_packing else -1]
    if format not in _SMALL_FLOATS:
        checker.fail(f"the format must be one of {', '.join(_SMALL_FLOATS)}")
    elif scalar_width(bits) != _SMALL_FLOATS[format] or lanes_of(bits) != lanes_of(numbers):
        checker.fail(f"{bits} cannot hold {numbers} as {format}")
    if is_packing and _word_at(call, 2) not in _ROUNDINGS:
        checker.fail(f"the rounding mode must be one of {', '.join(_ROUNDINGS)}")


def _conversion(checker: Checker, call: Call, name: str) -> None:
    operation, source = _last_word(name), call._operands[0].type
    opcode = "fptosi" if operation in _ROUNDS_TO_INTEGER else operation
    if not can_cast(opcode, source, call.type):
        when = spans.CHECKS_PREDICATED_CASTS if ".vp." in name else spans.ALWAYS
        checker.fail(f"{name} cannot convert {source} to {call.type}", when=when)


def _constrained(checker: Checker, call: Call, name: str) -> None:
    operation, last = _last_word(name), call._argument_count - 1
    if _word_at(call, last) not in _EXCEPTION_BEHAVIOURS:
        checker.fail(f"the last argument must be one of {', '.join(_EXCEPTION_BEHAVIOURS)}")
    if operation.startswith("fcmp"):
        _comparison(checker, call, name)
    elif isinstance(call._operands[last - 1], MetadataAsValue):
        rounding = _word_at(call, last - 1)
        if rounding not in _ROUNDINGS and rounding != _DYNAMIC_ROUNDING:
            checker.fail(f"there is no rounding mode {rounding!r}")
    if operation in _CASTS.split(",") or operation in _ROUNDS_TO_INTEGER:
        _conversion(checker, call, name)


def _comparison(checker: Checker, call: Call, name: str) -> None:
    predicate = _word_at(call, 2)
    table = keywords.INTEGER_PREDICATE if name.endswith("icmp") else keywords.FLOAT_PREDICATE
    if predicate not in table.by_name or predicate in ("true", "false"):
        checker.fail(f"{name} has no predicate {predicate!r}")


def _pointer_mask(checker: Checker, call: Call, name: str) -> None:
    space, mask = address_space(call.type), call._operands[1].type
    if space < 0 or lanes_of(call.type) != lanes_of(mask):
        checker.fail(f"{name} cannot mask {call.type} with {mask}", when=spans.CHECKS_POINTER_MASKS)
    elif scalar_width(mask) != checker.module.layout.index_bits(space):
        checker.fail(
            "the mask must be as wide as the pointer's index", when=spans.CHECKS_POINTER_MASKS
        )


def _masked_access(checker: Checker, call: Call, name: str) -> None:
    is_read, is_scattered = call.type.kind != "void", name.endswith(("gather", "scatter"))
    at = 0 if is_read else 1
    data = call.type if is_read else call._operands[0].type
    if not points_to(call._operands[at].type.scalar, data.scalar if is_scattered else data):
        checker.fail(f"{name} cannot reach {data} through {call._operands[at].type}")
    alignment = call._operands[at + 1]
    if isinstance(alignment, ConstantInt) and not is_power_of_two(alignment.unsigned):
        is_default = is_scattered and alignment.unsigned == 0
        if not is_default:
            when = (
                spans.CHECKS_SCATTERED_ALIGNMENT if is_scattered else spans.CHECKS_MASKED_ALIGNMENT
            )
            checker.fail("the alignment must be a power of two", when=when)


def _lane_mask(checker: Checker, call: Call, name: str) -> None:
    if call.type.scalar is not checker.context.i1:
        checker.fail(f"{name} gives a vector of i1")


def _vector_length(checker: Checker, call: Call, name: str) -> None:
    if not 0 < number_at(call, 1) < 1 << 31:
        checker.fail("the vectorization factor must be positive")


def _step_vector(checker: Checker, call: Call, name: str) -> None:
    if not is_integral(call.type) or scalar_width(call.type) < 8:
        checker.fail(f"{name} gives integers of at least 8 bits")


def _reduction(checker: Checker, call: Call, name: str) -> None:
    if not (is_floating if _last_word(name).startswith("f") else is_integral)(call.type):
        checker.fail(f"{name} cannot reduce {call.type}", when=spans.CHECKS_REDUCED_ELEMENTS)


def _subvector(checker: Checker, call: Call, name: str) -> None:
    whole = call._operands[0].type
    part = call._operands[1].type if name.endswith("insert") else call.type
    index, length = number_at(call, call._argument_count - 1), abs(lanes_of(part))
    if whole.scalar is not part.scalar:
        checker.fail(f"{part} cannot be a part of {whole}")
    elif index % length:
        checker.fail(
            f"the index must be a multiple of {length}", when=spans.CHECKS_SUBVECTOR_INDICES
        )
    elif lanes_of(whole) * lanes_of(part) > 0 and index + length > abs(lanes_of(whole)):
        checker.fail(
            f"{part} at {index} runs over the end of {whole}", when=spans.CHECKS_SUBVECTOR_INDICES
        )


def _splice(checker: Checker, call: Call, name: str) -> None:
    index, length = call._operands[2], abs(lanes_of(call.type))
    bounds = checker.body.function.attributes.function.vscale_range
    if bounds is not None:
        length *= bounds[0]
    if isinstance(index, ConstantInt) and not -length <= index.value < length:
        checker.fail(
            f"the index must be from {-length} to {length - 1}", when=spans.CHECKS_SPLICE_INDICES
        )


def _matrix(checker: Checker, call: Call, name: str) -> None:
    operation, last = _last_word(name), call._argument_count - 1
    first = call._operands[0].type
    matrix = first if operation == "store" else call.type
    rows = number_at(call, last - (2 if operation == "multiply" else 1))
    columns = number_at(call, last)
    if address_space(matrix) >= 0 or lanes_of(matrix) != rows * columns:
        checker.fail(
            f"{matrix} is not {rows} by {columns} numbers", when=spans.CHECKS_MATRIX_RESULTS
        )
    if operation == "multiply":
        second, inner = call._operands[1].type, number_at(call, 3)
        if first.scalar is not matrix.scalar or second.scalar is not matrix.scalar:
            checker.fail(
                "the matrices must have one type of element", when=spans.CHECKS_MATRIX_RESULTS
            )
        elif lanes_of(first) != rows * inner or lanes_of(second) != inner * columns:
            checker.fail(
                "the operands do not have the stated shapes", when=spans.CHECKS_MATRIX_OPERANDS
            )
    elif operation != "transpose":
        stride = call._operands[last - 3]
        if isinstance(stride, ConstantInt) and stride.unsigned < rows:
            checker.fail("the stride is less than the number of rows")


_CONSTRAINED: Final = (
    "fadd,fsub,fmul,fdiv,frem,fma,fmuladd,fcmp,fcmps,sqrt,pow,powi,ldexp,exp,exp2,log,log2,log10,"
    "sin,cos,tan,asin,acos,atan,atan2,sinh,cosh,tanh,rint,nearbyint,ceil,floor,round,roundeven,"
    "trunc,maxnum,minnum,maximum,minimum,lrint,llrint,lround,llround," + _CASTS
)

RULES: Final[dict[str, Callable[[Checker, Call, str], None]]] = {
    "bswap": _byte_swap,
    "{s,u}{mul,div}.fix{,.sat}": _fixed_point,
    "scmp ucmp": _three_way_comparison,
    "{,vp.}is.fpclass": _float_classes,
    "fptrunc.round": _rounded_truncation,
    "{l,ll}{rint,round} vp.{trunc,zext,sext,ptrtoint,inttoptr,lrint,llrint}": _conversion,
    "vp.{" + _CASTS + "}": _conversion,
    "experimental.constrained.{" + _CONSTRAINED + "}": _constrained,
    "vp.icmp vp.fcmp": _comparison,
    "ptrmask": _pointer_mask,
    "convert.{to,from}.arbitrary.fp": _small_float,
    "masked.{load,store,gather,scatter}": _masked_access,
    "get.active.lane.mask": _lane_mask,
    "experimental.get.vector.length": _vector_length,
    "{,experimental.}stepvector": _step_vector,
    "{,experimental.}vector.{insert,extract}": _subvector,
    "{,experimental.}vector.splice": _splice,
    "vector.reduce.{add,mul,and,or,xor,smax,smin,umax,umin,fadd,fmul,fmax,fmin}": _reduction,
    "matrix.{multiply,transpose,column.major.load,column.major.store}": _matrix,
}
