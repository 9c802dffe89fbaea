"""Seeded random modules come back the same through the writer and the reader."""

import random

import pytest

import bcio
from bcio.releases import RELEASES
from tests.support import llvm_dis, without_header


class RandomModule:
    def __init__(self, seed, release):
        self.chance = random.Random(seed)
        self.module = bcio.Module("random", release)
        self.context = self.module.context
        self.nodes = []
        for _ in range(self.chance.randint(1, 5)):
            type = self.type(2)
            self.module.add_global(self.name(), type, self.constant(type))
        for _ in range(self.chance.randint(1, 3)):
            self.function()
        self.module.named_metadata["roots"] = [self.node() for _ in range(3)]

    def name(self):
        letters = self.chance.choice(["ab.c_", "xyz09", 'é "\\\n%'])
        return "".join(self.chance.choices(letters, k=self.chance.randint(0, 5)))

    def integer_type(self):
        return bcio.IntegerType.get(self.context, self.chance.choice([1, 7, 8, 32, 64, 65, 200]))

    def type(self, depth):
        kind = self.chance.randrange(6 if depth else 2)
        if kind == 0:
            return self.integer_type()
        if kind == 1:
            return getattr(self.context, self.chance.choice(["half", "float", "double", "fp128"]))
        if kind == 2:
            return bcio.ArrayType.get(self.type(depth - 1), self.chance.randint(0, 4))
        if kind == 3:
            return bcio.VectorType.get(self.type(0), self.chance.randint(1, 4))
        members = [self.type(depth - 1) for _ in range(self.chance.randint(0, 3))]
        if kind == 4:
            return bcio.StructType.get(self.context, members, self.chance.random() < 0.5)
        return bcio.StructType.create(self.context, f"s{self.chance.getrandbits(40)}", members)

    def constant(self, type):
        if self.chance.random() < 0.15:
            return self.chance.choice([bcio.Constant.null, bcio.ConstantUndef.get])(type)
        if isinstance(type, bcio.IntegerType):
            edges = [-1, 1 << type.width - 1, self.chance.getrandbits(type.width)]
            return bcio.ConstantInt.get(type, self.chance.choice(edges))
        if isinstance(type, bcio.FloatType):
            return bcio.ConstantFloat.get(type, self.chance.choice([0.1, -2.5, 1e-7, 3e4, -0.0]))
        parts = type.subtypes if isinstance(type, bcio.StructType) else type.subtypes * type.count
        return bcio.ConstantAggregate.get(type, [self.constant(part) for part in parts])

    def node(self):
        choices = [None, self.name(), self.constant(self.integer_type()), *self.nodes[-3:]]
        operands = self.chance.choices(choices, k=self.chance.randint(1, 4))
        node = bcio.MDTuple.get(self.context, operands, self.chance.random() < 0.4)
        # An operand that refers ahead closes a cycle.
        earlier = [each for each in self.nodes if each.is_distinct]
        if earlier and self.chance.random() < 0.3:
            self.chance.choice(earlier).set_operand(0, node)
        self.nodes.append(node)
        return node

    def function(self):
        type = self.integer_type()
        signature = bcio.FunctionType.get(type, [type, type])
        function = self.module.add_function(self.name(), signature)
        blocks = [function.add_block(self.name()) for _ in range(self.chance.randint(1, 6))]
        values = list(function.arguments)
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            builder = bcio.Builder(block)
            for _ in range(self.chance.randint(0, 6)):
                values.append(self.instruction(builder, function, values))
            if following is None:
                builder.ret(values[-1])
            else:
                earlier = self.chance.choice(blocks[1 : blocks.index(following) + 1])
                builder.cond_br(builder.icmp("ult", *values[-2:]), following, earlier)
        # Out of order, blocks use values that the file defines later.
        function.reorder_blocks([blocks[0], *self.chance.sample(blocks[1:], len(blocks) - 1)])

    def instruction(self, builder, function, values):
        lhs = self.chance.choice(values)
        rhs = self.chance.choice([*values, self.constant(lhs.type)])
        kind = self.chance.randrange(4)
        if kind == 0:
            made = builder.call(function, [lhs, rhs])
        elif kind == 1:
            made = builder.select(builder.icmp("sgt", lhs, rhs), lhs, rhs)
        elif kind == 2:
            slot = builder.alloca(lhs.type)
            builder.store(rhs, slot)
            made = builder.load(slot, lhs.type)
        else:
            made = getattr(builder, self.chance.choice(["add", "xor", "sdiv"]))(lhs, rhs)
        made.name = self.name()
        if self.chance.random() < 0.3:
            made.set_metadata(self.chance.choice(["first", "second"]), self.node())
        return made


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_write_then_read_gives_the_same_text(release):
    for seed in range(12):
        module = RandomModule(seed * 10000 + release.version, release).module
        again = bcio.load(module.to_bytes())
        assert again.release is release
        assert without_header(str(again)) == without_header(str(module))


@pytest.mark.parametrize("release", [7, 14, 22])
def test_llvm_prints_what_bcio_prints(release):
    for seed in range(15):
        module = RandomModule(seed, release).module
        assert without_header(llvm_dis(module.to_bytes(), release)) == without_header(str(module))
