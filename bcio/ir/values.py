"""Values, their users, and the bookkeeping that keeps the two in step.

Use lists would double the cost of loading, and most programs never ask for them. So a function's
instructions are registered with their operands only when someone first asks about users or edits
the function, and from then on every edit keeps the lists true.
"""

# build: optimise

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from bcio.errors import IRError
from bcio.ir import services
from bcio.ir.drafts import LONG, Draft
from bcio.ir.marks import Markable
from bcio.ir.snapshots import Snapshot
from bcio.ir.types import Type
from bcio.support import strings

if TYPE_CHECKING:
    from bcio.ir.blocks import BasicBlock
    from bcio.ir.context import Context
    from bcio.ir.functions import Function
    from bcio.ir.module import Module

__all__ = ["Use", "User", "Value"]


_Field = TypeVar("_Field")


class Use(NamedTuple):
    """One operand of one user. `use.user.set_operand(use.index, value)` changes it."""

    user: User
    index: int  # type: ignore[assignment]


class Value(Markable):
    """Anything that an instruction can take as an operand. Values compare by identity."""

    _is_erased: bool = False
    # Whether an edit waits in a draft. See `drafts.py`.
    _is_outdated: bool = False
    # Whether the context keeps its `use_count`.
    _is_counted: bool = False

    def __init__(self, type: Type) -> None:
        self._type = type
        self._name = ""
        self._users: dict[User, int] | None = None

    @property
    def type(self) -> Type:
        """Assigning another is checked: only an unused instruction such as a cast can take it."""
        return self._type

    @type.setter
    def type(self, type: Type) -> None:
        if type is not self._type:
            self._check_new_type(type)
            self.mutate_type(type)

    @property
    def context(self) -> Context:
        """The context that owns it."""
        return self._type.context

    @property
    def name(self) -> str:
        """Empty if the value has none. A name that is taken gets a number added."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        if name != self._name:
            check_text(name)
            self._rename(name)
            self._note_edit()

    @property
    def users(self) -> list[User]:
        """A snapshot of the instructions, globals and constants that use this, once each."""
        self._find_users()
        pending = self._type.context._pending
        if pending.data and any(user in pending.data for user in self._users or ()):
            pending.settle_data()
        return Snapshot(self._users or ())

    @property
    def uses(self) -> list[Use]:
        """A snapshot of each operand that this value is: its user, and its index there."""
        return Snapshot([Use(user, at) for user in self.users for at in user._indices_of(self)])

    @property
    def use_count(self) -> int:
        """How many operands this value is. Mentions in metadata do not count."""
        self._find_users()
        if self._is_counted:
            return self.context._use_counts[self]
        count = 0 if self._users is None else sum(self._users.values())
        if count >= LONG:
            self._is_counted, self.context._use_counts[self] = True, count
        return count

    @property
    def user_count(self) -> int:
        """How many `users` there are, found without listing them."""
        self._find_users()
        return 0 if self._users is None else len(self._users)

    @property
    def is_in_metadata(self) -> bool:
        """Whether metadata, such as a variable's debug info, has wrapped this value."""
        return self in self.context._value_metadata

    def replace_in_metadata(self, replacement: Value) -> None:
        """Make only metadata refer to `replacement`, whose type may differ, as a cast's source."""
        self._check_successor(replacement)
        self._redirect_metadata(replacement)

    @property
    def is_used(self) -> bool:
        """Whether it has any `users`. Mentions in metadata do not count."""
        self._find_users()
        return self._users is not None

    def replace_all_uses_with(
        self, replacement: Value | int | float, *, except_in: Iterable[User] = ()
    ) -> None:
        """Make every user, and all metadata that mentions this value, refer to `replacement`.

        The instructions and globals in `except_in` are left alone, and so is metadata if there are
        any. List there any instruction that computes the replacement from this value.
        """
        new = operand_for(self._type, replacement)
        if new is self:
            return
        self._check_replacement(new)
        self._check_successor(new)
        spared = set(except_in)
        self._find_users()
        for user in list(self._users or ()):
            if user not in spared:
                user._check_operand(new)
        if spared:
            self._replace_except(spared, new)
        else:
            self._replace_uses(new)

    def mutate_type(self, type: Type) -> None:
        """Change the type with no check, so it is up to you to update all the users."""
        self._type = self._changed(self._type, type)

    def __reduce__(self) -> Any:
        raise services.unpicklable("a value")

    def __str__(self) -> str:
        self._settle()
        return services.text_of(self)

    def __repr__(self) -> str:
        if self._is_outdated and not self._is_constant():
            self._settle()
        return f"<{type(self).__name__} {services.provider().brief_text_of(self)}>"

    # What subclasses fill in

    def _rename(self, name: str) -> None:
        raise IRError(f"{self!r} cannot have a name")

    def _check_new_type(self, type: Type) -> None:
        raise IRError(f"the type of {self!r} follows from what it is, so it cannot be assigned")

    def _note_edit(self) -> None:
        function = self._function()
        if function is not None:
            function._note_edit()

    def _settle(self) -> None:
        """Carry out the edits to this value and its parts that wait in drafts."""

    def _find_users(self) -> None:
        """Make sure that everything that could use this value has been registered."""

    def _function(self) -> Function | None:
        """The function that the value is local to."""
        return None

    def _module(self) -> Module | None:
        """The module that the value belongs to, if it can be used in only one."""
        function = self._function()
        return None if function is None else function.module

    def _is_constant(self) -> bool:
        return False

    def _as_block(self) -> BasicBlock | None:
        return None

    def _is_detached(self) -> bool:
        """Whether this is an instruction in no block, which cannot look for its users."""
        return False

    def _follows_replacement(self) -> bool:
        """Whether, as a user, this takes on the replacement of an operand."""
        return True

    def _dead_part(self) -> Value | None:
        """This value, or a part of this constant, if an edit has made it unusable."""
        return self if self._is_erased else None

    # Bookkeeping

    def _changed(self, old: _Field, new: _Field) -> _Field:
        """`new`, for a field that holds `old`. If they differ, that is an edit."""
        if new is not old and new != old:
            self._note_edit()
        return new

    def _leave_debug_info(self) -> None:
        """Make the debug info that mentions the value say that it is lost."""
        if self in self.context._value_metadata:
            from bcio.ir.constants import ConstantPoison, ConstantUndef

            module = self._module()
            has_poison = module is not None and module.release.has_poison
            lost = ConstantPoison.get(self._type) if has_poison else ConstantUndef.get(self._type)
            self._redirect_metadata(lost)

    def _check_replacement(self, replacement: Value) -> None:
        if replacement.context is not self.context:
            raise IRError(f"{replacement!r} belongs to another context")
        if replacement._type is not self._type:
            raise IRError(
                f"cannot replace {self!r} with {replacement!r}: "
                f"the type would change from {self._type} to {replacement._type}"
            )

    def _check_successor(self, replacement: Value) -> None:
        """Refuse a value that cannot stand in everywhere, even if only metadata mentions this."""
        check_reach(replacement, self.context, self._function(), self._module())

    def _replace_uses(self, replacement: Value) -> None:
        # Rebuilding one constant can create another that uses this value, hence the outer loop.
        has_changed = True
        while has_changed and self._users is not None:
            has_changed = False
            for user in list(self._users):
                if self._users is not None and user in self._users and user._follows_replacement():
                    user._replace_operand(self, replacement)
                    has_changed = True
        self._redirect_metadata(replacement)

    def _replace_except(self, spared: set[User], replacement: Value) -> None:
        for user in self.users:
            if user not in spared:
                user._replace_operand(self, replacement)

    def _redirect_metadata(self, replacement: Value) -> None:
        wrapper = self.context._value_metadata.pop(self, None)
        if wrapper is not None:
            wrapper._bind(replacement)
            self._note_edit()

    def _add_user(self, user: User) -> None:
        users = self._users
        if users is None:
            self._users = {user: 1}
        else:
            users[user] = users.get(user, 0) + 1
            if self._is_counted:
                self.context._use_counts[self] += 1

    def _drop_user(self, user: User) -> None:
        users = self._users
        if users is None:
            return
        count = users[user]
        if count > 1:
            users[user] = count - 1
        elif len(users) > 1:
            del users[user]
        else:
            self._users = None
        if self._is_counted:
            self.context._use_counts[self] -= 1
            if self._users is None:
                self._is_counted = False
                del self.context._use_counts[self]


