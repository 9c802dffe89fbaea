"""The subcommands. Only the one that is run is imported."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

#: Each subcommand, and its file in this package.
COMMANDS = {
    "dis": "dis",
    "opt": "opt",
    "as": "assemble",
    "verify": "verify",
    "info": "info",
    "dump": "dump",
    "extract": "extract",
    "link": "link",
    "nm": "nm",
    "callgraph": "callgraph",
    "sources": "sources",
    "diff": "diff",
    "cfg": "cfg",
    "roundtrip": "roundtrip",
}


def find_command(name: str) -> Callable[..., None]:
    command: Callable[..., None] = import_module(f"bcio.cli.{COMMANDS[name]}").command
    return command
