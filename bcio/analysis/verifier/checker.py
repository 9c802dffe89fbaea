"""The state of one verification: where it is, what it has found, and what it need not see again."""

# build: optimise

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from bcio.analysis.verifier.descriptions import Culprit, Describer
from bcio.analysis.verifier.flow import Flow
from bcio.analysis.verifier.problems import Problem
from bcio.ir.attributes import AttributeList
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import Instruction
from bcio.ir.marks import Marks
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.releases.span import Span

WALKED: Final = 1


class Body:
    """What the walk over one function gathers for the rules that span several instructions."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.flow = Flow(function)
        self.subprogram: MDNode | None = None
        #: Exception pads, and the terminators that lead to or from them.
        self.exception_handling: list[Instruction] = []
        #: The calls that make or take a token, or that have a bundle.
        self.token_calls: list[Call] = []
        self.has_swifterror = False
        #: The debug variable that describes each argument, by its number.
        self.argument_variables: dict[int, MDNode] = {}


class Checker:
    """Each rule names the releases that enforce it where it reports, so passing is free."""

    def __init__(self, module: Module, marks: Marks) -> None:
        self.module = module
        self.context = module.context
        self.release = module.release
        target = module.target
        self.is_for_amdgcn = target.family == "amdgpu" and target.arch != "r600"
        self.has_logical_pointers = False
        self.has_debug_records = False
        self.has_debug_calls = False

        self.errors: list[Problem] = []
        #: What makes LLVM drop the module's debug info and carry on.
        self.debug_problems: list[Problem] = []
        #: What LLVM forgives or repairs when it reads bitcode.
        self.tolerated: list[Problem] = []

        self.owner: GlobalValue | None = None
        self.block: BasicBlock | None = None
        self.instruction: Instruction | None = None
        self._body: Body | None = None

        #: A constant or a type has a mark once it is checked. An instruction's is the number of
        #: the last block in which it was found to be available. A node's has `WALKED`, and
        #: above that the index among `subprograms` of its own, or 0 if that is not known yet.
        self.marks = marks
        self.block_number: i64 = 0
        #: What was found to fit: the types, and what else counts, of one operation or another.
        self.sound_signatures: set[object] = set()
        self.type_traits: dict[Type, int] = {}
        self._seen: dict[str, set[object]] = {}
        #: Nodes still to be walked: those that stay when debug info is stripped, and the others.
        self.lasting_nodes: list[MDNode] = []
        self.debug_nodes: list[MDNode] = []
        #: Whether a fault in debug info would outlive stripping, which makes it an error.
        self.is_debug_info_lasting = False
        self.listed_units = set(module.named_metadata.get("llvm.dbg.cu", []))
        #: Those that scopes are in, and that call sites end up inlined into.
        self.subprograms: list[MDNode | None] = [None, None]
        #: The function that each subprogram and each DIAssignID was first met in.
        self.node_owners: dict[MDNode, Function] = {}
        #: The name of the intrinsic that each `llvm.*` function is; empty if the release has none.
        self.intrinsic_names: dict[Function, str] = {}
        self.retired: dict[Function, bool] = {}
        #: The positions of the arguments that an intrinsic needs as constants.
        self.immediates: dict[Function, list[int] | None] = {}
        #: Whether a list has attributes that must be checked anew at each call.
        self.contextual_attributes: dict[AttributeList, bool] = {}
        #: The members of each type of alias analysis, with their offsets; None if it is malformed.
        self.tbaa_fields: dict[MDNode, list[tuple[MDNode, int]] | None] = {}
        #: How many slots each function passes to llvm.localescape, and the calls that ask for one.
        self.escaped_counts: dict[Value, int] = {}
        self.recoveries: list[Call] = []
        self._describer: Describer | None = None

    @property
    def body(self) -> Body:
        assert self._body is not None
        return self._body

    def enter(self, owner: GlobalValue | None, body: Body | None = None) -> None:
        self.owner = owner
        self._body = body
        self.block = None
        self.instruction = None

    def move_to(self, instruction: Instruction) -> None:
        self.block = instruction._block
        self.instruction = instruction

    def is_new(self, role: str, thing: object) -> bool:
        """True the first time that `thing` is met in this role."""
        seen = self._seen.get(role)
        if seen is None:
            seen = self._seen[role] = set()
        if thing in seen:
            return False
        seen.add(thing)
        return True

    def name(self, value: Value) -> str:
        return self._describe().name(value)

    def fail(
        self,
        message: str,
        at: Culprit | None = None,
        *,
        when: Span | None = None,
        unless: Span | None = None,
    ) -> None:
        """Report an error in `at`, or else in the current instruction, block or global.

        `when` holds the releases that enforce the rule, and `unless` those that do not.
        """
        if self._enforces(when, unless):
            self.errors.append(self._problem(message, at))

    def fail_debug(
        self,
        message: str,
        at: Culprit | None = None,
        *,
        when: Span | None = None,
        unless: Span | None = None,
    ) -> None:
        if self._enforces(when, unless):
            found = self.errors if self.is_debug_info_lasting else self.debug_problems
            found.append(self._problem(message, at))

    def tolerate(
        self,
        message: str,
        at: Culprit | None = None,
        *,
        when: Span | None = None,
        unless: Span | None = None,
    ) -> None:
        """Report what LLVM refuses in text, but lets through or repairs in bitcode."""
        if self._enforces(when, unless):
            found = self.tolerated if self.module._origin.bitcode else self.errors
            found.append(self._problem(message, at))

    def _enforces(self, when: Span | None, unless: Span | None) -> bool:
        if when is not None and not when.has(self.release):
            return False
        return unless is None or not unless.has(self.release)

    def _describe(self) -> Describer:
        if self._describer is None:
            self._describer = Describer(self.module)
        return self._describer

    def _problem(self, message: str, at: Culprit | None) -> Problem:
        describer, owner, instruction = self._describe(), self.owner, self.instruction
        culprit = instruction if at is None else at
        return Problem(
            message,
            describer.place(owner, self.block, instruction),
            "" if culprit is None else describer.text(culprit),
            owner if isinstance(owner, Function) else None,
            instruction,
        )
