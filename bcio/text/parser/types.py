"""Types, and the definitions of named ones."""

from __future__ import annotations

import re
from typing import Final, cast

from bcio.errors import IRError
from bcio.ir.layout_rules import named_address_spaces
from bcio.ir.types import (
    ArrayType,
    ByteType,
    FunctionType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)
from bcio.records.values import PLAIN_TYPES, TYPE_SPANS
from bcio.releases.generated import spans
from bcio.text.parser import literals
from bcio.text.parser.errors import shown
from bcio.text.parser.state import U32, U64, Parser

_NUMBER_TYPE: Final = re.compile(r"([ib])([0-9]{1,20})")
_COUNT_WITH_X: Final = re.compile(r"([0-9]{1,20})x")
_PLAIN_NAMES: Final = frozenset(PLAIN_TYPES.values())
_MAX_ADDRESS_SPACE: Final = (1 << 24) - 1
#: For the target types that LLVM knows: how many types and integers they take.
_TARGET_PARAMETERS: Final = {
    "aarch64.svcount": (0, 0),
    "riscv.vector.tuple": (1, 1),
    "amdgcn.named.barrier": (0, 1),
}


def parse_type(p: Parser) -> Type:
    """Any type but `void`."""
    start = p.at
    type = parse_result_type(p)
    if type is p.context.void:
        raise p.error("only the result of a function can be void", start)
    return type


def parse_result_type(p: Parser) -> Type:
    start = p.at
    token = p.tokens[start]
    type = token.type
    if type is not None and not p.tokens[start + 1].is_type_suffix:
        p.at = start + 1
        return type
    phrase = p.phrases.longest(p.type_phrases, start)
    if phrase.length and not p.tokens[start + phrase.length].is_type_suffix:
        p.at = start + phrase.length
        return cast(Type, phrase.meaning)
    type = _read_type(p)
    if p.at == start + 1:
        token.type = type
    else:
        p.phrases.learn(p.type_phrases, start, p.at, type)
    return type


def _read_type(p: Parser) -> Type:
    start = p.at
    p.descend()
    try:
        type = _with_suffixes(p, _base_type(p))
    except IRError as error:
        raise p.error(str(error), start) from None
    p.depth -= 1
    return type


def parse_leading_type(p: Parser, opcode: str) -> Type:
    """The type and the comma that stand before the pointer of a `load` or a GEP."""
    type = parse_type(p)
    if not p.accept(","):
        if p.tokens[p.at - 1].text == "*":
            raise p.ancient_syntax(f"`{opcode}` with no type before its pointer")
        raise p.expected("`,`")
    return type


def parse_address_space(p: Parser) -> int:
    """What follows `addrspace`."""
    p.expect("(")
    if p.peek().startswith('"'):
        layout = p.module.layout
        named = {
            "A": layout.alloca_address_space,
            "G": layout.global_address_space,
            "P": layout.program_address_space,
        }
        named.update(named_address_spaces(p.module.data_layout))
        space = named.get(p.string(), -1)
        if space < 0:
            known = ", ".join([f'"{name}"' for name in named])
            raise p.error(f"an address space is a number, or one of {known}", p.at - 1)
    else:
        space = p.integer(0, _MAX_ADDRESS_SPACE)
    p.expect(")")
    return space


def parse_code_address_space(p: Parser) -> int:
    """That of a function or a callee, which need not be stated."""
    if not p.accept("addrspace"):
        return p.code_address_space
    p.require(spans.FUNCTION_ADDRESS_SPACES, "address spaces for code", p.at - 1)
    return parse_address_space(p)


def define_types(p: Parser, starts: list[int]) -> list[int]:
    """Read each `%name = type ...`, and give the places where they end."""
    structs: dict[int, StructType] = {}
    seen: set[str] = set()
    for start in starts:
        p.statement = start
        key = p.key(p.tokens[start].text)
        if key in seen:
            raise p.error(f"the type {literals.spelled(key)} is defined twice", start)
        seen.add(key)
        first = p.tokens[start + 3].text
        if first in ("opaque", "{") or (first == "<" and p.tokens[start + 4].text == "{"):
            structs[start] = p.types[key] = StructType.create(p.context, literals.name_in(key))
    ends = []
    for start in starts:
        p.statement, p.at = start, start + 3
        struct = structs.get(start)
        if struct is None:
            # Another name for a type. It leaves no trace, and only later lines can use it.
            p.types[p.key(p.tokens[start].text)] = parse_type(p)
        elif not p.accept("opaque"):
            is_packed = p.accept("<")
            struct._set_body(_members(p, is_packed), is_packed)
        ends.append(p.at)
    return ends


