"""Types. All but named structs are uniqued, so compare them with `is`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final

from bcio.errors import IRError
from bcio.ir import services
from bcio.ir.limits import MAX_EXPANDED_PARTS, MAX_INTEGER_WIDTH, SHALLOW_NESTING, check_depth
from bcio.ir.marks import Markable
from bcio.support.frozen import enforce_final

if TYPE_CHECKING:
    from bcio.ir.constants import Constant
    from bcio.ir.context import Context

__all__ = [
    "ArrayType",
    "ByteType",
    "FloatType",
    "FunctionType",
    "IntegerType",
    "PointerType",
    "StructType",
    "TargetType",
    "Type",
    "VectorType",
]


class Type(Markable):
    """A type. `kind` is its keyword ("void", "float") or its family ("integer", "struct")."""

    def __init__(self, context: Context, kind: str, subtypes: tuple[Type, ...] = ()) -> None:
        self.context: Final = context
        self.kind: Final = kind
        self._subtypes = subtypes
        self._is_known_sized = False
        self._constants: dict[object, Constant] = {}
        self._depth = 0
        self._parts = 1
        for subtype in subtypes:
            if subtype.context is not context:
                raise IRError(f"the type {subtype} belongs to another context")
            self._depth = max(self._depth, subtype._depth + 1)
            self._parts += subtype._parts
        if self._depth > SHALLOW_NESTING:
            check_depth(self._depth, "a type")
        if self._parts > MAX_EXPANDED_PARTS:
            raise IRError(f"a type has more than {MAX_EXPANDED_PARTS} parts")

    @property
    def subtypes(self) -> tuple[Type, ...]:
        """The types that this one is made of."""
        return self._subtypes

    @property
    def depth(self) -> int:
        """How deep its `subtypes` nest. An identified struct counts as having none."""
        return self._depth

    @property
    def part_count(self) -> int:
        """How many types its text spells out, itself included."""
        return self._parts

    @property
    def is_sized(self) -> bool:
        """Whether values of this type can lie in memory, though the size may be scalable."""
        if self._is_known_sized:
            return True
        # Identified structs may nest without limit, and may contain themselves.
        entered: set[Type] = set()
        pending: list[tuple[Type, bool]] = [(self, False)]
        while pending:
            type, is_done = pending.pop()
            if is_done:
                # Scalable vectors may lie in a struct, but no deeper.
                members = type._subtypes if isinstance(type, StructType) else ()
                if not all(each._is_scalable() or each.has_fixed_size for each in members):
                    return False
                type._is_known_sized = True
            elif not type._is_known_sized:
                if type in entered or not type._may_have_size():
                    return False
                entered.add(type)
                pending.append((type, True))
                if isinstance(type, (StructType, ArrayType)):
                    pending += [(each, False) for each in type._subtypes]
        return True

    @property
    def has_fixed_size(self) -> bool:
        """Whether the type is sized, and its size does not depend on `vscale`."""
        if not self.is_sized:
            return False
        type: Type = self
        # A sized struct holds either scalable vectors alone or none.
        while isinstance(type, (ArrayType, StructType)) and type._subtypes:
            type = type._subtypes[0]
        return not type._is_scalable()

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

    def with_subtypes(self, subtypes: Iterable[Type]) -> Type:
        """The type like this one that is made of others. An identified struct has none."""
        return self._rebuilt(self.context, list(subtypes))

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        plain: Type = getattr(context, self.kind)
        return plain

    def _may_have_size(self) -> bool:
        return self.kind not in ("void", "label", "metadata", "token", "function")

    def _is_scalable(self) -> bool:
        return False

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
        self.width: Final = width

    @staticmethod
    def get(context: Context, width: int) -> IntegerType:
        """The integer type of this many bits."""
        found = context._types.get(width)
        if isinstance(found, IntegerType):
            return found
        if not 1 <= width <= MAX_INTEGER_WIDTH:
            raise IRError(f"an integer type cannot have {width} bits")
        made = context._types[width] = IntegerType(context, int(width))
        return made

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        return IntegerType.get(context, self.width)


class ByteType(Type):
    """A type such as `b8`: raw memory of `width` bits, which may hold a pointer's or be poison."""

    def __init__(self, context: Context, width: int) -> None:
        super().__init__(context, "byte")
        self.width: Final = width

    @staticmethod
    def get(context: Context, width: int) -> ByteType:
        """The byte type of this many bits."""
        key: object = ("byte", width)
        found = context._types.get(key)
        if isinstance(found, ByteType):
            return found
        if not 1 <= width <= MAX_INTEGER_WIDTH:
            raise IRError(f"a byte type cannot have {width} bits")
        made = context._types[key] = ByteType(context, int(width))
        return made

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        return ByteType.get(context, self.width)


