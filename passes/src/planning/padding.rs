//! How far a store is widened to fill the windows that L1 keeps.

use std::ops::Range;

/// The bytes in a window, which is also its alignment.
pub const WINDOW: u32 = 16;

/// Bytes before and after a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Padding {
    pub left: u32,
    pub right: u32,
}

impl Padding {
    /// For `bytes` bytes at `offset` from an aligned address, if `room` bytes from there are the thread's own.
    pub fn plan(offset: u32, bytes: u32, room: u32) -> Option<Self> {
        let end = offset.checked_add(bytes).filter(|&end| end <= room)?;
        let right =
            end.checked_next_multiple_of(WINDOW).filter(|&padded| padded <= room).map_or(0, |padded| padded - end);
        Some(Self { left: offset % WINDOW, right }).filter(|padding| padding.left + padding.right > 0)
    }

    /// The parts of the widened store that are loaded first.
    pub fn loads(self, bytes: u32) -> Vec<Range<u32>> {
        let total = self.left + bytes + self.right;
        if total <= WINDOW || (total == 2 * WINDOW && self.left > 0 && self.right > 0) {
            return Vec::from_iter(Some(0..total));
        }
        let sides = [(self.left, 0..WINDOW), (self.right, total - WINDOW..total)];
        sides.into_iter().filter(|(padding, _)| *padding > 0).map(|(_, window)| window).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_fills_windows_inside_the_region_and_is_all_loaded() {
        for (offset, bytes) in (0..48).flat_map(|offset| (1..100).map(move |bytes| (offset, bytes))) {
            let end: u32 = offset + bytes;
            assert_eq!(Padding::plan(offset, bytes, end - 1), None);
            for room in end..end + 20 {
                let padding = Padding::plan(offset, bytes, room).unwrap_or(Padding { left: 0, right: 0 });
                let Padding { left, right } = padding;
                assert!(
                    left < WINDOW && right < WINDOW && (offset - left).is_multiple_of(WINDOW) && end + right <= room
                );
                assert_eq!((end + right).is_multiple_of(WINDOW), end.next_multiple_of(WINDOW) <= room);
                let (loads, total) = (padding.loads(bytes), left + bytes + right);
                assert!(loads.iter().all(|load| !load.is_empty() && load.start % WINDOW == 0 && load.end <= total));
                assert!((0..left).chain(left + bytes..total).all(|byte| loads.iter().any(|load| load.contains(&byte))));
            }
        }
    }
}
