//! The operations of a generated kernel, as LLVM IR. None is undefined for any operands.

/// The types of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    I1,
    I32,
    I64,
    Float,
}

use Type::{Float, I1, I32, I64};

impl Type {
    pub const ALL: [Type; 4] = [I1, I32, I64, Float];

    pub fn name(self) -> &'static str {
        match self {
            I1 => "i1",
            I32 => "i32",
            I64 => "i64",
            Float => "float",
        }
    }

    /// Constants on both sides of what is inline, and masks of bytes and words.
    pub fn constants(self) -> &'static [&'static str] {
        match self {
            I1 => &["true", "false"],
            I32 => &[
                "0",
                "1",
                "-1",
                "3",
                "8",
                "16",
                "24",
                "64",
                "65",
                "-17",
                "255",
                "65535",
                "-65536",
                "123456",
                "1065353216",
            ],
            I64 => &["0", "1", "-1", "32", "65", "4294967295", "4294967296", "-123456789012"],
            Float => &["0.0", "-0.0", "0.5", "1.0", "-1.0", "2.0", "4.0", "3.0", "100.5"],
        }
    }
}

/// Lines of IR in which `$r` is the result, `$0` to `$2` are the operands, `$t` is the type of the
/// last operand, and `$o` is the name.
pub(super) struct Operation {
    /// One of these names is drawn.
    pub names: &'static [&'static str],
    pub result: Type,
    pub operands: &'static [Type],
    pub text: &'static str,
}

const fn operation(
    names: &'static [&'static str],
    result: Type,
    operands: &'static [Type],
    text: &'static str,
) -> Operation {
    Operation { names, result, operands, text }
}

const BINARY: &str = "$r = $o $t $0, $1";
const CALL: &str = "$r = call $t @llvm.$o($t $0, $t $1)";
const COMPARE: &str = "$r = icmp $o $t $0, $1";
const SELECT: &str = "$r = select i1 $0, $t $1, $t $2";
const INTEGER: &[&str] = &["add", "sub", "mul", "and", "or", "xor"];
const SHIFTS: &[&str] = &["shl", "lshr", "ashr"];
const ORDERS: &[&str] = &["eq", "ne", "ult", "uge", "slt", "sgt"];
const EXTENSIONS: &[&str] = &["zext", "sext"];

