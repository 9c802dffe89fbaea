"""Every instruction: its operands, result, flags, releases and traits.

The reader, writer, printer, parser, verifier, builder and passes all go by this table.
"""

from dataclasses import dataclass, field

from schemas.words import Word, run


@dataclass(frozen=True)
class Opcode:
    """One instruction.

    `form` names its syntax and its class: instructions of one form share the code that reads,
    writes, prints and parses them. `operands` names them in order, with `?` after one that may be
    missing and `*` after a list. `result` names the rule in `bcio/ir/type_rules.py` that checks
    their types and gives that of the result. That rule is told the families of type that the
    instruction `takes`, and for a cast those that it `gives` and whether the width must grow.

    `code` tells the instruction from others in the same record. `flags` are in the order of the
    text, each with its bit, or with `APART` if the record has a field for it. `constant` has the
    first and last release in which the operation can be a constant expression.
    """

    name: str
    form: str
    operands: str
    result: str
    takes: str = ""
    gives: str = ""
    growth: int = 0
    code: int = -1
    flags: list[Word] = field(default_factory=list)
    traits: str = ""
    since: float = 3.7
    constant: tuple[float, float] | None = None


#: What an instruction may do, whatever its operands, flags and attributes. `may_trap` means that
#: running it where the program did not can be undefined. `has_effects` is for more than a write.
TRAITS = ("terminator", "pad", "reads", "writes", "may_trap", "has_effects", "commutes")
APART = -1

_ALWAYS = (3.7, 99)
_WRAP = run(0, "nuw nsw")
_EXACT = run(0, "exact")
_VOLATILE = Word("volatile", APART)
_UNKNOWN_CODE = "reads writes may_trap has_effects"


def _until(last: float) -> tuple[float, float]:
    return 3.7, last


def _fast_math(since: float = 3.7, first_bit: int = 0) -> list[Word]:
    """The first bit is `fast` as releases before 6 knew it: everything is allowed."""
    return [
        Word("reassoc", first_bit + 7, max(since, 6)),
        *run(first_bit + 1, "nnan ninf nsz arcp", since),
        Word("contract", first_bit + 5, max(since, 5)),
        Word("afn", first_bit + 6, max(since, 6)),
    ]


def _integer(
    name: str, code: int, flags: list[Word], constant: tuple[float, float], traits: str = ""
) -> Opcode:
    return Opcode(
        name, "binary", "lhs rhs", "same", "integer",
        code=code, flags=flags, traits=traits, constant=constant,
    )  # fmt: skip


def _float(name: str, code: int, traits: str = "") -> Opcode:
    return Opcode(
        name, "binary", "lhs rhs", "same", "float",
        code=code, flags=_fast_math(), traits=traits, constant=_until(14),
    )  # fmt: skip


def _cast(
    name: str,
    code: int,
    takes: str,
    gives: str,
    constant: tuple[float, float],
    growth: int = 0,
    flags: list[Word] | None = None,
) -> Opcode:
    return Opcode(
        name, "cast", "value", "cast", takes, gives, growth, code, flags or [],
        since=constant[0], constant=constant,
    )  # fmt: skip


def _terminator(
    name: str, form: str, operands: str, traits: str = "", since: float = 3.7
) -> Opcode:
    return Opcode(name, form, operands, "void", traits=f"terminator {traits}", since=since)


