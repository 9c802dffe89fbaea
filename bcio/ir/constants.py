"""Constants. They are immutable and uniqued: get them with the `get` of their class.

Nothing is folded. A constant expression stays as the file or the caller gave it.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable
from typing import TYPE_CHECKING, Final, cast

from bcio.errors import IRError
from bcio.ir import floats
from bcio.ir.drafts import LONG
from bcio.ir.flags import INBOUNDS, NO_FLAGS, Flags
from bcio.ir.limits import MAX_EXPANDED_PARTS, SHALLOW_NESTING, check_depth
from bcio.ir.types import (
    ArrayType,
    ByteType,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    StructType,
    Type,
    VectorType,
)
from bcio.ir.values import User, Value
from bcio.records.runtime import sign_extend
from bcio.support.frozen import enforce_final

if TYPE_CHECKING:
    from bcio.ir.context import Context
    from bcio.ir.map_types import TypeMapper
    from bcio.ir.module import Module

__all__ = [
    "Constant",
    "ConstantAggregate",
    "ConstantByte",
    "ConstantData",
    "ConstantExpr",
    "ConstantFloat",
    "ConstantInt",
    "ConstantNull",
    "ConstantPoison",
    "ConstantUndef",
    "InlineAsm",
]

_PACK_CODES: Final = {1: "B", 2: "H", 4: "I", 8: "Q"}


class Constant(User):
    """A value that is known before the program runs."""

    def __init__(self, type: Type, operands: tuple[Value, ...] = ()) -> None:
        super().__init__(type, operands)

    @staticmethod
    def null(type: Type) -> Constant:
        """The zero of any type: `0`, `0.0`, `null`, `zeroinitializer` or `none`."""
        if isinstance(type, IntegerType):
            return ConstantInt.get(type, 0)
        if isinstance(type, FloatType):
            return ConstantFloat.from_bits(type, 0)
        if isinstance(type, ByteType):
            return ConstantByte.get(type, 0)
        found = type._constants.get("null")
        if found is None:
            if type.kind in ("void", "label", "metadata", "function"):
                raise IRError(f"{type} has no null value")
            found = type._constants["null"] = ConstantNull(type)
        return found

    @property
    def is_null(self) -> bool:
        """Whether all its bits are zero: `0`, `0.0`, `null` or `zeroinitializer`."""
        return False

    @property
    def elements(self) -> list[Constant]:
        """The members of a struct, array or vector, however the constant holds them."""
        type, count = self._type, element_count(self._type)
        if not isinstance(self, (ConstantNull, ConstantUndef, ConstantPoison)):
            raise IRError(f"the elements of {self!r} are not known until it is evaluated")
        members = [self._same_for(subtype) for subtype in type._subtypes]
        return members if isinstance(type, StructType) else members * count

    def mutate_type(self, type: Type) -> None:
        """Raises `IRError`, since a constant cannot be changed."""
        raise IRError("a constant cannot be changed: make another of the type that you need")

    def set_operands(self, operands: Iterable[Value]) -> None:
        """Raises `IRError`, since a constant cannot be changed."""
        raise IRError("a constant cannot be changed: make another with `with_operands`")

    def _rebuilt(self, mapper: TypeMapper, operands: list[Value]) -> Constant:
        """The same kind of constant with mapped types, with these operands."""
        return self._same_for(mapper.map_type(self._type))

    def _same_for(self, type: Type) -> Constant:
        if isinstance(self, ConstantUndef):
            return ConstantUndef.get(type)
        return ConstantPoison.get(type) if isinstance(self, ConstantPoison) else Constant.null(type)

    def _is_constant(self) -> bool:
        return True

    def _check_successor(self, replacement: Value) -> None:
        super()._check_successor(replacement)
        if self._is_shared():
            raise IRError(
                f"{self!r} is shared by the whole context, so its uses cannot all be replaced: "
                "call `replace_operand` on each user that you mean"
            )
        if self in constants_within(replacement):
            raise IRError(f"cannot replace {self!r} with {replacement!r}, which is made from it")

    def _replace_except(self, spared: set[User], replacement: Value) -> None:
        # A constant that holds this one may serve a spared user too, so each user gets its own.
        for user in final_users(self):
            if user not in spared:
                user._set_operands([substitute(each, self, replacement) for each in user.operands])

    def _is_shared(self) -> bool:
        """Whether the constant is the same for every module, as a number is."""
        has_numbers = isinstance(self, (ConstantInt, ConstantFloat, ConstantByte, ConstantData))
        return has_numbers or isinstance(self, (ConstantNull, ConstantUndef, ConstantPoison))

    def _redirect_metadata(self, replacement: Value) -> None:
        # Nodes outlive any one function, so they cannot follow a constant to a local value.
        if not replacement._is_constant():
            return
        super()._redirect_metadata(replacement)
        holders = self.context._metadata_holding.pop(self, None)
        for wrapper in [] if holders is None else list(holders):
            changed = substitute(wrapper._value, self, replacement)
            if changed is not wrapper._value:
                wrapper._value._redirect_metadata(changed)

    def _find_users(self) -> None:
        for module in self.context._modules:
            module._track_uses()

    def _can_wait(self) -> bool:
        """Whether, as a user, it can be left outdated when a table within it changes."""
        return False

    def _settle(self) -> None:
        if self._is_outdated:
            _settle_tables(self.context)


class ConstantNull(Constant):
    """The zero of a pointer, aggregate, vector, token or target type. See `Constant.null`."""

    @property
    def is_null(self) -> bool:
        """Always true."""
        return True


class ConstantUndef(Constant):
    """`undef`: any bits, and maybe others at each use."""

    @staticmethod
    def get(type: Type) -> Constant:
        """The `undef` of this type."""
        found = type._constants.get("undef")
        if found is None:
            found = type._constants["undef"] = ConstantUndef(type)
        return found


class ConstantPoison(Constant):
    """`poison`, which came in LLVM 12."""

    @staticmethod
    def get(type: Type) -> Constant:
        """The `poison` of this type."""
        found = type._constants.get("poison")
        if found is None:
            found = type._constants["poison"] = ConstantPoison(type)
        return found


class ConstantInt(Constant):
    """An integer. `value` reads its bits as signed, except that `i1 true` is 1."""

    def __init__(self, type: IntegerType, value: int) -> None:
        super().__init__(type)
        self.width: Final = type.width
        self.value: Final = value

    @staticmethod
    def get(type: IntegerType, value: int) -> ConstantInt:
        """`value` is taken modulo 2 to the width."""
        width = type.width
        if width == 1:
            value &= 1
        elif value >> (width - 1) not in (0, -1):
            value = sign_extend(value & ((1 << width) - 1), width)
        found = type._constants.get(value)
        if isinstance(found, ConstantInt):
            return found
        if type.kind != "integer":
            raise IRError(f"an integer cannot have type {type}")
        made = type._constants[value] = ConstantInt(type, int(value))
        return made

    @property
    def unsigned(self) -> int:
        """Its bits read as a number that is not negative."""
        return self.value if self.value >= 0 else self.value + (1 << self.width)

    @property
    def signed(self) -> int:
        """Its bits read as two's complement, so that `i1 true` is -1."""
        return -self.value if self.width == 1 else self.value

    @property
    def is_null(self) -> bool:
        """Whether it is zero."""
        return self.value == 0

    def _rebuilt(self, mapper: TypeMapper, operands: list[Value]) -> Constant:
        type = mapper.map_type(self._type)
        return (
            ConstantInt.get(type, self.value) if isinstance(type, IntegerType) else type(self.value)
        )


