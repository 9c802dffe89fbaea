"""Read, edit, optimise and write LLVM bitcode and DXIL, with no LLVM installed.

Each name is imported on first use, so that a program pays only for the parts that it needs.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from bcio import hooks as _hooks

__all__ = [
    "RELEASES", "AggregateAccess", "Alloca", "Argument", "ArrayType", "Attribute",
    "AttributeBuilder", "AttributeList", "AttributeMask", "AttributeSet", "BasicBlock", "BcioError",
    "BcioWarning", "BlockAddress", "Builder", "Call", "CancelledError", "Captures", "CatchSwitch",
    "Comdat", "Compare", "Constant", "ConstantAggregate", "ConstantData", "ConstantExpr",
    "ConstantFloat", "ConstantInt", "ConstantNull", "ConstantPoison", "ConstantUndef", "Context",
    "DIArgList", "DIExpression", "DILocation", "DINode", "DataLayout", "DebugRecord", "Diagnostic",
    "DominatorTree", "EntryPoint", "FileError", "FloatType", "FormatError", "Function",
    "FunctionType", "GetElementPtr", "GlobalAlias", "GlobalIFunc", "GlobalObject", "GlobalValue",
    "GlobalVariable", "IRError", "InlineAsm", "Instruction", "IntegerRange", "IntegerType",
    "Losses", "MDNode", "MDString", "MDTuple", "MemoryAccess", "MemoryEffects", "Metadata",
    "MetadataAsValue", "Module", "OperandBundle", "ParseError", "PassError", "Phi", "PointerType",
    "Problem", "Release", "Remark", "ResourceBinding", "Shader", "SignatureElement", "StructLayout",
    "StructType", "Switch", "TargetError", "TargetType", "Type", "User", "Value", "ValueAsMetadata",
    "VectorType", "VerificationError", "__version__", "emit_remark", "function_pass", "load",
    "load_all", "module_pass", "postorder", "read_shader", "retarget", "reverse_postorder",
    "run_passes", "strip_in_bounds_constant_offsets", "strip_pointer_casts",
    "strip_pointer_casts_and_aliases", "strip_pointer_casts_for_alias_analysis",
    "strip_pointer_casts_same_representation", "underlying_object", "use_container", "verify",
]  # fmt: skip

_EXPORTS = {
    "analysis.control_flow": "postorder reverse_postorder",
    "analysis.dominators": "DominatorTree",
    "analysis.pointer_casts": """strip_in_bounds_constant_offsets strip_pointer_casts
        strip_pointer_casts_and_aliases strip_pointer_casts_for_alias_analysis
        strip_pointer_casts_same_representation underlying_object""",
    "analysis.verifier": "verify",
    "analysis.verifier.problems": "Problem VerificationError",
    "errors": """BcioError CancelledError FileError FormatError IRError ParseError PassError
        TargetError""",
    "ir.attribute_values": "Captures IntegerRange MemoryEffects",
    "ir.attributes": "Attribute AttributeBuilder AttributeList AttributeMask AttributeSet",
    "ir.blocks": "BasicBlock",
    "ir.builder": "Builder",
    "ir.calls": "Call OperandBundle",
    "ir.constants": """Constant ConstantAggregate ConstantData ConstantExpr ConstantFloat
        ConstantInt ConstantNull ConstantPoison ConstantUndef InlineAsm""",
    "ir.context": "Context",
    "ir.debug_info": "DebugRecord DIExpression DILocation DINode",
    "ir.diagnostics": "BcioWarning Diagnostic",
    "ir.functions": "Argument BlockAddress Function",
    "ir.globals": "Comdat GlobalAlias GlobalIFunc GlobalObject GlobalValue GlobalVariable",
    "ir.instructions": """AggregateAccess Alloca CatchSwitch Compare GetElementPtr Instruction
        MemoryAccess Phi Switch""",
    "ir.layout": "DataLayout StructLayout",
    "ir.metadata": "DIArgList MDNode MDString MDTuple Metadata MetadataAsValue ValueAsMetadata",
    "ir.module": "Module",
    "ir.types": """ArrayType FloatType FunctionType IntegerType PointerType StructType TargetType
        Type VectorType""",
    "ir.values": "User Value",
    "loading": "load load_all",
    "releases": "RELEASES Release",
    "targets.dxil.saving": "use_container",
    "targets.dxil.shader": "EntryPoint ResourceBinding Shader SignatureElement read_shader",
    "targets.losses": "Losses",
    "targets.retarget": "retarget",
    "transforms.manager": "run_passes",
    "transforms.registry": "function_pass module_pass",
    "transforms.remarks": "Remark emit_remark",
    "version": "__version__",
}

if TYPE_CHECKING:
    from bcio.analysis.control_flow import postorder, reverse_postorder
    from bcio.analysis.dominators import DominatorTree
    from bcio.analysis.pointer_casts import (
        strip_in_bounds_constant_offsets,
        strip_pointer_casts,
        strip_pointer_casts_and_aliases,
        strip_pointer_casts_for_alias_analysis,
        strip_pointer_casts_same_representation,
        underlying_object,
    )
    from bcio.analysis.verifier import verify
    from bcio.analysis.verifier.problems import Problem, VerificationError
    from bcio.errors import (
        BcioError,
        CancelledError,
        FileError,
        FormatError,
        IRError,
        ParseError,
        PassError,
        TargetError,
    )
    from bcio.ir.attribute_values import Captures, IntegerRange, MemoryEffects
    from bcio.ir.attributes import (
        Attribute,
        AttributeBuilder,
        AttributeList,
        AttributeMask,
        AttributeSet,
    )
    from bcio.ir.blocks import BasicBlock
    from bcio.ir.builder import Builder
    from bcio.ir.calls import Call, OperandBundle
    from bcio.ir.constants import (
        Constant,
        ConstantAggregate,
        ConstantData,
        ConstantExpr,
        ConstantFloat,
        ConstantInt,
        ConstantNull,
        ConstantPoison,
        ConstantUndef,
        InlineAsm,
    )
    from bcio.ir.context import Context
    from bcio.ir.debug_info import DebugRecord, DIExpression, DILocation, DINode
    from bcio.ir.diagnostics import BcioWarning, Diagnostic
    from bcio.ir.functions import Argument, BlockAddress, Function
    from bcio.ir.globals import (
        Comdat,
        GlobalAlias,
        GlobalIFunc,
        GlobalObject,
        GlobalValue,
        GlobalVariable,
    )
    from bcio.ir.instructions import (
        AggregateAccess,
        Alloca,
        CatchSwitch,
        Compare,
        GetElementPtr,
        Instruction,
        MemoryAccess,
        Phi,
        Switch,
    )
    from bcio.ir.layout import DataLayout, StructLayout
    from bcio.ir.metadata import (
        DIArgList,
        MDNode,
        MDString,
        MDTuple,
        Metadata,
        MetadataAsValue,
        ValueAsMetadata,
    )
    from bcio.ir.module import Module
    from bcio.ir.types import (
        ArrayType,
        FloatType,
        FunctionType,
        IntegerType,
        PointerType,
        StructType,
        TargetType,
        Type,
        VectorType,
    )
    from bcio.ir.values import User, Value
    from bcio.loading import load, load_all
    from bcio.releases import RELEASES, Release
    from bcio.targets.dxil.saving import use_container
    from bcio.targets.dxil.shader import (
        EntryPoint,
        ResourceBinding,
        Shader,
        SignatureElement,
        read_shader,
    )
    from bcio.targets.losses import Losses
    from bcio.targets.retarget import retarget
    from bcio.transforms.manager import run_passes
    from bcio.transforms.registry import function_pass, module_pass
    from bcio.transforms.remarks import Remark, emit_remark
    from bcio.version import __version__
else:
    # Type checkers must not see this, or they would take any misspelt name for a real one.

    def __getattr__(name: str) -> object:
        for module, names in _EXPORTS.items():
            if name in names.split():
                value = globals()[name] = getattr(_import_module(f"bcio.{module}"), name)
                return value
        raise AttributeError(f"module 'bcio' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)


_hooks.install()
