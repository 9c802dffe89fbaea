"""Variables and comdats, and what all globals share.

A global is read in two steps, so that none is ever mentioned before it exists. The first makes it
from the head of its definition. The second reads the rest, which may refer to anything.
"""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.globals import GlobalObject, GlobalValue, GlobalVariable
from bcio.records.generated import keywords
from bcio.records.generated.literals import (
    CodeModel,
    ThreadLocalModel,
    Visibility,
)
from bcio.records.values import SANITIZER_FLAGS
from bcio.releases.generated import spans
from bcio.text.parser import attributes, literals
from bcio.text.parser.aliases import declare_indirect
from bcio.text.parser.constants import (
    parse_constant,
)
from bcio.text.parser.errors import shown
from bcio.text.parser.metadata import is_name, parse_attachment
from bcio.text.parser.state import Parser
from bcio.text.parser.types import parse_address_space, parse_type

DECLARED_LINKAGES: Final = ("external", "extern_weak")
_CATEGORY_LIST: Final = "__DATA, __objc_catlist"
_INDIRECT_LINKAGES: Final = ("appending", "common", "extern_weak")


class Pending:
    """A global that has been made, where its definition begins, and where the rest of it does."""

    def __init__(self, value: GlobalValue, start: int, rest: int, is_defined: bool) -> None:
        self.value = value
        self.start = start
        self.rest = rest
        self.is_defined = is_defined
        #: For a function: where each argument's name is, or -1; and its leading attachments.
        self.argument_names: list[int] = []
        self.attachments_at = -1


class SymbolWords:
    """Linkage, locality, visibility and DLL storage."""

    def __init__(self, p: Parser) -> None:
        #: Empty if none is stated.
        self.linkage = p.optional_keyword(keywords.LINKAGE)
        self.is_dso_local = not p.accept("dso_preemptable") and p.accept_feature(
            "dso_local", spans.DSO_LOCAL, "`dso_local`"
        )
        self.visibility: Visibility = p.optional_keyword(keywords.VISIBILITY) or "default"
        self.dll_storage = p.optional_keyword(keywords.DLL_STORAGE)

    def apply(self, p: Parser, value: GlobalValue) -> None:
        value.linkage = self.linkage or "external"
        value.visibility, value.dll_storage = self.visibility, self.dll_storage
        if self.is_dso_local and self.dll_storage == "dllimport":
            raise IRError("a symbol cannot be both `dso_local` and `dllimport`")
        if value.has_local_linkage and self.visibility != "default":
            raise IRError(f"a symbol with {self.linkage} linkage cannot be {self.visibility}")
        if value.has_local_linkage and self.dll_storage:
            p.require(spans.LOCAL_DLL_STORAGE, "DLL storage for local symbols", p.statement)
        is_implied = p.release.has_implicit_dso_local and value.is_implicitly_dso_local
        value.is_dso_local = self.is_dso_local or is_implied


def claim_name(p: Parser) -> str:
    """The key of the global that the next token names, which must be new."""
    token = p.peek()
    if not token.startswith("@"):
        raise p.expected("a name that begins with `@`")
    key = f"@{p.next_global_number}" if token == '@""' else p.key(token)
    if key in p.globals:
        raise p.error(f"{shown(token)} is defined twice")
    if not literals.name_in(key):
        p.next_global_number = max(p.next_global_number, int(key[1:]) + 1)
    p.at += 1
    return key


def define_comdat(p: Parser) -> None:
    start = p.at
    name = _comdat_name(p)
    if name in p.module.comdats:
        raise p.error("this comdat is defined twice", start)
    p.expect("=")
    p.expect("comdat")
    is_old = p.accept("noduplicates")
    table = keywords.COMDAT_SELECTION
    selection = "nodeduplicate" if is_old else p.keyword(table, "a selection such as `any`")
    p.module.get_comdat(name).selection = selection


