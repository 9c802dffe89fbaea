"""PDBs, bare ILDB parts, and the source that they hold."""

import pytest

import bcio
from bcio.containers import dxbc_debug
from bcio.containers.dxbc import Part
from bcio.errors import FileError, FormatError
from tests.targets.dxil.support import SHADERS, dxc, load, shader
from tools import dxc_oracle

FULL, SLIM = ((SHADERS / f"ps_solid.{kind}.pdb").read_bytes() for kind in ("full", "slim"))
SOURCE = (SHADERS / "ps_solid.hlsl").read_bytes()


def test_a_pdb_opens():
    assert 'DISubprogram(name: "main"' in str(bcio.load(FULL))
    assert bcio.read_shader(FULL).stage == "pixel"
    with pytest.raises(FormatError, match="-Zs and has no program"):
        bcio.load(SLIM)


def test_a_bare_part_opens_with_or_without_its_header():
    part = dict(dxc_oracle.parts(shader("cs_scan_debug")))["ILDB"]
    wanted = str(bcio.load(dxc_oracle.bitcode(shader("cs_scan_debug"), "ILDB")))
    for data in (part, b"ILDB" + len(part).to_bytes(4, "little") + part):
        assert str(bcio.load(data)) == wanted
    with pytest.raises(FormatError, match="bytes of bitcode"):
        bcio.load(part[:-8])


def test_the_source_of_a_pdb_or_a_container():
    assert bcio.read_sources(FULL) == bcio.read_sources(SLIM) == {"ps_solid.hlsl": SOURCE}
    wanted = {"cs_scan_debug.hlsl": (SHADERS / "cs_scan_debug.hlsl").read_bytes()}
    assert bcio.read_sources(shader("cs_scan_debug")) == wanted
    with pytest.raises(FormatError, match=r"holds no source.*-Zi"):
        bcio.read_sources(shader("ps_solid"))


@pytest.mark.parametrize("build", dxc_oracle.BUILDS)
def test_a_pdb_of_many_blocks(build):
    dxc(build)
    source = "".join(f"// {number**5} é\r\n" for number in range(3000)) + "void main() {}"
    pdb = dxc_oracle.compile_pdb(source, "ps_6_0", ["-Zi"], build=build)
    assert bcio.read_sources(pdb) == {"shader.hlsl": source.encode()}


def with_sources(*names):
    module, _ = load(shader("cs_scan_debug"), module="ILDB")
    files = [
        bcio.MDTuple.get(module.context, [name, f"text {at}"]) for at, name in enumerate(names)
    ]
    module.named_metadata["dx.source.contents"] = files
    return module.to_bytes()


def test_folders_below_the_shared_one_are_kept(tmp_path):
    paths = bcio.extract_sources(with_sources(r"C:\game\a.hlsl", r"C:\game\lib\b.h"), tmp_path)
    assert paths == [str(tmp_path / "a.hlsl"), str(tmp_path / "lib" / "b.h")]
    assert (tmp_path / "lib" / "b.h").read_text() == "text 1"


def test_no_name_leads_out_of_the_folder_or_over_another(tmp_path):
    names = ["../up.h", r"..\..\up.h", str(tmp_path / "absolute.h"), "UP.H", "..", "a\0\n.h"]
    bcio.extract_sources(with_sources(*names), tmp_path / "in" / "here")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert all(path.is_relative_to(tmp_path / "in" / "here") for path in files)
    assert sorted(path.read_text() for path in files) == [f"text {n}" for n in range(len(names))]


def test_nor_does_a_link(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "lib").symlink_to(tmp_path)
    with pytest.raises(FileError, match="out of the folder"):
        bcio.extract_sources(with_sources("a.hlsl", "lib/b.h"), tmp_path / "in")
    assert not list(tmp_path.glob("*.h")) + list(tmp_path.glob("in/*.hlsl"))


def test_a_damaged_pdb():
    # The block size, the size of the directory, and where its blocks are listed.
    changed = [FULL[:at] + bytes([b]) * 4 + FULL[at + 4 :] for at in (32, 44, 52) for b in (0, 255)]
    for data in [*changed, *[FULL[:size] for size in range(32, len(FULL) - 512, 400)]]:
        with pytest.raises(FormatError):
            bcio.load(data)


def test_damaged_source_info():
    whole = dxbc_debug.pdb_container(SLIM).find("SRCI").data
    flipped = whole[:120] + bytes(255 - each for each in whole[120:160]) + whole[160:]
    for data in [flipped, *[whole[:size] for size in range(0, len(whole), 8)]]:
        with pytest.raises(FormatError, match=r"SRCI part.*damaged"):
            dxbc_debug.sources_in(Part("SRCI", data))
