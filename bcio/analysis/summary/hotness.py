"""How hot calls are, and what else a profile adds to a summary."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.analysis.profile import block_counts
from bcio.ir.blocks import BasicBlock, block_of
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode, MDString, Metadata, integer_in
from bcio.ir.module import Module
from bcio.records.generated.summary_fields import WORDS
from bcio.records.runtime import MASK64

UNKNOWN, COLD, NEITHER, HOT, CRITICAL = range(len(WORDS["hotness"]))
# The hot counts make up this many millionths of all, and the cold ones what lies past the second.
_HOT_SHARE: Final = 990_000
_WARM_SHARE: Final = 999_999
# The kinds of `!prof !{"VP", ...}`, each with how many of its values LLVM looks at.
CALL_TARGETS: Final = (0, 3)
VTABLES: Final = (2, 6)


class Profile:
    """A module's `ProfileSummary` flag. Without one, no count is hot or cold."""

    def __init__(self, module: Module) -> None:
        node = module.get_flag("CSProfileSummary") or module.get_flag("ProfileSummary")
        rows = [_operands(row) for row in _operands(node)]
        fields = {_text(row[0]): row[-1] for row in rows if row}
        self.is_sampled = _text(fields.get("ProfileFormat")) == "SampleProfile"
        is_partial = integer_in(fields.get("IsPartialProfile"))
        self.is_partial = self.is_sampled and is_partial is not None and not is_partial.is_null
        cutoffs = [_numbers(row)[:2] for row in _operands(fields.get("DetailedSummary"))]
        self._least_hot, self._most_cold = [
            next((row[-1] for row in cutoffs if row and row[0] >= share), None)
            for share in (_HOT_SHARE, _WARM_SHARE)
        ]
        self._block_counts: dict[Function, dict[BasicBlock, int]] = {}

    def hotness_of(self, count: int | None) -> int:
        if count is None:
            return UNKNOWN
        if self._least_hot is not None and count >= self._least_hot:
            return HOT
        return COLD if self._most_cold is not None and count <= self._most_cold else NEITHER

    def count_of(self, call: Instruction, function: Function) -> int | None:
        """Samples are counted on the call itself, and instrumentation counts blocks."""
        if self.is_sampled:
            weights, values = _profile(call, "branch_weights"), _profile(call, "VP")
            return sum(weights) if weights else values[1] if len(values) > 1 else None
        if function not in self._block_counts:
            self._block_counts = {function: block_counts(function) if has_count(function) else {}}
        counts = self._block_counts[function]
        return counts.get(block_of(call), 0) if counts else None


def has_count(function: Function) -> bool:
    """All ones stands for a function that had no samples."""
    return _profile(function, "function_entry_count")[:1] not in ([], [MASK64])


def once_inlined(function: Function) -> list[int]:
    """The GUIDs of what the sampled program had inlined here, and so must be imported again."""
    return _profile(function, "function_entry_count")[1:]


def profiled_values(instruction: Instruction, kind: tuple[int, int]) -> list[tuple[int, int]]:
    """The GUIDs that the instruction met most, with their counts. All ones marks one as done."""
    if not instruction.attachments:
        return []
    number, most = kind
    numbers = _profile(instruction, "VP")
    pairs = zip(numbers[2::2], numbers[3::2], strict=False) if numbers[:1] == [number] else []
    return [(guid, count) for guid, count in pairs if count != MASK64][:most]


def _profile(holder: Function | Instruction, tag: str) -> list[int]:
    node = holder.get_metadata("prof")
    return _numbers(node) if node and node.operands and _text(node.operands[0]) == tag else []


def _operands(node: Metadata | None) -> tuple[Metadata | None, ...]:
    return tuple(node.operands) if isinstance(node, MDNode) else ()


def _numbers(node: Metadata | None) -> list[int]:
    return [each.unsigned for each in map(integer_in, _operands(node)) if each is not None]


def _text(metadata: Metadata | None) -> str:
    return metadata.value if isinstance(metadata, MDString) else ""


def has_memory_profile(function: Function) -> bool:
    return any(
        kind in ("callsite", "memprof")
        for instruction in function.instructions
        for kind, _ in instruction.attachments
    )
