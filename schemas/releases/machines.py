"""Particular runtimes and machines."""

from schemas.releases.notation import since, until

OBJC_INTRINSICS = since(8)
ARC_MARKER_FLAG = since(9)
OBJC_CALLS_NAME_THEIR_FUNCLET = since(16)
AMDGPU_FLAT_IS_SPACE_ZERO = since(7)
#: Before these, roots, powers and logarithms are as exact as one instruction makes them.
AMDGPU_PRECISE_MATHS = since(17)
AMDGPU_PRECISE_ROOTS_OF_FLOATS = since(18)
AMDGPU_EXACT_REMAINDERS = since(22)
#: Before these, `round` of a small negative number loses its sign.
AMDGPU_ROUNDING = since(18)
#: Before these, `frem` mishandles an infinite divisor, and at first rounds its quotient down.
NVPTX_REMAINDERS = since(16)
#: Before these, `round` takes a tie to the even number.
NVPTX_ROUNDING = since(9)
AMDGPU_TRIPLES = since(23)
POINTER_SIGNING_FLAGS = since(23)
NVPTX_KERNEL_CONVENTION = since(20)
NVPTX_LAUNCH_ATTRIBUTES = since(21)
NVPTX_GRID_CONSTANT_ATTRIBUTES = since(22)
#: `atomicrmw` and `cmpxchg` keep their scope. Before, each was one of the device.
NVPTX_SCOPED_ATOMICS = since(22)
#: Before these, each kind of atomic access is compiled as relaxed, or not at all.
NVPTX_RELAXED_LOADS = since(8)
NVPTX_ORDERED_LOADS = since(20)
NVPTX_ORDERED_SWAPS = since(21)
NVPTX_ORDERED_UPDATES = since(23)
PTX_6_3 = since(8)
EXCLUDED_ADDRESS_SPACES = since(20)
#: Every later reader upgrades the x86 intrinsics that these were the last to have.
X86_FORMS_THAT_READERS_UPGRADE = until(11)
SYSTEMZ_HAS_ONE_LAYOUT = since(16)
WASM_IGNORES_TLS_MODELS = since(15)
WASM_MULTIVALUE_KEEPS_ABI = since(19)
X86_HALF_IN_VECTOR_REGISTERS = since(15)
#: With glibc, maths on `fp128` calls `sqrtf128` and its like, and no longer `sqrtl`.
QUAD_MATHS = since(21)
X86_64_QUAD_MATHS = since(19)
X86_KEEPS_I128_WHOLE = since(18)
#: Inline assembly may give a condition flag as its output, as in "=@ccz".
X86_FLAG_OUTPUTS = since(9)
AARCH64_FLAG_OUTPUTS = since(17)
COMPILES_WIDE_INTEGERS = since(16)
ARM_FLOAT_UNITS_BY_PARTS = since(9)

# AMDGPU's code objects. A code generator that does not read the module's flag makes version 4.
CODE_OBJECT_VERSION_FROM_FLAG = since(17)
CODE_OBJECTS_BEFORE_4 = until(17)
CODE_OBJECT_6 = since(19)
HOST_CALLS_BY_ATTRIBUTE = since(15)
