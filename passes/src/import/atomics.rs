//! Atomic accesses and fences.

use genx_dialects::{
    AluOp, AtomicOp, IntRelation, Scope, Shape, Space, VoteOp, genx,
    ir::{Result, Value},
};

use super::{
    llvm, mlir,
    reductions::Combiner,
    rules::{Row, Rule::*},
    site::Site,
};

pub const ROWS: &[Row] = &[
    ("llvm.atomicrmw", One(llvm_update)),
    ("llvm.cmpxchg", Many(compare_exchange)),
    ("llvm.fence", Effect(fence)),
    ("memref.atomic_rmw", One(|s| update_of_kind(s, mlir::element_place(s, 1)?, s.operand(0)?, None))),
];

/// In the order of `llvm.atomicrmw`'s cases. Those that the hardware has go by our name for them.
const LLVM_UPDATES: &str = "exchange add sub and nand or xor smax smin umax umin fadd fsub fmax fmin uinc_wrap udec_wrap \
                            usub_cond usub_sat fmaximum fminimum";
/// Likewise for `memref.atomic_rmw`.
const MEMREF_UPDATES: &str = "fadd add and exchange maximumf fmax smax umax minimumf fmin smin umin mul mul or xor";

/// Where one value is, or each lane of one.
#[derive(Clone, Copy)]
pub struct Place<'c> {
    pub space: Space,
    pub address: Value<'c>,
}

impl<'c> Place<'c> {
    pub fn atomic(
        self,
        s: &Site<'_, 'c>,
        update: AtomicOp,
        inputs: &[Value<'c>],
        shape: Shape,
    ) -> Result<'c, Value<'c>> {
        self.masked_atomic(s, update, inputs, shape, None)
    }

    fn masked_atomic(
        self,
        s: &Site<'_, 'c>,
        update: AtomicOp,
        inputs: &[Value<'c>],
        shape: Shape,
        mask: Option<Value<'c>>,
    ) -> Result<'c, Value<'c>> {
        let Self { space, address } = self;
        let fits = shape.lanes == address.shape().lanes && !shape.is_mask();
        s.require(fits, format_args!("an atomic access to {shape} is not supported"))?;
        Ok(s.b.value(genx::Atomic { update, space, address, inputs: inputs.to_vec(), mask }, shape))
    }
}

/// Builds `access` between the fences that the op's ordering asks for.
pub fn ordered<'c, T>(s: &Site<'_, 'c>, access: impl FnOnce() -> Result<'c, T>) -> Result<'c, T> {
    const ACQUIRE: i64 = 4;
    const RELEASE: i64 = 5;
    let orderings = ["ordering", "success_ordering", "failure_ordering"].map(|name| s.number(name).unwrap_or(0));
    let includes = |half| orderings.iter().any(|&ordering| ordering == half || ordering > RELEASE);
    if includes(RELEASE) {
        fence(s)?;
    }
    let result = access()?;
    if includes(ACQUIRE) {
        fence(s)?;
    }
    Ok(result)
}

fn fence<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let scope = match s.op.attribute::<String>("syncscope").as_deref() {
        Some("singlethread" | "subgroup" | "workgroup") => Scope::Group,
        Some("device") => Scope::Gpu,
        _ => Scope::System,
    };
    s.b.op(genx::Fence { scope });
    Ok(())
}

fn llvm_update<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let name = LLVM_UPDATES.split_whitespace().nth(s.number("bin_op").unwrap_or(0) as usize);
    let place = llvm::atomic_place(s, 0, s.result_type()?)?;
    ordered(s, || update(s, name, place, s.operand(1)?, None))
}

/// The update that the op's `kind` names, as `memref.atomic_rmw` numbers them.
pub fn update_of_kind<'c>(
    s: &Site<'_, 'c>,
    place: Place<'c>,
    input: Value<'c>,
    mask: Option<Value<'c>>,
) -> Result<'c, Value<'c>> {
    update(s, MEMREF_UPDATES.split_whitespace().nth(s.number("kind").unwrap_or(0) as usize), place, input, mask)
}

fn update<'c>(
    s: &Site<'_, 'c>,
    name: Option<&str>,
    place: Place<'c>,
    input: Value<'c>,
    mask: Option<Value<'c>>,
) -> Result<'c, Value<'c>> {
    let (b, shape, name) = (s.b, input.shape(), name.ok_or_else(|| s.error("this update is not supported"))?);
    if let Some(update) = AtomicOp::from_keyword(name) {
        let fits = update == AtomicOp::Exchange || update.is_float() == shape.element.is_float();
        s.require(fits, format_args!("this update does not apply to {}", shape.element))?;
        return place.masked_atomic(s, update, &[input], shape, mask);
    }
    let combiner = Combiner::named(s, name);
    let updated = |old| match (&combiner, name) {
        (Ok(combiner), _) => combiner.combine(old, input),
        (_, "nand") => b.not(b.and(old, input)),
        (_, "uinc_wrap") => {
            b.select(b.icmp(IntRelation::Uge, old, input), b.int(shape, 0), b.alu_by(AluOp::Add, old, 1))
        }
        (_, "udec_wrap") => b.alu(AluOp::Umin, &[b.alu_by(AluOp::Sub, old, 1), input]),
        _ => b.select(b.icmp(IntRelation::Uge, old, input), b.sub(old, input), old),
    };
    retry(s, place, shape, mask, |old| Ok(updated(old)))
}

/// What the hardware can't do in one step is tried again until no other thread or lane has come between.
pub fn retry<'c>(
    s: &Site<'_, 'c>,
    place: Place<'c>,
    shape: Shape,
    mask: Option<Value<'c>>,
    updated: impl FnOnce(Value<'c>) -> Result<'c, Value<'c>>,
) -> Result<'c, Value<'c>> {
    let (b, bits, Place { space, address }) = (s.b, shape.with_element(shape.element.as_integer()), place);
    // A lane that a branch has turned off must not count as one that has yet to succeed.
    let mask = mask.map(|own| if s.kernel.diverges { b.and(own, s.kernel.active_lanes(own.shape())) } else { own });
    let (first, mut outcome) = (place.masked_atomic(s, AtomicOp::Load, &[], bits, mask)?, Ok(()));
    let [old, _] = s.kernel.repeat([first, mask.unwrap_or_else(|| b.int(bits.mask(), 1))], |[expected, pending]| {
        let new = updated(b.bitcast(expected, shape.element)).map_err(|error| outcome = Err(error)).unwrap_or(expected);
        let (inputs, mask) = (vec![expected, b.bitcast(new, bits.element)], mask.map(|_| pending));
        let found = b.value(genx::Atomic { update: AtomicOp::CompareExchange, space, address, inputs, mask }, bits);
        let seen = mask.map_or(found, |pending| b.select(pending, found, expected));
        let differs = b.icmp(IntRelation::Ne, seen, expected);
        // A lane that is off has loaded nothing, so what it compares is undefined.
        let failed = mask.map_or(differs, |pending| b.and(pending, differs));
        ([seen, failed], if mask.is_some() { b.vote(VoteOp::Any, failed) } else { failed })
    });
    outcome.map(|()| b.bitcast(old, shape.element))
}

fn compare_exchange<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (place, expected, new) = (llvm::atomic_place(s, 0, s.source(1)?.ty())?, s.operand(1)?, s.operand(2)?);
    let old = ordered(s, || place.atomic(s, AtomicOp::CompareExchange, &[expected, new], new.shape()))?;
    Ok(vec![old, s.b.icmp(IntRelation::Eq, old, expected)])
}
