"""What only an edit from Python can get wrong, as the parser and the reader would refuse it."""

from contextlib import nullcontext

import pytest

import bcio
from bcio.analysis.verifier import VerificationError, verify
from bcio.ir.attributes import Attribute
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantAggregate, ConstantExpr, ConstantInt, InlineAsm
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.globals import Comdat
from bcio.ir.instructions import Instruction, MemoryAccess
from bcio.ir.metadata import MDTuple, ValueAsMetadata
from bcio.ir.types import FunctionType, PointerType, StructType, VectorType
from bcio.ir.values import Value
from tests.support import parse

TEXT = """
@variable = global i32 0
@pointer = global ptr null
@alias = alias i32, ptr @variable
declare i32 @callee(i32)

define i32 @other(i32 %theirs) {
elsewhere:
  %foreign = add i32 %theirs, 1
  ret i32 %foreign
}

define i32 @f(i32 %n, float %x, ptr %p, <2 x i32> %v, { i32, i8 } %s) {
entry:
  %sum = add i32 %n, 1
  %real = fadd float %x, %x
  %wide = zext i32 %n to i64
  %bits = bitcast float %x to i32
  %far = addrspacecast ptr %p to ptr addrspace(1)
  %less = icmp slt i32 %n, %sum
  %pick = select i1 %less, i32 %n, i32 %sum
  %lane = extractelement <2 x i32> %v, i32 0
  %put = insertelement <2 x i32> %v, i32 %n, i32 0
  %mix = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 3>
  %member = insertvalue { i32, i8 } %s, i32 %n, 0
  %field = getelementptr { i32, i8 }, ptr %p, i32 0, i32 1
  %slot = alloca i32
  %read = load i32, ptr %slot
  %swap = cmpxchg ptr %p, i32 0, i32 1 acquire monotonic
  %update = atomicrmw add ptr %p, i32 1 monotonic
  %result = call i32 @callee(i32 %n)
  br i1 %less, label %choose, label %exit
choose:
  switch i32 %n, label %exit [ i32 1, label %stop
                               i32 2, label %stop ]
stop:
  unreachable
exit:
  %merged = phi i32 [ 0, %entry ], [ 1, %choose ]
  ret i32 %merged
}
"""


class Names:
    """The module's values as attributes, by their names in the text."""

    def __init__(self):
        self.module = parse(TEXT, 22)
        self.context = self.module.context

    def __getattr__(self, name):
        local = self.module.get_function("f").get_value(name)
        foreign = self.module.get_function("other").get_value(name)
        found = [each for each in (local, foreign, self.module.get_value(name)) if each is not None]
        return found[0] if found else getattr(self.context, name)

    def number(self, value, type=None):
        return ConstantInt.get(type or self.context.i32, value)

    def stranger(self):
        module = bcio.Module("stranger", context=self.context)
        return module.add_global("stranger", self.context.i32)


def force(user, index, value):
    """`set_operand` without its checks, as an instruction's constructor would take the value."""
    operands = list(user.operands)
    operands[index] = value
    user._set_operands(operands)


def add(names, instruction):
    instruction.insert_before(names.entry.terminator)


def expression(names, opcode, type, *operands, **more):
    names.pointer._set_operands([ConstantExpr.get(opcode, type, operands, **more)])


def annotate(names, value):
    names.module.named_metadata["ours"] = [MDTuple.get(names.context, [value])]


def erased_global(names):
    variable = names.module.add_global("gone", names.i32)
    variable.erase()
    return variable


def endless_struct(names):
    type = StructType.create(names.context, "endless")
    type.set_body([type])
    return type


def unaligned_atomic_load(names):
    load = MemoryAccess("load", names.i32, (names.p,))
    load.ordering = "acquire"
    return load


def assembly(names, type):
    return InlineAsm.get(names.ptr, type, "", "")


def record(names, kind, value):
    empty = MDTuple.get(names.context)
    operands = (ValueAsMetadata.get(value), empty, empty)
    return (DebugRecord(kind, operands, DILocation.at(1, 1, empty)),)


