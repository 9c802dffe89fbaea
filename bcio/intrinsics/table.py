"""Looking up an intrinsic. `generated/README.md` shows how the table reads."""

# build: compile

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Final

from bcio.errors import TargetError
from bcio.intrinsics.attributes import make_attributes
from bcio.ir.attributes import AttributeList
from bcio.ir.types import FunctionType
from bcio.releases import FOREVER, Release, Span
from bcio.releases.generated import spans
from bcio.releases.generated.capabilities import Capabilities

if TYPE_CHECKING:
    from bcio.intrinsics.signature import IntrinsicSignature

__all__ = ["Intrinsic", "find_intrinsic"]

GENERIC: Final = "generic"
MACHINES: Final = frozenset(
    "aarch64 amdgcn arm avr bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm"
    " x86 xcore".split()
)


class _Form:
    """What an intrinsic is from one release on. The signature is empty once it is removed."""

    def __init__(self, since: int, signature: str, attributes: int) -> None:
        self.since = since
        self.signature = signature
        self.attributes = attributes
        self.is_overloaded = " for " in signature
        self.parsed: IntrinsicSignature | None = None


_ABSENT: Final = _Form(0, "", 0)


class Intrinsic(Span):
    """An intrinsic through all releases. Get one from `find_intrinsic`."""

    def __init__(self, name: str, rows: str) -> None:
        self._forms = _parse_forms(rows)
        last = self._forms[-1]
        super().__init__(self._forms[0].since, FOREVER if last.signature else last.since - 100)
        #: Without type suffixes, as in "llvm.memcpy".
        self.name: Final = name

    def has(self, release: Capabilities) -> bool:
        """Whether the release has this intrinsic."""
        return bool(self._form(release).signature)

    def signature_in(self, release: Release | str | int | float) -> IntrinsicSignature:
        """Its types and constant-only arguments in a release, which must have it."""
        form = self._existing_form(Release.get(release))
        if form.parsed is None:
            form.parsed = _signature(form.signature)
        return form.parsed

    def signatures(self, until: Release | None = None) -> list[IntrinsicSignature]:
        """Each signature that it has had, up to that release if one is given, oldest first."""
        forms = [form for form in self._forms if until is None or form.since <= until.version]
        texts = dict.fromkeys([form.signature for form in forms])
        return [_signature(text) for text in texts if text]

    def attributes_in(
        self, release: Release | str | int | float, type: FunctionType
    ) -> AttributeList:
        """The attributes that the release gives a declaration of this type."""
        if not _attribute_rows:
            _attribute_rows.extend(_read("attributes").splitlines())
        known = Release.get(release)
        row = _attribute_rows[self._existing_form(known).attributes]
        return make_attributes(row.partition(" ")[2], type, known)

    def __repr__(self) -> str:
        return f"<Intrinsic {self.name}>"

    def _form(self, release: Capabilities) -> _Form:
        for form in reversed(self._forms):
            if form.since <= release.version:
                return form
        return _ABSENT

    def _existing_form(self, release: Release) -> _Form:
        form = self._form(release)
        if not form.signature:
            self.require(release, f"intrinsic `{self.name}`")
            raise TargetError(f"{release} has no intrinsic `{self.name}`")
        return form


def find_intrinsic(
    name: str, release: Release | str | int | float | None = None
) -> Intrinsic | None:
    """The intrinsic that a function of this name is, in that release or else in any.

    The name may have type suffixes, as "llvm.ctpop.i32" does.
    """
    if not name.startswith("llvm."):
        return None
    known = None if release is None else Release.get(release)
    base = name
    while base != "llvm":
        found = intrinsic_named(base)
        if found is not None and known is None:
            if base == name or any(form.is_overloaded for form in found._forms):
                return found
        elif found is not None and known is not None and found.has(known):
            # Like LLVM, go by the longest name alone.
            if found._form(known).is_overloaded:
                return found if base != name or spans.OPTIONAL_SUFFIXES.has(known) else None
            return found if base == name else None
        base = base.rpartition(".")[0]
    return None


def intrinsic_named(name: str) -> Intrinsic | None:
    """By its exact name, with no suffix."""
    found = _intrinsics.get(name)
    if found is None:
        rows = _rows_of(family_of(name)).get(name.removeprefix("llvm."))
        if rows is not None:
            found = _intrinsics[name] = Intrinsic(name, rows)
    return found


def intrinsics_of(family: str) -> list[Intrinsic]:
    """All that any release has for one of `MACHINES`, or for `GENERIC`."""
    return [Intrinsic("llvm." + name, rows) for name, rows in _rows_of(family).items()]


def is_known_intrinsic(name: str, release: Release) -> bool:
    return find_intrinsic(name, release) is not None


def family_of(name: str) -> str:
    """The machine that an `llvm.*` name belongs to, or GENERIC."""
    first = name.removeprefix("llvm.").partition(".")[0]
    return first if first in MACHINES else GENERIC


def is_machine_specific(name: str) -> bool:
    return family_of(name) != GENERIC


# A machine's file is read when its first name is asked for, and an entry is parsed when it is.
_rows: Final[dict[str, dict[str, str]]] = {}
_intrinsics: Final[dict[str, Intrinsic]] = {}
_attribute_rows: Final[list[str]] = []


def _rows_of(family: str) -> dict[str, str]:
    if family not in _rows:
        entries = [entry.partition("\n") for entry in _read(family).split("\nllvm.")[1:]]
        _rows[family] = {name: rows for name, _, rows in entries}
    return _rows[family]


def _signature(text: str) -> IntrinsicSignature:
    # Printing needs no signatures, so it does not wait for this import.
    from bcio.intrinsics.signature import parse_signature

    return parse_signature(text)


def _parse_forms(rows: str) -> list[_Form]:
    forms: list[_Form] = []
    for row in rows.splitlines():
        number, _, rest = row.strip().partition(": ")
        major, _, minor = number.partition(".")
        text, _, attributes = rest.partition("#")
        signature = "" if text == "removed" else text.strip() or forms[-1].signature
        forms.append(_Form(int(major) * 100 + int(minor or "0"), signature, int(attributes or "0")))
    return forms


def _read(table: str) -> str:
    path = os.path.join(os.path.dirname(__file__), "generated", table + ".txt")
    with open(path, encoding="ascii") as file:
        return file.read()
