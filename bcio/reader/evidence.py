"""What the records of a module show of the release that wrote them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from bcio.bitstream.cursor import BLOCK, END, Cursor
from bcio.errors import BcioError
from bcio.reader.file import ModuleSpan
from bcio.reader.places import block_name, located_at
from bcio.records import values
from bcio.records.generated import (
    blocks,
    constants,
    debug_nodes,
    function,
    keywords,
    metadata,
    module,
    summary,
    summary_fields,
    tables,
    types,
)
from bcio.records.generated.attributes import BY_CODE
from bcio.records.generated.debug_codecs import DECODERS
from bcio.records.generated.shapes import BLOCKS, RECORDS, Shape
from bcio.records.kinds import Keywords
from bcio.records.runtime import Numbering, to_range
from bcio.releases import FOREVER, OLDEST_VERSION, RELEASES
from bcio.releases.generated import spans


def _first(capability: str) -> int:
    return next(release.version for release in RELEASES if getattr(release, capability))


# With relative ids, any base tells the operands that are defined from those that are not.
_IDS: Final = Numbering(0x7FFFFFFF)
_NUMERATOR_AT: Final = 9
_SKIPPED: Final = (
    blocks.VALUE_SYMTAB,
    blocks.USELIST,
    blocks.METADATA_ATTACHMENT,
    blocks.GLOBALVAL_SUMMARY,
    blocks.FULL_LTO_GLOBALVAL_SUMMARY,
    blocks.BLOCKINFO,
)


class Evidence:
    """Bounds, as `Release.version`, on the releases that fit a module."""

    def __init__(self) -> None:
        #: No older release can read the file, for this `reason`.
        self.needed_since = OLDEST_VERSION
        self.reason = ""
        #: No older release wrote it: it may also have parts that an older reader would pass over.
        self.written_since = OLDEST_VERSION
        #: No newer release could hold the module as it is.
        self.written_until = FOREVER
        #: No older release could hold the module. This leaves out what only affects the layout.
        self.held_since = OLDEST_VERSION
        #: Something that bcio does not know, and so cannot name a reader for.
        self.unknown = ""
        self.has_producer = False
        self.name_size = 0
        self.is_relative = False
        self.is_float_constant = False
        self.float_types: list[bool] = []
        self.seen: set[tuple[int, int, int]] = set()

    def hint(self, since: int) -> None:
        self.written_since = max(self.written_since, since)

    def need(self, since: int, reason: str) -> None:
        self.held_since = max(self.held_since, since)
        self.need_reader(since, reason)

    def need_reader(self, since: int, reason: str) -> None:
        self.hint(since)
        if since > self.needed_since:
            self.needed_since, self.reason = since, reason

    def end(self, until: int) -> None:
        self.written_until = min(self.written_until, until)

    def need_word(self, table: Keywords[Any], code: int) -> None:
        word = table.by_code.get(code)
        if word is None:
            self.unknown = f"{table.what} {code}"
        else:
            self.need(word.since, f"`{word.name}`")

    def need_flags(self, opcode: str, bits: int) -> None:
        table = keywords.FLAGS.get(opcode)
        if table is None or not bits:
            return
        # An old reader takes flags that it lacks for none, which is safe.
        self.hint(min([word.since for word in table.words]))
        for word in table.words:
            if bits >> word.code & 1:
                self.hint(word.since)

    def need_expression(self, opcode: str) -> None:
        word = keywords.EXPRESSIONS.by_name[opcode]
        self.need(word.since, f"the constant expression `{opcode}`")
        self.end(word.until)


def gather_evidence(span: ModuleSpan) -> Evidence:
    evidence = Evidence()
    if span.producer is not None:
        evidence.has_producer = True
        evidence.need(BLOCKS[blocks.IDENTIFICATION][1], "the identification block")
    cursor = span.cursor.fork()
    try:
        _scan(evidence, cursor)
    except BcioError as error:
        # Damage inside a function fails that function alone, when it is read.
        if blocks.FUNCTION not in cursor.open_blocks:
            raise located_at(error, cursor) from None
    return evidence


def _scan(evidence: Evidence, cursor: Cursor) -> None:
    block_id = cursor.block_id
    if block_id in BLOCKS:
        evidence.hint(BLOCKS[block_id][1])
    if block_id in (blocks.GLOBALVAL_SUMMARY, blocks.FULL_LTO_GLOBALVAL_SUMMARY):
        _summary_version(evidence, cursor.fork())
    if block_id in _SKIPPED or block_id not in BLOCKS:
        cursor.skip()
        return
    cursor.enter()
    while (code := cursor.advance()) != END:
        if code == BLOCK:
            _scan(evidence, cursor)
            continue
        ops = cursor.operands
        if block_id == blocks.METADATA and code in DECODERS:
            _debug_node(evidence, code, ops)
            continue
        inspect = _INSPECTORS.get((block_id, code))
        if inspect is not None and (evidence.is_relative or block_id != blocks.FUNCTION):
            inspect(evidence, ops)
        if block_id == blocks.TYPE and code not in (types.NUMENTRY, types.STRUCT_NAME):
            _note_type(evidence, code, ops)
        if (block_id, code, len(ops)) not in evidence.seen:
            evidence.seen.add((block_id, code, len(ops)))
            if (block_id, code) in RECORDS:
                _shape(evidence, block_id, RECORDS[block_id, code], len(ops))
            elif block_id != blocks.MODULE:
                evidence.unknown = f"record {code} of the {block_name(block_id)}"


def _summary_version(evidence: Evidence, cursor: Cursor) -> None:
    cursor.enter()
    if cursor.next_record() != summary.VERSION:
        return
    version = summary.decode_version(cursor.operands)
    if version not in summary_fields.VERSIONS:
        evidence.unknown = f"version {version} of the summary"
        return
    first_reader, late_writer = summary_fields.VERSIONS[version]
    evidence.need_reader(first_reader, f"version {version} of the summary")
    if not evidence.has_producer:
        # A combined ThinLTO index has nothing else to tell its release by.
        evidence.hint(late_writer)


def _shape(evidence: Evidence, block_id: int, shapes: list[Shape], length: int) -> None:
    name = shapes[0][0]
    evidence.need(min([shape[1] for shape in shapes]), f"the {name} record")
    if block_id in (blocks.TYPE, blocks.CONSTANTS) and name in (
        "POINTER",
        "X86_MMX",
        "CE_CMP",
        "CE_SELECT",
    ):
        evidence.end(shapes[0][2])
    if block_id == blocks.MODULE or name == "DEBUG_LOC":
        fields = shapes[0][3]
        unnamed = 2 - evidence.name_size if fields and fields[0][0] == "name_offset" else 0
        for _, shape, since in fields[: length + unnamed]:
            if shape == "added" and isinstance(since, int):
                evidence.hint(since)


def _debug_node(evidence: Evidence, code: int, ops: list[int]) -> None:
    kind = debug_nodes.BY_CODE[code]
    is_unit = kind is debug_nodes.COMPILE_UNIT
    key = (-code, ops[0] if ops else 0, len(ops))
    if key in evidence.seen and not is_unit:
        return
    evidence.seen.add(key)
    refs, scalars, number = DECODERS[code](ops)
    if number < 0:
        if kind is debug_nodes.EXPRESSION:
            evidence.need(kind.layouts[0].since, "this form of DIExpression")
        else:
            evidence.unknown = f"this form of {kind.name}"
        return
    if len(scalars) > len(kind.default_scalars) and not kind.is_variadic:
        evidence.unknown = f"this form of {kind.name}"
    layout = kind.layouts[number]
    evidence.need(layout.since, f"this form of {kind.name}")
    # Apple has added operands to debug info years before LLVM took them.
    evidence.need_reader(max(layout.added[: _field_count(code, ops)]), f"this form of {kind.name}")
    for field in kind.fields:
        is_set = refs[field.index : field.index + 1] not in ([], [0]) if field.is_operand else False
        if field.until < FOREVER and (is_set or (field.until == layout.until and not is_unit)):
            evidence.end(field.until)
    if kind is debug_nodes.EXPRESSION and len(scalars) > 0:
        evidence.end(layout.until)


def _field_count(code: int, ops: list[int]) -> int:
    """Each of a fixed-point type's two wide integers is one field, with words after it."""
    if code != debug_nodes.FIXED_POINT_TYPE.code:
        return len(ops)
    words = ops[_NUMERATOR_AT] >> 32
    return len(ops) - words - (ops[_NUMERATOR_AT + 1 + words] >> 32)


