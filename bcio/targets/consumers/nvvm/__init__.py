"""NVVM IR: what NVIDIA's libNVVM verifies and compiles."""
