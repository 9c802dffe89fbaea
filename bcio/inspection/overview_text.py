"""The facts of `overview.py` as lines for a person."""

from __future__ import annotations

from collections.abc import Iterator

from bcio.inspection.overview import Facts
from bcio.support.strings import printable, quote_name

_LABEL_WIDTH = 15


def file_lines(facts: Facts, top: int) -> Iterator[str]:
    """`top` is how many of each module's functions to list."""
    modules = facts["modules"]
    count = f", {len(modules)} modules" if len(modules) > 1 else ""
    yield f"{printable(facts['file'])}: {facts['bytes']:,} bytes{count}"
    if "shader" in facts:
        from bcio.inspection.overview_shader import shader_lines

        yield from [f"  {line}" for line in shader_lines(facts["shader"])]
    for module in modules:
        if module["name"] or count:
            yield ""
            yield f"module {module['index']} {printable(module['name'])}".rstrip()
        for label, text in _properties(module).items():
            if text:
                yield f"  {label + ':':{_LABEL_WIDTH}}{printable(text)}"
        if "blocks" in module:
            yield from _size_lines(module, top)


def _properties(module: Facts) -> dict[str, str]:
    inferred = " (inferred)" if module["is_release_inferred"] else ""
    reader = module.get("oldest_reader")
    reason = f", for {module['oldest_reader_reason']}" if module.get("oldest_reader_reason") else ""
    counts = [f"{name.replace('_', ' ')} {n:,}" for name, n in module["counts"].items() if n]
    return {
        "form": " > ".join([*module["containers"], module["form"]]),
        "producer": module["producer"] or ("" if module["producer"] is None else "(empty)"),
        "release": f"LLVM {module['release']}{inferred}, {module['pointers']} pointers",
        "oldest reader": f"LLVM {reader}{reason}" if reader else reason and f"not known{reason}",
        "source": module["source_filename"],
        "triple": module["triple"],
        "data layout": module["data_layout"],
        "holds": ", ".join(counts),
    }


def _size_lines(module: Facts, top: int) -> Iterator[str]:
    def row(bits: int, name: str) -> str:
        return f"  {(bits + 4) // 8:12,} {bits / module['bits']:6.1%}  {name}"

    yield f"  {'bytes':>12} {'share':>6}  block"
    for block in module["blocks"]:
        yield row(block["bits"], block["name"] + (f" x {block['count']:,}" * (block["count"] > 1)))
    shown, rest = module["functions"][:top], module["functions"][top:]
    if shown:
        yield f"  {'bytes':>12} {'share':>6}  function"
        for function in shown:
            yield row(function["bits"], "@" + quote_name(function["name"]))
        if rest:
            yield row(sum(function["bits"] for function in rest), f"{len(rest):,} more")
