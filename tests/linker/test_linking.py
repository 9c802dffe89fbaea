import pytest

import bcio
from tests.containers.building import ar, call
from tests.linker.support import assembled, assert_links_like_llvm, defined, essence, parsed
from tests.support import llvm, llvm_dis

CTORS = "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] "
CASES = {
    "linkages": (
        """@c = common global i32 0, align 16
        @w = weak global i32 1
        @once = linkonce global i32 1
        @a = available_externally global i32 1
        @h = external hidden global i32
        @k = external constant i32
        @idle = linkonce_odr global i32 1
        @uses = global [4 x ptr] [ptr @once, ptr @a, ptr @h, ptr @k]""",
        """@c = common global i64 0, align 4
        @w = global i16 2
        @once = weak global i32 2
        @a = global i32 2
        @h = unnamed_addr global i32 2
        @k = external global i32""",
    ),
    "locals": (
        "define internal i32 @f() { ret i32 1 } @p = global ptr @f",
        "define internal i32 @f() { ret i32 2 } @q = global ptr @f",
        "define i32 @f() { ret i32 3 }",
    ),
    "comdats": (
        """$any = comdat any
        $big = comdat largest
        @any = linkonce_odr global i32 1, comdat
        @big = global i8 1, comdat
        @part = global i8 1, comdat($big)
        @p = global [2 x ptr] [ptr @any, ptr @big]""",
        """$any = comdat any
        $big = comdat largest
        @any = weak_odr global i32 2, comdat
        @big = global i64 2, comdat""",
    ),
    "aliases": (
        "declare i32 @other() define i32 @f() { %r = call i32 @other() ret i32 %r }",
        "define weak i32 @f() { ret i32 2 } @other = alias i32 (), ptr @f",
    ),
    "constructors": (
        f"""$v = comdat any
        @v = linkonce_odr global i32 0, comdat
        {CTORS} [{{ i32, ptr, ptr }} {{ i32 1, ptr @one, ptr @v }}]
        define internal void @one() {{ ret void }}""",
        f"""$v = comdat any
        @v = linkonce_odr global i32 0, comdat
        {CTORS} [{{ i32, ptr, ptr }} {{ i32 2, ptr @two, ptr @v }}]
        define internal void @two() {{ ret void }}""",
        f"""{CTORS} [{{ i32, ptr, ptr }} {{ i32 3, ptr @three, ptr null }}]
        define internal void @three() {{ ret void }}""",
    ),
    "attachments": (
        """@idle = internal global i8 0, !one !0
        define void @g() { ret void, !two !0 }
        define void @f() { ret void, !one !0, !two !0 }
        !0 = !{}""",
    ),
    "block addresses": (
        "declare void @f() @p = global ptr @f",
        """@t = global ptr blockaddress(@f, %b)
        define void @f() { indirectbr ptr blockaddress(@f, %b), [label %b]
        b: ret void }
        define ptr @g() { ret ptr blockaddress(@f, %b) }""",
    ),
    "flags, lists and assembly": (
        """module asm "one"
        !llvm.module.flags = !{!0, !1, !2, !3, !4, !6}
        !0 = !{i32 7, !"max", i32 1}
        !1 = !{i32 8, !"min", i32 1}
        !2 = !{i32 6, !"set", !{!"x"}}
        !3 = !{i32 1, !"fixed", i32 1}
        !4 = !{i32 3, !"need", !{!"same", i32 1}}
        !6 = !{i32 1, !"same", i32 1}
        !notes = !{!5}
        !5 = !{ptr @idle, !"first"}
        @idle = internal global i8 0""",
        """module asm "two"
        !llvm.module.flags = !{!0, !2, !3}
        !0 = !{i32 7, !"max", i32 2}
        !2 = !{i32 6, !"set", !{!"x", !"y"}}
        !3 = !{i32 4, !"fixed", i32 5}
        !notes = !{!5}
        !5 = !{!"second"}""",
    ),
}
LIBRARY = (
    "declare void @f() define void @main() { call void @f() ret void }",
    """define void @f() { call void @g() ret void }
    define void @g() { ret void }
    define void @idle() { ret void }""",
)
HEADER = """template <class T> struct Counter {
  Counter *next; T step; int bump() { static int total; return total += step; } };
static Counter<int> own{nullptr, 3}; static int started = own.bump();
"""


