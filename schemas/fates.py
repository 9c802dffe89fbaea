"""What becomes of each attribute, metadata kind, flag, bundle and intrinsic that a release lacks.

One that LLVM has and this file does not is refused.

A keyword's releases are declared with its number. A string's stand here: they are those that read
it. `python -m tools.find_settings N` lists what release N reads. Any other string is a front end's
own, and passes through. Names are parted by commas, and one that ends in `*` is a prefix;
the longest entry counts.
"""

from schemas.releases import ir, machines, meanings
from schemas.releases.notation import DeclaredSpan, between, since, until

#: It stays. Every release has it, or nothing that matters changes where it is not read.
KEPT = "kept"
#: It goes unreported, since it only states what the other releases take for granted.
IMPLIED = "implied"
#: It goes, and is counted in that class of `Losses`.
HINT, DEBUG, WEAKENS = "hint", "debug", "weakens"
#: A rule in `bcio/targets/` gives it the target's form. What that rule leaves over is refused.
CONVERTED = "converted"
REFUSED = "refused"

ATTRIBUTES = {
    KEPT: """
        align, alignstack, alwaysinline, builtin, byval, cold, convergent, dereferenceable,
        dereferenceable_or_null, inalloca, inlinehint, inreg, jumptable, minsize, naked, nest,
        noalias, nobuiltin, noduplicate, noimplicitfloat, noinline, nonlazybind, nonnull, noredzone,
        noreturn, nounwind, optnone, optsize, readnone, readonly, returned, returns_twice,
        safestack, sanitize_address, sanitize_memory, sanitize_thread, signext, sret, ssp, sspreq,
        sspstrong, uwtable, zeroext""",
    IMPLIED: "immarg, noext",
    HINT: """
        allocalign, allockind, allocptr, allocsize, captures, coro_elide_safe,
        coro_only_destroy_when_complete, dead_on_return, dead_on_unwind, flatten, hot,
        inaccessiblemem_or_argmemonly, inaccessiblememonly, initializes, mustprogress, nocallback,
        nocreateundeforpoison, nodivergencesource, nofpclass, nofree, nomerge, norecurse, nosync,
        noundef, optdebug, optforfuzzing, range, speculatable, vscale_range, willreturn, writable,
        writeonly""",
    WEAKENS: """
        disable_sanitizer_instrumentation, noipa, noprofile, nosanitize_bounds, nosanitize_coverage,
        sanitize_alloc_token, sanitize_hwaddress, sanitize_numerical_stability, sanitize_realtime,
        sanitize_realtime_blocking, sanitize_type, skipprofile""",
    CONVERTED: """
        argmemonly, denormal_fpenv, elementtype, memory, nocapture, nooutline,
        null_pointer_is_valid, presplitcoroutine""",
    REFUSED: """
        byref, fn_ret_thunk_extern, hybrid_patchable, nocf_check, preallocated, sanitize_memtag,
        shadowcallstack, speculative_load_hardening, strictfp, swiftasync, swifterror, swiftself""",
}

METADATA_KINDS = {
    KEPT: """
        alias.scope, dbg, dereferenceable, dereferenceable_or_null, fpmath, invariant.load,
        llvm.loop, llvm.mem.parallel_loop_access, noalias, nonnull, nontemporal, nosanitize, prof,
        range, tbaa, tbaa.struct""",
    IMPLIED: "DIAssignID, guid",
    HINT: """
        align, annotation, block.uniformity.profile, callback, callees, callsite, captures,
        inline_history, invariant.group, irr_loop, llvm.access.group, make.implicit, mem.cache_hint,
        memprof, mmra, noalias.addrspace, nofpclass, nofree, noundef, section_prefix, type,
        unpredictable, vcall_visibility""",
    DEBUG: "call_target",
    WEAKENS: "alloc_token, callee_type, callgraph, coro.outside.frame, func_sanitize",
    REFUSED: """
        absolute_symbol, associated, elf_section_properties, exclude, implicit.ref, kcfi_type,
        llvm.preserve.access.index, pcsections""",
}

BUNDLES = {
    HINT: "align",
    CONVERTED: "clang.arc.attachedcall",
    REFUSED: """
        cfguardtarget, convergencectrl, deactivation-symbol, deopt, funclet, gc-live, gc-transition,
        kcfi, preallocated, ptrauth""",
}

