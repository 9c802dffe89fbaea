"""Seeded programs that use memory in many ways, with no undefined behaviour.

Every pointer leads to 16 bytes. `%sum` gathers what a function has read, and decides its branches.
"""

import random

_HEAD = r"""
@g0 = global [16 x i8] zeroinitializer
@g1 = global [16 x i8] zeroinitializer
@shared = global ptr @g0
@format = private constant [4 x i8] c"%x\0A\00"
declare i32 @printf(ptr, ...)
declare noalias ptr @malloc(i64)
"""
_OWN = ("%a", "%b", "%heap")
_SCALARS = ("%x", "%y", "%sum")


class _Function:
    def __init__(self, chance, name, callees):
        self.chance, self.callees, self.count = chance, callees, 0
        self.pointers = chance.sample(["%p", "%q", "@g0", "@g1", *_OWN], chance.randint(1, 4))
        self.actions = [*chance.choices(_ACTIONS, k=4), _Function.load]
        passing = chance.choice(["", "", "", "byval([16 x i8])"])
        marked = chance.choice(["", "", "alwaysinline"])
        self.signature = f"@{name}(ptr {{}}, ptr {passing} {{}}, i32 {{}})"
        self.lines = [f"define internal i32 {self.signature.format('%p', '%q', '%n')} {marked} {{"]
        self.begin()
        blocks = chance.choice([1, 1, 3, 6])
        for block in range(blocks):
            self.lines.append(f"b{block}:")
            for action in chance.choices(self.actions, k=chance.randint(1, 5)):
                action(self)
            self.branch(block, blocks)
        self.lines.append(f"b{blocks}:")
        if _Function.share in self.actions:
            self.lines.append("store ptr %saved, ptr @shared")
        self.lines += [f"ret i32 {self.value('load i32, ptr %sum')}", "}"]

    def begin(self):
        for name in (*_SCALARS, "%fuel"):
            first = self.chance.choice(["3", "3", "%n"]) if name != "%fuel" else "3"
            self.lines += [f"{name} = alloca i32", f"store i32 {first}, ptr {name}"]
        self.lines += [
            "%slot = alloca ptr",
            f"store ptr {self.chance.choice(['%p', '@g1'])}, ptr %slot",
        ]
        for name in sorted({*_OWN} & {*self.pointers}):
            made = "call ptr @malloc(i64 16)" if name == "%heap" else "alloca [16 x i8]"
            self.lines += [f"{name} = {made}", f"store i128 {self.count + 77}, ptr {name}, align 1"]
        self.lines += ["%saved = load ptr, ptr @shared", "br label %b0"]

    def branch(self, block, blocks):
        ahead, other = self.chance.randint(block + 1, blocks), self.chance.randint(0, blocks)
        if blocks == 1:
            self.lines.append("br label %b1")
            return
        if other > block:
            condition = self.value(f"trunc i32 {self.number()} to i1")
        else:
            fuel = self.value(f"sub i32 {self.value('load i32, ptr %fuel')}, 1")
            self.lines.append(f"store i32 {fuel}, ptr %fuel")
            condition = self.value(f"icmp sgt i32 {fuel}, 0")
        self.lines.append(f"br i1 {condition}, label %b{other}, label %b{ahead}")

    def value(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def number(self):
        return self.value(f"load i32, ptr {self.chance.choice(_SCALARS)}")

    def pointer(self):
        first, second = self.chance.choices(self.pointers, k=2)
        roll = self.chance.randrange(12)
        if roll == 0:
            condition = self.value(f"trunc i32 {self.number()} to i1")
            return self.value(f"select i1 {condition}, ptr {first}, ptr {second}")
        return self.value(f"load ptr, ptr {('%slot', '@shared')[roll - 1]}") if roll < 3 else first

    def place(self):
        """Room for 8 bytes."""
        offset = self.chance.choice([0, 0, 0, 2, 4, 8, None])
        if offset is None:
            offset = self.value(f"and i32 {self.number()}, 7")
        return self.value(f"getelementptr i8, ptr {self.pointer()}, i32 {offset}")

    def gather(self, number):
        scaled = self.value(f"mul i32 {self.value('load i32, ptr %sum')}, 31")
        self.lines.append(f"store i32 {self.value(f'add i32 {scaled}, {number}')}, ptr %sum")

    def load(self):
        self.gather(self.value(f"load i32, ptr {self.place()}, align 1"))

    def store(self):
        type = self.chance.choice(["i8", "i32", "i32", "i64"])
        number = self.number() if type == "i32" else self.chance.randrange(100)
        self.lines.append(f"store {type} {number}, ptr {self.place()}, align 1")

    def copy(self):
        number = self.value(f"load i32, ptr {self.place()}, align 1")
        target = self.chance.choice([self.place(), *_SCALARS[:2]])
        self.lines.append(f"store i32 {number}, ptr {target}, align 1")

    def move(self):
        length, target = self.chance.randint(1, 8), self.place()
        name, source = self.chance.choice(
            [("memset.p0.i64", "i8 9"), ("memmove.p0.p0.i64", f"ptr {self.place()}")]
        )
        self.lines.append(f"call void @llvm.{name}(ptr {target}, {source}, i64 {length}, i1 false)")

    def point(self):
        self.lines.append(f"store ptr {self.chance.choice(self.pointers)}, ptr %slot")

    def share(self):
        self.lines.append(f"store ptr {self.chance.choice(self.pointers)}, ptr @shared")

    def call(self):
        if self.callees:
            callee = self.chance.choice(self.callees).signature
            result = self.value(
                "call i32 " + callee.format(self.pointer(), self.pointer(), self.number())
            )
            if self.chance.random() < 0.7:
                self.gather(result)


_ACTIONS = (
    *[_Function.store, _Function.call] * 3,
    *(_Function.load, _Function.copy, _Function.move, _Function.point, _Function.share),
)


def random_program(seed, groups):
    """Each group is a few functions that call each other, and `main` prints what they give."""
    chance, lines, main = random.Random(seed), [_HEAD], ["define i32 @main() {"]
    for group in range(groups):
        functions = []
        for index in range(4):
            functions.append(_Function(chance, f"f{group}.{index}", functions.copy()))
            lines += functions[-1].lines
        pointers = chance.choices(["@g0", "@g1"], k=2)
        main.append(f"%r{group} = call i32 {functions[-1].signature.format(*pointers, group)}")
        main.append(f"call i32 (ptr, ...) @printf(ptr @format, i32 %r{group})")
    return "\n".join([*lines, *main, "ret i32 0 }"])
