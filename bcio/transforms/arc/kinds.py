"""What an instruction can mean to reference counts, and the runtime's entry points."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.module import Module

INTRINSIC_PREFIX: Final = "llvm.objc."
ATTACHED_CALL: Final = "clang.arc.attachedcall"
#: The metadata on a release that may happen as soon as the object has had its last use.
IMPRECISE: Final = "clang.imprecise_release"
#: The module flag, or before LLVM 9 the named metadata, with the assembly that marks a retainRV.
MARKER: Final = "clang.arc.retainAutoreleasedReturnValueMarker"

_USER: Final = 1 << 0
_RETAIN: Final = 1 << 1
_AUTORELEASE: Final = 1 << 2
_FORWARDS: Final = 1 << 3
_NULL: Final = 1 << 4
_INERT: Final = 1 << 5
_TAIL: Final = 1 << 6
_NEVER_TAIL: Final = 1 << 7
_NO_THROW: Final = 1 << 8
_INTERRUPTS: Final = 1 << 9
_DECREMENTS: Final = 1 << 10
_FILLS_POOL: Final = 1 << 11
_WEAK: Final = 1 << 12
_STORES_WEAKLY: Final = 1 << 13

_COUNTING: Final = _NULL | _INERT | _NO_THROW
_POOLING: Final = _INTERRUPTS | _FILLS_POOL


class ARCInstKind:
    """A class of instruction, under LLVM's name for it. Kinds compare by identity."""

    def __init__(self, name: str, traits: int) -> None:
        self.name: Final = name
        #: It may need an object that it is given to be alive, and is no counting call itself.
        self.is_user: Final = traits & _USER != 0
        self.is_retain: Final = traits & _RETAIN != 0
        self.is_autorelease: Final = traits & _AUTORELEASE != 0
        #: Its result is its argument.
        self.is_forwarding: Final = traits & _FORWARDS != 0
        self.is_noop_on_null: Final = traits & _NULL != 0
        #: It does nothing to a constant object, such as a string literal.
        self.is_noop_on_inert: Final = traits & _INERT != 0
        self.is_always_tail: Final = traits & _TAIL != 0
        #: As a tail call it could hand the object to the caller, and not to the pool.
        self.is_never_tail: Final = traits & _NEVER_TAIL != 0
        self.is_no_throw: Final = traits & _NO_THROW != 0
        #: It may come between an autoreleaseRV and the caller's retainRV.
        self.can_interrupt_return: Final = traits & _INTERRUPTS != 0
        #: It may lower some count, if only by running a `dealloc` or a block's copy helper.
        self.can_decrement: Final = traits & _DECREMENTS != 0
        self.fills_pool: Final = traits & _FILLS_POOL != 0
        #: Its first argument is the address of a weak variable.
        self.is_weak: Final = traits & _WEAK != 0
        #: It puts its second argument in that variable, and returns it.
        self.stores_weakly: Final = traits & _STORES_WEAKLY != 0

    def __repr__(self) -> str:
        return f"<ARCInstKind {self.name}>"


RETAIN: Final = ARCInstKind("Retain", _COUNTING | _RETAIN | _FORWARDS | _TAIL)
RETAIN_RV: Final = ARCInstKind("RetainRV", _COUNTING | _RETAIN | _FORWARDS | _TAIL)
UNSAFE_CLAIM_RV: Final = ARCInstKind("UnsafeClaimRV", _COUNTING | _FORWARDS | _TAIL | _DECREMENTS)
RETAIN_BLOCK: Final = ARCInstKind("RetainBlock", _NULL | _INERT | _DECREMENTS)
RELEASE: Final = ARCInstKind("Release", _COUNTING | _DECREMENTS)
AUTORELEASE: Final = ARCInstKind(
    "Autorelease", _COUNTING | _POOLING | _AUTORELEASE | _FORWARDS | _NEVER_TAIL
)
AUTORELEASE_RV: Final = ARCInstKind(
    "AutoreleaseRV", _COUNTING | _POOLING | _AUTORELEASE | _FORWARDS | _TAIL
)
POOL_PUSH: Final = ARCInstKind("AutoreleasepoolPush", _NO_THROW | _DECREMENTS)
POOL_POP: Final = ARCInstKind("AutoreleasepoolPop", _NO_THROW | _DECREMENTS | _INTERRUPTS)
NOOP_CAST: Final = ARCInstKind("NoopCast", _FORWARDS)
RETAIN_AUTORELEASE: Final = ARCInstKind("FusedRetainAutorelease", _INERT | _POOLING)
RETAIN_AUTORELEASE_RV: Final = ARCInstKind("FusedRetainAutoreleaseRV", _INERT | _POOLING)
LOAD_WEAK_RETAINED: Final = ARCInstKind("LoadWeakRetained", _WEAK | _DECREMENTS)
STORE_WEAK: Final = ARCInstKind("StoreWeak", _WEAK | _STORES_WEAKLY | _DECREMENTS)
INIT_WEAK: Final = ARCInstKind("InitWeak", _WEAK | _STORES_WEAKLY | _DECREMENTS)
LOAD_WEAK: Final = ARCInstKind("LoadWeak", _WEAK | _DECREMENTS | _FILLS_POOL)
MOVE_WEAK: Final = ARCInstKind("MoveWeak", _WEAK | _DECREMENTS)
COPY_WEAK: Final = ARCInstKind("CopyWeak", _WEAK | _DECREMENTS)
DESTROY_WEAK: Final = ARCInstKind("DestroyWeak", _WEAK | _DECREMENTS)
STORE_STRONG: Final = ARCInstKind("StoreStrong", _DECREMENTS)
#: `clang.arc.use`, which only keeps its arguments alive.
INTRINSIC_USER: Final = ARCInstKind("IntrinsicUser", _USER)
#: Any other call that is given a possible object, and one that is given none.
CALL_OR_USER: Final = ARCInstKind("CallOrUser", _USER | _DECREMENTS | _INTERRUPTS)
CALL: Final = ARCInstKind("Call", _DECREMENTS | _INTERRUPTS)
USER: Final = ARCInstKind("User", _USER)
NONE: Final = ARCInstKind("None", 0)


