"""What the parser of each release takes, where that is not all that its IR can hold."""

from schemas.releases.ir import ALIAS_VALUE_TYPES
from schemas.releases.notation import before, since, until

CONSTANT_MEMBER_ACCESS = until(14)
OVERALIGNED_BYTES = until(15)
INDICES_WIDER_THAN_POINTERS = until(17)
ZEROED_IMAGES = until(17)
LOCAL_DLL_STORAGE = until(15)
UNTYPED_ALIASES = before(ALIAS_VALUE_TYPES)
NAMELESS_GLOBAL_VARIABLES_IN_TEXT = since(15)
# These let a subprogram's definition and a compile unit be uniqued.
UNIQUED_DEFINITIONS = until(3.7)
# These do not check the parameters of the target types that they know.
FREE_TARGET_TYPES = until(19)
# These take the spaces out of the section name of an Objective-C category list.
TRIMMED_CATEGORY_LISTS = since(6)
# These read `[]` as `undef`, and later ones as `poison`.
UNDEF_EMPTY_ARRAYS = until(19)
