"""`bcio info`, `dump`, `diff` and `cfg`."""

import json
import re

import pytest

import bcio
from bcio.bitstream import Abbreviation, Block, Encoding, Record, Stream
from bcio.inspection.fields import Surroundings, name_record
from bcio.records.generated.shapes import RECORDS
from tests.containers.building import FOLDER, ar, bare_bitcode, call, fixture
from tests.support import llvm, llvm_as, llvm_dis, parse, run_bcio

HOSTILE = b'\x1b[2J"[red]\xff\n'


def put(tmp_path, data, name="input"):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return tmp_path / name


def info(capture, *arguments, status=0):
    return json.loads(call(capture, "info", "--json", *arguments, status=status).out)


# info


def test_info_says_what_a_file_is(capsysbinary):
    out = call(capsysbinary, "info", FOLDER / "gnu.a", "--module", "1").out
    for expected in (
        "module 1 a-member-with-a-long-name.o",
        "ar archive > ELF file > .llvmbc section > bitcode",
        "LLVM14.0.6",
        "LLVM 14, typed pointers",
        "x86_64-unknown-linux-gnu",
        "@second",
    ):
        assert expected in out
    assert "first" not in out


def test_sizes_add_up_and_are_those_of_llvm_bcanalyzer(capsysbinary, tmp_path):
    body = "".join(f"%v{n} = add i32 %a, {n}\n" for n in range(40))
    text = f"define void @small() {{ ret void }}\ndefine void @large(i32 %a) {{ {body} ret void }}"
    bitcode = llvm_as(text)
    (module,) = info(capsysbinary, put(tmp_path, bitcode))[0]["modules"]
    assert (
        module["bits"] == sum(block["bits"] for block in module["blocks"]) == len(bitcode) * 8 - 32
    )
    assert [function["name"] for function in module["functions"]] == ["large", "small"]
    dump = llvm("llvm-bcanalyzer", 22, "--dump", tmp_path / "input").decode()
    small, large = map(int, re.findall(r"<FUNCTION_BLOCK NumWords=(\d+)", dump))
    for function, words in zip(module["functions"], (large, small), strict=True):
        # A block's header takes its length and up to two words before that.
        assert 32 < function["bits"] - words * 32 <= 96


def test_the_oldest_reader_may_be_older_than_the_writer(capsysbinary, tmp_path):
    plain = llvm_as("define i32 @f(i32 %a) { ret i32 %a }", 14)
    frozen = llvm_as("define i32 @f(i32 %a) { %b = freeze i32 %a\n ret i32 %b }", 14)
    reports = info(capsysbinary, put(tmp_path, plain), put(tmp_path, frozen, "frozen"))
    first, second = (report["modules"][0] for report in reports)
    assert (first["release"], first["oldest_reader"]) == ("14", "5")
    assert (second["oldest_reader"], "FREEZE" in second["oldest_reader_reason"]) == ("10", True)
    assert "ret i32 %a" in llvm_dis(plain, 7)
    with pytest.raises(AssertionError, match="Invalid"):
        llvm_dis(frozen, 7)


def test_info_goes_on_after_a_bad_file_and_takes_text(capsysbinary, tmp_path):
    bad, text = info(capsysbinary, tmp_path / "absent", put(tmp_path, "@g = global i8 0"), status=1)
    assert "cannot read" in bad["error"]
    assert (text["modules"][0]["form"], text["modules"][0]["counts"]["variables"]) == ("text", 1)


@pytest.mark.parametrize("command", [["info"], ["info", "--json"], ["dump"], ["dump", "--bits"]])
def test_names_from_a_file_stay_text(capsysbinary, tmp_path, command):
    module = parse("define void @f() { ret void }", 22)
    name = HOSTILE.decode(errors="surrogateescape")
    module.functions[0].name = module.source_filename = module.triple = module.producer = name
    out = call(capsysbinary, *command, put(tmp_path, ar((HOSTILE, module.to_bytes())))).out
    assert out.replace("\n", "").isprintable()
    assert out.count("[red]") >= 5


# dump


