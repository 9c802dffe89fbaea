"""The symbols that a module gives a linker, as an archive's index lists them."""

from __future__ import annotations

from bcio.analysis.summary.assembly import assembly_symbols
from bcio.containers.search import Place, objects_without_bitcode
from bcio.containers.view import View
from bcio.ir.context import Context
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalValue, GlobalVariable
from bcio.ir.layout import align_up
from bcio.ir.module import Module
from bcio.support import strings

_NOT_DEFINED_HERE = ("internal", "private", "available_externally")
# A name that begins with this is the symbol as it stands.
_LITERAL = "\x01"
# How Windows marks a calling convention: the prefix, and what precedes the size of the arguments.
_DECORATIONS = {
    "x86_stdcallcc": ("_", "@"),
    "x86_fastcallcc": ("@", "@"),
    "x86_vectorcallcc": ("", "@@"),
}


def defined_symbols(module: Module) -> list[bytes]:
    """Those of its globals, and those of its assembly unless that takes an assembler to tell."""
    names = [symbol_name(module, value) for value in module.global_values if _is_exported(value)]
    assembly = assembly_symbols(module)
    return [strings.encode(name) for name in names + assembly.exported * assembly.is_exact]


def symbol_name(module: Module, value: GlobalValue) -> str:
    """As it is in an object file."""
    return _symbol(module, value, module.layout.mangling)


def warn_of_machine_code(data: bytes, name: str, context: Context) -> None:
    """Say which members of a library have symbols that bcio cannot see."""
    members = list(objects_without_bitcode(View(data), Place(name)))
    if members:
        more = f", and so are {len(members) - 1} more members" if len(members) > 1 else ""
        context.warn(f"{members[0]} has no bitcode and is left out{more}")


def is_emulation_compatible(module: Module) -> bool:
    """Whether a library for Windows on Arm lists its symbols apart from the native ones."""
    return module.target.arch in ("arm64ec", "x86_64", "amd64")


def _is_exported(value: GlobalValue) -> bool:
    if value.is_declaration or value.linkage in _NOT_DEFINED_HERE:
        return False
    is_note = isinstance(value, GlobalVariable) and value.section == "llvm.metadata"
    return value.name != "" and not value.name.startswith("llvm.") and not is_note


def _symbol(module: Module, value: GlobalValue, style: str) -> str:
    """`style` is the data layout's: "o" is Mach-O, "x" is Windows on x86 and "w" other Windows."""
    name = value.name
    if name.startswith(_LITERAL):
        return name[1:]
    if style in ("w", "x") and name.startswith("?"):
        return name
    function = value.aliasee if isinstance(value, GlobalAlias) else value
    if isinstance(function, Function):
        convention = function.calling_convention
        if convention in _DECORATIONS and (style == "x" or convention == "x86_vectorcallcc"):
            prefix, mark = _DECORATIONS[convention]
            type = function.function_type
            has_size = not (type.is_vararg and type.parameters)
            return (
                prefix + name + (f"{mark}{_argument_bytes(module, function)}" if has_size else "")
            )
    return "_" + name if style in ("o", "x") else name


def _argument_bytes(module: Module, function: Function) -> int:
    layout, total = module.layout, 0
    for index, type in enumerate(function.function_type.parameters):
        attributes = function.attributes.parameter(index)
        if "sret" not in attributes:
            passed = attributes.type("byval") or attributes.type("inalloca") or type
            total += align_up(layout.alloc_size(passed), layout.pointer_bits() // 8)
    return total
