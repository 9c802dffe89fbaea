"""Values know their users, and each edit keeps that true or is refused."""

import copy
import pickle

import pytest

import bcio
from bcio import Builder, ConstantExpr, IRError, MDTuple
from tests.support import llvm

LOOP = """
@g = global i32 0
@other = global i32 0
@table = global [2 x ptr] [ptr @g, ptr getelementptr (i32, ptr @g, i64 1)]

define i32 @sum(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twice = add i32 %i, %i
  %next = add i32 %twice, 1
  store i32 %next, ptr @g
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define i32 @main(i32 %count) {
  %r = call i32 @sum(i32 10)
  ret i32 %r
}
"""

JUMPS = """
@target = global ptr blockaddress(@f, %there)
declare void @g()
define void @f() {
  indirectbr ptr undef, [label %here]
here:
  ret void
there:
  ret void
}
"""


def lazily(text, release=22, context=None):
    """Through bitcode, so that nothing is decoded or tracked yet."""
    return bcio.load(bcio.Module.parse(text, release).to_bytes(), context=context)


def named(function, names):
    return [function.get_value(name) for name in names.split()]


@pytest.fixture
def module():
    return lazily(LOOP)


@pytest.fixture
def f(module):
    return module.get_function("sum")


def test_users_are_listed_once_and_uses_counted(f):
    i, twice = named(f, "i twice")
    assert (i.users, i.use_count, i.is_used) == ([twice], 2, True)


def test_users_of_a_global_are_found_in_bodies_not_yet_decoded(module):
    kinds = sorted(type(user).__name__ for user in module.get_global("g").users)
    assert kinds == ["ConstantAggregate", "ConstantExpr", "MemoryAccess"]


def test_a_constant_has_users_in_every_module_of_its_context():
    context = bcio.Context()
    modules = [lazily(LOOP, context=context) for _ in range(2)]
    assert [user.function.module for user in context.i32(10).users] == modules
    context.remove_module(modules[0])
    assert [user.function.module for user in context.i32(10).users] == modules[1:]


def test_metadata_as_an_argument_knows_its_call():
    text = 'declare i32 @llvm.read_register.i32(metadata) !0 = !{!"sp"}'
    text += "define void @f() { call i32 @llvm.read_register.i32(metadata !0) ret void }"
    call = lazily(text).get_function("f").instructions[0]
    assert call.arguments[0].users == [call]


def test_predecessors_and_successors(f):
    entry, loop, done = f.blocks
    assert (loop.predecessors, loop.successors) == ([entry, loop], [loop, done])


def test_setting_an_operand_moves_one_use(f):
    i, twice = named(f, "i twice")
    twice.set_operand(1, 7)
    assert str(twice) == "%twice = add i32 %i, 7"
    assert (i.use_count, f.context.i32(7).users) == (1, [twice])


def test_replacing_a_global_rebuilds_constants_and_metadata(module):
    g, other, table = module.global_variables
    address = ConstantExpr.cast("ptrtoint", table.initializer.operands[1], module.context.i64)
    module.named_metadata["notes"] = [MDTuple.get(module.context, [g, address])]
    g.replace_all_uses_with(other)
    assert not g.is_used
    g.erase()
    assert "@g" not in str(module) and str(module).count("@other") == 6


def test_replacing_a_constant_expression_reaches_into_metadata(module):
    _, other, table = module.global_variables
    inner = table.initializer.operands[1]
    node = MDTuple.get(module.context, [ConstantExpr.cast("ptrtoint", inner, module.context.i64)])
    inner.replace_all_uses_with(other)
    assert str(node) == "!{i64 ptrtoint (ptr @other to i64)}"


def test_a_replacement_may_be_computed_from_the_value(f):
    (twice,) = named(f, "twice")
    clamped = Builder(twice.next).and_(twice, 255)
    twice.replace_all_uses_with(clamped, except_in=[clamped])
    assert twice.users == [clamped] and clamped.users == named(f, "next")


def test_a_spared_user_keeps_the_constant_that_it_shared(module):
    g, other, table = module.global_variables
    kept = module.add_global("kept", table.value_type, table.initializer)
    g.replace_all_uses_with(other, except_in=[kept])
    assert (str(table).count("@other"), str(kept).count("@g")) == (2, 2)