def test_dump_names_fields(capsysbinary):
    out = call(capsysbinary, "dump", FOLDER / "elf.o").out
    assert 'TRIPLE text="x86_64-unknown-linux-gnu"' in out
    assert re.search(r"INST_LOAD pointer=\d+ type=\d+ alignment=3 is_volatile=0", out)
    assert re.search(r"INST_CALL .*\((tail=1 )?explicit_type=1\) function_type=\d+ callee=", out)
    assert "INTEGER value=3" in out
    assert "further=" not in out


@pytest.mark.parametrize(
    ("key", "operands", "version", "expected"),
    [
        ((12, 20), [1, 7, 3, 0], 2, "INST_LOAD pointer=1 type=7 alignment=3 is_volatile=0"),
        ((12, 20), [1, 3, 0], 1, "INST_LOAD_OLD pointer=1 alignment=3 is_volatile=0"),
        ((12, 20), [1, 3, 0], 0, "INST_LOAD operands=[1, 3, 0]"),
        ((12, 58), [2**32 - 1, 7], 2, "INST_FREEZE value=4294967295 value_type=7"),
        ((12, 58), [1, 7], 2, "INST_FREEZE value=1 further=[7]"),
        ((8, 12), [1, 1, 97], 1, 'COMDAT_OLD selection=1 name="a"'),
        ((8, 12), [1, 1, 2], 2, "COMDAT name_offset=1 name_size=1 selection=2"),
        ((11, 4), [3], 2, "INTEGER value=-1"),
        ((15, 24), [0, 1, 2], 2, "NAMESPACE head=0 scope=1 name=2"),
    ],
)
def test_the_form_of_a_record_follows_from_its_operands(key, operands, version, expected):
    name, fields = name_record(*key, operands, Surroundings(version))
    assert " ".join([name, *[f"{field.name}={field.text}" for field in fields]]) == expected


def test_no_operand_of_any_record_goes_unshown():
    for key in RECORDS:
        for operands in ([], [1], [3] * 6, [2**64 - 1] * 40):
            _, fields = name_record(*key, operands, Surroundings(2))
            assert sum(field.taken for field in fields) == len(operands), key


def test_dump_takes_a_bitstream_that_is_not_ir_and_uses_its_own_names(capsysbinary, tmp_path):
    names = [Record(1, [8]), Record(2, list(b"Menu")), Record(3, [2, *b"Dish\x1b"])]
    layout = Abbreviation([Encoding.literal(2), Encoding.vbr(4), Encoding.blob()])
    menu = Block(8, [layout, Record(2, [27], b"soup", 4), Record(9, [1])])
    path = put(tmp_path, Stream(b"FOOD", [Block(0, names, 2), menu]).to_bytes())
    lines = [line[9:].strip() for line in call(capsysbinary, "dump", path).out.splitlines()]
    assert lines[-5:] == [
        "Menu (block 8, 16 bytes) {",
        "abbreviation literal(2) vbr(4) blob",
        'Dish\\1B operands=[27] blob="soup" (abbreviation 4)',
        "record 9 operands=[1]",
        "}",
    ]
    bits = call(capsysbinary, "dump", "--bits", path).out
    position = int(re.search(r"(\d+) +\| \+8 +1011 0011 +operands = 27", bits)[1])
    assert int.from_bytes(path.read_bytes(), "little") >> position & 0xFF == 0b0011_1011


@pytest.mark.parametrize("options", [[], ["--bits"]])
@pytest.mark.parametrize(
    ("whole", "message"),
    [(bare_bitcode(), "block: entry at bit"), (fixture("wrapped.bc"), "the wrapper declares")],
    ids=["bare", "wrapped"],
)
def test_dump_prints_up_to_the_damage(capsysbinary, tmp_path, options, whole, message):
    full = call(capsysbinary, "dump", *options, put(tmp_path, whole)).out.splitlines()
    out, err = call(capsysbinary, "dump", *options, put(tmp_path, whole[:900]), status=1)
    records = [line for line in out.splitlines()[1:] if "|" not in line]
    assert records == [line for line in full[1:] if "|" not in line][: len(records)]
    assert len(records) > 40
    assert message in err


