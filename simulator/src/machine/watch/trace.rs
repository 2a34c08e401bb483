//! The values that an instruction reads and writes, as text.

use genx_isa::{DataType, Elements, File, Place};
use genx_visa::Type;

use crate::core::lanes::Mask;
use crate::core::watch::number;
use crate::core::watch::undefined::Shadow;
use crate::machine::registers::flag_window;
use crate::machine::thread::Thread;
use crate::machine::translate::type_of;

/// One instruction: what it has read, and where to find what it writes.
pub(super) struct Trace {
    lines: Vec<String>,
    results: Vec<Operand>,
}

struct Operand {
    name: String,
    lanes: Lanes,
}

enum Lanes {
    /// Each has its place among the registers, unless it is off. Those without a type are shown as hexadecimal dwords.
    Elements(Option<Type>, Vec<Option<usize>>),
    /// So many bits of the flags, from that one on.
    Flag(usize, u32),
}

impl Trace {
    pub fn before(thread: &Thread<'_>, shadow: Option<&Shadow>) -> Self {
        let (instruction, isa, mask) = (&thread.decoded().instruction, thread.code.isa, thread.written(thread.lanes()));
        let flag = || Operand {
            name: instruction.flag.to_string(),
            lanes: Lanes::Flag(instruction.first_flag_bit() as usize, instruction.lanes.into()),
        };
        let mut read = Vec::from_iter(instruction.predicate.map(|_| flag()));
        let mut results = vec![];
        if let Some(blocks) = isa.blocks(instruction, &thread.address_state(mask)) {
            let types = instruction.types().map(Some).chain(std::iter::repeat(None));
            let mut blocks = blocks.into_iter().zip(types).map(|((place, bytes), ty)| block(thread, place, bytes, ty));
            results.extend(blocks.next().flatten());
            read.extend(blocks.flatten());
        } else {
            read.extend(instruction.register_sources().filter_map(|source| region(thread, source.into(), mask)));
            let accumulator = instruction.destination.filter(|_| isa.writes_accumulator(instruction));
            let written = instruction
                .destination
                .map(Elements::from)
                .into_iter()
                .chain(accumulator.map(|it| isa.implicit_accumulator(it)));
            results.extend(written.filter_map(|elements| region(thread, elements, mask)));
            results.extend(instruction.sets_flag().then(flag));
        }
        Self { lines: read.iter().map(|operand| operand.line("=", thread, shadow)).collect(), results }
    }

    pub fn finish(mut self, thread: &Thread<'_>, shadow: Option<&Shadow>, has_run: bool) -> Vec<String> {
        self.lines.extend(self.results.iter().filter(|_| has_run).map(|operand| operand.line("<-", thread, shadow)));
        self.lines
    }
}

fn name(place: Place, ty: DataType) -> String {
    match place {
        Place::Direct { file, register, byte: 0 } => format!("{file}{register}"),
        Place::Direct { file, register, byte } => format!("{file}{register}.{}", u32::from(byte) / ty.bytes()),
        Place::Indirect { word, .. } => format!("r[a0.{word}]"),
    }
}

fn region(thread: &Thread<'_>, elements: Elements, mask: Mask) -> Option<Operand> {
    let (lanes, bytes) = (usize::from(thread.decoded().instruction.lanes), elements.ty.bytes() as usize);
    let place = |lane: usize| match elements.place {
        Place::Indirect { .. } => thread.indirect_places(elements, Mask(1 << lane)).ok().map(|places| places[lane]),
        place => {
            let distance = elements.index(lane as u32) as usize * bytes;
            thread.code.locate(place, distance + bytes).ok().map(|start| start + distance)
        }
    };
    let is_scalar = elements.region == genx_isa::Region::SCALAR && mask.0 != 0;
    let places = if is_scalar {
        vec![place(0)]
    } else {
        (0..lanes).map(|lane| place(lane).filter(|_| mask.has(lane))).collect()
    };
    let lanes = Lanes::Elements(Some(type_of(elements.ty)), places);
    (elements.file() != File::Null).then(|| Operand { name: name(elements.place, elements.ty), lanes })
}

/// Floats are unpacked, and all else stays in dwords.
fn block(thread: &Thread<'_>, place: Place, bytes: u32, ty: Option<DataType>) -> Option<Operand> {
    let start = thread.code.locate(place, bytes as usize).ok().filter(|_| bytes > 0)?;
    let shown = ty.map(type_of).filter(|ty| ty.is_float());
    let places = (start..start + bytes as usize).step_by(shown.map_or(4, Type::bytes) as usize).map(Some);
    Some(Operand { name: name(place, ty.unwrap_or(DataType::UD)), lanes: Lanes::Elements(shown, places.collect()) })
}

impl Operand {
    fn line(&self, sign: &str, thread: &Thread<'_>, shadow: Option<&Shadow>) -> String {
        let undefined = |at, bytes| shadow.map_or(0, |shadow| shadow.undefined_bits(at, bytes));
        let lanes = match self.lanes {
            Lanes::Elements(ty, ref places) => {
                let bytes = ty.map_or(4, Type::bytes);
                let text = |place: &Option<usize>| {
                    place.map_or(".".to_owned(), |at| number(thread.get(at, bytes), undefined(at, bytes), bytes, ty))
                };
                places.iter().map(text).collect::<Vec<_>>().join(" ")
            }
            Lanes::Flag(bit, count) => {
                let (at, shift) = flag_window(bit);
                let digit = |bit: u32| {
                    if undefined(at, 8) >> bit & 1 == 1 {
                        '?'
                    } else {
                        ['0', '1'][(thread.get(at, 8) >> bit & 1) as usize]
                    }
                };
                (shift..shift + count).map(digit).collect()
            }
        };
        format!("{} {sign} {lanes}", self.name)
    }
}
