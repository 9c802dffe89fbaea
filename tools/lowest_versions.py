"""The lowest versions that pyproject.toml allows, as pins: `python -m tools.lowest_versions`."""

from __future__ import annotations

import tomllib
from pathlib import Path


def main() -> None:
    settings = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())
    project = settings["project"]
    wanted = [*settings["build-system"]["requires"], *project["dependencies"]]
    for requirement in [*wanted, *project["optional-dependencies"]["dask"]]:
        print(requirement.replace(">=", "==", 1))


if __name__ == "__main__":
    main()
