"""Attributes: respell those that have another form. The rest go by `schemas/fates.py`."""

# build: compile

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.attribute_values import ACCESSES, ALL_BYTES, MemoryEffects
from bcio.ir.attributes import Attribute, AttributeList, AttributeSet
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalVariable
from bcio.ir.types import PointerType, Type
from bcio.records.generated.attributes import BY_NAME
from bcio.records.values import decode_memory, encode_memory
from bcio.releases.generated import spans
from bcio.targets import fates
from bcio.targets.conversion import Conversion
from bcio.targets.fates import Loss

#: The older attributes of a function that `memory` replaced, the narrowest of each sort first.
_ACCESS_ATTRIBUTES: Final = ("readnone", "readonly", "writeonly")
_PLACE_ATTRIBUTES: Final = ("argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly")
#: Newer values of "frame-pointer", each with one that keeps the pointer at least as often.
_FRAME_POINTER_KINDS: Final = {
    "reserved": (spans.RESERVED_FRAME_POINTERS, "all"),
    "non-leaf-no-reserve": (spans.UNRESERVED_FRAME_POINTERS, "non-leaf"),
}
_STACK_PROBES: Final = {"aarch64": spans.AARCH64_STACK_PROBES, "riscv": spans.RISCV_STACK_PROBES}
_ZA_SHARED: Final = "aarch64_pstate_za_shared"
_ZA_PRESERVED: Final = "aarch64_pstate_za_preserved"
#: Going up, the first that fits counts, so each comes before those that promise more.
_MATRIX_STATES: Final = {
    "aarch64_new_za": ("aarch64_pstate_za_new",),
    "aarch64_in_za": (_ZA_SHARED, _ZA_PRESERVED),
    "aarch64_preserves_za": (_ZA_SHARED, _ZA_PRESERVED),
    "aarch64_inout_za": (_ZA_SHARED,),
    "aarch64_out_za": (_ZA_SHARED,),
}
_MAX_BYVAL_ALIGNMENT: Final = 1 << 14
_ASYNC_UNWIND_TABLE: Final = 2


class _SetConverter:
    """Converts one set, and notes what that loses."""

    def __init__(self, conversion: Conversion, attributes: AttributeSet, position: str) -> None:
        self.conversion = conversion
        self.context = conversion.context
        self.attributes = attributes
        self.position = position
        self.lost: list[Loss] = []
        for respell in _VALUE_RULES if position == "value" else _FUNCTION_RULES:
            respell(self)
        for attribute in self.attributes.attributes:
            self._settle(attribute)

    def has(self, name: str) -> bool:
        """Whether the target has this kind."""
        return not self.conversion.lacks(BY_NAME[name])

    def swap(self, old: str, *new: Attribute | str) -> None:
        self.attributes = self.attributes.remove(old).add(*new)

    def lose(self, name: str) -> None:
        self.swap(name)
        self.lost.append(Loss(fates.HINT, f"attribute `{name}`"))

    def string(self, name: str, value: str = "") -> Attribute:
        return Attribute.string(self.context, name, value)

    def _settle(self, attribute: Attribute) -> None:
        name, conversion = attribute.name, self.conversion
        if attribute.form == "string":
            value = str(attribute.value)
            loss = fates.of_string_attribute(conversion, name, value, self.position == "call")
        else:
            # `pointee_attributes` sees to this one, once the pointers have their types.
            loss = None if name == "elementtype" else fates.of_attribute(conversion, name)
        if loss is not None:
            self.attributes = self.attributes.remove(attribute)
            self.lost.append(loss)


def _memory(s: _SetConverter) -> None:
    older = (*_ACCESS_ATTRIBUTES, *_PLACE_ATTRIBUTES)
    if not any(name in s.attributes for name in ("memory", *older)):
        return
    effects, target = _with_target_memory(s.conversion, s.attributes.memory), s.conversion.target
    if s.has("memory"):
        bits = decode_memory(encode_memory(effects.to_int(), target), target)
        s.attributes = s.attributes.remove(*older).add(Attribute.get(s.context, "memory", bits))
    elif "memory" in s.attributes:
        s.swap("memory", *_older_memory_attributes(s, effects))
    else:
        return
    if s.attributes.memory != effects:
        s.lost.append(Loss(fates.HINT, "detail of the attribute `memory`"))


