"""The two ways to the tokens, strings of any size, and what the parser remembers of tokens."""

import random
import re
import tracemalloc

import pytest

import bcio
from bcio.text.parser import lexer, literals
from bcio.text.parser.lexer import Source
from tests.support import FIXTURES, parse

BITS = [*'%@#^$!"\\:;/*+-._ \t\r\n,=(09az\0\xff', "/*", "*/", "!7", "1234567", "abcdefgh"]


def check_both_ways(data):
    matched, scanned = Source(data, "", False), Source(data, "", True)
    texts = [token.text for token in scanned.tokens]
    assert texts == [token.text for token in matched.tokens], data
    assert len(set(texts)) == len(set(scanned.tokens))
    for index in range(0, scanned.count, 1 + scanned.count // 20):
        assert data.startswith(texts[index].encode("latin-1"), scanned.offset_of(index))


@pytest.mark.parametrize("piece_size", [5, 1000])
def test_the_scanner_finds_the_tokens_of_the_pattern(piece_size, monkeypatch):
    monkeypatch.setattr(lexer, "_PIECE_SIZE", piece_size)
    for path in (FIXTURES / "text").glob("*.ll"):
        check_both_ways(path.read_bytes())
    chance = random.Random(piece_size)
    for _ in range(1500):
        check_both_ways("".join(chance.choices(BITS, k=chance.randrange(40))).encode("latin-1"))


def test_an_escape_may_span_the_pieces_of_a_string(monkeypatch):
    monkeypatch.setattr(literals, "_ESCAPED_AT_ONCE", 4)
    chance = random.Random(1)
    for _ in range(3000):
        text = "".join(chance.choices("\\\\\\5Cfxn\n\xe9", k=chance.randrange(16)))
        wanted = re.sub(
            r"\\(?:\\|([0-9a-fA-F]{2}))", lambda match: chr(int(match[1] or "5C", 16)), text
        )
        assert literals.unescaped_bytes(f'"{text}"', 1) == wanted.encode("latin-1")


def test_a_large_array_takes_a_few_times_the_memory_of_its_text():
    data = random.Random(1).randbytes(1000)
    text = '@d = constant [1000000 x i8] c"' + "".join([f"\\{each:02X}" for each in data]) * 1000
    text = f'{text}"'.encode()
    tracemalloc.start()
    try:
        module = bcio.load(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert module.get_global("d").initializer.data == data * 1000
    assert peak < 4 * len(text)


def test_a_known_phrase_is_not_taken_for_the_start_of_a_longer_one():
    lines = [
        "%a = add nuw i8 1, 1",
        "%b = add nuw nsw i16 1, 1",
        "%c = add nuw i8 1, 1",
        "call void @g(ptr noundef null, <2 x i8> <i8 1, i8 2>)",
        "call void @g(ptr noundef nonnull null, <2 x i16> <i16 1, i16 2>)",
        'call void @g(ptr addrspace(1) "a" null)',
        'call void @g(ptr "a"="b" null)',
        'call void @g(ptr "a"="b" null, i8 signext 1)',
        'call void @g(ptr "a"="b" null, i8 1)',
        "ret void",
    ]
    module = parse("declare void @g()\ndefine void @f() {\n" + "\n".join(lines) + "\n}")
    assert [str(each) for each in module.get_function("f").instructions] == lines


def test_more_phrases_than_are_kept():
    lines = [f"store <2 x i32> <i32 {n % 2500}, i32 -1>, ptr null, align 8" for n in range(3000)]
    module = parse("define void @f() {\n" + "\n".join(lines) + "\nret void }")
    assert [str(each) for each in module.get_function("f").instructions[:-1]] == lines


def test_a_name_means_nothing_after_its_function():
    with pytest.raises(bcio.ParseError, match="%x is not defined"):
        parse("define i8 @f(i8 %x) { ret i8 %x }\ndefine i8 @g() { ret i8 %x }")
