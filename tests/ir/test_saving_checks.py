"""What `save` and `to_bytes` say about broken IR, and where a data layout is checked."""

import pytest

import bcio
from tests.support import FIXTURES

TEXT = "define i32 @f(i32 %x) {\n %y = add i32 %x, 1\n %z = add i32 %y, 1\n ret i32 %z\n}"
pytestmark = pytest.mark.filterwarnings("error")


def broken():
    module = bcio.load(bcio.Module.parse(TEXT).to_bytes())
    function = module.function("f")
    function.instruction("z").insert_before(function.instruction("y"))
    return module


def test_a_broken_edit_is_saved_with_a_warning(tmp_path):
    with pytest.warns(bcio.BcioWarning, match="LLVM will reject.*%y"):
        broken().save(tmp_path / "a.bc")
    assert (tmp_path / "a.bc").read_bytes() == broken().to_bytes(verify=False)


def test_broken_text_warns_too():
    with pytest.warns(bcio.BcioWarning, match="LLVM will reject"):
        bcio.Module.parse(str(broken())).to_bytes()


def test_verify_raises_and_leaves_the_old_file(tmp_path):
    (tmp_path / "a.bc").write_text("old")
    with pytest.raises(bcio.VerificationError):
        broken().save(tmp_path / "a.bc", verify=True)
    assert (tmp_path / "a.bc").read_text() == "old"


def test_bitcode_that_was_not_edited_is_verified_only_on_request():
    module = bcio.load(broken().to_bytes(verify=False))
    module.to_bytes()
    with pytest.raises(bcio.VerificationError):
        module.to_bytes(verify=True)


@pytest.mark.parametrize("name", ["compiled/hello.bc", "dxil/ps_solid.dxil"])
@pytest.mark.parametrize(("verify", "times"), [(None, 1), (True, 1), (False, 0)])
def test_an_edited_module_is_verified_once(name, verify, times):
    stages = []
    context = bcio.Context(progress=lambda stage, *_: stages.append(stage))
    module = bcio.load(FIXTURES / name, context=context)
    bodies = [each for each in module.functions if not each.is_declaration]
    bodies[0].entry_block.name = "renamed"
    module.to_bytes(verify=verify)
    assert stages.count("verifying") == times * len(bodies)


def test_a_broken_shader_is_not_signed():
    module = bcio.load(FIXTURES / "dxil/ps_solid.dxil")
    main = next(each for each in module.functions if not each.is_declaration)
    main.entry_block.last.insert_before(main.entry_block.first)
    with pytest.raises(bcio.VerificationError):
        module.to_bytes()


def test_bitcode_under_the_name_of_text_warns(tmp_path):
    with pytest.warns(bcio.BcioWarning, match=r"a\.ll: `save` writes bitcode"):
        bcio.Module.parse(TEXT).save(tmp_path / "a.ll")
    assert (tmp_path / "a.ll").read_bytes().startswith(b"BC")


@pytest.mark.parametrize("text", ["nonsense", "e-p:0:64", "e-i32:24", "e--m:e"])
def test_a_bad_data_layout_is_refused_by_the_api(text):
    module = bcio.Module()
    with pytest.raises(bcio.IRError, match="in the data layout"):
        module.data_layout = text
    with pytest.raises(bcio.IRError, match="in the data layout"):
        bcio.DataLayout(text)
    assert module.data_layout == ""
