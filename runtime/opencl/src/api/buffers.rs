//! Buffers, and the commands that move their bytes.

use super::{
    memory::{self, Grid, Memory, Transfer},
    prelude::*,
    usm,
};

/// A queue, and a buffer, and whether the call blocks.
type Subject = ((Handle, Handle), bool);
/// Of a row and of a slice.
type Pitches = (usize, usize);
/// Two origins, and a size.
type Rectangle = ((In<[usize; 3]>, In<[usize; 3]>), In<[usize; 3]>);

pub fn create(driver: &mut Driver, context: Handle, flags: u64, bytes: usize, host: Pointer) -> Result<Handle> {
    let buffer = Memory::new(driver, context, flags, Grid::line(host), [bytes, 1, 1])?;
    Ok(driver.objects.add(buffer, Some(context)))
}

/// They are all hints.
pub fn create_with_properties(
    driver: &mut Driver,
    context: Handle,
    _: In<u64>,
    flags: u64,
    bytes: usize,
    host: Pointer,
) -> Result<Handle> {
    create(driver, context, flags, bytes, host)
}

pub fn create_part(
    driver: &mut Driver,
    buffer: Handle,
    flags: u64,
    kind: u32,
    region: In<[usize; 2]>,
) -> Result<Handle> {
    require(kind == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE, "a part of a buffer is a region")?;
    let [offset, bytes] = region.get()?;
    let address = range(driver, buffer, offset, bytes)?.address();
    let whole = driver.objects.get::<Memory>(buffer)?;
    let (flags, host) = (flags | whole.flags, whole.host.map(|host| host.at([offset, 0, 0])));
    let part = Memory { address, bytes, flags, origin: Some((buffer, offset)), host, picture: None, mappings: vec![] };
    Ok(driver.objects.add(part, Some(buffer)))
}

pub fn range(driver: &mut Driver, buffer: Handle, offset: usize, bytes: usize) -> Result<Pointer> {
    Ok(driver.objects.get::<Memory>(buffer)?.part([0; 2], [offset, 0, 0], [bytes, 1, 1])?.start)
}

pub fn read(
    driver: &mut Driver,
    ((queue, buffer), blocks): Subject,
    offset: usize,
    bytes: usize,
    to: Pointer,
    enqueuing: Enqueuing,
) -> Result {
    let transfer = Transfer::line(to.required()?, range(driver, buffer, offset, bytes)?, bytes);
    transfer.enqueue(driver, (queue, blocks), CL_COMMAND_READ_BUFFER, enqueuing)
}

pub fn write(
    driver: &mut Driver,
    ((queue, buffer), blocks): Subject,
    offset: usize,
    bytes: usize,
    from: Pointer,
    enqueuing: Enqueuing,
) -> Result {
    let transfer = Transfer::line(range(driver, buffer, offset, bytes)?, from.required()?, bytes);
    transfer.enqueue(driver, (queue, blocks), CL_COMMAND_WRITE_BUFFER, enqueuing)
}

pub fn copy(
    driver: &mut Driver,
    queue: Handle,
    (from, to): (Handle, Handle),
    offsets: (usize, usize),
    bytes: usize,
    enqueuing: Enqueuing,
) -> Result {
    let transfer = Transfer::line(range(driver, to, offsets.1, bytes)?, range(driver, from, offsets.0, bytes)?, bytes);
    transfer.enqueue(driver, (queue, false), CL_COMMAND_COPY_BUFFER, enqueuing)
}

pub fn fill(
    driver: &mut Driver,
    queue: Handle,
    buffer: Handle,
    pattern: (In<u8>, usize),
    offset: usize,
    bytes: usize,
    enqueuing: Enqueuing,
) -> Result {
    let (to, pattern) = (range(driver, buffer, offset, bytes)?, usm::read_pattern(pattern, bytes)?);
    driver.enqueue((queue, false), CL_COMMAND_FILL_BUFFER, enqueuing, move |driver| {
        to.fill(&pattern, bytes, &mut driver.session)
    })
}

pub fn map(
    driver: &mut Driver,
    ((queue, buffer), blocks): Subject,
    flags: u64,
    offset: usize,
    bytes: usize,
    enqueuing: Enqueuing,
) -> Result<usize> {
    let place = (Grid::line(range(driver, buffer, offset, bytes)?), [offset, 0, 0], [bytes, 1, 1]);
    Ok(memory::map(driver, ((queue, blocks), CL_COMMAND_MAP_BUFFER, enqueuing), (buffer, flags), place)?
        .start
        .address())
}

fn to_host(
    driver: &mut Driver,
    buffer: Handle,
    (origins, region): Rectangle,
    (own, other): (Pitches, Pitches),
    host: Pointer,
) -> Result<Transfer> {
    let region = region.get()?;
    let from = driver.objects.get::<Memory>(buffer)?.part(own.into(), origins.0.get()?, region)?;
    Ok(Transfer { to: Grid::new(host.required()?, other.into(), region)?.at(origins.1.get()?), from, region })
}

pub fn read_rectangle(
    driver: &mut Driver,
    ((queue, buffer), blocks): Subject,
    rectangle: Rectangle,
    pitches: (Pitches, Pitches),
    host: Pointer,
    enqueuing: Enqueuing,
) -> Result {
    to_host(driver, buffer, rectangle, pitches, host)?.enqueue(
        driver,
        (queue, blocks),
        CL_COMMAND_READ_BUFFER_RECT,
        enqueuing,
    )
}

pub fn write_rectangle(
    driver: &mut Driver,
    ((queue, buffer), blocks): Subject,
    rectangle: Rectangle,
    pitches: (Pitches, Pitches),
    host: Pointer,
    enqueuing: Enqueuing,
) -> Result {
    to_host(driver, buffer, rectangle, pitches, host)?.reversed().enqueue(
        driver,
        (queue, blocks),
        CL_COMMAND_WRITE_BUFFER_RECT,
        enqueuing,
    )
}

pub fn copy_rectangle(
    driver: &mut Driver,
    queue: Handle,
    (from, to): (Handle, Handle),
    (origins, region): Rectangle,
    pitches: (Pitches, Pitches),
    enqueuing: Enqueuing,
) -> Result {
    let region = region.get()?;
    let from = driver.objects.get::<Memory>(from)?.part(pitches.0.into(), origins.0.get()?, region)?;
    let to = driver.objects.get::<Memory>(to)?.part(pitches.1.into(), origins.1.get()?, region)?;
    Transfer { to, from, region }.enqueue(driver, (queue, false), CL_COMMAND_COPY_BUFFER_RECT, enqueuing)
}