class FloatType(Type):
    """The context's `half`, `bfloat`, `float`, `double`, `x86_fp80`, `fp128` or `ppc_fp128`."""

    def __init__(self, context: Context, kind: str, width: int) -> None:
        super().__init__(context, kind)
        self.width: Final = width


class PointerType(Type):
    """A pointer. It is opaque (`ptr`) if `pointee` is None."""

    def __init__(self, context: Context, pointee: Type | None, address_space: int) -> None:
        super().__init__(context, "pointer", () if pointee is None else (pointee,))
        self.pointee: Final = pointee
        self.address_space: Final = address_space

    @staticmethod
    def opaque(context: Context, address_space: int = 0) -> PointerType:
        """`ptr`, or `ptr addrspace(n)`. `Module.pointer_to` picks the kind that a module uses."""
        return _pointer(context, None, address_space)

    @staticmethod
    def to(pointee: Type, address_space: int = 0) -> PointerType:
        """The typed pointer `pointee*`."""
        return _pointer(pointee.context, pointee, address_space)

    def pointing_to(self, pointee: Type) -> PointerType:
        """A pointer like this one, but to `pointee`. An opaque pointer is that already."""
        return self if self.pointee is None else PointerType.to(pointee, self.address_space)

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        return _pointer(context, parts[0] if parts else None, self.address_space)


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
        self.element: Final = element
        self.count: Final = count

    @staticmethod
    def get(element: Type, count: int) -> ArrayType:
        """The type `[count x element]`."""
        key: object = ("array", element, count)
        found = element.context._types.get(key)
        if isinstance(found, ArrayType):
            return found
        _check_element(element, "an array")
        if not 0 <= count <= 0xFFFFFFFFFFFFFFFF:
            raise IRError(f"an array cannot have {count} elements")
        made = element.context._types[key] = ArrayType(element, count)
        return made

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        return ArrayType.get(parts[0], self.count)


class VectorType(Type):
    """A vector of `count` elements, or of `vscale` times as many if it is scalable."""

    def __init__(self, element: Type, count: int, is_scalable: bool) -> None:
        super().__init__(element.context, "vector", (element,))
        self.element: Final = element
        self.count: Final = count
        self.is_scalable: Final = is_scalable

    @staticmethod
    def get(element: Type, count: int, is_scalable: bool = False) -> VectorType:
        """The type `<count x element>`, or `<vscale x count x element>`."""
        key: object = ("vector", element, count, is_scalable)
        found = element.context._types.get(key)
        if isinstance(found, VectorType):
            return found
        if not isinstance(element, (IntegerType, ByteType, FloatType, PointerType, TargetType)):
            raise IRError(f"a vector cannot hold {element}")
        if not 0 < count <= 0xFFFFFFFF:
            raise IRError(f"a vector cannot have {count} elements")
        made = element.context._types[key] = VectorType(element, count, is_scalable)
        return made

    @property
    def scalar(self) -> Type:
        """The type of the elements."""
        return self.element

    def of(self, element: Type) -> VectorType:
        """A vector of the same length, with other elements."""
        return VectorType.get(element, self.count, self.is_scalable)

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        return self.of(parts[0])

    def _is_scalable(self) -> bool:
        return self.is_scalable


