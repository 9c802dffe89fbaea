"""The alignment of an access that states none, and which types have a zero."""

from __future__ import annotations

from bcio.errors import IRError
from bcio.ir.operand_rules import check_sized
from bcio.ir.types import TargetType, Type
from bcio.releases.generated import spans
from bcio.text.parser.state import Parser


def default_alignment(p: Parser, type: Type, opcode: str) -> int:
    """For a `load`, `store` or `alloca`. It is 0 in the releases that leave it open."""
    if not spans.STATED_ALIGNMENTS.has(p.release):
        return 0
    check_sized(opcode, type)
    layout = p.module.layout
    return layout.preferred_alignment(type) if opcode == "alloca" else layout.abi_alignment(type)


def check_has_zero(p: Parser, type: Type) -> None:
    if isinstance(type, TargetType):
        if type.name in ("spirv.Image", "spirv.SignedImage"):
            p.require(spans.ZEROED_IMAGES, "`zeroinitializer` for images", p.at - 1)
        if type.name in ("wasm.externref", "wasm.funcref"):
            p.require(spans.ZEROED_WASM_REFERENCES, f"`zeroinitializer` for {type}", p.at - 1)
        elif not type.name.startswith(("spirv.", "aarch64.svcount", "riscv.vector.")):
            raise IRError(f"{type} has no `zeroinitializer`")
