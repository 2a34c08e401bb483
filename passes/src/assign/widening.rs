//! The finalizer gives a byte of a local variable a whole word where that saves moves. Near a spill, it should not.

use genx_dialects::{Element, Instruction};

use super::variables::Writer;
use crate::analysis::{cfg::Cfg, pressure::Pressure};

/// The attribute of a `visa.variable` that forbids it.
pub const NO_WIDENING: &str = "genx.no_widening";
/// What the finalizer keeps for itself.
const SPARE_REGISTERS: u32 = 8;

impl<'c> Writer<'_, 'c> {
    pub fn forbid_widening(&self, cfg: &Cfg<'c>) {
        let (grf, liveness) = (self.target.device.grf_bytes, &self.classes.liveness);
        let results = cfg.ops().into_iter().filter_map(|op| op.get::<Instruction>().and(op.optional_result()));
        let bytes = results.filter(|value| value.shape().element == Element::I8 && value.shape().bytes() >= grf);
        let candidates: Vec<_> = bytes.map(|value| (value, liveness.range(cfg, value))).collect();
        if candidates.is_empty() {
            return;
        }
        let mut pressure = Pressure::of(cfg, liveness);
        candidates.iter().for_each(|(value, range)| pressure.add(range, value.shape().bytes().into()));
        let room = u64::from((self.target.registers - SPARE_REGISTERS) * grf);
        for (value, _) in candidates.iter().filter(|(_, range)| pressure.peak(range) > room) {
            let variable = self.home(*value).ok().and_then(|home| self.used(home)?.0.definition());
            variable.into_iter().for_each(|declaration| self.b.set_attribute(declaration, NO_WIDENING, ()));
        }
    }
}
