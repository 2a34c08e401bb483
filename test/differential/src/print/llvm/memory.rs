//! Allocations, loads, stores and atomics.

use super::{IrType, Operand, Printer, number};
use crate::meaning::AtomicUpdate;
use crate::program::{Access, Instruction, Op, Value};
use crate::types::{Element, Space};

impl Printer<'_> {
    pub(super) fn memory(&mut self, instruction: &Instruction) -> Option<Operand> {
        let inputs: Vec<_> = instruction.inputs.iter().map(|&input| self.operand(input)).collect();
        let (mask, result) = (instruction.mask.map(|mask| self.operand(mask)), instruction.result);
        match instruction.op {
            Op::Allocate { space: Space::Slm, bytes, align } => {
                let name = format!("@block{}", result?.id);
                self.heads.insert(format!("{name} = internal addrspace(3) global [{bytes} x i8] undef, align {align}"));
                Some(self.type_of(result?).named(name))
            }
            Op::Allocate { bytes, align, .. } => {
                Some(self.emit(&self.type_of(result?), format!("alloca [{bytes} x i8], align {align}")))
            }
            Op::Atomic { update, .. } => Some(self.atomic(update, &inputs, result?)),
            Op::Load(access) => Some(self.load(access, &inputs, mask, &self.type_of(result?))),
            Op::Store(access) => {
                self.store(access, &inputs, mask);
                None
            }
            _ => unreachable!("the rest do not touch memory"),
        }
    }

    /// The program has a byte for each `i1` in memory, where LLVM packs them.
    fn in_memory(&mut self, value: &Operand) -> Operand {
        if value.ty.element == "i1" { self.convert("zext", value, &value.ty.of("i8")) } else { value.clone() }
    }

    /// The alignment and the mask of a masked intrinsic, if the access must be one.
    fn masked(&mut self, access: Access, address: &Operand, mask: Option<Operand>) -> Option<[Operand; 2]> {
        let mask = mask.or_else(|| address.ty.lanes.map(|_| address.ty.of("i1").splat(true)))?;
        Some([number(Element::I32, access.align), self.vector(&mask)])
    }

    fn load(&mut self, access: Access, inputs: &[Operand], mask: Option<Operand>, ty: &IrType) -> Operand {
        let (address, passthru) = (&inputs[0], self.in_memory(inputs.get(1).unwrap_or(&ty.named("undef"))));
        let loaded = match self.masked(access, address, mask) {
            Some([align, mask]) => {
                let (name, passthru) =
                    (if address.ty.lanes.is_some() { "masked.gather" } else { "masked.load" }, self.vector(&passthru));
                let loaded = self.call(
                    &passthru.ty,
                    name,
                    &[&passthru.ty, &address.ty],
                    &[address.clone(), align, mask, passthru.clone()],
                );
                self.plain(loaded)
            }
            None => self.emit(
                &passthru.ty,
                format!("load {}{}, {address}, align {}", volatile(access), passthru.ty, access.align),
            ),
        };
        self.convert("trunc", &loaded, ty)
    }

    fn store(&mut self, access: Access, inputs: &[Operand], mask: Option<Operand>) {
        let (address, value) = (&inputs[0], self.in_memory(&inputs[1]));
        let Some([align, mask]) = self.masked(access, address, mask) else {
            return self.line(format!("store {}{value}, {address}, align {}", volatile(access), access.align));
        };
        let (name, value) =
            (if address.ty.lanes.is_some() { "masked.scatter" } else { "masked.store" }, self.vector(&value));
        self.call_void(name, &[&value.ty, &address.ty], &[value.clone(), address.clone(), align, mask]);
    }

    /// Lane by lane, and without a mask.
    fn atomic(&mut self, update: &AtomicUpdate, inputs: &[Operand], result: Value) -> Operand {
        let (ty, align) = (self.type_of(result), result.ty.element.bytes());
        let (scalar, mut all) = (ty.by(None), ty.named("undef"));
        for lane in 0..result.ty.lanes {
            let own: Vec<_> = inputs.iter().map(|input| self.lane(input, lane)).collect();
            let old = match (update.name, &own[..]) {
                ("load", [address]) => {
                    self.emit(&scalar, format!("load atomic {scalar}, {address} monotonic, align {align}"))
                }
                (name, [address]) => {
                    let name = if name == "inc" { "add" } else { "sub" };
                    self.emit(&scalar, format!("atomicrmw {name} {address}, {scalar} 1 monotonic"))
                }
                (name, [address, value]) => {
                    let name =
                        if name == "exchange" { "xchg" } else { name.strip_prefix("sm").map_or(name, |_| &name[1..]) };
                    self.emit(&scalar, format!("atomicrmw {name} {address}, {value} monotonic"))
                }
                _ => {
                    let pair =
                        self.emit(&scalar, format!("cmpxchg {}, {}, {} monotonic monotonic", own[0], own[1], own[2]));
                    self.emit(&scalar, format!("extractvalue {{{scalar}, i1}} {}, 0", pair.name))
                }
            };
            all = if ty.lanes.is_some() {
                self.emit(&ty, format!("insertelement {all}, {old}, i32 {lane}"))
            } else {
                old
            };
        }
        all
    }
}

fn volatile(access: Access) -> &'static str {
    if access.volatile { "volatile " } else { "" }
}
