"""Putting new bitcode back into containers, nested in any way."""

from __future__ import annotations

from collections.abc import Callable

from bcio.containers import formats, joined
from bcio.containers.archive import Rewritten, is_archive, rewrite_archive
from bcio.containers.formats import Format
from bcio.containers.members import Member, Part, Section
from bcio.containers.search import Place, search, section_places
from bcio.containers.view import View
from bcio.errors import BcioError, FormatError

# A compiler writes one for each target. Each costs a copy of the file.
_MAX_SECTIONS = 64

#: From the bytes of one or more bitstreams, and those bitstreams, to what takes their place.
Replace = Callable[[bytes, list[Member]], Rewritten]


class ContainerRewriter:
    """Bitcode that cannot be replaced is an error, so that none is left behind in its old form."""

    def __init__(self, replace: Replace) -> None:
        self._replace = replace
        #: How many object files have machine code that was made from bitcode now replaced.
        self.stale_objects = 0

    def rewrite(self, data: bytes, place: Place) -> Rewritten | None:
        """The file with all its bitcode replaced; None if it has none."""
        members = search(View(data), place)
        if isinstance(members, str):
            return None
        if data.startswith(joined.SIGNATURES):
            return self._replace(data, members)
        format = formats.recognise(data)
        assert format is not None
        inside = place.entering(format)
        if is_archive(data):
            return Rewritten(self._archive(data, inside))
        rebuild = self._object if format.holds == "sections" else self._parts
        rebuilt = rebuild(data, format, inside)
        with place.reporting():
            _check_found_again(rebuilt, len(members), format)
        return Rewritten(rebuilt)

    def _parts(self, data: bytes, format: Format, place: Place) -> bytes:
        with place.reporting():
            if not format.can_be_rebuilt:
                raise FormatError(f"bcio cannot replace bitcode inside this {format.name}")
            parts = list(format.function(format.opener)(View(data)))
        contents = [(self._part(part, place) or part).data for part in parts]
        with place.reporting():
            return bytes(format.function("rebuild")(View(data), contents))

    def _part(self, part: Part, place: Place) -> Rewritten | None:
        return self.rewrite(part.data, place.of_part(part))

    def _archive(self, data: bytes, place: Place) -> bytes:
        has_begun = False

        def rewrite(part: Part) -> Rewritten | None:
            nonlocal has_begun
            has_begun = True
            return self._part(part, place)

        try:
            return rewrite_archive(data, rewrite)
        except BcioError as error:
            # From the first member on, errors say by themselves where they are.
            raise error if has_begun else error.within(place.shown) from None

    def _object(self, data: bytes, format: Format, place: Place) -> bytes:
        read_sections = format.function(format.opener)
        sections: list[Section] = read_sections(View(data))
        if len(sections) > _MAX_SECTIONS:
            problem = f"bcio replaces at most {_MAX_SECTIONS} sections, not {len(sections)}"
            raise FormatError(problem).within(place.shown)
        is_stale = False
        for index, inside in section_places(sections, place).items():
            new = self.rewrite(sections[index].contents, inside)
            if new is None:
                continue
            is_stale = is_stale or not inside.is_offloaded
            with place.reporting():
                # Replacing one section moves the others.
                section = read_sections(View(data))[index]
                if section.name == formats.HIP_RUNTIME_SECTION:
                    raise FormatError(f"bcio cannot resize {section.name}, which code refers to")
                data = format.function("replace")(View(data), section, new.data)
        self.stale_objects += is_stale
        return data


def _check_found_again(data: bytes, count: int, format: Format) -> None:
    """Headers that overlap each other or their contents do not survive being moved."""
    try:
        members = search(View(data), Place(""))
    except FormatError:
        members = []
    if isinstance(members, str) or len(members) != count:
        raise FormatError(f"the parts of this {format.name} overlap, so bcio cannot rewrite it")


def why_not_writable(data: bytes) -> str:
    """What keeps bcio from writing this container back, whatever its modules become; or ""."""
    try:
        ContainerRewriter(lambda old, members: Rewritten(old)).rewrite(data, Place(""))
    except FormatError as error:
        return str(error)
    return ""
