"""The builder: its calls, terminators and exception pads. Its base classes make the rest."""

# build: interpret

from __future__ import annotations

from collections.abc import Iterable, Mapping

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.build_memory import MemoryBuilder
from bcio.ir.calls import Call, OperandBundle, TailMarker
from bcio.ir.constants import Constant, ConstantExpr, InlineAsm
from bcio.ir.debug_info import DebugRecord, DIExpression, DILocation, DINode
from bcio.ir.flags import CLEANUP, FlagWords
from bcio.ir.functions import Function
from bcio.ir.inserter import Operand
from bcio.ir.instructions import CatchSwitch, Instruction, Switch
from bcio.ir.literals import value_of
from bcio.ir.metadata import Metadata, ValueAsMetadata
from bcio.ir.operand_rules import check_cases
from bcio.ir.types import ArrayType, FunctionType, IntegerType, PointerType, Type
from bcio.ir.values import Value, check_reach
from bcio.releases.generated import spans

__all__ = ["Builder"]


class Builder(MemoryBuilder):
    """Makes instructions, checks them, and inserts them one after another.

    `Builder(block)` inserts at the end of a block, and `Builder(instruction)` just before one. Each
    method is named for its opcode and returns the instruction; nothing is folded. A Python number
    serves as an operand wherever the other operands tell its type. A method that raises has
    inserted nothing, except that `aggregate` keeps the parts before the one that did not fit.
    """

    def call(
        self,
        callee: Value,
        arguments: Iterable[Operand] = (),
        name: str = "",
        *,
        function_type: FunctionType | None = None,
        bundles: Iterable[OperandBundle] = (),
        tail: TailMarker = "",
        flags: FlagWords = "",
    ) -> Call:
        """A call with the callee's own calling convention.

        Only a call through an opaque pointer needs a `function_type`.
        """
        if tail not in ("", "tail", "musttail", "notail"):
            raise IRError(f'`tail` is "tail", "musttail", "notail" or empty, not {tail!r}')
        call = self._call("call", callee, arguments, function_type, bundles, [])
        call.tail = tail
        return self._add(call, name, flags)

    def invoke(
        self,
        callee: Value,
        arguments: Iterable[Operand],
        normal: BasicBlock,
        unwind: BasicBlock,
        name: str = "",
        *,
        function_type: FunctionType | None = None,
        bundles: Iterable[OperandBundle] = (),
    ) -> Call:
        """A call that goes on to `normal`, or to `unwind` if the callee throws."""
        call = self._call("invoke", callee, arguments, function_type, bundles, [normal, unwind])
        return self.insert(call, name)

    def callbr(
        self,
        callee: Value,
        arguments: Iterable[Operand],
        default: BasicBlock,
        indirect: Iterable[BasicBlock],
        name: str = "",
        *,
        function_type: FunctionType | None = None,
        bundles: Iterable[OperandBundle] = (),
    ) -> Call:
        """A call of inline assembly that goes on to `default` or jumps to one of `indirect`."""
        call = self._call("callbr", callee, arguments, function_type, bundles, [default, *indirect])
        return self.insert(call, name)

    def string(self, text: str | bytes, name: str = ".str") -> Constant:
        """A pointer to the first character of a new C string. See `Module.add_string`."""
        variable = self.module.add_string(text, name)
        if self.module.has_opaque_pointers:
            return variable
        return ConstantExpr.getelementptr(variable.value_type, variable, [0, 0], inbounds=True)

    # Debug info, as a record or as a call to an intrinsic, whichever the module has

    def debug_value(self, value: Value, variable: DINode, expression: DINode | None = None) -> None:
        """Say that from here on a `DILocalVariable` has this value. It needs a `location`."""
        self._describe("value", value, variable, expression)

    def debug_declare(
        self, address: Value, variable: DINode, expression: DINode | None = None
    ) -> None:
        """Say that a `DILocalVariable` lies at this address. It needs a `location`."""
        self._describe("declare", self._address("debug_declare", address), variable, expression)

    # Terminators

    def ret(self, value: Operand = None) -> Instruction:
        """Return `value`, or nothing from a `void` function."""
        function, void = self.function, self.context.void
        result = function.function_type.result
        if result is void and value is not None:
            raise IRError(f"{function!r} returns nothing, so it cannot return {value!r}")
        if result is void:
            return self._make("ret", ())
        if value is None:
            raise IRError(f"{function!r} must return a value of type {result}")
        return self._terminate("ret", value_of(result, value, f"the result of {function!r}"))

    def br(self, target: BasicBlock) -> Instruction:
        """Go to `target`."""
        return self._terminate("br", self._target(target))

    def cond_br(self, condition: Operand, if_true: BasicBlock, if_false: BasicBlock) -> Instruction:
        """Go to one of two blocks, by an `i1`."""
        test = value_of(self.context.i1, condition, "the condition of `br`")
        return self._terminate("br", test, self._target(if_true), self._target(if_false))

    def switch(
        self,
        value: Value,
        default: BasicBlock,
        cases: Mapping[int, BasicBlock] | Iterable[tuple[Value | int, BasicBlock]] = (),
    ) -> Switch:
        """`cases` maps numbers to blocks. `Switch.add_case` adds more later."""
        type = self._value(value, "the value of `switch`").type
        if not isinstance(type, IntegerType):
            raise IRError(f"`switch` takes an integer, not {type}")
        operands: list[Value] = [value, self._target(default)]
        for number, block in cases.items() if isinstance(cases, Mapping) else cases:
            operands += [value_of(type, number, "a case of `switch`"), self._target(block)]
        check_cases(tuple(operands[2::2]))
        return self.insert(Switch(tuple(operands)))

    def indirectbr(self, address: Value, targets: Iterable[BasicBlock]) -> Instruction:
        """Go to a `BlockAddress` that is known at run time. `targets` lists all it may be."""
        blocks = [self._target(target) for target in targets]
        return self._terminate("indirectbr", self._address("indirectbr", address), *blocks)

    def unreachable(self) -> Instruction:
        """End a block whose end is never reached."""
        return self._terminate("unreachable")

    # Exceptions. The function needs a `personality`.

    def landingpad(
        self, type: Type, clauses: Iterable[Constant] = (), name: str = "", *, cleanup: bool = False
    ) -> Instruction:
        """A clause that is a pointer catches, and one that is an array filters."""
        self._require_data("landingpad", self._type(type, "the type of `landingpad`"))
        operands = tuple([self._value(clause, "a clause") for clause in clauses])
        for clause in operands:
            if not clause._is_constant() or not isinstance(clause.type, (PointerType, ArrayType)):
                raise IRError(f"a clause must be a constant pointer or array, not {clause!r}")
        if not operands and not cleanup:
            raise IRError("a `landingpad` needs a clause, or `cleanup=True`")
        pad = Instruction("landingpad", type, operands)
        if cleanup:
            pad.flags = CLEANUP
        return self.insert(pad, name)

    def resume(self, exception: Value) -> Instruction:
        """Go on unwinding with the exception that a `landingpad` gave."""
        return self._terminate("resume", self._value(exception, "the operand of `resume`"))

    def catchswitch(
        self,
        parent: Value | None,
        handlers: Iterable[BasicBlock],
        unwind: BasicBlock | None = None,
        name: str = "",
    ) -> CatchSwitch:
        """With no `parent` pad it is outermost, and with no `unwind` it unwinds to the caller."""
        blocks = [self._target(handler) for handler in handlers]
        if not blocks:
            raise IRError("a `catchswitch` needs a handler")
        blocks += [] if unwind is None else [self._target(unwind)]
        return self.insert(CatchSwitch((self._parent_pad(parent), *blocks), unwind is None), name)

    def catchpad(
        self, catchswitch: Value, arguments: Iterable[Value] = (), name: str = ""
    ) -> Instruction:
        """Begin a handler of a `catchswitch`. The personality gives `arguments` their meaning."""
        return self._pad("catchpad", _made_by(catchswitch, "catchswitch"), arguments, name)

    def cleanuppad(
        self, parent: Value | None = None, arguments: Iterable[Value] = (), name: str = ""
    ) -> Instruction:
        """Begin a cleanup. With no `parent` pad it is outermost."""
        return self._pad("cleanuppad", self._parent_pad(parent), arguments, name)

    def catchret(self, pad: Value, target: BasicBlock) -> Instruction:
        """Leave the handler that a `catchpad` began, and go to `target`."""
        return self._terminate("catchret", _made_by(pad, "catchpad"), self._target(target))

    def cleanupret(self, pad: Value, unwind: BasicBlock | None = None) -> Instruction:
        """With no `unwind` it unwinds to the caller."""
        targets = [] if unwind is None else [self._target(unwind)]
        return self._terminate("cleanupret", _made_by(pad, "cleanuppad"), *targets)

    def _describe(
        self, kind: str, value: Value, variable: DINode, expression: DINode | None
    ) -> None:
        context, module, location = self.context, self.module, self.location
        if location is None:
            raise IRError(f"`debug_{kind}` needs the builder to have a `location`")
        steps = DIExpression.of(context) if expression is None else expression
        for node, wanted in ((variable, "DILocalVariable"), (steps, "DIExpression")):
            if not isinstance(node, DINode) or node.kind != wanted or node.context is not context:
                raise IRError(f"a {wanted} of this context is needed, not {node!r}")
        check_reach(self._value(value, "the value"), context, self.function, module)
        self._check_place(self.block, f"debug_{kind}")
        operands: tuple[Metadata, ...] = (ValueAsMetadata.get(value), variable, steps)
        declared = [module.get_function(f"llvm.dbg.{each}") for each in ("value", "declare")]
        has_calls = any(each is not None and each.is_used for each in declared)
        if module.release.has_debug_records and not has_calls:
            self._add_record(DebugRecord(kind, operands, location))
            return
        arguments: list[Operand] = list(operands)
        parameters = [context.metadata] * 3
        if kind == "value" and spans.DEBUG_VALUE_OFFSETS.has(module.release):
            arguments.insert(1, 0)
            parameters.insert(1, context.i64)
        signature = FunctionType.get(context.void, parameters)
        self.call(module.get_or_insert_function(f"llvm.dbg.{kind}", signature), arguments)

    def _terminate(self, opcode: str, *operands: Value) -> Instruction:
        return self._make(opcode, operands)

    def _parent_pad(self, parent: Value | None) -> Value:
        if parent is None or parent is Constant.null(self.context.token):
            return Constant.null(self.context.token)
        return _made_by(parent, "catchpad", "cleanuppad")

    def _pad(
        self, opcode: str, parent: Value, arguments: Iterable[Value], name: str
    ) -> Instruction:
        operands = [self._value(argument, f"an argument of `{opcode}`") for argument in arguments]
        return self._make(opcode, (parent, *operands), name)

    def _call(
        self,
        opcode: str,
        callee: Value,
        arguments: Iterable[Operand],
        function_type: FunctionType | None,
        bundles: Iterable[OperandBundle],
        successors: list[BasicBlock],
    ) -> Call:
        self._address(opcode, callee)
        if function_type is None and isinstance(callee, InlineAsm):
            function_type = callee.function_type
        signature = self._pointee(opcode, callee, function_type)
        if not isinstance(signature, FunctionType):
            raise IRError(f"cannot call {callee!r}, which points to {signature}")
        given, extras = self._arguments(callee, signature, list(arguments)), list(bundles)
        if extras and not self._release.has_operand_bundles:
            raise IRError(f"{self.module.release} has no operand bundles")
        targets = [self._target(successor) for successor in successors]
        call = Call.create(signature, callee, given, extras, opcode, targets)
        called = call.called_function
        if called is not None:
            call.calling_convention = called.calling_convention
            call.location = self.location or self._location_for_inlining(called)
        return call

    def _arguments(self, callee: Value, type: FunctionType, given: list[Operand]) -> list[Value]:
        count, label = len(type.parameters), "the callee"
        if isinstance(callee, Function):
            label = "@" + callee.name
        if len(given) < count or (len(given) > count and not type.is_vararg):
            wanted = f"at least {count}" if type.is_vararg else str(count)
            noun = "argument" if count == 1 else "arguments"
            raise IRError(f"{label} has type {type}: it takes {wanted} {noun}, not {len(given)}")
        return [
            value_of(type.parameters[index], argument, f"argument {index} of {label}")
            if index < count
            else self._value(argument, f"argument {index} of {label}")
            for index, argument in enumerate(given)
        ]

    def _location_for_inlining(self, called: Function) -> DILocation | None:
        """Between functions with debug info, LLVM wants a location on each call. Line 0 will do."""
        scope = self.function.get_metadata("dbg")
        if scope is None or called.is_intrinsic:
            return None
        return DILocation.at(0, 0, scope)


def _made_by(value: object, *opcodes: str) -> Value:
    if not isinstance(value, Instruction) or value.opcode not in opcodes:
        raise IRError(f"a `{'` or `'.join(opcodes)}` is needed, not {value!r}")
    return value
