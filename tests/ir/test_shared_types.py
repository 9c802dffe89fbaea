"""Uniquing debug types across a context, by the one-definition rule."""

import pytest

import bcio
from tests.support import llvm

UNIT = """
@anchor = global i8 0
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, retainedTypes: !{!3, !4})
!1 = !DIFile(filename: "a.cpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DICompositeType(tag: DW_TAG_structure_type, name: "Node", identifier: "_ZTS4Node", FIELDS)
!4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
!5 = !{!6}
!6 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !3, baseType: !4, size: 64)
!7 = !{!8}
!8 = !DITemplateValueParameter(name: "p", value: ptr @anchor)
"""
DECLARED = "flags: DIFlagFwdDecl"
DEFINED = "size: 64, elements: !5"


@pytest.fixture(params=["bitcode", "text"])
def read(request):
    def read(context, fields, release=22):
        text = UNIT.replace("FIELDS", fields)
        if request.param == "text":
            return bcio.Module.parse(text, release, context=context)
        return bcio.load(bcio.Module.parse(text, release).to_bytes(), context=context)

    return read


def types_of(module):
    return module.named_metadata["llvm.dbg.cu"][0]["retainedTypes"].operands


def test_it_is_off_unless_asked_for(read):
    context = bcio.Context()
    assert types_of(read(context, DEFINED))[0] is not types_of(read(context, DECLARED))[0]


@pytest.mark.parametrize("order", [(DEFINED, DEFINED), (DEFINED, DECLARED), (DECLARED, DEFINED)])
def test_modules_share_the_definition(read, order):
    context = bcio.Context(unique_debug_types=True)
    modules = [read(context, fields) for fields in order]
    first, second = map(types_of, modules)
    assert first == second
    struct, pointer = first
    (member,) = struct["elements"].operands
    assert member["scope"] is pointer["baseType"] is struct
    for module in modules:
        text = llvm("opt", 22, "-S", stdin=module.to_bytes()).decode()
        assert text.count("!DICompositeType") == text.count('name: "next"') == 1


def test_a_type_that_names_a_global_stays_with_its_module(read):
    context = bcio.Context(unique_debug_types=True)
    modules = [read(context, DEFINED + ", templateParams: !7") for _ in range(2)]
    assert types_of(modules[0])[0] is not types_of(modules[1])[0]
    assert all("value: ptr @anchor" in str(bcio.load(each.to_bytes())) for each in modules)


def test_releases_do_not_share(read):
    context = bcio.Context(unique_debug_types=True)
    assert types_of(read(context, DEFINED))[0] is not types_of(read(context, DECLARED, 19))[0]
