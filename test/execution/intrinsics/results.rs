//! Runs a kernel on samples, and finds where two runs differ.

use std::num::NonZeroUsize;

use fastrand::Rng;
use genx_driver::{Element, Encoding, Grid, ImageFormat, Simulation};
use itertools::Itertools;

use super::{
    kernel::{field_bytes, stored},
    samples::{self, MEMORY_BYTES, SAMPLES},
    table::{Call, Case, Compared, Memory, Subject, Type, Values},
};
use crate::harness::{Argument, buffer, bytes_of, lane_of, zeros};

pub struct Launch {
    pub grid: Grid,
    pub arguments: [Argument; 3],
    /// For each round, the lanes of each loaded operand.
    inputs: Vec<Vec<Vec<u64>>>,
    results: Vec<Type>,
    /// Which loaded operand is a predicate.
    mask: Option<usize>,
}

/// The memory and the results.
pub type Outputs = [Vec<u8>; 2];

impl Launch {
    pub fn of(case: &Case) -> Self {
        let mut launch = match &case.subject {
            Subject::Call(call) => Self::of_call(call, case.in_threads),
            Subject::Program(..) => Self::of_program(case.in_threads),
        };
        (launch.grid.jobs, launch.grid.step_limit) = (Some(NonZeroUsize::MIN), 100_000);
        launch
    }

    /// Gives `%in` small numbers, which can steer branches.
    fn of_program(in_threads: bool) -> Self {
        let (mut rng, mut grid) = (Rng::with_seed(0), Grid::default());
        grid.threads[0] = if in_threads { 4 } else { 1 };
        let numbers: Vec<_> = (0..256).map(|_| rng.u32(..16)).collect();
        let arguments = [memory(&mut rng, Element::I32, Values::Any, None), buffer(&numbers), zeros::<u32>(256)];
        Self { grid, arguments, inputs: vec![], results: vec![], mask: None }
    }

    fn of_call(call: &Call, in_threads: bool) -> Self {
        let (mut rng, mut grid) = (Rng::with_seed(0), Grid::default());
        let widest = call.loaded().map(|operand| operand.0.lanes()).max();
        if in_threads {
            (grid.groups, grid.threads) = ([2, 3, 4], [4, 3, 2]);
        } else {
            grid.groups[0] = widest.map_or(1, |lanes| (SAMPLES / lanes).clamp(4, 128) as u32);
        }
        let rounds = grid.groups.iter().chain(&grid.threads).product::<u32>() as usize;
        let mut record = |round| -> Vec<_> {
            call.loaded()
                .enumerate()
                .map(|(at, (ty, values))| samples::lanes(&mut rng, ty, values, at, round))
                .collect()
        };
        let inputs: Vec<_> = (0..rounds).map(&mut record).collect();
        let mut bytes = vec![];
        for (lanes, (ty, _)) in inputs.iter().flat_map(|record| record.iter().zip(call.loaded())) {
            let end = bytes.len() + field_bytes(ty);
            bytes.extend(bytes_of(lanes.iter().copied(), stored(ty).element.bytes() as usize));
            bytes.resize(end, 0);
        }
        let element = call.results.first().map_or(Element::I32, |&ty| stored(ty).element);
        // The old value of an atomic also says what the memory holds.
        let old =
            call.loaded().last().filter(|&(ty, values)| call.results == [ty] && matches!(values, Values::Between(..)));
        let values = old.map_or(Values::Any, |old| old.1);
        let memory = if in_threads { zeros::<u32>(1) } else { memory(&mut rng, element, values, call.memory()) };
        let out = zeros::<u8>(rounds * call.results.iter().copied().map(field_bytes).sum::<usize>());
        let mask = call.loaded().position(|operand| operand.0.element == Element::I1);
        Self { grid, arguments: [memory, buffer(&bytes), out], inputs, results: call.results.clone(), mask }
    }

    pub fn run(&self, simulation: &Simulation, kernel: &str) -> Result<Outputs, String> {
        let outcome = simulation.run(Some(kernel), self.grid, &self.arguments).map_err(|fault| fault.to_string())?;
        Ok([0, 2].map(|index| outcome.buffers[index].clone().unwrap()))
    }

    pub fn difference(&self, ours: &Outputs, theirs: &Outputs, compared: Compared) -> Option<String> {
        let in_bytes = |index: usize, what| {
            let at = ours[index]
                .iter()
                .zip_longest(&theirs[index])
                .position(|pair| pair.both().is_none_or(|(x, y)| x != y))?;
            let [ours, theirs] = [ours, theirs].map(|outputs| outputs[index].iter().skip(at).take(16).collect_vec());
            Some(format!("from byte {at} on, {what} has {ours:02x?}, and Intel's {theirs:02x?}"))
        };
        let results = match ours[1] == theirs[1] {
            true => None,
            false if self.results.is_empty() => in_bytes(1, "the output"),
            false => self.differing_lane(&ours[1], &theirs[1], compared),
        };
        results.or_else(|| in_bytes(0, "the memory"))
    }

    fn differing_lane(&self, ours: &[u8], theirs: &[u8], compared: Compared) -> Option<String> {
        let mut start = 0;
        for (inputs, (number, &ty)) in self.inputs.iter().cartesian_product(self.results.iter().enumerate()) {
            let size = stored(ty).element.bytes() as usize;
            for lane in 0..ty.lanes() {
                let is_specified = |at: &usize| compared.only_bytes.is_none_or(|(kept, of)| at % of < kept);
                let [ours, theirs] = [ours, theirs].map(|bytes| {
                    lane_of(&(lane * size..).take(size).filter(is_specified).map(|at| bytes[start + at]).collect_vec())
                });
                let mask = self.mask.filter(|_| compared.only_enabled_lanes).map(|mask| &inputs[mask]);
                let is_enabled = mask.is_none_or(|mask| mask[lane % mask.len()] != 0);
                if is_enabled && !agree(ours, theirs, ty.element, compared.tolerance) {
                    let operands: Vec<_> = inputs.iter().map(|lanes| lanes[lane % lanes.len()]).collect();
                    return Some(format!(
                        "lane {lane} of result {number} is {ours:x}, and Intel's {theirs:x}, from {operands:x?}"
                    ));
                }
            }
            start += field_bytes(ty);
        }
        None
    }
}

/// One NaN is as good as another, and an approximation may flush a denormal.
pub fn agree(ours: u64, theirs: u64, element: Element, tolerance: f64) -> bool {
    let is_close = |[x, y]: [f64; 2]| {
        x.is_nan() && y.is_nan()
            || tolerance > 0.0 && (x - y).abs() <= (tolerance * y.abs()).max(f32::MIN_POSITIVE.into())
    };
    ours == theirs || element.is_float() && is_close([ours, theirs].map(|bits| element.float_value(bits)))
}

fn memory(rng: &mut Rng, element: Element, values: Values, named: Option<Memory>) -> Argument {
    let size = element.bytes() as usize;
    let bytes =
        bytes_of(samples::lanes(rng, Type { element, length: Some(MEMORY_BYTES / size) }, values, usize::MAX, 0), size);
    let Some(Memory::Image { channels, .. }) = named else { return buffer(&bytes) };
    let encoding = if element.is_float() { Encoding::Float } else { Encoding::Unsigned };
    let dimensions = vec![20, MEMORY_BYTES as u64 / 20 / 4 / channels, channels];
    Argument::Image { bytes, dimensions, format: ImageFormat::new(encoding) }
}
