"""What a shader declares in its `dx.*` metadata: its model, entry points and resources."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from bcio.errors import FormatError
from bcio.ir.constants import ConstantExpr, ConstantInt, ConstantUndef
from bcio.ir.globals import GlobalValue
from bcio.ir.metadata import MDNode, MDString, Metadata, ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.types import ArrayType, PointerType, Type
from bcio.ir.values import Value
from bcio.support.strings import printable

TRIPLE: Final = "dxil-ms-dx"
#: By the number that the program header and a library's entry points use.
STAGES: Final = (
    *("pixel", "vertex", "geometry", "hull", "domain", "compute", "library", "raygeneration"),
    *("intersection", "anyhit", "closesthit", "miss", "callable", "mesh", "amplification", "node"),
)
#: By the name in `!dx.shaderModel`.
PROFILES: Final = {
    **{f"{stage[0]}s": stage for stage in (*STAGES[:6], "mesh", "amplification")},
    "lib": "library",
}
#: In the order of `!dx.resources`, which is also how `dx.op.createHandle` numbers them.
RESOURCE_CLASSES: Final = ("srv", "uav", "cbuffer", "sampler")
RESOURCE_KINDS: Final = (
    *("invalid", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube"),
    *("Texture1DArray", "Texture2DArray", "Texture2DMSArray", "TextureCubeArray", "TypedBuffer"),
    *("RawBuffer", "StructuredBuffer", "CBuffer", "Sampler", "TBuffer"),
    *("RTAccelerationStructure", "FeedbackTexture2D", "FeedbackTexture2DArray"),
)
#: The shader model from which operations work on whole vectors.
NATIVE_VECTORS: Final = (6, 9)
UNBOUNDED: Final = -1
GROUP_SHARED_SPACE: Final = 3
#: DXC gave this as its name in `!llvm.ident` until shortly before release 1.7.
OLD_COMPILER: Final = "clang version 3.7 (tags/RELEASE_370/final)"
_COMPILER_RELEASE: Final = re.compile(r"dxc\S* 1\.([0-9]{1,2})\.")
_NO_VALIDATOR: Final = (0, 0)

#: How HLSL writes a register of each class.
REGISTER_LETTERS: Final = dict(zip(RESOURCE_CLASSES, "tubs", strict=True))
COMPONENT_TYPES: Final = (
    *("invalid", "bool", "int16", "uint16", "int", "uint", "int64", "uint64", "half", "float"),
    *("double", "snorm half", "unorm half", "snorm float", "unorm float", "snorm double"),
    *("unorm double", "int8_t4_packed", "uint8_t4_packed"),
)
INTERPOLATIONS: Final = (
    *("", "nointerpolation", "linear", "centroid", "noperspective", "noperspective centroid"),
    *("sample", "noperspective sample"),
)
#: What follows "SV_" in a semantic. The first stands for any other semantic.
SYSTEM_VALUES: Final = (
    *("", "VertexID", "InstanceID", "Position", "RenderTargetArrayIndex", "ViewportArrayIndex"),
    *("ClipDistance", "CullDistance", "OutputControlPointID", "DomainLocation", "PrimitiveID"),
    *("GSInstanceID", "SampleIndex", "IsFrontFace", "Coverage", "InnerCoverage", "Target", "Depth"),
    *("DepthLessEqual", "DepthGreaterEqual", "StencilRef", "DispatchThreadID", "GroupID"),
    *("GroupIndex", "GroupThreadID", "TessFactor", "InsideTessFactor", "ViewID", "Barycentrics"),
    *("ShadingRate", "CullPrimitive", "StartVertexLocation", "StartInstanceLocation"),
)
#: The three signatures of an entry point. The last holds a mesh's primitive outputs too.
INPUTS, OUTPUTS, PATCH_CONSTANTS = range(3)
STREAM_COUNT: Final = 4
#: The largest 32-bit number, which ends an unbounded range of registers.
LAST_REGISTER: Final = 0xFFFFFFFF

# The tags of an entry point's properties.
FLAGS, GEOMETRY, DOMAIN, HULL, THREADS = range(5)
PAYLOAD_SIZE, ATTRIBUTE_SIZE, STAGE, MESH, AMPLIFICATION, WAVE_SIZE = range(6, 12)
WAVE_SIZE_RANGE: Final = 23
# Of an element's: its stream, the components that are indexed by a variable, and those in use.
STREAM, DYNAMIC_MASK, USAGE_MASK = 0, 2, 3
# Of a texture's or a buffer's.
TEXEL_TYPE, STRIDE, FEEDBACK_TYPE, WIDE_ATOMICS, REORDER_COHERENT = range(5)

# By stage: the tag of its properties, and their names.
_STATES: Final = {
    "geometry": (GEOMETRY, "primitive max_vertices stream_mask topology instances"),
    "domain": (DOMAIN, "domain input_points"),
    "hull": (HULL, "function input_points output_points domain partitioning primitive"),
    "mesh": (MESH, "threads max_vertices max_primitives topology payload_size"),
    "amplification": (AMPLIFICATION, "threads payload_size"),
}

# Well above what a shader needs. They stop cycles, and shared nodes that unfold without end.
_MAX_ROWS: Final = 128
_MAX_DEPTH: Final = 16
_MAX_SIZE: Final = 1 << 22


@dataclass(frozen=True)
class Symbol:
    """A constant other than an integer. It compares by its text, and so across modules."""

    text: str
    value: Value = field(compare=False)

    @property
    def target(self) -> GlobalValue | None:
        """The global that it is, or is a cast of."""
        value = self.value
        while isinstance(value, ConstantExpr) and value.opcode == "bitcast":
            value = value.operands[0]
        return value if isinstance(value, GlobalValue) else None


#: Metadata as Python values, with a tuple for each node.
Plain = int | str | Symbol | tuple["Plain", ...] | None


class Element(NamedTuple):
    """One element of a signature."""

    id: int
    semantic: str
    component_type: int
    system_value: int
    indices: tuple[Plain, ...]
    interpolation: int
    rows: int
    columns: int
    start_row: int
    start_column: int
    properties: dict[int, Plain]

    @property
    def system_name(self) -> str:
        """Such as "Position"; empty for an ordinary semantic."""
        return name_in(SYSTEM_VALUES, self.system_value)

    @property
    def is_packed(self) -> bool:
        """Whether it has registers."""
        return self.start_row >= 0

    @property
    def stream(self) -> int:
        return self.number(STREAM)

    def number(self, tag: int) -> int:
        return integer(self.properties.get(tag, 0))


class Entry(NamedTuple):
    """An entry point. A library's first has no function, and holds the module's flags."""

    function: Symbol | None
    name: str
    stage: str
    #: The inputs, the outputs, and the patch constants or a mesh's primitive outputs.
    signatures: tuple[list[Element], ...]
    properties: dict[int, Plain]

    @property
    def threads(self) -> tuple[int, ...] | None:
        counts = self.properties.get(THREADS)
        for tag in (MESH, AMPLIFICATION):
            if tag in self.properties:
                counts = fields_of(self.properties[tag], 1)[0]
        return None if counts is None else tuple(map(integer, fields_of(counts, 3)[:3]))

    @property
    def target(self) -> GlobalValue | None:
        return self.function.target if self.function else None

    @property
    def state(self) -> dict[str, int]:
        """The numbers that are particular to the stage, such as "max_vertices"."""
        tag, words = _STATES.get(self.stage, (-1, ""))
        names = words.split()
        values = zip(names, fields_of(self.properties.get(tag), len(names)), strict=False)
        return {name: integer(each) for name, each in values if name not in ("function", "threads")}

    @property
    def patch_function(self) -> GlobalValue | None:
        """What computes a hull shader's patch constants."""
        symbol = (
            _symbol(fields_of(self.properties[HULL], 1)[0]) if HULL in self.properties else None
        )
        return symbol.target if symbol else None

    @property
    def wave_sizes(self) -> tuple[int, int] | None:
        """The least and the most lanes, if the shader asks for any."""
        tagged = self.properties.get(WAVE_SIZE_RANGE, self.properties.get(WAVE_SIZE))
        least, most = (*integers(tagged), 0, 0)[:2]
        return (least, most or least) if least else None

    def has_system_value(self, side: int, *names: str) -> bool:
        return any(each.system_name in names for each in self.signatures[side])


