"""Small ARC functions in a short notation, for the tests of the passes."""

import re

import bcio
from bcio.transforms.manager import run_passes
from tests.support import llvm, parse

SIGNATURES = {
    "retain": "ptr (ptr)",
    "release": "void (ptr)",
    "retainAutoreleasedReturnValue": "ptr (ptr)",
    "unsafeClaimAutoreleasedReturnValue": "ptr (ptr)",
    "autorelease": "ptr (ptr)",
    "autoreleaseReturnValue": "ptr (ptr)",
    "retainedObject": "ptr (ptr)",
    "autoreleasePoolPush": "ptr ()",
    "autoreleasePoolPop": "void (ptr)",
    "initWeak": "ptr (ptr, ptr)",
    "storeWeak": "ptr (ptr, ptr)",
    "loadWeak": "ptr (ptr)",
    "loadWeakRetained": "ptr (ptr)",
    "destroyWeak": "void (ptr)",
    "clang.arc.use": "void (...)",
    "clang.arc.noop.use": "void (...)",
}
OTHERS = {"use": "void (ptr)", "churn": "void ()", "make": "ptr ()", "peek": "i32 (ptr)"}
ATTACHED = '[ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]'
_SHORT = {"retainRV": "retainAutoreleasedReturnValue", "autoreleaseRV": "autoreleaseReturnValue"}
_CALL = re.compile(r"(?<![\w@.\"])([\w.]+)\(([^()]*)\)(!?)")


def module_text(body, result="void", head="", extra=""):
    """`@f(%x, %y, %c)`, where `;` ends a line, `use(%x)` is a call and `release(%x)!` imprecise."""
    functions = {name: (f"llvm.objc.{name}", type) for name, type in SIGNATURES.items()}
    functions |= {name: (name, type) for name, type in OTHERS.items()}

    def write_call(match):
        symbol, type = functions[_SHORT.get(match[1], match[1])]
        arguments = ", ".join(f"ptr {each}" for each in match[2].replace(",", " ").split())
        tag = ", !clang.imprecise_release !{}" if match[3] else ""
        return f"call {type} @{symbol}({arguments}){tag}"

    lines = _CALL.sub(write_call, body).replace(";", "\n").replace("invoke call", "invoke")
    declarations = [
        f"declare {type.replace(' ', f' @{symbol}', 1)}" + " memory(read)" * (symbol == "peek")
        for symbol, type in functions.values()
    ]
    start = f"define {result} @f(ptr %x, ptr %y, i1 %c) {head} {{\nentry:\n"
    return "\n".join([extra, *declarations, start + lines + "\n}\n"])


def outline(module):
    """What `@f` calls, with its labels and stores: "entry: retain use exit: release"."""
    short = {long: name for name, long in _SHORT.items()}
    words = []
    for block in module.get_function("f").blocks:
        words.append(f"{block.name}:")
        for instruction in block.instructions:
            if instruction.opcode in ("call", "invoke"):
                name = re.sub(r"^(llvm\.objc\.|objc_)", "", instruction.callee.name) or "asm"
                words.append(short.get(name, name))
            elif instruction.opcode in ("load", "store"):
                words.append(instruction.opcode)
    return " ".join(words).removeprefix("entry:").strip()


def optimized(text, passes="objc-arc", release=22):
    """The module after bcio's passes, which must have left it valid and told the truth."""
    module = parse(text, release)
    before = str(module)
    assert run_passes(module, passes) == (str(module) != before)
    bcio.verify(module, strict=True)
    return module


def optimized_by_llvm(text, passes="objc-arc"):
    return bcio.load(llvm("opt", 22, f"-passes={passes}", "-o", "-", stdin=text.encode()))


def bodies(module):
    """The definitions as text, with the numbers of attribute groups and metadata taken out."""
    text = str(module)
    groups = dict(re.findall(r"^attributes (#\d+) = (.*)", text, re.MULTILINE))
    code = "\n".join(re.findall(r"^define .*?^}", text, re.MULTILINE | re.DOTALL))
    code = re.sub(r"#\d+", lambda group: groups[group[0]], code)
    return re.sub(r"!\d+| *; preds.*", "", code)
