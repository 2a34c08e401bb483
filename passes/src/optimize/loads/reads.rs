//! The loads from global memory, and which of them no store can affect.

use genx_dialects::SurfaceAccess;

use crate::{idioms::incoming, prelude::*};

/// How many additions an address may be away from its pointer.
const DEPTH: u32 = 12;

pub struct Reads<'c> {
    read_only: Vec<Value<'c>>,
}

impl<'c> Reads<'c> {
    pub fn of(function: Function<'c>) -> Self {
        let arguments = function.entry().arguments().into_iter().zip(function.parameters());
        let read_only =
            arguments.filter(|(_, each)| each.access == SurfaceAccess::ReadOnly && each.role.state().is_none());
        Self { read_only: read_only.map(|(argument, _)| argument).collect() }
    }

    pub fn is_invariant(&self, load: Op<'c>) -> bool {
        address_of(load).is_some_and(|address| self.is_read_only(address, DEPTH, &mut vec![]))
    }

    /// `assumed` holds the block arguments that are being looked at.
    fn is_read_only(&self, address: Value<'c>, depth: u32, assumed: &mut Vec<Value<'c>>) -> bool {
        if self.read_only.contains(&address) || assumed.contains(&address) {
            return true;
        }
        let Some(depth) = depth.checked_sub(1) else { return false };
        match address.definition().map(Op::view) {
            Some(View::Alu(genx::Alu { kind: AluOp::Add, inputs, .. })) => {
                inputs.into_iter().any(|input| self.is_read_only(input, depth, assumed))
            }
            Some(View::Read(genx::Read { source, .. })) => {
                source.shape().lanes == 1 && self.is_read_only(source, depth, assumed)
            }
            Some(_) => false,
            None => {
                let incoming = incoming(address);
                assumed.push(address);
                let holds = !incoming.is_empty()
                    && incoming.into_iter().all(|value| self.is_read_only(value, depth / 2, assumed));
                assumed.pop();
                holds
            }
        }
    }
}

/// The address of a load that is worth moving and may be moved.
pub fn address_of(op: Op<'_>) -> Option<Value<'_>> {
    let (space, is_volatile, address) = match op.view() {
        View::Load(genx::Load { access, address, .. }) | View::Gather(genx::Gather { access, address, .. }) => {
            (access.space, access.is_volatile, address)
        }
        View::LscLoad(lsc::Load { message, is_volatile, address, .. })
        | View::LscLoadBlock(lsc::LoadBlock { message, is_volatile, address, .. }) => {
            (message.space, is_volatile, address)
        }
        View::LscLoadTile(tile) => (Space::Global, false, tile.base),
        _ => return None,
    };
    (matches!(space, Space::Global | Space::Constant) && !is_volatile).then_some(address)
}

/// Whether `op` may change what a load gives, or say when another thread has.
pub fn is_obstacle(op: Op) -> bool {
    !op.is_pure() && address_of(op).is_none() && op.successors().is_empty() && !op.name().contains("prefetch")
}
