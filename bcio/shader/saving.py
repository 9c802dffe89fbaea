"""From a DXIL module to a file: bare bitcode, or the container that the module belongs in.

The caller's module is never changed. What an edit makes necessary is done to a copy.
"""

from __future__ import annotations

from bcio.analysis import verifier
from bcio.containers import dxbc_layouts
from bcio.containers.dxbc import DEBUG_PROGRAM, PROGRAM, Container, Program, ShaderEnvelope
from bcio.errors import BcioError, TargetError
from bcio.ir.constants import ConstantData
from bcio.ir.module import Module
from bcio.ir.services import Source, provider
from bcio.reader.file import find_modules
from bcio.shader import root_signature
from bcio.shader.cleanup import has_code, has_debug_info, remove_unused, strip_debug_info
from bcio.shader.flags import Usage
from bcio.shader.metadata import (
    STAGES,
    Declarations,
    Symbol,
    fields_of,
    is_shader,
    named,
    read_declarations,
)
from bcio.shader.parts.derived import subobjects_of, with_derived_parts
from bcio.shader.reflection import read_quietly, with_true_reflection
from bcio.shader.rules import binding_faults, check_rules
from bcio.shader.upkeep import keep_true, usage_of
from bcio.writer.file import encode_modules

__all__ = ["use_container"]


def use_container(module: Module, container: Source | None = None) -> None:
    """From now on, save `module` as the program of this DXBC container, or else of a new one.

    `container` is a path or bytes. The module must be DXIL by then, or be saved with the target
    "dxil".
    """
    parsed, old = Container(()), container_of(module)
    if container is not None:
        parsed = Container.parse(provider().read_file(container))
        parsed.program()
    elif old and (old.find(root_signature.PART) or subobjects_of(old)):
        lost = "root signature" if old.find(root_signature.PART) else "subobjects"
        module.warn(
            f"the new container lacks the old one's {lost}, which the program does not hold"
        )
    module.origin.envelope = ShaderEnvelope(parsed)


def container_of(module: Module) -> Container | None:
    envelope = module.origin.envelope
    return envelope.container if isinstance(envelope, ShaderEnvelope) else None


def encode_shader(module: Module, verify: bool = True) -> bytes:
    """What is to be signed is checked first, since Direct3D takes that as the validator's word."""
    envelope = module.origin.envelope
    verify = verify and isinstance(envelope, ShaderEnvelope) and envelope.is_verified
    if isinstance(envelope, ShaderEnvelope) and verify:
        verifier.verify(module)
        check_rules(module, envelope.container if envelope.part == PROGRAM else None)
    bitcode = encode_modules([module])
    try:
        if not isinstance(envelope, ShaderEnvelope):
            original = _source_dxil(module)
            if not _is_same(module, bitcode, original):
                bitcode = _tidied(bitcode, original)
            return bitcode if envelope is None else envelope.wrap(bitcode)
        if envelope.part == PROGRAM and not verify and is_shader(module):
            for fault in binding_faults(read_declarations(module), envelope.container):
                module.warn(fault)
        return _in_container(module, bitcode, envelope)
    except BcioError as error:
        raise error.within(module.origin.place) from None


def _source_dxil(module: Module) -> bytes | None:
    """DXIL names no producer, and what has been lowered from a later release does."""
    bitcode = module.origin.bitcode
    return bitcode if bitcode and find_modules(bitcode)[0].producer is None else None


def _is_same(module: Module, bitcode: bytes, original: bytes | None) -> bool:
    if original == module.origin.bitcode and not module.is_edited:
        return True
    # Lowering what is DXIL already counts as an edit, and yet may change nothing.
    return original is not None and bitcode == encode_modules([read_quietly(original)])


def _tidied(bitcode: bytes, original: bytes | None) -> bytes:
    shader = read_quietly(bitcode)
    if has_code(shader):
        remove_unused(shader)
        if is_shader(shader):
            keep_true(shader, _usage_in(original))
    return encode_modules([shader])


def _usage_in(bitcode: bytes | None) -> Usage | None:
    module = read_quietly(bitcode) if bitcode else None
    return usage_of(module) if module and is_shader(module) else None


