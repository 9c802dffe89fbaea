"""From LLVM 23 a `bitcast` goes between pointers and bytes, which is more than a change of name."""

import bcio
from tests.transforms.arc.support import module_text, outline


def after(passes, body):
    module = bcio.Module.parse(module_text(body, extra="@kept = global b64 0"), 23)
    bcio.run_passes(module, passes)
    bcio.verify(module)
    return module


def test_the_result_of_a_call_does_not_stand_in_for_bytes():
    body = """%b = bitcast ptr %x to b64; %p = bitcast b64 %b to ptr; %again = bitcast ptr %p to b64
        %r = retain(%p); store b64 %b, ptr @kept; store b64 %again, ptr @kept; use(%p); ret void"""
    text = str(after("objc-arc-contract", body))
    assert "store b64 %b," in text and "store b64 %again," in text and "@use(ptr %r)" in text


def test_turning_an_object_into_bytes_is_a_use_of_it():
    body = "retain(%x); churn(); %b = bitcast ptr %x to {}; release(%x)!; ret void"
    assert outline(after("objc-arc", body.format("ptr"))) == "churn"
    assert outline(after("objc-arc", body.format("b64"))) == "retain churn release"