def _with_target_memory(conversion: Conversion, effects: MemoryEffects) -> MemoryEffects:
    """AArch64's matrix state was part of `inaccessiblemem`, and is now the target's memory."""
    is_affected = conversion.module.target.family == "aarch64"
    if not is_affected or not conversion.crosses(spans.TARGET_MEMORY_APART):
        return effects
    hidden, first, second = effects.inaccessiblemem, effects.target_mem0, effects.target_mem1
    if conversion.is_upward:
        return effects._replace(
            target_mem0=_either(first, hidden), target_mem1=_either(second, hidden)
        )
    return effects._replace(inaccessiblemem=_either(hidden, _either(first, second)))


def _either(first: str, second: str) -> str:
    return ACCESSES[ACCESSES.index(first) | ACCESSES.index(second)]


def _older_memory_attributes(s: _SetConverter, effects: MemoryEffects) -> list[str]:
    bits = decode_memory(encode_memory(effects.to_int(), s.conversion.target), s.conversion.target)
    names = []
    for sort in (_ACCESS_ATTRIBUTES, _PLACE_ATTRIBUTES) if bits else (_ACCESS_ATTRIBUTES,):
        for name in sort:
            if s.has(name) and not bits & ~AttributeSet.get(s.context, [name]).memory.to_int():
                names.append(name)
                break
    return names


def _unwind_table(s: _SetConverter) -> None:
    found = s.attributes.find("uwtable")
    if found is None:
        return
    # The bare keyword asks for the fuller, asynchronous kind.
    if s.conversion.target.version < BY_NAME["uwtable"].valued_since:
        s.swap("uwtable", "uwtable")
    elif found.value is None:
        s.swap("uwtable", Attribute.get(s.context, "uwtable", _ASYNC_UNWIND_TABLE))


def _frame_pointer(s: _SetConverter) -> None:
    every, non_leaf = "no-frame-pointer-elim", "no-frame-pointer-elim-non-leaf"
    attributes, conversion = s.attributes, s.conversion
    kind = attributes.string("frame-pointer")
    if kind in _FRAME_POINTER_KINDS and conversion.lacks(_FRAME_POINTER_KINDS[kind][0]):
        kind = _FRAME_POINTER_KINDS[kind][1]
        s.swap("frame-pointer", s.string("frame-pointer", kind))
    if kind is not None and conversion.lacks(spans.FRAME_POINTER_STRING):
        s.swap("frame-pointer", s.string(every, "true" if kind == "all" else "false"))
        if kind != "none":
            s.swap(non_leaf, s.string(non_leaf))
    elif conversion.lacks(spans.OLD_FRAME_POINTER_STRINGS) and (
        every in attributes or non_leaf in attributes
    ):
        kind = "non-leaf" if non_leaf in attributes else "none"
        kind = "all" if attributes.string(every) == "true" else kind
        s.attributes = s.attributes.remove(every, non_leaf).add(s.string("frame-pointer", kind))


def _null_pointer(s: _SetConverter) -> None:
    keyword, string = "null_pointer_is_valid", "null-pointer-is-valid"
    is_valid = keyword in s.attributes or s.attributes.string(string) == "true"
    if s.has(keyword) and string in s.attributes:
        s.swap(string, *([keyword] if is_valid else []))
    elif is_valid and not s.has(keyword):
        s.conversion.require(spans.NULL_POINTER_STRING, f"attribute `{keyword}`")
        s.swap(keyword, s.string(string, "true"))


def _coroutine(s: _SetConverter) -> None:
    keyword, string = "presplitcoroutine", "coroutine.presplit"
    if s.has(keyword) and string in s.attributes:
        s.swap(string, keyword)
    elif keyword in s.attributes and not s.has(keyword):
        s.swap(keyword, s.string(string, "0"))


def _outlining(s: _SetConverter) -> None:
    name = "nooutline"
    if s.has(name) and s.attributes.string(name) is not None:
        s.attributes = s.attributes.remove(s.string(name)).add(name)
    elif name in s.attributes and not s.has(name):
        s.swap(name, s.string(name))


