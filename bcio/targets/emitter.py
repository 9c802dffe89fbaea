"""Terse construction of the code that stands in for an instruction.

Every operation works on scalars and on vectors alike, and takes a Python number for a constant.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar

from bcio.ir import result_types
from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.blocks import BasicBlock
from bcio.ir.build_shapes import integers_like as integers_like
from bcio.ir.build_shapes import shaped_like as shaped_like
from bcio.ir.calls import Call
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantUndef,
)
from bcio.ir.flags import NO_FLAGS, Flags
from bcio.ir.instructions import AggregateAccess, Compare, Instruction
from bcio.ir.module import Module
from bcio.ir.types import FloatType, FunctionType, IntegerType, PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.records.generated.attributes import BY_NAME
from bcio.records.intrinsic_names import find_intrinsic

Operand = Value | int | float
_Made = TypeVar("_Made", bound=Instruction)


def width_of(type: Type) -> int:
    """The bits of a number, or of each in a vector."""
    scalar = type.scalar
    assert isinstance(scalar, (IntegerType, FloatType))
    return scalar.width


def splat(type: Type, element: Value) -> Value:
    if not isinstance(type, VectorType):
        return element
    if not type.is_scalable:
        return ConstantAggregate.get(type, [element] * type.count)
    context, nothing = type.context, ConstantUndef.get(type)
    first = ConstantExpr.get("insertelement", type, [nothing, element, Constant.null(context.i32)])
    mask = Constant.null(type.of(context.i32))
    return ConstantExpr.get("shufflevector", type, [first, nothing, mask])


def number(type: Type, value: Operand) -> Value:
    if isinstance(value, Value):
        return value
    scalar = type.scalar
    if isinstance(scalar, FloatType):
        return splat(type, ConstantFloat.get(scalar, value))
    assert isinstance(scalar, IntegerType) and isinstance(value, int)
    return splat(type, ConstantInt.get(scalar, value))


def replace(old: Instruction, new: Value | None) -> None:
    """Erase `old`. Its users get `new`, and so does its name if `new` has need of one."""
    name = old.name
    if new is not None:
        old.replace_all_uses_with(new)
    old.erase()
    if name and isinstance(new, Instruction) and not new.name:
        new.name = name


def split_edge(origin: BasicBlock, destination: BasicBlock) -> Instruction:
    """Lead the edges between two blocks through a new one. The result is its branch."""
    function, terminator = origin.function, origin.terminator
    assert function is not None and terminator is not None
    middle = function.add_block(after=origin)
    branch = Instruction("br", origin.context.void, (destination,))
    branch.location = terminator.location
    middle.append(branch)
    terminator.replace_operand(destination, middle)
    for phi in destination.phis:
        value = phi.operands[phi.incoming_blocks.index(origin)]
        phi.remove_incoming(origin)
        phi.add_incoming(value, middle)
    return branch


class Emitter:
    """Puts instructions just before `position`, with its source location."""

    def __init__(self, position: Instruction) -> None:
        self.position = position
        self.context = position.context
        module = position._module()
        assert module is not None
        self.module: Module = module

    def put(self, instruction: _Made) -> _Made:
        instruction.location = self.position.location
        instruction.insert_before(self.position)
        return instruction

    def op(self, opcode: str, lhs: Operand, rhs: Operand, flags: Flags = NO_FLAGS) -> Value:
        operands = _pair(lhs, rhs)
        return self.put(Instruction(opcode, operands[0].type, operands, flags))

    def compare(self, predicate: str, lhs: Value, rhs: Operand) -> Value:
        opcode = "fcmp" if result_types.is_floating(lhs.type) else "icmp"
        type = result_types.comparison_type(lhs.type)
        return self.put(Compare(opcode, type, predicate, lhs, number(lhs.type, rhs)))

    def select(self, test: Value, if_true: Operand, if_false: Operand) -> Value:
        choices = _pair(if_true, if_false)
        return self.put(Instruction("select", choices[0].type, (test, *choices)))

    def pick(self, predicate: str, lhs: Value, rhs: Operand) -> Value:
        """`lhs` if it stands in that relation to `rhs`, and else `rhs`: a minimum or maximum."""
        return self.select(self.compare(predicate, lhs, rhs), lhs, rhs)

    def cast(self, opcode: str, value: Value, type: Type) -> Value:
        return value if value.type is type else self.put(Instruction(opcode, type, (value,)))

    def resize(self, value: Value, type: Type, extension: str) -> Value:
        is_narrowing = width_of(type) < width_of(value.type)
        return self.cast("trunc" if is_narrowing else extension, value, type)

    def reinterpret(self, value: Value, type: Type) -> Value:
        """The same bits as another type."""
        from_pointer, to_pointer = (isinstance(t.scalar, PointerType) for t in (value.type, type))
        if from_pointer == to_pointer:
            return self.cast("bitcast", value, type)
        pointers = value.type if from_pointer else type
        addresses = integers_like(pointers, self.module.layout.size_in_bits(pointers.scalar))
        if from_pointer:
            return self.cast("bitcast", self.cast("ptrtoint", value, addresses), type)
        return self.cast("inttoptr", self.cast("bitcast", value, addresses), type)

    def point_to(self, pointer: Value, pointee: Type) -> Value:
        assert isinstance(pointer.type, PointerType)
        return self.cast("bitcast", pointer, pointer.type.pointing_to(pointee))

    def lane(self, vector: Value, index: int) -> Value:
        operands = (vector, number(self.context.i32, index))
        return self.put(Instruction("extractelement", vector.type.scalar, operands))

    def shuffle(self, first: Value, second: Value | None, lanes: Iterable[int]) -> Value:
        indices = [number(self.context.i32, lane) for lane in lanes]
        mask = ConstantAggregate.get(VectorType.get(self.context.i32, len(indices)), indices)
        other = ConstantUndef.get(first.type) if second is None else second
        type = result_types.shuffle_type(first.type, mask.type)
        return self.put(Instruction("shufflevector", type, (first, other, mask)))

    def member(self, aggregate: Value, index: int) -> Value:
        type = result_types.extracted_type(aggregate.type, (index,))
        return self.put(AggregateAccess("extractvalue", type, (aggregate,), (index,)))

    def assemble(self, type: Type, parts: Iterable[Value]) -> Value:
        """A vector, array or struct of these parts."""
        whole: Value = ConstantUndef.get(type)
        for index, part in enumerate(parts):
            if isinstance(part, ConstantUndef):
                continue
            if isinstance(type, VectorType):
                operands = (whole, part, number(self.context.i32, index))
                whole = self.put(Instruction("insertelement", type, operands))
            else:
                whole = self.put(AggregateAccess("insertvalue", type, (whole, part), (index,)))
        return whole

    def call(self, name: str, result: Type, arguments: Sequence[Value]) -> Call:
        """Call the function of this name, which is declared if the module lacks it."""
        type = FunctionType.get(result, [argument.type for argument in arguments])
        return self.put(Call.create(type, declare(self.module, name, type), arguments))


def declare(module: Module, name: str, type: FunctionType) -> Value:
    """The external function of this name, as a pointer to `type`. It must not throw."""
    found = module.get_value(name)
    if found is not None and found.has_local_linkage:
        # A local symbol is not the library's function, and its name matters to nobody else.
        found.name = name + ".local"
        found = None
    if found is None:
        function = module.add_function(name, type)
        function.attributes = _attributes_for(module, name)
        return function
    wanted = module.pointer_to(type, found.address_space)
    return found if found.type is wanted else ConstantExpr.get("bitcast", wanted, [found])


def _attributes_for(module: Module, name: str) -> AttributeList:
    """LLVM gives an intrinsic its own as it reads, but other readers go by the file."""
    context, release = module.context, module.release
    intrinsic = find_intrinsic(name, release)
    groups = [["nounwind"], []] if intrinsic is None else intrinsic.attributes_in(release)
    function, result, *parameters = [
        AttributeSet.get(context, [w for w in words if w in BY_NAME and BY_NAME[w].has(release)])
        for words in [*groups, []]
    ]
    return AttributeList.get(context, function, result, parameters)


def _pair(first: Operand, second: Operand) -> tuple[Value, Value]:
    model = first if isinstance(first, Value) else second
    assert isinstance(model, Value)
    return number(model.type, first), number(model.type, second)
