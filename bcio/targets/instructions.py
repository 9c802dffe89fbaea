"""Instructions other than calls and atomics, and the flags of all."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.constants import Constant, ConstantPoison, ConstantUndef
from bcio.ir.flags import FAST_MATH, Flags
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess
from bcio.ir.operand_rules import family_of, lanes_of, opcodes_of
from bcio.ir.result_types import member_at_index
from bcio.ir.types import ArrayType, PointerType, StructType, VectorType
from bcio.records.generated import keywords
from bcio.records.generated.attributes import BY_NAME
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.releases import OLDEST
from bcio.releases.generated import spans
from bcio.targets.atomics import convert_atomic
from bcio.targets.conversion import Conversion
from bcio.targets.machines.remainders import convert_remainder
from bcio.targets.wide_integers import check_float_conversion, convert_division

#: The rules for these see to their flags. Those of `atomicrmw` are no mere promises.
_OWN_FLAG_RULES: Final = ("fneg", "atomicrmw")
_FLAGS: Final = keywords.FLAGS


def state_alignments(conversion: Conversion) -> None:
    """Spell out the alignments that the source's data layout implies, if the target needs them."""
    if not conversion.gains(spans.STATED_ALIGNMENTS):
        return
    for instruction in conversion.instructions():
        state_alignment(conversion, instruction)


def state_alignment(conversion: Conversion, instruction: Instruction) -> None:
    layout = conversion.module.layout
    if isinstance(instruction, Alloca) and not instruction.alignment:
        instruction.alignment = layout.preferred_alignment(instruction.allocated_type)
    elif isinstance(instruction, MemoryAccess) and instruction.opcode in ("load", "store"):
        type = instruction.accessed_type
        instruction.alignment = instruction.alignment or layout.abi_alignment(type)


def convert_instructions(conversion: Conversion) -> None:
    for function in conversion.visit(conversion.module.functions):
        # Backwards, so that splitting a block for an atomic loop never moves the same code twice.
        for instruction in reversed(function.instructions):
            if instruction.flags and instruction.opcode not in _OWN_FLAG_RULES:
                _convert_flags(conversion, instruction)
            convert = _CONVERTERS.get(instruction.opcode)
            if convert is not None:
                convert(conversion, instruction)


def available_flags(conversion: Conversion, opcode: str, flags: Flags) -> Flags:
    """A flag only promises something, so code means the same without it."""
    table = _FLAGS.get(opcode)
    if table is None or not flags:
        return flags
    missing = [name for name in flags if conversion.lacks(table.by_name[name])]
    if not missing or (flags == FAST_MATH and "nnan" not in missing):
        return flags
    for name in missing:
        conversion.losses.add_hint(f"flag `{name}` on `{opcode}`")
    return flags.difference(missing)


def _convert_flags(conversion: Conversion, instruction: Instruction) -> None:
    instruction.flags = available_flags(conversion, instruction.opcode, instruction.flags)
    type = instruction.type
    if instruction.flags & FAST_MATH and isinstance(type, (ArrayType, StructType)):
        is_array = isinstance(type, ArrayType)
        feature = spans.FAST_MATH_ON_ARRAYS if is_array else spans.FAST_MATH_ON_STRUCTS
        if conversion.lacks(feature):
            instruction.flags -= FAST_MATH
            conversion.losses.add_hint("fast-math flags on an aggregate")


def _negation(conversion: Conversion, negation: Instruction) -> None:
    if conversion.lacks(spans.FNEG):
        # Code generators of the time knew this form, and flipped only the sign for it.
        flags = available_flags(conversion, "fsub", negation.flags)
        builder = Builder(negation, any_release=True)
        subtraction = builder.fsub(-0.0, negation.operands[0], flags=flags)
        subtraction.attachments = negation.attachments
        negation.replace_with(subtraction)


