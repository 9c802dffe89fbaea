"""Root signatures, which say where a pipeline finds each register. RTS0 holds one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Final

from construct import ConstructError, Float32l, If, Int32ul, Mapping, Pointer, Struct, Switch, this

from bcio.containers.dxbc import MAGIC, Container
from bcio.errors import FormatError, IRError
from bcio.ir.services import Source, provider
from bcio.shader.metadata import (
    LAST_REGISTER,
    REGISTER_LETTERS,
    RESOURCE_CLASSES,
    UNBOUNDED,
    Binding,
    unsigned,
)
from bcio.shader.parts.layouts import numbers

if TYPE_CHECKING:
    from bcio.shader.description import ResourceBinding

__all__ = ["RegisterRange", "RootParameter", "RootSignature", "StaticSampler"]

PART: Final = "RTS0"
_VERSIONS: Final = ("1.0", "1.1", "1.2")
_VISIBILITIES: Final = "all vertex hull domain geometry pixel amplification mesh".split()
_KINDS: Final = ("table", "constants", "cbuffer", "srv", "uav")
_FLAGS: Final = (
    "allow_input_assembler_input_layout",
    *[f"deny_{stage}_shader_root_access" for stage in _VISIBILITIES[1:6]],
    *("allow_stream_output", "local_root_signature"),
    *[f"deny_{stage}_shader_root_access" for stage in _VISIBILITIES[6:]],
    *("cbv_srv_uav_heap_directly_indexed", "sampler_heap_directly_indexed"),
)
_FLAG_NAMES: Final = (*_FLAGS, *[f"bit_{bit}" for bit in range(len(_FLAGS), 32)])
# A root descriptor is only an address.
_ADDRESSED_KINDS: Final = ("CBuffer", "RawBuffer", "StructuredBuffer", "RTAccelerationStructure")
# Direct3D's limit, which DXC does not check, and what a parameter other than constants takes of it.
_MAX_WORDS: Final = 64
_WORDS: Final = {"table": 1, "descriptor": 2}


def _named(names: Iterable[str], first: int = 0) -> Any:
    return Mapping(Int32ul, {name: number for number, name in enumerate(names, first)})


def _flags_since(version: str) -> Any:
    return "flags" / If(this["_params"].version >= version, Int32ul)


# Offsets count from the start of the part.
_HEADER: Final = Struct(
    "version" / _named(_VERSIONS, 1),
    *numbers(Int32ul, "parameter_count parameters sampler_count samplers flags"),
)
_PARAMETER: Final = Struct(
    "kind" / _named(_KINDS), "visibility" / _named(_VISIBILITIES), "at" / Int32ul
)
_RANGE: Final = Struct(
    "resource_class" / _named(RESOURCE_CLASSES),
    *numbers(Int32ul, "count register space"),
    _flags_since("1.1"),
    "offset" / Int32ul,
)
_TABLE: Final = Struct("count" / Int32ul, "at" / Int32ul)
_CONSTANTS: Final = Struct(*numbers(Int32ul, "register space word_count"))
_DESCRIPTOR: Final = Struct(*numbers(Int32ul, "register space"), _flags_since("1.1"))
_CONTENTS: Final = Switch(
    this["_params"].kind, {"table": _TABLE, "constants": _CONSTANTS}, _DESCRIPTOR
)
_SAMPLER: Final = Struct(
    *numbers(Int32ul, "filter address_u address_v address_w"),
    "mip_lod_bias" / Float32l,
    *numbers(Int32ul, "max_anisotropy comparison border_color"),
    *numbers(Float32l, "min_lod max_lod"),
    *numbers(Int32ul, "register space"),
    "visibility" / _named(_VISIBILITIES),
    _flags_since("1.2"),
)


@dataclass(frozen=True)
class RegisterRange:
    """Registers that a root parameter binds."""

    #: "srv", "uav", "cbuffer" or "sampler".
    resource_class: str
    register: int
    space: int = 0
    #: None for an unbounded range.
    count: int | None = 1
    #: Direct3D's flags of a range or of a root descriptor, from version 1.1.
    flags: int = 0
    #: Where it starts in its table; None to follow the range before it.
    offset: int | None = None


@dataclass(frozen=True)
class RootParameter:
    """One slot of a root signature."""

    #: "table", "descriptor" or "constants". The last two have a single register.
    kind: str
    ranges: tuple[RegisterRange, ...]
    #: "all", or the one stage that sees it.
    visibility: str = "all"
    #: How many 32-bit constants.
    word_count: int = 0


@dataclass(frozen=True)
class StaticSampler:
    """A sampler that the root signature fixes. The numbers and their defaults are Direct3D's."""

    register: int
    space: int = 0
    visibility: str = "all"
    filter: int = 0x55
    address_u: int = 1
    address_v: int = 1
    address_w: int = 1
    mip_lod_bias: float = 0.0
    max_anisotropy: int = 16
    comparison: int = 4
    border_color: int = 2
    min_lod: float = 0.0
    max_lod: float = 3.4028234663852886e38
    flags: int = 0


