"""Finding the bitcode in a file, through containers nested in any way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bcio.containers import formats, joined
from bcio.containers.formats import Format
from bcio.containers.members import Member, NoBitcodeError, Section
from bcio.containers.view import View
from bcio.errors import BcioError, FormatError
from bcio.support.strings import printable

MAX_NESTING = 8

_MARKER = "with only a bitcode marker, as `-fembed-bitcode=marker` leaves"
_NO_SECTION = "built without bitcode; `-flto` or `-fembed-bitcode` would keep it"


@dataclass(frozen=True)
class _Place:
    file: str
    path: tuple[str, ...] = ()
    containers: tuple[str, ...] = ()

    def inside(self, container: str) -> _Place:
        return _Place(self.file, self.path, (*self.containers, container))

    def named(self, step: str) -> _Place:
        return _Place(self.file, (*self.path, step), self.containers)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except BcioError as error:
            raise error.within(printable(member_name(self.file, self.path))) from None


def member_name(file: str, path: Iterable[str]) -> str:
    """Such as "lib.a(x.o)"."""
    return file + "".join([f"({step})" for step in path])


def find_bitcode(data: bytes, name: str = "") -> list[Member]:
    """Every bitstream in `data`. If there is none, a `NoBitcodeError` says what it is instead."""
    found = _search(View(data), _Place(name))
    if isinstance(found, str):
        raise NoBitcodeError(f"there is no bitcode: this is {found}").within(printable(name))
    return found


def is_marker(section: Section) -> bool:
    """Whether the section holds only zeros, which tell a linker that it could have had bitcode."""
    return section.data.count(0) == len(section.data)


def _search(view: View, place: _Place) -> list[Member] | str:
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
    inside = place.inside(format.name)
    if format.holds == "sections":
        return _search_sections(view, format, contents, inside)
    if format.holds != "files":
        return _placed(contents, inside) or f"{_a(format)} that holds no module"
    results = [_search(View(part.data, view), inside.named(part.name)) for part in contents]
    return _members_among(results) or f"{_a(format)} {_holding(results)}"


def _search_sections(
    view: View, format: Format, sections: list[Section], place: _Place
) -> list[Member] | str:
    if not sections:
        is_gcc = b".gnu.lto_" in view.data
        return f"{_a(format)} {'with the intermediate form of GCC' if is_gcc else _NO_SECTION}"
    filled = [section for section in sections if not is_marker(section)]
    if not filled:
        return f"{_a(format)} {_MARKER}"
    results = []
    for section in filled:
        inside = place.inside(f"{section.name} section")
        # A linked program may begin with the markers of objects that had no bitcode.
        rest = section.data.lstrip(b"\0")
        contents = View(rest if rest.startswith(joined.SIGNATURES) else section.data, view)
        results.append(_search(contents, inside.named(section.name) if len(filled) > 1 else inside))
        if isinstance(results[-1], str) and formats.recognise(contents.data) is None:
            with place.reporting():
                raise FormatError(f"the section {section.name} holds no bitcode, but {results[-1]}")
    return _members_among(results) or f"{_a(format)} whose {filled[0].name} is {results[0]}"


def _placed(members: list[Member], place: _Place) -> list[Member]:
    for member in members:
        member.path = place.path + member.path
        member.containers = place.containers + member.containers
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
    return f"{'an' if format.name.startswith(('ar ', 'xar ', 'ELF ')) else 'a'} {format.name}"
