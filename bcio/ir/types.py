"""Types. All but named structs are uniqued, so compare them with `is`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from bcio.errors import IRError
from bcio.ir import services
from bcio.ir.limits import MAX_EXPANDED_PARTS, MAX_INTEGER_WIDTH, MAX_NESTING

if TYPE_CHECKING:
    from bcio.ir.constants import Constant
    from bcio.ir.context import Context


class Type:
    """A type. `kind` is its keyword ("void", "float") or its family ("integer", "struct")."""

    def __init__(self, context: Context, kind: str, subtypes: tuple[Type, ...] = ()) -> None:
        self.context = context
        self.kind = kind
        #: The types that this one is made of.
        self.subtypes = subtypes
        self._constants: dict[object, Constant] = {}
        self._depth = 0
        self._parts = 1
        for subtype in subtypes:
            if subtype.context is not context:
                raise IRError(f"the type {subtype} belongs to another context")
            self._depth = max(self._depth, subtype._depth + 1)
            self._parts += subtype._parts
        if self._depth > MAX_NESTING:
            raise IRError(f"a type is nested more than {MAX_NESTING} deep")
        if self._parts > MAX_EXPANDED_PARTS:
            raise IRError(f"a type has more than {MAX_EXPANDED_PARTS} parts")

    @property
    def scalar(self) -> Type:
        """The element type of a vector; any other type itself."""
        return self

    def __call__(self, value: object) -> Constant:
        """The constant of this type that a Python value stands for, as in `context.i32(7)`.

        A number makes a number, or a vector of equal ones. None makes a null pointer, a list an
        array, vector or struct, and bytes or a string an array of plain numbers.
        """
        from bcio.ir.literals import constant_of

        return constant_of(self, value)

    def __reduce__(self) -> Any:
        raise services.unpicklable("a type")

    def __str__(self) -> str:
        return services.text_of(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


class IntegerType(Type):
    """An integer of `width` bits. The context has the usual ones, such as `i32`."""

    def __init__(self, context: Context, width: int) -> None:
        super().__init__(context, "integer")
        self.width = width

    @staticmethod
    def get(context: Context, width: int) -> IntegerType:
        found = context._types.get(width)
        if isinstance(found, IntegerType):
            return found
        if not 1 <= width <= MAX_INTEGER_WIDTH:
            raise IRError(f"an integer type cannot have {width} bits")
        made = context._types[width] = IntegerType(context, int(width))
        return made


class FloatType(Type):
    """The context's `half`, `bfloat`, `float`, `double`, `x86_fp80`, `fp128` or `ppc_fp128`."""

    def __init__(self, context: Context, kind: str, width: int) -> None:
        super().__init__(context, kind)
        self.width = width


class PointerType(Type):
    """A pointer. It is opaque (`ptr`) if `pointee` is None."""

    def __init__(self, context: Context, pointee: Type | None, address_space: int) -> None:
        super().__init__(context, "pointer", () if pointee is None else (pointee,))
        self.pointee = pointee
        self.address_space = address_space

    @staticmethod
    def opaque(context: Context, address_space: int = 0) -> PointerType:
        return _pointer(context, None, address_space)

    @staticmethod
    def to(pointee: Type, address_space: int = 0) -> PointerType:
        """The typed pointer `pointee*`."""
        return _pointer(pointee.context, pointee, address_space)

    def pointing_to(self, pointee: Type) -> PointerType:
        """A pointer like this one, but to `pointee`. An opaque pointer is that already."""
        return self if self.pointee is None else PointerType.to(pointee, self.address_space)


def _pointer(context: Context, pointee: Type | None, address_space: int) -> PointerType:
    key: object = ("pointer", pointee, address_space)
    found = context._types.get(key)
    if isinstance(found, PointerType):
        return found
    if pointee is not None and pointee.kind in ("void", "label", "metadata", "token"):
        raise IRError(f"nothing can point to {pointee}")
    if not 0 <= address_space < 1 << 24:
        raise IRError(f"there is no address space {address_space}")
    made = context._types[key] = PointerType(context, pointee, address_space)
    return made


class ArrayType(Type):
    """`count` values of the type `element`."""

    def __init__(self, element: Type, count: int) -> None:
        super().__init__(element.context, "array", (element,))
        self.element = element
        self.count = count

    @staticmethod
    def get(element: Type, count: int) -> ArrayType:
        key: object = ("array", element, count)
        found = element.context._types.get(key)
        if isinstance(found, ArrayType):
            return found
        _check_element(element, "an array")
        if not 0 <= count <= 0xFFFFFFFFFFFFFFFF:
            raise IRError(f"an array cannot have {count} elements")
        made = element.context._types[key] = ArrayType(element, count)
        return made


