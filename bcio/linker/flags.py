"""Merging module flags, each by its behaviour."""

# build: interpret

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final

from bcio.errors import LinkError
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, ValueAsMetadata, integer_in
from bcio.ir.module import Module
from bcio.ir.module_flags import BEHAVIORS
from bcio.support.strings import escape

FLAG_LIST: Final = "llvm.module.flags"
_EXTREMES: Final = ("max", "min")
_LISTS: Final = ("append", "append_unique")
# clang sets it under `-flto` and clears it under `-flto=thin`. llvm-link refuses the mix, but the
# flag only describes a summary, and none survives a link.
_SPLIT_UNIT: Final = "EnableSplitLTOUnit"


@dataclass
class _Flag:
    behavior: str
    value: Metadata | None
    #: The file that it came from.
    place: str
    #: Of a list, all that the modules so far have put in it.
    items: list[Metadata | None] = field(default_factory=list)


class Flags:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._flags: dict[str, _Flag] = {}
        self._requirements: dict[MDNode, str] = {}

    def merge(self, nodes: list[MDNode], place: str) -> None:
        """Take in the flags of one module, which are in the destination's terms already."""
        had_any, own = bool(self._flags), set(self._flags)
        given: set[str] = set()
        for node in nodes:
            key, flag = _read(node, place)
            if flag.behavior == "require":
                self._requirements.setdefault(node, place)
                continue
            given.add(key)
            if self._flags.setdefault(key, flag) is not flag:
                self._combine(key, self._flags[key], flag)
        # A module that has flags, but not this one, lacks the feature.
        for key in own ^ given if had_any and nodes else []:
            flag = self._flags[key]
            number = integer_in(flag.value)
            if flag.behavior == "min" and number is not None:
                flag.value = ValueAsMetadata.get(number.type(0))

    def write(self) -> None:
        context = self._module.context
        nodes = []
        for key, flag in self._flags.items():
            if flag.behavior in _LISTS:
                is_unique = flag.behavior == "append_unique"
                items = dict.fromkeys(flag.items) if is_unique else flag.items
                flag.value = MDTuple.get(context, items)
            behavior = context.i32(BEHAVIORS.index(flag.behavior) + 1)
            nodes.append(MDTuple.get(context, [behavior, key, flag.value]))
        for node, place in self._requirements.items():
            self._check_requirement(node.operands[2], place)
        if nodes or self._requirements:
            self._module.named_metadata[FLAG_LIST] = [*nodes, *self._requirements]

    def _combine(self, key: str, old: _Flag, new: _Flag) -> None:
        if key == _SPLIT_UNIT:
            self._flags[key] = min(old, new, key=_number)
            return
        if old.behavior != new.behavior:
            _agree_on_newer_behavior(key, old, new)
        behaviors = {old.behavior, new.behavior}
        extreme = next((each for each in _EXTREMES if each in behaviors), None)
        if "override" in behaviors and len(behaviors) > 1:
            self._flags[key] = old if old.behavior == "override" else new
            return
        if len(behaviors) > 1 and behaviors != {"warning", extreme}:
            raise LinkError(
                f'the module flag "{escape(key)}" merges by "{old.behavior}" in {old.place} '
                f'and by "{new.behavior}" in {new.place}'
            )
        if old.behavior in _LISTS:
            old.items += new.items
        elif old.value is not new.value and behaviors != {extreme}:
            problem = (
                f'the module flag "{escape(key)}" is {_text(old.value)} in {old.place} '
                f"and {_text(new.value)} in {new.place}"
            )
            if "warning" not in behaviors:
                raise LinkError(problem)
            self._module.context.warn(problem)
        if extreme is not None:
            pick = max if extreme == "max" else min
            best = self._flags[key] = pick(old, new, key=_number)
            best.behavior = extreme

    def _check_requirement(self, wanted: Metadata | None, place: str) -> None:
        pair = wanted.operands if isinstance(wanted, MDNode) else ()
        key, value = pair if len(pair) == 2 else (None, None)
        if not isinstance(key, MDString):
            raise LinkError(f"{place}: a module flag has a requirement that is malformed")
        flag = self._flags.get(key.value)
        if flag is None or flag.value is not value:
            found = "no input has it" if flag is None else f"{flag.place} has {_text(flag.value)}"
            raise LinkError(
                f'{place} requires another value of the module flag "{escape(key.value)}": {found}'
            )


def _agree_on_newer_behavior(key: str, *flags: _Flag) -> None:
    """A compiler may still write what an older LLVM did, since LLVM's reader upgrades that."""
    from bcio.targets.module_flags import behaviours_over_time

    history = [BEHAVIORS[number - 1] for number in behaviours_over_time(key)]
    if all(flag.behavior in history for flag in flags):
        newer = max([flag.behavior for flag in flags], key=history.index)
        for flag in flags:
            flag.behavior = newer


def _read(node: MDNode, place: str) -> tuple[str, _Flag]:
    first, key, value = node.operands if len(node.operands) == 3 else (None, None, None)
    number = integer_in(first)
    if number is None or not 1 <= number.value <= len(BEHAVIORS) or not isinstance(key, MDString):
        raise LinkError(f"{place}: a module flag is malformed")
    flag = _Flag(BEHAVIORS[number.value - 1], value, place)
    if flag.behavior in _LISTS and isinstance(value, MDNode):
        flag.items = list(value.operands)
    elif flag.behavior in _LISTS or (flag.behavior in _EXTREMES and integer_in(value) is None):
        raise LinkError(f'{place}: the module flag "{escape(key.value)}" is malformed')
    return key.value, flag


def _number(flag: _Flag) -> int:
    number = integer_in(flag.value)
    return 0 if number is None else number.unsigned


def _text(value: Metadata | None) -> str:
    number = integer_in(value)
    if number is not None:
        return str(number.value)
    return "null" if value is None else str(value)
