"""Which functions of a module call which."""

from __future__ import annotations

from collections.abc import Iterator

from bcio.analysis.pointer_casts import INTERPOSABLE, strip_pointer_casts
from bcio.errors import IRError
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias
from bcio.ir.module import Module

__all__ = ["CallGraph"]


class CallGraph:
    """The direct calls among a module's functions, as they stood when the graph was made.

    A call is direct if it names a function: as it is, through pointer casts, or through an alias
    that no linker can replace. Declarations and intrinsics are in the graph too.
    """

    def __init__(self, module: Module) -> None:
        #: In the module's order.
        self.functions = module.functions
        self._calls: dict[Function, dict[Function, list[Call]]] = {f: {} for f in self.functions}
        self._callers: dict[Function, list[Function]] = {f: [] for f in self.functions}
        self._indirect: dict[Function, list[Call]] = {f: [] for f in self.functions}
        self._components: dict[Function, list[Function]] = {}
        for function in self.functions:
            for instruction in function.instructions:
                if isinstance(instruction, Call):
                    self._add(function, instruction)

    def callees(self, function: Function) -> list[Function]:
        """The functions that it calls directly, once each, in the order of the first calls."""
        return list(self._calls[self._own(function)])

    def callers(self, function: Function) -> list[Function]:
        """The functions that call it directly, once each."""
        return self._callers[self._own(function)].copy()

    def calls(self, caller: Function, callee: Function) -> list[Call]:
        """The instructions by which one calls the other."""
        return self._calls[self._own(caller)].get(callee, []).copy()

    def indirect_calls(self, function: Function) -> list[Call]:
        """Its calls whose callee is not known. Inline assembly is no call."""
        return self._indirect[self._own(function)].copy()

    def components(self) -> list[list[Function]]:
        """The strongly connected components, each after all those that it calls."""
        by_member = self._by_member()
        return [group.copy() for member, group in by_member.items() if group[0] is member]

    def is_recursive(self, function: Function) -> bool:
        """Whether direct calls lead from the function back to it."""
        return function in self._calls[self._own(function)] or len(self._by_member()[function]) > 1

    def reachable_from(self, *roots: Function) -> list[Function]:
        """The roots, and all that their direct calls lead to, nearest first."""
        found = list(dict.fromkeys([self._own(root) for root in roots]))
        seen = set(found)
        for function in found:
            new = [callee for callee in self._calls[function] if callee not in seen]
            seen.update(new)
            found += new
        return found

    def _own(self, function: Function) -> Function:
        if function not in self._calls:
            raise IRError(f"{function!r} is not in this call graph")
        return function

    def _add(self, caller: Function, call: Call) -> None:
        callee = call.called_function or _aliased_callee(call)
        if callee is None:
            if not isinstance(call.callee, InlineAsm):
                self._indirect[caller].append(call)
        elif callee in self._calls[caller]:
            self._calls[caller][callee].append(call)
        else:
            self._calls[caller][self._own(callee)] = [call]
            self._callers[callee].append(caller)

    def _by_member(self) -> dict[Function, list[Function]]:
        for function in self.functions if not self._components else []:
            if function not in self._components:
                self._search(function)
        return self._components

    def _search(self, root: Function) -> None:
        """Tarjan's algorithm, with a path of its own in place of the call stack."""
        waiting = [root]
        # For each function that waits, the lowest place in `waiting` that it is known to reach.
        lowest = {root: 0}
        path: list[tuple[Function, int, Iterator[Function]]] = [(root, 0, iter(self._calls[root]))]
        while path:
            function, place, callees = path[-1]
            callee = next(callees, None)
            if callee is None:
                path.pop()
                if lowest[function] == place:
                    group = waiting[place:]
                    del waiting[place:]
                    self._components.update(dict.fromkeys(group, group))
                else:
                    caller = path[-1][0]
                    lowest[caller] = min(lowest[caller], lowest[function])
            elif callee in self._components:
                continue
            elif callee in lowest:
                lowest[function] = min(lowest[function], lowest[callee])
            else:
                lowest[callee] = len(waiting)
                path.append((callee, len(waiting), iter(self._calls[callee])))
                waiting.append(callee)


def _aliased_callee(call: Call) -> Function | None:
    callee = strip_pointer_casts(call.callee)
    seen: set[GlobalAlias] = set()
    while isinstance(callee, GlobalAlias) and callee not in seen:
        aliasee = callee.aliasee
        if aliasee is None or callee.linkage in INTERPOSABLE:
            return None
        seen.add(callee)
        callee = strip_pointer_casts(aliasee)
    return callee if isinstance(callee, Function) else None
