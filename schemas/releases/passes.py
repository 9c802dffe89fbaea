"""What the optimising passes must know."""

from schemas.releases.notation import attribute, since

SUBROUTINE_CONVENTIONS = since(3.9)
MEMORY_ATTRIBUTE = attribute("memory")
CAPTURES_ATTRIBUTE = attribute("captures")
