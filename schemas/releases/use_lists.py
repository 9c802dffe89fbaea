"""Use lists, as far as their order shows."""

from schemas.releases.notation import since, until

# Reading makes each constant at its record. Later releases wait until it is used.
EAGER_CONSTANTS = until(14)
USE_LISTS_OF_PLAIN_CONSTANTS = until(20)
SHUFFLE_MASKS_AS_OPERANDS = until(10)
BLOCK_ADDRESSES_USE_FUNCTIONS = until(20)
BLOCK_ADDRESSES_USE_BLOCKS = until(22)
# The text has the order of a constant after all functions, and not in the last one that uses it.
USE_ORDERS_AFTER_FUNCTIONS = since(13)
