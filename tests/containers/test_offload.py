"""Offload bundles and binaries, judged by the tools of clang that use them."""

import hashlib
import os
import struct
import zlib
from pathlib import Path

import pytest

import bcio
from bcio.containers.compression import compress
from bcio.containers.members import NoBitcodeError
from bcio.containers.search import find_bitcode
from bcio.containers.view import View
from bcio.io.archives import rewrite_members
from tests.containers.building import FOLDER, ar, bare_bitcode, call, fixture, grow
from tests.support import llvm, llvm_dis, llvm_tool

TARGETS = ["hip-amdgcn-amd-amdhsa--gfx1100", "hip-amdgcn-amd-amdhsa--gfx90a"]
BUNDLES = ["offload-bundle.bc", "offload-compressed.bc"]
OBJECTS = ["offload-sections.o", "offload-sections.obj", "offload-binary.o"]
HIP = "-x hip --offload-arch=gfx90a -nogpuinc -nogpulib -O2 -fgpu-rdc".split()


@pytest.fixture
def opt(capsysbinary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, status=0: call(capsysbinary, "opt", *arguments, status=status)


def rewrite(data, transform=grow):
    return rewrite_members(data, "", transform, lambda: bcio.Context(diagnostic_handler=id))


def unbundled(path, kind, targets=TARGETS):
    outputs = [Path(f"{path}.{target}") for target in targets]
    arguments = (
        "--unbundle",
        f"--type={kind}",
        f"--input={path}",
        f"--targets={','.join(targets)}",
    )
    llvm("clang-offload-bundler", 22, *arguments, *[f"--output={each}" for each in outputs])
    return [each.read_bytes() for each in outputs]


def unpacked(path):
    outputs = [Path(f"{path}.{processor}") for processor in ("gfx1100", "gfx90a")]
    images = [f"--image=file={each},arch={each.suffix[1:]}" for each in outputs]
    llvm("llvm-offload-binary", 22, path, *images)
    return [each.read_bytes() for each in outputs]


@pytest.mark.parametrize("name", BUNDLES + OBJECTS)
def test_each_module_is_named_by_its_target(name):
    modules = bcio.load_all(fixture(name))
    assert [module.name for module in modules] == [f"({target})" for target in TARGETS]
    assert all(module.get_function("twice").blocks for module in modules)
    assert bcio.load(fixture(name), module="gfx90a").name == f"({TARGETS[1]})"


@pytest.mark.parametrize("name", BUNDLES + OBJECTS)
def test_unchanged_modules_leave_the_file_as_it_was(opt, name):
    opt(FOLDER / name, "-o", name)
    assert Path(name).read_bytes() == fixture(name)


@pytest.mark.parametrize("name", [*BUNDLES, *OBJECTS, "offload-lto.o"])
def test_clang_unpacks_what_was_converted(opt, name):
    assert "machine code" not in opt(FOLDER / name, "--target", "llvm-19", "-o", name).err
    is_binary = name in ("offload-binary.o", "offload-lto.o")
    modules = unpacked(name) if is_binary else unbundled(name, "bc" if name in BUNDLES else "o")
    for bitcode, target in zip(modules, TARGETS, strict=True):
        assert bcio.load(bitcode).release.name == "llvm-19"
        assert f'"target-cpu"="{target.rpartition("-")[2]}"' in llvm_dis(bitcode, 19)


def compressed(version, method):
    plain = fixture("offload-bundle.bc")
    packed = compress(plain, ["zlib", "zstd"][method])
    sizes = {
        1: struct.pack("<I", len(plain)),
        2: struct.pack("<II", 24 + len(packed), len(plain)),
        3: struct.pack("<QQ", 32 + len(packed), len(plain)),
    }
    header = b"CCOB" + struct.pack("<HH", version, method) + sizes[version]
    return header + hashlib.md5(plain).digest()[:8] + packed


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("method", [0, 1])
def test_a_compressed_bundle_keeps_its_version_and_method(tmp_path, version, method):
    data = compressed(version, method)
    result = rewrite(data)
    assert result[:8] == data[:8]
    (tmp_path / "out").write_bytes(result)
    assert all("@ballast" in llvm_dis(each) for each in unbundled(tmp_path / "out", "bc"))


def test_bundles_that_follow_one_another_stay_aligned():
    bundles = [compressed(1, 1), fixture("offload-bundle.bc"), compressed(3, 0)]
    result = rewrite(b"".join(each + bytes(-len(each) % 4096) for each in bundles))
    assert [bool(module.get_global("ballast")) for module in bcio.load_all(result)] == [True] * 6
    assert result.index(b"__CLANG_OFFLOAD_BUNDLE__\2") % 4096 == result.rindex(b"CCOB") % 4096 == 0


def test_a_bundle_keeps_its_alignment_and_its_other_files(tmp_path):
    targets = ["host-x86_64-unknown-linux-gnu-", *TARGETS]
    files = {"empty": b"", "module": bare_bitcode(), "code": fixture("elf-plain.o")}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    arguments = ("--type=bc", "--bundle-align=4096", f"--targets={','.join(targets)}", "--output=b")
    llvm("clang-offload-bundler", 22, *arguments, *[f"--input={n}" for n in files], cwd=tmp_path)
    result = rewrite((tmp_path / "b").read_bytes())
    (tmp_path / "b").write_bytes(result)
    empty, module, code = unbundled(tmp_path / "b", "bc", targets)
    assert (empty, code) == (b"", files["code"])
    assert "@ballast" in llvm_dis(module)
    assert result.index(module) % 4096 == result.index(code) % 4096 == 0


def test_a_file_that_lies_within_a_module_is_not_cut_short():
    module, names = bare_bitcode(), [b"hip-amdgcn-amd-amdhsa--gfx90a", b"host-x86_64-linux-gnu-"]
    places = [(256, len(module)), (300, len(module) - 44)]
    head = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", 2)
    for name, place in zip(names, places, strict=True):
        head += struct.pack("<3Q", *place, len(name)) + name
    with pytest.raises(bcio.FormatError, match="overlaps"):
        rewrite(head.ljust(256, b"\0") + module)


def test_a_container_that_would_lose_its_bitcode_is_not_written(monkeypatch):
    monkeypatch.setattr("bcio.containers.offload_bundle.rebuild", lambda view, new: view.data[:40])
    with pytest.raises(bcio.FormatError, match="cannot rewrite it"):
        rewrite(fixture("offload-bundle.bc"))


def test_a_binary_of_version_2_has_several_images(tmp_path):
    names, image = b"triple\0arch\0nvptx64-nvidia-cudasm_80sm_90\0\0\0\0\0\0\0", bare_bitcode()
    at, step = 32 + 2 * 40 + 4 * 24, len(image) + -len(image) % 8
    data = struct.pack("<4sIQQQ", b"\x10\xff\x10\xad", 2, at + len(names) + 2 * step, 32, 2)
    for index in range(2):
        start = at + len(names) + index * step
        data += struct.pack("<HHIQQQQ", 2, 2, 0, 112 + 48 * index, 2, start, len(image))
    for index in range(2):
        data += struct.pack("<6Q", at, at + 12, 19, at + 7, at + 31 + 5 * index, 5)
    result = rewrite(data + names + image.ljust(step, b"\0") * 2)
    assert [(each.name, bool(each.get_global("ballast"))) for each in bcio.load_all(result)] == [
        ("(cuda-nvptx64-nvidia-cuda--sm_80)", True),
        ("(cuda-nvptx64-nvidia-cuda--sm_90)", True),
    ]
    (tmp_path / "out").write_bytes(result)
    listing = llvm("llvm-objdump", 23, "--offloading", tmp_path / "out").decode()
    assert [line.split()[1] for line in listing.splitlines() if "arch" in line] == [
        "sm_80",
        "sm_90",
    ]


def test_a_host_stays_the_default_and_the_first():
    library = ar((b"device.o", fixture("offload-sections.o")), (b"b.o", bare_bitcode()))
    assert bcio.load(library).name == bcio.load(library, module=0).name == "(b.o)"
    assert len(bcio.load_all(library)) == 3
    assert bcio.load(fixture("offload-lto.o")).triple.startswith("x86_64")
    assert bcio.load(fixture("offload-lto.o"), module="gfx90a").triple.startswith("amdgcn")


def test_an_object_with_bitcode_of_its_own(opt):
    section = f"--add-section=.llvmbc={FOLDER / 'wrapped.bc'}"
    llvm("llvm-objcopy", 22, section, FOLDER / "offload-binary.o", "both.o")
    assert bcio.load("both.o").name == "both.o"
    assert "none of the modules for devices" in opt("both.o", "-o", "host.bc").err
    assert [module.triple[:6] for module in bcio.load_all("host.bc")] == ["x86_64"]
    opt("both.o", "--target", "llvm-19", "-o", "out.o")
    assert [module.release.name for module in bcio.load_all("out.o")] == ["llvm-19"] * 3


def test_converting_an_archive_converts_its_device_bitcode(opt):
    names = ["offload-sections.o", "offload-binary.o", "offload-lto.o", "offload-compressed.bc"]
    Path("in.a").write_bytes(ar(*[(name.encode(), fixture(name)) for name in names]))
    opt("in.a", "--target", "llvm-19", "-o", "out.a")
    assert [module.release.name for module in bcio.load_all("out.a")] == ["llvm-19"] * 9


KERNEL = """
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
extern "C" __attribute__((global)) void fill(int *out) { *out = 0x11223344; }
"""


@pytest.mark.parametrize("driver", ["--offload-new-driver", "--no-offload-new-driver"])
def test_clang_links_the_rewritten_device_code(tmp_path, monkeypatch, driver):
    def change_constant(module):
        store = next(
            each for each in module.get_function("fill").instructions if each.opcode == "store"
        )
        store.set_operand(0, bcio.ConstantInt.get(module.context.i32, 0x55667788))

    tools = Path(llvm_tool("clang-linker-wrapper", 22)).resolve().parent
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "k.hip").write_text(KERNEL)
    llvm("clang", 22, *HIP, driver, "-fPIC", "-c", "k.hip", "-o", "k.o", cwd=tmp_path)
    (tmp_path / "k.o").write_bytes(rewrite((tmp_path / "k.o").read_bytes(), change_constant))
    link = ("--hip-link", *HIP[2:], driver, "-no-hip-rt", "-shared", "k.o", "-o", "k.so")
    llvm("clang", 22, *link, cwd=tmp_path)
    linked = (tmp_path / "k.so").read_bytes()
    assert struct.pack("<I", 0x55667788) in linked
    assert struct.pack("<I", 0x11223344) not in linked
    with pytest.raises(NoBitcodeError, match=r"whose \.hip_fatbin is an offload bundle"):
        bcio.load(linked)