class ConstantByte(Constant):
    """A number of a `ByteType`. `value` reads its bits as signed, as the text does."""

    def __init__(self, type: ByteType, value: int) -> None:
        super().__init__(type)
        self.width: Final = type.width
        self.value: Final = value

    @staticmethod
    def get(type: ByteType, value: int) -> ConstantByte:
        """`value` is taken modulo 2 to the width."""
        if type.kind != "byte":
            raise IRError(f"a byte cannot have type {type}")
        if value >> (type.width - 1) not in (0, -1):
            value = sign_extend(value & ((1 << type.width) - 1), type.width)
        found = type._constants.get(value)
        if isinstance(found, ConstantByte):
            return found
        made = type._constants[value] = ConstantByte(type, int(value))
        return made

    @property
    def unsigned(self) -> int:
        """Its bits read as a number that is not negative."""
        return self.value if self.value >= 0 else self.value + (1 << self.width)

    @property
    def is_null(self) -> bool:
        """Whether it is zero."""
        return self.value == 0

    def _rebuilt(self, mapper: TypeMapper, operands: list[Value]) -> Constant:
        return mapper.map_type(self._type)(self.value)


class ConstantFloat(Constant):
    """A floating-point number, held exactly as its `bits`."""

    def __init__(self, type: FloatType, bits: int) -> None:
        super().__init__(type)
        self.bits: Final = bits

    @staticmethod
    def get(type: FloatType, value: float) -> ConstantFloat:
        """The number of that type nearest to `value`."""
        if not isinstance(type, FloatType):
            raise IRError(f"a floating-point number cannot have type {type}")
        return ConstantFloat.from_bits(type, floats.to_bits(type.kind, value))

    @staticmethod
    def _from_integer(type: FloatType, value: int) -> ConstantFloat:
        """The number of that type nearest to `value`, which no Python float need hold."""
        return ConstantFloat.from_bits(type, floats.integer_to_bits(type.kind, value))

    @staticmethod
    def from_bits(type: FloatType, bits: int) -> ConstantFloat:
        """The number with exactly these bits, which keeps the payload of a NaN."""
        found = type._constants.get(bits)
        if isinstance(found, ConstantFloat):
            return found
        if type.kind == "integer":
            raise IRError(f"a floating-point number cannot have type {type}")
        if bits >> type.width:
            raise IRError(f"{bits:#x} has more bits than {type}")
        made = type._constants[bits] = ConstantFloat(type, bits)
        return made

    @property
    def value(self) -> float:
        """The nearest Python float."""
        return floats.from_bits(self._type.kind, self.bits)

    @property
    def is_null(self) -> bool:
        """Whether it is positive zero."""
        return self.bits == 0

    def _rebuilt(self, mapper: TypeMapper, operands: list[Value]) -> Constant:
        type = mapper.map_type(self._type)
        is_same = isinstance(type, FloatType) and type.kind == self._type.kind
        return (
            ConstantFloat.from_bits(cast(FloatType, type), self.bits)
            if is_same
            else type(self.value)
        )


