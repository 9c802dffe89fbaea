"""The builder: every instruction, judged by LLVM, and every refusal."""

import pytest

import bcio
from bcio import Builder, FunctionType, IRError, StructType, TargetError, VectorType
from bcio.ir.instructions import BINARY_OPERATIONS, CASTS
from bcio.records.generated.instructions import INSTRUCTIONS
from tests.support import llvm, llvm_dis, without_header

JUDGES = [7, 14, 19, 22]


def start(module, name, result, *parameters):
    function = module.add_function(name, FunctionType.get(result, parameters))
    return Builder(function.add_block("entry")), *function.arguments


def build_arithmetic(module):
    c = module.context
    b, n, x, p = start(module, "arithmetic", c.i32, c.i32, c.double, module.pointer_to(c.i8))
    for opcode in sorted(BINARY_OPERATIONS):
        method = getattr(b, opcode + "_" * (opcode in ("and", "or")))
        assert method(x if opcode.startswith("f") else n, 2).opcode == opcode
    b.add(1, n, "wrapless", flags="nuw nsw")
    b.fmul(x, 0.5, flags="fast")
    b.fneg(x)
    casts = {
        "trunc": (n, c.i8), "zext": (n, c.i64), "sext": (n, c.i64), "fptrunc": (x, c.float),
        "fpext": (x, c.fp128), "fptoui": (x, c.i32), "fptosi": (x, c.i32), "uitofp": (n, c.float),
        "sitofp": (n, c.float), "ptrtoint": (p, c.i64), "inttoptr": (n, p.type),
        "bitcast": (n, c.float), "addrspacecast": (p, module.pointer_to(c.i8, 1)),
        "ptrtoaddr": (p, c.i64),
    }  # fmt: skip
    assert set(casts) == CASTS
    for opcode, (value, type) in casts.items():
        if opcode != "ptrtoaddr" or module.release.major >= 22:
            assert getattr(b, opcode)(value, type).opcode == opcode
    vector = b.insertelement(VectorType.get(c.i32, 2)([1, 2]), n, 0)
    wide = b.shufflevector(vector, b.add(vector, 1), [3, None, 0, 1])
    b.select(b.icmp("slt", wide, 0), wide, 0)
    pair = b.insertvalue(StructType.get(c, [c.i32, c.double])([1, 2]), x, 1)
    b.fcmp("olt", b.extractvalue(pair, 1), 1)
    if module.release.major >= 10:
        b.freeze(n)
    b.ret(b.select(b.icmp("eq", p, None), b.extractelement(wide, n), -1))


def build_memory(module):
    c = module.context
    b, arguments = start(module, "memory", c.void, module.pointer_to(c.i8))
    point = StructType.create(c, "point", [c.i32, bcio.ArrayType.get(c.double, 2)])
    slot = b.alloca(point, name="slot")
    b.alloca(c.i8, b.va_arg(arguments, c.i32), alignment=16)
    field = b.getelementptr(slot, [0, 0], flags="inbounds")
    b.store(1.5, b.getelementptr(slot, [0, 1, b.load(field)]), volatile=True)
    b.store(3, field, ordering="release")
    b.load(field, ordering="acquire", sync_scope="singlethread")
    b.cmpxchg(field, 3, 4, ordering="acq_rel", weak=True)
    b.atomicrmw("umax", field, 9, ordering="monotonic")
    b.fence()
    b.ret()


def build_control_flow(module):
    c = module.context
    b, n = start(module, "control", c.i32, c.i32)
    loop, pick, jump, done, never = map(
        b.function.add_block, ["loop", "pick", "jump", "done", "never"]
    )
    entry = b.block
    b.br(loop)
    b.position_at_end(loop)
    count = b.phi(c.i32, [(0, entry)], "count")
    count.add_incoming(b.add(count, 1), loop)
    b.cond_br(b.icmp("ult", count, n), loop, pick)
    b.position_at_end(pick)
    b.switch(n, never, {1: jump}).add_case(2, done)
    b.position_at_end(jump)
    b.indirectbr(bcio.BlockAddress.get(done), [done])
    b.position_at_end(never)
    b.unreachable()
    b.position_at_end(done)
    printf = FunctionType.get(c.i32, [module.pointer_to(c.i8)], is_vararg=True)
    printf = module.get_or_insert_function("printf", printf)
    b.ret(b.call(printf, [b.string("%d\n"), count], tail="tail"))


