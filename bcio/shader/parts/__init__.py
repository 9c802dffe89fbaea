"""The parts of a container that describe its program, byte for byte as DXC writes them."""
