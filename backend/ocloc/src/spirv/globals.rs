//! Globals as SPIR-V variables, which Intel's compiler puts in the binary's data sections.

use std::collections::HashMap;

use genx_diagnostics::{Checked, Refusal};
use genx_visa::{Global, GlobalKind};
use rspirv::{
    dr::Operand,
    spirv::{Decoration, FunctionControl, LinkageType, Op, StorageClass, Word},
};

use super::writer::{Value, Writer, Written};

/// An instruction has at most 65,535 words.
const MAX_MEMBERS: usize = 32_768;
/// In the instruction set `OpenCL.std`.
const PRINTF: Word = 184;

/// Exports a variable for each global. The assembly names it in `faddr`, which the finalizer turns into a relocation.
/// Gives the function that marks the strings, if there are any.
pub(super) fn declare(writer: &mut Writer, globals: &[Global]) -> Checked<Option<Word>> {
    let mut declarer = Declarer { writer, ids: HashMap::new(), bytes: [None; 256] };
    let mut strings = vec![];
    for global in in_order(globals)? {
        let variable = declarer.variable(global);
        declarer.ids.insert(&global.name, (variable.id, class_of(global)));
        let linkage = [global.name.as_str().into(), LinkageType::Export.into()];
        declarer.writer.builder.decorate(variable.id, Decoration::LinkageAttributes, linkage);
        strings.extend((global.kind == GlobalKind::String).then_some(variable));
    }
    let Some(like) = globals.iter().find(|global| global.kind == GlobalKind::String) else { return Ok(None) };
    let data = b"%s".repeat(strings.len());
    strings.insert(0, declarer.variable(&Global { bytes: data.len() as u32 + 1, data, ..like.clone() }));
    Ok(Some(print_all(writer, &strings).expect("the function is well formed")))
}

/// Intel's compiler reads only the functions that are called. This call is never made, so it leaves no code.
pub(super) fn mention(writer: &mut Writer, function: Word) -> Written {
    let b = &mut writer.builder;
    let (boolean, void, taken, after) = (b.type_bool(), b.type_void(), b.id(), b.id());
    let never = b.constant_false(boolean);
    b.branch_conditional(never, taken, after, [])?;
    b.begin_block(Some(taken))?;
    b.function_call(void, None, function, [])?;
    b.branch(after)?;
    b.begin_block(Some(after)).map(drop)
}

/// Only the strings of a `printf` go where the host can read them.
fn print_all(writer: &mut Writer, strings: &[Value]) -> Written<Word> {
    let (byte, zero) = (writer.integers(8, 1), writer.constant(0));
    let b = &mut writer.builder;
    let (void, pointer) = (b.type_void(), b.type_pointer(None, StorageClass::UniformConstant, byte));
    let (signature, library) = (b.type_function(void, []), b.ext_inst_import("OpenCL.std"));
    let function = b.begin_function(void, None, FunctionControl::NONE, signature)?;
    b.begin_block(None)?;
    let start = |text: &Value| b.in_bounds_ptr_access_chain(pointer, None, text.id, zero.id, [zero.id]);
    let starts = strings.iter().map(start).collect::<Written<Vec<_>>>()?;
    b.ext_inst(zero.ty, None, library, PRINTF, starts.into_iter().map(Operand::IdRef))?;
    b.ret()?;
    b.end_function().map(|()| function)
}

/// Each global after those that it points to, as SPIR-V needs.
fn in_order(globals: &[Global]) -> Checked<Vec<&Global>> {
    let by_name: HashMap<_, _> = globals.iter().map(|global| (&global.name, global)).collect();
    let (mut order, mut is_placed) = (vec![], HashMap::new());
    let mut steps: Vec<_> = globals.iter().rev().map(|global| (global, false)).collect();
    while let Some((global, has_its_targets)) = steps.pop() {
        match is_placed.get(&global.name) {
            Some(true) => continue,
            Some(false) if has_its_targets => order.push(global),
            Some(false) => {
                return Err(Refusal::unsupported(format_args!(
                    "the global '{}' starts with pointers that lead back to it, which only vISA can carry, not SPIR-V \
                     or a zebin",
                    global.name
                )));
            }
            None => {
                steps.push((global, true));
                steps.extend(global.pointers.iter().map(|pointer| (by_name[&pointer.target], false)));
            }
        }
        is_placed.insert(&global.name, has_its_targets);
    }
    Ok(order)
}