class Binding(NamedTuple):
    """One resource, or one array of them."""

    resource_class: str
    id: int
    symbol: Symbol | None
    name: str
    space: int
    register: int
    size: int
    kind: str
    #: The fields from the kind on, which differ by class.
    details: tuple[Plain, ...]

    @property
    def is_coherent(self) -> bool:
        return self._has_uav_trait(1)

    @property
    def has_counter(self) -> bool:
        return self._has_uav_trait(2)

    @property
    def is_rasterizer_ordered(self) -> bool:
        return self._has_uav_trait(3)

    @property
    def variable(self) -> GlobalValue | None:
        """In a library, each resource is a global."""
        return self.symbol.target if self.symbol else None

    @property
    def key(self) -> tuple[str, int]:
        return self.resource_class, self.id

    @property
    def last_register(self) -> int:
        return LAST_REGISTER if self.size == UNBOUNDED else unsigned(self.register + self.size - 1)

    @property
    def place(self) -> str:
        """Such as "t0, space1"."""
        letter = REGISTER_LETTERS[self.resource_class]
        return f"{letter}{unsigned(self.register)}, space{unsigned(self.space)}"

    @property
    def label(self) -> str:
        """For messages."""
        return f"{printable(self.name) or self.kind} ({self.place})"

    @property
    def type(self) -> Type | None:
        """Of one resource, though this be an array of them."""
        pointer = None if self.symbol is None else self.symbol.value.type
        type = pointer.pointee if isinstance(pointer, PointerType) else None
        while isinstance(type, ArrayType):
            type = type.element
        return type

    def number(self, tag: int) -> int:
        """A property of a texture or a buffer, or 0."""
        at = {"srv": 2, "uav": 4}.get(self.resource_class, len(self.details))
        return integer(properties_of((*self.details[at:], None)[0]).get(tag, 0))

    def overlaps(self, other: Binding) -> bool:
        """A library's resource that has no register yet overlaps nothing."""
        return (
            (self.resource_class, self.space) == (other.resource_class, other.space)
            and UNBOUNDED not in (self.register, other.register)
            and unsigned(self.register) <= other.last_register
            and unsigned(other.register) <= self.last_register
        )

    def _has_uav_trait(self, index: int) -> bool:
        return self.resource_class == "uav" and bool(fields_of(self.details, 4)[index])