def test_a_bundle_of_text_is_not_taken_for_one_module():
    text = llvm("clang", 22, *HIP, "-S", "-emit-llvm", FOLDER / "device.hip", "-o", "-")
    assert [module.triple[:6] for module in bcio.load_all(text)] == ["amdgcn", "x86_64"]
    line = text[: text.index(b"ret i32 1")].count(b"\n") + 1
    with pytest.raises(bcio.ParseError) as caught:
        bcio.load_all(text.replace(b"ret i32 1", b"rot i32 1"))
    assert caught.value.line == line


@pytest.mark.parametrize(
    "data", [b"\x50\xed\x55\xba\1\0\x10\0", fixture("elf-plain.o") + b".nv_fatbin\0"], ids=["", "o"]
)
def test_a_fat_binary_of_nvidia_is_called_what_it_is(data):
    with pytest.raises(NoBitcodeError, match="a CUDA fat binary"):
        bcio.load(data)


def test_a_section_compressed_with_zstd(tmp_path):
    llvm("llvm-objcopy", 22, "--compress-sections=.llvmbc=zstd", FOLDER / "elf.o", tmp_path / "z")
    data = (tmp_path / "z").read_bytes()
    assert bare_bitcode() not in data
    assert find_bitcode(data)[0].bitcode == bare_bitcode()


def test_compressed_data_may_be_several_streams():
    packed = compress(b"abc", "zstd") + compress(b"de", "zstd")
    assert View(b"").expand(packed, "zstd", 5, "it") == b"abcde"
    with pytest.raises(bcio.FormatError, match="does not expand to the 4 bytes"):
        View(b"").expand(zlib.compress(b"abc") * 2, "zlib", 4, "it")
