"""The classes of the generated tables."""

from __future__ import annotations

from typing import Final, Generic, TypeVar, cast

from bcio.errors import FormatError, IRError, TargetError
from bcio.releases import FOREVER, Release, Span

__all__ = ["InstructionKind"]

_Name = TypeVar("_Name", bound=str)
_ANY_NUMBER: Final = 1 << 32


class Word(Span):
    """A keyword of the text, and its number in records."""

    def __init__(self, name: str, code: int, since: int, until: int) -> None:
        super().__init__(since, until)
        self.name = name
        self.code = code


class Keywords(Generic[_Name]):
    """An enumeration. Its parameter is the `Literal` type of its names."""

    def __init__(self, what: str, rows: list[tuple[str, int, int, int]]) -> None:
        self.what = what
        self.words = [Word(name, code, since, until) for name, code, since, until in rows]
        self.by_name = {word.name: word for word in reversed(self.words)}
        self.by_code = {word.code: word for word in reversed(self.words)}

    def decode(self, code: int) -> _Name:
        word = self.by_code.get(code)
        if word is None:
            raise FormatError(f"unknown {self.what} {code}")
        return cast("_Name", word.name)

    def checked(self, name: str) -> _Name:
        """`name`, if it is one of the keywords in any release."""
        if name not in self.by_name:
            known = ", ".join([each for each in reversed(self.by_name) if each])
            raise IRError(f"unknown {self.what} {name!r}: choose from {known}")
        return cast("_Name", name)

    def encode(self, name: str, release: Release) -> int:
        word = self.by_name.get(name)
        if word is None:
            raise TargetError(f"unknown {self.what} {name!r}")
        if not word.has(release):
            word.require(release, f"{self.what} `{name}`")
        return word.code


class InstructionKind(Span):
    """A row of the table of instructions. `schemas/instructions.py` describes its columns."""

    def __init__(
        self,
        name: str,
        form: str,
        operands: str,
        result: str,
        types: tuple[str, str, int],
        code: int,
        flags: list[tuple[str, int, int, int]],
        traits: str,
        since: int,
    ) -> None:
        super().__init__(since, FOREVER)
        self.name = name
        self.form = form
        self.result = result
        self.takes = tuple(types[0].split())
        self.gives = types[1]
        self.growth = types[2]
        self.code = code
        names = operands.split()
        self.operands = tuple([each.rstrip("?*") for each in names])
        self.least_operands = len([each for each in names if each[-1] not in "?*"])
        self.most_operands = _ANY_NUMBER if "*" in operands else len(names)
        self.flags: Keywords[str] = Keywords("flag", flags)
        self.flag_names = frozenset(self.flags.by_name)
        has = traits.split()
        self.is_terminator = "terminator" in has
        self.is_pad = "pad" in has
        self.reads = "reads" in has
        self.writes = "writes" in has
        self.may_trap = "may_trap" in has
        self.has_effects = "has_effects" in has
        self.commutes = "commutes" in has


class AttributeKind(Span):
    """`form` is "enum", "int", "type", "range" or "ranges"; see `schemas/attributes.py`."""

    def __init__(
        self,
        name: str,
        code: int,
        positions: str,
        form: str,
        releases: tuple[int, int, int],
        rank: int,
    ) -> None:
        super().__init__(releases[0], releases[1])
        self.name = name
        self.code = code
        self.positions = positions
        self.form = form
        self.valued_since = releases[2]
        self.rank = rank


class NodeField(Span):
    """A field of a debug-info node: `operands[index]` or else `scalars[index]`.

    `schemas/debug_fields.py` describes the rest.
    """

    def __init__(
        self,
        name: str,
        style: str,
        is_operand: bool,
        index: int,
        since: int,
        until: int,
        default: int = 0,
        always: bool = False,
        required: bool = False,
        formerly: tuple[int, str, str] = (0, "", ""),
    ) -> None:
        super().__init__(since, until)
        self.name = name
        self.style = style
        self.is_operand = is_operand
        self.index = index
        self.default = default
        self.always = always
        self.required = required
        self.formerly = formerly

    def spelling(self, release: Release) -> tuple[str, str]:
        """The field's name and style in that release's text."""
        until, name, style = self.formerly
        return (name, style) if release.version <= until else (self.name, self.style)


class NodeLayout(Span):
    """One arrangement of a node's record.

    `added` has, for each operand of the record, the release that began to write it. `inline` lists
    the node's operands that the record holds as numbers.
    """

    def __init__(
        self, since: int, until: int, added: tuple[int, ...], inline: tuple[int, ...]
    ) -> None:
        super().__init__(since, until)
        self.added = added
        self.inline = inline


class NodeKind(Span):
    """A kind of debug-info node. `fields` are in the order of the text."""

    def __init__(
        self,
        name: str,
        code: int,
        fields: list[NodeField],
        layouts: list[NodeLayout],
        old_order: tuple[int, tuple[int, ...]] = (0, ()),
    ) -> None:
        super().__init__(min([each.since for each in layouts]), FOREVER)
        self.name = name
        self.code = code
        self.fields = fields
        self.layouts = layouts
        #: Up to this release, the text numbers the operands in this order.
        self.old_order = old_order
        self.by_name = {field.name: field for field in fields}
        self.is_variadic = any(field.style in ("nodes", "elements") for field in fields)
        self.operand_count = len([f for f in fields if f.is_operand and f.style != "nodes"])
        scalars = {f.index: f.default for f in fields if not f.is_operand and f.style != "elements"}
        self.default_scalars = tuple([scalars[index] for index in range(len(scalars))])

    def layout_for(self, release: Release) -> NodeLayout:
        self.require(release, self.name)
        return next(layout for layout in self.layouts if layout.has(release))

    def __repr__(self) -> str:
        return f"<NodeKind {self.name}>"
