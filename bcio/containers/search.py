"""Finding the bitcode in a file, through containers nested in any way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bcio.containers import formats, joined
from bcio.containers.formats import Format
from bcio.containers.members import Member, NoBitcodeError, Part, Section
from bcio.containers.view import View
from bcio.errors import BcioError, FormatError
from bcio.support.strings import printable

MAX_NESTING = 8

_RUST_METADATA = "(lib.rmeta"
_MARKER = "with only a bitcode marker, as `-fembed-bitcode=marker` leaves"


@dataclass(frozen=True)
class Place:
    """Where some bytes lie in a file. Its fields are passed on to each `Member` found there."""

    file: str
    path: tuple[str, ...] = ()
    containers: tuple[str, ...] = ()
    is_offloaded: bool = False
    damage: str = ""

    @property
    def shown(self) -> str:
        return printable(member_name(self.file, self.path))

    def inside(self, container: str, is_offload: bool = False) -> Place:
        is_offloaded = self.is_offloaded or is_offload
        return replace(self, containers=(*self.containers, container), is_offloaded=is_offloaded)

    def entering(self, format: Format) -> Place:
        return self.inside(format.name, format.is_offload)

    def named(self, step: str) -> Place:
        return replace(self, path=(*self.path, step))

    def of_part(self, part: Part) -> Place:
        return replace(self, path=(*self.path, part.name), damage=self.damage or part.damage)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except BcioError as error:
            raise error.within(self.shown) from None


def member_name(file: str, path: Iterable[str]) -> str:
    """Such as "lib.a(x.o)"."""
    return file + "".join([f"({step})" for step in path])


def find_bitcode(data: bytes, name: str = "") -> list[Member]:
    """Every bitstream in `data`, with the offloaded ones last.

    If there is none, a `NoBitcodeError` says what it is instead.
    """
    found = search(View(data), Place(name))
    if isinstance(found, str):
        raise NoBitcodeError(f"there is no bitcode: this is {found}").within(printable(name))
    return sorted(found, key=lambda member: member.is_offloaded)


def search(view: View, place: Place) -> list[Member] | str:
    """The bitstreams or, if there are none, what the file is."""
    if view.data.startswith(joined.SIGNATURES):
        with place.reporting():
            members = list(joined.split(view.data).values())
        for index, member in enumerate(members if len(members) > 1 else []):
            member.path = (f"#{index}",)
        return _placed(members, place)
    format = formats.recognise(view.data)
    if format is None:
        return formats.describe_other(view.data)
    with place.reporting():
        if len(place.containers) >= MAX_NESTING:
            raise FormatError(f"containers are nested more than {MAX_NESTING} deep")
        opener = format.function(format.opener)
        contents = list(opener(view.data if format.holds == "shaders" else view))
    inside = place.entering(format)
    if format.holds == "sections":
        return _search_sections(view, format, contents, inside)
    if format.holds != "files":
        return _placed(contents, inside) or f"{_a(format)} that holds no module"
    results = [search(View(part.data, view), inside.of_part(part)) for part in contents]
    return _members_among(results) or f"{_a(format)} {_holding(results)}"


def objects_without_bitcode(view: View, place: Place) -> Iterator[str]:
    """The members that have machine code alone. A Rust crate's metadata is no code."""
    format = formats.recognise(view.data)
    if format is None or format.is_offload or _RUST_METADATA in place.shown:
        return
    if format.holds == "files":
        for part in format.function(format.opener)(view):
            yield from objects_without_bitcode(View(part.data, view), place.of_part(part))
    elif format.holds == "sections" and isinstance(search(view, place), str):
        yield place.shown


def section_places(sections: list[Section], place: Place) -> dict[int, Place]:
    """By its index, the place of each section that holds more than a marker."""
    filled = {index: section for index, section in enumerate(sections) if section.contents}
    own_count = sum(not each.name.startswith(formats.OFFLOAD_SECTIONS) for each in filled.values())
    places = {}
    for index, section in filled.items():
        name = section.name
        if name.startswith(formats.BUNDLE_PREFIX):
            target = name.removeprefix(formats.BUNDLE_PREFIX)
            places[index] = place.inside("offload bundle section", True).named(target)
        elif name.startswith(formats.OFFLOAD_SECTIONS):
            places[index] = place.inside(f"{printable(name)} section", True)
        else:
            inside = place.inside(f"{name} section")
            places[index] = inside.named(name) if own_count > 1 else inside
    return places


def _search_sections(
    view: View, format: Format, sections: list[Section], place: Place
) -> list[Member] | str:
    if not sections:
        return f"{_a(format)} {formats.describe_object(view.data)}"
    results = []
    for index, inside in section_places(sections, place).items():
        name, contents = printable(sections[index].name), sections[index].contents
        result = search(View(contents, view), inside)
        if isinstance(result, str):
            # A device's code may be of any kind.
            if formats.recognise(contents) is None and not inside.is_offloaded:
                with place.reporting():
                    raise FormatError(f"the section {name} holds no bitcode, but {result}")
            result = f"{_a(format)} whose {name} is {result}"
        results.append(result)
    return _members_among(results) or (results[0] if results else f"{_a(format)} {_MARKER}")


def _placed(members: list[Member], place: Place) -> list[Member]:
    for member in members:
        member.path = place.path + member.path
        member.containers = place.containers + member.containers
        member.is_offloaded, member.damage = place.is_offloaded, place.damage
        member.is_default = member.is_default and not place.is_offloaded
    return members


def _members_among(results: list[list[Member] | str]) -> list[Member]:
    return [member for each in results if not isinstance(each, str) for member in each]


def _holding(results: list[list[Member] | str]) -> str:
    if not results:
        return "with no members"
    ((commonest, count),) = Counter(map(str, results)).most_common(1)
    if count == len(results):
        return f"whose {'one' if count == 1 else 'every'} member is {commonest}"
    return f"of {len(results)} members, such as {commonest}"


def _a(format: Format) -> str:
    article = "an" if format.name.startswith(("ar ", "xar ", "ELF ", "offload ")) else "a"
    return f"{article} {format.name}"