_ANY = since(3.7)
_Rows = list[tuple[str, DeclaredSpan, str]]

STRING_ATTRIBUTES: _Rows = [
    # Read by every release, or brought to the target's form by a step of their own.
    (KEPT, _ANY, """
        InitialPSInputAddr, __Mips16RetHelper, amdgpu-flat-work-group-size, amdgpu-num-sgpr,
        amdgpu-num-vgpr, amdgpu-ps-wqm-outputs, amdgpu-waves-per-eu, backchain, denormal-fp-math,
        deopt-lowering, disable-tail-calls, gc-leaf-function, implicit-section-name, interrupt,
        micromips, mips16, mips16_fp_stub, no-jump-tables, no-realign-stack, nomicromips, nomips16,
        nvvm.cluster_dim, nvvm.grid_constant, nvvm.maxclusterrank, nvvm.maxnreg, nvvm.maxntid,
        nvvm.minctasm, nvvm.reqntid, probe-stack, safeseh, saveS2, signal, split-stack,
        stack-probe-size, stack-protector-buffer-size, stackrealign, statepoint-id,
        statepoint-num-patch-bytes, target-cpu, target-features, thunk, trap-func-name, tune-cpu,
        uniform-work-group-size, use-soft-float"""),
    # Tuning, leave to be less exact, and notes from one pass to another.
    (KEPT, _ANY, """
        __spirv_backend_service_fun, aarch64_zt0_undef, amdgpu-agpr-alloc, amdgpu-calls,
        amdgpu-color-export, amdgpu-depth-export, amdgpu-elide-module-lds,
        amdgpu-expand-waitcnt-profiling, amdgpu-expert-scheduling-mode,
        amdgpu-hard-clause-length-limit, amdgpu-implicitarg-num-bytes, amdgpu-max-memory-clause,
        amdgpu-max-memory-cluster-dwords, amdgpu-max-num-workgroups, amdgpu-memory-bound,
        amdgpu-no-*, amdgpu-nsa-threshold, amdgpu-post-ra-direction, amdgpu-post-sched-strategy,
        amdgpu-prealloc-sgpr-spill-vgprs, amdgpu-promote-alloca-to-vector-max-regs,
        amdgpu-promote-alloca-to-vector-vgpr-ratio, amdgpu-sched-strategy, amdgpu-sgpr-hazard-*,
        amdgpu-stack-objects, amdgpu-unroll-threshold, amdgpu-unsafe-fp-atomics,
        amdgpu-wave-limiter, amdgpu-wave-priority-threshold, approx-func-fp-math, call-inline-cost,
        call-threshold-bonus, calls-enqueue-kernel, fmv-features, function-inline-cost,
        function-inline-cost-multiplier, function-inline-threshold, guard_nocf, hlsl.numthreads,
        hlsl.shader, hlsl.wavesize, inline-cycle-savings-for-test, inline-max-stacksize,
        inline-remark, inline-runtime-cost-for-test, instcombine-no-verify-fixpoint, instrument,
        kernel, less-precise-fpmad, llvm.assume, memprof, min-legal-vector-width, no-infs-fp-math,
        no-inline-line-tables, no-nans-fp-math, no-prototype, no-signed-zeros-fp-math,
        no-trapping-math, no_openmp, no_openmp_constructs, no_openmp_routines, no_sanitize_thread,
        nooutline, nvptx-libcall-callee, objc_arc_inert, omp_target_num_teams,
        omp_target_thread_limit, polly-optimized, prefer-vector-width, profile-checksum-mismatch,
        profile-sample-accurate, reciprocal-estimates, required-vector-width,
        sample-profile-suffix-elision-policy, sanitize_thread_no_checking_at_run_time, short-call,
        spv.was-available-externally, thinlto-internalize, tls-load-hoist, unsafe-fp-math,
        use-sample-profile, vector-function-abi-variant"""),
    # Newer releases assume that a kernel needs these unless it says otherwise.
    (IMPLIED, until(13), """
        amdgpu-dispatch-id, amdgpu-dispatch-ptr, amdgpu-flat-scratch, amdgpu-implicitarg-ptr,
        amdgpu-kernarg-segment-ptr, amdgpu-queue-ptr, amdgpu-work-group-id-*,
        amdgpu-work-item-id-*"""),
    (HINT, since(13), "warn-stack-size"),
    (HINT, since(15), "alloc-family"),
    (HINT, since(19), "aix-small-tls"),
    (HINT, since(20), "bpf_fastcall"),
    (HINT, since(21), "alloc-variant-zeroed"),
    (HINT, since(22), "modular-format"),
    (HINT, since(23), "zos-ppa1-name"),
    (WEAKENS, until(5), "counting-function"),
    (WEAKENS, until(8), "amdgpu-debugger-emit-prologue, amdgpu-max-work-group-size"),
    (WEAKENS, since(3.9), "function-instrument, xray-instruction-threshold"),
    (WEAKENS, since(5), "fentry-call, xray-log-args"),
    (WEAKENS, since(6), "instrument-function-*"),
    (WEAKENS, since(7), "no-stack-arg-probe"),
    (WEAKENS, since(8), "indirect-tls-seg-refs"),
    (WEAKENS, since(10), "cfi-canonical-jump-table, no-builtin-*, no-builtins"),
    (WEAKENS, since(11), "xray-ignore-loops, xray-skip-entry, xray-skip-exit"),
    (WEAKENS, since(14), "dontcall-error, dontcall-warn"),
    (WEAKENS, meanings.GUARDED_CONTROL_STACKS, "branch-protection-pauth-lr, guarded-control-stack"),
    (WEAKENS, since(20), "save-reg-params"),
    (WEAKENS, since(21), "systemz-instrument-function-entry"),
    (CONVERTED, until(14), "coroutine.presplit"),
    (CONVERTED, meanings.BRANCH_PROTECTION, """
        branch-target-enforcement, sign-return-address, sign-return-address-key"""),
    (CONVERTED, meanings.DENORMALS_OF_FLOAT, "denormal-fp-math-f32"),
    (CONVERTED, meanings.DENORMALS_BY_MACHINE, "nvptx-f32ftz"),
    (CONVERTED, meanings.PSTATE_ZA_ATTRIBUTES, "aarch64_pstate_za_*"),
    (CONVERTED, meanings.ZA_DIRECTIONS, """
        aarch64_in_za, aarch64_inout_za, aarch64_new_za, aarch64_out_za, aarch64_preserves_za"""),
    (CONVERTED, ir.FRAME_POINTER_STRING, "frame-pointer"),
    (CONVERTED, ir.OLD_FRAME_POINTER_STRINGS, "no-frame-pointer-elim*"),
    (CONVERTED, ir.NULL_POINTER_STRING, "null-pointer-is-valid"),
    (REFUSED, between(6, 20), "enqueued-block, runtime-handle"),
    (REFUSED, between(16, 22), "aarch64_expanded_pstate_za"),
    (REFUSED, since(3.9), "patchable-function"),
    (REFUSED, since(5), "bss-section, data-section, no_caller_saved_registers, rodata-section"),
    (REFUSED, since(6), "amdgpu-git-ptr-high, long-call"),
    (REFUSED, since(7), "amdgpu-32bit-address-high-bits, wasm-import-module"),
    (REFUSED, since(8), "wasm-import-name"),
    (REFUSED, since(9), "amdgpu-dx10-clamp, amdgpu-gds-size, amdgpu-ieee, btf_ama"),
    (REFUSED, since(10), """
        mnop-mcount, mrecord-mcount, packed-stack, patchable-function-entry,
        patchable-function-prefix, relro-section, wasm-export-name"""),
    (REFUSED, since(11), "btf_type_id, cmse_nonsecure_call, cmse_nonsecure_entry"),
    (REFUSED, since(13), "no_callee_saved_registers, toc-data"),
    (REFUSED, since(14), "device-fini, device-init"),
    (REFUSED, since(15), "zero-call-used-regs"),
    (REFUSED, since(16), "aarch64_pstate_sm_*"),
    (REFUSED, since(17), "amdgpu-lds-size"),
    (REFUSED, since(18), """
        aarch64_in_zt0, aarch64_inout_zt0, aarch64_new_zt0, aarch64_out_zt0,
        aarch64_preserves_zt0"""),
    (REFUSED, since(19), """
        aarch64-jump-table-hardening, ptrauth-auth-traps, ptrauth-calls, ptrauth-indirect-gotos,
        ptrauth-returns"""),
    (REFUSED, since(20), """
        aarch64_za_state_agnostic, amdgpu-hidden-argument, hw-shadow-stack,
        referenced-indirectly"""),
    (REFUSED, since(21), """
        allow_direct_access_in_hot_patch_function, amdgpu-dynamic-vgpr-block-size,
        loader-replaceable, marked_for_windows_hot_patching, patchable-function-entry-section,
        save-fp"""),
    (REFUSED, since(22), """
        amdgpu-cluster-dims, enable-maximal-reconvergence, nvvm.blocksareclusters"""),
    (REFUSED, since(23), "amdgpu-tg-split"),
]  # fmt: skip

