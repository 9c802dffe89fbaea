"""The use lists that LLVM builds as it reads a module, from bitcode or from text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Final

from bcio.ir.calls import Call
from bcio.ir.constants import CompoundConstant, Constant, ConstantExpr, InlineAsm
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue, GlobalVariable
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import DIArgList, Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.use_orders import UseOrders, operand_filler
from bcio.ir.values import User, Value
from bcio.releases.generated import spans
from bcio.writer.enumerator import Enumerator
from bcio.writer.metadata_order import MODULE

#: A user, and the index of its operand.
Use = tuple[User, int]
#: Where orders stand: at the end of a function, or with None among the globals.
Place = Function | None

_FUNCTION_OPERANDS: Final = ("personality", "prefix", "prologue")
#: Where a record has its operands in another order than the text.
_RECORD_ORDERS: Final = {"store": (1, 0), "select": (1, 2, 0)}


class Replay:
    """What reading has done so far. A subclass says in which order things are read."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.release = module.release
        #: The uses of each value, oldest first. LLVM lists them the other way round.
        self.uses: dict[Value, list[Use]] = {}
        #: The values that exist, in the order in which they came to.
        self.made: dict[Value, None] = {}
        #: Where each value last gained a use.
        self.last_used: dict[Value, Place] = {}
        self.place: Place = None
        self._finished: set[Value] = set()
        self._lists_plain = spans.USE_LISTS_OF_PLAIN_CONSTANTS.has(self.release)

    def steps(self) -> Iterator[Place]:
        """Read the module, with a pause at each place where orders are applied."""
        raise NotImplementedError

    def apply(self, orders: Mapping[Place, UseOrders | None]) -> dict[Value, list[Use]]:
        """Read the module with these orders, and give the lists that result."""
        for place in self.steps():
            for value, order in (orders.get(place) or {}).items():
                uses = self.uses.get(value, [])
                if len(uses) == len(order):
                    ranks = dict(zip(reversed(uses), order, strict=True))
                    uses[:] = sorted(ranks, key=ranks.__getitem__, reverse=True)
        return self.uses

    def order_for(self, value: Value, wanted: dict[Value, list[Use]]) -> list[int] | None:
        """The order that turns the value's list into the wanted one; None if it is that already."""
        uses = self.uses.get(value, [])
        if len(uses) < 2:
            return None
        ranks = {use: rank for rank, use in enumerate(reversed(wanted.get(value, [])))}
        # A use that only this form has, such as by a constant in metadata, counts as the newest.
        keys = [ranks.get(use, -1) for use in reversed(uses)]
        if keys == sorted(keys):
            return None
        order = [0] * len(keys)
        for place, index in enumerate(sorted(range(len(keys)), key=keys.__getitem__)):
            order[index] = place
        return order

    def operands_of(self, user: User) -> tuple[Value, ...]:
        """What LLVM counts as its operands."""
        operands = user._operands
        if isinstance(user, BlockAddress):
            function = operands if spans.BLOCK_ADDRESSES_USE_FUNCTIONS.has(self.release) else ()
            uses_block = spans.BLOCK_ADDRESSES_USE_BLOCKS.has(self.release)
            return (*function, user.block) if uses_block else function
        if isinstance(user, Function) and operands:
            filler = operand_filler(self.module)
            return tuple([user._operand_for(role) or filler for role in _FUNCTION_OPERANDS])
        if isinstance(user, (Instruction, ConstantExpr)) and user.opcode == "shufflevector":
            return operands if spans.SHUFFLE_MASKS_AS_OPERANDS.has(self.release) else operands[:2]
        return operands

    def make_constant(self, value: Value) -> None:
        """Make a constant, after its parts, unless it is a global or exists already."""
        if value in self.made or not isinstance(value, Constant) or isinstance(value, GlobalValue):
            return
        for part in self.operands_of(value):
            self.make_constant(part)
        self.made[value] = None
        self.add_uses(value)

    def add_uses(self, user: User) -> None:
        for index, operand in enumerate(self.operands_of(user)):
            if self._has_list(operand):
                self.uses.setdefault(operand, []).append((user, index))
                self.last_used[operand] = self.place

    def define(self, value: Value) -> None:
        """Earlier uses were those of a placeholder, and moving them over turns them round."""
        self.made[value] = None
        self.uses.get(value, []).reverse()

    def finish(self, function: Function) -> None:
        self._finished.update(function._blocks)

    def _has_list(self, value: Value) -> bool:
        if not isinstance(value, Constant):
            # The address of a block may be taken too late for any order to place it.
            return not isinstance(value, MetadataAsValue) and value not in self._finished
        return self._lists_plain or isinstance(value, (GlobalValue, CompoundConstant, InlineAsm))


