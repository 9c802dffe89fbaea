"""Module flags.

The linker refuses two flags of one name whose behaviours differ, so each gets the behaviour that
the target's own compilers give it.
"""

from __future__ import annotations

from typing import Final

from bcio.ir.constants import ConstantInt
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, integer_in
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets import fates
from bcio.targets.branch_protection import PROTECTION_FLAGS
from bcio.targets.conversion import Conversion

ERROR, WARNING, OVERRIDE, MAX, MIN = 1, 2, 4, 7, 8

_FLAGS: Final = "llvm.module.flags"
_LINKER_OPTIONS: Final = "llvm.linker.options"
_SMALL_DATA: Final = "SmallDataLimit"
_DWARF_BEFORE_5: Final = 4
_BEHAVIOURS: Final = {MAX: spans.FLAG_BEHAVIOR_MAX, MIN: spans.FLAG_BEHAVIOR_MIN}
#: For each flag, its first behaviour and then each change to it.
_HISTORIES: Final = {
    "PIC Level": (
        ERROR,
        [(spans.PIC_LEVELS_MERGE_BY_MAX, MAX), (spans.PIC_LEVELS_MERGE_BY_MIN, MIN)],
    ),
    "PIE Level": (ERROR, [(spans.PIC_LEVELS_MERGE_BY_MAX, MAX)]),
    "Dwarf Version": (WARNING, [(spans.DWARF_VERSIONS_MERGE_BY_MAX, MAX)]),
    **{name: (ERROR, [(spans.BRANCH_PROTECTIONS_MERGE_BY_MIN, MIN)]) for name in PROTECTION_FLAGS},
    **dict.fromkeys(
        ["cf-protection-branch", "cf-protection-return"],
        (OVERRIDE, [(spans.CONTROL_FLOW_FLAGS_MERGE_BY_MIN, MIN)]),
    ),
    _SMALL_DATA: (ERROR, [(spans.SMALL_DATA_MERGES_BY_MIN, MIN)]),
    **dict.fromkeys(
        ["ptrauth-elf-got", "ptrauth-sign-personality"],
        (ERROR, [(spans.FLAG_BEHAVIOR_MIN, MIN), (spans.POINTER_SIGNING_FLAGS, ERROR)]),
    ),
}
#: A flag, a value of it, the releases that know that value, and one that asks for no less.
_NEWER_NUMBERS: Final = (
    ("frame-pointer", 4, spans.UNRESERVED_FRAME_POINTERS, 1),
    ("frame-pointer", 3, spans.RESERVED_FRAME_POINTERS, 2),
    ("uwtable", 2, spans.UNWIND_TABLE_KINDS, 1),
)
_RENAMED: Final = {
    "amdgpu_code_object_version": ("amdhsa_code_object_version", spans.AMDHSA_VERSION_FLAG)
}


def remove_flag(module: Module, key: str) -> Metadata | None:
    """The result is the value that the flag had."""
    value = module.get_flag(key)
    if value is not None:
        module.set_flag(key, None)
    return value


def behaviours_over_time(key: str) -> list[int]:
    """Those that LLVM has given a flag, the oldest first. Empty if it has had only one."""
    first, changes = _HISTORIES.get(key, (0, []))
    return [first, *[each for _, each in changes]] if changes else []


def convert_module_flags(conversion: Conversion) -> None:
    module = conversion.module
    _convert_numbers(conversion)
    _drop_default_small_data(conversion)
    for key, value in module.flags.items():
        loss = fates.of_module_flag(conversion, key, _text_of(value))
        if loss is not None:
            module.set_flag(key, None)
            loss.count_in(conversion)
    _move_linker_options(conversion)
    flags = module.named_metadata.get(_FLAGS, [])
    flags[:] = [_convert_flag(conversion, flag) for flag in flags]
    _upgrade_objc_flags(conversion)


def _text_of(value: Metadata | None) -> str:
    number = integer_in(value)
    if number is not None:
        return str(number.value)
    return value.value if isinstance(value, MDString) else ""


def _convert_numbers(conversion: Conversion) -> None:
    module = conversion.module
    for key, newer, feature, older in _NEWER_NUMBERS:
        if conversion.flag_number(key) == newer and conversion.loses(feature):
            module.set_flag(key, older)
    if conversion.flag_number("uwtable") == 1 and conversion.gains(spans.UNWIND_TABLE_KINDS):
        module.set_flag("uwtable", 2)


