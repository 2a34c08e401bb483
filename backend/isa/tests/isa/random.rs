//! Random instructions that Intel's assembler takes.

use fastrand::Rng;
use genx_isa::*;

/// Random bits that decode, with branches that stay inside the code. About a third are compacted.
pub fn program(isa: Isa, rng: &mut Rng, count: usize) -> Vec<Instruction> {
    let mut offsets = vec![0];
    let mut instructions = Vec::new();
    while instructions.len() < count {
        // Choosing the opcode first gives each its share, however few of its bit patterns decode.
        let start = rng.u128(..0x80) | u128::from(rng.u8(..3) == 0) << 29;
        let mut attempts = (0..2000).map(|_| (rng.u128(..) & (rng.u128(..) | rng.u128(..))) & !0x2000_007f | start);
        let found = attempts.find_map(|bits| {
            let instruction = isa.decode(&bits.to_le_bytes()).ok().map(without_ignored_fields)?;
            (is_legal(&instruction) && isa.encode(&instruction).is_ok()).then_some(instruction)
        });
        let Some(mut instruction) = found else { continue };
        let offset = *offsets.last().unwrap();
        if let Detail::Branch(Branch { jip, uip, .. }) = &mut instruction.detail {
            let origin = if instruction.opcode == Opcode::Calla { 0 } else { offset };
            jip.iter_mut().chain(uip).for_each(|target| *target = rng.choice(&offsets).unwrap() - origin);
        }
        offsets.push(offset + instruction.bytes() as i32);
        instructions.push(instruction);
    }
    instructions
}

/// Clears what the assembly can't say.
fn without_ignored_fields(mut instruction: Instruction) -> Instruction {
    use Opcode::*;
    let opcode = instruction.opcode;
    if matches!(opcode, Sync | Jmpi) {
        (instruction.lanes, instruction.mask_offset) = (1, 0);
    }
    instruction.no_mask |= opcode == Jmpi;
    instruction.saturate &= matches!(opcode, Mov | Sel | Csel | Add | Add3 | Avg | Mul | Mad | Dp4a | Math | Rnde);
    instruction.options.atomic &= opcode.format() != Format::Send;
    if matches!(opcode, Sync | Else | Endif | Join | Csel | Srnd | Dpas | Dpasw) {
        instruction.predicate = None;
    }
    if matches!(opcode, Bfe | Bfi1 | Bfi2 | Bfrev | Cbit | Fbh | Fbl | Movi | Srnd | Mach | Macl | Madm) {
        instruction.condition = None;
    }
    if instruction.predicate.is_none() && instruction.condition.is_none() {
        instruction.flag = Flag::default();
    }
    if let Some(destination) = &mut instruction.destination {
        align(&mut destination.place, if opcode.format() == Format::Ternary { 8 } else { destination.ty.bytes() });
    }
    for source in instruction.sources.iter_mut().flatten() {
        if let Source::Register(source) = source {
            align(&mut source.place, source.ty.bytes());
            source.absolute &= !opcode.is_logic() && opcode != Lzd;
            source.negate &= opcode != Lzd;
        }
    }
    if let Detail::Send(message) = &mut instruction.detail {
        message.second_length =
            message.second_length.map(|length| if message.sources[1].is_null() { 0 } else { length });
    }
    if opcode == Madm {
        // Its regions are fixed.
        let regions = [Region::ternary(4, 1), Region::ternary(4, 1), Region::strided(1)];
        instruction.destination.iter_mut().for_each(|destination| destination.stride = 1);
        for (source, region) in instruction.sources.iter_mut().flatten().zip(regions) {
            if let Source::Register(source) = source {
                source.region = region;
            }
        }
    }
    instruction
}

fn align(place: &mut Place, bytes: u32) {
    if let Place::Direct { byte, .. } = place {
        *byte -= *byte % bytes as u8;
    }
}

fn is_legal(instruction: &Instruction) -> bool {
    use DataType::*;
    let mut places: Vec<_> = instruction.sources().filter_map(Source::place).collect();
    places.extend(instruction.destination.map(|destination| destination.place));
    if let Detail::Send(message) = instruction.detail {
        places.extend([message.destination, message.sources[0], message.sources[1]]);
    }
    let has_immediate = instruction.sources().any(|source| source.place().is_none());
    let is_plain =
        !has_immediate && places.iter().all(|place| matches!(place, Place::Direct { file: File::General, .. }));
    let takes = |types: &[DataType]| instruction.types().all(|ty| types.contains(&ty));
    let has_legal_operands = match instruction.opcode {
        Opcode::Mov => true,
        Opcode::Dpas | Opcode::Dpasw => {
            matches!(instruction.detail, Detail::Systolic { depth: 2.., .. })
                && instruction.types().take(2).all(|ty| [D, UD, F, HF, BF].contains(&ty))
        }
        Opcode::Send | Opcode::Sendc => {
            instruction.swsb.token.is_some_and(|token| token.role == TokenRole::Set)
                && places.iter().all(|place| matches!(place, Place::Direct { register: ..224, .. }))
        }
        Opcode::Sync => {
            places.is_empty() && (!has_immediate || instruction.detail == Detail::Sync(SyncFunction::AllRead))
        }
        Opcode::Jmpi | Opcode::Call | Opcode::Calla | Opcode::Ret => true,
        Opcode::Math | Opcode::Madm => is_plain && takes(&[HF, F, DF, D, UD]),
        Opcode::Srnd => instruction.types().eq([HF, F, F]) || instruction.types().eq([Bf8, HF, HF]),
        Opcode::Macl => takes(&[D, UD]),
        opcode if opcode.format() == Format::Branch => places.is_empty(),
        _ => !instruction.types().any(|ty| matches!(ty, BF | Bf8 | Hf8 | Tf32)),
    };
    has_legal_operands && places.into_iter().all(|place| exists(place, instruction.opcode.format()))
}

fn exists(place: Place, format: Format) -> bool {
    let Place::Direct { file, register, byte } = place else { return true };
    match file {
        File::General => true,
        _ if format == Format::Send => place == Place::NULL,
        _ if matches!(format, Format::Branch | Format::Systolic) => false,
        File::Accumulator => register < 8,
        File::Flag => register < 2 && byte < 4,
        File::Address | File::State | File::Control | File::Timestamp => register == 0 && byte < 12,
        File::Null | File::ChannelEnable | File::Message => register == 0 && byte == 0,
        _ => false,
    }
}
