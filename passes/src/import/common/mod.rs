//! The ops that several languages have under different names, and what the rules of each language are built from.

pub mod arithmetic;
pub mod atomics;
mod branches;
pub mod builtins;
pub mod floats;
pub mod integers;
pub mod lanes;
pub mod launch;
pub mod masks;
pub mod printf;
pub mod reductions;
pub mod subgroups;
pub mod traps;

use super::core::Row;

pub const TABLES: &[&[Row]] = &[arithmetic::ROWS, branches::ROWS, floats::ROWS, integers::ROWS, traps::ROWS];
