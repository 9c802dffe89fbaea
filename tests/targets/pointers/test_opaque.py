"""From typed pointers to opaque ones."""

from bcio.targets.pointers.opaque import to_opaque_pointers
from tests.support import parse
from tests.targets.pointers.helpers import casts_in, opaque


def test_casts_that_change_nothing_are_removed():
    text = opaque("""
        %node = type { i32, %node* }
        @node = global %node { i32 0, %node* @node }
        @bytes = global i8* bitcast (%node* @node to i8*)
        @first = global i32* getelementptr (%node, %node* @node, i32 0, i32 0)
        define i8 addrspace(1)* @f(%node* %p, <1 x i8*> %v) {
          %a = bitcast %node* %p to i16*
          %b = bitcast i16* %a to float*
          store float 0.0, float* %b
          %kept = bitcast <1 x i8*> %v to i32*
          %far = addrspacecast float* %b to i8 addrspace(1)*
          ret i8 addrspace(1)* %far
        dead:
          %x = bitcast i32* %y to i8*
          %y = bitcast i8* %x to i32*
          br label %dead
        }""")
    assert "%node = type { i32, ptr }" in text
    assert "@bytes = global ptr @node" in text
    assert "@first = global ptr @node" in text
    assert "store float 0.000000e+00, ptr %p" in text
    assert "%kept = bitcast <1 x ptr> %v to ptr" in text
    assert casts_in(text) == 2


def test_intrinsics_are_renamed_and_merged():
    text = opaque("""
        declare i64 @llvm.aarch64.ldxr.p0i16(i16*)
        declare i64 @llvm.aarch64.ldxr.p0i64(i64*)
        declare <2 x i8*> @llvm.masked.load.v2p0i8.p0v2p0i8(<2 x i8*>*, i32, <2 x i1>, <2 x i8*>)
        define void @f(i16* %p, i64* %q) {
          call i64 @llvm.aarch64.ldxr.p0i16(i16* %p)
          call i64 @llvm.aarch64.ldxr.p0i64(i64* %q)
          ret void
        }""")
    assert text.count("declare i64 @llvm.aarch64.ldxr") == 1
    assert "@llvm.aarch64.ldxr.p0(ptr elementtype(i16) %p)" in text
    assert "@llvm.aarch64.ldxr.p0(ptr elementtype(i64) %q)" in text
    assert "@llvm.masked.load.v2p0.p0(" in text


def test_what_pointees_told_moves_into_attributes():
    module = parse(
        """
        %s = type { i8* }
        declare void @g(%s* sret, %s* byval)
        define void @f(%s* %p, i16* %q) {
          call void @g(%s* sret %p, %s* byval %p)
          call i32 asm "", "=r,=*m,r,*m,~{memory}"(i16* %q, i16* %q, %s* %p)
          ret void
        }""",
        7,
    )
    to_opaque_pointers(module)
    text = str(module)
    assert "declare void @g(ptr sret(%s), ptr byval(%s))" in text
    assert "call void @g(ptr sret(%s) %p, ptr byval(%s) %p)" in text
    assert "(ptr elementtype(i16) %q, ptr %q, ptr elementtype(%s) %p)" in text


def test_metadata_and_block_addresses_follow():
    text = opaque("""
        @target = global i8* blockaddress(@f, %next)
        declare i32 @llvm.note(metadata)
        define void @f(i32* %p) {
          %bytes = bitcast i32* %p to i8*
          call i32 @llvm.note(metadata i8* %bytes)
          br label %next
        next:
          ret void
        }
        !notes = !{!0}
        !0 = !{i32* null, i8* bitcast (void (i32*)* @f to i8*)}""")
    assert "@target = global ptr blockaddress(@f, %next)" in text
    assert "@llvm.note(metadata ptr %p)" in text
    assert "!0 = !{ptr null, ptr @f}" in text