def declare_global(p: Parser) -> Pending:
    """`@name = ...`"""
    start = p.at
    key = claim_name(p)
    name = literals.name_in(key)
    p.expect("=")
    words = SymbolWords(p)
    thread_local = _thread_local(p)
    unnamed_addr = p.optional_keyword(keywords.UNNAMED_ADDR)
    value: GlobalValue
    if p.peek() in ("alias", "ifunc"):
        if words.linkage in _INDIRECT_LINKAGES:
            raise IRError(f"an {p.peek()} cannot have {words.linkage} linkage")
        value = declare_indirect(p, name)
    else:
        value = _declare_variable(p, name)
    words.apply(p, value)
    value.thread_local, value.unnamed_addr = thread_local, unnamed_addr
    p.globals[key] = value
    return Pending(value, start, p.at, words.linkage not in DECLARED_LINKAGES)


def finish_variable(p: Parser, variable: GlobalVariable, is_defined: bool) -> None:
    if is_defined:
        variable._operands = (parse_constant(p, variable.value_type),)
    attachments = []
    while p.accept(","):
        token = p.peek()
        if is_name(token):
            p.require(spans.GLOBAL_ATTACHMENTS, "metadata on declarations and variables", p.at)
            attachments.append(parse_attachment(p))
        elif token in SANITIZER_FLAGS:
            p.accept_feature(token, spans.SANITIZER_FLAGS, "sanitizer flags")
            variable.sanitizer_flags |= {token}
        elif p.accept("code_model"):
            variable.code_model = _code_model(p)
        elif not accept_placement(p, variable):
            raise p.expected("a property of the variable, such as `align` or `section`")
    variable._attachments = tuple(attachments)
    if variable.section.startswith(_CATEGORY_LIST) and spans.TRIMMED_CATEGORY_LISTS.has(p.release):
        variable.section = ",".join([part.strip() for part in variable.section.split(",")])
    start = p.at
    variable.attributes = attributes.parse_attributes(p, attributes.FUNCTION)
    if variable.attributes:
        p.require(spans.GLOBAL_VARIABLE_ATTRIBUTES, "attributes on variables", start)


def accept_placement(p: Parser, value: GlobalObject) -> bool:
    """A section, partition, comdat or alignment."""
    if p.accept("section"):
        value.section = p.string()
    elif p.accept("align"):
        value.alignment = p.alignment()
    elif p.accept("comdat"):
        _set_comdat(p, value)
    elif p.accept_feature("partition", spans.PARTITIONS, "`partition`"):
        value.partition = p.string()
    else:
        return False
    return True


def _comdat_name(p: Parser) -> str:
    token = p.peek()
    name = literals.name_in(p.key(token)) if token.startswith("$") and token != '$""' else ""
    if token.endswith(":") or not (name or token == '$""'):
        raise p.expected("the name of a comdat, such as `$name`")
    p.at += 1
    return name


def _set_comdat(p: Parser, value: GlobalObject) -> None:
    start, name = p.at - 1, value._name
    if p.accept("("):
        name = _comdat_name(p)
        p.expect(")")
    elif not name:
        raise p.error("a global with no name must name its comdat", start)
    value.comdat = p.module.comdats.get(name)
    if value.comdat is None:
        spelling = literals.spelled(literals.key_for("$", name))
        raise p.error(f"the comdat {spelling} is not defined", start)


def _thread_local(p: Parser) -> ThreadLocalModel:
    if not p.accept("thread_local"):
        return ""
    if not p.accept("("):
        return "generaldynamic"
    model = p.keyword(keywords.THREAD_LOCAL, "a model such as `localexec`")
    p.expect(")")
    return model


def _code_model(p: Parser) -> CodeModel:
    name = p.string()
    word = keywords.CODE_MODEL.by_name.get(name)
    if word is None or not name:
        raise p.error("this is not the name of a code model", p.at - 1)
    p.require(word, "`code_model`", p.at - 2)
    return keywords.CODE_MODEL.checked(name)


def _declare_variable(p: Parser, name: str) -> GlobalVariable:
    space = parse_address_space(p) if p.accept("addrspace") else 0
    is_external = p.accept("externally_initialized")
    is_constant = p.accept("constant")
    if not is_constant and not p.accept("global"):
        raise p.expected("`global`, `constant`, `alias` or `ifunc`")
    type = parse_type(p)
    if type.kind == "x86_amx":
        raise IRError("a global variable cannot hold x86_amx")
    variable = p.module.add_global(name, type, None, space)
    variable.is_constant, variable.is_externally_initialized = is_constant, is_external
    return variable
