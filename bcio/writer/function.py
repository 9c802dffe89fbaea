"""A function's block."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.constants import CompoundConstant
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.instructions import TERMINATORS, Instruction
from bcio.ir.metadata import DIArgList, Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.values import Value
from bcio.records.generated import blocks, metadata, tables
from bcio.records.generated import function as records
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.generated.keywords import FLAGS
from bcio.releases import Release
from bcio.writer import control_flow, instructions
from bcio.writer.abbreviations import enter
from bcio.writer.body import InstructionWriter
from bcio.writer.constants import write_constants
from bcio.writer.debug_records import direct_value_id, write_debug_record, write_location
from bcio.writer.metadata import MetadataWriter
from bcio.writer.output import Output
from bcio.writer.use_orders import write_use_orders

_FLAGS: Final = FLAGS
_ENCODERS: Final = {**instructions.ENCODERS, **control_flow.ENCODERS}


class FunctionWriter:
    def __init__(self, out: Output, metadata_writer: MetadataWriter) -> None:
        self.out = out
        self.ids = out.ids
        self.stream = out.stream
        self.metadata = metadata_writer
        self.instructions = InstructionWriter(out)
        self.encoders = {
            name: _ENCODERS.get(kind.form) or _ENCODERS[name]
            for name, kind in INSTRUCTIONS.items()
            if kind.has(out.release)
        }
        is_listed = out.ids.has_block_addresses and out.release.lists_block_address_users
        self.address_users = _block_address_users(out.ids.bodies) if is_listed else {}

    def write(self, function: Function, owner: int) -> None:
        ids, stream = self.ids, self.stream
        body = _instructions_of(function)
        constants = ids.open_function(function, body)
        first_id = int(ids.shared_count) + len(function.arguments) + len(constants)
        enter(self.out, blocks.FUNCTION)
        stream.record(records.DECLAREBLOCKS, records.encode_declareblocks(len(function._blocks)))
        write_constants(self.out, constants)
        local = self._local_metadata(body, first_id) if ids.has_local_metadata else []
        self.metadata.write_function_block(owner, local)
        self._write_instructions(body, first_id)
        if function in self.address_users:
            users = [ids.value_id(user) for user in self.address_users[function]]
            stream.record(records.BLOCKADDR_USERS, records.encode_blockaddr_users(users))
        self._write_names(function, body)
        self._write_attachments(function, body)
        write_use_orders(self.out, function._use_orders)
        stream.leave()

    def _local_metadata(self, body: list[Instruction], next_id: int) -> list[Metadata]:
        """The wrappers of local values, and after them the lists of arguments."""
        mentioned: list[Metadata] = []
        void = self.out.module.context.void
        for instruction in body:
            if instruction._type is not void:
                next_id += 1
            for operand in instruction._operands:
                if isinstance(operand, MetadataAsValue):
                    mentioned.append(operand.metadata)
            for record in instruction._debug_records:
                if direct_value_id(self.ids, record, next_id) < 0:
                    mentioned.extend(record.operands)
        lists = [each for each in mentioned if isinstance(each, DIArgList)]
        for each in lists:
            mentioned.extend(each.arguments)
        wrappers: list[Metadata] = [
            wrapper
            for wrapper in mentioned
            if isinstance(wrapper, ValueAsMetadata) and not wrapper._value._is_constant()
        ]
        return list(dict.fromkeys([*wrappers, *lists]))

    def _write_instructions(self, body: list[Instruction], first_id: int) -> None:
        writer, void = self.instructions, self.out.module.context.void
        writer.numbering.next_id = first_id
        last_location = None
        for instruction in body:
            encode = self.encoders.get(instruction._opcode)
            if encode is None:
                raise instruction.kind.refusal(writer.release, f"`{instruction._opcode}`")
            if instruction._flags and instruction._opcode not in _FLAGS:
                _check_own_flags(instruction, writer.release)
            encode(writer, instruction)
            if instruction._type is not void:
                writer.numbering.next_id += 1
            location = instruction._location
            if location is not None:
                if location is last_location:
                    self.stream.record(records.DEBUG_LOC_AGAIN, [])
                else:
                    write_location(writer, location, self.metadata)
                    last_location = location
            for record in instruction._debug_records:
                write_debug_record(writer, record)

    def _write_names(self, function: Function, body: list[Instruction]) -> None:
        values: list[Value] = [each for each in function.arguments if each._name]
        values += [each for each in body if each._name]
        labels = [block for block in function._blocks if block._name]
        if not values and not labels:
            return
        enter(self.out, blocks.VALUE_SYMTAB)
        for value in values:
            entry = tables.encode_vst_entry(self.ids.value_id(value), value._name)
            self.stream.record(tables.VST_ENTRY, entry)
        for block in labels:
            entry = tables.encode_vst_bbentry(self.ids.block_id(block), block._name)
            self.stream.record(tables.VST_BBENTRY, entry)
        self.stream.leave()

    def _write_attachments(self, function: Function, body: list[Instruction]) -> None:
        entries = (
            [self.metadata.attachment_pairs(function.attachments)] if function.attachments else []
        )
        for index, instruction in enumerate(body):
            if instruction._attachments:
                entries.append([index, *self.metadata.attachment_pairs(instruction._attachments)])
        if entries:
            enter(self.out, blocks.METADATA_ATTACHMENT)
            for entry in entries:
                self.stream.record(metadata.ATTACHMENT, entry)
            self.stream.leave()


def _check_own_flags(instruction: Instruction, release: Release) -> None:
    """Those that have operands to themselves, and are not bits of one."""
    opcode = instruction._opcode
    for flag in sorted(instruction._flags):
        word = INSTRUCTIONS[opcode].flags.by_name.get(flag)
        if word is None:
            raise IRError(f"`{opcode}` cannot have the flag `{flag}`")
        if not word.has(release):
            word.require(release, f"`{flag}` on `{opcode}`")


def _instructions_of(function: Function) -> list[Instruction]:
    """The file has no other mark of where a block ends than its one terminator."""
    found = []
    for block in function._blocks:
        instruction = block._first
        while instruction is not None and instruction._opcode not in TERMINATORS:
            found.append(instruction)
            instruction = instruction._next
        if instruction is None or instruction._next is not None:
            raise IRError(f"{block!r} must have one terminator, at its end")
        found.append(instruction)
    return found


def _block_address_users(bodies: list[Function]) -> dict[Function, dict[Function, None]]:
    """For each function, the others that use its blocks, which a lazy reader must load with it."""
    users: dict[Function, dict[Function, None]] = {}
    # The latest first, as in LLVM: the order of loading decides that of the uses.
    for function in reversed(bodies):
        pending = [each for instruction in function.instructions for each in instruction._operands]
        seen: set[Value] = set()
        for value in pending:
            if isinstance(value, BlockAddress):
                if value.function is not function:
                    users.setdefault(value.function, {})[function] = None
            elif isinstance(value, CompoundConstant) and value not in seen:
                seen.add(value)
                pending += value._operands
    return users
