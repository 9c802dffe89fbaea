"""After an edit, an archive's indexes are those that LLVM's own archiver would write."""

import pytest

import bcio
from bcio.io.archives import rewrite_members
from tests.support import llvm, llvm_as


def member(triple, name, rest=""):
    return llvm_as(f'target triple = "{triple}"\n@{name} = global i8 0\n{rest}')


def index_of(folder, archive):
    (folder / "shown.a").write_bytes(archive)
    return llvm("llvm-nm", 22, "--print-armap", "shown.a", cwd=folder).decode().split("\n\n\n")[0]


def archive_of(folder, members, *flags):
    (folder / "made.a").unlink(missing_ok=True)
    for name, data in members.items():
        (folder / name).write_bytes(data)
    llvm("llvm-ar", 22, "rc", *flags, "made.a", *members, cwd=folder)
    return (folder / "made.a").read_bytes()


def rename(module):
    module.global_variables[0].name += "_new"


def windows_members(suffix):
    machines = {"native": "aarch64", "ec": "arm64ec", "emulated": "x86_64"}
    return {
        f"{name}.obj": member(f"{machine}-pc-windows-msvc", name + suffix)
        for name, machine in machines.items()
    }


def test_the_arm64ec_index_follows_an_edit(tmp_path):
    old = archive_of(tmp_path, windows_members(""), "--format=coff")
    expected = index_of(tmp_path, archive_of(tmp_path, windows_members("_new"), "--format=coff"))
    assert "EC map\nec_new in ec.obj\nemulated_new" in expected
    assert index_of(tmp_path, rewrite_members(old, "x.lib", rename, bcio.Context)) == expected


def test_a_damaged_arm64ec_index_is_an_error(tmp_path):
    old = archive_of(tmp_path, windows_members(""), "--format=coff")
    damaged = old.replace(b"\2\0\3\0ec\0", b"\2\0\x09\0ec\0")
    with pytest.raises(bcio.FormatError, match="names member 9 of 3"):
        rewrite_members(damaged, "x.lib", rename, bcio.Context)


def test_the_index_follows_an_edit_of_assembly(tmp_path):
    def change(module):
        module.assembly = module.assembly.replace("old", "new")

    assembly = 'module asm ".globl old; old: local: ret"'
    old = archive_of(tmp_path, {"a.o": member("x86_64-unknown-linux", "g", assembly)})
    new = rewrite_members(old, "x.a", change, bcio.Context)
    assert index_of(tmp_path, new).split("\n")[1:3] == ["g in a.o", "new in a.o"]