@pytest.mark.parametrize("name", CASES)
def test_the_rules_are_llvms(tmp_path, name):
    assert_links_like_llvm(tmp_path, CASES[name])


@pytest.mark.parametrize("option", ["only_needed", "internalize"])
def test_a_library(tmp_path, option):
    assert_links_like_llvm(tmp_path, LIBRARY, **{option: True})


def test_functions_come_in_the_order_of_llvm_link(tmp_path):
    texts = (
        """declare void @late() declare void @one() declare void @handler()
        define internal void @inner() { call void @one() ret void }
        define void @f() personality ptr @handler {
          call void @inner() call void @late() ret void }""",
        "define void @g() { ret void } define void @late() { ret void }",
    )
    paths = assembled(tmp_path, texts)
    both = bcio.link(paths), bcio.load(llvm("llvm-link", 22, *paths, "-o", "-"))
    ours, theirs = [[function.name for function in module.functions] for module in both]
    assert ours == theirs


def test_typed_pointers_share_structs_and_cast_what_differs(tmp_path):
    texts = (
        """%list = type { %list*, %item* }
        %item = type opaque
        @table = external global [0 x i32]
        @llvm.used = appending global [1 x i8*] [i8* bitcast ([0 x i32]* @table to i8*)]
        declare void @visit(%list*)
        declare void @old(...)
        define void @main(%list* %l) {
          call void @visit(%list* %l)
          call void bitcast (void (...)* @old to void (i32)*)(i32 1)
          ret void }""",
        """%list = type { %list*, %item* }
        %item = type { i32, %list* }
        @table = global [1 x i32] [i32 1]
        @llvm.used = appending global [1 x i8*] [i8* bitcast (void (i32)* @old to i8*)]
        define void @old(i32 %x) { ret void }
        define void @visit(%list* %l) { ret void }""",
    )
    assert_links_like_llvm(tmp_path, texts, 14)


def test_namesakes_that_differ_stay_apart_in_an_intrinsics_name_too():
    texts = [
        f"""%s = type {{ {member} }}
        declare %s* @llvm.ssa.copy.p0s_ss(%s*)
        define void @f{member}(%s* %p) {{ call %s* @llvm.ssa.copy.p0s_ss(%s* %p) ret void }}"""
        for member in ("i8", "i16")
    ]
    linked = bcio.link(parsed(*texts, release=14))
    bcio.verify(linked, strict=True)
    assert [struct.name for struct in linked.structs] == ["s", "s.1"]
    assert linked.get_function("llvm.ssa.copy.p0s_s.1s")


@pytest.mark.parametrize("release", [14, 22])
def test_cpp_units_share_templates_and_debug_types(tmp_path, release):
    sources = {
        "a": HEADER + "int b(Counter<int> *); int main() { return b(&own) + started; }",
        "b": HEADER + "int b(Counter<int> *other) { return other->bump() + started; }",
    }
    for name, source in sources.items():
        (tmp_path / f"{name}.cpp").write_text(source)
    llvm("clang", release, "-g", "-c", "-emit-llvm", "a.cpp", "b.cpp", cwd=tmp_path)
    paths = [tmp_path / "a.bc", tmp_path / "b.bc"]
    linked = bcio.link(paths)
    bcio.verify(linked, strict=True)
    theirs = llvm_dis(llvm("llvm-link", release, *paths, "-o", "-"), release)
    ours = llvm_dis(linked.to_bytes(), release)
    for kind in ("\ndefine", " = type ", "DICompileUnit(", "DICompositeType(", "DISubprogram("):
        assert ours.count(kind) == theirs.count(kind) > 0


@pytest.mark.parametrize(("target", "release"), [("llvm-14", 14), (None, 22)])
def test_two_releases_make_a_program_that_runs(tmp_path, capsysbinary, target, release):
    sources = {
        22: "int part(void); int main() { return part() - 5; }",
        14: "int part() {return 5;}",
    }
    paths = [tmp_path / f"{each}.bc" for each in sources]
    for path, (each, text) in zip(paths, sources.items(), strict=True):
        llvm("clang", each, "-g", "-c", "-emit-llvm", "-xc", "-", "-o", path, stdin=text.encode())
    options = ["--target", target] if target else []
    call(capsysbinary, "link", *paths, *options, "-o", tmp_path / "all.bc")
    assert bcio.load(tmp_path / "all.bc").release.major == release
    llvm("lli", release, tmp_path / "all.bc")


