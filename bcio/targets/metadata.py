"""Attachments, and the one pass over all metadata that also brings debug nodes to their layout."""

# build: compile

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.analysis.verifier.attachments import takes_weights
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantUndef
from bcio.ir.debug_info import DINode
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalObject
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, ValueAsMetadata, integer_in
from bcio.ir.types import VectorType
from bcio.records.generated import keywords
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets import fates
from bcio.targets.constants import ConstantConverter
from bcio.targets.conversion import Conversion
from bcio.targets.debug.fields import FieldConverter
from bcio.targets.debug.stand_ins import stand_in_for
from bcio.text.printer.summary.slots import guid_of

_Holder = GlobalObject | Instruction
_Rule = Callable[[Conversion, _Holder, MDNode], MDNode | None]


class _MetadataConverter(ConstantConverter):
    def __init__(self, conversion: Conversion) -> None:
        super().__init__(conversion)
        self.fields = FieldConverter(conversion)

    def substitute_metadata(self, old: Metadata) -> Metadata | None:
        if isinstance(old, DINode):
            return stand_in_for(self.conversion, old)
        if not isinstance(old, ValueAsMetadata) or not isinstance(old.value, Constant):
            return old
        value = self.map_value(old.value)
        if value in self.missing:
            self.conversion.losses.add_hint("constant expression in metadata")
            value = ConstantUndef.get(value.type)
        # This also merges wrappers that have come to hold one value.
        return ValueAsMetadata.get(value)

    def edit_node(self, node: DINode) -> dict[str, object]:
        return self.fields.edits(node)


def convert_metadata(conversion: Conversion) -> None:
    has_callee_types = not conversion.lacks(keywords.METADATA_KIND.by_name["callee_type"])
    if has_callee_types and conversion.crosses(spans.CALLEE_TYPES_WITHOUT_OFFSETS):
        for function in conversion.module.functions:
            _convert_call_graph_types(conversion, function)
    for value in conversion.visit(conversion.module.global_values):
        if isinstance(value, GlobalObject):
            _convert_attachments(conversion, value)
        for instruction in value.instructions if isinstance(value, Function) else ():
            if instruction.attachments:
                _convert_attachments(conversion, instruction)
    for name in list(conversion.module.named_metadata):
        loss = fates.of_named_metadata(conversion, name)
        if loss is not None and conversion.module.named_metadata.pop(name):
            loss.count_in(conversion)
    if conversion.crosses(spans.GUIDS_IN_CFI_FUNCTIONS):
        entries = conversion.module.named_metadata.get("cfi.functions", [])
        entries[:] = [_cfi_function(conversion, entry) for entry in entries]
    _MetadataConverter(conversion).remap_metadata()


def _cfi_function(conversion: Conversion, entry: MDNode) -> MDNode:
    """An entry has a name, a linkage, in newer releases the name's GUID, and then the types."""
    types = [each for each in entry.operands[2:] if isinstance(each, MDNode)]
    guid = conversion.context.i64(guid_of(_text_at(entry, 0).removeprefix("\1")))
    added = [guid] if conversion.is_upward else []
    return MDTuple.get(entry.context, [*entry.operands[:2], *added, *types])


def _convert_attachments(conversion: Conversion, holder: _Holder) -> None:
    kept = []
    for kind, old in holder.attachments:
        loss = fates.of_attachment(conversion, kind)
        node = None if loss else _RULES.get(kind, _as_it_is)(conversion, holder, old)
        if node is not None and _can_attach(conversion, holder, kind):
            kept.append((kind, node))
        else:
            (loss or fates.without_attachment(kind)).count_in(conversion)
    holder.attachments = tuple(kept)


def _can_attach(conversion: Conversion, holder: _Holder, kind: str) -> bool:
    if kind in conversion.lost_attachments:
        return False
    if isinstance(holder, Instruction) or (
        isinstance(holder, Function) and not holder.is_declaration
    ):
        return True
    if kind == "dbg" and isinstance(holder, Function):
        return not conversion.lacks(spans.DEBUG_INFO_ON_DECLARATIONS)
    return conversion.target.has_global_attachments


