"""`mem2reg`: keep in registers the allocas that are only loaded and stored.

Phis go on the iterated dominance frontier of the stores, where the variable is live. The search for
it stays within the live range, since the frontiers of nested loops are quadratic in size. One walk
down the dominator tree then gives each load the value that reaches it.
"""

# build: compile

from __future__ import annotations

import heapq

from bcio.analysis.control_flow import postorder, predecessor_map
from bcio.analysis.dominators import DominatorTree
from bcio.analysis.effects import is_lifetime_marker
from bcio.analysis.pointer_casts import has_zero_indices
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import ConstantUndef
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca, Instruction, MemoryAccess, Phi
from bcio.ir.values import Value
from bcio.transforms.remarks import emit_remark
from bcio.transforms.utils.debug_values import Declarations
from bcio.transforms.utils.erasing import erase_all, module_of, replace_uses, resolve, unused_value


def promote_allocas(function: Function) -> bool:
    has_changed = False
    # An alloca whose address was kept in another can go once that one has.
    while allocas := [
        each
        for each in function.entry_block.instructions
        if isinstance(each, Alloca) and _is_promotable(each)
    ]:
        message = f"promoted {len(allocas)} allocas to registers"
        emit_remark("Passed", "mem2reg", "Promoted", allocas[0], message)
        _Promotion(function, allocas).run()
        has_changed = True
    return has_changed


def _is_promotable(alloca: Alloca) -> bool:
    for user in alloca.users:
        if isinstance(user, MemoryAccess) and user.opcode in ("load", "store"):
            if "volatile" in user.flags or user.accessed_type is not alloca.allocated_type:
                return False
            if user.opcode == "store" and user.operands[0] is alloca:
                return False
        elif not (isinstance(user, Instruction) and _only_marks_lifetime(user)):
            return False
    return True


def _only_marks_lifetime(user: Instruction) -> bool:
    if user.opcode == "bitcast" or (user.opcode == "getelementptr" and has_zero_indices(user)):
        return all(is_lifetime_marker(each) for each in user.users)
    return is_lifetime_marker(user)


class _Variable:
    def __init__(self, alloca: Alloca) -> None:
        self.alloca = alloca
        self.undefined: Value = ConstantUndef.get(alloca.allocated_type)
        #: What it holds at the place that the walk has reached.
        self.value: Value = self.undefined
        self.stored_in: dict[BasicBlock, None] = {}
        self.loaded_first_in: dict[BasicBlock, None] = {}


