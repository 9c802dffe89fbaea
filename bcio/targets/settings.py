"""Settings of the code generator that have moved between attributes, features and module flags."""

from __future__ import annotations

from typing import Final

from bcio.ir.attributes import Attribute
from bcio.releases.generated import spans
from bcio.targets.branch_protection import convert_branch_protection
from bcio.targets.conversion import Conversion
from bcio.targets.denormals import convert_denormals

_STACK_ALIGNMENT: Final = "override-stack-alignment"
_X86_64_STACK_ALIGNMENT: Final = 16


def convert_settings(conversion: Conversion) -> None:
    convert_branch_protection(conversion)
    convert_denormals(conversion)
    if conversion.loses(spans.STACK_ALIGNMENT_FLAG):
        _realign_stacks(conversion)


def _realign_stacks(conversion: Conversion) -> None:
    """Code that cannot count on the usual alignment gets it on entry. Other uses are refused."""
    module, alignment = conversion.module, conversion.flag_number(_STACK_ALIGNMENT)
    if not alignment or module.target.arch not in ("x86_64", "x86_64h", "amd64"):
        return
    bodies = [function for function in module.functions if not function.is_declaration]
    is_forbidden = any("no-realign-stack" in each.attributes.function for each in bodies)
    if alignment > _X86_64_STACK_ALIGNMENT or is_forbidden:
        return
    for function in bodies if alignment < _X86_64_STACK_ALIGNMENT else ():
        realign = Attribute.string(module.context, "stackrealign")
        function.attributes = function.attributes.add_function(realign)
    module.set_flag(_STACK_ALIGNMENT, None)
