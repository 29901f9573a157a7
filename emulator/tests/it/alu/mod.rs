//! What single ALU instructions do to values, against references that share no code with them.

mod approximations;
mod coverage;
mod division;
mod floats;
mod integers;
mod matrices;
mod matrix_sums;
mod narrow_floats;
mod rig;
mod values;
