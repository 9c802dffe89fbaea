"""What passes say of their work."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from bcio.ir.blocks import BasicBlock
from bcio.ir.debug_info import DILocation
from bcio.ir.diagnostics import Diagnostic
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction

__all__ = ["Remark", "emit_remark"]

RemarkKind = Literal["Passed", "Missed", "Analysis"]


@dataclass(frozen=True)
class Remark(Diagnostic):
    """Something that a pass did ("Passed"), could not do ("Missed") or found out ("Analysis")."""

    kind: RemarkKind
    pass_name: str
    #: A fixed word for this sort of remark, such as "PairRemoved".
    name: str
    function: Function | None
    block: BasicBlock | None
    location: DILocation | None


def emit_remark(kind: RemarkKind, pass_name: str, name: str, at: Instruction, message: str) -> None:
    """Send a remark to the context's handler. Do so before `at` is erased."""
    remark = Remark("remark", message, kind, pass_name, name, at.function, at.block, at.location)
    at.context.diagnostic_handler(remark)


def remark_on(
    function: Function, kind: RemarkKind, pass_name: str, name: str, message: str
) -> None:
    """Like `emit_remark`, for what concerns a whole function."""
    first = function.entry_block.first
    if first is not None:
        emit_remark(kind, pass_name, name, first, message)
