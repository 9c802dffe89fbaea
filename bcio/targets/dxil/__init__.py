"""DXIL's rules, and the lowering of modern IR to them."""
