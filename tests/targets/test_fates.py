"""Everything that LLVM reads is declared with its fate, and a conversion carries that out."""

import platform

import pytest

import bcio
from bcio.errors import TargetError
from bcio.intrinsics.table import GENERIC, intrinsics_of
from bcio.records.generated import fates, keywords
from bcio.records.generated.attributes import BY_NAME
from bcio.targets.fates import entry_for
from bcio.targets.intrinsics import hints, lowering
from tests.support import llvm_tool, parse
from tools.find_settings import find_names

KEYWORDS = {
    "attributes": (fates.ATTRIBUTES, BY_NAME),
    "metadata": (fates.METADATA_KINDS, keywords.METADATA_KIND.by_name),
    "bundles": (fates.BUNDLES, keywords.BUNDLE_TAG.by_name),
    "intrinsics": (fates.INTRINSICS, {i.name[len("llvm.") :]: i for i in intrinsics_of(GENERIC)}),
}
#: Read by name before they had a number.
OLDER_THAN_THEIR_NUMBER = {"llvm.loop", "nosanitize"}


@pytest.mark.parametrize("sort", KEYWORDS)
def test_every_keyword_has_a_fate(sort):
    table, known = KEYWORDS[sort]
    assert not [name for name in known if entry_for(table, name) is None]
    assert not [name for name in table if name not in known and not name.endswith("*")]
    # Only what all releases have may stay.
    kept = {name for name in known if entry_for(table, name) == fates.KEPT}
    assert {n for n in kept if not all(map(known[n].has, bcio.RELEASES))} <= OLDER_THAN_THEIR_NUMBER


def test_an_intrinsic_is_dropped_or_expanded_only_as_declared():
    for name in lowering._EXPANSIONS.keys() & KEYWORDS["intrinsics"][1].keys():
        assert entry_for(fates.INTRINSICS, name) != fates.REFUSED, name
    lost = {n for n, fate in fates.INTRINSICS.items() if fate in (fates.HINT, fates.DEBUG)}
    assert lost <= hints.EXPANSIONS.keys()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the search reads x86-64 code")
def test_every_string_that_the_newest_release_reads_has_a_fate():
    llvm_tool("opt", 23)
    found = find_names(23)
    tables = {
        "attribute": fates.STRING_ATTRIBUTES,
        "flag": fates.MODULE_FLAGS,
        "attachment": {**fates.OTHER_ATTACHMENTS, **fates.METADATA_KINDS},
    }
    assert "frame-pointer" in found["attribute"] and "PIC Level" in found["flag"]
    assert "srcloc" in found["attachment"]
    assert not [n for sort, names in found.items() for n in names if not entry_for(tables[sort], n)]


def function(attributes):
    return f"define void @f() {attributes} {{\nret void\n}}"


def flag(key, value):
    return f'!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !"{key}", {value}}}'


def convert(text, target):
    module = parse(text)
    return module, bcio.retarget(module, f"llvm-{target}", warn=False)


@pytest.mark.parametrize(
    ("text", "first", "what"),
    [
        (function('"zero-call-used-regs"="all"'), 15, 'attribute `"zero-call-used-regs"`'),
        (function('"aarch64_pstate_sm_enabled"'), 16, 'attribute `"aarch64_pstate_sm_enabled"`'),
        ('@g = global i8 0 "toc-data"', 13, 'attribute `"toc-data"`'),
        (flag("stack-protector-guard", '!"global"'), 13, 'module flag "stack-protector-guard"'),
        (flag("override-stack-alignment", "i32 32"), 13, 'flag "override-stack-alignment"'),
    ],
)
def test_refused_before_the_first_release_that_reads_it(text, first, what):
    assert not convert(text, first)[1]
    with pytest.raises(TargetError, match=f"has no .*{what}: it came in LLVM {first}"):
        convert(text, first - 1)


@pytest.mark.parametrize(
    ("text", "target", "part", "what"),
    [
        (function('"no-builtins"'), 9, "weakenings", 'attribute `"no-builtins"`'),
        (function('"no-builtin-memset"'), 9, "weakenings", 'attribute `"no-builtin-memset"`'),
        (function("sanitize_type"), 19, "weakenings", "attribute `sanitize_type`"),
        (function("hot"), 11, "hints", "attribute `hot`"),
        (flag("DWARF64", "i32 1"), 11, "debug_info", 'debug info: module flag "DWARF64"'),
        (
            '!llvm.dependent-libraries = !{!0}\n!0 = !{!"m"}',
            8,
            "weakenings",
            "named metadata `!llvm.dependent-libraries`",
        ),
    ],
)
def test_a_loss_is_in_its_class(text, target, part, what):
    module, losses = convert(text, target)
    assert dict(getattr(losses, part)) == dict(losses) == {what: 1}
    assert what.split()[-1].strip('`"!') not in str(module)


@pytest.mark.parametrize(
    "text",
    [function('"zero-call-used-regs"="skip"'), flag("cf-protection-branch", "i32 0")],
)
def test_a_setting_that_is_off_is_no_loss(text):
    assert not convert(text, 6)[1]


def test_a_front_ends_own_pass_through():
    module, losses = convert(function('"my-own"="1" !my.own !{}') + flag("mine", "i32 3"), 5)
    assert not losses and all(name in str(module) for name in ('"my-own"="1"', "!my.own", '"mine"'))


def test_what_nobody_has_judged_is_refused(monkeypatch):
    monkeypatch.delitem(fates.ATTRIBUTES, "hot")
    with pytest.raises(TargetError, match="LLVM 11 has no attribute `hot`"):
        convert(function("hot"), 11)
