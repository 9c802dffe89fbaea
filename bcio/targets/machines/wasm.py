"""WebAssembly's thread-local variables."""

from __future__ import annotations

from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion


def convert_thread_locals(conversion: Conversion) -> None:
    """Outside Emscripten there is one model. Newer releases take it; older ones must be told."""
    module = conversion.module
    if module.target.family != "wasm" or module.target.os.startswith("emscripten"):
        return
    for value in module.global_values if conversion.loses(spans.WASM_IGNORES_TLS_MODELS) else ():
        if value.thread_local:
            value.thread_local = "localexec"
