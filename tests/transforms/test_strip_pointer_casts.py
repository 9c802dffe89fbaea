import subprocess

import pytest

import bcio
from tests.support import llvm, parse

PRELUDE = """
%pair = type { i32, i32 }
@g = global [2 x %pair] zeroinitializer
declare i8* @bytes(i8*)
declare void @by_value(%pair* byval(%pair))
declare i32 @personality(...)
"""


def stripped(body, header="define i32* @f(%pair* %p, i32* %q)"):
    module = parse(f"{PRELUDE}{header} {{\n{body}\n}}", 14)
    has_changed = bcio.run_passes(module, "strip-pointer-casts")
    bcio.verify(module)
    return [str(each) for each in module.get_function("f").instructions], has_changed


def test_a_chain_that_ends_at_its_own_type_becomes_its_source():
    body = (
        "%a = bitcast i32* %q to [1 x i32]* %b = getelementptr [1 x i32], [1 x i32]* %a, i8 0, i8 0"
    )
    assert stripped(body + " ret i32* %b") == (["ret i32* %q"], True)


def test_any_other_chain_becomes_one_cast_even_in_an_optnone_function():
    body = "%a = bitcast %pair* %p to i8* %b = bitcast i8* %a to i16* %c = bitcast i16* %b to i32*"
    lines, _ = stripped(body + " ret i32* %c", "define i32* @f(%pair* %p) noinline optnone")
    assert lines == ["%c = bitcast %pair* %p to i32*", "ret i32* %c"]


def test_a_chain_of_constants_is_shortened():
    module = parse(PRELUDE + "define i8* @f() { ret i8* null }", 14)
    words = bcio.ConstantExpr.get(
        "bitcast", module.pointer_to(module.context.i32), [module.get_global("g")]
    )
    (ret,) = module.get_function("f").instructions
    ret.set_operand(0, bcio.ConstantExpr.get("bitcast", ret.operands[0].type, [words]))
    assert bcio.run_passes(module, "strip-pointer-casts")
    assert str(ret) == "ret i8* bitcast ([2 x %pair]* @g to i8*)"


def test_an_opaque_zero_gep_goes():
    module = parse(
        "define ptr @f(ptr %p) { %a = getelementptr {i8}, ptr %p, i8 0, i32 0 ret ptr %a }"
    )
    bcio.run_passes(module, "strip-pointer-casts")
    assert [str(each) for each in module.get_function("f").instructions] == ["ret ptr %p"]


def test_a_call_through_a_cast_becomes_direct_and_keeps_its_attributes():
    body = (
        "%r = tail call nonnull i32* bitcast (i8* (i8*)* @bytes to i32* (i32*)*)(i32* noalias %q)"
    )
    assert stripped(body + " ret i32* %r")[0] == [
        "%1 = bitcast i32* %q to i8*",
        "%r = tail call nonnull i8* @bytes(i8* noalias %1)",
        "%2 = bitcast i8* %r to i32*",
        "ret i32* %2",
    ]


def test_the_result_of_an_invoke_is_cast_on_its_own_edge():
    body = """
        entry: br i1 undef, label %try, label %join
        try: %r = invoke i32* bitcast (i8* (i8*)* @bytes to i32* (i8*)*)(i8* null)
               to label %join unwind label %pad
        join: %v = phi i32* [ %r, %try ], [ null, %entry ] ret i32* %v
        pad: landingpad i8 cleanup ret i32* null"""
    lines, _ = stripped(body, "define i32* @f() personality i32 (...)* @personality")
    assert "invoke i8* @bytes(i8* null)" in lines[1]
    assert lines[2:5] == [
        "%1 = bitcast i8* %r to i32*",
        "br label %join",
        "%v = phi i32* [ %1, %0 ], [ null, %entry ]",
    ]


@pytest.mark.parametrize(
    "body",
    [
        "%a = addrspacecast i32* %q to i32 addrspace(1)*"
        " %b = addrspacecast i32 addrspace(1)* %a to i32* ret i32* %b",
        "%a = getelementptr %pair, %pair* %p, i32 0, i32 1 ret i32* %a",
        "call i8* bitcast (i8* (i8*)* @bytes to i8* ()*)() ret i32* %q",
        "call i8* bitcast (i8* (i8*)* @bytes to i8* (i64)*)(i64 1) ret i32* %q",
        "call i8* bitcast (i8* (i8*)* @bytes to i8* (i8 addrspace(1)*)*)(i8 addrspace(1)* null)"
        " ret i32* %q",
        "call void bitcast (void (%pair*)* @by_value to void (i32*)*)(i32* %q) ret i32* %q",
        "call i8* bitcast (i8* (i8*)* @bytes to i8* (i32*)*)(i32* inalloca(i32) %q) ret i32* %q",
        "ret i32* %q dead: %a = bitcast i8* %b to i32* %b = bitcast i32* %a to i8* ret i32* %a",
    ],
)
def test_what_would_change_meaning_is_left_alone(body):
    assert stripped(body)[1] is False


def test_a_musttail_call_is_left_alone():
    body = (
        "%r = musttail call i32* bitcast (i8* (i8*)* @bytes to i32* (i32*)*)(i32* %q) ret i32* %r"
    )
    assert stripped(body, "define i32* @f(i32* %q)")[1] is False


PROGRAM = b"""
int printf(const char *, ...);
struct box { int items[2]; };
static char *after(char *p) { return p + sizeof(int); }
int main(void) {
    struct box box = {{3, 4}};
    int *second = ((int *(*)(int *))after)((int *)(char *)(long *)&box);
    printf("%d %d\\n", *(int *)(void *)box.items, *second);
}
"""


def test_a_program_prints_the_same_with_fewer_casts(tmp_path):
    flags = ["-O0", "-g", "-c", "-emit-llvm", "-x", "c", "-", "-o", "-"]
    module = bcio.load(llvm("clang", 14, *flags, stdin=PROGRAM))
    before = str(module).count("bitcast ")
    assert bcio.run_passes(module, "strip-pointer-casts")
    assert str(module).count("bitcast ") < before
    assert not bcio.run_passes(module, "strip-pointer-casts")
    module.save(tmp_path / "m.bc")
    llvm("clang", 14, tmp_path / "m.bc", "-o", tmp_path / "program")
    assert subprocess.check_output([tmp_path / "program"]) == b"3 4\n"
