"""Making calls of DXIL's operations, by name."""

from __future__ import annotations

from difflib import get_close_matches
from typing import Final

from bcio.errors import IRError
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantExpr, ConstantInt, ConstantUndef
from bcio.ir.inserter import Operand
from bcio.ir.types import ArrayType, Type
from bcio.ir.values import Value
from bcio.records.dxil_operations import CODES, SIGNATURES
from bcio.shader.description import ResourceBinding
from bcio.shader.elements import ROLES, find_element
from bcio.shader.hlsl import Numbers
from bcio.shader.lookup import find_resource
from bcio.shader.metadata import (
    INPUTS,
    OUTPUTS,
    PATCH_CONSTANTS,
    RESOURCE_CLASSES,
    Binding,
    Entry,
    read_declarations,
    unsigned,
)
from bcio.shader.nodes import node
from bcio.shader.prototypes import ANY_STRUCT, OVERLOAD, PROTOTYPES, spelling, type_named
from bcio.shader.resources import binding_words, property_words
from bcio.shader.rules import ANNOTATED_HANDLES
from bcio.shader.upkeep import functions_of

__all__ = ["ShaderBuilder"]

_Argument = Operand | str | list[int]

_REDUCTIONS: Final = ("sum", "product", "min", "max")
# The words for some arguments, by the argument's name or by that and the operation's.
_CHOICES: Final[dict[str, tuple[str, ...]]] = {
    "atomicOp": ("add", "and", "or", "xor", "imin", "imax", "umin", "umax", "exchange"),
    "sop": ("signed", "unsigned"),
    "component": tuple("xyzw"),
    "WaveActiveOp.op": _REDUCTIONS,
    "WavePrefixOp.op": _REDUCTIONS[:2],
    "WaveActiveBit.op": ("and", "or", "xor"),
    "WaveMultiPrefixOp.op": ("sum", "and", "or", "xor", "product"),
    "QuadOp.op": ("across_x", "across_y", "diagonal"),
    "QuadVote.op": ("any", "all"),
}
_LOADS: Final = {INPUTS: "LoadInput", PATCH_CONSTANTS: "LoadPatchConstant"}
_STORES: Final = {OUTPUTS: "StoreOutput", PATCH_CONSTANTS: "StorePatchConstant"}
_MESH_STORES: Final = {OUTPUTS: "StoreVertexOutput", PATCH_CONSTANTS: "StorePrimitiveOutput"}


