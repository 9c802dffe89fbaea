import hashlib
import subprocess

import pytest

import bcio
from bcio.bitstream import Stream
from bcio.records.generated import blocks
from tests.support import FIXTURES, llvm, llvm_dis, llvm_tool, parse, run_bcio

THIN = FIXTURES / "compiled" / "hello-thin.bc"


def load_with_warnings(path):
    warnings = []
    return bcio.load(path, context=bcio.Context(diagnostic_handler=warnings.append)), warnings


def test_the_summary_stays_while_the_module_is_only_looked_at():
    module, warnings = load_with_warnings(THIN)
    assert module.get_function("printf").users
    assert '= gv: (name: "main"' in str(bcio.load(module.to_bytes()))
    assert warnings == []


def test_an_edit_gives_a_new_summary():
    module, warnings = load_with_warnings(THIN)
    module.get_function("main").linkage = "weak"
    text = str(bcio.load(module.to_bytes()))
    assert '"main", summaries: (function: (module: ^0, flags: (linkage: weak,' in text
    assert warnings == []


def test_the_hash_follows_the_contents_and_no_symbol_table_is_kept():
    def written(name):
        module, _ = load_with_warnings(THIN)
        module.get_function("printf").name = name
        return module.to_bytes()

    hashes = {
        bcio.load(data)._origin.hash for data in (THIN.read_bytes(), written("a"), written("b"))
    }
    assert len(hashes) == 3
    assert blocks.SYMTAB in [block.id for block in Stream.from_bytes(THIN.read_bytes()).blocks]
    assert blocks.SYMTAB not in [block.id for block in Stream.from_bytes(written("a")).blocks]


def test_every_run_writes_the_same_bytes(monkeypatch):
    digests = set()
    for seed in ("1", "2", "3"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        done = run_bcio("opt", FIXTURES / "releases" / "llvm-22.bc", "-o", "-")
        digests.add(hashlib.sha256(done.stdout).digest())
    assert len(digests) == 1


@pytest.mark.parametrize("release", [14, 22])
@pytest.mark.parametrize("lto", ["-flto", "-flto=thin"])
def test_clang_links_the_output_into_a_program_that_runs(tmp_path, release, lto):
    llvm_tool("ld.lld", release)
    source = FIXTURES / "compiled" / "shapes.cpp"
    llvm("clang++", release, "-O2", "-g", lto, "-c", source, "-o", tmp_path / "in.o")
    run_bcio("opt", tmp_path / "in.o", "-o", tmp_path / "out.o")
    llvm("clang++", release, lto, "-fuse-ld=lld", tmp_path / "out.o", "-o", tmp_path / "shapes")
    assert subprocess.check_output([tmp_path / "shapes"]) == b"no 3-gon, area 7\n"


def test_a_combined_index_prints_and_is_written_again(tmp_path):
    (tmp_path / "a.o").write_bytes(THIN.read_bytes())
    llvm("llvm-lto", 22, "-thinlto", "a.o", "-o", "index", cwd=tmp_path)
    data = (tmp_path / "index.thinlto.bc").read_bytes()
    entries = llvm_dis(data).partition("\n^0")[2]
    assert "gv: (guid: " in entries
    assert str(bcio.load(data)).partition("\n^0")[2] == entries
    assert llvm_dis(bcio.load(data).to_bytes()) == llvm_dis(data)


def test_a_lazy_reader_finds_each_function(tmp_path):
    bcio.load(FIXTURES / "compiled" / "shapes.bc").save(tmp_path / "m.bc")
    text = llvm("llvm-extract", 22, "-func=main", "-S", tmp_path / "m.bc").decode()
    assert text.count("\ndefine ") == 1


@pytest.mark.parametrize(
    ("text", "release", "message"),
    [
        ("define void @f(i8 %a) { %b = freeze i8 %a ret void }", 9, r"@f: LLVM 9 has no `freeze`"),
        ("define void @f(i8 %a) { or disjoint i8 %a, 1 ret void }", 17, "came in LLVM 18"),
        ("@g = global i8 poison", 11, "`poison`: it came in LLVM 12"),
        ("declare void @f() memory(none)", 15, "attribute `memory`"),
        ("declare void @f(ptr)", 7, r"no type ptr"),
        ("@g = external global bfloat", 10, "type bfloat"),
        ('!n = !{!0}\n!0 = !DIBasicType(name: "b", dataSize: 3)', 21, "`dataSize` in DIBasicType"),
    ],
)
def test_the_writer_refuses_what_the_release_lacks(text, release, message):
    module = parse(text)
    module._release = bcio.Release.get(release)
    if "@f(ptr)" not in text and not module.release.has_opaque_pointers:
        module = parse(text, 14)
        module._release = bcio.Release.get(release)
    with pytest.raises(bcio.TargetError, match=message):
        module.to_bytes()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda call, load: setattr(call, "tail", "sometimes"), "cannot be marked"),
        (lambda call, load: setattr(load, "flags", frozenset(["nsw"])), "cannot have the flag"),
        (lambda call, load: setattr(load, "alignment", 3), "not a valid alignment"),
        (lambda call, load: load.detach(), "is used, but is not in"),
        (lambda call, load: call.next.erase(), "must have one terminator"),
    ],
)
def test_the_writer_drops_nothing_in_silence(spoil, message):
    module = parse("define void @f(ptr %p) { %v = load ptr, ptr %p call void @f(ptr %v) ret void }")
    load, call, _ = module.get_function("f").instructions
    spoil(call, load)
    with pytest.raises(bcio.BcioError, match=message):
        module.to_bytes()


def test_a_location_whose_scope_is_no_node_is_refused():
    module = bcio.load(FIXTURES / "compiled" / "hello.bc")
    module.get_function("main").instructions[-1].location["scope"] = "a string"
    with pytest.raises(bcio.IRError, match="must be nodes"):
        module.to_bytes()
