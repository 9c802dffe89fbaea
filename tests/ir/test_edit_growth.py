"""A loop of any public edit takes steps in proportion to its length, in whatever order it goes.

Steps are the lines of Python that run and, since a copy of a tuple is one line and compiled code
has none, the memory that each edit takes at its peak.
"""

import inspect
import random
import sys
import tracemalloc
from functools import partial

import pytest

import bcio

SIZES = (50, 200)


class Scene:
    """A module in which `n` of everything meet in one switch, phi, block, table or value."""

    def __init__(self, n):
        self.numbers = random.Random(n).sample(range(n), n)
        self.module = bcio.Module()
        self.context, self.i32 = self.module.context, self.module.context.i32
        self.signature = bcio.FunctionType.get(self.i32, [self.i32])
        self.f = self.module.add_function("f", self.signature)
        self.other = self.module.add_function("other", self.signature)
        self.x, self.entry = self.f.arguments[0], self.f.add_block()
        self.node = bcio.MDTuple.get(self.context, ["note"])

    def shuffled(self, things):
        return [things[at] for at in self.numbers]

    def arms(self, is_reached=True):
        arms, self.join = [self.f.add_block() for _ in self.numbers], self.f.add_block()
        self.switch = bcio.Builder(self.entry).switch(
            self.x, self.join, enumerate(arms) if is_reached else ()
        )
        values = [bcio.Builder(arm).add(self.x, 1) for arm in arms]
        for arm in arms:
            bcio.Builder(arm).br(self.join)
        self.phi = bcio.Builder(self.join).phi(self.i32, zip(values, arms, strict=True))
        return self.shuffled(arms)

    def dead_arms(self):
        return self.arms(is_reached=False)

    def cases(self):
        self.arms()
        return self.numbers

    def code(self):
        builder = bcio.Builder(self.entry)
        made = [builder.call(self.f, [self.x]) for _ in self.numbers]
        self.ret = builder.ret(self.x)
        return made

    def calls(self):
        return self.shuffled(self.code())

    def listed(self, values):
        """In a table of rows, within a struct, as a class's virtual table is."""
        row = bcio.StructType.get(self.context, [self.context.ptr])
        table = bcio.StructType.get(self.context, [bcio.ArrayType.get(row, len(values))])
        self.module.add_global("table", table, [[[value] for value in values]])
        return self.shuffled(values)

    def variables(self):
        return self.listed([self.module.add_global("g", self.i32, 1) for _ in self.numbers])

    def functions(self):
        made = [self.module.add_function("h", self.signature) for _ in self.numbers]
        for function in made:
            bcio.Builder(function.add_block()).ret(0)
        return self.listed(made)

    def structs(self):
        for at in self.numbers:
            self.module.add_global("g", bcio.StructType.create(self.context, f"s{at}", [self.i32]))
        return [f"s{at}" for at in self.numbers]


def replace_global(s, old):
    old.replace_all_uses_with(s.module.add_global("new", s.i32))
    old.erase()


def replace_each_use(s, arm):
    for use in arm.first.uses:
        use.user.set_operand(use.index, 7)


def move_instruction(s, call):
    call.detach()
    s.entry.insert(call, s.ret)


def use_struct(s, name):
    s.module.add_global("h", s.module.get_struct(name))
    assert s.module.get_struct("absent") is None


def fill_struct(s, name):
    bcio.StructType.create(s.context, name + ".new").set_body([s.module.get_struct(name)])


