//! Picking a function of a program by the name that a user gives.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::demangle::{SourceName, without_template_arguments};
use crate::{Function, Kernel, KernelKind, Program};

/// A list of kernels is cut after this many lines.
const MOST_LISTED: usize = 20;

/// Why no kernel could be picked. The message lists the candidates.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChoiceError {
    /// The program has only callable functions, or none.
    #[error("the input has no kernel to launch")]
    NoKernel,
    /// More than one kernel fits. These are their symbols.
    #[error("there are {} kernels; choose one with --kernel:{}", .0.len(), Listing::of(.0, None))]
    Several(Vec<String>),
    /// No kernel has the name.
    #[error(
        "no kernel is named `{name}`; choose one with --kernel:{}",
        Listing::of(.kernels, Some(.name))
    )]
    Unknown {
        /// What was asked for.
        name: String,
        /// The symbols of the kernels that there are.
        kernels: Vec<String>,
    },
}

impl Program {
    /// The functions that an application can launch.
    pub fn kernels(&self) -> impl Iterator<Item = &Function> {
        let is_normal = |kernel: &Kernel| kernel.kind == KernelKind::Normal;
        self.functions
            .iter()
            .filter(move |function| function.kernel.as_ref().is_some_and(is_normal))
    }

    /// The kernel of this name or, with no name, the only one.
    ///
    /// A C++ kernel also answers to its name in the source, with as much of its namespaces,
    /// template arguments and parameters as tells it from the others.
    pub fn choose_kernel(&self, name: Option<&str>) -> Result<&Function, ChoiceError> {
        let all: Vec<_> = self.kernels().collect();
        let fitting = name.map_or_else(|| all.clone(), |name| called(name, &all));
        match (fitting.as_slice(), name) {
            ([only], _) => Ok(only),
            ([], Some(name)) if !all.is_empty() => {
                Err(ChoiceError::Unknown { name: name.to_owned(), kernels: symbols(&all) })
            }
            ([], _) => Err(ChoiceError::NoKernel),
            (several, _) => Err(ChoiceError::Several(symbols(several))),
        }
    }

    /// The functions that have this symbol or, failing that, this name in the source.
    pub fn functions_called(&self, name: &str) -> Vec<&Function> {
        called(name, &self.functions.iter().collect::<Vec<_>>())
    }

    /// As [`Program::choose_kernel`], but among all functions. `None` if none has the name.
    pub fn choose_function(&self, name: &str) -> Result<Option<&Function>, ChoiceError> {
        match self.functions_called(name)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => Err(ChoiceError::Several(symbols(several))),
        }
    }
}

/// The functions that `name` fits best. A library may have one symbol in many of its code objects.
fn called<'p>(name: &str, functions: &[&'p Function]) -> Vec<&'p Function> {
    let mut fitting = BTreeMap::new();
    for &function in functions {
        if let Some(fit) = fit(&function.name, name) {
            fitting.entry((fit, &function.name)).or_insert(function);
        }
    }
    let best = fitting.keys().next().map(|&(fit, _)| fit);
    fitting.into_iter().filter(|&((fit, _), _)| Some(fit) == best).map(|(_, it)| it).collect()
}

fn symbols(functions: &[&Function]) -> Vec<String> {
    functions.iter().map(|function| function.name.clone()).collect()
}

/// Whether a user may mean this symbol by `name`.
pub(crate) fn answers_to(symbol: &str, name: &str) -> bool {
    fit(symbol, name).is_some()
}

/// How a name stands for a symbol, from the best way to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Symbol,
    WithNamespaces,
    WithoutSomeNamespaces,
}

fn fit(symbol: &str, name: &str) -> Option<Fit> {
    if symbol == name {
        return Some(Fit::Symbol);
    }
    let source = SourceName::of(symbol)?;
    let unspaced = |text: &str| text.replace(' ', "");
    // c++filt and profilers print a template's return type too.
    let name = unspaced(name.strip_prefix("void ").unwrap_or(name));
    let forms = [source.to_string(), without_template_arguments(&source.name), source.name];
    let fits = forms.iter().filter_map(|form| match unspaced(form).strip_suffix(&name)? {
        "" => Some(Fit::WithNamespaces),
        namespaces => namespaces.ends_with("::").then_some(Fit::WithoutSomeNamespaces),
    });
    fits.min()
}

