//! What single ALU instructions do to values, against references that share no code with them.

mod approximations;
mod coverage;
mod division;
mod float_corners;
mod floats;
mod integers;
mod matrices;
mod matrix_sums;
mod narrow_floats;
mod rig;
mod sub_byte_floats;
mod values;
