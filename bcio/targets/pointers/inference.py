"""The evidence for pointees that a module holds, gathered in one walk."""

# build: compile

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, Final

from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantAggregate, ConstantExpr, ConstantInt, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalValue, GlobalVariable
from bcio.ir.instructions import AggregateAccess, Alloca, GetElementPtr, Instruction, MemoryAccess
from bcio.ir.module import Module
from bcio.ir.operand_rules import opcodes_of
from bcio.ir.result_types import constant_index, pointee_of
from bcio.ir.types import ArrayType, PointerType, StructType, Type, VectorType
from bcio.ir.values import User, Value
from bcio.targets.pointers.attributes import stated_pointee
from bcio.targets.pointers.debug_types import DebugTypes, described_variable, types_of_variable
from bcio.targets.pointers.erasure import is_identified
from bcio.targets.pointers.geometry import Geometry, is_bytes
from bcio.targets.pointers.multiples import known_factor
from bcio.targets.pointers.prescribed import Prescribed, Prescriber
from bcio.targets.pointers.solver import Solver
from bcio.targets.pointers.source_names import (
    FieldAccess,
    field_access,
    outermost_struct,
    pointee_name,
    source_name,
)
from bcio.targets.pointers.structs import StructMaker
from bcio.targets.pointers.terms import AGGREGATE_KINDS, EXTERNAL, LOCAL, SHARED, Cell, Term, Terms

#: Operations that hand on one of their operands, or elements of them.
SAME_POINTEE: Final = (
    *("phi", "select", "freeze", "bitcast", "addrspacecast", "dso_local_equivalent", "no_cfi"),
    *("extractelement", "insertelement", "shufflevector"),
)
#: Intrinsics that return their first argument, whatever it points to.
PASS_THROUGH: Final = (
    *("llvm.threadlocal.address.", "llvm.ptrmask.", "llvm.ssa.copy."),
    "llvm.preserve.union.access.index.",
)
#: The `void *` and `char *` functions of the runtimes, which LLVM recognises only with `i8*`.
_TAKES_BYTES: Final = re.compile(
    r"(m|c|re|v|aligned_)alloc|free|(__)?mem(cpy|move|set|cmp|r?chr|pcpy|align)(_chk)?|b(cmp|zero)"
    r"|st[rp]n?(len|cpy|cat|cmp|casecmp|dup|r?chr|str|c?spn|pbrk)|puts|(s|sn)?printf|s?scanf"
    r"|m(un)?map(64)?|read|write|getenv|ato[ilf]|_Zn[wa][mj].*|_Zd[la]Pv.*"
    r"|__cxa_(allocate_exception|free_exception|throw|begin_catch|get_exception_ptr)"
    r"|__dynamic_cast|__rust_(alloc|alloc_zeroed|realloc|dealloc)|objc_.*"
)


