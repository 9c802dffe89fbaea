"""A module's symbols, as `nm` lists them."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from bcio.io.symbols import symbol_name
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalValue, GlobalVariable
from bcio.ir.linkage import LINK_ONCE, WEAK, object_of
from bcio.ir.module import Module
from bcio.support import strings
from bcio.support.demangling import demangle

_KINDS: Final = {
    Function: "function",
    GlobalVariable: "variable",
    GlobalAlias: "alias",
    GlobalIFunc: "ifunc",
}
# The column of addresses is as wide as the machine's, whatever the data layout says.
_WIDE_MACHINES: Final = re.compile(r"(?!.*_32$).*64.*|amdgcn|amdgpu.*|bpf.*|s390x|sparcv9|spirv|ve")


class Symbol(NamedTuple):
    #: As a linker sees it, with the prefix and decoration of its system.
    name: str
    letter: str
    value: GlobalValue

    @property
    def is_defined(self) -> bool:
        return self.letter not in "Uw"


def symbols_of(module: Module) -> list[Symbol]:
    """Sorted by name. Those that never reach an object file's table are left out."""
    found = []
    unnamed = 0
    for value in [*module.functions, *module.global_variables, *module.aliases, *module.ifuncs]:
        is_note = isinstance(value, GlobalVariable) and value.section == "llvm.metadata"
        if value.linkage == "private" or value.name.startswith("llvm.") or is_note:
            continue
        name = symbol_name(module, value)
        if not value.name:
            unnamed += 1
            name += f"__unnamed_{unnamed}"
        found.append(Symbol(name, _letter(module, value), value))
    return sorted(found, key=lambda symbol: strings.encode(symbol.name))


def symbol_lines(module: Module, symbols: list[Symbol], demangles: bool) -> str:
    width = 16 if _WIDE_MACHINES.fullmatch(module.target.arch) else 8
    return "".join(
        f"{('-' if each.is_defined else ' ') * width} {each.letter} "
        f"{strings.printable(demangle(each.name) if demangles else each.name)}\n"
        for each in symbols
    )


def symbol_json(symbol: Symbol, demangles: bool) -> dict[str, object]:
    value = symbol.value
    return {
        "name": symbol.name,
        **({"demangled": demangle(symbol.name)} if demangles else {}),
        "letter": symbol.letter,
        "kind": _KINDS[type(value)],
        "defined": symbol.is_defined,
        "linkage": value.linkage,
        "visibility": value.visibility,
    }


def _letter(module: Module, value: GlobalValue) -> str:
    if value.is_declaration or value.linkage == "available_externally":
        return "w" if value.linkage == "extern_weak" else "U"
    if value.linkage in (*LINK_ONCE, *WEAK):
        return "W"
    if value.linkage == "common":
        return "C"
    is_read_only = isinstance(value, GlobalVariable) and value.is_constant
    if isinstance(object_of(value), Function):
        letter = "t"
    else:
        letter = "s" if is_read_only and module.target.object_format == "macho" else "d"
    return letter if value.has_local_linkage else letter.upper()
