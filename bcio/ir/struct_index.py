"""Finding a module's struct by name, without a walk over the module for each question."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bcio.ir.globals import GlobalValue
from bcio.ir.types import StructType, Type
from bcio.ir.walk import References

if TYPE_CHECKING:
    from bcio.ir.module import Module


class StructIndex:
    """What the last walk found. A struct is still used while its user is unedited."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._edits = -1
        self._order: dict[StructType, int] = {}
        self._users: dict[Type, tuple[GlobalValue, int]] = {}

    def find(self, name: str) -> StructType | None:
        named = self._module.context._structs_named(name)
        if not named:
            return None
        if len(named) == 1 and self._is_still_used(named[0]):
            return named[0]
        if self._edits != self._edit_count():
            self._walk()
        used = [struct for struct in named if struct in self._order]
        return min(used, key=self._order.__getitem__, default=None)

    def _is_still_used(self, struct: StructType) -> bool:
        if struct not in self._order or struct not in self._users:
            return False
        user, edits = self._users[struct]
        return user.module is self._module and user.edit_count == edits

    def _edit_count(self) -> int:
        return self._module._edits + len(self._module.context._edited_in_place)

    def _walk(self) -> None:
        self._order = {struct: at for at, struct in enumerate(self._module.structs)}
        self._users, self._edits = {}, self._edit_count()
        found = References(through_metadata=False)
        for value in self._module.global_values:
            start = len(found.types)
            found.add(value)
            self._users.update(dict.fromkeys(found.types[start:], (value, value.edit_count)))
