//! The input of one trial, and the making of inputs.

mod data;
mod generate;
mod kinds;
pub(crate) mod region;
mod shape;
mod values;

pub(crate) use self::data::{Contents, Input};
pub(crate) use self::generate::{Generator, Mix};
pub(crate) use self::kinds::{Kind, Kinds};
pub(crate) use self::shape::{GridLimits, Shape};
pub(crate) use self::values::{Style, ValueSource, constant};
