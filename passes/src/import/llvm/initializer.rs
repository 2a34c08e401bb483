//! The bytes that an LLVM global starts with.

use std::collections::BTreeMap;

use crate::{
    import::{common::arithmetic::limbs_in, core::Translator, types::Lanes},
    prelude::*,
};

const POINTER_BYTES: u64 = 8;

pub struct Image<'a, 'c> {
    translator: &'a Translator<'a, 'c>,
    /// Zeros follow.
    pub data: Vec<u8>,
    /// The global whose address is added at each offset.
    pub pointers: BTreeMap<u64, Op<'c>>,
    /// The limit that it has passed.
    fault: Option<Refusal>,
}

impl<'a, 'c> Image<'a, 'c> {
    /// `None` if a loader cannot make it: it holds more than numbers and the addresses of globals.
    pub fn of(global: Op<'c>, translator: &'a Translator<'a, 'c>) -> Checked<Option<Self>> {
        let mut image = Self { translator, data: vec![], pointers: BTreeMap::new(), fault: None };
        let filled = match global.attribute("value") {
            Some(value) => global.attribute("global_type").and_then(|ty| image.literal(value, ty, 0)),
            None => global.children().last().and_then(|exit| image.fill(*exit.operands().first()?, 0)),
        };
        image.fault.take().map_or(Ok(filled.map(|()| image)), |fault| Err(Refusal::limit(format_args!("has {fault}"))))
    }

    /// Makes the data reach to `end`.
    fn grow(&mut self, end: u64) -> Option<()> {
        self.fault = self.translator.symbols().reserve(end.saturating_sub(self.data.len() as u64)).err();
        self.fault.is_none().then(|| self.data.resize(self.data.len().max(end as usize), 0))
    }

    fn fill(&mut self, mut value: Value<'c>, offset: u64) -> Option<()> {
        // A table has an insertion for each of its members, which are too many to recurse on.
        let mut insertions = vec![];
        loop {
            let op = value.definition()?;
            let position = match op.name() {
                "llvm.insertvalue" => op.attribute::<Attr>("position")?.numbers()?,
                "llvm.insertelement" => vec![self.number(op.operand(2))?],
                _ => break,
            };
            insertions.push((op.operand(1), offset.checked_add(self.offset_of(value.ty(), &position)?)?));
            value = op.operand(0);
        }
        self.fill_whole(value, offset)?;
        insertions.into_iter().rev().try_for_each(|(member, start)| self.fill(member, start))
    }

    /// For a value that is not put together from members.
    fn fill_whole(&mut self, value: Value<'c>, offset: u64) -> Option<()> {
        let (op, bytes) = (value.definition()?, self.translator.source.layout(value.ty()).ok()?.bytes);
        self.clear(offset, bytes)?;
        match op.name() {
            "llvm.mlir.zero" | "llvm.mlir.undef" | "llvm.mlir.poison" => Some(()),
            "llvm.mlir.constant" => self.literal(op.attribute("value")?, value.ty(), offset),
            _ => {
                let (target, bits) =
                    self.scalar(value).filter(|(target, _)| target.is_none() || bytes == POINTER_BYTES)?;
                self.pointers.extend(target.map(|target| (offset, target)));
                self.lanes(value.ty(), offset, &mut [bits].into_iter())
            }
        }
    }

    fn clear(&mut self, offset: u64, bytes: u64) -> Option<()> {
        let range = offset..offset.checked_add(bytes)?;
        self.data.iter_mut().take(range.end as usize).skip(offset as usize).for_each(|byte| *byte = 0);
        self.pointers.extract_if(range, |_, _| true).for_each(drop);
        Some(())
    }

    /// An attribute has a number for each lane, or one for all.
    fn literal(&mut self, value: Attr<'c>, ty: Type<'c>, offset: u64) -> Option<()> {
        let numbers = limbs_in(value, Lanes::of_any_width(ty).map_or(1, Lanes::limbs)).ok()?;
        if numbers.iter().all(|&bits| bits == 0) {
            return Some(());
        }
        self.grow(offset.checked_add(self.translator.source.layout(ty).ok()?.bytes)?)?;
        self.lanes(ty, offset, &mut numbers.into_iter().cycle())
    }

