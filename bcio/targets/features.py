"""Which releases have each form that only a conversion needs to know about.

These are rules of the verifier and habits of the code generator. What the file format itself can
hold is declared in `schemas/`.
"""

from __future__ import annotations

from typing import Final

from bcio.records.kinds import FOREVER, OLDEST_VERSION, Span
from bcio.releases import Release


def since(first: float) -> Span:
    return Span(Release.get(first).version, FOREVER)


def until(last: float) -> Span:
    return Span(OLDEST_VERSION, Release.get(last).version)


def between(first: float, last: float) -> Span:
    return Span(Release.get(first).version, Release.get(last).version)


ALWAYS: Final = Span(OLDEST_VERSION, FOREVER)

# Types and globals.
TOKENS: Final = since(3.8)
SCALABLE_VECTORS: Final = since(9)
SCALABLE_STRUCTS: Final = since(12)
SCALABLE_ARRAYS: Final = since(18)
BFLOAT: Final = since(11)
X86_AMX: Final = since(12)
X86_MMX: Final = until(19)
TARGET_TYPES: Final = since(16)
IFUNCS: Final = since(3.9)
GLOBAL_VARIABLE_ATTRIBUTES: Final = since(5)
DSO_LOCAL: Final = since(6)
FUNCTION_ADDRESS_SPACES: Final = since(8)
PARTITIONS: Final = since(9)
TWO_FIELD_CONSTRUCTORS: Final = until(8)
PRIVATE_COMDAT_KEYS: Final = since(10)
WEAK_IMPORTS: Final = since(12)
ELF_GROUPS_THAT_KEEP_DUPLICATES: Final = since(13)
HUGE_ALIGNMENTS: Final = since(14)
SANITIZER_FLAGS: Final = since(15)
RESOLVERS_IN_OTHER_ADDRESS_SPACES: Final = since(16)
AVAILABLE_EXTERNALLY_ALIASES: Final = since(16)

# Attributes.
NULL_POINTER_STRING: Final = between(7, 10)
FRAME_POINTER_STRING: Final = since(8)
OLD_FRAME_POINTER_STRINGS: Final = until(9)
NOFREE_PARAMETERS: Final = since(10)
INLINE_STACK_PROBES: Final = since(11)
STRICTFP_ONLY_WITHIN_STRICTFP: Final = since(11)
BYVAL_INTERRUPT_FRAMES: Final = since(12)
ALIGNSTACK_PARAMETERS: Final = since(13)
ELEMENT_TYPES_ON_ASSEMBLY: Final = since(14)
ALIGNED_VALUES: Final = until(11)
ALIGNED_POINTER_VECTORS: Final = since(15)
IMPLICIT_SECTION_NAMES: Final = until(18)
HIGHLY_ALIGNED_BYVAL: Final = since(19)
EMPTY_TARGET_FEATURES: Final = until(21)

# Instructions and constants.
FUNCLETS: Final = since(3.8)
OPERAND_BUNDLES: Final = since(3.8)
ATOMIC_ACCESS_TO_FLOATS_AND_POINTERS: Final = since(3.8)
CMPXCHG_OF_POINTERS: Final = since(3.9)
INRANGE_INDICES: Final = between(4, 18)
FNEG: Final = since(8)
CASTS_OF_ONE_POINTER_VECTORS: Final = since(8)
CALLBR: Final = since(9)
XCHG_OF_FLOATS: Final = since(9)
FREEZE: Final = since(10)
SCALABLE_SHUFFLES: Final = since(10)
FAST_MATH_ON_ARRAYS: Final = since(10)
STATED_ALIGNMENTS: Final = since(11)
ASSUME_BUNDLES: Final = since(11)
CALLBR_OUTPUTS: Final = since(11)
STRONGER_FAILURE_ORDERING: Final = since(13)
UNWINDING_ASSEMBLY: Final = since(13)
UNDERALIGNED_ATOMICS: Final = since(13)
CASTS_OF_NON_INTEGRAL_POINTERS: Final = since(13)
ALLOCAS_IN_ANY_ADDRESS_SPACE: Final = since(15)
ATTACHED_ARC_FUNCTIONS: Final = since(14)
XCHG_OF_POINTERS: Final = since(15)
LABEL_CONSTRAINTS: Final = since(15)
CALLBR_WITH_A_LABEL_TWICE: Final = since(15)
SEPARATE_STORAGE_BUNDLES: Final = since(16)
EMPTY_PHIS: Final = since(16)
CALLBR_OUTPUTS_ON_INDIRECT_EDGES: Final = since(17)
INRANGE_OFFSETS: Final = since(19)
ATOMIC_UPDATE_OF_VECTORS: Final = since(19)
FAST_MATH_ON_STRUCTS: Final = since(20)
METADATA_IN_BUNDLES: Final = since(20)
CALLS_TO_ENTRY_POINTS: Final = until(20)
ATOMIC_ACCESS_TO_VECTORS: Final = since(22)
DEACTIVATION_SYMBOLS: Final = since(22)
CALLBR_OF_INTRINSICS: Final = since(22)

