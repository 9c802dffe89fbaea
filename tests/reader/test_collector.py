"""How decoding bodies one by one gets along with Python's cycle collector."""

import gc
import weakref

import pytest

import bcio
from tests.support import parse

BODIES = 400


@pytest.fixture(scope="module")
def bitcode():
    """Each body is large enough to set off the collector."""
    body = "  store i8 0, ptr %p\n" * 100
    text = "".join(f"define void @f{n}(ptr %p) {{\n{body}  ret void\n}}\n" for n in range(BODIES))
    return parse(text).to_bytes()


@pytest.fixture
def passes():
    """The generation of each pass that the collector makes."""
    generations = []

    def note(phase, facts):
        if phase == "start":
            generations.append(facts["generation"])

    threshold = gc.get_threshold()
    gc.set_threshold(100, 10, 10)
    gc.callbacks.append(note)
    yield generations
    gc.callbacks.remove(note)
    gc.set_threshold(*threshold)
    gc.enable()


def decode_each(module):
    for function in module.functions:
        assert len(function.blocks) == 1


def test_earlier_bodies_are_seldom_scanned_again(bitcode, passes):
    module = bcio.load(bitcode)
    passes.clear()
    decode_each(module)
    assert len(passes) - passes.count(0) < BODIES / 50
    assert gc.isenabled()


def test_older_garbage_is_still_collected(bitcode, passes):
    class Cycle:
        pass

    module = bcio.load(bitcode)
    gc.collect()
    cycle = Cycle()
    cycle.itself = cycle
    watched = weakref.ref(cycle)
    gc.collect(0)
    del cycle
    decode_each(module)
    assert watched() is None


def test_a_collector_that_is_off_stays_off(bitcode, passes):
    gc.disable()
    passes.clear()
    decode_each(bcio.load(bitcode))
    assert not passes
    assert not gc.isenabled()
