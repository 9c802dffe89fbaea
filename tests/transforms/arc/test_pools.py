"""`objc-arc-apelim`."""

import pytest

from tests.transforms.arc.support import module_text, optimized, outline

CONSTRUCTORS = (
    "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]"
    " [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]\n"
)


def is_pool_removed(callees, table=CONSTRUCTORS, inside="call void @g0 ()"):
    body = f"%p = autoreleasePoolPush(); {inside}; autoreleasePoolPop(%p); ret void"
    module = optimized(module_text(body, extra=table + callees), "objc-arc-apelim")
    return "autoreleasePool" not in outline(module)


def chain(length, last):
    bodies = [f"call void @g{n + 1}()" for n in range(length)] + [last]
    return "".join(
        f"define void @g{n}() {{\n{each}\nret void\n}}\n" for n, each in enumerate(bodies)
    )


def test_only_constructors_lose_their_pools():
    assert is_pool_removed(chain(2, ""))
    assert not is_pool_removed(chain(2, ""), table="")


@pytest.mark.parametrize("length", [0, 3, 10])
def test_an_unknown_call_keeps_the_pool_however_deep_it_is(length):
    assert not is_pool_removed(chain(length, "call void @churn()"))


def test_a_callee_that_the_linker_may_replace_keeps_the_pool():
    assert not is_pool_removed("define linkonce_odr void @g0() {\nret void\n}")


def test_an_autorelease_keeps_the_pool():
    assert not is_pool_removed("", inside="autorelease(%x)")


def test_recursion_ends():
    assert not is_pool_removed(chain(0, "call void @g0()"))


def test_as_in_llvm_an_optnone_constructor_is_not_skipped():
    body = "%p = autoreleasePoolPush(); autoreleasePoolPop(%p); ret void"
    text = module_text(body, head="noinline optnone", extra=CONSTRUCTORS)
    assert outline(optimized(text, "objc-arc-apelim")) == ""