    fn lanes(&mut self, ty: Type<'c>, offset: u64, numbers: &mut dyn Iterator<Item = u64>) -> Option<()> {
        let count = match ty.kind() {
            TypeKind::Array(length, _) => length,
            TypeKind::Vector(sizes, _) => sizes[0] as u64,
            TypeKind::Struct(fields) => fields.len() as u64,
            _ => {
                let lanes = Lanes::of_any_width(ty).ok()?;
                let limbs = (0..lanes.limbs()).zip(numbers).map(|(limb, bits)| bits & lanes.used_bits(limb));
                let bytes: Vec<_> = limbs.flat_map(u64::to_le_bytes).take(lanes.bits.div_ceil(8) as usize).collect();
                let end = offset.checked_add(bytes.len() as u64)?;
                self.grow(end)?;
                self.data[offset as usize..end as usize].copy_from_slice(&bytes);
                return Some(());
            }
        };
        // Nothing bounds the length of an array whose elements are empty.
        let count = if self.translator.source.layout(ty).is_ok_and(|layout| layout.bytes == 0) { 0 } else { count };
        (0..count).try_for_each(|index| {
            let (member, start) = self.member(ty, index)?;
            self.lanes(member, offset + start, numbers)
        })
    }

    /// The type and offset of an element or a field.
    fn member(&self, ty: Type<'c>, index: u64) -> Option<(Type<'c>, u64)> {
        let element = match ty.kind() {
            TypeKind::Struct(fields) => {
                return Some((
                    *fields.get(index as usize)?,
                    self.translator.source.layout(ty).ok()?.offsets[index as usize],
                ));
            }
            TypeKind::Array(_, element) => element,
            // Other lanes are packed bits.
            TypeKind::Vector(_, lane) if matches!(Lanes::of_any_width(lane).ok()?.bits, 8 | 16 | 32 | 64 | 128) => lane,
            _ => return None,
        };
        Some((element, self.translator.source.layout(element).ok()?.stride.wrapping_mul(index)))
    }

    fn offset_of(&self, ty: Type<'c>, position: &[u64]) -> Option<u64> {
        let step = |(ty, offset): (_, u64), &index: &u64| {
            self.member(ty, index).map(|(member, start)| (member, offset.wrapping_add(start)))
        };
        position.iter().try_fold((ty, 0), step).map(|(_, offset)| offset)
    }

    /// A number, and the global whose address is added to it.
    fn scalar(&self, value: Value<'c>) -> Option<(Option<Op<'c>>, u64)> {
        let (op, lanes) = (value.definition()?, Lanes::of(value.ty()).ok()?);
        let plus = |distance: u64| self.scalar(op.operand(0)).map(|(base, bits)| (base, bits.wrapping_add(distance)));
        match op.name() {
            _ if lanes.shape.lanes > 1 => None,
            "llvm.mlir.zero" => Some((None, 0)),
            "llvm.mlir.constant" => Some((None, op.attribute::<i64>("value")? as u64)),
            "llvm.mlir.addressof" => Some((Some(self.translator.source.symbol(op)?), 0)),
            "llvm.addrspacecast" | "llvm.bitcast" | "llvm.ptrtoint" | "llvm.inttoptr" => {
                plus(0).filter(|_| Lanes::of(op.operand(0).ty()).is_ok_and(|from| from.bits == lanes.bits))
            }
            "llvm.add" => plus(self.number(op.operand(1))?),
            "llvm.sub" => plus(self.number(op.operand(1))?.wrapping_neg()),
            "llvm.getelementptr" => plus(self.distance(op)?),
            _ => None,
        }
    }

    fn number(&self, value: Value<'c>) -> Option<u64> {
        self.scalar(value).filter(|(target, _)| target.is_none()).map(|(_, bits)| bits)
    }

    fn distance(&self, gep: Op<'c>) -> Option<u64> {
        let mut operands = gep.operands().into_iter().skip(1);
        let index =
            |raw| if raw == super::pointers::DYNAMIC { self.number(operands.next()?) } else { Some(raw as u64) };
        let indices = gep.attribute::<Vec<i32>>("rawConstantIndices")?.into_iter().map(index);
        let (indices, ty) = (indices.collect::<Option<Vec<_>>>()?, gep.attribute("elem_type")?);
        let Some((first, position)) = indices.split_first() else { return Some(0) };
        Some(
            self.translator
                .source
                .layout(ty)
                .ok()?
                .stride
                .wrapping_mul(*first)
                .wrapping_add(self.offset_of(ty, position)?),
        )
    }
}