def test_a_global_is_not_replaced_by_a_constant_made_from_it(module):
    g, before = module.get_global("g"), str(module)
    with pytest.raises(IRError, match="which is made from it"):
        g.replace_all_uses_with(ConstantExpr.getelementptr(g.value_type, g, [2]))
    assert str(module) == before


def test_a_number_is_not_replaced_throughout_the_context(module):
    with pytest.raises(IRError, match="shared by the whole context"):
        module.context.i32(1).replace_all_uses_with(2)


def test_a_replacement_that_one_user_cannot_take_changes_nothing(module, f):
    slot, before = Builder(f.entry_block.first).alloca(f.context.i32), str(module)
    with pytest.raises(IRError, match="can only refer to constants"):
        module.get_global("g").replace_all_uses_with(slot)
    assert str(module) == before


def test_values_from_elsewhere_are_refused(module, f):
    (twice,) = named(f, "twice")
    with pytest.raises(IRError, match="would change from i32 to i64"):
        twice.set_operand(0, f.context.i64(1))
    with pytest.raises(IRError, match="another context"):
        twice.set_operand(0, bcio.Context().i32(1))
    with pytest.raises(IRError, match="belongs to <Function @main>"):
        twice.set_operand(0, module.get_function("main").arguments[0])
    with pytest.raises(IRError, match="has no operand 2"):
        twice.set_operand(2, 1)
    g, foreign = module.get_global("g"), lazily(LOOP, context=f.context).get_global("g")
    with pytest.raises(IRError, match="another module"):
        module.get_global("other").replace_all_uses_with(foreign)
    with pytest.raises(IRError, match="another module"):
        module.get_global("table").value_type([g, foreign])


def test_a_missing_value_is_no_replacement(module, f):
    # The compiled build checks the types of arguments itself.
    with pytest.raises((IRError, TypeError), match="None"):
        f.replace_all_uses_with(module.get_function("absent"))


def test_a_used_value_is_not_erased(module, f):
    for value in [f, module.get_global("g"), *named(f, "twice done")]:
        with pytest.raises(IRError, match="still uses"):
            value.erase()


def test_an_erased_value_is_not_used_again(module, f):
    (twice,) = named(f, "twice")
    spare = Builder(twice).mul(f.arguments[0], 3)
    user = Builder(twice).add(spare, 1)
    twin = user.clone()
    user.erase()
    spare.erase()
    with pytest.raises(IRError, match="has been erased"):
        twice.set_operand(0, spare)
    with pytest.raises(IRError, match="has been erased"):
        twin.insert_before(twice)
    other = module.get_global("other")
    number = ConstantExpr.cast("ptrtoint", other, f.context.i32)
    other.erase()
    with pytest.raises(IRError, match="@other> has been erased"):
        twice.set_operand(0, number)


def test_an_instruction_in_no_block_knows_its_users(f):
    twice, next_ = named(f, "twice next")
    twin = twice.clone()
    next_.set_operand(0, twin)
    with pytest.raises(IRError, match="still uses it"):
        twin.erase()


def test_an_instruction_does_not_leave_its_users_behind(module, f):
    one = Builder(f.entry_block.first).add(f.context.i32(1), 1)
    named(f, "twice")[0].set_operand(0, one)
    with pytest.raises(IRError, match="cannot move"):
        one.insert_before(module.get_function("main").entry_block.first)


def test_operands_that_must_be_constants_stay_so():
    f = lazily(
        """define void @f(i32 %n, <2 x i32> %v, { i8, i32 }* %p) {
          %field = getelementptr { i8, i32 }, { i8, i32 }* %p, i32 0, i32 1
          %mixed = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> zeroinitializer
          switch i32 %n, label %a [ i32 1, label %a  i32 2, label %a ]
        a:
          ret void
        }""",
        14,
    ).functions[0]
    (n, v, _), (field, mixed, switch, _) = f.arguments, f.instructions
    for user, index, value, message in [
        (field, 2, 0, r"would change to i8\*"),
        (field, 2, n, "must be a constant"),
        (mixed, 2, v, "a mask is a constant"),
        (switch, 2, n, "must be a number"),
        (switch, 2, 2, "twice"),
    ]:
        with pytest.raises(IRError, match=message):
            user.set_operand(index, value)
    switch.remove_case(1)
    assert switch.cases == [(f.context.i32(2), switch.default)]


