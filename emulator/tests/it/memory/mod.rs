//! Loads, stores and atomics in every kind of memory, against arithmetic on an array of bytes.

mod atomics;
mod forms;
mod kinds;
mod progress;
mod transfers;
