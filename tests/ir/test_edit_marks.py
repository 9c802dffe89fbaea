"""A module knows of each edit, and what is uniqued takes none."""

import pytest

import bcio
from tests.support import FIXTURES


def first(module, opcode):
    return next(i for f in module.functions for i in f.instructions if i.opcode == opcode)


def recorded(module):
    return next(r for f in module.functions for i in f.instructions for r in i.debug_records)


EDITS = {
    "name": lambda m: setattr(m.get_function("main"), "name", "start"),
    "linkage": lambda m: setattr(m.get_function("main"), "linkage", "weak"),
    "tail": lambda m: setattr(first(m, "call"), "tail", "notail"),
    "location": lambda m: setattr(first(m, "call"), "location", None),
    "operand": lambda m: first(m, "ret").set_operand(0, 77),
    "detach": lambda m: first(m, "ret").detach(),
    "block": lambda m: m.get_function("main").add_block(),
    "global": lambda m: m.add_string("new"),
    "triple": lambda m: setattr(m, "triple", "wasm32"),
    "comdat": lambda m: m.get_comdat("new"),
    "flag": lambda m: m.set_flag("new", 1),
    "named metadata": lambda m: m.named_metadata["llvm.ident"].clear(),
    "node": lambda m: m.get_function("main").subprogram.__setitem__("line", 99),
    "record": lambda m: setattr(recorded(m), "kind", "declare_value"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_known(edit):
    module = bcio.load(FIXTURES / "compiled/hello.bc")
    EDITS[edit](module)
    assert module.is_edited and module.clone().is_edited


@pytest.mark.parametrize("name", ["hello.bc", "hello.ll", "hello-14.bc", "shapes.bc"])
def test_looking_is_no_edit(name):
    module = bcio.load(FIXTURES / "compiled" / name)
    main = module.get_function("main")
    main.linkage, main.name = main.linkage, main.name
    assert main.instructions[0].users is not None and str(module) and module.to_bytes()
    bcio.verify(module)
    assert not module.is_edited and not module.clone().is_edited


def test_an_edit_belongs_to_one_function_and_one_module():
    context = bcio.Context()
    one, other = (bcio.load(FIXTURES / "compiled/hello.bc", context=context) for _ in range(2))
    main, printf = one.get_function("main"), one.get_function("printf")
    before = main.edit_count, printf.edit_count
    main.instructions[0].location = (
        None if main.instructions[0].location else first(one, "ret").location
    )
    main.subprogram["line"] = 99
    assert main.edit_count > before[0] and printf.edit_count == before[1]
    assert not other.is_edited


def test_what_is_uniqued_cannot_be_assigned_to():
    context = bcio.Context()
    attribute = bcio.Attribute.get(context, "align", 8)
    literal = bcio.StructType.get(context, [context.i8])
    fields = [
        (context.i32(7), "value type"),
        (context.double(1), "bits"),
        (bcio.ConstantData.string(context, b"a"), "data"),
        (bcio.ConstantExpr.cast("inttoptr", context.i64(1), context.ptr), "opcode flags"),
        (context.i32, "width kind subtypes"),
        (literal, "name is_packed is_literal"),
        (attribute, "name value"),
        (context.empty_attribute_set, "attributes"),
        (context.empty_attribute_list, "function parameters"),
        (bcio.MDString.get(context, "a"), "value"),
        (bcio.Release.get(14), "major has_poison"),
    ]
    for owner, names in fields:
        for name in names.split():
            with pytest.raises((AttributeError, bcio.IRError)):
                setattr(owner, name, {"type": context.i8, "name": "x"}.get(name, 9))


def test_assigning_an_opcode_or_a_type_is_checked():
    module = bcio.Module.parse(
        "define i32 @f(i32 %n) { %a = add nsw i32 %n, 1  %w = zext i32 %a to i64  ret i32 %a }"
    )
    add, extend, _ = module.functions[0].instructions
    add.opcode, extend.opcode, extend.type = "sub", "sext", bcio.IntegerType.get(module.context, 40)
    assert [str(add), str(extend)] == ["%a = sub nsw i32 %n, 1", "%w = sext i32 %a to i40"]
    for opcode, why in [("fadd", "floating"), ("xor", "flags"), ("load", "form"), ("x", "is no")]:
        with pytest.raises(bcio.IRError, match=why):
            add.opcode = opcode
    for value, why in [(add, "give it type i32"), (extend, "wider")]:
        with pytest.raises(bcio.IRError, match=why):
            value.type = module.context.i8
