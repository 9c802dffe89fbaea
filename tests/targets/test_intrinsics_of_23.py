"""The intrinsics that LLVM 23 added, changed and removed, converted in both directions."""

import ctypes
import random
import re

import pytest

from bcio import TargetError
from tests.support import llvm_as
from tests.targets.conversions import X86, build_library, convert_text, converted

V4, MASK = "<4 x i32>", "<4 x i1>"


def calling(result, name, *types, attributes=""):
    """A type with a value is a constant argument."""
    given = [
        each if re.search(r" \d+$", each) else f"{each} %a{at}" for at, each in enumerate(types)
    ]
    parameters = ", ".join(each for each in given if "%" in each)
    call = f"call {result} @llvm.{name}({', '.join(given)})"
    body = f"{call}\nret void" if result == "void" else f"%r = {call}\nret {result} %r"
    return f"{X86}define {result} @f({parameters}) {attributes} {{\n{body}\n}}\n"


@pytest.mark.parametrize(
    ("call", "in_22", "in_23"),
    [
        (("ptr", "returnaddress", "i32 0"), "returnaddress(", "returnaddress.p0("),
        (("void", "clear_cache", "ptr", "ptr"), "clear_cache(", "clear_cache.p0("),
        ((V4, "masked.expandload", "ptr", MASK, V4), "expandload.v4i32(", "expandload.v4i32.p0("),
        (("void", "masked.compressstore", V4, "ptr", MASK), "store.v4i32(", "store.v4i32.p0("),
    ],
)
def test_a_suffix_comes_and_goes(call, in_22, in_23):
    assert in_23 in convert_text(calling(*call), 23, source=22)[0]
    assert in_22 in convert_text(calling(*call), 22, source=23)[0]
    assert in_22 in convert_text(calling(*call), 14, source=23)[0]


def test_dependence_masks_take_addresses_as_integers():
    old = calling(MASK, "loop.dependence.war.mask", "ptr", "ptr", "i64 4")
    text, _ = convert_text(old, 23, source=22)
    assert text.count("ptrtoint") == 2 and "war.mask.v4i1.i64(i64 %" in text
    text, _ = convert_text(text, 22, source=23)
    assert text.count("inttoptr") == 2 and "war.mask.v4i1(ptr %" in text


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (("float", "convert.from.fp16", "i16"), "fpext half"),
        (("i16", "convert.to.fp16", "double"), "fptrunc double %a0 to half"),
        (("i64", "x86.bmi.pext.64", "i64", "i64"), "@llvm.pext.i64("),
        (("i32", "riscv.clmul", "i32", "i32"), "@llvm.clmul.i32("),
    ],
)
def test_what_23_removed_gives_way(call, expected):
    text, losses = convert_text(calling(*call), 23, source=22)
    assert expected in text and call[1] not in text and not losses


def test_bits_are_deposited_by_the_machine_where_it_can():
    source = calling("i32", "pdep", "i32", "i32", attributes='"target-features"="+bmi2"')
    assert "@llvm.x86.bmi.pdep.32(" in convert_text(source, 14, source=23)[0]


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (
            ("<vscale x 2 x i8>", "vector.splice.left", *["<vscale x 2 x i8>"] * 2, "i32 3"),
            "outside",
        ),
        (("void", "cond.loop", "i1"), "came in LLVM 23"),
        (("ptr addrspace(1)", "returnaddress", "i32 0"), "another signature"),
        (
            ("<vscale x 2 x i8>", "vector.splice.left", *["<vscale x 2 x i8>"] * 2, "i32"),
            "variable",
        ),
    ],
)
def test_what_22_cannot_express_is_refused(call, why):
    with pytest.raises(TargetError, match=why):
        convert_text(calling(*call), 22, source=23)


#: Each makes %r of the vectors %a and %b. %m is set where %b is above 0.
COMPUTED = [
    *[f"%r = call {V4} @llvm.{name}({V4} %a, {V4} %b)" for name in ("pdep", "pext")],
    *[
        f"%q = call {V4} @llvm.masked.{name}({V4} %a, {V4} %b, {MASK} %m)\n"
        f"%r = select {MASK} %m, {V4} %q, {V4} %a"
        for name in ("sdiv", "udiv", "srem", "urem")
    ],
]


def results_of(bitcode, release, path):
    library, chance, results = build_library(bitcode, release, path), random.Random(0), []
    for index in range(len(COMPUTED)):
        for _ in range(200):
            lanes = [chance.choice([0, 2**32 - 1, *[chance.getrandbits(32)] * 3]) for _ in range(8)]
            data = (ctypes.c_uint32 * 8)(*lanes)
            library[f"f{index}"](data)
            results.append((index, data[:4]))
    return results


@pytest.mark.parametrize("target", [7, 22])
def test_expansions_compute_what_23_does(target, tmp_path):
    functions = [
        f"define void @f{index}(ptr %p) {{\n%second = getelementptr i32, ptr %p, i64 4\n"
        f"%a = load {V4}, ptr %p, align 4\n%b = load {V4}, ptr %second, align 4\n"
        f"%m = icmp sgt {V4} %b, zeroinitializer\n{body}\n"
        f"store {V4} %r, ptr %p, align 4\nret void\n}}\n"
        for index, body in enumerate(COMPUTED)
    ]
    original = llvm_as(X86 + "".join(functions), 23)
    module, _ = converted(original, target)
    expected = results_of(original, 23, tmp_path / "new.so")
    assert results_of(module.to_bytes(), target, tmp_path / "old.so") == expected


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_splice_by_a_variable_offset_takes_the_right_lanes(side, tmp_path):
    """LLVM 23's own code for this crashes on x86, so it cannot be the judge."""
    text = f"""{X86}define void @f(ptr %p, i32 %n) {{
      %r = call {V4} @llvm.vector.splice.{side}(
        {V4} <i32 0, i32 1, i32 2, i32 3>, {V4} <i32 4, i32 5, i32 6, i32 7>, i32 %n)
      store {V4} %r, ptr %p, align 4
      ret void
    }}"""
    module, _ = converted(llvm_as(text, 23), 22)
    library, lanes = build_library(module.to_bytes(), 22, tmp_path / "a.so"), (ctypes.c_int * 4)()
    for offset in range(5):
        library.f(lanes, offset)
        start = offset if side == "left" else 4 - offset
        assert lanes[:] == list(range(start, start + 4))
