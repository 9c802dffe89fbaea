"""Differences that a conversion must bridge, though the file's records are the same."""

from schemas.releases.notation import since

# Debug info: tags, constants and flags.
ATOMIC_TYPES = since(4)
SET_TYPES = since(13)
STRING_BASE_TYPES = since(12)
IMMUTABLE_TYPES = since(14)
NAMELISTS = since(14)
STATIC_MEMBER_VARIABLES = since(18)
TEMPLATE_ALIASES = since(19)
PTRAUTH_TYPES = since(19)
# LLVM 7 has them, but its reader drops their discriminator and its code generator then crashes.
COMPILED_VARIANT_PARTS = since(8)
VARIANTS = since(21)
DIRECTIVES_ONLY_UNITS = since(8)
UNITS_WITH_NO_NAME_TABLE = since(8)
APPLE_NAME_TABLES = since(17)
LANGUAGES_OF_2017 = since(16)
SHA256_CHECKSUMS = since(11)
MAIN_IN_SUBPROGRAM_FLAGS = since(9)

# Values of "frame-pointer".
RESERVED_FRAME_POINTERS = since(19)
UNRESERVED_FRAME_POINTERS = since(22)

# Module flags, as each release's clang writes them.
OBJC_CLASS_PROPERTIES = since(3.9)
PIC_LEVELS_MERGE_BY_MAX = since(5)
TIGHT_OBJC_SECTION_NAMES = since(6)
DWARF_VERSIONS_MERGE_BY_MAX = since(10)
SWIFT_VERSIONS_APART = since(11)
BRANCH_PROTECTIONS_MERGE_BY_MIN = since(15)
PIC_LEVELS_MERGE_BY_MIN = since(16)
AMDHSA_VERSION_FLAG = since(19)

# What a data layout can say.
LAYOUT_NON_INTEGRAL_POINTERS = since(4)
LAYOUT_PROGRAM_SPACE = since(7)
LAYOUT_INDEX_WIDTHS = since(7)
LAYOUT_FUNCTION_POINTERS = since(9)
LAYOUT_XCOFF_MANGLING = since(11)
LAYOUT_GLOBAL_SPACE = since(12)
LAYOUT_GOFF_MANGLING = since(14)
LAYOUT_ODD_POINTER_WIDTHS = since(14)
LAYOUT_POINTER_PROPERTIES = since(22)

# Other attributes, instructions and metadata.
DENORMAL_MODE_PAIRS = since(11)
BARE_UNIFORM_WORK_GROUP_SIZE = since(23)
FEW_ASSUME_BUNDLES = since(23)
GUIDS_IN_CFI_FUNCTIONS = since(23)
