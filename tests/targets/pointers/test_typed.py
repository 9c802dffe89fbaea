"""The corners of the IR where a cast cannot go just anywhere, or a type is prescribed."""

import re

import pytest

import bcio
from bcio.ir.constants import ConstantExpr, ConstantInt
from bcio.ir.limits import MAX_NESTING
from bcio.targets.pointers.opaque import to_opaque_pointers
from bcio.targets.pointers.typed import to_typed_pointers
from bcio.text.parser.module import parse_module
from tests.support import llvm, parse
from tests.targets.pointers.helpers import LAYOUT, casts_in, typed, typed_module


def test_the_special_globals_have_their_prescribed_types():
    text = typed("""
        @data = global i32 0
        @llvm.used = appending global [2 x ptr] [ptr @data, ptr @start], section "llvm.metadata"
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
            [{ i32, ptr, ptr } { i32 1, ptr @start, ptr @data }]
        declare void @start()""")
    assert "@llvm.used = appending global [2 x i8*] [i8* bitcast (i32* @data to i8*)" in text
    assert "{ i32, void ()*, i8* } { i32 1, void ()* @start, i8* bitcast (i32* @data" in text


def test_aliases_and_ifuncs():
    text = typed("""
        @table = global [4 x i32] zeroinitializer
        @third = alias i32, ptr getelementptr (i8, ptr @table, i64 8)
        @other = alias void (ptr), ptr @set
        @picked = ifunc void (ptr), ptr @pick
        define void @set(ptr %p) {
          store i32 0, ptr %p
          ret void
        }
        define ptr @pick() {
          ret ptr @set
        }""")
    assert "@third = alias i32, getelementptr ([4 x i32], [4 x i32]* @table, i64 0, i64 2)" in text
    assert "@other = alias void (i32*), void (i32*)* @set" in text
    assert "@picked = ifunc void (i32*), void (i32*)* ()* @pick" in text


def test_attributes_decide_pointees_even_where_call_and_callee_differ():
    text = typed("""
        %big = type { ptr, [9 x i64] }
        declare void @plain(ptr)
        declare void @varying(i32, ...)
        define void @f(ptr sret(%big) %out, ptr %in, ptr %number) {
          store float 0.0, ptr %number
          call void @plain(ptr byval(%big) %in)
          call void @plain(ptr byval(i64) %in)
          call void (i32, ...) @varying(i32 0, ptr byval(%big) %number)
          ret void
        }""")
    assert "@f(%big* sret(%big) %out" in text
    assert "(%big* byval(%big) %in)" in text
    assert "(i64* byval(i64) %" in text
    assert "@varying(i32 0, %big* byval(%big) %" in text


def test_indirect_assembly_operands_point_to_their_element_types():
    text = typed("""
        define void @f() {
          %a = alloca double
          call void asm "", "=*m,r"(ptr elementtype(i32) %a, ptr %a)
          ret void
        }""")
    assert '"=*m,r"(i32* elementtype(i32) %1, double* %a)' in text


def test_an_invoke_whose_result_a_phi_takes_gets_a_block_for_the_cast():
    text = typed("""
        @info = external constant ptr
        declare ptr @malloc(i64)
        declare i32 @personality(...)
        define i32 @f(i1 %c, ptr %p) personality ptr @personality {
        entry:
          br i1 %c, label %make, label %join
        make:
          %new = invoke ptr @malloc(i64 4) to label %join unwind label %pad
        join:
          %q = phi ptr [ %p, %entry ], [ %new, %make ]
          %x = load i32, ptr %q
          ret i32 %x
        pad:
          %e = landingpad { ptr, i32 } catch ptr @info filter [1 x ptr] [ptr @info]
          %object = extractvalue { ptr, i32 } %e, 0
          store double 0.0, ptr %object
          resume { ptr, i32 } %e
        }""")
    assert "to label %0 unwind label %pad" in text
    assert "%q = phi i32* [ %p, %entry ], [ %1, %0 ]" in text
    assert "landingpad { i8*, i32 }" in text
    assert "catch i8* bitcast (i8** @info to i8*)" in text


