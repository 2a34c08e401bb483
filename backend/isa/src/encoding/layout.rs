//! Where the fields of a 16-byte instruction are.

use genx_device::Generation;

use super::bits::{Field, field};
use crate::{Isa, SharedFunction};

pub(super) const OPCODE: Field = field!(0..7);
pub(super) const INVERT_PREDICATE: Field = field!(28);
pub(super) const COMPACTED: Field = field!(29);
pub(super) const BREAKPOINT: Field = field!(30);
pub(super) const NO_MASK: Field = field!(31);
pub(super) const ATOMIC: Field = field!(32);
pub(super) const SATURATE: Field = field!(34);
/// The condition, or the function of `math`, `sync` or `send`.
pub(super) const FUNCTION: Field = field!(92..96);
pub(super) const IMMEDIATE_32: Field = field!(96..128);
pub(super) const IMMEDIATE_64: Field = field!(96..128, 64..96);
pub(super) const TRUTH_TABLE: Field = field!(84..88, 92..96);

pub(super) mod branch {
    use super::*;

    pub const CONTROL: Field = field!(33);
    pub const JIP: Field = field!(96..128);
    pub const UIP: Field = field!(64..96);
}

pub(super) mod systolic {
    use super::*;

    pub const DEPTH: Field = field!(48..50);
    pub const LAST_ROW: Field = field!(43..46);
    /// The types of `b` and `a`, with two more bits for those that are narrower than a byte.
    pub const PRECISIONS: [Field; 2] = [field!(88..91, 39, 86..88), field!(80..83, 39, 84..86)];
}

pub(super) mod send {
    use super::*;

    pub const ENDS_THREAD: Field = field!(34);
    pub const DESCRIPTOR_IN_ADDRESS: Field = field!(48);
    pub const DESCRIPTOR: Field = field!(81..92, 113..122, 51..56, 67..72, 122..124);
    pub const EXTENDED_IN_ADDRESS: Field = field!(49);
    pub const EXTENDED: Field = field!(35..48, 64..66, 96..98, 124..128).shifted(11);
    /// These two take bits from [`EXTENDED`].
    pub const SURFACE_OFFSET: Field = field!(39);
    pub const EXTENDED_DWORD: Field = field!(40..43);
    pub const SECOND_LENGTH: Field = field!(99..104);
    /// Where in `s0` the numbers of a gathered source's registers start.
    pub const GATHER_BYTE: Field = field!(99..104).shifted(1);

    /// Whether an extended descriptor in `a0` is the offset of a surface state, with no option that says so.
    pub fn implies_surface_offset(generation: Generation, function: SharedFunction) -> bool {
        generation >= Generation::Xe2 && function == SharedFunction::Untyped
    }

    /// The bits of [`EXTENDED`] that still count if the extended descriptor is in `a0`.
    pub fn offset_bits(generation: Generation, function: SharedFunction) -> u128 {
        match generation {
            _ if implies_surface_offset(generation, function) => !EXTENDED_DWORD.mask(),
            Generation::Xe2 | Generation::Xe3 => !EXTENDED_DWORD.mask() & !SURFACE_OFFSET.mask(),
            _ => 0,
        }
    }
}

/// The fields that differ between generations.
pub(super) struct Layout {
    pub swsb: Field,
    pub lanes: Field,
    pub mask_offset: Field,
    /// Counts halves of registers.
    pub flag: Field,
    pub predicate: Field,
    pub writes_accumulator: Field,
    pub serialize: Field,
    pub destination: OperandFields,
    pub sources: [OperandFields; 2],
    pub ternary_destination: OperandFields,
    pub ternary_sources: [OperandFields; 3],
}

#[derive(Clone, Copy)]
pub(super) struct OperandFields {
    pub ty: Field,
    pub is_immediate: Field,
    /// With two sources, see [`IMMEDIATE_32`] instead.
    pub immediate: Field,
    pub is_general: Field,
    pub register: Field,
    pub byte: Field,
    /// Takes the place of `byte` in a math macro.
    pub mme: Field,
    pub is_indirect: Field,
    pub address_word: Field,
    pub address_offset: Field,
    pub vertical_stride: Field,
    pub width: Field,
    pub stride: Field,
    pub absolute: Field,
    pub negate: Field,
}

const NO_OPERAND: OperandFields = OperandFields {
    ty: Field::ABSENT,
    is_immediate: Field::ABSENT,
    immediate: Field::ABSENT,
    is_general: Field::ABSENT,
    register: Field::ABSENT,
    byte: Field::ABSENT,
    mme: Field::ABSENT,
    is_indirect: Field::ABSENT,
    address_word: Field::ABSENT,
    address_offset: Field::ABSENT,
    vertical_stride: Field::ABSENT,
    width: Field::ABSENT,
    stride: Field::ABSENT,
    absolute: Field::ABSENT,
    negate: Field::ABSENT,
};