@pytest.mark.parametrize("order", [1, -1])
def test_debug_calls_become_records_beside_records(order):
    compile = ("clang", 19, "-g", "-c", "-emit-llvm", "-xc", "-", "-o-")
    records, other = [llvm(*compile, stdin=b"void %c(int x) {}" % name) for name in b"fg"]
    calls = llvm("opt", 19, "--write-experimental-debuginfo-iterators-to-bitcode=0", stdin=other)
    assert "@llvm.dbg.declare" in str(bcio.link([calls]))
    linked = bcio.link([records, calls][::order])
    assert llvm_dis(linked.to_bytes(), 19).count("#dbg_declare") == 2


def test_only_the_needed_part_of_an_old_library_is_converted():
    (program,), (library,) = parsed(LIBRARY[0]), parsed(LIBRARY[1], release=7)
    linked = bcio.link([program, library], only_needed=True)
    assert defined(linked) == ["f", "g", "main"] and library.release.major == 7


def test_members_of_an_archive_may_need_earlier_ones(tmp_path):
    texts = ["define void @g() { ret void } @idle = global i8 0", LIBRARY[0]]
    texts.insert(1, "declare void @g() define void @f() { call void @g() ret void }")
    *members, program = assembled(tmp_path, texts)
    library = ar(*[(path.name.encode(), path.read_bytes()) for path in members])
    assert defined(bcio.link([program, library], only_needed=True)) == ["f", "g", "main"]


def test_an_override_prevails(tmp_path, capsysbinary):
    first, second = assembled(tmp_path, ["@v = global i8 1", "@v = global i8 2"])
    call(capsysbinary, "link", first, "--override", second, "-o", tmp_path / "out")
    assert essence((tmp_path / "out").read_bytes()) == ["@v = global i8 2"]


def test_a_clash_names_the_symbol_and_both_files(tmp_path, capsysbinary):
    paths = assembled(tmp_path, ["define void @twice() { ret void }"] * 2)
    error = call(capsysbinary, "link", *paths, "-o", tmp_path / "all.bc", status=1).err
    assert f"@twice is defined in both {paths[0]} and {paths[1]}" in error
    assert not (tmp_path / "all.bc").exists()


@pytest.mark.parametrize(
    ("template", "one", "other", "problem"),
    [
        ("$c = comdat samesize\n@c = global {} 1, comdat", "i8", "i16", "different sizes"),
        ("$c = comdat exactmatch\n@c = global i8 {}, comdat", "1", "2", "different contents"),
        ("$c = comdat {}\n@c = global i8 1, comdat", "any", "samesize", "`any` and `samesize`"),
        ("@v = appending global [0 x {}] []", "i8", "i16", "other types of element"),
        ("@v = {} global [0 x i8] []", "appending", "weak", "appends in only one"),
        ('!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !"k", i32 {}}}', "1", "2", '"k" is 1'),
    ],
)
def test_other_clashes(template, one, other, problem):
    with pytest.raises(bcio.LinkError, match=problem) as caught:
        bcio.link(parsed(template.format(one), template.format(other)))
    assert "a.ll" in str(caught.value) and "b.ll" in str(caught.value)


def test_another_machine_gives_a_warning():
    with pytest.warns(Warning, match='b.ll: its target triple is "wasm32"'):
        bcio.link(parsed('target triple = "x86_64"', 'target triple = "wasm32"'))


@pytest.mark.parametrize("wrapper", ["dso_local_equivalent", "no_cfi"])
def test_a_wrapper_keeps_to_its_function_when_that_takes_another_type(wrapper):
    user = f"@near = global void ()* {wrapper} @f\ndeclare void @f()"
    definition = "define void @f(i8* %p) {\n  ret void\n}"
    linked = bcio.link(parsed(definition, user, release=14))
    bcio.verify(linked)
    assert f"bitcast (void (i8*)* {wrapper} @f to void ()*)" in str(linked)
