"""Modules cross processes and are copied whole."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

import bcio
from tests.support import FIXTURES, llvm

TEXT = "define i32 @f(i32 %n) { ret i32 %n }"


def pickled(module):
    return pickle.loads(pickle.dumps(module))


@pytest.mark.parametrize("duplicate", [pickled, copy.copy, copy.deepcopy, bcio.Module.clone])
def test_a_copy_has_the_edits_so_far_and_none_of_the_later(duplicate):
    module = bcio.Module.parse(TEXT, 9, name="mine.ll")
    module.functions[0].name = "edited"
    twin = duplicate(module)
    assert (str(twin), twin.name, twin.release) == (str(module), "mine.ll", module.release)
    twin.functions[0].erase()
    assert module.get_function("edited") and twin.context is not module.context


@pytest.mark.parametrize(("release", "is_opaque"), [(3.7, False), (14, True), (16, False)])
def test_what_the_bitcode_does_not_tell_is_kept(release, is_opaque):
    context = bcio.Context(discard_value_names=True, diagnostic_handler=lambda diagnostic: None)
    module = bcio.Module("empty", release, context=context, opaque_pointers=is_opaque)
    twin = pickled(module)
    assert (twin.release, twin.has_opaque_pointers) == (module.release, is_opaque)
    assert (twin.producer, twin.source_filename) == (None, "empty")
    assert twin.context.discard_value_names
    assert module.clone().context.diagnostic_handler is context.diagnostic_handler


@pytest.mark.parametrize("name", ["containers/wrapped.bc", "dxil/cs_histogram.dxil"])
def test_the_container_is_kept(name):
    module = bcio.load(FIXTURES / name)
    data = pickled(module).to_bytes()
    assert (
        data == module.to_bytes()
        and data[:4] == (FIXTURES / name).read_bytes()[:4] != b"BC\xc0\xde"
    )


def test_a_summary_follows_the_changes_to_a_copy():
    twin = pickled(bcio.load(llvm("opt", 22, "-module-summary", stdin=TEXT.encode())))
    assert "^1 = gv:" in str(twin)
    twin.functions[0].name = "g"
    assert 'gv: (name: "g", summaries' in str(pickled(twin))


def test_modules_and_errors_cross_to_a_new_process_and_back():
    module = bcio.Module.parse(TEXT, 14)
    broken = bcio.Module.parse("define i32 @f() { %a = add i32 %a, 1  ret i32 %a }")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert str(pool.submit(copy.copy, module).result()) == str(module)
        assert pool.submit(bcio.verify, broken).exception().problems[0].text == "%a = add i32 %a, 1"
        assert pool.submit(bcio.load, b"\n  nonsense").exception().line == 2


def test_a_broken_module_is_still_checked_on_saving_after_it_was_pickled():
    text = "define i32 @f(i32 %x) { %y = add i32 %x, 1  %z = add i32 %y, 1  ret i32 %z }"
    module = bcio.load(bcio.Module.parse(text).to_bytes())
    assert not pickled(module).is_edited
    function = module.function("f")
    function.instruction("z").insert_before(function.instruction("y"))
    for broken in (module, bcio.Module.parse(str(module))):
        with pytest.warns(bcio.BcioWarning, match="does not dominate"):
            pickled(broken).to_bytes()
