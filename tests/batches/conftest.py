from unittest import mock

import pytest

from bcio.transforms import registry


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BCIO_DEBUG", raising=False)
    with mock.patch.dict(registry._passes):
        yield
