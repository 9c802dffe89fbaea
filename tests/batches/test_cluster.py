"""A real Dask cluster on the loopback interface, whose workers are killed in the middle of work."""

import sys
from functools import partial
from pathlib import Path

import pytest

import bcio
from tests.batches.corpus import (
    archive,
    files_under,
    killing_options,
    name_of,
    name_or_die,
    write_modules,
)
from tests.containers.building import call
from tests.support import missing

NAMES = [*"abcde", "fatal", *"tuvwxyz"]


@pytest.fixture(scope="module")
def client():
    try:
        import dask
        from distributed import Client, LocalCluster
    except ImportError:
        missing("Dask")
    with (
        # So that Dask gives up on a task at its first death, and not at its fourth.
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=100,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_verify_and_roundtrip_report_as_they_do_here(capsysbinary, tmp_path, client):
    write_modules(tmp_path / "in", "ab")
    Path("in/lib.a").write_bytes(archive("c", "d"))
    Path("in/bad.ll").write_text("define i8 @f() { %a = add i8 %a, 1 ret i8 %a }")
    for command, status in [("verify", 1), ("roundtrip", 0)]:
        here = call(capsysbinary, command, "in", status=status)
        address = client.scheduler.address
        assert call(capsysbinary, command, "in", "--scheduler", address, status=status) == here


def test_opt_outlives_a_worker_and_leaves_whole_files(capsysbinary, tmp_path, client):
    write_modules(tmp_path / "in", NAMES)
    Path("once").touch()
    # With -S, the worker dies with its output half written.
    line = ["opt", "in", "-S", *killing_options(tmp_path), "--target", "llvm-7", "--verbose", "-o"]
    there = call(capsysbinary, *line, "there/", "--scheduler", client.scheduler.address)
    assert Path("deaths").read_text() == "x"
    assert there.err.endswith(f"files: {len(NAMES)} written\n")
    assert there == call(capsysbinary, *line, "here/")
    assert files_under("there") == files_under("here")


def test_workers_take_up_a_plugin_that_has_been_edited(capsysbinary, tmp_path, client):
    write_modules(tmp_path / "in", "abcd")
    line = ["opt", "in", "--plugin=mark.py", "--passes=mark", "-o", "out/"]
    for mark in ("first", "second"):
        body = f"def mark(module): module.source_filename = {mark!r}"
        Path("mark.py").write_text(f"import bcio\n@bcio.module_pass('mark')\n{body}")
        call(capsysbinary, *line, "--scheduler", client.scheduler.address)
        assert {bcio.load(data).source_filename for data in files_under("out").values()} == {mark}


def test_each_module_is_reported_once_though_one_kills_every_worker(tmp_path, client):
    write_modules(tmp_path / "in", NAMES)
    results = list(bcio.map_modules(partial(name_or_die, tmp_path), "in", executor=client))
    assert sorted(each.path for each in results) == [f"in/{name}.bc" for name in NAMES]
    assert [each.path for each in results if each.error] == ["in/fatal.bc"]
    assert all(each.error or each.path == f"in/{each.value}.bc" for each in results)


def test_a_lost_scheduler_ends_the_run(tmp_path, client):
    from distributed import Client

    write_modules(tmp_path / "in", NAMES)
    with Client(client.scheduler.address, set_as_default=False) as second:
        results = bcio.map_modules(name_of, "in", executor=second, jobs=1)
        next(results)
    with pytest.raises(bcio.WorkerError):
        list(results)


def test_a_bad_address_or_a_missing_dask_is_a_message(capsysbinary, monkeypatch):
    line = ["verify", "a.bc", "--scheduler", "nonsense://"]
    assert "cannot reach the scheduler" in call(capsysbinary, *line, status=1).err
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install 'bcio[dask]'" in call(capsysbinary, *line, status=1).err
