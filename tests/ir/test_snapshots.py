"""A change to a list that the IR handed out is a change to a copy, and says so."""

import ast
import copy
import gc
import pickle
import warnings
from pathlib import Path

import pytest

import bcio

TEXT = """
@g = global i32 0
define i32 @f(i32 %x) {
entry:
  %c = call i32 @a() [ "tag"(i32 %x) ]
  switch i32 %x, label %end [ i32 1, label %end ]
end:
  %r = phi i32 [ 0, %entry ], [ 0, %entry ]
  ret i32 %r
}
declare i32 @a()
"""
SNAPSHOTS = set(
    "functions global_variables aliases ifuncs global_values structs modules instructions calls "
    "incoming cases bundles phis callers handlers users uses successors predecessors".split()
)
CHANGES = set("append extend insert remove clear sort reverse pop".split())


@pytest.mark.parametrize(
    "code",
    [
        "m.functions.remove(f)",
        "m.functions.append(f)",
        "del m.global_variables[0]",
        "m.global_values.clear()",
        "m.functions.sort(key=lambda each: each.name)",
        "m.functions.pop()",
        "m.flags['key'] = None",
        "m.context.modules.remove(m)",
        "f.instructions[0] = None",
        "f.entry_block.instructions.reverse()",
        "f.entry_block.last.cases.clear()",
        "f.instruction('r').incoming.append(None)",
        "f.instruction('c').bundles.clear()",
        "f.block('end').phis.clear()",
        "f.block('end').predecessors.remove(f.entry_block)",
        "f.entry_block.successors[0] = f.entry_block",
        "f.arguments[0].users.clear()",
        "f.arguments[0].uses.pop()",
        "m.function('a').callers.remove(f.instruction('c'))",
    ],
)
def test_a_change_that_was_meant_for_the_module_warns(code):
    module = bcio.Module.parse(TEXT)
    before = str(module)
    with pytest.warns(bcio.BcioWarning, match="changes a copy") as caught:
        exec(code, {"m": module, "f": module.function("f")})
    assert [each.filename for each in caught] == ["<string>"] and str(module) == before


def test_a_program_may_sort_and_pop_its_own_copy():
    module = bcio.Module.parse(TEXT)
    call = module.function("f").calls[0]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        functions, work, bundles = module.functions, module.functions, call.bundles
        functions.sort(key=lambda each: each.name)
        assert [each.name for each in functions] == ["a", "f"]
        while work:
            work.extend(work.pop().calls[:0])
        bundles.clear()
        call.bundles = bundles
        assert type(copy.copy(module.functions)) is list
        assert pickle.loads(pickle.dumps(module.flags)) == {}
        del functions, work, bundles
        gc.collect(0)
    assert not caught and call.bundles == [] and module.functions[0].name == "f"


def changed_snapshots(function):
    def is_snapshot(node):
        is_own = getattr(getattr(node, "value", None), "id", "") == "self"
        return isinstance(node, ast.Attribute) and node.attr in SNAPSHOTS and not is_own

    names = set()
    for node in ast.walk(function):
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            pairs = zip(
                *[getattr(each, "elts", [each]) for each in (target, node.value)], strict=False
            )
            names |= {ast.unparse(name) for name, value in pairs if is_snapshot(value)}
    for node in ast.walk(function) if names else ():
        is_item_set = isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load)
        if (is_item_set or getattr(node, "attr", "") in CHANGES) and ast.unparse(
            node.value
        ) in names:
            yield ast.unparse(node)


def test_bcio_itself_changes_no_snapshot():
    """Compiled code reads a list without its methods, so it would get the warning wrongly."""
    assert list(changed_snapshots(ast.parse("work = module.functions; work.pop()"))) == ["work.pop"]
    found = [
        f"{path.name}: {change}"
        for path in Path(bcio.__file__).parent.rglob("*.py")
        if any(
            f".{name}\n" in path.read_text() or f".{name}, " in path.read_text()
            for name in SNAPSHOTS
        )
        for function in ast.walk(ast.parse(path.read_text()))
        if isinstance(function, ast.FunctionDef)
        for change in changed_snapshots(function)
    ]
    assert not found
