//! Makes the private arrays of work-items into arrays of their thread.
//!
//! | An array | Becomes |
//! |---|---|
//! | that all lanes fill alike | one that they share |
//! | whose accesses are all known | interleaved: each word is followed by that of the next lane |
//! | any other | one after another, for each lane |

use super::{each_kernel, forms::Forms, graph::Graph};
use crate::{
    access::{
        address::advance,
        data,
        transfer::{Transfer, supersede},
    },
    marks::take_assumption,
    optimize::promote::PrivateArray,
    prelude::*,
    subgroup::{is_active, own_lane, pool, share},
};

/// In an array of no more words, lanes that store to different ones take less time to choose in each than to take turns.
const MAX_CHOSEN_WORDS: u32 = 16;

pub const PASS: Pass = Pass {
    name: "genx-interleave-arrays",
    summary: "Make the private arrays of work-items into arrays of their thread",
    options: &[],
    run: |context| each_kernel(context, run),
};

/// The arrays of which each lane needs its own, and the forms that follow from that.
pub struct Arrays<'c> {
    pub forms: Forms<'c>,
    pub own: Vec<PrivateArray<'c>>,
    /// Those whose address goes where it cannot be followed.
    escaping: Vec<Op<'c>>,
}

impl<'c> Arrays<'c> {
    pub fn of(graph: &Graph<'c>, lanes: u32) -> Self {
        let (mut shared, mut own, mut escaping) = (vec![], Vec::<PrivateArray>::new(), vec![]);
        for (op, alloca) in graph.cfg.ops().into_iter().filter_map(|op| Some((op, op.get()?))) {
            PrivateArray::trace(op, &alloca).map_or_else(|_| escaping.push(op), |array| shared.push(array));
        }
        loop {
            let accesses = own.iter().flat_map(|array| &array.accesses).chain(&escaping);
            let forms = Forms::of(graph, lanes, &Vec::from_iter(accesses.filter_map(|op| op.optional_result())));
            let differs = |array: &mut PrivateArray<'c>| {
                let mut stores = array.accesses.iter().filter(|op| op.optional_result().is_none());
                stores.any(|&store| !forms.has_uniform_operands(store) || !has_all_lanes(store, array, graph, &forms))
            };
            let known = own.len();
            own.extend(shared.extract_if(.., differs));
            if own.len() == known {
                return Self { forms, own, escaping };
            }
        }
    }
}

/// Whether all lanes that have the array take part in `access`.
fn has_all_lanes<'c>(access: Op<'c>, array: &PrivateArray<'c>, graph: &Graph<'c>, forms: &Forms<'c>) -> bool {
    let [here, there] = [access, array.alloca].map(|op| {
        let mut arm = forms.plan.arm_of[graph.place(op.block())];
        // The first arm has the lanes of the one around it.
        while let Some(span) = arm.map(|arm| &forms.plan.spans[forms.plan.arms[arm].span])
            && !span.is_loop
            && arm == Some(span.arms.start)
        {
            arm = span.outer_arm;
        }
        arm
    });
    here == there
}

fn run<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let graph = Graph::prepare(function, b)?;
    let Arrays { forms, own, mut escaping } = Arrays::of(&graph, lanes);
    let mut accesses = vec![];
    for array in &own {
        let Some(word) = word_of(array) else {
            escaping.push(array.alloca);
            continue;
        };
        // Its addresses are offsets from now on.
        let base = for_thread(array.alloca, word, lanes, b)?.0;
        accesses.extend(array.accesses.iter().map(|&op| Interleaved {
            op,
            base,
            word,
            words: array.bytes / word,
            is_in_step: forms.is_uniform(op.operand(0)),
            has_all_lanes: has_all_lanes(op, array, &graph, &forms),
        }));
        b.replace(array.alloca, b.int(base.shape(), 0));
    }
    accesses.into_iter().for_each(|access| access.rewrite(lanes, b.before(access.op)));
    for array in escaping {
        let (base, bytes) = for_thread(array, 1, lanes, b)?;
        b.replace(
            array,
            b.add(base, b.alu_by(AluOp::Mul, b.cast(CastOp::Zext, own_lane(b), Element::I64), bytes.into())),
        );
    }
    Ok(())
}

