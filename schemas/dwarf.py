"""The names of DWARF's constants, and of LLVM's own in debug-info nodes.

Each table maps a number to the names that run on from it.
"""

PREFIXED = {
    "DW_TAG": {
        0x0: "null array_type class_type entry_point enumeration_type formal_parameter",
        0x8: "imported_declaration",
        0xA: "label lexical_block",
        0xD: "member",
        0xF: "pointer_type reference_type compile_unit string_type structure_type",
        0x15: """
            subroutine_type typedef union_type unspecified_parameters variant common_block
            common_inclusion inheritance inlined_subroutine module ptr_to_member_type set_type
            subrange_type with_stmt access_declaration base_type catch_block const_type constant
            enumerator file_type friend namelist namelist_item packed_type subprogram
            template_type_parameter template_value_parameter thrown_type try_block variant_part
            variable volatile_type dwarf_procedure restrict_type interface_type namespace
            imported_module unspecified_type partial_unit imported_unit
        """,
        0x3F: """
            condition shared_type type_unit rvalue_reference_type template_alias coarray_type
            generic_subrange dynamic_type atomic_type call_site call_site_parameter skeleton_unit
            immutable_type
        """,
        0x100: "auto_variable arg_variable",
        0x4081: "MIPS_loop",
        0x4101: """
            format_label function_template class_template GNU_BINCL GNU_EINCL
            GNU_template_template_param GNU_template_parameter_pack GNU_formal_parameter_pack
            GNU_call_site GNU_call_site_parameter
        """,
        0x4200: """
            APPLE_property SUN_function_template SUN_class_template SUN_struct_template
            SUN_union_template SUN_indirect_inheritance SUN_codeflags SUN_memop_info
            SUN_omp_child_func SUN_rtti_descriptor SUN_dtor_info SUN_dtor SUN_f90_interface
            SUN_fortran_vax_structure
        """,
        0x42FF: "SUN_hi LLVM_ptrauth_type",
        0x5101: "ALTIUM_circ_type ALTIUM_mwa_circ_type ALTIUM_rev_carry_type",
        0x5111: "ALTIUM_rom",
        0x6000: "LLVM_annotation",
        0x8004: """
            GHS_namespace GHS_using_namespace GHS_using_declaration GHS_template_templ_param
        """,
        0x8765: "UPC_shared_type UPC_strict_type UPC_relaxed",
        0xA000: "PGI_kanji_type",
        0xA020: "PGI_interface_block",
        0xB000: """
            BORLAND_property BORLAND_Delphi_string BORLAND_Delphi_dynamic_array BORLAND_Delphi_set
            BORLAND_Delphi_variant
        """,
    },
    "DW_ATE": {
        0x1: """
            address boolean complex_float float signed signed_char unsigned unsigned_char
            imaginary_float packed_decimal numeric_string edited signed_fixed unsigned_fixed
            decimal_float UTF UCS ASCII
        """,
        0x81: """
            HP_complex_float HP_float128 HP_complex_float128 HP_floathpintel HP_imaginary_float90
            HP_imaginary_float128
        """,
    },
    "DW_LANG": {
        0x1: """
            C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99
            Ada95 Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell
            C_plus_plus_03 C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03
            Fortran08 RenderScript BLISS Kotlin Zig Crystal
        """,
        0x2A: """
            C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP Assembly C_sharp Mojo
            GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL
        """,
        0x3D: "Metal",
        0x40: "Ruby Move Hylo",
        0x8001: "Mips_Assembler",
        0x8E57: "GOOGLE_RenderScript",
        0xB000: "BORLAND_Delphi",
    },
    "DW_LNAME": {
        0x1: """
            Ada BLISS C C_plus_plus Cobol Crystal D Dylan Fortran Go Haskell Java Julia Kotlin
            Modula2 Modula3 ObjC ObjC_plus_plus OCaml OpenCL_C Pascal PLI Python RenderScript Rust
            Swift UPC Zig Assembly C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL
            Ruby Move Hylo HIP
        """,
        0x2C: "Metal",
    },
    "DW_LLVM_LANG_DIALECT": {0x1: "simt tile"},
    "DW_CC": {
        0x1: "normal program nocall pass_by_reference pass_by_value",
        0x40: "GNU_renesas_sh GNU_borland_fastcall_i386",
        0xB0: """
            BORLAND_safecall BORLAND_stdcall BORLAND_pascal BORLAND_msfastcall BORLAND_msreturn
            BORLAND_thiscall BORLAND_fastcall
        """,
        0xC0: """
            LLVM_vectorcall LLVM_Win64 LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP LLVM_IntelOclBicc
            LLVM_SpirFunction LLVM_DeviceKernel LLVM_Swift LLVM_PreserveMost LLVM_PreserveAll
            LLVM_X86RegCall LLVM_M68kRTD LLVM_PreserveNone LLVM_RISCVVectorCall LLVM_SwiftTail
            LLVM_RISCVVLSCall
        """,
        0xFF: "GDB_IBM_OpenCL",
    },
    "DW_VIRTUALITY": {
        0x0: "none virtual pure_virtual",
    },
    "DW_APPLE_ENUM_KIND": {
        0x0: "Closed Open",
    },
    "DW_OP": {
        0x3: "addr",
        0x6: "deref",
        0x8: """
            const1u const1s const2u const2s const4u const4s const8u const8s constu consts dup drop
            over pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr
            shra xor bra eq ge gt le lt ne skip lit0 lit1 lit2 lit3 lit4 lit5 lit6 lit7 lit8 lit9
            lit10 lit11 lit12 lit13 lit14 lit15 lit16 lit17 lit18 lit19 lit20 lit21 lit22 lit23
            lit24 lit25 lit26 lit27 lit28 lit29 lit30 lit31 reg0 reg1 reg2 reg3 reg4 reg5 reg6 reg7
            reg8 reg9 reg10 reg11 reg12 reg13 reg14 reg15 reg16 reg17 reg18 reg19 reg20 reg21 reg22
            reg23 reg24 reg25 reg26 reg27 reg28 reg29 reg30 reg31 breg0 breg1 breg2 breg3 breg4
            breg5 breg6 breg7 breg8 breg9 breg10 breg11 breg12 breg13 breg14 breg15 breg16 breg17
            breg18 breg19 breg20 breg21 breg22 breg23 breg24 breg25 breg26 breg27 breg28 breg29
            breg30 breg31 regx fbreg bregx piece deref_size xderef_size nop push_object_address
            call2 call4 call_ref form_tls_address call_frame_cfa bit_piece implicit_value
            stack_value implicit_pointer addrx constx entry_value const_type regval_type deref_type
            xderef_type convert reinterpret
        """,
        0xE0: """
            GNU_push_tls_address HP_is_value HP_fltconst4 HP_fltconst8 HP_mod_range HP_unmod_range
            HP_tls
        """,
        0xE8: "INTEL_bit_piece LLVM_user",
        0xED: "WASM_location WASM_location_int",
        0xF0: "APPLE_uninit",
        0xF2: "GNU_implicit_pointer GNU_entry_value",
        0xF8: "PGI_omp_thread_num",
        0xFB: "GNU_addr_index GNU_const_index",
        0x1000: """
            LLVM_fragment LLVM_convert LLVM_tag_offset LLVM_entry_value LLVM_implicit_pointer
            LLVM_arg LLVM_extract_bits_sext LLVM_extract_bits_zext
        """,
    },
    "DW_MACINFO": {1: "define undef start_file end_file", 0xFF: "vendor_ext"},
    "CSK": {1: "MD5 SHA1 SHA256"},
}