def _drop_default_small_data(conversion: Conversion) -> None:
    """Where limits must agree, the newer default would not link with the older one."""
    module = conversion.module
    is_default = (
        conversion.gains(spans.SMALL_DATA_BY_DEFAULT) and conversion.flag_number(_SMALL_DATA) == 0
    )
    if is_default and conversion.lacks(spans.SMALL_DATA_MERGES_BY_MIN):
        module.set_flag(_SMALL_DATA, None)
        conversion.losses.add(
            f'module flag "{_SMALL_DATA}" of 0 (small data may now go in `.sdata`)'
        )


def _key_of(flag: MDNode) -> str:
    key = flag.operands[1] if len(flag.operands) == 3 else None
    return key.value if isinstance(key, MDString) else ""


def _convert_flag(conversion: Conversion, flag: MDNode) -> MDNode:
    context, key = conversion.context, _key_of(flag)
    behaviour = integer_in(flag.operands[0]) if key else None
    if behaviour is None:
        return flag
    value: Metadata | Value | str | None = flag.operands[2]
    number = integer_in(flag.operands[2])
    if key == "Dwarf Version" and conversion.lacks(spans.DWARF_5):
        if number is not None and number.value > _DWARF_BEFORE_5:
            value = ConstantInt.get(context.i32, _DWARF_BEFORE_5)
            conversion.losses.add("debug info: DWARF version 5 (it becomes 4)")
    elif key == "Objective-C Image Info Section" and isinstance(value, MDString):
        value = (
            value.value.replace(" ", "")
            if conversion.gains(spans.TIGHT_OBJC_SECTION_NAMES)
            else value
        )
    for old, (new, feature) in _RENAMED.items():
        if key in (old, new):
            key = old if conversion.lacks(feature) else new
    code = ConstantInt.get(context.i32, _behaviour_for(conversion, key, behaviour.value))
    return MDTuple.get(context, [code, key, value])


def _behaviour_for(conversion: Conversion, key: str, behaviour: int) -> int:
    first, changes = _HISTORIES.get(key, (0, []))
    if behaviour in (first, *[each for _, each in changes]):
        return [first, *[each for feature, each in changes if not conversion.lacks(feature)]][-1]
    if conversion.lacks(_BEHAVIOURS.get(behaviour, spans.ALWAYS)):
        conversion.losses.add(f'the way that the module flag "{key}" is merged')
        return WARNING
    return behaviour


def _move_linker_options(conversion: Conversion) -> None:
    module = conversion.module
    if conversion.lacks(spans.LINKER_OPTIONS_NODE):
        options = module.named_metadata.pop(_LINKER_OPTIONS, [])
        if options and module.get_flag("Linker Options") is None:
            module.set_flag("Linker Options", MDTuple.get(module.context, options), "append_unique")
    elif conversion.gains(spans.LINKER_OPTIONS_NODE):
        listed = remove_flag(module, "Linker Options")
        if isinstance(listed, MDNode):
            nodes = [option for option in listed.operands if isinstance(option, MDNode)]
            module.named_metadata.setdefault(_LINKER_OPTIONS, []).extend(nodes)


def _upgrade_objc_flags(conversion: Conversion) -> None:
    module = conversion.module
    has_image = module.get_flag("Objective-C Image Info Version") is not None
    key = "Objective-C Class Properties"
    if has_image and conversion.gains(spans.OBJC_CLASS_PROPERTIES) and module.get_flag(key) is None:
        module.set_flag(key, 0, "override")
    if conversion.gains(spans.SWIFT_VERSIONS_APART):
        _unpack_swift_versions(module)
    elif conversion.loses(spans.SWIFT_VERSIONS_APART):
        _pack_swift_versions(module)


_COLLECTION: Final = "Objective-C Garbage Collection"
#: Where each version lay in the flag for garbage collection.
_SWIFT_SHIFTS: Final = {
    "Swift ABI Version": 8,
    "Swift Major Version": 24,
    "Swift Minor Version": 16,
}


def _unpack_swift_versions(module: Module) -> None:
    context, packed = module.context, integer_in(module.get_flag(_COLLECTION))
    if packed is None or packed.type is context.i8:
        return
    remove_flag(module, _COLLECTION)
    module.set_flag(_COLLECTION, ConstantInt.get(context.i8, packed.value), "error")
    for key, shift in _SWIFT_SHIFTS.items() if packed.unsigned >> 8 else ():
        type = context.i32 if key == "Swift ABI Version" else context.i8
        module.set_flag(key, type(packed.unsigned >> shift & 0xFF), "error")


def _pack_swift_versions(module: Module) -> None:
    if module.get_flag(_COLLECTION) is None:
        return
    packed = 0
    for key, shift in {_COLLECTION: 0, **_SWIFT_SHIFTS}.items():
        part = integer_in(remove_flag(module, key))
        packed |= 0 if part is None else part.unsigned << shift
    module.set_flag(_COLLECTION, ConstantInt.get(module.context.i32, packed), "override")
