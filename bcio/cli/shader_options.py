"""The options of `opt` and `as` that concern a shader's container and bindings."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated

from bcio.cli import common
from bcio.cli.options import Option, UsageError
from bcio.errors import BcioError
from bcio.ir.module import Module
from bcio.support.strings import printable

Template = Annotated[
    str | None,
    Option(
        "--container",
        metavar="SHADER",
        help="Put DXIL into a copy of this container.",
        show_default=False,
    ),
]
NewContainer = Annotated[
    bool, Option("--new-container", help="Make a container from the DXIL alone.")
]
Rebindings = Annotated[
    list[str] | None,
    Option(
        "--rebind",
        metavar="OLD=NEW",
        help="Move a shader's resource: albedo=t4, or u0=u1,space2.",
        show_default=False,
    ),
]
RemovedParts = Annotated[
    list[str] | None,
    Option(
        "--remove-part",
        metavar="NAME",
        help="Leave a part, such as ILDB, out of the container.",
        show_default=False,
    ),
]


@dataclass
class ShaderOptions:
    template: str | None
    is_new: bool
    verifies: bool
    rebindings: list[str] | None = None
    removed_parts: list[str] | None = None

    def __post_init__(self) -> None:
        if self.template is not None and self.is_new:
            raise UsageError("it cannot go with --container", "--new-container")
        pairs = [each.rpartition("=") for each in self.rebindings or []]
        self._moves = {old.strip(): new for old, _, new in pairs}
        if "" in self._moves or len(self._moves) < len(pairs):
            raise UsageError("write OLD=NEW, once for each resource", "--rebind")

    def apply(self, module: Module) -> None:
        """To a module that has been converted already."""
        if self.template is not None or self.is_new:
            from bcio.shader.saving import use_container

            use_container(
                module, None if self.template is None else common.read_input(self.template)[0]
            )
        envelope = module.origin.envelope
        if envelope is not None and not self.verifies:
            from bcio.containers.dxbc import ShaderEnvelope

            if isinstance(envelope, ShaderEnvelope):
                module.origin.envelope = replace(envelope, is_verified=False)
        if self._moves or self.removed_parts:
            try:
                self._edit(module)
            except BcioError as error:
                raise error.within(module.origin.place) from None

    def _edit(self, module: Module) -> None:
        from bcio.shader.editor import ShaderEditor

        editor = ShaderEditor(module)
        if self._moves:
            editor.rebind(dict(self._moves.items()))
        for name in self.removed_parts or []:
            if not editor.remove_part(name):
                module.warn(f"the container has no {printable(name)} part to remove")
