"""Use-list orders between bitcode and text, which count from different starting orders."""

# build: interpret