# Metadata.
LINKER_OPTIONS_NODE: Final = since(5)
ENTRY_COUNTS_WITH_IMPORTS: Final = since(5)
SIZED_TBAA: Final = since(6)
SYNTHETIC_ENTRY_COUNTS: Final = since(7)
DEREFERENCEABLE_CASTS: Final = since(10)
WEIGHTS_ON_INVOKES: Final = since(11)
RANGES_ON_VECTORS: Final = since(17)
POISONING_METADATA: Final = since(17)
WEIGHT_ORIGINS: Final = since(19)
SIZES_IN_MEMORY_PROFILES: Final = since(20)
UNKNOWN_PROFILES: Final = since(22)

# Debug info.
SUBPROGRAM_ATTACHMENTS: Final = since(3.8)
UNITS_LIST_SUBPROGRAMS: Final = until(3.8)
TYPE_REFERENCES_BY_NAME: Final = until(3.8)
BARE_VARIABLES: Final = until(4)
VARIABLE_EXPRESSIONS: Final = since(4)
FRAGMENTS: Final = since(4)
STACK_EXPRESSIONS: Final = since(5)
DEBUG_VALUE_OFFSETS: Final = until(5)
DEBUG_ADDRESSES: Final = between(6, 16)
EXPRESSION_IS_REQUIRED: Final = since(6)
DEBUG_LABELS: Final = since(7)
VARIABLE_COUNTS: Final = since(7)
DWARF_5: Final = since(7)
NAMELESS_GLOBAL_VARIABLES: Final = since(9)
ADDRESS_SPACES_OF_RVALUE_REFERENCES: Final = since(9)
DEBUG_INFO_ON_DECLARATIONS: Final = since(10)
GENERAL_BOUNDS: Final = since(11)
WIDE_ENUMERATORS: Final = since(11)
CLASSES_WITH_NO_FILE: Final = since(12)
ARGUMENT_LISTS: Final = since(13)
ASSIGNMENT_TRACKING: Final = since(16)
RETAINED_IMPORTS: Final = since(17)
PARTLY_EMBEDDED_SOURCE: Final = since(18)
OPTIONAL_BOUNDS: Final = since(19)
COMPUTED_SIZES: Final = since(21)
ELEMENTS_ARE_REQUIRED: Final = since(21)
DECLARED_VALUES: Final = since(22)
RETAINED_TYPES: Final = since(22)

# Particular runtimes and machines.
OBJC_INTRINSICS: Final = since(8)
ARC_MARKER_FLAG: Final = since(9)
OBJC_CALLS_NAME_THEIR_FUNCLET: Final = since(16)
AMDGPU_FLAT_IS_SPACE_ZERO: Final = since(7)

# Intrinsics, where more than one step needs to know.
LIFETIMES_IN_ANY_ADDRESS_SPACE: Final = since(5)
SIZED_LIFETIMES: Final = until(21)
