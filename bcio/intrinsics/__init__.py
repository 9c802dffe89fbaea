"""The intrinsics of every release: their names, signatures and attributes."""
