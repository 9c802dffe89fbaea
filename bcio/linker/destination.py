"""The module that others are linked into, with the tables that keep each step linear."""

from __future__ import annotations

from bcio.ir.call_locations import ensure_location
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantAggregate
from bcio.ir.functions import Function
from bcio.ir.globals import Comdat, GlobalAlias, GlobalObject, GlobalValue, GlobalVariable
from bcio.ir.linkage import comdat_members, comdat_of
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module
from bcio.ir.removal import (
    dead_address,
    declare_like,
    make_declaration,
    remove_globals,
    replace_globals,
)
from bcio.ir.types import ArrayType, StructType
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.linker.debug_types import DebugTypes
from bcio.linker.flags import FLAG_LIST, Flags
from bcio.linker.structs import StructTable


def place_of(module: Module) -> str:
    return module.origin.place or module.name or "a module"


class Destination:
    """Whatever would take a pass over the whole module waits for `finish`."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.structs = StructTable(module.context)
        self.debug_types = DebugTypes()
        self.flags = Flags(module)
        #: The file that each definition came from.
        self.places: dict[GlobalValue, str] = {}
        #: The elements so far of each appending array.
        self.arrays: dict[GlobalVariable, list[Value]] = {}
        #: Calls that need a location if their callee turns out to have debug info.
        self.unlocated: list[Call] = []
        self._members = comdat_members(module.global_values)
        self._successors: dict[Value, Constant] = {}
        self._ousted: list[GlobalValue] = []
        self._listed = {name: set(nodes) for name, nodes in module.named_metadata.items()}
        held = References(module)
        self.structs.enter(
            [t for t in held.types if isinstance(t, StructType) and not t.is_literal]
        )
        self.debug_types.enter(held.nodes)
        self.flags.merge(module.named_metadata.get(FLAG_LIST, []), place_of(module))

    def place_of(self, value: GlobalValue) -> str:
        return self.places.get(value) or place_of(self.module)

    def members(self, comdat: Comdat | None) -> list[GlobalValue]:
        listed = [] if comdat is None else self._members.get(comdat, [])
        return [each for each in dict.fromkeys(listed) if comdat_of(each) is comdat]

    def note_definition(self, value: GlobalValue, place: str) -> None:
        self.places[value] = place
        comdat = comdat_of(value)
        if comdat is not None:
            self._members.setdefault(comdat, []).append(value)

    def move_to_end(self, value: GlobalValue) -> None:
        if isinstance(value, Function):
            self.module._functions[value] = self.module._functions.pop(value)
        elif isinstance(value, GlobalVariable):
            self.module._variables[value] = self.module._variables.pop(value)

    def add_named(self, name: str, nodes: list[MDNode]) -> None:
        """An entry that an earlier module gave, such as its compiler's name, is not repeated."""
        listed = self._listed.setdefault(name, set())
        new = [node for node in nodes if node not in listed]
        self.module.named_metadata.setdefault(name, []).extend(new)
        listed.update(new)

    def claim_name(self, value: GlobalValue, name: str) -> None:
        """A local symbol that has the name gets another."""
        holder = self.module.get_value(name)
        if holder is not None and holder is not value:
            holder.name = ""
        value.name = name
        if holder is not None and holder.has_local_linkage:
            holder.name = name

    def empty(self, value: GlobalValue) -> None:
        """Drop a definition that gives way to another."""
        if isinstance(value, Function):
            for block in value.blocks:
                if block.address is not None:
                    self._successors[block.address] = dead_address(block.address)
        if isinstance(value, GlobalObject):
            make_declaration(value)
        else:
            value.set_operands(())

    def replace(self, old: GlobalValue, new: GlobalValue) -> None:
        """For a successor of another kind or type. Users go on naming `old` until the end."""
        name, old.name = old.name, ""
        self.empty(old)
        self.claim_name(new, name)
        self._successors[old] = new

    def drop_comdat(self, comdat: Comdat) -> None:
        for member in self.members(comdat):
            if isinstance(member, GlobalAlias):
                stand_in = declare_like(self.module, member)
                self.replace(member, stand_in)
                self._ousted.append(stand_in)
            else:
                self.empty(member)
                self._ousted.append(member)

    def finish(self) -> Module:
        module = self.module
        self.flags.write()
        for array, elements in self.arrays.items():
            self._fill(array, elements)
        replace_globals(module, self._successors)
        idle = [each for each in self._ousted if each.module is module and each.is_declaration]
        if idle:
            roots = [value for value in module.global_values if not value.is_declaration]
            used = References(*roots, through_metadata=False)
            remove_globals(module, [each for each in dict.fromkeys(idle) if each not in used])
        for call in self.unlocated:
            callee = call.callee
            if isinstance(callee, Function) and not callee.is_declaration:
                ensure_location(call)
        if _mixes_debug_forms(module):
            from bcio.targets.conversion import Conversion
            from bcio.targets.debug.records import lift_calls
            from bcio.targets.losses import Losses

            lift_calls(Conversion(module, module.release, Losses()))
        return module

    def _fill(self, array: GlobalVariable, elements: list[Value]) -> None:
        type = ArrayType.get(array.value_type.subtypes[0], len(elements))
        if array.type is not self.module.pointer_to(type, array.address_space):
            old, array = array, self.module.add_global("", type, None, array.address_space)
            array.copy_properties_from(old)
            self.replace(old, array)
        array.value_type = type
        array.set_operands([ConstantAggregate.get(type, elements)])


def _mixes_debug_forms(module: Module) -> bool:
    """A release with debug records also reads calls to `llvm.dbg.*`, but not both in one file."""
    functions = module.functions if module.release.has_debug_records else []
    return any(function.name.startswith("llvm.dbg.") for function in functions) and any(
        each.debug_records for function in functions for each in function.instructions
    )
