"""What libNVVM would reject or miscompile, and no step has a way around."""

from __future__ import annotations

from typing import Final

from bcio.errors import TargetError
from bcio.intrinsics.table import is_known_intrinsic
from bcio.ir.constants import ConstantExpr, ConstantUndef
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalIFunc, GlobalValue, GlobalVariable
from bcio.ir.instructions import Instruction
from bcio.ir.operand_rules import address_space
from bcio.ir.types import IntegerType, Type
from bcio.ir.walk import References
from bcio.targets.conversion import Conversion
from bcio.targets.sites import base_name

_GENERIC, _GLOBAL, _SHARED, _CONSTANT, _LOCAL = ADDRESS_SPACES = (0, 1, 3, 4, 5)
_KERNEL_PARAMETERS: Final = 101
_TYPES: Final = ("fp128", "x86_fp80", "ppc_fp128", "x86_mmx")
_WIDEST_INTEGER: Final = 128
_OPCODES: Final = (
    *("indirectbr", "invoke", "landingpad", "resume"),
    *("catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret"),
)
_ATTRIBUTES: Final = (
    *("alignstack", "jumptable", "naked", "returns_twice", "safestack"),
    *("ssp", "sspreq", "sspstrong", "sanitize_address", "sanitize_memory", "sanitize_thread"),
)
#: The target-independent intrinsics that it compiles.
_INTRINSICS: Final = {
    *("sqrt", "fma", "fmuladd", "floor", "ceil", "minnum", "maxnum"),
    *("convert.to.fp16", "convert.from.fp16", "memcpy", "memmove", "memset"),
    *("bswap", "bitreverse", "ctpop", "ctlz", "cttz", "fshl", "fshr"),
    *[f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")],
    *("masked.load", "masked.store", "masked.gather", "masked.scatter"),
    *("trap", "debugtrap", "va_start", "va_end", "va_copy", "dbg.declare", "dbg.value"),
    *("assume", "donothing", "sideeffect", "expect", "lifetime.start", "lifetime.end"),
    *("invariant.start", "invariant.end", "launder.invariant.group", "dbg.label"),
    *("annotation", "ptr.annotation", "var.annotation"),
}
#: Of NVPTX's intrinsics in its release, it fails on these.
_MACHINE_INTRINSICS: Final = ("nvvm.move.", "nvvm.ptr.", "nvvm.wmma.")
_LISTS: Final = ("llvm.used", "llvm.compiler.used")


def refusal(what: str) -> TargetError:
    return TargetError(f"cannot convert to NVVM IR: libNVVM takes no {what}")


def refuse_leftovers(conversion: Conversion) -> None:
    found = References(through_metadata=False)
    for value in conversion.visit(conversion.module.global_values):
        old_types, old_constants = len(found.types), len(found.constants)
        found.add(value)
        problems = [_global_problem(value), *map(_type_problem, found.types[old_types:])]
        users = [each for each in found.constants[old_constants:] if isinstance(each, ConstantExpr)]
        body = value.instructions if isinstance(value, Function) else []
        problems += [*map(_operation_problem, users), *map(_operation_problem, body)]
        if isinstance(value, Function) and value.is_intrinsic and not _compiles(conversion, value):
            conversion.current = next((call.function for call in value.callers), None)
            problems.append(f"intrinsic `{value.name}`")
        for problem in filter(None, problems):
            raise refusal(problem)


def _compiles(conversion: Conversion, intrinsic: Function) -> bool:
    """libNVVM makes a call to an undefined function of an intrinsic that it does not know."""
    name = base_name(intrinsic)
    if not intrinsic.name.startswith("llvm.nvvm."):
        return name in _INTRINSICS
    # One that no release of LLVM has is NVIDIA's own.
    is_known = not name or is_known_intrinsic(intrinsic.name, conversion.target)
    return is_known and not name.startswith(_MACHINE_INTRINSICS)


def _global_problem(value: GlobalValue) -> str:
    section = value.section if isinstance(value, (Function, GlobalVariable)) else ""
    rules = {
        "`extern_weak` symbol": value.linkage == "extern_weak",
        "`appending` list, such as that of constructors": (
            value.linkage == "appending" and value.name not in _LISTS
        ),
        "`thread_local` variable": bool(value.thread_local),
        "`ifunc`": isinstance(value, GlobalIFunc),
        "`section`": section not in ("", "llvm.metadata"),
    }
    if isinstance(value, Function):
        own = value.attributes.function
        rules |= {f"attribute `{name}`": name in own for name in _ATTRIBUTES}
        rules["`personality`, `prefix` or `prologue`"] = any(
            each is not None for each in (value.personality, value.prefix, value.prologue)
        )
        rules["garbage collector"] = bool(value.gc)
    elif isinstance(value, GlobalVariable):
        space = value.address_space
        is_set = not value.is_declaration and not isinstance(value.initializer, ConstantUndef)
        rules["shared variable with an initial value"] = space == _SHARED and is_set
        rules[f"variable in address space {space}"] = space == _LOCAL
    return next((what for what, is_broken in rules.items() if is_broken), "")


def _type_problem(type: Type) -> str:
    if type.kind in _TYPES or (isinstance(type, IntegerType) and type.width > _WIDEST_INTEGER):
        return f"type `{type}`"
    space = address_space(type) if type.kind == "pointer" else _GENERIC
    return "" if space in (*ADDRESS_SPACES, _KERNEL_PARAMETERS) else f"address space {space}"


def _operation_problem(user: Instruction | ConstantExpr) -> str:
    if user.opcode in _OPCODES:
        return f"`{user.opcode}`"
    if user.opcode == "addrspacecast":
        spaces = address_space(user.operands[0].type), address_space(user.type)
        if _GENERIC not in spaces:
            return f"cast from address space {spaces[0]} to {spaces[1]}"
    return ""