MODULE_FLAGS: _Rows = [
    # Read by every release, or brought to the target's form by a step of their own.
    (KEPT, _ANY, """
        Debug Info Version, Dwarf Version, Linker Options, Objective-C *, PIC Level, PIE Level,
        Swift *, amdgpu_code_object_version, amdhsa_code_object_version,
        clang.arc.retainAutoreleasedReturnValueMarker, min_enum_size, nvvm-reflect-ftz,
        wchar_size"""),
    # Defaults for the functions that LLVM makes itself, tuning, and notes for linkers and passes.
    (KEPT, _ANY, """
        CG Profile, CSProfileSummary, EnableDataAccessProf, EnableSplitLTOUnit,
        EnableValueProfiling, LTOPostLink, MaxTLSAlign, MemProfProfileFilename, ProfileSummary,
        SDK Version, SkipRaxSetup, SmallDataLimit, ThinLTO, UnifiedLTO,
        Unique Source File Identifier, Virtual Function Elim, aarch64-jump-table-hardening,
        alloc-token-*, amdgpu-libcall-have-fast-pow, amdgpu_hostcall,
        cf-branch-label-scheme, darwin.target_variant.SDK Version, direct-access-external-data,
        float-abi, frame-pointer, ibt-seal, import-call-optimization, ms-kernel, nosanitize_*,
        openmp, openmp-device, probe-stack, ptrauth-auth-traps, ptrauth-indirect-gotos,
        ptrauth-returns, riscv-isa, s390x-visible-vector-ABI, stack-probe-size, uwtable,
        wasm-feature-*, zos_*"""),
    (IMPLIED, since(16), "debug-info-assignment-tracking"),
    (HINT, since(7), "RtLibUseGOT"),
    (HINT, since(18), "Large Data Threshold"),
    (HINT, since(23), "arm-eabi-fp-*"),
    (DEBUG, since(3.8), "CodeView"),
    (DEBUG, since(8), "CodeViewGHash"),
    (DEBUG, since(12), "DWARF64"),
    (WEAKENS, between(8, 9), "cfguardtable"),
    (WEAKENS, between(21, 22), "winx64-eh-unwindv2"),
    (WEAKENS, since(8), "Code Model"),
    (WEAKENS, since(10), "CFI Canonical Jump Tables, target-abi"),
    (WEAKENS, since(11), "SemanticInterposition"),
    (WEAKENS, since(13), "ehcontguard"),
    (WEAKENS, since(14), "darwin.target_variant.triple"),
    (WEAKENS, since(16), "indirect_branch_cs_prefix"),
    (WEAKENS, meanings.GUARDED_CONTROL_STACKS, "branch-protection-pauth-lr, guarded-control-stack"),
    (WEAKENS, since(19), "cfi-normalize-integers"),
    (WEAKENS, since(23), """
        amdgpu.buffer.oob.mode, amdgpu.tbuffer.oob.mode, cfguard-mechanism,
        stack-protector-guard-record, winx64-eh-unwind"""),
    (CONVERTED, meanings.BRANCH_PROTECTION_FLAGS, """
        branch-target-enforcement, sign-return-address, sign-return-address-all,
        sign-return-address-with-bkey"""),
    (CONVERTED, meanings.STACK_ALIGNMENT_FLAG, "override-stack-alignment"),
    (CONVERTED, machines.POINTER_SIGNING_FLAGS, "ptrauth-init-fini*"),
    (REFUSED, since(3.8), "Cross-DSO CFI"),
    (REFUSED, since(5), "NumRegisterParameters"),
    (REFUSED, since(7), "cf-protection-branch, cf-protection-return"),
    (REFUSED, since(10), "cfguard"),
    (REFUSED, since(13), """
        stack-protector-guard, stack-protector-guard-offset, stack-protector-guard-reg"""),
    (REFUSED, since(15), "function_return_thunk_extern, stack-protector-guard-symbol"),
    (REFUSED, since(16), "kcfi, kcfi-offset"),
    (REFUSED, since(17), "eh-asynch"),
    (REFUSED, since(18), "RegCallv4"),
    (REFUSED, since(19), "aarch64-elf-pauthabi-platform, aarch64-elf-pauthabi-version"),
    (REFUSED, since(20), "ptrauth-elf-got, ptrauth-sign-personality"),
    (REFUSED, since(21), "kcfi-arity"),
    (REFUSED, since(22), "kcfi-hash"),
    (REFUSED, since(23), "require-logical-pointer, stack-protector-guard-value-width"),
]  # fmt: skip

