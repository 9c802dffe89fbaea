"""What a global's linkage lets an optimiser assume."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import INTERPOSABLE
from bcio.ir.globals import GlobalValue
from bcio.ir.metadata import integer_in

# The linker may choose another copy, which does the same but was optimised differently.
_EQUIVALENT: Final = ("linkonce_odr", "weak_odr", "available_externally")


def is_interposable(value: GlobalValue) -> bool:
    """Whether the linker or loader may put a definition that does something else in its place."""
    if value.linkage in INTERPOSABLE:
        return True
    module = value.module
    if module is None or value.is_dso_local or value.is_implicitly_dso_local:
        return False
    flag = integer_in(module.get_flag("SemanticInterposition"))
    return flag is not None and not flag.is_null


def has_exact_definition(value: GlobalValue) -> bool:
    """Whether this very body is the one that will run."""
    return not (value.is_declaration or value.linkage in _EQUIVALENT or is_interposable(value))
