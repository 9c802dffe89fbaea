"""Module flags: the nodes of `!llvm.module.flags`, each a behaviour, a key and a value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.errors import IRError
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, ValueAsMetadata
from bcio.ir.values import Value
from bcio.releases.generated import spans

if TYPE_CHECKING:
    from bcio.ir.module import Module

_LIST: Final = "llvm.module.flags"
#: What linking does with two values of a flag, numbered from 1.
BEHAVIORS: Final = (
    "error", "warning", "require", "override", "append", "append_unique", "max", "min",
)  # fmt: skip
_LATER_BEHAVIORS: Final = {"max": spans.FLAG_BEHAVIOR_MAX, "min": spans.FLAG_BEHAVIOR_MIN}


def flags_of(module: Module) -> dict[str, Metadata | None]:
    found: dict[str, Metadata | None] = {}
    for flag in module.named_metadata.get(_LIST, []):
        key = _key_of(flag)
        if key is not None:
            found.setdefault(key, flag.operands[2])
    return found


def set_flag(module: Module, key: str, value: Metadata | Value | str | None, behavior: str) -> None:
    flags = module.named_metadata.get(_LIST, []).copy()
    places = [at for at, flag in enumerate(flags) if _key_of(flag) == key]
    if value is None:
        flags = [flag for flag in flags if _key_of(flag) != key]
    else:
        kept = flags[places[0]].operands[0] if places and not behavior else None
        merging = _behavior(module, behavior or "error") if kept is None else kept
        at = places[0] if places else len(flags)
        flags[at : at + 1] = [MDTuple.get(module.context, [merging, key, value])]
    if flags:
        module.named_metadata[_LIST] = flags
    else:
        module.named_metadata.pop(_LIST, None)


def forget_global(module: Module, value: Value) -> None:
    """A flag such as "CG Profile" may hold null for a global that is gone, but not `undef`."""
    if value not in module.context._value_metadata:
        return
    pending = module.named_metadata.get(_LIST, []).copy()
    seen = set(pending)
    while pending:
        node = pending.pop()
        for index, operand in enumerate(node._operands):
            if isinstance(operand, ValueAsMetadata) and operand.value is value:
                node.set_operand(index, None)
            elif isinstance(operand, MDTuple) and operand not in seen:
                seen.add(operand)
                pending.append(operand)


def _behavior(module: Module, name: str) -> Value:
    if name not in BEHAVIORS:
        raise IRError(f"unknown behavior {name!r}: choose from {', '.join(BEHAVIORS)}")
    if name in _LATER_BEHAVIORS:
        _LATER_BEHAVIORS[name].require(module.release, f"flag behavior {name!r}")
    return module.context.i32(BEHAVIORS.index(name) + 1)


def _key_of(flag: MDNode) -> str | None:
    name = flag.operands[1] if len(flag.operands) == 3 else None
    return name.value if isinstance(name, MDString) else None
