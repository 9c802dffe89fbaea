"""Atomic accesses and fences, as inline PTX.

libNVVM rejects atomic loads, atomic stores and fences. It takes `atomicrmw` and `cmpxchg`, but
compiles them as relaxed and for one device, whatever they say.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.instructions import MemoryAccess, Phi
from bcio.ir.operand_rules import address_space
from bcio.ir.result_types import cmpxchg_type
from bcio.ir.types import IntegerType, VectorType
from bcio.ir.values import Value
from bcio.targets.atomics import expand_to_loop
from bcio.targets.consumers.nvvm.ptx import SPACES, inline
from bcio.targets.consumers.nvvm.refusals import refusal
from bcio.targets.conversion import Conversion
from bcio.targets.sites import replace

#: A scope that is not here is widened to the system. A cluster needs sm_90, and a device holds it.
_SCOPES: Final = {"singlethread": "cta", "block": "cta", "cluster": "gpu", "device": "gpu"}
_ACQUIRING: Final = ("acquire", "acq_rel", "seq_cst")
_RELEASING: Final = ("release", "acq_rel", "seq_cst")
#: By whether an access acquires, and whether it releases.
_SEMANTICS: Final = {(True, True): ".acq_rel", (True, False): ".acquire", (False, True): ".release"}


def _each_width(instruction: str, *widths: int) -> dict[int, str]:
    return {width: f"{instruction}{width}" for width in widths}


_FLOAT_ADD: Final = {16: "add.noftz.f16", **_each_width("add.f", 32, 64)}
#: By opcode or operation, and then by width: how the name of PTX's instruction ends.
_ENDINGS: Final = {
    **dict.fromkeys(["load", "store"], _each_width("b", 8, 16, 32, 64)),
    **dict.fromkeys(["add", "sub"], _each_width("add.u", 32, 64)),
    **dict.fromkeys(["fadd", "fsub"], _FLOAT_ADD),
    **{name: _each_width(f"{name}.b", 32, 64) for name in ("and", "or", "xor")},
    **{name: _each_width(f"{name}.s", 32, 64) for name in ("min", "max")},
    **{f"u{name}": _each_width(f"{name}.u", 32, 64) for name in ("min", "max")},
    "cmpxchg": _each_width("cas.b", 16, 32, 64),
    "xchg": _each_width("exch.b", 32, 64),
    "uinc_wrap": _each_width("inc.u", 32),
    "udec_wrap": _each_width("dec.u", 32),
}
_FORMS: Final = {
    "load": "ld{} $0, [$1];",
    "store": "st{} [$0], $1;",
    "atomicrmw": "atom{} $0, [$1], $2;",
    "cmpxchg": "atom{} $0, [$1], $2, $3;",
}


def lower_atomics(conversion: Conversion) -> None:
    """Replace them all, except updates lane by lane, which the conversion has yet to split."""
    for access in _atomics(conversion):
        if access.operation and not _ending(conversion, access):
            expand_to_loop(conversion, access)
    widen_byte_exchanges(conversion)
    for access in _atomics(conversion):
        if access.opcode == "fence":
            _fence(access)
            access.erase()
        elif ending := _ending(conversion, access):
            replace(access, _access(access, ending))
        else:
            space = address_space(access.pointer.type)
            raise refusal(
                f"such atomic access to `{access.accessed_type}` in address space {space}"
            )


def _atomics(conversion: Conversion) -> Iterator[MemoryAccess]:
    for each in conversion.instructions():
        if isinstance(each, MemoryAccess) and each.ordering and "elementwise" not in each.flags:
            yield each


def widen_byte_exchanges(conversion: Conversion) -> None:
    """PTX has no `cmpxchg` of 8 bits, so it becomes one of the word that the byte lies in."""
    for access in _atomics(conversion):
        if access.opcode == "cmpxchg" and access.accessed_type is conversion.context.i8:
            _exchange_in_word(access)


def _exchange_in_word(access: MemoryAccess) -> None:
    e, head = Builder(access), access.block
    assert head is not None
    word, (pointer, wanted, new) = e.context.i32, access.operands
    offset = e.and_(e.ptrtoint(pointer, e.context.i64), 3)
    start = e.point_to(e.getelementptr(pointer, [e.sub(0, offset)], e.context.i8), word)
    shift = e.shl(e.trunc(offset, word), 3)
    neighbours = e.xor(e.shl(word(0xFF), shift), -1)
    placed = [e.shl(e.zext(each, word), shift) for each in (wanted, new)]
    # The other three bytes are guessed, and the loop goes on while the guess was wrong.
    loop = head.split(access)
    e = Builder(access)
    guess = e.insert(Phi(word, (word(0),), (head,)))
    operands = (start, *[e.or_(guess, each) for each in placed])
    swap = MemoryAccess("cmpxchg", cmpxchg_type(word), operands, 0)
    swap.ordering, swap.failure_ordering = access.ordering, access.failure_ordering
    swap.sync_scope = access.sync_scope
    seen = e.extractvalue(e.insert(swap), 0)
    others = e.and_(seen, neighbours)
    is_wrong = e.icmp("ne", others, guess)
    tail = loop.split(access)
    guess.add_incoming(others, loop)
    leave = loop.terminator
    assert leave is not None
    Builder(leave).cond_br(is_wrong, loop, tail)
    leave.erase()
    e = Builder(access)
    old = e.trunc(e.lshr(seen, shift), wanted.type)
    access.replace_with(e.aggregate(access.type, [old, e.icmp("eq", old, wanted)]))


def _ending(conversion: Conversion, access: MemoryAccess) -> str:
    type = access.accessed_type
    width = conversion.module.layout.size_in_bits(type)
    if access.operation and (isinstance(type, VectorType) or type.kind == "bfloat"):
        return ""
    if address_space(access.pointer.type) not in SPACES or 0 < access.alignment < width // 8:
        return ""
    return _ENDINGS.get(access.operation or access.opcode, {}).get(width, "")


def _scope(access: MemoryAccess) -> str:
    return _SCOPES.get(access.sync_scope, "sys")


def _fence(access: MemoryAccess) -> None:
    kind = "sc" if "seq_cst" in (access.ordering, access.failure_ordering) else "acq_rel"
    e = Builder(access)
    # Within one thread, only the compiler has to keep the order.
    text = "" if access.sync_scope == "singlethread" else f"fence.{kind}.{_scope(access)};"
    inline(e, text, e.context.void, [])


def _qualifiers(access: MemoryAccess) -> str:
    """What is relaxed has the spelling that GPUs before sm_70 know too."""
    orderings = (access.ordering, access.failure_ordering)
    acquires = access.opcode != "store" and any(each in _ACQUIRING for each in orderings)
    releases = access.opcode != "load" and access.ordering in _RELEASING
    semantics = _SEMANTICS.get((acquires, releases), "")
    space = SPACES[address_space(access.pointer.type)]
    if not semantics and access.opcode in ("load", "store"):
        return f".volatile{space}"
    return f"{semantics}.{_scope(access)}{space}"


def _access(access: MemoryAccess, ending: str) -> Value | None:
    e, type = Builder(access, any_release=True), access.accessed_type
    if "seq_cst" in (access.ordering, access.failure_ordering):
        _fence(access)
    width = e.module.layout.size_in_bits(type)
    bits = IntegerType.get(e.context, width)
    # PTX has no register of 8 bits, and no constraint for `half`.
    is_float = ending.startswith("add.f")
    register = type if is_float else IntegerType.get(e.context, max(width, 16))
    values = access.operands[:1] if access.opcode == "store" else access.operands[1:]
    if access.operation in ("sub", "fsub"):
        values = (e.sub(0, values[0]) if access.operation == "sub" else e.fsub(-0.0, values[0]),)
    held = [v if is_float else e.int_cast(e.reinterpret(v, bits), register) for v in values]
    text = _FORMS[access.opcode].format(f"{_qualifiers(access)}.{ending}")
    result = e.context.void if access.opcode == "store" else register
    call = inline(e, text, result, [access.pointer, *held])
    if access.opcode == "store":
        return None
    old = call if is_float else e.reinterpret(e.int_cast(call, bits), type)
    if access.opcode == "cmpxchg":
        return e.aggregate(access.type, [old, e.icmp("eq", call, held[0])])
    return old
