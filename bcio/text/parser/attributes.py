"""Attributes, their groups, and calling conventions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, cast

from bcio.ir.attribute_values import (
    ACCESSES,
    ALL_BYTES,
    ALLOC_KINDS,
    CAPTURE_COMPONENTS,
    DENORMAL_MODES,
    FLOAT_CLASSES,
    DenormalModes,
    IntegerRange,
    MemoryEffects,
)
from bcio.ir.attributes import Attribute, AttributeSet
from bcio.ir.types import IntegerType
from bcio.records.generated import keywords
from bcio.records.generated.attributes import BY_NAME
from bcio.records.kinds import AttributeKind
from bcio.records.runtime import sign_extend
from bcio.records.values import decode_convention
from bcio.releases import FOREVER, Span
from bcio.releases.generated import spans
from bcio.text.parser import literals
from bcio.text.parser.old_attributes import OLD_MEMORY, with_memory_upgraded
from bcio.text.parser.state import U32, U64, Parser
from bcio.text.parser.types import parse_type

#: Where attributes stand. The first three are the letters of `AttributeKind.positions`.
FUNCTION: Final = "f"
PARAMETER: Final = "p"
RESULT: Final = "r"
_GROUP: Final = "g"

_POSITION_NAMES: Final = {FUNCTION: "a function", PARAMETER: "a parameter", RESULT: "a result"}
_TARGET_MEMORY: Final = ("target_mem0", "target_mem1")
_LATER_MEMORY: Final = {
    "errnomem": spans.ERRNO_MEMORY,
    **dict.fromkeys(_TARGET_MEMORY, spans.TARGET_MEMORY),
}
_UNWIND_TABLES: Final = {"sync": 1, "async": 2}
#: What the bare keyword means, in the releases where the attribute has a value.
_IMPLIED_VALUES: Final = {"uwtable": _UNWIND_TABLES["async"], "dead_on_return": ALL_BYTES}
_MAX_CONVENTION: Final = 1023


def parse_attributes(p: Parser, position: str) -> AttributeSet:
    """As many as come next, which may be none."""
    start = p.at
    if not p.tokens[start].begins_attribute:
        return p.context.empty_attribute_set
    known = p.phrases.kind(position)
    phrase = p.phrases.longest(known, start)
    following = p.tokens[start + phrase.length]
    if not following.begins_attribute and following.text != "(" and following.text != "=":
        p.at = start + phrase.length
        return cast(AttributeSet, phrase.meaning)
    groups: list[str] = []
    found = _attribute_run(p, position, groups)
    # As in LLVM, a group overrides what is written beside it.
    for group in dict.fromkeys(groups):
        found += _group(p, group)
    made = AttributeSet.get(p.context, found)
    if position == FUNCTION:
        made = with_memory_upgraded(p, made, start)
    p.phrases.learn(known, start, p.at, made)
    return made


def define_group(p: Parser) -> None:
    p.expect("attributes")
    token = p.peek()
    if not _is_group(token):
        raise p.expected("the number of a group, such as `#0`")
    p.at += 1
    p.expect("=")
    p.expect("{")
    found = _attribute_run(p, _GROUP, [])
    if not found or p.peek() != "}":
        raise p.expected("an attribute")
    p.at += 1
    key = p.key(token)
    if key in p.attribute_groups:
        p.warn(f"the attribute group {key} is defined twice; as in LLVM, the last counts")
    p.attribute_groups[key] = found


def parse_convention(p: Parser) -> str:
    if p.tokens[p.at].type is not None or p.tokens[p.at].begins_attribute:
        return "ccc"
    token = p.peek()
    if token in keywords.CALLING_CONVENTION.by_name:
        word = keywords.CALLING_CONVENTION.by_name[p.optional_keyword(keywords.CALLING_CONVENTION)]
        return decode_convention(word.code)
    if p.accept("cc"):
        return decode_convention(p.integer(0, _MAX_CONVENTION))
    if token.startswith("cc") and literals.is_digits(token[2:]):
        number = literals.integer_value(token[2:], 64)
        if number > _MAX_CONVENTION:
            raise p.error(f"calling conventions have numbers up to {_MAX_CONVENTION}")
        p.at += 1
        return decode_convention(number)
    return _vector_length_convention(p) if token == "riscv_vls_cc" else "ccc"


def _vector_length_convention(p: Parser) -> str:
    start, length = p.at, 128
    p.at += 1
    if p.accept("("):
        length = p.integer(0, U32)
        p.expect(")")
    word = keywords.CALLING_CONVENTION.by_name.get(f"riscv_vls_cc({length})")
    if word is None:
        raise p.error("the vector length must be a power of two from 32 to 65536", start)
    p.require(word, "calling convention `riscv_vls_cc`", start)
    return word.name


def _is_group(token: str) -> bool:
    return token.startswith("#") and literals.is_digits(token[1:])


def _group(p: Parser, key: str) -> list[Attribute]:
    if key not in p.attribute_groups:
        # LLVM allows it, and excerpts from larger files rely on that.
        p.warn(f"the attribute group {key} is not defined, and counts as empty")
    return p.attribute_groups.get(key, [])


def _attribute_run(p: Parser, position: str, groups: list[str]) -> list[Attribute]:
    """The attributes that are spelled out. The groups among them are added to `groups`."""
    found: list[Attribute] = []
    while True:
        token = p.peek()
        kind = BY_NAME.get(token)
        if kind is not None:
            found.append(_keyword_attribute(p, kind, position))
        elif token.startswith('"') and token.endswith('"'):
            name = p.string()
            found.append(Attribute.string(p.context, name, p.string() if p.accept("=") else ""))
        elif position == FUNCTION and _is_group(token):
            groups.append(p.key(p.take()))
        else:
            return found


def _keyword_attribute(p: Parser, kind: AttributeKind, position: str) -> Attribute:
    start, name = p.at, kind.name
    p.at += 1
    place = FUNCTION if position == _GROUP else position
    if name == "elementtype" and place == RESULT:
        p.require(spans.RESULTS_WITH_ELEMENT_TYPES, "`elementtype` on a result", start)
    # A function's alignment may be given among its attributes.
    elif place not in kind.positions and not (name == "align" and place == FUNCTION):
        raise p.error(f"the attribute `{name}` does not apply to {_POSITION_NAMES[place]}", start)
    if not kind.since <= p.version <= kind.until:
        if name == "nocapture" and p.is_outdated(kind, "attribute `nocapture`", start):
            return Attribute.get(p.context, "captures", 0)
        if name not in OLD_MEMORY or p.version < kind.since:
            p.require(kind, f"attribute `{name}`", start)
    if kind.form == "enum":
        found = p.bare_attributes.get(name)
        if found is None:
            found = p.bare_attributes[name] = Attribute.get(p.context, name)
        return found
    if name == "align" or name == "alignstack":
        return Attribute.get(p.context, name, _alignment(p, position))
    if kind.valued_since > kind.since and not _has_value(p, kind, start):
        implied = _IMPLIED_VALUES.get(name) if p.version >= kind.valued_since else None
        return Attribute.get(p.context, name, implied)
    p.expect("(")
    value: object = parse_type(p) if kind.form == "type" else _VALUES[name](p)
    p.expect(")")
    return Attribute._with_code(p.context, kind.code, value)


def _has_value(p: Parser, kind: AttributeKind, start: int) -> bool:
    """For an attribute that was once a bare keyword."""
    if p.peek() == "(":
        p.require(Span(kind.valued_since, FOREVER), f"`{kind.name}` with an argument", start)
        return True
    if kind.form == "type":
        # `byval` got its type in LLVM 9, and could go without for as long as `sret` had none.
        needed_since = max(kind.valued_since, BY_NAME["sret"].valued_since)
        p.require(Span(kind.since, needed_since - 1), f"`{kind.name}` without a type", start)
    return False


def _alignment(p: Parser, position: str) -> int:
    is_enclosed = not (position == _GROUP and p.accept("=")) and p.accept("(")
    number = p.alignment()
    if is_enclosed:
        p.expect(")")
    return number


def _byte_count(p: Parser) -> int:
    return p.integer(1, U64)


def _choice(p: Parser, table: dict[str, int]) -> int:
    found = table.get(p.peek())
    if found is None:
        raise p.expected("one of " + ", ".join(table))
    p.at += 1
    return found


def _unwind_table(p: Parser) -> int:
    return _choice(p, _UNWIND_TABLES)


def _allocsize(p: Parser) -> int:
    size = p.integer(0, U32)
    count = p.integer(0, U32 - 1) if p.accept(",") else U32
    if count == size:
        raise p.error("the two arguments of `allocsize` must differ", p.at - 1)
    return size << 32 | count


def _vscale_range(p: Parser) -> int:
    least = p.integer(0, U32)
    return least << 32 | (p.integer(0, U32) if p.accept(",") else least)


def _allockind(p: Parser) -> int:
    bits = 0
    for word in p.string().split(","):
        if word not in ALLOC_KINDS:
            raise p.error("the kinds of allocation are " + ", ".join(ALLOC_KINDS), p.at - 1)
        bits |= ALLOC_KINDS[word]
    return bits


def _nofpclass(p: Parser) -> int:
    if literals.is_integer(p.peek()):
        return p.integer(1, FLOAT_CLASSES["all"])
    bits = _choice(p, FLOAT_CLASSES)
    while p.peek() != ")":
        bits |= _choice(p, FLOAT_CLASSES)
    return bits


def _memory(p: Parser) -> int:
    accesses = {access: bits for bits, access in enumerate(ACCESSES)}
    kinds = MemoryEffects._fields
    stated: dict[str, int] = {}
    default, is_apart = 0, False
    while True:
        start, kind = p.at, p.peek().removesuffix(":")
        if kind in kinds and kind != "other" and p.accept_label(kind):
            p.require(_LATER_MEMORY.get(kind, spans.ALWAYS), f"`{kind}`", start)
            stated[kind] = _choice(p, accesses)
            is_apart = is_apart or kind in _TARGET_MEMORY
        elif p.accept_label("target_mem"):
            p.prefer(spans.TARGET_MEMORY_AS_ONE, "`target_mem`", start)
            p.require(spans.TARGET_MEMORY, "`target_mem`", start)
            if is_apart:
                raise p.error("`target_mem` must come before the kinds that it stands for", start)
            stated.update(dict.fromkeys(_TARGET_MEMORY, _choice(p, accesses)))
        else:
            default = _choice(p, accesses)
            if stated:
                raise p.error("the access to all other memory must come first", start)
        if not p.accept(","):
            return sum([stated.get(each, default) << 2 * at for at, each in enumerate(kinds)])


def _denormal_fpenv(p: Parser) -> int:
    general = ("ieee", "ieee")
    if not p.accept_label("float"):
        general = _denormal_modes(p)
        if not p.accept(","):
            return DenormalModes(*general, *general).to_int()
        if not p.accept_label("float"):
            raise p.expected("`float:`")
    return DenormalModes(*general, *_denormal_modes(p)).to_int()


def _denormal_modes(p: Parser) -> tuple[str, str]:
    """For results and for operands."""
    modes = {mode: at for at, mode in enumerate(DENORMAL_MODES)}
    output = _choice(p, modes)
    return DENORMAL_MODES[output], DENORMAL_MODES[_choice(p, modes) if p.accept("|") else output]


def _captures(p: Parser) -> int:
    other = _capture_components(p) if p.peek().removesuffix(":") != "ret" else 0
    result = _capture_components(p) if p.accept_label("ret") else other
    return other << 4 | result


def _capture_components(p: Parser) -> int:
    is_none = p.accept("none")
    bits = 0 if is_none else _choice(p, CAPTURE_COMPONENTS)
    while p.accept(",") and p.peek().removesuffix(":") != "ret":
        if is_none:
            raise p.error("`none` must stand alone")
        bits |= _choice(p, CAPTURE_COMPONENTS)
    return bits


def _bounds(p: Parser, width: int) -> IntegerRange:
    mask = (1 << width) - 1
    lower = p.integer(-1 << (width - 1), mask) & mask
    p.expect(",")
    upper = p.integer(-1 << (width - 1), mask) & mask
    return IntegerRange(width, sign_extend(lower, width), sign_extend(upper, width))


def _range(p: Parser) -> IntegerRange:
    start = p.at
    type = parse_type(p)
    if not isinstance(type, IntegerType):
        raise p.error("a range must have an integer type", start)
    bounds = _bounds(p, type.width)
    if bounds.lower == bounds.upper:
        if bounds.lower != 0:
            raise p.error("the ends of a range can be equal only if both are 0", start)
        p.require(spans.EMPTY_RANGES, "empty ranges", start)
    return bounds


def _initializes(p: Parser) -> tuple[IntegerRange, ...]:
    ranges: list[IntegerRange] = []
    while not ranges or p.accept(","):
        start = p.at
        p.expect("(")
        bounds = _bounds(p, 64)
        p.expect(")")
        if bounds.lower >= bounds.upper or (ranges and bounds.lower <= ranges[-1].upper):
            raise p.error("the ranges must ascend, and must neither be empty nor touch", start)
        ranges.append(bounds)
    return tuple(ranges)


#: Each reads what stands between an attribute's parentheses.
_VALUES: Final[dict[str, Callable[[Parser], object]]] = {
    "allockind": _allockind,
    "allocsize": _allocsize,
    "captures": _captures,
    "dead_on_return": _byte_count,
    "denormal_fpenv": _denormal_fpenv,
    "dereferenceable": _byte_count,
    "dereferenceable_or_null": _byte_count,
    "initializes": _initializes,
    "memory": _memory,
    "nofpclass": _nofpclass,
    "range": _range,
    "uwtable": _unwind_table,
    "vscale_range": _vscale_range,
}