/// Kernels as a user can name them, one to a line, with the number of symbols that share the name.
struct Listing(Vec<(String, usize)>);

impl Listing {
    /// Those most like `wanted` come first. If there are many, a template's instances share a line.
    fn of(symbols: &[String], wanted: Option<&String>) -> Listing {
        let sources: Vec<_> = symbols.iter().map(|it| (it, SourceName::of(it))).collect();
        let grouped = |name_of: &dyn Fn(&SourceName) -> String| {
            let mut counts = BTreeMap::new();
            for (symbol, source) in &sources {
                let name = source.as_ref().map_or_else(|| (*symbol).clone(), name_of);
                *counts.entry(name).or_insert(0) += 1;
            }
            counts.into_iter().collect::<Vec<(String, usize)>>()
        };
        let mut lines = grouped(&|source| without_template_arguments(&source.name));
        if symbols.len() <= MOST_LISTED || lines.len() == 1 {
            lines = grouped(&|source| source.name.clone());
            if lines.len() < symbols.len() {
                lines = grouped(&SourceName::to_string);
            }
        }
        if let Some(wanted) = wanted {
            lines.sort_by_cached_key(|(name, _)| {
                let last = name.rsplit("::").next().unwrap_or(name);
                (!name.contains(wanted), strsim::levenshtein(last, wanted))
            });
        }
        Listing(lines)
    }
}

impl Display for Listing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (shown, others) = self.0.split_at(self.0.len().min(MOST_LISTED));
        for (name, count) in shown {
            write!(f, "\n  {}", name.replace('\n', "\\n"))?;
            if *count > 1 {
                write!(f, " ({count} kernels)")?;
            }
        }
        match others.iter().map(|(_, count)| count).sum::<usize>() {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more; a part of a name lists those that have it"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// c++filt: `void blas::detail::gemm<float, 4>(float const*)`
    const GEMM: &str = "_ZN4blas6detailL4gemmIfLi4EEEvPKT_";

    #[test]
    fn a_kernel_answers_to_as_much_of_its_source_name_as_is_given() {
        for name in [
            "gemm",
            "detail::gemm",
            "gemm<float,4>",
            "blas::detail::gemm<float, 4>",
            "void blas::detail::gemm<float, 4>(float const*)",
        ] {
            assert!(answers_to(GEMM, name), "{name}");
        }
        for name in ["blas", "emm", "gemm<double, 4>", "float", ""] {
            assert!(!answers_to(GEMM, name), "{name}");
        }
        assert!(!answers_to("_Z1k6Params", "Params"));
        assert!(fit("_Z4gemmPf", "gemm") < fit(GEMM, "gemm"));
    }

    #[test]
    fn a_long_list_is_cut_and_a_template_takes_one_line() {
        let instances = (0..500).map(|size| format!("_Z4axpyILi{size}EEvPf"));
        let symbols: Vec<_> = instances.chain((0..100).map(|it| format!("k{it}"))).collect();
        let message = ChoiceError::Several(symbols.clone()).to_string();
        assert!(message.contains("axpy (500 kernels)") && message.contains("and 81 more"));
        assert_eq!(message.lines().count(), 22);
        let message = ChoiceError::Unknown { name: "99".into(), kernels: symbols }.to_string();
        assert_eq!(message.lines().nth(1), Some("  k99"));
    }

    #[test]
    fn overloads_are_listed_with_their_parameters() {
        let message = ChoiceError::Several(vec!["_Z1kPf".into(), "_Z1kPi".into()]).to_string();
        assert!(message.ends_with("\n  k(float*)\n  k(int*)"), "{message}");
    }
}