class VectorType(Type):
    """A vector of `count` elements, or of `vscale` times as many if it is scalable."""

    def __init__(self, element: Type, count: int, is_scalable: bool) -> None:
        super().__init__(element.context, "vector", (element,))
        self.element = element
        self.count = count
        self.is_scalable = is_scalable

    @staticmethod
    def get(element: Type, count: int, is_scalable: bool = False) -> VectorType:
        key: object = ("vector", element, count, is_scalable)
        found = element.context._types.get(key)
        if isinstance(found, VectorType):
            return found
        if not isinstance(element, (IntegerType, FloatType, PointerType, TargetType)):
            raise IRError(f"a vector cannot hold {element}")
        if not 0 < count <= 0xFFFFFFFF:
            raise IRError(f"a vector cannot have {count} elements")
        made = element.context._types[key] = VectorType(element, count, is_scalable)
        return made

    @property
    def scalar(self) -> Type:
        return self.element

    def of(self, element: Type) -> VectorType:
        """A vector of the same length, with other elements."""
        return VectorType.get(element, self.count, self.is_scalable)


class StructType(Type):
    """A literal struct, which is uniqued, or an identified one, which is not.

    An identified struct may lack a name (the text numbers it) and a body (it is opaque).
    """

    def __init__(
        self, context: Context, elements: tuple[Type, ...], is_packed: bool, is_literal: bool
    ) -> None:
        super().__init__(context, "struct", elements)
        self.name = ""
        self.is_packed = is_packed
        self.is_literal = is_literal
        self.is_opaque = not is_literal

    @staticmethod
    def get(context: Context, elements: Iterable[Type], is_packed: bool = False) -> StructType:
        members = tuple(elements)
        key: object = ("struct", members, is_packed)
        found = context._types.get(key)
        if isinstance(found, StructType):
            return found
        for member in members:
            _check_element(member, "a struct")
        made = context._types[key] = StructType(context, members, is_packed, True)
        return made

    @staticmethod
    def create(
        context: Context,
        name: str = "",
        elements: Iterable[Type] | None = None,
        is_packed: bool = False,
    ) -> StructType:
        """A new identified struct; without `elements`, an opaque one."""
        made = StructType(context, (), False, False)
        made.name = name
        context._has_identified_structs = True
        if elements is not None:
            made.set_body(elements, is_packed)
        return made

    @property
    def elements(self) -> tuple[Type, ...]:
        return self.subtypes

    def set_body(self, elements: Iterable[Type], is_packed: bool = False) -> None:
        if not self.is_opaque:
            raise IRError(f"{self} already has a body")
        members = tuple(elements)
        for member in members:
            _check_element(member, "a struct")
            if member.context is not self.context:
                raise IRError(f"the type {member} belongs to another context")
        self.subtypes = members
        self.is_packed = is_packed
        self.is_opaque = False


class FunctionType(Type):
    """A signature: the type of the `result` and those of the `parameters`."""

    def __init__(self, result: Type, parameters: tuple[Type, ...], is_vararg: bool) -> None:
        super().__init__(result.context, "function", (result, *parameters))
        self.result = result
        self.parameters = parameters
        self.is_vararg = is_vararg

    @staticmethod
    def get(result: Type, parameters: Iterable[Type] = (), is_vararg: bool = False) -> FunctionType:
        members = tuple(parameters)
        key: object = ("function", result, members, is_vararg)
        found = result.context._types.get(key)
        if isinstance(found, FunctionType):
            return found
        if result.kind in ("function", "label"):
            raise IRError(f"a function cannot return {result}")
        for member in members:
            if member.kind in ("void", "function"):
                raise IRError(f"a function cannot take {member}")
        made = result.context._types[key] = FunctionType(result, members, is_vararg)
        return made


class TargetType(Type):
    """A target extension type, such as `target("spirv.Image", float, 1)`."""

    def __init__(
        self, context: Context, name: str, types: tuple[Type, ...], integers: tuple[int, ...]
    ) -> None:
        super().__init__(context, "target", types)
        self.name = name
        self.integers = integers

    @staticmethod
    def get(
        context: Context, name: str, types: Iterable[Type] = (), integers: Iterable[int] = ()
    ) -> TargetType:
        type_tuple, integer_tuple = tuple(types), tuple(integers)
        key: object = ("target", name, type_tuple, integer_tuple)
        found = context._types.get(key)
        if isinstance(found, TargetType):
            return found
        made = context._types[key] = TargetType(context, name, type_tuple, integer_tuple)
        return made


def _check_element(element: Type, holder: str) -> None:
    if element.kind in ("void", "label", "metadata", "function", "token"):
        raise IRError(f"{holder} cannot hold {element}")
