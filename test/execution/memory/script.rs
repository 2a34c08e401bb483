//! A kernel made of accesses to one arena, built together with what its memory and results must be.

use super::{kernel, share, turn, ty};
use crate::harness::*;

pub const ELEMENTS: [&str; 9] = ["i1", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64"];

/// Where the lanes that are masked off point: far outside, and misaligned.
const ASTRAY: i64 = -0x7001;

pub fn size(element: &str) -> usize {
    element.trim_start_matches(char::is_alphabetic).parse::<usize>().unwrap().div_ceil(8)
}

#[derive(Clone, Copy)]
pub enum Arena {
    Global,
    Slm,
    Private,
    /// Global memory under this `#genx.owned`.
    Owned(&'static str),
}

#[derive(Clone)]
pub struct Access {
    element: &'static str,
    lanes: usize,
    /// One offset for consecutive elements, or one per lane.
    offsets: Vec<i64>,
    mask: Option<Vec<bool>>,
    has_constant_offsets: bool,
    has_constant_mask: bool,
    is_volatile: bool,
}

pub fn run_of(element: &'static str, lanes: usize, offset: usize) -> Access {
    Access { lanes, ..lanes_at(element, [offset]) }
}

pub fn lanes_at(element: &'static str, offsets: impl IntoIterator<Item = usize>) -> Access {
    let offsets: Vec<_> = offsets.into_iter().map(|offset| offset as i64).collect();
    let lanes = offsets.len();
    Access {
        element,
        lanes,
        offsets,
        mask: None,
        has_constant_offsets: false,
        has_constant_mask: false,
        is_volatile: false,
    }
}

impl Access {
    pub fn masked(mut self, is_enabled: impl Fn(usize) -> bool) -> Self {
        let mask: Vec<_> = (0..self.lanes).map(is_enabled).collect();
        if self.offsets.len() == self.lanes && !self.has_constant_offsets {
            self.offsets.iter_mut().zip(&mask).filter(|(_, on)| !**on).for_each(|(offset, _)| *offset = ASTRAY);
        }
        Self { mask: Some(mask), ..self }
    }

    pub fn constant_mask(self, is_enabled: impl Fn(usize) -> bool) -> Self {
        Self { has_constant_mask: true, ..self.masked(is_enabled) }
    }

    /// Otherwise the offsets are read at run time.
    pub fn constant(self) -> Self {
        Self { has_constant_offsets: true, ..self }
    }

    pub fn volatile(self) -> Self {
        Self { is_volatile: true, ..self }
    }

    /// Each enabled lane, and its offset.
    fn enabled(&self) -> impl Iterator<Item = (usize, usize)> {
        let offset = |lane: usize| match self.offsets[..] {
            [start] => start as usize + lane * size(self.element),
            _ => self.offsets[lane] as usize,
        };
        (0..self.lanes)
            .filter(|&lane| self.mask.as_ref().is_none_or(|mask| mask[lane]))
            .map(move |lane| (lane, offset(lane)))
    }

    fn align(&self) -> i64 {
        1 << self
            .offsets
            .iter()
            .filter(|&&offset| offset != ASTRAY)
            .fold(64, |all, offset| all | offset)
            .trailing_zeros()
    }
}

/// An operand's name and type.
type Operand = (String, String);

pub struct Script {
    arena: Arena,
    initial: Vec<u8>,
    memory: Vec<u8>,
    inputs: Vec<u8>,
    outputs: Vec<u8>,
    lines: Vec<String>,
    random: fastrand::Rng,
}

impl Script {
    pub fn new(arena: Arena, bytes: usize) -> Self {
        let (inputs, outputs, random) = (vec![0], vec![0], fastrand::Rng::with_seed(1));
        let mut script = Self { arena, initial: vec![], memory: vec![], inputs, outputs, lines: vec![], random };
        let contents = script.noise(bytes);
        script.filled(contents)
    }

    pub fn filled(self, contents: Vec<u8>) -> Self {
        Self { memory: contents.clone(), initial: contents, ..self }
    }

    pub fn load(&mut self, access: &Access) {
        let (size, kept) = (size(access.element), if access.element == "i1" { 1 } else { 0xff });
        let mut loaded = self.noise(access.lanes * size);
        let mut operands = self.address_and_mask(access);
        operands.extend(access.mask.is_some().then(|| self.input(access.element, &loaded)));
        for (lane, offset) in access.enabled() {
            loaded[lane * size..][..size].copy_from_slice(&self.memory[offset..][..size]);
        }
        let op = if access.offsets.len() == 1 { "load" } else { "gather" };
        let result = self.op(
            &format!("{op} {}", self.attribute(access)),
            &["", "if", "else"],
            &operands,
            ty(access.element, access.lanes),
        );
        self.output(result, loaded.into_iter().map(|byte| byte & kept));
    }

    pub fn store(&mut self, access: &Access) {
        let (size, kept) = (size(access.element), if access.element == "i1" { 1 } else { 0xff });
        let value: Vec<_> = self.noise(access.lanes * size).into_iter().map(|byte| byte & kept).collect();
        let mut operands = self.address_and_mask(access);
        operands.insert(1, self.input(access.element, &value));
        for (lane, offset) in access.enabled() {
            self.memory[offset..][..size].copy_from_slice(&value[lane * size..][..size]);
        }
        let op = if access.offsets.len() == 1 { "store" } else { "scatter" };
        self.op(&format!("{op} {}", self.attribute(access)), &["", ",", "if"], &operands, "()".to_owned());
    }

    pub fn load_and_store(&mut self, access: &Access) {
        self.load(access);
        self.store(access);
    }

    /// `apply` gives the new element from the old one and a lane of each input. The offsets must differ.
    pub fn atomic(&mut self, update: &str, access: &Access, inputs: &[Vec<u64>], apply: impl Fn(u64, &[u64]) -> u64) {
        let (size, shape) = (size(access.element), ty(access.element, access.lanes));
        let mut operands = self.address_and_mask(access);
        let mask = operands.split_off(1);
        operands.extend(inputs.iter().map(|input| self.input(access.element, &bytes_of(input.iter().copied(), size))));
        operands.extend(mask.clone());
        let keywords = [&["", ",", ","][..=inputs.len()], &["if"]].concat();
        let mut result = self.op(&format!("atomic {update} {}", self.space()), &keywords, &operands, shape.clone());
        if let [mask] = &mask[..] {
            let zeros = self.input(access.element, &vec![0; access.lanes * size]);
            result = self.define(format!("genx.select {}, {}, {} : {shape}", mask.0, result.0, zeros.0), shape);
        }
        let mut olds = vec![0; access.lanes];
        for (lane, offset) in access.enabled() {
            let cell = &mut self.memory[offset..][..size];
            olds[lane] = lane_of(cell);
            let operands: Vec<_> = inputs.iter().map(|input| input[lane]).collect();
            cell.copy_from_slice(&bytes_of([apply(olds[lane], &operands)], size));
        }
        self.output(result, bytes_of(olds, size));
    }

    pub fn source(&self) -> String {
        let (bytes, space, address) = (self.memory.len(), self.space(), self.address_type());
        let all = ty("i8", bytes);
        let copy = |name: &str, (from, from_space, from_type), (to, to_space, to_type)| {
            format!(
                "{name} = genx.load <{from_space}, align 64> {from} : ({from_type}) -> {all}
                 genx.store <{to_space}, align 64> {to}, {name} : ({to_type}, {all}) -> ()"
            )
        };
        let (buffer, arena) = (("%memory", "global", "i64"), ("%arena", space, address));
        let (fill, drain) = (copy("%before", buffer, arena), copy("%after", arena, buffer));
        let (start, end) = match self.arena {
            Arena::Global => ("%zero = genx.constant 0 : i64\n%arena = genx.add %memory, %zero : i64".to_owned(), ""),
            Arena::Owned(owned) => (format!("%arena = genx.own %memory <{owned}>"), ""),
            Arena::Slm => (format!("%arena = genx.slm \"arena\" {bytes} align 64\n{fill}"), &*drain),
            Arena::Private => (format!("%arena = genx.alloca {bytes} align 64\n{fill}"), &*drain),
        };
        kernel(&["%memory", "%in", "%out"], &format!("{start}\n{}\n{end}", self.lines.join("\n")))
    }

    /// Runs the kernel, and compares every result and every byte of the arena.
    #[track_caller]
    pub fn check(&self, target: Target) -> TestKernel {
        let source = self.source();
        let kernel = compile_for(&source, target);
        let results = kernel.run(&[buffer(&self.initial), buffer(&self.inputs), zeros::<u8>(self.outputs.len())]);
        for (name, index, expected) in [("results", 2, &self.outputs), ("arena", 0, &self.memory)] {
            let wrong = results.get::<u8>(index).iter().zip(expected).position(|(actual, expected)| actual != expected);
            assert_eq!(wrong, None, "a wrong byte in the {name} of:\n{source}");
        }
        kernel
    }

    fn space(&self) -> &'static str {
        match self.arena {
            Arena::Global | Arena::Owned(_) => "global",
            Arena::Slm => "slm",
            Arena::Private => "private",
        }
    }

    fn address_type(&self) -> &'static str {
        if matches!(self.arena, Arena::Slm) { "i32" } else { "i64" }
    }

    fn attribute(&self, access: &Access) -> String {
        format!(
            "<{}, align {}{}>",
            self.space(),
            access.align(),
            if access.is_volatile { ", volatile = true" } else { "" }
        )
    }

    fn address_and_mask(&mut self, access: &Access) -> Vec<Operand> {
        let (element, lanes) = (self.address_type(), access.offsets.len());
        let offsets = self.integers(element, &access.offsets, access.has_constant_offsets);
        let shape = offsets.1;
        let base = self.define(format!("genx.read %arena <0 [0, {lanes}, 0]> : ({element}) -> {shape}"), shape.clone());
        let address = self.define(format!("genx.add {}, {} : {shape}", base.0, offsets.0), shape);
        let bits = access.mask.as_ref().map(|mask| mask.iter().map(|&bit| bit.into()).collect::<Vec<_>>());
        [address].into_iter().chain(bits.map(|bits| self.integers("i1", &bits, access.has_constant_mask))).collect()
    }

    fn integers(&mut self, element: &str, lanes: &[i64], is_constant: bool) -> Operand {
        let shape = ty(element, lanes.len());
        match lanes {
            _ if !is_constant => self.input(element, &bytes_of(lanes.iter().map(|&lane| lane as u64), size(element))),
            [only] => self.define(format!("genx.constant {only} : {shape}"), shape),
            _ => self.define(format!("genx.constant dense<{lanes:?}> : {shape}"), shape),
        }
    }

    fn input(&mut self, element: &str, bytes: &[u8]) -> Operand {
        let offset = append_aligned(&mut self.inputs, bytes.iter().copied());
        let address = self.buffer_at("%in", offset);
        self.op("load <global, align 64>", &[""], &[address], ty(element, bytes.len() / size(element)))
    }

    fn output(&mut self, value: Operand, expected: impl IntoIterator<Item = u8>) {
        let offset = append_aligned(&mut self.outputs, expected);
        let address = self.buffer_at("%out", offset);
        self.op("store <global, align 64>", &["", ","], &[address, value], "()".to_owned());
    }

    fn buffer_at(&mut self, buffer: &str, offset: usize) -> Operand {
        let (offset, shape) = self.integers("i64", &[offset as i64], true);
        self.define(format!("genx.add {buffer}, {offset} : i64"), shape)
    }

    /// Writes each operand after its keyword.
    fn op(&mut self, head: &str, keywords: &[&str], operands: &[Operand], result: String) -> Operand {
        let names: Vec<_> =
            keywords.iter().zip(operands).map(|(keyword, (name, _))| format!("{keyword} {name}")).collect();
        let types: Vec<_> = operands.iter().map(|(_, shape)| shape.as_str()).collect();
        self.define(format!("genx.{head}{} : ({}) -> {result}", names.join(" "), types.join(", ")), result)
    }

    fn define(&mut self, op: String, shape: String) -> Operand {
        let name = format!("%{}", self.lines.len());
        self.lines.push(if shape == "()" { op } else { format!("{name} = {op}") });
        (name, shape)
    }

    fn noise(&mut self, bytes: usize) -> Vec<u8> {
        (0..bytes).map(|_| self.random.u8(..)).collect()
    }
}

