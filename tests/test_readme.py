"""The README's examples run, and the manual's links lead somewhere."""

import re
import shutil
import subprocess
import sys

import pytest

import bcio
from tests.support import FIXTURES, ROOT, run_bcio

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(language):
    return re.search(rf"```{language}\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    return tmp_path


def test_the_commands_run(clone):
    for line in example("sh").splitlines():
        run_bcio(*line.split()[1:], cwd=clone)
    assert bcio.load(clone / "old.bc").release.major == 7
    assert bcio.load(clone / "hello.bc").release.major == 14


def test_the_script_runs(clone):
    command = [sys.executable, "-W", "ignore", "-c", example("python")]
    assert subprocess.check_output(command, cwd=clone, text=True) == "printf 11\n"
    assert bcio.load(clone / "old.bc").get_function("log_line")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]
