"""What the generated table of intrinsics cannot say."""

from schemas.releases.notation import since, until

LIFETIMES_IN_ANY_ADDRESS_SPACE = since(5)
SIZED_LIFETIMES = until(21)
