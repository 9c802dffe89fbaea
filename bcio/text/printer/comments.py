"""The comments on some calls."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.ir.attribute_values import FLOAT_CLASSES, names_of_bits
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt, ConstantPoison, ConstantUndef
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value
from bcio.records.dxil_operations import SIGNATURES
from bcio.releases import OLDEST, Release
from bcio.text.printer.values import ValuePrinter

RELOCATE: Final = "llvm.experimental.gc.relocate"


def call_comment(call: Call, values: ValuePrinter) -> str:
    name = call.callee._name
    if name.startswith(RELOCATE):
        return _relocation(call, values)
    # Only DXC's text has these: a later release prints as its llvm-dis does.
    if values.release is OLDEST and name.startswith("dx.op."):
        return _shader_operation(call)
    return ""


def class_mask_comment(mask: Value, release: Release) -> str:
    """What stands before the second argument of `llvm.is.fpclass`."""
    if not (release.prints_class_mask_comments and isinstance(mask, ConstantInt)):
        return ""
    return f"/* ({' '.join(names_of_bits(mask.unsigned, FLOAT_CLASSES)) or 'none'}) */ "


def _shader_operation(call: Call) -> str:
    code = call.operands[0]
    if not isinstance(code, ConstantInt):
        return ""
    return "  ; " + SIGNATURES.get(code.unsigned, f"unknown DXIL operation {code.unsigned}")


def _relocation(call: Call, values: ValuePrinter) -> str:
    """The base and the derived pointer that the two indices pick from the statepoint."""
    live = _live_pointers(call.operands[0])
    picked = []
    for index in call.arguments[1:]:
        if isinstance(call.operands[0], (ConstantUndef, ConstantPoison)):
            picked.append("undef")
        elif isinstance(index, ConstantInt) and index.unsigned < len(live):
            picked.append(values.text(live[index.unsigned]))
    return f" ; ({', '.join(picked)})" if len(picked) == 2 else ""


def _live_pointers(token: Value) -> tuple[Value, ...]:
    statepoint: Value | None = token
    if isinstance(token, Instruction) and token.opcode == "landingpad" and token.block is not None:
        sources = token.block.predecessors
        statepoint = sources[0].terminator if sources else None
    if not isinstance(statepoint, Call):
        return ()
    bundle = statepoint.get_bundle("gc-live")
    return statepoint.arguments if bundle is None else bundle.inputs
