//! What messages address.

use serde::{Deserialize, Serialize};

use crate::{Scalar, VarId};

/// The memory that a message addresses. Only [`Space::Global`] has 64-bit addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    /// Global and private memory.
    Global,
    /// Shared local memory.
    Shared,
    /// Global memory by 32-bit addresses. Legacy messages call it `%scratch`.
    Stateless,
    /// In legacy messages, the buffer whose index in the binding table a surface variable holds, or the
    /// bindless one of [`VarId::BINDLESS_SURFACE`].
    Surface(VarId),
    /// In LSC messages, the buffer at this index of the binding table.
    Binding(Scalar),
    /// In LSC messages, the buffer whose bindless surface state is at this offset.
    Bindless(Scalar),
}

impl Space {
    /// The index of the binding table that stands for shared local memory.
    pub const SHARED_INDEX: u32 = genx_device::SHARED_INDEX;
    /// Those that stand for global memory by 32-bit addresses.
    pub const STATELESS_INDICES: [u32; 2] = genx_device::STATELESS_INDICES;

    /// The memory that an index of the binding table stands for in every kernel, if any.
    pub fn reserved(index: u32) -> Option<Self> {
        let stateless = Self::STATELESS_INDICES.contains(&index).then_some(Self::Stateless);
        (index == Self::SHARED_INDEX).then_some(Self::Shared).or(stateless)
    }

    /// The unit that serves LSC messages to this memory.
    pub const fn unit(self) -> LscUnit {
        if matches!(self, Self::Shared) { LscUnit::Slm } else { LscUnit::Ugm }
    }
}

keywords! {
    /// A unit that serves LSC messages to memory.
    pub enum LscUnit {
        Ugm = "ugm",
        Slm = "slm",
    }
}

impl LscUnit {
    /// The memory that it serves, unless a message names a surface.
    pub const fn space(self) -> Space {
        if matches!(self, Self::Slm) { Space::Shared } else { Space::Global }
    }
}

/// Some of the four consecutive elements at an address: bit 0 is the first, `R` or `x`. A payload has only these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Channels(pub u8);

impl Channels {
    pub(crate) const LEGACY_LETTERS: &str = "RGBA";
    pub(crate) const LSC_LETTERS: &str = "xyzw";

    /// The chosen elements, in rising order.
    pub fn elements(self) -> impl Iterator<Item = u32> + Clone {
        (0..4).filter(move |element| self.0 >> element & 1 != 0)
    }

    pub fn count(self) -> u32 {
        self.elements().count() as u32
    }

    pub(crate) fn spelling(self, letters: &str) -> String {
        self.elements().map(|element| char::from(letters.as_bytes()[element as usize])).collect()
    }

    pub(crate) fn from_spelling(text: &str, letters: &str) -> Option<Self> {
        (1..16).map(Self).find(|channels| channels.spelling(letters).eq_ignore_ascii_case(text))
    }
}
