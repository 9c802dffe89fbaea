"""A module's symbols, as `nm` lists them."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from bcio.analysis.summary.assembly import assembly_symbols
from bcio.io.symbols import symbol_name
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalValue, GlobalVariable
from bcio.ir.linkage import LINK_ONCE, WEAK, object_of
from bcio.ir.metadata import integer_in
from bcio.ir.module import Module
from bcio.support import strings
from bcio.support.demangling import demangle

__all__ = ["Symbol", "symbols_of"]

_KINDS: Final = {
    Function: "function",
    GlobalVariable: "variable",
    GlobalAlias: "alias",
    GlobalIFunc: "ifunc",
}
# The column of addresses is as wide as the machine's, whatever the data layout says.
_WIDE_MACHINES: Final = re.compile(r"(?!.*_32$).*64.*|amdgcn|amdgpu.*|bpf.*|s390x|sparcv9|spirv|ve")
# Medium and large.
_FAR_CODE_MODELS: Final = (3, 4)


class Symbol(NamedTuple):
    """A line of `bcio nm`."""

    #: As a linker sees it, with the prefix and decoration of its system.
    name: str
    #: As in llvm-nm, such as "T" for code and "U" for what is only declared.
    letter: str
    #: None for one that only assembly names.
    value: GlobalValue | None

    @property
    def is_local(self) -> bool:
        """Whether other modules cannot name it."""
        return self.letter in "tds"

    @property
    def is_defined(self) -> bool:
        """Whether the module itself supplies it."""
        return self.letter not in "Uw"


def symbols_of(module: Module) -> list[Symbol]:
    """The symbols that the module's object file would list, sorted by name."""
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
    found += _in_assembly(module)
    return sorted(found, key=lambda symbol: strings.encode(symbol.name))


def _in_assembly(module: Module) -> list[Symbol]:
    """As in llvm-nm, each counts as code. Those that instructions only use take an assembler."""
    assembly = assembly_symbols(module)
    letters = dict.fromkeys(assembly.local, "t")
    letters |= {name: "w" if is_weak else "U" for name, is_weak in assembly.bound.items()}
    letters |= {name: "W" if assembly.bound[name] else "T" for name in assembly.exported}
    if _needs_offset_table(module):
        letters.setdefault("_GLOBAL_OFFSET_TABLE_", "U")
    return [Symbol(name, letter, None) for name, letter in letters.items()]


def _needs_offset_table(module: Module) -> bool:
    """On x86, the code generator may name it, though the IR does not."""
    target, model = module.target, integer_in(module.get_flag("Code Model"))
    if target.family != "x86" or target.object_format != "elf":
        return False
    return "64" not in target.arch or (model is not None and model.value in _FAR_CODE_MODELS)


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
        "kind": "assembly" if value is None else _KINDS[type(value)],
        "defined": symbol.is_defined,
        "linkage": None if value is None else value.linkage,
        "visibility": None if value is None else value.visibility,
    }


def _letter(module: Module, value: GlobalValue) -> str:
    if value.is_declaration or value.linkage == "available_externally":
        return "w" if value.linkage == "extern_weak" else "U"
    if value.linkage in (*LINK_ONCE, *WEAK):
        return "W"
    if value.linkage == "common":
        return "C"
    is_read_only = isinstance(value, GlobalVariable) and value.is_constant
    if isinstance(object_of(value), (Function, GlobalIFunc)):
        letter = "t"
    else:
        letter = "s" if is_read_only and module.target.object_format == "macho" else "d"
    return letter if value.has_local_linkage else letter.upper()
