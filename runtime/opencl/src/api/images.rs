//! Images, whose pixels lie row by row without padding.

use genx_simulator::{Encoding, Image};

use super::{
    buffers,
    device::MAX_IMAGE_SIDE,
    memory::{self, Grid, Memory, Transfer},
    prelude::*,
};
use crate::objects::Sampler;

const ORDERS: [(cl_channel_order, u32); 3] = [(CL_R, 1), (CL_RG, 2), (CL_RGBA, 4)];
const TYPES: [(cl_channel_type, u32, Encoding); 12] = [
    (CL_UNORM_INT8, 1, Encoding::Unorm),
    (CL_UNORM_INT16, 2, Encoding::Unorm),
    (CL_SNORM_INT8, 1, Encoding::Snorm),
    (CL_SNORM_INT16, 2, Encoding::Snorm),
    (CL_UNSIGNED_INT8, 1, Encoding::Unsigned),
    (CL_UNSIGNED_INT16, 2, Encoding::Unsigned),
    (CL_UNSIGNED_INT32, 4, Encoding::Unsigned),
    (CL_SIGNED_INT8, 1, Encoding::Signed),
    (CL_SIGNED_INT16, 2, Encoding::Signed),
    (CL_SIGNED_INT32, 4, Encoding::Signed),
    (CL_HALF_FLOAT, 2, Encoding::Float),
    (CL_FLOAT, 4, Encoding::Float),
];

/// An order and a type.
type Format = [u32; 2];
type Place = In<[usize; 3]>;
/// The start of `cl_image_desc`: the kind, three sizes, the number of layers, two pitches, and the levels and samples.
type Description = [usize; 8];

#[derive(Clone, Copy)]
pub struct Picture {
    pub kind: cl_mem_object_type,
    format: Format,
    pixel_bytes: usize,
    /// The layers of an array are its last dimension.
    extent: [usize; 3],
    pub image: Image,
}

impl Picture {
    fn in_bytes(&self, [x, y, z]: [usize; 3]) -> [usize; 3] {
        [x.saturating_mul(self.pixel_bytes), y, z]
    }

    fn pitches(&self) -> [usize; 2] {
        let [row, height, _] = self.in_bytes(self.extent);
        [row, row * height]
    }

    /// The rows of an array of lines are a slice's pitch apart.
    fn host_grid(&self, host: Pointer, (row, slice): (usize, usize), region: [usize; 3]) -> Result<Grid> {
        let is_layered = self.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice != 0;
        Grid::new(host, if is_layered { [slice, 0] } else { [row, slice] }, region)
    }
}

pub fn list_formats(_: &mut Driver, _context: Handle, _flags: u64, _kind: u32, listing: Listing<Format>) -> Result {
    listing.give(&ORDERS.map(|(order, _)| TYPES.map(|(ty, ..)| [order, ty])).concat())
}

pub fn create(
    driver: &mut Driver,
    context: Handle,
    flags: u64,
    format: In<Format>,
    description: In<Description>,
    host: Pointer,
) -> Result<Handle> {
    let (format, [kind, width, height, depth, layers, row, slice, levels]) = (format.get()?, description.get()?);
    let known = ORDERS.into_iter().find(|it| it.0 == format[0]).zip(TYPES.into_iter().find(|it| it.0 == format[1]));
    let unknown = || error(CL_IMAGE_FORMAT_NOT_SUPPORTED, format_args!("the format {format:#x?} is not supported"));
    let (((_, channels), (_, channel_bytes, encoding)), kind) = (known.ok_or_else(unknown)?, kind as u32);
    let sizes: &[usize] = match kind {
        _ if levels != 0 => return Err(lacks("levels of detail or samples")),
        CL_MEM_OBJECT_IMAGE1D => &[width],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => &[width, layers],
        CL_MEM_OBJECT_IMAGE2D => &[width, height],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => &[width, height, layers],
        CL_MEM_OBJECT_IMAGE3D => &[width, height, depth],
        _ => return Err(lacks("such kind of image")),
    };
    let fault = format_args!("each side of an image has 1 to {MAX_IMAGE_SIDE} pixels, not {sizes:?}");
    require(sizes.iter().all(|size| (1..=MAX_IMAGE_SIDE).contains(size)), CL_INVALID_IMAGE_SIZE, fault)?;
    let image = Image::new(&Vec::from_iter(sizes.iter().map(|&size| size as u32)), channels, channel_bytes, encoding);
    let image = image.map_err(|refusal| error(CL_INVALID_IMAGE_SIZE, refusal))?;
    let extent = [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1));
    let picture = Picture { kind, format, pixel_bytes: (channels * channel_bytes) as usize, extent, image };
    let region = picture.in_bytes(extent);
    let memory = Memory::new(driver, context, flags, picture.host_grid(host, (row, slice), region)?, region)?;
    Ok(driver.objects.add(Memory { picture: Some(picture), ..memory }, Some(context)))
}