def _work_group_size(s: _SetConverter) -> None:
    """It was "true" or "false", and is now there or not."""
    name = "uniform-work-group-size"
    value = s.attributes.string(name)
    if value and s.conversion.gains(spans.BARE_UNIFORM_WORK_GROUP_SIZE):
        s.swap(name, *([s.string(name)] if value == "true" else []))
    elif value is not None and s.conversion.loses(spans.BARE_UNIFORM_WORK_GROUP_SIZE):
        s.swap(name, s.string(name, "true"))


def _stack_probe(s: _SetConverter) -> None:
    # An older release would ignore the word, or take it for the name of a function to call.
    probes = _STACK_PROBES.get(s.conversion.module.target.family, spans.INLINE_STACK_PROBES)
    if s.attributes.string("probe-stack") == "inline-asm" and s.conversion.lacks(probes):
        s.swap("probe-stack")
        s.lost.append(Loss(fates.WEAKENS, "inline stack probes"))


def _matrix_state(s: _SetConverter) -> None:
    """How an AArch64 function shares the matrix register with its caller."""
    if s.conversion.loses(spans.ZA_DIRECTIONS) and s.conversion.gains(spans.PSTATE_ZA_ATTRIBUTES):
        for name, older in _MATRIX_STATES.items():
            if name in s.attributes:
                s.swap(name, *map(s.string, older))
    elif s.conversion.gains(spans.ZA_DIRECTIONS):
        for name, older in _MATRIX_STATES.items():
            if all(each in s.attributes for each in older):
                s.attributes = s.attributes.remove(*older).add(s.string(name))
        if _ZA_PRESERVED in s.attributes:
            s.lose(_ZA_PRESERVED)


def _target_features(s: _SetConverter) -> None:
    listed = s.attributes.string("target-features")
    if listed and s.conversion.loses(spans.EMPTY_TARGET_FEATURES):
        names = ",".join(filter(None, listed.split(",")))
        s.swap("target-features", s.string("target-features", names))


def _captures(s: _SetConverter) -> None:
    if s.has("captures") and "nocapture" in s.attributes:
        s.swap("nocapture", Attribute.get(s.context, "captures", 0))
    elif s.attributes.integer("captures") == 0 and not s.has("captures"):
        s.swap("captures", "nocapture")


def _dead_bytes(s: _SetConverter) -> None:
    """The bare keyword speaks of all the memory, so it cannot stand for one with a size."""
    name = "dead_on_return"
    if name not in s.attributes:
        return
    if s.conversion.gains(spans.SIZED_DEAD_ON_RETURN):
        s.swap(name, Attribute.get(s.context, name, ALL_BYTES))
    elif s.conversion.loses(spans.SIZED_DEAD_ON_RETURN):
        if s.attributes.integer(name) in (None, ALL_BYTES):
            s.swap(name, name)
        else:
            s.lose(name)


def _newer_positions(s: _SetConverter) -> None:
    """Kinds that a function could have before its parameters could."""
    if "nofree" in s.attributes and s.conversion.lacks(spans.NOFREE_PARAMETERS):
        s.lose("nofree")
    if "alignstack" in s.attributes:
        s.conversion.require(spans.ALIGNSTACK_PARAMETERS, "`alignstack` on a parameter")


def _huge_alignment(s: _SetConverter) -> None:
    alignment = s.attributes.alignment or 0
    is_copied = alignment > _MAX_BYVAL_ALIGNMENT and "byval" in s.attributes
    if is_copied and s.conversion.loses(spans.HIGHLY_ALIGNED_BYVAL):
        s.conversion.require(spans.HIGHLY_ALIGNED_BYVAL, f"`byval` aligned to {alignment}")
    if alignment > s.conversion.target.max_alignment:
        if is_copied:
            s.conversion.require(spans.HUGE_ALIGNMENTS, f"alignment of {alignment}")
        s.lose("align")


