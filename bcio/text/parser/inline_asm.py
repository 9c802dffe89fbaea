"""Inline assembly, and whether its constraints fit its type."""

# build: interpret

from __future__ import annotations

import re
from typing import Final

from bcio.errors import IRError
from bcio.ir.constants import Constant, InlineAsm
from bcio.ir.types import FunctionType, StructType
from bcio.records.values import ASM_FLAGS
from bcio.releases.generated import spans
from bcio.text.parser.state import Parser

# What a constraint is for, whether it is indirect, and then the codes, which end with no `{` open.
_CONSTRAINT: Final = re.compile(r"(~(?=\{)|=|!|(?!~))(\*?)[&%]*(?![&%*#])(?:\{[^}]*\}|[^{])+", re.S)


def skip_inline_asm(p: Parser) -> None:
    _parts(p)


def parse_inline_asm(p: Parser, type: FunctionType) -> Constant:
    flags, assembly, constraints = _parts(p)
    try:
        _check_constraints(constraints, type)
    except IRError as error:
        raise p.error(str(error), p.at - 1) from None
    return InlineAsm.get(p.module.pointer_to(type), type, assembly, constraints, frozenset(flags))


def _parts(p: Parser) -> tuple[list[str], str, str]:
    p.expect("asm")
    flags = [flag for flag in ASM_FLAGS if p.accept(flag)]
    if "unwind" in flags:
        p.require(spans.UNWINDING_ASSEMBLY, "inline assembly that unwinds", p.at - 1)
    assembly = p.string()
    p.expect(",")
    return flags, assembly, p.string()


def _check_constraints(constraints: str, type: FunctionType) -> None:
    if type.is_vararg:
        raise IRError("inline assembly cannot be variadic")
    outputs = inputs = 0
    earlier: set[str] = set()
    for constraint in constraints.split(",") if constraints else []:
        match = _CONSTRAINT.fullmatch(constraint)
        if match is None:
            raise IRError("these constraints are not well formed")
        role, is_indirect = match[1], match[2] != ""
        if (role == "=" and earlier - {"="}) or (role != "~" and "~" in earlier):
            raise IRError("outputs must come first among the constraints, and clobbers last")
        earlier.add(role)
        outputs += int(role == "=" and not is_indirect)
        inputs += int(role == "" or (role == "=" and is_indirect))
    result = type.result
    if isinstance(result, StructType):
        fits = outputs > 1 and outputs == len(result.elements)
    else:
        fits = outputs == 1 or (outputs == 0 and result.kind == "void")
    if not fits:
        raise IRError(f"the constraints have {outputs} outputs, which cannot make {result}")
    if inputs != len(type.parameters):
        raise IRError(f"the constraints have {inputs} inputs, not {len(type.parameters)}")
