"""Particular runtimes and machines."""

from schemas.releases.notation import since

OBJC_INTRINSICS = since(8)
ARC_MARKER_FLAG = since(9)
OBJC_CALLS_NAME_THEIR_FUNCLET = since(16)
AMDGPU_FLAT_IS_SPACE_ZERO = since(7)
