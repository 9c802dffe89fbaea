"""`module asm`."""

# build: interpret

from __future__ import annotations

from bcio.ir.assembly import PROPERTIES, AssemblyPart
from bcio.releases.generated import spans
from bcio.text.parser.state import Parser


def parse_assembly(p: Parser) -> AssemblyPart:
    """What follows `module`."""
    p.expect("asm")
    properties: dict[str, str] = {}
    has_more = p.accept_feature("(", spans.ASSEMBLY_PROPERTIES, "properties of `module asm`")
    while has_more:
        name = next((each for each in PROPERTIES if p.accept_label(each)), "")
        if not name:
            raise p.expected(" or ".join([f"`{each}:`" for each in PROPERTIES]))
        properties[name] = p.string()
        has_more = p.has_more(")")
    lines = [p.string()]
    while p.peek().startswith('"'):
        p.prefer(spans.ASSEMBLY_PROPERTIES, "`module asm` with several strings", p.at)
        lines.append(p.string())
    text = "\n".join(lines)
    # The older form ends a line only if it has begun and has no end yet.
    is_newer = len(lines) > 1 or spans.ASSEMBLY_PROPERTIES.has(p.release)
    if is_newer or (text and not text.endswith("\n")):
        text += "\n"
    return AssemblyPart(text, **properties)
