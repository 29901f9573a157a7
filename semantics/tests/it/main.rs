//! Tests of the meanings. The emulator's tests hold them against other sources.

mod domains;
mod samples;
