"""The lists that the IR hands out are copies. They warn when a change seems meant for the IR.

Adding or removing a member warns at once. Sorting and popping are what a program does with a list
of its own, so they warn only if the list is then thrown away unread. Either way the list changes.
"""

# build: interpret

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any, TypeVar

_Member = TypeVar("_Member")
_Key = TypeVar("_Key")

_MEMBERSHIP = "append extend insert remove clear __setitem__ __delitem__".split()
_ORDER = "sort reverse pop".split()
_READING = "__iter__ __reversed__ __len__ __getitem__ __contains__ __eq__ __repr__ index".split()
_ADVICE = (
    "this changes a copy, not the IR: edit with methods such as `erase`, `insert`, "
    "`add_function` and `set_flag`, or take `list(...)` or `dict(...)` for a copy of your own"
)


class _OwnList(list[_Member]):
    """What a snapshot turns into once there is nothing more to say about it."""

    __slots__ = ()

    def __reduce_ex__(self, protocol: object) -> Any:
        return list, (list(self),)


class Snapshot(_OwnList[_Member]):
    """A copy of one of the IR's lists."""

    __slots__ = ()


class AssignableSnapshot(_OwnList[_Member]):
    """A copy that may be changed in any way and then assigned to the field that it came from."""

    __slots__ = ()


class _UnreadList(_OwnList[_Member]):
    __slots__ = ()

    def __del__(self) -> None:
        _warn()


class _OwnDict(dict[_Key, _Member]):
    __slots__ = ()

    def __reduce_ex__(self, protocol: object) -> Any:
        return dict, (dict(self),)


class DictSnapshot(_OwnDict[_Key, _Member]):
    """A copy of one of the IR's tables."""

    __slots__ = ()


def _warn() -> None:
    from bcio.ir.diagnostics import BcioWarning

    warnings.warn(_ADVICE, BcioWarning, stacklevel=3)


def _intercept(owner: type, names: list[str], becomes: type, *, warns: bool = False) -> None:
    def interceptor(plain: Callable[..., object]) -> Callable[..., object]:
        def method(self: object, *arguments: object, **options: object) -> object:
            # In `work.extend(work.pop().users)`, it has changed class since the method was found.
            if type(self) is owner:
                if warns:
                    _warn()
                self.__class__ = becomes
            return plain(self, *arguments, **options)

        return method

    for name in names:
        setattr(owner, name, interceptor(getattr(owner, name)))


_intercept(Snapshot, _MEMBERSHIP, _OwnList, warns=True)
_intercept(Snapshot, _ORDER, _UnreadList)
_intercept(Snapshot, ["__iadd__"], _OwnList)
_intercept(AssignableSnapshot, _MEMBERSHIP + _ORDER, _UnreadList)
_intercept(_UnreadList, [*_READING, "__add__", "copy", "count"], _OwnList)
_intercept(
    DictSnapshot,
    "__setitem__ __delitem__ pop popitem clear update setdefault".split(),
    _OwnDict,
    warns=True,
)
