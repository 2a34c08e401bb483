//! Loads and stores. Those of neighbouring lanes become one block where they touch consecutive bytes.

use genx_visa::{Mark, Owners};

use super::Widener;
use crate::{
    access::{address::advance, data, transfer::Transfer},
    idioms::uniform_source,
    marks::{marked, take_assumption},
    planning::chunks::alignment_at,
    prelude::*,
};

/// With more words for each lane, sorting a block out costs more than a gather of vectors.
const MAX_WORDS_IN_BLOCK: u32 = 2;

/// For the check of races: the lanes have elements of `pitch` bytes, and each work-item so many `bytes`.
pub fn for_each(pitch: u32, bytes: u32) -> [Mark; 1] {
    [Mark::For(Owners::Each { first: 0, pitch, bytes })]
}

impl<'c> Widener<'_, 'c> {
    pub(super) fn transfer(&self, op: Op<'c>, transfer: Transfer<'c>) -> Option<Value<'c>> {
        take_assumption(self.b, op);
        let (b, Transfer { access, address, mask, shape, data, .. }) = (self.b.before(op), transfer);
        let all = |value: Option<Value<'c>>| value.map(|value| self.all(value));
        if !transfer.is_contiguous() {
            let wide = Transfer {
                address: self.all(address),
                mask: all(mask),
                shape: self.widened(shape),
                data: all(data),
                ..transfer
            };
            return marked(b, for_each(shape.element.bytes(), shape.element.bytes()), || wide.build(b));
        }
        // Under one mask for all its elements, a work-item moves whole dwords where it can.
        let whole =
            mask.map(|mask| uniform_source(mask).map_or(mask, |(source, _)| source)).filter(|it| it.shape().lanes == 1);
        let packs = mask.is_some() == whole.is_some() && !shape.is_mask();
        let bytes = 1 << (shape.bytes() | access.align | 4).trailing_zeros();
        let word = if packs && bytes > shape.element.bytes() { data::integer(bytes) } else { shape.element };
        let (count, masks) = (shape.bytes() / word.bytes(), all(whole.or(mask)));
        let words = all(data).map(|data| self.reinterpret(data, word));
        let is_block = self.forms.step(address) == Some(shape.bytes().into()) && !access.is_volatile;
        let loaded = if is_block && (count == 1 || mask.is_none() && count <= MAX_WORDS_IN_BLOCK) {
            let data =
                words.map(|words| b.interleave(&Vec::from_iter((0..count).map(|index| self.element(words, index)))));
            let (access, shape) = (
                Access { align: alignment_at(access.align, shape.bytes()), ..access },
                word.vector(count * self.lanes),
            );
            let block = Transfer { access, address: self.first(address), mask: masks, shape, data, ..transfer };
            let block = marked(b, for_each(word.bytes(), count * word.bytes()), || block.build(b));
            let of_word = |block, index| b.read(block, Region::strided(index, self.lanes, count), self.lanes);
            block.into_iter().flat_map(|block| (0..count).map(move |index| of_word(block, index))).collect()
        } else {
            let (addresses, shape) = (self.all(address), word.vector(self.lanes));
            let each = |index: u32| {
                let (offset, own) = (index * word.bytes(), |all| self.element(all, index));
                let access = Access { align: alignment_at(access.align, offset), ..access };
                let mask = if whole.is_some() { masks } else { masks.map(own) };
                let one = Transfer {
                    access,
                    address: advance(b, addresses, offset),
                    mask,
                    shape,
                    data: words.map(own),
                    ..transfer
                };
                marked(b, for_each(word.bytes(), word.bytes()), || one.build(b))
            };
            Vec::from_iter((0..count).filter_map(each))
        };
        (!transfer.is_store).then(|| self.reinterpret(b.concat(&loaded), shape.element))
    }
}
