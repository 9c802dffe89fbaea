"""Reading the command line, with typer and without; completion; and colour."""

import inspect
import random
import re
import subprocess
import sys

import pytest

from bcio.cli.application import read_line
from bcio.cli.commands import COMMANDS, find_command
from bcio.cli.plain_lines import read_plain_line
from tests.containers.building import call
from tests.support import FIXTURES, ROOT
from tools.freeze_release import command_flags

HELLO = FIXTURES / "compiled/hello.bc"
ODD_WORDS = ["-", "--", "", "0", "-1", "a=b", "-h", "--out", "-j2", "-oS", "\N{SUPERSCRIPT TWO}"]


@pytest.fixture(scope="module")
def flags():
    return command_flags()


def with_defaults(command, values):
    arguments = inspect.signature(command).bind(**values)
    arguments.apply_defaults()
    return arguments.arguments


@pytest.mark.parametrize("name", COMMANDS)
def test_a_plain_line_means_what_it_does_to_typer(name, flags):
    command, chance = find_command(name), random.Random(name)
    options = [flag for flag in flags[name] if flag.startswith("-")]
    compared = 0
    while compared < 12:
        pieces = [["x"]] * chance.randrange(3) + [[chance.choice(ODD_WORDS)]] * chance.randrange(2)
        for option in chance.choices(options, k=chance.randrange(5)):
            value = chance.choice(["3", "y", chance.choice(ODD_WORDS), chance.choice(options)])
            pieces.append(chance.choice([[option], [option, value], [f"{option}={value}"]]))
        chance.shuffle(pieces)
        words = [word for piece in pieces for word in piece]
        if (values := read_plain_line(command, words)) is not None:
            assert read_line([name, *words]) == (name, with_defaults(command, values)), words
            compared += 1


def test_the_manual_has_every_command_and_option(flags):
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("commands.md", "linking.md"))
    assert [name for name in COMMANDS if f"\n## {name}\n" not in manual] == []
    options = {flag for each in flags.values() for flag in each if flag.startswith("-")}
    assert options - set(re.findall(r"(?<![\w-])-[\w-]+", manual)) == set()


def test_an_ordinary_run_does_not_import_typer(tmp_path):
    script = (
        "import sys; from bcio.cli.main import run\n"
        "for name in ('dis', 'opt'): assert run([name, *sys.argv[1:]]) == 0\n"
        "assert not {'typer', 'rich', 'pygments', 'construct', 'concurrent'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, HELLO, "-o", tmp_path / "out"], check=True)


def test_other_lines_are_run_too(capsysbinary):
    assert "define" in call(capsysbinary, "dis", "-o-", "--", HELLO).out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dis", "Missing argument"),
        ("dis a b", "unexpected extra argument"),
        ("dis a --func f", "No such option"),
        ("verify a --jobs 0", "Invalid value for '-j' / '--jobs'"),
        ("opt a --target llvm-99", "Invalid value for --target"),
        ("diff - -", "Invalid value: only one"),
    ],
)
def test_bad_usage_says_how_to_get_help(capsysbinary, line, message):
    name = line.split()[0]
    result = call(capsysbinary, *line.split(), status=2)
    assert result.err.startswith(f"Usage: bcio {name} ") and message in result.err
    assert f"Try 'bcio {name} -" in result.err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("bcio di", ["dis", "diff"]),
        ("bcio dis --fu", ["--function"]),
        ("bcio opt a.bc --target nv", ["nvvm"]),
        ("bcio opt a.bc --passes dce,mem2", ["dce,mem2reg"]),
    ],
)
def test_the_shell_gets_completions(capsysbinary, monkeypatch, typed, offered):
    monkeypatch.setenv("_BCIO_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", typed)
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
    assert call(capsysbinary).out.split() == offered


@pytest.fixture
def on_a_terminal(capsysbinary, monkeypatch):
    def call_on_a_terminal(*arguments, status=0):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        return call(capsysbinary, *arguments, status=status).out

    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    return call_on_a_terminal


def without_colour(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def test_dis_colours_the_same_text_on_a_terminal(capsysbinary, on_a_terminal, tmp_path):
    plain = call(capsysbinary, "dis", FIXTURES / "releases/llvm-23.bc").out
    coloured = on_a_terminal("dis", FIXTURES / "releases/llvm-23.bc")
    assert "\x1b[34mdefine" in coloured and without_colour(coloured) == plain
    on_a_terminal("dis", HELLO, "-o", tmp_path / "out.ll")
    assert "\x1b" not in (tmp_path / "out.ll").read_text()


def test_diff_colours_its_lines_on_a_terminal(capsysbinary, on_a_terminal, tmp_path):
    files = [tmp_path / "a.ll", tmp_path / "b.ll"]
    for number, file in enumerate(files):
        file.write_text(f"define i8 @f() {{ ret i8 {number} }}")
    plain = call(capsysbinary, "diff", *files, status=1).out
    coloured = on_a_terminal("diff", *files, status=1)
    assert "\x1b[31m  -  ret i8 0\x1b[0m\n\x1b[32m  +  ret i8 1\x1b[0m" in coloured
    assert without_colour(coloured) == plain


@pytest.mark.parametrize(("variable", "value"), [("NO_COLOR", "1"), ("TERM", "dumb")])
def test_colour_can_be_refused(on_a_terminal, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    assert "\x1b" not in on_a_terminal("dis", HELLO)
