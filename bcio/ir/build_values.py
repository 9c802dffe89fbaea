"""The part of a `Builder` that computes: arithmetic, comparisons, casts, vectors and aggregates."""

# build: interpret

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.build_shapes import integers_like
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantPoison,
    ConstantUndef,
    element_count,
)
from bcio.ir.flags import FlagWords
from bcio.ir.inserter import Inserter, Operand
from bcio.ir.instructions import (
    BINARY_OPERATIONS,
    CASTS,
    AggregateAccess,
    Compare,
    Instruction,
    Phi,
)
from bcio.ir.literals import constant_of, value_of
from bcio.ir.operand_rules import check_cast, check_keyword, index_operand, scalar_width
from bcio.ir.result_types import as_vector, comparison_type, extracted_type, is_floating
from bcio.ir.type_rules import result_type
from bcio.ir.types import IntegerType, PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.literals import FloatPredicate, IntegerPredicate
from bcio.releases.generated import spans


class ValueBuilder(Inserter):
    def binary(
        self, opcode: str, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Any operation on two numbers, by its opcode. Each also has a method of its own."""
        if opcode not in BINARY_OPERATIONS:
            raise IRError(f"there is no binary operation `{opcode}`")
        return self._make(opcode, self._pair(opcode, lhs, rhs), name, flags)

    def add(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Integer addition. Flags: "nsw", "nuw"."""
        return self.binary("add", lhs, rhs, name, flags=flags)

    def sub(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Integer subtraction. Flags: "nsw", "nuw"."""
        return self.binary("sub", lhs, rhs, name, flags=flags)

    def mul(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Integer multiplication. Flags: "nsw", "nuw"."""
        return self.binary("mul", lhs, rhs, name, flags=flags)

    def udiv(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Unsigned division. Flag: "exact"."""
        return self.binary("udiv", lhs, rhs, name, flags=flags)

    def sdiv(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Signed division, rounded towards zero. Flag: "exact"."""
        return self.binary("sdiv", lhs, rhs, name, flags=flags)

    def urem(self, lhs: Operand, rhs: Operand, name: str = "") -> Instruction:
        """The remainder of unsigned division."""
        return self.binary("urem", lhs, rhs, name)

    def srem(self, lhs: Operand, rhs: Operand, name: str = "") -> Instruction:
        """The remainder of signed division, which has the sign of `lhs`."""
        return self.binary("srem", lhs, rhs, name)

    def shl(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Shift left. Flags: "nsw", "nuw"."""
        return self.binary("shl", lhs, rhs, name, flags=flags)

    def lshr(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Shift right, filling with zeros. Flag: "exact"."""
        return self.binary("lshr", lhs, rhs, name, flags=flags)

    def ashr(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Shift right, filling with the sign bit. Flag: "exact"."""
        return self.binary("ashr", lhs, rhs, name, flags=flags)

    def and_(self, lhs: Operand, rhs: Operand, name: str = "") -> Instruction:
        """Bitwise `and`."""
        return self.binary("and", lhs, rhs, name)

    def or_(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Bitwise `or`. Flag: "disjoint"."""
        return self.binary("or", lhs, rhs, name, flags=flags)

    def xor(self, lhs: Operand, rhs: Operand, name: str = "") -> Instruction:
        """Bitwise exclusive or."""
        return self.binary("xor", lhs, rhs, name)

    def fadd(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Floating-point addition. It takes fast-math flags."""
        return self.binary("fadd", lhs, rhs, name, flags=flags)

    def fsub(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Floating-point subtraction. It takes fast-math flags."""
        return self.binary("fsub", lhs, rhs, name, flags=flags)

    def fmul(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Floating-point multiplication. It takes fast-math flags."""
        return self.binary("fmul", lhs, rhs, name, flags=flags)

    def fdiv(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Floating-point division. It takes fast-math flags."""
        return self.binary("fdiv", lhs, rhs, name, flags=flags)

    def frem(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """The floating-point remainder, as C's `fmod`. It takes fast-math flags."""
        return self.binary("frem", lhs, rhs, name, flags=flags)

    def fneg(self, value: Value, name: str = "", *, flags: FlagWords = "") -> Instruction:
        """Before LLVM 8, which brought the instruction, this subtracts from -0.0."""
        operand = self._value(value, "the operand of `fneg`")
        if spans.FNEG.has(self._release):
            return self._make("fneg", (operand,), name, flags)
        result_type("fneg", (operand,), operand.type)
        return self.fsub(-0.0, operand, name, flags=flags)

    def compare(
        self, predicate: str, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Compare:
        """An `fcmp` or an `icmp`, whichever the operands need."""
        left, right = self._pair("compare", lhs, rhs)
        opcode = "fcmp" if is_floating(left.type) else "icmp"
        return self._compare(opcode, predicate, left, right, name, flags)

    def icmp(
        self,
        predicate: IntegerPredicate,
        lhs: Operand,
        rhs: Operand,
        name: str = "",
        *,
        flags: FlagWords = "",
    ) -> Compare:
        """`predicate` is "eq", "ne", "ult", "sge" and so on."""
        return self._compare("icmp", predicate, lhs, rhs, name, flags)

    def fcmp(
        self,
        predicate: FloatPredicate,
        lhs: Operand,
        rhs: Operand,
        name: str = "",
        *,
        flags: FlagWords = "",
    ) -> Compare:
        """`predicate` is "oeq", "une", "olt", "ord" and so on."""
        return self._compare("fcmp", predicate, lhs, rhs, name, flags)

    def select(
        self,
        condition: Operand,
        if_true: Operand,
        if_false: Operand,
        name: str = "",
        *,
        flags: FlagWords = "",
    ) -> Instruction:
        """One of two values, by an `i1`; or lane by lane, by a vector of them."""
        yes, no = self._pair("select", if_true, if_false)
        self._require_data("select", yes.type)
        is_by_lane = isinstance(condition, Value) and isinstance(condition.type, VectorType)
        truth = comparison_type(yes.type) if is_by_lane else self.context.i1
        test = value_of(truth, condition, "the condition of `select`")
        return self._make("select", (test, yes, no), name, flags)

    def phi(
        self,
        type: Type,
        incoming: Iterable[tuple[Operand, BasicBlock]] = (),
        name: str = "",
        *,
        flags: FlagWords = "",
    ) -> Phi:
        """`incoming` has pairs of a value and a block. `Phi.add_incoming` adds more later."""
        self._require_data("phi", self._type(type, "the type of `phi`"))
        pairs = list(incoming)
        values = tuple([value_of(type, value, "an incoming value") for value, _ in pairs])
        for _, block in pairs:
            if not isinstance(block, BasicBlock) or block._parent is not self.function:
                raise IRError(f"{block!r} is not a block of {self.function!r}")
        return self._add(Phi(type, values, tuple([block for _, block in pairs])), name, flags)

    def freeze(self, value: Value, name: str = "") -> Instruction:
        """The value itself, or some fixed value in place of `undef` or `poison`."""
        operand = self._value(value, "the operand of `freeze`")
        self._require_data("freeze", operand.type)
        return self._make("freeze", (operand,), name)

    # Casts

    def cast(
        self, opcode: str, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Any cast, by its opcode. Each also has a method of its own."""
        operand = self._value(value, f"the operand of `{opcode}`")
        if opcode not in CASTS:
            raise IRError(f"there is no cast `{opcode}`")
        stated = self._type(type, f"the result of `{opcode}`")
        return self._make(opcode, (operand,), name, flags, stated)

    def trunc(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Cut an integer to a narrower type. Flags: "nsw", "nuw"."""
        return self.cast("trunc", value, type, name, flags=flags)

    def zext(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Widen an integer with zeros. Flag: "nneg"."""
        return self.cast("zext", value, type, name, flags=flags)

    def sext(self, value: Value, type: Type, name: str = "") -> Instruction:
        """Widen an integer with copies of its sign bit."""
        return self.cast("sext", value, type, name)

    def fptrunc(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Round a floating-point number to a narrower type."""
        return self.cast("fptrunc", value, type, name, flags=flags)

    def fpext(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Widen a floating-point number."""
        return self.cast("fpext", value, type, name, flags=flags)

    def fptoui(self, value: Value, type: Type, name: str = "") -> Instruction:
        """A floating-point number as an unsigned integer, rounded towards zero."""
        return self.cast("fptoui", value, type, name)

    def fptosi(self, value: Value, type: Type, name: str = "") -> Instruction:
        """A floating-point number as a signed integer, rounded towards zero."""
        return self.cast("fptosi", value, type, name)

    def uitofp(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """An unsigned integer as a floating-point number. Flag: "nneg"."""
        return self.cast("uitofp", value, type, name, flags=flags)

    def sitofp(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """A signed integer as a floating-point number."""
        return self.cast("sitofp", value, type, name, flags=flags)

    def ptrtoint(self, value: Value, type: Type, name: str = "") -> Instruction:
        """The bits of a pointer as an integer."""
        return self.cast("ptrtoint", value, type, name)

    def ptrtoaddr(self, value: Value, type: Type, name: str = "") -> Instruction:
        """The address of a pointer as an integer, without its provenance."""
        return self.cast("ptrtoaddr", value, type, name)

    def inttoptr(self, value: Value, type: Type, name: str = "") -> Instruction:
        """An integer as a pointer."""
        return self.cast("inttoptr", value, type, name)

    def bitcast(self, value: Value, type: Type, name: str = "") -> Instruction:
        """The same bits as another type of the same size."""
        return self.cast("bitcast", value, type, name)

    def addrspacecast(self, value: Value, type: Type, name: str = "") -> Instruction:
        """A pointer as one into another address space."""
        return self.cast("addrspacecast", value, type, name)

    def int_cast(self, value: Value, type: Type, name: str = "", *, signed: bool = False) -> Value:
        """`value` at another width: extended, truncated, or itself if the type is the same."""
        source = self._value(value, "the operand of `int_cast`").type.scalar
        target = self._type(type, "the result of `int_cast`").scalar
        if not isinstance(source, IntegerType) or not isinstance(target, IntegerType):
            raise IRError(f"`int_cast` takes integers, not {value.type} and {type}")
        if value.type is type:
            return value
        widening = "sext" if signed else "zext"
        return self.cast("trunc" if target.width < source.width else widening, value, type, name)

    def float_cast(self, value: Value, type: Type, name: str = "") -> Value:
        """`value` at another precision: extended, truncated, or itself if the type is the same."""
        source = self._value(value, "the operand of `float_cast`").type
        if source is self._type(type, "the result of `float_cast`") and is_floating(type):
            return value
        is_narrowing = scalar_width(type) < scalar_width(source)
        return self.cast("fptrunc" if is_narrowing else "fpext", value, type, name)

    def reinterpret(self, value: Value, type: Type, name: str = "") -> Value:
        """The same bits as another type: `value` itself, or what casts make of it.

        Unlike `bitcast`, it also goes between pointers and numbers of their size.
        """
        source = self._value(value, "the operand of `reinterpret`").type
        if source is self._type(type, "the result of `reinterpret`"):
            return value
        is_from_pointer = isinstance(source.scalar, PointerType)
        if is_from_pointer == isinstance(type.scalar, PointerType):
            return self.bitcast(value, type, name)
        pointers, numbers = (source, type) if is_from_pointer else (type, source)
        addresses = integers_like(pointers, self.module.layout.size_in_bits(pointers.scalar))
        if numbers is addresses:
            return self.cast("ptrtoint" if is_from_pointer else "inttoptr", value, type, name)
        check_cast("bitcast", numbers, addresses)
        if is_from_pointer:
            return self.bitcast(self.ptrtoint(value, addresses), type, name)
        return self.inttoptr(self.bitcast(value, addresses), type, name)

    def point_to(self, pointer: Value, pointee: Type, name: str = "") -> Value:
        """`pointer` as one to `pointee`: a `bitcast`, or itself if it is that already or opaque."""
        type = self._value(pointer, "the operand of `point_to`").type
        if not isinstance(type, PointerType):
            raise IRError(f"`point_to` takes a pointer, not {type}")
        return self.reinterpret(pointer, type.pointing_to(self._type(pointee, "the pointee")), name)

    def pointer_cast(self, value: Value, type: Type, name: str = "", *, fold: bool = True) -> Value:
        """`value` as another type of pointer: itself, a constant expression or an instruction.

        Code that uses this works with typed and with opaque pointers alike. Without `fold`, the
        cast of a constant is an instruction too.
        """
        source = self._value(value, "the operand of `pointer_cast`").type.scalar
        target = self._type(type, "the result of `pointer_cast`").scalar
        if not isinstance(source, PointerType) or not isinstance(target, PointerType):
            raise IRError(f"`pointer_cast` takes pointers, not {value.type} and {type}")
        if value.type is type:
            return value
        opcode = "bitcast" if source.address_space == target.address_space else "addrspacecast"
        if not fold or not isinstance(value, Constant):
            return self.cast(opcode, value, type, name)
        return ConstantExpr.cast(opcode, value, type)

    # Vectors and aggregates

    def extractelement(self, vector: Value, index: Value | int, name: str = "") -> Instruction:
        """One lane of a vector."""
        operands = (self._value(vector, "the vector"), self._scalar_index(index))
        return self._make("extractelement", operands, name)

    def insertelement(
        self, vector: Value, element: Operand, index: Value | int, name: str = ""
    ) -> Instruction:
        """A vector with one lane replaced."""
        type = as_vector(self._value(vector, "the vector").type)
        new = value_of(type.element, element, "the new element")
        return self._make("insertelement", (vector, new, self._scalar_index(index)), name)

    def shufflevector(
        self, lhs: Value, rhs: Value | None, mask: Constant | Sequence[int | None], name: str = ""
    ) -> Instruction:
        """None stands for what does not matter: `rhs`, or a lane of a `mask` that is a list."""
        other = ConstantUndef.get(self._value(lhs, "the vector").type) if rhs is None else rhs
        left, right = self._pair("shufflevector", lhs, other)
        return self._make("shufflevector", (left, right, self._mask(mask)), name)

    def extractvalue(
        self, aggregate: Value, indices: int | Sequence[int], name: str = ""
    ) -> AggregateAccess:
        """A member of a struct or array value. Several `indices` reach a nested one."""
        path = (indices,) if isinstance(indices, int) else tuple(indices)
        return self._member("extractvalue", (self._value(aggregate, "the aggregate"),), path, name)

    def insertvalue(
        self, aggregate: Value, member: Operand, indices: int | Sequence[int], name: str = ""
    ) -> AggregateAccess:
        """A struct or array value with one member replaced."""
        path = (indices,) if isinstance(indices, int) else tuple(indices)
        type = self._value(aggregate, "the aggregate").type
        new = value_of(extracted_type(type, path), member, "the new member")
        return self._member("insertvalue", (aggregate, new), path, name)

    def aggregate(self, type: Type, parts: Iterable[Operand]) -> Value:
        """A vector, array or struct, made by inserting each part that is not `undef`.

        The parts are taken one by one, so an iterator may make each with this builder.
        """
        whole: Value = ConstantUndef.get(self._type(type, "the type of `aggregate`"))
        for index, part in enumerate(parts):
            if index >= element_count(type):
                raise IRError(f"{type} has no element {index}")
            if isinstance(part, ConstantUndef):
                continue
            if isinstance(type, VectorType):
                whole = self.insertelement(whole, part, index)
            else:
                whole = self.insertvalue(whole, part, index)
        return whole

    def _compare(
        self, opcode: str, predicate: str, lhs: Operand, rhs: Operand, name: str, flags: FlagWords
    ) -> Compare:
        if opcode == "icmp":
            check_keyword(keywords.INTEGER_PREDICATE, predicate, self._release)
        else:
            check_keyword(keywords.FLOAT_PREDICATE, predicate, self._release)
        left, right = self._pair(opcode, lhs, rhs)
        type = result_type(opcode, (left, right), left.type)
        return self._add(Compare(opcode, type, predicate, left, right), name, flags)

    def _member(
        self, opcode: str, operands: tuple[Value, ...], path: tuple[int, ...], name: str
    ) -> AggregateAccess:
        type = result_type(opcode, operands, operands[0].type, path)
        return self.insert(AggregateAccess(opcode, type, operands, path), name)

    def _pair(self, opcode: str, lhs: object, rhs: object) -> tuple[Value, Value]:
        """Two operands of one type, which either may tell."""
        role = f"an operand of `{opcode}`"
        known = rhs if isinstance(rhs, Value) and not isinstance(lhs, Value) else lhs
        type = self._value(known, role).type
        return value_of(type, lhs, role), value_of(type, rhs, role)

    def _require_data(self, opcode: str, type: Type) -> None:
        if type.kind in ("void", "label", "metadata", "function", "token"):
            raise IRError(f"`{opcode}` cannot have type {type}")

    def _scalar_index(self, index: object) -> Value:
        value = index_operand(self.context, index)
        if not isinstance(value.type, IntegerType):
            raise IRError(f"one integer is needed, not {value!r}")
        return value

    def _mask(self, mask: object) -> Value:
        i32 = self.context.i32
        if isinstance(mask, (list, tuple, range)):
            has_poison = self.module.release.prints_poison_in_masks
            free = ConstantPoison.get(i32) if has_poison else ConstantUndef.get(i32)
            lanes = [free if lane is None else constant_of(i32, lane) for lane in mask]
            return ConstantAggregate.get(VectorType.get(i32, len(lanes)), lanes)
        return self._value(mask, "the mask")
