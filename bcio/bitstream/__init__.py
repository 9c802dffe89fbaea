"""LLVM's bitstream format: bits, abbreviations, records and blocks. It knows no IR."""

# build: optimise

from bcio.bitstream.abbreviations import Abbreviation, Encoding
from bcio.bitstream.tree import Block, Record, Stream

__all__ = ["Abbreviation", "Block", "Encoding", "Record", "Stream"]
