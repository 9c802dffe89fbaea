"""`mem2reg`, `dce`, `forward-loads` and `dse`: what each does, and what it must leave."""

import random
import re

import pytest

import bcio
from tests.support import llvm
from tests.transforms.support import (
    CHAR,
    FLOAT,
    IN_SCOPE,
    INT,
    NOT_IN_SCOPE,
    PERSONALITY,
    count,
    function_of,
    run,
)

STORE, LOAD = "store i32 1, ptr %p", "%v = load i32, ptr %p"
OWN = "%a = alloca i32; store i32 1, ptr %a"
HEAP = "%h = call ptr @malloc(i64 4); store i32 1, ptr %h"
NEXT = "%r = getelementptr i8, ptr %p, i64"
USE = "%u = call i32 @pure(i32 %v); store volatile i32 %u, ptr @g"


def branches(yes, no=""):
    return f"br i1 %c, label %y, label %o; y: {yes}; br label %j; o: {no}; br label %j; j:"


def loop(body):
    return f"br label %head; head: {body}; br i1 %c, label %head, label %end; end:"


def left_after(name, body, opcode):
    function = function_of(body, PERSONALITY)
    run(function.module, name)
    return count(function, opcode)


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (f"{OWN}; %v = load i32, ptr %a", 0),
        (f"{OWN}; call void @llvm.lifetime.end.p0(ptr %a)", 0),
        (f"{OWN}; ret i32 0; dead: %v = load i32, ptr %a; store i32 %v, ptr %a", 0),
        (
            f"{OWN}; %b = alloca ptr; store ptr %a, ptr %b; load ptr, ptr %b; load i32, ptr %0",
            0,
        ),
        (f"{OWN}; %v = load volatile i32, ptr %a", 1),
        (f"{OWN}; %v = load i8, ptr %a", 1),
        (f"{OWN}; call void @read(ptr %a)", 1),
        ("%a = alloca ptr; store ptr %a, ptr %a", 1),
    ],
)
def test_which_allocas_are_promoted(body, left):
    assert left_after("mem2reg", body, "alloca") == left


def random_variable(chance, name):
    lines = [f"define void @{name}(i1 %c) {{ %a = alloca i32", "store i32 0, ptr %a br label %b0"]
    blocks = chance.randint(2, 10)
    for block in range(blocks):
        lines.append(f"b{block}:")
        if chance.random() < 0.4:
            lines += [f"%v{block} = load i32, ptr %a", f"call void @use(i32 %v{block})"]
        if chance.random() < 0.4:
            lines.append(f"store i32 {block + 1}, ptr %a")
        lines.append(f"br i1 %c, label %b{block + 1}, label %b{chance.randrange(blocks)}")
    return "\n".join([*lines, f"b{blocks}: ret void }}"])


def test_phis_stand_where_llvm_puts_them():
    chance = random.Random(1)
    text = "\n".join(
        ["declare void @use(i32)", *[random_variable(chance, f"f{n}") for n in range(80)]]
    )
    ours = bcio.Module.parse(text)
    run(ours, "mem2reg")
    theirs = bcio.load(llvm("opt", 22, "-passes=mem2reg", "-o", "-", stdin=text.encode()))

    def name(value):
        return value.block.name if isinstance(value, bcio.Phi) else str(value)

    def shape(module):
        code = [each for function in module.functions for each in function.instructions]
        phis = [each for each in code if each.opcode == "phi"]
        return (
            [name(each.operands[0]) for each in code if each.opcode == "call"],
            [(name(phi), {(name(v), b.name) for v, b in phi.incoming}) for phi in phis],
        )

    assert shape(ours) == shape(theirs) and len(shape(ours)[1]) > 50


@pytest.mark.parametrize("release", [14, 22])
def test_declarations_become_values(release):
    source = b"int f(int c) { int x = 5; if (c) x = 6; return x; }"
    flags = "-xc - -g -c -emit-llvm -Xclang -disable-O0-optnone -o -".split()
    module = bcio.load(llvm("clang", release, *flags, stdin=source))
    run(module, "mem2reg")
    text = str(module.get_function("f"))
    values = re.findall(r"dbg.value\((?:metadata )?i32 ([%\w]+)", text)
    assert values[1:3] == ["5", "6"] and f"{values[3]} = phi" in text and "declare" not in text


@pytest.mark.parametrize(
    ("body", "left"),
    [
        ("%a = add i32 %n, 1; %b = call i32 @pure(i32 %a); load i32, ptr %p", 0),
        ("%a = alloca i32; call void @llvm.lifetime.start.p0(ptr %a)", 0),
        ("call void @llvm.assume(i1 true)", 0),
        ("call void @llvm.assume(i1 %c)", 1),
        ("load volatile i32, ptr %p", 1),
        ("load atomic i32, ptr %p acquire, align 4", 1),
        ("call void @throws()", 1),
        ("call void @throws() nounwind", 1),
        ('call void asm sideeffect "", ""() nounwind willreturn memory(none)', 1),
        ('call i32 @pure(i32 1) [ "unknown"() ]', 1),
    ],
)
def test_dce(body, left):
    function = function_of(body)
    run(function.module, "dce")
    assert len(function.instructions) - 1 == left