class ConstantData(Constant):
    """An array or vector of plain numbers, held as little-endian bytes."""

    def __init__(self, type: Type, data: bytes) -> None:
        super().__init__(type)
        self.data: Final = data

    @staticmethod
    def get(type: Type, data: bytes) -> Constant:
        """From little-endian bytes. If all are zero, the result is `zeroinitializer`."""
        found = type._constants.get(data)
        if found is None:
            size = data_element_size(type)
            if size == 0 or len(data) != size * element_count(type):
                raise IRError(f"{len(data)} bytes do not make a constant of type {type}")
            is_zero = data.count(0) == len(data)
            found = Constant.null(type) if is_zero else ConstantData(type, data)
            type._constants[data] = found
        return found

    @staticmethod
    def from_numbers(type: Type, numbers: list[int]) -> Constant:
        """From the bits of each element."""
        size = data_element_size(type)
        if size == 0:
            raise IRError(f"{type} is not an array or vector of plain numbers")
        mask = (1 << size * 8) - 1
        masked = [number & mask for number in numbers]
        return ConstantData.get(type, struct.pack(f"<{len(masked)}{_PACK_CODES[size]}", *masked))

    @staticmethod
    def string(context: Context, data: bytes) -> Constant:
        """An array of `i8`. No terminator is added."""
        return ConstantData.get(ArrayType.get(context.i8, len(data)), data)

    @property
    def numbers(self) -> list[int]:
        """The bits of each element."""
        size = data_element_size(self._type)
        return list(struct.unpack(f"<{len(self.data) // size}{_PACK_CODES[size]}", self.data))

    @property
    def elements(self) -> list[Constant]:
        """Each element as a constant. `data` and `numbers` are quicker."""
        element = self._type._subtypes[0]
        if isinstance(element, FloatType):
            return [ConstantFloat.from_bits(element, bits) for bits in self.numbers]
        if isinstance(element, ByteType):
            return [ConstantByte.get(element, bits) for bits in self.numbers]
        assert isinstance(element, IntegerType)
        return [ConstantInt.get(element, bits) for bits in self.numbers]

    def _rebuilt(self, mapper: TypeMapper, operands: list[Value]) -> Constant:
        type = mapper.map_type(self._type)
        return self if type is self._type else ConstantData.get(type, self.data)


