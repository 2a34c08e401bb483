//! Where the elements of an array lie in memory.

use std::ops::Range;

/// Everything counts elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StridedLayout {
    pub offset: i64,
    /// Outermost first.
    pub axes: Vec<Axis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub size: i64,
    pub stride: i64,
}

impl Axis {
    /// From the first element to the last.
    pub fn reach(self) -> i64 {
        self.stride.saturating_mul((self.size - 1).max(0))
    }
}

impl StridedLayout {
    pub fn row_major(dimensions: &[u64]) -> Self {
        Self::completed(Some(0), dimensions.iter().map(|&size| (size, None)))
    }

    pub fn column_major(dimensions: &[u64]) -> Self {
        let mut layout = Self::completed(Some(0), dimensions.iter().rev().map(|&size| (size, None)));
        layout.axes.reverse();
        layout
    }

    /// Chooses the offset and the strides that are not given, so that they put no two elements in one place.
    pub fn completed(offset: Option<i64>, axes: impl DoubleEndedIterator<Item = (u64, Option<i64>)> + Clone) -> Self {
        let axis = |size: u64, stride| Axis { size: size.try_into().unwrap_or(i64::MAX), stride };
        let extent = |Axis { size, stride }| stride.saturating_abs().saturating_mul(size);
        let given = axes.clone().filter_map(|(size, stride)| Some(axis(size, stride?)));
        let mut free = given.map(extent).fold(1, i64::max);
        let complete = |(size, stride): (u64, Option<i64>)| {
            let axis = axis(size, stride.unwrap_or(free));
            free = free.max(extent(axis));
            axis
        };
        let mut layout = Self { offset: 0, axes: axes.rev().map(complete).collect() };
        layout.axes.reverse();
        layout.offset = offset.unwrap_or(layout.span().start.saturating_neg());
        layout
    }

    pub fn count(&self) -> i64 {
        self.axes.iter().fold(1, |count, axis| count.saturating_mul(axis.size))
    }

    /// From the lowest place of an element to past the highest.
    pub fn span(&self) -> Range<i64> {
        let reaches = self.axes.iter().map(|axis| axis.reach());
        let [low, high] = [i64::min, i64::max]
            .map(|side| reaches.clone().fold(self.offset, |place, reach| place.saturating_add(side(reach, 0))));
        if self.count() == 0 { 0..0 } else { low..high.saturating_add(1) }
    }

    /// Whether the elements follow one another from place 0 on.
    pub fn is_row_major(&self) -> bool {
        let mut axes = self.axes.iter().rev().filter(|axis| axis.size > 1);
        let end = axes.try_fold(1, |next: i64, axis| (axis.stride == next).then(|| next.saturating_mul(axis.size)));
        self.count() == 0 || (self.offset == 0 && end.is_some())
    }

    /// Whether this is a view of a row-major array with these dimensions, in which each axis runs along one of those.
    pub fn is_view_of(&self, dimensions: &[u64]) -> bool {
        let (whole, span) = (Self::row_major(dimensions), self.span());
        let runs_along = |axis: &Axis, along: &Axis| {
            axis.stride % along.stride == 0 && (axis.reach() / along.stride).saturating_abs() < along.size
        };
        let runs_along_one = |axis: &Axis| axis.size == 1 || whole.axes.iter().any(|along| runs_along(axis, along));
        span.start >= 0 && span.end <= whole.count() && self.axes.iter().all(runs_along_one)
    }

    /// The elements in row-major order. Each has `width` bytes, and `memory` holds the span.
    pub fn gather(&self, memory: &[u8], width: usize) -> Vec<u8> {
        let count = if memory.is_empty() { 0 } else { self.count() as usize };
        let mut elements = Vec::with_capacity(count * width);
        self.places().take(count).for_each(|place| elements.extend(&memory[place * width..][..width]));
        elements
    }

    /// Memory from place 0 to the end of the span, with zeros between the elements.
    pub fn scatter(&self, elements: &[u8], width: usize) -> Vec<u8> {
        let mut memory = vec![0; self.span().end as usize * width];
        for (element, place) in elements.chunks(width.max(1)).zip(self.places()) {
            memory[place * width..][..width].copy_from_slice(element);
        }
        memory
    }

    /// In row-major order.
    fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).map(|number| {
            let step =
                |(rest, place): (i64, i64), axis: &Axis| (rest / axis.size, place + rest % axis.size * axis.stride);
            self.axes.iter().rev().fold((number, self.offset), step).1 as usize
        })
    }
}
