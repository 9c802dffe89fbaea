"""Cloning a function, with all that is its own."""

import pytest

import bcio
from tests.support import llvm

SOURCE = """
static inline int square(int x) { return x * x; }
void sink(int *);
int total(int n) {
    struct local { int kept[2]; } state = {{0, n}};
    for (int i = 0; i < n; i++) {
        state.kept[0] += square(i) + n;
        sink(state.kept);
    }
    return state.kept[0];
}
"""


def compiled(release):
    flags = ["-O1", "-g", "-emit-llvm", "-c", "-x", "c", "-", "-o", "-"]
    return bcio.load(llvm("clang", release, *flags, stdin=SOURCE.encode()))


def scopes_of(function):
    return {
        each.location.inlining_chain[-1].subprogram
        for each in function.instructions
        if each.location
    }


@pytest.mark.parametrize("release", [14, 22])
def test_a_clone_has_debug_info_of_its_own(release):
    module = compiled(release)
    original = module.get_function("total")
    before = str(original)
    twin = original.clone("again")
    assert str(original) == before
    assert twin.subprogram is not original.subprogram
    assert scopes_of(twin) == {twin.subprogram} and scopes_of(original) == {original.subprogram}
    # LLVM only warns of bad debug info, and drops it.
    text = llvm("opt", release, "-S", stdin=module.to_bytes()).decode()
    assert text.count('distinct !DISubprogram(name: "total"') == 2
    assert text.count('distinct !DISubprogram(name: "square"') == 1
    assert text.count("distinct !DICompileUnit") == text.count('name: "local"') == 1
    loops = [{each.get_metadata("llvm.loop") for each in f.instructions} for f in (original, twin)]
    assert loops[0] & loops[1] == {None} and len(loops[1]) == 2
    original.erase()
    bcio.verify(bcio.load(module.to_bytes()), strict=True)


def test_a_clone_uses_its_own_values_and_addresses():
    module = bcio.Module.parse(
        """
        $f = comdat any
        define linkonce_odr fastcc i64 @f(i64 %n) noinline section "hot" comdat {
        entry:
          indirectbr ptr blockaddress(@f, %next), [label %next]
        next:
          %p = phi i64 [ ptrtoint (ptr blockaddress(@f, %next) to i64), %entry ]
          %r = call fastcc i64 @f(i64 %n)
          ret i64 %p
        }"""
    )
    f = module.functions[0]
    assert f.is_used
    twin = f.clone("g")
    expected = str(f).replace("blockaddress(@f", "blockaddress(@g").replace(" comdat", "")
    assert str(twin) == expected.replace("@f(i64 %n) #0", "@g(i64 %n) #0")
    assert twin.arguments[0].users == [twin.get_value("r")]
    assert [call.function for call in f.callers] == [f, twin]
    bcio.verify(module, strict=True)


def test_a_clone_of_a_borrowed_body_is_defined_here():
    module = bcio.Module.parse("define available_externally void @f() { ret void }")
    twin = module.functions[0].clone()
    assert (twin.name, twin.linkage) == ("f.1", "internal")


def test_in_the_oldest_release_the_unit_lists_the_new_subprogram():
    module = bcio.Module.parse(
        """
        define void @f() { ret void, !dbg !3 }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!4}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, subprograms: !{!2})
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = !DISubprogram(name: "f", isDefinition: true, function: void ()* @f)
        !3 = !DILocation(line: 1, scope: !2)
        !4 = !{i32 2, !"Debug Info Version", i32 3}""",
        3.7,
    )
    f = module.functions[0]
    twin = f.clone("g")
    listed = module.named_metadata["llvm.dbg.cu"][0]["subprograms"].operands
    assert listed == (f.subprogram, twin.subprogram)
    assert [each["function"].value for each in listed] == [f, twin]
    assert scopes_of(twin) == {twin.subprogram}