class InlineAsm(Constant):
    """Inline assembly, as the callee of a call.

    `flags` may hold "sideeffect", "alignstack", "inteldialect" and "unwind".
    """

    def __init__(
        self, type: Type, function_type: FunctionType, assembly: str, constraints: str, flags: Flags
    ) -> None:
        super().__init__(type)
        self.function_type: Final = function_type
        self.assembly: Final = assembly
        self.constraints: Final = constraints
        self.flags: Final = flags

    @staticmethod
    def get(
        type: PointerType,
        function_type: FunctionType,
        assembly: str,
        constraints: str,
        flags: Flags = NO_FLAGS,
    ) -> Constant:
        """`type` is `module.pointer_to(function_type)`."""
        key: object = (function_type, assembly, constraints, flags)
        found = type._constants.get(key)
        if found is None:
            found = InlineAsm(type, function_type, assembly, constraints, flags)
            type._constants[key] = found
        return found

    def _rebuilt(self, mapper: TypeMapper, operands: list[Value]) -> Constant:
        type, signature = mapper.map_type(self._type), mapper.map_type(self.function_type)
        assert isinstance(type, PointerType) and isinstance(signature, FunctionType)
        return InlineAsm.get(type, signature, self.assembly, self.constraints, self.flags)


class CompoundConstant(Constant):
    """A constant made of others. It counts among their users only while it has users itself."""

    def __init__(self, type: Type, operands: tuple[Value, ...]) -> None:
        super().__init__(type, operands)
        self._depth: int = 1
        self._parts: int = 1
        self._home: Module | None = None
        for operand in operands:
            if not isinstance(operand, Constant) or operand._type.context is not type.context:
                raise IRError(f"{operand!r} is not a constant of this context")
            if isinstance(operand, CompoundConstant):
                self._depth = max(self._depth, operand._depth + 1)
                self._parts += operand._parts
            self._parts += 1
            home = operand._module()
            if self._home is None:
                self._home = home
            elif home is not None and home is not self._home:
                raise IRError(f"{operand!r} is of another module than the rest of the constant")
        if self._depth > SHALLOW_NESTING:
            check_depth(self._depth, "a constant")
        if self._parts > MAX_EXPANDED_PARTS:
            raise IRError(f"a constant has more than {MAX_EXPANDED_PARTS} parts")

    def with_operands(self, operands: Iterable[Value]) -> Constant:
        """The constant that differs from this one only in its operands, of the same types."""
        raise NotImplementedError

    def set_operand(self, index: int, value: Value | int | float) -> None:
        """Raises `IRError`: `with_operands` makes another constant."""
        raise IRError("a constant cannot be changed: make another with `with_operands`")

    def replace_operand(self, old: Value, new: Value | int | float) -> None:
        """Raises `IRError`: `with_operands` makes another constant."""
        self.set_operand(0, new)

    def _is_shared(self) -> bool:
        return self._home is None

    def _dead_part(self) -> Value | None:
        self._settle()
        # Nothing that is in use can be erased, so only an idle constant needs a search.
        if self._is_registered or self._home is None:
            return None
        retyped = self.context._retyped
        for part in [self, *constants_within(self)]:
            if part._is_erased:
                return part
            is_suspect = isinstance(part, User) and not retyped.isdisjoint(part._operands)
            if is_suspect and isinstance(part, CompoundConstant) and not part._fits_operands():
                return part
        return None

    def _fits_operands(self) -> bool:
        """Whether the constant still makes sense, after the type of a pointer in it changed."""
        return True

    def _module(self) -> Module | None:
        return self._home

    def _note_edit(self) -> None:
        if self._home is not None:
            self._home._edits += 1

    def _find_users(self) -> None:
        self._settle()
        if self._home is None:
            super()._find_users()
        else:
            self._home._track_uses()

    def _replace_operand(self, old: Value, new: Value) -> None:
        if self._is_outdated:
            # This gives `old` other users, which `_replace_uses` goes on to.
            self._settle()
        else:
            self._replace_uses(self.with_operands([new if v is old else v for v in self._operands]))

    def _add_user(self, user: User) -> None:
        self._settle()
        self._register()
        super()._add_user(user)

    def _drop_user(self, user: User) -> None:
        super()._drop_user(user)
        if self._users is None:
            self._unregister()


