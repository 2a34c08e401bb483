//! Gets rid of the ops that have no form with a work-item in each lane. Matrices become vectors, and for calls, inline
//! assembly and messages the work-items take turns.

use genx_dialects::{Product, Window};

use super::{
    SOME_LANE,
    arrays::Arrays,
    each_kernel,
    graph::{Graph, branch, jump},
};
use crate::{
    access::transfer::{Transfer, supersede},
    idioms::split_block,
    prelude::*,
    subgroup::{ONCE, exchange, first_active_lane, is_done_once, own_lane},
};

pub const PASS: Pass = Pass {
    name: "genx-serialize",
    summary: "Let work-items take turns at the ops that only a whole thread can do",
    options: &[],
    run: |context| each_kernel(context, run),
};

/// Whether each work-item must do `op` on its own.
pub fn takes_turns(op: Op) -> bool {
    (matches!(op.view(), View::Call(_) | View::Asm(_)) || op.name().starts_with("lsc.") && op.name() != "lsc.fence")
        && !is_done_once(op)
}

fn run<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let forms = Arrays::of(&Graph::prepare(function, b)?, lanes).forms;
    let ops: Vec<_> = function.ops().into_iter().map(|op| (op, forms.has_uniform_operands(op))).collect();
    // The systolic array works only in lanes that have a work-item, and only such a kernel must have one in each.
    let has_full_threads = ops.iter().any(|&(op, _)| match op.view() {
        View::Matmul(_) => is_done_once(op),
        view => matches!(view, View::Pool(_) | View::Share(_)) && op.attribute::<()>(SOME_LANE).is_none(),
    });
    for (op, is_uniform) in ops.into_iter().rev() {
        b.before(op);
        match op.view() {
            View::Matmul(matmul) if !is_uniform || !has_full_threads => {
                b.replace(op, multiply(matmul, op.result().shape(), b))
            }
            View::LoadWindow(load) if !is_uniform => supersede(b, op, by_element(load, op.result().shape(), None, b)),
            View::StoreWindow(genx::StoreWindow { window, base, height, width, pitch, row, column, value })
                if !is_uniform =>
            {
                by_element(
                    genx::LoadWindow { window, base, height, width, pitch, row, column },
                    value.shape(),
                    Some(value),
                    b,
                );
                b.erase(op);
            }
            View::PrefetchWindow(_) if !is_uniform => b.erase(op),
            View::Own(own) => b.replace(op, own.address),
            View::Dpas(_) | View::Dpasw(_) | View::PrivateBase(_) | View::Output(_) | View::CompositeCall(_) => {
                return Err(
                    op.unsupported(format_args!("`{}` is for a whole thread, and not for a work-item", op.name()))
                );
            }
            _ if takes_turns(op) => take_turns(op, b),
            _ => {}
        }
    }
    Ok(())
}

/// A loop that each work-item leaves once it has been the first.
fn take_turns<'c>(op: Op<'c>, b: &Builder<'c>) {
    let (before, after) = (op.block(), split_block(op.next().expect("a terminator follows"), b));
    let turn = split_block(op, b);
    jump(b.at_end(before).locate(op.location()), turn);
    let first = first_active_lane(b.before(op));
    for index in 0..op.operand_count() {
        b.set_operand(Use { user: op, index }, exchange(b, op.operand(index), first));
    }
    b.set_attribute(op, ONCE, ());
    branch(b, b.at_end(turn).icmp(IntRelation::Eq, own_lane(b), first), [after, turn]);
}

fn multiply<'c>(matmul: genx::Matmul<'c>, shape: Shape, b: &Builder<'c>) -> Value<'c> {
    let Product { inner, columns, .. } = matmul.product;
    let is_float = shape.element.is_float();
    let element = if is_float && shape.element.bits() < 32 { Element::F32 } else { shape.element };
    let [left, right] = [matmul.a, matmul.b].map(|factor| b.convert(factor, element));
    let start = matmul.accumulator.map_or_else(|| b.int(shape.with_element(element), 0), |sum| b.convert(sum, element));
    let add = |sum, k| {
        let x = b.read(left, Region { offset: k, vstride: inner, width: columns, stride: 0 }, shape.lanes);
        let y = b.read(right, Region::run(k * columns, columns), shape.lanes);
        if is_float { b.fma(x, y, sum) } else { b.add(b.mul(x, y), sum) }
    };
    b.convert((0..inner).fold(start, add), shape.element)
}

/// Loads the window, or stores `stored` to it.
fn by_element<'c>(
    place: genx::LoadWindow<'c>,
    shape: Shape,
    stored: Option<Value<'c>>,
    b: &Builder<'c>,
) -> Option<Value<'c>> {
    let (Window { space, element_bytes, columns, is_inside, .. }, each) =
        (place.window, |value| b.splat(value, shape.lanes));
    let along = |start, offset: fn(u32, u32) -> u32| {
        b.add(
            each(start),
            b.constant(Literal::from_fn(shape.with_element(Element::I64), |lane| offset(lane, columns).into())),
        )
    };
    let (row, column) =
        (along(place.row, |lane, columns| lane / columns), along(place.column, |lane, columns| lane % columns));
    let is_below = |index, size| b.icmp(IntRelation::Ult, index, each(size));
    let mask = (!is_inside).then(|| b.and(is_below(row, place.height), is_below(column, place.width)));
    let bytes = b.alu_by(AluOp::Mul, b.add(b.mul(row, each(place.pitch)), column), element_bytes.into());
    let address = b.add(each(place.base), b.resize(CastOp::Sext, bytes, space.address()));
    let (access, data) =
        (Access { space, align: element_bytes, is_volatile: false }, stored.or(mask.map(|_| b.int(shape, 0))));
    Transfer { access, address, mask, shape, is_store: stored.is_some(), data }.build(b)
}
