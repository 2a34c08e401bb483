//! From the parameters that the host passes to the inputs that a kernel takes.

use genx_diagnostics::Checked;

use crate::{HostArgument, KernelInterface};

/// The size of an address, and of each field of a descriptor.
const FIELD_BYTES: usize = 8;

impl KernelInterface {
    /// The bytes of each input. `read` gives so many bytes of the host's parameter with that index.
    ///
    /// The host passes all memrefs as descriptors, or all as bare pointers, and the `count` of its parameters tells which.
    pub fn inputs(&self, count: usize, read: impl Fn(usize, usize) -> Vec<u8>) -> Checked<Vec<Vec<u8>>> {
        let (bare, expanded) = (self.arguments.len(), self.arguments.iter().map(fields).sum::<usize>());
        if count != bare && count != expanded {
            let or_expanded =
                if expanded == bare { String::new() } else { format!(", or {expanded} with descriptors") };
            return Err(format!("kernel '{}' takes {bare} parameters{or_expanded}, not {count}", self.name).into());
        }
        let (mut inputs, mut next) = (vec![], 0);
        for argument in &self.arguments {
            let passed = if count == bare { 1 } else { fields(argument) };
            match *argument {
                HostArgument::Memref { takes_descriptor, .. } => {
                    let aligned = read(next + usize::from(passed > 1), FIELD_BYTES);
                    // Only a static memref is passed bare, and the kernel ignores the fields that its type fixes.
                    let field = |at| if passed > 1 { read(next + at, FIELD_BYTES) } else { vec![0; FIELD_BYTES] };
                    inputs.push(aligned.clone());
                    if takes_descriptor {
                        inputs.extend([aligned].into_iter().chain((2..fields(argument)).map(field)));
                    }
                }
                HostArgument::Value { rows, lanes, bits } => {
                    // LLVM packs the lanes of a row, and pads each row but the last to a power of two.
                    let row_bytes = (lanes * bits).div_ceil(8);
                    let stride = row_bytes.next_power_of_two();
                    let bytes = read(next, (rows - 1) * stride + row_bytes);
                    inputs.push(bytes.chunks(stride).flat_map(|row| unpack(row, lanes, bits)).collect());
                }
            }
            next += passed;
        }
        Ok(inputs)
    }
}

fn fields(argument: &HostArgument) -> usize {
    if let HostArgument::Memref { rank, .. } = argument { 3 + 2 * rank } else { 1 }
}

/// Widens each lane to a power of two bytes.
fn unpack(row: &[u8], lanes: usize, bits: usize) -> impl Iterator<Item = u8> {
    let bit = |at: usize| u64::from(row[at / 8] >> (at % 8) & 1);
    (0..lanes).flat_map(move |lane| {
        let number: u64 = (0..bits).map(|at| bit(lane * bits + at) << at).sum();
        number.to_le_bytes().into_iter().take(bits.div_ceil(8).next_power_of_two())
    })
}