class ConstantAggregate(CompoundConstant):
    """A struct, array or vector whose operands are its elements."""

    @staticmethod
    def get(type: Type, elements: Iterable[Value]) -> Constant:
        """As in LLVM, the result is a simpler kind of constant where one will do."""
        members = tuple(elements)
        found = type._constants.get(members)
        if found is None:
            found = _simplest_aggregate(type, members)
            type._constants[members] = found
        return found

    @property
    def elements(self) -> list[Constant]:
        """The members, in order."""
        return [operand for operand in self._operands if isinstance(operand, Constant)]

    def with_operands(self, operands: Iterable[Value]) -> Constant:
        """The constant that differs from this one only in its operands, of the same types."""
        return ConstantAggregate.get(self._type, operands)

    def _rebuilt(self, mapper: TypeMapper, operands: list[Value]) -> Constant:
        return ConstantAggregate.get(mapper.map_type(self._type), operands)

    def _fits_operands(self) -> bool:
        types = self._type._subtypes
        wanted = types if isinstance(self._type, StructType) else types * len(self._operands)
        return tuple([operand._type for operand in self._operands]) == wanted

    def _can_wait(self) -> bool:
        return True

    def _replace_operand(self, old: Value, new: Value) -> None:
        holders = self._waiting_holders(new) if len(self._operands) >= LONG else []
        if not holders:
            super()._replace_operand(old, new)
            return
        draft = self._draft()
        for at in draft.operands.find(old):
            self._put(draft, at, new)
        for holder in holders:
            holder._is_outdated = True
            self.context._pending.data[holder] = None
            holder._note_edit()

    def _waiting_holders(self, new: Value) -> list[Constant]:
        """This table and all that holds it, up to variables; none if one of them cannot wait."""
        for part in [new, *constants_within(new)]:
            if part._is_outdated and isinstance(part, CompoundConstant):
                return []
        holders: dict[Constant, None] = {self: None}
        pending: list[Constant] = [self]
        while pending:
            for user in pending.pop()._users or ():
                if not isinstance(user, Constant) or not user._can_wait():
                    return []
                if user not in holders and isinstance(user, CompoundConstant):
                    pending.append(user)
                holders[user] = None
        return list(holders)


