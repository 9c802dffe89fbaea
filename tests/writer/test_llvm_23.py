"""What LLVM 23 added, as edited through the IR. `fixtures/releases/` has every new form."""

import random

import pytest

import bcio
from bcio.bitstream import Stream
from bcio.records.generated import blocks, module
from tests.reader.streams import records_in
from tests.support import FIXTURES, llvm, llvm_as, llvm_dis, without_header

FEATURES = FIXTURES / "releases/llvm-23.bc"


def test_a_new_module_is_still_of_22():
    assert (bcio.Module().release.major, bcio.RELEASES[-1].major) == (22, 23)


def test_a_clone_has_all_the_new_state():
    original = bcio.load(FEATURES)
    assert str(original.clone()) == str(original)


def test_new_state_marks_the_module_as_edited():
    first, second = bcio.load(FEATURES), bcio.load(FEATURES)
    first.functions[0].preferred_alignment = 64
    second.assembly_parts = tuple(part._replace(target_cpu="k8") for part in second.assembly_parts)
    assert first.is_edited and second.is_edited


def test_assigning_assembly_keeps_its_processor_or_is_refused():
    loaded = bcio.load(FEATURES)
    loaded.assembly += "ret\n"
    assert loaded.assembly_parts[-1] == ("vzeroall\nnop\nret\n", "+avx", "haswell")
    with pytest.raises(bcio.IRError, match="assembly_parts"):
        loaded.assembly = "nop\n"


def add_byte(made):
    made.add_global("g", bcio.ByteType.get(made.context, 8), 7)


def add_prefalign(made):
    made.add_function("f", bcio.FunctionType.get(made.context.void)).preferred_alignment = 16


def add_assembly(made):
    made.assembly_parts = (bcio.AssemblyPart("nop\n", target_cpu="k8"),)


@pytest.mark.parametrize(
    ("add", "text"), [(add_byte, "b8 7"), (add_prefalign, "prefalign(16)"), (add_assembly, '"k8"')]
)
def test_22_is_refused_what_23_is_given(add, text):
    old, new = bcio.Module(), bcio.Module("", 23)
    add(old)
    add(new)
    assert text in llvm_dis(new.to_bytes(), 23)
    with pytest.raises(bcio.TargetError, match="came in LLVM 23"):
        old.to_bytes()


def test_the_list_of_guids_follows_the_attachments():
    made = bcio.load(llvm_as("@a = external global i8\n@b = global i8 0, !guid !{i64 -2}", 23))
    [listed] = records_in(Stream.from_bytes(made.to_bytes()), blocks.MODULE, module.GUIDLIST)
    assert listed.operands == [0, 0, 2**32 - 1, 2**32 - 2]


@pytest.mark.parametrize("kind", ["half", "bfloat", "float", "double", "x86_fp80", "fp128"])
def test_floats_print_as_in_llvm(kind):
    chance, width = random.Random(kind), getattr(bcio.Context(), kind).width
    reach = 4 if kind == "half" else 36
    literals = [f"f0x{chance.getrandbits(width):0{width // 4}X}" for _ in range(100)]
    literals += [
        f"{chance.uniform(1, 6):.{chance.randint(1, 6)}f}e{chance.randint(-reach, reach)}"
        for _ in range(100)
    ]
    data = llvm_as("".join(f"@g{n} = global {kind} {x}\n" for n, x in enumerate(literals)), 23)
    assert without_header(str(bcio.load(data))) == without_header(llvm_dis(data, 23))


def test_clangs_destructors_state_the_dead_bytes():
    assert "dead_on_return(" in str(bcio.load(FIXTURES / "compiled/shapes-thin-23.bc"))


def test_a_memory_profile_follows_its_function_in_the_summary():
    text = """
        target datalayout = "e"
        define ptr @inner() {
          %p = call ptr @malloc(i64 1), !memprof !{!0, !1}, !callsite !{i64 1}
          ret ptr %p
        }
        define ptr @outer() {
          %p = call ptr @inner(), !callsite !{i64 2}
          ret ptr %p
        }
        declare ptr @malloc(i64)
        !0 = !{!{i64 1, i64 2}, !"notcold"}
        !1 = !{!{i64 1, i64 3}, !"cold"}"""
    data = llvm("opt", 23, "-thinlto-bc", "-o", "-", stdin=text.encode())
    entries = str(bcio.load(data)).partition("\n^1 = ")[2]
    assert "allocs: " in entries and entries == llvm_dis(data, 23).partition("\n^1 = ")[2]
