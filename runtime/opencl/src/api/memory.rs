//! What buffers and images share.

use genx_launch::{Address, Session};

use super::{device::MAX_ALLOCATION, images::Picture, prelude::*};

pub struct Memory {
    pub address: Address,
    pub bytes: usize,
    pub flags: cl_mem_flags,
    /// For a part of a buffer: that buffer, and the offset in it.
    pub origin: Option<(Handle, usize)>,
    /// With `CL_MEM_USE_HOST_PTR`, the program's copy. It is current only while it is mapped.
    pub host: Option<Grid>,
    pub picture: Option<Picture>,
    /// What each mapping that may write has to copy back.
    pub mappings: Vec<(Pointer, Option<Transfer>)>,
}

/// Bytes in rows and slices.
#[derive(Clone, Copy)]
pub struct Grid {
    pub start: Pointer,
    pub pitches: [usize; 2],
}

impl Grid {
    pub fn line(start: Pointer) -> Self {
        Self { start, pitches: [0; 2] }
    }

    /// A pitch of 0 stands for no padding in a `region`.
    pub fn new(start: Pointer, [row, slice]: [usize; 2], [width, height, _]: [usize; 3]) -> Result<Self> {
        let row = if row == 0 { width } else { row };
        let slice = if slice == 0 { row.saturating_mul(height) } else { slice };
        require(row >= width && slice >= row.saturating_mul(height), CL_INVALID_VALUE, "a pitch is too small")?;
        Ok(Self { start, pitches: [row, slice] })
    }

    pub fn offset(self, [x, y, z]: [usize; 3]) -> usize {
        x.saturating_add(y.saturating_mul(self.pitches[0])).saturating_add(z.saturating_mul(self.pitches[1]))
    }

    pub fn at(self, origin: [usize; 3]) -> Self {
        Self { start: self.start.plus(self.offset(origin)), ..self }
    }

    pub fn rows(self, [_, height, depth]: [usize; 3]) -> impl Iterator<Item = Pointer> {
        (0..depth).flat_map(move |z| (0..height).map(move |y| self.at([0, y, z]).start))
    }
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub to: Grid,
    pub from: Grid,
    /// Bytes, rows and slices.
    pub region: [usize; 3],
}

impl Transfer {
    pub fn line(to: Pointer, from: Pointer, bytes: usize) -> Self {
        Self { to: Grid::line(to), from: Grid::line(from), region: [bytes, 1, 1] }
    }

    pub fn reversed(self) -> Self {
        Self { to: self.from, from: self.to, ..self }
    }

    pub fn run(self, session: &mut Session) -> Result {
        let mut rows = self.to.rows(self.region).zip(self.from.rows(self.region));
        rows.try_for_each(|(to, from)| to.copy_from(from, self.region[0], session))
    }

    pub fn enqueue(
        self,
        driver: &mut Driver,
        queue: (Handle, bool),
        kind: cl_command_type,
        enqueuing: Enqueuing,
    ) -> Result {
        driver.enqueue(queue, kind, enqueuing, move |driver| self.run(&mut driver.session))
    }
}

pub fn allocate(driver: &mut Driver, context: Handle, bytes: usize, is_host_shared: bool) -> Result<Address> {
    driver.objects.get::<Context>(context)?;
    let fault = format_args!("an allocation has 1 to {MAX_ALLOCATION} bytes, not {bytes}");
    require((1..=MAX_ALLOCATION).contains(&bytes), CL_INVALID_BUFFER_SIZE, fault)?;
    let refuse = |_| error(CL_OUT_OF_HOST_MEMORY, format_args!("cannot allocate {bytes} bytes"));
    driver.session.allocate(bytes, is_host_shared).map_err(refuse)
}

impl Memory {
    /// One without padding that has the `region` of the `host`, if the flags say so.
    pub fn new(
        driver: &mut Driver,
        context: Handle,
        flags: cl_mem_flags,
        host: Grid,
        region: [usize; 3],
    ) -> Result<Self> {
        let (is_given, wants) =
            (host.start.present().is_some(), flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0);
        require(is_given == wants, CL_INVALID_HOST_PTR, "the flags and the host's pointer do not agree")?;
        let bytes = region.into_iter().fold(1, usize::saturating_mul);
        let address = allocate(driver, context, bytes, true)?;
        if is_given {
            Transfer { to: Grid::new(Pointer::in_device(address), [0; 2], region)?, from: host, region }
                .run(&mut driver.session)?;
        }
        let host = (flags & CL_MEM_USE_HOST_PTR != 0).then_some(host);
        Ok(Self { address, bytes, flags, origin: None, host, picture: None, mappings: vec![] })
    }

