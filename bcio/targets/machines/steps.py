"""The steps that only some machines need, in their order."""

from __future__ import annotations

from bcio.targets.conversion import Conversion
from bcio.targets.machines import code_objects, nvptx_atomics, processors, wasm


def convert_machine(conversion: Conversion) -> None:
    code_objects.convert_code_object(conversion)
    nvptx_atomics.convert_atomics(conversion)
    wasm.convert_thread_locals(conversion)
    processors.convert_processors(conversion)
