"""Keeping Python's cycle collector out of the way while much IR is built."""

from __future__ import annotations

import gc
from typing import Final

#: How many young passes may go by before Python gets to look at older objects again.
_MOST_YOUNG_PASSES: Final = 100


class paused_collector:
    """Nothing built is garbage, yet the collector's passes over it would triple the time."""

    def __init__(self) -> None:
        self._was_enabled = gc.isenabled()

    def __enter__(self) -> None:
        # Or else the pause of another thread, ending just now, would leave it off for good.
        if self._was_enabled:
            gc.disable()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            gc.enable()


class paused_collector_for_piece(paused_collector):
    """A pause for one of many small pieces, such as a function body.

    Left to itself, Python would follow every hundredth piece with a pass over all the earlier ones.
    A pass over just the new objects, made here, puts that off.
    """

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            new_objects, young_passes, _ = gc.get_count()
            is_due = 0 < gc.get_threshold()[0] < 2 * new_objects
            try:
                if is_due and young_passes < _MOST_YOUNG_PASSES:
                    gc.collect(0)
            finally:
                gc.enable()
