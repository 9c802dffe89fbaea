"""The flags and versions of summaries. Generated from `schemas/`: do not edit."""

# build: interpret

from typing import Final

# By version, the first release to read it, and a late one to write it.
VERSIONS: Final = {
    1: (309, 309),
    2: (400, 400),
    3: (400, 500),
    4: (600, 700),
    5: (800, 800),
    6: (800, 800),
    7: (900, 900),
    8: (1000, 1000),
    9: (1100, 1700),
    10: (1900, 1900),
    11: (2000, 2000),
    12: (2000, 2200),
    13: (2300, 2300),
    14: (2300, 2300),
}
WORDS: Final = {
    "linkage": [
        "external",
        "available_externally",
        "linkonce",
        "linkonce_odr",
        "weak",
        "weak_odr",
        "appending",
        "internal",
        "private",
        "extern_weak",
        "common",
    ],
    "visibility": ["default", "hidden", "protected"],
    "importType": ["definition", "declaration"],
    "hotness": ["unknown", "cold", "none", "hot", "critical"],
}
# Each field of a word: name, lowest bit, width, and the first release to print it.
VALUE_FLAGS: Final = [
    ("linkage", 0, 4, 700),
    ("visibility", 8, 2, 1300),
    ("notEligibleToImport", 4, 1, 700),
    ("live", 5, 1, 700),
    ("dsoLocal", 6, 1, 700),
    ("canAutoHide", 7, 1, 900),
    ("importType", 10, 1, 1900),
    ("noRenameOnPromotion", 11, 1, 2300),
]
FUNCTION_FLAGS: Final = [
    ("readNone", 0, 1, 700),
    ("readOnly", 1, 1, 700),
    ("noRecurse", 2, 1, 700),
    ("returnDoesNotAlias", 3, 1, 700),
    ("noInline", 4, 1, 800),
    ("alwaysInline", 5, 1, 1000),
    ("noUnwind", 6, 1, 1400),
    ("mayThrow", 7, 1, 1400),
    ("hasUnknownCall", 8, 1, 1400),
    ("mustBeUnreachable", 9, 1, 1400),
]
VARIABLE_FLAGS: Final = [
    ("readonly", 0, 1, 800),
    ("writeonly", 1, 1, 900),
    ("constant", 2, 1, 1100),
]
VTABLE_FLAGS: Final = [("vcall_visibility", 3, 2, 1100)]
