"""What the steps of one conversion share."""

# build: compile

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar

from bcio.errors import TargetError
from bcio.ir.calls import Call
from bcio.ir.debug_info import DINode
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import integer_in
from bcio.ir.module import Module
from bcio.ir.types import FunctionType, Type
from bcio.ir.walk import References
from bcio.releases import Release, Span
from bcio.support.strings import quote_name
from bcio.targets.losses import Losses

_Global = TypeVar("_Global", bound=GlobalValue)


class Conversion:
    """One module on its way from the `source` release to the `target`."""

    def __init__(
        self,
        module: Module,
        target: Release,
        losses: Losses,
        *,
        allow_unknown_intrinsics: bool = False,
    ) -> None:
        self.module = module
        self.context = module.context
        self.source = module.release
        self.target = target
        self.is_upward = self.source.version < target.version
        self.losses = losses
        self.allow_unknown_intrinsics = allow_unknown_intrinsics
        #: Kinds of attachment that are no longer true, since an intrinsic that they rely on went.
        self.lost_attachments: set[str] = set()
        #: What a refusal is about.
        self.current: GlobalValue | None = None
        #: By intrinsic and type of call, the target's type for it and the suffix.
        self.fitted_calls: dict[tuple[str, Type], tuple[FunctionType, str]] = {}
        self._subprograms: list[DINode] | None = None

    def lacks(self, feature: Span) -> bool:
        return not feature.has(self.target)

    def gains(self, feature: Span) -> bool:
        return feature.has(self.target) and not feature.has(self.source)

    def loses(self, feature: Span) -> bool:
        return feature.has(self.source) and not feature.has(self.target)

    def crosses(self, feature: Span) -> bool:
        return feature.has(self.source) != feature.has(self.target)

    def require(self, feature: Span, what: str) -> None:
        """Refuse `what` unless the target has the feature."""
        feature.require(self.target, what)

    def forbid(self, check: Span, what: str) -> None:
        """Refuse `what` if the target's verifier has the check that rejects it."""
        if check.has(self.target):
            raise self.refusal(f"it allows no {what}")

    def refusal(self, why: str) -> TargetError:
        return TargetError(f"cannot convert to {self.target}: {why}")

    def flag_number(self, key: str) -> int | None:
        """The value of a module flag, if it is there and is a number."""
        found = integer_in(self.module.get_flag(key))
        return None if found is None else found.value

    def visit(self, values: Iterable[_Global]) -> Iterator[_Global]:
        """Each of the values, such that a refusal meanwhile names it."""
        for value in values:
            self.current = value
            yield value
        self.current = None

    def instructions(self) -> Iterator[Instruction]:
        for function in self.visit(self.module.functions):
            yield from function.instructions

    def calls(self) -> Iterator[Call]:
        for function in self.visit(self.module.functions):
            yield from function.calls

    def subprograms(self) -> list[DINode]:
        """All that the module had when a step first asked, since finding them is a long walk."""
        if self._subprograms is None:
            nodes = [each for each in References(self.module).nodes if isinstance(each, DINode)]
            self._subprograms = [each for each in nodes if each.kind == "DISubprogram"]
        return self._subprograms

    @property
    def place(self) -> str:
        if self.current is None:
            return ""
        kind = "function " if isinstance(self.current, Function) else ""
        return f"{kind}@{quote_name(self.current.name)}"
