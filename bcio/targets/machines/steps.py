"""The steps that only some machines need, in their order."""

from __future__ import annotations

from bcio.targets.conversion import Conversion
from bcio.targets.machines import (
    amdgpu_maths,
    code_objects,
    nvptx_atomics,
    processors,
    quad_maths,
    wasm,
    x86_calls,
)


def convert_machine(conversion: Conversion) -> None:
    code_objects.convert_code_object(conversion)
    amdgpu_maths.report_approximations(conversion)
    nvptx_atomics.convert_atomics(conversion)
    quad_maths.convert_quad_intrinsics(conversion)
    wasm.convert_thread_locals(conversion)
    wasm.keep_results_in_memory(conversion)
    x86_calls.report_conventions(conversion)
    processors.convert_processors(conversion)
