//! Covers a window of a matrix with the tiles of 2D block messages.

use genx_dialects::{Tile, Window};

pub const MAX_LOADED_BYTES: u32 = 2048;
pub const MAX_ROW_BYTES: u32 = 64;
const MAX_TRANSPOSED_ROW_BYTES: u32 = 32;
const MAX_PACKED_COLUMNS: u32 = 16;
const MAX_LOADED_ROWS: u32 = 32;
const MAX_STORED_ROWS: u32 = 8;

/// A tile, and the row and the byte in a row of the window at which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub tile: Tile,
    pub row: u32,
    pub byte: u32,
}

impl Placed {
    pub fn row_bytes(self) -> u32 {
        self.tile.width * self.tile.element_bytes
    }

    /// The bytes that a load writes, since each block starts on a register.
    pub fn loaded_bytes(self, grf_bytes: u32) -> u32 {
        self.tile.blocks * (self.row_bytes() * self.tile.height).next_multiple_of(grf_bytes)
    }

    /// For each byte of the window that the tile covers: its number there, and its number in the registers.
    pub fn bytes(self, window: Window, grf_bytes: u32) -> impl Iterator<Item = (u32, u32)> {
        let Tile { element_bytes: size, blocks, width, height, transpose, vnni } = self.tile;
        let (window_bytes, block_bytes) =
            (window.columns * window.element_bytes, self.loaded_bytes(grf_bytes) / blocks);
        let packed = if vnni { 4 / size } else { 1 };
        let place = move |row: u32, byte: u32| {
            let (block, column) = (byte / self.row_bytes(), byte % self.row_bytes() / size);
            let element =
                if transpose { column * height + row } else { (row / packed * width + column) * packed + row % packed };
            ((self.row + row) * window_bytes + self.byte + byte, block * block_bytes + element * size + byte % size)
        };
        let bytes = (blocks * self.row_bytes()).min(window_bytes - self.byte);
        (0..height.min(window.rows - self.row)).flat_map(move |row| (0..bytes).map(move |byte| place(row, byte)))
    }
}

/// The ways to load `window`, plain and wide ones first. A tile reaches beyond it only to the end of a dword.
///
/// A message brings at most `most_bytes`.
pub fn loads(window: Window, most_bytes: u32) -> Vec<Vec<Placed>> {
    let size = window.element_bytes;
    let plain = row_sizes(window).map(|bytes| plain_tile(window, bytes, MAX_LOADED_ROWS));
    let packed = plain
        .clone()
        .filter(|tile| size < 4 && tile.width <= MAX_PACKED_COLUMNS && window.rows.is_multiple_of(4 / size));
    // Narrow elements are transposed a dword at a time, which gives them in VNNI order. Qwords are not, since such a
    // tile must not start left of its matrix.
    let transposed = [32, 16, 8].into_iter().filter(|_| size <= 4).map(|height| {
        let (element_bytes, bytes) = (4, widest_row(window).min(MAX_TRANSPOSED_ROW_BYTES));
        Tile { element_bytes, blocks: 1, width: bytes / element_bytes, height, transpose: true, vnni: false }
    });
    let tiles = plain.chain(packed.map(|tile| Tile { vnni: true, ..tile })).chain(transposed);
    tiles.map(|tile| cover(window, tile, most_bytes)).collect()
}

/// The ways to store `window`, wide ones first; none if its rows are no whole dwords.
pub fn stores(window: Window) -> Vec<Vec<Placed>> {
    let row_bytes = window.columns * window.element_bytes;
    let cover = |most: u32| {
        let (mut tiles, mut byte) = (vec![], 0);
        while byte < row_bytes {
            let bytes = most.min(1 << (row_bytes - byte).ilog2());
            for row in (0..window.rows).step_by(MAX_STORED_ROWS as usize) {
                tiles.push(Placed {
                    tile: plain_tile(window, bytes, MAX_STORED_ROWS.min(window.rows - row)),
                    row,
                    byte,
                });
            }
            byte += bytes;
        }
        tiles
    };
    row_sizes(window).filter(|_| row_bytes.is_multiple_of(4)).map(cover).collect()
}

fn widest_row(window: Window) -> u32 {
    (window.columns * window.element_bytes).next_power_of_two().clamp(4, MAX_ROW_BYTES)
}

/// The bytes in a row of a block that are worth trying.
fn row_sizes(window: Window) -> impl Iterator<Item = u32> + Clone {
    let widest = widest_row(window);
    [1, 2, 4].into_iter().map(move |part| widest / part).filter(move |&bytes| bytes >= window.element_bytes.max(4))
}

fn plain_tile(Window { element_bytes, .. }: Window, row_bytes: u32, height: u32) -> Tile {
    Tile { element_bytes, blocks: 1, width: row_bytes / element_bytes, height, transpose: false, vnni: false }
}

/// Tiles like `largest`, with as many blocks as a message takes, and smaller at the window's edges.
fn cover(window: Window, largest: Tile, most_bytes: u32) -> Vec<Placed> {
    let (size, row_bytes) = (largest.element_bytes, (window.columns * window.element_bytes).next_multiple_of(4));
    let (mut tiles, mut byte) = (vec![], 0);
    while byte < row_bytes {
        let left = 1 << (row_bytes - byte).ilog2();
        let block_bytes = (largest.width * size).min(left);
        let blocks = if largest.transpose { 1 } else { (8 / size).min(4).min(MAX_ROW_BYTES.min(left) / block_bytes) };
        let most_rows = largest.height.min(most_bytes / block_bytes);
        let blocks = blocks.min(most_bytes / block_bytes / most_rows.min(window.rows).next_power_of_two());
        let mut row = 0;
        while row < window.rows {
            let rows = most_rows.min(window.rows - row);
            let height = if largest.transpose { 1 << rows.ilog2() } else { rows };
            tiles.push(Placed { tile: Tile { blocks, width: block_bytes / size, height, ..largest }, row, byte });
            row += height;
        }
        byte += blocks * block_bytes;
    }
    tiles
}

#[cfg(test)]
mod tests {
    use genx_dialects::{CachePolicy, Space};

    use super::*;

    #[test]
    fn every_cover_moves_each_byte_once() {
        for (element_bytes, rows, columns) in itertools::iproduct!([1, 2, 4, 8], [1, 7, 16, 41], [1, 6, 16, 37]) {
            let (l1, l3) = (CachePolicy::Default, CachePolicy::Default);
            let window = Window { space: Space::Global, element_bytes, rows, columns, is_inside: false, l1, l3 };
            for tiles in [512, 2048].into_iter().flat_map(|most| loads(window, most)).chain(stores(window)) {
                let mut moved: Vec<_> = tiles.iter().flat_map(|tile| tile.bytes(window, 64)).map(|at| at.0).collect();
                moved.sort_unstable();
                assert!(moved.into_iter().eq(0..rows * columns * element_bytes), "{tiles:?}");
            }
            for tiles in stores(window) {
                let stored = tiles.iter().map(|placed| placed.row_bytes() * placed.tile.height).sum::<u32>();
                assert_eq!(stored, rows * columns * element_bytes);
            }
        }
    }
}
