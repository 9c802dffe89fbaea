"""Random edits, after which the users of every value are worked out afresh and compared."""

import random
from collections import Counter
from functools import cache

import pytest

import bcio
from bcio.ir.constants import CompoundConstant
from tests.support import without_header

SOURCE = """
%pair = type { i32, i32* }
@a = global i32 1
@b = global i32 2
@c = global [4 x i32] zeroinitializer
@p = global i32* getelementptr ([4 x i32], [4 x i32]* @c, i32 0, i32 1)
@q = global %pair { i32 ptrtoint (i32* @a to i32), i32* @a }
@r = global [2 x i32*] [i32* @a, i32* getelementptr (i32, i32* @a, i32 1)]
@jump = global i8* blockaddress(@g, %far)
@alias = alias i32, i32* @b

declare i32 @personality(...)
declare i32 @h(i32, i32*)
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i32 @f(i32 %n, i32* %out) !dbg !5 {
entry:
  %first = load i32, i32* @a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %first, %odd ]
  %next = add i32 %i, %i
  call void @llvm.dbg.value(metadata i32 %next, metadata !6, metadata !DIExpression()), !dbg !7
  store i32 ptrtoint (i32* @a to i32), i32* %out
  switch i32 %next, label %loop [ i32 1, label %done
                                  i32 2, label %odd ]
odd:
  %got = call i32 @g(i32 %n, i32* getelementptr (i32, i32* @a, i32 1)) [ "tag"(i32 %i) ]
  br label %loop
done:
  ret i32 %i
}

define i32 @g(i32 %n, i32* %out) personality i32 (...)* @personality {
entry:
  %got = invoke i32 @h(i32 %n, i32* @b) to label %near unwind label %pad
near:
  %twice = mul i32 %got, 2
  indirectbr i8* blockaddress(@g, %last), [label %far, label %last]
far:
  ret i32 %twice
last:
  ret i32 7
pad:
  %caught = landingpad { i8*, i32 } catch i32* @a
  ret i32 0
}

!notes = !{!1}
!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!4}
!1 = !{i32* @a, i64 ptrtoint (i32* getelementptr (i32, i32* @b, i32 1) to i64)}
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = distinct !DISubprogram(name: "f", unit: !2, spFlags: DISPFlagDefinition)
!6 = !DILocalVariable(name: "next", scope: !5)
!7 = !DILocation(line: 1, scope: !5)
"""


@cache
def bitcode(release):
    return bcio.Module.parse(SOURCE, release).to_bytes(verify=False)


class Scene:
    """Two modules in one context, read lazily, and everything that was ever in them."""

    def __init__(self, seed, release):
        self.random = random.Random(seed)
        self.context = bcio.Context()
        self.modules = [bcio.load(bitcode(release), context=self.context) for _ in range(2)]
        self.module = self.modules[0]
        self.detached = []
        self.known = {}

    def pick(self, choices):
        choices = list(choices)
        if not choices:
            raise LookupError
        return self.random.choice(choices)

    def function(self):
        return self.pick(each for each in self.module.functions if not each.is_declaration)

    def block(self, function=None):
        return self.pick((function or self.function()).blocks)

    def instruction(self, function=None):
        return self.pick((function or self.function()).instructions)

    def value_like(self, type, function):
        """Mostly one that fits; now and then an erased or a foreign one."""
        values = [*self.module.global_values, *self.detached]
        if function is not None:
            values += [*function.arguments, *function.blocks, *function.instructions]
            values += [each for user in function.instructions for each in user.operands]
        if self.random.random() < 0.2:
            values = list(self.known)
        return self.pick(value for value in values if value.type is type)

    def roots(self):
        for module in self.modules:
            yield from module.global_values
            for function in module.functions:
                yield from function.instructions
        yield from self.detached

    def expected_users(self):
        users = {}
        pending = list(self.roots())
        seen = set(pending)
        for user in pending:
            for operand in user.operands:
                users.setdefault(operand, Counter())[user] += 1
                if isinstance(operand, CompoundConstant) and operand not in seen:
                    seen.add(operand)
                    pending.append(operand)
        return users

    def check(self):
        expected = self.expected_users()
        self.known.update(dict.fromkeys([*self.roots(), *expected]))
        for value in self.random.sample(list(self.known), len(self.known)):
            users = expected.get(value, Counter())
            assert Counter(value.users) == Counter(set(users)), value
            assert value.use_count == users.total(), value
            assert not (users and value._is_erased), value
        for function in self.module.functions:
            check_structure(function)

    def snapshot(self):
        return str(self.module), [each.operands for each in self.detached]


def check_structure(function):
    sources = Counter((to, block) for block in function.blocks for to in _targets(block))
    for block in function.blocks:
        assert block.function is function
        assert Counter(block.predecessors) == {
            b: n for (to, b), n in sources.items() if to is block
        }
        listed = block.instructions
        assert [each.previous for each in listed] == [None, *listed][:-1]
        assert block._last is (listed[-1] if listed else None)
        assert all(each.block is block for each in listed)
    for value in [*function.arguments, *function.blocks, *function.instructions]:
        assert not value.name or function.get_value(value.name) is value


def _targets(block):
    return [target for instruction in block for target in instruction.successors]


def set_operand(scene):
    user = scene.pick(
        [scene.instruction(), *scene.detached, scene.pick(scene.module.global_values)]
    )
    index = scene.pick(range(len(user.operands)))
    user.set_operand(index, scene.value_like(user.operands[index].type, user._function()))