@dataclass(frozen=True)
class Declarations:
    stage: str
    shader_model: tuple[int, int]
    dxil_version: tuple[int, int]
    validator_version: tuple[int, int]
    entries: list[Entry]
    bindings: list[Binding]
    #: What made the shader, by `!llvm.ident`.
    compiler: str = ""

    @property
    def is_library(self) -> bool:
        return self.stage == "library"

    @property
    def is_for_linker(self) -> bool:
        """Whether it is a library that only DXC's linker takes, and no validator."""
        return self.is_library and self.validator_version == _NO_VALIDATOR

    @property
    def flags(self) -> int:
        return integer(self.entries[0].properties.get(FLAGS, 0)) & 0xFFFFFFFFFFFFFFFF

    def is_validated_before(self, minor: int) -> bool:
        """Whether the rules are those of a validator before 1.`minor`.

        Version 0.0 stands for the newest that the compiler knew.
        """
        if self.validator_version == _NO_VALIDATOR:
            release = _COMPILER_RELEASE.match(self.compiler)
            return (
                int(release[1]) < minor if release else self.compiler == OLD_COMPILER and minor > 7
            )
        return (1, 0) <= self.validator_version < (1, minor)


def is_shader(module: Module) -> bool:
    """Whether the module declares a shader, and is not only IR with a DXIL triple."""
    return all(module.named_metadata.get(name) for name in ("dx.shaderModel", "dx.entryPoints"))


def read_declarations(module: Module) -> Declarations:
    if not is_shader(module):
        raise FormatError("the module lacks the !dx.shaderModel or !dx.entryPoints of a shader")
    profile, major, minor = fields_of(named(module, "dx.shaderModel")[0], 3)[:3]
    stage = PROFILES.get(string(profile))
    if stage is None or not (0 <= integer(major) < 16 and 0 <= integer(minor) < 16):
        raise FormatError(f"!dx.shaderModel is unknown: {profile!r} {major!r}.{minor!r}")
    entries = named(module, "dx.entryPoints")
    lists = (*named(module, "dx.resources"), fields_of(entries[0], 5)[3])[0]
    return Declarations(
        stage,
        (integer(major), integer(minor)),
        _version(module, "dx.version"),
        _version(module, "dx.valver"),
        [_entry(each, stage) for each in entries],
        [
            _binding(record, resource_class)
            for resource_class, records in zip(RESOURCE_CLASSES, fields_of(lists), strict=False)
            for record in fields_of(records)
        ],
        _compiler(module),
    )


def named(module: Module, name: str) -> tuple[Plain, ...]:
    """The nodes of `!name`, if the module has it."""
    known: dict[Metadata | None, tuple[Plain, int]] = {}
    nodes = module.named_metadata.get(name, [])
    found = [_plain(node, known, 0) for node in nodes]
    if sum(size for _, size in found) > _MAX_SIZE:
        raise FormatError(f"!{name} is too large for a shader's")
    return tuple(plain for plain, _ in found)


def integer(plain: Plain) -> int:
    if not isinstance(plain, int):
        raise _malformed("an integer")
    return plain


def integers(plain: Plain, at_least: int = 0) -> tuple[int, ...]:
    return tuple(map(integer, fields_of(plain, at_least)))