fn append_aligned(buffer: &mut Vec<u8>, bytes: impl IntoIterator<Item = u8>) -> usize {
    let offset = buffer.len().next_multiple_of(64);
    buffer.resize(offset, 0);
    buffer.extend(bytes);
    offset
}

/// Every element type, whole, masked and gathered, aligned and not, in an arena of 448 bytes.
pub fn every_kind(arena: Arena, device: &Device, variant: usize) -> Script {
    let mut script = Script::new(arena, 448);
    for (number, element) in share(ELEMENTS.into_iter().cycle().skip(variant).take(9).enumerate(), device, 4) {
        let (size, pick) = (size(element), number / 4 + number + 2 * turn(device) + variant);
        let (lanes, skew) = ([1, 3, 8, 13, 2, 19, 37][pick % 7], [0, 1, 0, 2, 4][pick % 5]);
        let scattered = lanes_at(element, (0..lanes).map(|lane| lane * 7 % 41 * size + skew));
        let run = run_of(element, lanes, 8 * size + skew);
        let some = |lane| (lane + pick) % 3 != 0;
        match pick % 4 {
            0 => [run, scattered.masked(some)],
            1 => [run.masked(some), scattered],
            2 => [run.constant(), scattered.constant().masked(some)],
            _ => [run.constant().masked(some), scattered.constant()],
        }
        .iter()
        .for_each(|access| script.load_and_store(access));
    }
    script
}