class _Promotion:
    def __init__(self, function: Function, allocas: list[Alloca]) -> None:
        self._function = function
        self._tree = function.get_analysis(DominatorTree)
        self._sources = predecessor_map(function)
        self._order = postorder(function)
        self._numbers = {block: number for number, block in enumerate(self._order)}
        self._variables: dict[Value, _Variable] = {each: _Variable(each) for each in allocas}
        self._declarations = Declarations(function, allocas)
        self._accesses: dict[BasicBlock, list[tuple[MemoryAccess, _Variable]]] = {}
        self._phis: dict[BasicBlock, list[tuple[Phi, _Variable]]] = {}
        self._incoming: dict[Phi, dict[BasicBlock, Value]] = {}
        self._replacements: dict[Value, Value] = {}

    def run(self) -> None:
        self._find_accesses()
        for variable in self._variables.values():
            self._place_phis(variable)
        self._rename()
        to_erase = self._finish_phis()
        replace_uses(self._replacements)
        self._declarations.drop_records()
        for alloca in self._variables:
            assert isinstance(alloca, Alloca)
            for user in alloca.users:
                assert isinstance(user, Instruction)
                to_erase += [each for each in user.users if isinstance(each, Instruction)]
                to_erase.append(user)
            to_erase.append(alloca)
        erase_all(to_erase + self._declarations.calls)

    def _find_accesses(self) -> None:
        for block in self._function.blocks:
            accesses = self._accesses[block] = []
            for each in block.instructions:
                if not isinstance(each, MemoryAccess) or not each.operands:
                    continue
                variable = self._variables.get(each.pointer)
                if variable is None:
                    continue
                if block not in self._numbers:
                    # As in LLVM, code that cannot be reached only loses the address.
                    lost = unused_value(variable.alloca.type, module_of(self._function))
                    each.replace_operand(variable.alloca, lost)
                    continue
                accesses.append((each, variable))
                if each.opcode == "store":
                    variable.stored_in[block] = None
                elif block not in variable.stored_in:
                    variable.loaded_first_in[block] = None

    def _place_phis(self, variable: _Variable) -> None:
        name = variable.alloca.name
        for block in self._joins_of(variable):
            phi = Phi(variable.alloca.allocated_type)
            block.insert(phi, block.first)
            phi.name = name and f"{name}.{len(self._incoming)}"
            self._phis.setdefault(block, []).append((phi, variable))
            self._incoming[phi] = {}

    def _joins_of(self, variable: _Variable) -> list[BasicBlock]:
        """From each store or phi, follow the value until it leaves the blocks that it dominates."""
        stores = list(variable.stored_in)
        if len(stores) == 1 and all(
            self._is_below(each, stores[0]) for each in variable.loaded_first_in
        ):
            return []
        onward = self._live_edges(variable) if stores else {}
        joins: dict[BasicBlock, None] = {}
        # In postorder a block comes before its dominators, which then need not walk its part again.
        starts = sorted([self._numbers[each] for each in stores])
        while starts:
            start = self._order[heapq.heappop(starts)]
            pending = [start]
            while pending:
                for block in onward.pop(pending.pop(), []):
                    if self._is_below(block, start):
                        pending.append(block)
                    elif block not in joins:
                        joins[block] = None
                        heapq.heappush(starts, self._numbers[block])
        return list(joins)

    def _is_below(self, block: BasicBlock, other: BasicBlock) -> bool:
        return block is not other and self._tree.dominates(other, block)

    def _live_edges(self, variable: _Variable) -> dict[BasicBlock, list[BasicBlock]]:
        """For each block, the successors from which a path leads to a load with no store on it."""
        onward: dict[BasicBlock, list[BasicBlock]] = {}
        live = set(variable.loaded_first_in)
        pending = list(variable.loaded_first_in)
        while pending:
            block = pending.pop()
            for source in self._sources[block]:
                onward.setdefault(source, []).append(block)
                if source not in live and source not in variable.stored_in:
                    live.add(source)
                    pending.append(source)
        return onward

    def _rename(self) -> None:
        # The values that stores have hidden, to bring back on leaving their part of the tree.
        hidden: list[tuple[_Variable, Value]] = []
        pending = [(self._function.entry_block, 0)]
        while pending:
            block, depth = pending.pop()
            while len(hidden) > depth:
                variable, value = hidden.pop()
                variable.value = value
            self._rename_in(block, hidden)
            for successor in dict.fromkeys(block.successors):
                for phi, variable in self._phis.get(successor, []):
                    self._incoming[phi][block] = variable.value
            pending += [(child, len(hidden)) for child in self._tree.children(block)]

    def _rename_in(self, block: BasicBlock, hidden: list[tuple[_Variable, Value]]) -> None:
        start = block.first_insertion_point
        for phi, variable in self._phis.get(block, []):
            hidden.append((variable, variable.value))
            variable.value = phi
            if start is not None:
                self._declarations.describe(variable.alloca, phi, start, is_early=True)
        for access, variable in self._accesses[block]:
            if access.opcode == "load":
                self._replacements[access] = variable.value
            else:
                hidden.append((variable, variable.value))
                variable.value = resolve(access.operands[0], self._replacements)
                self._declarations.describe(variable.alloca, variable.value, access)

    def _finish_phis(self) -> list[Instruction]:
        """Fill them in. The result is those that have only one value, which takes their place."""
        needless: list[Instruction] = []
        for block, phis in self._phis.items():
            sources = self._sources[block]
            for phi, variable in phis:
                known = self._incoming[phi]
                values = [
                    resolve(known.get(each, variable.undefined), self._replacements)
                    for each in sources
                ]
                others = set(values) - {phi}
                if len(others) == 1:
                    self._replacements[phi] = others.pop()
                    needless.append(phi)
                else:
                    phi.set_incoming(zip(values, sources, strict=True))
        return needless
