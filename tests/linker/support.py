"""Linking small texts, with llvm-link beside bcio."""

import re

import bcio
from tests.support import llvm, llvm_as, llvm_dis


def assembled(folder, texts, release=22):
    paths = [folder / f"{name}.bc" for name in "abcd"[: len(texts)]]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(llvm_as(text, release))
    return paths


def essence(bitcode, release=22):
    """Each definition, declaration and node, whatever its place and the numbers that it got."""
    text = re.sub(r"(?m)^(;|source_filename).*| +;.*", "", llvm_dis(bitcode, release))
    text = re.sub(r"(?<=\w)\.\d+\b|(?<=[!#])\d+", "", text)
    # llvm-link makes a list that it appends to distinct, which means nothing.
    text = re.sub(r'distinct (?=!{(i32 [56], )?!")', "", text)
    return sorted(re.findall(r"(?ms)^define .*?^}|^[^\n]+", text))


def assert_links_like_llvm(folder, texts, release=22, **options):
    """Both from files, whose bodies are moved, and from modules, which must stay as they are."""
    paths = assembled(folder, texts, release)
    flags = ["--" + name.replace("_", "-") for name in options]
    expected = essence(llvm("llvm-link", release, *flags, *paths, "-o", "-"), release)
    modules = [bcio.load(path) for path in paths]
    for inputs in (paths, modules):
        linked = bcio.link(inputs, **options)
        bcio.verify(linked, strict=True)
        assert essence(linked.to_bytes(), release) == expected
    assert [str(each) for each in modules] == [str(bcio.load(path)) for path in paths]


def parsed(*texts, release=22):
    names = [f"{name}.ll" for name in "abcd"]
    return [bcio.Module.parse(t, release, name=n) for t, n in zip(texts, names, strict=False)]


def defined(module):
    return sorted(value.name for value in module.global_values if not value.is_declaration)
