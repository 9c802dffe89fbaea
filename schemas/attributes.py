"""The kinds of attribute."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    """`positions` has f, p and r for a function, a parameter and a result.

    Before `valued_since` the attribute was a bare keyword, whatever its `form` is now.
    """

    name: str
    code: int
    positions: str
    form: str = "enum"
    since: float = 3.7
    until: float = 99
    valued_since: float = 3.7


# A set lists its attributes by form, and within a form in this order.
KINDS = [
    Kind("align", 1, "pr", form="int"),
    Kind("allocalign", 80, "p", since=15),
    Kind("allockind", 82, "f", form="int", since=15),
    Kind("allocsize", 51, "f", form="int", since=3.9),
    Kind("allocptr", 81, "p", since=15),
    Kind("alwaysinline", 2, "f"),
    Kind("argmemonly", 45, "f", until=15),
    Kind("builtin", 35, "f"),
    Kind("byref", 69, "p", form="type", since=12),
    Kind("byval", 3, "p", form="type", valued_since=9),
    Kind("captures", 102, "p", form="int", since=21),
    Kind("cold", 36, "f"),
    Kind("convergent", 43, "f"),
    Kind("coro_only_destroy_when_complete", 90, "f", since=18),
    Kind("coro_elide_safe", 98, "f", since=20),
    Kind("dead_on_return", 103, "p", form="int", since=21, valued_since=23),
    Kind("dead_on_unwind", 91, "p", since=18),
    Kind("denormal_fpenv", 106, "f", form="int", since=23),
    Kind("dereferenceable", 41, "pr", form="int"),
    Kind("dereferenceable_or_null", 42, "pr", form="int"),
    Kind("disable_sanitizer_instrumentation", 78, "f", since=14),
    Kind("elementtype", 77, "p", form="type", since=13),
    Kind("flatten", 108, "f", since=23),
    Kind("fn_ret_thunk_extern", 84, "f", since=15),
    Kind("hot", 72, "f", since=12),
    Kind("hybrid_patchable", 95, "f", since=19),
    Kind("immarg", 60, "p", since=9),
    Kind("inalloca", 38, "p", form="type", valued_since=13),
    Kind("inreg", 5, "pr"),
    Kind("inaccessiblememonly", 49, "f", since=3.8, until=15),
    Kind("inaccessiblemem_or_argmemonly", 50, "f", since=3.8, until=15),
    Kind("initializes", 94, "p", form="ranges", since=19),
    Kind("inlinehint", 4, "f"),
    Kind("jumptable", 40, "f"),
    Kind("memory", 86, "f", form="int", since=16),
    Kind("minsize", 6, "f"),
    Kind("mustprogress", 70, "f", since=12),
    Kind("naked", 7, "f"),
    Kind("nest", 8, "p"),
    Kind("noalias", 9, "pr"),
    Kind("nobuiltin", 10, "f"),
    Kind("nocallback", 71, "f", since=12),
    Kind("nocapture", 11, "p", until=20),
    Kind("nocf_check", 56, "f", since=7),
    Kind("nocreateundeforpoison", 105, "f", since=22),
    Kind("nodivergencesource", 100, "f", since=20),
    Kind("noduplicate", 12, "f"),
    Kind("noext", 99, "pr", since=20),
    Kind("nofpclass", 87, "pr", form="int", since=17),
    Kind("nofree", 62, "fp", since=9),
    Kind("noipa", 109, "f", since=23),
    Kind("noimplicitfloat", 13, "f"),
    Kind("noinline", 14, "f"),
    Kind("nomerge", 66, "f", since=11),
    Kind("nooutline", 107, "f", since=23),
    Kind("noprofile", 73, "f", since=12),
    Kind("norecurse", 48, "f", since=3.8),
    Kind("noredzone", 16, "f"),
    Kind("noreturn", 17, "f"),
    Kind("nosanitize_bounds", 79, "f", since=15),
    Kind("nosanitize_coverage", 76, "f", since=13),
    Kind("nosync", 63, "f", since=9),
    Kind("noundef", 68, "pr", since=11),
    Kind("nounwind", 18, "f"),
    Kind("nonlazybind", 15, "f"),
    Kind("nonnull", 39, "pr"),
    Kind("null_pointer_is_valid", 67, "f", since=11),
    Kind("optforfuzzing", 57, "f", since=7),
    Kind("optdebug", 88, "f", since=18),
    Kind("optsize", 19, "f"),
    Kind("optnone", 37, "f"),
    Kind("preallocated", 65, "fp", form="type", since=11),
    Kind("presplitcoroutine", 83, "f", since=15),
    Kind("range", 92, "pr", form="range", since=19),
    Kind("readnone", 20, "fp"),
    Kind("readonly", 21, "fp"),
    Kind("returned", 22, "p"),
    Kind("returns_twice", 23, "f"),
    Kind("signext", 24, "pr"),
    Kind("safestack", 44, "f"),
    Kind("sanitize_address", 30, "f"),
    Kind("sanitize_alloc_token", 104, "f", since=22),
    Kind("sanitize_hwaddress", 55, "f", since=6),
    Kind("sanitize_memtag", 64, "f", since=9),
    Kind("sanitize_memory", 32, "f"),
    Kind("sanitize_numerical_stability", 93, "f", since=19),
    Kind("sanitize_realtime", 96, "f", since=20),
    Kind("sanitize_realtime_blocking", 97, "f", since=20),
    Kind("sanitize_thread", 31, "f"),
    Kind("sanitize_type", 101, "f", since=20),
    Kind("shadowcallstack", 58, "f", since=7),
    Kind("skipprofile", 85, "f", since=16),
    Kind("speculatable", 53, "f", since=5),
    Kind("speculative_load_hardening", 59, "f", since=8),
    Kind("alignstack", 25, "fpr", form="int"),
    Kind("ssp", 26, "f"),
    Kind("sspreq", 27, "f"),
    Kind("sspstrong", 28, "f"),
    Kind("strictfp", 54, "f", since=6),
    Kind("sret", 29, "p", form="type", valued_since=12),
    Kind("swiftasync", 75, "p", since=13),
    Kind("swifterror", 47, "p", since=3.9),
    Kind("swiftself", 46, "p", since=3.9),
    Kind("uwtable", 33, "f", form="int", valued_since=15),
    Kind("vscale_range", 74, "f", form="int", since=13),
    Kind("willreturn", 61, "f", since=9),
    Kind("writable", 89, "p", since=18),
    Kind("writeonly", 52, "fp", since=3.9),
    Kind("zeroext", 34, "pr"),
]

# LLVM 3.7 had an order of its own.
ORDER_IN_3_7 = """
    align alwaysinline builtin byval inalloca cold convergent inlinehint inreg jumptable minsize
    naked nest noalias nobuiltin nocapture noduplicate noimplicitfloat noinline nonlazybind nonnull
    dereferenceable dereferenceable_or_null noredzone noreturn nounwind optsize optnone readnone
    readonly argmemonly returned returns_twice signext alignstack ssp sspreq sspstrong safestack
    sret sanitize_address sanitize_thread sanitize_memory uwtable zeroext
"""

# Up to 3.2 a set was a mask with these bits. Alignments took bits 16 to 20 and 26 to 28.
MASK_BITS = {
    "zeroext": 0, "signext": 1, "noreturn": 2, "inreg": 3, "sret": 4, "nounwind": 5, "noalias": 6,
    "byval": 7, "nest": 8, "readnone": 9, "readonly": 10, "noinline": 11, "alwaysinline": 12,
    "optsize": 13, "ssp": 14, "sspreq": 15, "nocapture": 21, "noredzone": 22, "noimplicitfloat": 23,
    "naked": 24, "inlinehint": 25, "returns_twice": 29, "uwtable": 30, "nonlazybind": 31,
    "sanitize_address": 32, "minsize": 33, "noduplicate": 34, "sspstrong": 35,
    "sanitize_thread": 36, "sanitize_memory": 37, "nobuiltin": 38, "returned": 39, "cold": 40,
}  # fmt: skip