// The four places where an instruction can name a register.
const SLOTS: [OperandFields; 4] = [
    OperandFields {
        stride: field!(48..50),
        is_general: field!(50),
        byte: field!(51..56),
        mme: field!(51..55),
        register: field!(56..64),
        ..NO_OPERAND
    },
    OperandFields {
        stride: field!(64..66),
        is_general: field!(66),
        byte: field!(67..72),
        mme: field!(67..71),
        register: field!(72..80),
        is_immediate: field!(46),
        absolute: field!(44),
        negate: field!(45),
        ..NO_OPERAND
    },
    OperandFields {
        stride: field!(96..98),
        is_general: field!(98),
        byte: field!(99..104),
        mme: field!(99..103),
        register: field!(104..112),
        ..NO_OPERAND
    },
    OperandFields {
        stride: field!(112..114),
        is_general: field!(114),
        byte: field!(115..120),
        mme: field!(115..119),
        register: field!(120..128),
        ..NO_OPERAND
    },
];

/// With registers of 32 bytes.
const NARROW: Layout = Layout {
    swsb: field!(8..16),
    lanes: field!(16..19),
    mask_offset: field!(19..22).shifted(2),
    flag: field!(22..24),
    predicate: field!(24..28),
    writes_accumulator: field!(33),
    serialize: field!(33),
    destination: OperandFields {
        ty: field!(36..40),
        is_indirect: field!(35),
        address_offset: field!(50..60),
        address_word: field!(60..64),
        ..SLOTS[0]
    },
    sources: [
        OperandFields {
            ty: field!(40..44),
            is_indirect: field!(80),
            address_offset: field!(66..76),
            address_word: field!(76..80),
            width: field!(81..84),
            vertical_stride: field!(84..88),
            ..SLOTS[1]
        },
        OperandFields {
            ty: field!(88..92),
            is_immediate: field!(47),
            is_indirect: field!(112),
            address_offset: field!(98..108),
            address_word: field!(108..112),
            width: field!(113..116),
            vertical_stride: field!(116..120),
            absolute: field!(120),
            negate: field!(121),
            ..SLOTS[2]
        },
    ],
    // Bit 39 says for all four whether they are floats.
    ternary_destination: OperandFields { ty: field!(36..39, 39), stride: field!(48), ..SLOTS[0] },
    ternary_sources: [
        OperandFields {
            ty: field!(40..43, 39),
            immediate: field!(64..80),
            vertical_stride: field!(35, 43),
            ..SLOTS[1]
        },
        OperandFields {
            ty: field!(88..91, 39),
            vertical_stride: field!(83, 91),
            absolute: field!(86),
            negate: field!(87),
            ..SLOTS[2]
        },
        OperandFields {
            ty: field!(80..83, 39),
            is_immediate: field!(47),
            immediate: field!(112..128),
            absolute: field!(84),
            negate: field!(85),
            ..SLOTS[3]
        },
    ],
};

/// With registers of 64 bytes, offsets take one more bit from another field, or count words.
const WIDE: Layout = Layout {
    swsb: field!(8..18),
    lanes: field!(18..21),
    flag: field!(21..24),
    mask_offset: field!(24..26).shifted(3),
    predicate: field!(26..28),
    writes_accumulator: Field::ABSENT,
    serialize: Field::ABSENT,
    destination: OperandFields { byte: field!(33, 51..56), address_offset: field!(33, 50..60), ..NARROW.destination },
    sources: [
        OperandFields {
            byte: field!(87, 67..72),
            address_offset: field!(87, 66..76),
            vertical_stride: field!(84..87),
            ..NARROW.sources[0]
        },
        OperandFields {
            address_offset: field!(98..108).shifted(1),
            vertical_stride: field!(116..119),
            ..in_words(NARROW.sources[1])
        },
    ],
    ternary_destination: in_words(NARROW.ternary_destination),
    ternary_sources: [
        in_words(NARROW.ternary_sources[0]),
        in_words(NARROW.ternary_sources[1]),
        in_words(NARROW.ternary_sources[2]),
    ],
};

const fn in_words(fields: OperandFields) -> OperandFields {
    OperandFields { byte: fields.byte.shifted(1), ..fields }
}

impl OperandFields {
    /// For a send, whose operands are whole registers.
    pub fn whole_register(&self) -> Self {
        Self { is_general: self.is_general, register: self.register, ..NO_OPERAND }
    }

    /// For `sync` and the branches, whose operands have no region.
    pub fn direct(&self) -> Self {
        Self { byte: self.byte, ..self.whole_register() }
    }
}

impl Isa {
    pub(super) fn layout(self) -> &'static Layout {
        if self.generation >= Generation::XeHpc { &WIDE } else { &NARROW }
    }
}
