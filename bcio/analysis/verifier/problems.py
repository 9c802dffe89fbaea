"""What the verifier reports."""

# build: interpret

from __future__ import annotations

from typing import Final, NamedTuple

from mypy_extensions import mypyc_attr

from bcio.errors import BcioError
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction

__all__ = ["Problem", "VerificationError"]

_PROBLEMS_SHOWN: Final = 20


class Problem(NamedTuple):
    """One broken rule."""

    message: str
    #: Such as "function @main, block %loop"; empty for the module as a whole.
    place: str
    #: The instruction, constant or node at fault, as IR text; it may be empty.
    text: str
    function: Function | None
    instruction: Instruction | None


def describe(problem: Problem) -> str:
    line = f"{problem.place}: {problem.message}" if problem.place else problem.message
    return f"{line}\n    {problem.text}" if problem.text else line


def summarize(problems: list[Problem]) -> str:
    """One message for them all, which stays short however many they are."""
    if len(problems) == 1:
        return describe(problems[0])
    lines = [describe(problem) for problem in problems[:_PROBLEMS_SHOWN]]
    if len(problems) > len(lines):
        lines.append(f"and {len(problems) - len(lines)} more")
    return f"{len(problems)} problems\n  " + "\n  ".join(lines)


@mypyc_attr(native_class=False)
class VerificationError(BcioError):
    """The module is not well formed. `problems` lists all that is wrong with it."""

    def __init__(self, message: str, problems: list[Problem]) -> None:
        super().__init__(message)
        self.problems = problems

    def __reduce__(self) -> tuple[object, ...]:
        # The IR stays behind when the error crosses to another process.
        bare = [Problem(each.message, each.place, each.text, None, None) for each in self.problems]
        return VerificationError, (str(self), bare)
