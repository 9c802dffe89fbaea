"""The source location that a call needs once it turns out to be a direct one."""

from __future__ import annotations

from bcio.ir.calls import Call
from bcio.ir.debug_info import DILocation
from bcio.ir.functions import Function


def ensure_location(call: Call) -> None:
    """Give line 0 to a call with no location between functions that have debug info.

    LLVM could not inline such a call, and so drops all the module's debug info on meeting one.
    """
    caller, callee = call.function, call.callee
    if call.location is None and caller is not None and isinstance(callee, Function):
        scope = caller.get_metadata("dbg")
        if scope is not None and callee.get_metadata("dbg") is not None:
            call.location = DILocation.at(0, 0, scope)
