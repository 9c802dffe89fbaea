"""Which virtual functions can be called, in code from `-fvirtual-function-elimination`.

Such code reads its vtables only through `llvm.type.checked.load`, which names a type and a slot.
"""

# build: interpret

from __future__ import annotations

from collections.abc import Container
from typing import Final

from bcio.ir.constants import Constant, ConstantAggregate, ConstantInt
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue, GlobalVariable
from bcio.ir.linkage import globals_of
from bcio.ir.mapping import ValueMapper
from bcio.ir.metadata import MDNode, MetadataAsValue, integer_in
from bcio.ir.module import Module
from bcio.ir.values import Value

_LOADS: Final = ("llvm.type.checked.load", "llvm.type.checked.load.relative")
# The `!vcall_visibility` of a vtable whose calls are all in this module.
_TRANSLATION_UNIT: Final = 2


class VirtualCalls:
    def __init__(self, module: Module) -> None:
        self.module = module
        #: The vtables whose functions are called only as `callees` says.
        self.closed: set[GlobalValue] = set()
        self.callees: dict[GlobalValue | None, list[Function]] = {}
        self._tables: dict[object, list[tuple[GlobalVariable, int]]] = {}
        flag = integer_in(module.get_flag("Virtual Function Elim"))
        if flag is None or flag.value == 0:
            return
        for variable in module.global_variables:
            self._note_table(variable)
        for load in filter(None, map(module.get_function, _LOADS)):
            for call in load.callers:
                self._note_load(call.function, call.arguments[1:])

    def clear_slots(self, live: Container[GlobalValue]) -> None:
        """Put zero for each function of a closed vtable that is not `live`."""
        clearer = _Clearer(self.module, live)
        for table in self.closed:
            if table in live:
                table.set_operands([clearer.map_value(each) for each in table.operands])

    def _note_table(self, variable: GlobalVariable) -> None:
        visibility = _first_number(variable.get_metadata("vcall_visibility"))
        for kind, node in () if variable.is_declaration else variable.attachments:
            start = _first_number(node)
            if kind == "type" and start is not None:
                self._tables.setdefault(node.operands[-1], []).append((variable, start))
                if visibility == _TRANSLATION_UNIT:
                    self.closed.add(variable)

    def _note_load(self, caller: Function | None, arguments: tuple[Value, ...]) -> None:
        if len(arguments) != 2 or not isinstance(arguments[1], MetadataAsValue):
            self.closed.clear()
            return
        offset = arguments[0]
        for table, start in self._tables.get(arguments[1].metadata, []):
            callee = (
                self._slot(table, start + offset.value) if isinstance(offset, ConstantInt) else None
            )
            if callee is None:
                self.closed.discard(table)
            else:
                self.callees.setdefault(caller, []).append(callee)

    def _slot(self, table: GlobalVariable, offset: int) -> Function | None:
        """The function there, by its address or by its distance from the table."""
        slot = table.operands[0]
        while isinstance(slot, ConstantAggregate):
            member = self.module.layout.member_at(slot.type, offset)
            if member is None or not 0 <= member[0] < len(slot.operands):
                return None
            slot, offset = slot.operands[member[0]], member[-1]
        named = [value for value in globals_of(slot) if value is not table]
        return (
            named[0] if offset == 0 and len(named) == 1 and isinstance(named[0], Function) else None
        )


def _first_number(node: MDNode | None) -> int | None:
    number = integer_in(node.operands[0]) if node is not None and node.operands else None
    return None if number is None else number.value


class _Clearer(ValueMapper):
    def __init__(self, module: Module, live: Container[GlobalValue]) -> None:
        super().__init__(module)
        self.live = live

    def substitute_value(self, value: Value) -> Value | None:
        if isinstance(value, ConstantAggregate):
            return None
        is_live = all(each in self.live for each in globals_of(value))
        return value if is_live else Constant.null(value.type)
