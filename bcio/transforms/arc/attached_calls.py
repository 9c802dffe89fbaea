"""Calls that carry their retainRV or claim as a `clang.arc.attachedcall` bundle."""

from __future__ import annotations

from typing import Final

from bcio.ir.blocks import block_of
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt
from bcio.ir.edges import split_edge
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.transforms.arc import kinds
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.runtime import has_attached_call

# LLVM 13 has a number in the bundle, where later releases have the function.
_NUMBERED: Final = {0: "retainAutoreleasedReturnValue", 1: "unsafeClaimAutoreleasedReturnValue"}


class AttachedCalls:
    """Writes each attached call out as a stand-in, so that no analysis need know of bundles.

    `remove_stand_ins` must follow, before the function is used again.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        #: By stand-in, the call that carries the bundle.
        self.carriers: Final[dict[Call, Call]] = {}
        carriers = [
            each
            for each in editor.function.instructions
            if isinstance(each, Call) and has_attached_call(each)
        ]
        # All edges are split first, since funclets are worked out once.
        places = [self._place_after(carrier) for carrier in carriers]
        for carrier, place in zip(carriers, places, strict=True):
            if place is not None:
                self._add_stand_in(carrier, place)

    def erase(self, call: Call) -> None:
        """Erase a retain or claim. If it is a stand-in, its bundle goes with it."""
        carrier = self.carriers.pop(call, None)
        if carrier is not None:
            for user in carrier.users:
                if isinstance(user, Call) and self._editor.runtime.basic_kind(user) is kinds.NONE:
                    user.erase()
            # A new call takes the old one's place, so that it is named as LLVM names it.
            plain = carrier.clone()
            assert isinstance(plain, Call)
            plain.bundles = [each for each in carrier.bundles if each.tag != kinds.ATTACHED_CALL]
            plain.insert_before(carrier)
            plain.name = carrier.name
            self._editor.replace(carrier, plain)
        self._editor.erase_call(call)

    def remove_stand_ins(self) -> None:
        for stand_in in self.carriers:
            self._editor.erase_call(stand_in)

    def _add_stand_in(self, carrier: Call, place: Instruction) -> None:
        bundle = carrier.get_bundle(kinds.ATTACHED_CALL)
        attached = bundle.inputs[0] if bundle is not None and bundle.inputs else None
        if isinstance(attached, ConstantInt) and attached.value in _NUMBERED:
            call = self._editor.call_runtime(_NUMBERED[attached.value], [carrier], place)
        elif isinstance(attached, Function) and len(attached.function_type.parameters) == 1:
            call = self._editor.call(attached.function_type, attached, [carrier], place)
        else:
            return
        self.carriers[call] = carrier

    def _place_after(self, carrier: Call) -> Instruction | None:
        if not carrier.is_terminator:
            return carrier.next
        landing = carrier.successors[0]
        if len(landing.predecessors) > 1:
            origin = block_of(carrier)
            landing = split_edge(origin, landing, f"{origin.name}.{landing.name}_crit_edge")
            self._editor.has_changed = True
        return landing.first_insertion_point
