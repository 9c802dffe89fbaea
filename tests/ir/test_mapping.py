"""The value mapper, the walk, and `Module.clone`, which is made of them."""

import pytest

import bcio
from tests.support import FIXTURES

TEXT = """
%node = type { i32, ptr }
$pair = comdat largest
@table = global [2 x ptr] [ptr @first, ptr getelementptr (i8, ptr @second, i64 1)], comdat($pair)
@first = global %node zeroinitializer
@second = global i32 2
@jump = global ptr blockaddress(@f, %done)
define i32 @f(ptr byval(%node) %p) {
entry:
  %n = load i32, ptr @second, !note !0
  br label %done
done:
  %m = phi i32 [ %n, %entry ]
  ret i32 %m
}
!0 = distinct !{!0, ptr @first}
"""
SAMPLES = sorted([*FIXTURES.glob("releases/*.bc"), *FIXTURES.glob("compiled/*[^t].bc")])


@pytest.fixture
def module():
    return bcio.Module.parse(TEXT)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_clone_prints_and_encodes_as_its_original(path):
    for original in bcio.load_all(path):
        twin = original.clone()
        assert str(twin) == str(original) and twin.to_bytes() == original.to_bytes()
        found = bcio.References(twin)
        assert {each.context for each in (*found.types, *found.nodes)} == {twin.context}


def test_remapping_reaches_into_constants_and_metadata(module):
    first, second = module.get_global("first"), module.get_global("second")
    mapper = bcio.ValueMapper(module)
    mapper.values.update({first: second, second: first})
    mapper.remap_module()
    text = str(module)
    assert "[ptr @second, ptr getelementptr (i8, ptr @first, i64 1)]" in text
    assert "load i32, ptr @first" in text and "distinct !{!0, ptr @second}" in text
    assert [user.opcode for user in first.users if isinstance(user, bcio.Instruction)] == ["load"]


def test_a_subclass_brings_what_is_needed_from_another_module(module):
    class Importer(bcio.ValueMapper):
        def substitute_value(self, value):
            if isinstance(value, bcio.GlobalValue):
                pending.append((value, self.copy_declaration(value)))
                return pending[-1][1]
            return None

    pending, other = [], bcio.Module()
    importer = Importer(other)
    importer.map_value(module.get_global("jump"))
    for original, twin in pending:
        importer.copy_contents(original, twin)
    bcio.verify(other)
    assert sorted(each.name for each in other.global_values) == ["f", "first", "jump", "second"]
    assert str(other.get_function("f")) == str(module.get_function("f"))
    assert other.get_global("jump").initializer.block is other.get_function("f").blocks[1]


def test_a_global_of_another_module_must_be_mapped(module):
    with pytest.raises(bcio.IRError, match="@first> is of another module"):
        bcio.ValueMapper(bcio.Module()).map_value(module.get_global("table").initializer)


def test_blocks_can_be_copied_into_their_own_function_twice(module):
    function = module.get_function("f")
    entry, done = function.blocks
    mapper = bcio.ValueMapper(module)
    copies = [mapper.copy_blocks([done], function, entry)[0] for _ in range(2)]
    assert function.blocks == (entry, copies[1], copies[0], done)
    assert len({each.name for each in function.instructions if each.name}) == 4
    assert function.get_value("n").use_count == 3


def test_the_walk_stops_at_other_globals_unless_asked(module):
    def names(found):
        return [each.name for each in found.globals]

    jump, function = module.get_global("jump"), module.get_function("f")
    assert names(bcio.References(jump)) == ["jump", "f"]
    assert names(bcio.References(jump, through_globals=True)) == ["jump", "f", "first", "second"]
    assert names(bcio.References(function, through_metadata=False)) == ["f", "second"]
    assert module.get_struct("node") in bcio.References(function, through_metadata=False).types