class User(Value):
    """A value that is made from other values: an instruction, a global or a constant."""

    def __init__(self, type: Type, operands: tuple[Value, ...]) -> None:
        super().__init__(type)
        self._operands = operands
        self._is_registered = False

    @property
    def operands(self) -> tuple[Value, ...]:
        """The values that it is made from. `set_operand` changes one."""
        if self._is_outdated:
            self._settle()
        return self._operands

    def set_operand(self, index: int, value: Value | int | float) -> None:
        """Replace one operand with a value of the same type."""
        operands = list(self.operands)
        if not -len(operands) <= index < len(operands):
            raise IRError(f"{self!r} has no operand {index}")
        operands[index] = self._checked_substitute(operands[index], value)
        self._check_operands(tuple(operands))
        self._set_operands(operands)

    def replace_operand(self, old: Value, new: Value | int | float) -> None:
        """Replace `old` wherever it is an operand of this user."""
        value = self._checked_substitute(old, new)
        operands = tuple([value if each is old else each for each in self.operands])
        self._check_operands(operands)
        self._set_operands(operands)

    def set_operands(self, operands: Iterable[Value]) -> None:
        """Replace all the operands at once. That their number and types fit is up to you."""
        new = tuple(operands)
        if new != self.operands:
            for value in new:
                self._check_operand(value)
            self._set_operands(new)

    def _checked_substitute(self, old: Value, new: Value | int | float) -> Value:
        value = operand_for(old._type, new)
        old._check_replacement(value)
        self._check_operand(value)
        if old._as_block() is not None:
            # A block must hear that it loses an edge, since its phis keep their entries.
            old._find_users()
        return value

    def _check_operand(self, value: Value) -> None:
        """Refuse a value that this user cannot reach, and prepare to use one that it can."""
        function = self._function()
        check_reach(value, self.context, function, self._module())
        if self._is_constant() and not value._is_constant():
            raise IRError(f"{self!r} can only refer to constants, and {value!r} is none")
        if function is not None and value._is_detached():
            function._track_uses()

    def _check_operands(self, operands: tuple[Value, ...]) -> None:
        """Refuse new operands that have the right types and yet do not fit."""

    def _replace_operand(self, old: Value, new: Value) -> None:
        self._set_operands([new if each is old else each for each in self.operands])

    def _set_operands(self, operands: Iterable[Value]) -> None:
        """Replace all the operands, with no check of their number or types."""
        old, new = self.operands, tuple(operands)
        if new == old:
            return
        self._operands = new
        self._note_edit()
        if self._is_registered:
            for operand in new:
                operand._add_user(self)
            for operand in old:
                operand._drop_user(self)

    def _register(self) -> None:
        if not self._is_registered:
            self._is_registered = True
            for operand in self.operands:
                operand._add_user(self)

    def _unregister(self) -> None:
        if self._is_registered:
            operands = self.operands
            self._is_registered = False
            for operand in operands:
                operand._drop_user(self)

    def _indices_of(self, value: Value) -> list[int]:
        if len(self._operands) < LONG and not self._is_outdated:
            return [index for index, operand in enumerate(self._operands) if operand is value]
        draft = self._draft()
        draft.close_holes()
        return draft.operands.find(value)

    def _draft(self, blocks: tuple[Value, ...] = ()) -> Draft:
        """The draft that the context keeps if the operands are many, and else a new one."""
        if len(self._operands) < LONG and not self._is_outdated:
            return Draft(self._operands, blocks)
        drafts = self.context._pending.drafts
        draft = drafts.get(self)
        if (
            draft is None
            or draft.held_operands is not self._operands
            or draft.held_blocks is not blocks
        ):
            draft = drafts[self] = Draft(self._operands, blocks)
        return draft

    def _put(self, draft: Draft, at: int, value: Value | None) -> None:
        """Replace an operand in the draft, or with None remove it."""
        old = draft.operands.items[at]
        draft.operands.put(at, value)
        if self._is_registered and value is not None:
            value._add_user(self)
        if self._is_registered and old is not None:
            old._drop_user(self)


