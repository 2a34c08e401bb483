//! Where the parts of a compacted instruction are, and which bits of the full one they stand for.

use genx_device::Generation;

use super::tables::*;
use crate::{
    Format, Isa, Opcode,
    encoding::bits::{Field, field},
};

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub compacted: Field,
    pub full: Field,
    /// If it is empty, the bits are copied.
    pub table: &'static [u64],
}

pub(super) struct Form {
    pub parts: &'static [Part],
    /// The parts whose bits an immediate takes.
    pub second_source: &'static [Part],
}

const fn copy(compacted: Field, full: Field) -> Part {
    Part { compacted, full, table: &[] }
}

const fn index(compacted: Field, full: Field, table: &'static [u64]) -> Part {
    Part { compacted, full, table }
}

const TYPES: Field = field!(35..44, 46..51, 66, 88..92, 98);
const TERNARY_SOURCES: Field = field!(35, 43..48, 64..67, 83..88, 91, 96..99, 112..115);
const TERNARY_SUBREGISTERS: Field = field!(51..56, 67..72, 99..104, 115..120);
const SECOND_REGISTER: Part = copy(field!(56..64), field!(104..112));
const THIRD_REGISTER: Part = copy(field!(48..56), field!(120..128));

// The opcode, the breakpoint, the scoreboard, and the registers of the destination and of the first source.
const NARROW_COMMON: Part = copy(field!(0..24, 40..48), field!(0..7, 30, 8..16, 56..64, 72..80));
const WIDE_COMMON: Part = copy(field!(0..18, 32..48), field!(0..7, 30, 8..18, 56..64, 72..80));

const fn narrow_binary(first_source: &'static [u64]) -> [Part; 5] {
    [
        NARROW_COMMON,
        index(field!(24..29), field!(16..29, 31..35, 92..96), LP_CONTROL),
        index(field!(30..35), TYPES, LP_TYPES),
        index(field!(35..40), field!(51..56, 67..72, 99..104), LP_SUBREGISTERS),
        index(field!(48..52), field!(44..46, 64..66, 80..88), first_source),
    ]
}

const fn narrow_second(table: &'static [u64]) -> [Part; 2] {
    [SECOND_REGISTER, index(field!(52..56), field!(96..98, 112..122), table)]
}

const fn narrow_ternary(control: Field, [controls, sources]: [&'static [u64]; 2]) -> [Part; 6] {
    [
        NARROW_COMMON,
        SECOND_REGISTER,
        THIRD_REGISTER,
        index(field!(24..29), control, controls),
        index(field!(30..35), TERNARY_SOURCES, sources),
        index(field!(35..40), TERNARY_SUBREGISTERS, LP_TERNARY_SUBREGISTERS),
    ]
}

const fn wide_binary([control, types, subregisters, first_source]: [&'static [u64]; 4]) -> [Part; 5] {
    [
        WIDE_COMMON,
        index(field!(18..23), field!(18..29, 31..33, 34, 92..96), control),
        index(field!(26..29, 30..32), TYPES, types),
        index(field!(48..52), field!(33, 51..56, 67..72, 87), subregisters),
        index(field!(23..26), field!(44..46, 64..66, 80..87), first_source),
    ]
}

const fn wide_second(table: &'static [u64]) -> [Part; 2] {
    [SECOND_REGISTER, index(field!(52..56), field!(96..98, 99..104, 112..119, 120..122), table)]
}

const fn wide_ternary([control, sources, subregisters]: [&'static [u64]; 3]) -> [Part; 6] {
    [
        WIDE_COMMON,
        SECOND_REGISTER,
        THIRD_REGISTER,
        index(field!(18..22), field!(18..29, 31..33, 34, 36..43, 48..51, 80..83, 88..91, 92..96), control),
        index(field!(22..26), TERNARY_SOURCES, sources),
        index(field!(26..29, 30..32), TERNARY_SUBREGISTERS, subregisters),
    ]
}

/// The forms of one generation.
struct Forms {
    binary: [Part; 5],
    second_source: [Part; 2],
    ternary: [Part; 6],
    systolic: [Part; 6],
}

const LP_TERNARY: [Part; 6] = narrow_ternary(
    field!(16..29, 31..35, 36..43, 48, 50, 80..83, 88..91, 92..96),
    [LP_TERNARY_CONTROL, LP_TERNARY_SOURCES],
);
const HPG_TERNARY: [Part; 6] = narrow_ternary(
    field!(16..29, 31..35, 36..43, 48..51, 80..83, 88..91, 92..96),
    [HPG_TERNARY_CONTROL, HPG_TERNARY_SOURCES],
);

static LP: Forms = Forms {
    binary: narrow_binary(LP_FIRST_SOURCE),
    second_source: narrow_second(LP_SECOND_SOURCE),
    ternary: LP_TERNARY,
    systolic: LP_TERNARY,
};

static HPG: Forms = Forms {
    binary: narrow_binary(HPG_FIRST_SOURCE),
    second_source: narrow_second(HPG_SECOND_SOURCE),
    ternary: HPG_TERNARY,
    systolic: HPG_TERNARY,
};

static HPC: Forms = Forms {
    binary: wide_binary([HPC_CONTROL, HPC_TYPES, HPC_SUBREGISTERS, HPC_FIRST_SOURCE]),
    second_source: wide_second(HPC_SECOND_SOURCE),
    ternary: wide_ternary([HPC_TERNARY_CONTROL, HPC_TERNARY_SOURCES, HPC_TERNARY_SUBREGISTERS]),
    systolic: wide_ternary([HPC_SYSTOLIC_CONTROL, HPC_SYSTOLIC_SOURCES, HPC_TERNARY_SUBREGISTERS]),
};

static XE2: Forms = Forms {
    binary: wide_binary([XE2_CONTROL, XE2_TYPES, XE2_SUBREGISTERS, XE2_FIRST_SOURCE]),
    second_source: wide_second(XE2_SECOND_SOURCE),
    ternary: wide_ternary([XE2_TERNARY_CONTROL, XE2_TERNARY_SOURCES, XE2_TERNARY_SUBREGISTERS]),
    systolic: wide_ternary([HPC_SYSTOLIC_CONTROL, HPC_SYSTOLIC_SOURCES, XE2_TERNARY_SUBREGISTERS]),
};

impl Form {
    pub fn of(isa: Isa, opcode: Opcode) -> Option<Self> {
        let forms = match isa.generation {
            Generation::Gen9 | Generation::XeLp => &LP,
            Generation::XeHpg | Generation::XeLpg => &HPG,
            Generation::XeHpc => &HPC,
            Generation::Xe2 | Generation::Xe3 => &XE2,
        };
        match opcode.format() {
            Format::Bare | Format::Math | Format::Branch | Format::Send => None,
            Format::Ternary if opcode == Opcode::Madm && isa.generation < Generation::XeHpc => None,
            Format::Ternary => Some(Self { parts: &forms.ternary, second_source: &[] }),
            Format::Systolic => Some(Self { parts: &forms.systolic, second_source: &[] }),
            Format::Sync | Format::Unary | Format::Binary => {
                Some(Self { parts: &forms.binary, second_source: &forms.second_source })
            }
        }
    }
}
