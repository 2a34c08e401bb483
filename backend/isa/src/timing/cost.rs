//! What each instruction costs. The latencies are those by which Intel's compiler schedules; the rates are assumed.

use genx_device::Generation;

use crate::*;

const ALU_LATENCY: u32 = 10;
const ACCUMULATOR_LATENCY: u32 = 6;
/// Of a flag, and of `a0`.
const FLAG_LATENCY: u32 = 16;
const MATH_LATENCY: u32 = 17;
const MATH_LANES: u32 = 4;
pub(super) const TAKEN_BRANCH: u32 = 23;
const BARRIER_LATENCY: u32 = 30;
/// A send has read its sources so long after its start, plus a cycle for each register.
const SEND_READ: u32 = 8;

/// A bit for each of the registers that the hardware itself waits for.
pub(super) type Interlocks = u32;
/// The halves of the flags come first, then `a0`.
pub(super) const ADDRESS_BIT: u32 = 8;
pub(super) const FIRST_ACCUMULATOR_BIT: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    pub pipe: Option<Pipe>,
    pub is_in_order: bool,
    /// The cycles for which it keeps others out of its pipe.
    pub occupancy: u32,
    /// From its start until it has read its sources.
    pub reading: u32,
    /// From its start until its result is there. `None` for that of global memory.
    pub latency: Option<u32>,
    pub waited_pipes: &'static [Pipe],
    pub distance: usize,
    pub waited_tokens: [u32; 2],
    pub own_token: Option<usize>,
    pub reads: Interlocks,
    pub writes: Interlocks,
    /// The next instruction of its thread follows it into the pipe.
    pub is_chained: bool,
}

impl Cost {
    pub fn of(isa: Isa, instruction: &Instruction) -> Self {
        let (pipe, lanes) = (isa.pipe(instruction), u32::from(instruction.lanes));
        let extra_passes = (lanes / 8).saturating_sub(1);
        let (occupancy, reading, latency) = match instruction.detail {
            Detail::Send(send) => {
                let [result, first, second] = AddressState::default().lengths(&send);
                let latency = match send.function {
                    SharedFunction::Gateway => Some(BARRIER_LATENCY),
                    SharedFunction::Shared => Some(if lanes > 16 { 45 } else { 28 }),
                    _ => None,
                };
                ((first + second).max(result).max(1), SEND_READ + first + second, latency)
            }
            Detail::Systolic { rows, .. } => {
                let occupancy = u32::from(rows) * if isa.generation >= Generation::Xe2 { 2 } else { 1 };
                (occupancy, occupancy, Some(if rows > 2 { 25 } else { 21 } + u32::from(rows)))
            }
            Detail::Sync(SyncFunction::Barrier) => (BARRIER_LATENCY, 0, Some(0)),
            _ if pipe == Some(Pipe::Math) => {
                (lanes.div_ceil(MATH_LANES), lanes.div_ceil(MATH_LANES), Some(MATH_LATENCY + 4 * extra_passes))
            }
            Detail::Branch(_) | Detail::Sync(_) => (1, 0, Some(1)),
            _ => {
                let element = |ty: DataType| if matches!(ty, DataType::V | DataType::UV) { 2 } else { ty.bytes() };
                let bytes = lanes * instruction.types().map(element).max().unwrap_or(1);
                (bytes.div_ceil(isa.grf_bytes()), 0, Some(ALU_LATENCY + extra_passes))
            }
        };
        let [reads, writes] = interlocks(isa, instruction);
        Self {
            pipe,
            is_in_order: !isa.is_out_of_order(instruction),
            occupancy,
            reading,
            latency,
            waited_pipes: isa.waited_pipes(instruction),
            distance: instruction.swsb.distance.map_or(0, |distance| distance.count.into()),
            waited_tokens: instruction.waited_tokens(),
            own_token: instruction.swsb.token.filter(|token| token.role == TokenRole::Set).map(|token| token.id.into()),
            reads,
            writes,
            is_chained: instruction.options.atomic && pipe == Some(Pipe::Systolic),
        }
    }
}

pub(super) fn interlock_latency(bit: u32) -> u32 {
    if bit >= FIRST_ACCUMULATOR_BIT { ACCUMULATOR_LATENCY } else { FLAG_LATENCY }
}

/// Those that it reads, and those that it writes.
fn interlocks(isa: Isa, instruction: &Instruction) -> [Interlocks; 2] {
    let is_address = |elements: Elements| matches!(elements.place, Place::Direct { file: File::Address, .. });
    let accumulators = |footprint: Footprint| {
        let numbers = footprint.parts().iter().filter_map(|part| part.0.checked_sub(Footprint::FIRST_ACCUMULATOR));
        numbers.fold(0, |all, number| all | 1 << (FIRST_ACCUMULATOR_BIT + u32::from(number)))
    };
    let Usage { reads, writes } = isa.usage(instruction, &AddressState::default());
    let [read_flags, written_flags] = instruction.flag_halves(isa);
    let writes_address = instruction.destination.is_some_and(|destination| is_address(destination.into()));
    let reads_address = instruction.has_dynamic_usage()
        || instruction.register_sources().any(|source| is_address(source.into()))
        || matches!(instruction.detail, Detail::Send(Send { extended: Descriptor::Address { .. }, .. }));
    [
        accumulators(reads) | read_flags | u32::from(reads_address) << ADDRESS_BIT,
        accumulators(writes) | written_flags | u32::from(writes_address) << ADDRESS_BIT,
    ]
}
