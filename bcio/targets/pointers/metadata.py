"""The constants that metadata mentions."""

from __future__ import annotations

from collections.abc import Callable

from bcio.ir.constants import Constant
from bcio.ir.globals import GlobalValue
from bcio.ir.module import Module
from bcio.ir.values import Value


def convert_metadata(module: Module, convert: Callable[[Value], Value]) -> None:
    for value in list(module.context._value_metadata):
        if isinstance(value, Constant) and not isinstance(value, GlobalValue):
            if value._module() in (None, module):
                converted = convert(value)
                if converted is not value:
                    value._redirect_metadata(converted)
