"""Bringing the chosen definitions of one module, and all that they use, into the destination."""

from __future__ import annotations

from bcio.intrinsics.mangling import suffix_for
from bcio.intrinsics.table import find_intrinsic
from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.debug_info import DINode, new_node
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalObject, GlobalValue, GlobalVariable
from bcio.ir.linkage import STRUCTOR_LISTS, globals_in, globals_of
from bcio.ir.mapping import ValueMapper
from bcio.ir.metadata import MDNode, Metadata, ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.removal import cast_pointer, dead_address, declare_like, fold_pointer_casts
from bcio.ir.types import PointerType, StructType, Type
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.linker.debug_types import is_forward_declaration, key_of
from bcio.linker.destination import Destination, place_of
from bcio.linker.resolution import Agreement, Resolver
from bcio.linker.structs import StructMatcher
from bcio.support.strings import quote_name


class Mover(ValueMapper):
    """If it `consumes` the source, bodies are moved and not copied. Others are never decoded."""

    def __init__(
        self, destination: Destination, source: Module, consumes: bool, overrides: bool = False
    ) -> None:
        super().__init__(destination.module, copies_nodes=True)
        self.destination = destination
        self.source = source
        self.resolver = Resolver(destination, source, overrides)
        #: For each definition that is taken, the global that holds it now.
        self.taken: dict[GlobalValue, GlobalValue] = {}
        self._structs = StructMatcher(destination.structs, self.types, self._unfilled)
        self._undefined: list[tuple[GlobalValue, GlobalValue]] = []
        self._declared: list[tuple[GlobalObject, GlobalObject]] = []
        self._private_copies: dict[GlobalValue, GlobalValue] = {}
        # For a shared debug type that awaits its operands, the node that is to give them.
        self._type_sources: dict[MDNode, MDNode] = {}
        self._is_closed = False
        self._moves_bodies, self._keeps_gaps = consumes, True
        if consumes:
            source._release_uses()
        if not source.has_opaque_pointers:
            self._match_symbols()

    def run(self) -> None:
        """Move what the resolver has chosen. From then on, metadata brings in no more globals."""
        for loser in self.resolver.duplicates:
            self._keep_duplicate(loser)
        chosen, done = self.resolver.chosen, 0
        while done < len(chosen) or self._undefined or self._declared:
            if self._undefined:
                original, twin = self._undefined.pop()
                self._define(original, twin)
            elif self._declared:
                declaration, copy = self._declared.pop()
                copy.attachments = self._attachments(declaration.attachments)
            else:
                self.map_value(chosen[done])
                done += 1
        self._is_closed, self.resolver.pulls = True, ()
        place = place_of(self.source)
        for value in self.source.global_values:
            held = self.taken.get(value) or self._private_copies.get(value)
            if held is not None:
                self.destination.note_definition(held, place)
                # Variables keep their file's order. Functions come as needed, like llvm-link's.
                if isinstance(held, GlobalVariable):
                    self.destination.move_to_end(held)

    def finish(self) -> None:
        """Offer the structs that this module brought to those that follow."""
        self.destination.structs.enter(self._structs.defined)

    # Types

    def substitute_type(self, type: Type) -> Type | None:
        if isinstance(type, StructType) and not type.is_literal:
            return self._structs.counterpart(type)
        return None

    def _match_symbols(self) -> None:
        """Of several structs that would do, prefer those that spare a symbol its cast."""
        for value in self.source.global_values:
            old = self.resolver.counterpart(value)
            if old is not None:
                self._structs.match(value.type, old.type)
        self._fill_structs()

    # Globals

    def substitute_value(self, value: Value) -> Value | None:
        if isinstance(value, GlobalValue):
            wanted = self.map_type(value.type)
            assert isinstance(wanted, PointerType)
            return cast_pointer(self._global(value), wanted)
        if isinstance(value, BlockAddress) and not self.resolver.takes(value.function):
            name = quote_name(value.function.name)
            self.source.warn(f"the address of a block is void, since this @{name} is left out")
            return self.map_value(dead_address(value))
        return None

    def finish_constant(self, constant: Constant) -> Value:
        return fold_pointer_casts(constant)

    def _global(self, value: GlobalValue) -> GlobalValue:
        if isinstance(value, Function) and value.is_intrinsic and value.is_declaration:
            return self._intrinsic(value)
        old = self.resolver.counterpart(value)
        if not self.resolver.takes(value):
            return old or self._declare(value)
        if old is None:
            twin = self._new_global(value)
        elif old.linkage == "appending":
            twin = old
        else:
            twin = self._take_over(old, value)
        self.taken[value] = twin
        self._undefined.append((value, twin))
        return twin

    def _new_global(self, value: GlobalValue) -> GlobalValue:
        if value.has_local_linkage:
            return self.copy_declaration(value)
        twin = self.copy_declaration(value, "")
        self.destination.claim_name(twin, value.name)
        return twin

    def _take_over(self, old: GlobalValue, value: GlobalValue) -> GlobalValue:
        """Where it can, the old global takes on the definition, so that no user has to change."""
        agreement, twin = Agreement(old, value), old
        if type(old) is type(value) and old.type is self.map_type(value.type):
            self.destination.empty(old)
            self.destination.move_to_end(old)
            self.copy_properties(value, old)
        else:
            twin = self.copy_declaration(value, "")
            self.destination.replace(old, twin)
        agreement.apply(twin)
        return twin

    def _declare(self, value: GlobalValue) -> GlobalValue:
        twin = self._new_global(value)
        if isinstance(twin, (GlobalAlias, GlobalIFunc)):
            symbol, twin = twin, declare_like(self.module, twin)
            self.module._remove(symbol)
            twin.name = value.name
        elif isinstance(value, GlobalObject) and isinstance(twin, GlobalObject):
            if not value.is_declaration:
                twin.linkage = "external"
            if value.is_declaration or isinstance(value, GlobalVariable):
                self._declared.append((value, twin))
        return twin

    def _intrinsic(self, function: Function) -> GlobalValue:
        name = self._intrinsic_name(function)
        found = self.module.get_function(name)
        if found is not None and found.value_type is self.map_type(function.value_type):
            return found
        return self.copy_declaration(function, name)

    def _intrinsic_name(self, function: Function) -> str:
        """Its name may spell those of structs, which the link may have changed."""
        name, release = function.name, self.module.release
        parts = References(function.function_type).types
        if not any(isinstance(part, StructType) and part.name for part in parts):
            return name
        intrinsic = find_intrinsic(name, release)
        overloads = intrinsic and intrinsic.signature_in(release).match(function.function_type)
        if (
            not intrinsic
            or not overloads
            or name != intrinsic.name + suffix_for(overloads, release)
        ):
            return name
        return intrinsic.name + suffix_for([self.map_type(each) for each in overloads], release)

    # Definitions

    def _define(self, original: GlobalValue, twin: GlobalValue) -> None:
        if isinstance(original, GlobalVariable) and original.linkage == "appending":
            assert isinstance(twin, GlobalVariable)
            self._append(original, twin)
        elif isinstance(original, (GlobalAlias, GlobalIFunc)):
            self._define_indirect(original, twin)
        else:
            # A function's personality comes before all that its body needs.
            for operand in original.operands:
                self.map_value(operand)
            self.copy_contents(original, twin)
        if isinstance(original, GlobalObject) and isinstance(twin, GlobalObject):
            old, new = original.comdat, twin.comdat
            if old is not None and new is not None:
                new.selection = self.resolver.selections.get(old, old.selection)
        if isinstance(twin, Function) and twin.get_metadata("dbg") is not None:
            for instruction in twin.instructions:
                if isinstance(instruction, Call) and instruction.location is None:
                    self.destination.unlocated.append(instruction)

    def _append(self, original: GlobalVariable, array: GlobalVariable) -> None:
        if array.value_type.subtypes[:1] != self.map_type(original.value_type).subtypes[:1]:
            subject = f"the array @{quote_name(array.name)} is"
            raise self.resolver.clash(subject, array, "with other types of element")
        elements = self.destination.arrays.setdefault(array, [*_elements(array)])
        for entry in _elements(original):
            # What sets up a global runs only if this module's copy of the global is the one kept.
            keys = entry.operands[2:] if original.name in STRUCTOR_LISTS else ()
            if all(self.resolver.takes(each) for key in keys for each in globals_of(key)):
                elements.append(self.map_value(entry))

    def _define_indirect(self, original: GlobalValue, twin: GlobalValue) -> None:
        """An alias stands for this module's definition, even if another one got the symbol."""
        self.copy_contents(original, twin)
        outer, targets = self.values, globals_in(original)
        self.values = {each: self._own_definition(each) for each in targets}
        twin.set_operands([self.map_value(each) for each in original.operands])
        self.values = outer

    def _own_definition(self, value: GlobalValue) -> Value:
        symbol = self.map_value(value)
        if value.is_declaration or self.resolver.takes(value):
            return symbol
        twin = self._private_copies.get(value)
        if twin is None:
            twin = self._private_copies[value] = self.copy_declaration(value)
            twin.linkage, twin.visibility, twin.dll_storage = "internal", "default", ""
            self._undefined.append((value, twin))
            self.values[value] = symbol
        return twin

    def _keep_duplicate(self, loser: GlobalVariable) -> None:
        if loser.module is self.source:
            self._own_definition(loser)
            return
        copy = self.module.add_global("", loser.value_type, loser.initializer, loser.address_space)
        copy.copy_properties_from(loser)
        copy.linkage, copy.visibility, copy.dll_storage = "private", "default", ""
        copy.comdat = loser.comdat

    # Metadata

    def substitute_metadata(self, metadata: Metadata) -> Metadata | None:
        if isinstance(metadata, DINode) and not self.shares_node(metadata):
            key = key_of(metadata)
            return metadata if key is None else self._shared_type(key, metadata)
        if self._is_closed and isinstance(metadata, ValueAsMetadata):
            for value in globals_of(metadata.value):
                if value not in self.values and self.resolver.counterpart(value) is None:
                    return None
        return metadata

    def shares_node(self, node: MDNode) -> bool:
        return node in self.destination.debug_types.shared

    def _shared_type(self, key: object, node: DINode) -> DINode:
        """The first of its name, which a later definition completes if it was only declared."""
        types = self.destination.debug_types
        shared = types.by_key.get(key)
        if shared is None:
            shared = types.by_key[key] = new_node(self.context, node._kind, (), node._scalars, True)
            types.shared.add(shared)
        elif is_forward_declaration(shared) and not is_forward_declaration(node):
            shared._forget()
            shared._scalars, shared._is_distinct = node._scalars, True
        else:
            return shared
        self._type_sources[shared] = node
        self._unfinished.append((node, shared))
        return shared

    def _finish(self, old: MDNode, new: MDNode) -> None:
        if self._type_sources.get(new, old) is old:
            super()._finish(old, new)

    def _uniqued(self, node: MDNode) -> MDNode:
        made = super()._uniqued(node)
        return self.destination.debug_types.first_like(made) if isinstance(made, DINode) else made


def _elements(array: GlobalVariable) -> list[Constant]:
    return [] if array.initializer is None else array.initializer.elements
