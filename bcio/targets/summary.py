"""What a conversion does with a ThinLTO summary. The new one is computed when it is saved."""

from __future__ import annotations

from bcio.analysis.summary.index import check_summarizable, take_omissions
from bcio.errors import TargetError
from bcio.ir.module import Module
from bcio.targets.losses import Losses


def carry_summary(module: Module, losses: Losses) -> None:
    if not module.has_summary:
        return
    try:
        check_summarizable(module)
    except TargetError as error:
        module.drop_summary()
        losses.add(f"ThinLTO summary ({error})")
    for what in take_omissions(module):
        losses.add_hint(what)
