"""The LLVM releases, and the table of what sets them apart.

A difference is a named span of releases. The table has a section, in a file of its own, for each
kind of difference; `bcio.releases.generated.spans` has them all under one roof. A release is always
written as LLVM numbers it: 3.7 or 14.
"""

RELEASES = (3.7, 3.8, 3.9, *range(4, 24))
#: What `bcio.Module()` makes, and what text is read as if it fits. Programs rely on it.
DEFAULT = 22
