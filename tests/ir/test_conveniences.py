"""Lookups that raise, fields that take what the builder takes, and display in a notebook."""

import html
import re
import shutil

import pytest

import bcio

TEXT = """
%pair = type { i32, i32 }
@total = global %pair zeroinitializer
define i32 @"<b>"(i32 %x, { i32, i32 } %both) {
entry:
  %sum = add i32 %x, 1
  %first = extractvalue { i32, i32 } %both, 0
  br label %done
done:
  ret i32 %sum
}"""


@pytest.fixture
def module():
    return bcio.Module.parse(TEXT)


def test_a_lookup_gives_the_thing_or_says_what_is_missing(module):
    f = module.function("<b>")
    lookups = {"total": module.global_variable, "pair": module.struct, "<b>": module.function}
    lookups |= {"both": f.argument, "done": f.block, "sum": f.instruction}
    for name, lookup in lookups.items():
        assert lookup(name).name == name
        with pytest.raises(bcio.IRError, match=f"named '{name}s': did you mean '{name}'"):
            lookup(name + "s")
    with pytest.raises(bcio.IRError, match=r"has no block named 'sum'$"):
        f.block("sum")


def test_fields_take_what_the_builder_takes(module):
    f, total = module.function("<b>"), module.global_variable("total")
    add = f.instruction("sum")
    add.flags = ["nuw"]
    assert "add nuw i32" in str(add)
    add.flags = "nsw nuw"
    with pytest.raises(bcio.IRError, match="cannot have the flag `exact`"):
        add.flags = "exact"
    assert add.flags == {"nsw", "nuw"}
    f.instruction("first").indices = 1
    total.initializer, total.sanitizer_flags = [3, 4], "no_sanitize_address"
    assert str(f.instruction("first")).endswith("%both, 1")
    assert str(total).endswith("{ i32 3, i32 4 }, no_sanitize_address")


def test_a_notebook_gets_the_text_highlighted_and_escaped(module):
    for shown in (module, module.function("<b>")):
        page = shown._repr_html_()
        assert "<b>" not in page and re.search(r'<span style="color[^>]*>define</span>', page)
        assert html.unescape(re.sub("<[^>]*>", "", page)).strip() == str(shown).strip()


def test_a_long_module_is_cut_short_and_says_so():
    module = bcio.Module()
    for _ in range(1200):
        module.add_global("g", module.context.i8)
    assert re.search(r"; 2\d\d more lines", module._repr_html_())


def test_without_graphviz_a_graph_shows_as_text(module, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    graph = module.function("<b>").graph(code=False)
    assert "b0 -> b1" in str(graph) and "add" not in str(graph)
    (text,) = graph._repr_mimebundle_().values()
    assert "needs Graphviz" in text and text.endswith(str(graph))


@pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz is not installed")
def test_a_graph_is_drawn(module):
    drawing = module.function("<b>").graph()._repr_mimebundle_()["image/svg+xml"]
    assert "<svg" in drawing and "%sum = add i32" in drawing and "<b>" not in drawing


def test_local_linkage_resets_what_a_local_symbol_cannot_have(module):
    total = module.global_variable("total")
    total.visibility, total.dll_storage = "protected", "dllexport"
    total.linkage = "internal"
    assert str(total) == "@total = internal global %pair zeroinitializer"