def test_no_cast_goes_into_a_catchswitch_block():
    text = typed("""
        declare void @work()
        declare i32 @__CxxFrameHandler3(...)
        define void @f() personality ptr @__CxxFrameHandler3 {
        entry:
          %a = alloca i32
          %b = alloca float
          invoke void @work() to label %next unwind label %dispatch
        next:
          invoke void @work() to label %done unwind label %dispatch
        dispatch:
          %p = phi ptr [ %a, %entry ], [ %b, %next ]
          %switch = catchswitch within none [label %handler] unwind to caller
        handler:
          %q = phi ptr [ %p, %dispatch ]
          %pad = catchpad within %switch [ptr null, i32 0, ptr %a]
          store i16 0, ptr %p
          store i64 0, ptr %q
          catchret from %pad to label %done
        done:
          ret void
        }""")
    assert "%p = phi i8*" in text
    assert "[i8* null, i32 0, i32* %a]" in text


@pytest.mark.parametrize("ending", ["ret ptr %p", "%q = bitcast ptr %p to ptr\nret ptr %q"])
def test_one_bitcast_at_most_follows_a_musttail_call(ending):
    text = typed(f"""
        %pair = type {{ i32, float }}
        @pair = global %pair zeroinitializer
        @number = global i32 0
        define ptr @whole(i1 %c) {{
          ret ptr @pair
        }}
        define ptr @part(i1 %c) {{
          br i1 %c, label %a, label %b
        a:
          ret ptr @number
        b:
          %p = musttail call ptr @whole(i1 %c)
          {ending}
        }}""")
    assert re.search(
        r"musttail call %pair\* @whole.*\n.* = bitcast %pair\* %p to i32\*\n  ret", text
    )


def test_a_call_that_needs_a_cast_keeps_the_convention_of_its_callee():
    text = typed("""
        declare signext i8 @g(ptr byval(i32), i8 zeroext) returns_twice
        define void @f(ptr %p) {
          call i8 @g(ptr byval(float) %p, i8 1)
          ret void
        }""")
    assert re.search(
        r"call signext i8 bitcast .*\(float\* byval\(float\) %p, i8 zeroext 1\) #0", text
    )


def test_a_swifterror_slot_is_never_cast():
    text = typed("""
        declare swiftcc void @fail(ptr swifterror)
        define swiftcc i64 @f(ptr %error) {
          %slot = alloca swifterror ptr
          store i32 0, ptr %error
          store ptr %error, ptr %slot
          call swiftcc void @fail(ptr swifterror %slot)
          %e = load ptr, ptr %slot
          %x = load i64, ptr %e
          ret i64 %x
        }""")
    assert "%slot = alloca swifterror i8*" in text
    assert "load i8*, i8** %slot" in text


def test_vectors_of_pointers_and_address_spaces():
    text = typed("""
        @shared = addrspace(3) global [8 x float] zeroinitializer
        define float @f(ptr addrspace(1) %p, <2 x i64> %i) {
          %all = getelementptr float, ptr addrspace(1) %p, <2 x i64> %i
          %one = extractelement <2 x ptr addrspace(1)> %all, i32 1
          %flat = addrspacecast ptr addrspace(1) %one to ptr
          %x = load float, ptr %flat
          store float %x, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
          ret float %x
        }""")
    assert "extractelement <2 x float addrspace(1)*> %all" in text
    assert "addrspacecast float addrspace(1)* %one to float*" in text
    assert casts_in(text) == 0


def test_block_addresses_and_the_result_of_callbr_are_byte_pointers():
    text = typed("""
        @targets = constant [1 x ptr] [ptr blockaddress(@f, %there)]
        define i32 @f() {
        entry:
          %p = callbr ptr asm "", "=r,X"(ptr blockaddress(@f, %there)) to label %on [label %there]
        on:
          store i32 0, ptr %p
          %to = load ptr, ptr @targets
          indirectbr ptr %to, [label %there]
        there:
          ret i32 0
        }""")
    assert "[1 x i8*] [i8* blockaddress(@f, %there)]" in text
    assert "%p = callbr i8* asm" in text
    assert "indirectbr i8* %to" in text


