"""The parts of `tools.generate_intrinsics`."""
