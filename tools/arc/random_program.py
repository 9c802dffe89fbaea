"""Write seeded random Objective-C programs for the counting runtime.

    python -m tools.arc.random_program DIR --count 100        # DIR/seed-1.m, seed-2.m, ...
    python -m tools.arc.random_program DIR --groups 300       # one large module
    python -m tools.arc.random_program DIR --statements 1000  # long functions

Every third seed gives Objective-C++ (`.mm`), which also throws. ARC makes each program correct as
it is written, so any fault that the runtime finds is the compiler's.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HEADER = Path(__file__).resolve().parents[2] / "fixtures" / "objc" / "counting.h"
FUNCTIONS_PER_GROUP = 5
# Calls nest, and so do loops, so both are few enough for a program to end at once.
MAX_CALLS = 3
MAX_DEPTH = 3


class Shape(NamedTuple):
    #: Sets of functions that call each other.
    groups: int = 1
    #: In a function, roughly.
    statements: int = 8
    #: Whether to dwell on the reads of fields and weak variables that LLVM 22 gets wrong.
    borrows: bool = False


def generate(seed: int, shape: Shape) -> str:
    chance = random.Random(seed)
    parts = [HEADER.read_text()]
    entries = []
    for group in range(shape.groups):
        callees: list[str] = []
        for index in range(FUNCTIONS_PER_GROUP):
            name = f"f{group}_{index}"
            linkage = chance.choice(["static ", "", "__attribute__((noinline)) "])
            body = _Body(chance, callees, shape, throws=suffix(seed) == ".mm").write()
            parts.append(f"{linkage}Node *{name}(Node *a, Node *b) {{\n{body}}}\n")
            callees.append(name)
        calls = "".join(f"  use({name}(slots[0], slots[1]));\n  churn();\n" for name in callees)
        parts.append(f"__attribute__((noinline)) void group{group}(void) {{\n{calls}}}\n")
        entries.append(f"  group{group}();\n")
    return "\n".join([*parts, f"void run(void) {{\n{''.join(entries)}}}\n"])


def suffix(seed: int) -> str:
    return ".m" if seed % 3 else ".mm"


def write_program(folder: Path, seed: int, shape: Shape) -> Path:
    path = folder / f"seed-{seed}{suffix(seed)}"
    path.write_text(generate(seed, shape))
    return path


class _Body:
    """Writes one function."""

    def __init__(
        self, chance: random.Random, callees: list[str], shape: Shape, throws: bool
    ) -> None:
        self._size = shape.statements
        self._chance = chance
        self._callees = callees
        self._lines: list[str] = []
        self._depth = 0
        self._loops = 0
        self._calls = 0
        self._names = 0
        # The variables in scope. Precise ones are never assigned again.
        self._variables = ["a", "b"]
        self._constants: list[str] = []
        self._weak = ["watched"]
        self._statements: list[tuple[int, Callable[[], None]]] = [
            (6, self._declare),
            (2, self._declare_weak),
            (4, self._assign),
            (8, self._call),
            (4, lambda: self._emit("churn();")),
            (2 * throws, lambda: self._emit("may_throw();")),
            (2, self._leave),
            (8 * shape.borrows, self._borrow),
        ]
        self._compounds: list[tuple[int, Callable[[], None]]] = [
            (4, self._branch),
            (2, self._loop),
            (1, self._switch),
            (1, lambda: self._block("@autoreleasepool")),
            (2, self._precise_scope),
        ]

    def write(self) -> str:
        for _ in range(self._chance.randint(self._size // 4, self._size * 3 // 2)):
            self._statement()
        self._emit(f"return {self._expression()};")
        return "".join(self._lines)

    def _emit(self, line: str) -> None:
        self._lines.append("  " * (self._depth + 1) + line + "\n")

    def _new_name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    # Expressions

    def _local(self) -> str:
        return self._chance.choice((self._variables + self._constants)[-6:])

    def _slot(self) -> str:
        return f"slots[{self._chance.randrange(4)}]"

    def _expression(self, depth: int = 0) -> str:
        local = self._local()
        choices = [local, local, local, self._slot(), "make()", "make_autoreleased()", "nil"]
        choices += [f"borrow({self._chance.randrange(4)})", self._chance.choice(self._weak)]
        choices.append(f"({local} ? {local}->child : nil)")
        roll = self._chance.random()
        if roll < 0.2 and self._callees and self._calls < MAX_CALLS:
            self._calls += 1
            # ARC does not keep a slot's object alive while another argument is worked out.
            return f"{self._chance.choice(self._callees)}({local}, {self._local()})"
        if roll > 0.85 and depth < 2:
            first, second = self._expression(depth + 1), self._expression(depth + 1)
            return f"({self._condition()} ? {first} : {second})"
        return self._chance.choice(choices)

    def _condition(self) -> str:
        first, second = self._local(), self._local()
        return self._chance.choice(["coin()"] * 3 + [first, f"!{first}", f"{first} == {second}"])

    # Statements

    def _statement(self) -> None:
        choices = self._statements + (self._compounds if self._depth < MAX_DEPTH else [])
        weights = [weight for weight, _ in choices]
        self._chance.choices(choices, weights)[0][1]()

    def _declare(self) -> None:
        name = self._new_name("v")
        self._emit(f"Node *{name} = {self._expression()};")
        self._variables.append(name)

    def _declare_weak(self) -> None:
        name = self._new_name("w")
        self._emit(f"__weak Node *{name} = {self._expression()};")
        self._weak.append(name)

    def _assign(self) -> None:
        variable, owner = self._chance.choice(self._variables[-6:]), self._local()
        targets = [variable, variable, self._slot(), self._chance.choice(self._weak)]
        target = self._chance.choice([*targets, f"if ({owner}) {owner}->child"])
        self._emit(f"{target} = {self._expression()};")

    def _call(self) -> None:
        roll = self._chance.random()
        if roll < 0.6:
            self._emit(f"use({self._local()});")
        elif roll < 0.7:
            self._emit(f"make_into(&{self._chance.choice(self._variables[-6:])});")
        else:
            function = self._chance.choice(["use", "consume", "(void)"])
            self._emit(f"{function}({self._expression()});")

    def _borrow(self) -> None:
        owner, name = self._local(), self._new_name("v")
        if self._chance.random() < 0.7:
            self._emit(f"if (!{owner}) return nil; churn(); Node *{name} = {owner}->child;")
        else:
            weak = self._chance.choice(self._weak)
            self._emit(f"churn(); {weak} = {owner}; Node *{name} = {weak};")
        self._variables.append(name)

    def _leave(self) -> None:
        ways = [f"return {self._expression()};"] + ["break;", "continue;"] * min(self._loops, 1)
        self._emit(f"if ({self._condition()}) {self._chance.choice(ways)}")

    def _branch(self) -> None:
        self._block(f"if ({self._condition()})")
        if self._chance.random() < 0.5:
            self._block("else")

    def _loop(self) -> None:
        counter = self._new_name("i")
        counted = f"for (int {counter} = 0; {counter} < 3; {counter}++)"
        head = self._chance.choice([counted, "while (coin())", "do"])
        self._loops += 1
        self._block(head, tail=" while (coin());" if head == "do" else "")
        self._loops -= 1

    def _switch(self) -> None:
        self._emit("switch (coin() + coin()) {")
        for label in ("case 0:", "case 1:", "default:"):
            self._block(label, tail=self._chance.choice([" break;", " break;", ""]))
        self._emit("}")

    def _precise_scope(self) -> None:
        name = self._new_name("p")
        first = f"PRECISE Node *{name} = {self._expression()}; long n{name} = serial({name});"
        self._constants.append(name)
        self._block("", first, f"expect_alive(n{name});")
        self._constants.pop()

    def _block(self, head: str, first: str = "", last: str = "", tail: str = "") -> None:
        variables, weak = len(self._variables), len(self._weak)
        self._emit(f"{head} {{ {first}".strip())
        self._depth += 1
        for _ in range(self._chance.randint(1, 4)):
            self._statement()
        self._depth -= 1
        self._emit(f"{last} }}{tail}".strip())
        del self._variables[variables:], self._weak[weak:]


def program_parser(description: str | None) -> argparse.ArgumentParser:
    """With the options that `chosen_programs` reads."""
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=description, formatter_class=formatter)
    parser.add_argument("--seed", type=int, default=1, help="of the first program")
    parser.add_argument("--count", type=int, default=1, help="programs")
    parser.add_argument("--groups", type=int, default=1, help="sets of five functions in each")
    parser.add_argument("--statements", type=int, default=8, help="in a function, roughly")
    parser.add_argument("--borrows", action="store_true", help="dwell on what LLVM 22 gets wrong")
    return parser


def chosen_programs(options: argparse.Namespace, folder: Path) -> list[Path]:
    shape = Shape(options.groups, options.statements, options.borrows)
    seeds = range(options.seed, options.seed + options.count)
    return [write_program(folder, seed, shape) for seed in seeds]


def main() -> None:
    parser = program_parser(__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    chosen_programs(options, options.folder)


if __name__ == "__main__":
    main()
