"""The value enumerator: the ids of a module's types, attributes, values and metadata."""

# build: optimise

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import i64

from bcio.errors import BcioError, IRError
from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import CompoundConstant, Constant, ConstantData, ConstantExpr, InlineAsm
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalObject, GlobalValue, GlobalVariable
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess
from bcio.ir.marks import UNMARKED, Marks
from bcio.ir.metadata import Attachments, MetadataAsValue
from bcio.ir.module import Module
from bcio.ir.types import StructType, Type
from bcio.ir.use_orders import operand_filler
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.kinds import Keywords
from bcio.records.values import FUNCTION_POSITION
from bcio.releases.generated import spans
from bcio.support import strings
from bcio.writer.metadata_order import MODULE, MetadataOrder

_RECORD_OPERANDS: Final = {"label": 1, "value": 3, "declare": 3, "declare_value": 3, "assign": 6}


class Enumerator:
    """Built by one walk over the module. A function's own values have ids only while it is open.

    A type's mark is its id, and that of a global or one of the module's constants is its id plus
    one. Each function that is opened takes the next run of marks, for its blocks and then its
    values, so those of earlier functions are told by being too low.
    """

    def __init__(self, module: Module, marks: Marks | None = None) -> None:
        self.module = module
        self._marks = marks or Marks()
        self.release = release = module.release
        self.type_ids: dict[Type, int] = {}
        #: How many values have ids in all functions.
        self.shared_count: i64 = 0
        self._first_block: i64 = 0
        self._first_local: i64 = 0
        self._next_mark: i64 = 0
        #: Ids from 1, since 0 is the empty list. A group is a set with its position.
        self.list_ids: dict[AttributeList, int] = {}
        self.group_ids: dict[tuple[int, AttributeSet], int] = {}
        self.metadata = MetadataOrder(release, self._marks)
        self.kind_ids: dict[str, int] = {}
        self.tag_ids = _fixed_ids(keywords.BUNDLE_TAG, module)
        self.scope_ids = {"singlethread": 0, "": 1}
        self.has_block_addresses = False
        #: Whether any call or debug record takes metadata, which may then wrap a local value.
        self.has_local_metadata = False
        self._keeps_orders = module._use_orders is not None
        self._block_numbers: dict[Function, dict[BasicBlock, int]] = {}

        self.globals = module.global_values
        self.bodies = [function for function in module._functions if function._blocks]
        self._walk()
        self.constants = self._order_constants(self._module_constants())
        for constant in self.constants:
            self._add_constant_types(constant)
            self._share(constant)
        self._first_block = self._first_local = self._next_mark = self.shared_count + 1
        self.metadata.number(len(self.bodies))
        self._number_kinds()

    def type_id(self, type: Type) -> int:
        found = self._marks.get(type)
        if found == UNMARKED:
            raise IRError(f"the type {type} is not one of this module's")
        return found

    def find_value(self, value: Value) -> i64:
        """Its id, or else a negative number."""
        mark = self._marks.get(value)
        if mark >= self._first_local:
            return mark - self._first_local + self.shared_count
        if mark > self.shared_count:
            return UNMARKED
        return mark - 1

    def find_block(self, block: Value) -> i64:
        """Its index in the open function, or else a negative number."""
        mark = self._marks.get(block)
        if mark >= self._first_local:
            return UNMARKED
        return mark - self._first_block

    def value_id(self, value: Value) -> int:
        found = self.find_value(value)
        if found >= 0:
            return found
        if isinstance(value, MetadataAsValue):
            return self.metadata.id_of(value.metadata)
        raise IRError(f"{value!r} is used, but is not in this module or function")

    def block_id(self, block: Value) -> int:
        found = self.find_block(block)
        if found < 0:
            raise IRError(f"{block!r} is used, but is not a block of this function")
        return found

    def list_id(self, attributes: AttributeList) -> int:
        return self.list_ids.get(attributes, 0)

    def addressed_block_id(self, address: BlockAddress) -> int:
        function = address.function
        if function not in self._block_numbers:
            self._block_numbers[function] = {b: index for index, b in enumerate(function.blocks)}
        if address.block not in self._block_numbers[function]:
            raise IRError(f"the block of {address!r} is no longer in its function")
        return self._block_numbers[function][address.block]

    def open_function(self, function: Function, instructions: list[Instruction]) -> list[Constant]:
        """Number the function's values. The result is those constants that the module lacks."""
        self._first_block = self._next_mark
        for block in function._blocks:
            self._mark_next(block)
        self._first_local = self._next_mark
        for argument in function.arguments:
            self._mark_next(argument)
        void = function.context.void
        constants = self._order_constants(self._local_constants(instructions))
        for constant in constants:
            self._mark_next(constant)
        for instruction in instructions:
            if instruction._type is not void:
                self._mark_next(instruction)
        return constants

    def _local_constants(self, instructions: list[Instruction]) -> list[Value]:
        found: list[Value] = []
        for instruction in instructions:
            for operand in instruction._operands:
                if operand._is_constant() and not self._is_shared(operand):
                    found.append(operand)
        return found

    def _mark_next(self, value: Value) -> None:
        self._marks.set(value, self._next_mark)
        self._next_mark += 1

    def _share(self, value: Value) -> None:
        self.shared_count += 1
        self._marks.set(value, self.shared_count)

    def _is_shared(self, value: Value) -> bool:
        return 0 < self._marks.get(value) <= self.shared_count

    def parts_of(self, constant: Constant) -> tuple[Value, ...]:
        """The constants that the record of this one refers to."""
        if isinstance(constant, ConstantData) and not self.release.has_half_data:
            is_half = constant._type._subtypes[0].kind == "half"
            return tuple(constant.elements) if is_half else ()
        return constant._operands

    # The walk

    def _walk(self) -> None:
        for value in self.globals:
            self._share(value)
            self._add_type(value.value_type)
            self._add_type(value._type)
            if isinstance(value, Function):
                self._add_attributes(value.attributes)
            elif isinstance(value, GlobalVariable) and value.attributes:
                self._add_attributes(AttributeList.get(value.context, value.attributes))
        for nodes in self.module.named_metadata.values():
            for node in nodes:
                self.metadata.add(node, MODULE)
        for value in self.globals:
            if isinstance(value, GlobalObject) and not (
                isinstance(value, Function) and value._blocks
            ):
                self._add_attachments(value.attachments, MODULE)
        for number, function in enumerate(self.bodies, MODULE + 1):
            try:
                self._add_body(function, number)
            except BcioError as error:
                raise error.within(f"function @{strings.quote_name(function.name)}") from None

    def _add_body(self, function: Function, number: int) -> None:
        owner: i64 = number if self.release.has_function_metadata_blocks else MODULE
        self._add_attachments(function.attachments, owner)
        last_location = None
        for block in function._blocks:
            instruction = block._first
            while instruction is not None:
                self._add_instruction(instruction, owner)
                location = instruction._location
                if location is not None and location is not last_location:
                    last_location = location
                    for scope in location._operands:
                        if scope is not None:
                            self.metadata.add(scope, owner)
                instruction = instruction._next

    def _add_instruction(self, instruction: Instruction, owner: i64) -> None:
        self._add_type(instruction._type)
        for operand in instruction._operands:
            if operand._is_constant():
                self._add_constant_types(operand)
            elif isinstance(operand, MetadataAsValue):
                self.has_local_metadata = True
                self._add_type(operand._type)
                self.metadata.add_argument(operand.metadata, owner)
        if isinstance(instruction, Call):
            self._add_type(instruction._function_type)
            self._add_attributes(instruction._attributes)
            for tag, _ in instruction._bundle_sizes:
                self.tag_ids.setdefault(tag, len(self.tag_ids))
        elif isinstance(instruction, GetElementPtr):
            self._add_type(instruction._source_type)
        elif isinstance(instruction, Alloca):
            self._add_type(instruction._allocated_type)
        elif isinstance(instruction, MemoryAccess) and instruction._sync_scope:
            self.scope_ids.setdefault(instruction._sync_scope, len(self.scope_ids))
        if instruction._attachments:
            self._add_attachments(instruction._attachments, owner)
        for record in instruction._debug_records:
            if _RECORD_OPERANDS.get(record.kind) != len(record.operands):
                raise IRError(f"{record!r} is no debug record that LLVM has")
            self.has_local_metadata = True
            self.metadata.add(record.location, owner)
            for each in record.operands:
                self.metadata.add_argument(each, owner)

    def _add_attachments(self, attachments: Attachments, owner: i64) -> None:
        for kind, node in attachments:
            self.kind_ids[kind] = 0
            self.metadata.add(node, owner)

    def _add_attributes(self, attributes: AttributeList) -> None:
        if attributes in self.list_ids or not attributes:
            return
        self.list_ids[attributes] = len(self.list_ids) + 1
        for group in groups_of(attributes):
            self.group_ids.setdefault(group, len(self.group_ids) + 1)
            for attribute in group[1].attributes:
                if isinstance(attribute._value, Type):
                    self._add_type(attribute._value)

    def _add_constant_types(self, constant: Value) -> None:
        if not self._marks.add(constant):
            return
        self._add_type(constant._type)
        if isinstance(constant, InlineAsm):
            self._add_type(constant.function_type)
        elif isinstance(constant, CompoundConstant):
            if isinstance(constant, ConstantExpr) and constant.source_type is not None:
                self._add_type(constant.source_type)
            elif isinstance(constant, BlockAddress):
                self.has_block_addresses = True
            for operand in constant._operands:
                self._add_constant_types(operand)

    def _add_type(self, root: Type) -> None:
        """Each type comes after its parts, unless an identified struct leads back to itself."""
        if self._marks.get(root) != UNMARKED:
            return
        ids = self.type_ids
        open_structs: set[Type] = set()
        pending = [(root, False)]
        while pending:
            type, has_parts = pending.pop()
            if has_parts:
                self._marks.set(type, ids.setdefault(type, len(ids)))
            elif type not in ids and type not in open_structs:
                if isinstance(type, StructType) and not type.is_literal:
                    open_structs.add(type)
                pending.append((type, True))
                pending += [(subtype, False) for subtype in reversed(type._subtypes)]

    def _module_constants(self) -> list[Value]:
        module = self.module
        holders = [*module._variables, *module._aliases, *module._ifuncs, *module._functions]
        roots = [operand for value in holders for operand in value._operands]
        if self._keeps_orders and any(function._operands for function in module._functions):
            roots.append(operand_filler(module))
        return roots + self.metadata.constants()

    def _order_constants(self, roots: list[Value]) -> list[Constant]:
        if not (self._keeps_orders and spans.EAGER_CONSTANTS.has(self.release)):
            return self._by_depth_and_type(roots)
        ordered = self._by_depth_and_type(roots.copy())
        # Here the order of the records is that of the uses, and a file's orders count from LLVM's.
        compound: dict[Constant, None] = {}
        for root in roots:
            self._add_compound(root, compound)
        return [each for each in ordered if each not in compound] + list(compound)

    def _add_compound(self, value: Value, found: dict[Constant, None]) -> None:
        if isinstance(value, CompoundConstant) and not (value in found or self._is_shared(value)):
            for operand in value._operands:
                self._add_compound(operand, found)
            found[value] = None

    def _by_depth_and_type(self, pending: list[Value]) -> list[Constant]:
        """Each after its operands, and those of one type together, as a change costs a record."""
        if not pending:
            return []
        seen: set[Value] = set()
        planes: dict[tuple[int, Type], list[Constant]] = {}
        for value in pending:
            if value in seen or self._is_shared(value) or not isinstance(value, Constant):
                continue
            if isinstance(value, GlobalValue):
                raise IRError(f"{value!r} is used, but is not in this module")
            seen.add(value)
            parts = self.parts_of(value)
            depth = value._depth + 1 if isinstance(value, CompoundConstant) else min(len(parts), 1)
            planes.setdefault((depth, value._type), []).append(value)
            pending += parts
        return [each for key in sorted(planes, key=_depth_of) for each in planes[key]]

    def _number_kinds(self) -> None:
        module = self.module
        known = module._kind_order or _fixed_ids(keywords.METADATA_KIND, module)
        kinds = dict.fromkeys([*known, *sorted(self.kind_ids, key=module._kind_rank)])
        self.kind_ids = {kind: index for index, kind in enumerate(kinds)}


def groups_of(attributes: AttributeList) -> list[tuple[int, AttributeSet]]:
    """The sets that are not empty, in the order of their positions as LLVM 3.7 needs it."""
    sets = [*enumerate([attributes.result, *attributes.parameters])]
    return [pair for pair in [*sets, (FUNCTION_POSITION, attributes.function)] if pair[1]]


def _depth_of(plane: tuple[int, Type]) -> int:
    return plane[0]


def _fixed_ids(table: Keywords[Any], module: Module) -> dict[str, int]:
    names = [word.name for word in table.words if word.has(module.release)]
    return {name: index for index, name in enumerate(names)}
