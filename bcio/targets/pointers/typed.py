"""From opaque pointers to typed ones."""

from __future__ import annotations

from typing import Final

from bcio.errors import BcioError
from bcio.ir.collector import paused_collector
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalValue
from bcio.ir.module import Module
from bcio.ir.types import ArrayType, FunctionType, PointerType, StructType, Type
from bcio.ir.walk import References
from bcio.support import strings
from bcio.targets.pointers.addresses import Router
from bcio.targets.pointers.bodies import BodyConverter
from bcio.targets.pointers.constants import TypedConstants
from bcio.targets.pointers.erasure import nodes_may_change
from bcio.targets.pointers.geometry import Geometry
from bcio.targets.pointers.inference import Inference
from bcio.targets.pointers.prescribed import Prescribed
from bcio.targets.pointers.signatures import Signatures, set_function_type

_STRUCTOR_LISTS: Final = ("llvm.global_ctors", "llvm.global_dtors")


def to_typed_pointers(module: Module, prescribed: Prescribed | None = None) -> None:
    """Give every pointer a pointee, in place. Intrinsics take the form of `module.release`."""
    if not module.has_opaque_pointers:
        return
    module.materialize()
    with paused_collector():
        _convert(module, prescribed or {})


def _convert(module: Module, prescribed: Prescribed) -> None:
    geometry, found = Geometry(module), References(module)
    inference = Inference(module, geometry, found.types, prescribed)
    router = Router(geometry, inference.terms.eraser)
    constants = TypedConstants(module, inference, router, nodes_may_change(found))
    signatures = Signatures(module, inference.terms)
    module.mutate_pointers(opaque=False)
    values = module.global_values
    for value in values:
        _retype_global(value, inference, signatures)
        if isinstance(value, Function):
            value.attributes = constants.map_attributes(value.attributes)
    for value in values:
        operands = [constants.convert(v, _operand_type(value, v.type)) for v in value.operands]
        value.set_operands(operands)
    for value in values:
        if isinstance(value, Function) and not value.is_declaration:
            try:
                BodyConverter(value, inference, geometry, router, constants, signatures).run()
            except BcioError as error:
                raise error.within(f"function @{strings.quote_name(value.name)}") from None
    signatures.finish()
    constants.remap_metadata()


def _retype_global(value: GlobalValue, inference: Inference, signatures: Signatures) -> None:
    type = inference.content_type(value, value.value_type)
    if isinstance(value, Function):
        assert isinstance(type, FunctionType)
        if value.is_intrinsic and inference.terms.eraser.holds_pointers(value.value_type):
            signatures.set_aside(value)
        parameters = signatures.as_stated(type.parameters, value.attributes)
        set_function_type(value, FunctionType.get(type.result, parameters, type.is_vararg))
        return
    if value.name in _STRUCTOR_LISTS:
        type = _structor_list(type)
    value.mutate_type(PointerType.to(type, value.address_space))
    value.value_type = type


def _structor_list(type: Type) -> Type:
    """An array of `{ i32, void ()*, i8* }`."""
    if not isinstance(type, ArrayType) or not isinstance(type.element, StructType):
        return type
    context = type.context
    fields = list(type.element.elements)
    if len(fields) > 1 and isinstance(fields[1], PointerType):
        fields[1] = fields[1].pointing_to(FunctionType.get(context.void))
    return ArrayType.get(StructType.get(context, fields), type.count)


def _operand_type(value: GlobalValue, operand: Type) -> Type | None:
    """None for a personality, prefix or prologue, which may have any."""
    if isinstance(value, Function):
        return None
    if isinstance(value, GlobalIFunc) and isinstance(operand, PointerType):
        return PointerType.to(FunctionType.get(value.type), operand.address_space)
    return value.type if isinstance(value, GlobalAlias) else value.value_type
