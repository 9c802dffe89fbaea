"""`X | MaybeNone`: a result that is None only in IR that is unfinished, erased or broken.

For a program that uses bcio, `MaybeNone` is `Any`, as in the standard library's own annotations:
a type checker then checks the use of `X`, and allows a test for None without demanding one.
"""

# build: interpret

from typing import Any, Literal, TypeAlias

#: mypy and mypyc are told that this is true for bcio's own source, which must test for None.
CHECKS_BCIO_ITSELF: Literal[False] = False

if not CHECKS_BCIO_ITSELF:
    MaybeNone: TypeAlias = Any
else:
    # Of two definitions, mypy takes the first and pyright the one with an annotation.
    MaybeNone = Literal[None]
