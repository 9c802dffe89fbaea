"""A function's prototype, attributes and other properties: all but its body."""

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.attributes import check_attribute_list
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.conventions import check_function_convention
from bcio.analysis.verifier.intrinsics import check_intrinsic_declaration
from bcio.analysis.verifier.signatures import intrinsic_name
from bcio.analysis.verifier.types import check_first_class
from bcio.ir.functions import Function
from bcio.releases.generated import spans

_ZEROED_VARIANT: Final = '"alloc-variant-zeroed'


def check_function(checker: Checker, function: Function) -> None:
    type = function.function_type
    if function.linkage == "common":
        checker.fail("a function cannot have `common` linkage")
    if function.calling_convention != "ccc":
        check_function_convention(checker, function)
    if function.is_declaration and function.personality is not None:
        checker.fail("a declaration cannot have a personality")
    if function._arguments is not None and type.parameters != tuple(
        [argument._type for argument in function._arguments]
    ):
        checker.fail(f"the arguments do not have the types of {type}")
    for parameter in type.parameters:
        check_first_class(checker, parameter)
    if type.result.kind == "metadata":
        checker.fail("a function cannot return metadata")
    if not function.is_intrinsic:
        _check_ordinary_prototype(checker, function)
    elif not function.is_declaration:
        checker.fail("a function whose name begins with `llvm.` cannot be defined")
    else:
        check_intrinsic_declaration(checker, function)
    # LLVM gives an intrinsic that it knows its own attributes, whatever the declaration has.
    if not (function.is_intrinsic and intrinsic_name(checker, function)):
        _check_attributes(checker, function)


def _check_ordinary_prototype(checker: Checker, function: Function) -> None:
    for type in function.function_type._subtypes:
        if type.kind == "metadata" or type.kind == "token":
            checker.fail(f"only an intrinsic can take or return {type}")
        elif type.kind == "x86_amx":
            message = f"only an intrinsic can take or return {type}"
            checker.fail(message, when=spans.CHECKS_AMX_IN_PROTOTYPES)


def _check_attributes(checker: Checker, function: Function) -> None:
    attributes, type = function.attributes, function.function_type
    if checker.is_new("attributes", (attributes, type)):
        check_attribute_list(checker, attributes, type, type.parameters)
    own = attributes.function._by_key
    if "builtin" in own:
        checker.fail("`builtin` applies only to a call")
    if "jumptable" in own and function.unnamed_addr != "unnamed_addr":
        checker.fail("`jumptable` needs `unnamed_addr`")
    if "elementtype" in attributes.result._by_key:
        checker.fail("`elementtype` applies only to a call")
    if _ZEROED_VARIANT in own:
        variant = checker.module.get_value(str(own[_ZEROED_VARIANT]._value))
        if (
            isinstance(variant, Function)
            and variant.calling_convention != function.calling_convention
        ):
            message = f"the zeroing variant {checker.name(variant)} has another calling convention"
            checker.fail(message, when=spans.CHECKS_ZEROED_VARIANT_CONVENTION)
    for parameter in attributes.parameters:
        present = parameter._by_key
        if "sret" in present and type.result.kind != "void":
            checker.fail("a function with `sret` must return void")
        if "elementtype" in present:
            checker.fail("`elementtype` applies only to a call")
        if "immarg" in present and not function.is_intrinsic:
            checker.fail("`immarg` applies only to an intrinsic")
        if "writable" in present and "write" not in attributes.function.memory.argmem:
            checker.fail("`writable` needs the function to be allowed to write argument memory")
