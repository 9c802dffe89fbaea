"""Linkage and the other properties of symbols; variables, aliases, ifuncs and comdats."""

from __future__ import annotations

from typing import Any, Final

from bcio.analysis.pointer_casts import (
    INTERPOSABLE,
    strip_pointer_casts,
    strip_pointer_casts_and_aliases,
)
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.constants import RESERVED_VARIABLES, check_constant
from bcio.analysis.verifier.global_attachments import check_global_attachments
from bcio.analysis.verifier.types import (
    NOT_FOR_GLOBALS,
    SCALABLE,
    check_alignment,
    check_type,
    is_sized,
    known_size,
    points_to,
    traits,
)
from bcio.ir.constants import CompoundConstant, Constant, ConstantAggregate, ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalObject, GlobalValue, GlobalVariable
from bcio.ir.types import ArrayType, FunctionType, PointerType, StructType, Type
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.kinds import Keywords
from bcio.records.values import SANITIZER_FLAGS
from bcio.releases.generated import spans
from bcio.support.strings import quote_name

_INDIRECT_LINKAGES: Final = frozenset(
    ["external", "internal", "private", "weak", "weak_odr", "linkonce", "linkonce_odr"]
)


def check_symbol(checker: Checker, value: GlobalValue) -> None:
    """What holds for every kind of global."""
    linkage = value.linkage
    _check_keyword(checker, keywords.LINKAGE, linkage)
    _check_keyword(checker, keywords.VISIBILITY, value.visibility)
    _check_keyword(checker, keywords.DLL_STORAGE, value.dll_storage)
    _check_keyword(checker, keywords.THREAD_LOCAL, value.thread_local)
    _check_keyword(checker, keywords.UNNAMED_ADDR, value.unnamed_addr)
    check_type(checker, value._type)
    check_type(checker, value.value_type)
    if not points_to(value._type, value.value_type):
        checker.fail(f"{value._type} is not a pointer to {value.value_type}")
    if value.is_declaration:
        if linkage != "external" and linkage != "extern_weak":
            checker.fail(f"a declaration cannot have `{linkage}` linkage")
    elif linkage == "extern_weak" and isinstance(value, (Function, GlobalVariable)):
        checker.tolerate("a definition cannot have `extern_weak` linkage")
    is_array = isinstance(value, GlobalVariable) and isinstance(value.value_type, ArrayType)
    if linkage == "appending" and not is_array:
        checker.fail("only a variable that is an array can have `appending` linkage")
    if value.visibility != "default" and value.has_local_linkage:
        checker.tolerate(f"a symbol with `{linkage}` linkage cannot be `{value.visibility}`")
    if value.dll_storage:
        _check_dll_storage(checker, value)
    for operand in value._operands:
        check_constant(checker, operand)
    if isinstance(value, GlobalObject):
        _check_object(checker, value)


def _check_keyword(checker: Checker, table: Keywords[Any], word: str) -> None:
    if word not in table.by_name:
        checker.fail(f"there is no {table.what} {word!r}")


def _is_external(value: GlobalValue) -> bool:
    """Whether the linker gets no definition from this module."""
    return value.is_declaration or value.linkage == "available_externally"


def _check_dll_storage(checker: Checker, value: GlobalValue) -> None:
    storage, visibility = value.dll_storage, value.visibility
    if visibility == "hidden" or (visibility == "protected" and storage == "dllimport"):
        message = f"a `{storage}` symbol cannot be `{visibility}`"
        checker.fail(message, when=spans.CHECKS_DLL_VISIBILITY)
    if storage == "dllimport":
        if not _is_external(value):
            is_object = isinstance(value, (Function, GlobalVariable))
            releases = spans.ALWAYS if is_object else spans.CHECKS_IMPORTED_ALIASES
            checker.fail("a `dllimport` symbol cannot be defined here", when=releases)
        elif value.is_dso_local:
            checker.fail("a `dllimport` symbol cannot be `dso_local`", when=spans.DSO_LOCAL)


def _check_object(checker: Checker, value: GlobalObject) -> None:
    check_alignment(checker, value.alignment)
    comdat = value.comdat
    if comdat is not None:
        if checker.module.comdats.get(comdat.name) is not comdat:
            checker.fail(f"the comdat ${quote_name(comdat.name)} is not one of this module's")
        if _is_external(value):
            checker.fail("a declaration cannot be in a comdat")
    if value._attachments:
        check_global_attachments(checker, value)


def check_comdats(checker: Checker) -> None:
    module = checker.module
    is_coff = module.target.object_format == "coff"
    for name, comdat in module.comdats.items():
        _check_keyword(checker, keywords.COMDAT_SELECTION, comdat.selection)
        key = module.get_value(name)
        if key is not None and key.linkage == "private" and is_coff:
            checker.fail(f"COFF has no symbol for the private key of comdat ${quote_name(name)}")


def check_variable(checker: Checker, variable: GlobalVariable) -> None:
    type, initializer = variable.value_type, variable.initializer
    _check_keyword(checker, keywords.CODE_MODEL, variable.code_model)
    for flag in sorted(variable.sanitizer_flags):
        if flag not in SANITIZER_FLAGS:
            checker.fail(f"there is no sanitizer flag {flag!r}")
    found = traits(checker, type)
    if found & SCALABLE:
        checker.fail(f"a global cannot hold {type}, whose size depends on the machine")
    elif found & NOT_FOR_GLOBALS:
        releases = spans.TARGET_TYPES if type.kind == "target" else spans.CHECKS_NESTED_TARGET_TYPES
        checker.fail(f"a global cannot hold {type}", when=releases)
    elif known_size(checker, type) >> checker.module.layout.index_bits(variable.address_space):
        message = f"{type} is too large for its address space"
        checker.fail(message, when=spans.CHECKS_GLOBAL_SIZE)
    if initializer is None:
        return
    if initializer._type is not type:
        checker.fail(f"the initializer has type {initializer._type}, not {type}")
        return
    if not is_sized(checker, type):
        message = f"a global with an initializer cannot hold {type}: it has no size"
        checker.fail(message, when=spans.CHECKS_INITIALIZER_SIZE)
    if variable.linkage == "common":
        if not initializer.is_null or variable.is_constant or variable.comdat is not None:
            checker.fail("a `common` global must be zero, not constant, and in no comdat")
    elif variable._name in RESERVED_VARIABLES:
        _check_reserved(checker, variable, initializer)


