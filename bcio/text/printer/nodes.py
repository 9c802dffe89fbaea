"""The bodies of metadata nodes. The fields of debug-info nodes come from the generated tables."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.metadata import MDNode, MDString, Metadata, UnknownNode, integer_in
from bcio.records.generated import dwarf
from bcio.records.kinds import NodeField, NodeKind
from bcio.records.runtime import sign_extend
from bcio.releases import Release
from bcio.support.strings import decimal
from bcio.text.printer.metadata import MetadataPrinter, expression_text

_SIGNED_CONSTANT: Final = dwarf.NUMBERS["DW_OP_consts"]
_STACK_VALUE: Final = dwarf.NUMBERS["DW_OP_stack_value"]
_RATIONAL: Final = dwarf.NUMBERS["Rational"]
_POINTER_AUTHENTICATION: Final = (
    "ptrAuthKey",
    "ptrAuthIsAddressDiscriminated",
    "ptrAuthExtraDiscriminator",
    "ptrAuthIsaPointer",
    "ptrAuthAuthenticatesNullValues",
)


def _is_virtual(node: DINode) -> bool:
    return any(node[name] for name in ("virtualIndex", "virtuality")) or node["spFlags"] & 3 != 0


def _is_signed_pointer(node: DINode) -> bool:
    first = node._kind.by_name[_POINTER_AUTHENTICATION[0]].index
    return any(node._scalars[first : first + len(_POINTER_AUTHENTICATION)])


#: The fields whose presence in the text depends on more than their own value.
_SHOWN_IF: Final[dict[tuple[str, str], Callable[[DINode], bool]]] = {
    ("DISubprogram", "virtualIndex"): _is_virtual,
    ("DIFile", "checksum"): lambda node: node["checksumkind"] != 0,
    ("DIMacroFile", "type"): lambda node: False,
    ("DIDerivedType", "ptrAuthIsAddressDiscriminated"): _is_signed_pointer,
    ("DIDerivedType", "ptrAuthIsaPointer"): _is_signed_pointer,
    ("DIDerivedType", "ptrAuthAuthenticatesNullValues"): _is_signed_pointer,
    ("DIFixedPointType", "factor"): lambda node: node["kind"] != _RATIONAL and node["factor"] != 0,
    ("DIFixedPointType", "numerator"): lambda node: node["kind"] == _RATIONAL,
    ("DIFixedPointType", "denominator"): lambda node: node["kind"] == _RATIONAL,
}


class _Plan:
    """How one release prints one field."""

    def __init__(self, kind: NodeKind, field: NodeField, release: Release) -> None:
        name, self.style = field.spelling(release)
        self.field = field
        self.label = name + ": "
        self.index = field.index
        self.default = field.default
        self.is_operand = field.is_operand
        self.is_plain = self.style in ("node", "int")
        self.always = field.always and field.has(release)
        self.condition = _SHOWN_IF.get((kind.name, field.name))
        self.shows_empty = field.name == "source" and release.prints_empty_source
        self.texts: dict[int, str] = {}


class NodePrinter:
    def __init__(self, metadata: MetadataPrinter) -> None:
        self.metadata = metadata
        self.release = metadata.release
        self._plans: dict[NodeKind, list[_Plan]] = {}

    def body(self, node: MDNode) -> str:
        if isinstance(node, DIExpression):
            text = expression_text(node._scalars, self.release)
        elif isinstance(node, DINode):
            text = self._debug_node(node)
        elif isinstance(node, UnknownNode):
            text = f"!UnknownRecord{node.code}({', '.join([str(each) for each in node.record])})"
        else:
            text = "!{" + self._list(node._operands) + "}"
        return "distinct " + text if node._is_distinct else text

    def _list(self, operands: tuple[Metadata | None, ...]) -> str:
        return ", ".join([self.metadata.text(operand) for operand in operands])

    def _debug_node(self, node: DINode) -> str:
        kind, operands, scalars = node._kind, node._operands, node._scalars
        plans = self._plans.get(kind)
        if plans is None:
            shown = [field for field in kind.fields if field.style != "hidden"]
            plans = self._plans[kind] = [_Plan(kind, field, self.release) for field in shown]
        parts: list[str] = []
        for plan in plans:
            always = plan.always
            if plan.condition is not None:
                if not plan.condition(node):
                    continue
                always = True
            if plan.is_operand:
                operand = operands[plan.index] if plan.index < len(operands) else None
                if plan.is_plain:
                    if operand is not None or always:
                        parts.append(plan.label + self.metadata.text(operand))
                elif operand is not None or always or plan.style == "nodes":
                    text = self._operand(node, plan, operand, always)
                    if text:
                        parts.append(plan.label + text)
            else:
                number = scalars[plan.index]
                if number != plan.default or always:
                    parts.append(self._scalar(node, plan, number))
        for at in range(len(kind.default_scalars), len(scalars)):
            parts.append(f"unknown{at - len(kind.default_scalars)}: {scalars[at]}")
        return f"!{kind.name}({', '.join(parts)})"

    def _operand(self, node: DINode, plan: _Plan, operand: Metadata | None, always: bool) -> str:
        style = plan.style
        if style == "string":
            if operand is None:
                return '""'
            if isinstance(operand, MDString):
                is_shown = always or plan.shows_empty or operand.value != ""
                return self.metadata.values.types.quoted(operand.value) if is_shown else ""
        elif style == "nodes":
            rest = node._operands[plan.index :]
            return "{" + self._list(rest) + "}" if rest else ""
        elif style == "constant_bound":
            elements = operand._scalars if isinstance(operand, DIExpression) else ()
            if elements[:1] == (_SIGNED_CONSTANT,) and elements[2:] in ((), (_STACK_VALUE,)):
                return str(sign_extend(elements[1], 64)) if len(elements) > 1 else ""
        else:
            number = integer_in(operand)
            if number is not None and style == "bound":
                return decimal(number.signed)
            if number is not None:
                return decimal(number.unsigned) if number.value else ""
        return self.metadata.text(operand)

    def _scalar(self, node: DINode, plan: _Plan, number: int) -> str:
        if plan.is_plain:
            return plan.label + str(number)
        if plan.style == "wide":
            return plan.label + decimal(node[plan.field.name])
        if plan.field.name == "language" and node["hasLanguageName"]:
            return "sourceLanguageName: " + dwarf.NAMES["DW_LNAME"].get(number, str(number))
        found = plan.texts.get(number)
        if found is None:
            found = plan.texts[number] = plan.label + self._word(plan.style, number)
        return found

    def _word(self, style: str, number: int) -> str:
        if style == "bool":
            return "true" if number else "false"
        if style in dwarf.FLAGS:
            return self._flags(style, number)
        name = dwarf.NAMES[style].get(number, str(number)) if style in dwarf.NAMES else str(number)
        until, former = dwarf.FORMER_NAMES.get(name, (0, ""))
        return former if self.release.version <= until else name

    def _flags(self, style: str, bits: int) -> str:
        words = []
        for name, value, mask, since, until in dwarf.FLAGS[style]:
            if bits & mask == value and since <= self.release.version <= until:
                words.append(name)
                bits &= ~mask
        return " | ".join([*words, str(bits)] if bits or not words else words)