#: The values that ask for no more than the setting's absence does, where "0" and "false" do not.
IDLE_VALUES = {
    "CFI Canonical Jump Tables": "1",
    "amdgpu-dx10-clamp": "true",
    "amdgpu-ieee": "true",
    "amdgpu-cluster-dims": "0,0,0",
    "kcfi-hash": "xxHash64",
    "sign-return-address": "none",
    "stack-protector-guard-offset": "2147483647",
    "zero-call-used-regs": "skip",
}

#: Attachments that LLVM reads, though they have no fixed number.
OTHER_ATTACHMENTS: _Rows = [
    (KEPT, _ANY, """
        PGOFuncName, PGOName, amdgpu.expected.active.lanes, amdgpu.ignore.denormal.mode,
        amdgpu.last.use, amdgpu.no.*, amdgpu.noclobber, amdgpu.uniform, callalign,
        falkor.strided.access, heapallocsite, hlsl.controlflow.hint, inlined.from,
        intel_reqd_sub_group_size, irce.loop.clone, is_base_value, kernel_arg_*,
        loop_constrainer.loop.clone, max_work_group_size, polly_split_after, read_only,
        reqd_sub_group_size, reqd_work_group_size, riscv-nontemporal-domain, sandboxaux, sandboxvec,
        spirv.*, spv.mutated_callsite, srcloc, stack-protector, structurizecfg.uniform,
        thinlto_src_file, thinlto_src_module, vec_type_hint, wasm.index, work_group_size_hint,
        write_only"""),
    (WEAKENS, since(23), "loadtime_comment"),
    (REFUSED, since(15), "llvm.amdgcn.lds.kernel.id"),
    (REFUSED, since(18), "arm64ec_*"),
]  # fmt: skip

