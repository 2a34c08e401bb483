//! Tiled `vector` code, as an ML compiler writes it.

pub mod matrices;
mod pressure;
mod products;
mod reductions;
mod small_types;
mod transfers;

use itertools::Itertools;

use crate::{harness::*, text::*};

/// With 2D block messages and dpas, with dpas alone, and with neither.
fn some_devices() -> Vec<&'static Device> {
    if tests_all() { devices().collect() } else { ["pvc", "dg2", "tgllp"].map(device).into() }
}

/// Elements of so many `bits` as they lie in memory.
fn packed(elements: &[u64], bits: usize) -> Vec<u8> {
    let byte = |fields: &[u64]| fields.iter().rev().fold(0, |byte, field| byte << bits | field & ((1 << bits) - 1));
    if bits < 8 {
        bytes_of(elements.chunks(8 / bits).map(byte), 1)
    } else {
        bytes_of(elements.iter().copied(), bits / 8)
    }
}