def build_exceptions(module):
    c = module.context
    work = module.add_function("work", FunctionType.get(c.void))
    work.calling_convention = "fastcc"
    personality = FunctionType.get(c.i32, is_vararg=True)
    (b,) = start(module, "itanium", c.void)
    b.function.personality = module.add_function("__gxx_personality_v0", personality)
    done, pad = map(b.function.add_block, ["done", "pad"])
    assert b.invoke(work, [], done, pad).calling_convention == "fastcc"
    Builder(done).ret()
    b.position_at_end(pad)
    bytes_ = module.pointer_to(c.i8)
    b.resume(b.landingpad(StructType.get(c, [bytes_, c.i32]), [bytes_(None)], cleanup=True))
    if not module.release.has_operand_bundles:
        return
    (b,) = start(module, "windows", c.void)
    b.function.personality = module.add_function("__CxxFrameHandler3", personality)
    done, dispatch, handler, cleanup = (b.function.add_block() for _ in range(4))
    b.invoke(work, [], done, dispatch)
    Builder(done).ret()
    switch = Builder(dispatch).catchswitch(None, [handler], cleanup)
    b.position_at_end(handler)
    caught = b.catchpad(switch, [bytes_(None), c.i32(64), bytes_(None)])
    b.call(work, bundles=[bcio.OperandBundle("funclet", (caught,))])
    b.catchret(caught, done)
    b.position_at_end(cleanup)
    b.cleanupret(b.cleanuppad())


def build_asm_goto(module):
    c = module.context
    (b,) = start(module, "asm_goto", c.void)
    after, away = b.function.add_block(), b.function.add_block()
    # Before LLVM 15 the address of each indirect block is an argument too.
    addresses = [] if module.release.major >= 15 else [bcio.BlockAddress.get(away)]
    signature = FunctionType.get(c.void, [address.type for address in addresses])
    asm = bcio.InlineAsm.get(
        module.pointer_to(signature), signature, "", "X" if addresses else "!i"
    )
    b.callbr(asm, addresses, after, [away])
    Builder(after).ret()
    Builder(away).ret()


def build_debug_info(module):
    c, node = module.context, bcio.DINode.get
    file = node(c, "DIFile", filename="a.c", directory="/src")
    unit = node(c, "DICompileUnit", True, language="DW_LANG_C99", file=file, emissionKind=1)
    signature = node(c, "DISubroutineType", types=[None])
    flag = {"spFlags": "DISPFlagDefinition"} if module.release.major >= 8 else {"isDefinition": 1}
    scope = node(c, "DISubprogram", True, name="f", file=file, type=signature, unit=unit, **flag)
    integer = node(c, "DIBasicType", name="int", size=32, encoding="DW_ATE_signed")
    variable = node(c, "DILocalVariable", name="n", scope=scope, type=integer)
    module.named_metadata["llvm.dbg.cu"] = [unit]
    module.set_flag("Debug Info Version", 3, "warning")
    b, n = start(module, "described", c.void, c.i32)
    b.function.set_metadata("dbg", scope)
    assert b.call(b.function, [n]).location.line == 0
    b.location = bcio.DILocation.at(3, 1, scope)
    b.debug_value(n, variable)
    b.debug_declare(b.alloca(c.i32), variable.replace(name="m"))
    b.ret()


def everything(release, **options):
    module = bcio.Module("built", release, **options)
    builders = [build_arithmetic, build_memory, build_control_flow, build_exceptions]
    builders += [build_asm_goto] if module.release.major >= 9 else []
    builders += [build_debug_info] if module.release.major >= 4 else []
    for build in builders:
        build(module)
    return module


def test_every_instruction_can_be_built():
    built = {each.opcode for f in everything(22).functions for each in f.instructions}
    assert built == set(INSTRUCTIONS)


@pytest.mark.parametrize("release", JUDGES)
def test_llvm_accepts_what_is_built_and_prints_it_alike(release):
    module = everything(release)
    data = module.to_bytes()
    llvm("opt", release, "-disable-output", stdin=data)

    def code(text):
        # LLVM gives intrinsics their attributes as it loads them.
        noise = ("; Function Attrs", "attributes #", "declare void @llvm.dbg")
        return [each for each in text.splitlines()[1:] if each and not each.startswith(noise)]

    assert code(llvm_dis(data, release)) == code(str(module))


@pytest.mark.parametrize("release", bcio.RELEASES, ids=str)
def test_a_module_from_nothing_is_valid_and_survives_writing(release):
    module = everything(release)
    bcio.verify(module, strict=True)
    again = bcio.load(module.to_bytes())
    assert again.release is release
    assert without_header(str(again)) == without_header(str(module))


@pytest.mark.parametrize(("release", "is_opaque"), [(14, True), (16, False)])
def test_the_other_form_of_pointer(release, is_opaque):
    text = str(bcio.load(everything(release, opaque_pointers=is_opaque).to_bytes()))
    assert ("ptr %slot" in text, "%point* %slot" in text) == (is_opaque, not is_opaque)


