//! Where the arguments and the results of a call travel.

use genx_dialects::{Element, Shape};

/// The registers of `%arg` and of `%retval`.
pub const STACK_CALL_REGISTERS: [u32; 2] = [32, 12];
/// What is on the stack starts at a multiple of this.
pub const STACK_ALIGN: u32 = 16;

/// A byte offset in the packed registers, or from the call's stack address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentPlace {
    Registers(u32),
    Stack(u32),
}

/// The places of the values that go one way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packing {
    pub places: Vec<ArgumentPlace>,
    /// A whole number of registers.
    pub register_bytes: u32,
    pub stack_bytes: u32,
}

impl Packing {
    /// The packings of a function's arguments and results.
    pub fn of(signature: &[Vec<Shape>; 2], is_stack_call: bool, grf: u32) -> [Self; 2] {
        // Each argument of a stack call starts a register, as with Intel's compilers.
        let [arguments, results] = STACK_CALL_REGISTERS.map(|count| if is_stack_call { count * grf } else { u32::MAX });
        [
            Self::within(&signature[0], arguments, if is_stack_call { grf } else { 1 }, grf),
            Self::within(&signature[1], results, 1, grf),
        ]
    }

    fn within(shapes: &[Shape], room: u32, least_align: u32, grf: u32) -> Self {
        let (mut register_bytes, mut stack_bytes) = (0_u32, 0_u32);
        let mut place = |&shape: &Shape| {
            let bytes = as_passed(shape).bytes();
            let offset = register_bytes.next_multiple_of(bytes.next_power_of_two().clamp(least_align, grf));
            if offset.checked_add(bytes).is_some_and(|end| end <= room) {
                register_bytes = offset + bytes;
                return ArgumentPlace::Registers(offset);
            }
            let end = stack_bytes.saturating_add(bytes.next_multiple_of(STACK_ALIGN));
            ArgumentPlace::Stack(std::mem::replace(&mut stack_bytes, end))
        };
        let places = shapes.iter().map(&mut place).collect();
        Self { places, register_bytes: register_bytes.next_multiple_of(grf), stack_bytes }
    }

    /// The vector that holds the registers, unless there is none.
    pub fn packed(&self) -> Option<Shape> {
        (self.register_bytes > 0).then(|| Element::I32.vector(self.register_bytes / 4))
    }
}

/// A predicate travels as a byte per lane.
pub fn as_passed(shape: Shape) -> Shape {
    if shape.is_mask() { shape.with_element(Element::I8) } else { shape }
}

#[cfg(test)]
mod tests {
    use super::{ArgumentPlace::*, *};

    #[test]
    fn what_does_not_fit_the_registers_goes_on_the_stack_and_later_values_may_still_fit() {
        let shapes = vec![Element::I1.vector(9), Element::F32.vector(300), Element::I64.scalar()];
        let [arguments, results] = Packing::of(&[shapes.clone(), shapes], true, 32);
        assert_eq!(arguments.places, [Registers(0), Stack(0), Registers(32)]);
        assert_eq!(results.places, [Registers(0), Stack(0), Registers(16)]);
        assert_eq!((arguments.register_bytes, results.register_bytes, results.stack_bytes), (64, 32, 1200));
    }
}
