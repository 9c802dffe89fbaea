"""Edits to long phis, switches, tables and blocks wait in drafts, and no program can tell."""

import random
from collections import Counter

import pytest

import bcio
from bcio.ir.drafts import LONG

N = LONG + 8
EACH = range(N)


def source(pointer):
    table = f"[{N} x {pointer}] [{', '.join(f'{pointer} @g{at}' for at in EACH)}]"
    other = table.replace("@g0,", "@g1,")
    return "\n".join([
        *[f"@g{at} = global i32 {at}" for at in EACH],
        f"@plain = global {table}",
        f"@other = global {other}",
        f"@nested = global {{ {pointer}, [{N} x {pointer}] }} {{ {pointer} @g2, {table} }}",
        "define i32 @f(i32 %x) {\nentry:",
        *[f"%v{at} = add i32 %x, {at}" for at in range(4 * N)],
        f"switch i32 %x, label %join [{' '.join(f'i32 {at}, label %b{at}' for at in EACH)}]",
        *[f"b{at}: br label %join" for at in EACH],
        f"join: %r = phi i32 [0, %entry], {', '.join(f'[%v{at}, %b{at}]' for at in EACH)}",
        "ret i32 %r }",
    ])  # fmt: skip


def edit_at_random(module, seed, settles):
    """What was seen on the way. With `settles`, each edit is carried out before the next."""
    choose = random.Random(seed).choice
    f = module.get_function("f")
    x, phi, switch = f.arguments[0], f.get_value("r"), f.entry_block.last
    values, arms = f.entry_block.instructions[:-1], list(f.blocks[1:-1])
    variables, tables = module.global_variables[:N], module.global_variables[N:]
    first_table = tables[0].initializer
    edits = [
        lambda: switch.add_case(choose(range(2 * N)), choose(arms)),
        lambda: switch.remove_case(choose(EACH)),
        lambda: switch.set_operand(choose([2, 4, -2]), choose(EACH)),
        lambda: phi.add_incoming(choose(values), choose(arms)),
        lambda: phi.remove_incoming(choose(arms)),
        lambda: phi.incoming_value(choose(arms)).name,
        lambda: choose(values).replace_all_uses_with(x),
        lambda: (at := choose(values)).block.split(at, "part").name,
        lambda: choose(values).insert_before(choose(values)),
        lambda: choose(values).block.name,
        lambda: bcio.split_edge(switch.block, choose(arms), "edge").name,
        lambda: choose(arms).move_after(choose(arms)),
        lambda: sorted((use.user.name, use.index) for use in choose(values).uses),
        lambda: x.use_count,
        *[lambda: choose(variables[:4]).replace_all_uses_with(choose(variables[:6]))] * 3,
        lambda: choose(variables[:6]).replace_initializer(module.context.i8(1)),
    ]
    looks = [
        lambda: str(choose([phi, switch, *tables])),
        lambda: sorted(map(str, choose(variables[:4]).users)),
        lambda: [each.name for each in bcio.References(choose(tables)).globals],
        lambda: str(module.add_global("again", first_table.type, first_table)),
        lambda: str(f.clone("twin")),
    ]
    seen = []
    for step in range(60):
        try:
            seen.append(choose(edits if step % 10 else looks)())
        except bcio.IRError as error:
            seen.append(str(error))
        if settles:
            module.materialize()
    return seen


@pytest.mark.parametrize("pointer", ["ptr", "i32*"])
@pytest.mark.parametrize("seed", range(5))
def test_waiting_changes_no_answer(pointer, seed):
    lazy, eager = (bcio.Module.parse(source(pointer)) for _ in range(2))
    assert edit_at_random(lazy, seed, False) == edit_at_random(eager, seed, True)
    assert str(lazy) == str(eager)
    f = lazy.get_function("f")
    uses = Counter(
        each for g in lazy.functions for user in g.instructions for each in user.operands
    )
    for value in [*f.arguments, *f.blocks, *f.instructions]:
        assert value.use_count == uses[value]
    assert all(each.block is block for block in f.blocks for each in block)


def test_a_table_that_comes_to_equal_another_does_not_share_its_edits():
    module = bcio.Module.parse(source("ptr"))
    g0, g1, g2 = module.global_variables[:3]
    before = module.get_global("other").initializer
    g1.replace_all_uses_with(g2)
    g0.replace_all_uses_with(g1)
    assert module.get_global("plain").initializer.operands[:2] == (g1, g2)
    assert module.get_global("other").initializer.operands[:2] == (g2, g2)
    assert before.operands[:2] == (g1, g1) and not before.is_used


def test_get_struct_follows_edits():
    module = bcio.Module.parse("%a = type { i8 }\n@g = external global %a")
    struct = module.get_struct("a")
    struct.name = "b"
    assert module.get_struct("a") is None and module.get_struct("b") is struct
    twin = bcio.StructType.create(module.context, "b", [])
    assert module.get_struct("b") is struct
    module.get_global("g").erase()
    assert module.get_struct("b") is None
    module.add_global("h", twin)
    assert module.get_struct("b") is twin
