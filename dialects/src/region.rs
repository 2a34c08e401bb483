//! The arithmetic of regions.

use std::collections::HashMap;

use crate::Region;

impl Region {
    /// `lanes` consecutive elements.
    pub const fn run(offset: u32, lanes: u32) -> Self {
        Self::strided(offset, lanes, 1)
    }

    /// One row of `lanes` elements, `stride` apart.
    pub const fn strided(offset: u32, lanes: u32, stride: u32) -> Self {
        Self { offset, vstride: 0, width: lanes, stride: if lanes == 1 { 1 } else { stride } }
    }

    /// The element that `lane` stands for.
    pub const fn element(self, lane: u32) -> u32 {
        self.offset + lane / self.width * self.vstride + lane % self.width * self.stride
    }

    pub fn elements(self, lanes: u32) -> impl Iterator<Item = u32> + Clone {
        (0..lanes).map(move |lane| self.element(lane))
    }

    /// One past the highest element.
    pub const fn end(self, lanes: u32) -> u64 {
        let (last_row, last_column) = (((lanes - 1) / self.width) as u64, ((lanes - 1) % self.width) as u64);
        self.offset as u64 + last_row * self.vstride as u64 + last_column * self.stride as u64 + 1
    }

    /// The distance between consecutive lanes, if it is always the same.
    pub const fn uniform_stride(self, lanes: u32) -> Option<u32> {
        match self {
            _ if lanes == 1 => Some(1),
            Self { width: 1, vstride, .. } => Some(vstride),
            Self { width, vstride, stride, .. } if width == lanes || vstride == width * stride => Some(stride),
            _ => None,
        }
    }

    pub const fn is_contiguous(self, lanes: u32) -> bool {
        matches!(self.uniform_stride(lanes), Some(1))
    }

    /// Whether the region is all of a vector of `lanes` lanes, in order.
    pub const fn is_whole(self, lanes: u32, of: u32) -> bool {
        lanes == of && self.offset == 0 && self.is_contiguous(lanes)
    }

    /// The region with these elements and the longest rows, if there is one.
    pub fn fit(elements: &[u32]) -> Option<Self> {
        let (&offset, lanes) = (elements.first()?, elements.len() as u32);
        let stride = elements.get(1).map_or(Some(1), |second| second.checked_sub(offset))?;
        let in_first_row =
            |&(lane, &element): &(usize, &u32)| element as usize == offset as usize + lane * stride as usize;
        let width = elements.iter().enumerate().take_while(in_first_row).count() as u32;
        if width == lanes {
            return Some(Self::strided(offset, lanes, stride));
        }
        let region = Self { offset, vstride: elements[width as usize].checked_sub(offset)?, width, stride };
        (lanes.is_multiple_of(width) && region.elements(lanes).eq(elements.iter().copied())).then_some(region)
    }

    /// For a region of distinct elements: the lane that stands for an element, if one does.
    pub fn inverse(self, lanes: u32) -> impl Fn(u32) -> Option<u32> {
        let stride = self.uniform_stride(lanes);
        let table: HashMap<_, _> = self.elements(if stride.is_some() { 0 } else { lanes }).zip(0..).collect();
        move |element| match stride {
            Some(stride) => {
                let distance = element.checked_sub(self.offset).filter(|distance| distance.is_multiple_of(stride))?;
                distance.checked_div(stride).filter(|&lane| lane < lanes)
            }
            None => table.get(&element).copied(),
        }
    }

    /// Whether no two lanes stand for one element.
    pub fn is_injective(self, lanes: u32) -> bool {
        self.uniform_stride(lanes).map_or_else(
            || {
                let mut elements: Vec<_> = self.elements(lanes).collect();
                elements.sort_unstable();
                elements.windows(2).all(|pair| pair[0] != pair[1])
            },
            |stride| stride > 0,
        )
    }
}