pub fn create_with_properties(
    driver: &mut Driver,
    context: Handle,
    _: In<u64>,
    flags: u64,
    format: In<Format>,
    description: In<Description>,
    host: Pointer,
) -> Result<Handle> {
    create(driver, context, flags, format, description, host)
}

/// The simulator does not sample, so a sampler can only be passed.
pub fn create_sampler(driver: &mut Driver, context: Handle) -> Result<Handle> {
    driver.objects.get::<Context>(context)?;
    Ok(driver.objects.add(Sampler, Some(context)))
}

pub fn picture_of(driver: &mut Driver, image: Handle) -> Result<Picture> {
    driver
        .objects
        .get::<Memory>(image)?
        .picture
        .ok_or_else(|| error(CL_INVALID_MEM_OBJECT, "this is a buffer, and no image"))
}

/// Where some pixels start, and their size in bytes, rows and slices.
fn part(driver: &mut Driver, image: Handle, origin: &Place, region: &Place) -> Result<(Grid, [usize; 3])> {
    let (picture, origin, region) = (picture_of(driver, image)?, origin.get()?, region.get()?);
    let is_inside = (0..3).all(|axis| origin[axis].saturating_add(region[axis]) <= picture.extent[axis]);
    require(is_inside, CL_INVALID_VALUE, format_args!("{region:?} at {origin:?} is not within {:?}", picture.extent))?;
    let (memory, region) = (driver.objects.get::<Memory>(image)?, picture.in_bytes(region));
    Ok((memory.part(picture.pitches(), picture.in_bytes(origin), region)?, region))
}

fn to_host(
    driver: &mut Driver,
    image: Handle,
    (origin, region): (Place, Place),
    pitches: (usize, usize),
    host: Pointer,
) -> Result<Transfer> {
    let (from, region) = part(driver, image, &origin, &region)?;
    Ok(Transfer { to: picture_of(driver, image)?.host_grid(host.required()?, pitches, region)?, from, region })
}

pub fn read(
    driver: &mut Driver,
    (queue, image): (Handle, Handle),
    blocks: bool,
    place: (Place, Place),
    pitches: (usize, usize),
    host: Pointer,
    enqueuing: Enqueuing,
) -> Result {
    to_host(driver, image, place, pitches, host)?.enqueue(driver, (queue, blocks), CL_COMMAND_READ_IMAGE, enqueuing)
}

pub fn write(
    driver: &mut Driver,
    (queue, image): (Handle, Handle),
    blocks: bool,
    place: (Place, Place),
    pitches: (usize, usize),
    host: Pointer,
    enqueuing: Enqueuing,
) -> Result {
    to_host(driver, image, place, pitches, host)?.reversed().enqueue(
        driver,
        (queue, blocks),
        CL_COMMAND_WRITE_IMAGE,
        enqueuing,
    )
}

pub fn copy(
    driver: &mut Driver,
    queue: Handle,
    (from, to): (Handle, Handle),
    origins: (Place, Place),
    region: Place,
    enqueuing: Enqueuing,
) -> Result {
    require(
        picture_of(driver, from)?.format == picture_of(driver, to)?.format,
        CL_IMAGE_FORMAT_MISMATCH,
        "the formats differ",
    )?;
    let ((from, _), (to, region)) = (part(driver, from, &origins.0, &region)?, part(driver, to, &origins.1, &region)?);
    Transfer { to, from, region }.enqueue(driver, (queue, false), CL_COMMAND_COPY_IMAGE, enqueuing)
}