def _check_reserved(checker: Checker, variable: GlobalVariable, initializer: Constant) -> None:
    type = variable.value_type
    if variable.linkage != "appending":
        checker.fail("the variable must have `appending` linkage")
    if not isinstance(type, ArrayType):
        return
    if variable._name.endswith("tors"):
        _check_constructor_type(checker, type.element)
        for entry in initializer._operands:
            fields = entry._operands if isinstance(entry, ConstantAggregate) else ()
            if any(
                isinstance(each, ConstantExpr) and each.opcode == "ptrauth" for each in fields[1:2]
            ):
                message = 'the module flag "ptrauth-init-fini" asks for signing, not the list'
                checker.fail(message, entry, when=spans.CHECKS_SIGNED_CONSTRUCTORS)
    elif not isinstance(type.element, PointerType):
        checker.fail(f"the elements must be pointers, not {type.element}")
    elif not isinstance(initializer, ConstantAggregate):
        checker.fail("the initializer must list globals")
    else:
        for element in initializer._operands:
            member = strip_pointer_casts(element)
            if not isinstance(member, GlobalValue) or not member._name:
                checker.fail("each element must be a global with a name", element)


def _check_constructor_type(checker: Checker, entry: Type) -> None:
    fields = entry.elements if isinstance(entry, StructType) else ()
    procedure = FunctionType.get(checker.context.void)
    if not (
        2 <= len(fields) <= 3
        and fields[0] is checker.context.i32
        and points_to(fields[1], procedure)
        and (len(fields) == 2 or points_to(fields[2], checker.context.i8))
    ):
        checker.fail(f"the elements must hold a priority, a function and a pointer, not {entry}")
    elif len(fields) == 2:
        message = "the elements need their third field, which may be null"
        checker.tolerate(message, unless=spans.TWO_FIELD_CONSTRUCTORS)


def check_alias(checker: Checker, alias: GlobalAlias) -> None:
    aliasee = alias.aliasee
    is_external = alias.linkage == "available_externally"
    if alias.linkage not in _INDIRECT_LINKAGES:
        allowing = spans.AVAILABLE_EXTERNALLY_ALIASES if is_external else None
        checker.fail(f"an alias cannot have `{alias.linkage}` linkage", unless=allowing)
    if aliasee is None or not isinstance(aliasee, (GlobalValue, ConstantExpr)):
        checker.fail("an alias must name a global, or an expression on one")
        return
    if aliasee._type is not alias._type:
        checker.fail(f"the alias has type {alias._type}, but names {aliasee._type}")
    for target in _globals_in(aliasee):
        if is_external:
            if target.linkage != "available_externally":
                message = "an `available_externally` alias must name such a global"
                checker.fail(message, when=spans.AVAILABLE_EXTERNALLY_ALIASES)
        elif _is_external(target):
            checker.fail(f"an alias cannot name {checker.name(target)}, which is not defined here")
        if isinstance(target, GlobalAlias) and target.linkage in INTERPOSABLE:
            checker.fail(f"an alias cannot name {checker.name(target)}, which may be replaced")


def _globals_in(root: Value) -> list[GlobalValue]:
    found = []
    seen = {root}
    pending = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, GlobalValue):
            found.append(value)
        elif isinstance(value, CompoundConstant):
            pending += [operand for operand in value._operands if operand not in seen]
            seen.update(value._operands)
    return found


def check_alias_cycles(checker: Checker) -> None:
    # True while the walk is still below the alias.
    is_open: dict[GlobalValue, bool] = {}
    pending: list[tuple[GlobalValue, bool]] = [(alias, True) for alias in checker.module._aliases]
    while pending:
        alias, is_entering = pending.pop()
        if not is_entering:
            is_open[alias] = False
        elif alias not in is_open:
            is_open[alias] = True
            pending.append((alias, False))
            for aliasee in alias._operands:
                targets = _globals_in(aliasee)
                pending += [(each, True) for each in targets if isinstance(each, GlobalAlias)]
        elif is_open[alias]:
            checker.enter(alias)
            checker.fail("the alias leads back to itself")


def check_ifunc(checker: Checker, ifunc: GlobalIFunc) -> None:
    given = ifunc.resolver
    if ifunc.linkage not in _INDIRECT_LINKAGES:
        message = f"an ifunc cannot have `{ifunc.linkage}` linkage"
        checker.fail(message, when=spans.CHECKS_IFUNC_LINKAGE)
    if given is None:
        checker.fail("the ifunc has no resolver")
        return
    resolver = strip_pointer_casts_and_aliases(given)
    if not isinstance(resolver, Function):
        checker.fail("the resolver must be a function", when=spans.CHECKS_IFUNC_RESOLVER)
    elif _is_external(resolver):
        checker.fail("the resolver must be defined here", when=spans.CHECKS_IFUNC_LINKAGE)
    elif not isinstance(resolver.function_type.result, PointerType):
        checker.fail("the resolver must return a pointer", when=spans.CHECKS_RESOLVER_RESULT)
