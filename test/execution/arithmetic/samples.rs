//! Inputs: the values at which arithmetic goes wrong, and seeded random ones.

use fastrand::Rng;
use genx_driver::Element;

use super::{formula::Inputs, precision};

pub fn rng() -> Rng {
    Rng::with_seed(1)
}

/// The bits of the values at the edges of a type.
pub fn edges(element: Element) -> Vec<u64> {
    let mut edges: Vec<_> = if element.is_float() {
        let infinity = element.float_bits(f64::INFINITY);
        let (one, least_normal) = (element.float_bits(1.0), 1 << (precision(element) - 1));
        let limits = [0, 1, 3, least_normal - 1, least_normal, one - 1, one + 1, infinity - 1, infinity, infinity + 1];
        let plain = [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, least_normal as f64 - 0.5, least_normal as f64 + 1.0, f64::NAN];
        let positive = limits.into_iter().chain(plain.map(|number| element.float_bits(number)));
        positive.flat_map(|bits| [bits, bits | element.sign_bit()]).collect()
    } else {
        let (half, width) = (1 << (element.bits() / 2), u64::from(element.bits()));
        let positive =
            [0, 1, 2, 3, 7, width / 2, width - 1, half / 2, half - 1, half, half + 1, element.sign_bit() - 1];
        positive.into_iter().flat_map(|bits| [bits, !bits]).map(|bits| bits & element.all_ones()).collect()
    };
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// Integers of all lengths and floats of all sizes, often with long runs of equal bits.
pub fn random(element: Element, rng: &mut Rng) -> u64 {
    let width = element.bits();
    let run = element.all_ones() >> rng.u32(..width) << rng.u32(..width.div_ceil(4));
    let bits = [rng.u64(..), rng.u64(..), rng.u64(..) | run, rng.u64(..) & !run][rng.usize(..4)] & element.all_ones();
    match (element.is_float(), rng.u8(..3)) {
        (_, 0) => bits,
        (true, _) => {
            let fraction = (1 << (precision(element) - 1)) - 1;
            element.float_bits(f64::from(rng.i32(-8..8)).exp2()) | (bits & (element.sign_bit() | fraction))
        }
        (false, 1) => bits >> rng.u32(..width),
        (false, _) => !(bits >> rng.u32(..width)) & element.all_ones(),
    }
}

/// All pairs of edges, and `count` random inputs.
pub fn inputs(element: Element, count: usize) -> Vec<Inputs> {
    let (edges, mut rng) = (edges(element), rng());
    let pairs = edges.iter().flat_map(|&x| edges.iter().map(move |&y| [x, y]));
    let mut inputs: Vec<_> = pairs.map(|[x, y]| [x, y, edges[rng.usize(..edges.len())]]).collect();
    inputs.extend((0..count).map(|_| [(); 3].map(|()| random(element, &mut rng))));
    inputs
}
