import pytest

import bcio
from bcio.analysis.call_graph import CallGraph

TEXT = """
@other = alias void (), ptr @leaf
@replaceable = weak alias void (), ptr @leaf
define void @main(ptr %p) { call void @even() call void %p() call void @even() ret void }
define void @even() { call void @odd() ret void }
define void @odd() { call void @even() call void @other() ret void }
define void @leaf() { call void asm "", ""() call void @outside() ret void }
define void @self() { call void @self() call void @replaceable() ret void }
declare void @outside()
"""


def names(functions):
    return [function.name for function in functions]


def test_edges():
    module = bcio.Module.parse(TEXT)
    graph, get = CallGraph(module), module.get_function
    assert names(graph.callees(get("odd"))) == ["even", "leaf"]
    assert names(graph.callers(get("even"))) == ["main", "odd"]
    assert len(graph.calls(get("main"), get("even"))) == 2
    assert [f.name for f in graph.functions if graph.indirect_calls(f)] == ["main", "self"]
    assert names(graph.reachable_from(get("odd"))) == ["odd", "even", "leaf", "outside"]
    with pytest.raises(bcio.IRError, match="not in this call graph"):
        graph.callees(bcio.Module.parse(TEXT).functions[0])


def test_components_come_callees_first():
    graph = CallGraph(bcio.Module.parse(TEXT))
    groups = [names(group) for group in graph.components()]
    assert groups == [["outside"], ["leaf"], ["even", "odd"], ["main"], ["self"]]
    assert names(filter(graph.is_recursive, graph.functions)) == ["even", "odd", "self"]


def test_a_long_cycle_needs_no_deep_stack():
    count = 1500
    lines = [
        f"define void @f{n}() {{ call void @f{(n + 1) % count}() ret void }}" for n in range(count)
    ]
    assert [len(g) for g in CallGraph(bcio.Module.parse("\n".join(lines))).components()] == [count]
