//! Compiles the named kernels of the corpus, or all of them, and prints where the files are.

use wavefold_kernels::{Case, Error, Output, TARGETS, cases};

fn main() -> Result<(), Error> {
    let named = std::env::args().skip(1).map(|name| Case::load(&name));
    let named = named.collect::<Result<Vec<_>, _>>()?;
    for case in if named.is_empty() { cases()? } else { named } {
        for &target in TARGETS {
            for output in [Output::Mir, Output::Assembly] {
                println!("{}", case.compile(target, output)?.display());
            }
        }
    }
    Ok(())
}