_Rules = tuple[Callable[[_SetConverter], None], ...]
_FUNCTION_RULES: Final[_Rules] = (
    _memory,
    _unwind_table,
    _frame_pointer,
    _null_pointer,
    _coroutine,
    _outlining,
    _work_group_size,
    _stack_probe,
    _matrix_state,
    _target_features,
)
_VALUE_RULES: Final[_Rules] = (_captures, _dead_bytes, _newer_positions, _huge_alignment)


class _ListConverter:
    def __init__(self, conversion: Conversion) -> None:
        self.conversion = conversion
        self._sets: dict[tuple[AttributeSet, str], _SetConverter] = {}
        self._lists: dict[tuple[AttributeList, str], tuple[AttributeList, list[Loss]]] = {}

    def convert(self, holder: Function | Call, counts_losses: bool = True) -> None:
        old, position = holder.attributes, "call" if isinstance(holder, Call) else "function"
        if (old, position) not in self._lists:
            sets = [self._set(old.function, position)]
            sets += [self._set(each, "value") for each in (old.result, *old.parameters)]
            function, result, *parameters = [each.attributes for each in sets]
            new = AttributeList.get(old.context, function, result, parameters)
            self._lists[old, position] = new, [loss for each in sets for loss in each.lost]
        holder.attributes, lost = self._lists[old, position]
        for loss in lost if counts_losses else ():
            loss.count_in(self.conversion)

    def convert_variable(self, variable: GlobalVariable) -> None:
        converted = self._set(variable.attributes, "value")
        variable.attributes = converted.attributes
        for loss in converted.lost:
            loss.count_in(self.conversion)

    def _set(self, attributes: AttributeSet, position: str) -> _SetConverter:
        key = (attributes, position)
        if key not in self._sets:
            self._sets[key] = _SetConverter(self.conversion, attributes, position)
        return self._sets[key]


def convert_attributes(conversion: Conversion) -> None:
    converter = _ListConverter(conversion)
    for variable in conversion.visit(conversion.module.global_values):
        if isinstance(variable, GlobalVariable) and variable.attributes:
            converter.convert_variable(variable)
    for function in conversion.visit(conversion.module.functions):
        _convert_alignments(conversion, function)
        # LLVM gives an intrinsic its attributes anew whenever it reads one.
        converter.convert(function, counts_losses=not function.is_intrinsic)
        section = function.attributes.function.string("implicit-section-name")
        if section is not None and conversion.lacks(spans.IMPLICIT_SECTION_NAMES):
            function.section = section
            function.attributes = function.attributes.remove_function("implicit-section-name")
        for call in function.instructions:
            if isinstance(call, Call) and call.attributes:
                _settle_strictfp(conversion, function, call)
                _convert_alignments(conversion, call)
                converter.convert(call)


def _settle_strictfp(conversion: Conversion, caller: Function, call: Call) -> None:
    """In a function that is not strict itself, `strictfp` on a call once meant `nobuiltin`."""
    if (
        conversion.gains(spans.STRICTFP_ONLY_WITHIN_STRICTFP)
        and "strictfp" in call.attributes.function
        and "strictfp" not in caller.attributes.function
        and not call.callee.name.startswith("llvm.experimental.constrained.")
    ):
        call.attributes = call.attributes.remove_function("strictfp").add_function("nobuiltin")


def _convert_alignments(conversion: Conversion, holder: Function | Call) -> None:
    """`align` was allowed on any value, then on pointers only, and now on their vectors too."""
    old, type = holder.attributes, holder.function_type
    if _rejects_alignment(conversion, old.result, type.result):
        holder.attributes = holder.attributes.remove_result("align")
    for index in range(min(len(old.parameters), len(type.parameters))):
        if _rejects_alignment(conversion, old.parameters[index], type.parameters[index]):
            holder.attributes = holder.attributes.remove_parameter(index, "align")


def _rejects_alignment(conversion: Conversion, attributes: AttributeSet, type: Type) -> bool:
    if attributes.alignment is None or isinstance(type, PointerType):
        return False
    is_of_pointers = isinstance(type.scalar, PointerType)
    is_rejected = conversion.lacks(spans.ALIGNED_VALUES) and (
        conversion.lacks(spans.ALIGNED_POINTER_VECTORS) or not is_of_pointers
    )
    conversion.losses.add_hint("attribute `align`", is_rejected)
    return is_rejected