def unsigned(number: int) -> int:
    """Metadata gives its 32-bit numbers with a sign."""
    return number & LAST_REGISTER


def _plain(
    metadata: Metadata | None, known: dict[Metadata | None, tuple[Plain, int]], depth: int
) -> tuple[Plain, int]:
    """The value, and how many parts it has."""
    if metadata not in known:
        if depth > _MAX_DEPTH:
            raise FormatError("the shader's metadata is nested too deeply, or contains itself")
        if isinstance(metadata, MDNode):
            parts = [_plain(operand, known, depth + 1) for operand in metadata.operands]
            known[metadata] = tuple(part for part, _ in parts), 1 + sum(size for _, size in parts)
        else:
            known[metadata] = _leaf(metadata), 1
    return known[metadata]


def _leaf(metadata: Metadata | None) -> Plain:
    if not isinstance(metadata, ValueAsMetadata):
        return metadata.value if isinstance(metadata, MDString) else None
    value = metadata.value
    if isinstance(value, ConstantInt):
        return value.value
    target = Symbol("", value).target
    if target is not None:
        return Symbol(target.name, value)
    return Symbol("" if isinstance(value, ConstantUndef) else str(value), value)


def _version(module: Module, name: str) -> tuple[int, int]:
    nodes = named(module, name)
    major, minor = map(integer, fields_of(nodes[0], 2)[:2]) if nodes else (1, 0)
    if not (0 <= major < 256 and 0 <= minor < 256):
        raise FormatError(f"!{name} is no version: {major}.{minor}")
    return major, minor


def _compiler(module: Module) -> str:
    names = [each for node in module.named_metadata.get("llvm.ident", []) for each in node.operands]
    return next((each.value for each in names if isinstance(each, MDString)), "")


def _entry(record: Plain, module_stage: str) -> Entry:
    function, name, signatures, _, tagged = fields_of(record, 5)[:5]
    properties = properties_of(tagged)
    stage = name_in(STAGES, integer(properties[STAGE])) if STAGE in properties else module_stage
    lists = (*fields_of(signatures), None, None, None)[:3]
    elements = tuple([_element(element) for element in fields_of(each)] for each in lists)
    return Entry(_symbol(function), string(name), stage, elements, properties)


def _element(record: Plain) -> Element:
    id, semantic, type, system_value, indices, mode, *shape, tagged = fields_of(record, 11)[:11]
    rows, columns, start_row, start_column = map(integer, shape)
    if not (0 < rows <= _MAX_ROWS and start_row <= _MAX_ROWS and 0 < columns <= 4):
        raise _malformed("the size and place of a signature element")
    return Element(
        integer(id),
        string(semantic),
        integer(type),
        integer(system_value),
        fields_of(indices),
        integer(mode),
        rows,
        columns,
        start_row,
        start_column,
        properties_of(tagged),
    )


def _binding(record: Plain, resource_class: str) -> Binding:
    id, symbol, name, space, register, size, *details = fields_of(record, 7)
    fixed = {"cbuffer": "CBuffer", "sampler": "Sampler"}.get(resource_class)
    kind = fixed or name_in(RESOURCE_KINDS, integer(details[0]))
    return Binding(
        resource_class,
        integer(id),
        _symbol(symbol),
        string(name),
        integer(space),
        integer(register),
        integer(size),
        kind,
        tuple(details),
    )


def name_in(names: tuple[str, ...], number: int) -> str:
    """The name of a number, or the number itself if it is newer than the table."""
    return names[number] if 0 <= number < len(names) else str(number)


def properties_of(tagged: Plain) -> dict[int, Plain]:
    items = fields_of(tagged)
    if len(items) % 2:
        raise _malformed("a value after each tag")
    return {integer(tag): value for tag, value in zip(items[::2], items[1::2], strict=True)}


def fields_of(plain: Plain, at_least: int = 0) -> tuple[Plain, ...]:
    """The operands of a node. `null` stands for an empty list."""
    fields = () if plain is None else plain
    if not isinstance(fields, tuple) or len(fields) < at_least:
        raise _malformed(f"a node of {at_least} operands" if at_least else "a list")
    return fields


def string(plain: Plain) -> str:
    if not isinstance(plain, str):
        raise _malformed("a string")
    return plain


def _symbol(plain: Plain) -> Symbol | None:
    if plain is not None and not isinstance(plain, Symbol):
        raise _malformed("a global")
    return plain


def _malformed(wanted: str) -> FormatError:
    return FormatError(
        f"the shader's dx.* metadata is malformed: it lacks {wanted} where one is due"
    )
