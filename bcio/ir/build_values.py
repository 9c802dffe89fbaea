"""The part of a `Builder` that computes: arithmetic, comparisons, casts, vectors and aggregates."""

# build: interpret

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantPoison,
    ConstantUndef,
)
from bcio.ir.inserter import FlagWords, Inserter, Operand
from bcio.ir.instructions import BINARY_OPERATIONS, AggregateAccess, Compare, Instruction, Phi
from bcio.ir.literals import constant_of, value_of
from bcio.ir.operand_rules import (
    check_cast,
    check_keyword,
    check_shuffle_mask,
    index_operand,
    require_family,
)
from bcio.ir.result_types import as_vector, comparison_type, extracted_type, shuffle_type
from bcio.ir.types import IntegerType, PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.literals import (
    FloatPredicate,
    IntegerPredicate,
)
from bcio.releases.generated import spans


class ValueBuilder(Inserter):
    def binary(
        self, opcode: str, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Any operation on two numbers, by its opcode. Each also has a method of its own."""
        if opcode not in BINARY_OPERATIONS:
            raise IRError(f"there is no binary operation `{opcode}`")
        left, right = self._pair(opcode, lhs, rhs)
        is_float = opcode in keywords.FLOAT_OPERATION.by_name
        require_family(opcode, left.type, ("float" if is_float else "integer",))
        return self._add(Instruction(opcode, left.type, (left, right)), name, flags)

    def add(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("add", lhs, rhs, name, flags=flags)

    def sub(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("sub", lhs, rhs, name, flags=flags)

    def mul(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("mul", lhs, rhs, name, flags=flags)

    def udiv(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("udiv", lhs, rhs, name, flags=flags)

    def sdiv(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("sdiv", lhs, rhs, name, flags=flags)

    def urem(self, lhs: Operand, rhs: Operand, name: str = "") -> Instruction:
        return self.binary("urem", lhs, rhs, name)

    def srem(self, lhs: Operand, rhs: Operand, name: str = "") -> Instruction:
        return self.binary("srem", lhs, rhs, name)

    def shl(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("shl", lhs, rhs, name, flags=flags)

    def lshr(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("lshr", lhs, rhs, name, flags=flags)

    def ashr(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("ashr", lhs, rhs, name, flags=flags)

    def and_(self, lhs: Operand, rhs: Operand, name: str = "") -> Instruction:
        return self.binary("and", lhs, rhs, name)

    def or_(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("or", lhs, rhs, name, flags=flags)

    def xor(self, lhs: Operand, rhs: Operand, name: str = "") -> Instruction:
        return self.binary("xor", lhs, rhs, name)

    def fadd(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("fadd", lhs, rhs, name, flags=flags)

    def fsub(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("fsub", lhs, rhs, name, flags=flags)

    def fmul(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("fmul", lhs, rhs, name, flags=flags)

    def fdiv(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("fdiv", lhs, rhs, name, flags=flags)

    def frem(
        self, lhs: Operand, rhs: Operand, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.binary("frem", lhs, rhs, name, flags=flags)

    def fneg(self, value: Value, name: str = "", *, flags: FlagWords = "") -> Instruction:
        """Before LLVM 8, which brought the instruction, this subtracts from -0.0."""
        operand = self._value(value, "the operand of `fneg`")
        require_family("fneg", operand.type, ("float",))
        if not spans.FNEG.has(self.module.release):
            return self.fsub(-0.0, operand, name, flags=flags)
        return self._add(Instruction("fneg", operand.type, (operand,)), name, flags)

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
        check_keyword(keywords.INTEGER_PREDICATE, predicate, self.module.release)
        left, right = self._pair("icmp", lhs, rhs)
        require_family(
            "icmp",
            left.type,
            (
                "integer",
                "pointer",
            ),
        )
        made = Compare("icmp", comparison_type(left.type), predicate, left, right)
        return self._add(made, name, flags)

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
        check_keyword(keywords.FLOAT_PREDICATE, predicate, self.module.release)
        left, right = self._pair("fcmp", lhs, rhs)
        require_family("fcmp", left.type, ("float",))
        made = Compare("fcmp", comparison_type(left.type), predicate, left, right)
        return self._add(made, name, flags)

    def select(
        self,
        condition: Operand,
        if_true: Operand,
        if_false: Operand,
        name: str = "",
        *,
        flags: FlagWords = "",
    ) -> Instruction:
        yes, no = self._pair("select", if_true, if_false)
        self._require_data("select", yes.type)
        is_by_lane = isinstance(condition, Value) and isinstance(condition.type, VectorType)
        truth = comparison_type(yes.type) if is_by_lane else self.context.i1
        test = value_of(truth, condition, "the condition of `select`")
        return self._add(Instruction("select", yes.type, (test, yes, no)), name, flags)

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
        operand = self._value(value, "the operand of `freeze`")
        self._require_data("freeze", operand.type)
        return self.insert(Instruction("freeze", operand.type, (operand,)), name)

    # Casts

    def cast(
        self, opcode: str, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        """Any cast, by its opcode. Each also has a method of its own."""
        operand = self._value(value, f"the operand of `{opcode}`")
        check_cast(opcode, operand.type, self._type(type, f"the result of `{opcode}`"))
        check_keyword(keywords.CAST, opcode, self.module.release)
        return self._add(Instruction(opcode, type, (operand,)), name, flags)

    def trunc(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.cast("trunc", value, type, name, flags=flags)

    def zext(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.cast("zext", value, type, name, flags=flags)

    def sext(self, value: Value, type: Type, name: str = "") -> Instruction:
        return self.cast("sext", value, type, name)

    def fptrunc(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.cast("fptrunc", value, type, name, flags=flags)

    def fpext(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.cast("fpext", value, type, name, flags=flags)

    def fptoui(self, value: Value, type: Type, name: str = "") -> Instruction:
        return self.cast("fptoui", value, type, name)

    def fptosi(self, value: Value, type: Type, name: str = "") -> Instruction:
        return self.cast("fptosi", value, type, name)

    def uitofp(
        self, value: Value, type: Type, name: str = "", *, flags: FlagWords = ""
    ) -> Instruction:
        return self.cast("uitofp", value, type, name, flags=flags)

    def sitofp(self, value: Value, type: Type, name: str = "") -> Instruction:
        return self.cast("sitofp", value, type, name)

    def ptrtoint(self, value: Value, type: Type, name: str = "") -> Instruction:
        return self.cast("ptrtoint", value, type, name)

    def ptrtoaddr(self, value: Value, type: Type, name: str = "") -> Instruction:
        return self.cast("ptrtoaddr", value, type, name)

    def inttoptr(self, value: Value, type: Type, name: str = "") -> Instruction:
        return self.cast("inttoptr", value, type, name)

    def bitcast(self, value: Value, type: Type, name: str = "") -> Instruction:
        return self.cast("bitcast", value, type, name)

    def addrspacecast(self, value: Value, type: Type, name: str = "") -> Instruction:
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

    def pointer_cast(self, value: Value, type: Type, name: str = "") -> Value:
        """`value` as another type of pointer: itself, a constant expression or an instruction.

        Code that uses this works with typed and with opaque pointers alike.
        """
        source = self._value(value, "the operand of `pointer_cast`").type.scalar
        target = self._type(type, "the result of `pointer_cast`").scalar
        if not isinstance(source, PointerType) or not isinstance(target, PointerType):
            raise IRError(f"`pointer_cast` takes pointers, not {value.type} and {type}")
        if value.type is type:
            return value
        opcode = "bitcast" if source.address_space == target.address_space else "addrspacecast"
        if not isinstance(value, Constant):
            return self.cast(opcode, value, type, name)
        return ConstantExpr.cast(opcode, value, type)

    # Vectors and aggregates

    def extractelement(self, vector: Value, index: Value | int, name: str = "") -> Instruction:
        element = as_vector(self._value(vector, "the vector").type).element
        operands = (vector, self._scalar_index(index))
        return self.insert(Instruction("extractelement", element, operands), name)

    def insertelement(
        self, vector: Value, element: Operand, index: Value | int, name: str = ""
    ) -> Instruction:
        type = as_vector(self._value(vector, "the vector").type)
        new = value_of(type.element, element, "the new element")
        operands = (vector, new, self._scalar_index(index))
        return self.insert(Instruction("insertelement", type, operands), name)

    def shufflevector(
        self, lhs: Value, rhs: Value, mask: Constant | Sequence[int | None], name: str = ""
    ) -> Instruction:
        """In a `mask` that is a list, None stands for a lane whose value does not matter."""
        left, right = self._pair("shufflevector", lhs, rhs)
        type = as_vector(left.type)
        lanes = self._mask(mask)
        check_shuffle_mask(type, lanes)
        result = shuffle_type(type, lanes.type)
        return self.insert(Instruction("shufflevector", result, (left, right, lanes)), name)

    def extractvalue(
        self, aggregate: Value, indices: int | Sequence[int], name: str = ""
    ) -> AggregateAccess:
        path = (indices,) if isinstance(indices, int) else tuple(indices)
        type = extracted_type(self._value(aggregate, "the aggregate").type, path)
        return self.insert(AggregateAccess("extractvalue", type, (aggregate,), path), name)

    def insertvalue(
        self, aggregate: Value, member: Operand, indices: int | Sequence[int], name: str = ""
    ) -> AggregateAccess:
        path = (indices,) if isinstance(indices, int) else tuple(indices)
        type = self._value(aggregate, "the aggregate").type
        new = value_of(extracted_type(type, path), member, "the new member")
        return self.insert(AggregateAccess("insertvalue", type, (aggregate, new), path), name)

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
