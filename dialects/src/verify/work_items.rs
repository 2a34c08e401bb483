//! The ops of `GenxWorkItems.td`.

use genx_diagnostics::{Checked, require};

use crate::{Combination, Function, Shape, View, genx, ir::Op};

pub fn verify(op: Op) -> Checked {
    let result = || op.result().shape();
    match op.view() {
        View::Pool(genx::Pool { input }) => check_part(input.shape(), result()),
        View::Share(genx::Share { input }) => check_part(result(), input.shape()),
        View::LocalIds(_) => check_part(result().with_lanes(1), result()),
        View::Combine(genx::Combine { combination, .. }) => {
            use Combination::*;
            let takes_floats = matches!(combination, Fadd | Fmul | Fmin | Fmax | Minimum | Maximum);
            require!(takes_floats == result().element.is_float(), "cannot combine {} with `{combination}`", result());
            Ok(())
        }
        _ => Ok(()),
    }
}

fn check_part(part: Shape, whole: Shape) -> Checked {
    let fits = Function::LANE_COUNTS.iter().any(|lanes| part.with_lanes(part.lanes.saturating_mul(*lanes)) == whole);
    require!(fits, "needs 8, 16 or 32 times {part}, not {whole}");
    Ok(())
}
