"""Enumerations: each keyword of the text, its number in records, and the releases that have it."""

from schemas.words import Word, run

# Where a keyword has several numbers, the first is the one written.
KEYWORDS = {
    "LINKAGE": [
        Word("external", 0), Word("appending", 2), Word("internal", 3),
        *run(7, "extern_weak common private"), Word("available_externally", 12),
        *run(16, "weak weak_odr linkonce linkonce_odr"),
        # Retired numbers. 1, 4, 10 and 11 imply a comdat; 5 and 6 are dllimport and dllexport.
        Word("weak", 1), Word("linkonce", 4), *run(5, "external external"),
        *run(10, "weak_odr linkonce_odr"), *run(13, "private private external"),
    ],
    "VISIBILITY": run(0, "default hidden protected"),
    "DLL_STORAGE": [Word("", 0), *run(1, "dllimport dllexport")],
    "THREAD_LOCAL": [Word("", 0), *run(1, "generaldynamic localdynamic initialexec localexec")],
    "UNNAMED_ADDR": [Word("", 0), Word("unnamed_addr", 1), Word("local_unnamed_addr", 2, 3.9)],
    "CODE_MODEL": [Word("", 0), *run(1, "tiny small kernel medium large", since=18)],
    "COMDAT_SELECTION": run(1, "any exactmatch largest nodeduplicate samesize"),
    "ORDERING": [Word("", 0), *run(1, "unordered monotonic acquire release acq_rel seq_cst")],
    "INTEGER_PREDICATE": run(32, "eq ne ugt uge ult ule sgt sge slt sle"),
    "FLOAT_PREDICATE": run(0, "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true"),
    "ATOMIC_OPERATION": [
        *run(0, "xchg add sub and nand or xor max min umax umin"), *run(11, "fadd fsub", 9),
        *run(13, "fmax fmin", 15), *run(15, "uinc_wrap udec_wrap", 16),
        *run(17, "usub_cond usub_sat", 20), *run(19, "fmaximum fminimum", 21),
        *run(21, "fmaximumnum fminimumnum", 23),
    ],
    # A convention that a release has no keyword for is written there as `cc` and its number.
    "CALLING_CONVENTION": [
        Word("ccc", 0), *run(8, "fastcc coldcc ghccc"), Word("webkit_jscc", 12, until=17),
        *run(13, "anyregcc preserve_mostcc preserve_allcc"), Word("swiftcc", 16, 3.9),
        Word("cxx_fast_tlscc", 17, 3.8), *run(18, "tailcc cfguard_checkcc", 10),
        Word("swifttailcc", 20, 13), Word("preserve_nonecc", 21, 19),
        *run(64, "x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc"),
        *run(69, "msp430_intrcc x86_thiscallcc ptx_kernel ptx_device"),
        *run(75, "spir_func spir_kernel intel_ocl_bicc x86_64_sysvcc"),
        Word("win64cc", 79, 5), Word("x86_64_win64cc", 79, until=4), Word("x86_vectorcallcc", 80),
        *run(81, "hhvmcc hhvm_ccc x86_intrcc", 3.8), *run(84, "avr_intrcc avr_signalcc", 3.9),
        *run(87, "amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_kernel", 3.9),
        Word("x86_regcallcc", 92, 4), Word("amdgpu_hs", 93, 5), *run(95, "amdgpu_ls amdgpu_es", 6),
        Word("aarch64_vector_pcs", 97, 8), Word("aarch64_sve_vector_pcs", 98, 10),
        Word("amdgpu_gfx", 100, 12),
        *run(102, "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2", 16),
        *run(104, "amdgpu_cs_chain amdgpu_cs_chain_preserve", 17),
        *run(106, "m68k_rtdcc graalcc", 18),
        *run(110, "riscv_vector_cc aarch64_sme_preservemost_from_x1", 19),
        *[Word(f"riscv_vls_cc({32 << step})", 112 + step, 21) for step in range(12)],
        *run(124, "amdgpu_gfx_whole_wave cheriot_compartmentcallcc", 22),
        *run(126, "cheriot_compartmentcalleecc cheriot_librarycallcc", 22),
    ],
    # The numbers of these three are the ids that every context gives them.
    "METADATA_KIND": [
        *run(0, "dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope noalias"),
        *run(9, "nontemporal llvm.mem.parallel_loop_access nonnull dereferenceable"),
        Word("dereferenceable_or_null", 13),
        *run(14, "make.implicit unpredictable invariant.group align", 3.8),
        *run(18, "llvm.loop type", 3.9), *run(20, "section_prefix absolute_symbol", 4),
        Word("associated", 22, 5), *run(23, "callees irr_loop", 6),
        Word("llvm.access.group", 25, 8),
        *run(26, "callback llvm.preserve.access.index", 9), *run(28, "vcall_visibility", 10),
        *run(29, "noundef annotation", 12),
        *run(31, "nosanitize func_sanitize exclude memprof callsite", 15),
        *run(36, "kcfi_type pcsections DIAssignID", 16), Word("coro.outside.frame", 39, 18),
        Word("mmra", 40, 19), Word("noalias.addrspace", 41, 20),
        *run(42, "callee_type nofree captures alloc_token implicit.ref", 22),
        *run(47, "nofpclass call_target inline_history elf_section_properties guid", 23),
        *run(52, "mem.cache_hint block.uniformity.profile callgraph", 23),
    ],
    "BUNDLE_TAG": [
        *run(0, "deopt funclet gc-transition", 3.8), Word("cfguardtarget", 3, 10),
        *run(4, "preallocated gc-live", 11), Word("clang.arc.attachedcall", 6, 13),
        Word("ptrauth", 7, 15), Word("kcfi", 8, 16), Word("convergencectrl", 9, 17),
        *run(10, "align deactivation-symbol", 22),
    ],
    "SYNC_SCOPE": [Word("singlethread", 0), Word("", 1)],
}  # fmt: skip
