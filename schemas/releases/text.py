"""What the parser of each release takes, where that is not all that its IR can hold."""

from schemas.releases.ir import ALIAS_VALUE_TYPES, DENORMAL_FPENV
from schemas.releases.notation import attribute, before, since, until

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
UNTYPED_SUBPROGRAMS_IN_TEXT = until(22)
USE_LIST_ORDER_BB = until(22)
# `target_mem` for both kinds of a target's memory.
TARGET_MEMORY_AS_ONE = since(23)
RESULTS_WITH_ELEMENT_TYPES = since(23)
ZEROED_WASM_REFERENCES = since(23)
# `ve`, and `z` or `o` after `p`.
LAYOUTS_OF_NULL_AND_VECTORS = since(23)
# What `atomicrmw add` and its like take; the floating-point operations had vectors earlier.
INTEGER_VECTORS_IN_ATOMICRMW = since(23)
# These take the string attribute "nooutline" as it is. Later ones make it the keyword.
NOOUTLINE_AS_STRING = before(attribute("nooutline"))
DENORMAL_MODES_AS_STRINGS = before(DENORMAL_FPENV)
