"""The version of AMDGPU's code objects, which says where a kernel finds its implicit arguments.

Version 5 moved them all, and added the sizes that earlier kernels read from their dispatch packet.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.intrinsics.declare import declare_intrinsic
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantInt
from bcio.ir.globals import GlobalVariable
from bcio.ir.instructions import GetElementPtr, Instruction, MemoryAccess
from bcio.ir.metadata import integer_in
from bcio.ir.types import IntegerType
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

#: The flag states a version in hundredths.
_CODE_OBJECT_V4: Final = 400
_CODE_OBJECT_V5: Final = 500
_FLAGS: Final = ("amdgpu_code_object_version", "amdhsa_code_object_version")
#: The device libraries, and some clangs, choose between the two places by this constant.
_SELECTOR: Final = "__oclc_ABI_version"
_IMPLICIT: Final = "llvm.amdgcn.implicitarg.ptr"
_DISPATCH: Final = "llvm.amdgcn.dispatch.ptr"
_HOST_CALLS: Final = 80
#: What was inferred for version 5, and is not true of 4.
_OUTDATED: Final = (
    "amdgpu-no-dispatch-ptr",
    "amdgpu-no-queue-ptr",
    "amdgpu-implicitarg-num-bytes",
)


def _read(e: Builder, base: str, offset: int, size: int) -> Value:
    start = e.point_to(e.call(declare_intrinsic(e.module, base)), e.context.i8)
    type = IntegerType.get(e.context, size * 8)
    return e.load(e.point_to(e.getelementptr(start, [offset], e.context.i8), type), type)


def _group_size(e: Builder, axis: int) -> Value:
    return _read(e, _DISPATCH, 4 + 2 * axis, 2)


def _divide_grid(e: Builder, opcode: str, axis: int) -> Value:
    grid = _read(e, _DISPATCH, 12 + 4 * axis, 4)
    return e.binary(opcode, grid, e.zext(_group_size(e, axis), grid.type))


def _moved_to(offset: int) -> Callable[[Builder, int], Value]:
    return lambda e, axis: _read(e, _IMPLICIT, offset + 8 * axis, 8)


def _queue(e: Builder, axis: int) -> Value:
    return e.ptrtoint(e.call(declare_intrinsic(e.module, "llvm.amdgcn.queue.ptr")), e.context.i64)


#: The arguments of version 5: offset, size, how many, and how version 4 has each.
_ARGUMENTS: Final[list[tuple[int, int, int, Callable[[Builder, int], Value]]]] = [
    (0, 4, 3, lambda e, axis: _divide_grid(e, "udiv", axis)),  # whole groups
    (12, 2, 3, _group_size),
    (18, 2, 3, lambda e, axis: _divide_grid(e, "urem", axis)),  # the size of the last group
    (40, 8, 3, _moved_to(0)),  # global offsets
    (64, 2, 1, lambda e, axis: e.and_(_read(e, _DISPATCH, 2, 2), 3)),  # dimensions
    (72, 8, 1, _moved_to(24)),  # the buffer of printf
    (_HOST_CALLS, 8, 1, _moved_to(24)),
    (88, 8, 1, _moved_to(48)),  # for synchronising several grids
    (104, 8, 2, _moved_to(32)),  # the default queue, and the completion action
    (200, 8, 1, _queue),
]


def convert_code_object(conversion: Conversion) -> None:
    module = conversion.module
    if module.target.family != "amdgpu" or not module.target.os.startswith("amdhsa"):
        return
    key = next((key for key in _FLAGS if module.get_flag(key) is not None), None)
    stated = integer_in(module.get_flag(key)) if key else None
    selector, implicit = module.get_value(_SELECTOR), module.get_value(_IMPLICIT)
    reads_flag = spans.CODE_OBJECT_VERSION_FROM_FLAG
    # A library that asks the selector, or reads no argument, suits every version and states none.
    if stated is None and (selector is not None or implicit is None):
        return
    is_newer = not spans.CODE_OBJECTS_BEFORE_4.has(conversion.source)
    old = stated.value if stated is not None else _CODE_OBJECT_V5 if is_newer else _CODE_OBJECT_V4
    newest = _CODE_OBJECT_V4 if conversion.lacks(reads_flag) else _CODE_OBJECT_V5
    new = min(old, newest) if conversion.lacks(spans.CODE_OBJECT_6) else old
    new = max(new, _CODE_OBJECT_V4) if conversion.lacks(spans.CODE_OBJECTS_BEFORE_4) else new
    if old >= _CODE_OBJECT_V5 > new:
        _use_older_arguments(conversion)
    if stated is not None or not conversion.lacks(reads_flag):
        module.set_flag(key or _FLAGS[-1], new, "" if key else "error")
    if isinstance(selector, GlobalVariable) and isinstance(selector.initializer, ConstantInt):
        selector.set_operands([selector.value_type(new)])


def _use_older_arguments(conversion: Conversion) -> None:
    module = conversion.module
    implicit = module.get_value(_IMPLICIT)
    for call in list(implicit.users) if implicit is not None else ():
        assert isinstance(call, Call)
        conversion.current = call.function
        call.attributes = call.attributes.remove_result("dereferenceable")
        _rewrite_reads(conversion, call)
    conversion.current = None
    for function in module.functions:
        for name in _OUTDATED:
            function.attributes = function.attributes.remove_function(name)


def _rewrite_reads(conversion: Conversion, start: Instruction) -> None:
    layout, addresses = conversion.module.layout, [(start, 0)]
    for address, offset in addresses:
        for user in list(dict.fromkeys(address.users)):
            assert isinstance(user, Instruction)
            step = None
            if isinstance(user, GetElementPtr):
                step = layout.gep_offset(user.source_type, user.indices)
            if step is not None and not step.scaled:
                addresses.append((user, offset + step.constant))
            elif user.opcode in ("bitcast", "addrspacecast"):
                addresses.append((user, offset))
            elif isinstance(user, MemoryAccess) and user.opcode == "load":
                user.replace_with(_older_value(conversion, user, offset))
            elif not (user.opcode == "select" and _asks_selector(user.operands[0])):
                raise conversion.refusal(
                    "its kernels have their implicit arguments in other places, and bcio cannot"
                    " tell which one this function reads"
                )
    for address, _ in reversed(addresses):
        if not address.is_used:
            address.erase()


def _asks_selector(condition: Value) -> bool:
    if not isinstance(condition, Instruction) or condition.opcode != "icmp":
        return False
    loaded, limit = condition.operands
    is_load = isinstance(loaded, MemoryAccess) and loaded.pointer.name == _SELECTOR
    return is_load and isinstance(limit, Constant)


def _older_value(conversion: Conversion, load: MemoryAccess, offset: int) -> Value:
    """What the load gave, put together from each argument that it covers."""
    e, size = Builder(load), conversion.module.layout.store_size(load.type)
    whole = IntegerType.get(e.context, size * 8)
    result: Value | None = None
    covered = 0
    for first, width, count, read in _ARGUMENTS:
        if first == _HOST_CALLS and conversion.lacks(spans.HOST_CALLS_BY_ATTRIBUTE):
            continue
        for axis in range(count):
            shift = first + axis * width - offset
            if shift < size and shift + width > 0:
                covered += min(shift + width, size) - max(shift, 0)
                part = read(e, axis)
                part = e.int_cast(e.lshr(part, -8 * shift) if shift < 0 else part, whole)
                part = e.shl(part, 8 * shift) if shift > 0 else part
                result = part if result is None else e.or_(result, part)
    if result is None or covered != size or load.type.kind in ("struct", "array"):
        raise conversion.refusal(f"its kernels lack the implicit argument at offset {offset}")
    return e.reinterpret(result, load.type)
