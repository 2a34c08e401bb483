//! A window of a matrix that has one row and no pitch. It is a plain access if it lies inside, which is proven or tested.

use super::{strips, versions, windows::Located};
use crate::{
    access::transfer::{Transfer, supersede},
    analysis::ranges::range,
    prelude::*,
};

pub fn lower<'c>(function: Function<'c>, b: &Builder<'c>) {
    let cfg = Cfg::of(function);
    let is_inside = |at: Located<'c>| {
        let (least, greatest) = range(at.column, &cfg);
        at.window.is_inside || least >= 0 && greatest + i128::from(at.window.columns) <= range(at.width, &cfg).0
    };
    let lines: Vec<_> = cfg.ops().into_iter().filter_map(|op| Some((op, is_inside(line(op)?)))).collect();
    // From the end, so that splitting a block moves each op once.
    for (op, is_inside) in lines.into_iter().rev() {
        let at = line(op).expect("it was one before");
        if !is_inside {
            let (b, last) = (b.before(op), i64::from(at.window.columns - 1));
            let starts = b.alu_by(AluOp::Add, b.alu_by(AluOp::Smax, at.width, last), -last);
            let is_inside = b.icmp(IntRelation::Ult, at.column, starts);
            strips::replace_line(b, versions::branch(&versions::Guarded::Stretch { last: op }, is_inside, b)[&op], at);
        }
        at_once(b.before(op), op, at);
    }
}

fn line(op: Op<'_>) -> Option<Located<'_>> {
    let at = Located::of(op).filter(|at| at.window.rows == 1 && op.get::<genx::PrefetchWindow>().is_none())?;
    ([at.height, at.pitch, at.row].map(|value| value.splat_bits()) == [1, 0, 0].map(Some)).then_some(at)
}

fn at_once<'c>(b: &Builder<'c>, op: Op<'c>, at: Located<'c>) {
    let (space, align) = (at.window.space, at.window.element_bytes);
    let address =
        b.add(at.base, b.alu_by(AluOp::Mul, b.resize(CastOp::Sext, at.column, space.address()), align.into()));
    let data = op.get::<genx::StoreWindow>().map(|store| store.value);
    let (access, shape) = (Access { space, align, is_volatile: false }, data.unwrap_or_else(|| op.result()).shape());
    supersede(b, op, Transfer { access, address, mask: None, shape, is_store: data.is_some(), data }.build(b));
}