def _settle_tables(context: Context) -> None:
    """Give each outdated variable the constant that the drafts of its tables now describe."""
    pending = context._pending
    outdated, pending.data = pending.data, {}
    for holder in outdated:
        holder._is_outdated = False
    members: dict[Value, tuple[Value, ...]] = {}
    for holder in outdated:
        if isinstance(holder, CompoundConstant):
            draft = pending.drafts.pop(holder, None)
            items = holder._operands if draft is None else tuple(draft.operands.items)
            members[holder] = cast("tuple[Value, ...]", items)
            # The old constant stays as it was, so it uses its own operands again until it goes.
            for operand in holder._operands:
                operand._add_user(holder)
            for operand in members[holder]:
                operand._drop_user(holder)
    made: dict[Value, Value] = {}
    for holder in outdated:
        if not isinstance(holder, CompoundConstant):
            holder._set_operands([_settled(each, members, made) for each in holder._operands])


def _settled(
    value: Value, members: dict[Value, tuple[Value, ...]], made: dict[Value, Value]
) -> Value:
    if value in members and value not in made:
        parts = [_settled(each, members, made) for each in members[value]]
        made[value] = ConstantAggregate.get(value._type, parts)
    return made.get(value, value)


def _simplest_aggregate(type: Type, members: tuple[Value, ...]) -> Constant:
    if len(members) != element_count(type):
        raise IRError(f"{type} has {element_count(type)} elements, not {len(members)}")
    is_struct = isinstance(type, StructType)
    for index, member in enumerate(members):
        if member._type is not type._subtypes[index if is_struct else 0]:
            raise IRError(f"element {index} of {type} cannot have type {member._type}")
    if all(isinstance(member, Constant) and member.is_null for member in members):
        return Constant.null(type)
    if all(isinstance(member, ConstantPoison) for member in members):
        return ConstantPoison.get(type)
    if all(isinstance(member, ConstantUndef) for member in members):
        return ConstantUndef.get(type)
    if data_element_size(type):
        numbers = [member.value for member in members if isinstance(member, ConstantInt)]
        numbers += [member.value for member in members if isinstance(member, ConstantByte)]
        numbers += [member.bits for member in members if isinstance(member, ConstantFloat)]
        if len(numbers) == len(members):
            return ConstantData.from_numbers(type, numbers)
    return ConstantAggregate(type, members)


