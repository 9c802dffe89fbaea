"""Files to work on, and functions that a worker can import."""

import os
import signal
from pathlib import Path

from tests.containers.building import ar
from tests.support import parse

#: A pass that kills its process on the function `@fatal`: every time, or once if `once` exists.
KILLING_PLUGIN = """
import bcio
from tests.batches.corpus import name_or_die

@bcio.module_pass("kill")
def kill(module):
    name_or_die({folder!r}, module)
"""


def bitcode(name):
    return parse(f"define i8 @{name}(i8 noundef %x) {{ ret i8 %x }}").to_bytes()


def archive(*names):
    return ar(*[(f"{name}.o".encode(), bitcode(name)) for name in names])


def write_modules(folder, names):
    folder.mkdir()
    for name in names:
        (folder / f"{name}.bc").write_bytes(bitcode(name))


def name_of(module):
    return module.functions[0].name


def name_or_die(folder, module):
    if name_of(module) == "fatal" and not Path(folder, "spared").exists():
        with open(Path(folder, "deaths"), "a") as deaths:
            deaths.write("x")
        if Path(folder, "once").exists():
            Path(folder, "spared").touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return name_of(module)


def killing_options(folder):
    (folder / "kill.py").write_text(KILLING_PLUGIN.format(folder=str(folder)))
    return ["--plugin", folder / "kill.py", "--passes", "kill"]


def files_under(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
