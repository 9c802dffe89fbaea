"""IR to text, byte for byte as the `llvm-dis` of the module's release prints it."""
