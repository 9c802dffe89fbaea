"""Which of a module's definitions a link takes, by their linkages and comdats."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import LinkError
from bcio.ir.globals import Comdat, GlobalValue, GlobalVariable
from bcio.ir.linkage import DISCARDABLE, LINK_ONCE, WEAK, comdat_members, comdat_of, object_of
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.linker.destination import Destination, place_of
from bcio.records.generated.literals import ComdatSelection, UnnamedAddr, Visibility
from bcio.support.strings import quote_name

# Of two symbols' properties, the result has the one that comes first here.
_VISIBILITIES: Final[tuple[Visibility, ...]] = ("hidden", "protected", "default")
_ADDRESSES: Final[tuple[UnnamedAddr, ...]] = ("", "local_unnamed_addr", "unnamed_addr")
_YIELDING: Final = (*LINK_ONCE, *WEAK, "common")
#: Besides local ones, the definitions that come along when something that is taken uses them.
PULLS_NOTHING: Final[tuple[str, ...]] = ()
PULLS_DISCARDABLE: Final[tuple[str, ...]] = DISCARDABLE
PULLS_ALL: Final[tuple[str, ...]] = (*DISCARDABLE, *_YIELDING, "external")


class Resolver:
    """For one source module. `chosen` grows as `takes` is asked about what the chosen ones use."""

    def __init__(self, destination: Destination, source: Module, overrides: bool) -> None:
        self.destination = destination
        self.source = source
        self.pulls = PULLS_DISCARDABLE
        self.chosen: list[GlobalValue] = []
        #: Variables that lost their symbol, in a comdat that keeps the contents of each copy.
        self.duplicates: list[GlobalVariable] = []
        self.selections: dict[Comdat, ComdatSelection] = {}
        self._overrides = overrides
        self._decisions: dict[GlobalValue, bool] = {}
        self._groups = comdat_members(source.global_values)
        self._lost: set[Comdat] = set()

    def counterpart(self, value: GlobalValue) -> GlobalValue | None:
        """The destination's global for the same symbol."""
        found = self.destination.module.get_value(value.name)
        is_local = found is None or found.has_local_linkage or value.has_local_linkage
        return None if is_local else found

    def settle_comdats(self, map_value: Callable[[Value], Value]) -> None:
        for comdat in self._groups:
            own = self.destination.module.comdats.get(comdat.name)
            members = self.destination.members(own)
            if own is None or not members:
                continue
            is_hidden = own.selection == "nodeduplicate" != comdat.selection
            if is_hidden and all(member.has_local_linkage for member in members):
                _rename_comdat(self.destination.module, own)
                continue
            selection = self._selection(own, comdat, members[0])
            own.selection = self.selections[comdat] = selection
            if selection == "nodeduplicate":
                continue
            if selection != "any" and self._has_better_leader(comdat, members[0], map_value):
                self.destination.drop_comdat(own)
            else:
                self._lost.add(comdat)

    def choose_all(self, only_needed: bool) -> None:
        if only_needed:
            self.pulls = PULLS_ALL
        for value in self.source.global_values:
            old = self.counterpart(value)
            if only_needed and value.linkage != "appending":
                if old is None or not old.is_declaration:
                    continue
            elif old is None and value.linkage in DISCARDABLE and not self._overrides:
                continue
            self.choose(value)

    def choose(self, value: GlobalValue) -> None:
        """Take a definition, unless the destination has one that prevails."""
        old, comdat = self.counterpart(value), comdat_of(value)
        if old is not None and "appending" not in (old.linkage, value.linkage):
            Agreement(old, value).apply(old)
        if value.is_declaration or value in self._decisions or comdat in self._lost:
            return
        prevails = old is None or self._prevails(old, value)
        if old is not None and comdat is not None and comdat.selection == "nodeduplicate":
            loser = old if prevails else value
            if isinstance(loser, GlobalVariable) and not loser.is_declaration:
                self.duplicates.append(loser)
        if prevails:
            self._take(value)

    def takes(self, value: GlobalValue) -> bool:
        """Whether the link takes the definition of something that it has come to need."""
        if value not in self._decisions:
            old = self.counterpart(value)
            is_missing = old is None or _is_only_declared(old)
            is_pulled = value.linkage in self.pulls and is_missing and not value.is_declaration
            if is_pulled or value.has_local_linkage:
                self._take(value)
            else:
                self._decisions[value] = False
        return self._decisions[value]

    def _take(self, value: GlobalValue) -> None:
        """The rest of its comdat comes too, since another module may count on that."""
        self._decisions[value] = True
        self.chosen.append(value)
        comdat = comdat_of(value)
        for member in [] if comdat is None else self._groups.pop(comdat, []):
            if member.linkage in LINK_ONCE and member not in self._decisions:
                old = self.counterpart(member)
                if old is None or self._prevails(old, member):
                    self._decisions[member] = True
                    self.chosen.append(member)

    def _prevails(self, old: GlobalValue, new: GlobalValue) -> bool:
        if "appending" in (old.linkage, new.linkage):
            self._check_arrays(old, new)
            return True
        if self._overrides:
            return True
        if new.linkage == "available_externally":
            return old.is_declaration
        if _is_only_declared(old):
            return True
        if new.linkage == "common" and old.linkage == "common":
            return _size(new, self.source) > _size(old, self.destination.module)
        if new.linkage == "common":
            return old.linkage in _YIELDING
        if new.linkage in _YIELDING:
            return old.linkage in LINK_ONCE and new.linkage in WEAK
        if old.linkage in _YIELDING:
            return True
        raise self.clash(f"@{quote_name(new.name)} is defined", old)

    def clash(self, problem: str, old: GlobalValue, reason: str = "") -> LinkError:
        places = f"both {self.destination.place_of(old)} and {place_of(self.source)}"
        return LinkError(f"{problem} in {places}" + (f", {reason}" if reason else ""))

    def _check_arrays(self, old: GlobalValue, new: GlobalValue) -> None:
        if old.is_declaration and old.linkage != "appending":
            return
        if old.linkage != new.linkage:
            raise self.clash(f"@{quote_name(new.name)} is defined", old, "but appends in only one")
        if _placement(old) != _placement(new):
            reason = "with another section, alignment, visibility or constness"
            raise self.clash(f"the array @{quote_name(new.name)} is", old, reason)

    def _selection(self, own: Comdat, other: Comdat, member: GlobalValue) -> ComdatSelection:
        if own.selection == other.selection:
            return own.selection
        if {own.selection, other.selection} == {"any", "largest"}:
            return "largest"
        reason = f"as `{own.selection}` and `{other.selection}`"
        raise self.clash(f"the comdat ${quote_name(own.name)} is", member, reason)

    def _has_better_leader(
        self, comdat: Comdat, member: GlobalValue, map_value: Callable[[Value], Value]
    ) -> bool:
        module, selection = self.destination.module, self.selections[comdat]
        subject = f"the comdat ${quote_name(comdat.name)} is"
        old, new = _leader(module, comdat), _leader(self.source, comdat)
        if old is None or new is None:
            raise self.clash(subject, member, f"and `{selection}` needs a variable of that name")
        growth = _size(new, self.source) - _size(old, module)
        if selection == "largest":
            return growth > 0
        if growth:
            raise self.clash(subject, member, "with different sizes")
        if selection == "exactmatch" and [map_value(v) for v in new.operands] != [*old.operands]:
            raise self.clash(subject, member, "with different contents")
        return False


