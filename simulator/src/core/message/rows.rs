//! The fast path of 2D blocks, a row at a time.

use std::ops::Range;

use genx_device::Direction;

use super::{Block2dMessage, Block2dPlace};
use crate::core::log::{Carrier, Event, Log};
use crate::core::memory::{Area, Cells, MemoryTarget, MemoryView};
use crate::core::thread::ThreadBase;

const MAX_ROW_BYTES: usize = 64;
const MAX_ROWS: usize = 32;

/// A block as it lies in memory.
type Tile = [[u8; MAX_ROW_BYTES]; MAX_ROWS];

impl Block2dMessage {
    /// Does what [`DataPort::block_2d`](super::DataPort::block_2d) would, or else changes nothing and declines.
    pub fn run_by_rows(&self, place: Block2dPlace, thread: &mut ThreadBase<'_>, registers: &mut [u8]) -> bool {
        if place.check(self).is_err() {
            return false;
        }
        let Some(data) = self.data.clone() else { return true };
        let Some(inside) = self.inside(thread.memory, place) else { return false };
        if thread.log.as_mut().is_some_and(|log| !self.record(&inside, data.clone(), log)) {
            return false;
        }
        if matches!(self.direction, Direction::Load) {
            registers[data.clone()].fill(0);
        }
        let row_bytes = (self.shape.width * self.element_bytes) as usize;
        for (index, block) in registers[data].chunks_mut(self.block_pitch).enumerate() {
            self.transfer(&inside, index * row_bytes..(index + 1) * row_bytes, block);
        }
        true
    }

    /// Logs whole rows. It declines where the watcher must know which register each byte belongs to.
    fn record<'a>(&self, inside: &Inside<'a>, data: Range<usize>, log: &mut Log<'a>) -> bool {
        if log.wants_elements || inside.cells.is_some_and(|cells| cells.area() == Area::Private) {
            return false;
        }
        if self.direction == Direction::Load {
            log.events.push(Event::Filled(data));
        }
        if let Some(cells) = inside.cells {
            let record = |row, _| log.access(self.direction.into(), row, 0..0, Carrier::Tile);
            inside.each_row(cells, 0, inside.columns.len(), record);
        }
        true
    }

    /// `None` unless it is all in one buffer.
    fn inside<'a>(
        &self,
        memory: MemoryView<'a>,
        surface @ Block2dPlace { x, y, .. }: Block2dPlace,
    ) -> Option<Inside<'a>> {
        let (shape, bytes, pitch) = (self.shape, self.element_bytes, surface.pitch as usize);
        let left = x * i64::from(bytes);
        let (rows, columns) =
            (clip(y, shape.height, surface.height), clip(left, shape.blocks * shape.width * bytes, surface.width));
        if rows.is_empty() || columns.is_empty() {
            return Some(Inside { rows, columns, cells: None, pitch });
        }
        let first = (y + rows.start as i64) as u64 * surface.pitch + (left + columns.start as i64) as u64;
        let length = ((rows.len() - 1) * pitch + columns.len()) as u32;
        let cells = memory.at(MemoryTarget::Global, surface.base.wrapping_add(first), length, bytes).ok()?;
        Some(Inside { rows, columns, cells: Some(cells), pitch })
    }

    /// Moves the block that has those `columns`.
    fn transfer(&self, inside: &Inside<'_>, columns: Range<usize>, registers: &mut [u8]) {
        if !self.shape.vnni && !self.shape.transposed {
            return inside.transfer(self.direction, columns, registers, self.row_pitch * self.element_bytes as usize);
        }
        let mut tile = [[0; MAX_ROW_BYTES]; MAX_ROWS];
        inside.transfer(self.direction, columns, tile.as_flattened_mut(), MAX_ROW_BYTES);
        match self.element_bytes {
            1 => pack::<1, 4>(&tile, self, registers),
            2 => pack::<2, 2>(&tile, self, registers),
            4 => transpose::<4>(&tile, self, registers),
            _ => transpose::<8>(&tile, self, registers),
        }
    }
}

/// The indices below `count` that are from 0 to below `size` once `start` is added.
fn clip(start: i64, count: u32, size: u64) -> Range<usize> {
    let index = |place: i64| (place - start).clamp(0, count.into()) as usize;
    index(0)..index(size as i64)
}

/// The part of a message's blocks, side by side, that is inside the surface.
struct Inside<'a> {
    rows: Range<usize>,
    /// In bytes.
    columns: Range<usize>,
    /// From its first byte to its last, if it has any.
    cells: Option<Cells<'a>>,
    pitch: usize,
}

impl Inside<'_> {
    /// Moves the `columns` of each row, which are `pitch` apart in `bytes`.
    fn transfer(&self, direction: Direction, columns: Range<usize>, bytes: &mut [u8], pitch: usize) {
        let common = columns.start.max(self.columns.start)..columns.end.min(self.columns.end);
        let Some(cells) = self.cells.filter(|_| !common.is_empty()) else { return };
        let (bytes, first) = (&mut bytes[common.start - columns.start..], common.start - self.columns.start);
        // A copy of a constant size needs no call.
        match (direction, common.len()) {
            (Direction::Load, 32) => {
                self.each_row(cells, first, 32, |cells, row| cells.load(&mut bytes[row * pitch..][..32]))
            }
            (Direction::Load, length) => {
                self.each_row(cells, first, length, |cells, row| cells.load(&mut bytes[row * pitch..][..length]))
            }
            (Direction::Store, length) => {
                self.each_row(cells, first, length, |cells, row| cells.store(&bytes[row * pitch..]))
            }
        }
    }

    #[inline(always)]
    fn each_row<'a>(&self, cells: Cells<'a>, first: usize, length: usize, mut each: impl FnMut(Cells<'a>, usize)) {
        for (index, row) in self.rows.clone().enumerate() {
            each(cells.range(index * self.pitch + first, length).expect("the cells have every row"), row);
        }
    }
}

/// Puts the elements of a column from each `ROWS` rows into one dword.
fn pack<const BYTES: usize, const ROWS: usize>(tile: &Tile, block: &Block2dMessage, registers: &mut [u8]) {
    let packed_rows = registers.as_chunks_mut::<4>().0.chunks_mut(block.row_pitch);
    for (rows, dwords) in tile[..block.shape.height as usize].as_chunks::<ROWS>().0.iter().zip(packed_rows) {
        for (column, dword) in dwords.iter_mut().take(MAX_ROW_BYTES / BYTES).enumerate() {
            for (element, row) in dword.as_chunks_mut::<BYTES>().0.iter_mut().zip(rows) {
                *element = row.as_chunks().0[column];
            }
        }
    }
}

fn transpose<const BYTES: usize>(tile: &Tile, block: &Block2dMessage, registers: &mut [u8]) {
    let columns = registers.as_chunks_mut::<BYTES>().0.chunks_mut(block.row_pitch);
    for (column, elements) in columns.take(block.shape.width as usize).enumerate() {
        elements.iter_mut().zip(tile).for_each(|(element, row)| *element = row.as_chunks().0[column]);
    }
}