def test_types_alignments_and_orderings_that_are_left_out():
    module = bcio.Module()
    build_memory(module)
    text = str(module)
    assert "store volatile double 1.500000e+00, ptr %5, align 8" in text
    assert "cmpxchg weak ptr %3, i32 3, i32 4 acq_rel acquire, align 4" in text
    assert "%slot = alloca %point, align 8" in text


class Bench:
    """A function to try things in, with an argument of each kind."""

    def __init__(self, release=22):
        self.module = module = bcio.Module("", release)
        self.c = c = module.context
        kinds = (c.i32, c.i64, c.double, module.pointer_to(c.i32), VectorType.get(c.i32, 2))
        self.b, self.n, self.wide, self.x, self.p, self.v = start(module, "f", c.i32, *kinds)
        self.f = self.b.function
        self.next = self.f.add_block("next")
        self.other, self.theirs = start(module, "g", c.void, c.i32)


REFUSALS = [
    (lambda t: t.b.add(t.n, t.wide), "must have type i32, but <Argument i64 %1> has type i64"),
    (lambda t: t.b.add(1, 2), r"no plain type: write `context.i32\(1\)`"),
    (lambda t: t.b.add(t.n, 1.5), "1.5 cannot be a constant of type i32"),
    (lambda t: t.b.add(t.n, 1 << 32), "4294967296 does not fit in i32"),
    (lambda t: t.b.add(t.x, 1), "`add` takes integers, not double"),
    (lambda t: t.b.fadd(t.n, 1), "`fadd` takes floating-point numbers"),
    (lambda t: t.b.add(t.n, 1, flags="exact"), "cannot have the flag `exact`"),
    (lambda t: t.b.add(t.n, 1, flags="fast"), "cannot have the flag `fast`"),
    (lambda t: t.b.add(t.n, 1, "a\0b"), "no NUL"),
    (lambda t: t.b.add(t.n, t.theirs), "belongs to <Function @g>, not to <Function @f>"),
    (lambda t: t.b.add(t.n, bcio.Context().i32(1)), "belongs to another context"),
    (lambda t: t.b.binary("plus", t.n, 1), "no binary operation `plus`"),
    (lambda t: t.b.icmp("lt", t.n, 1), "choose from eq, ne"),
    (lambda t: t.b.select(t.n, t.n, 1), "condition of `select` must have type i1"),
    (lambda t: t.b.select(True, t.n, 1, flags="nnan"), "cannot have fast-math flags"),
    (lambda t: t.b.zext(t.wide, t.c.i32), "the result must be wider"),
    (lambda t: t.b.sext(t.v, t.c.i64), "number of elements would change"),
    (lambda t: t.b.bitcast(t.n, t.c.double), "the sizes differ"),
    (lambda t: t.b.bitcast(t.p, t.c.i64), "use `ptrtoint`"),
    (lambda t: t.b.addrspacecast(t.p, t.p.type), "address space must change"),
    (lambda t: t.b.shufflevector(t.v, t.v, [4]), "have no lane i32 4"),
    (lambda t: t.b.extractelement(t.n, 0), "a vector is needed"),
    (lambda t: t.b.extractvalue(t.v, 0), "has no element 0"),
    (lambda t: t.b.load(t.p), "needs a type"),
    (lambda t: t.b.load(t.n, t.c.i32), "needs a pointer"),
    (lambda t: t.b.load(t.p, t.c.void), "void has no size"),
    (lambda t: t.b.load(t.p, t.c.i32, alignment=3), "power of two"),
    (lambda t: t.b.load(t.p, t.c.i32, ordering="release"), "cannot have the ordering"),
    (lambda t: t.b.load(t.p, t.c.i1, ordering="acquire"), "cannot be atomic"),
    (lambda t: t.b.store(1, t.p), "needs a type"),
    (lambda t: t.b.atomicrmw("fadd", t.p, t.n), "`atomicrmw fadd` cannot work on i32"),
    (lambda t: t.b.cmpxchg(t.p, t.n, 1, failure_ordering="release"), "a failing cmpxchg"),
    (lambda t: t.b.alloca(StructType.create(t.c, "hidden")), "%hidden has no size"),
    (lambda t: t.b.alloca(bcio.PointerType.to(t.c.i8)), "has opaque pointers"),
    (lambda t: t.b.getelementptr(t.p, [0, 0], t.c.i32), "cannot index into i32"),
    (lambda t: t.b.getelementptr(t.p, [0, t.n], StructType.get(t.c, [t.c.i8])), "a constant"),
    (lambda t: t.b.getelementptr(t.p, [t.x], t.c.i8), "must be an integer"),
    (lambda t: t.b.call(t.other.function), "takes 1 argument, not 0"),
    (lambda t: t.b.call(t.other.function, [t.x]), "argument 0 of @g must have type i32"),
    (lambda t: t.b.call(t.other.function, [1], "result"), "no result to name"),
    (lambda t: t.b.call(t.other.function, [1], tail="yes"), "`tail` is"),
    (lambda t: t.b.call(t.p), "needs a type"),
    (lambda t: t.b.ret(), "must return a value of type i32"),
    (lambda t: t.other.ret(1), "returns nothing"),
    (lambda t: t.b.br(t.f.entry_block), "entry block"),
    (lambda t: t.b.br(t.other.block), "is not in <Function @f>"),
    (lambda t: t.b.switch(t.n, t.next, [(1, t.next), (1, t.next)]), "the case i32 1 twice"),
    (lambda t: t.b.switch(t.n, t.next, [(t.n, t.next)]), "must be a number"),
    (lambda t: t.b.landingpad(t.c.i32), "needs a clause"),
    (lambda t: t.b.catchret(t.n, t.next), "a `catchpad` is needed"),
    (lambda t: t.b.debug_value(t.n, bcio.DIExpression.of(t.c)), "have a `location`"),
]


