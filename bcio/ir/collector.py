"""Keeping Python's cycle collector out of the way while much IR is built."""

from __future__ import annotations

import gc


class paused_collector:
    """Nothing built is garbage, yet the collector's passes over it would triple the time."""

    def __init__(self) -> None:
        self._was_enabled = gc.isenabled()

    def __enter__(self) -> None:
        gc.disable()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            gc.enable()