def _in_container(module: Module, bitcode: bytes, envelope: ShaderEnvelope) -> bytes:
    container = envelope.container
    original = container.program(envelope.part).bitcode if container.find(envelope.part) else None
    if original and _is_same(module, bitcode, original):
        return envelope.wrap(bitcode)
    if envelope.part == PROGRAM:
        return _with_program(container, read_quietly(bitcode), original, module).to_bytes()
    bitcode = _tidied(bitcode, original)
    if original and envelope.part == DEBUG_PROGRAM and _code(bitcode) != _code(original):
        module.warn("the ILDB part no longer matches the program, which is as it was")
    return envelope.wrap(bitcode)


def _with_program(
    container: Container, shader: Module, original: bytes | None, source: Module
) -> Container:
    # A library may hold nothing but subobjects.
    if not has_code(shader) and (shader.functions or not read_declarations(shader).is_library):
        raise TargetError("the module has no code, so it cannot be the program of a container")
    remove_unused(shader)
    before = _usage_in(original)
    now = keep_true(shader, before or _usage_in(_source_dxil(source)))
    declared = now.declared
    renamed = _renamed_entries(before.declared, declared) if before else {}
    container = _with_root_signature(container, shader)
    container = with_derived_parts(container, now, before, renamed)
    is_redeclared = before is not None and _outline(before.declared) != _outline(declared)
    if is_redeclared:
        container = with_true_reflection(container, shader, renamed)
    renews_debug_program = has_debug_info(shader)
    if renews_debug_program:
        # DXC's disassembler prints ILDB if there is one, so its text comes back with debug info.
        container = container.with_part(DEBUG_PROGRAM, _program(shader, declared).to_bytes())
        strip_debug_info(shader)
        remove_unused(shader)
    program = _program(shader, declared)
    container = container.with_part(PROGRAM, program.to_bytes())
    if original is None and not declared.is_validated_before(5):
        container = container.with_part("HASH", bytes(dxbc_layouts.SHADER_HASH.sizeof()))
    is_new = (
        original is not None
        and not renews_debug_program
        and (is_redeclared or _code(program.bitcode) != _code(original))
    )
    if is_new and container.find(DEBUG_PROGRAM):
        consequence = "debuggers and DXC's disassembler will show the old code"
        source.warn(f"the ILDB part no longer matches the program: {consequence}")
    # A hash of the old debug program would be the same for both shaders.
    return container.with_renewed_hash(of_program=is_new)


def _renamed_entries(before: Declarations, now: Declarations) -> dict[str, str]:
    """An entry point counts as renamed if a new name stands in the place of one that is gone."""
    old, new = ({entry.name for entry in each.entries} for each in (before, now))
    return {
        was.name: entry.name
        for was, entry in zip(before.entries, now.entries, strict=False)
        if was.name not in new and entry.name not in old and was.stage == entry.stage
    }


def _outline(declared: Declarations) -> object:
    """Without what the compiler strips from a program, and leaves in the one with debug info."""
    places = [each._replace(symbol=None, name="") for each in declared.bindings]
    names = [each.name for each in declared.bindings if declared.is_library]
    return declared.shader_model, declared.entries, places, names


def _with_root_signature(container: Container, shader: Module) -> Container:
    """Before it is put in a container, a program may hold its root signature as metadata."""
    if "dx.subobjects" in shader.named_metadata:
        raise TargetError("bcio cannot move the subobjects of !dx.subobjects into the RDAT part")
    for node in named(shader, "dx.rootSignature"):
        array = fields_of(node, 1)[0]
        if not isinstance(array, Symbol) or not isinstance(array.value, ConstantData):
            raise TargetError("!dx.rootSignature holds no array of bytes")
        container = container.with_part(root_signature.PART, array.value.data)
        if faults := binding_faults(read_declarations(shader), container):
            raise TargetError("; ".join(faults))
    shader.named_metadata.pop("dx.rootSignature", None)
    return container


def _program(shader: Module, declared: Declarations) -> Program:
    kind, bitcode = STAGES.index(declared.stage), encode_modules([shader])
    return Program(kind, declared.shader_model, declared.dxil_version, bitcode)


def _code(bitcode: bytes) -> str:
    """The text of the functions and variables alone."""
    shader = read_quietly(bitcode)
    strip_debug_info(shader)
    remove_unused(shader)
    shader.named_metadata.clear()
    return str(shader)
