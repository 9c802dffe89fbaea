"""Converting a module, IR to IR, to the form of another LLVM release or of DXIL."""
