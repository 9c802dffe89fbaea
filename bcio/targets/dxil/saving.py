"""From a DXIL module to a file: bare bitcode, or the container that the module belongs in.

The caller's module is never changed. What an edit makes necessary is done to a copy.
"""

from __future__ import annotations

from bcio.containers.dxbc import DEBUG_PROGRAM, PROGRAM, Container, Program, ShaderEnvelope
from bcio.errors import BcioError
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.reader.file import find_modules
from bcio.reader.module import read_module
from bcio.releases import OLDEST
from bcio.targets.dxil.cleanup import has_code, has_debug_info, remove_unused, strip_debug_info
from bcio.targets.dxil.flags import Usage, features_of, state_flags, true_flags
from bcio.targets.dxil.metadata import STAGES, Declarations, is_shader, read_declarations
from bcio.targets.dxil.parts import check_parts
from bcio.writer.file import encode_modules

__all__ = ["use_container"]


def use_container(module: Module, container: bytes) -> None:
    """From now on, save `module` as the program of this DXBC container, among its other parts.

    The module must be DXIL by then, or be saved with the target "dxil".
    """
    parsed = Container.parse(container)
    parsed.program()
    module._origin.envelope = ShaderEnvelope(parsed)


def encode_shader(module: Module) -> bytes:
    bitcode, envelope = encode_modules([module]), module._origin.envelope
    try:
        original = _original(module)
        if original != module._origin.bitcode or module.is_edited:
            pristine = _read(original) if original else None
            # Lowering what is DXIL already counts as an edit, and yet may change nothing.
            if pristine is None or bitcode != encode_modules([pristine]):
                return _edited(module, bitcode, pristine)
        return bitcode if envelope is None else envelope.wrap(bitcode)
    except BcioError as error:
        raise error.within(module._origin.place) from None


def _original(module: Module) -> bytes | None:
    """The DXIL that the module is about to replace, or else was read from."""
    origin = module._origin
    if isinstance(origin.envelope, ShaderEnvelope):
        return origin.envelope.container.program(origin.envelope.part).bitcode
    # DXIL names no producer, and what has been lowered from a later release does.
    is_dxil = origin.bitcode and find_modules(origin.bitcode)[0].producer is None
    return origin.bitcode if is_dxil else None


def _edited(module: Module, bitcode: bytes, pristine: Module | None) -> bytes:
    envelope = module._origin.envelope
    part = envelope.part if isinstance(envelope, ShaderEnvelope) else None
    if isinstance(envelope, ShaderEnvelope) and pristine and part == PROGRAM:
        return _with_program(envelope.container, bitcode, pristine, module)
    bitcode = _tidied(bitcode, pristine)
    if pristine and part == DEBUG_PROGRAM and _code(_read(bitcode)) != _code(pristine):
        module.warn("the ILDB part no longer matches the program, which is as it was")
    return bitcode if envelope is None else envelope.wrap(bitcode)


def _tidied(bitcode: bytes, pristine: Module | None) -> bytes:
    shader = _read(bitcode)
    if has_code(shader):
        remove_unused(shader)
        if is_shader(shader):
            _keep_flags_true(shader, _usage(pristine) if pristine and is_shader(pristine) else None)
    return encode_modules([shader])


def _with_program(container: Container, bitcode: bytes, pristine: Module, source: Module) -> bytes:
    shader, before = _read(bitcode), _usage(pristine)
    remove_unused(shader)
    now = _keep_flags_true(shader, before)
    check_parts(container, before, now)

    declared = read_declarations(shader)
    old, new = features_of(before.declared.flags), features_of(declared.flags)
    if old != new:
        container = container.with_features((container.features or 0) & ~old | new)
    renews_debug_program = has_debug_info(shader)
    if renews_debug_program:
        # DXC's disassembler prints ILDB if there is one, so its text comes back with debug info.
        container = container.with_part(DEBUG_PROGRAM, _part(shader, declared))
        strip_debug_info(shader)
        remove_unused(shader)
    container = container.with_part(PROGRAM, _part(shader, declared))
    has_new_code = not renews_debug_program and _code(shader) != _code(pristine)
    if has_new_code and container.find(DEBUG_PROGRAM):
        consequence = "debuggers and DXC's disassembler will show the old code"
        source.warn(f"the ILDB part no longer matches the program: {consequence}")
    # A hash of the old debug program would be the same for both shaders.
    return container.with_renewed_hash(of_program=has_new_code).to_bytes()


def _keep_flags_true(shader: Module, before: Usage | None) -> Usage:
    now = _usage(shader)
    flags = true_flags(now, before)
    if flags != now.declared.flags:
        state_flags(shader, flags)
    return now


def _usage(shader: Module) -> Usage:
    return Usage(shader, read_declarations(shader))


def _part(shader: Module, declared: Declarations) -> bytes:
    kind, bitcode = STAGES.index(declared.stage), encode_modules([shader])
    return Program(kind, declared.shader_model, declared.dxil_version, bitcode).to_bytes()


def _code(shader: Module) -> str:
    """The text of the functions and variables alone. The module is of no use afterwards."""
    strip_debug_info(shader)
    remove_unused(shader)
    shader.named_metadata.clear()
    return str(shader)


def _read(bitcode: bytes) -> Module:
    quiet = Context(diagnostic_handler=lambda diagnostic: None)
    return read_module(find_modules(bitcode)[0], quiet, "", "", OLDEST)
