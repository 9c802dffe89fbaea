"""AMDGPU triples, which may name the processor from LLVM 23: "amdgpu9.0a" for "amdgcn"."""

from __future__ import annotations

import re
from typing import Final

from bcio.ir.attributes import Attribute
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

_NEWER_ARCH: Final = "amdgpu"
#: A version with fewer digits names a family of processors.
_PROCESSOR: Final = re.compile(r"(\d+)\.(\w\w)")


def convert_triple(conversion: Conversion) -> None:
    module, arch = conversion.module, conversion.module.target.arch
    if not arch.startswith(_NEWER_ARCH) or not conversion.lacks(spans.AMDGPU_TRIPLES):
        return
    module.triple = "amdgcn" + module.triple.removeprefix(arch)
    version = arch.removeprefix(_NEWER_ARCH)
    processor = _PROCESSOR.fullmatch(version)
    if processor is None:
        conversion.losses.add("the family of processors in the triple", bool(version))
        return
    cpu = Attribute.string(conversion.context, "target-cpu", f"gfx{processor[1]}{processor[2]}")
    for function in module.functions:
        if not function.is_intrinsic and cpu.name not in function.attributes.function:
            function.attributes = function.attributes.add_function(cpu)
