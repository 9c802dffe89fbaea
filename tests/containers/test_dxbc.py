import hashlib
import random
import struct

import pytest

import bcio
from bcio.containers import dxbc_digest
from bcio.containers.dxbc import Container, Part, digest_state, members
from bcio.containers.members import NoBitcodeError
from bcio.errors import BcioError, FormatError
from bcio.inspection.overview_shader import shader_lines
from bcio.io.shaders import describe_shader
from tests.targets.dxil.support import every_shader, load, shader
from tools import dxc_oracle


def patched(data, offset, number):
    return data[:offset] + struct.pack("<I", number) + data[offset + 4 :]


@every_shader
def test_a_container_is_built_again_byte_for_byte_but_for_its_digest(name):
    data = shader(name)
    container = Container.parse(data)
    assert list(container.parts) == dxc_oracle.parts(data)
    program = container.program()
    assert program.to_bytes() == container.find("DXIL").data
    built = container.with_renewed_hash().to_bytes()
    assert built[:4] + bytes(16) + built[20:] == data


def test_the_block_function_is_that_of_md5(monkeypatch):
    def md5_padding(data):
        return data + b"\x80" + bytes(-(len(data) + 9) % 64) + struct.pack("<Q", len(data) * 8)

    monkeypatch.setattr(dxbc_digest, "_padded", md5_padding)
    data = random.Random(1).randbytes(500)
    assert dxbc_digest.digest(data) == hashlib.md5(data[20:]).digest()


# From another implementation, which agrees with containers that Microsoft's validator has signed.
# The lengths lie around those at which the ending takes a second block.
@pytest.mark.parametrize(
    ("length", "wanted"),
    [
        (12, "3f704087bf126ced066f6af5897b0218"),
        (55, "008d86a5e78b619da55bbb1ec9006dec"),
        (56, "a6c60780133dd6429f955c45074d4162"),
        (63, "e5ee7b301361e07d079ee60a926a2eca"),
        (64, "4bf7ad06d216b95f4053be2eea4e0e20"),
        (119, "995c6a764a106f6dee7d02d4a5b6bc2c"),
        (120, "1af769cf11fae9bd858941b9ca0c1808"),
    ],
)
def test_digest(length, wanted):
    assert dxbc_digest.digest(bytes(range(20 + length))).hex() == wanted


def test_the_state_of_the_digest():
    data = shader("ps_solid")
    signed = Container.parse(data).to_bytes()
    assert digest_state(data) == "unsigned"
    assert digest_state(signed) == digest_state(signed + b"after the end") == "valid"
    assert digest_state(signed[:-1] + b"\x55") == "wrong"
    assert digest_state(data[:4] + b"\2" * 16 + data[20:]) == "preview"


def test_the_program_is_the_default_member():
    found = members(shader("cs_scan_debug"))
    assert [(each.path, each.is_default) for each in found] == [
        (("DXIL",), True),
        (("ILDB",), False),
        (("STAT",), False),
    ]


def test_a_hash_of_a_debug_program_that_is_kept_elsewhere_stays():
    parts = Container.parse(shader("cs_scan_debug")).parts
    stripped = Container(tuple(part for part in parts if part.name != "ILDB"))
    assert stripped.with_renewed_hash() == stripped


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([Part("SHEX", bytes(8)), Part("STAT", bytes(148))], "older DXBC shader"),
        ([Part("RTS0", bytes(24))], "no DXIL part; its parts are: RTS0"),
        ([], "no DXIL part"),
    ],
)
def test_a_container_with_no_program_says_what_it_is(parts, message):
    with pytest.raises(NoBitcodeError, match=message):
        bcio.load(Container(tuple(parts)).to_bytes())


def test_no_count_or_offset_is_trusted():
    data = shader("ps_solid")
    first, *_, program = struct.unpack_from("<6I", data, 32)
    damage = {
        "header is cut short": data[:30],
        "but the file ends": data[:-1],
        "cannot hold 4294967295 parts": patched(data, 28, 0xFFFFFFFF),
        "part 0, at 4294967280, is cut short": patched(data, 32, 0xFFFFFFF0),
        "overlaps": patched(data, 36, first),
        "past the end of the container": patched(data, first + 4, 0x7FFFFFFF),
        "bytes of bitcode": patched(data, program + 28, 0xFFFFFFFF),
        "DXIL part's header": patched(data, program + 16, 0),
    }
    for message, damaged in damage.items():
        with pytest.raises(FormatError, match=message):
            bcio.load(damaged)


def mutated(data, generator):
    """Damage goes to the tables of the container as often as to anything else."""
    changed = bytearray(data)
    offsets = struct.unpack_from(f"<{data[28]}I", data, 32)
    for _ in range(generator.randint(1, 3)):
        near = generator.choice([0, *offsets]) + generator.randrange(32)
        at = generator.choice([near, generator.randrange(len(data))]) % len(data)
        changed[at] = generator.choice([0, 0xFF, changed[at] ^ 1 << generator.randrange(8)])
    return bytes(changed)


@pytest.mark.parametrize("name", ["ps_solid", "cs_splat_int64"])
def test_damage_ends_in_a_result_or_a_bcio_error(name):
    generator, refused, rounds = random.Random(name), 0, 50
    for _ in range(rounds):
        damaged = mutated(shader(name), generator)
        try:
            description = describe_shader(damaged)
            assert description is None or shader_lines(description)
            module, _ = load(damaged)
            module.assembly = "an edit"
            module.to_bytes()
        except BcioError:
            refused += 1
    assert 0 < refused < rounds
