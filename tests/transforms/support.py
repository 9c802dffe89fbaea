"""Running a pass on a little IR text."""

import bcio
from tests.support import parse

DECLARATIONS = """
@g = global i32 0
declare void @unknown()
declare void @keep(ptr)
declare void @read(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare void @throws() memory(none)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare noalias ptr @malloc(i64)
declare void @free(ptr captures(none))
declare i32 @setjmp(ptr) returns_twice
declare i32 @__gxx_personality_v0(...)
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = distinct !{!7}
!8 = distinct !{!8, !7}
!9 = !{!8}
"""
CHAR, INT, FLOAT = (f", !tbaa !{number}" for number in (4, 5, 6))
IN_SCOPE, NOT_IN_SCOPE = ", !alias.scope !9", ", !noalias !9"
PERSONALITY = "personality ptr @__gxx_personality_v0"


def module_of(text):
    """In `text`, a `;` ends a line."""
    return parse(text.replace(";", "\n") + DECLARATIONS)


def function_of(body, head=""):
    """`@f(%p, %q, %n, %c)`, which returns `%n` where the body ends."""
    start = f"define i32 @f(ptr %p, ptr %q, i32 %n, i1 %c) {head} {{ entry:"
    return module_of(f"{start}; {body}; ret i32 %n }}").get_function("f")


def run(module, passes):
    """The remarks. The result must be valid, and the pass must say truly if it changed anything."""
    bcio.verify(module)
    remarks, before = [], str(module)
    module.context.diagnostic_handler = remarks.append
    assert bcio.run_passes(module, passes) == (str(module) != before)
    bcio.verify(module)
    return remarks


def count(function, opcode):
    return [each.opcode for each in function.instructions].count(opcode)
