"""What a context owns, uniques and reports."""

import pytest

import bcio
from bcio import Context, IRError, MDTuple, Module

TEXT = """
define void @f(ptr %p) gc "shadow-stack" {
start:
  %v = load atomic i32, ptr %p syncscope("agent") acquire, align 4, !mine !0
  call void @g() [ "custom"(i32 %v) ]
  ret void
}
define void @g() { ret void }
!0 = !{}
"""


@pytest.fixture(scope="module")
def bitcode():
    return Module.parse(TEXT).to_bytes()


MAKERS = [
    lambda c: bcio.IntegerType.get(c, 24),
    lambda c: bcio.PointerType.to(c.i8, 1),
    lambda c: bcio.StructType.get(c, [c.i8, c.ptr]),
    lambda c: bcio.FunctionType.get(c.void, [c.i32]),
    lambda c: bcio.ArrayType.get(c.i16, 2)([1, 2]),
    lambda c: c.double(float("nan")),
    lambda c: bcio.Attribute.get(c, "align", 8),
    lambda c: c.empty_attribute_list.add_parameter(1, "noalias"),
    lambda c: MDTuple.get(c, ["x", c.i32(1), None]),
    lambda c: bcio.DINode.get(c, "DIFile", filename="a.c", directory="/"),
]


@pytest.mark.parametrize("make", MAKERS)
def test_equal_things_are_one_object_within_a_context(make):
    context = Context()
    assert make(context) is make(context)
    assert make(context) is not make(Context())


def test_identified_structs_and_distinct_nodes_are_not_uniqued():
    c = Context()
    assert bcio.StructType.create(c, "s", [c.i8]) is not bcio.StructType.create(c, "s", [c.i8])
    assert MDTuple.get(c, is_distinct=True) is not MDTuple.get(c, is_distinct=True)


def test_it_owns_modules_of_any_release_and_form():
    context = Context()
    old = Module.parse("declare void @f(i8*)", 7, context=context)
    new = Module.parse("declare void @f(ptr)", context=context)
    assert context.modules == [old, new]
    assert "(i8*)" in str(old) and "(ptr)" in str(new)
    context.remove_module(old)
    assert context.modules == [new]
    with pytest.raises(IRError, match="not in this context"):
        context.remove_module(old)


def test_the_fixed_ids_are_llvms():
    context = Context()
    assert list(context.metadata_kinds)[:5] == ["dbg", "tbaa", "prof", "fpmath", "range"]
    assert list(context.bundle_tags)[:7] == [
        *("deopt", "funclet", "gc-transition", "cfguardtarget", "preallocated", "gc-live"),
        "clang.arc.attachedcall",
    ]
    assert list(context.sync_scopes) == ["singlethread", ""]


def test_custom_names_get_the_next_ids(bitcode):
    context = Context()
    tables = [context.metadata_kinds, context.bundle_tags, context.sync_scopes, context.gc_names]
    names, sizes = ["mine", "custom", "agent", "shadow-stack"], [len(table) for table in tables]
    bcio.load(bitcode, context=context).materialize()
    assert all(name in table for table, name in zip(tables, names, strict=True))
    assert [table.id_of(name) for table, name in zip(tables, names, strict=True)] == sizes


def test_discarding_names_spares_globals(bitcode):
    f = bcio.load(bitcode, context=Context(discard_value_names=True)).get_function("f")
    made = bcio.Builder(f.entry_block.first).alloca(f.context.i8, name="slot")
    assert {each.name for each in [made, *f.arguments, *f.blocks, *f.instructions]} == {""}


def test_warnings_go_to_the_handler_or_else_to_python():
    seen = []
    Context(diagnostic_handler=seen.append).warn("careful")
    assert seen == [bcio.Diagnostic("warning", "careful")]
    with pytest.warns(bcio.BcioWarning, match="careful"):
        Context().warn("careful")


def test_progress_is_reported_for_reading_and_writing(bitcode):
    steps = []
    bcio.load(bitcode, context=Context(progress=lambda *step: steps.append(step))).to_bytes()
    assert steps == [("reading", 0, 2), ("reading", 1, 2), ("writing", 0, 2), ("writing", 1, 2)]


@pytest.mark.parametrize("stage", ["reading", "writing"])
def test_cancelling_leaves_the_module_usable_and_the_file_whole(bitcode, stage, tmp_path):
    context = Context(progress=lambda now, done, total: (now, done) != (stage, 1))
    module, path = bcio.load(bitcode, context=context), tmp_path / "out.bc"
    path.write_bytes(b"old")
    with pytest.raises(bcio.CancelledError, match=f"cancelled while {stage}"):
        module.save(path)
    assert path.read_bytes() == b"old"
    context.progress = None
    assert module.to_bytes() == bitcode