def _freeze(conversion: Conversion, freeze: Instruction) -> None:
    if not conversion.lacks(spans.FREEZE):
        return
    value = freeze.operands[0]
    # In unreachable code an instruction may be its own operand.
    if isinstance(value, (ConstantUndef, ConstantPoison)) or value is freeze:
        value = Constant.null(value.type)
    else:
        conversion.losses.add("`freeze` (its operand takes its place)")
    freeze.replace_with(value)


def _address(conversion: Conversion, cast: Instruction) -> None:
    if conversion.lacks(keywords.CAST.by_name["ptrtoaddr"]):
        cast.opcode = "ptrtoint"


def _phi(conversion: Conversion, phi: Instruction) -> None:
    if not phi.operands and conversion.lacks(spans.EMPTY_PHIS):
        phi.replace_with(ConstantUndef.get(phi.type))


def _bitcast(conversion: Conversion, cast: Instruction) -> None:
    value, type = cast.operands[0], cast.type
    is_reshaping = family_of(type) == "pointer" and lanes_of(value.type) != lanes_of(type)
    if is_reshaping and conversion.lacks(spans.CASTS_OF_ONE_POINTER_VECTORS):
        builder, is_to_vector = Builder(cast), lanes_of(type) != 0
        lane = value if is_to_vector else builder.extractelement(value, 0)
        pointer = builder.reinterpret(lane, type.scalar)
        cast.replace_with(builder.aggregate(type, [pointer]) if is_to_vector else pointer)


def _element_address(conversion: Conversion, gep: Instruction) -> None:
    assert isinstance(gep, GetElementPtr)
    if not conversion.gains(spans.CHECKS_GEP_INTO_VECTOR):
        return
    reached, layout = gep.source_type, conversion.module.layout
    for index in gep.indices[1:]:
        if isinstance(reached, VectorType) and layout.size_in_bits(reached.element) % 8:
            conversion.forbid(spans.CHECKS_GEP_INTO_VECTOR, f"`getelementptr` into `{reached}`")
        reached = member_at_index(reached, index)


def _require(conversion: Conversion, instruction: Instruction) -> None:
    conversion.require(instruction.kind, f"`{instruction.opcode}`")


def _alloca(conversion: Conversion, alloca: Instruction) -> None:
    assert isinstance(alloca, Alloca) and isinstance(alloca.type, PointerType)
    if alloca.alignment > conversion.target.max_alignment:
        conversion.require(spans.HUGE_ALIGNMENTS, f"alignment of {alloca.alignment}")
    if "swifterror" in alloca.flags:
        conversion.require(BY_NAME["swifterror"], "`swifterror`")
    if alloca.type.address_space != conversion.module.layout.alloca_address_space:
        what = "`alloca` outside the data layout's address space for it"
        conversion.require(spans.ALLOCAS_IN_ANY_ADDRESS_SPACE, what)


def _access(conversion: Conversion, access: Instruction) -> None:
    assert isinstance(access, MemoryAccess)
    if access.alignment > conversion.target.max_alignment:
        access.alignment = conversion.target.max_alignment
        conversion.losses.add_hint("alignment beyond the target's greatest")
    if access.ordering:
        convert_atomic(conversion, access)


_CONVERTERS: Final = {
    # An instruction that some release lacks is refused there, unless it has a rule below.
    **{name: _require for name, kind in INSTRUCTIONS.items() if not kind.has(OLDEST)},
    "fneg": _negation,
    "freeze": _freeze,
    "frem": convert_remainder,
    "ptrtoaddr": _address,
    "phi": _phi,
    "bitcast": _bitcast,
    "alloca": _alloca,
    "getelementptr": _element_address,
    **dict.fromkeys(["udiv", "sdiv", "urem", "srem"], convert_division),
    **dict.fromkeys(["fptoui", "fptosi", "uitofp", "sitofp"], check_float_conversion),
    **dict.fromkeys(opcodes_of("access"), _access),
}