class BitcodeReplay(Replay):
    """Reads the file that the writer would make."""

    def steps(self) -> Iterator[Place]:
        module, ids = self.module, Enumerator(self.module)
        is_eager = spans.EAGER_CONSTANTS.has(self.release)
        # With no block of constants, the globals get their operands only before the first body.
        self.place = None if ids.constants or not ids.bodies else ids.bodies[0]
        for constant in ids.constants if is_eager else ():
            self.make_constant(constant)
        # Each kind of global waits on a stack for its operands.
        for kind in (module._variables, [*module._aliases, *module._ifuncs], module._functions):
            for value in reversed(list(kind)):
                for operand in self.operands_of(value):
                    self.make_constant(operand)
                self.add_uses(value)
        self._metadata(ids.metadata.owned_by(MODULE))
        if ids.constants:
            yield None
        for owner, function in enumerate(ids.bodies, MODULE + 1):
            self.place = function
            body = function.instructions
            for constant in ids.open_function(function, body) if is_eager else ():
                self.make_constant(constant)
            self._metadata(ids.metadata.owned_by(owner))
            for instruction in body:
                for operand in _in_record_order(instruction):
                    self.make_constant(operand)
                self.add_uses(instruction)
                self.define(instruction)
            yield function
            self.finish(function)

    def _metadata(self, block: list[Metadata]) -> None:
        for constant in _values_in(block):
            self.make_constant(constant)


class TextReplay(Replay):
    """Reads the text that the printer would make."""

    def steps(self) -> Iterator[Place]:
        module = self.module
        is_last = spans.USE_ORDERS_AFTER_FUNCTIONS.has(self.release)
        for value in [*module._variables, *module._aliases, *module._ifuncs]:
            self._global(value)
        if not is_last:
            yield None
        for function in module._functions:
            self._global(function)
            if function._blocks:
                self._body(function)
                yield function
                self.finish(function)
        if is_last:
            yield None

    def _global(self, value: GlobalValue) -> None:
        for operand in self.operands_of(value):
            self.make_constant(operand)
        self.add_uses(value)
        # In the older parsers, a placeholder became the variable or function itself.
        is_older = not spans.USE_ORDERS_AFTER_FUNCTIONS.has(self.release)
        if is_older and isinstance(value, (GlobalVariable, Function)):
            self.made[value] = None
        else:
            self.define(value)

    def _body(self, function: Function) -> None:
        self.made.update(dict.fromkeys(function.arguments))
        for block in function._blocks:
            self.made[block] = None
            if block._address is not None:
                self.uses.get(block._address, []).reverse()
            for instruction in block.instructions:
                for record in instruction._debug_records:
                    for constant in _values_in(list(record.operands)):
                        self.make_constant(constant)
                for operand in self.operands_of(instruction):
                    held = operand.metadata if isinstance(operand, MetadataAsValue) else None
                    for value in [operand] if held is None else _values_in([held]):
                        self.make_constant(value)
                self.add_uses(instruction)
                self.define(instruction)


def _in_record_order(instruction: Instruction) -> list[Value]:
    operands = instruction._operands
    if isinstance(instruction, Call):
        count = instruction._argument_count
        return [*operands[count:], *operands[:count]]
    return [operands[at] for at in _RECORD_ORDERS.get(instruction._opcode, range(len(operands)))]


def _values_in(items: list[Metadata]) -> list[Value]:
    wrappers = [
        wrapper
        for item in items
        for wrapper in (item.arguments if isinstance(item, DIArgList) else [item])
    ]
    return [each._value for each in wrappers if isinstance(each, ValueAsMetadata)]
