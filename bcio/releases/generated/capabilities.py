"""The releases. Generated from `schemas/`: do not edit."""

from typing import Final

VERSIONS: Final = (
    307,
    308,
    309,
    400,
    500,
    600,
    700,
    800,
    900,
    1000,
    1100,
    1200,
    1300,
    1400,
    1500,
    1600,
    1700,
    1800,
    1900,
    2000,
    2100,
    2200,
    2300,
)
DEFAULT_VERSION: Final = 2200


class Capabilities:
    def __init__(self, version: int) -> None:
        #: Orders releases: 307 is LLVM 3.7 and 2200 is LLVM 22.
        self.version: Final = version
        self.has_typed_pointers: Final = 307 <= version <= 1600
        self.has_opaque_pointers: Final = 1300 <= version <= 9900
        self.defaults_to_opaque_pointers: Final = 1500 <= version <= 9900
        self.has_debug_records: Final = 1900 <= version <= 9900
        self.has_source_filename: Final = 309 <= version <= 9900
        self.has_global_attachments: Final = 309 <= version <= 9900
        self.has_named_sync_scopes: Final = 500 <= version <= 9900
        self.has_alloca_address_spaces: Final = 500 <= version <= 9900
        self.has_stack_expressions: Final = 500 <= version <= 9900
        self.has_half_data: Final = 308 <= version <= 9900
        self.has_notail: Final = 308 <= version <= 9900
        self.has_operand_bundles: Final = 308 <= version <= 9900
        self.has_metadata_in_bundles: Final = 2000 <= version <= 9900
        self.has_typed_inline_asm: Final = 1400 <= version <= 9900
        self.has_separate_fast_math_flags: Final = 600 <= version <= 9900
        self.has_implicit_dso_local: Final = 700 <= version <= 9900
        self.has_scalable_vectors: Final = 900 <= version <= 9900
        self.has_poison: Final = 1200 <= version <= 9900
        self.has_atomic_alignment: Final = 1300 <= version <= 9900
        self.has_gep_wrap_flags: Final = 1900 <= version <= 9900
        self.has_errno_memory: Final = 2100 <= version <= 9900
        self.has_target_memory: Final = 2200 <= version <= 9900
        self.has_subprogram_flags: Final = 800 <= version <= 9900
        self.has_function_address_spaces: Final = 800 <= version <= 9900
        self.has_identification: Final = 308 <= version <= 9900
        self.has_function_offsets: Final = 308 <= version <= 9900
        self.has_metadata_kind_block: Final = 308 <= version <= 9900
        self.has_bulk_metadata_strings: Final = 309 <= version <= 9900
        self.has_function_metadata_blocks: Final = 309 <= version <= 9900
        self.has_string_table: Final = 500 <= version <= 9900
        self.has_alloca_address_operand: Final = 1500 <= version <= 9900
        self.stores_setter_first: Final = 2200 <= version <= 9900
        self.marks_target_memory: Final = 2300 <= version <= 9900
        self.lists_block_address_users: Final = 1500 <= version <= 9900
        self.prints_alias_value_type: Final = 308 <= version <= 9900
        self.prints_colon_in_label_comment: Final = 309 <= version <= 9900
        self.prints_six_digit_floats: Final = 500 <= version <= 9900
        self.prints_expressions_inline: Final = 600 <= version <= 9900
        self.prints_summaries: Final = 700 <= version <= 9900
        self.prints_numbered_labels: Final = 900 <= version <= 9900
        self.prints_argument_numbers: Final = 1000 <= version <= 9900
        self.prints_doubled_backslash: Final = 1000 <= version <= 9900
        self.prints_element_types_first: Final = 1400 <= version <= 9900
        self.prints_empty_source: Final = 2200 <= version <= 9900
        self.prints_nodeduplicate: Final = 1300 <= version <= 9900
        self.prints_lone_ellipsis: Final = 1600 <= version <= 9900
        self.prints_poison_in_masks: Final = 1700 <= version <= 9900
        self.prints_summary_totals: Final = 1100 <= version <= 9900
        self.numbers_vtable_lists_as_values: Final = 307 <= version <= 1700
        self.sorts_summary_modules: Final = 1800 <= version <= 9900
        self.prints_own_intrinsic_attributes: Final = 500 <= version <= 9900
        self.checks_intrinsic_signatures: Final = 2100 <= version <= 9900
        self.prints_mustprogress_last: Final = 1200 <= version <= 1200
        self.prints_splats: Final = 2000 <= version <= 9900
        self.prints_float_literals: Final = 2300 <= version <= 9900
        self.prints_class_mask_comments: Final = 2300 <= version <= 9900
        self.prints_null_splats: Final = 2300 <= version <= 9900
        self.prints_assembly_in_parts: Final = 2300 <= version <= 9900
        self.prints_joint_target_memory: Final = 2300 <= version <= 9900
        self.prints_unknown_intrinsics: Final = 2100 <= version <= 9900
        self.separates_local_names_by_semicolon: Final = 1800 <= version <= 9900
