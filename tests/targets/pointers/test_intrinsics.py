"""The names and pointer types of intrinsics, judged by LLVM's verifier."""

import pytest

import bcio
from bcio.intrinsics.mangling import mangle
from tests.support import llvm, llvm_as, llvm_dis, parse
from tests.targets.pointers.helpers import typed

pytestmark = pytest.mark.filterwarnings("ignore:machine-specific intrinsics")

TYPES = [
    *["i1", "half", "x86_fp80", "ppc_fp128", "<4 x float>", "[3 x [2 x i8]]", "%named"],
    *["{ i8, { float } }", "<{}>"],
]
TYPED = ["i8 addrspace(3)**", "<2 x %named*>", "void (i32, ...)*", "{}* ()*"]
OPAQUE = ["ptr addrspace(3)", "<vscale x 2 x ptr>", "bfloat", 'target("a.b", float, 1, 2)']


@pytest.mark.parametrize(("release", "extra"), [(7, TYPED), (14, TYPED), (19, OPAQUE)])
def test_mangling_is_that_of_llvm(release, extra):
    types = TYPES + extra
    head = "%named = type { i32 }\n"
    holder = parse(head + f"declare void @f({', '.join(types)})", release)
    parameters = holder.get_function("f").function_type.parameters
    names = [f"llvm.ssa.copy.{mangle(type, holder.release)}" for type in parameters]
    pairs = list(zip(types, names, strict=True))
    declarations = [f"declare {type} @{name}({type})" for type, name in pairs]
    calls = [f"call {type} @{name}({type} undef)" for type, name in pairs]
    source = "\n".join([head, *declarations, "define void @f() {", *calls, "ret void", "}"])
    # LLVM refuses a wrong name, or else corrects it.
    text = llvm_dis(llvm_as(source, release), release)
    assert [name for name in names if f"@{name}(" not in text] == []


def calling(declaration):
    result, _, rest = declaration.partition(" @")
    name, _, parameters = rest.removesuffix(")").partition("(")
    types = parameters.split(", ") if parameters else []
    values = [
        f"{type} %a{at}" if "ptr" in type else f"{type} zeroinitializer"
        for at, type in enumerate(types)
    ]
    values = [value.replace("i32 zeroinitializer", "i32 1") for value in values]
    pointers = ", ".join(value for value in values if "%" in value)
    call = f"call {result} @{name}({', '.join(values)})"
    pointers += ", ..." * ("va_start" in name)
    return f"declare {declaration}\ndefine void @f({pointers}) {{\n{call}\nret void\n}}"


@pytest.mark.parametrize(
    ("release", "before", "after"),
    [
        (7, "void @llvm.va_start.p0(ptr)", "void @llvm.va_start(i8*)"),
        (7, "ptr @llvm.invariant.start.p0(i64, ptr)", "{}* @llvm.invariant.start.p0i8(i64, i8*"),
        (14, "ptr @llvm.swift.async.context.addr()", "i8** @llvm.swift.async.context.addr()"),
        (7, "ptr @llvm.frameaddress.p0(i32)", "i8* @llvm.frameaddress(i32"),
        (14, "ptr @llvm.frameaddress.p0(i32)", "i8* @llvm.frameaddress.p0i8(i32"),
        (
            7,
            "void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)",
            "void @llvm.memcpy.p1i8.p0i8.i64(i8 addrspace(1)*",
        ),
        (
            7,
            "<2 x ptr> @llvm.masked.load.v2p0.p0(ptr, i32, <2 x i1>, <2 x ptr>)",
            "<2 x i8*> @llvm.masked.load.v2p0i8.p0v2p0i8(<2 x i8*>*",
        ),
        (
            14,
            "void @llvm.masked.scatter.v2f32.v2p0(<2 x float>, <2 x ptr>, i32, <2 x i1>)",
            "void @llvm.masked.scatter.v2f32.v2p0f32(<2 x float>, <2 x float*>",
        ),
        (
            14,
            "void @llvm.masked.compressstore.v2i16(<2 x i16>, ptr, <2 x i1>)",
            "void @llvm.masked.compressstore.v2i16(<2 x i16>, i16*",
        ),
        (
            7,
            "float @llvm.nvvm.ldu.global.f.f32.p1(ptr addrspace(1), i32)",
            "float @llvm.nvvm.ldu.global.f.f32.p1f32(float addrspace(1)*",
        ),
        (
            14,
            "void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3), i32)",
            "void @llvm.nvvm.mbarrier.init.shared(i64 addrspace(3)*",
        ),
        (
            14,
            "i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2), i32, i32, i32, i1, i32, i1, i1)",
            "i32 @llvm.amdgcn.ds.ordered.add(i32 addrspace(2)*",
        ),
        (7, "<16 x i8> @llvm.x86.sse3.ldu.dq(ptr)", "<16 x i8> @llvm.x86.sse3.ldu.dq(i8*"),
        (
            14,
            "<vscale x 4 x i32> @llvm.aarch64.sve.ld1.nxv4i32(<vscale x 4 x i1>, ptr)",
            "@llvm.aarch64.sve.ld1.nxv4i32(<vscale x 4 x i1>, i32*",
        ),
    ],
)
def test_an_intrinsic_gets_the_pointers_that_the_release_expects(release, before, after):
    bitcode = parse(calling(before), 19).to_bytes(target=f"llvm-{release}")
    llvm("opt", release, "-verify", "-disable-output", stdin=bitcode)
    assert after in str(bcio.load(bitcode))


