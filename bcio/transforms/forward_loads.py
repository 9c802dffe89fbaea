"""`forward-loads`: replace a load by the value that was last stored or loaded there."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.analysis.aliasing import AliasAnalysis
from bcio.analysis.effects import is_trivially_dead
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value
from bcio.transforms.remarks import emit_remark
from bcio.transforms.utils.erasing import erase_with_operands, replace_uses
from bcio.transforms.utils.known_values import known_values

# A load that breaks one of these promises gives poison.
_PROMISES: Final = ("range", "nonnull", "align", "nofpclass")


def forward_loads(function: Function) -> bool:
    replacements: dict[Value, Value] = {}
    for access, value in known_values(function, AliasAnalysis(function)).items():
        if access.opcode == "load":
            emit_remark("Passed", "forward-loads", "Forwarded", access, "its value is known")
            replacements[access] = value
            if isinstance(value, Instruction) and value.opcode == "load":
                _keep_shared_promises(value, access)
    replace_uses(replacements)
    loads = [each for each in function.instructions if each.opcode == "load"]
    return bool(erase_with_operands([each for each in loads if is_trivially_dead(each)]))


def _keep_shared_promises(kept: Instruction, replaced: Instruction) -> None:
    for kind, node in kept.attachments:
        if kind in _PROMISES and replaced.get_metadata(kind) is not node:
            kept.set_metadata(kind, None)
