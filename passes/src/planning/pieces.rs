//! Covers the lanes of a bale with pieces that the hardware can run.

use genx_dialects::Region;
use genx_visa::Device;

/// The lanes of one predicate variable. A wider predicate is kept in several.
pub const PREDICATE_PART: u32 = 32;
/// Some devices could start on a multiple of 4, but only for some types.
const MASK_OFFSET_STEP: u32 = 8;
/// Bringing guard lanes to the start of a predicate takes a move, a shift and a `setp`.
const REALIGNING_COST: u32 = 3;

/// A piece of a bale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub start: u32,
    pub size: u32,
}

/// The pieces with these sizes, from lane 0 on.
pub fn pieces(sizes: &[u32]) -> impl Iterator<Item = Piece> + Clone {
    sizes.iter().scan(0, |start, &size| Some(Piece { start: std::mem::replace(start, *start + size), size }))
}

/// How an operand is addressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionAddressing {
    Direct,
    /// By one index, or one `per_row`, that is a `multiple` of some bytes, within a value of `extent` bytes.
    Indexed {
        multiple: u32,
        extent: u32,
        per_row: bool,
    },
}

/// What one operand asks of each piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandDemand {
    Region {
        region: Region,
        element_bytes: u32,
        addressing: RegionAddressing,
        is_written: bool,
    },
    /// Predicate lanes from this offset on, which a piece can reach only through its mask offset.
    Flags(u32),
    /// Predicate lanes from this offset on, which can be realigned at a cost.
    Guard(u32),
}

/// A bale, as far as splitting is concerned.
#[derive(Clone, Debug)]
pub struct BaleDemands {
    pub lanes: u32,
    pub most_lanes: u32,
    /// Whether writing lanes past the last does no harm.
    pub may_pad: bool,
    pub operands: Vec<OperandDemand>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    pub sizes: Vec<u32>,
    /// In instructions.
    pub cost: u32,
}

impl BaleDemands {
    /// Takes the widest legal piece each time. Fails only if the operands rule out every piece that `Flags` allow.
    pub fn split(&self, device: &Device) -> Option<Split> {
        let (mut split, mut start) = (Split { sizes: vec![], cost: 0 }, 0);
        while start < self.lanes {
            let widest = (self.lanes - start).next_power_of_two().min(self.most_lanes);
            let candidates = (0..=widest.ilog2()).rev().map(|log| Piece { start, size: 1 << log });
            let mut legal = candidates.filter(|&piece| self.allow(piece, device)).peekable();
            let widest_legal = *legal.peek()?;
            let aligned = legal.find(|&piece| self.guards_are_aligned(piece));
            let piece = aligned.unwrap_or(widest_legal);
            split.cost += 1 + if aligned.is_some() { 0 } else { REALIGNING_COST };
            split.sizes.push(piece.size);
            start += piece.size;
        }
        Some(split)
    }

    fn guards_are_aligned(&self, piece: Piece) -> bool {
        self.operands
            .iter()
            .all(|demand| !matches!(demand, OperandDemand::Guard(offset) if !is_mask_offset(offset + piece.start, piece.size)))
    }

    fn allow(&self, piece: Piece, device: &Device) -> bool {
        let pads = piece.start + piece.size > self.lanes;
        let allows = |demand: &OperandDemand| match *demand {
            OperandDemand::Flags(offset) => is_mask_offset(offset + piece.start, piece.size),
            OperandDemand::Guard(offset) => (offset + piece.start) % PREDICATE_PART + piece.size <= PREDICATE_PART,
            OperandDemand::Region { region, element_bytes, addressing, is_written } => {
                let operand = Operand { element_bytes, is_written, device };
                match addressing {
                    RegionAddressing::Direct => {
                        part_of(region, self.lanes, piece).is_some_and(|part| operand.fits(part, piece.size, None))
                    }
                    RegionAddressing::Indexed { .. } if pads => false,
                    RegionAddressing::Indexed { per_row: true, .. } if rows_in(region, piece) > 1 => {
                        operand.fits_addresses(region, piece)
                    }
                    RegionAddressing::Indexed { multiple, extent, .. } => part_of(region, self.lanes, piece)
                        .is_some_and(|part| operand.fits(part, piece.size, Some((multiple, extent)))),
                }
            }
        };
        (self.may_pad || !pads) && self.operands.iter().all(allows)
    }
}

/// Whether an instruction of `size` lanes can use predicate lanes from `offset` on.
pub fn is_mask_offset(offset: u32, size: u32) -> bool {
    offset.is_multiple_of(size.max(MASK_OFFSET_STEP))
}

/// The rows of `region` that `piece` touches.
pub fn rows_in(region: Region, piece: Piece) -> u32 {
    (piece.start + piece.size - 1) / region.width - piece.start / region.width + 1
}

/// The elements that `piece` takes from a region of `lanes` lanes, if they form a region.
pub fn part_of(region: Region, lanes: u32, piece: Piece) -> Option<Region> {
    let Piece { start, size } = piece;
    match region.uniform_stride(lanes) {
        Some(stride) => Some(Region::strided(region.offset + start * stride, size, stride)),
        None if start + size > lanes => None,
        None if rows_in(region, piece) == 1 => Some(Region::strided(region.element(start), size, region.stride)),
        None => Region::fit(&(start..start + size).map(|lane| region.element(lane)).collect::<Vec<_>>()),
    }
}

struct Operand<'d> {
    element_bytes: u32,
    is_written: bool,
    device: &'d Device,
}

