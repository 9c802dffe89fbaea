"""Which types have a size, and the alignment of an access that states none."""

from __future__ import annotations

from bcio.errors import IRError
from bcio.ir.types import ArrayType, StructType, TargetType, Type, VectorType
from bcio.releases.generated import spans
from bcio.text.parser.state import Parser


def check_sized(p: Parser, type: Type, opcode: str) -> None:
    if type in p.sized_types:
        return
    # Named structs may nest without limit, and may contain themselves.
    entered: set[Type] = set()
    pending = [(type, False)]
    while pending:
        current, is_done = pending.pop()
        if is_done:
            p.sized_types.add(current)
        elif current not in p.sized_types:
            if current in entered or not _may_have_size(current):
                raise IRError(f"`{opcode}` needs a type with a size, and {type} has none")
            if isinstance(current, TargetType):
                # Only some have a size, and the layout refuses the others.
                p.module.layout.size_in_bits(current)
            entered.add(current)
            pending.append((current, True))
            if isinstance(current, (StructType, ArrayType)):
                pending += [(each, False) for each in current._subtypes]


def default_alignment(p: Parser, type: Type, opcode: str) -> int:
    """For a `load`, `store` or `alloca`. It is 0 in the releases that leave it open."""
    if not spans.STATED_ALIGNMENTS.has(p.release):
        return 0
    check_sized(p, type, opcode)
    layout = p.module.layout
    return layout.preferred_alignment(type) if opcode == "alloca" else layout.abi_alignment(type)


def check_has_zero(p: Parser, type: Type) -> None:
    if isinstance(type, TargetType):
        if type.name in ("spirv.Image", "spirv.SignedImage"):
            p.require(spans.ZEROED_IMAGES, "`zeroinitializer` for images", p.at - 1)
        if not type.name.startswith(("spirv.", "aarch64.svcount", "riscv.vector.")):
            raise IRError(f"{type} has no `zeroinitializer`")


def _holds_scalable(type: StructType) -> bool:
    return any(isinstance(each, VectorType) and each.is_scalable for each in type._subtypes)


def _may_have_size(type: Type) -> bool:
    if isinstance(type, StructType):
        # Scalable vectors have a layout only among their equals.
        return not type.is_opaque and (not _holds_scalable(type) or len(set(type._subtypes)) == 1)
    return type.kind not in ("void", "label", "metadata", "token", "function")
