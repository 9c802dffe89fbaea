"""Functions, their arguments, and the addresses of their blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Final, TypeVar, cast

from bcio.errors import IRError
from bcio.ir import services
from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.block_order import BlockOrder
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import CompoundConstant, Constant, ConstantExpr, final_users
from bcio.ir.debug_info import DINode
from bcio.ir.drafts import LONG
from bcio.ir.globals import GlobalObject, GlobalValue
from bcio.ir.graphs import Graph
from bcio.ir.instructions import Instruction, Phi, check_local_name, rename_local
from bcio.ir.metadata import MDNode, ValueAsMetadata
from bcio.ir.snapshots import Snapshot
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.ir.use_orders import UseOrders
from bcio.ir.values import User, Value, not_found

if TYPE_CHECKING:
    from bcio.ir.calls import Call

__all__ = ["Argument", "BlockAddress", "Function"]

POINTER_CASTS: Final = ("bitcast", "addrspacecast")

_Analysis = TypeVar("_Analysis")


class Argument(Value):
    """A parameter of a function, as a value in its body."""

    def __init__(self, type: Type, function: Function, index: int) -> None:
        super().__init__(type)
        self.function = function
        self.index = index

    @property
    def attributes(self) -> AttributeSet:
        """Those of its parameter. Change them through the function's `attributes`."""
        return self.function.attributes.parameter(self.index)

    def _function(self) -> Function | None:
        return self.function

    def _find_users(self) -> None:
        self.function._track_uses()

    def _rename(self, name: str) -> None:
        rename_local(self, name)


