"""The order of each value's uses: through rewrites, copies, text, edits and conversions."""

import pickle
from functools import cache

import pytest

import bcio
from tests.support import llvm, llvm_as, parse, run_bcio

FLAG = "--preserve-ll-uselistorder"
# Before LLVM 13, the orders of constants cannot follow the functions.
LOCAL_ORDERS = """
@g = global i32 0
@table = global [2 x i32*] [i32* @g, i32* getelementptr (i32, i32* @g, i64 1)]

define i32 @f(i32 %x, i1 %c) {
entry:
  %a = add i32 %x, 7
  %b = mul i32 %x, %a
  br i1 %c, label %loop, label %end
loop:
  %i = phi i32 [ %a, %entry ], [ %next, %loop ]
  %next = sub i32 %i, %x
  store i32 %next, i32* @g
  br i1 %c, label %loop, label %end
end:
  %r = load i32, i32* @g
  %s = xor i32 %r, %a
  ret i32 %s
  uselistorder i32 %x, { 2, 0, 1 }
  uselistorder i32 %a, { 1, 2, 0 }
  uselistorder i32 %next, { 1, 0 }
  uselistorder label %end, { 1, 0 }
}

define i32 @h() {
  %one = call i32 @f(i32 7, i1 true)
  %two = call i32 @f(i32 %one, i1 true)
  store i32 7, i32* @g
  ret i32 %two
}
"""
ALL_ORDERS = (
    LOCAL_ORDERS
    + "uselistorder i32* @g, { 3, 0, 4, 1, 2 }\nuselistorder i32 (i32, i1)* @f, { 1, 0 }"
)
RELEASES = [7, 14, 19, 22, 23]


def source(release):
    return LOCAL_ORDERS if release < 13 else ALL_ORDERS


@cache
def assembled(release):
    return llvm_as(source(release), release)


def directives(text):
    return sorted(
        [line.strip() for line in text.splitlines() if "uselistorder " in line and "{" in line]
    )


def as_llvm_sees(bitcode, release):
    return directives(llvm("llvm-dis", release, FLAG, stdin=bitcode).decode())


COPIES = {
    "rewrite": lambda module: module,
    "clone": lambda module: module.clone(),
    "pickle": lambda module: pickle.loads(pickle.dumps(module)),
}


@pytest.mark.parametrize("release", RELEASES)
def test_a_rewrite_or_a_copy_keeps_every_order(release):
    wanted = as_llvm_sees(assembled(release), release)
    assert "uselistorder i32 %x, { 2, 0, 1 }" in wanted
    for name, copy in COPIES.items():
        assert as_llvm_sees(copy(bcio.load(assembled(release))).to_bytes(), release) == wanted, name


@pytest.mark.parametrize("release", RELEASES)
def test_directives_are_read_and_printed_as_llvm_does(release):
    wanted = as_llvm_sees(assembled(release), release)
    assert as_llvm_sees(parse(source(release), release).to_bytes(), release) == wanted
    printed = run_bcio("dis", "-", FLAG, stdin=assembled(release)).stdout.decode()
    assert directives(printed) == wanted


def test_directives_are_printed_only_on_request():
    text = ALL_ORDERS.encode()
    assert "uselistorder" not in str(parse(ALL_ORDERS))
    printed = run_bcio("opt", "-S", "-", FLAG, stdin=text).stdout.decode()
    assert directives(printed) == directives(ALL_ORDERS)


def test_a_file_without_orders_gets_none():
    plain = "\n".join([line for line in ALL_ORDERS.splitlines() if "uselistorder" not in line])
    for text, has_orders in ((ALL_ORDERS, True), (plain, False)):
        written = bcio.load(parse(text).to_bytes()).clone().to_bytes()
        assert (b"USELIST" in run_bcio("dump", "-", stdin=written).stdout) == has_orders


@pytest.mark.parametrize("release", [14, 22])
def test_an_edit_keeps_the_orders_of_what_it_leaves_alone(release):
    module = bcio.load(assembled(release))
    function = module.get_function("f")
    function.get_value("b").erase()
    function.get_value("next").replace_all_uses_with(function.get_value("i"))
    function.get_value("next").erase()
    module.get_function("h").erase()
    assert "uselistorder label %end, { 1, 0 }" in as_llvm_sees(module.to_bytes(), release)


@pytest.mark.parametrize(("old", "new"), [(22, 7), (22, 14), (19, 23), (14, 22), (7, 19)])
def test_llvm_takes_the_orders_of_a_converted_module(old, new):
    converted = run_bcio("opt", "-", "--target", f"llvm-{new}", stdin=assembled(old)).stdout
    llvm("opt", new, "-disable-output", stdin=converted)
    assert "uselistorder i32 %x, { 2, 0, 1 }" in as_llvm_sees(converted, new)
