use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use crate::{Dpas, Precision, Type};

impl Verifier<'_> {
    pub(super) fn dpas(self, dpas: &Dpas, lanes: u32, paired: bool) -> Checked {
        let Dpas { a_precision, b_precision, depth, rows, .. } = *dpas;
        self.has(self.device.dpas_lanes.is_some(), "dpas")?;
        self.has(!paired || self.device.fused_eus, "dpasw")?;
        one_of("execution size", lanes, self.device.dpas_lanes.as_slice())?;
        one_of("the systolic depth", depth, &[8])?;
        require!((1..=8).contains(&rows), "the repeat count is {rows}, and must be 1 to 8");
        let mixable = !a_precision.is_float() && !b_precision.is_float();
        require!(mixable || a_precision == b_precision, "precisions {b_precision} and {a_precision} do not mix");
        // Only the wide systolic array has tf32 and 16-bit accumulators.
        let wide = lanes == 16;
        self.has(wide || a_precision != Precision::Tf32, "dpas on tf32")?;
        let sum_types: &[Type] = match a_precision {
            Precision::Bf16 if wide => &[Type::F, Type::BF],
            Precision::F16 if wide => &[Type::F, Type::HF],
            _ if a_precision.is_float() => &[Type::F],
            _ => &[Type::D, Type::UD],
        };
        for sums in [dpas.destination].into_iter().chain((!dpas.accumulator.is_null()).then_some(dpas.accumulator)) {
            let ty = self.general(sums.variable)?;
            one_of("the type of a sum", ty, sum_types)?;
            self.raw(sums, rows * lanes * ty.bytes())?;
        }

        let b_type = self.raw(dpas.b, dpas.b_bytes(lanes))?;
        let row_bytes = dpas.inner_size() * a_precision.bits() / 8;
        let a_start = self.span(dpas.a, if paired { dpas.first_share(self.device) } else { dpas.a_bytes() })?;
        let a_alignment = self.kernel.alignment(self.kernel.root(dpas.a.variable).0, self.device);
        require!(
            a_start.is_multiple_of(row_bytes) && a_alignment >= row_bytes,
            "the third source is not aligned to {row_bytes} bytes"
        );
        [b_type, self.general(dpas.a.variable)?]
            .into_iter()
            .try_for_each(|ty| one_of("a factor's type", ty, &[Type::D, Type::UD]))
    }
}
