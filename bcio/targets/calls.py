"""Calls: conventions, operand bundles, tail markers and `callbr`."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call, OperandBundle
from bcio.ir.constants import InlineAsm
from bcio.ir.functions import BlockAddress
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MetadataAsValue
from bcio.ir.types import FunctionType, PointerType
from bcio.records.generated import keywords
from bcio.records.generated.attributes import BY_NAME
from bcio.records.values import encode_convention
from bcio.releases.generated import spans
from bcio.targets import fates
from bcio.targets.conversion import Conversion
from bcio.targets.machines.x86_calls import place_variable_arguments

_FLAG_OUTPUTS: Final = {"x86": spans.X86_FLAG_OUTPUTS, "aarch64": spans.AARCH64_FLAG_OUTPUTS}
_ENTRY_POINTS: Final = ("spir_kernel", "amdgpu_kernel")
#: What `llvm.assume` may still say in bundles, now that not every attribute will do.
_ASSUMPTIONS: Final = (
    "align", "cold", "dereferenceable", "dereferenceable_or_null", "ignore", "nonnull", "noundef",
    "separate_storage",
)  # fmt: skip


def convert_calls(conversion: Conversion) -> None:
    for function in conversion.visit(conversion.module.functions):
        _check_convention(conversion, function.calling_convention)
        for call in function.instructions:
            if isinstance(call, Call):
                _convert_call(conversion, call)


def _convert_call(conversion: Conversion, call: Call) -> None:
    _check_convention(conversion, call.calling_convention)
    if call.calling_convention in _ENTRY_POINTS:
        what = f"calls to `{call.calling_convention}` functions"
        conversion.require(spans.CALLS_TO_ENTRY_POINTS, what)
    if call.calling_convention == "ptx_kernel":
        conversion.forbid(spans.CHECKS_CALLS_TO_PTX_KERNELS, "calls to `ptx_kernel` functions")
    if call.tail == "notail" and not conversion.target.has_notail:
        call.tail = ""
        conversion.losses.add("`notail`")
    if call.tail == "musttail" and conversion.lacks(spans.CASTS_AFTER_TAIL_CALLS):
        cast = call.next
        if cast is not None and cast.opcode == "bitcast" and cast.type is call.type:
            cast.replace_with(cast.operands[0])
    if call.bundles:
        call.bundles = [each for each in call.bundles if _keeps_bundle(conversion, call, each)]
    callee = call.callee
    if isinstance(callee, InlineAsm) and "unwind" in callee.flags:
        conversion.require(spans.UNWINDING_ASSEMBLY, "inline assembly that unwinds")
    if isinstance(callee, InlineAsm) and "{@cc" in callee.constraints:
        outputs = _FLAG_OUTPUTS.get(conversion.module.target.family, spans.ALWAYS)
        conversion.require(outputs, "condition flags as outputs of inline assembly")
    if call.function_type.is_vararg:
        place_variable_arguments(conversion, call)
    if call.opcode == "callbr":
        _convert_branching_call(conversion, call)


def _check_convention(conversion: Conversion, name: str) -> None:
    """A release would take the number of a convention that it lacks, and pass values otherwise."""
    if name == "ccc":
        return
    code = encode_convention(name)
    words = [word for word in keywords.CALLING_CONVENTION.words if word.code == code]
    if all(conversion.lacks(word) for word in words):
        for word in words:
            if word.has(conversion.source):
                conversion.require(word, f"calling convention `{word.name}`")


def _keeps_bundle(conversion: Conversion, call: Call, bundle: OperandBundle) -> bool:
    tag = bundle.tag
    if call.callee.name == "llvm.assume":
        kind = spans.SEPARATE_STORAGE_BUNDLES if tag == "separate_storage" else BY_NAME.get(tag)
        is_gone = tag not in _ASSUMPTIONS and conversion.gains(spans.FEW_ASSUME_BUNDLES)
        if is_gone or any(map(conversion.lacks, (spans.ASSUME_BUNDLES, kind or spans.ALWAYS))):
            conversion.losses.add_hint("operand bundle of `llvm.assume`")
            return False
        return True
    loss = fates.of_bundle(conversion, tag)
    if loss is not None:
        loss.count_in(conversion)
        return False
    if any(isinstance(value, MetadataAsValue) for value in bundle.inputs):
        conversion.require(spans.METADATA_IN_BUNDLES, "metadata in operand bundles")
    return True


def _convert_branching_call(conversion: Conversion, call: Call) -> None:
    conversion.require(spans.CALLBR, "`callbr`")
    assembly = call.callee
    if not isinstance(assembly, InlineAsm):
        conversion.require(spans.CALLBR_OF_INTRINSICS, "`callbr` of an intrinsic")
        return
    if len(set(call.successors)) < len(call.successors):
        conversion.require(spans.CALLBR_WITH_A_LABEL_TWICE, "`callbr` with one label twice")
    if call.type.kind != "void":
        conversion.require(spans.CALLBR_OUTPUTS, "`callbr` with outputs")
        if conversion.loses(spans.CALLBR_OUTPUTS_ON_INDIRECT_EDGES) and _is_used_off_path(call):
            what = "outputs of `callbr` on its indirect edges"
            conversion.require(spans.CALLBR_OUTPUTS_ON_INDIRECT_EDGES, what)
    if conversion.crosses(spans.LABEL_CONSTRAINTS):
        _convert_labels(conversion, call, assembly)


def _is_used_off_path(call: Call) -> bool:
    """Whether code that an indirect edge leads to, short of the call itself, uses the result."""
    reached = set(call.successors[1:])
    pending = list(reached)
    while pending:
        block = pending.pop()
        if block is not call.block:
            pending += [each for each in block.successors if each not in reached]
            reached.update(block.successors)
    homes = {user.block for user in call.users if isinstance(user, Instruction)}
    return not reached.isdisjoint(homes - {call.block})


def _convert_labels(conversion: Conversion, call: Call, assembly: InlineAsm) -> None:
    """The labels were once the last arguments too, and are now only `!i` among the constraints."""
    addresses = [BlockAddress.get(block) for block in call.successors[1:]]
    constraints = assembly.constraints.split(",")
    arguments = list(call.arguments)
    if conversion.lacks(spans.LABEL_CONSTRAINTS):
        constraints = ["X" if each.startswith("!") else each for each in constraints]
        arguments += addresses
    else:
        kept = len(arguments) - len(addresses)
        if arguments[kept:] != addresses:
            raise conversion.refusal("the labels of a `callbr` are not its last arguments")
        inputs = [at for at, each in enumerate(constraints) if not each.startswith("~")]
        for at in inputs[len(inputs) - len(addresses) :]:
            constraints[at] = "!i"
        del arguments[kept:]
    type = FunctionType.get(call.type, [argument.type for argument in arguments])
    assert isinstance(assembly.type, PointerType)
    callee = InlineAsm.get(
        assembly.type.pointing_to(type),
        type,
        assembly.assembly,
        ",".join(constraints),
        assembly.flags,
    )
    kept = min(len(arguments), len(call.arguments))
    call.change_signature([*range(kept), *arguments[kept:]], callee, type)
