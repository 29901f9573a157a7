//! The types of a kernel's parameters, and which data suit them.

use wavefold_program::ScalarType::{self, *};
use wavefold_program::{Argument, ArgumentKind, Function, SourceName};

use crate::dtype::Contents;
use crate::scalar::{self, is_float, name, numpy_name};

/// A kernel's explicit parameters, with the types that its metadata, its IR or its C++ name give.
#[derive(Clone, Debug)]
pub struct Signature(Vec<Argument>);

/// An argument that the kernel would misread.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TypeError {
    /// An array has other elements than the kernel reads.
    #[error(
        "argument {index} {verb} {ours}, but is given {given}; use {ours}, in NumPy \
         `.astype(\"{dtype}\")`, or pass the bytes as they are: `.view(\"uint8\")`",
        verb = if *.is_pointer { "points to" } else { "is" },
        ours = name(*.wanted),
        dtype = numpy_name(*.wanted)
    )]
    Array {
        /// The argument's position, from 0.
        index: usize,
        /// Whether the kernel takes a pointer to the array, or its value.
        is_pointer: bool,
        /// What the kernel reads.
        wanted: ScalarType,
        /// What the array holds.
        given: Contents,
    },
    /// A number has another type than the kernel reads.
    #[error("argument {index} is {ours}, not {}; write {ours}:VALUE", name(*.given), ours = name(*.wanted))]
    Scalar {
        /// The argument's position, from 0.
        index: usize,
        /// What the kernel reads.
        wanted: ScalarType,
        /// What it was given.
        given: ScalarType,
    },
}

impl Signature {
    /// Empty for a kernel without metadata.
    pub fn of(function: &Function) -> Signature {
        let all = function.kernel.iter().flat_map(|kernel| &kernel.arguments);
        let mut parameters: Vec<_> =
            all.filter(|it| !matches!(it.kind, ArgumentKind::Hidden(_))).cloned().collect();
        let source = SourceName::of(&function.name).map(|source| source.parameters);
        let types = source.filter(|types| types.len() == parameters.len()).unwrap_or_default();
        for (parameter, text) in parameters.iter_mut().zip(types) {
            let is_pointer = parameter.kind != ArgumentKind::Value;
            if text.contains('*') && text.starts_with("void") {
                // Typed pointers make `i8*` of it.
                parameter.element = None;
            } else if let Some((element, length)) = cxx_type(&text, is_pointer) {
                (parameter.element, parameter.vector_length) = (Some(element), length);
            }
        }
        Signature(parameters)
    }

    /// The parameters in order.
    pub fn parameters(&self) -> &[Argument] {
        &self.0
    }

    /// Fails if the parameter at `index` is known to have other elements.
    pub fn check_array(&self, index: usize, given: Contents) -> Result<(), TypeError> {
        let Some(&Argument { element: Some(wanted), kind, .. }) = self.0.get(index) else {
            return Ok(());
        };
        let suits = match given {
            Contents::Bytes | Contents::Mixed => true,
            Contents::Numbers(given) if given != BF16 => reads_as(given, wanted),
            // What C has no type for is passed as `char *`.
            _ if wanted.size() == 1 => true,
            Contents::Numbers(given) | Contents::Parts(given) => reads_as(given, wanted),
            Contents::Booleans | Contents::Fp8 | Contents::Other => false,
        };
        let is_pointer = kind != ArgumentKind::Value;
        suits.then_some(()).ok_or(TypeError::Array { index, is_pointer, wanted, given })
    }

    /// Fails if the parameter at `index` is known to be a number, or numbers, of another type.
    pub fn check_scalar(&self, index: usize, given: ScalarType) -> Result<(), TypeError> {
        match self.0.get(index) {
            Some(&Argument { element: Some(wanted), kind: ArgumentKind::Value, .. })
                if given != U8 && !reads_as(given, wanted) =>
            {
                Err(TypeError::Scalar { index, wanted, given })
            }
            _ => Ok(()),
        }
    }
}

/// The sign does not count, as it does not in IR. bf16 is often kept in 16-bit integers.
fn reads_as(given: ScalarType, wanted: ScalarType) -> bool {
    let is_bits = |ty| !is_float(ty) || ty == BF16;
    given == wanted || given.size() == wanted.size() && is_bits(given) && is_bits(wanted)
}

/// The element type and the vector length in a demangled type, such as `float const*`.
fn cxx_type(text: &str, is_pointer: bool) -> Option<(ScalarType, Option<u32>)> {
    let text = if is_pointer { text.strip_suffix(['*', '&'])? } else { text };
    let is_qualifier = |word: &&str| matches!(*word, "const" | "volatile" | "restrict");
    let text = text.split(' ').filter(|word| !is_qualifier(word)).collect::<Vec<_>>().join(" ");
    let inside = |open: &str| text.strip_prefix(open)?.strip_suffix('>');
    let vector = inside("HIP_vector_type<").and_then(|it| it.split_once(','));
    if let Some((element, length)) = vector.or_else(|| text.split_once(" __vector(")) {
        let length = length.trim_matches(|it: char| !it.is_ascii_digit());
        return Some((cxx_scalar(element).filter(|_| !text.ends_with('*'))?, length.parse().ok()));
    }
    let complex =
        ["std::complex<", "c10::complex<", "thrust::complex<"].into_iter().find_map(inside);
    Some((cxx_scalar(complex.unwrap_or(&text))?, None))
}

fn cxx_scalar(name: &str) -> Option<ScalarType> {
    match name {
        "bool" | "char" | "short" | "int" | "long" | "half" | "float" | "double" => {
            scalar::named(name)
        }
        "signed char" => Some(I8),
        "unsigned char" => Some(U8),
        "unsigned short" => Some(U16),
        "unsigned int" => Some(U32),
        "long long" => Some(I64),
        "unsigned long" | "unsigned long long" => Some(U64),
        "_Float16" | "__half" | "__half2" | "c10::Half" => Some(F16),
        "std::bfloat16_t" | "__bf16" | "hip_bfloat16" | "__hip_bfloat16" | "__hip_bfloat162"
        | "c10::BFloat16" => Some(BF16),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The symbols are clang's, for the parameters in the comments.
    #[test]
    fn cxx_names_give_the_types() {
        let types = |symbol| {
            let parameters = SourceName::of(symbol).unwrap().parameters;
            let of = |text: &String| Some(cxx_type(text, text.ends_with('*'))?.0);
            parameters.iter().map(of).collect::<Vec<_>>()
        };
        // const T *, T *, T, size_t, with T = double
        assert_eq!(types("_Z1kIdEvPKT_PS0_S0_m"), [F64, F64, F64, U64].map(Some));
        // const float4 *, __half *, _Float16, __bf16 *, a vector of three ints
        let symbol = "_Z1kPK15HIP_vector_typeIfLj4EEP6__halfDF16_PDF16bDv3_i";
        assert_eq!(types(symbol), [F32, F16, F16, BF16, I32].map(Some));
        // float **, void *, Params
        assert_eq!(types("_Z1kPPfPv6Params"), [None; 3]);
    }
}