def test_one_declaration_splits_by_the_element_types_of_its_calls():
    text = typed("""
        declare i64 @llvm.aarch64.ldxr.p0(ptr)
        define void @f(ptr %p, ptr %q) {
          call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i16) %p)
          call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i64) %q)
          ret void
        }""")
    assert "call i64 @llvm.aarch64.ldxr.p0i16(i16* elementtype(i16) %p)" in text
    assert "call i64 @llvm.aarch64.ldxr.p0i64(i64* elementtype(i64) %q)" in text


def test_a_relocatable_access_has_the_type_of_its_gep():
    text = typed("""
        %s = type { i32, [4 x i16] }
        declare ptr @llvm.preserve.struct.access.index.p0.p0(ptr, i32, i32)
        declare ptr @llvm.preserve.array.access.index.p0.p0(ptr, i32, i32)
        define void @f(ptr %p) {
          %a = call ptr @llvm.preserve.struct.access.index.p0.p0(
              ptr elementtype(%s) %p, i32 1, i32 1)
          call ptr @llvm.preserve.array.access.index.p0.p0(
              ptr elementtype([4 x i16]) %a, i32 1, i32 2)
          ret void
        }""")
    assert "call [4 x i16]* @llvm.preserve.struct.access.index.p0a4i16.p0s_ss(%s* " in text
    assert "call i16* @llvm.preserve.array.access.index.p0i16.p0a4i16([4 x i16]* " in text


def test_a_statepoint_agrees_with_the_function_that_it_wraps():
    statepoint = "@llvm.experimental.gc.statepoint.p0"
    text = typed(f"""
        declare ptr addrspace(1) @work(ptr addrspace(1))
        declare token {statepoint}(i64, i32, ptr, i32, i32, ...)
        declare ptr addrspace(1) @llvm.experimental.gc.result.p1(token)
        declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
        define void @f(ptr addrspace(1) %p) gc "statepoint-example" {{
          store i32 0, ptr addrspace(1) %p
          %t = call token (i64, i32, ptr, i32, i32, ...) {statepoint}(i64 0, i32 0,
              ptr elementtype(ptr addrspace(1) (ptr addrspace(1))) @work, i32 1, i32 0,
              ptr addrspace(1) %p, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
          %r = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %t)
          %q = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
          store float 0.0, ptr addrspace(1) %r
          store i32 1, ptr addrspace(1) %q
          ret void
        }}""")
    assert "@llvm.experimental.gc.statepoint.p0f_p1i8p1i32f(" in text
    assert "@llvm.experimental.gc.result.p1i8(" in text


def test_an_address_space_that_the_release_does_not_take_is_refused():
    source = calling("void @llvm.stackprotector(ptr addrspace(5), ptr)")
    with pytest.raises(bcio.TargetError, match=r"@f: .*llvm.stackprotector .* space 0, not 5"):
        typed(source)
