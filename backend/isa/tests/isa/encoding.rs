//! The decoder, the encoder and the disassembler against Intel's.

use fastrand::Rng;
use genx_isa::*;

use crate::{iga, isa, random};

const DEVICES: [&str; 5] = ["tgllp", "dg2", "pvc", "bmg", "ptl"];

/// `GENX_INSTRUCTIONS` asks for more than the usual number for each device.
fn random_program(isa: Isa) -> Vec<Instruction> {
    let count = std::env::var("GENX_INSTRUCTIONS").map_or(1500, |count| count.parse().unwrap());
    random::program(isa, &mut Rng::with_seed(count as u64), count)
}

fn encode(isa: Isa, program: &[Instruction]) -> Vec<u8> {
    program.iter().flat_map(|instruction| isa.encode(instruction).unwrap()).collect()
}

#[test]
fn random_instructions_have_the_text_and_the_bytes_that_intel_gives_them() {
    for isa in DEVICES.map(isa) {
        let program = random_program(isa);
        let code = encode(isa, &program);
        let intels = iga::disassemble(isa, &code);
        assert_eq!(intels.len(), program.len());
        for (((offset, decoded), original), intels) in isa.instructions(&code).zip(&program).zip(intels) {
            assert_eq!(decoded.as_ref(), Ok(original));
            assert_eq!(isa.display(original, offset).to_string(), intels, "{isa:?}");
        }
        iga::assert_same_code(isa, &code, &iga::assemble(isa, &[], &isa.disassemble(&code)));
    }
}

#[test]
fn the_same_instructions_can_be_compacted() {
    for isa in DEVICES.map(isa) {
        let with = |instruction: &Instruction, compacted| Instruction {
            options: Options { compacted, ..instruction.options },
            ..*instruction
        };
        let straight = random_program(isa).into_iter().filter(|each| each.opcode.format() != Format::Branch);
        let full: Vec<_> = straight.map(|instruction| with(&instruction, false)).collect();
        let shortest = full.iter().flat_map(|full| isa.encode(&with(full, true)).or(isa.encode(full)).unwrap());
        let intels = iga::assemble(isa, &["-Xautocompact"], &isa.disassemble(&encode(isa, &full)));
        iga::assert_same_code(isa, &shortest.collect::<Vec<_>>(), &intels);
    }
}

#[test]
fn whatever_decodes_can_be_shown_and_encoded() {
    let mut rng = Rng::with_seed(1);
    for isa in ["tgllp", "dg2", "mtl", "pvc", "bmg", "lnl", "ptl"].map(isa) {
        for bits in (0..40_000).map(|_| rng.u128(..) & (rng.u128(..) | 0x7f)) {
            let Ok(mut instruction) = isa.decode(&bits.to_le_bytes()) else { continue };
            instruction.options.compacted = false;
            let again = isa.encode(&instruction).map(|bytes| isa.decode(&bytes));
            assert_eq!(again, Ok(Ok(instruction)), "{isa:?}, {bits:#x}: {}", isa.display(&instruction, 0));
        }
    }
}

#[test]
fn errors_name_the_field() {
    let (bmg, dg2) = (isa("bmg"), isa("dg2"));
    let error = |bytes: &[u8]| bmg.decode(bytes).unwrap_err().to_string();
    assert_eq!(error(&0x7f_u128.to_le_bytes()), "this device has no opcode with the code 0x7f");
    assert_eq!(error(&[0x61; 7]), "the code ends in the middle of an instruction");

    let wide = bmg.decode(&iga::assemble(bmg, &[], "mov (8|M0) r1.9<1>:f r2.0<1;1,0>:f\n")).unwrap();
    assert_eq!(dg2.encode(&wide), Err(EncodeError::Unsupported("subregister")));
}

#[test]
fn doubles_take_a_token_where_the_math_pipe_runs_them() {
    let code = iga::assemble(isa("dg2"), &[], "add (4|M0) r1.0<1>:df r2.0<1;1,0>:df r3.0<1;1,0>:df {@1,$2.dst}\n");
    assert_eq!(isa("mtl").decode(&code).unwrap().swsb.token, Some(Token { id: 2, role: TokenRole::Set }));
}
