"""The value mapper: its instructions, bodies and globals. Its base classes map the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from mypy_extensions import mypyc_attr

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalAlias, GlobalObject, GlobalValue, GlobalVariable
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess, Phi
from bcio.ir.map_values import OperandMapper
from bcio.ir.metadata import Attachments, MDNode, MetadataAsValue
from bcio.ir.types import FunctionType
from bcio.ir.use_orders import local_orders, mapped_orders
from bcio.ir.values import Value

__all__ = ["ValueMapper"]


@mypyc_attr(allow_interpreted_subclasses=True)
class ValueMapper(OperandMapper):
    """Rewrites or copies IR through a map, within `module` or into it from any other.

    Enter pairs in `values`, `types` and `metadata`, or override the `substitute_` methods. `map_`
    methods give a thing's counterpart, `remap_` methods change things in place, and `copy_` methods
    make new ones. Whether the mapped parts fit together is for the verifier to say.
    """

    # In place

    def remap_instruction(self, instruction: Instruction) -> None:
        """Map all that an instruction refers to."""
        instruction.mutate_type(self.map_type(instruction._type))
        instruction._set_operands([self.map_value(each) for each in instruction.operands])
        if isinstance(instruction, Phi):
            self._remap_incoming(instruction)
        self._remap_fields(instruction)

    def remap_global(self, value: GlobalValue) -> None:
        """Map all that a global refers to: its operands, its metadata and its body."""
        value._set_operands([self.map_value(each) for each in value.operands])
        if isinstance(value, GlobalObject):
            value.attachments = self._attachments(value.attachments)
        if isinstance(value, Function):
            value.attributes = self.map_attributes(value.attributes)
            for argument in value.arguments:
                argument.mutate_type(self.map_type(argument._type))
            for instruction in value.instructions:
                self.remap_instruction(instruction)

    def remap_module(self) -> None:
        """Map the whole module. Until the end, overrides see distinct nodes as they were."""
        values = self.module.global_values
        for value in values:
            if isinstance(value, Function):
                # They are made on first use, which must be from the type as it was.
                _ = value.arguments
            value.mutate_type(self.map_type(value._type))
            value.value_type = self.map_type(value.value_type)
        self._remap_all(self.remap_global)

    def remap_metadata(self) -> None:
        """Like `remap_module`, but it maps only the metadata, and the values that it holds."""
        self._remap_all(self._remap_metadata_of)

    def map_nodes(self, nodes: Iterable[MDNode]) -> list[MDNode]:
        """The nodes that stand for those of a list such as named metadata."""
        mapped = [self.map_metadata(node) for node in nodes]
        return [node for node in mapped if isinstance(node, MDNode)]

    # Copies

    def copy_declaration(self, original: GlobalValue, name: str | None = None) -> GlobalValue:
        """A new global with the properties of `original`, for which it stands from now on.

        It has no body, operands, metadata or comdat until `copy_contents`.
        """
        module, type = self.module, self.map_type(original.value_type)
        name, space = original._name if name is None else name, original.address_space
        twin: GlobalValue
        if isinstance(original, Function):
            twin = module.add_function(name, self._signature(original.function_type), space)
        elif isinstance(original, GlobalVariable):
            twin = module.add_global(name, type, None, space)
        elif isinstance(original, GlobalAlias):
            twin = module.add_alias(name, type, None, space)
        else:
            twin = module.add_ifunc(name, type, None, space)
        twin.mutate_type(self.map_type(original._type))
        self.copy_properties(original, twin)
        self.values[original] = twin
        return twin

    def copy_properties(self, original: GlobalValue, twin: GlobalValue) -> None:
        """Give a global the linkage and so on of `original`, and its mapped type and attributes."""
        twin.value_type = self.map_type(original.value_type)
        twin.copy_properties_from(original)
        if isinstance(original, Function) and isinstance(twin, Function):
            twin.attributes = self.map_attributes(original.attributes)
        elif isinstance(original, GlobalVariable) and isinstance(twin, GlobalVariable):
            twin.attributes = self.map_attribute_set(original.attributes)

    def copy_contents(self, original: GlobalValue, twin: GlobalValue) -> None:
        """Give a declaration the mapped operands, body, metadata and comdat of `original`."""
        if isinstance(original, Function) and isinstance(twin, Function):
            if not twin.is_declaration:
                raise IRError(f"{twin!r} has a body already")
            if self._moves_bodies:
                self._move_body(original, twin)
            else:
                self._copy_body(original, twin)
            twin._roles = original._roles
        twin._set_operands([self.map_value(each) for each in original.operands])
        if isinstance(original, GlobalObject) and isinstance(twin, GlobalObject):
            twin.attachments = self._attachments(original.attachments)
            comdat = original.comdat
            if comdat is not None and original._parent is not self.module:
                is_new = comdat.name not in self.module.comdats
                twin.comdat = own = self.module.get_comdat(comdat.name)
                own.selection = comdat.selection if is_new else own.selection

    def copy_blocks(
        self, blocks: Iterable[BasicBlock], function: Function, after: BasicBlock | None = None
    ) -> list[BasicBlock]:
        """Copy blocks to the end of `function`, or `after` one of its own, and give the copies.

        They and their instructions stand for the originals from now on. Whatever else they use
        must be mapped, or be available in `function`.
        """
        if function._parent is not self.module:
            raise IRError(f"{function!r} is not in {self.module!r}")
        if after is not None and after._parent is not function:
            raise IRError(f"{after!r} is not in {function!r}")
        copies = [self._copy_block(block, function) for block in blocks]
        for copy in copies:
            for instruction in copy.instructions:
                self.remap_instruction(instruction)
            copy._loose_records = self._records(copy._loose_records)
        function._insert_blocks(copies, after)
        return copies

    def _copy_body(self, original: Function, twin: Function) -> None:
        for old, new in zip(original.arguments, twin.arguments, strict=False):
            if self.values.setdefault(old, new) is new:
                new._name = "" if self.context.discard_value_names else old._name
        self.copy_blocks(original.blocks, twin)
        twin._use_orders = mapped_orders(original._use_orders, self.values)

    def _move_body(self, original: Function, twin: Function) -> None:
        """The original's module must track no uses, and is of no further use."""
        arguments, blocks = original.arguments, list(original.blocks)
        instructions = original.instructions
        twin._set_body(arguments, blocks)
        twin._use_orders = local_orders(original._use_orders)
        # Metadata finds a value's context by its type, and may name one that comes later.
        for argument in arguments:
            argument.function, argument._type = twin, self.map_type(argument._type)
        for block in blocks:
            block._type = self.context.label
        for instruction in instructions:
            instruction._type = self.map_type(instruction._type)
        for instruction in instructions:
            instruction._operands = self._moved_operands(instruction._operands)
            self._remap_fields(instruction)

    def _moved_operands(self, operands: tuple[Value, ...]) -> tuple[Value, ...]:
        moved: list[Value] | None = None
        for index, operand in enumerate(operands):
            if isinstance(operand, (Constant, MetadataAsValue)):
                if moved is None:
                    moved = list(operands)
                moved[index] = self.map_value(operand)
        return operands if moved is None else tuple(moved)

    def _remap_fields(self, instruction: Instruction) -> None:
        if isinstance(instruction, Call):
            instruction.function_type = self._signature(instruction._function_type)
            instruction.attributes = self.map_attributes(instruction._attributes)
            for tag, _ in instruction._bundle_sizes:
                self.context.bundle_tags.id_of(tag)
        elif isinstance(instruction, GetElementPtr):
            instruction.source_type = self.map_type(instruction._source_type)
        elif isinstance(instruction, Alloca):
            instruction.allocated_type = self.map_type(instruction._allocated_type)
        elif isinstance(instruction, MemoryAccess) and instruction._sync_scope:
            self.context.sync_scopes.id_of(instruction._sync_scope)
        self._remap_attached(instruction)

    def _remap_all(self, remap: Callable[[GlobalValue], None]) -> None:
        self._defers_nodes = True
        try:
            for nodes in self.module.named_metadata.values():
                nodes[:] = self.map_nodes(nodes)
            for value in self.module.global_values:
                remap(value)
        finally:
            self._defers_nodes = False
        self._finish_nodes()

    def _remap_metadata_of(self, value: GlobalValue) -> None:
        if isinstance(value, GlobalObject):
            value.attachments = self._attachments(value.attachments)
        if isinstance(value, Function):
            for instruction in value.instructions:
                self._remap_attached(instruction)
                if isinstance(instruction, Call):
                    self._remap_metadata_operands(instruction)

    def _remap_metadata_operands(self, call: Call) -> None:
        if any(isinstance(each, MetadataAsValue) for each in call._operands):
            call._set_operands(
                [self._wrapper(v) if isinstance(v, MetadataAsValue) else v for v in call._operands]
            )

    def _remap_attached(self, instruction: Instruction) -> None:
        if instruction._location is not None:
            location = self.map_metadata(instruction._location)
            instruction.location = location if isinstance(location, DILocation) else None
        if instruction._attachments:
            instruction.attachments = self._attachments(instruction._attachments)
        if instruction._debug_records:
            instruction.debug_records = self._records(instruction._debug_records)

    def _copy_block(self, block: BasicBlock, function: Function) -> BasicBlock:
        keeps_names = not self.context.discard_value_names
        new = self._block_for(block)
        if new._parent is not None:
            new = self.values[block] = BasicBlock(self.context)
        new._name = block._name if keeps_names else ""
        new._loose_records = _copied(block._loose_records)
        if block._address is not None:
            self.values[block._address] = BlockAddress._of(function, new)
        for instruction in block.instructions:
            copy = self.values[instruction] = instruction.clone()
            copy._name = instruction._name if keeps_names else ""
            copy._debug_records = _copied(instruction._debug_records)
            new._append_unregistered(copy)
        return new

    def _remap_incoming(self, phi: Phi) -> None:
        mapped = [self.map_value(block) for block in phi.incoming_blocks]
        blocks = tuple([block for block in mapped if isinstance(block, BasicBlock)])
        if len(blocks) != len(mapped):
            raise IRError(f"only a block can stand for a block of {phi!r}")
        phi._blocks = phi._changed(phi._blocks, blocks)

    def _signature(self, type: FunctionType) -> FunctionType:
        mapped = self.map_type(type)
        if not isinstance(mapped, FunctionType):
            raise IRError(f"{mapped} cannot stand for the function type {type}")
        return mapped

    def _attachments(self, attachments: Attachments) -> Attachments:
        pairs: list[tuple[str, MDNode]] = []
        for kind, old in attachments:
            node = self.map_metadata(old)
            if isinstance(node, MDNode):
                self.context.metadata_kinds.id_of(kind)
                pairs.append((kind, node))
        return tuple(pairs)

    def _records(self, records: tuple[DebugRecord, ...]) -> tuple[DebugRecord, ...]:
        """One whose location is gone goes too."""
        made = []
        for record in records:
            operands = tuple([self._required(each) for each in record.operands])
            location = self.map_metadata(record.location)
            if location is record.location and operands == record.operands:
                made.append(record)
            elif isinstance(location, MDNode):
                made.append(DebugRecord(record.kind, operands, location))
        return tuple(made)


def _copied(records: tuple[DebugRecord, ...]) -> tuple[DebugRecord, ...]:
    """A record can be edited, so a copy of its instruction must not share it."""
    return tuple([DebugRecord(each.kind, each.operands, each.location) for each in records])
