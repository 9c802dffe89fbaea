"""Reading the tables in `generated/`."""

from __future__ import annotations

from pathlib import Path
from typing import Final

FOLDER: Final = Path(__file__).parent / "generated"


def read_table(name: str) -> str:
    """Without its first line, which says what wrote it."""
    return (FOLDER / f"{name}.txt").read_text("ascii").partition("\n")[2]