EDITS = {
    # Structure
    "does not end in a terminator": lambda m: m.stop.terminator.erase(),
    "block %empty: the block does not end": lambda m: m.f.add_block("empty"),
    "must be the last in its block": lambda m: add(m, Instruction("unreachable", m.void, ())),
    "there is no instruction 'jump'": lambda m: add(m, Instruction("jump", m.void, ())),
    "must be made as MemoryAccess": lambda m: add(m, Instruction("load", m.i32, (m.p,))),
    "`add` cannot have 1 operands": lambda m: add(m, Instruction("add", m.i32, (m.n,))),
    # Private fields are set where the public ones would refuse.
    "no result cannot have a name": lambda m: setattr(m.stop.terminator, "_name", "named"),
    # Operands from elsewhere
    "erased or detached": lambda m: m.sum.detach(),
    "an instruction of @other": lambda m: force(m.sum, 0, m.foreign),
    "an argument of @other": lambda m: force(m.sum, 0, m.theirs),
    "a block of @other": lambda m: force(m.entry.terminator, 1, m.elsewhere),
    "instruction with no result": lambda m: force(m.result, 0, m.entry.terminator),
    "@stranger belongs to another module": lambda m: force(m.read, 0, m.stranger()),
    "@gone has been erased": lambda m: force(m.read, 0, erased_global(m)),
    "belongs to another context": lambda m: force(m.sum, 1, ConstantInt.get(bcio.Context().i32, 1)),
    "does not dominate": lambda m: m.sum.insert_after(m.less),
    "has opaque pointers": lambda m: setattr(m.slot, "_type", PointerType.to(m.i32)),
    "a block that has been erased": lambda m: force(m.entry.terminator, 1, BasicBlock(m.context)),
    "a value that nothing defines": lambda m: force(m.sum, 0, Value(m.i32)),
    "the attributes belong to another": lambda m: setattr(
        m.f, "attributes", bcio.Context().empty_attribute_list
    ),
    # Flags and keywords
    "`add` cannot have the flag 'exact'": lambda m: setattr(m.sum, "flags", frozenset(["exact"])),
    "cannot have fast-math flags": lambda m: setattr(m.pick, "flags", frozenset(["nnan"])),
    "has no predicate 'olt'": lambda m: setattr(m.less, "predicate", "olt"),
    "alignment 3 is not a power": lambda m: setattr(m.read, "alignment", 3),
    "that LLVM allows": lambda m: setattr(m.slot, "alignment", 1 << 33),
    "cannot have the ordering 'release'": lambda m: setattr(m.read, "ordering", "release"),
    "only an atomic access": lambda m: setattr(m.read, "sync_scope", "agent"),
    "cannot fail with the ordering": lambda m: setattr(m.swap, "failure_ordering", "release"),
    "has no operation 'mul'": lambda m: setattr(m.update, "operation", "mul"),
    "`atomicrmw fadd` cannot work on i32": lambda m: setattr(m.update, "operation", "fadd"),
    "cannot have the ordering ''": lambda m: add(m, MemoryAccess("fence", m.void, ())),
    "cannot be marked 'always'": lambda m: setattr(m.result, "tail", "always"),
    "no calling convention": lambda m: setattr(m.result, "calling_convention", "quick"),
    # Types
    "should have type i32, not i64": lambda m: setattr(m.sum, "_type", m.i64),
    "`fadd` takes floating-point": lambda m: setattr(m.sum, "_opcode", "fadd"),
    "`add` takes integers": lambda m: setattr(m.real, "_opcode", "add"),
    "cannot `zext` from i32 to i8": lambda m: setattr(m.wide, "_type", m.i8),
    "cannot `bitcast` from float": lambda m: setattr(m.bits, "_type", m.i64),
    "the address space must change": lambda m: setattr(m.far, "_type", m.ptr),
    "use `addrspacecast`": lambda m: setattr(m.far, "_opcode", "bitcast"),
    "the operands must have the same": lambda m: force(m.less, 1, m.x),
    "should have type i1, not i8": lambda m: setattr(m.less, "_type", m.i8),
    "the choices must have the same": lambda m: force(m.pick, 1, m.x),
    "i32 cannot choose between": lambda m: force(m.pick, 0, m.n),
    "a vector is needed, not i32": lambda m: force(m.lane, 0, m.n),
    "`extractelement` must be an integer": lambda m: force(m.lane, 1, m.x),
    "the elements and the new one must": lambda m: force(m.put, 1, m.x),
    "the vectors must have the same": lambda m: force(m.mix, 1, m.n),
    "a mask is a constant vector": lambda m: force(m.mix, 2, m.n),
    "keep below 4": lambda m: force(
        m.mix, 2, ConstantAggregate.get(VectorType.get(m.i32, 2), [m.number(0), m.number(4)])
    ),
    "the member and its new value must": lambda m: force(m.member, 1, m.x),
    "has no element 2": lambda m: setattr(m.member, "indices", (2,)),
    "must be a constant": lambda m: force(m.field, 2, m.n),
    "must be an i32, not i64": lambda m: force(m.field, 2, m.number(1, m.i64)),
    "`getelementptr` takes integers": lambda m: force(m.field, 1, m.x),
    "cannot allocate %endless": lambda m: setattr(m.slot, "allocated_type", endless_struct(m)),
    "number of elements must be an integer": lambda m: force(m.slot, 0, m.x),
    "cannot reach i32 through i32": lambda m: force(m.read, 0, m.n),
    "cannot move label": lambda m: setattr(m.read, "_type", m.label),
    "the expected and the new value must": lambda m: force(m.swap, 2, m.x),
    "should point to i32": lambda m: setattr(m.slot, "_type", m.i64),
    "`va_arg` cannot have type void": lambda m: add(m, Instruction("va_arg", m.void, (m.p,))),
    "an address has 64 bits": lambda m: add(m, Instruction("ptrtoaddr", m.i32, (m.p,))),
    "must state its alignment": lambda m: add(m, unaligned_atomic_load(m)),
    # Control flow and calls
    "returns i32, not float": lambda m: force(m.exit.terminator, 0, m.x),
    "the condition must be an i1": lambda m: force(m.entry.terminator, 0, m.n),
    "not a block to branch to": lambda m: force(m.entry.terminator, 1, m.n),
    "two cases for 1": lambda m: force(m.choose.terminator, 4, m.number(1)),
    "is not a constant i32": lambda m: force(m.choose.terminator, 4, m.n),
    "the result and each operand must": lambda m: force(m.merged, 0, m.x),
    "lacks an entry": lambda m: m.merged.remove_incoming(m.choose),
    "argument 0 should have type i32": lambda m: force(m.result, 0, m.x),
    "called with 0 arguments": lambda m: add(m, Call.create(m.callee.function_type, m.callee)),
    "cannot call i32": lambda m: force(m.result, -1, m.n),
    "`invoke` cannot have 0 successors": lambda m: m.f.add_block().append(
        Call.create(FunctionType.get(m.void), m.p, opcode="invoke")
    ),
    "cannot switch on float": lambda m: force(m.choose.terminator, 0, m.x),
    "the last case has no block": lambda m: m.choose.terminator._set_operands(
        m.choose.terminator.operands[:-1]
    ),
    "or a condition and two blocks": lambda m: m.entry.terminator._set_operands([m.less, m.exit]),
    "the address must be a pointer": lambda m: m.f.add_block().append(
        Instruction("indirectbr", m.void, (m.n,))
    ),
    "one block for each value": lambda m: m.merged._set_operands([m.n]),
    "a clause must be a constant": lambda m: add(m, Instruction("landingpad", m.i32, (m.p,))),
    "the call has no callee": lambda m: m.result._set_operands([m.n]),
    "can only call inline assembly": lambda m: setattr(m.result, "_opcode", "callbr"),
    "the assembly has type void ()": lambda m: force(
        m.result, -1, assembly(m, FunctionType.get(m.void))
    ),
    "do not describe i32 (i32)": lambda m: force(m.result, -1, assembly(m, m.callee.function_type)),
    "inline assembly can only be called": lambda m: force(
        m.read, 0, assembly(m, m.callee.function_type)
    ),
    # Attributes
    "`nounwind` does not apply to a parameter": lambda m: setattr(
        m.f, "attributes", m.f.attributes.add_parameter(0, "nounwind")
    ),
    "attributes for a parameter 3": lambda m: setattr(
        m.result, "attributes", m.result.attributes.add_parameter(3, "noundef")
    ),
    "cannot have the mask 0": lambda m: setattr(
        m.f, "attributes", m.f.attributes.add_parameter(1, Attribute.get(m.context, "nofpclass", 0))
    ),
    "`builtin` applies only to a call": lambda m: setattr(
        m.f, "attributes", m.f.attributes.add_function("builtin")
    ),
    # Globals and constants
    "there is no linkage 'static'": lambda m: setattr(m.variable, "linkage", "static"),
    "declaration cannot have `internal`": lambda m: setattr(m.callee, "linkage", "internal"),
    "definition cannot have `extern_weak`": lambda m: setattr(m.f, "linkage", "extern_weak"),
    "function cannot have `common`": lambda m: setattr(m.f, "linkage", "common"),
    "alias cannot have `common`": lambda m: setattr(m.alias, "linkage", "common"),
    "must name a global": lambda m: setattr(m.alias, "aliasee", None),
    "has no resolver": lambda m: m.module.add_ifunc("i", m.callee.function_type, None),
    "not one of this module's": lambda m: setattr(m.variable, "comdat", Comdat("loose")),
    "initializer has type i32, not i8": lambda m: setattr(m.variable, "value_type", m.i8),
    "arguments do not have the types": lambda m: setattr(m.theirs, "_type", m.i8),
    "cannot `inttoptr` from ptr": lambda m: expression(m, "inttoptr", m.ptr, m.variable),
    "no constant expression 'load'": lambda m: expression(m, "load", m.ptr, m.variable),
    "`inttoptr` cannot have 0 operands": lambda m: expression(m, "inttoptr", m.ptr),
    "has no source type": lambda m: expression(m, "getelementptr", m.ptr, m.variable),
    "`no_cfi` takes a global": lambda m: expression(m, "no_cfi", m.ptr, Constant.null(m.ptr)),
    "cannot be `hidden`": lambda m: (
        setattr(m.f, "linkage", "private"),
        setattr(m.f, "visibility", "hidden"),
    ),
    "no sanitizer flag": lambda m: setattr(m.variable, "sanitizer_flags", frozenset(["all"])),
    "i32 is not a pointer to": lambda m: setattr(m.callee, "_type", m.i32),
    "the alias has type": lambda m: m.alias._set_operands(
        [m.module.add_global("", m.i32, m.number(0), 1)]
    ),
    "a splat of ptr": lambda m: expression(m, "splat", m.ptr, m.variable),
    "`ptrauth` takes a pointer": lambda m: expression(m, "ptrauth", m.ptr, *[m.variable] * 5),
    "`bitcast` cannot have the flag": lambda m: expression(
        m, "bitcast", m.ptr, m.variable, flags=frozenset(["nuw"])
    ),
    # Metadata
    "the node belongs to another context": lambda m: m.module.named_metadata.update(
        ours=[MDTuple.get(bcio.Context())]
    ),
    "local to a function": lambda m: (
        annotate(m, m.number(7)),
        ValueAsMetadata.get(m.number(7))._bind(m.n),
    ),
    "@stranger of another module": lambda m: annotate(m, m.stranger()),
    "%theirs, which is not in this function": lambda m: setattr(
        m.sum, "debug_records", record(m, "value", m.theirs)
    ),
    "no debug record 'guess'": lambda m: setattr(m.sum, "debug_records", record(m, "guess", m.n)),
    "before a phi": lambda m: setattr(m.merged, "debug_records", record(m, "value", m.n)),
}


