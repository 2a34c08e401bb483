//! Surfaces and the messages to them. Where Intel's compiler takes a kernel, its vISA must give the same results.

mod arguments;
mod atomics;
mod legacy;
mod lsc;

use std::collections::BTreeSet;

use crate::{harness::*, intel, text::*};

const BUFFER: &str = r#"i32 "VCArgumentKind"="2" "VCArgumentDesc"="buffer_t read_write""#;
const DWORDS: usize = 256;

/// Where a kernel finds its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Buffer,
    Slm,
    Stateless,
    Bindless,
}

impl Place {
    const ALL: [Self; 4] = [Self::Buffer, Self::Slm, Self::Stateless, Self::Bindless];

    fn has_bounds(self) -> bool {
        matches!(self, Self::Buffer | Self::Bindless)
    }
}

/// Intel's compiler has no public intrinsic for a bindless surface.
fn peers(place: Place, devices: &str) -> &str {
    if place == Place::Bindless { "" } else { devices }
}

/// The body of a kernel, and the intrinsics that it calls.
#[derive(Default)]
struct Code {
    body: String,
    declarations: BTreeSet<String>,
}

impl Code {
    fn line(&mut self, line: &str) {
        self.body += &format!("{line}\n");
    }

    /// Calls `llvm.{name}`. The arguments are apart by `;`, and each ends in a one-word value.
    fn call(&mut self, result: &str, ty: &str, name: &str, arguments: &str) {
        let types = [ty].into_iter().chain(arguments.split("; ").map(type_of));
        let vectors = types.filter_map(|ty| ty.strip_prefix('<')?.strip_suffix('>'));
        let mangle =
            |ty: &str| format!(".v{}", ty.replace([' ', 'x'], "").replace("float", "f32").replace("half", "f16"));
        let name = format!("{name}{}", vectors.map(mangle).collect::<String>());
        let (call, declaration) = intrinsic(ty, &name, arguments.split("; "));
        self.declarations.insert(declaration);
        let assignment = if result.is_empty() { String::new() } else { format!("{result} = ") };
        self.line(&(assignment + &call));
    }

    fn module(&self, parameters: &str) -> String {
        intel::kernel(parameters, &self.body, &self.declarations.iter().cloned().collect::<String>())
            .replace(r#""VCSLMSize"="0""#, r#""VCSLMSize"="1024""#)
    }
}

/// A kernel that works on [`data`] in some place, through `%surface`. For each lane it has an offset in `%at`, a number
/// in `%x` and a bit in `%mask`, and `%base` is to be added to every offset.
struct Case {
    code: Code,
    place: Place,
    offsets: Vec<u32>,
    out_dwords: usize,
}

/// What memory holds at first.
fn data() -> Vec<u32> {
    dwords(DWORDS)
}

fn number(lane: usize) -> u32 {
    (lane as u32 + 3).wrapping_mul(0x85eb_ca6b)
}

fn is_enabled(lane: usize) -> bool {
    number(lane) & 0x300 != 0
}

impl Case {
    /// Lanes are `step` bytes apart, in falling order. Where that is no fault, one is far beyond the end.
    fn new(place: Place, lanes: usize, step: u32) -> Self {
        let mut offsets: Vec<_> = (0..lanes as u32).rev().map(|lane| lane * step).collect();
        if place.has_bounds() && lanes > 2 {
            offsets[2] = 0x10000;
        }
        let mut case = Self { code: Code::default(), place, offsets, out_dwords: 0 };
        let (surface, base) = match place {
            Place::Buffer | Place::Bindless => ("%data", "0"),
            Place::Slm => ("254", "0"),
            Place::Stateless => ("255", "%data"),
        };
        let (ty, bits) = (format!("<{lanes} x i32>"), splat(lanes, "i32 768"));
        case.code.line(&format!(
            "%surface = add i32 {surface}, 0
             %base = add i32 {base}, 0
             %bits = and {ty} %x, {bits}
             %mask = icmp ne {ty} %bits, zeroinitializer"
        ));
        case.copy_slm("in");
        case
    }

    fn lanes(&self) -> usize {
        self.offsets.len()
    }

    /// `template`, with the number of lanes for `N`.
    fn sized(&self, template: &str) -> String {
        template.replace("<N ", &format!("<{} ", self.lanes()))
    }

    /// Calls an intrinsic, and adds what it returns, unless that is `void`, to the output.
    fn call(&mut self, ty: &str, name: &str, arguments: &str) {
        let (ty, arguments, at) = (self.sized(ty), self.sized(arguments), self.out_dwords);
        if ty == "void" {
            return self.code.call("", &ty, name, &arguments);
        }
        self.code.call(&format!("%r{at}"), &ty, name, &arguments);
        self.code.line(&format!(
            "%p{at} = getelementptr i32, i32 addrspace(1)* %out, i32 {at}
             %q{at} = bitcast i32 addrspace(1)* %p{at} to {ty} addrspace(1)*
             store {ty} %r{at}, {ty} addrspace(1)* %q{at}, align 4"
        ));
        let (lanes, element) = ty.trim_matches(['<', '>']).split_once(" x ").unwrap();
        let bits: usize = element.replace("float", "i32").replace("half", "i16")[1..].parse().unwrap();
        self.out_dwords += lanes.parse::<usize>().unwrap() * bits / 32;
    }