@pytest.mark.parametrize(("attempt", "message"), REFUSALS, ids=[row[1] for row in REFUSALS])
def test_a_refusal_says_why_and_inserts_nothing(attempt, message):
    bench = Bench()
    before = str(bench.module)
    with pytest.raises(IRError, match=message):
        attempt(bench)
    assert str(bench.module) == before
    assert not bench.n.is_used


def test_typed_pointers_are_held_to_their_pointee():
    t = Bench(14)
    assert t.b.load(t.p).type is t.c.i32
    with pytest.raises(
        IRError, match=r"`store` of double cannot go through a pointer of type i32\*"
    ):
        t.b.store(t.x, t.p)
    with pytest.raises(IRError, match="has typed pointers, so it cannot hold ptr"):
        t.b.inttoptr(t.n, t.c.ptr)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda t: t.b.freeze(t.n),
        lambda t: t.b.or_(t.n, 1, flags="disjoint"),
        lambda t: t.b.atomicrmw("uinc_wrap", t.p, 1),
    ],
)
def test_what_the_release_lacks_is_refused(attempt):
    with pytest.raises(TargetError, match="LLVM 7 has no"):
        attempt(Bench(7))


def test_instructions_keep_to_their_place_in_a_block():
    t = Bench()
    t.b.br(t.next)
    with pytest.raises(IRError, match="which ends in"):
        t.b.add(t.n, 1)
    t.b.position_at_end(t.next)
    phi = t.b.phi(t.c.i32, [(t.n, t.f.entry_block)])
    t.b.ret(phi)
    with pytest.raises(IRError, match="must lead its block"):
        Builder(phi).add(t.n, 1)
    t.b.position_at_start(t.next)
    first, second = t.b.add(phi, 1), t.b.add(phi, 2)
    assert t.next.instructions[:3] == [phi, first, second]
    with pytest.raises(IRError, match="must lead its block"):
        t.b.phi(t.c.i32)


def test_the_builder_follows_its_instruction():
    t = Bench()
    end = t.b.ret(0)
    builder = Builder(end)
    tail = end.block.split(end)
    assert builder.add(t.n, 1).block is tail
    end.erase()
    with pytest.raises(IRError, match="in no block now"):
        builder.add(t.n, 1)


def test_casts_that_may_be_nothing():
    t = Bench(14)
    bytes_ = t.module.pointer_to(t.c.i8)
    assert t.b.int_cast(t.n, t.c.i32) is t.n and t.b.pointer_cast(t.p, t.p.type) is t.p
    made = [t.b.int_cast(t.n, t.c.i8), t.b.int_cast(t.n, t.c.i64, signed=True)]
    made += [t.b.pointer_cast(t.p, bytes_), t.b.pointer_cast(t.p, t.module.pointer_to(t.c.i8, 3))]
    assert [each.opcode for each in made] == ["trunc", "sext", "bitcast", "addrspacecast"]
    assert isinstance(t.b.pointer_cast(t.f, bytes_), bcio.ConstantExpr)


def test_the_location_comes_from_the_position_and_stays_in_its_function():
    module = everything(22)
    end = module.get_function("described").entry_block.terminator
    builder = Builder(end)
    assert builder.fence().location is end.location
    builder.position_at_start(module.get_function("memory").entry_block)
    assert builder.fence().location is None


def test_new_debug_records_keep_their_order_among_new_instructions():
    module = everything(22)
    slot, end = module.get_function("described").instructions[-2:]
    (declared,) = end.debug_records
    builder = Builder(end)
    builder.position_after(slot)
    builder.debug_value(module.context.i32(5), declared.variable)
    fence = builder.fence()
    assert [record.values for record in fence.debug_records] == [[module.context.i32(5)]]
    assert end.debug_records == (declared,)