OPCODES = [
    _integer("add", 0, _WRAP, _ALWAYS, "commutes"),
    _integer("sub", 1, _WRAP, _ALWAYS),
    _integer("mul", 2, _WRAP, _until(20), "commutes"),
    _integer("udiv", 3, _EXACT, _until(14), "may_trap"),
    _integer("sdiv", 4, _EXACT, _until(14), "may_trap"),
    _integer("urem", 5, [], _until(14), "may_trap"),
    _integer("srem", 6, [], _until(14), "may_trap"),
    _integer("shl", 7, _WRAP, _until(18)),
    _integer("lshr", 8, _EXACT, _until(17)),
    _integer("ashr", 9, _EXACT, _until(17)),
    _integer("and", 10, [], _until(17), "commutes"),
    _integer("or", 11, run(0, "disjoint", 18), _until(17), "commutes"),
    _integer("xor", 12, [], _ALWAYS, "commutes"),
    _float("fadd", 0, "commutes"),
    _float("fsub", 1),
    _float("fmul", 2, "commutes"),
    _float("fdiv", 4),
    _float("frem", 6),
    Opcode(
        "fneg", "unary", "value", "same", "float",
        code=0, flags=_fast_math(8), since=8, constant=(8, 15),
    ),

    _cast("trunc", 0, "integer", "integer", _ALWAYS, -1, run(0, "nuw nsw", 19)),
    _cast("zext", 1, "integer", "integer", _until(17), 1, run(0, "nneg", 18)),
    _cast("sext", 2, "integer", "integer", _until(17), 1),
    _cast("fptoui", 3, "float", "integer", _until(17)),
    _cast("fptosi", 4, "float", "integer", _until(17)),
    _cast("uitofp", 5, "integer", "float", _until(17), 0, _fast_math(23, 1) + run(0, "nneg", 19)),
    _cast("sitofp", 6, "integer", "float", _until(17), 0, _fast_math(23)),
    _cast("fptrunc", 7, "float", "float", _until(17), -1, _fast_math(20)),
    _cast("fpext", 8, "float", "float", _until(17), 1, _fast_math(20)),
    _cast("ptrtoint", 9, "pointer", "integer", _ALWAYS),
    _cast("inttoptr", 10, "integer", "pointer", _ALWAYS),
    Opcode("bitcast", "cast", "value", "bitcast", code=11, constant=_ALWAYS),
    _cast("addrspacecast", 12, "pointer", "pointer", _ALWAYS),
    _cast("ptrtoaddr", 13, "pointer", "integer", (22, 99)),

    Opcode(
        "icmp", "compare", "lhs rhs", "truth", "integer pointer",
        flags=run(0, "samesign", 20), constant=_until(18),
    ),
    Opcode("fcmp", "compare", "lhs rhs", "truth", "float", flags=_fast_math(), constant=_until(18)),
    Opcode(
        "select", "plain", "condition if_true if_false", "choice",
        flags=_fast_math(9), constant=_until(16),
    ),
    Opcode("freeze", "plain", "value", "same", since=10),
    Opcode("phi", "phi", "values*", "stated_like_operands", flags=_fast_math(10)),
    Opcode("extractelement", "plain", "vector index", "element", constant=_ALWAYS),
    Opcode("insertelement", "plain", "vector element index", "with_element", constant=_ALWAYS),
    Opcode("shufflevector", "shuffle", "lhs rhs mask", "shuffled", constant=_ALWAYS),
    Opcode("extractvalue", "member", "aggregate", "member"),
    Opcode("insertvalue", "member", "aggregate member", "with_member"),

    Opcode(
        "getelementptr", "address", "pointer indices*", "address",
        flags=[Word("inbounds", 0), *run(1, "nusw nuw", 19)], constant=_ALWAYS,
    ),
    Opcode(
        "alloca", "alloca", "count", "stated",
        flags=[Word("inalloca", APART), Word("swifterror", APART, 3.9)], traits="may_trap",
    ),
    Opcode("load", "access", "pointer", "stated", flags=[_VOLATILE], traits="reads may_trap"),
    Opcode("store", "access", "value pointer", "void", flags=[_VOLATILE], traits="writes may_trap"),
    Opcode(
        "cmpxchg", "access", "pointer expected new", "exchanged",
        flags=[Word("weak", APART), _VOLATILE], traits=_UNKNOWN_CODE,
    ),
    Opcode(
        "atomicrmw", "access", "pointer value", "last",
        flags=[_VOLATILE, Word("elementwise", APART, 23)], traits=_UNKNOWN_CODE,
    ),
    Opcode("fence", "access", "", "void", traits="reads writes has_effects"),
    Opcode("va_arg", "va_arg", "list", "stated", traits="reads writes may_trap"),

    Opcode(
        "call", "call", "arguments* callee", "returned", flags=_fast_math(3.8), traits=_UNKNOWN_CODE
    ),
    Opcode("invoke", "call", "arguments* callee", "returned", traits=f"terminator {_UNKNOWN_CODE}"),
    Opcode(
        "callbr", "call", "arguments* callee", "returned",
        traits=f"terminator {_UNKNOWN_CODE}", since=9,
    ),

    _terminator("ret", "return", "value?"),
    _terminator("br", "branch", "condition? target otherwise?"),
    _terminator("switch", "switch", "value default cases*"),
    _terminator("indirectbr", "indirect_branch", "address targets*"),
    _terminator("unreachable", "plain", "", "may_trap"),

    Opcode(
        "landingpad", "landing_pad", "clauses*", "stated",
        flags=[Word("cleanup", APART)], traits="pad has_effects",
    ),
    _terminator("resume", "plain", "exception", "has_effects"),
    Opcode(
        "catchswitch", "catch_switch", "parent targets*", "token",
        traits="terminator pad has_effects", since=3.8,
    ),
    Opcode(
        "catchpad", "pad", "parent arguments*", "token",
        traits="pad reads writes has_effects", since=3.8,
    ),
    Opcode("cleanuppad", "pad", "parent arguments*", "token", traits="pad has_effects", since=3.8),
    _terminator("catchret", "pad_return", "pad target", "reads writes has_effects", since=3.8),
    _terminator("cleanupret", "pad_return", "pad unwind?", "has_effects", since=3.8),
]  # fmt: skip

BY_NAME = {opcode.name: opcode for opcode in OPCODES}
#: The constant expressions that no instruction computes.
SYMBOLIC_CONSTANTS = [
    *run(0, "dso_local_equivalent", 12),
    *run(0, "no_cfi", 14),
    *run(0, "ptrauth splat", 19),
]


def came_with(opcode: str) -> float:
    """The first release that has an instruction, for the declaration of its record."""
    return BY_NAME[opcode].since
