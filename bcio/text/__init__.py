"""LLVM's assembly language: the printer and the parser."""

# build: compile
