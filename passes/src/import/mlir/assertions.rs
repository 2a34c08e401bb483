//! `cf.assert`.

use genx_dialects::{Edge, Terminator, ir::Result};

use crate::import::{
    intrinsics::system::end_thread,
    printf::print,
    rules::{Row, Rule::*},
    site::Site,
};

pub const ROWS: &[Row] = &[("cf.assert", Effect(assert))];

fn assert<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let failed = s.kernel.block_after(s.kernel.block());
    let passed = s.kernel.block_after(failed);
    let to = |target| Edge { target, arguments: vec![] };
    s.b.op(Terminator::Branch(s.operand(0)?, [to(passed), to(failed)]));
    s.kernel.enter(failed);
    let message = s.op.attribute::<String>("msg").unwrap_or_default().replace('%', "%%");
    print(s, format!("assertion failed: {message}\n").as_bytes(), s.op.operand_count())?;
    end_thread(s)?;
    s.b.op(Terminator::Jump(to(passed)));
    s.kernel.enter(passed);
    Ok(())
}
