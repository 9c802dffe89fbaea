"""Removing and moving the pairs that the two walks agree on."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.instructions import Alloca
from bcio.ir.values import Value
from bcio.transforms.arc import kinds
from bcio.transforms.arc.attached_calls import AttachedCalls
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.pairs.bottom_up import BottomUp
from bcio.transforms.arc.pairs.graph import Graph
from bcio.transforms.arc.pairs.groups import UNMATCHED, Group
from bcio.transforms.arc.pairs.states import Budget, TooMuchWorkError
from bcio.transforms.arc.pairs.top_down import TopDown
from bcio.transforms.arc.runtime import is_imprecise, is_tail_call

# A function may look at this many pointer states, and so many more for each instruction.
_BASE_STEPS: Final = 1_000_000
_STEPS_PER_INSTRUCTION: Final = 100


def optimize_pairs(editor: Editor, attached: AttachedCalls) -> None:
    """Each round sees only the innermost pair on an object, so nested ones take several."""
    instructions = editor.function.instructions
    graph = Graph(editor.function)
    budget = Budget(_BASE_STEPS + _STEPS_PER_INSTRUCTION * len(instructions))
    while True:
        try:
            upward = BottomUp(editor.effects, graph, budget)
            downward = TopDown(editor.effects, attached, graph, upward, budget)
        except TooMuchWorkError:
            end = editor.function.entry_block.instructions[-1]
            editor.report_miss("TooManyPointers", end, "stopped pairing: too many objects are held")
            return
        kept = dict.fromkeys(upward.unmatched, UNMATCHED)
        has_removed = _rewrite_groups(editor, graph, upward, downward, kept)
        if not (has_removed and upward.has_nesting and downward.has_nesting):
            break
    for retain, reason in kept.items():
        editor.report_miss("RetainKept", retain, f"kept a retain: {reason}")


def _rewrite_groups(
    editor: Editor, graph: Graph, upward: BottomUp, downward: TopDown, kept: dict[Call, str]
) -> bool:
    """Adds the retains that stay to `kept`. Says whether the last pair to change was removed."""
    has_removed = False
    # The old calls go only at the end, since they may be the places of other groups.
    old: dict[Call, None] = {}
    for retain in upward.matches:
        if retain in old or retain in kept:
            continue
        root = editor.identity.argument_root(retain)
        group = Group(retain, upward.matches, downward.matches)
        reason = group.settle(graph, _is_immortal(editor, root))
        if reason:
            kept.update(dict.fromkeys(group.retains, reason))
            continue
        has_removed = not group.retain_places
        if has_removed:
            editor.report("PairRemoved", retain, "removed a retain and its release")
        else:
            editor.report("PairMoved", retain, "kept a retain and its release only where needed")
            _insert_calls(editor, group, root)
        old.update(group.retains)
        old.update(group.releases)
    for call in reversed(list(old)):
        editor.erase_call(call)
    return has_removed


def _is_immortal(editor: Editor, root: Value) -> bool:
    """Whether the object is in static or stack memory, where no count can free it."""
    variable = editor.identity.global_loaded_by(root)
    return isinstance(root, (Constant, Alloca)) or (variable is not None and variable.is_constant)


def _insert_calls(editor: Editor, group: Group, root: Value) -> None:
    for place in group.retain_places:
        retain = editor.call_runtime("retain", [root], place)
        editor.set_nounwind(retain)
        retain.tail = "tail"
    releases = list(group.releases)
    are_imprecise = all(is_imprecise(each) for each in releases)
    are_tail_calls = all(is_tail_call(each) for each in releases)
    for place in group.release_places:
        release = editor.call_runtime("release", [root], place)
        editor.set_nounwind(release)
        release.tail = "tail" if are_tail_calls else ""
        if are_imprecise:
            release.set_metadata(kinds.IMPRECISE, releases[0].get_metadata(kinds.IMPRECISE))
