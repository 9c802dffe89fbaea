"""Wrong text: each error has its reason and its place, and hostile text does no harm."""

import contextlib
import pickle
import random

import pytest

import bcio
from bcio.errors import ParseError
from bcio.text.parser.lexer import Source
from bcio.text.parser.module import parse_module
from tests.support import FIXTURES, parse


def body(line):
    return f"define void @f(i32 %i, ptr %p, label %l) {{\n{line}\nret void\n}}"


#: Text with `§` just before the token at fault, and a part of the message.
WRONG = [
    ("§hello", "expected the start of a definition"),
    ("@g = global i8 0 §1", "expected the start of a definition"),
    ("@g = global i8§\N{NO-BREAK SPACE}0", "no-break space"),
    ("@g = global i8§", "not the end of the text"),
    ('@g = global i8 0, section §"open\n\n', "never closed"),
    ("@g = global i8 0\n§/* open", "never closed"),
    ("@g = global i8 0\n§@g = global i8 1", "defined twice"),
    ("@g = global ptr §@h", "`@h` is not defined"),
    ("@g = global i8 §@g", "has type ptr, not i8"),
    ("@g = global §%t undef", "the type `%t` is not defined"),
    ("@g = global §i0 0", "cannot have 0 bits"),
    ("@g = global §<0 x i8> undef", "cannot have 0 elements"),
    ("@g = global ptr§* null", "`ptr*` is no type"),
    ("@g = global float §0.1", "the nearest is 0x3FB99999A0000000"),
    ("@g = global float §1", "expected a value of type float"),
    ("@g = global fp128 §1.0", "after `0xL`"),
    ("@g = global half §0xH12345", "more bits than half"),
    ("@g = global [2 x i8] §[i8 1]", "has 2 elements, not 1"),
    ("@g = global <{ i8 }> §{ i8 1 }", "not a constant of type"),
    ('@g = global [1 x i8] §c"ab"', "has type [2 x i8]"),
    ("@g = global i8 0, align §3", "power of two"),
    ("@g = global i8 0, §comdat", "the comdat $g is not defined"),
    ('§@"a\\00" = global i8 0', "NUL"),
    ("§@g = private hidden global i8 0", "cannot be hidden"),
    ("@g = global ptr blockaddress(@f, §%b)\ndeclare void @f()", "needs a function with a body"),
    ("@g = global ptr blockaddress(@f, §%b)\n" + body(""), "%b is not defined"),
    ("@a = alias i8, §i8 0", "needs a pointer"),
    ("%t = type {}\n§%t = type {}", "defined twice"),
    ('target datalayout = §"i32:24"', "power of two"),
    ('target datalayout = §"e--m:e"', "not well formed"),
    ("§declare internal void @f()", "only declared"),
    ("declare void @f(§void)", "only the result"),
    ("declare void @f(i8 §nounwind)", "does not apply to a parameter"),
    ("declare void @f(i8 %a, i8 §%a)", "defined twice"),
    ("declare void @f() memory(argmem: read, §none)", "must come first"),
    ("declare void @f(ptr initializes((0, 4), §(4, 8)))", "neither be empty nor touch"),
    ("define void @f() { §}", "needs a block"),
    ("define void @f() { fence acquire §}", "a terminator"),
    (body("§frob i32 %i"), "expected an instruction"),
    (body("add i32 §%nowhere, 1"), "%nowhere is not defined"),
    (body("add i8 §%i, 1"), "%i has type i32, not i8"),
    (body("add i8 §%x, 1\n%x = add i32 1, 1"), "%x has type i32, not i8"),
    (body("br label §%x\n%x = add i32 1, 1"), "%x has type i32, not label"),
    (body("br label §%l"), "not a block"),
    (body("§%i = add i32 1, 1"), "defined twice"),
    (body("§%0 = add i32 1, 1"), "the next number is %1"),
    (body("§%x = fence acquire"), "no result"),
    (body("add §exact i32 1, 1"), "cannot have the flag"),
    (body("§fadd i32 1, 1"), "takes floating-point"),
    (body("§trunc i32 %i to i64"), "must be narrower"),
    (body("§select fast i1 true, i8 1, i8 2"), "fast-math"),
    (body("§getelementptr { i8 }, ptr %p, i32 0, i64 0"), "must be an i32"),
    (body("§shufflevector <1 x i8> undef, <1 x i8> undef, <1 x i32> <i32 2>"), "below 2"),
    (body("§load atomic i8, ptr %p acquire"), "must state its alignment"),
    (body("§store atomic i8 0, ptr %p acquire, align 1"), "ordering"),
    ("%t = type { %t }\n" + body("§alloca %t"), "has none"),
    (body("§atomicrmw fadd ptr %p, i32 1 acquire"), "cannot work on i32"),
    (body("cmpxchg volatile §weak ptr %p, i8 0, i8 1 acquire acquire"), "cannot follow `volatile`"),
    (body("§freeze label %l"), "cannot have type label"),
    (body("load i32* §%p"), "before LLVM 3.7"),
    (body("getelementptr i32* §%p, i32 1"), "before LLVM 3.7"),
    (body("landingpad i8 §personality ptr @f cleanup"), "before LLVM 3.7"),
    ("!0 = §metadata !{}", "before LLVM 3.7"),
    (body("ret §i32 1"), "returns void"),
    (body("switch i32 %i, label %0 [i32 1, label %0 §i32 1, label %0]"), "this case already"),
    (body("§call void (i8) %p(i32 1)"), "argument 1 must have type i8"),
    (body("call void §@llvm.unheard.of()"), "is not defined"),
    (body('call i8 asm "", §"r"()'), "0 outputs"),
    (body("ret void\n§uselistorder i32 %i, { 1, 0 }"), "has 0 uses"),
    ("!n = !{§!4}", "`!4` is not defined"),
    ("!0 = !{!0, §!4}", "`!4` is not defined"),
    ("!0 = !{}\n§!00 = !{}", "defined twice"),
    ("!0 = !{i32 §%x}", "expected a constant"),
    ('!0 = §!DIFile(filename: "a")', "needs `directory`"),
    ("!0 = !DILocation(§row: 1)", "no field `row`"),
    ("!0 = !DILocation(line: 1, §line: 2)", "given twice"),
    ("!0 = !DILocation(column: §65536)", "0 to 65535"),
    ("!0 = !DILocation(scope: §null)", "cannot be null"),
    ("!0 = !DIBasicType(encoding: §DW_TAG_member)", "such as DW_ATE"),
    ("!0 = §!DISubprogram()", "must be `distinct`"),
]
WRONG_IN_23 = [
    ("@g = global §b0 0", "cannot have 0 bits"),
    ("@g = global b1 §true", "has type i1, not b1"),
    ('@g = global [2 x b16] §c"ab"', "has type [2 x b8]"),
    ('module asm(§cpu: "k8") "nop"', "`target_cpu:`"),
    ("declare void @f() prefalign(§3)", "power of two"),
    ("declare void @f(ptr dead_on_return(§0))", "expected 1 to"),
    ("declare void @f() denormal_fpenv(ieee, §dynamic)", "`float:`"),
    ("declare void @f() memory(target_mem0: read, §target_mem: none)", "must come before"),
    (body("§add b8 1, 1"), "takes integers, not b8"),
    (body("§trunc b16 1 to b8"), "turns integers into integers"),
    (body("§bitcast b8 1 to i16"), "the sizes differ"),
    (body("§atomicrmw xchg ptr %p, b8 1 acquire"), "cannot work on b8"),
    (body("§atomicrmw xchg ptr %p, <2 x i8> undef acquire"), "cannot work on <2 x i8>"),
    (body("§atomicrmw elementwise add ptr %p, i8 1 acquire"), "cannot work on i8"),
    (body("atomicrmw elementwise add ptr %p, <2 x i8> undef §seq_cst"), "cannot be `seq_cst`"),
]


