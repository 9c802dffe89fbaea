"""The Objective-C runtime's reference counting: plain calls once, and now `llvm.objc.*`."""

from __future__ import annotations

from typing import Final

from bcio.analysis.exceptions import funclet_pads
from bcio.intrinsics.table import is_known_intrinsic
from bcio.ir.builder import Builder
from bcio.ir.calls import Call, OperandBundle
from bcio.ir.constants import ConstantInt
from bcio.ir.edges import split_edge
from bcio.ir.functions import Function
from bcio.ir.metadata import MDString, MDTuple
from bcio.ir.types import FunctionType, Type
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.declarations import call_external, declare_external
from bcio.targets.module_flags import remove_flag

_PREFIX: Final = "llvm.objc."
_MARKER: Final = "clang.arc.retainAutoreleasedReturnValueMarker"
_BUNDLE: Final = "clang.arc.attachedcall"
_KEEP_ALIVE: Final = "clang.arc.use"
#: By the number that stood for each in the first form of the bundle.
_ATTACHED: Final = ("retainAutoreleasedReturnValue", "unsafeClaimAutoreleasedReturnValue")
_RETURNING_THEIR_OBJECT: Final = (
    *_ATTACHED, "autorelease", "autoreleaseReturnValue", "retain", "retainAutorelease",
    "retainAutoreleaseReturnValue", "retainBlock", "retainedObject", "unretainedObject",
    "unretainedPointer",
)  # fmt: skip
#: The result and the parameters of each: `o` is an object, `s` a slot for one, `v` is void.
_SIGNATURES: Final = {
    **dict.fromkeys(_RETURNING_THEIR_OBJECT, "oo"),
    **dict.fromkeys(["release", "autoreleasePoolPop"], "vo"),
    **dict.fromkeys(["copyWeak", "moveWeak"], "vss"),
    **dict.fromkeys(["initWeak", "storeWeak"], "oso"),
    **dict.fromkeys(["loadWeak", "loadWeakRetained"], "os"),
    "autoreleasePoolPush": "o",
    "destroyWeak": "vs",
    "storeStrong": "vso",
}


def convert_runtime_calls(conversion: Conversion) -> None:
    module = conversion.module
    is_counted = _MARKER in module.named_metadata or module.get_flag(_MARKER) is not None
    _convert_marker(conversion)
    named = spans.ATTACHED_ARC_FUNCTIONS
    if conversion.lacks(named) or conversion.gains(named):
        for call in conversion.instructions():
            if isinstance(call, Call) and call.get_bundle(_BUNDLE):
                _convert_attached_call(conversion, call)
    for function in conversion.visit(module.functions):
        if function.name.startswith(_PREFIX):
            if not is_known_intrinsic(function.name, conversion.target):
                _make_plain(conversion, function)
        elif function.name == _KEEP_ALIVE and not conversion.lacks(spans.OBJC_INTRINSICS):
            function.name = _PREFIX + _KEEP_ALIVE
        elif is_counted and conversion.gains(spans.ARC_MARKER_FLAG):
            # As in LLVM, only the marker tells this module from one that counts by hand.
            _make_intrinsic(conversion, function)
    if conversion.gains(spans.OBJC_CALLS_NAME_THEIR_FUNCLET):
        for function in module.functions:
            if not function.is_declaration:
                _name_funclets(function)


def _name_funclets(function: Function) -> None:
    for block, pad in funclet_pads(function).items():
        for call in block.instructions:
            if not isinstance(call, Call) or call.get_bundle("funclet"):
                continue
            if call.callee.name.startswith(_PREFIX):
                call.bundles = [*call.bundles, OperandBundle("funclet", (pad,))]


def _convert_marker(conversion: Conversion) -> None:
    module, context = conversion.module, conversion.context
    if conversion.lacks(spans.ARC_MARKER_FLAG):
        marker = remove_flag(module, _MARKER)
        if marker is not None:
            module.named_metadata[_MARKER] = [MDTuple.get(context, [marker])]
        return
    for node in module.named_metadata.pop(_MARKER, [])[:1]:
        for marker in node.operands[:1]:
            if isinstance(marker, MDString):
                # The assembler's comment character was `#` in the oldest markers.
                text = marker.value.replace("#", ";") if marker.value.count("#") == 1 else marker
                module.set_flag(_MARKER, text, "error")


def _convert_attached_call(conversion: Conversion, call: Call) -> None:
    """The bundle says that the result goes at once to a runtime function."""
    bundle = call.get_bundle(_BUNDLE)
    assert bundle is not None
    others = [each for each in call.bundles if each.tag != _BUNDLE]
    if not bundle.inputs:
        # The call itself has been written out already.
        call.bundles = others
        return
    named, objects = bundle.inputs[0], conversion.module.pointer_to(conversion.context.i8)
    function = named
    if isinstance(named, ConstantInt):
        type = FunctionType.get(objects, [objects])
        function = declare_external(conversion.module, _PREFIX + _ATTACHED[named.value != 0], type)
    if not conversion.lacks(spans.ATTACHED_ARC_FUNCTIONS):
        call.bundles = [*others, bundle._replace(inputs=(function,))]
        return
    call.bundles = others
    if call.type.kind != "void":
        assert call.block is not None
        is_plain = call.opcode == "call"
        position = call.next if is_plain else split_edge(call.block, call.successors[0]).terminator
        assert position is not None
        builder = Builder(position)
        result = builder.reinterpret(call, objects)
        explicit = call_external(builder, function.name, objects, [result])
        explicit.bundles = [each for each in others if each.tag == "funclet"]
        explicit.location = call.location


def _make_plain(conversion: Conversion, function: Function) -> None:
    name = function.name.removeprefix(_PREFIX)
    if name == "clang.arc.noop.use":
        for user in function.users:
            if isinstance(user, Call):
                user.erase()
        function.erase()
    elif name == _KEEP_ALIVE:
        function.name = name
    else:
        _redirect(conversion, function, "objc_" + name.replace(".", "_"))


def _make_intrinsic(conversion: Conversion, function: Function) -> None:
    name, context = function.name.removeprefix("objc_"), conversion.context
    if name == function.name or name not in _SIGNATURES or not function.is_declaration:
        return
    objects = conversion.module.pointer_to(context.i8)
    types: dict[str, Type] = {"v": context.void, "o": objects, "s": objects.pointing_to(objects)}
    result, *parameters = [types[letter] for letter in _SIGNATURES[name]]
    type = FunctionType.get(result, parameters)
    if function.function_type is not type:
        return
    # An intrinsic can only be called, so other uses stay with the plain function.
    for call in function.users:
        is_plain = isinstance(call, Call) and call.opcode == "call" and call.function_type is type
        if is_plain and call.operands[-1] is function:
            call.set_operand(-1, declare_external(conversion.module, _PREFIX + name, type))
    if not function.is_used:
        function.erase()


def _redirect(conversion: Conversion, function: Function, name: str) -> None:
    if conversion.module.get_value(name) is None:
        function.name = name
        return
    other = declare_external(conversion.module, name, function.function_type)
    function.replace_all_uses_with(other)
    function.erase()
