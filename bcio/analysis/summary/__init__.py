"""Computing the ThinLTO summary that the module's own release of LLVM would write."""

# build: interpret
