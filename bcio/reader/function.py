"""A function's block."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.bitstream.cursor import BLOCK, END, Cursor
from bcio.errors import BcioError, FormatError
from bcio.ir.blocks import BasicBlock
from bcio.ir.debug_info import DILocation
from bcio.ir.functions import Function
from bcio.ir.instructions import TERMINATORS, Instruction
from bcio.ir.metadata import Attachments, MDNode, find_attachment
from bcio.ir.use_orders import UseOrders, module_orders
from bcio.ir.values import Value
from bcio.reader import control_flow, debug_records, instructions
from bcio.reader.body import Body
from bcio.reader.constants import finish_constants, read_constants
from bcio.reader.instructions import InstructionReader
from bcio.reader.metadata import MetadataReader, read_attachments
from bcio.reader.newer import watching_for_operands
from bcio.reader.places import block_name, located, located_at, unknown_record
from bcio.reader.state import ModuleState
from bcio.reader.use_orders import read_use_orders
from bcio.records.generated import blocks, metadata, tables
from bcio.records.generated import function as records


def _by_code(readers: dict[int, InstructionReader]) -> list[InstructionReader | None]:
    return [readers.get(code) for code in range(max(readers) + 1)]


_ALL: Final = {**instructions.READERS, **control_flow.READERS}
_READERS: Final = _by_code(_ALL)
_WATCHFUL_READERS: Final = _by_code(watching_for_operands(_ALL))


class _Waiting:
    """An instruction with an operand that was not defined yet, and where its record is."""

    def __init__(self, instruction: Instruction, cursor: Cursor) -> None:
        self.instruction = instruction
        self.code = cursor.code
        self.position = cursor.start


class _FunctionReader:
    def __init__(self, state: ModuleState, function: Function, cursor: Cursor) -> None:
        self.state = state
        self.function = function
        self.cursor = cursor
        self.first_local = len(state.values)
        self.arguments = function._new_arguments()
        state.values += self.arguments
        self.body = Body(state, function)
        self.metadata = MetadataReader(state)
        self.instructions: list[Instruction] = []
        self.waiting: list[_Waiting] = []
        self.attachments: Attachments = ()
        self.use_orders: UseOrders | None = None
        self.block_index = 0
        self.location: DILocation | None = None

    def read(self) -> None:
        cursor, body = self.cursor, self.body
        readers = _WATCHFUL_READERS if self.state.is_newer else _READERS
        cursor.enter()
        while (code := cursor.advance()) != END:
            read_instruction = readers[code] if 0 <= code < len(readers) else None
            if read_instruction is not None:
                instruction = read_instruction(body, cursor.operands)
                if body.prelude is not None:
                    self.place(body.prelude)
                    body.prelude = None
                self.add(instruction)
            elif code == records.DEBUG_LOC:
                self.location = debug_records.read_location(body, cursor.operands)
                self.last()._location = self.location
            elif code == records.DEBUG_LOC_AGAIN:
                self.last()._location = self.location
            elif code == BLOCK:
                self.nested_block()
                body.ids.next_id = len(body.values)
            else:
                self.other_record(code, cursor.operands)
        self.finish()

    def other_record(self, code: int, ops: list[int]) -> None:
        if code in debug_records.KINDS:
            record = debug_records.read_debug_record(self.body, code, ops)
            self.last()._debug_records += (record,)
        elif code == records.DECLAREBLOCKS:
            self.declare_blocks(records.decode_declareblocks(ops))
        elif code == records.OPERAND_BUNDLE:
            control_flow.read_bundle(self.body, ops)
        elif code != records.BLOCKADDR_USERS:
            raise unknown_record()

    def declare_blocks(self, count: int) -> None:
        # Each block needs a terminator, and each record at least two bits.
        if self.body.blocks or not 0 < count <= (self.cursor.scope_end - self.cursor.position) // 2:
            raise FormatError(f"the function cannot have {count} blocks")
        promised = self.state.promised_blocks.get(self.function, {})
        if promised and max(promised) >= count:
            raise FormatError(f"a block address refers to block {max(promised)} of {count}")
        made = [BasicBlock(self.state.context) for _ in range(count)]
        for index, block in promised.items():
            # An earlier attempt that failed may have left instructions in it.
            block._first = block._last = None
            made[index] = block
        self.body.blocks = self.state.bodies[self.function] = made

    def last(self) -> Instruction:
        if not self.instructions:
            raise FormatError("there is no instruction for it to belong to")
        return self.instructions[-1]

    def place(self, instruction: Instruction) -> None:
        body = self.body
        if self.block_index >= len(body.blocks):
            raise FormatError("the instruction comes after the end of the last block")
        body.blocks[self.block_index]._append_unregistered(instruction)
        if body.used_placeholder:
            self.waiting.append(_Waiting(instruction, self.cursor))
            body.used_placeholder = False

    def add(self, instruction: Instruction) -> None:
        body = self.body
        if body.bundles:
            raise FormatError("an operand bundle comes before an instruction that is not a call")
        self.place(instruction)
        self.instructions.append(instruction)
        if instruction._type is not body.context.void:
            body.values.append(instruction)
            body.ids.next_id += 1
        if instruction._opcode in TERMINATORS:
            self.block_index += 1

    def finish(self) -> None:
        body = self.body
        if self.block_index != len(body.blocks) or not body.blocks:
            raise FormatError(
                f"the function ends after {self.block_index} of {len(body.blocks)} blocks"
            )
        for entry in self.waiting:
            operands = entry.instruction._operands
            try:
                entry.instruction._operands = tuple([body.resolve(each) for each in operands])
            except BcioError as error:
                raise located(error, blocks.FUNCTION, entry.code, entry.position) from None
        for wrapper in self.metadata.unbound:
            wrapper._bind(body.resolve(wrapper.value))
        self.function._attachments += self.attachments
        self.function._use_orders = self.use_orders
        self.function._set_body(self.arguments, body.blocks)

    # Nested blocks

    def nested_block(self) -> None:
        cursor, state = self.cursor, self.state
        block_id = cursor.block_id
        if block_id == blocks.CONSTANTS:
            first = len(state.values)
            read_constants(state, cursor)
            finish_constants(state, first)
        elif block_id == blocks.METADATA:
            self.metadata.read(cursor)
            self.metadata.finish()
        elif block_id == blocks.METADATA_ATTACHMENT:
            self.read_attachments()
        elif block_id == blocks.USELIST:
            module_orders(state.module)
            self.use_orders = self.use_orders or {}
            read_use_orders(cursor, state.values, self.body.blocks, self.use_orders)
        elif block_id == blocks.VALUE_SYMTAB and not state.context.discard_value_names:
            self.read_names()
        else:
            if block_id not in (blocks.VALUE_SYMTAB, blocks.BLOCKINFO):
                state.note_unknown(f"{block_name(block_id)} in a function")
            cursor.skip()

    def read_names(self) -> None:
        cursor, values = self.cursor, self.body.values
        cursor.enter()
        while (code := cursor.next_record()) != END:
            entry = tables.VstEntry(cursor.operands)
            named: Value
            if code == tables.VST_BBENTRY:
                named = self.body.block(entry.value)
            elif code != tables.VST_ENTRY:
                raise unknown_record()
            elif self.first_local <= entry.value < len(values):
                named = values[entry.value]
            else:
                raise FormatError(f"value {entry.value} is not local to the function")
            if not named._is_constant():
                named._name = entry.name

    def read_attachments(self) -> None:
        cursor = self.cursor
        cursor.enter()
        while (code := cursor.next_record()) != END:
            if code != metadata.ATTACHMENT:
                raise unknown_record()
            ops = metadata.decode_attachment(cursor.operands)
            if len(ops) % 2 == 0:
                self.attachments += read_attachments(self.state, ops, 0)
            elif ops[0] < len(self.instructions):
                self.attach(self.instructions[ops[0]], ops)
            else:
                raise FormatError(f"refers to instruction {ops[0]} of {len(self.instructions)}")

    def attach(self, instruction: Instruction, ops: list[int]) -> None:
        for at in range(1, len(ops), 2):
            kind, node = self.state.kind(ops[at]), self.state.any_metadata(ops[at + 1])
            # LLVM 3.5 could attach a local value, which every later release leaves out.
            if not isinstance(node, MDNode):
                self.state.warn("dropping an attachment that is not a node, as LLVM does")
            elif kind == "dbg" or find_attachment(instruction._attachments, kind) is not None:
                instruction.set_metadata(kind, node)
            else:
                instruction._attachments += ((kind, node),)


def read_function(state: ModuleState, function: Function, start: Cursor) -> None:
    """Give `function` its body. If that fails, it stays as it was."""
    cursor = start.fork()
    value_count, metadata_count = len(state.values), len(state.metadata)
    try:
        _FunctionReader(state, function, cursor).read()
    except BcioError as error:
        if cursor.current_block < 0:
            raise located(error, blocks.FUNCTION, END, cursor.start) from None
        raise located_at(error, cursor) from None
    finally:
        del state.values[value_count:]
        del state.metadata[metadata_count:]
