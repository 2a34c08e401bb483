//! A move may use any element size that covers the same bytes.

use genx_dialects::{Direct, Form, Operand, Whole};

use super::alu::Bale;
use crate::{bales::region_of, prelude::*};

/// The move as one of dwords, or else of words, if it can be.
pub fn retyped<'c>(bale: &Bale<'c>, device: &Device) -> Option<Bale<'c>> {
    if !bale.is_plain_move() || bale.guard.is_some() {
        return None;
    }
    let from = Element::of(bale.ty());
    let candidates: &[Element] = match from.bytes() {
        1 => &[Element::I32, Element::I16],
        2 | 8 => &[Element::I32],
        _ => &[],
    };
    candidates.iter().find_map(|&to| {
        let change = Retyping { from, to, lanes: bale.lanes, spreads: !device.qword_regions };
        let destination = change.operand(bale.destination).filter(|_| is_contiguous(bale.destination, bale.lanes))?;
        Some(Bale {
            lanes: change.new_lanes()?,
            destination,
            sources: vec![change.operand(bale.sources[0])?],
            ..bale.clone()
        })
    })
}

fn is_contiguous(operand: Operand, lanes: u32) -> bool {
    region_of(operand.form, lanes).is_some_and(|direct| direct.region().is_contiguous(lanes))
}

struct Retyping {
    from: Element,
    to: Element,
    lanes: u32,
    /// Whether strided qwords are better read as rows of two dwords.
    spreads: bool,
}

impl Retyping {
    fn new_lanes(&self) -> Option<u32> {
        self.scaled(self.lanes)
    }

    /// A number of old elements, in new ones.
    fn scaled(&self, count: u32) -> Option<u32> {
        let bytes = count * self.from.bytes();
        bytes.is_multiple_of(self.to.bytes()).then(|| bytes / self.to.bytes())
    }

    fn operand<'c>(&self, operand: Operand<'c>) -> Option<Operand<'c>> {
        let ty = self.to.visa_type(false);
        let form = match operand.form {
            Form::Whole(_) => Form::Whole(Whole { ty }),
            Form::Direct(direct) => Form::Direct(Direct::new(ty, self.region(direct.region())?)),
            Form::Immediate(immediate) => {
                let qword = Literal::splat(self.from.vector(8 / self.from.bytes()), immediate.bits);
                return Some(Operand::immediate(ty, qword.bitcast(qword.shape().reinterpreted(self.to)?).as_splat()?));
            }
            _ => return None,
        };
        Some(Operand { form, ..operand })
    }

    fn region(&self, region: Region) -> Option<Region> {
        let offset = self.scaled(region.offset)?;
        match region.uniform_stride(self.lanes) {
            Some(1) => Some(Region::run(offset, self.new_lanes()?)),
            Some(stride) if self.spreads && self.from.bytes() == 8 => {
                Some(Region { offset, vstride: 2 * stride, width: 2, stride: 1 })
            }
            None if region.stride == 1 => Some(Region {
                offset,
                vstride: self.scaled(region.vstride)?,
                width: self.scaled(region.width)?,
                stride: 1,
            }),
            _ => None,
        }
    }
}
