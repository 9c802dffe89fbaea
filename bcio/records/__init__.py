"""Codecs and tables for LLVM's records. Those in `generated/` come from `schemas/`."""

# build: compile
