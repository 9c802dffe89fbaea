"""The value mapper at work within one module."""

import bcio

DEBUG = """
define void @f(i32 %n) !dbg !3 {
    #dbg_value(i32 %n, !4, !DIExpression(), !5)
  ret void, !note !{!"old", i32 1}
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "old", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
"""


def test_the_arguments_of_a_declaration_are_mapped_once():
    module = bcio.load(bcio.Module.parse("declare void @f(i32, i64)").to_bytes())
    context, mapper = module.context, bcio.ValueMapper(module)
    mapper.types.update({context.i32: context.i64, context.i64: context.double})
    mapper.remap_module()
    assert [str(each.type) for each in module.get_function("f").arguments] == ["i64", "double"]


def test_remap_metadata_reaches_records_and_attachments_and_leaves_types():
    module = bcio.Module.parse(DEBUG)
    context, mapper = module.context, bcio.ValueMapper(module)
    mapper.metadata[bcio.MDString.get(context, "old")] = bcio.MDString.get(context, "new")
    mapper.types[context.void] = context.i8
    mapper.remap_metadata()
    (ret,) = module.get_function("f").instructions
    assert ret.debug_records[0].variable["name"] == "new" and ret.type is context.void
    assert ret.get_metadata("note").operands[0].value == "new"


def test_a_map_that_changes_nothing_is_no_edit():
    module = bcio.Module.parse(DEBUG)
    bcio.ValueMapper(module).remap_module()
    assert not module.is_edited


def test_a_copy_has_debug_records_of_its_own():
    module = bcio.Module.parse(DEBUG)
    function = module.get_function("f")
    (copy,) = bcio.ValueMapper(module).copy_blocks(function.blocks, function)
    copy.first.debug_records[0].kind = "declare"
    assert function.entry_block.first.debug_records[0].kind == "value"


def test_a_clone_keeps_the_properties_of_assembly():
    module = bcio.Module.parse('module asm(target_cpu: "k8") "nop"', 23)
    assert module.clone().assembly_parts[0].target_cpu == "k8"
