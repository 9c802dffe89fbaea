"""The round-trip regression suite: what real compilers and assemblers made, with their own text."""

import re

import pytest

import bcio
from bcio.reader.file import find_modules
from tests.support import FIXTURES, llvm_dis, run_bcio, without_header

FILES = sorted([*FIXTURES.glob("releases/*.bc"), *FIXTURES.glob("compiled/*.bc")])
SINGLE = [path for path in FILES if len(find_modules(path.read_bytes())) == 1]
JUDGES = (7, 14, 19, 22, 23)


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def expected_text(path):
    return path.with_suffix(".ll").read_text()


def text_of(data, name):
    module = bcio.load(data)
    module.name = name
    return str(module)


def without_hash(text):
    return re.sub(r"(?m)^\^\d+ = module: .*", "", without_header(text))


def without_summary(text):
    return text.partition("\n^0 = ")[0]


def test_there_is_a_module_for_every_release_with_a_judge():
    releases = {bcio.load(path).release.major for path in FIXTURES.glob("releases/*.bc")}
    assert releases == set(range(5, 24))


@each(SINGLE)
def test_text_is_that_of_the_producers_llvm_dis(path):
    assert text_of(path.read_bytes(), path.name) == expected_text(path)


@each(SINGLE)
def test_a_rewrite_keeps_the_text_and_does_not_grow(path):
    written = bcio.load(path).to_bytes()
    assert written != path.read_bytes()
    assert without_hash(text_of(written, path.name)) == without_hash(expected_text(path))
    assert len(written) <= path.stat().st_size * 1.05


@each(SINGLE)
def test_a_second_rewrite_gives_the_same_bytes(path):
    written = bcio.load(path).to_bytes()
    assert bcio.load(written).to_bytes() == written


@each(SINGLE)
def test_a_rewrite_keeps_the_producer(path):
    module = bcio.load(path)
    assert bcio.load(module.to_bytes()).producer == module.producer


@each([path for path in SINGLE if bcio.load(path).release.major in JUDGES])
def test_llvm_reads_a_rewrite_as_it_read_the_original(path):
    module = bcio.load(path)
    text = llvm_dis(module.to_bytes(), module.release.major)
    assert without_hash(text) == without_hash(expected_text(path))


@each(SINGLE)
def test_everything_verifies(path):
    warnings = []
    bcio.verify(bcio.load(path, context=bcio.Context(diagnostic_handler=warnings.append)))
    assert warnings == []


@each(SINGLE)
def test_the_text_assembles_to_the_same_module(path):
    from bcio.text.parser.module import parse_module

    def code(text):
        # The order of predecessors is not in the text, but for a comment.
        return re.sub(r" +; preds = .*", "", without_summary(text))

    text = without_summary(expected_text(path))
    module = parse_module(text.encode(), path.name, bcio.Context(), bcio.load(path).release)
    assert code(text_of(module.to_bytes(), path.name)) == code(text)


def test_both_modules_of_a_split_lto_unit_survive_a_rewrite():
    path = FIXTURES / "compiled" / "shapes-split.bc"
    expected = [without_hash(path.with_suffix(f".ll.{index}").read_text()) for index in (0, 1)]
    for data in (path.read_bytes(), run_bcio("opt", path, "-o", "-").stdout):
        assert [without_hash(str(module)) for module in bcio.load_all(data)] == expected
