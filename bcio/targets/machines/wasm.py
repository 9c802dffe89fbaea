"""WebAssembly's thread-local variables, and how its functions give wide results."""

from __future__ import annotations

from bcio.ir.attributes import Attribute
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


def keep_results_in_memory(conversion: Conversion) -> None:
    """The feature `multivalue` once changed the ABI too, and is now on by default."""
    module = conversion.module
    if module.target.family != "wasm" or not conversion.crosses(spans.WASM_MULTIVALUE_KEEPS_ABI):
        return
    for function in module.functions:
        features = (function.attributes.function.string("target-features") or "").split(",")
        if "+multivalue" not in features:
            continue
        if not conversion.is_upward:
            rest = ",".join([each for each in features if each != "+multivalue"])
            attribute = Attribute.string(conversion.context, "target-features", rest)
            function.attributes = function.attributes.add_function(attribute)
        elif function.function_type.result.kind == "struct" and not function.has_local_linkage:
            conversion.losses.add("results in several values (they go through memory)")
