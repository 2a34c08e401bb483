//! Surfaces and samplers, which are `i32` values until an instruction needs one in a state variable.

use crate::{FixedState, Form, Operand, ParameterRole, Space, State, StateKind, ir::Value};

impl ParameterRole {
    /// The table that the argument is an index of, if it is a buffer, an image or a sampler.
    pub const fn state(self) -> Option<StateKind> {
        match self {
            Self::Sampler => Some(StateKind::Sampler),
            Self::Buffer => Some(StateKind::Surface),
            _ if self.is_image() => Some(StateKind::Surface),
            _ => None,
        }
    }

    pub const fn is_image(self) -> bool {
        use ParameterRole::*;
        matches!(self, Image1d | Image1dArray | Image1dBuffer | Image2d | Image2dArray | Image2dMediaBlock | Image3d)
    }
}

impl Space {
    /// What the surface of a message is, in the spaces that have one.
    pub const fn state(self) -> Option<StateKind> {
        match self {
            Self::Surface => Some(StateKind::Surface),
            Self::Bindless => Some(StateKind::BindlessSurface),
            _ => None,
        }
    }
}

impl<'c> Operand<'c> {
    /// A bale's operand for the surface or sampler that `index` selects.
    pub fn state(kind: StateKind, index: Value<'c>) -> Self {
        match index.splat_bits() {
            Some(index) => Self::bare(Form::FixedState(FixedState { kind, index: index as u32 })),
            None => Self::new(Form::State(State { kind }), index),
        }
    }
}
