"""Which outputs of a shader depend on which inputs, and on the view ID: `!dx.viewIdState`.

A value depends on its operands, on the branches that decide whether it is computed, and, if it is
loaded, on all that is stored in the same variable. Components are numbered four to a register.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from bcio.analysis.dominators import DominatorTree, PostDominatorTree
from bcio.analysis.pointer_casts import underlying_object
from bcio.errors import FormatError
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalVariable
from bcio.ir.instructions import Alloca, Instruction, MemoryAccess, Phi
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.shader.flags import Flag, Usage
from bcio.shader.metadata import (
    INPUTS,
    OUTPUTS,
    PATCH_CONSTANTS,
    STREAM_COUNT,
    Element,
    Entry,
    Symbol,
    fields_of,
    named,
    unsigned,
)
from bcio.shader.operations import Access, operation_of

STATE: Final = "dx.viewIdState"
_VIEW_ID: Final = "view"

#: The signature, the stream and the number of a component.
_Component = tuple[int, int, int]


@dataclass
class Table:
    """For each component of one signature, a mask of those of another that it affects."""

    source: int
    target: int
    stream: int
    source_count: int
    target_count: int

    @property
    def width(self) -> int:
        """The words in a mask."""
        return -(-self.target_count // 32)

    @property
    def has_view_mask(self) -> bool:
        """Whether a mask of what the view ID affects comes first, in a shader that uses it."""
        return self.source == INPUTS


def component_count(elements: list[Element], stream: int = 0) -> int:
    packed = [each for each in elements if each.is_packed and each.stream == stream]
    ends = [(e.start_row + e.rows - 1) * 4 + e.start_column + e.columns for e in packed]
    return max(ends, default=0)


def tables_of(entry: Entry) -> list[Table]:
    """In the order of the metadata."""
    streams = range(STREAM_COUNT if entry.stage == "geometry" else 1)
    pairs = [(INPUTS, OUTPUTS, stream) for stream in streams]
    pairs += [(INPUTS, PATCH_CONSTANTS, 0)] if entry.stage in ("hull", "mesh") else []
    pairs += [(PATCH_CONSTANTS, OUTPUTS, 0)] if entry.stage == "domain" else []
    sides = entry.signatures
    return [
        Table(
            source, to, stream, component_count(sides[source]), component_count(sides[to], stream)
        )
        for source, to, stream in pairs
    ]


def stated_words(module: Module) -> list[int]:
    nodes = named(module, STATE)
    array = fields_of(nodes[0], 1)[0] if nodes else None
    if not isinstance(array, Symbol) or not isinstance(array.value, Constant):
        return []
    return [unsigned(getattr(each, "value", 0)) for each in array.value.elements]


def split_words(
    words: list[int], entry: Entry, uses_view_id: bool
) -> Iterator[tuple[Table, list[int], list[int]]]:
    """Each table, with its view mask and its other masks. With no words, all are zero."""
    at = 1
    for table in tables_of(entry):
        view = table.width if uses_view_id and table.has_view_mask else 0
        size = view + table.width * table.source_count
        masks = words[at + 1 : at + 1 + size] if words else [0] * size
        if len(masks) != size:
            raise FormatError(f"!{STATE} is too short for the shader's signatures")
        yield table, masks[:view], masks[view:]
        at += 1 + size


def true_words(usage: Usage) -> list[int]:
    """What the metadata should hold; nothing for a shader that needs none."""
    declared, entry = usage.declared, usage.declared.entries[0]
    if declared.is_library or declared.is_validated_before(1) or not any(entry.signatures):
        return []
    flow, words = _Flow(usage.module, entry), [component_count(entry.signatures[INPUTS])]
    for table in tables_of(entry):
        sources: list[object] = [(table.source, 0, at) for at in range(table.source_count)]
        if table.has_view_mask and usage.flags & Flag.VIEW_ID:
            sources.insert(0, _VIEW_ID)
        words.append(table.target_count if table.source == INPUTS else table.source_count)
        targets = [flow.sources((table.target, table.stream, at)) for at in range(32 * table.width)]
        for source in sources:
            mask = sum(1 << at for at, found in enumerate(targets) if source in found)
            words += [unsigned(mask >> 32 * word) for word in range(table.width)]
    return words if any(words) else []


def covers(stated: list[int], needed: list[int], usage: Usage) -> bool:
    """Whether the stated tables have the sizes of the needed ones, and all their bits."""
    if len(stated) != len(needed) or not needed:
        return False
    entry, has_view = usage.declared.entries[0], bool(usage.flags & Flag.VIEW_ID)
    sizes = [0, 1]
    for _, view, masks in split_words(needed, entry, has_view):
        sizes.append(sizes[-1] + 1 + len(view) + len(masks))
    return all(
        word == need if at in sizes else not need & ~word
        for at, (word, need) in enumerate(zip(stated, needed, strict=True))
    )


class _Flow:
    """A graph from each value, block, variable and output to what it directly depends on."""

    def __init__(self, module: Module, entry: Entry) -> None:
        self._entry = entry
        self._needs: defaultdict[object, list[object]] = defaultdict(list)
        for function in module.functions:
            if not function.is_declaration:
                ahead, self._dominators = PostDominatorTree(function), DominatorTree(function)
                for block in function.blocks:
                    self._needs[block] += [each.terminator for each in ahead.frontier(block)]
                for instruction in function.instructions:
                    self._add(instruction, function)

    def sources(self, output: _Component) -> set[object]:
        pending: list[object] = [output]
        seen: set[object] = set()
        while pending:
            fresh = set(self._needs.get(pending.pop(), ())) - seen
            seen |= fresh
            pending += fresh
        return seen

    def _add(self, instruction: Instruction, function: Function) -> None:
        needs = self._needs[instruction]
        needs += [each for each in instruction.operands if not isinstance(each, BasicBlock)]
        needs.append(instruction.block)
        if isinstance(instruction, Phi):
            needs += _blocks_of_constants(instruction, self._dominators)
        elif isinstance(instruction, MemoryAccess) and instruction.opcode != "fence":
            self._add_access(instruction)
        elif isinstance(instruction, Call):
            self._add_call(instruction)
        elif instruction.opcode == "ret":
            self._needs[function].append(instruction)

    def _add_access(self, access: MemoryAccess) -> None:
        """A pointer that cannot be traced may point into any variable."""
        root = underlying_object(access.pointer)
        variable = root if isinstance(root, (Alloca, GlobalVariable, Call)) else None
        if access.opcode != "load":
            self._needs["stored", variable].append(access)
            self._needs["stored anywhere"].append(access)
        if access.opcode != "store":
            traced = [("stored", variable), ("stored", None)]
            self._needs[access] += ["stored anywhere"] if variable is None else traced

    def _add_call(self, call: Call) -> None:
        callee, operation = call.called_function, operation_of(call) or ""
        if callee is not None and not callee.is_declaration:
            for parameter, argument in zip(callee.arguments, call.arguments, strict=False):
                self._needs[parameter].append(argument)
            for block in callee.blocks:
                self._needs[block].append(call.block)
        elif operation == "ViewID":
            self._needs[call].append(_VIEW_ID)
        elif operation.startswith("Load"):
            self._needs[call] += self._components(call)
        elif operation.startswith("Store"):
            # As in DXC, which row or vertex is written does not count.
            for component in self._components(call):
                self._needs[component] += [*call.arguments[4:5], call.block]

    def _components(self, call: Call) -> list[_Component]:
        access = Access.of(call, self._entry.stage)
        element = access and access.element_of(self._entry)
        if not access or not element or not element.is_packed or access.column is None:
            return []
        rows = range(element.rows) if access.row is None else [access.row]
        first = element.start_row * 4 + element.start_column + access.column
        # DXC puts a mesh shader's primitive outputs in the table of its vertex outputs.
        side = OUTPUTS if self._entry.stage == "mesh" else access.side
        return [(side, element.stream, first + row * 4) for row in rows]


def _blocks_of_constants(phi: Phi, tree: DominatorTree) -> list[BasicBlock]:
    """Where each constant of a phi counts as computed, which decides the branches that it needs.

    As in DXC, that is the highest dominator of its edge that no other value claims.
    """
    claims: dict[BasicBlock, Value | None] = {block: value for value, block in phi.incoming}
    for value, block in phi.incoming:
        home = value.block if isinstance(value, Instruction) else None
        while block is not home and (above := tree.immediate_dominator(block)):
            block = above
            if block in claims:
                rivals = (claims[block], value)
                if rivals[0] is not value and not all(isinstance(v, Constant) for v in rivals):
                    claims[block] = None
                break
            claims[block] = value
    found = []
    for value, block in phi.incoming:
        if isinstance(value, Constant):
            while (above := tree.immediate_dominator(block)) and claims.get(above) is value:
                block = above
            found.append(block)
    return found