class ShaderBuilder(Builder):
    """A `Builder` that also makes `dx.op` calls, handles, and reads and writes of signatures."""

    def operation(
        self, name: str, /, *arguments: _Argument, overload: Type | None = None, **named: _Argument
    ) -> Call:
        """Call an operation such as "AtomicBinOp", and declare its function if need be.

        The arguments have the names that `bcio dis` shows in its comments. One that is None or
        left out is `undef`, and a choice such as `atomicOp` may be a word. `overload` is needed
        where the arguments do not tell the type, as for a load.
        """
        if name not in PROTOTYPES:
            raise IRError(_unknown(name))
        names = list(filter(None, SIGNATURES[CODES[name]].rstrip(")").partition("(")[2].split(",")))
        if len(arguments) > len(names) or named.keys() - set(names[len(arguments) :]):
            raise IRError(f"these are not the arguments of {SIGNATURES[CODES[name]]}")
        given = [*arguments, *[named.get(each) for each in names[len(arguments) :]]]
        chosen = [_choice(name, *each) for each in zip(names, given, strict=True)]
        function = PROTOTYPES[name].declare(self.module, self._overload(name, given, overload))
        operands = map(_operand, chosen, function.function_type.parameters[1:])
        return self.call(function, [CODES[name], *operands])

    def handle(
        self, resource: ResourceBinding | str, index: Value | int = 0, *, non_uniform: bool = False
    ) -> Call:
        """A handle to a resource, or to one of an array, made as the shader model wants it."""
        binding, declared = find_resource(self.module, resource), read_declarations(self.module)
        if isinstance(index, int) and not 0 <= index < unsigned(binding.size):
            raise IRError(f"{binding.label} has no element {index}")
        is_annotated = declared.shader_model >= ANNOTATED_HANDLES
        if declared.is_library:
            made = self.operation("CreateHandleForLib", self._load(binding, index, non_uniform))
        else:
            first = unsigned(binding.register)
            register = first + index if isinstance(index, int) else self.add(index, first)
            if is_annotated:
                made = self.operation(
                    "CreateHandleFromBinding", binding_words(binding), register, non_uniform
                )
            else:
                resource_class = RESOURCE_CLASSES.index(binding.resource_class)
                made = self.operation(
                    "CreateHandle", resource_class, binding.id, register, non_uniform
                )
        return (
            self.operation("AnnotateHandle", made, property_words(binding))
            if is_annotated
            else made
        )

    def load_input(self, semantic: str, component: str = "x", *, vertex: Operand = None) -> Call:
        """Read an input such as "TEXCOORD1", or a domain shader's patch constant.

        `vertex` picks the vertex or control point, in a stage that is given several.
        """
        entry = self._entry()
        sides = [INPUTS, PATCH_CONSTANTS] if entry.stage == "domain" else [INPUTS]
        side, place, type = self._component(entry, sides, semantic, component)
        has_vertices = side == INPUTS and entry.stage in ("geometry", "hull", "domain")
        _check_index("vertex", vertex, has_vertices)
        rest = [vertex] if side == INPUTS else []
        return self.operation(_LOADS[side], *place, *rest, overload=type)

    def store_output(
        self, semantic: str, component: str, value: Operand, *, index: Operand = None
    ) -> Call:
        """Write an output, a hull shader's patch constant, or a mesh shader's primitive output.

        `index` picks a mesh shader's vertex or primitive.
        """
        entry = self._entry()
        is_mesh = entry.stage == "mesh"
        sides = [PATCH_CONSTANTS] if self.function is entry.patch_function else [OUTPUTS]
        side, place, type = self._component(
            entry, sides + [PATCH_CONSTANTS] * is_mesh, semantic, component
        )
        _check_index("index", index, is_mesh)
        name, rest = (_MESH_STORES[side], [index]) if is_mesh else (_STORES[side], [])
        return self.operation(name, *place, value, *rest, overload=type)

    def _overload(self, name: str, given: list[_Argument], chosen: Type | None) -> Type | None:
        prototype = PROTOTYPES[name]
        overloads = prototype.overloads
        telling = [
            each for word, each in zip(prototype.words[2:], given, strict=True) if word == OVERLOAD
        ]
        chosen = chosen or next((each.type for each in telling if isinstance(each, Value)), None)
        if chosen is not None and not prototype.takes(chosen):
            raise IRError(f"{name} has no overload for {spelling(chosen)}")
        if chosen is not None or not overloads:
            return chosen
        if any(each is not None for each in telling) and len(overloads) > 1:
            is_float = any(isinstance(each, float) for each in telling) or "i32" not in overloads
            overloads = [each for each in overloads if each == ("f32" if is_float else "i32")]
        if len(overloads) != 1 or overloads == [ANY_STRUCT]:
            raise IRError(f"{name} needs an `overload`: {' or '.join(prototype.overloads)}")
        return type_named(self.module, overloads[0])

    def _load(self, binding: Binding, index: Value | int, non_uniform: bool) -> Value:
        variable = binding.variable
        if variable is None:
            raise IRError(f"{binding.label} has no global in this library")
        type = variable.value_type
        if not isinstance(type, ArrayType):
            return self.load(variable, alignment=4)
        if isinstance(index, (int, ConstantInt)):
            # In an instruction, the validator takes any constant as beyond an unbounded array.
            address = ConstantExpr.getelementptr(type, variable, [0, index], inbounds=True)
            return self.load(address, alignment=4)
        element = self.getelementptr(variable, [0, index], flags="inbounds")
        if non_uniform:
            element.set_metadata("dx.nonuniform", node(self.module, 1))
        return self.load(element, alignment=4)

    def _entry(self) -> Entry:
        entries = [
            e for e in read_declarations(self.module).entries if self.function in functions_of(e)
        ]
        if len(entries) != 1:
            raise IRError(f"{self.function!r} does not belong to exactly one entry point")
        return entries[0]

    def _component(
        self, entry: Entry, sides: list[int], semantic: str, component: str
    ) -> tuple[int, list[int], Type]:
        """Its signature; its element, row and column; and its type."""
        for side in sides:
            if found := find_element(entry, side, semantic):
                element, row = found
                columns = list("xyzw"[: element.columns])
                if component not in columns:
                    raise IRError(f"{semantic} has no component {component!r}")
                type = Numbers(element.component_type, 1).type(self.module)
                return side, [element.id, row, columns.index(component)], type
        raise IRError(f"the shader has no {ROLES[sides[0]]} {semantic}")


def _choice(operation: str, name: str, given: _Argument) -> Operand | list[int]:
    if isinstance(given, str):
        choices = _CHOICES.get(f"{operation}.{name}") or _CHOICES.get(name, ())
        if given not in choices:
            raise IRError(
                f"`{name}` of {operation} is {', '.join(choices) or 'a value'}, not {given!r}"
            )
        return choices.index(given)
    return given


def _operand(given: Operand | list[int], type: Type) -> Operand:
    if isinstance(given, list):
        return type(given)
    return ConstantUndef.get(type) if given is None else given


def _check_index(name: str, given: Operand, is_due: bool) -> None:
    if (given is not None) != is_due:
        raise IRError(f"this access {'needs a' if is_due else 'takes no'} `{name}`")


def _unknown(name: str) -> str:
    if name in CODES:
        return f"bcio cannot declare the function of {name}"
    hints = [f"; did you mean {each}?" for each in get_close_matches(name, PROTOTYPES, 1)]
    return f"there is no operation {name!r}{''.join(hints)}"
