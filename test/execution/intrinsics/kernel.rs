//! The kernel around a call, in the LLVM IR that both compilers read.
//!
//! Its parameters are the memory that the call works on, `%in` and `%out`. Each thread is a round, and has a record in
//! each of the last two, with a field for each loaded operand or each result.

use std::collections::BTreeSet;

use fastrand::Rng;
use genx_driver::Element::{self, *};
use itertools::Itertools;

use super::{
    samples::{self, MEMORY_BYTES},
    table::{By, Call, Case, Memory, Operand, Type, Values},
};
use crate::text::type_of;

/// The bytes of a record's field. A predicate has a word for each lane.
pub fn field_bytes(ty: Type) -> usize {
    (ty.lanes() * stored(ty).element.bytes() as usize).next_multiple_of(64)
}

pub fn stored(ty: Type) -> Type {
    if ty.element == I1 { Type { element: I16, ..ty } } else { ty }
}

/// Kernels, and what they declare.
#[derive(Default)]
pub struct Module {
    text: String,
    declarations: BTreeSet<String>,
    values: usize,
}

impl Module {
    pub fn source(&self) -> String {
        crate::intel::module(&(self.text.clone() + &self.declarations.iter().join("\n")))
    }

    /// With many threads in a group, rounds are numbered in the order in which they start, by a counter in `%memory`.
    pub fn add(&mut self, name: &str, call: &Call, case: &Case) {
        let surface = |kind| format!(r#"i32 "VCArgumentKind"="2" "VCArgumentDesc"="{kind}_t read_write""#);
        let memory = match call.memory() {
            Some(Memory::Buffer) => surface("buffer"),
            Some(Memory::Image { is_bindless: false, .. }) => surface("image2d"),
            Some(Memory::Bindless | Memory::BindlessVariable | Memory::Image { .. }) => "i32".to_owned(),
            _ => "i32 addrspace(1)*".to_owned(),
        };
        // We leave out the fence on SLM in a kernel that has none.
        let is_shared = matches!(call.memory(), Some(Memory::Shared(_))) || case.compared.by == By::Fences;
        self.line(format!(
            r#"define dllexport spir_kernel void @{name}({memory} %memory, i8 addrspace(1)* %in, i8 addrspace(1)* %out)
               "VCFunction" "VCSLMSize"="{}" {{"#,
            if is_shared { MEMORY_BYTES } else { 0 }
        ));
        let round = match case.in_threads {
            true => self.value("i32", "atomicrmw add i32 addrspace(1)* %memory, i32 1 monotonic".to_owned()),
            false => self.call("i32", "llvm.genx.group.id.x", &[]),
        };
        if is_shared {
            self.copy_shared([1, 3]);
        }
        let mut inputs = self.fields("%in", &round, call.loaded().map(|operand| operand.0)).into_iter();
        let operands = call.operands.iter().enumerate().map(|(at, operand)| self.operand(operand, at, &mut inputs));
        let operands: Vec<_> = operands.collect();
        let types: Vec<_> = call.results.iter().map(|&ty| spelled(ty)).collect();
        let ty = match &types[..] {
            [] => "void".to_owned(),
            [only] => only.clone(),
            _ => format!("{{ {} }}", types.join(", ")),
        };
        let result = self.call(&ty, &symbol(call), &operands);
        let outputs = self.fields("%out", &round, call.results.iter().copied());
        for (index, (&ty, field)) in call.results.iter().zip(outputs).enumerate() {
            let mut value = result.clone();
            if types.len() > 1 {
                value = self.value(&types[index], format!("extractvalue {value}, {index}"));
            }
            if ty.element == I1 {
                value = self.cast("zext", &value, &spelled(stored(ty)));
            }
            self.line(format!("store {value}, {field}, align 64"));
        }
        if is_shared {
            self.copy_shared([3, 1]);
        }
        self.line("ret void\n}".to_owned());
    }

    fn line(&mut self, line: String) {
        self.text += &(line + "\n");
    }

    /// Values are written with their types, as in `i32 %v1`.
    fn value(&mut self, ty: &str, instruction: String) -> String {
        self.values += 1;
        self.line(format!("%v{} = {instruction}", self.values));
        format!("{ty} %v{}", self.values)
    }

    fn cast(&mut self, cast: &str, value: &str, to: &str) -> String {
        self.value(to, format!("{cast} {value} to {to}"))
    }

    fn call(&mut self, ty: &str, symbol: &str, operands: &[String]) -> String {
        let type_of = |operand: &String| operand.split_once(" <").map_or(type_of(operand), |list| list.0).to_owned();
        let convention = if symbol.starts_with("_Z") { "spir_func " } else { "" };
        self.declarations
            .insert(format!("declare {convention}{ty} @{symbol}({})", operands.iter().map(type_of).join(", ")));
        let call = format!("call {convention}{ty} @{symbol}({})", operands.join(", "));
        if ty == "void" {
            self.line(call);
            return String::new();
        }
        self.value(ty, call)
    }

    /// Pointers to the fields of this round's record.
    fn fields(&mut self, records: &str, round: &str, types: impl Iterator<Item = Type>) -> Vec<String> {
        let (types, bytes) = (types.collect_vec(), "i8 addrspace(1)*");
        let start =
            self.value("i32", format!("mul {round}, {}", types.iter().copied().map(field_bytes).sum::<usize>()));
        let mut next = self.value(bytes, format!("getelementptr i8, {bytes} {records}, {start}"));
        let mut field = |ty| {
            let pointer = self.cast("bitcast", &next, &format!("{} addrspace(1)*", spelled(stored(ty))));
            next = self.value(bytes, format!("getelementptr i8, {next}, i32 {}", field_bytes(ty)));
            pointer
        };
        types.into_iter().map(&mut field).collect()
    }

    fn operand(&mut self, operand: &Operand, position: usize, inputs: &mut impl Iterator<Item = String>) -> String {
        match *operand {
            Operand::Loaded(ty, values) => {
                let (whole, field) = (spelled(stored(ty)), inputs.next().unwrap());
                let value = self.value(&whole, format!("load {whole}, {field}, align 64"));
                match (ty.element, values) {
                    (I1, _) => self.value(&spelled(ty), format!("icmp ne {value}, zeroinitializer")),
                    (I64, Values::Places(_)) => {
                        let pointer = Some(ty).filter(|ty| ty.length.is_some());
                        let pointer = pointer
                            .map_or("i8 addrspace(1)*".into(), |ty| format!("<{} x i8 addrspace(1)*>", ty.lanes()));
                        let bytes = self.cast("bitcast", "i32 addrspace(1)* %memory", "i8 addrspace(1)*");
                        let places = self.value(&pointer, format!("getelementptr i8, {bytes}, {value}"));
                        self.cast("ptrtoint", &places, &whole)
                    }
                    _ => value,
                }
            }
            Operand::Constant(ty, ref lanes) => {
                constant(ty, lanes.iter().map(|&lane| samples::encode(lane, ty.element)))
            }
            Operand::Sampled(ty) => {
                let lanes = samples::lanes(&mut Rng::with_seed(position as u64), ty, Values::Any, position, 1);
                constant(ty, lanes.into_iter())
            }
            Operand::Undef(ty) => format!("{} undef", spelled(ty)),
            Operand::Memory(Memory::Base) => self.cast("ptrtoint", "i32 addrspace(1)* %memory", "i64"),
            Operand::Memory(Memory::Descriptor) => self.descriptor(),
            Operand::Memory(Memory::Shared(index)) => format!("i32 {index}"),
            Operand::Memory(Memory::BindlessVariable) => {
                let variable = "i32* @llvm.vc.predef.var.bss".to_owned();
                self.declarations
                    .insert(r#"@llvm.vc.predef.var.bss = external global i32 "VCPredefinedVariable""#.into());
                self.call("void", "llvm.genx.write.predef.surface.p0i32", &[variable.clone(), "i32 %memory".into()]);
                variable
            }
            Operand::Memory(_) => "i32 %memory".to_owned(),
        }
    }

    /// Of a surface with 36 rows of 96 bytes, 128 bytes apart, and a block at column 4 of row 3.
    fn descriptor(&mut self) -> String {
        let base = self.cast("ptrtoint", "i32 addrspace(1)* %memory", "i64");
        let fields = [0, 95 | 35 << 32, 127 | 4 << 32, 3, 0, 0, 0, 0];
        let qwords = constant(Type { element: I64, length: Some(8) }, fields.into_iter());
        let qwords = self.value("<8 x i64>", format!("insertelement {qwords}, {base}, i32 0"));
        self.cast("bitcast", &qwords, "<16 x i32>")
    }

    /// Copies the memory between these address spaces.
    fn copy_shared(&mut self, spaces: [u32; 2]) {
        let (ty, id) = ("<32 x i32>", spaces[0]);
        self.line(format!(
            "br label %before{id}
             before{id}:
             br label %copy{id}
             copy{id}:
             %at{id} = phi i32 [0, %before{id}], [%next{id}, %copy{id}]"
        ));
        let [from, to] = spaces.map(|space| {
            let pointer = format!("{ty} addrspace({space})*");
            if space == 3 {
                return self.cast("inttoptr", &format!("i32 %at{id}"), &pointer);
            }
            let bytes = self.cast("bitcast", "i32 addrspace(1)* %memory", "i8 addrspace(1)*");
            let place = self.value("i8 addrspace(1)*", format!("getelementptr i8, {bytes}, i32 %at{id}"));
            self.cast("bitcast", &place, &pointer)
        });
        let block = self.value(ty, format!("load volatile {ty}, {from}, align 16"));
        self.line(format!(
            "store volatile {block}, {to}, align 16
             %next{id} = add i32 %at{id}, 128
             %more{id} = icmp ult i32 %next{id}, {MEMORY_BYTES}
             br i1 %more{id}, label %copy{id}, label %after{id}
             after{id}:"
        ));
    }
}

/// An element in a type, in the name of an intrinsic and in that of a C++ function. `bf16` travels as an `i16`.
fn spellings(element: Element) -> [&'static str; 3] {
    match element {
        I1 => ["i1", "i1", "b"],
        I8 => ["i8", "i8", "c"],
        I16 | BF16 => ["i16", "i16", "s"],
        I32 => ["i32", "i32", "i"],
        I64 => ["i64", "i64", "l"],
        F16 => ["half", "f16", "Dh"],
        F32 => ["float", "f32", "f"],
        F64 => ["double", "f64", "d"],
    }
}

fn spelled(ty: Type) -> String {
    let element = spellings(ty.element)[0];
    ty.length.map_or(element.to_owned(), |length| format!("<{length} x {element}>"))
}

fn constant(ty: Type, lanes: impl Iterator<Item = u64> + Clone) -> String {
    let lane = |bits: u64| match ty.element {
        F16 => format!("half 0xH{bits:04X}"),
        F32 | F64 => format!("{} 0x{:016X}", spellings(ty.element)[0], ty.element.float_value(bits).to_bits()),
        _ => format!("{} {bits}", spellings(ty.element)[0]),
    };
    let lanes = lanes.cycle().take(ty.lanes()).map(lane).join(", ");
    if ty.length.is_some() { format!("{} <{lanes}>", spelled(ty)) } else { lanes }
}

/// Neither compiler reads the types in the name of an intrinsic, so all are there, to keep overloads apart.
fn symbol(call: &Call) -> String {
    let types = call.operands.iter().filter_map(|operand| match *operand {
        Operand::Loaded(ty, _) | Operand::Constant(ty, _) | Operand::Sampled(ty) | Operand::Undef(ty) => Some(ty),
        Operand::Memory(_) => None,
    });
    let name = &call.name;
    if name.starts_with("llvm.") {
        let mangled = |ty: Type| {
            format!(".{}{}", ty.length.map_or(String::new(), |it| format!("v{it}")), spellings(ty.element)[1])
        };
        let is_overloaded = |ty: &Type| ty.length.is_some() || !call.results.is_empty();
        return name.clone() + &call.results.iter().copied().chain(types.filter(is_overloaded)).map(mangled).join("");
    }
    let is_unsigned = name.contains("_u_");
    let mangled = |(index, ty): (usize, Type)| {
        let element = match spellings(ty.element)[2] {
            signed if is_unsigned => &signed.replace('c', "h").replace('s', "t").replace('i', "j").replace('l', "m"),
            element => element,
        };
        match ty.length {
            Some(_) if index > 0 => "S_".to_owned(),
            Some(length) => format!("Dv{length}_{element}"),
            None => element.to_owned(),
        }
    };
    let parameters = if call.operands.is_empty() { "v".to_owned() } else { types.enumerate().map(mangled).join("") };
    format!("_Z{}{name}{parameters}", name.len())
}