def _version(evidence: Evidence, ops: list[int]) -> None:
    version = module.decode_version(ops)
    evidence.is_relative = version >= 1
    if version >= 2:
        evidence.name_size = 2
        evidence.need(_first("has_string_table"), "the string table")


def _note_type(evidence: Evidence, code: int, ops: list[int]) -> None:
    floats = (
        types.HALF,
        types.BFLOAT,
        types.FLOAT,
        types.DOUBLE,
        types.X86_FP80,
        types.FP128,
        types.PPC_FP128,
    )
    is_float = code in floats
    if code == types.VECTOR:
        record = types.Vector(ops)
        is_float = evidence.float_types[record.element : record.element + 1] == [True]
        if record.is_scalable:
            evidence.need(_first("has_scalable_vectors"), "a scalable vector")
    elif code == types.OPAQUE_POINTER:
        evidence.need(_first("defaults_to_opaque_pointers"), "the opaque pointer type")
    evidence.float_types.append(is_float)


def _attribute_group(evidence: Evidence, ops: list[int]) -> None:
    rest = tables.Group(ops).attributes
    at = 0
    while at + 1 < len(rest):
        form = rest[at]
        if form in (values.KEY_FORM, values.KEY_VALUE_FORM):
            for _ in range(2 if form == values.KEY_VALUE_FORM else 1):
                at = [*rest, 0].index(0, min(at + 1, len(rest)))
            at += 1
            continue
        kind = BY_CODE.get(rest[at + 1])
        at += 2
        if kind is None:
            evidence.unknown = f"attribute {rest[at - 1]}"
        else:
            is_bare = form in (values.ENUM_FORM, values.UNTYPED_FORM)
            evidence.need(
                kind.since if is_bare else max(kind.since, kind.valued_since), f"`{kind.name}`"
            )
            evidence.end(kind.until)
            if kind.name == "memory" and at < len(rest) and rest[at] >> 56:
                has_more = rest[at] & 0xF00 != 0
                evidence.need(
                    _first("has_target_memory" if has_more else "has_errno_memory"),
                    "this form of `memory`",
                )
                if rest[at] >> 56 > 1:
                    evidence.hint(spans.TARGET_MEMORY_APART.since)
        if form in (values.INT_FORM, values.TYPE_FORM):
            at += 1
        elif form == values.RANGE_FORM and at < len(rest):
            at = to_range(rest, at + 1, min(rest[at], 65))[2]
        elif form == values.RANGES_FORM and at + 1 < len(rest):
            at += 2 + 2 * rest[at]