def _base_type(p: Parser) -> Type:
    token = p.peek()
    if token == "ptr":
        p.require(spans.OPAQUE_POINTERS_BY_DEFAULT, "`ptr`", p.at)
        p.at += 1
        space = parse_address_space(p) if p.accept("addrspace") else 0
        if p.peek() == "*":
            raise p.error("`ptr*` is no type: write `ptr`")
        return PointerType.opaque(p.context, space)
    if token == "{":
        return StructType.get(p.context, _members(p, False))
    if p.accept("<"):
        return StructType.get(p.context, _members(p, True), True) if p.peek() == "{" else _vector(p)
    if p.accept("["):
        count = _count(p, U64)
        element = parse_type(p)
        p.expect("]")
        if element.kind == "x86_amx":
            raise IRError("an array cannot hold x86_amx")
        return ArrayType.get(element, count)
    if p.accept_feature("target", spans.TARGET_TYPES, "`target` types"):
        return _target_type(p)
    found = p.types.get(token)
    if found is None:
        found = p.types[token] = _one_word(p, token)
    p.at += 1
    return found


def _one_word(p: Parser, token: str) -> Type:
    if token.startswith("%"):
        named = p.types.get(p.key(token))
        if named is None:
            raise p.error(f"the type {shown(token)} is not defined")
        return named
    number = _NUMBER_TYPE.fullmatch(token)
    if number is not None:
        if number[1] == "i":
            return IntegerType.get(p.context, int(number[2]))
        p.require(spans.BYTES, "byte types", p.at)
        return ByteType.get(p.context, int(number[2]))
    if token not in _PLAIN_NAMES:
        raise p.expected("a type")
    p.require(TYPE_SPANS.get(token, spans.ALWAYS), f"`{token}`", p.at)
    plain: Type = getattr(p.context, token)
    return plain


def _with_suffixes(p: Parser, type: Type) -> Type:
    while p.tokens[p.at].is_type_suffix:
        if p.accept("("):
            type = _function_type(p, type)
            continue
        space = parse_address_space(p) if p.accept("addrspace") else 0
        p.expect("*")
        if type.kind in ("void", "label", "metadata", "token", "x86_amx"):
            raise IRError(f"nothing can point to {type}")
        type = p.module.pointer_to(type, space)
    return type


def _function_type(p: Parser, result: Type) -> Type:
    parameters = []
    is_vararg = False
    has_more = not p.accept(")")
    while has_more:
        is_vararg = p.accept("...")
        if is_vararg:
            p.expect(")")
            break
        parameters.append(parse_type(p))
        has_more = p.has_more(")")
    return function_type(result, parameters, is_vararg)


def function_type(result: Type, parameters: list[Type], is_vararg: bool) -> FunctionType:
    if result.kind == "metadata":
        raise IRError("a function cannot return metadata")
    return FunctionType.get(result, parameters, is_vararg)


def _members(p: Parser, is_packed: bool) -> list[Type]:
    p.expect("{")
    members = []
    has_more = not p.accept("}")
    while has_more:
        members.append(parse_type(p))
        has_more = p.has_more("}")
    if is_packed:
        p.expect(">")
    return members


def _count(p: Parser, greatest: int) -> int:
    """A number and its `x`, which the lexer takes for one word if no space parts them."""
    joined = _COUNT_WITH_X.fullmatch(p.peek())
    if joined is not None:
        p.at += 1
        return int(joined[1])
    count = p.integer(0, greatest)
    p.expect("x")
    return count


def _vector(p: Parser) -> Type:
    is_scalable = p.accept_feature("vscale", spans.SCALABLE_VECTORS, "`vscale`")
    if is_scalable:
        p.expect("x")
    count = _count(p, U32)
    element = parse_type(p)
    p.expect(">")
    return VectorType.get(element, count, is_scalable)


def _target_type(p: Parser) -> Type:
    p.expect("(")
    name = p.string()
    types: list[Type] = []
    integers: list[int] = []
    while p.has_more(")"):
        if integers or literals.is_integer(p.peek()):
            integers.append(p.integer(0, U32))
        else:
            types.append(parse_result_type(p))
    known = _TARGET_PARAMETERS.get(name)
    is_odd = known is not None and known != (len(types), len(integers))
    if known is not None and is_odd and not spans.FREE_TARGET_TYPES.has(p.release):
        raise IRError(f"the target type {name} takes {known[0]} types and {known[1]} integers")
    return TargetType.get(p.context, name, types, integers)
