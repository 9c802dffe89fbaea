"""Exception personalities, and the funclets that some of them divide a function into."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.instructions import EXCEPTION_PADS, Instruction

__all__ = ["classify_personality"]

_ROUTINES: Final = {
    "GNU_Ada": "__gnat_eh_personality",
    "GNU_C": "__gcc_personality_v0 __gcc_personality_seh0",
    "GNU_C_SjLj": "__gcc_personality_sj0",
    "GNU_CXX": "__gxx_personality_v0 __gxx_personality_seh0",
    "GNU_CXX_SjLj": "__gxx_personality_sj0",
    "GNU_ObjC": "__objc_personality_v0",
    "MSVC_X86SEH": "_except_handler3 _except_handler4",
    "MSVC_TableSEH": "__C_specific_handler",
    "MSVC_CXX": "__CxxFrameHandler3",
    "CoreCLR": "ProcessCLRException",
    "Rust": "rust_eh_personality",
    "Wasm_CXX": "__gxx_wasm_personality_v0",
    "XL_CXX": "__xlcxx_personality_v1",
    "ZOS_CXX": "__zos_cxx_personality_v2",
}
_PERSONALITIES: Final = {name: kind for kind, names in _ROUTINES.items() for name in names.split()}
_SCOPED: Final = frozenset(["MSVC_X86SEH", "MSVC_TableSEH", "MSVC_CXX", "CoreCLR", "Wasm_CXX"])
#: The only intrinsics that an `invoke` may call, without their type suffixes.
INVOKABLE_INTRINSICS: Final = tuple(
    f"llvm.{name}"
    for name in """
    donothing seh.try.begin seh.try.end seh.scope.begin seh.scope.end coro.resume coro.destroy
    coro.await.suspend.void coro.await.suspend.bool coro.await.suspend.handle
    experimental.gc.statepoint experimental.patchpoint experimental.patchpoint.void
    experimental.patchpoint.i64 wasm.throw wasm.rethrow wasm.rethrow.in.catch
    """.split()
)


def classify_personality(function: Function) -> str:
    """LLVM's name for the function's personality, such as "GNU_CXX", or else "Unknown"."""
    personality = function.personality
    if personality is None:
        return "Unknown"
    # Arm64EC puts a "#" in front of the names of functions.
    name = strip_pointer_casts(personality).name.removeprefix("#")
    return _PERSONALITIES.get(name, "Unknown")


def has_scoped_personality(function: Function) -> bool:
    """Whether handlers are `catchpad` and `cleanuppad` scopes, whose calls must name their pad."""
    return classify_personality(function) in _SCOPED


def color_funclets(function: Function) -> dict[BasicBlock, list[BasicBlock]]:
    """For each block that can be reached, the first blocks of the funclets that run it.

    The entry block stands for the function itself, and a `catchswitch` is a funclet of its own.
    """
    colors: dict[BasicBlock, list[BasicBlock]] = {}
    entry = function.entry_block
    pending = [(entry, entry)]
    while pending:
        block, color = pending.pop()
        head = block.first_non_phi
        if head is not None and head.opcode in EXCEPTION_PADS:
            color = block
        known = colors.setdefault(block, [])
        if color not in known:
            known.append(color)
            last = block.terminator
            if last is not None and last.opcode == "catchret":
                color = _funclet_resumed_by(last) or entry
            pending += [(successor, color) for successor in block.successors]
    return colors


def funclet_pads(function: Function) -> dict[BasicBlock, Instruction]:
    """The pad that a call in each block must name, or else code generation drops the call."""
    pads: dict[BasicBlock, Instruction] = {}
    colored = color_funclets(function) if has_scoped_personality(function) else {}
    for block, colors in colored.items():
        for color in colors:
            pad = color.first_non_phi
            if pad is not None and pad.opcode in ("catchpad", "cleanuppad"):
                pads.setdefault(block, pad)
    return pads


def _funclet_resumed_by(catchret: Instruction) -> BasicBlock | None:
    """The first operand leads from a `catchret` to its pad, its `catchswitch`, and their parent."""
    current = catchret
    for _ in range(3):
        parent = current.operands[0] if current.operands else None
        if not isinstance(parent, Instruction):
            return None
        current = parent
    return current.block