NAMED_METADATA: _Rows = [
    (HINT, since(22), "llvm.errno.tbaa"),
    (WEAKENS, until(14), "llvm.asan.globals"),
    (WEAKENS, since(8), "llvm.commandline"),
    (WEAKENS, since(9), "llvm.dependent-libraries"),
    (REFUSED, since(7), "wasm.custom_sections"),
]

#: Those of no particular machine, less their `llvm.`.
INTRINSICS = {
    KEPT: """
        adjust.trampoline, annotation, assume, bswap, ceil, clear_cache, copysign, cos, ctlz, ctpop,
        cttz, dbg.declare, dbg.value, debugtrap, donothing, eh.dwarf.cfa, eh.return.i32,
        eh.return.i64, eh.sjlj.*, eh.typeid.for, eh.unwind.init, exp, exp2, expect,
        experimental.gc.relocate, experimental.gc.result, experimental.gc.statepoint,
        experimental.patchpoint.void, experimental.stackmap, fabs, floor, fma, fmuladd,
        frameaddress, gcread, gcroot, gcwrite, init.trampoline, instrprof.increment, invariant.end,
        invariant.start, lifetime.end, lifetime.start, localaddress, localescape, localrecover, log,
        log10, log2, masked.gather, masked.load, masked.scatter, masked.store, maxnum, memcpy,
        memmove, memset, minnum, nearbyint, objectsize, pcmarker, pow, powi, prefetch,
        ptr.annotation, read_register, readcyclecounter, returnaddress, rint, round,
        sadd.with.overflow, sin, smul.with.overflow, sqrt, ssub.with.overflow, stackprotector,
        stackrestore, stacksave, trap, trunc, uadd.with.overflow, umul.with.overflow,
        usub.with.overflow, va_copy, va_end, va_start, var.annotation, write_register""",
    HINT: """
        allow.runtime.check, allow.ubsan.check, coro.dead, expect.with.probability,
        experimental.noalias.scope.decl, experimental.widenable.condition, invariant.group.barrier,
        is.constant, launder.invariant.group, pseudoprobe, public.type.test,
        strip.invariant.group""",
    DEBUG: "codeview.annotation, fake.use",
    WEAKENS: "memcpy.inline, memset.inline, preserve.static.offset, ubsantrap",
    CONVERTED: """
        abs, acos, asin, atan, atan2, bitreverse, canonicalize, clmul, convert.from.fp16,
        convert.to.fp16, cosh, dbg.addr, dbg.assign, dbg.label, eh.recoverfp, exp10,
        experimental.cttz.elts, experimental.stepvector, experimental.vector.deinterleave2,
        experimental.vector.extract, experimental.vector.extract.last.active,
        experimental.vector.insert, experimental.vector.interleave2,
        experimental.vector.partial.reduce.add, experimental.vector.reduce.*,
        experimental.vector.reverse, experimental.vector.splice, flt.rounds, fptosi.sat, fptoui.sat,
        frexp, fshl, fshr, get.active.lane.mask, get.rounding, is.fpclass, ldexp, llrint, llround,
        lrint, lround, masked.sdiv, masked.srem, masked.udiv, masked.urem, maximum, maximumnum,
        minimum, minimumnum, modf, objc.*, pdep, pext, ptrmask, roundeven, sadd.sat, scmp,
        sideeffect, sincos, sinh, smax, smin, smul.fix, smul.fix.sat, ssa.copy, sshl.sat, ssub.sat,
        stepvector, tan, tanh, threadlocal.address, uadd.sat, ucmp, umax, umin, umul.fix,
        umul.fix.sat, ushl.sat, usub.sat, vector.deinterleave*, vector.extract, vector.insert,
        vector.interleave*, vector.partial.reduce.*, vector.reduce.*, vector.reverse, vector.splice,
        vector.splice.left, vector.splice.right, vp.*, experimental.vp.splat""",
    REFUSED: """
        addressofreturnaddress, alloc.token.id, allow.sanitize.*, arithmetic.fence,
        asan.check.memaccess, call.preallocated.*, callbr.landingpad, cond.loop,
        convert.from.arbitrary.fp, convert.to.arbitrary.fp, coro.*, eh.exceptioncode,
        eh.exceptionpointer, experimental.constrained.*, experimental.convergence.*,
        experimental.deoptimize, experimental.gc.get.pointer.*, experimental.get.vector.length,
        experimental.guard, experimental.memset.pattern, experimental.patchpoint,
        experimental.patchpoint.i64, experimental.vector.compress, experimental.vector.histogram.*,
        experimental.vector.match, experimental.vp.*, fptrunc.round, get.dynamic.area.offset,
        get.fpenv, get.fpmode, hwasan.check.*, icall.branch.funnel, instrprof.*, load.relative,
        longjmp, loop.decrement, loop.decrement.reg, loop.dependence.*, looptrap,
        masked.compressstore, masked.expandload, matrix.*, memcpy.element.unordered.atomic,
        memmove.element.unordered.atomic, memset.element.unordered.atomic,
        preserve.array.access.index, preserve.struct.access.index, preserve.union.access.index,
        protected.field.ptr, ptrauth.*, read_volatile_register, readsteadycounter, reloc.none,
        reset.fpenv, reset.fpmode, sdiv.fix, sdiv.fix.sat, seh.*, set.fpenv, set.fpmode,
        set.loop.iterations, set.rounding, setjmp, siglongjmp, sigsetjmp, sincospi, sponentry,
        stackaddress, stackguard, start.loop.iterations, structured.*, swift.async.context.addr,
        test.set.loop.iterations, test.start.loop.iterations, thread.pointer, type.checked.load,
        type.checked.load.relative, type.test, udiv.fix, udiv.fix.sat, vp.cttz.elts,
        vp.gather, vp.load, vp.load.ff, vp.reduce.*, vp.scatter, vp.store, vscale,
        write_volatile_register, xray.customevent, xray.typedevent""",
}
