"""`mergefunc`: keep one body for functions that are equal.

A duplicate goes if its address does not matter. Otherwise it stays, as a call to the one body.
"""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.analysis.effects import direct_callee, is_debug_call
from bcio.analysis.linkage import has_exact_definition, is_interposable
from bcio.analysis.structure import structure_of
from bcio.ir.builder import Builder
from bcio.ir.call_locations import ensure_location
from bcio.ir.calls import Call
from bcio.ir.constants import final_users
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias
from bcio.ir.instructions import Instruction
from bcio.ir.linkage import DISCARDABLE, comdat_members, listed_in
from bcio.ir.metadata import Attachments
from bcio.ir.module import Module
from bcio.transforms.remarks import remark_on
from bcio.transforms.utils.signatures import is_optimizable, is_plainly_called

# The call and the `ret` that a duplicate is left with.
_THUNK_SIZE: Final = 2
_OWN_NOTES: Final = ("dbg", "prof")


def merge_functions(module: Module) -> bool:
    # A function whose size no other has is never looked at again, however often its calls change.
    by_size: dict[object, list[Function]] = {}
    for function in module.functions:
        if _can_merge(function):
            by_size.setdefault((function.function_type, _size(function)), []).append(function)
    merger = _Merger(module, [f for group in by_size.values() if len(group) > 1 for f in group])
    return merger.run()


def _can_merge(function: Function) -> bool:
    return (
        is_optimizable(function)
        and is_plainly_called(function)
        and function.linkage != "available_externally"
        and function.prefix is None
        and function.prologue is None
        and not function.partition
    )


def _size(function: Function) -> int:
    return len([each for each in function.instructions if not is_debug_call(each)])


def _rank(function: Function) -> tuple[bool, bool, bool]:
    """The best to keep is a body that is sure to stay, under a name that must stay anyway."""
    is_alone = function.comdat is None
    return not has_exact_definition(function), not is_alone, function.linkage in DISCARDABLE


class _Merger:
    def __init__(self, module: Module, candidates: list[Function]) -> None:
        self._module = module
        self._named = {*listed_in(module, "llvm.used"), *listed_in(module, "llvm.compiler.used")}
        self._groups = comdat_members(module.global_values)
        self._pending = dict.fromkeys(candidates)
        self._structures: dict[Function, object] = {}
        self._bodies: dict[object, Function] = {}

    def run(self) -> bool:
        has_changed = False
        while self._pending:
            # A new dictionary, since one that was emptied takes as long to go through as before.
            batch, self._pending = sorted(self._pending, key=_rank), {}
            for function in batch:
                structure = structure_of(function)
                kept = self._bodies.setdefault(structure, function)
                if kept is function:
                    self._structures[function] = structure
                else:
                    has_changed |= self._merge(function, kept, structure)
        return has_changed

    def _merge(self, duplicate: Function, kept: Function, structure: object) -> bool:
        if _has_labels_in_use(duplicate):
            return False
        # The linker may drop this body for another, which need not do for the duplicate.
        if not has_exact_definition(kept) or (kept.comdat is not None and kept.has_local_linkage):
            if not _is_worth_a_thunk(kept) or _has_labels_in_use(kept):
                return False
            del self._structures[kept]
            body = self._move_body(kept)
            self._bodies[structure], self._structures[body] = body, structure
            self._redirect(kept, body)
            if self._can_erase(kept):
                kept.erase()
            kept = body
        edits = self._redirect(duplicate, kept)
        if self._can_erase(duplicate):
            remark_on(duplicate, "Passed", "mergefunc", "Merged", f"replaced by {kept.name}")
            duplicate.erase()
        elif _is_worth_a_thunk(duplicate):
            remark_on(duplicate, "Passed", "mergefunc", "Thunk", f"now only calls {kept.name}")
            _make_thunk(duplicate, kept)
        else:
            return edits
        self._pending.pop(duplicate, None)
        return True

    def _move_body(self, function: Function) -> Function:
        """Leave the function a call to a new private one, which is the result."""
        type, space = function.function_type, function.address_space
        body = self._module.add_function(f"{function.name}.merged", type, space)
        body.attributes, body.calling_convention = function.attributes, function.calling_convention
        body.gc, body.section, body.alignment = function.gc, function.section, function.alignment
        linkage, comdat, notes = function.linkage, function.comdat, _identity_of(function)
        body.take_body(function)
        body.attachments = tuple([each for each in body.attachments if each[0] in _OWN_NOTES])
        body.linkage = "private"
        function.linkage, function.comdat, function.attachments = linkage, comdat, notes
        _make_thunk(function, body)
        return body

    def _redirect(self, duplicate: Function, kept: Function) -> bool:
        """Lead to `kept` the uses that cannot tell the two apart."""
        if is_interposable(duplicate):
            return False
        users = final_users(duplicate)
        calls = [
            each for each in users if isinstance(each, Call) and direct_callee(each) is duplicate
        ]
        has_no_identity = (
            duplicate.unnamed_addr == "unnamed_addr"
            and duplicate not in self._named
            and _identity_of(duplicate) == _identity_of(kept)
            and not any(isinstance(each, GlobalAlias) for each in users)
        )
        if has_no_identity:
            kept.alignment = max(kept.alignment, duplicate.alignment)
            duplicate.replace_all_uses_with(kept)
        for call in calls:
            call.callee = kept
            ensure_location(call)
        for user in users:
            # Its structure has changed, and may now be that of another.
            caller = user.function if isinstance(user, Instruction) else None
            if caller is not None and caller in self._structures:
                del self._bodies[self._structures.pop(caller)]
                self._pending[caller] = None
        return bool(users if has_no_identity else calls)

    def _can_erase(self, function: Function) -> bool:
        comdat = function.comdat
        return (
            function.linkage in DISCARDABLE
            and not final_users(function)
            and (comdat is None or len(self._groups[comdat]) == 1)
        )


def _identity_of(function: Function) -> Attachments:
    """The attachments that go with the address, such as the types that a call may expect."""
    return tuple([each for each in function.attachments if each[0] not in _OWN_NOTES])


def _has_labels_in_use(function: Function) -> bool:
    addresses = [block.address for block in function.blocks if block.address is not None]
    users = [user for address in addresses for user in final_users(address)]
    return any(not isinstance(each, Instruction) or each.function is not function for each in users)


def _is_worth_a_thunk(function: Function) -> bool:
    return not function.function_type.is_vararg and _size(function) >= _THUNK_SIZE


def _make_thunk(function: Function, target: Function) -> None:
    linkage, comdat, notes = function.linkage, function.comdat, _identity_of(function)
    function.delete_body()
    function.linkage, function.comdat, function.attachments = linkage, comdat, notes
    builder, attributes = Builder(function.add_block()), target.attributes
    # A tail call may not see this frame, which holds the copies.
    has_copies = any("byval" in each for each in attributes.parameters)
    call = builder.call(target, function.arguments, tail="" if has_copies else "tail")
    call.attributes = attributes.with_function(function.context.empty_attribute_set)
    if "strictfp" in attributes.function:
        call.attributes = call.attributes.add_function("strictfp")
    builder.ret(None if call.type.kind == "void" else call)