BARE = {
    "EmissionKind": {0: "NoDebug FullDebug LineTablesOnly DebugDirectivesOnly"},
    "NameTableKind": {0: "Default GNU None Apple"},
    "FixedPointKind": {0: "Binary Decimal Rational"},
}

# How many arguments follow an operator in a DIExpression, if any do.
OPERATOR_ARGUMENTS = {
    **dict.fromkeys(["LLVM_convert", "LLVM_fragment", "bit_piece", "bregx"], 2),
    **dict.fromkeys(["LLVM_extract_bits_sext", "LLVM_extract_bits_zext"], 2),
    **dict.fromkeys(["constu", "consts", "deref_size", "plus_uconst", "regx"], 1),
    **dict.fromkeys(["LLVM_tag_offset", "LLVM_entry_value", "LLVM_arg"], 1),
    **{f"breg{register}": 1 for register in range(32)},
}

# The operators that the expressions of each release gained.
OPERATOR_ARRIVALS = {
    3.7: "deref",
    4: "LLVM_fragment constu stack_value",
    5: "plus_uconst plus minus swap xderef",
    6: "mul",
    7: "div mod or and xor shl shr shra lit0 not dup",
    9: "deref_size LLVM_tag_offset LLVM_convert",
    10: "LLVM_entry_value regx bregx " + " ".join(f"reg{n} breg{n}" for n in range(32)),
    11: "push_object_address",
    12: "over consts LLVM_implicit_pointer",
    13: "LLVM_arg",
    17: "eq ne gt ge lt le",
    19: "LLVM_extract_bits_sext LLVM_extract_bits_zext",
    22: "rot neg abs",
}

