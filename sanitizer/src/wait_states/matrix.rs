//! The wait states of matrix and dot products. Most grow with the passes that a product takes.

use wavefold_isa::Target::{self, Gfx90a, Gfx950};
use wavefold_isa::{Reg, RegFile};

use super::row::Count::{Fixed, UpTo};
use super::row::Row;
use crate::class::Class as C;
use crate::code::Op;
use crate::operands::ACCUMULATOR;
use crate::operands::Operands::{self, All, Factors, Results, ResultsIn, Sources, SourcesIn};
use crate::rule::{CDNA, CDNA1, CDNA2, FROM_CDNA2};

const MANUALS: &str = "AMD's CDNA manuals, \"Dependency Resolution\"";
const LLVM: &str = "LLVM's GCNHazardRecognizer.cpp";

const VGPRS: Operands = SourcesIn(RegFile::Vgpr);
const ACCVGPR: C = C::ACCVGPR_READ.union(C::ACCVGPR_WRITE);
const NOT_MFMA: C = C::VALU_BUT_MFMA.union(C::VECTOR_MEMORY);

const FACTOR: &str = "an MFMA multiplies the result of another too soon";
const ADDEND: &str = "an MFMA adds to part of the result of another too soon";
const READ: &str = "the result of an MFMA is read too soon";
const WRITE: &str = "the result of an MFMA is overwritten before it has arrived";
const OVERWRITE: &str = "the addend of an MFMA is overwritten before the MFMA has read it";

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    Row::new("exec-mfma", CDNA, MANUALS, "an MFMA comes too soon after the VALU writes EXEC")
        .needs(C::WRITES_SCALAR, Fixed(4), C::MFMA).sharing(Results, Operands::Fixed(Reg::EXEC)),

    Row::new("exec-accvgpr", CDNA1, MANUALS, "`v_accvgpr_write` comes too soon after the VALU writes EXEC")
        .needs(C::WRITES_SCALAR, Fixed(4), C::ACCVGPR_WRITE).sharing(Results, Operands::Fixed(Reg::EXEC)),
    Row::new("valu-mfma", CDNA1, MANUALS, "the matrix unit reads a VGPR too soon after the VALU writes it")
        .needs(C::VALU_BUT_MFMA, Fixed(2), C::MFMA.union(C::ACCVGPR_WRITE)).sharing(Results, VGPRS),
    Row::new("mfma-factor", CDNA1, MANUALS, FACTOR)
        .needs(C::MFMA, Fixed(4), C::MFMA).sharing(Results, Factors),
    Row::new("mfma-addend", CDNA1, MANUALS, ADDEND)
        .needs(C::MFMA, UpTo(2, |first, second, _| 2 * u8::from(!is_chain(first, second))), C::MFMA)
        .sharing(Results, ACCUMULATOR),
    Row::new("mfma-read", CDNA1, MANUALS, READ)
        .needs(C::MFMA, UpTo(18, |first, _, target| passes(first, target) + 2), C::ACCVGPR_READ)
        .sharing(Results, Sources),
    Row::new("mfma-write", CDNA1, MANUALS, WRITE)
        .needs(C::MFMA, UpTo(15, |first, _, target| passes(first, target) - 1), C::ACCVGPR_WRITE)
        .sharing(Results, Results),
    Row::new("mfma-addend-overwritten", CDNA1, MANUALS, OVERWRITE)
        .needs(C::MFMA, UpTo(13, |first, _, target| passes(first, target).saturating_sub(3)), C::ACCVGPR_WRITE)
        .sharing(ACCUMULATOR, Results),
    Row::new("accvgpr-addend", CDNA1, MANUALS, "an MFMA adds to an AGPR too soon after it is written")
        .needs(C::ACCVGPR_WRITE, Fixed(1), C::MFMA).sharing(Results, ACCUMULATOR),
    Row::new("accvgpr-read", CDNA1, MANUALS, "an AGPR is read too soon after it is written")
        .needs(C::ACCVGPR_WRITE, Fixed(3), C::MFMA.union(C::ACCVGPR_READ)).sharing(Results, Factors),
    Row::new("accvgpr-memory", CDNA1, LLVM, "a load or store reads a VGPR too soon after `v_accvgpr_read`")
        .needs(C::ACCVGPR_READ, Fixed(2), C::VECTOR_MEMORY).sharing(Results, VGPRS),
    Row::new("valu-accvgpr-memory", CDNA1, LLVM, "a load or store reads a VGPR too soon, with an AGPR move between")
        .needs(C::VALU_BUT_MFMA, Fixed(2), C::VECTOR_MEMORY).sharing(Results, VGPRS).across(ACCVGPR),

    Row::new("valu-mfma", FROM_CDNA2, MANUALS, "an MFMA reads a register too soon after the VALU writes it")
        .needs(C::PLAIN_VALU, Fixed(2), C::MFMA).sharing(Results, Sources),
    Row::new("mfma-factor", FROM_CDNA2, MANUALS, FACTOR)
        .needs(C::MFMA, UpTo(20, result_arrives), C::MFMA).sharing(Results, Factors),
    Row::new("mfma-addend", FROM_CDNA2, MANUALS, ADDEND)
        .needs(C::MFMA, UpTo(18, addend_arrives), C::MFMA).sharing(Results, ACCUMULATOR),
    Row::new("mfma-read", FROM_CDNA2, MANUALS, READ)
        .needs(C::MFMA, UpTo(20, result_arrives), NOT_MFMA).sharing(Results, Sources),
    Row::new("mfma-write", FROM_CDNA2, MANUALS, WRITE)
        .needs(C::MFMA, UpTo(20, result_is_written), NOT_MFMA).sharing(Results, Results),
    Row::new("mfma-addend-overwritten", FROM_CDNA2, MANUALS, OVERWRITE)
        .needs(C::XDL, UpTo(15, |first, _, target| passes(first, target) - 1), NOT_MFMA)
        .sharing(ACCUMULATOR, Results),
    Row::new("dgemm-fma", FROM_CDNA2, LLVM, "an f64 FMA comes too soon after an f64 MFMA")
        .needs(C::DGEMM, Fixed(2), C::FMA_F64),
    Row::new("valu-dgemm-memory", CDNA2, LLVM, "a load or store reads a VGPR too soon, with an f64 MFMA between")
        .needs(C::VALU, Fixed(2), C::VECTOR_MEMORY).sharing(ResultsIn(RegFile::Vgpr), Sources).across(C::DGEMM),
    Row::new("dot-factor", FROM_CDNA2, MANUALS, "the result of a dot product is multiplied too soon")
        .needs(C::DOT, Fixed(3), C::DOT).sharing(Results, Factors),
    Row::new("dot-use", FROM_CDNA2, MANUALS, "the result of a dot product is used too soon by another opcode")
        .needs(C::DOT, UpTo(3, |first, second, _| 3 * u8::from(first.opcode != second.opcode)), NOT_MFMA.union(C::MFMA))
        .sharing(Results, All),
];

