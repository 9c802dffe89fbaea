"""The consumers that `--target` can name: each is a release, and steps of its own."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Final, NamedTuple

from bcio.errors import TargetError
from bcio.releases import NEWEST, OLDEST, Release, release_at
from bcio.releases.generated import spans

if TYPE_CHECKING:
    from bcio.ir.module import Module
    from bcio.targets.losses import Losses


class Consumer(NamedTuple):
    #: As messages name it.
    title: str
    release: Release
    #: The module, loaded on first use, that has `lower(module, losses, to_release)`. That edits in
    #: place, and calls `to_release()` between its steps on the source's form and on the release's.
    steps: str
    #: Whether those steps add calls to a library of the consumer's own, such as libdevice. A link
    #: then converts the program before it takes in a file that is as old as the consumer's release.
    has_library: bool = False

    def lower(self, module: Module, losses: Losses, to_release: Callable[[], None]) -> None:
        import_module(self.steps).lower(module, losses, to_release)


CONSUMERS: Final = {
    "dxil": Consumer("DXIL", OLDEST, "bcio.targets.dxil.lowering"),
    "nvvm": Consumer(
        "NVVM IR",
        release_at(spans.NVVM_IR.since),
        "bcio.targets.consumers.nvvm.lowering",
        has_library=True,
    ),
}
#: For the help of `--target`.
TARGET_NAMES: Final = f"{OLDEST.name} to {NEWEST.name}, {' or '.join(CONSUMERS)}"


def find_target(target: Release | str) -> tuple[Release, Consumer | None]:
    """The release that a target has, and its consumer unless it is the release alone."""
    consumer = CONSUMERS.get(target.lower()) if isinstance(target, str) else None
    if consumer is not None:
        return consumer.release, consumer
    try:
        return Release.get(target), None
    except TargetError as error:
        raise TargetError(f"{error}, and {' and '.join(CONSUMERS)}") from None