class Function(GlobalObject):
    """A function. Make one with `Module.add_function`. Its body is decoded on first use.

    Its operands are its personality, prefix and prologue, as far as it has them.
    """

    def __init__(self, type: PointerType, function_type: FunctionType) -> None:
        super().__init__(type, function_type)
        self._attributes: AttributeList = type.context.empty_attribute_list
        self._calling_convention: str = "ccc"
        self._gc = ""
        self._preferred_alignment: int = 0
        self._roles: tuple[str, ...] = ()
        self._arguments: tuple[Argument, ...] | None = None
        self._order = BlockOrder()
        # Fills in the body from the file.
        self._loader: Callable[[], None] | None = None
        self._tracks_uses = False
        self._use_orders: UseOrders | None = None
        self._names: dict[str, Value] | None = None
        self._last_suffix = 0
        self._analyses: dict[object, object] | None = None
        self._edits_when_analysed = 0
        self._edits_when_settled = 0

    @property
    def attributes(self) -> AttributeList:
        """Its own attributes, and those of its result and parameters."""
        return self._attributes

    @attributes.setter
    def attributes(self, attributes: AttributeList) -> None:
        self._attributes = self._changed(self._attributes, attributes)

    @property
    def calling_convention(self) -> str:
        """A keyword such as "fastcc", or "cc" and a number."""
        return self._calling_convention

    @calling_convention.setter
    def calling_convention(self, convention: str) -> None:
        self._calling_convention = self._changed(self._calling_convention, convention)

    @property
    def preferred_alignment(self) -> int:
        """Its `prefalign` in bytes, which a code generator may ignore; 0 if none is stated."""
        return self._preferred_alignment

    @preferred_alignment.setter
    def preferred_alignment(self, alignment: int) -> None:
        self._preferred_alignment = self._changed(self._preferred_alignment, alignment)

    @property
    def function_type(self) -> FunctionType:
        """Its signature. `change_signature` gives it another."""
        assert isinstance(self.value_type, FunctionType)
        return self.value_type

    @property
    def is_declaration(self) -> bool:
        """Whether it has no body. Asking decodes nothing."""
        return self._loader is None and self._order.first is None

    @property
    def is_intrinsic(self) -> bool:
        """Whether its name begins with "llvm."."""
        return self._name.startswith("llvm.")

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """Its parameters, as the values that the body uses."""
        self._load_body()
        if self._arguments is None:
            self._arguments = self._new_arguments()
        return self._arguments

    @property
    def blocks(self) -> tuple[BasicBlock, ...]:
        """A snapshot, so the function may be edited while you go through it."""
        self._load_body()
        # Reading a callee that is being inlined must not undo the caller's drafts each time.
        if self._edits != self._edits_when_settled:
            self._edits_when_settled = self._edits
            self._settle()
        return self._blocks

    @property
    def entry_block(self) -> BasicBlock:
        """The first block. A declaration raises `IRError`."""
        self._load_body()
        entry = self._order.first
        if entry is None:
            raise IRError(f"{self!r} has no body")
        return entry

    @property
    def instructions(self) -> list[Instruction]:
        """A snapshot of the instructions of all the blocks."""
        found = []
        for block in self.blocks:
            instruction = block._first
            while instruction is not None:
                found.append(instruction)
                instruction = instruction._next
        return Snapshot(found)

    @property
    def callers(self) -> list[Call]:
        """A snapshot of the calls in the module whose `called_function` this is."""
        from bcio.ir.calls import Call

        found: dict[Call, None] = {}
        pending: list[Value] = [self]
        while pending:
            for user in pending.pop().users:
                if isinstance(user, Call):
                    if user._block is not None and user.called_function is self:
                        found[user] = None
                elif isinstance(user, (ConstantExpr, Instruction)) and user.opcode in POINTER_CASTS:
                    pending.append(user)
        return Snapshot(found)

    @property
    def subprogram(self) -> DINode | None:
        """The function's `DISubprogram`, if it has debug info."""
        attached = self.get_metadata("dbg")
        if isinstance(attached, DINode):
            return attached
        # In LLVM 3.7 it is the subprogram that names the function.
        for _, subprograms in self._listed_subprograms():
            for node in subprograms._operands:
                named = (
                    node["function"] if isinstance(node, DINode) and "function" in node else None
                )
                if (
                    isinstance(node, DINode)
                    and isinstance(named, ValueAsMetadata)
                    and named.value is self
                ):
                    return node
        return None

    @property
    def gc(self) -> str:
        """The name of the garbage collector, or empty."""
        return self._gc

    @gc.setter
    def gc(self, name: str) -> None:
        if name:
            self.context.gc_names.id_of(name)
        self._gc = self._changed(self._gc, name)

    @property
    def personality(self) -> Constant | None:
        """The routine that interprets its exception pads, if it has one."""
        return self._operand_for("personality")

    @personality.setter
    def personality(self, value: Constant | None) -> None:
        self._set_operand_for("personality", value)

    @property
    def prefix(self) -> Constant | None:
        """Data that is placed just before the function's address, if any."""
        return self._operand_for("prefix")

    @prefix.setter
    def prefix(self, value: Constant | None) -> None:
        self._set_operand_for("prefix", value)

    @property
    def prologue(self) -> Constant | None:
        """Data that is placed at the function's address, and runs as code, if any."""
        return self._operand_for("prologue")

    @prologue.setter
    def prologue(self, value: Constant | None) -> None:
        self._set_operand_for("prologue", value)

    @property
    def calls(self) -> list[Call]:
        """A snapshot of the calls that it makes. `callers` has the calls to it."""
        from bcio.ir.calls import Call

        return Snapshot([each for each in self.instructions if isinstance(each, Call)])

    def argument(self, name: str) -> Argument:
        """The argument with this name, which has no `%`. Raises `IRError` if there is none."""
        found = self.get_value(name)
        if not isinstance(found, Argument):
            raise not_found(self, "argument", name, [each._name for each in self.arguments])
        return found

    def block(self, name: str) -> BasicBlock:
        """The block with this name, which has no `%`. Raises `IRError` if there is none."""
        found = self.get_value(name)
        if not isinstance(found, BasicBlock):
            raise not_found(self, "block", name, [each._name for each in self.blocks])
        return found

    def instruction(self, name: str) -> Instruction:
        """The instruction with this name, which has no `%`. Raises `IRError` if there is none."""
        found = self.get_value(name)
        if not isinstance(found, Instruction):
            raise not_found(self, "instruction", name, [each._name for each in self.instructions])
        return found

    def graph(self, *, code: bool = True) -> Graph:
        """Its control-flow graph, which Jupyter draws. Without `code`, blocks show only names."""
        if self.is_declaration or self._parent is None:
            raise IRError(f"{self!r} has no body")
        return Graph(services.provider().dot_of(self, code))

    def get_value(self, name: str) -> Value | None:
        """The argument, block or instruction with this name, or None."""
        return self._name_table().get(name)

    def get_analysis(self, analysis: Callable[[Function], _Analysis]) -> _Analysis:
        """`analysis(self)`, such as a `DominatorTree`, kept until the function is next edited."""
        if self._analyses is None or self._edits_when_analysed != self._edits:
            self._analyses, self._edits_when_analysed = {}, self._edits
        kept = self._analyses
        if analysis not in kept:
            kept[analysis] = analysis(self)
        return cast("_Analysis", kept[analysis])

    def add_block(self, name: str = "", after: BasicBlock | None = None) -> BasicBlock:
        """A new empty block: the last, unless it is to come `after` another."""
        self._load_body()
        if after is not None and after._parent is not self:
            raise IRError(f"{after!r} is not in {self!r}")
        if self._is_erased:
            raise IRError(f"{self!r} has been erased")
        check_local_name(name)
        block = BasicBlock(self.context)
        block._parent = self
        self._place([block], after)
        block.name = name
        return block

    def erase_blocks(self, blocks: Iterable[BasicBlock]) -> None:
        """Delete blocks that only each other use, such as a loop that cannot be reached."""
        self._load_body()
        to_erase = list(dict.fromkeys(blocks))
        for block in to_erase:
            if block._parent is not self:
                raise IRError(f"{block!r} is not in {self!r}")
        if self._order.count > LONG * (len(to_erase) + 1):
            # A loop that erases a few at a time must not go through all the others each time.
            neighbours = [each for block in to_erase for each in block._blocks_with_entries()]
        else:
            neighbours = list(self._blocks)
        self._empty_blocks(to_erase, neighbours)
        for block in to_erase:
            self._remove_block(block)

    def clone(self, name: str = "") -> Function:
        """A copy in the same module, with debug info of its own.

        Without a `name` it gets this one's with a number added. It is in no comdat, and where the
        body calls this function, the copy does too.
        """
        from bcio.ir.cloning import clone_function

        return clone_function(self, name or self._name)

    def change_signature(
        self,
        parameters: Sequence[int | Type],
        result: Type | None = None,
        is_vararg: bool | None = None,
    ) -> None:
        """Take other parameters: each a type, or the index of a present one with its attributes.

        Those that are left out must be unused. Users go on seeing the old type, with typed pointers
        through a cast, so follow with `Call.change_signature` on the `callers`. If the `result`
        changes, the `ret` instructions are yours to replace.
        """
        from bcio.ir.signatures import change_function

        change_function(self, parameters, result, is_vararg)

    def take_body(self, source: Function, arguments: Sequence[Value] | None = None) -> None:
        """Move the body of another function here, with its personality and metadata.

        `arguments` stand for those of `source`, and are by default this function's own. `source`
        is left an external declaration.
        """
        from bcio.ir.signatures import move_body

        move_body(source, self, arguments)

    def copy_properties_from(self, other: GlobalValue) -> None:
        """As for any global. From a function it takes the calling convention and `gc` too."""
        super().copy_properties_from(other)
        if isinstance(other, Function):
            self.calling_convention, self.gc = other.calling_convention, other.gc
            self.preferred_alignment = other.preferred_alignment

    def reorder_blocks(self, blocks: Iterable[BasicBlock]) -> None:
        """Put the blocks in the given order, which must name each of them once."""
        order = list(blocks)
        if len(order) != len(self.blocks) or set(order) != set(self._blocks):
            raise IRError(f"the new order does not name each block of {self!r} once")
        if tuple(order) != self._blocks:
            self._order = BlockOrder(order)
            self._note_edit()

    def delete_body(self) -> None:
        """Make the function a declaration with external linkage."""
        self._check_contents_unused("delete the body of")
        self._drop_contents()
        self.linkage = "external"
        self.comdat = None

    def _repr_html_(self) -> str:
        return services.provider().html_of(self)

    def _check_contents_unused(self, action: str) -> None:
        for block in self.blocks:
            for user in [] if block._address is None else final_users(block._address):
                if user._function() is not self and user is not self:
                    raise IRError(f"cannot {action} {self!r}: {user!r} uses {block!r}")
        # Only a detached instruction can use a local value from outside, and it is registered.
        for value in [*self._blocks, *self.instructions] if self._tracks_uses else []:
            for user in value.users:
                if user._function() is not self:
                    raise IRError(f"cannot {action} {self!r}: {user!r} uses {value!r}")

    def _drop_contents(self) -> None:
        for block in self.blocks:
            block._erase_contents()
            block._parent = None
        self._order = BlockOrder()
        self._note_edit()
        self._names = self._use_orders = None
        self._roles = ()
        self._attachments = ()
        super()._drop_contents()

    def _empty_blocks(self, blocks: list[BasicBlock], neighbours: list[BasicBlock]) -> None:
        """Erase what the blocks hold, and their entries in the phis of `neighbours`."""
        to_erase = set(blocks)
        for block in blocks:
            for value in [block, *block.instructions]:
                for user in value.users:
                    if not _use_ends_with(to_erase, user, value):
                        raise IRError(f"cannot erase {block!r}: {user!r} still uses {value!r}")
            for user in [] if block._address is None else final_users(block._address):
                if not isinstance(user, Instruction) or user.block not in to_erase:
                    raise IRError(f"cannot erase {block!r}: {user!r} uses its address")
        phis = [phi for neighbour in dict.fromkeys(neighbours) for phi in neighbour.phis]
        for block in blocks:
            for instruction in block.instructions:
                phis += [user for user in instruction.users if isinstance(user, Phi)]
        for phi in dict.fromkeys(phis):
            phi._drop_entries(to_erase)
        for block in blocks:
            block._erase_contents()

    @property
    def _blocks(self) -> tuple[BasicBlock, ...]:
        """Those that are decoded, as they stand."""
        return self._order.listed()

    def _insert_blocks(self, blocks: list[BasicBlock], after: BasicBlock | None) -> None:
        """Take over whole blocks: new ones, or those that another function has given up."""
        self._load_body()
        has_names = self._order.first is not None or self._names is not None
        if has_names:
            self._name_table()
        self._place(blocks, after)
        for block in blocks:
            block._parent = self
            if has_names:
                self._adopt_name(block)
            for instruction in block.instructions if has_names or self._tracks_uses else []:
                if has_names:
                    self._adopt_name(instruction)
                if self._tracks_uses:
                    instruction._register()
        if not self._tracks_uses and self._parent is not None and self._parent._tracks_uses:
            self._parent._untracked.append(self)

    def _place(self, blocks: list[BasicBlock], after: BasicBlock | None) -> None:
        """After None is at the end."""
        self._order.insert(blocks, self._order.last if after is None else after)
        self._note_edit()

    def _move_block(self, block: BasicBlock, other: BasicBlock, is_after: bool) -> None:
        if other._parent is not self:
            raise IRError(f"{other!r} is not in {self!r}")
        if other is not block:
            self._order.remove(block)
            self._order.insert([block], other if is_after else other._before)
            self._note_edit()

    def _remove_block(self, block: BasicBlock) -> None:
        self._release_name(block)
        self._order.remove(block)
        self._note_edit()
        block._parent = None

    def _listed_subprograms(self) -> list[tuple[DINode, MDNode]]:
        """Up to LLVM 3.8, each compile unit with the list of its subprograms."""
        units = [] if self._parent is None else self._parent.named_metadata.get("llvm.dbg.cu", [])
        return [
            (unit, unit["subprograms"])
            for unit in units
            if isinstance(unit, DINode)
            and "subprograms" in unit
            and isinstance(unit["subprograms"], MDNode)
        ]

    def _operand_for(self, role: str) -> Constant | None:
        operand = self._operands[self._roles.index(role)] if role in self._roles else None
        return operand if isinstance(operand, Constant) else None

    def _set_operand_for(self, role: str, value: Constant | None) -> None:
        if value is not None:
            self._check_operand(value)
        held = {
            each: value if each == role else self._operand_for(each)
            for each in ("personality", "prefix", "prologue")
        }
        roles = tuple([each for each, operand in held.items() if operand is not None])
        self._roles = self._changed(self._roles, roles)
        self._set_operands([operand for operand in held.values() if operand is not None])

    # Decoding on first use

    def _load(self) -> None:
        super()._load()
        self._load_body()

    def _load_body(self) -> None:
        if self._loader is not None:
            module = self._home()
            own, all = self._edits, module._edits
            self._loader()
            self._edits, module._edits = own, all

    def _settle(self) -> None:
        self.context._pending.settle_code()

    def _new_arguments(self) -> tuple[Argument, ...]:
        parameters = self.function_type.parameters
        return tuple([Argument(type, self, index) for index, type in enumerate(parameters)])

    def _set_body(self, arguments: tuple[Argument, ...], blocks: list[BasicBlock]) -> None:
        """Take over blocks that were filled with `_append_unregistered`."""
        for block in blocks:
            block._parent = self
        self._loader = None
        self._arguments = arguments
        self._order = BlockOrder(blocks)
        self._names = None
        self._tracks_uses = False
        if self._parent is not None and self._parent._tracks_uses:
            self._parent._untracked.append(self)

    def _track_uses(self) -> None:
        if not self._tracks_uses:
            for instruction in self.instructions:
                instruction._register()
            self._tracks_uses = True

    # The names of local values, indexed on first need

    def _name_table(self) -> dict[str, Value]:
        if self._names is None:
            values: list[Value] = [*self.arguments, *self.blocks, *self.instructions]
            self._names = {value._name: value for value in values if value._name}
        return self._names

    def _rename_local(self, value: Value, name: str) -> None:
        names = self._name_table()
        self._release_name(value)
        if self.context.discard_value_names:
            name = ""
        unique = name
        while unique in names:
            self._last_suffix += 1
            unique = f"{name}{self._last_suffix}"
        value._name = unique
        if unique:
            names[unique] = value

    def _adopt_name(self, value: Value) -> None:
        name = value._name
        if name:
            value._name = ""
            self._rename_local(value, name)

    def _release_name(self, value: Value) -> None:
        if self._names is not None and self._names.get(value._name) is value:
            del self._names[value._name]


