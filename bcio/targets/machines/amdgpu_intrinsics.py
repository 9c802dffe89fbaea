"""Other forms of `llvm.amdgcn.*`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.constants import ConstantInt
from bcio.ir.metadata import MDTuple
from bcio.ir.types import IntegerType, PointerType, VectorType
from bcio.ir.values import Value
from bcio.records.generated.literals import AtomicOperation, Ordering
from bcio.releases.generated import spans
from bcio.targets.intrinsics.site import Inexpressible, Site
from bcio.targets.machines.rules import Rules, call_as, is_zero, renamed, resized

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_FLAT_SPACE: Final = 0
_LOCAL_SPACE: Final = 3
_PRIVATE_SPACE: Final = 5
_NOT_EQUAL: Final = 33
_OPERATIONS: Final[dict[str, AtomicOperation]] = {
    "inc": "uinc_wrap", "dec": "udec_wrap", "fadd": "fadd", "fmin": "fmin", "fmax": "fmax",
    "csub": "usub_sat", "cond.sub.u32": "usub_cond",
}  # fmt: skip
#: By the number in the call. Any other is taken for the strongest.
_ORDERINGS: Final[dict[int, Ordering]] = {2: "monotonic", 4: "acquire", 5: "release", 6: "acq_rel"}
#: For the intrinsics that move a value between lanes, which arguments hold such values.
_MOVED: Final = {
    "readfirstlane": (0,), "readlane": (0,), "writelane": (0, 2), "permlane64": (0,),
    "permlane16": (0, 1), "permlanex16": (0, 1), "update.dpp": (0, 1), "mov.dpp8": (0,),
    "set.inactive": (0, 1),
}  # fmt: skip


def _atomic(e: IntrinsicEmitter, site: Site, word: str, packed: str) -> Value | None:
    pointer, value, *options = site.arguments
    assert isinstance(pointer.type, PointerType)
    context, space = e.context, pointer.type.address_space
    order = options[0].unsigned if options and isinstance(options[0], ConstantInt) else 0
    update = e.atomicrmw(
        _OPERATIONS[word],
        pointer,
        e.bitcast(value, VectorType.get(context.bfloat, 2)) if packed else value,
        ordering=_ORDERINGS.get(order, "seq_cst"),
        volatile=bool(options) and not is_zero(options[-1]),
        sync_scope="agent",
    )
    # The intrinsic was one instruction of the hardware. With these promises the update is too.
    if space != _LOCAL_SPACE:
        update.set_metadata("amdgpu.no.fine.grained.memory", MDTuple.get(context, []))
        if word == "fadd" and value.type.kind == "float":
            update.set_metadata("amdgpu.ignore.denormal.mode", MDTuple.get(context, []))
    if space == _FLAT_SPACE and not e.conversion.lacks(spans.EXCLUDED_ADDRESS_SPACES):
        private = [context.i32(_PRIVATE_SPACE), context.i32(_PRIVATE_SPACE + 1)]
        update.set_metadata("noalias.addrspace", MDTuple.get(context, private))
    return None if site.result.kind == "void" else e.reinterpret(update, site.result)


def _word_by_word(e: IntrinsicEmitter, site: Site, name: str) -> Value:
    """These once moved nothing but an `i32`."""
    i32, bits = e.context.i32, e.module.layout.size_in_bits(site.result)
    if site.result is i32 or site.result.kind in ("struct", "array"):
        raise Inexpressible
    count = -(-bits // 32)
    exact, whole = IntegerType.get(e.context, bits), IntegerType.get(e.context, count * 32)
    words = VectorType.get(i32, count)
    moved = {
        at: e.bitcast(e.int_cast(e.reinterpret(site.arguments[at], exact), whole), words)
        for at in _MOVED[name]
    }
    results = []
    for word in range(count):
        arguments = site.arguments.copy()
        for at, vector in moved.items():
            arguments[at] = e.extractelement(vector, word)
        results.append(e.intrinsic(site.name, *arguments, result=i32))
    joined = e.bitcast(e.aggregate(words, results), whole)
    return e.reinterpret(e.int_cast(joined, exact), site.result)


def _ballot(e: IntrinsicEmitter, site: Site) -> Value:
    i32 = e.context.i32
    arguments = [e.zext(site.arguments[0], i32), i32(0), i32(_NOT_EQUAL)]
    return call_as(e, site, "amdgcn.icmp", arguments)


def _buffer_access(e: IntrinsicEmitter, site: Site, operation: str) -> Value:
    """The first form took an index even where there was none, and each bit of the cache policy."""
    is_atomic = operation.startswith("atomic")
    *data, index, offset = site.arguments[: -1 if is_atomic else -2]
    policy = site.constant(len(site.arguments) - 1).unsigned << 1
    policy |= 0 if is_atomic else site.constant(len(site.arguments) - 2).unsigned
    kind, place = ("raw", [offset]) if is_zero(index) else ("struct", [index, offset])
    arguments = [*data, *place, e.context.i32(0), e.context.i32(policy)]
    return call_as(e, site, f"amdgcn.{kind}.buffer.{operation}", arguments)


def _transposed_load(e: IntrinsicEmitter, site: Site) -> Value:
    return call_as(e, site, f"{site.name}.b{e.module.layout.size_in_bits(site.result)}")


def _matrix_negations(e: IntrinsicEmitter, site: Site) -> Value:
    """Each of the first two matrices once came after a flag that negates it."""
    arguments, no = site.arguments, e.context.i1(0)
    if arguments[0].type is not no.type:
        return call_as(e, site, site.name, [no, arguments[0], no, *arguments[1:]])
    if not (is_zero(arguments[0]) and is_zero(arguments[2])):
        raise Inexpressible
    return call_as(e, site, site.name, [arguments[1], *arguments[3:]])


def _lose_hint(e: IntrinsicEmitter, site: Site) -> None:
    e.conversion.losses.add_hint(f"hint `llvm.{site.name}`")


RULES: Final[Rules] = {
    f"(?:(?:global.|flat.)?atomic|ds).({'|'.join(_OPERATIONS)})(.v2bf16)?": _atomic,
    f"({'|'.join(_MOVED)})": _word_by_word,
    "ballot": _ballot,
    r"buffer.((?:load|store)(?:.format)?|atomic.\w+)": _buffer_access,
    "((?:raw|struct)(?:.ptr)?.buffer.atomic.fadd).v2bf16": renamed("amdgcn.{0}"),
    "make.buffer.rsrc": resized("amdgcn.make.buffer.rsrc", 2),
    "global.load.tr": _transposed_load,
    "global.load.tr.b(?:64|128)": renamed("amdgcn.global.load.tr"),
    r"wmma.\w+.16x16x(?:32.b?f16|4.f32)": _matrix_negations,
    "strict.wwm": renamed("amdgcn.wwm"),
    "alignbit": renamed("fshr"),
    # The releases that lack these compile the plain function to the bare instruction.
    "(ldexp|exp2|sqrt)": renamed("{0}"),
    "log": renamed("log2"),
    "sched.barrier|sched.group.barrier|iglp.opt": _lose_hint,
}
