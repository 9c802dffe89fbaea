"""What each release puts in a ThinLTO summary. `schemas/summary.py` has the records and flags."""

from schemas.releases.notation import between, since, until

# Earlier summaries can be read and written again, but not computed.
COMPUTED_SUMMARIES = since(7)
# Before this, the linker takes it that every vtable with a type is in the full-LTO half of a file.
SUMMARY_TELLS_OF_SPLITTING = since(8)
SUMMARY_LISTS_VTABLES = since(9)
SUMMARY_MARKS_CONSTANTS = since(11)
SUMMARY_COUNTS_ALL_BLOCKS = between(11, 16)
SUMMARY_COUNTS_BLOCKS = since(11)
SUMMARY_TELLS_OF_UNIFIED_LTO = since(17)
SUMMARY_MARKS_TAIL_CALLS = since(18)
SUMMARY_HAS_PARAMETER_ACCESSES = since(11)
SUMMARY_HAS_MEMORY_PROFILES = since(16)
SUMMARY_HAS_PROFILED_VTABLES = since(19)
SUMMARY_SKIPS_PSEUDO_PROBES = since(14)
SUMMARY_KEEPS_RESOLVERS_ALIVE = since(15)
SUMMARY_HIDES_LOCAL_UNNAMED_ADDR = since(15)
SUMMARY_FOLLOWS_DOMINATED_CALLS_ONLY = since(8)
SUMMARY_FOLLOWS_RELATIVE_LOADS = since(19)
SUMMARY_LISTS_RELATIVE_VTABLES = since(19)
SUMMARY_LISTS_ALIASES_IN_VTABLES = since(17)
CASTS_ARE_STRIPPED_THROUGH_ALIASES = until(9)

# What keeps a definition from being imported into another module.
NO_IMPORT_OF_WHAT_CANNOT_BE_INLINED = until(7)
NO_IMPORT_OF_ADDRESSED_BLOCKS = since(14)
NO_IMPORT_OF_LOCAL_IFUNC_CALLS = since(18)
NO_IMPORT_OF_LOCAL_IFUNC_USES = since(19)
