"""The pointee types of parameters and results, which opaque pointers have lost.

Inference from use is not enough for DXIL. A payload must be a struct even if it is never read, and
a struct that is made up from offsets cannot be padded with bytes, which DXIL lays out otherwise.
"""

from __future__ import annotations

import re
from typing import Final

from bcio.errors import TargetError
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.instructions import MemoryAccess
from bcio.ir.layout import DataLayout, align_up
from bcio.ir.module import Module
from bcio.ir.result_types import pointee_of
from bcio.ir.signatures import cast_function
from bcio.ir.types import ArrayType, FunctionType, PointerType, StructType, Type
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.records.dxil_operations import PREFIX
from bcio.shader import metadata
from bcio.shader.metadata import Declarations, Entry
from bcio.support.strings import quote_name
from bcio.targets.dxil.addresses import Addresses, is_step

# A struct among the parameters in a name that Microsoft's rules have mangled.
_MANGLED_STRUCT: Final = re.compile(r"U(\w+)@@")
_MANGLED_PARAMETERS: Final = "@@YAX"
# In the state of a mesh shader.
_MESH_PAYLOAD_SIZE: Final = 4
_WORD: Final = 4
# DXIL packs vectors more tightly than LLVM does, so the offset of a field does not carry over.
_UNKNOWN_LAYOUT: Final = (
    "cannot convert to DXIL: a struct is reached only by offsets, which do not show all of its "
    "layout; keep its type in the module"
)


def choose_pointees(
    module: Module, declared: Declarations, layout: DataLayout, given: set[str]
) -> None:
    """`given` names the structs that the input had. The others were made up from offsets."""
    chooser = _Chooser(module, declared, layout, given)
    # Operations come last, since they take their types from what they are given.
    for function in sorted(module.functions, key=lambda each: each.name.startswith(PREFIX)):
        is_only_called = all(
            isinstance(user, Call) and user.callee is function for user in function.users
        )
        if is_only_called and not function.is_intrinsic:
            try:
                cast_function(function, chooser.type_for(function))
            except TargetError as error:
                raise error.within(f"function @{quote_name(function.name)}") from None


class _Chooser:
    def __init__(
        self, module: Module, declared: Declarations, layout: DataLayout, given: set[str]
    ) -> None:
        self.context = module.context
        self.declared = declared
        self.layout = layout
        self.structs = {name: type for name, type in named_structs(module).items() if name in given}
        self.entries = {
            entry.function.target: entry for entry in declared.entries if entry.function
        }

    def type_for(self, function: Function) -> FunctionType:
        old = function.function_type
        result, parameters = old.result, list(old.parameters)
        is_operation = function.name.startswith(PREFIX)
        if is_operation and isinstance(result, PointerType):
            result = result.pointing_to(self._for_result(function) or pointee_of(result))
        for index, type in enumerate(parameters):
            if isinstance(type, PointerType):
                choose = self._as_given if is_operation else self._for_parameter
                parameters[index] = type.pointing_to(choose(function, index) or pointee_of(type))
        return FunctionType.get(result, parameters, old.is_vararg)

    def _for_result(self, operation: Function) -> Type | None:
        name = _overload(operation)
        if name in self.structs or name.removeprefix("struct.") == name:
            return self.structs.get(name)
        state = self.declared.entries[0].properties.get(metadata.MESH)
        size = state[_MESH_PAYLOAD_SIZE:] if isinstance(state, tuple) else ()
        return self._struct(name, list(operation.users), metadata.integer(size[0]) if size else 0)

    def _for_parameter(self, function: Function, index: int) -> Type | None:
        argument = function.arguments[index]
        current, entry = pointee_of(argument.type), self.entries.get(function)
        if entry is not None:
            return self._for_payload(function, index, entry)
        if isinstance(current, StructType) and self.structs.get(current.name) is not current:
            padding = [each for each in current.elements if each.subtypes == (self.context.i8,)]
            if padding or current.is_packed:
                raise TargetError(_UNKNOWN_LAYOUT)
        return self._as_given(function, index) if current is self.context.i8 else None

    def _for_payload(self, function: Function, index: int, entry: Entry) -> Type | None:
        argument = function.arguments[index]
        names = _MANGLED_STRUCT.findall(function.name.partition(_MANGLED_PARAMETERS)[2])
        is_named = len(names) == len(function.arguments)
        name = "struct." + (names[index] if is_named else ("Attributes" if index else "Payload"))
        if is_named and name in self.structs:
            return self.structs[name]
        if pointee_of(argument.type) in self.structs.values():
            return None
        size = entry.properties.get(metadata.ATTRIBUTE_SIZE if index else metadata.PAYLOAD_SIZE, 0)
        return self._struct(name, [argument], metadata.integer(size))

    def _as_given(self, function: Function, index: int) -> Type | None:
        """The type of the object that every call passes."""
        if _overload(function) in self.structs:
            return self.structs[_overload(function)]
        addresses, types = Addresses(self.layout), set()
        for call in function.users:
            assert isinstance(call, Call)
            address = addresses.of(call.arguments[index])
            is_whole = not address.offset and not address.terms and not address.is_plain
            types.add(pointee_of((address.root if is_whole else call.arguments[index]).type))
        return types.pop() if len(types) == 1 else None

    def _accesses(self, roots: list[Value]) -> list[tuple[int, Type, bool]]:
        """By offset: what is read or written there, and whether a variable index is added."""
        addresses, found, pending = Addresses(self.layout), [], list(roots)
        while pending:
            pointer = pending.pop()
            for user in pointer.users:
                if is_step(user):
                    pending.append(user)
                elif isinstance(user, MemoryAccess) and user.pointer is pointer:
                    address = addresses.of(pointer)
                    if is_step(address.root):
                        raise TargetError(_UNKNOWN_LAYOUT)
                    found.append((address.offset, user.accessed_type, bool(address.terms)))
                else:
                    raise TargetError(_UNKNOWN_LAYOUT)
        return sorted(found, key=lambda access: (access[0], not access[2]))

    def _struct(self, name: str, roots: list[Value], size: int) -> Type:
        """A payload with a field for each access. `size` is its declared size, or 0 for none."""
        accesses = self._accesses(roots)
        fields: list[Type] = []
        end = 0
        for at, (offset, type, is_indexed) in enumerate(accesses):
            if offset < end:
                continue
            if offset != align_up(end, self.layout.abi_alignment(type)):
                raise TargetError(_UNKNOWN_LAYOUT)
            if is_indexed:
                limit = next(
                    (start for start, other, _ in accesses[at:] if other is not type), size
                )
                count = (limit - offset) // self.layout.alloc_size(type)
                if count < 1:
                    raise TargetError(_UNKNOWN_LAYOUT)
                type = ArrayType.get(type, count)
            fields.append(type)
            end = offset + self.layout.alloc_size(type)
        if size - end >= _WORD:
            fields.append(ArrayType.get(self.context.i32, (size - end) // _WORD))
        return StructType.create(self.context, name, fields)


def _overload(function: Function) -> str:
    """The "struct.Payload" of "dx.op.traceRay.struct.Payload"."""
    name = function.name
    return name.removeprefix(PREFIX).partition(".")[2] if name.startswith(PREFIX) else ""


def named_structs(module: Module) -> dict[str, Type]:
    types = References(module, through_metadata=False).types
    return {type.name: type for type in types if isinstance(type, StructType) and type.name}
