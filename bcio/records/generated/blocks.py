"""Block ids. Generated from `schemas/`: do not edit."""

# build: interpret

from typing import Final

BLOCKINFO: Final = 0
MODULE: Final = 8
PARAMATTR: Final = 9
PARAMATTR_GROUP: Final = 10
CONSTANTS: Final = 11
FUNCTION: Final = 12
IDENTIFICATION: Final = 13
VALUE_SYMTAB: Final = 14
METADATA: Final = 15
METADATA_ATTACHMENT: Final = 16
TYPE: Final = 17
USELIST: Final = 18
MODULE_STRTAB: Final = 19
GLOBALVAL_SUMMARY: Final = 20
OPERAND_BUNDLE_TAGS: Final = 21
METADATA_KIND: Final = 22
STRTAB: Final = 23
FULL_LTO_GLOBALVAL_SUMMARY: Final = 24
SYMTAB: Final = 25
SYNC_SCOPE_NAMES: Final = 26
