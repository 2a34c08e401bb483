//! An instruction as its fields mean it, whichever device encodes it.

mod instruction;
mod opcode;
mod operand;
mod swsb;

pub use instruction::*;
pub use opcode::*;
pub use operand::*;
pub use swsb::*;
