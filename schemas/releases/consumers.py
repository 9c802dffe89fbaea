"""The releases that programs other than LLVM read, and what those programs go by."""

from schemas.releases.notation import between, since

# What libNVVM reads for every GPU, in CUDA 12 and 13.
NVVM_IR = between(7, 7)
# Clang gives OpenCL's images and their like target types, on SPIR and SPIR-V.
OPENCL_TARGET_TYPES = since(17)
