//! The cost model through its public interface.

mod issue_costs;
mod kernels;