class Inference:
    """Once made, it has a type for every global and value of the module."""

    def __init__(
        self, module: Module, geometry: Geometry, types: list[Type], prescribed: Prescribed
    ) -> None:
        """`types` are all that the module has."""
        self._geometry = geometry
        bodies = [(function, function.instructions) for function in module.functions]
        self.terms = Terms(module, _held_types(bodies))
        self._holds_pointers = self.terms.eraser.holds_pointers
        prescriber = Prescriber(self.terms, prescribed, types)
        given = {value: prescriber.term_for(value) for value in module.global_values}
        self._structs = StructMaker(self.terms, geometry, [*types, *prescriber.types.values()])
        self._solver = Solver(self.terms, geometry, self._structs)
        self._values: dict[Value, Term] = {}
        #: What each global and alloca holds, and the source type of each GEP.
        self._contents: dict[Value, Term] = {}
        self._decided: dict[Term, Cell] = {}
        self._pinned: set[Term] = set()
        self._expressions: list[ConstantExpr] = []
        self._flowed: set[tuple[Value, Term]] = set()
        self._source_structs: dict[Cell, list[FieldAccess]] = {}
        self._named_pointees: list[tuple[Cell, str]] = []
        self._debug_calls: list[Call] = []
        self._result = self.terms.byte

        for value in module.global_values:
            self._declare(value, given[value])
        for value in module.global_values:
            self._define(value)
        for function, instructions in bodies:
            self._result, *parameters = self.terms.members(self._contents[function])
            if instructions:
                self._values.update(zip(function.arguments, parameters, strict=True))
            for instruction in instructions:
                handler = _HANDLERS.get(instruction.opcode)
                if handler is not None:
                    handler(self, instruction)
        # The list grows as nested ones are met.
        for expression in self._expressions:
            if expression.source_type is not None:
                self._offset(expression, expression.source_type)
            elif expression.opcode in SAME_POINTEE:
                self._merge_operands(expression)
        # DXIL has types of its own for what the source declares.
        has_debug_info = "llvm.dbg.cu" in module.named_metadata and module.target.family != "dxil"
        if has_debug_info and geometry.has_offsets:
            self._read_debug_info(module)
        self._merge_source_structs()
        self._solver.solve()

    def type_of(self, value: Value) -> Type:
        """The type that suits the uses of a value, whose own type must still be opaque."""
        term = self._values.get(value)
        return self.terms.type_of(self.terms.plain(value.type) if term is None else term)

    def content_type(self, value: Value, opaque: Type) -> Type:
        """For the value type of a global, the type of an alloca or the source type of a GEP."""
        term = self._contents.get(value)
        return self.terms.type_of(self.terms.plain(opaque) if term is None else term)

    def view_of(self, value: Value) -> Type | None:
        """The pointee that a pointer's uses suggest, which its definition may not give it."""
        term = self._values.get(value)
        if term is None or term.cell is None or term.cell.root().term is None:
            return None
        return pointee_of(self.terms.type_of(term))

    # Terms and cells

    def _term(self, value: Value) -> Term:
        term = self._values.get(value)
        if term is None:
            term = self.terms.fresh(value.type, LOCAL)
            # One `null` stands in many places that have nothing to do with each other.
            if isinstance(value, ConstantExpr) or not isinstance(value, Constant):
                self._values[value] = term
            if isinstance(value, ConstantExpr):
                self._expressions.append(value)
        return term

    def _cell(self, value: Value) -> Cell | None:
        return _cell_in(self._term(value)) if isinstance(value.type.scalar, PointerType) else None

    def _point(self, cell: Cell | None, pointee: Term) -> None:
        """An array of bytes only gives a size, as in all of Rust's allocas."""
        assert cell is not None
        if isinstance(pointee.type, ArrayType) and is_bytes(pointee.type):
            cell.size = pointee.type.count
        else:
            cell.term = pointee

    def _access(self, pointer: Value, term: Term) -> None:
        cell = self._decided.get(term)
        if cell is None:
            cell = self._decided[term] = Cell(term)
        self._solver.place(self._cell(pointer), 0, cell)

    def _flow(self, value: Value, term: Term) -> None:
        """`value` is put where `term` is wanted."""
        if isinstance(value, ConstantAggregate):
            if self._holds_pointers(value.type) and (value, term) not in self._flowed:
                self._flowed.add((value, term))
                members = self.terms.members(term)
                for index, element in enumerate(value.operands):
                    self._flow(element, members[index if isinstance(term.type, StructType) else 0])
        elif isinstance(value.type.scalar, PointerType) and _cell_in(term) is not self.terms.bytes:
            self._solver.link(_cell_in(term), self._cell(value))

    def _pin(self, term: Term) -> None:
        """Make the pointers in a term `i8*`."""
        if term.cell is not None:
            term.cell.term = self.terms.byte
        elif term not in self._pinned and not is_identified(term.type):
            self._pinned.add(term)
            for member in self.terms.members(term):
                self._pin(member)

    # Globals

    def _declare(self, value: GlobalValue, given: Term | None) -> None:
        is_external = isinstance(value, Function) and value.is_declaration
        is_library = is_external and _TAKES_BYTES.fullmatch(value.name)
        if given is not None:
            content = given
        elif is_library or value.name.startswith("llvm.") or value.linkage == "appending":
            content = self.terms.plain(value.value_type)
        else:
            content = self.terms.fresh(value.value_type, EXTERNAL if is_external else SHARED)
        if isinstance(value, Function):
            self._pin_parameters(value, self.terms.members(content)[1:])
        self._contents[value] = content
        # A literal struct only spells out the initializer's bytes: the source had another type.
        is_stand_in = isinstance(content.type, StructType) and content.type.is_literal
        self._values[value] = Term(value.type, (), Cell(None if is_stand_in else content))

    def _pin_parameters(self, function: Function, parameters: Sequence[Term]) -> None:
        for index, parameter in enumerate(parameters):
            pointee = stated_pointee(function.attributes.parameter(index))
            if function.name == "main" and index > 0:
                pointee = function.context.ptr
            if pointee is not None and parameter.cell not in (None, self.terms.bytes):
                self._point(parameter.cell, self.terms.plain(pointee))

    def _define(self, value: GlobalValue) -> None:
        content = self._contents[value]
        if isinstance(value, GlobalVariable) and value.initializer is not None:
            self._flow(value.initializer, content)
        elif isinstance(value, GlobalAlias) and value.aliasee is not None:
            self._flow(value.aliasee, self._values[value])
        elif isinstance(value, GlobalIFunc) and isinstance(value.resolver, Function):
            result = self.terms.members(self._contents[value.resolver])[0]
            if result.cell is not self.terms.bytes:
                self._solver.link(result.cell, Cell(content))

    # Instructions

    def _alloca(self, alloca: Alloca) -> None:
        make = self.terms.plain if "swifterror" in alloca.flags else self.terms.fresh
        self._contents[alloca] = make(alloca.allocated_type)
        self._point(self._cell(alloca), self._contents[alloca])

    def _load_or_store(self, access: MemoryAccess) -> None:
        value = access if access.opcode == "load" else access.operands[0]
        if isinstance(value.type.scalar, PointerType):
            # The memory's own cell, since other values that pass through it may disagree.
            term = self.terms.fresh(value.type)
            self._flow(value, term)
            if term.cell is not None and (name := pointee_name(access)):
                self._named_pointees.append((term.cell, name))
        else:
            term = self.terms.plain(value.type)
        self._access(access.pointer, term)
        if self._geometry.has_offsets:
            self._note_source_struct(access)

    def _atomic(self, access: MemoryAccess) -> None:
        term = self._term(access)
        if access.opcode == "cmpxchg":
            term = self.terms.members(term)[0]
        self._access(access.pointer, term)
        for value in access.operands[1:]:
            self._flow(value, term)

    def _gep(self, gep: GetElementPtr) -> None:
        self._offset(gep, gep.source_type)

    def _offset(self, gep: User, source_type: Type) -> None:
        base, *indices = gep.operands
        if len(indices) == 1 and is_bytes(source_type):
            self._byte_offset(gep, source_type)
            return
        term = self._contents[gep] = self.terms.fresh(source_type)
        self._access(base, term)
        if len(indices) == 1 and not isinstance(indices[0], Constant):
            self._note_element(base, term)
        for index in indices[1:]:
            is_struct = isinstance(term.type, StructType)
            term = self.terms.members(term)[constant_index(index) if is_struct else 0]
        self._point(self._cell(gep), term)

    def _byte_offset(self, gep: User, unit: Type) -> None:
        base, index = gep.operands
        whole, result = self._cell(base), self._cell(gep)
        assert result is not None
        size = self._geometry.size(unit) if self._geometry.has_offsets else 0
        if size and isinstance(index, ConstantInt):
            self._solver.place(whole, index.signed * size, result)
        elif (stride := size * known_factor(index)) > 1:
            # An array: the second element stands for any, and is like the first.
            self._solver.place(whole, stride, result)
            self._solver.link(whole, result)
        else:
            self._access(base, self.terms.byte)
            self._note_element(base, self.terms.byte)

    def _note_element(self, pointer: Value, term: Term) -> None:
        cell = self._cell(pointer)
        if cell is not None:
            cell.element = cell.element or term

    def _merge_operands(self, user: User) -> None:
        if isinstance(user.type.scalar, PointerType):
            for operand in user.operands:
                self._flow(operand, self._term(user))

    def _compare(self, comparison: Instruction) -> None:
        left, right = comparison.operands
        self._solver.link(self._cell(left), self._cell(right))

    def _member(self, access: AggregateAccess) -> None:
        term = self.terms.fresh(access.operands[0].type)
        for index in access.indices:
            term = self.terms.members(term)[index if isinstance(term.type, StructType) else 0]
        self._flow(access if access.opcode == "extractvalue" else access.operands[1], term)

    def _return(self, instruction: Instruction) -> None:
        for value in instruction.operands:
            self._flow(value, self._result)

    def _landingpad(self, pad: Instruction) -> None:
        self._pin(self._term(pad))

    def _call(self, call: Call) -> None:
        callee, type = call.callee, call.function_type
        arguments = call.arguments
        for at, attributes in enumerate(call.attributes.parameters[: len(arguments)]):
            pointee = stated_pointee(attributes) if attributes else None
            if pointee is not None:
                self._access(arguments[at], self.terms.plain(pointee))
        if isinstance(callee, Function) and callee.is_intrinsic:
            self._intrinsic_call(call, callee.name)
        elif isinstance(callee, GlobalValue) and callee.value_type is type:
            members = self.terms.members(self._contents[callee])
            for value, term in zip((call, *call.arguments), members, strict=False):
                self._flow(value, term)
        elif not isinstance(callee, InlineAsm):
            signature = self.terms.fresh(type)
            self._access(callee, signature)
            members = self.terms.members(signature)
            for value, term in zip((call, *call.arguments), members, strict=False):
                self._flow(value, term)

    def _intrinsic_call(self, call: Call, name: str) -> None:
        if name.startswith(PASS_THROUGH) and call.arguments:
            self._solver.link(self._cell(call), self._cell(call.arguments[0]))
        elif isinstance(call.type, StructType):
            self._pin(self._term(call))
        elif name in ("llvm.dbg.value", "llvm.dbg.declare"):
            self._debug_calls.append(call)
        if name.startswith("llvm.coro."):
            # The coroutine passes insist on `i8*` in the helper functions that they are given.
            for helper in call.arguments:
                if isinstance(helper, Function):
                    self._pin(self._contents[helper])

    # What the source says

    def _read_debug_info(self, module: Module) -> None:
        debug = DebugTypes(self.terms, self._geometry, self._structs, self._solver)
        for function in module.functions:
            debug.describe_signature(self._contents[function], function)
        for variable in module.global_variables:
            for type in types_of_variable(variable):
                debug.describe(self._contents[variable], type)
        for call in self._debug_calls:
            value, type = described_variable(call) or (call, None)
            # A declaration tells of what an `alloca` holds.
            terms = self._values if call.callee.name == "llvm.dbg.value" else self._contents
            if value in terms:
                debug.describe(terms[value], type)

    def _note_source_struct(self, access: MemoryAccess) -> None:
        found = field_access(access, self._geometry)
        cell = None if found is None else self._cell(found.base)
        if found is not None and cell is not None:
            self._source_structs.setdefault(cell, []).append(found)

    def _merge_source_structs(self) -> None:
        """Pointers to one struct of the source get one type: the module's own, if it has one."""
        named: list[tuple[Cell, str, object]] = []
        for cell, accesses in self._source_structs.items():
            node = outermost_struct(accesses)
            if node is not None and cell.term is None:
                name = source_name(node)
                named.append((cell, name, name or node))
        first: dict[object, Cell] = {}
        for cell, name, key in named + [(cell, name, name) for cell, name in self._named_pointees]:
            struct = self._structs.find(name)
            if struct is not None and not struct.is_opaque:
                cell.term = self.terms.fresh(struct)
            else:
                cell.name = name or "anon"
                self._solver.merge(first.setdefault(key, cell), cell)


