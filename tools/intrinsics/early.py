"""What no library tells us: the releases before 5, and constant-only arguments before `immarg`."""

from __future__ import annotations

#: What LLVM 5 has and 3.7 lacks, by how the name begins after `llvm.`.
_ADDED = {
    3.8: "bitreverse canonicalize invariant.group get.dynamic.area eh.exception eh.padparam"
    " instrprof.value wasm. amdgcn.",
    3.9: "type. experimental.deoptimize experimental.guard load.relative stackguard thread.pointer",
    4: "coro. addressofreturnaddress masked.expandload masked.compressstore"
    " instrprof.increment.step",
    5: "experimental.vector. experimental.constrained. ssa.copy xray. memcpy.element"
    " memmove.element memset.element",
}
_POINTERS = "lanes(A, element(A)*)"
#: The release that brought the signature of LLVM 5, and the signature before it.
OLDER_SIGNATURES = {
    "llvm.experimental.gc.statepoint": (
        3.8,
        "i32 (i64, i32, A, i32, i32, ...) for A: scalar pointer",
    ),
    "llvm.experimental.gc.result": (3.8, "A (i32) for A: any"),
    "llvm.experimental.gc.relocate": (3.8, "A (i32, i32, i32) for A: any"),
    "llvm.masked.load": (3.9, "A (A*, i32, lanes(A, i1), A) for A: vector"),
    "llvm.masked.store": (3.9, "void (A, A*, i32, lanes(A, i1)) for A: vector"),
    "llvm.invariant.start": (4, "{}* (i64, i8*)"),
    "llvm.invariant.end": (4, "void ({}*, i64, i8*)"),
    "llvm.masked.gather": (5, f"A ({_POINTERS}, i32, lanes(A, i1), A) for A: vector"),
    "llvm.masked.scatter": (5, f"void (A, {_POINTERS}, i32, lanes(A, i1)) for A: vector"),
    "llvm.lifetime.start": (5, "void (const i64, i8*)"),
    "llvm.lifetime.end": (5, "void (const i64, i8*)"),
    "llvm.objectsize": (5, "A (B, i1) for A: integer, B: scalar pointer"),
    "llvm.coro.end": (5, "void (i8*, i1)"),
}
_HAS_IMMARG = 9
_CONSTANTS = {
    **{name: [1] for name in ("llvm.ctlz", "llvm.cttz")},
    **{name: [0] for name in ("llvm.lifetime.start", "llvm.lifetime.end")},
    "llvm.localrecover": [2],
    "llvm.prefetch": [1, 2],
}
_COPIES = ("llvm.memcpy", "llvm.memmove", "llvm.memset")


def first_release(name: str) -> float:
    """Of an intrinsic that LLVM 5 has."""
    rest = name.removeprefix("llvm.")
    later = [release for release, starts in _ADDED.items() if rest.startswith((*starts.split(),))]
    return max(later, default=3.7)


def unmarked_constants(name: str, release: int) -> list[int]:
    """The arguments that the release's verifier wants constant, with no attribute to say so."""
    if release >= _HAS_IMMARG:
        return []
    if name in _COPIES:
        return [3 if release >= 7 else 4]
    return _CONSTANTS.get(name, [])
