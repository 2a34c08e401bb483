//! Unranked memrefs, as host code passes them to C.
#![allow(unsafe_code)]

use std::{ops::Range, slice};

use genx_launch::Address;

#[repr(C)]
pub struct Unranked {
    pub rank: usize,
    /// The allocated and the aligned address, the offset, the sizes and the strides.
    pub descriptor: *const isize,
}

/// Where the elements of a live memref are. The offset and the strides count elements.
pub struct MemrefElements {
    aligned: Address,
    offset: isize,
    pub sizes: Vec<usize>,
    strides: Vec<isize>,
}

impl Unranked {
    /// # Safety
    /// The memref is valid while the result is in use, and has the element type that it is then read or written as.
    pub unsafe fn elements(&self) -> MemrefElements {
        // SAFETY: the descriptor of a valid memref has so many fields.
        let fields = unsafe { slice::from_raw_parts(self.descriptor, 3 + 2 * self.rank) };
        let (sizes, strides) = fields[3..].split_at(self.rank);
        let sizes = sizes.iter().map(|&size| size as usize).collect();
        MemrefElements { aligned: fields[1] as Address, offset: fields[2], sizes, strides: strides.to_vec() }
    }
}

impl MemrefElements {
    /// The addresses from the lowest element to the end of the highest, unless there are none.
    pub fn extent(&self, element_bytes: usize) -> Option<Range<Address>> {
        let reaches = || self.sizes.iter().zip(&self.strides).map(|(&size, stride)| (size as isize - 1) * stride);
        let address = |reach: isize| self.aligned.wrapping_add_signed((self.offset + reach) * element_bytes as isize);
        let (low, high) = (reaches().filter(|&by| by < 0).sum(), reaches().filter(|&by| by > 0).sum::<isize>());
        (!self.sizes.contains(&0)).then(|| address(low)..address(high + 1))
    }

    /// The elements in row-major order, each converted.
    pub fn read<T: Copy, U>(&self, convert: impl Fn(T) -> U) -> Vec<U> {
        let mut elements = Vec::with_capacity(self.sizes.iter().product());
        // SAFETY: whoever made this has promised that the elements are live, and of that type.
        self.visit(0, self.offset, &mut |element: *mut T| elements.push(convert(unsafe { *element })));
        elements
    }

    /// Sets the elements in row-major order.
    pub fn write<T>(&self, mut next: impl FnMut() -> T) {
        // SAFETY: as for reading them.
        self.visit(0, self.offset, &mut |element: *mut T| unsafe { element.write(next()) });
    }

    fn visit<T>(&self, dimension: usize, offset: isize, each: &mut impl FnMut(*mut T)) {
        let Some(&size) = self.sizes.get(dimension) else {
            return each((self.aligned as *mut T).wrapping_offset(offset));
        };
        (0..size as isize).for_each(|at| self.visit(dimension + 1, offset + at * self.strides[dimension], each));
    }
}
