"""Whether a module still agrees with the parts of its container that are only copied.

Each such part was made from the container's own program. So the module agrees with the part for
as long as it agrees with that program in all that the part describes.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from bcio.containers.dxbc import Container
from bcio.errors import TargetError
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.types import PointerType
from bcio.records.dxil_operations import PREFIX
from bcio.support.strings import printable, quote_name
from bcio.targets.dxil import metadata
from bcio.targets.dxil.flags import Flag, Usage
from bcio.targets.dxil.metadata import GROUP_SHARED_SPACE, Binding, Entry, named
from bcio.targets.dxil.operations import constant_argument, operation_of
from bcio.targets.dxil.requirements import requirement_of


class _Fact(NamedTuple):
    subject: str
    #: The parts that describe it.
    parts: tuple[str, ...]


_PIPELINE: Final = ("PSV0", "RDAT")
_SIGNATURES: Final = (
    _Fact("the input signature", ("ISG1", "PSV0")),
    _Fact("the output signature", ("OSG1", "PSV0")),
    _Fact("the patch constant or primitive signature", ("PSG1", "PSV0")),
)
# Which signature each operation reads or writes. Their arguments start: element, row, column.
_SIGNATURE_OF: Final = {
    **dict.fromkeys(["LoadInput", "EvalSnapped", "EvalSampleIndex", "EvalCentroid"], 0),
    "AttributeAtVertex": 0,
    **dict.fromkeys(["StoreOutput", "StoreVertexOutput"], 1),
    **dict.fromkeys(["StorePatchConstant", "LoadPatchConstant", "StorePrimitiveOutput"], 2),
}
# The tags of an element's masks: the components that are indexed by a variable, and those in use.
_DYNAMIC_MASK, _USAGE_MASK = 2, 3
_CHANGES_LISTED: Final = 4


def check_parts(container: Container, before: Usage, now: Usage) -> None:
    """Refuse if a part of `container`, which is true of `before`, would be false of `now`."""
    old, new = dict(_facts(before)), dict(_facts(now))
    changed = [fact for fact in {**old, **new} if old.get(fact) != new.get(fact)]
    known = set(_unmarked_accesses(before))
    changed += [fact for fact in dict.fromkeys(_unmarked_accesses(now)) if fact not in known]
    stale = []
    for subject, parts in changed:
        held = [name for name in parts if container.find(name)]
        if held:
            stale.append(f"{subject} (described by {' and '.join(held)})")
    if stale:
        more = f"; and {len(stale) - _CHANGES_LISTED} more" if stale[_CHANGES_LISTED:] else ""
        raise TargetError(
            "the module would contradict a part of its container that bcio does not regenerate, "
            f"since this has changed: {'; '.join(stale[:_CHANGES_LISTED])}{more}"
        )


def _facts(usage: Usage) -> Iterator[tuple[_Fact, object]]:
    module, declared = usage.module, usage.declared
    yield _Fact("the stage", _PIPELINE), declared.stage
    # It decides the layout of these parts.
    yield _Fact("the validator version", _PIPELINE), declared.validator_version
    yield _Fact("the resources", _PIPELINE), [_binding_facts(usage, b) for b in declared.bindings]
    yield _Fact("the use of 64-bit atomics", _PIPELINE), usage.wide_atomics
    yield _Fact("the root signature", ("RTS0",)), named(module, "dx.rootSignature")
    if declared.is_library:
        yield from _library_facts(usage)
        return
    entry = declared.entries[0]
    yield from zip(_SIGNATURES, entry.signatures, strict=True)
    precision = declared.flags & Flag.NATIVE_LOW_PRECISION
    yield _Fact("the precision of 16-bit types", ("ISG1", "OSG1", "PSG1")), precision
    yield _Fact("the thread counts", ("PSV0",)), entry.threads
    yield _Fact("the entry point's properties", ("PSV0",)), _properties(entry)
    yield _Fact("the use of the view ID", ("PSV0",)), usage.flags & Flag.VIEW_ID
    yield _Fact("!dx.viewIdState", ("PSV0",)), named(module, "dx.viewIdState")
    if not declared.is_validated_before(8):
        yield _Fact("the entry point's name", ("PSV0",)), entry.name
    if declared.stage == "mesh":
        yield _Fact("the size of group-shared memory", ("PSV0",)), _group_shared_size(usage)


def _binding_facts(usage: Usage, binding: Binding) -> Binding:
    """Only a library's parts name its resources."""
    return binding if usage.declared.is_library else binding._replace(symbol=None, name="")


