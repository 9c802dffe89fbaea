"""Debug info as evidence for pointees."""

import re

from tests.support import llvm
from tests.targets.conversions import converted, judge

SOURCE = b"""
struct hidden;
typedef struct { short kind; double *weights; struct hidden *rest; } layer;
namespace net { struct model { int count; layer *layers[2]; float bias[3]; model *next; }; }
extern "C" {
long *counter;
void unused(const layer *l, struct hidden *h, unsigned **rows) {}
float last(net::model *m) { return m->bias[2]; }
layer *first(void *p) { return (layer *)p; }
}
"""


def compile_with(*flags):
    emit = ["-c", "-emit-llvm", "-x", "c++", "-", "-o", "-"]
    return llvm("clang", 22, "-fstandalone-debug", *flags, *emit, stdin=SOURCE)


def test_pointers_get_the_types_of_the_source():
    text = judge(converted(compile_with("-O2", "-g"), 14)[0])
    assert '%"struct.net::model" = type { i32, [2 x %struct.layer*], [3 x float], %"str' in text
    assert "%struct.layer = type { i16, double*, %struct.hidden* }" in text
    assert "%struct.hidden = type opaque" in text
    assert re.search(r"@unused\(%struct.layer\* .*%struct.hidden\* .*i32\*\* ", text)
    assert re.search(r"%struct.layer\* @first\(", text)
    assert "global i64* null" in text


def test_without_it_they_are_unknown():
    text = judge(converted(compile_with("-O2", "-g0"), 14)[0])
    assert re.search(r"@unused\(i8\* .*i8\* .*i8\* ", text)
