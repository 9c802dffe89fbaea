"""Read, edit, optimise and write LLVM bitcode and DXIL, with no LLVM installed.

Each name is imported on first use, so that a program pays only for the parts that it needs.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from bcio.io.services import Services as _Services
from bcio.ir import services as _services
from bcio.support import moved as _moved

if TYPE_CHECKING:
    from bcio.generated.exports import *  # noqa: F403
else:
    # Type checkers must not see this, or they would take any misspelt name for a real one.
    from bcio.generated.exports import HOMES as _HOMES

    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'bcio' has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return list(_HOMES)


_services.install(_Services())
_moved.install()