def test_the_module_is_sound_before_any_edit():
    verify(Names().module, strict=True)


@pytest.mark.parametrize("message", EDITS)
@pytest.mark.filterwarnings("ignore:LLVM would drop the debug info")
def test_a_bad_edit_is_reported(message):
    names = Names()
    EDITS[message](names)
    with pytest.raises(VerificationError) as raised:
        verify(names.module)
    assert message in str(raised.value)


@pytest.mark.parametrize(("release", "is_refused"), [(22, False), (23, True)])
def test_a_subprogram_needs_a_type_from_llvm_23(release, is_refused):
    node = "distinct !DISubprogram(type: !DISubroutineType(types: null), spFlags: 0)"
    module = parse("!kept = !{!0}\n!0 = " + node, release)
    module.named_metadata["kept"][0]["type"] = None
    with pytest.raises(VerificationError, match="needs `type`") if is_refused else nullcontext():
        verify(module)


def test_an_elementwise_update_cannot_be_sequentially_consistent():
    update = "atomicrmw elementwise xchg ptr %p, <2 x i32> poison acquire"
    module = parse(f"define void @f(ptr %p) {{\n  %old = {update}\n  ret void\n}}", 23)
    verify(module)
    module.get_function("f").get_value("old").ordering = "seq_cst"
    with pytest.raises(VerificationError, match="cannot be `seq_cst`"):
        verify(module)


def test_debug_records_and_calls_do_not_mix():
    module = parse("""define void @f(i32 %a) !dbg !0 {
          #dbg_value(i32 %a, !DILocalVariable(scope: !0), !DIExpression(), !DILocation(scope: !0))
          ret void }
        !llvm.dbg.cu = !{!1}
        !llvm.module.flags = !{!2}
        !0 = distinct !DISubprogram(unit: !1, spFlags: DISPFlagDefinition)
        !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = !DIFile(filename: "a.c", directory: "")""")
    verify(module, strict=True)
    (end,) = module.get_function("f").instructions
    (record,) = end.debug_records
    arguments = [bcio.MetadataAsValue(module.context, each) for each in record.operands]
    call = bcio.Builder(end).call(bcio.declare_intrinsic(module, "llvm.dbg.value"), arguments)
    call.location = record.location
    with pytest.raises(VerificationError, match="both debug records and calls"):
        verify(module)