# Flags in the order printed: the name, the value, the bits to compare, and the releases.
_ANY = (3.7, 99)
FLAGS: dict[str, list[tuple[str, int, int, float, float]]] = {
    "DIFlag": [
        ("Private", 1, 3, *_ANY),
        ("Protected", 2, 3, *_ANY),
        ("Public", 3, 3, *_ANY),
        ("SingleInheritance", 1 << 16, 3 << 16, 3.9, 99),
        ("MultipleInheritance", 2 << 16, 3 << 16, 3.9, 99),
        ("VirtualInheritance", 3 << 16, 3 << 16, 3.9, 99),
        ("IndirectVirtualBase", 36, 36, 4, 99),
        *[
            (name, 1 << bit, 1 << bit, since, until)
            for name, bit, since, until in [
                ("FwdDecl", 2, *_ANY), ("AppleBlock", 3, *_ANY), ("BlockByrefStruct", 4, 3.7, 9),
                ("ReservedBit4", 4, 10, 99), ("Virtual", 5, *_ANY), ("Artificial", 6, *_ANY),
                ("Explicit", 7, *_ANY), ("Prototyped", 8, *_ANY), ("ObjcClassComplete", 9, *_ANY),
                ("ObjectPointer", 10, *_ANY), ("Vector", 11, *_ANY), ("StaticMember", 12, *_ANY),
                ("LValueReference", 13, *_ANY), ("RValueReference", 14, *_ANY),
                ("ExternalTypeRef", 15, 3.8, 4), ("Reserved", 15, 5, 9),
                ("ExportSymbols", 15, 10, 99), ("IntroducedVirtual", 18, 3.9, 99),
                ("BitField", 19, 3.9, 99), ("NoReturn", 20, 4, 99), ("MainSubprogram", 21, 4, 8),
                ("ArgumentNotModified", 21, 9, 9), ("TypePassByValue", 22, 7, 99),
                ("TypePassByReference", 23, 7, 99), ("FixedEnum", 24, 7, 7),
                ("EnumClass", 24, 8, 99), ("Thunk", 25, 7, 99), ("Trivial", 26, 7, 8),
                ("NonTrivial", 26, 9, 99), ("BigEndian", 27, 8, 99), ("LittleEndian", 28, 8, 99),
                ("AllCallsDescribed", 29, 8, 99), ("NameIsSimplified", 30, 22, 99),
            ]
        ],
    ],
    "DISPFlag": [
        (name, 1 << bit, 1 << bit, since, 99)
        for name, bit, since in [
            ("Virtual", 0, 8), ("PureVirtual", 1, 8), ("LocalToUnit", 2, 8), ("Definition", 3, 8),
            ("Optimized", 4, 8), ("Pure", 5, 9), ("Elemental", 6, 9), ("Recursive", 7, 9),
            ("MainSubprogram", 8, 9), ("Deleted", 9, 10), ("ObjCDirect", 11, 10),
        ]
    ],
}  # fmt: skip

# By name, the last release that called the constant otherwise, and how.
FORMER_NAMES = {"DW_CC_LLVM_DeviceKernel": (20, "DW_CC_LLVM_OpenCLKernel")}
