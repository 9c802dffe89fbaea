"""QIR between its two versions, judged by a pyqir that has typed pointers."""

from bcio.targets.retarget import retarget
from tests.support import FIXTURES, llvm_as
from tests.targets.consumers.oracles import run_pyqir
from tests.targets.conversions import convert_text, converted, judge, load

READ = """
import pyqir, sys
module = pyqir.Module.from_bitcode(pyqir.Context(), open(sys.argv[1], "rb").read())
print(module.verify(), pyqir.qir_major_version(module), pyqir.qir_minor_version(module))
(entry,) = filter(pyqir.is_entry_point, module.functions)
for call in entry.basic_blocks[0].instructions[1:-1]:
    ids = [f"q{pyqir.qubit_id(a)}" for a in call.args if pyqir.is_qubit_type(a.type)]
    ids += [f"r{pyqir.result_id(a)}" for a in call.args if pyqir.is_result_type(a.type)]
    print(call.callee.name.split("__")[3], *ids)
"""
BUILD = """
import pyqir.qis, pyqir.rt, sys
program = pyqir.SimpleModule("all", 3, 1)
(a, b, c), (result,), builder = program.qubits, program.results, program.builder
label = pyqir.Constant.null(pyqir.PointerType(pyqir.IntType(program.context, 8)))
pyqir.rt.initialize(builder, label)
for name in "h s s_adj t t_adj x y z reset".split():
    getattr(pyqir.qis, name)(builder, a)
for name in "cx cz swap".split():
    getattr(pyqir.qis, name)(builder, a, b)
for name in "rx ry rz".split():
    getattr(pyqir.qis, name)(builder, 0.5, b)
pyqir.qis.ccx(builder, a, b, c)
pyqir.qis.mz(builder, c, result)
pyqir.qis.if_result(builder, result, lambda: pyqir.qis.x(builder, a), lambda: None)
pyqir.rt.tuple_record_output(builder, pyqir.const(pyqir.IntType(program.context, 64), 1), label)
pyqir.rt.result_record_output(builder, result, label)
open(sys.argv[1], "wb").write(program.bitcode())
"""


def test_pyqir_finds_the_qubits_and_results(tmp_path):
    module, _ = converted(llvm_as((FIXTURES / "consumers" / "bell.ll").read_text()), 14)
    assert "bitcast" not in judge(module)
    module.save(tmp_path / "bell.bc")
    assert run_pyqir(READ, tmp_path / "bell.bc").splitlines() == [
        *("None 1 0", "h q0", "rz q0", "cnot q0 q1", "mz q0 r1", "mz q1 r0"),
        "result_record_output r1",
    ]


def test_what_pyqir_builds_comes_back_as_it_was(tmp_path):
    run_pyqir(BUILD, tmp_path / "all.bc")
    original = (tmp_path / "all.bc").read_bytes()
    raised, _ = converted(original, 22)
    assert '!"qir_major_version", i32 2}' in judge(raised)
    back, same = converted(original, 22, 14)[0], converted(original, 14)[0]
    assert judge(back) == judge(same)


def test_the_types_of_the_runtime():
    text = """declare ptr @__quantum__rt__array_get_element_ptr_1d(ptr, i64)
      declare ptr @__quantum__rt__result_to_string(ptr)
      declare void @__quantum__qis__x__ctl(ptr, ptr)
      declare ptr @__quantum__rt__callable_create(ptr, ptr, ptr)"""
    result, _ = convert_text(text, 14)
    assert "i8* @__quantum__rt__array_get_element_ptr_1d(%Array*, i64)" in result
    assert "%String* @__quantum__rt__result_to_string(%Result*)" in result
    assert "@__quantum__qis__x__ctl(%Array*, %Qubit*)" in result
    tables = "[4 x void (%Tuple*, %Tuple*, %Tuple*)*]*, [2 x void (%Tuple*, i32)*]*"
    assert f"%Callable* @__quantum__rt__callable_create({tables}, %Tuple*)" in result


def test_a_gate_of_a_vendor_needs_its_signature():
    text, diagnostics = "declare void @__quantum__qis__zz__body(ptr, ptr)\n", []
    text += "declare void @__quantum__qis__h__body(ptr)"
    retarget(load(llvm_as(text), diagnostics), "llvm-14")
    assert "types QIR gives to __quantum__qis__zz__body:" in str(diagnostics.pop())
    given = b"%Qubit = type opaque\ndeclare void @__quantum__qis__zz__body(%Qubit*, %Qubit*)"
    module = load(llvm_as(text), diagnostics)
    retarget(module, "llvm-14", signatures=load(given))
    assert judge(module).count("%Qubit*") == 3
    assert not diagnostics