def operand_for(type: Type, value: Value | int | float) -> Value:
    """A Python number as a constant of that type; a value as it is."""
    if isinstance(value, Value):
        return value
    if not isinstance(value, (int, float)):
        raise IRError(f"a value is needed, not {value!r}")
    return type(value)


def check_reach(
    value: Value, context: Context, function: Function | None, module: Module | None
) -> None:
    """Refuse a value that cannot be used in that context, function and module."""
    if not isinstance(value, Value):
        raise IRError(f"a value is needed, not {value!r}")
    if value._type.context is not context:
        raise IRError(f"{value!r} belongs to another context")
    check_alive(value)
    owner = value._function()
    if function is not None and owner is not None and owner is not function:
        raise IRError(f"{value!r} belongs to {owner!r}, not to {function!r}")
    home = value._module()
    if module is not None and home is not None and home is not module:
        raise IRError(f"{value!r} belongs to another module")


def check_alive(value: Value) -> None:
    dead = value._dead_part()
    if dead is not None and dead._is_erased:
        raise IRError(f"{dead!r} has been erased")
    if dead is not None:
        raise IRError(f"{dead!r} was made before a variable in it changed its type")


def not_found(owner: object, kind: str, name: str, known: list[str]) -> IRError:
    from difflib import get_close_matches

    close = get_close_matches(name, known, 1)
    hint = f": did you mean {close[0]!r}?" if close else ""
    return IRError(f"{owner!r} has no {kind} named {name!r}{hint}")


def check_text(text: str) -> None:
    """Refuse a string that stands for no bytes: one with a surrogate that escapes none."""
    if not isinstance(text, str):
        raise IRError(f"a string is needed, not {text!r}")
    if not text.isascii():
        strings.encode(text)
