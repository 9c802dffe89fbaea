"""The types of functions and calls, and the declarations of intrinsics."""

# build: compile

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from bcio.errors import TargetError
from bcio.ir.attributes import AttributeList
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.ir.values import Value
from bcio.targets.pointers import attributes
from bcio.targets.pointers.intrinsics import typed_intrinsic
from bcio.targets.pointers.terms import Terms


class Signatures:
    def __init__(self, module: Module, terms: Terms) -> None:
        self._module = module
        self._terms = terms
        #: The name and type that each intrinsic had.
        self._originals: dict[Function, tuple[str, FunctionType]] = {}
        self._declarations: dict[tuple[Function, FunctionType], Function] = {}
        self._by_name: dict[tuple[str, FunctionType], Function] = {}

    def as_stated(self, types: Sequence[Type], opaque: AttributeList) -> list[Type]:
        """The types of parameters or arguments, with the pointees that their attributes state."""
        found = list(types)
        for index, each in enumerate(opaque.parameters[: len(found)]):
            pointee, type = attributes.stated_pointee(each) if each else None, found[index]
            if pointee is not None and isinstance(type, PointerType):
                found[index] = PointerType.to(self._terms.plain_type(pointee), type.address_space)
        return found

    def set_aside(self, intrinsic: Function) -> None:
        """Its calls decide its type and name, and may need several declarations."""
        self._originals[intrinsic] = (intrinsic.name, intrinsic.function_type)
        intrinsic.name = ""

    def original_name(self, callee: Value) -> str:
        """Empty unless it is an intrinsic that has been set aside."""
        found = self._originals.get(callee) if isinstance(callee, Function) else None
        return "" if found is None else found[0]

    def declare(self, intrinsic: Function, wish: FunctionType) -> Function:
        found = self._declarations.get((intrinsic, wish))
        if found is None:
            name, opaque = self._originals[intrinsic]
            key = typed_intrinsic(name, opaque, wish, self._module.release)
            found = self._by_name.get(key)
            if found is None:
                found = self._by_name[key] = self._new_declaration(intrinsic, *key)
            self._declarations[intrinsic, wish] = found
        return found

    def finish(self) -> None:
        """Declare the intrinsics that nothing calls, and drop those that another has replaced."""
        for intrinsic, (_, opaque) in self._originals.items():
            if intrinsic.name:
                continue
            wish = self._terms.plain_type(opaque)
            assert isinstance(wish, FunctionType)
            # One that the release cannot declare is dropped. A call to it has been refused.
            with suppress(TargetError):
                self.declare(intrinsic, wish)
            if not intrinsic.name:
                intrinsic.erase()

    def _new_declaration(self, intrinsic: Function, name: str, type: FunctionType) -> Function:
        function = intrinsic
        if intrinsic.name:
            function = self._module.add_function("", type, intrinsic.address_space)
            function.attributes = intrinsic.attributes
            function.calling_convention = intrinsic.calling_convention
        function.name = name
        set_function_type(function, type)
        return function


def set_function_type(function: Function, type: FunctionType) -> None:
    function.mutate_type(PointerType.to(type, function.address_space))
    function.value_type = type
    for argument in function.arguments:
        argument.mutate_type(type.parameters[argument.index])