class EntryPoint:
    """A function of the runtime.

    Its signature is a letter for the result and for each parameter: `o` is an object, `a` the
    address of one, `i` an `i32`, `v` nothing, and `*` any arguments.
    """

    def __init__(self, name: str, signature: str, kind: ARCInstKind) -> None:
        self.name: Final = name
        self.signature: Final = signature
        self.kind: Final = kind
        self.intrinsic_name: Final = INTRINSIC_PREFIX + name
        is_of_clang = name.startswith("clang.")
        self.plain_name: Final = name if is_of_clang else "objc_" + name.replace(".", "_")


ENTRY_POINTS: Final = {
    name: EntryPoint(name, signature, kind)
    for name, signature, kind in [
        ("release", "vo", RELEASE),
        ("retain", "oo", RETAIN),
        ("retainAutoreleasedReturnValue", "oo", RETAIN_RV),
        ("unsafeClaimAutoreleasedReturnValue", "oo", UNSAFE_CLAIM_RV),
        ("claimAutoreleasedReturnValue", "oo", CALL_OR_USER),
        ("retainBlock", "oo", RETAIN_BLOCK),
        ("autorelease", "oo", AUTORELEASE),
        ("autoreleaseReturnValue", "oo", AUTORELEASE_RV),
        ("autoreleasePoolPush", "o", POOL_PUSH),
        ("autoreleasePoolPop", "vo", POOL_POP),
        ("retainedObject", "oo", NOOP_CAST),
        ("unretainedObject", "oo", NOOP_CAST),
        ("unretainedPointer", "oo", NOOP_CAST),
        ("retainAutorelease", "oo", RETAIN_AUTORELEASE),
        ("retain.autorelease", "oo", RETAIN_AUTORELEASE),
        ("retainAutoreleaseReturnValue", "oo", RETAIN_AUTORELEASE_RV),
        ("loadWeakRetained", "oa", LOAD_WEAK_RETAINED),
        ("storeWeak", "oao", STORE_WEAK),
        ("initWeak", "oao", INIT_WEAK),
        ("loadWeak", "oa", LOAD_WEAK),
        ("moveWeak", "vaa", MOVE_WEAK),
        ("copyWeak", "vaa", COPY_WEAK),
        ("destroyWeak", "va", DESTROY_WEAK),
        ("storeStrong", "vao", STORE_STRONG),
        ("sync.enter", "io", USER),
        ("sync.exit", "io", USER),
        ("clang.arc.use", "v*", INTRINSIC_USER),
        ("clang.arc.noop.use", "v*", NONE),
    ]
}
#: By the name of the function, in either spelling.
BY_SYMBOL: Final = {
    symbol: entry
    for entry in ENTRY_POINTS.values()
    for symbol in (entry.intrinsic_name, entry.plain_name)
}


def count_arc_calls(module: Module) -> dict[str, int]:
    """How many calls the module has to each entry point, by names such as "retain", in order.

    A call that is attached to another as a bundle counts too.
    """
    counts: dict[str, int] = {}
    for function in module.functions:
        for instruction in function.instructions:
            if isinstance(instruction, Call):
                bundle = instruction.get_bundle(ATTACHED_CALL)
                for callee in (instruction.callee, *(() if bundle is None else bundle.inputs)):
                    entry = BY_SYMBOL.get(callee.name) if isinstance(callee, Constant) else None
                    if entry is not None:
                        counts[entry.name] = counts.get(entry.name, 0) + 1
    return dict(sorted(counts.items()))