@dataclass(frozen=True)
class RootSignature:
    """Where a pipeline finds each register. Change one with `dataclasses.replace`."""

    parameters: tuple[RootParameter, ...] = ()
    static_samplers: tuple[StaticSampler, ...] = ()
    #: As in HLSL, in lower case, such as "deny_pixel_shader_root_access".
    flags: tuple[str, ...] = ()
    version: str = "1.1"

    @staticmethod
    def parse(data: Source) -> RootSignature:
        """From a path or bytes: the contents of an RTS0 part, or a container that has one."""
        data = provider().read_file(data)
        if data.startswith(MAGIC):
            part = Container.parse(data).find(PART)
            if part is None:
                raise FormatError("the container has no root signature")
            data = part.data
        try:
            header = _HEADER.parse(data)
            version = header.version
            slots = _list_at(data, header.parameters, header.parameter_count, _PARAMETER, version)
            samplers = _list_at(data, header.samplers, header.sampler_count, _SAMPLER, version)
            parameters, room = [], len(data) // _RANGE.sizeof(version=version)
            for slot in slots:
                parameters.append(_read_parameter(data, slot, version))
                # Tables that shared their ranges would let a small part unfold without end.
                room -= len(parameters[-1].ranges) if slot.kind == "table" else 0
                if room < 0:
                    raise ConstructError
            return RootSignature(
                tuple(parameters),
                tuple(StaticSampler(**_fields_for(StaticSampler, each)) for each in samplers),
                tuple(name for bit, name in enumerate(_FLAG_NAMES) if header.flags >> bit & 1),
                version,
            )
        except ConstructError:
            raise FormatError("the root signature is damaged, or newer than version 1.2") from None

    def to_bytes(self) -> bytes:
        """The contents of an RTS0 part."""
        if unknown := set(self.flags) - set(_FLAG_NAMES):
            raise IRError(f"a root signature has no flag {min(unknown)!r}")
        try:
            return self._build()
        except ConstructError as error:
            field = str(error.path).rpartition(" ")[2]
            raise IRError(f"the root signature has a `{field}` that it cannot hold") from None

    def with_descriptor(self, resource: ResourceBinding | RegisterRange) -> RootSignature:
        """With one more parameter, at the end, which binds these registers.

        It is a root descriptor for a buffer that can have one, and otherwise a table.
        """
        if resource.register is None:
            raise IRError("the resource has no register yet")
        place = RegisterRange(
            resource.resource_class, resource.register, resource.space, resource.count
        )
        is_address = getattr(resource, "kind", "") in _ADDRESSED_KINDS and resource.count == 1
        parameter = RootParameter("descriptor" if is_address else "table", (place,))
        parameters = (*self.parameters, parameter)
        words = sum(_WORDS.get(each.kind, each.word_count) for each in parameters)
        if words > _MAX_WORDS:
            raise IRError(f"the root signature would take {words} of Direct3D's {_MAX_WORDS} words")
        return replace(self, parameters=parameters)

    def _build(self) -> bytes:
        start = _HEADER.sizeof() + _PARAMETER.sizeof() * len(self.parameters)
        slots, contents = [], b""
        for parameter in self.parameters:
            at = start + len(contents)
            kind, data = _build_parameter(parameter, at, self.version)
            slots.append(
                _PARAMETER.build({"kind": kind, "visibility": parameter.visibility, "at": at})
            )
            contents += data
        header = {
            "version": self.version,
            "parameter_count": len(slots),
            "parameters": _HEADER.sizeof(),
            "sampler_count": len(self.static_samplers),
            "samplers": start + len(contents),
            "flags": sum({1 << _FLAG_NAMES.index(name) for name in self.flags}),
        }
        samplers = [
            _with_flags(_SAMPLER, asdict(each), self.version, "1.2")
            for each in self.static_samplers
        ]
        return b"".join([_HEADER.build(header), *slots, contents, *samplers])


def root_signature_of(container: Container | None) -> RootSignature | None:
    part = container.find(PART) if container else None
    return None if part is None else RootSignature.parse(part.data)