def _kind(evidence: Evidence, ops: list[int]) -> None:
    """Every writer lists all the kinds that are fixed in its release, used or not."""
    record = metadata.Kind(ops)
    word = keywords.METADATA_KIND.by_name.get(record.name)
    if word is not None and word.code == record.id and evidence.name_size:
        evidence.hint(word.since)


def _set_type(evidence: Evidence, ops: list[int]) -> None:
    type_id = constants.decode_settype(ops)
    evidence.is_float_constant = evidence.float_types[type_id : type_id + 1] == [True]


def _constant_operation(evidence: Evidence, ops: list[int]) -> None:
    table = keywords.FLOAT_OPERATION if evidence.is_float_constant else keywords.INTEGER_OPERATION
    evidence.need_expression(table.decode(constants.CeBinop(ops).opcode))


def _constant_cast(evidence: Evidence, ops: list[int]) -> None:
    evidence.need_expression(keywords.CAST.decode(constants.CeCast(ops).opcode))


def _binary(evidence: Evidence, ops: list[int]) -> None:
    record = function.InstBinop(ops, _IDS)
    is_or = record.opcode == keywords.INTEGER_OPERATION.by_name["or"].code
    evidence.need_flags("or" if is_or else "fadd", record.flags)


def _cast(evidence: Evidence, ops: list[int]) -> None:
    record = function.InstCast(ops, _IDS)
    evidence.need_word(keywords.CAST, record.opcode)
    if record.flags:
        evidence.need_flags(keywords.CAST.decode(record.opcode), record.flags)
        evidence.need(keywords.FLAGS["zext"].words[0].since, "a cast with flags")


