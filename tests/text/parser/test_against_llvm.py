"""The parser makes the module that `llvm-as` makes, and reads back all that is printed."""

import re

import pytest

import bcio
from tests.support import FIXTURES, llvm, llvm_as, llvm_dis, parse

pytestmark = pytest.mark.filterwarnings("ignore:the attribute group #4")
TEXTS = FIXTURES / "text"
CASES = [
    *[("loose.ll", release) for release in (7, 14, 19, 22)],
    *[("debug_calls.ll", release) for release in (14, 19, 22, 23)],
    *[("instructions.ll", release) for release in (22, 23)],
    ("llvm23.ll", 23),
]


def code(text):
    """The lines without comments, and without those that only name the file."""
    lines = [re.sub(r'("[^"]*")|;.*', r"\1", line).rstrip() for line in text.splitlines()]
    return [line for line in lines if line and not line.startswith("source_filename")]


@pytest.mark.parametrize(("name", "release"), CASES)
def test_handwritten_text_gives_what_llvm_as_gives(name, release):
    text = (TEXTS / name).read_text(encoding="utf-8")
    module = parse(text, release)
    bcio.verify(module)
    expected = code(llvm_dis(llvm_as(text, release), release))
    assert code(llvm_dis(module.to_bytes(), release)) == expected


@pytest.mark.parametrize(("name", "release"), CASES)
def test_printed_text_is_read_back_unchanged(name, release):
    printed = llvm_dis(llvm_as((TEXTS / name).read_text(encoding="utf-8"), release), release)
    assert code(str(parse(printed, release))) == code(printed)


@pytest.mark.parametrize("release", [14, 22])
def test_what_clang_prints_comes_back_with_no_release_named(release):
    source = FIXTURES / "programs" / "exceptions.cpp"
    text = llvm("clang", release, "-g", "-O1", "-S", "-emit-llvm", source, "-o", "-").decode()
    module = parse(text)
    assert module.release.major == release
    expected = code(llvm_dis(llvm_as(text, release), release))
    assert code(llvm_dis(module.to_bytes(), release)) == expected


@pytest.mark.parametrize("name", ["cs_hash_set_cmpxchg", "cs_scan_debug", "lib_path_tracer"])
def test_the_text_of_a_shader_is_read_back_unchanged(name):
    text = str(bcio.load(FIXTURES / "dxil" / f"{name}.dxil"))
    module = parse(text)
    assert module.release.number == "3.7"
    assert code(str(module)) == code(text)


def test_the_order_of_a_blocks_uses_reaches_the_file():
    text = """
        define void @f(i1 %c) {
        a:  br i1 %c, label %b, label %end
        b:  br label %end
        end: ret void
            uselistorder label %end, { 1, 0 }
        }"""
    assert "preds = %a, %b" in llvm_dis(llvm_as(text))
    assert "preds = %a, %b" in llvm_dis(parse(text).to_bytes())