def replace_all_uses(scene):
    function = scene.function()
    operands = [each for user in function.instructions for each in user.operands]
    old = scene.pick([*operands, *scene.module.global_values])
    spared = [scene.instruction(function)] if scene.random.random() < 0.2 else []
    old.replace_all_uses_with(scene.value_like(old.type, function), except_in=spared)


def erase_instruction(scene):
    instruction = scene.pick([scene.instruction(), *scene.detached])
    instruction.erase()
    scene.detached = [each for each in scene.detached if each is not instruction]


def detach(scene):
    instruction = scene.instruction()
    instruction.detach()
    scene.detached.append(instruction)


def move(scene):
    function = scene.function()
    moved = scene.instruction(scene.pick([function, function, scene.function()]))
    moved = scene.pick([moved, moved.clone(), *scene.detached])
    scene.pick([moved.insert_before, moved.insert_after])(scene.instruction(function))
    scene.detached = [each for each in scene.detached if each is not moved]


def build(scene):
    at = scene.instruction()
    operand = scene.value_like(scene.context.i32, at.function)
    bcio.Builder(at).add(operand, scene.random.randrange(4), "next")


def split(scene):
    at = scene.instruction()
    at.block.split(at, "loop")


def rearrange_blocks(scene):
    block = scene.block()
    scene.pick([block.move_before, block.move_after])(scene.block(block.function))


def erase_blocks(scene):
    function = scene.function()
    if scene.random.random() < 0.5:
        scene.block(function).erase()
    else:
        tree = bcio.DominatorTree(function)
        function.erase_blocks(block for block in function.blocks if not tree.is_reachable(block))


def edit_phi(scene):
    phi = scene.pick(each for block in scene.function().blocks for each in block.phis)
    if scene.random.random() < 0.5:
        phi.remove_incoming(scene.block(phi.function))
    else:
        phi.add_incoming(scene.value_like(phi.type, phi.function), scene.block())


def edit_switch(scene):
    switch = scene.pick(each for each in scene.function().instructions if each.opcode == "switch")
    if scene.random.random() < 0.5:
        switch.remove_case(scene.random.randrange(4))
    else:
        switch.add_case(scene.random.randrange(4), scene.block(switch.function))


def edit_bundles(scene):
    call = scene.pick(each for each in scene.function().instructions if isinstance(each, bcio.Call))
    count = scene.random.randrange(3)
    inputs = tuple(scene.value_like(scene.context.i32, call.function) for _ in range(count))
    call.bundles = [bcio.OperandBundle("tag", inputs)] if inputs else []


def clone_function(scene):
    if len(scene.module.functions) < 8:
        scene.function().clone()


def erase_global(scene):
    scene.pick(scene.module.global_values).erase()


def delete_body(scene):
    if scene.random.random() < 0.2:
        scene.function().delete_body()


def add_global(scene):
    target = scene.value_like(scene.module.pointer_to(scene.context.i32), None)
    scene.module.add_global("a", target.type, target)


def change_initializer(scene):
    variable = scene.pick(scene.module.global_variables)
    variable.replace_initializer(scene.pick(scene.module.global_variables))


def rename(scene):
    value = scene.pick([scene.instruction(), scene.block(), scene.function()])
    value.name = scene.pick(["", "next", "loop", "a"])


EDITS = [
    *[set_operand, replace_all_uses, erase_instruction, move] * 3,
    *[detach, build, split, rearrange_blocks, erase_blocks, edit_phi, edit_switch, edit_bundles],
    *[clone_function, erase_global, delete_body, add_global, change_initializer, rename],
]


def run(seed, release, outcomes):
    scene = Scene(seed, release)
    # Asking for users makes the modules track them, so the first edits go unchecked for a while.
    first_check = scene.random.randrange(8)
    for step in range(30):
        edit = scene.pick(EDITS)
        before = scene.snapshot() if step >= first_check else None
        try:
            edit(scene)
            outcomes[edit.__name__, "done"] += 1
        except LookupError as error:
            assert type(error) is LookupError
        except bcio.IRError:
            outcomes[edit.__name__, "refused"] += 1
            assert before in (None, scene.snapshot()), f"a refused {edit.__name__} left a mark"
        if step >= first_check:
            scene.check()
    assert str(scene.modules[1]) == str(bcio.load(bitcode(release)))
    return scene


def make_writable(scene):
    """Replace what is detached, and leave each block one terminator. Dominance does not matter."""
    for instruction in scene.detached:
        discard(instruction)
    for function in scene.module.functions:
        for block in function.blocks:
            for instruction in block.instructions[:-1]:
                if instruction.is_terminator:
                    discard(instruction)
            for phi in [each for each in block if isinstance(each, bcio.Phi)]:
                for source in set(phi.incoming_blocks) - set(function.blocks):
                    phi.remove_incoming(source)
            if block.terminator is None:
                bcio.Builder(block).unreachable()


def discard(instruction):
    if instruction.is_used:
        instruction.replace_all_uses_with(bcio.ConstantUndef.get(instruction.type))
    instruction.erase()


@pytest.mark.parametrize("release", [14, 22])
def test_users_stay_true_and_refusals_leave_no_mark(release):
    outcomes = Counter()
    for seed in range(40):
        scene = run(seed, release, outcomes)
        make_writable(scene)
        data = scene.module.to_bytes(verify=False)
        assert without_header(str(bcio.load(data))) == without_header(str(scene.module)), seed
    assert all(outcomes[edit.__name__, "done"] for edit in EDITS)
    assert outcomes["replace_all_uses", "refused"]
