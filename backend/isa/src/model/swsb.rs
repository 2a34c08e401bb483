//! The software scoreboard (SWSB): what an instruction waits for before it starts.

use genx_device::keywords;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Swsb {
    pub distance: Option<Distance>,
    pub token: Option<Token>,
    /// `NoAccSBSet`: the hardware does not track the accumulator that this writes.
    pub untracked_accumulator: bool,
}

/// Written like `F@2`: waits for the instruction that is `count` back in an in-order pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Distance {
    pub pipe: WaitedPipe,
    pub count: u8,
}

keywords! {
    pub enum WaitedPipe {
        /// The one that the types of the sources suggest.
        Implied = "",
        All = "A",
        Float = "F",
        Integer = "I",
        Long = "L",
        Math = "M",
        Scalar = "S",
    }
}

/// Stands for an instruction that completes out of order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub id: u8,
    pub role: TokenRole,
}

keywords! {
    pub enum TokenRole {
        /// This instruction takes the token.
        Set = "",
        /// Waits until the holder has read its sources.
        Source = ".src",
        /// Waits until the holder has written its result.
        Destination = ".dst",
    }
}