/// An operation that stands twice is drawn twice as often.
#[rustfmt::skip]
pub(super) const OPERATIONS: &[Operation] = &[
    operation(INTEGER, I32, &[I32, I32], BINARY),
    operation(INTEGER, I32, &[I32, I32], BINARY),
    operation(INTEGER, I64, &[I64, I64], BINARY),
    operation(&["and", "or", "xor"], I1, &[I1, I1], BINARY),
    operation(&["and", "or", "xor"], I1, &[I1, I1], BINARY),
    operation(SHIFTS, I32, &[I32, I32], "$r.n = and i32 $1, 31\n$r = $o i32 $0, $r.n"),
    operation(SHIFTS, I64, &[I64, I64], "$r.n = and i64 $1, 63\n$r = $o i64 $0, $r.n"),
    operation(&["udiv", "urem"], I32, &[I32, I32], "$r.n = or i32 $1, 1\n$r = $o i32 $0, $r.n"),
    operation(&["smin", "umax", "uadd.sat", "ssub.sat"], I32, &[I32, I32], CALL),
    operation(&["ctpop", "bitreverse", "bswap"], I32, &[I32], "$r = call i32 @llvm.$o(i32 $0)"),
    operation(&["ctlz", "cttz", "abs"], I32, &[I32], "$r = call i32 @llvm.$o(i32 $0, i1 false)"),
    operation(&["ctlz", "cttz", "abs"], I64, &[I64], "$r = call i64 @llvm.$o(i64 $0, i1 false)"),
    operation(&["fshl"], I32, &[I32, I32, I32], "$r = call i32 @llvm.fshl(i32 $0, i32 $1, i32 $2)"),
    operation(&["uadd", "usub", "sadd"], I1, &[I32, I32],
        "$r.p = call {i32, i1} @llvm.$o.with.overflow(i32 $0, i32 $1)\n$r = extractvalue {i32, i1} $r.p, 1"),
    operation(ORDERS, I1, &[I32, I32], COMPARE),
    operation(ORDERS, I1, &[I64, I64], COMPARE),
    operation(&["eq", "ne"], I1, &[I32], "$r.b = and i32 $0, 4\n$r = icmp $o i32 $r.b, 0"),
    operation(&["trunc"], I1, &[I32], "$r = trunc i32 $0 to i1"),
    operation(&["select"], I1, &[I1, I1, I1], SELECT),
    operation(&["select"], I32, &[I1, I32, I32], SELECT),
    operation(&["select"], I64, &[I1, I64, I64], SELECT),
    operation(&["select"], Float, &[I1, Float, Float], SELECT),
    operation(EXTENSIONS, I32, &[I1], "$r = $o i1 $0 to i32"),
    operation(EXTENSIONS, I64, &[I32], "$r = $o i32 $0 to i64"),
    operation(EXTENSIONS, I32, &[I32], "$r.b = trunc i32 $0 to i8\n$r = $o i8 $r.b to i32"),
    operation(&["trunc"], I32, &[I64], "$r = trunc i64 $0 to i32"),
    operation(&["lshr"], I32, &[I64], "$r.h = lshr i64 $0, 32\n$r = trunc i64 $r.h to i32"),
    operation(INTEGER, I32, &[I32, I32],
        "$r.a = trunc i32 $0 to i16\n$r.b = trunc i32 $1 to i16\n$r.c = $o i16 $r.a, $r.b\n$r = zext i16 $r.c to i32"),
    operation(INTEGER, I32, &[I32, I32],
        "$r.a = bitcast i32 $0 to <2 x i16>\n$r.b = bitcast i32 $1 to <2 x i16>\n$r.c = $o <2 x i16> $r.a, $r.b\n$r = bitcast <2 x i16> $r.c to i32"),
    operation(&["extractelement"], I32, &[I32, I64],
        "$r.v = bitcast i64 $1 to <4 x i16>\n$r.i = and i32 $0, 3\n$r.e = extractelement <4 x i16> $r.v, i32 $r.i\n$r = sext i16 $r.e to i32"),
    operation(&["load"], I32, &[I32],
        "$r.i = and i32 $0, 63\n$r.p = getelementptr i32, ptr addrspace(1) %in, i32 $r.i\n$r = load i32, ptr addrspace(1) $r.p"),
    operation(&["load"], I64, &[I32],
        "$r.i = and i32 $0, 63\n$r.p = getelementptr i64, ptr addrspace(1) %in, i32 $r.i\n$r = load i64, ptr addrspace(1) $r.p"),
    operation(&["fadd", "fsub", "fmul"], Float, &[Float, Float], BINARY),
    operation(&["minnum", "maxnum"], Float, &[Float, Float], CALL),
    operation(&["fma"], Float, &[Float, Float, Float], "$r = call float @llvm.fma(float $0, float $1, float $2)"),
    operation(&["fabs", "floor"], Float, &[Float], "$r = call float @llvm.$o(float $0)"),
    operation(&["fadd", "fmul"], Float, &[Float, Float],
        "$r.a = fptrunc float $0 to half\n$r.b = fptrunc float $1 to half\n$r.c = $o half $r.a, $r.b\n$r = fpext half $r.c to float"),
    operation(&["sitofp", "uitofp"], Float, &[I32], "$r = $o i32 $0 to float"),
    operation(&["fptosi"], I32, &[Float], "$r = call i32 @llvm.fptosi.sat(float $0)"),
    operation(&["olt", "uge", "one"], I1, &[Float, Float], "$r = fcmp $o float $0, $1"),
];

impl Type {
    /// IR that makes `$r`, the `i64` to store for `$0`. Which NaN an operation gives is not fixed.
    pub fn as_stored(self) -> &'static str {
        match self {
            I1 => "$r = zext i1 $0 to i64",
            I32 => "$r = zext i32 $0 to i64",
            I64 => "$r = bitcast i64 $0 to i64",
            Float => {
                "$r.n = fcmp uno float $0, 0.0\n$r.f = select i1 $r.n, float 7.0, float $0\n\
                 $r.i = bitcast float $r.f to i32\n$r = zext i32 $r.i to i64"
            }
        }
    }
}
