//! `cl_intel_unified_shared_memory`: allocations that are known by their addresses.

use genx_launch::Address;

use super::{
    device::DEVICE,
    memory::{self, Transfer},
    prelude::*,
};

const MAX_ALIGNMENT: u32 = 1 << 21;
/// What the session's allocations have by themselves.
const PAGE_BYTES: usize = 4096;

pub struct Allocation {
    kind: cl_unified_shared_memory_type_intel,
    bytes: usize,
    /// Where the session's allocation starts, which is earlier for an alignment of more than a page.
    start: Address,
}

pub fn allocate<const KIND: u32>(
    driver: &mut Driver,
    context: Handle,
    _device: Handle,
    _: In<u64>,
    bytes: usize,
    alignment: u32,
) -> Result<Address> {
    let fault = format_args!("an alignment is a power of two up to {MAX_ALIGNMENT}, not {alignment}");
    require(alignment.count_ones() <= 1 && alignment <= MAX_ALIGNMENT, CL_INVALID_VALUE, fault)?;
    let alignment = PAGE_BYTES.max(alignment as usize);
    let padded = if bytes == 0 { 0 } else { bytes.saturating_add(alignment - PAGE_BYTES) };
    let start = memory::allocate(driver, context, padded, KIND != CL_MEM_TYPE_DEVICE_INTEL)?;
    let address = start.next_multiple_of(alignment);
    driver.allocations.insert(address, Allocation { kind: KIND, bytes, start });
    Ok(address)
}

pub fn allocate_on_host(
    driver: &mut Driver,
    context: Handle,
    properties: In<u64>,
    bytes: usize,
    alignment: u32,
) -> Result<Address> {
    allocate::<CL_MEM_TYPE_HOST_INTEL>(driver, context, Handle::NULL, properties, bytes, alignment)
}

/// As a buffer would be, it is freed once no command waits.
pub fn free(driver: &mut Driver, _context: Handle, address: Address) -> Result {
    match driver.allocations.remove(&address) {
        Some(Allocation { start, .. }) => driver.freed.push(start),
        None => require(address == 0, CL_INVALID_VALUE, format_args!("no allocation starts at {address:#x}"))?,
    }
    Ok(())
}

pub fn describe(driver: &mut Driver, _context: Handle, address: Address, query: Query) -> Result {
    let found = driver.allocations.range(..=address).next_back().filter(|(start, it)| address - *start < it.bytes);
    let (start, kind, bytes) =
        found.map_or((0, CL_MEM_TYPE_UNKNOWN_INTEL, 0), |(&start, it)| (start, it.kind, it.bytes));
    let has_device = matches!(kind, CL_MEM_TYPE_DEVICE_INTEL | CL_MEM_TYPE_SHARED_INTEL);
    match query.name {
        CL_MEM_ALLOC_TYPE_INTEL => query.give(kind),
        CL_MEM_ALLOC_BASE_PTR_INTEL => query.give(start),
        CL_MEM_ALLOC_SIZE_INTEL => query.give(bytes),
        CL_MEM_ALLOC_DEVICE_INTEL => query.give(if has_device { *DEVICE } else { Handle::NULL }),
        name if u64::from(name) == CL_MEM_ALLOC_FLAGS_INTEL => query.give(0_u64),
        _ => query.unknown(),
    }
}

pub fn copy(
    driver: &mut Driver,
    queue: Handle,
    blocks: bool,
    to: Pointer,
    from: Pointer,
    bytes: usize,
    enqueuing: Enqueuing,
) -> Result {
    Transfer::line(to.required()?, from.required()?, bytes).enqueue(
        driver,
        (queue, blocks),
        CL_COMMAND_MEMCPY_INTEL,
        enqueuing,
    )
}

/// For a fill of so many `bytes`.
pub fn read_pattern((pattern, size): (In<u8>, usize), bytes: usize) -> Result<Vec<u8>> {
    let fits = size.is_power_of_two() && size <= 128 && bytes.is_multiple_of(size);
    require(fits, CL_INVALID_VALUE, format_args!("a pattern of {size} bytes cannot fill {bytes}"))?;
    pattern.read(size)
}

pub fn fill(
    driver: &mut Driver,
    queue: Handle,
    to: Pointer,
    pattern: (In<u8>, usize),
    bytes: usize,
    enqueuing: Enqueuing,
) -> Result {
    let (to, pattern) = (to.required()?, read_pattern(pattern, bytes)?);
    driver.enqueue((queue, false), CL_COMMAND_MEMFILL_INTEL, enqueuing, move |driver| {
        to.fill(&pattern, bytes, &mut driver.session)
    })
}

pub fn set(
    driver: &mut Driver,
    queue: Handle,
    to: Pointer,
    value: cl_int,
    bytes: usize,
    enqueuing: Enqueuing,
) -> Result {
    let to = to.required()?;
    driver.enqueue((queue, false), CL_COMMAND_MEMFILL_INTEL, enqueuing, move |driver| {
        to.fill(&[value as u8], bytes, &mut driver.session)
    })
}

/// All memory is in one place, so no advice or migration matters.
pub fn advise(driver: &mut Driver, queue: Handle, _: (Address, usize), _flags: u64, enqueuing: Enqueuing) -> Result {
    driver.enqueue((queue, false), CL_COMMAND_MEMADVISE_INTEL, enqueuing, |_| Ok(()))
}
