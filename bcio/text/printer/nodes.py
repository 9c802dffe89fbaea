"""The bodies of metadata nodes. The fields of debug-info nodes come from the generated tables."""

# build: optimise

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from librt.strings import StringWriter
from mypy_extensions import i64

from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.metadata import MDNode, MDString, Metadata, UnknownNode, integer_in
from bcio.records.generated import debug_nodes, dwarf
from bcio.records.kinds import NodeField, NodeKind
from bcio.records.runtime import sign_extend
from bcio.releases import Release
from bcio.support.strings import decimal
from bcio.text.printer.metadata import MetadataPrinter, expression_text
from bcio.text.printer.numbers import write_number

_SIGNED_CONSTANT: Final = dwarf.NUMBERS["DW_OP_consts"]
_STACK_VALUE: Final = dwarf.NUMBERS["DW_OP_stack_value"]
_RATIONAL: Final = dwarf.NUMBERS["Rational"]
_VIRTUAL_INDEX: Final = debug_nodes.SUBPROGRAM.by_name["virtualIndex"].index
_VIRTUALITY: Final = debug_nodes.SUBPROGRAM.by_name["virtuality"].index
_SP_FLAGS: Final = debug_nodes.SUBPROGRAM.by_name["spFlags"].index
_POINTER_AUTHENTICATION: Final = (
    "ptrAuthKey",
    "ptrAuthIsAddressDiscriminated",
    "ptrAuthExtraDiscriminator",
    "ptrAuthIsaPointer",
    "ptrAuthAuthenticatesNullValues",
)


def _is_virtual(node: DINode) -> bool:
    scalars = node._scalars
    return scalars[_VIRTUAL_INDEX] != 0 or scalars[_VIRTUALITY] != 0 or scalars[_SP_FLAGS] & 3 != 0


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
        self.later_label = ", " + self.label
        self.index: i64 = field.index
        self.default = field.default
        self.is_operand = field.is_operand
        self.is_plain = self.style in ("node", "int")
        self.is_string = self.style == "string"
        self.is_list = self.style == "nodes"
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
        out = StringWriter()
        self.write_body(out, node)
        return out.getvalue()

    def write_body(self, out: StringWriter, node: MDNode) -> None:
        if node._is_distinct:
            out.write("distinct ")
        if isinstance(node, DIExpression):
            out.write(expression_text(node._scalars, self.release))
        elif isinstance(node, DINode):
            out.write("!")
            out.write(node._kind.name)
            out.write("(")
            self._write_fields(out, node)
            out.write(")")
        elif isinstance(node, UnknownNode):
            out.write(f"!UnknownRecord{node.code}({', '.join([str(n) for n in node.record])})")
        else:
            out.write("!{")
            self.metadata.write_list(out, node._operands)
            out.write("}")

    def _write_fields(self, out: StringWriter, node: DINode) -> None:
        kind, operands, scalars = node._kind, node._operands, node._scalars
        plans = self._plans.get(kind)
        if plans is None:
            shown = [field for field in kind.fields if field.style != "hidden"]
            plans = self._plans[kind] = [_Plan(kind, field, self.release) for field in shown]
        start = len(out)
        for plan in plans:
            always = plan.always
            if plan.condition is not None:
                if not plan.condition(node):
                    continue
                always = True
            label = plan.label if len(out) == start else plan.later_label
            if not plan.is_operand:
                number = scalars[plan.index]
                if number != plan.default or always:
                    self._write_scalar(out, node, plan, label, number)
                continue
            operand = operands[plan.index] if plan.index < len(operands) else None
            if operand is None and not (always or plan.is_list):
                continue
            if plan.is_plain:
                out.write(label)
                self.metadata.write(out, operand)
            elif text := self._operand(node, plan, operand, always):
                out.write(label)
                out.write(text)
        for at in range(len(kind.default_scalars), len(scalars)):
            out.write("" if len(out) == start else ", ")
            out.write(f"unknown{at - len(kind.default_scalars)}: {scalars[at]}")

    def _operand(self, node: DINode, plan: _Plan, operand: Metadata | None, always: bool) -> str:
        style = plan.style
        if plan.is_string:
            if operand is None:
                return '""'
            if isinstance(operand, MDString):
                is_shown = always or plan.shows_empty or operand.value != ""
                return self.metadata.values.types.quoted(operand.value) if is_shown else ""
        elif plan.is_list:
            rest = node._operands[plan.index :]
            return (
                "{" + ", ".join([self.metadata.text(each) for each in rest]) + "}" if rest else ""
            )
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

    def _write_scalar(
        self, out: StringWriter, node: DINode, plan: _Plan, label: str, number: int
    ) -> None:
        if plan.is_plain:
            out.write(label)
            write_number(out, number)
        elif plan.style == "wide":
            out.write(label + decimal(node[plan.field.name]))
        elif plan.field.name == "language" and node["hasLanguageName"]:
            out.write(label.replace("language", "sourceLanguageName"))
            out.write(dwarf.NAMES["DW_LNAME"].get(number, str(number)))
        else:
            word = plan.texts.get(number)
            if word is None:
                word = plan.texts[number] = self._word(plan.style, number)
            out.write(label)
            out.write(word)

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
