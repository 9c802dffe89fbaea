"""What the generated table of intrinsics cannot say."""

from schemas.releases.notation import since, until

LIFETIMES_IN_ANY_ADDRESS_SPACE = since(5)
SIZED_LIFETIMES = until(21)

#: An overloaded intrinsic is known by its bare name too.
OPTIONAL_SUFFIXES = since(7)
#: Before these, a named struct is mangled as its bare name.
DELIMITED_STRUCT_SUFFIXES = since(5)
#: The table has the signatures of machine intrinsics from real libraries.
KNOWN_MACHINE_SIGNATURES = since(5)

# Changes to what the arguments are or mean
SQUARE_ROOTS_GIVE_NAN = since(5)
OBJECT_SIZE_OF_NULL = since(5)
COPY_ALIGNMENT_ATTRIBUTES = since(7)
DYNAMIC_OBJECT_SIZES = since(9)
ORDERED_REDUCTION_STARTS = since(9)
FINAL_REDUCTION_NAMES = since(12)
ANNOTATION_ARGUMENTS = since(12)
LANE_MASKS_COUNT_TRIPS = since(12)
POWERS_OF_ANY_INTEGER = since(13)
WIDE_XRAY_EVENTS = since(17)
COROUTINE_RESULTS = since(18)
SPLICES_BY_DIRECTION = since(22)
MASKED_ALIGNMENT_ATTRIBUTES = since(22)
COROUTINE_ENDS_WITHOUT_VALUE = since(22)
VARIABLE_SPLICES = since(23)
DEPENDENCE_MASKS_OF_INTEGERS = since(23)

# Uses that came later than the name
OVERFLOW_ON_VECTORS = since(9)
INVOKED_WASM_RETHROW = since(12)
RINT_TO_INTEGER_ON_VECTORS = since(18)
ROUND_TO_INTEGER_ON_VECTORS = since(20)
INVOKED_WASM_THROW = since(21)

# Code generators get these right for any machine, well after the name came
COMPILES_FUNNEL_SHIFTS = since(8)
COMPILES_POINTER_MASKS = since(11)
COMPILES_SATURATING_PRODUCTS = since(13)
#: Before these, a wide one calls a helper such as `__muloti4`, which libgcc lacks.
COMPILES_OVERFLOWING_PRODUCTS = since(14)
COMPILES_ROUNDING_TO_EVEN = since(16)
COMPILES_MINIMUM = since(19)
COMPILES_PROBABILITIES = since(20)
COMPILES_VECTOR_INSERTS = since(22)
COMPILES_LAST_ACTIVE_LANE = since(22)
COMPILES_MINIMUM_NUMBER = since(22)

# The verifier
CHECKS_STATEPOINT_TOKENS = since(4)
CHECKS_MASKED_ALIGNMENT = since(9)
CHECKS_SCATTERED_ALIGNMENT = since(11)
CHECKS_SWAPPED_BYTES = since(11)
CHECKS_MATRIX_RESULTS = since(11)
CHECKS_ASSUMED_BUNDLES = since(11)
CHECKS_CONSTANT_TILES = since(13)
CHECKS_REDUCED_ELEMENTS = since(13)
CHECKS_SUBVECTOR_INDICES = since(13)
CHECKS_SPLICE_INDICES = since(14)
CHECKS_PREDICATED_CASTS = since(15)
CHECKS_ELEMENT_TYPES_OF_INTRINSICS = since(15)
CHECKS_FLOAT_CLASS_MASKS = since(16)
CHECKS_PREFETCHED_CACHE = since(16)
CHECKS_MATRIX_OPERANDS = since(17)
CHECKS_POINTER_MASKS = since(18)
CHECKS_THREAD_LOCAL_ADDRESSES = since(19)
CHECKS_VARIABLE_ARGUMENT_STARTS = since(19)
CHECKS_ASSUMED_CONDITION = since(22)
CHECKS_UNUSED_INTRINSICS = since(23)
CHECKS_ASSUMED_VALUES = since(23)
CHECKS_COROUTINE_IDS = since(23)
