"""The LLVM releases that bcio knows, and what sets each apart.

Which release has which record, attribute or keyword is declared with it in `schemas/`. This table
holds the remaining differences, so that other code names a capability and never a number.
"""

from __future__ import annotations

import re
from typing import Final

from bcio.errors import TargetError


class Release:
    """One LLVM release. There is one object for each: get it with `Release.get`."""

    def __init__(self, version: int) -> None:
        #: Orders releases: 307 is LLVM 3.7 and 2200 is LLVM 22.
        self.version: Final = version
        self.major: Final = version // 100
        self.minor: Final = version % 100
        #: "3.7" or "22".
        self.number: Final = f"3.{self.minor}" if self.major == 3 else str(self.major)
        #: The spelling that `--target` takes.
        self.name: Final = f"llvm-{self.number}"

        # The IR.
        self.has_typed_pointers: Final = version < 1700
        self.has_opaque_pointers: Final = version >= 1300
        self.defaults_to_opaque_pointers: Final = version >= 1500
        self.has_debug_records: Final = version >= 1900
        self.has_source_filename: Final = version >= 309
        self.has_global_attachments: Final = version >= 309
        self.has_named_sync_scopes: Final = version >= 500
        self.has_alloca_address_spaces: Final = version >= 500
        self.has_stack_expressions: Final = version >= 500
        self.has_half_data: Final = version >= 308
        self.has_notail: Final = version >= 308
        self.has_operand_bundles: Final = version >= 308
        self.has_metadata_in_bundles: Final = version >= 2000
        self.has_typed_inline_asm: Final = version >= 1400
        self.max_alignment: Final = 1 << (32 if version >= 1400 else 29)
        self.has_separate_fast_math_flags: Final = version >= 600
        self.has_implicit_dso_local: Final = version >= 700
        self.has_scalable_vectors: Final = version >= 900
        self.has_poison: Final = version >= 1200
        self.has_atomic_alignment: Final = version >= 1300
        self.has_gep_wrap_flags: Final = version >= 1900
        self.has_errno_memory: Final = version >= 2100
        self.has_target_memory: Final = version >= 2200
        self.has_subprogram_flags: Final = version >= 800
        self.has_function_address_spaces: Final = version >= 800

        # The file.
        self.has_identification: Final = version >= 308
        self.has_function_offsets: Final = version >= 308
        self.has_metadata_kind_block: Final = version >= 308
        self.has_bulk_metadata_strings: Final = version >= 309
        self.has_function_metadata_blocks: Final = version >= 309
        self.has_string_table: Final = version >= 500
        self.has_alloca_address_operand: Final = version >= 1500
        self.stores_setter_first: Final = version >= 2200
        self.lists_block_address_users: Final = version >= 1500

        # The text.
        self.prints_alias_value_type: Final = version >= 308
        self.prints_colon_in_label_comment: Final = version >= 309
        self.prints_six_digit_floats: Final = version >= 500
        self.prints_expressions_inline: Final = version >= 600
        self.prints_summaries: Final = version >= 700
        self.prints_numbered_labels: Final = version >= 900
        self.prints_argument_numbers: Final = version >= 1000
        self.prints_doubled_backslash: Final = version >= 1000
        self.prints_element_types_first: Final = version >= 1400
        self.prints_empty_source: Final = version >= 2200
        self.prints_nodeduplicate: Final = version >= 1300
        self.prints_lone_ellipsis: Final = version >= 1600
        self.prints_poison_in_masks: Final = version >= 1700
        self.prints_summary_totals: Final = version >= 1100
        self.numbers_vtable_lists_as_values: Final = version < 1800
        self.sorts_summary_modules: Final = version >= 1800
        #: What stands between the file's name and a local symbol's, in the string behind a GUID.
        self.local_name_separator: Final = ";" if version >= 1800 else ":"
        self.prints_own_intrinsic_attributes: Final = version >= 500
        self.checks_intrinsic_signatures: Final = version >= 2100
        self.prints_mustprogress_last: Final = version == 1200
        self.prints_splats: Final = version >= 2000
        self.prints_unknown_intrinsics: Final = version >= 2100

    @staticmethod
    def get(release: Release | str | int | float) -> Release:
        """The release that "llvm-14", "14", 14 or 3.7 names."""
        if isinstance(release, Release):
            return release
        found = _BY_NUMBER.get(str(release).lower().removeprefix("llvm-").removesuffix(".0"))
        if found is None:
            known = f"{OLDEST.name} to {NEWEST.name}"
            raise TargetError(f"unknown release {str(release)!r}: bcio knows {known}")
        return found

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return release_at, (self.version,)

    def __str__(self) -> str:
        return f"LLVM {self.number}"

    def __repr__(self) -> str:
        return f"<Release {self.name}>"


RELEASES: Final = tuple([Release(version) for version in (307, 308, 309, *range(400, 2300, 100))])
OLDEST: Final = RELEASES[0]
NEWEST: Final = RELEASES[-1]
_BY_NUMBER: Final = {release.number: release for release in RELEASES}
_PRODUCER: Final = re.compile(r"LLVM(\d{1,3})\.(\d{1,3})")


def release_at(version: int) -> Release:
    """The newest known release that is no newer than `version`, or else the oldest."""
    for release in reversed(RELEASES):
        if release.version <= version:
            return release
    return OLDEST


def is_stock_producer(producer: str) -> bool:
    """Whether a release of LLVM wrote the file, and not a vendor's fork or a build between two."""
    return _PRODUCER.match(producer) is not None and "svn" not in producer and "git" not in producer


def version_in_producer(producer: str) -> int | None:
    """The version that an identification string such as "LLVM14.0.6" states, if it states one."""
    match = _PRODUCER.match(producer)
    if match is None:
        return None
    major = int(match[1])
    return major * 100 + (int(match[2]) if major == 3 else 0)
