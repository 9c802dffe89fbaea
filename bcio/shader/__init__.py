"""A DXIL program, described in the shader's own words."""
