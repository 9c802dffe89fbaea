"""AArch64's pointer authentication, which LLVM 23 states in module flags even where it is off."""

from __future__ import annotations

from typing import Final

from bcio.ir.constants import Constant, ConstantAggregate, ConstantExpr
from bcio.ir.globals import GlobalVariable
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.globals import CONSTRUCTOR_LISTS

_PLATFORM: Final = "aarch64-elf-pauthabi-platform"
_VERSION: Final = "aarch64-elf-pauthabi-version"
_SIGNS_CONSTRUCTORS: Final = "ptrauth-init-fini"
_BY_ADDRESS: Final = "ptrauth-init-fini-address-discrimination"
#: What the ABI mixes into the signature of each constructor.
_DISCRIMINATOR: Final = 0xD9D4


def convert_signing(conversion: Conversion) -> None:
    if conversion.loses(spans.POINTER_SIGNING_FLAGS):
        _sign_constructors(conversion)
        _drop_idle_flags(conversion)
    elif conversion.gains(spans.POINTER_SIGNING_FLAGS):
        _ask_for_signing(conversion)


def _drop_idle_flags(conversion: Conversion) -> None:
    module = conversion.module
    # An older release would mark the object as one of an ABI with signed pointers.
    if conversion.flag_number(_VERSION) == 0:
        module.set_flag(_PLATFORM, None)
    for key in (_VERSION, "ptrauth-elf-got", "ptrauth-sign-personality"):
        if conversion.flag_number(key) == 0:
            module.set_flag(key, None)
    for key in (_SIGNS_CONSTRUCTORS, _BY_ADDRESS):
        if key in module.flags:
            module.set_flag(key, None)


def _lists(module: Module) -> list[GlobalVariable]:
    return [each for each in map(module.get_global, CONSTRUCTOR_LISTS) if each is not None]


def _constructors(module: Module) -> list[Value]:
    return [
        entry.operands[1]
        for variable in _lists(module)
        if isinstance(variable.initializer, ConstantAggregate)
        for entry in variable.initializer.operands
        if isinstance(entry, ConstantAggregate)
    ]


def _replace_constructors(module: Module, new: dict[Value, Value]) -> None:
    for variable in _lists(module):
        old = variable.initializer
        if isinstance(old, ConstantAggregate):
            entries = list(old.operands)
            for at, entry in enumerate(entries):
                if isinstance(entry, ConstantAggregate):
                    priority, function, *rest = entry.operands
                    entries[at] = entry.with_operands([priority, new[function], *rest])
            variable.initializer = old.with_operands(entries)


def _signed(function: Value, is_by_address: bool) -> Value:
    context, null = function.context, Constant.null(function.type)
    # In these lists, the address 1 stands for that of the entry.
    address = ConstantExpr.cast("inttoptr", context.i64(1), null.type) if is_by_address else null
    operands = [function, context.i32(0), context.i64(_DISCRIMINATOR), address, null]
    return ConstantExpr.get("ptrauth", function.type, operands)


def _sign_constructors(conversion: Conversion) -> None:
    module = conversion.module
    if conversion.flag_number(_SIGNS_CONSTRUCTORS):
        is_by_address = bool(conversion.flag_number(_BY_ADDRESS))
        signed = {each: _signed(each, is_by_address) for each in _constructors(module)}
        _replace_constructors(module, signed)


def _ask_for_signing(conversion: Conversion) -> None:
    module, listed = conversion.module, _constructors(conversion.module)
    plain: dict[Value, Value] = {
        each: each.operands[0]
        for each in listed
        if isinstance(each, ConstantExpr) and each.opcode == "ptrauth"
    }
    if not plain:
        return
    for is_by_address in (False, True):
        if all(each is _signed(plain.get(each, each), is_by_address) for each in listed):
            _replace_constructors(module, plain)
            module.set_flag(_SIGNS_CONSTRUCTORS, 1)
            module.set_flag(_BY_ADDRESS, int(is_by_address))
            return
    raise conversion.refusal("its constructors are either all signed as the ABI says, or none is")