#: By the members that it covers: what a loop goes through, and what it does with each.
LOOPS = {
    "add_case": (Scene.cases, lambda s, at: s.switch.add_case(-1 - at, s.switch.default)),
    "remove_case": (Scene.cases, lambda s, at: s.switch.remove_case(at)),
    "set_operand of a switch": (Scene.cases, lambda s, at: s.switch.set_operand(2 * at + 2, ~at)),
    "replace_operand": (Scene.arms, lambda s, arm: s.switch.replace_operand(arm, s.join)),
    "add_incoming": (Scene.arms, lambda s, arm: s.phi.add_incoming(s.x, arm)),
    "add_block": (Scene.arms, lambda s, arm: s.phi.add_incoming(1, s.f.add_block(after=arm))),
    "reading another function between edits": (
        Scene.arms,
        lambda s, arm: (s.phi.add_incoming(s.x, arm), s.other.blocks),
    ),
    "remove_incoming": (Scene.arms, lambda s, arm: s.phi.remove_incoming(arm)),
    "incoming_value": (Scene.arms, lambda s, arm: s.phi.incoming_value(arm)),
    "replace_incoming_block": (Scene.arms, lambda s, b: s.phi.replace_incoming_block(b, s.entry)),
    "uses": (Scene.arms, replace_each_use),
    "replace_with": (Scene.arms, lambda s, arm: arm.first.replace_with(s.x)),
    "erase of a block": (Scene.dead_arms, lambda s, arm: arm.erase()),
    "move_before": (Scene.arms, lambda s, arm: arm.move_before(s.join)),
    "move_after": (Scene.arms, lambda s, arm: arm.move_after(s.entry)),
    "split of each arm": (Scene.arms, lambda s, arm: arm.split(arm.last)),
    "split_edge from a switch": (Scene.arms, lambda s, arm: bcio.split_edge(s.entry, arm)),
    "split_edges to a phi": (Scene.arms, lambda s, arm: bcio.split_edges([(arm, s.join)])),
    "split forwards": (Scene.code, lambda s, call: call.block.split(call)),
    "split at random": (Scene.calls, lambda s, call: call.block.split(call)),
    "use_count": (Scene.calls, lambda s, call: (s.x.use_count, call.erase())),
    "insert detach": (Scene.calls, move_instruction),
    "append": (Scene.calls, lambda s, call: s.entry.append(call.clone())),
    "insert_before": (Scene.calls, lambda s, call: call.insert_before(s.ret)),
    "insert_after": (Scene.calls, lambda s, call: call.clone().insert_after(call)),
    "set_operands": (Scene.calls, lambda s, call: call.set_operands([s.i32(1), s.f])),
    "mutate_type": (Scene.calls, lambda s, call: call.mutate_type(s.context.i8)),
    "set_metadata": (Scene.calls, lambda s, call: call.set_metadata("note", s.node)),
    "replace_in_metadata": (Scene.calls, lambda s, call: call.replace_in_metadata(s.x)),
    "change_signature of a call": (Scene.calls, lambda s, call: call.change_signature([0])),
    "name": (Scene.calls, lambda s, call: setattr(call, "name", "same")),
    "Builder": (Scene.calls, lambda s, call: bcio.Builder(call).add(s.x, 1, "same")),
    "replace_all_uses_with": (Scene.variables, replace_global),
    "replace_initializer": (Scene.variables, lambda s, g: g.replace_initializer(s.context.i8(1))),
    "copy_properties_from": (Scene.variables, lambda s, g: g.copy_properties_from(s.f)),
    "add_alias": (Scene.variables, lambda s, g: s.module.add_alias("a", s.i32, g)),
    "add_string": (Scene.variables, lambda s, g: s.module.add_string(g.name)),
    "get_comdat": (Scene.variables, lambda s, g: s.module.get_comdat(g.name)),
    "add_ifunc": (Scene.functions, lambda s, f: s.module.add_ifunc("i", s.signature, f)),
    "clone": (Scene.functions, lambda s, f: f.replace_all_uses_with(f.clone())),
    "change_signature": (Scene.functions, lambda s, f: f.change_signature([])),
    "delete_body": (Scene.functions, lambda s, f: f.delete_body()),
    "erase_blocks": (Scene.dead_arms, lambda s, arm: s.f.erase_blocks([arm])),
    "reorder_blocks": (Scene.functions, lambda s, f: f.reorder_blocks(f.blocks)),
    "take_body add_function": (
        Scene.functions,
        lambda s, f: s.module.add_function("t", s.signature).take_body(f),
    ),
    "get_or_insert_function": (
        Scene.functions,
        lambda s, f: s.module.get_or_insert_function(f.name + "x", s.signature),
    ),
    "get_struct add_global": (Scene.structs, use_struct),
    "set_body": (Scene.structs, fill_struct),
}
#: These work on a whole module or phi at once, or on one of a module's few flags.
WHOLE = "add_summary drop_summary mutate_pointers mutate_release set_flag set_incoming".split()
QUESTIONS = (
    "argument block function global_variable instruction struct "
    "create get get_analysis get_bundle get_flag get_function get_global get_metadata get_value "
    "graph initializer_bytes materialize null parse pointer_to save to_bytes warn with_subtypes"
).split()


def count_steps(edit, things):
    lines = memory = 0

    def trace(frame, event, argument):
        nonlocal lines
        lines += 1
        return trace

    old = sys.gettrace()
    tracemalloc.start()
    sys.settrace(trace)
    try:
        for thing in things:
            tracemalloc.clear_traces()
            edit(thing)
            memory += tracemalloc.get_traced_memory()[1]
    finally:
        sys.settrace(old)
        tracemalloc.stop()
    return lines, memory


def grows_linearly(prepare, edit):
    counts = []
    for n in SIZES:
        scene = Scene(n)
        counts.append(count_steps(partial(edit, scene), prepare(scene)))
    return all(large <= 6 * small for small, large in zip(*counts, strict=True))


@pytest.mark.parametrize("name", LOOPS)
def test_four_times_the_edits_take_about_four_times_the_steps(name):
    assert grows_linearly(*LOOPS[name])


def test_a_copy_of_all_the_operands_in_each_edit_would_be_noticed():
    assert not grows_linearly(Scene.cases, lambda s, at: list(s.switch.operands))


def test_every_public_edit_has_a_loop():
    classes = [bcio.Module, bcio.Function, bcio.GlobalVariable, bcio.BasicBlock, bcio.StructType]
    classes += [bcio.Phi, bcio.Switch, bcio.Call]
    methods = {name for each in classes for name, _ in inspect.getmembers(each, inspect.isroutine)}
    covered = {word for name in LOOPS for word in name.split()}
    left = {name for name in methods if name[0] != "_"} - covered - {*WHOLE, *QUESTIONS}
    assert not left