def test_dump_refuses_what_is_no_bitstream_and_assembles_text(capsysbinary, tmp_path):
    assert "without bitcode" in call(capsysbinary, "dump", FOLDER / "elf-plain.o", status=1).err
    assert "GLOBALVAR" in call(capsysbinary, "dump", put(tmp_path, "@g = global i8 0")).out


# diff


def test_diff_of_a_module_with_its_text_and_with_an_edit(capsysbinary, tmp_path):
    text = str(bcio.load(FOLDER / "elf.o"))
    assert call(capsysbinary, "diff", FOLDER / "elf.o", put(tmp_path, text)).out == ""
    edited = put(tmp_path, text.replace("add nsw", "sub nsw"))
    out = call(capsysbinary, "diff", FOLDER / "elf.o", edited, status=1).out
    assert re.search(r"\n  -  %4 = add nsw .*\n  \+  %4 = sub nsw ", out)
    brief = call(capsysbinary, "diff", "--brief", FOLDER / "elf.o", edited, status=1).out
    assert brief == "function @first: differs\n"


def test_diff_pairs_the_members_of_containers_by_name(capsysbinary, tmp_path):
    one, two = (parse(f"@g = global i8 {n}", 22).to_bytes() for n in (1, 2))
    first = put(tmp_path, ar((b"a", one), (b"b", one), (b"b", one), (b"c", one)), "first")
    second = put(tmp_path, ar((b"b", one), (b"b", two), (b"a", one), (b"d", one)), "second")
    assert call(capsysbinary, "diff", "--brief", first, second, status=1).out.splitlines() == [
        "module b[1]: global @g: differs",
        "module c: only in the first",
        "module d: only in the second",
    ]
    assert call(capsysbinary, "diff", first, put(tmp_path, one), "--module", "c").out == ""


def test_diff_takes_standard_input_once():
    assert run_bcio("diff", "-", FOLDER / "elf.o", stdin=bare_bitcode()).stdout == b""
    assert "only one of the files" in run_bcio("diff", "-", "-", status=2).stderr


# cfg

BRANCHES = r"""
declare void @g()
define void @f(i32 %x, i1 %c) personality ptr null {
entry:
  switch i32 %x, label %"\22]; &lt;\0A" [ i32 -4, label %call ]
"\22]; &lt;\0A":
  br i1 %c, label %call, label %end
call:
  invoke void @g() to label %end unwind label %pad
pad:
  %e = landingpad i8 cleanup
  br label %end
end:
  ret void
}
"""


def test_cfg_has_a_node_for_each_block_and_names_the_edges(capsysbinary, tmp_path):
    out = call(capsysbinary, "cfg", put(tmp_path, BRANCHES), "--function", "@f").out
    assert re.findall(r'b(\d) -> b(\d)(?: \[label="(.*?)")?', out) == [
        ("0", "1", "default"),
        ("0", "2", "-4"),
        ("1", "2", "true"),
        ("1", "4", "false"),
        ("2", "4", "normal"),
        ("2", "3", "unwind"),
        ("3", "4", ""),
    ]
    # Each label is one string of DOT, whatever the names in it hold.
    labels = re.findall(r'^  b\d \[label="((?:[^"\\\n]|\\[\\"l])*)"\];$', out, re.MULTILINE)
    assert len(labels) == 5
    assert labels[1].startswith(r"\"\\22]; &amp;lt;\\0A\":\l  br i1 %c")
    brief = call(capsysbinary, "cfg", tmp_path / "input", "--function", "f", "--brief").out
    assert 'b4 [label="end"];' in brief


def test_cfg_finds_the_member_that_defines_the_function(capsysbinary):
    assert "mul nsw" in call(capsysbinary, "cfg", FOLDER / "gnu.a", "--function", "second").out


@pytest.mark.parametrize(
    ("file", "function", "message"),
    [
        ("elf.o", "second", "@second is only declared"),
        ("elf.o", "third", "there is no function @third"),
        ("macho-universal.o", "first", "pick one with --module"),
    ],
)
def test_cfg_says_why_it_has_nothing_to_draw(capsysbinary, file, function, message):
    assert message in call(capsysbinary, "cfg", FOLDER / file, "--function", function, status=1).err