    /// As [`Self::call`] for `llvm.genx.{name}`, whose surface is written `SURFACE`.
    fn call_legacy(&mut self, ty: &str, name: &str, arguments: &str) {
        if self.place != Place::Bindless {
            return self.call(ty, &format!("genx.{name}"), &arguments.replace("SURFACE", "i32 %surface"));
        }
        let variable = "i32* @llvm.vc.predef.var.bss";
        self.code.declarations.insert("@llvm.vc.predef.var.bss = external global i32\n".to_owned());
        self.call("void", "genx.write.predef.surface", &format!("{variable}; i32 %surface"));
        self.call(ty, &format!("genx.{name}.predef.surface"), &arguments.replace("SURFACE", variable));
    }

    fn copy_slm(&mut self, direction: &str) {
        let ty = "<32 x i32>";
        for part in (0..DWORDS / 32).filter(|_| self.place == Place::Slm) {
            let (name, address) =
                (format!("%{direction}{part}"), format!("inttoptr (i32 {} to {ty} addrspace(3)*)", 128 * part));
            if direction == "in" {
                self.code.call(&name, ty, "genx.oword.ld", &format!("i32 0; i32 %data; i32 {}", 8 * part));
                self.code.line(&format!("store volatile {ty} {name}, {ty} addrspace(3)* {address}"));
            } else {
                self.code.line(&format!("{name} = load volatile {ty}, {ty} addrspace(3)* {address}"));
                self.code.call("", "void", "genx.oword.st", &format!("i32 %data; i32 {}; {ty} {name}", 8 * part));
            }
        }
    }

    /// Runs our code for the devices in `ours`, and Intel's for those in `intels`. `check` gets memory and output.
    fn run(mut self, ours: &str, intels: &str, check: impl Fn(Vec<u32>, Vec<u32>)) {
        self.copy_slm("back");
        let handle = if matches!(self.place, Place::Buffer | Place::Slm) { BUFFER } else { "i32" };
        let parameters = format!("{handle} %data, i32 addrspace(1)* %out, <N x i32> %at, <N x i32> %x");
        let source = self.code.module(&self.sized(&parameters));
        let numbers: Vec<_> = (0..self.lanes()).map(number).collect();
        let arguments = [buffer(&data()), zeros::<u32>(self.out_dwords), vector(&self.offsets), vector(&numbers)];
        let ours = ours.split_whitespace().map(|name| compile(&source, device(name)));
        let intels = intels.split_whitespace().map(|name| {
            eprintln!("Intel's on {name}, in {:?}", self.place);
            intel::compile(&source, device(name))
        });
        for kernel in ours.chain(intels) {
            let results = kernel.run(&arguments);
            check(results.get(0), results.get(1));
        }
    }

    #[track_caller]
    fn expect(self, ours: &str, intels: &str, memory: &Model, output: &[u32]) {
        let place = self.place;
        self.run(ours, intels, |left, out| {
            assert_eq!(out, output, "the output in {place:?}");
            assert_eq!(left, bytemuck::pod_collect_to_vec::<_, u32>(&memory.0), "the memory in {place:?}");
        });
    }
}

/// The bytes of a surface.
struct Model(Vec<u8>);

impl Model {
    fn new() -> Self {
        Self(bytemuck::pod_collect_to_vec(&data()))
    }

    fn read(&self, offset: u32, bytes: usize) -> u32 {
        lane_of(self.0.get(offset as usize..offset as usize + bytes).unwrap_or_default()) as u32
    }

    fn write(&mut self, offset: u32, bytes: usize, number: u32) {
        if let Some(place) = self.0.get_mut(offset as usize..offset as usize + bytes) {
            place.copy_from_slice(&number.to_le_bytes()[..bytes]);
        }
    }

    /// The element `extra` bytes after each offset, or in a lane that is turned off its own number.
    fn gather(&self, offsets: &[u32], extra: u32, bytes: usize) -> Vec<u32> {
        let lane = |(lane, offset)| if is_enabled(lane) { self.read(offset + extra, bytes) } else { number(lane) };
        offsets.iter().copied().enumerate().map(lane).collect()
    }

    fn scatter(&mut self, offsets: &[u32], extra: u32, bytes: usize, value: impl Fn(usize) -> u32) {
        for lane in (0..offsets.len()).filter(|&lane| is_enabled(lane)) {
            self.write(offsets[lane] + extra, bytes, value(lane));
        }
    }
}

/// Defines `%x{count}`: `%x`, then `%x + 1` and so on, as that many channels.
fn channels(case: &mut Case, count: usize) -> String {
    let lanes = case.lanes();
    let list = |each: &dyn Fn(usize) -> usize| {
        (0..count * lanes).map(|index| format!("i32 {}", each(index))).collect::<Vec<_>>().join(", ")
    };
    let (ty, picks, steps) = (format!("<{} x i32>", count * lanes), list(&|at| at % lanes), list(&|at| at / lanes));
    case.code.line(&case.sized(&format!(
        "%same{count} = shufflevector <N x i32> %x, <N x i32> undef, {ty} <{picks}>
         %x{count} = add {ty} %same{count}, <{steps}>"
    )));
    ty
}

/// What a load of the `chosen` channels gives, if it merges with those of [`channels`].
fn gather_channels(memory: &Model, offsets: &[u32], chosen: &[u32]) -> Vec<u32> {
    let channel = |(index, channel): (u32, &u32)| {
        let loaded = memory.gather(offsets, 4 * channel, 4).into_iter().enumerate();
        loaded.map(move |(lane, dword)| if is_enabled(lane) { dword } else { dword.wrapping_add(index) })
    };
    (0..).zip(chosen).flat_map(channel).collect()
}

fn scatter_channels(memory: &mut Model, offsets: &[u32], chosen: &[u32]) {
    for (index, channel) in (0..).zip(chosen) {
        memory.scatter(offsets, 4 * channel, 4, |lane| number(lane).wrapping_add(index));
    }
}
