"""`--target` and the options that go with it."""

from __future__ import annotations

from bcio.cli import common
from bcio.cli.options import UsageError
from bcio.io.loading import load
from bcio.ir.module import Module
from bcio.support.strings import printable
from bcio.targets.losses import Losses


class Converter:
    """Converts and verifies each module of a command, and reports once for them all."""

    def __init__(
        self,
        target: str | None,
        strict: bool = False,
        verifies: bool = True,
        verbose: bool = False,
        allows_unknown_intrinsics: bool = False,
        signatures: str | None = None,
    ) -> None:
        self.target = target
        self.strict = strict
        self.verifies = verifies
        self.verbose = verbose
        self.allows_unknown_intrinsics = allows_unknown_intrinsics
        self.signatures = None
        if signatures is not None:
            if target is None:
                raise UsageError("it needs a --target", "--signatures")
            is_piped = signatures == common.STANDARD_STREAM
            source = common.read_input(signatures)[0] if is_piped else signatures
            self.signatures = load(source, context=common.new_context())
        self.losses = Losses()

    def finish(self, module: Module) -> None:
        """Give the module the form in which it is written."""
        if self.target is not None:
            from bcio.targets.retarget import retarget

            lost = retarget(
                module,
                self.target,
                strict=self.strict,
                verify=self.verifies,
                warn=False,
                allow_unknown_intrinsics=self.allows_unknown_intrinsics,
                signatures=self.signatures,
            )
            self.losses.update(lost)
        elif self.verifies:
            from bcio.analysis.verifier import verify

            verify(module)

    def report(self, file: str) -> None:
        if self.losses and self.target is not None:
            from bcio.targets.retarget import goal_of

            report = self.losses.report(goal_of(self.target), verbose=self.verbose)
            common.new_context().warn(f"{printable(file)}: {report}")