impl Operand<'_> {
    /// `index` is the multiple and extent of [`RegionAddressing::Indexed`].
    fn fits(&self, region: Region, size: u32, index: Option<(u32, u32)>) -> bool {
        let (bytes, grf) = (self.element_bytes, self.device.grf_bytes);
        // On such devices the finalizer moves qwords in halves, unless it can align source and destination alike.
        // That works only along one line, and it crashes on or misreads longer strides than these.
        let in_halves = bytes == 8 && !self.device.qword_regions;
        let stride = region.uniform_stride(size);
        let is_encodable = match stride {
            Some(stride) if in_halves && stride > if index.is_some() { 1 } else { 2 } => false,
            Some(stride) if self.is_written => matches!(stride, 1 | 2 | 4),
            Some(stride) => is_stride(stride, 32),
            None => {
                !self.is_written
                    && !in_halves
                    && is_width(region.width)
                    && is_stride(region.stride, 4)
                    && is_stride(region.vstride, 32)
            }
        };
        // An index may put the region anywhere in a register that its alignment allows.
        let known = index.map_or(grf, |(multiple, _)| multiple.clamp(bytes, grf));
        let latest_start = |element: u32| grf - known + element * bytes % known;
        let span = (region.end(size) as u32 - region.offset) * bytes;
        let one_register = match index {
            Some(_) => bytes == 1 || stride.is_none(),
            None => bytes == 1 && !self.device.long_byte_regions,
        };
        let row_bytes = ((region.width - 1) * region.stride + 1) * bytes;
        let mut rows = (0..size / region.width).map(|row| region.offset + row * region.vstride);
        let stays_inside = latest_start(region.offset) + span <= if one_register { grf } else { 2 * grf }
            && (stride.is_some() || rows.all(|first| latest_start(first) + row_bytes <= grf));
        is_encodable && (stays_inside || index.is_some_and(|(_, extent)| extent <= grf))
    }

    /// Whether `piece` can take an address for each of its rows.
    fn fits_addresses(&self, region: Region, piece: Piece) -> bool {
        let type_allows = match self.element_bytes {
            1 => self.device.multi_address_bytes,
            bytes => bytes < 8,
        };
        // Each row is one element, so none can cross a register.
        let rows_are_elements =
            is_width(region.width) && (region.width == 1 || region.stride == 0) && region.vstride == 0;
        type_allows
            && !self.is_written
            && rows_are_elements
            && piece.start.is_multiple_of(region.width)
            && rows_in(region, piece) <= self.device.grf_bytes / 4
            && piece.size * self.element_bytes <= 2 * self.device.grf_bytes
    }
}

fn is_width(width: u32) -> bool {
    width.is_power_of_two() && width <= 16
}

fn is_stride(stride: u32, most: u32) -> bool {
    stride == 0 || (stride.is_power_of_two() && stride <= most)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn direct(region: Region, element_bytes: u32, is_written: bool) -> OperandDemand {
        OperandDemand::Region { region, element_bytes, addressing: RegionAddressing::Direct, is_written }
    }

    fn sizes(device: &str, lanes: u32, may_pad: bool, operands: &[OperandDemand]) -> Option<Vec<u32>> {
        let demands = BaleDemands { lanes, most_lanes: 32, may_pad, operands: operands.to_vec() };
        demands.split(Device::by_name(device).unwrap()).map(|split| split.sizes)
    }

    #[test]
    fn an_odd_width_is_padded_where_that_is_harmless() {
        let floats = [direct(Region::run(0, 45), 4, true)];
        assert_eq!(sizes("pvc", 45, true, &floats).unwrap(), [32, 16]);
        assert_eq!(sizes("pvc", 45, false, &floats).unwrap(), [32, 8, 4, 1]);
        assert_eq!(sizes("dg2", 45, true, &floats).unwrap(), [16, 16, 16]);
    }

    #[test]
    fn a_row_of_a_two_dimensional_source_stays_in_one_register() {
        let rows = |offset| [direct(Region { offset, vstride: 8, width: 4, stride: 1 }, 4, false)];
        assert_eq!(sizes("dg2", 8, false, &rows(4)).unwrap(), [8]);
        assert_eq!(sizes("pvc", 8, false, &rows(6)).unwrap(), [4, 4]);
    }

    #[test]
    fn qwords_that_move_in_halves_keep_to_short_strides() {
        let qwords = |stride| [direct(Region::strided(0, 2, stride), 8, false)];
        assert_eq!(sizes("bmg", 2, false, &qwords(2)).unwrap(), [2]);
        assert_eq!(sizes("bmg", 2, false, &qwords(4)).unwrap(), [1, 1]);
        assert_eq!(sizes("skl", 2, false, &qwords(4)).unwrap(), [2]);
    }

    #[test]
    fn flags_are_reached_only_at_multiples_of_eight() {
        let every_third = direct(Region::strided(0, 16, 3), 4, false);
        assert_eq!(sizes("pvc", 16, true, &[OperandDemand::Flags(0), every_third]), None);
        assert_eq!(sizes("pvc", 24, false, &[OperandDemand::Guard(8)]).unwrap(), [8, 16]);
    }

    #[test]
    fn every_piece_of_every_region_has_the_same_elements() {
        for device in Device::all() {
            for (offset, vstride, width, stride, rows) in itertools::iproduct!([0, 3], 0..10, 1..10, 0..6, [1, 4, 5]) {
                let (region, lanes) = (Region { offset, vstride, width, stride }, width * rows);
                let sizes = sizes(device.name, lanes, false, &[direct(region, 2, false)]).unwrap();
                let parts =
                    pieces(&sizes).flat_map(|piece| part_of(region, lanes, piece).unwrap().elements(piece.size));
                assert!(parts.eq(region.elements(lanes)), "{region:?} on {}", device.name);
            }
        }
    }
}