@pytest.mark.parametrize(
    ("body", "is_forwarded"),
    [
        (f"{STORE}; {LOAD}", True),
        (f"{STORE}; {NEXT} 4; store i32 2, ptr %r; {LOAD}", True),
        (f"{STORE}; {NEXT} 3; store i32 2, ptr %r; {LOAD}", False),
        (f"{STORE}; store i32 2, ptr %q; {LOAD}", False),
        (f"{STORE}{INT}; store float 2.0, ptr %q{FLOAT}; {LOAD}{INT}", True),
        (f"{STORE}{INT}; store float 2.0, ptr %q{FLOAT}; {LOAD}{CHAR}", False),
        (f"{STORE}{INT}; store i8 2, ptr %q{CHAR}; {LOAD}{INT}", False),
        (f"{STORE}{IN_SCOPE}; store i32 2, ptr %q{NOT_IN_SCOPE}; {LOAD}{IN_SCOPE}", True),
        (f"{STORE}; call void @read(ptr %p); {LOAD}", True),
        (f"{STORE}; call void @unknown(); {LOAD}", False),
        (f"{STORE}; fence acquire; {LOAD}", False),
        (f"{STORE}; %v = load volatile i32, ptr %p", False),
        (f"{STORE}; %v = load atomic i32, ptr %p unordered, align 4", False),
        (f"{STORE}; {branches('')} {LOAD}", True),
        (f"{STORE}; {branches('store i32 2, ptr %p')} {LOAD}", False),
        (f"{STORE}; {loop(f'{LOAD}; store i32 2, ptr %p')}", False),
        (f"{OWN}; call void @unknown(); %v = load i32, ptr %a", True),
        (f"{OWN}; store ptr %a, ptr %q; call void @unknown(); %v = load i32, ptr %a", False),
        (f"{HEAP}; call void @unknown(); %v = load i32, ptr %h", True),
        (f"{HEAP}; call i32 @setjmp(ptr %p); %v = load i32, ptr %h", False),
    ],
)
def test_forward_loads(body, is_forwarded):
    function = function_of(f"{body}; {USE}")
    remarks = run(function.module, "forward-loads")
    assert str(function.get_value("u").operands[0]).endswith("i32 1") == is_forwarded
    assert [each.name for each in remarks] == ["Forwarded"] * is_forwarded


def test_a_load_that_serves_for_two_keeps_only_what_both_promise():
    function = function_of(f"%w = load i32, ptr %p, !range !{{i32 0, i32 2}}; {LOAD}; {USE}")
    run(function.module, "forward-loads")
    assert count(function, "load") == 1 and not function.get_value("w").attachments


INVOKE = (
    "invoke void @throws() to label %ok unwind label %pad;"
    "pad: landingpad {{ ptr, i32 }} catch ptr null; {}; ret i32 0; ok:"
)


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (f"{STORE}; store i64 2, ptr %p", 1),
        (f"{STORE}; store i16 2, ptr %p", 2),
        (f"{STORE}; store i16 2, ptr %p; {NEXT} 2; store i16 3, ptr %r", 2),
        (f"{STORE}; call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)", 0),
        (f"{STORE}; call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 0)", 1),
        (f"{STORE}; load i32, ptr %q; store i32 2, ptr %p", 2),
        (f"{STORE}; load float, ptr %q{FLOAT}; store i32 2, ptr %p{INT}", 2),
        (f"{STORE}; call void @throws(); store i32 2, ptr %p", 2),
        (f"{STORE}; store atomic i32 0, ptr @g release, align 4; store i32 2, ptr %p", 3),
        ("store volatile i32 1, ptr %p; store i32 2, ptr %p", 2),
        (f"{STORE}; {branches('store i32 2, ptr %p', 'store i32 3, ptr %p')}", 2),
        (f"{STORE}; {branches('store i32 2, ptr %p')}", 2),
        (f"{STORE}; call void @free(ptr %p)", 0),
        (f"{STORE}; call void @free(ptr %p) nobuiltin", 1),
        (f"{LOAD}; store i32 %v, ptr %p", 0),
        (f"{LOAD}{INT}; store float 1.0, ptr %q{FLOAT}; store i32 %v, ptr %p{INT}", 2),
        (OWN, 0),
        (f"{OWN}; call void @read(ptr %a)", 1),
        (f"%a = alloca i32; {loop('call void @read(ptr %a); store i32 1, ptr %a')}", 1),
        (f"{OWN}; {INVOKE.format('call void @read(ptr %a)')} store i32 2, ptr %a", 1),
        (f"{OWN}; {INVOKE.format('')} store i32 2, ptr %a", 0),
        (f"{HEAP}; call void @unknown()", 0),
        (f"{HEAP}; call void @keep(ptr %h)", 1),
        (f"call i32 @setjmp(ptr %p); {HEAP}; call void @unknown()", 1),
    ],
)
def test_dse(body, left):
    assert left_after("dse", body, "store") == left


@pytest.mark.parametrize("name", ["mem2reg", "dce", "forward-loads", "dse"])
def test_optnone_is_left_alone(name):
    body = f"{OWN}; %v = load i32, ptr %a; store i32 %v, ptr %a; add i32 %n, 1"
    assert run(function_of(body).module, name)
    assert not run(function_of(body, "optnone noinline").module, name)