fn to_buffer(
    driver: &mut Driver,
    image: Handle,
    (origin, region): (Place, Place),
    buffer: Handle,
    offset: usize,
) -> Result<Transfer> {
    let (from, region) = part(driver, image, &origin, &region)?;
    let to = Grid::new(buffers::range(driver, buffer, offset, region.iter().product())?, [0; 2], region)?;
    Ok(Transfer { to, from, region })
}

pub fn copy_to_buffer(
    driver: &mut Driver,
    queue: Handle,
    (image, buffer): (Handle, Handle),
    place: (Place, Place),
    offset: usize,
    enqueuing: Enqueuing,
) -> Result {
    to_buffer(driver, image, place, buffer, offset)?.enqueue(
        driver,
        (queue, false),
        CL_COMMAND_COPY_IMAGE_TO_BUFFER,
        enqueuing,
    )
}

pub fn copy_from_buffer(
    driver: &mut Driver,
    queue: Handle,
    (buffer, image): (Handle, Handle),
    offset: usize,
    place: (Place, Place),
    enqueuing: Enqueuing,
) -> Result {
    to_buffer(driver, image, place, buffer, offset)?.reversed().enqueue(
        driver,
        (queue, false),
        CL_COMMAND_COPY_BUFFER_TO_IMAGE,
        enqueuing,
    )
}

pub fn fill(
    driver: &mut Driver,
    queue: Handle,
    image: Handle,
    color: In<[u32; 4]>,
    origin: Place,
    region: Place,
    enqueuing: Enqueuing,
) -> Result {
    let (pixel, (grid, region)) =
        (picture_of(driver, image)?.image.pixel(color.get()?), part(driver, image, &origin, &region)?);
    driver.enqueue((queue, false), CL_COMMAND_FILL_IMAGE, enqueuing, move |driver| {
        grid.rows(region).try_for_each(|row| row.fill(&pixel, region[0], &mut driver.session))
    })
}

pub fn map(
    driver: &mut Driver,
    (queue, image): (Handle, Handle),
    blocks: bool,
    flags: u64,
    (origin, region): (Place, Place),
    pitches: (Out<usize>, Out<usize>),
    enqueuing: Enqueuing,
) -> Result<usize> {
    let (picture, (own, region)) = (picture_of(driver, image)?, part(driver, image, &origin, &region)?);
    let place = (own, picture.in_bytes(origin.get()?), region);
    let mapped = memory::map(driver, ((queue, blocks), CL_COMMAND_MAP_IMAGE, enqueuing), (image, flags), place)?;
    pitches.0.set(mapped.pitches[0]);
    pitches.1.set(slice_pitch(picture.kind, mapped.pitches));
    Ok(mapped.start.address())
}

fn slice_pitch(kind: cl_mem_object_type, [row, slice]: [usize; 2]) -> usize {
    match kind {
        CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE2D => 0,
        CL_MEM_OBJECT_IMAGE1D_ARRAY => row,
        _ => slice,
    }
}

pub fn describe(driver: &mut Driver, image: Handle, query: Query) -> Result {
    let picture @ Picture { kind, extent: [width, height, depth], .. } = picture_of(driver, image)?;
    let [height, depth, layers] = match kind {
        CL_MEM_OBJECT_IMAGE1D => [0; 3],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => [0, 0, height],
        CL_MEM_OBJECT_IMAGE2D => [height, 0, 0],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => [height, 0, depth],
        _ => [height, depth, 0],
    };
    match query.name {
        CL_IMAGE_FORMAT => query.give(picture.format),
        CL_IMAGE_ELEMENT_SIZE => query.give(picture.pixel_bytes),
        CL_IMAGE_ROW_PITCH => query.give(picture.pitches()[0]),
        CL_IMAGE_SLICE_PITCH => query.give(slice_pitch(kind, picture.pitches())),
        CL_IMAGE_WIDTH => query.give(width),
        CL_IMAGE_HEIGHT => query.give(height),
        CL_IMAGE_DEPTH => query.give(depth),
        CL_IMAGE_ARRAY_SIZE => query.give(layers),
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => query.give(0_u32),
        _ => query.unknown(),
    }
}
