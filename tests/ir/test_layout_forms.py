"""The parts of a data layout, and the types, that came with LLVM 23."""

import re

import pytest

import bcio
from tests.support import llvm

TYPES = ["<4 x i32>", "<2 x i32>", "<3 x i16>", "<8 x double>", "b24", "b64", "ptr addrspace(1)"]


@pytest.mark.parametrize("layout", ["e", "ve", "ve-v128:64", "ve-i16:32:64-i64:64-pz1:32:32"])
def test_alignments_are_those_that_llvm_gives_a_load(layout):
    loads = "".join(f"  load {type}, ptr %p\n" for type in TYPES)
    text = f'target datalayout = "{layout}"\ndefine void @f(ptr %p) {{\n{loads}  ret void\n}}\n'
    bitcode = llvm("llvm-as", 23, stdin=text.encode())
    wanted = re.findall(rb"align (\d+)", llvm("llvm-dis", 23, stdin=bitcode))
    module = bcio.load(bitcode)
    types = [each.type for each in module.get_function("f").instructions[:-1]]
    assert [module.layout.abi_alignment(type) for type in types] == [int(each) for each in wanted]


def test_aligning_vectors_as_their_elements_makes_another_layout():
    plain = bcio.DataLayout("e")
    assert plain.aligns_like(bcio.DataLayout("p:32:32-v128:128"))
    assert not plain.aligns_like(bcio.DataLayout("ve-v64:64-v128:128"))
