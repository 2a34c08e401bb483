//! Programs as data. The model holds whatever the text can say; only the verifier knows what is legal.

mod attributes;
mod control;
mod instruction;
mod kernel;
mod legacy;
mod lsc;
mod mark;
mod opcode;
mod operand;
mod origin;
mod space;
mod unit;
mod variable;

pub use attributes::*;
pub use control::*;
pub use instruction::*;
pub use kernel::*;
pub use legacy::*;
pub use lsc::*;
pub use mark::*;
pub use opcode::*;
pub use operand::*;
pub use origin::NativeOrigin;
pub use space::*;
pub use unit::*;
pub use variable::*;
