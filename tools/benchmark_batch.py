"""Many modules on one and two workers: `python -m tools.benchmark_batch FILE_OR_FOLDER...`.

Each module is read and verified. Rates are in wall time, so the machine must be otherwise idle.
The Dask cluster is on the loopback interface, with a process for its scheduler and for each worker.
What a task costs the scheduler and the client is their CPU time on a module that is nearly empty.
"""

from __future__ import annotations

import argparse
import logging
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from distributed import SubprocessCluster

import bcio
from bcio.io.cluster import DaskClient
from tools import measuring

_WORKER_COUNTS = (1, 2)
_MANY_WORKERS = 1000


def rate(sources: Sequence[str | bytes], executor: Executor | DaskClient, jobs: int) -> float:
    start, count = time.perf_counter(), 0
    for result in bcio.map_modules(bcio.verify, sources, executor=executor, jobs=jobs):
        if result.error is not None:
            raise SystemExit(f"failed: {result.error}")
        count += 1
    return count / (time.perf_counter() - start)


@contextmanager
def cluster(workers: int) -> Iterator[Any]:
    with (
        SubprocessCluster(
            host="127.0.0.1",
            n_workers=workers,
            threads_per_worker=1,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        ) as started,
        started.get_client() as client,
    ):
        client.wait_for_workers(workers)
        yield client


def task_costs(client: Any, tasks: int) -> tuple[float, float]:
    """The CPU seconds that one task takes of the scheduler, and of this process."""
    sources = [b"declare void @f()"] * tasks
    scheduler, own = client.run_on_scheduler(time.process_time), time.process_time()
    rate(sources, client, max(_WORKER_COUNTS))
    own = time.process_time() - own
    return (client.run_on_scheduler(time.process_time) - scheduler) / tasks, own / tasks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--repeat", type=int, default=1, help="take the paths so many times")
    parser.add_argument("--rounds", type=int, default=3, help="the best one counts")
    parser.add_argument("--tasks", type=int, default=1000, help="for the cost of a task")
    options = parser.parse_args()
    sources, rounds = options.paths * options.repeat, range(options.rounds)
    subprocess.run(measuring.bcio("--version"), check=True)
    print("| Workers | Modules a second, process pool | Modules a second, Dask |\n|--:|--:|--:|")
    for workers in _WORKER_COUNTS:
        with ProcessPoolExecutor(workers) as pool:
            local = max(rate(sources, pool, workers) for _ in rounds)
        with cluster(workers) as client:
            remote = max(rate(sources, client, workers) for _ in rounds)
            print(f"| {workers} | {local:.1f} | {remote:.1f} |", flush=True)
            if workers == max(_WORKER_COUNTS):
                scheduler, own = task_costs(client, options.tasks)
    slower = max(scheduler, own)
    print(
        f"\nA task costs the scheduler {scheduler * 1000:.2f} ms and the client {own * 1000:.2f} ms"
        f" of CPU time, which allows {1 / slower:.0f} tasks a second. To keep {_MANY_WORKERS:,}"
        f" workers busy, a task must take {slower * _MANY_WORKERS:.1f} s or more."
    )


if __name__ == "__main__":
    main()