class Agreement:
    """The properties that two modules' views of one symbol allow between them."""

    def __init__(self, old: GlobalValue, new: GlobalValue) -> None:
        self.visibility = _VISIBILITIES[
            min(_VISIBILITIES.index(old.visibility), _VISIBILITIES.index(new.visibility))
        ]
        self.address = _ADDRESSES[
            min(_ADDRESSES.index(old.unnamed_addr), _ADDRESSES.index(new.unnamed_addr))
        ]
        self.is_written = False
        self.alignment = 0
        if isinstance(old, GlobalVariable) and isinstance(new, GlobalVariable):
            self.is_written = old.is_declaration and new.is_declaration and not new.is_constant
            if old.linkage == "common" and new.linkage == "common":
                self.alignment = max(old.alignment, new.alignment)

    def apply(self, value: GlobalValue) -> None:
        value.visibility, value.unnamed_addr = self.visibility, self.address
        if isinstance(value, GlobalVariable):
            value.is_constant = value.is_constant and not self.is_written
            value.alignment = self.alignment or value.alignment


def _is_only_declared(value: GlobalValue) -> bool:
    return value.is_declaration or value.linkage == "available_externally"


def _size(value: GlobalValue, module: Module) -> int:
    return module.layout.alloc_size(value.value_type)


def _placement(array: GlobalValue) -> object:
    assert isinstance(array, GlobalVariable)
    address = (array.address_space, array.alignment, array.section, array.unnamed_addr)
    return (address, array.is_constant, array.visibility)


def _leader(module: Module, comdat: Comdat) -> GlobalVariable | None:
    named = module.get_value(comdat.name)
    leader = None if named is None else object_of(named)
    return leader if isinstance(leader, GlobalVariable) else None


def _rename_comdat(module: Module, comdat: Comdat) -> None:
    """One that was internalized is its module's own, and must not meet its namesake."""
    key = module.get_value(comdat.name)
    del module.comdats[comdat.name]
    comdat.name = f"{comdat.name}.{len(module.comdats)}"
    while comdat.name in module.comdats or module.get_value(comdat.name) is not None:
        comdat.name += ".1"
    module.comdats[comdat.name] = comdat
    if key is not None and key.has_local_linkage:
        key.name = comdat.name