_HANDLERS: Final[dict[str, Callable[[Inference, Any], None]]] = {
    **dict.fromkeys(SAME_POINTEE, Inference._merge_operands),
    **dict.fromkeys(opcodes_of("call"), Inference._call),
    **dict.fromkeys(("load", "store"), Inference._load_or_store),
    **dict.fromkeys(("cmpxchg", "atomicrmw"), Inference._atomic),
    **dict.fromkeys(opcodes_of("member"), Inference._member),
    "alloca": Inference._alloca,
    "getelementptr": Inference._gep,
    "icmp": Inference._compare,
    "landingpad": Inference._landingpad,
    "ret": Inference._return,
}


def _cell_in(term: Term) -> Cell | None:
    """That of a pointer, or of a vector of them."""
    return term.members[0].cell if isinstance(term.type, VectorType) and term.members else term.cell


def _held_types(bodies: list[tuple[Function, list[Instruction]]]) -> set[Type]:
    """The aggregates that values or attributes have."""
    held: set[Type] = set()
    signatures = {function.function_type for function, _ in bodies}
    lists = {function.attributes for function, _ in bodies}
    for _, instructions in bodies:
        for instruction in instructions:
            held.add(instruction.type)
            if isinstance(instruction, Call):
                signatures.add(instruction.function_type)
                lists.add(instruction.attributes)
            elif instruction.opcode in ("store", "extractvalue"):
                held.add(instruction.operands[0].type)
    held.update(type for signature in signatures for type in signature.subtypes)
    stated = [stated_pointee(each) for attributes in lists for each in attributes.parameters]
    held.update(type for type in stated if type is not None)
    return {type for type in held if type.kind in AGGREGATE_KINDS}