def test_atomics_on_pointers():
    text = typed("""
        @number = global i32 0
        define i1 @f(ptr %slot, ptr %count) {
          %old = cmpxchg ptr %slot, ptr null, ptr @number seq_cst seq_cst
          atomicrmw add ptr %count, i64 1 seq_cst
          %ok = extractvalue { ptr, i1 } %old, 1
          ret i1 %ok
        }""")
    assert "@f(i32** %slot, i64* %count)" in text


def test_dead_code_may_use_a_value_before_its_definition():
    text = typed("""
        define void @f() {
          ret void
        dead:
          %a = getelementptr i32, ptr %b, i64 1
          %b = getelementptr double, ptr %b, i64 1
          br label %dead
        }""")
    assert "%a = getelementptr i32, i32* %" in text


def test_metadata_holds_globals_without_casts():
    text = typed("""
        @g = global [2 x i32] zeroinitializer
        define void @kernel(ptr %p) {
          store float 0.0, ptr %p
          ret void
        }
        !notes = !{!0}
        !0 = !{ptr @kernel, ptr @g, ptr null, ptr getelementptr (i8, ptr @g, i64 4)}""")
    assert "!0 = !{void (float*)* @kernel, [2 x i32]* @g, i8* null, i32* getelementptr (" in text


def test_debug_records_follow_their_values():
    module = parse("""
        define void @f(ptr %p) !dbg !3 {
            #dbg_value(ptr %p, !4, !DIExpression(), !5)
            #dbg_value(!DIArgList(ptr %p, ptr null), !4, !DIExpression(), !5)
          store i16 0, ptr %p
          ret void
        }
        !llvm.dbg.cu = !{!1}
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
        !2 = !DIFile(filename: "a.c", directory: "")
        !3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
        !4 = !DILocalVariable(name: "p", scope: !3)
        !5 = !DILocation(line: 1, scope: !3)""")
    text = llvm("llvm-dis", 14, stdin=module.to_bytes(target="llvm-14")).decode()
    assert "@llvm.dbg.value(metadata i16* %p," in text
    assert "metadata !DIArgList(i16* %p, i8* null)," in text


def test_another_module_of_the_context_is_left_alone():
    source = b"%s = type { ptr }\n@g = global %s zeroinitializer\n!n = !{!0}\n!0 = !{ptr null}\n"
    context = bcio.Context()
    first, second = (parse_module(source, "", context, bcio.Release.get(15)) for _ in range(2))
    before = str(second)
    to_typed_pointers(first)
    assert "!0 = !{i8* null}" in str(first)
    assert str(second) == before


def test_use_lists_are_true_afterwards():
    module = typed_module("""
        define void @f(ptr %p) {
          store i64 0, ptr %p
          store i16 0, ptr %p
          ret void
        }""")
    pointer = module.get_function("f").arguments[0]
    assert sorted(user.opcode for user in pointer.users) == ["bitcast", "store"]


def test_constants_may_nest_as_deep_as_the_reader_allows():
    module = parse(LAYOUT + "@g = global i64 0\n@p = global ptr @g", 15)
    context, pointer = module.context, module.get_global("p")
    for _ in range(MAX_NESTING - 5):
        operands = [pointer.initializer, ConstantInt.get(context.i64, 1)]
        pointer.initializer = ConstantExpr.get(
            "getelementptr", context.ptr, operands, source_type=context.i8
        )
    to_typed_pointers(module)
    assert str(pointer.initializer.type) == "i8*"
    to_opaque_pointers(module)
    assert pointer.initializer.type is context.ptr


def test_constants_deep_in_nodes_change_their_pointers_both_ways():
    nodes = """
        @table = global [2 x i32] zeroinitializer
        !named = !{!0}
        !0 = distinct !{!1}
        !1 = !{ptr null, ptr getelementptr ([2 x i32], ptr @table, i64 0, i64 1)}
    """
    module = typed_module(nodes)
    assert "!{i8* null, i32* getelementptr ([2 x i32], [2 x i32]* @table," in str(module)
    bcio.retarget(module, "llvm-22")
    assert "!{ptr null, ptr getelementptr ([2 x i32], ptr @table," in str(module)