fn passes(op: &Op<'_>, target: Target) -> u8 {
    op.inst.matrix_passes(target).max(1)
}

/// Whether the second adds to exactly the result of the first.
fn is_chain(first: &Op<'_>, second: &Op<'_>) -> bool {
    Results.of(first) == ACCUMULATOR.of(second)
}

fn result_arrives(first: &Op<'_>, second: &Op<'_>, target: Target) -> u8 {
    let (passes, is_memory) = (passes(first, target), second.class.intersects(C::VECTOR_MEMORY));
    match (first.class.contains(C::DGEMM), passes, is_memory) {
        (true, 4, true) => 9,
        (true, 4, false) => 6,
        (true, _, true) => 18,
        (true, _, false) => passes + 3,
        _ if first.class.contains(C::SGEMM) => passes + 2,
        _ => passes + 3 + u8::from(target == Gfx950 && passes > 2),
    }
}

/// For an f64 product LLVM keeps CDNA3's count on CDNA4.
fn result_is_written(first: &Op<'_>, second: &Op<'_>, target: Target) -> u8 {
    match (first.class.contains(C::DGEMM), passes(first, target)) {
        (true, 4) => 6,
        (true, _) => 11,
        _ => result_arrives(first, second, target),
    }
}

fn addend_arrives(first: &Op<'_>, second: &Op<'_>, target: Target) -> u8 {
    let (count, is_f64) = (passes(first, target), first.class.contains(C::DGEMM));
    let is_forwarded = is_chain(first, second) && count == passes(second, target);
    let is_xdl = |op: &Op<'_>| op.class.contains(C::XDL);
    match target {
        _ if is_xdl(second) && !is_xdl(first) && !is_chain(first, second) => 0,
        _ if is_xdl(second) && !is_xdl(first) => 2 * u8::from(count == 2),
        _ if is_f64 && count == 4 => 4 * u8::from(!is_forwarded || first.opcode == second.opcode),
        Gfx90a if is_chain(first, second) => 0,
        _ if is_forwarded => 2 * u8::from(count == 2),
        _ if is_f64 => count + 1,
        Gfx90a => count + u8::from(second.class.contains(C::DGEMM)),
        _ if !is_xdl(first) => count,
        _ => count + 1 + u8::from(target == Gfx950 && (count > 2 || is_xdl(second))),
    }
}