@pytest.mark.parametrize(
    ("marked", "reason", "release"),
    [
        *[(*each, 22) for each in WRONG],
        *[(*each, 23) for each in WRONG_IN_23],
        (
            "declare void @g(...)\n" + body("call void (...)§* @g()").replace("ptr", "i8*"),
            "3.7",
            14,
        ),
    ],
)
def test_an_error_has_its_reason_and_place(marked, reason, release):
    before = marked[: marked.index("§")].split("\n")
    with pytest.raises(ParseError) as caught:
        parse(marked.replace("§", ""), release)
    assert reason in str(caught.value).split("\n")[0]
    assert (caught.value.line, caught.value.column) == (len(before), len(before[-1]) + 1)


def message_for(data):
    with pytest.raises(ParseError) as caught:
        parse_module(data, "a.ll", bcio.Context())
    return str(caught.value)


def test_the_message_shows_the_line_and_a_caret():
    assert message_for('; first\r\n\t@"é" = global i8 oops\r\n'.encode()) == (
        'a.ll:2:19: expected a value of type i8, not `oops`\n @"é" = global i8 oops\n'
        "                  ^"
    )


def test_the_place_is_right_far_into_a_text():
    lines = [f'@g{number} = global i8 0 ; "' for number in range(30_000)]
    assert message_for("\n".join([*lines, "  ?"]).encode()).startswith("a.ll:30001:3: ")


