//! What messages address.

use crate::{Scalar, VarId};

/// The memory that a message addresses. Only [`Space::Global`] has 64-bit addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Global and private memory.
    Global,
    /// Shared local memory.
    Shared,
    /// In legacy messages, global memory by 32-bit addresses. The text calls it `%scratch`.
    Stateless,
    /// In legacy messages, the buffer whose index in the binding table a surface variable holds.
    Surface(VarId),
    /// In LSC messages, the buffer at this index of the binding table.
    Binding(Scalar),
}

impl Space {
    /// The unit that serves LSC messages to this memory.
    pub const fn unit(self) -> &'static str {
        if matches!(self, Self::Shared) { "slm" } else { "ugm" }
    }
}

/// Some of the four consecutive elements at an address: bit 0 is the first, `R` or `x`. A payload has only these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
