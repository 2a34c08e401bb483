//! One view of `genx.load`, `genx.store`, `genx.gather` and `genx.scatter`.

use genx_dialects::ir::Root;

use crate::prelude::*;

/// With one address the elements are consecutive; otherwise each lane has its own.
#[derive(Clone, Copy)]
pub struct Transfer<'c> {
    pub access: Access,
    pub address: Value<'c>,
    pub mask: Option<Value<'c>>,
    pub shape: Shape,
    pub is_store: bool,
    /// What a store writes, or what a load gives where the mask is clear.
    pub data: Option<Value<'c>>,
}

impl<'c> Transfer<'c> {
    pub fn of(op: Op<'c>) -> Option<Self> {
        match op.view() {
            View::Load(genx::Load { access, address, mask, passthru })
            | View::Gather(genx::Gather { access, address, mask, passthru }) => {
                let data = passthru.filter(|passthru| mask.is_some() && !passthru.is_undef());
                Some(Self { access, address, mask, shape: op.result().shape(), is_store: false, data })
            }
            View::Store(genx::Store { access, address, value, mask })
            | View::Scatter(genx::Scatter { access, address, value, mask }) => {
                Some(Self { access, address, mask, shape: value.shape(), is_store: true, data: Some(value) })
            }
            _ => None,
        }
    }

    pub fn is_contiguous(&self) -> bool {
        self.address.shape().lanes == 1
    }

    /// Builds the op, and returns what it loads.
    pub fn build(self, b: &Builder<'c>) -> Option<Value<'c>> {
        let Self { access, address, mask, shape, data, .. } = self;
        match (data.filter(|_| self.is_store), self.is_contiguous()) {
            (Some(value), true) => b.op(genx::Store { access, address, value, mask }).optional_result(),
            (Some(value), false) => b.op(genx::Scatter { access, address, value, mask }).optional_result(),
            (None, true) => Some(b.value(genx::Load { access, address, mask, passthru: data }, shape)),
            (None, false) => Some(b.value(genx::Gather { access, address, mask, passthru: data }, shape)),
        }
    }
}

impl<'c> Root<'c> for Transfer<'c> {
    const OPS: &'static [&'static str] = &["genx.load", "genx.store", "genx.gather", "genx.scatter"];

    fn read(op: Op<'c>) -> Option<Self> {
        Self::of(op)
    }
}

/// Erases `op`, whose users, if it has a result, get `result` instead.
pub fn supersede<'c>(b: &Builder<'c>, op: Op<'c>, result: Option<Value<'c>>) {
    match result {
        Some(result) => b.replace(op, result),
        None => b.erase(op),
    }
}