def coverage_faults(root: RootSignature, bindings: list[Binding], stage: str) -> Iterator[str]:
    places = _seen_by(root, stage)
    for binding in bindings:
        kind = next((kind for kind, place in places if _covers(place, binding)), None)
        if kind is None or f"deny_{stage}_shader_root_access" in root.flags:
            yield f"the root signature does not cover {binding.label}"
        elif kind != "table" and (binding.kind not in _ADDRESSED_KINDS or binding.has_counter):
            yield f"the root signature must have {binding.label} in a table"


def consistency_faults(root: RootSignature) -> Iterator[str]:
    """What is wrong with it for any shader."""
    for index, parameter in enumerate(root.parameters):
        if len({each.resource_class == "sampler" for each in parameter.ranges}) > 1:
            yield f"table {index} of the root signature mixes samplers with other resources"
    for stage in _VISIBILITIES[1:]:
        places = [place for _, place in _seen_by(root, stage)]
        places.sort(key=lambda each: (each.resource_class, each.space, each.register))
        for first, second in pairwise(places):
            if _holds(first, second.resource_class, second.space, second.register):
                register = f"{REGISTER_LETTERS[second.resource_class]}{second.register}"
                yield f"the root signature binds {register}, space{second.space} twice"
                return


def _seen_by(root: RootSignature, stage: str) -> list[tuple[str, RegisterRange]]:
    """Each range, with the kind of its parameter."""
    seen = ("all", stage)
    places = [(p.kind, each) for p in root.parameters if p.visibility in seen for each in p.ranges]
    samplers = [each for each in root.static_samplers if each.visibility in seen]
    return places + [("table", RegisterRange("sampler", s.register, s.space)) for s in samplers]


def _covers(place: RegisterRange, binding: Binding) -> bool:
    """An unbounded array needs only its first register."""
    ends = [binding.register, *([] if binding.size == UNBOUNDED else [binding.last_register])]
    space = unsigned(binding.space)
    return all(_holds(place, binding.resource_class, space, unsigned(end)) for end in ends)


def _holds(place: RegisterRange, resource_class: str, space: int, register: int) -> bool:
    return (
        (place.resource_class, place.space) == (resource_class, space)
        and place.register <= register
        and (place.count is None or register < place.register + place.count)
    )


def _list_at(data: bytes, at: int, count: int, layout: Any, version: str) -> Any:
    return Pointer(at, layout[count]).parse(data, version=version)


def _fields_for(kind: Any, parsed: Any) -> dict[str, Any]:
    found = {each.name: parsed.get(each.name) for each in fields(kind)}
    return {name: value for name, value in found.items() if value is not None}


def _read_parameter(data: bytes, slot: Any, version: str) -> RootParameter:
    contents = Pointer(slot.at, _CONTENTS).parse(data, version=version, kind=slot.kind)
    if slot.kind == "table":
        ranges = _list_at(data, contents.at, contents["count"], _RANGE, version)
        return RootParameter("table", tuple(map(_read_range, ranges)), slot.visibility)
    is_constants = slot.kind == "constants"
    place = RegisterRange(
        "cbuffer" if is_constants else slot.kind, **_fields_for(RegisterRange, contents)
    )
    kind = "constants" if is_constants else "descriptor"
    return RootParameter(kind, (place,), slot.visibility, contents.get("word_count", 0))


def _read_range(parsed: Any) -> RegisterRange:
    open_ends: dict[str, Any] = {
        name: None for name in ("count", "offset") if parsed[name] == LAST_REGISTER
    }
    return RegisterRange(**_fields_for(RegisterRange, parsed) | open_ends)


def _build_parameter(parameter: RootParameter, at: int, version: str) -> tuple[str, bytes]:
    places: list[dict[str, Any]] = [
        {name: LAST_REGISTER if value is None else value for name, value in asdict(each).items()}
        for each in parameter.ranges
    ]
    if parameter.kind == "table":
        table = _TABLE.build({"count": len(places), "at": at + _TABLE.sizeof()})
        return "table", table + b"".join(
            _with_flags(_RANGE, each, version, "1.1") for each in places
        )
    is_single = [each.count for each in parameter.ranges] == [1]
    if parameter.kind not in ("descriptor", "constants") or not is_single:
        raise IRError(
            'a root parameter is a "table", or a "descriptor" or "constants" with one register'
        )
    (place,) = places
    if parameter.kind == "descriptor":
        return place["resource_class"], _with_flags(_DESCRIPTOR, place, version, "1.1")
    if place["resource_class"] != "cbuffer":
        raise IRError("root constants stand for a constant buffer")
    return "constants", _CONSTANTS.build(place | {"word_count": parameter.word_count})


def _with_flags(layout: Any, values: dict[str, Any], version: str, since: str) -> bytes:
    if values["flags"] and version < since:
        raise IRError(f"a root signature of version {version} has no room for such flags")
    return bytes(layout.build(values, version=version))
