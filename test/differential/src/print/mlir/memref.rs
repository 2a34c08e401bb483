//! Memory as memrefs of bytes, which each access views as its own type. An address is then an offset into its memref.

use super::Printer;
use crate::print::Root;
use crate::program::{Access, Instruction, Op, Value};
use crate::types::{Element, Space};

fn memory_space(space: Space) -> &'static str {
    if space == Space::Slm { ", #gpu.address_space<workgroup>" } else { "" }
}

impl Root {
    /// Every other argument has a descriptor.
    pub(super) fn memref(self) -> String {
        let is_dynamic = self.space == Space::Global && self.value.id % 2 == 1;
        let size = if is_dynamic { "?".to_owned() } else { self.bytes.to_string() };
        format!("memref<{size}xi8{}>", memory_space(self.space))
    }

    pub(super) fn offset_zero(self) -> String {
        format!("%v{} = arith.constant 0 : {}", self.value.id, self.value.ty)
    }
}

impl Printer<'_> {
    /// Prints an instruction that makes or uses an address in a memref, and tells whether it was one.
    pub(super) fn through_memref(&mut self, instruction: &Instruction) -> bool {
        let address = if let Op::Allocate { .. } = instruction.op {
            instruction.result
        } else {
            instruction.inputs.first().copied()
        };
        let Some((address, &root)) = address.and_then(|address| Some((address, self.memrefs.get(&address.id)?))) else {
            return false;
        };
        let (id, memref) = (root.value.id, root.memref());
        match instruction.op {
            Op::Allocate { space, align, .. } => {
                let op = if space == Space::Slm { "alloc" } else { "alloca" };
                self.line(format!("%m{id} = memref.{op}() {{alignment = {align}}} : {memref}"));
                self.line(root.offset_zero());
            }
            Op::Own { .. } => {
                _ = self.aliases.insert(instruction.result.map_or(id, |owned| owned.id), self.name(address))
            }
            Op::Load(access) | Op::Store(access) if self.access(instruction, access, root) => {}
            Op::Load(_) | Op::Store(_) | Op::Atomic { .. } => self.by_address(instruction, address, root),
            _ => return false,
        }
        true
    }

    /// Prints a line that defines a new value, and gives its name.
    fn define(&mut self, text: String) -> String {
        self.blocks += 1;
        self.line(format!("%t{} = {text}", self.blocks));
        format!("%t{}", self.blocks)
    }

    /// For what upstream has no op for.
    fn by_address(&mut self, instruction: &Instruction, offsets: Value, root: Root) {
        let (ty, scalar) = (offsets.ty, offsets.ty.element);
        let base = self.define(format!(
            "memref.extract_aligned_pointer_as_index %m{} : {} -> index",
            root.value.id,
            root.memref()
        ));
        let mut base = self.define(format!("arith.index_cast {base} : index to {scalar}"));
        if ty.lanes > 1 {
            base = self.define(format!("vector.broadcast {base} : {scalar} to {ty}"));
        }
        let addresses = self.define(format!("arith.addi {base}, {} : {ty}", self.name(offsets)));
        let offsets_name = self.aliases.insert(offsets.id, addresses);
        self.line(self.instruction(instruction));
        self.aliases.remove(&offsets.id);
        self.aliases.extend(offsets_name.map(|name| (offsets.id, name)));
    }

    /// A memref promises that its elements are aligned. Tells whether upstream has an op for the access.
    fn access(&mut self, Instruction { inputs, mask, result, .. }: &Instruction, access: Access, root: Root) -> bool {
        let (offsets, ty) = (inputs[0], result.unwrap_or_else(|| inputs[1]).ty);
        let (element, is_scattered) = (ty.element, offsets.ty.lanes > 1);
        let lacks_op = mask.is_some() && (ty.lanes == 1 || inputs.len() == 1);
        if access.volatile || access.align < element.bytes() || element == Element::I1 || lacks_op {
            return false;
        }
        let count = if is_scattered { root.bytes / element.bytes() as usize } else { ty.lanes as usize };
        let (memref, zero) = (
            format!("memref<{count}x{element}{}>", memory_space(root.space)),
            self.define("arith.constant 0 : index".into()),
        );
        let start = if is_scattered {
            zero.clone()
        } else {
            self.define(format!("arith.index_cast {} : {} to index", self.name(offsets), offsets.ty))
        };
        let view = self.define(format!("memref.view %m{}[{start}][] : {} to {memref}", root.value.id, root.memref()));
        let (place, masks) = (format!("{view}[{zero}]"), ty.mask());
        let (mask, other) = (mask.map(|mask| self.name(mask)), inputs.get(1).map(|&other| self.name(other)));
        let text = match (result.is_some(), mask, other) {
            (is_load, mask, other) if is_scattered => {
                let shift = self.define(format!("arith.constant dense<{}> : {}", element.bytes().ilog2(), offsets.ty));
                let indices = self.define(format!("arith.shrsi {}, {shift} : {}", self.name(offsets), offsets.ty));
                let mask = mask.unwrap_or_else(|| self.define(format!("arith.constant dense<true> : {masks}")));
                let other = other.unwrap_or_else(|| self.define(format!("ub.poison : {ty}")));
                let operands =
                    format!("{place} [{indices}], {mask}, {other} : {memref}, {}, {masks}, {ty}", offsets.ty);
                if is_load {
                    format!("vector.gather {operands} into {ty}")
                } else {
                    format!("vector.scatter {operands}")
                }
            }
            (true, Some(mask), Some(other)) => {
                format!("vector.maskedload {place}, {mask}, {other} : {memref}, {masks}, {ty} into {ty}")
            }
            (false, Some(mask), Some(value)) => {
                format!("vector.maskedstore {place}, {mask}, {value} : {memref}, {masks}, {ty}")
            }
            (false, _, Some(value)) if ty.lanes == 1 => format!("memref.store {value}, {place} : {memref}"),
            (false, _, Some(value)) => {
                format!("vector.store {value}, {place} {{alignment = {}}} : {memref}, {ty}", access.align)
            }
            _ if ty.lanes == 1 => format!("memref.load {place} : {memref}"),
            _ => format!("vector.load {place} {{alignment = {}}} : {memref}, {ty}", access.align),
        };
        self.line(self.assignment(result.as_slice()) + &text);
        true
    }
}