class StructType(Type):
    """A literal struct, which is uniqued, or an identified one, which is not.

    An identified struct may lack a name (the text numbers it) and a body (it is opaque).
    """

    def __init__(
        self, context: Context, elements: tuple[Type, ...], is_packed: bool, is_literal: bool
    ) -> None:
        super().__init__(context, "struct", elements)
        self._name = ""
        self._is_packed = is_packed
        self.is_literal: Final = is_literal
        self._is_opaque = not is_literal

    @property
    def name(self) -> str:
        """That of an identified struct, such as "struct.point"; else empty."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        if name != self._name:
            if self.is_literal:
                raise IRError(f"{self} is a literal struct, so it cannot have a name")
            self._name = name
            self.context._unindexed_structs.append(self)
            self.context._edited_in_place.add(self)

    @property
    def is_packed(self) -> bool:
        """Whether the members follow each other with no padding."""
        return self._is_packed

    @property
    def is_opaque(self) -> bool:
        """Whether this is an identified struct that has no body yet."""
        return self._is_opaque

    @staticmethod
    def get(context: Context, elements: Iterable[Type], is_packed: bool = False) -> StructType:
        """The literal struct of these members. `create` makes one with a name."""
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
        made._name = name
        context._has_identified_structs = True
        context._unindexed_structs.append(made)
        if elements is not None:
            made._set_body(elements, is_packed)
        return made

    @property
    def elements(self) -> tuple[Type, ...]:
        """The types of the members; none if the struct is opaque."""
        return self._subtypes

    def set_body(self, elements: Iterable[Type], is_packed: bool = False) -> None:
        """Give an opaque struct its members."""
        self._set_body(elements, is_packed)
        self.context._edited_in_place.add(self)

    def _set_body(self, elements: Iterable[Type], is_packed: bool) -> None:
        if not self.is_opaque:
            raise IRError(f"{self} already has a body")
        members = tuple(elements)
        for member in members:
            _check_element(member, "a struct")
            if member.context is not self.context:
                raise IRError(f"the type {member} belongs to another context")
        self._subtypes = members
        self._is_packed = is_packed
        self._is_opaque = False

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        if not self.is_literal:
            raise IRError(f"{self} is identified: `StructType.create` makes another")
        return StructType.get(context, parts, self._is_packed)

    def _may_have_size(self) -> bool:
        # Scalable vectors have a layout only among their equals.
        is_scalable = any(each._is_scalable() for each in self._subtypes)
        return not self._is_opaque and (not is_scalable or len(set(self._subtypes)) == 1)


class FunctionType(Type):
    """A signature: the type of the `result` and those of the `parameters`."""

    def __init__(self, result: Type, parameters: tuple[Type, ...], is_vararg: bool) -> None:
        super().__init__(result.context, "function", (result, *parameters))
        self.result: Final = result
        self.parameters: Final = parameters
        self.is_vararg: Final = is_vararg

    @staticmethod
    def get(result: Type, parameters: Iterable[Type] = (), is_vararg: bool = False) -> FunctionType:
        """The signature with this result and these parameters. `is_vararg` adds `...`."""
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

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        return FunctionType.get(parts[0], parts[1:], self.is_vararg)


class TargetType(Type):
    """A target extension type, such as `target("spirv.Image", float, 1)`."""

    def __init__(
        self, context: Context, name: str, types: tuple[Type, ...], integers: tuple[int, ...]
    ) -> None:
        super().__init__(context, "target", types)
        self.name: Final = name
        self.integers: Final = integers

    @staticmethod
    def get(
        context: Context, name: str, types: Iterable[Type] = (), integers: Iterable[int] = ()
    ) -> TargetType:
        """The target type of this name and these parameters."""
        type_tuple, integer_tuple = tuple(types), tuple(integers)
        key: object = ("target", name, type_tuple, integer_tuple)
        found = context._types.get(key)
        if isinstance(found, TargetType):
            return found
        made = context._types[key] = TargetType(context, name, type_tuple, integer_tuple)
        return made

    def _rebuilt(self, context: Context, parts: list[Type]) -> Type:
        return TargetType.get(context, self.name, parts, self.integers)

    def _may_have_size(self) -> bool:
        return self._laid_out_as() is not None

    def _is_scalable(self) -> bool:
        stand_in = self._laid_out_as()
        return stand_in is not None and stand_in._is_scalable()

    def _laid_out_as(self) -> Type | None:
        """The ordinary type that a target's own is laid out as."""
        context, name, numbers = self.context, self.name, self.integers
        if name == "aarch64.svcount":
            return VectorType.get(context.i1, 16, True)
        if name in ("wasm.externref", "wasm.funcref"):
            return PointerType.opaque(context, 10 if name == "wasm.externref" else 20)
        if name == "amdgcn.named.barrier":
            return VectorType.get(context.i32, 4)
        register = self._subtypes[0] if self._subtypes else None
        if name == "riscv.vector.tuple" and isinstance(register, VectorType) and numbers:
            return VectorType.get(context.i8, max(register.count, 8) * numbers[0], True)
        if name == "spirv.Padding" and numbers:
            return ArrayType.get(context.i8, numbers[0])
        if name == "spirv.Type" and len(numbers) == 3:
            # The size is in bytes, and the alignment in bits.
            size, alignment = numbers[1], numbers[2]
            if size == 0 or alignment == 0:
                return context.i32
            return ArrayType.get(IntegerType.get(context, alignment), size * 8 // alignment)
        if name.startswith(("spirv.", "dx.", "llvm.test.")) and name not in (
            "spirv.IntegralConstant",
            "spirv.Literal",
        ):
            return context.ptr
        return None


def _check_element(element: Type, holder: str) -> None:
    if element.kind in ("void", "label", "metadata", "function", "token"):
        raise IRError(f"{holder} cannot hold {element}")


enforce_final(Type)