class ConstantExpr(CompoundConstant):
    """An operation on constants, with the opcode and operands of the matching instruction.

    "dso_local_equivalent", "no_cfi", "ptrauth" and "splat" are opcodes here too. `source_type` and
    `in_range` belong to a GEP: the latter is (index,) up to LLVM 18, and then (start, end, width).
    """

    def __init__(
        self,
        opcode: str,
        type: Type,
        operands: tuple[Value, ...],
        flags: Flags,
        predicate: str,
        source_type: Type | None,
        in_range: tuple[int, ...],
    ) -> None:
        super().__init__(type, operands)
        self.opcode: Final = opcode
        self.flags: Final = flags
        self.predicate: Final = predicate
        self.source_type: Final = source_type
        self.in_range: Final = in_range

    @staticmethod
    def get(
        opcode: str,
        type: Type,
        operands: Iterable[Value],
        flags: Flags = NO_FLAGS,
        predicate: str = "",
        source_type: Type | None = None,
        in_range: tuple[int, ...] = (),
    ) -> Constant:
        """An expression of exactly these parts, unchecked. See also `cast` and `getelementptr`."""
        members = tuple(operands)
        key: object = (opcode, members, flags, predicate, source_type, in_range)
        found = type._constants.get(key)
        if found is None:
            found = ConstantExpr(opcode, type, members, flags, predicate, source_type, in_range)
            type._constants[key] = found
        return found

    @staticmethod
    def cast(opcode: str, value: Constant, type: Type) -> Constant:
        """A checked cast such as "ptrtoint" or "bitcast"; `value` itself if it has that type."""
        from bcio.ir.operand_rules import check_cast

        if value._type is type and opcode == "bitcast":
            return value
        check_cast(opcode, value._type, type)
        return ConstantExpr.get(opcode, type, [value])

    @staticmethod
    def getelementptr(
        source_type: Type,
        pointer: Constant,
        indices: Iterable[Constant | int],
        *,
        inbounds: bool = False,
    ) -> Constant:
        """A checked address computation, whose type is worked out."""
        from bcio.ir.operand_rules import checked_gep_type, index_operand

        operands = (pointer, *[index_operand(pointer.context, index) for index in indices])
        type = checked_gep_type(source_type, operands)
        flags = INBOUNDS if inbounds else NO_FLAGS
        return ConstantExpr.get("getelementptr", type, operands, flags, "", source_type)

    def with_operands(self, operands: Iterable[Value]) -> Constant:
        """The constant that differs from this one only in its operands, of the same types."""
        return ConstantExpr.get(
            self.opcode,
            self._type,
            operands,
            self.flags,
            self.predicate,
            self.source_type,
            self.in_range,
        )

    def _rebuilt(self, mapper: TypeMapper, operands: list[Value]) -> Constant:
        type = mapper.map_type(self._type)
        source = None if self.source_type is None else mapper.map_type(self.source_type)
        return ConstantExpr.get(
            self.opcode, type, operands, self.flags, self.predicate, source, self.in_range
        )

    def _fits_operands(self) -> bool:
        pointer = self._operands[0]._type
        if self.source_type is not None:
            return isinstance(pointer, PointerType) and pointer.pointee is self.source_type
        if self.opcode == "icmp":
            return pointer is self._operands[1]._type
        if self.opcode == "select":
            return self._operands[1]._type is self._type and self._operands[2]._type is self._type
        if self.opcode == "insertelement":
            return self._operands[1]._type is self._type.scalar
        return self.opcode != "ptrauth" or pointer is self._type


def element_count(type: Type) -> int:
    if isinstance(type, ArrayType):
        return type.count
    if isinstance(type, VectorType) and not type.is_scalable:
        return type.count
    if isinstance(type, StructType) and not type.is_opaque:
        return len(type._subtypes)
    raise IRError(f"{type} has no fixed list of elements")


def data_element_size(type: Type) -> int:
    """The size of an element if constants of this type can be `ConstantData`, and else 0."""
    if not isinstance(type, (ArrayType, VectorType)):
        return 0
    element = type._subtypes[0]
    if isinstance(element, (IntegerType, ByteType)):
        return element.width // 8 if element.width in (8, 16, 32, 64) else 0
    return element.width // 8 if isinstance(element, FloatType) and element.width <= 64 else 0


def substitute(value: Value, old: Value, new: Value) -> Value:
    """`value` with `new` in place of `old`, however deep in a constant it lies."""
    if value is old:
        return new
    if not isinstance(value, CompoundConstant) or value._home is None:
        return value
    from bcio.ir.map_values import OperandMapper

    mapper = OperandMapper(value._home)
    mapper.values[old] = new
    return mapper.map_value(value)


def constants_within(value: Value) -> dict[Value, None]:
    """All that a constant is made of, at any depth. What lies within a global does not count."""
    found: dict[Value, None] = {}
    pending = [value]
    while pending:
        current = pending.pop()
        if isinstance(current, CompoundConstant):
            for operand in current._operands:
                if operand not in found:
                    found[operand] = None
                    pending.append(operand)
    return found


def final_users(value: Value) -> list[User]:
    """The instructions and globals that use `value`, directly or within constants."""
    found: dict[User, None] = {}
    pending = [value]
    while pending:
        for user in pending.pop().users:
            if user not in found and isinstance(user, CompoundConstant):
                pending.append(user)
            found[user] = None
    return [user for user in found if not isinstance(user, CompoundConstant)]


enforce_final(ConstantInt, ConstantByte, ConstantFloat, ConstantData, InlineAsm, ConstantExpr)
