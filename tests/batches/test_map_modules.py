"""`bcio.map_modules`, in this process, in a pool and on an executor."""

import gc
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import pytest

import bcio
from bcio.io import inputs
from tests.batches.corpus import archive, bitcode, name_of, name_or_die, write_modules
from tests.support import FIXTURES, ROOT


class NeedsTwoArguments(Exception):
    def __init__(self, first, second):
        super().__init__(first)


def picky(module):
    module.warn("a remark")
    if name_of(module) == "b":
        raise NeedsTwoArguments("not this one", None)
    return (lambda: None) if name_of(module) == "c" else name_of(module)


@pytest.fixture(params=["here", "pool", "threads"])
def where(request):
    with ThreadPoolExecutor(2) as threads:
        choices = {"here": {"jobs": 1}, "pool": {"jobs": 2}, "threads": {"executor": threads}}
        yield choices[request.param]


def test_each_module_of_folders_and_containers_comes_once(tmp_path, where):
    write_modules(tmp_path / "in", ["a"])
    Path("in/sub").mkdir()
    Path("in/sub/lib.a").write_bytes(archive("b", "c"))
    Path("in/d.ll").write_text("declare void @d()")
    Path("in/notes.txt").write_text("no IR")
    Path("in/cut.bc").write_bytes(bitcode("e")[:200])
    results = list(bcio.map_modules(name_of, ["in", Path("absent"), bitcode("f")], **where))
    assert sorted((each.place, each.value) for each in results if each.error is None) == [
        ("", "f"),
        ("in/a.bc", "a"),
        ("in/d.ll", "d"),
        ("in/sub/lib.a(b.o)", "b"),
        ("in/sub/lib.a(c.o)", "c"),
    ]
    failed = sorted([each for each in results if each.error], key=lambda each: each.path)
    assert [each.path for each in failed] == ["absent", "in/cut.bc"]
    with pytest.raises(bcio.FileError, match="absent: cannot read"):
        print(failed[0].value)


def test_what_cannot_come_back_fails_only_its_own_module():
    Path("lib.a").write_bytes(archive("a", "b", "c", "d"))
    a, b, c, d = bcio.map_modules(picky, "lib.a", jobs=2)
    assert (a.value, d.value, a.warnings) == ("a", "d", ("lib.a(a.o): a remark",))
    assert "not this one" in str(b.error) and "in picky" in b.error.__notes__[0]
    assert isinstance(c.error, bcio.WorkerError)


def test_a_function_that_cannot_be_sent_is_one_error():
    with pytest.raises(Exception, match=r"pickle|local object"):
        bcio.map_modules(lambda module: 0, "anything", jobs=2)


@pytest.mark.parametrize("is_taken_apart", [False, True])
def test_a_module_that_kills_its_worker_fails_alone(tmp_path, monkeypatch, is_taken_apart):
    monkeypatch.setattr(inputs, "WORTH_SHARING", 0 if is_taken_apart else 1 << 30)
    write_modules(tmp_path / "in", ["a", "b"])
    Path("in/lib.a").write_bytes(archive("c", "d", "fatal", "e"))
    results = list(bcio.map_modules(partial(name_or_die, tmp_path), "in", jobs=2))
    assert sorted(each.value for each in results if not each.error) == list("abcde")
    (error,) = [each.error for each in results if each.error]
    assert str(error).startswith("in/lib.a(fatal.o): its process was ended")


def test_an_endless_corpus_is_taken_bit_by_bit(where):
    taken, data = [], bitcode("a")

    def endless():
        while True:
            taken.append(None)
            yield data

    results = bcio.map_modules(name_of, endless(), **{"jobs": 2, **where})
    assert [each.value for each in islice(results, 40)] == ["a"] * 40
    assert len(taken) <= 64
    results.close()


def test_results_keep_no_module_alive():
    def count_modules():
        gc.collect()
        return sum(isinstance(each, bcio.Module) for each in gc.get_objects())

    before = count_modules()
    results = list(bcio.map_modules(picky, archive("b", "b", "a"), jobs=1))
    assert (len(results), count_modules()) == (3, before)


def test_the_example_of_the_manual_runs():
    text = (ROOT / "docs/many-files.md").read_text()
    Path("example.py").write_text(re.search(r"```python\n(.*?)```", text, re.S)[1])
    Path("corpus").mkdir()
    Path("corpus/hello.bc").write_bytes((FIXTURES / "compiled/hello.bc").read_bytes())
    environment = {"PYTHONPATH": str(Path(bcio.__file__).parent.parent)}
    printed = subprocess.check_output([sys.executable, "example.py"], env=environment, text=True)
    assert "('ret', " in printed
