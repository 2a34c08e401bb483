//! Globals and inline assembly.

use genx_diagnostics::{Checked, ErrorKind, Refusal, require};

use crate::{
    assembly::Constraints,
    genx,
    ir::{Op, Value},
};

pub fn check_global(genx::Global { bytes, align, data, places, targets, .. }: genx::Global) -> Checked {
    use genx_visa::Global;
    if !(1..=Global::MAX_BYTES).contains(&bytes) {
        let kind = if bytes == 0 { ErrorKind::BadInput } else { ErrorKind::Limit };
        return Err(Refusal { kind, message: format!("needs 1 to {} bytes, not {bytes}", Global::MAX_BYTES) });
    }
    require!(data.len() <= bytes as usize, "has more data than its {bytes} bytes");
    require!(align.is_power_of_two() && align <= Global::MAX_ALIGN, "cannot be aligned to {align} bytes");
    require!(places.len() == targets.len(), "needs a target for each pointer");
    let bounds = [-8].into_iter().chain(places.into_iter().map(i64::from)).chain([bytes.into()]);
    require!(bounds.is_sorted_by(|place, next| place + 8 <= *next), "needs its pointers inside it, apart and in order");
    Ok(())
}

pub fn check_assembly(op: Op, asm: genx::Asm) -> Checked {
    let shapes = |values: Vec<Value>| values.into_iter().map(Value::shape).collect::<Vec<_>>();
    Constraints::parse(&asm.constraints)?.check(&asm.text, &shapes(op.results()), &shapes(op.operands()))
}
