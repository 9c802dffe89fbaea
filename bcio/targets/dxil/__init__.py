"""DXIL: what a shader declares, the upkeep of its container, and lowering from modern IR."""