def _properties(entry: Entry) -> dict[int, metadata.Plain]:
    """But for the flags and the thread counts."""
    skipped = (metadata.FLAGS, metadata.THREADS)
    has_threads = (metadata.MESH, metadata.AMPLIFICATION)
    return {
        tag: value[1:] if tag in has_threads and isinstance(value, tuple) else value
        for tag, value in entry.properties.items()
        if tag not in skipped
    }


def _group_shared_size(usage: Usage) -> int:
    shared = [v for v in usage.module.global_variables if v.address_space == GROUP_SHARED_SPACE]
    return sum(usage.module.layout.alloc_size(variable.value_type) for variable in shared)


def _library_facts(usage: Usage) -> Iterator[tuple[_Fact, object]]:
    def fact(subject: str) -> _Fact:
        return _Fact(subject, ("RDAT",))

    declared = usage.declared
    functions = [function for function in usage.module.functions if not function.is_declaration]
    yield fact("the set of functions"), {function.name for function in functions}
    yield fact("the state objects"), named(usage.module, "dx.subobjects")
    yield fact("the precision of 16-bit types"), declared.flags & Flag.NATIVE_LOW_PRECISION
    yield (
        fact("the entry points"),
        {
            entry.name: (entry.function, entry.signatures, entry.threads, _properties(entry))
            for entry in declared.entries
        },
    )
    for function in functions:
        name = "@" + quote_name(function.name)
        callees, resources, shares = _references(usage, function)
        yield fact(f"the features that {name} uses"), (usage.by_function[function], shares)
        yield fact(f"the stages and shader model that {name} needs"), requirement_of(function)
        yield fact(f"the resources that {name} uses"), resources
        yield fact(f"the functions that {name} calls"), callees


def _references(usage: Usage, function: Function) -> tuple[set[str], set[str], bool]:
    """As far as RDAT depends on them: callees, resources, and whether group memory is used."""
    # From 1.8, what a function needs includes what its callees do, and a thread group.
    is_deep = not usage.declared.is_validated_before(8)
    callees, resources, shares = set(), set(), False
    for instruction in function.instructions:
        for operand in instruction.operands:
            if not isinstance(operand.type, PointerType):
                continue
            shares |= is_deep and operand.type.address_space == GROUP_SHARED_SPACE
            binding = usage.handles.binding_of_global(operand)
            if binding is not None:
                resources.add(binding.name)
            if isinstance(operand, Function) and (is_deep or operand.is_declaration):
                callees.add(operand.name)
    return {name for name in callees if not name.startswith(("llvm.", PREFIX))}, resources, shares


def _unmarked_accesses(usage: Usage) -> Iterator[_Fact]:
    """Uses of inputs and outputs that the masks of their signature elements do not cover."""
    if usage.declared.is_library:
        return
    by_id = [{each.id: each for each in side} for side in usage.declared.entries[0].signatures]
    has_masks = not usage.declared.is_validated_before(5)
    for function in usage.module.functions:
        for call in function.instructions:
            side = _SIGNATURE_OF.get(operation_of(call) or "")
            if side is None or not isinstance(call, Call):
                continue
            id, row, column = (constant_argument(call, index) for index in (1, 2, 3))
            element = None if id is None else by_id[side].get(id)
            if element is None or column is None or column > 3:
                continue
            what = f"{printable(element.semantic)}.{'xyzw'[column]}"
            usage_mask, dynamic_mask = (
                metadata.integer(element.properties.get(tag, 0))
                for tag in (_USAGE_MASK, _DYNAMIC_MASK)
            )
            if has_masks and not usage_mask >> column & 1:
                yield _Fact(f"the use of {what}", _SIGNATURES[side].parts[:1])
            if row is None and not dynamic_mask >> column & 1:
                yield _Fact(f"the indexing of {what}", ("PSV0",))
