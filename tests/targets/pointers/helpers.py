"""Converting IR text in place, with real LLVM as the judge of the result."""

import re

from bcio.releases import Release
from bcio.targets.pointers.opaque import to_opaque_pointers
from bcio.targets.pointers.typed import to_typed_pointers
from tests.support import llvm, parse

LAYOUT = 'target datalayout = "e-i64:64-n8:16:32:64"\n'


def typed_module(text, layout=LAYOUT):
    """LLVM 14 differs so little from 15 that the pointers alone have to change."""
    module = parse(layout + text, 15)
    assert module.has_opaque_pointers
    module._release = Release.get(14)
    to_typed_pointers(module)
    return module


def typed(text, layout=LAYOUT):
    """The converted text, which LLVM 14 has verified."""
    module = typed_module(text, layout)
    llvm("opt", 14, "-verify", "-disable-output", stdin=module.to_bytes())
    return str(module)


def opaque(text):
    module = parse(LAYOUT + text, 14)
    assert not module.has_opaque_pointers
    to_opaque_pointers(module)
    llvm("opt", 14, "-opaque-pointers", "-verify", "-disable-output", stdin=module.to_bytes())
    return str(module)


def casts_in(text):
    return len(re.findall(r"\bbitcast\b", text))