def test_a_callee_keeps_its_signature(module, f):
    (call,) = f.callers
    with pytest.raises(IRError, match=r"has type void \(\), not i32 \(i32\)"):
        call.callee = module.add_function("h", bcio.FunctionType.get(f.context.void))
    call.callee = f.clone("fast")
    assert f.callers == [] and module.get_function("fast").callers == [call]


def test_callers_are_found_through_casts_and_are_not_mere_users():
    f, g, _ = lazily(
        """declare void @f(i8*)
        define void @g() {
          call void bitcast (void (i8*)* @f to void ()*)()
          call void @h(void (i8*)* @f)
          ret void
        }
        declare void @h(void (i8*)*)""",
        14,
    ).functions
    assert f.callers == g.instructions[:1] and f.callers[0].called_function is f


def test_names_are_made_unique_and_freed(module, f):
    twice, next_ = named(f, "twice next")
    twice.name = "next"
    assert (twice.name, f.get_value("twice")) == ("next1", None)
    next_.detach()
    twice.name = "next"
    assert f.get_value("next") is twice
    f.name = "main"
    assert module.get_function("main.1") is f
    with pytest.raises(IRError, match="surrogate"):
        f.name = "\ud800"


def test_splitting_a_loop_keeps_what_it_computes(module, f):
    loop, next_, i = named(f, "loop next i")
    latch = loop.split(next_, "latch")
    assert [block.name for block in f.blocks] == ["entry", "loop", "latch", "done"]
    assert i.incoming_blocks == (f.entry_block, latch) and next_.block is latch
    assert bcio.DominatorTree(f).immediate_dominator(f.blocks[-1]) is latch
    optimised = llvm("opt", 22, "-O2", "-S", stdin=module.to_bytes()).decode()
    assert "ret i32 15" in optimised
    with pytest.raises(IRError, match="must lead its block"):
        loop.split(i)


def test_moving_blocks_and_instructions(f):
    entry, loop, done = f.blocks
    done.move_after(entry)
    assert f.blocks == (entry, done, loop)
    loop.move_before(done)
    assert f.blocks == (entry, loop, done)
    (more,) = named(f, "more")
    store = more.previous
    store.insert_after(more)
    assert loop.instructions[-3:-1] == [more, store]


def test_blocks_that_use_each_other_go_together():
    f = lazily(
        """define i32 @f() {
        entry:
          br label %end
        a:
          %x = add i32 %y, 1
          br label %b
        b:
          %y = add i32 %x, 1
          br i1 true, label %a, label %end
        end:
          %r = phi i32 [ 0, %entry ], [ %y, %b ]
          ret i32 %r
        }"""
    ).functions[0]
    a, b, r = named(f, "a b r")
    with pytest.raises(IRError, match="still uses"):
        a.erase()
    f.erase_blocks([a, b])
    assert r.incoming == [(f.context.i32(0), f.entry_block)]
    bcio.verify(f.module, strict=True)
    with pytest.raises(IRError, match="has been erased"):
        a.append(r.clone())


def test_a_block_leaves_the_phis_that_its_old_terminator_led_to(f):
    (i,) = named(f, "i")
    spare = f.add_block()
    branch = Builder(spare).br(i.block)
    i.add_incoming(5, spare)
    branch.erase()
    spare.erase()
    assert i.incoming_blocks == f.blocks[:2]


def test_a_block_whose_address_is_held_stays():
    module = lazily(JUMPS)
    g, f = module.functions
    f.replace_all_uses_with(g)
    for attempt in (f.erase, f.delete_body, f.clone, f.blocks[2].erase):
        with pytest.raises(IRError, match="@target"):
            attempt()
    _, here, there = f.blocks
    there.replace_all_uses_with(here)
    there.erase()
    assert "blockaddress(@f, %here)" in str(bcio.load(module.to_bytes()))


def test_deleting_a_body_frees_what_it_used(module, f):
    f.delete_body()
    assert f.is_declaration and module.context.i32(1).users == []
    bcio.verify(module, strict=True)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_parts_of_a_module_are_not_copied_behind_its_back(f, duplicate):
    context = f.context
    attribute = bcio.Attribute.get(context, "cold")
    for part in (f, f.instructions[0], context, context.i32, MDTuple.get(context), attribute):
        with pytest.raises(IRError, match="apart from its module"):
            duplicate(part)
