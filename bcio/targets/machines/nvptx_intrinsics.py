"""Other forms of `llvm.nvvm.*`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.attributes import Attribute
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.flags import NO_FLAGS
from bcio.ir.metadata import MDTuple
from bcio.ir.operand_rules import address_space, scalar_width
from bcio.ir.types import FunctionType, StructType
from bcio.ir.values import Value
from bcio.records.generated.literals import AtomicOperation
from bcio.releases.generated import spans
from bcio.targets.intrinsics.site import Inexpressible, Site
from bcio.targets.machines.rules import Rule, Rules, call_as, is_zero, renamed

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_GLOBAL_SPACE: Final = 1
_SHARED_SPACE: Final = 3
_CLUSTER_SPACE: Final = 7
_REGISTERS: Final = {"i16": "h", "i32": "r", "i64": "l", "float": "f", "double": "d"}
#: How the older names spell the type that the newer ones have as a suffix.
_TYPE_WORDS: Final = {"float": "f", "double": "d", "half": "f16", "bfloat": "bf16"}
#: By the word in the name of a scoped atomic. `max` and `min` are always signed.
ATOMIC_OPERATIONS: Final[dict[str, AtomicOperation]] = {
    "add.gen.f": "fadd", "add.gen.i": "add", "exch.gen.i": "xchg", "max.gen.i": "max",
    "min.gen.i": "min", "inc.gen.i": "uinc_wrap", "dec.gen.i": "udec_wrap", "and.gen.i": "and",
    "or.gen.i": "or", "xor.gen.i": "xor",
}  # fmt: skip
ATOMIC_SCOPES: Final = {"cta": "block", "sys": ""}
#: The atomics whose scope is the device.
DEVICE_ATOMICS: Final[dict[str, AtomicOperation]] = {
    "add.f32": "fadd", "add.f64": "fadd", "inc.32": "uinc_wrap", "dec.32": "udec_wrap",
}  # fmt: skip


def _assembly(e: IntrinsicEmitter, site: Site, text: str, has_effect: bool = False) -> Value:
    """Inline PTX, for an instruction that is older than its intrinsic."""
    types = [argument.type for argument in site.arguments]
    result = [] if site.result.kind == "void" else [site.result]
    if any(str(type) not in _REGISTERS for type in result + types):
        raise Inexpressible
    constraints = ["=" + _REGISTERS[str(type)] for type in result]
    constraints += [_REGISTERS[str(type)] for type in types] + ["~{memory}"] * has_effect
    type = FunctionType.get(site.result, types)
    flags = frozenset(["sideeffect"]) if has_effect else NO_FLAGS
    callee = InlineAsm.get(e.module.pointer_to(type), type, text, ",".join(constraints), flags)
    call = e.insert(Call.create(type, callee, site.arguments, e.bundles))
    for name in ("nounwind", "convergent") if has_effect else ("nounwind",):
        call.attributes = call.attributes.add_function(Attribute.get(e.context, name))
    return call


def _instruction(template: str, has_effect: bool = False) -> Rule:
    """One instruction, whose operands are the result and then the arguments."""

    def rule(e: IntrinsicEmitter, site: Site, *groups: str) -> Value:
        count = len(site.arguments) + (site.result.kind != "void")
        operands = ", ".join(f"${at}" for at in range(count))
        return _assembly(e, site, f"{template.format(*groups)} {operands};", has_effect)

    return rule


def _newer_instruction(template: str) -> Rule:
    def rule(e: IntrinsicEmitter, site: Site) -> Value | None:
        # A vendor's fork states a newer version of PTX than the release that it comes from.
        conversion = e.conversion
        if conversion.lacks(spans.PTX_6_3) and not conversion.allow_unknown_intrinsics:
            raise Inexpressible
        return _instruction(template, has_effect=True)(e, site)

    return rule


def _older_barrier(e: IntrinsicEmitter, site: Site) -> Value:
    if is_zero(site.arguments[0]):
        return call_as(e, site, "nvvm.barrier0", [])
    return call_as(e, site, "nvvm.barrier.n")


def _newer_vote(e: IntrinsicEmitter, site: Site, operation: str) -> Value:
    type = site.result if operation == "popc" else e.context.i1
    arguments = e.context.i32(0), e.icmp("ne", site.arguments[0], 0)
    name = f"nvvm.barrier.cta.red.{operation}.aligned.all"
    return e.int_cast(e.intrinsic(name, *arguments, result=type), site.result)


def _older_vote(e: IntrinsicEmitter, site: Site, operation: str, aligned: str, who: str) -> Value:
    *numbers, predicate = site.arguments
    vote = e.zext(predicate, e.context.i32)
    if aligned and who == "all" and is_zero(numbers[0]):
        result = e.intrinsic(f"nvvm.barrier0.{operation}", vote)
    else:
        operands = ", ".join(f"${at + 1}" for at in range(len(numbers)))
        opcode = f"{'bar' if aligned else 'barrier'}.red.{operation}"
        text = f"{opcode}.pred p, {operands}, p; selp.u32 $0, 1, 0, p;"
        text = f"{opcode}.u32 $0, {operands}, p;" if operation == "popc" else text
        text = f"{{ .reg .pred p; setp.ne.u32 p, ${len(numbers) + 1}, 0; {text} }}"
        in_words = Site(site.name, "", vote.type, [*numbers, vote], site.attributes)
        result = _assembly(e, in_words, text, has_effect=True)
    return result if operation == "popc" else e.icmp("ne", result, 0)


def _type_in_name(e: IntrinsicEmitter, site: Site, stem: str) -> Value:
    word = _TYPE_WORDS.get(site.result.scalar.kind, "unknown")
    word += "" if site.result is site.result.scalar else "x2"
    return call_as(e, site, f"nvvm.{'abs' if stem == 'fabs' and 'bf' in word else stem}.{word}")


def _absolute_bfloat(e: IntrinsicEmitter, site: Site) -> Value:
    if site.result.scalar.kind == "bfloat":
        return call_as(e, site, "nvvm.fabs")
    return e.and_(site.arguments[0], 0x7FFF7FFF >> 32 - scalar_width(site.result))


def _device_atomic(e: IntrinsicEmitter, site: Site, word: str) -> Value:
    pointer, value = site.arguments
    scope = "" if e.conversion.lacks(spans.NVPTX_SCOPED_ATOMICS) else "device"
    return e.atomicrmw(DEVICE_ATOMICS[word], pointer, value, ordering="monotonic", sync_scope=scope)


def _scoped_atomic(e: IntrinsicEmitter, site: Site, word: str, scope: str) -> Value:
    pointer, value, *new = site.arguments
    scope = ATOMIC_SCOPES[scope]
    if new:
        pair = e.cmpxchg(pointer, value, new[0], ordering="monotonic", sync_scope=scope)
        return e.extractvalue(pair, 0)
    operation = ATOMIC_OPERATIONS[word]
    return e.atomicrmw(operation, pointer, value, ordering="monotonic", sync_scope=scope)


def _read_only_load(e: IntrinsicEmitter, site: Site) -> Value:
    pointer = e.pointer_cast(site.arguments[0], e.module.pointer_to(site.result, _GLOBAL_SPACE))
    load = e.load(pointer, site.result, alignment=site.constant(1).unsigned or None)
    load.set_metadata("invariant.load", MDTuple.get(e.context, []))
    return load


def _rotate(e: IntrinsicEmitter, site: Site, right: str) -> Value:
    value, amount = site.arguments
    return e.intrinsic("fshr" if right else "fshl", value, value, e.int_cast(amount, value.type))


def _clamped_shift(e: IntrinsicEmitter, site: Site, side: str) -> Value:
    high, low, amount = site.arguments
    is_whole = e.icmp("uge", amount, scalar_width(site.result))
    return e.select(is_whole, low if side == "l" else high, call_as(e, site, f"fsh{side}"))


def _find_leading_one(e: IntrinsicEmitter, site: Site, sign: str) -> Value:
    value, shifts = site.arguments[0], ".shiftamt" * site.constant(1).unsigned
    rule = _instruction(f"bfind{shifts}.{sign}{scalar_width(value.type)}")
    result = rule(e, Site(site.name, "", site.result, [value], site.attributes))
    assert result is not None
    return result


def _two_way_product(e: IntrinsicEmitter, site: Site, first: str, second: str) -> Value | None:
    half = "hi" if site.constant(2).unsigned else "lo"
    arguments = [*site.arguments[:2], site.arguments[3]]
    rule = _instruction(f"dp2a.{half}.{first}32.{second}32")
    return rule(e, Site(site.name, "", site.result, arguments, site.attributes))


def _match_mask(e: IntrinsicEmitter, site: Site) -> Value:
    """The mask has 32 bits, but was once given the type of the values."""
    parts = site.result.subtypes if isinstance(site.result, StructType) else (site.result,)
    other = e.context.i64 if parts[0] is e.context.i32 else e.context.i32
    if len(parts) == 1:
        return e.int_cast(e.intrinsic(site.name, *site.arguments, result=other), site.result)
    type = StructType.get(e.context, [other, parts[1]])
    pair = e.intrinsic(site.name, *site.arguments, result=type)
    mask = e.int_cast(e.extractvalue(pair, 0), parts[0])
    return e.aggregate(site.result, [mask, e.extractvalue(pair, 1)])


def _copy_to_cluster(e: IntrinsicEmitter, site: Site, tensor: str) -> Value:
    """A cluster's memory was once addressed as shared memory. A tensor's copy now names a group."""
    place, *rest = site.arguments
    if address_space(place.type) != _SHARED_SPACE:
        raise Inexpressible
    place = e.addrspacecast(place, e.module.pointer_to(e.context.i8, _CLUSTER_SPACE))
    return call_as(e, site, site.name, [place, *rest, *[e.context.i32(0)] * bool(tensor)])


def _map_to_cluster(e: IntrinsicEmitter, site: Site) -> Value:
    if address_space(site.result) != _SHARED_SPACE:
        raise Inexpressible
    type = e.module.pointer_to(e.context.i8, _CLUSTER_SPACE)
    return e.addrspacecast(e.intrinsic(site.name, *site.arguments, result=type), site.result)


def _count(name: str) -> Rule:
    def rule(e: IntrinsicEmitter, site: Site) -> Value:
        zero_is_poison = [e.context.i1(0)] * (name == "ctlz")
        return e.int_cast(e.intrinsic(name, site.arguments[0], *zero_is_poison), site.result)

    return rule


def _extreme(e: IntrinsicEmitter, site: Site, which: str, unsigned: str) -> Value:
    return call_as(e, site, (unsigned or "s") + which)


RULES: Final[Rules] = {
    "barrier0": lambda e, site: call_as(
        e, site, "nvvm.barrier.cta.sync.aligned.all", [e.context.i32(0)]
    ),
    "barrier.n|bar.sync": renamed("nvvm.barrier.cta.sync.aligned.all"),
    "barrier.cta.sync.aligned.all": _older_barrier,
    "barrier": renamed("nvvm.barrier.cta.sync.aligned.count"),
    "barrier.cta.sync.aligned.count": renamed("nvvm.barrier"),
    "barrier.sync": renamed("nvvm.barrier.cta.sync.all"),
    "barrier.cta.sync.all": renamed("nvvm.barrier.sync"),
    "barrier.sync.cnt": renamed("nvvm.barrier.cta.sync.count"),
    "barrier.cta.sync.count": renamed("nvvm.barrier.sync.cnt"),
    "barrier0.(and|or|popc)": _newer_vote,
    "barrier.cta.red.(and|or|popc)(.aligned)?.(all|count)": _older_vote,
    "barrier.cta.arrive.aligned.count": _instruction("bar.arrive", has_effect=True),
    "barrier.cta.arrive.count": _instruction("barrier.arrive", has_effect=True),
    # What waits for every thread of a warp is also right where they are known to be together.
    "(barrier.cluster.(?:arrive|arrive.relaxed|wait)).aligned": renamed("nvvm.{0}"),
    "(fabs(?:.ftz)?|ex2.approx(?:.ftz)?).(?:f|d|f16|f16x2)": renamed("nvvm.{0}"),
    "(fabs(?:.ftz)?|ex2.approx(?:.ftz)?)": _type_in_name,
    "abs.bf16(?:x2)?": _absolute_bfloat,
    f"atomic.load.({'|'.join(DEVICE_ATOMICS)})": _device_atomic,
    f"atomic.(cas.gen.i|{'|'.join(ATOMIC_OPERATIONS)}).(cta|sys)": _scoped_atomic,
    "ldg.global.[fip]": _read_only_load,
    r"ptr.(?:gen.to.\w+|\w+.to.gen)": lambda e, site: e.pointer_cast(
        site.arguments[0], site.result
    ),
    r"bitcast.\w+": lambda e, site: e.bitcast(site.arguments[0], site.result),
    "rotate(.right)?.b(?:32|64)": _rotate,
    "swap.lo.hi.b64": lambda e, site: call_as(
        e, site, "fshl", [*site.arguments * 2, site.result(32)]
    ),
    "match.(?:any.sync.i64|all.sync.i64p)": _match_mask,
    "wmma.m8n8k128.mma.row.col.b1": renamed("nvvm.wmma.m8n8k128.mma.xor.popc.row.col.b1"),
    "wmma.m8n8k128.mma.xor.popc.row.col.b1": renamed("nvvm.wmma.m8n8k128.mma.row.col.b1"),
    r"cp.async.bulk.(?:global.to.shared.cluster|shared.cta.to.cluster|(tensor).g2s.\w+.\dd)": (
        _copy_to_cluster
    ),
    "mapa.shared.cluster": _map_to_cluster,
    "fsh([lr]).clamp": _clamped_shift,
    "flo.([su])": _find_leading_one,
    "idp2a.([su]).([su])": _two_way_product,
    "idp4a.([su]).([su])": _instruction("dp4a.{0}32.{1}32"),
    "(div.full(?:.ftz)?|rcp.approx.ftz)(?:.f)?": _instruction("{0}.f32"),
    "rsqrt.approx.ftz.d": _instruction("rsqrt.approx.ftz.f64"),
    "exit": _instruction("exit", has_effect=True),
    "activemask": _newer_instruction("activemask.b32"),
    "nanosleep": _newer_instruction("nanosleep.u32"),
    "read.ptx.sreg.globaltimer": lambda e, site: _assembly(
        e, site, "mov.u64 $0, %globaltimer;", has_effect=True
    ),
    "read.ptx.sreg.((?:total|dynamic)_smem_size)": lambda e, site, name: _assembly(
        e, site, f"mov.u32 $0, %{name};"
    ),
    # No release in the table has these, but NVIDIA's libdevice calls them.
    "abs.(?:i|ll)": lambda e, site: call_as(e, site, "abs", [*site.arguments, e.context.i1(0)]),
    "(max|min).(u?)(?:s|i|ll)": _extreme,
    "brev(?:32|64)": renamed("bitreverse"),
    "clz.(?:i|ll)": _count("ctlz"),
    "popc.(?:i|ll)": _count("ctpop"),
    "h2f": renamed("convert.from.fp16"),
}
