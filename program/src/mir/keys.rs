//! Every key of a function's YAML in LLVM 13 to 24, and what its value may be.
//!
//! `header` reads those that bear on what the code does. The others record what passes have found
//! out or still need, so they are only checked and written back.

/// What a value may be.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Flag,
    Number,
    /// Any single value.
    Text,
    /// One of these words.
    Choice(&'static str),
    /// A physical register, or an empty text.
    Register,
    /// Its form differs between versions.
    Any,
    List(&'static Kind),
    Mapping(Keys),
}

use Kind::*;

/// Keys, set apart by spaces, with the kind of their values.
pub(super) type Keys = &'static [(&'static str, Kind)];

pub(super) const FUNCTION: Keys = &[
    ("name", Text),
    ("body", Any),
    ("alignment", Number),
    (
        "exposesReturnsTwice legalized regBankSelected selected failedISel tracksRegLiveness \
         hasWinCFI noPhis isSSA noVRegs hasFakeUses callsEHReturn callsUnwindInit hasEHCatchret \
         hasEHContTarget hasEHScopes hasEHFunclets isOutlined debugInstrRef failsVerification \
         tracksDebugUserValues",
        Flag,
    ),
    ("registers", List(&Mapping(VIRTUAL_REGISTER))),
    ("liveins", List(&Mapping(&[("reg", Register), ("virtual-reg", Text)]))),
    ("calleeSavedRegisters", List(&Register)),
    ("frameInfo", Mapping(FRAME)),
    ("stack fixedStack", List(&Mapping(STACK_OBJECT))),
    ("machineFunctionInfo", Mapping(FUNCTION_INFO)),
    ("entry_values", List(&Mapping(&[("entry-value-register", Register), (DEBUG_INFO, Text)]))),
    ("callSites", List(&Mapping(&[("bb offset", Number), ("fwdArgRegs calleeTypeIds", Any)]))),
    ("calledGlobals", List(&Mapping(&[("bb offset flags", Number), ("callee", Text)]))),
    ("debugValueSubstitutions", List(&Mapping(&[("srcinst srcop dstinst dstop subreg", Number)]))),
    (
        "constants",
        List(&Mapping(&[("id alignment", Number), ("value", Text), ("isTargetSpecific", Flag)])),
    ),
    ("jumpTable", Mapping(&[("kind", Text), ("entries", Any)])),
    ("machineMetadataNodes prefetch-targets", List(&Text)),
];

const DEBUG_INFO: &str = "debug-info-variable debug-info-expression debug-info-location";

const VIRTUAL_REGISTER: Keys = &[
    ("id", Number),
    ("class preferred-register split-from assigned-phys", Text),
    ("flags anti-hints", List(&Text)),
];

const FRAME: Keys = &[
    (
        "isFrameAddressTaken isReturnAddressTaken hasStackMap hasPatchPoint adjustsStack hasCalls \
         hasOpaqueSPAdjustment hasVAStart hasMustTailInVarArgFunc hasTailCall \
         isCalleeSavedInfoValid",
        Flag,
    ),
    (
        "stackSize offsetAdjustment maxAlignment maxCallFrameSize cvBytesOfCalleeSavedRegisters \
         localFrameSize",
        Number,
    ),
    ("stackProtector functionContext framePointerPolicy", Text),
    ("savePoint restorePoint", Any),
];

const STACK_OBJECT: Keys = &[
    ("id offset size alignment local-offset", Number),
    ("type", Choice("default spill-slot variable-sized")),
    ("name stack-id", Text),
    (DEBUG_INFO, Text),
    ("callee-saved-register", Register),
    ("callee-saved-restored isImmutable isAliased", Flag),
];

const FUNCTION_INFO: Keys = &[
    (
        "explicitKernArgSize maxKernArgAlign ldsSize gdsSize dynLDSAlign numWaveDispatchSGPRs \
         numWaveDispatchVGPRs bytesInStackArgArea psInputAddr psInputEnable \
         maxMemoryClusterDWords highBitsOf32BitAddress occupancy dynamicVGPRBlockSize \
         scratchReservedForDynamicVGPRs numKernargPreloadSGPRs minNumAGPRs",
        Number,
    ),
    (
        "isEntryFunction isChainFunction noSignedZerosFPMath memoryBound waveLimiter \
         hasSpilledSGPRs hasSpilledVGPRs returnsVoid hasInitWholeWave isWholeWaveFunction \
         hasNoWWMPoolSGPRSpillFallback",
        Flag,
    ),
    (
        "scratchRSrcReg frameOffsetReg stackPtrOffsetReg vgprForAGPRCopy sgprForEXECCopy \
         longBranchReservedReg",
        Register,
    ),
    ("spillPhysVGPRs wwmReservedRegs", List(&Register)),
    ("scavengeFI", Text),
    ("argumentInfo", Mapping(ARGUMENTS)),
    ("mode", Mapping(MODE)),
];

const ARGUMENTS: Keys = &[(
    "privateSegmentBuffer dispatchPtr queuePtr kernargSegmentPtr dispatchID flatScratchInit \
     privateSegmentSize firstKernArgPreloadReg workGroupIDX workGroupIDY workGroupIDZ \
     workGroupInfo LDSKernelId privateSegmentWaveByteOffset implicitArgPtr implicitBufferPtr \
     workItemIDX workItemIDY workItemIDZ",
    Mapping(&[("reg", Register), ("offset mask", Number)]),
)];

const MODE: Keys = &[(
    "ieee dx10-clamp fp32-input-denormals fp32-output-denormals fp64-fp16-input-denormals \
     fp64-fp16-output-denormals",
    Flag,
)];

fn each(keys: Keys) -> impl Iterator<Item = (&'static str, Kind)> {
    keys.iter().flat_map(|&(names, kind)| names.split(' ').map(move |name| (name, kind)))
}

pub(super) fn kind_of(keys: Keys, key: &str) -> Option<Kind> {
    each(keys).find(|&(name, _)| name == key).map(|(_, kind)| kind)
}

/// What may have been meant by a key that is not among `keys`.
pub(super) fn advice(keys: Keys, key: &str) -> Option<String> {
    if kind_of(FUNCTION, key).is_some() {
        return Some("it is a key of the function, so it is not indented".to_owned());
    }
    if let Some(parent) = parent_of(FUNCTION, key) {
        return Some(format!("it belongs under `{parent}:`, indented"));
    }
    let lower = key.to_ascii_lowercase();
    let near =
        each(keys).map(|(name, _)| (strsim::levenshtein(&name.to_lowercase(), &lower), name));
    near.min().filter(|near| near.0 <= 3).map(|(_, name)| format!("did you mean `{name}`?"))
}

fn parent_of(keys: Keys, key: &str) -> Option<&'static str> {
    each(keys).find_map(|(name, kind)| match kind {
        Mapping(inner) if kind_of(inner, key).is_some() => Some(name),
        Mapping(inner) => parent_of(inner, key),
        _ => None,
    })
}