def _compare(evidence: Evidence, ops: list[int]) -> None:
    record = function.InstCmp2(ops, _IDS)
    is_integer = record.predicate in keywords.INTEGER_PREDICATE.by_code
    evidence.need_flags("icmp" if is_integer else "fcmp", record.flags)


def _update(evidence: Evidence, ops: list[int]) -> None:
    operation = function.InstAtomicrmw(ops, _IDS).operation
    evidence.need_word(keywords.ATOMIC_OPERATION, operation & ~values.ELEMENTWISE)
    if operation & values.ELEMENTWISE:
        evidence.need(spans.ELEMENTWISE_ATOMICS.since, "`elementwise`")


def _old_update(evidence: Evidence, ops: list[int]) -> None:
    record = function.InstAtomicrmwOld(ops, _IDS)
    evidence.need_word(keywords.ATOMIC_OPERATION, record.operation)
    if record.alignment:
        evidence.need(_first("has_atomic_alignment"), "an aligned atomicrmw")


def _exchange(evidence: Evidence, ops: list[int]) -> None:
    if function.InstCmpxchg(ops, _IDS).alignment:
        evidence.need(_first("has_atomic_alignment"), "an aligned cmpxchg")


def _phi(evidence: Evidence, ops: list[int]) -> None:
    if ops and len(ops) % 2 == 0:
        evidence.need(keywords.FLAGS["phi"].words[0].since, "a phi with flags")


def _gep(evidence: Evidence, ops: list[int]) -> None:
    if function.InstGep(ops).flags > 1:
        evidence.need(_first("has_gep_wrap_flags"), "this form of getelementptr")


def _alloca(evidence: Evidence, ops: list[int]) -> None:
    if function.InstAlloca(ops).address_space >= 0:
        evidence.need(_first("has_alloca_address_operand"), "an alloca with an address space")


def _select(evidence: Evidence, ops: list[int]) -> None:
    evidence.need_flags("select", function.InstVselect(ops, _IDS).flags)


def _call(evidence: Evidence, ops: list[int]) -> None:
    evidence.need_flags("call", function.InstCall(ops, _IDS).flags)


_INSPECTORS: Final[dict[tuple[int, int], Callable[[Evidence, list[int]], None]]] = {
    (blocks.MODULE, module.VERSION): _version,
    (blocks.PARAMATTR_GROUP, tables.GROUP): _attribute_group,
    (blocks.METADATA_KIND, metadata.KIND): _kind,
    (blocks.CONSTANTS, constants.SETTYPE): _set_type,
    (blocks.CONSTANTS, constants.CE_BINOP): _constant_operation,
    (blocks.CONSTANTS, constants.CE_CAST): _constant_cast,
    (blocks.FUNCTION, function.INST_BINOP): _binary,
    (blocks.FUNCTION, function.INST_CAST): _cast,
    (blocks.FUNCTION, function.INST_CMP2): _compare,
    (blocks.FUNCTION, function.INST_ATOMICRMW): _update,
    (blocks.FUNCTION, function.INST_ATOMICRMW_OLD): _old_update,
    (blocks.FUNCTION, function.INST_CMPXCHG): _exchange,
    (blocks.FUNCTION, function.INST_PHI): _phi,
    (blocks.FUNCTION, function.INST_GEP): _gep,
    (blocks.FUNCTION, function.INST_ALLOCA): _alloca,
    (blocks.FUNCTION, function.INST_VSELECT): _select,
    (blocks.FUNCTION, function.INST_CALL): _call,
}
