"""Where one spelling has had two meanings, or one setting two spellings."""

from schemas.releases.notation import attribute_value, before, between, since, until

# Meanings.
#: Before these, the optimiser takes it that code with no effect comes to an end.
ENDLESS_CODE = since(12)
#: Before these, breaking `nonnull` or `align` is undefined behaviour and not just poison.
POISONING_ATTRIBUTES = since(12)
#: Before these, a `noalias` argument that is inlined into a loop holds across all its turns.
DECLARED_ALIAS_SCOPES = since(12)
#: Before these, `!vcall_visibility` alone lets the optimiser remove virtual functions.
VIRTUAL_ELIMINATION_FLAG = since(11)
#: `!func_sanitize` lies ahead of the function, where it was once its first instruction.
FUNCTION_SIGNATURE_PREFIXES = since(17)
#: On ELF, `llvm.used` also keeps a section from the linker's `--gc-sections`.
RETAINED_SECTIONS = since(13)

# Branch protection on AArch64 and Arm.
BRANCH_PROTECTION = since(8)
ARM_BRANCH_PROTECTION = since(14)
BRANCH_PROTECTION_FLAGS = since(12)
#: The flags hold for each function that does not say otherwise, by "true" or "false".
BRANCH_PROTECTION_DEFAULTS = between(12, 18)
#: A flag of 2 says that the functions speak for themselves. One of 1 is a default again.
BRANCH_PROTECTION_COPIED = since(22)
GUARDED_CONTROL_STACKS = since(18)

# Denormal numbers.
DENORMALS_OF_FLOAT = since(11)
DENORMALS_BY_MACHINE = before(DENORMALS_OF_FLOAT)
DYNAMIC_DENORMALS = since(17)

# Other attributes.
PSTATE_ZA_ATTRIBUTES = between(16, 18)
ZA_DIRECTIONS = since(19)
AARCH64_STACK_PROBES = since(18)
RISCV_STACK_PROBES = since(20)

# Other module flags.
UNWIND_TABLE_KINDS = attribute_value("uwtable")
STACK_ALIGNMENT_FLAG = since(13)
CONTROL_FLOW_FLAGS_MERGE_BY_MIN = since(15)
SMALL_DATA_MERGES_BY_MIN = since(17)
#: Clang's limit for RISC-V's small data is 8 bytes unless told otherwise, and later 0.
SMALL_DATA_BY_DEFAULT = until(19)

# What a verifier takes in some releases only.
WHOLE_ATOMIC_ELEMENTS = until(10)
RELOCATIONS_OF_UNDEF = since(15)
STATEPOINT_RESULTS_OF_UNDEF = since(16)
TRUE_OR_FALSE_BRANCH_TARGETS = between(18, 18)
UNCHECKED_EDGES_OF_INTRINSICS = since(19)
VALUES_OF_OPAQUE_STRUCTS = until(20)
#: Before these, the reader gives intrinsics on two unnamed structs one name.
NUMBERED_INTRINSIC_NAMES = since(13)
OPERATORS_AFTER_ENTRY_VALUES = since(13)