def test_a_message_holds_no_control_codes_and_stays_short():
    padding = b" " * 10_000
    message = message_for(padding + b'@"\x1b[2J\xff\xe2\x80\xae" = \x07' + padding + b"x")
    assert all(line.isprintable() for line in message.split("\n"))
    assert len(message) < 500
    _, line, caret = message.split("\n")
    assert line[caret.index("^") :].startswith("\\07")


def test_an_error_can_cross_to_another_process():
    with pytest.raises(ParseError) as caught:
        parse("\n ?")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.line, copy.column) == (str(caught.value), 2, 2)


DEEP = 20_000
HOSTILE = {
    "arrays": ("@g = external global " + "[1 x " * DEEP, "nested"),
    "stars": ("@g = external global i8" + "*" * DEEP, "nested"),
    "function types": ("declare void @f(" + "i8 (" * DEEP, "nested"),
    "constants": ("%t = type { %t }\n@g = global " + "%t { " * DEEP, "nested"),
    "expressions": ("@g = global " + "i8 add (" * DEEP, "nested"),
    "nodes": ("!0 = " + "!{" * DEEP, "nested"),
    "debug nodes": ("!0 = " + "!DILocation(scope: " * DEEP, "nested"),
    "digits": ("@g = global i8 " + "9" * 1_000_000, "too large"),
    "float digits": ("@g = global fp128 1." + "9" * 1_000_000, "too many digits"),
    "count": ("@g = global [" + "9" * 100 + " x i8] undef", "expected 0 to"),
    "width": ("@g = global i99999999999 0", "cannot have"),
    "number": ("@" + "9" * 5000 + " = global i8 0", "neither a name nor a number"),
    "splat": ("@g = global <4294967295 x i8> splat (i8 1)", "too many elements"),
    "insertvalue": (
        "@g = global [4000000000 x i8] insertvalue ([4000000000 x i8] undef, i8 1, 0)",
        "too many elements",
    ),
    "open brackets": ("declare !a !{ " * DEEP, "not complete"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_text_is_refused(name):
    text, reason = HOSTILE[name]
    assert reason in message_for(text.encode()).split("\n")[0]


def test_an_integer_may_have_more_digits_than_python_converts():
    module = parse("@g = global i40000 -1" + "0" * 10_000)
    assert module.get_global("g").initializer.value == -(10**10_000)


def test_a_long_chain_of_nodes_needs_no_stack():
    count = 100_000
    links = "".join([f"!{number} = !{{!{number + 1}}}\n" for number in range(count)])
    [node] = parse(f"!n = !{{!0}}\n{links}!{count} = !{{}}").named_metadata["n"]
    for _ in range(count):
        [node] = node.operands
    assert node.operands == ()


def test_a_long_chain_of_structs_needs_no_stack():
    links = "".join([f"%{number} = type {{ %{number + 1} }}\n" for number in range(5000)])
    module = parse(f"{links}%5000 = type {{ i16 }}\n" + body("load %0, ptr %p"))
    assert module.get_function("f").instructions[0].alignment == 2


@pytest.mark.parametrize("name", ["loose.ll", "instructions.ll", "debug_calls.ll", "llvm23.ll"])
def test_mutated_text_gives_a_module_or_an_error_of_ours(name):
    source = Source((FIXTURES / "text" / name).read_bytes(), name)
    original = [token.text for token in source.tokens[: source.count]]
    odd = ["label", "metadata", "void", "token", "-1", '%""', '"":', "!", "\xff", "1e9", "{", "*"]
    chance = random.Random(name)
    refused = 0
    for _ in range(150):
        tokens = original.copy()
        at = chance.randrange(len(tokens))
        tokens[at : at + chance.randrange(2)] = chance.choices(
            original + odd * 20, k=chance.randrange(2)
        )
        context = bcio.Context(diagnostic_handler=lambda diagnostic: None)
        try:
            module = parse_module(" ".join(tokens).encode("latin-1"), "", context)
        except ParseError:
            refused += 1
            continue
        with contextlib.suppress(bcio.BcioError):
            module.to_bytes()
    assert 0 < refused < 150