/// An array with room for `alloca` in each lane, and the bytes of each.
fn for_thread<'c>(alloca: Op<'c>, word: u32, lanes: u32, b: &Builder<'c>) -> Result<'c, (Value<'c>, u32)> {
    let genx::Alloca { bytes, align } = alloca.get().expect("an array");
    let each = u64::from(bytes).next_multiple_of(align.max(word).into());
    let fault = || Refusal::limit(format_args!("cannot allocate {bytes} bytes for each of {lanes} work-items"));
    let bytes = i32::try_from(each * u64::from(lanes)).map_err(|_| alloca.error(fault()))?.unsigned_abs();
    Ok((
        b.before(alloca).value(genx::Alloca { bytes, align: align.max(word * lanes) }, Element::I64.scalar()),
        each as u32,
    ))
}

/// The bytes of the widest word that all accesses are made of. An access with a mask must be made of single words.
fn word_of(array: &PrivateArray) -> Option<u32> {
    let transfers: Vec<_> = array.accesses.iter().filter_map(|&op| Transfer::of(op)).collect();
    let is_plain = |transfer: &Transfer| transfer.is_contiguous() && transfer.mask.is_none();
    let most = |transfer: &Transfer| {
        let bytes = if is_plain(transfer) { transfer.shape.bytes() } else { transfer.shape.element.bytes() };
        1 << (bytes | transfer.access.align).trailing_zeros()
    };
    let word = transfers.iter().map(most).fold(array.shape.element.bytes(), u32::min);
    transfers.iter().all(|transfer| is_plain(transfer) || transfer.shape.element.bytes() == word).then_some(word)
}

#[derive(Clone, Copy)]
struct Interleaved<'c> {
    op: Op<'c>,
    base: Value<'c>,
    word: u32,
    words: u32,
    /// Whether all lanes access the same offset.
    is_in_step: bool,
    has_all_lanes: bool,
}

impl<'c> Interleaved<'c> {
    fn rewrite(self, lanes: u32, b: &Builder<'c>) {
        take_assumption(b, self.op);
        let (old, word) = (Transfer::of(self.op).expect("an access"), self.word);
        let stored = data::stored_element(old.shape.element);
        let unit = if stored.bytes() == word { stored } else { data::integer(word) };
        let (shape, data) =
            (unit.vector(old.shape.bytes() / word), old.data.map(|it| b.bitcast(data::to_stored(b, it), unit)));
        let each = |value| b.splat(value, old.address.shape().lanes);
        let row = b.add(each(self.base), b.alu_by(AluOp::Mul, old.address, lanes.into()));
        let in_rows = |address, is_chosen: Option<Value<'c>>| {
            let (access, shape) = (Access { align: word * lanes, ..old.access }, shape.with_lanes(shape.lanes * lanes));
            let rows = Transfer { access, address, shape, is_store: false, data: None, ..old };
            let load = || share(b, rows.build(b).expect("a load has a result"), lanes);
            let Some(new) = data else { return Some(load()) };
            let takes_part =
                (!self.has_all_lanes).then(|| is_active(b)).into_iter().chain(is_chosen).reduce(|x, y| b.and(x, y));
            let merged = takes_part.map_or(new, |takes_part| b.select(takes_part, new, load()));
            Transfer { is_store: true, data: Some(pool(b, merged, lanes)), ..rows }.build(b)
        };
        let is_plain = old.is_contiguous() && old.mask.is_none();
        let loaded = if is_plain && self.is_in_step {
            in_rows(row, None)
        } else if is_plain && old.is_store && shape.lanes == 1 && self.words <= MAX_CHOSEN_WORDS {
            let own = b.cast(CastOp::Trunc, old.address, Element::I32);
            for offset in (0..self.words).map(|index| index * word) {
                in_rows(advance(b, self.base, offset * lanes), Some(b.icmp_to(IntRelation::Eq, own, offset.into())));
            }
            None
        } else {
            let own =
                b.add(row, each(b.cast(CastOp::Zext, b.alu_by(AluOp::Mul, own_lane(b), word.into()), Element::I64)));
            let step = if old.is_contiguous() { word * lanes } else { 0 };
            let address = b.add(b.splat(own, shape.lanes), b.steps(shape.with_element(Element::I64), step.into()));
            Transfer { access: Access { align: word, ..old.access }, address, shape, data, ..old }.build(b)
        };
        supersede(b, self.op, loaded.map(|loaded| data::from_stored(b, loaded, old.shape.element)));
    }
}