def _use_ends_with(blocks: set[BasicBlock], user: User, value: Value) -> bool:
    """Whether a use of `value` ends when these blocks and their entries in phis do."""
    if isinstance(user, Instruction) and user.block in blocks:
        return True
    return isinstance(user, Phi) and user._comes_only_from(value, blocks)


class BlockAddress(CompoundConstant):
    """The address of a block, for `indirectbr`. Its operand is the function."""

    def __init__(self, type: Type, function: Function, block: BasicBlock) -> None:
        super().__init__(type, (function,))
        self._block = block
        self._owner = function

    @staticmethod
    def get(block: BasicBlock) -> BlockAddress:
        """The address of a block, for `indirectbr`."""
        return BlockAddress._of(block._home(), block)

    @staticmethod
    def _of(function: Function, block: BasicBlock) -> BlockAddress:
        """The block may be one that the function will take over when its body is read."""
        assert isinstance(function._type, PointerType)
        type = function._type.pointing_to(function.context.i8)
        if block._address is None or block._address._type is not type:
            block._address = BlockAddress(type, function, block)
        return block._address

    @property
    def function(self) -> Function:
        """The function that the block is in."""
        return self._owner

    @property
    def block(self) -> BasicBlock:
        """The block whose address this is."""
        self._owner._load_body()
        return self._block

    def with_operands(self, operands: Iterable[Value]) -> Constant:
        """The constant itself: a block stays in its function."""
        return self

    def _follows_replacement(self) -> bool:
        # The block stays in its function, whoever takes over the function's other uses.
        return False

    def _move_to(self, block: BasicBlock) -> None:
        self._find_users()
        self._replace_uses(BlockAddress.get(block))
        self._block._address = None
        # Nothing would tell this constant if the block were erased, so it must not be used again.
        self._is_erased = True
