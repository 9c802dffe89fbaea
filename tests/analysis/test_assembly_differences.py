"""The properties of module assembly count in a comparison."""

import bcio
from bcio.analysis.comparison import compare_modules


def module_for(cpu):
    module = bcio.Module(release=23)
    module.assembly_parts = (bcio.AssemblyPart("nop\n", target_cpu=cpu),)
    return module


def test_the_same_assembly_for_another_processor_differs():
    assert not compare_modules(module_for("k8"), module_for("k8"))
    assert compare_modules(module_for("k8"), module_for("znver3"))