    /// Where a `region` at `origin` starts, which must be inside.
    pub fn part(&self, pitches: [usize; 2], origin: [usize; 3], region: [usize; 3]) -> Result<Grid> {
        let grid = Grid::new(Pointer::in_device(self.address), pitches, region)?;
        let last = grid.offset(origin).saturating_add(grid.offset(region.map(|size| size.wrapping_sub(1))));
        let fault = format_args!("{region:?} at {origin:?} is empty, or not within its {} bytes", self.bytes);
        require(last < self.bytes, CL_INVALID_VALUE, fault).map(|()| grid.at(origin))
    }
}

/// Gives where the program finds a `region` that starts at `own`.
pub fn map(
    driver: &mut Driver,
    (queue, kind, enqueuing): ((Handle, bool), cl_command_type, Enqueuing),
    (memory, flags): (Handle, cl_map_flags),
    (own, origin, region): (Grid, [usize; 3], [usize; 3]),
) -> Result<Grid> {
    let host = driver.objects.get::<Memory>(memory)?.host.map(|host| host.at(origin));
    let update = host.map(|to| Transfer { to, from: own, region }).filter(|_| flags != CL_MAP_WRITE_INVALIDATE_REGION);
    driver.enqueue(queue, kind, enqueuing, move |driver| update.map_or(Ok(()), |it| it.run(&mut driver.session)))?;
    let (mapped, back) = (host.unwrap_or(own), host.map(|from| Transfer { to: own, from, region }));
    driver.objects.get::<Memory>(memory)?.mappings.push((mapped.start, back.filter(|_| flags != CL_MAP_READ)));
    Ok(mapped)
}

pub fn unmap(driver: &mut Driver, queue: Handle, memory: Handle, mapped: Pointer, enqueuing: Enqueuing) -> Result {
    let mappings = &mut driver.objects.get::<Memory>(memory)?.mappings;
    let index = mappings.iter().position(|mapping| mapping.0 == mapped);
    let (_, back) = mappings.remove(index.ok_or_else(|| error(CL_INVALID_VALUE, "nothing is mapped there"))?);
    let work = move |driver: &mut Driver| back.map_or(Ok(()), |it| it.run(&mut driver.session));
    driver.enqueue((queue, false), CL_COMMAND_UNMAP_MEM_OBJECT, enqueuing, work)
}

pub fn migrate(driver: &mut Driver, queue: Handle, _: List<Handle>, _flags: u64, enqueuing: Enqueuing) -> Result {
    driver.enqueue((queue, false), CL_COMMAND_MIGRATE_MEM_OBJECTS, enqueuing, |_| Ok(()))
}

pub fn describe(driver: &mut Driver, handle: Handle, query: Query) -> Result {
    let (references, context) = (driver.objects.entry::<Memory>(handle)?.references, driver.objects.context_of(handle));
    let memory = driver.objects.get::<Memory>(handle)?;
    let (whole, offset) = memory.origin.unwrap_or((Handle::NULL, 0));
    match query.name {
        CL_MEM_REFERENCE_COUNT => query.give(references),
        CL_MEM_CONTEXT => query.give(context),
        CL_MEM_TYPE => query.give(memory.picture.map_or(CL_MEM_OBJECT_BUFFER, |picture| picture.kind)),
        CL_MEM_FLAGS => query.give(memory.flags),
        CL_MEM_SIZE => query.give(memory.bytes),
        CL_MEM_HOST_PTR => query.give(memory.host.map_or(0, |host| host.start.address())),
        CL_MEM_MAP_COUNT => query.give(memory.mappings.len() as u32),
        CL_MEM_ASSOCIATED_MEMOBJECT => query.give(whole),
        CL_MEM_OFFSET => query.give(offset),
        CL_MEM_USES_SVM_POINTER => query.give(CL_FALSE),
        _ => query.unknown(),
    }
}
