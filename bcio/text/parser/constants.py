"""Constants, and references to globals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, cast

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantByte,
    ConstantData,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantPoison,
    ConstantUndef,
)
from bcio.ir.flags import NO_FLAGS
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue
from bcio.ir.operand_rules import check_sized, opcodes_of
from bcio.ir.type_rules import result_of
from bcio.ir.types import (
    ArrayType,
    ByteType,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    StructType,
    Type,
    VectorType,
)
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.kinds import InstructionKind
from bcio.releases.generated import spans
from bcio.text.parser import folding, literals, sizes
from bcio.text.parser.errors import shown
from bcio.text.parser.flags import parse_flags
from bcio.text.parser.float_literals import parse_float
from bcio.text.parser.state import U32, BlockReference, Parser
from bcio.text.parser.tokens import LOCAL, METADATA
from bcio.text.parser.types import parse_leading_type, parse_type

_CLOSERS: Final = {"[": "]", "{": "}", "<": ">"}
_NOT_VALUES: Final = ("void", "label", "metadata", "function")


def parse_typed_constant(p: Parser) -> Constant:
    return parse_constant(p, parse_type(p))


def parse_constant(p: Parser, type: Type) -> Constant:
    start = p.at
    token = p.tokens[start]
    known = token.value
    if known is not None and known._type is type and token.first != LOCAL:
        p.at += 1
        return cast(Constant, known)
    text = token.text
    found: Constant | None
    if token.number >= 0 and not token.has_sigil and isinstance(type, IntegerType):
        p.at += 1
        found = _integer(p, type, token.number)
    elif (found := p.globals.get(text)) is not None:
        p.at += 1
    else:
        p.descend()
        try:
            found = _aggregate(p, type) if text in _CLOSERS else _other_constant(p, type, text)
        except IRError as error:
            raise p.error(str(error), start) from None
        p.depth -= 1
    if found._type is not type:
        raise p.error(f"{shown(text)} has type {found._type}, not {type}", start)
    if p.at == start + 1:
        token.value = found
    return found


def parse_common_constant(p: Parser, type: Type) -> Constant:
    """One that is likely to come again, as the operands of instructions do."""
    start, known = p.at, p.phrases.kind(type)
    phrase = p.phrases.longest(known, start)
    if phrase.length:
        p.at = start + phrase.length
        return cast(Constant, phrase.meaning)
    found = parse_constant(p, type)
    p.phrases.learn(known, start, p.at, found)
    return found


def is_expression(token: str) -> bool:
    """Whether the token begins a constant that shows its own type."""
    return token in _EXPRESSIONS


def parse_expression(p: Parser) -> Constant:
    opcode = p.peek()
    word = keywords.EXPRESSIONS.by_name.get(opcode)
    if word is not None and not word.has(p.release):
        p.require(word, f"`{opcode}` as a constant", p.at)
    p.at += 1
    kind = INSTRUCTIONS.get(opcode)
    return _SYMBOLIC[opcode](p, opcode) if kind is None else _FORMS[kind.form](p, kind)


def parse_global(p: Parser) -> GlobalValue:
    token = p.peek()
    if not token.startswith("@"):
        raise p.expected("the name of a global")
    found = p.globals.get(p.key(token))
    if found is None:
        raise p.error(f"{shown(token)} is not defined")
    p.globals[token] = found
    p.at += 1
    return found


def parse_indices(p: Parser) -> tuple[int, ...]:
    """Those of `extractvalue` and `insertvalue`."""
    p.expect(",")
    indices = [p.integer(0, U32)]
    while p.peek() == "," and p.tokens[p.at + 1].first != METADATA:
        p.at += 1
        indices.append(p.integer(0, U32))
    return tuple(indices)


def parse_predicate(p: Parser, kind: InstructionKind) -> str:
    table = keywords.FLOAT_PREDICATE if "float" in kind.takes else keywords.INTEGER_PREDICATE
    if p.peek() not in table.by_name:
        raise p.expected(f"a predicate of `{kind.name}`")
    return p.take()


def _other_constant(p: Parser, type: Type, token: str) -> Constant:
    if token.startswith("@"):
        return parse_global(p)
    if token in _EXPRESSIONS:
        return parse_expression(p)
    if type.kind in _NOT_VALUES:
        raise IRError(f"there are no constants of type {type}")
    read = _WORDS.get(token)
    if read is not None:
        p.at += 1
        return read(p, type, token)
    if isinstance(type, (IntegerType, ByteType)) and literals.is_integer(token):
        p.at += 1
        return _integer(p, type, literals.integer_value(token, type.width))
    if isinstance(type, FloatType):
        return ConstantFloat.from_bits(type, parse_float(p, type))
    raise p.expected_constant(type)


def _integer(p: Parser, type: IntegerType | ByteType, number: int) -> Constant:
    if number >> type.width and number >> (type.width - 1) != -1:
        token = shown(p.tokens[p.at - 1].text)
        p.warn(f"{token} does not fit {type}, and is cut down to its low bits as LLVM does")
    if isinstance(type, IntegerType):
        return ConstantInt.get(type, number)
    return ConstantByte.get(type, number)


def _aggregate(p: Parser, type: Type) -> Constant:
    opener = p.take()
    is_packed = opener == "<" and p.accept("{")
    if isinstance(type, StructType):
        fits = is_packed if type.is_packed else opener == "{"
    else:
        fits = not is_packed and type.kind == ("array" if opener == "[" else "vector")
    if not fits or (opener == "{" and not isinstance(type, StructType)):
        raise IRError(f"this is not a constant of type {type}")
    closer = "}" if is_packed else _CLOSERS[opener]
    elements: list[Value] = []
    has_more = not p.accept(closer)
    while has_more:
        elements.append(parse_constant(p, parse_type(p)))
        has_more = p.has_more(closer)
    if is_packed:
        p.expect(">")
    made = ConstantAggregate.get(type, elements)
    if opener != "[" or elements:
        return made
    # LLVM takes `[]` for no value in particular.
    return (
        ConstantUndef.get(type)
        if spans.UNDEF_EMPTY_ARRAYS.has(p.release)
        else ConstantPoison.get(type)
    )


def _truth(p: Parser, type: Type, word: str) -> Constant:
    return ConstantInt.get(p.context.i1, int(word == "true"))


def _null(p: Parser, type: Type, word: str) -> Constant:
    if type.kind != ("pointer" if word == "null" else "token"):
        raise IRError(f"`{word}` is not a value of type {type}")
    return Constant.null(type)


def _filler(p: Parser, type: Type, word: str) -> Constant:
    if word == "poison":
        p.require(spans.POISON, "`poison`", p.at - 1)
        return ConstantPoison.get(type)
    if word == "undef":
        return ConstantUndef.get(type)
    sizes.check_has_zero(p, type)
    return Constant.null(type)


def _string(p: Parser, type: Type, word: str) -> Constant:
    data = literals.unescaped_bytes(p.quoted(), 1)
    if isinstance(type, ArrayType) and isinstance(type.element, ByteType):
        return ConstantData.get(ArrayType.get(ByteType.get(p.context, 8), len(data)), data)
    return ConstantData.string(p.context, data)


def _splat(p: Parser, type: Type, word: str) -> Constant:
    element = _operands(p, 1)[0]
    if not isinstance(type, VectorType) or element._type is not type.element:
        raise IRError(f"a splat of {element._type} cannot have type {type}")
    if element.is_null:
        return Constant.null(type)
    if isinstance(element, (ConstantUndef, ConstantPoison)):
        return _filler(p, type, "undef" if isinstance(element, ConstantUndef) else "poison")
    if type.is_scalable:
        context = p.context
        blank = ConstantPoison.get(type) if p.release.has_poison else ConstantUndef.get(type)
        first = ConstantExpr.get(
            "insertelement", type, [blank, element, Constant.null(context.i64)]
        )
        mask = Constant.null(type.of(context.i32))
        return ConstantExpr.get("shufflevector", type, [first, blank, mask])
    made = p.splats.get((type, element))
    if made is None:
        p.allow_elements(type.count)
        made = p.splats[type, element] = ConstantAggregate.get(type, [element] * type.count)
    return made


def _operands(p: Parser, least: int, most: int = 0) -> list[Constant]:
    p.expect("(")
    operands = [parse_constant(p, parse_type(p))]
    while len(operands) < least or (len(operands) < most and p.peek() == ","):
        p.expect(",")
        operands.append(parse_constant(p, parse_type(p)))
    p.expect(")")
    return operands


def _cast(p: Parser, kind: InstructionKind) -> Constant:
    p.expect("(")
    value = parse_constant(p, parse_type(p))
    p.expect("to")
    type = parse_type(p)
    p.expect(")")
    return folding.cast(kind.name, value, result_of(kind, (value,), type))


def _binary(p: Parser, kind: InstructionKind) -> Constant:
    # The record of a constant has no room for fast-math flags.
    flags = NO_FLAGS if "float" in kind.takes else parse_flags(p, kind)
    lhs, rhs = _operands(p, 2)
    result_of(kind, (lhs, rhs), p.context.void)
    return folding.binary(kind.name, lhs, rhs, flags)


def _plain(p: Parser, kind: InstructionKind) -> Constant:
    predicate = parse_predicate(p, kind) if kind.form == "compare" else ""
    operands: tuple[Value, ...] = tuple(_operands(p, kind.least_operands))
    type = result_of(kind, operands, p.context.void)
    return ConstantExpr.get(kind.name, type, operands, NO_FLAGS, predicate)


def _member(p: Parser, kind: InstructionKind) -> Constant:
    p.require(spans.CONSTANT_MEMBER_ACCESS, f"`{kind.name}` as a constant", p.at - 1)
    p.expect("(")
    operands = [parse_typed_constant(p)]
    while len(operands) < kind.least_operands:
        p.expect(",")
        operands.append(parse_typed_constant(p))
    indices = parse_indices(p)
    p.expect(")")
    result_of(kind, tuple(operands), p.context.void, indices)
    if len(operands) == 1:
        return folding.extract_value(operands[0], indices)
    return folding.insert_value(p, operands[0], operands[1], indices)


def _address(p: Parser, kind: InstructionKind) -> Constant:
    flags = parse_flags(p, kind)
    offsets = (
        _offset_range(p)
        if p.accept_feature("inrange", spans.INRANGE_OFFSETS, "`inrange` with offsets")
        else []
    )
    p.expect("(")
    source_type = parse_leading_type(p, kind.name)
    operands: list[Value] = [parse_constant(p, parse_type(p))]
    in_range: tuple[int, ...] = ()
    while p.has_more(")"):
        if not in_range and p.accept_feature(
            "inrange", spans.INRANGE_INDICES, "`inrange` on an index"
        ):
            in_range = (len(operands) - 1,)
        operands.append(parse_constant(p, parse_type(p)))
    if len(operands) > 1:
        check_sized(kind.name, source_type)
    type = result_of(kind, tuple(operands), source_type)
    if offsets:
        pointer = type.scalar
        assert isinstance(pointer, PointerType)
        width = p.module.layout.index_bits(pointer.address_space)
        if not 0 < width <= 64 or not -1 << (width - 1) <= offsets[0] < offsets[1] < 1 << width - 1:
            raise IRError("`inrange` needs a start below its end, and both must fit an index")
        in_range = (offsets[0], offsets[1], width)
    return ConstantExpr.get(kind.name, type, operands, flags, "", source_type, in_range)


def _offset_range(p: Parser) -> list[int]:
    p.expect("(")
    start = p.integer(-1 << 63, (1 << 63) - 1)
    p.expect(",")
    end = p.integer(-1 << 63, (1 << 63) - 1)
    p.expect(")")
    return [start, end]


def _wrapped_global(p: Parser, opcode: str) -> Constant:
    value = parse_global(p)
    if opcode == "dso_local_equivalent" and not isinstance(value.value_type, FunctionType):
        raise IRError("`dso_local_equivalent` needs a function, or an alias or ifunc for one")
    return ConstantExpr.get(opcode, value._type, [value])


def _signed_pointer(p: Parser, opcode: str) -> Constant:
    start, context = p.at - 1, p.context
    operands = _operands(p, 2, 5)
    if len(operands) == 5:
        p.require(spans.DEACTIVATION_SYMBOLS, "deactivation symbols", start)
    omitted = [Constant.null(context.i64), Constant.null(context.ptr), Constant.null(context.ptr)]
    operands += omitted[len(operands) - 2 :]
    for key, type in ((operands[1], context.i32), (operands[2], context.i64)):
        if not isinstance(key, ConstantInt) or key._type is not type:
            raise IRError("`ptrauth` needs a plain i32 as its key, and an i64 as its discriminator")
    if not all(isinstance(each._type, PointerType) for each in [operands[0], *operands[3:]]):
        raise IRError("the other operands of `ptrauth` must be pointers")
    return ConstantExpr.get(opcode, operands[0]._type, operands)


def _block_address(p: Parser, opcode: str) -> Constant:
    p.expect("(")
    function = parse_global(p)
    if not isinstance(function, Function):
        raise p.error("`blockaddress` needs a function", p.at - 1)
    p.expect(",")
    block = parse_block_of(p, function)
    p.expect(")")
    return BlockAddress._of(function, block)


def parse_block_of(p: Parser, function: Function) -> BasicBlock:
    """A block that is named from outside the flow of its function."""
    token = p.peek()
    if not token.startswith("%"):
        raise p.expected("the name of a block")
    key = p.key(token)
    known = p.blocks.get(function)
    if known is not None and key in known:
        block = known[key]
    elif known is None or function in p.promised_blocks:
        promised = p.promised_blocks.setdefault(function, {})
        block = promised.setdefault(key, BlockReference(BasicBlock(p.context), p.at)).block
    else:
        raise p.error(f"the function has no block {shown(token)}")
    p.at += 1
    return block


_WORDS: Final[dict[str, Callable[[Parser, Type, str], Constant]]] = {
    **dict.fromkeys(["true", "false"], _truth),
    **dict.fromkeys(["null", "none"], _null),
    **dict.fromkeys(["undef", "poison", "zeroinitializer"], _filler),
    "c": _string,
    "splat": _splat,
}
#: The expressions that an instruction computes too, by its form.
_FORMS: Final[dict[str, Callable[[Parser, InstructionKind], Constant]]] = {
    **dict.fromkeys(["unary", "compare", "plain", "shuffle"], _plain),
    "cast": _cast,
    "binary": _binary,
    "member": _member,
    "address": _address,
}
_SYMBOLIC: Final[dict[str, Callable[[Parser, str], Constant]]] = {
    **dict.fromkeys(["dso_local_equivalent", "no_cfi"], _wrapped_global),
    "ptrauth": _signed_pointer,
    "blockaddress": _block_address,
}
# A member is worked out at once, so the table has no such constants.
_EXPRESSIONS: Final = opcodes_of("member").union(
    _SYMBOLIC, INSTRUCTIONS.keys() & keywords.EXPRESSIONS.by_name.keys()
)
