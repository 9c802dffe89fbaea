"""The fields of debug-info nodes, by the generated tables and the few rules that they lack."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.debug_info import DINode, new_node
from bcio.ir.limits import MAX_INTEGER_WIDTH
from bcio.ir.metadata import Metadata
from bcio.records.generated import debug_nodes, dwarf
from bcio.records.kinds import NodeField, NodeKind
from bcio.releases import FOREVER, RELEASES, Release, Span
from bcio.releases.generated import spans
from bcio.text.parser import literals
from bcio.text.parser.errors import shown
from bcio.text.parser.state import U32, U64, Parser

_U16: Final = 0xFFFF
_I32: Final = (-1 << 31, (1 << 31) - 1)
_I64: Final = (-1 << 63, (1 << 63) - 1)

#: The least and greatest number, by kind and field, by field, or by style.
_RANGES: Final[dict[str, tuple[int, int]]] = {
    "DISubrange.count": (-1, _I64[1]),
    "DILabel.column": (0, _U16),
    "arg": (0, _U16),
    "atomGroup": (0, (1 << 61) - 1),
    "atomRank": (0, 7),
    "column": (0, _U16),
    "dwoId": (0, U64),
    "ptrAuthExtraDiscriminator": (0, _U16),
    "ptrAuthKey": (0, 7),
    "CSK": (1, 3),
    "DW_ATE": (0, 0xFF),
    "DW_CC": (0, 0xFF),
    "DW_LANG": (0, _U16),
    "DW_LLVM_LANG_DIALECT": (1, 2),
    "DW_LNAME": (0, _U16),
    "DW_MACINFO": (0, 0xFF),
    "DW_TAG": (0, _U16),
    "DW_VIRTUALITY": (0, 2),
    "EmissionKind": (0, 3),
    "FixedPointKind": (0, 2),
    "NameTableKind": (0, 3),
    "bound": _I64,
    "constant_bound": _I64,
    "signed": _I32,
    "size": (0, U64),
}
_NEVER_EMPTY: Final = frozenset(
    [
        *("DILocation.scope", "DILexicalBlock.scope", "DILexicalBlockFile.scope"),
        *("DILocalVariable.scope", "DILabel.scope", "DICompileUnit.file"),
        *("DIGlobalVariable.name", "DISubrange.count"),
    ]
)
#: Fields that older releases hold as plain numbers, and the feature of holding any metadata.
_ONCE_INLINE: Final = {
    "DISubrange.count": (spans.VARIABLE_COUNTS, "counts that are not constant"),
    "DISubrange.lowerBound": (spans.GENERAL_BOUNDS, "lower bounds that are not constant"),
    "size": (spans.COMPUTED_SIZES, "sizes that are not constant"),
}
#: In a DISubrangeType these are printed as metadata, but may be written as numbers.
_BOUNDS: Final = ("lowerBound", "upperBound", "stride", "bias")
#: The fields that LLVM 8 folded into `spFlags`, with their lowest bits. It still reads them.
_SUBPROGRAM_BITS: Final = {"virtuality": 0, "isLocal": 2, "isDefinition": 3, "isOptimized": 4}

_NUMBERS: Final = {
    style: {name: number for number, name in names.items()} for style, names in dwarf.NAMES.items()
}
# Its name up to LLVM 20.
_NUMBERS["DW_CC"]["DW_CC_LLVM_OpenCLKernel"] = dwarf.NUMBERS["DW_CC_LLVM_DeviceKernel"]
_FLAG_SPANS: Final = {
    style: {name: (value, Span(since, until)) for name, value, _, since, until in rows}
    for style, rows in dwarf.FLAGS.items()
}
# Any release parses an operator of DWARF 4, and leaves it to the verifier.
_LATER_OPERATORS: Final = {
    name: Span(dwarf.OPERATOR_ARRIVALS[number], FOREVER)
    for name, number in _NUMBERS["DW_OP"].items()
    if number in dwarf.OPERATOR_ARRIVALS and ("LLVM" in name or name == "DW_OP_plus_uconst")
}


class Field:
    """How one release reads one spelling of a field."""

    def __init__(
        self, kind: NodeKind, field: NodeField, spelling: tuple[str, str], release: Release
    ) -> None:
        self.name, self.style = spelling
        self.index = field.index
        self.is_operand = field.is_operand
        if kind is debug_nodes.SUBRANGE_TYPE and field.name in _BOUNDS:
            self.style = "bound"
        self.is_node = self.style == "node"
        #: Its bit in a mask of the fields that a node has given.
        self.bit = 1 << kind.fields.index(field)
        #: The releases that have this spelling, if this release is not among them.
        self.elsewhere: Span | None = None if field.has(release) else field
        full_name = f"{kind.name}.{field.name}"
        self.is_required = field.required and field.has(release)
        self.may_be_empty = full_name not in _NEVER_EMPTY
        self.least, self.greatest = (
            _RANGES.get(full_name) or _RANGES.get(field.name) or _RANGES.get(self.style, (0, U32))
        )
        #: If the field was once a plain number: the releases where it may be a node, and its words.
        self.as_node = _ONCE_INLINE.get(full_name) or _ONCE_INLINE.get(self.style)
        is_inline = self.as_node is not None and not self.as_node[0].has(release)
        #: Whether zero, or an empty string, differs from no value.
        self.keeps_zero = field.name in ("source", "count") or not (
            is_inline or self.style == "string"
        )


class _Plan:
    """How one release reads one kind of node."""

    def __init__(self, kind: NodeKind, release: Release) -> None:
        #: By their tokens, which end in a colon.
        self.fields: dict[str, Field] = {}
        for field in kind.fields:
            if field.style != "hidden":
                self._add(kind, field, release)
        if kind is debug_nodes.SUBPROGRAM:
            for name in _SUBPROGRAM_BITS:
                self.fields[name + ":"].elsewhere = None
        if kind is debug_nodes.COMPILE_UNIT:
            spelling = ("sourceLanguageName", "DW_LNAME")
            named = self.fields[spelling[0] + ":"] = Field(
                kind, kind.by_name["language"], spelling, release
            )
            marker = kind.by_name["hasLanguageName"]
            named.elsewhere = None if marker.has(release) else marker
        self.required = sum({field.bit for field in self.fields.values() if field.is_required})
        self.blank: list[Metadata | None] = [None] * kind.operand_count
        self.defaults = list(kind.default_scalars)
        self.complete = _COMPLETIONS.get(kind.name)

    def _add(self, kind: NodeKind, field: NodeField, release: Release) -> None:
        last, old_name, old_style = field.formerly
        current = Field(kind, field, field.spelling(release), release)
        if last and old_name != field.name:
            is_old = release.version <= last
            spelling = (field.name, field.style) if is_old else (old_name, old_style)
            other = self.fields[spelling[0] + ":"] = Field(kind, field, spelling, release)
            renamed = min([each.version for each in RELEASES if each.version > last])
            other.elsewhere = Span(renamed, field.until) if is_old else Span(field.since, last)
        self.fields[current.name + ":"] = current


_plans: Final[dict[Release, dict[NodeKind, _Plan]]] = {}


def _plan_for(p: Parser, kind: NodeKind, start: int) -> _Plan:
    plans = _plans.get(p.release)
    if plans is None:
        plans = _plans[p.release] = {}
    plan = plans.get(kind)
    if plan is None:
        p.require(kind, f"`{kind.name}`", start)
        plan = plans[kind] = _Plan(kind, p.release)
    return plan


class Draft:
    """A node whose fields are being read. The caller reads those that are operands."""

    def __init__(self, p: Parser, kind: NodeKind, start: int) -> None:
        self.p = p
        self.kind = kind
        self.start = start
        self.plan = _plan_for(p, kind, start)
        self.operands = self.plan.blank.copy()
        self.scalars = self.plan.defaults.copy()
        self.given = 0
        self.is_distinct = False

    def next_field(self) -> Field:
        p = self.p
        token = p.peek()
        field = self.plan.fields.get(token)
        if field is None:
            if token.endswith(":"):
                raise p.error(f"{self.kind.name} has no field {shown(token[:-1])}")
            raise p.expected("the name of a field and a colon")
        if field.elsewhere is not None:
            p.require(field.elsewhere, f"`{field.name}` in {self.kind.name}", p.at)
        if self.given & field.bit:
            raise p.error(f"`{field.name}` is given twice")
        self.given |= field.bit
        p.at += 1
        return field

    def read_scalar(self, field: Field) -> None:
        p, style = self.p, field.style
        if style == "int" or style == "signed":
            number = p.integer(field.least, field.greatest)
        elif style == "bool":
            number = int(p.accept("true"))
            if not number and not p.accept("false"):
                raise p.expected("`true` or `false`")
        elif style == "wide":
            if not literals.is_integer(p.peek()):
                raise p.expected("an integer")
            number = literals.integer_value(p.take(), MAX_INTEGER_WIDTH)
        elif style in _FLAG_SPANS:
            number = _flags(p, style)
        else:
            number = _named_number(p, field)
            if style == "DW_LNAME":
                self.set("hasLanguageName", 1)
        self.scalars[field.index] = number

    def finish(self, is_distinct: bool) -> DINode:
        plan = self.plan
        if plan.required & ~self.given:
            missing = [f for f in plan.fields.values() if f.bit & plan.required & ~self.given]
            raise self.p.error(f"{self.kind.name} needs `{missing[0].name}`", self.start)
        if plan.complete is not None:
            self.is_distinct = is_distinct
            plan.complete(self)
        operands, scalars = tuple(self.operands), tuple(self.scalars)
        return new_node(self.p.context, self.kind, operands, scalars, is_distinct)

    def has(self, name: str) -> bool:
        return self.given & self.plan.fields[name + ":"].bit != 0

    def get(self, name: str) -> int:
        return self.scalars[self.kind.by_name[name].index]

    def set(self, name: str, number: int) -> None:
        self.scalars[self.kind.by_name[name].index] = number

    def check(self, is_fine: bool, problem: str) -> None:
        if not is_fine:
            raise self.p.error(problem, self.start)


def parse_elements(p: Parser) -> tuple[int, ...]:
    """The operators and arguments of a `DIExpression`, in their parentheses."""
    p.expect("(")
    elements = []
    has_more = not p.accept(")")
    while has_more:
        token = p.peek()
        if token.startswith("DW_"):
            number = _NUMBERS["DW_ATE" if token.startswith("DW_ATE") else "DW_OP"].get(token)
            if number is None:
                raise p.expected("a DWARF operator")
            if token in _LATER_OPERATORS:
                p.require(_LATER_OPERATORS[token], f"`{token}`", p.at)
            p.at += 1
            elements.append(number)
        else:
            elements.append(p.integer(0, U64))
        has_more = p.has_more(")")
    return tuple(elements)


def _named_number(p: Parser, field: Field) -> int:
    token = p.peek()
    number = _NUMBERS[field.style].get(token)
    if number is not None:
        p.at += 1
        return number
    if not literals.is_integer(token):
        raise p.expected(f"a number or a name such as {list(_NUMBERS[field.style])[1]}")
    return p.integer(field.least, field.greatest)


def _flags(p: Parser, style: str) -> int:
    bits = 0
    while True:
        token = p.peek()
        flag = _FLAG_SPANS[style].get(token)
        if flag is not None:
            if not flag[1].has(p.release):
                p.require(flag[1], f"`{token}`", p.at)
            bits |= flag[0]
            p.at += 1
        elif literals.is_integer(token):
            bits |= p.integer(0, U32)
        elif not p.accept(style + "Zero"):
            raise p.expected(f"a number or a known flag that begins with {style}")
        if not p.accept("|"):
            return bits


def _need_distinct(draft: Draft, what: str) -> None:
    if not draft.is_distinct and not spans.UNIQUED_DEFINITIONS.has(draft.p.release):
        draft.p.misfit = spans.UNIQUED_DEFINITIONS
        raise draft.p.error(f"{what} must be `distinct`", draft.start)


def _complete_subprogram(draft: Draft) -> None:
    if draft.operands[draft.kind.by_name["type"].index] is None:
        draft.p.require(
            spans.UNTYPED_SUBPROGRAMS_IN_TEXT, "DISubprogram without `type`", draft.start
        )
    has_flags = draft.has("spFlags")
    if not has_flags and not draft.has("isDefinition"):
        draft.set("isDefinition", 1)
    is_definition = draft.get("isDefinition") != 0
    if draft.p.release.has_subprogram_flags:
        flags = draft.get("spFlags")
        for name, shift in _SUBPROGRAM_BITS.items():
            flags |= 0 if has_flags else draft.get(name) << shift
            draft.set(name, 0)
        draft.set("spFlags", flags)
        is_definition = flags >> _SUBPROGRAM_BITS["isDefinition"] & 1 != 0
    if is_definition:
        _need_distinct(draft, "a DISubprogram that is a definition")


def _complete_unit(draft: Draft) -> None:
    _need_distinct(draft, "a DICompileUnit")
    draft.check(draft.has("language"), "DICompileUnit needs `language`")
    is_fine = draft.get("hasLanguageName") != 0 or not draft.has("sourceLanguageVersion")
    draft.check(is_fine, "`sourceLanguageVersion` needs `sourceLanguageName`")


def _complete_global(draft: Draft) -> None:
    if not draft.has("isDefinition"):
        draft.set("isDefinition", 1)
    if not draft.has("name"):
        draft.p.require(
            spans.NAMELESS_GLOBAL_VARIABLES_IN_TEXT,
            "global variables in debug info that have no name",
            draft.start,
        )


def _complete_file(draft: Draft) -> None:
    is_paired = draft.has("checksumkind") == draft.has("checksum")
    draft.check(is_paired, "`checksumkind` and `checksum` must be given together")


def _complete_subrange(draft: Draft) -> None:
    if not draft.has("count"):
        since = draft.kind.by_name["upperBound"].since
        draft.p.require(Span(since, FOREVER), "DISubrange without `count`", draft.start)


def _complete_assignment(draft: Draft) -> None:
    draft.check(draft.is_distinct, "a DIAssignID must be `distinct`")


def _complete_enumerator(draft: Draft) -> None:
    is_unsigned = draft.get("isUnsigned") != 0
    draft.check(not is_unsigned or draft.get("value") >= 0, "an unsigned value cannot be negative")
    _store_wide(draft, "value", not is_unsigned)
    if draft.get("valueWidth") > 64:
        draft.p.require(spans.WIDE_ENUMERATORS, "enumerators of more than 64 bits", draft.start)


def _complete_fixed_point(draft: Draft) -> None:
    is_signed = draft.get("encoding") == dwarf.NUMBERS["DW_ATE_signed_fixed"]
    for name in ("numerator", "denominator"):
        _store_wide(draft, name, is_signed or draft.get(name) < 0)


def _store_wide(draft: Draft, name: str, is_signed: bool) -> None:
    number = draft.get(name)
    needed = (~number if number < 0 else number).bit_length() + int(is_signed)
    width = max(draft.get(name + "Width"), needed)
    draft.set(name + "Width", width)
    draft.set(name, number & ((1 << width) - 1))


#: Each fills in and checks what depends on several fields.
_COMPLETIONS: Final[dict[str, Callable[[Draft], None]]] = {
    "DIAssignID": _complete_assignment,
    "DICompileUnit": _complete_unit,
    "DIEnumerator": _complete_enumerator,
    "DIFile": _complete_file,
    "DIFixedPointType": _complete_fixed_point,
    "DIGlobalVariable": _complete_global,
    "DISubprogram": _complete_subprogram,
    "DISubrange": _complete_subrange,
}
