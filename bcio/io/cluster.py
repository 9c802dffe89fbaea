"""The workers of a Dask cluster, for which the extra `bcio[dask]` is needed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from bcio.errors import BcioError
from bcio.io.workers import Workers
from bcio.support.strings import printable

if TYPE_CHECKING:
    from concurrent.futures import Executor


@runtime_checkable
class DaskClient(Protocol):
    """What bcio needs of a `distributed.Client`."""

    @property
    def status(self) -> Any: ...

    def get_executor(self, **options: Any) -> Executor: ...

    def nthreads(self) -> Any: ...


def workers_of(client: DaskClient, jobs: int | None) -> Workers:
    threads = sum(client.nthreads().values())
    # Unless told otherwise, Dask takes two calls with the same arguments for one.
    executor = client.get_executor(pure=False)
    return Workers(jobs or threads or None, executor, lambda: client.status != "running")


@contextmanager
def connect(address: str, jobs: int | None) -> Iterator[Workers]:
    import logging

    try:
        # By name, since type checkers see Dask on some machines and not on others.
        distributed = import_module("distributed")
    except ImportError:
        raise BcioError("a scheduler needs Dask: pip install 'bcio[dask]'") from None
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BcioError(f"{printable(address)}: cannot reach the scheduler: {error}") from None
    # Dask logs a lost connection with tracebacks, and the command has its own message for that.
    logging.disable()
    try:
        with client:
            yield workers_of(client, jobs)
    finally:
        logging.disable(logging.NOTSET)
