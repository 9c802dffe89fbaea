"""Programs that read LLVM's IR and have rules of their own."""
