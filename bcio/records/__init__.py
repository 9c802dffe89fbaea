"""Codecs and tables for LLVM's records.

`runtime.py`, `kinds.py`, `flags.py` and `values.py` are written by hand. The rest is generated from
`schemas/`.
"""