fn class_of(global: &Global) -> StorageClass {
    if global.kind == GlobalKind::Variable { StorageClass::CrossWorkgroup } else { StorageClass::UniformConstant }
}

struct Declarer<'a> {
    writer: &'a mut Writer,
    ids: HashMap<&'a str, (Word, StorageClass)>,
    /// The constant for each value of a byte.
    bytes: [Option<Word>; 256],
}

impl Declarer<'_> {
    fn variable(&mut self, global: &Global) -> Value {
        let initializer = self.initializer(global);
        let class = class_of(global);
        let b = &mut self.writer.builder;
        let ty = b.type_pointer(None, class, initializer.ty);
        let id = b.variable(ty, None, class, Some(initializer.id));
        b.decorate(id, Decoration::Alignment, [Operand::LiteralBit32(global.align)]);
        if class == StorageClass::UniformConstant {
            b.decorate(id, Decoration::Constant, []);
        }
        Value { id, ty }
    }

    fn initializer(&mut self, global: &Global) -> Value {
        let image = global.image();
        let (mut members, mut done) = (vec![], 0);
        for pointer in &global.pointers {
            let offset = pointer.offset as usize;
            members.extend(self.arrays(&image[done..offset]));
            let addend = u64::from_le_bytes(*image[offset..].first_chunk().expect("a verified pointer"));
            members.push(self.address(&pointer.target, addend));
            done = offset + 8;
        }
        members.extend(self.arrays(&image[done..]));
        while members.len() > 1 {
            members = members.chunks(MAX_MEMBERS).map(|fields| self.packed(fields)).collect();
        }
        members[0]
    }

    fn arrays(&mut self, bytes: &[u8]) -> Vec<Value> {
        let is_zero = bytes.iter().all(|&byte| byte == 0);
        let byte = self.writer.integers(8, 1);
        let array = |chunk: &[u8]| {
            let length = self.writer.constant(chunk.len() as u32);
            let b = &mut self.writer.builder;
            let ty = b.type_array(byte, length.id);
            if is_zero {
                return Value { id: b.constant_null(ty), ty };
            }
            let element =
                |&bits: &u8| *self.bytes[usize::from(bits)].get_or_insert_with(|| b.constant_bit32(byte, bits.into()));
            let elements: Vec<_> = chunk.iter().map(element).collect();
            Value { id: b.constant_composite(ty, elements), ty }
        };
        bytes.chunks(if is_zero { usize::MAX } else { MAX_MEMBERS }).map(array).collect()
    }

    /// Intel's compiler relocates arithmetic on pointers, but not on integers.
    fn address(&mut self, target: &str, addend: u64) -> Value {
        let ((variable, class), byte, ty) = (self.ids[target], self.writer.integers(8, 1), self.writer.integers(64, 1));
        let b = &mut self.writer.builder;
        let (pointer, addend) = (b.type_pointer(None, class, byte), b.constant_bit64(ty, addend));
        let mut compute = |op, ty, operands: &[Word]| {
            let operands = operands.iter().copied().map(Operand::IdRef);
            let operands = [Operand::LiteralSpecConstantOpInteger(op)].into_iter().chain(operands);
            self.writer.global(Op::SpecConstantOp, Some(ty), operands.collect())
        };
        let start = compute(Op::Bitcast, pointer, &[variable]);
        let place = compute(Op::PtrAccessChain, pointer, &[start, addend]);
        Value { id: compute(Op::ConvertPtrToU, ty, &[place]), ty }
    }

    fn packed(&mut self, fields: &[Value]) -> Value {
        let b = &mut self.writer.builder;
        let id = b.id();
        let ty = b.type_struct_id(Some(id), fields.iter().map(|field| field.ty));
        b.decorate(ty, Decoration::CPacked, []);
        Value { id: b.constant_composite(ty, fields.iter().map(|field| field.id)), ty }
    }
}
