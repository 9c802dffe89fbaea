"""Read, edit, optimise and write LLVM bitcode and DXIL, with no LLVM installed."""

from bcio import hooks as _hooks
from bcio.errors import BcioError
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.loading import load, load_all
from bcio.releases import Release

__all__ = ["BcioError", "Context", "Module", "Release", "load", "load_all"]

_hooks.install()