def _as_it_is(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    return node


def _text_at(node: MDNode, index: int) -> str:
    operand = node.operands[index] if index < len(node.operands) else None
    return operand.value if isinstance(operand, MDString) else ""


def _profile(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    name, operands = _text_at(node, 0), node.operands
    needed = {
        "unknown": spans.UNKNOWN_PROFILES,
        "synthetic_function_entry_count": spans.SYNTHETIC_ENTRY_COUNTS,
    }.get(name, spans.ALWAYS)
    if name == "branch_weights" and _text_at(node, 1) and conversion.lacks(spans.WEIGHT_ORIGINS):
        operands = (operands[0], *operands[2:])
    if name == "branch_weights" and isinstance(holder, Instruction):
        needed = spans.WEIGHTS_ON_INVOKES if holder.opcode == "invoke" else needed
        is_checked = conversion.gains(spans.CHECKS_BRANCH_WEIGHTS)
        if is_checked and not takes_weights(holder, len(operands) - 1):
            return None
    if name == "function_entry_count" and conversion.lacks(spans.ENTRY_COUNTS_WITH_IMPORTS):
        operands = operands[:2]
    if conversion.loses(needed):
        return None
    values = operands[3::2] if name == "VP" else ()
    if len(set(values)) < len(values) and conversion.gains(spans.CHECKS_VALUE_PROFILES):
        return None
    return node if operands == node.operands else MDTuple.get(node.context, operands)


def _promise(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    """Breaking it was undefined behaviour. Now it only gives poison, so speculated code may."""
    if not isinstance(holder, Instruction) or not conversion.loses(spans.POISONING_METADATA):
        return node
    is_sure = "noundef" in holder.attributes.result if isinstance(holder, Call) else False
    return node if is_sure or holder.get_metadata("noundef") is not None else None


def _range(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    if isinstance(holder.type, VectorType) and conversion.loses(spans.RANGES_ON_VECTORS):
        return None
    return _promise(conversion, holder, node)


def _on_loads_alone(check: Span) -> _Rule:
    """For a mark that meant nothing on other instructions, and is an error there under `check`."""

    def rule(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
        if not isinstance(holder, Instruction) or not conversion.gains(check):
            return node
        return MDTuple.get(node.context) if holder.opcode == "load" else None

    return rule


def _dereferenceable(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    is_on_cast = isinstance(holder, Instruction) and holder.opcode == "inttoptr"
    return None if is_on_cast and conversion.lacks(spans.DEREFERENCEABLE_CASTS) else node


def _memory_profile(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    """Each context is a call stack and a verdict, and then perhaps more tags, and sizes."""
    if conversion.gains(spans.CHECKS_MEMORY_PROFILE_SITE) and not holder.get_metadata("callsite"):
        return None
    contexts = [each.operands for each in node.operands if isinstance(each, MDNode)]
    drops_tags = conversion.gains(spans.CHECKS_MEMORY_PROFILE_TAGS)
    drops_sizes = conversion.lacks(spans.SIZES_IN_MEMORY_PROFILES)
    extras = [extra for each in contexts for extra in each[2:]]
    lost = [each for each in extras if (drops_tags if isinstance(each, MDString) else drops_sizes)]
    if not lost:
        return node
    conversion.losses.add_hint("tags in `!memprof`" if drops_tags else "sizes in `!memprof`")
    gone = set(lost)
    kept = [[*each[:2], *[extra for extra in each[2:] if extra not in gone]] for each in contexts]
    return MDTuple.get(node.context, [MDTuple.get(node.context, each) for each in kept])


def _callee_types(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    """They name the `!type` of functions, or in newer releases their `!callgraph`."""
    if not conversion.crosses(spans.CALLEE_TYPES_WITHOUT_OFFSETS):
        return node
    types = [each for each in node.operands if isinstance(each, MDNode)]
    return MDTuple.get(node.context, [_call_graph_type(conversion, each) for each in types])


def _call_graph_type(conversion: Conversion, node: MDNode) -> MDNode:
    offset = [] if conversion.is_upward else [conversion.context.i64(0)]
    return MDTuple.get(node.context, [*offset, *node.operands[-1:]])


def _convert_call_graph_types(conversion: Conversion, function: Function) -> None:
    """Control-flow integrity reads the same `!type`, so going up that stays too."""
    attachments = list(function.attachments)
    for at, (kind, node) in enumerate(function.attachments):
        if kind == "callgraph" and not conversion.is_upward:
            attachments[at] = "type", _call_graph_type(conversion, node)
        elif kind == "type" and conversion.is_upward and _text_at(node, 1).endswith(".generalized"):
            attachments.append(("callgraph", _call_graph_type(conversion, node)))
    function.attachments = tuple(dict.fromkeys(attachments))


def _function_signature(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    """In the wrong place, the processor would run the signature or a caller would miss it."""
    return None if conversion.crosses(spans.FUNCTION_SIGNATURE_PREFIXES) else node


def _call_visibility(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    is_asked = integer_in(conversion.module.get_flag("Virtual Function Elim"))
    if conversion.loses(spans.VIRTUAL_ELIMINATION_FLAG) and (not is_asked or is_asked.is_null):
        return None
    return node


def _access_tag(conversion: Conversion, holder: _Holder, node: MDNode) -> MDNode | None:
    context, operands = node.context, node.operands
    base = operands[0] if operands else None
    if isinstance(base, MDNode) and len(operands) >= 3:
        is_sized = len(base.operands) >= 3 and isinstance(base.operands[0], MDNode)
        return None if is_sized and conversion.lacks(spans.SIZED_TBAA) else node
    # The oldest tags name a scalar type, and no path through a struct.
    scalar = MDTuple.get(context, operands[:2]) if len(operands) == 3 else node
    return MDTuple.get(context, [scalar, scalar, Constant.null(context.i64), *operands[2:3]])


_RULES: Final[dict[str, _Rule]] = {
    "align": _promise,
    "callee_type": _callee_types,
    "dereferenceable": _dereferenceable,
    "dereferenceable_or_null": _dereferenceable,
    "func_sanitize": _function_signature,
    "invariant.load": _on_loads_alone(spans.CHECKS_INVARIANT_LOADS),
    "memprof": _memory_profile,
    "nonnull": _promise,
    "noundef": _on_loads_alone(spans.CHECKS_NOUNDEF_METADATA),
    "prof": _profile,
    "range": _range,
    "tbaa": _access_tag,
    "vcall_visibility": _call_visibility,
}
