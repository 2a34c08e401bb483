//! One lane of an op on constants. `None` leaves the op to the hardware; results may have excess high bits.

use crate::{AluOp, CastOp, Element, IntRelation};

pub fn alu(kind: AluOp, element: Element, inputs: &[u64]) -> Option<u64> {
    let (x, y) = (inputs[0], inputs[inputs.len() - 1]);
    if element.is_float() { float_alu(kind, element, x, y) } else { integer_alu(kind, element, x, y) }
}

fn integer_alu(kind: AluOp, element: Element, x: u64, y: u64) -> Option<u64> {
    use AluOp::*;
    let bits = element.bits();
    let (sx, sy) = (i128::from(element.signed(x)), i128::from(element.signed(y)));
    let (ux, uy) = (i128::from(x), i128::from(y));
    let count = (y < bits.into()).then_some(y);
    let result = match kind {
        Add => ux + uy,
        Sub => ux - uy,
        Mul => sx * sy,
        Smulh => (sx * sy) >> bits,
        Umulh => ((u128::from(x) * u128::from(y)) >> bits) as i128,
        Sdiv => sx.checked_div(sy)?,
        Udiv => ux.checked_div(uy)?,
        Srem => sx.checked_rem(sy)?,
        Urem => ux.checked_rem(uy)?,
        And => ux & uy,
        Or => ux | uy,
        Xor => ux ^ uy,
        Shl => ux << count?,
        Lshr => ux >> count?,
        Ashr => sx >> count?,
        Rotl => (ux << (uy % i128::from(bits))) | (ux >> (i128::from(bits) - uy % i128::from(bits))),
        Smin => sx.min(sy),
        Smax => sx.max(sy),
        Umin => ux.min(uy),
        Umax => ux.max(uy),
        SaddSat => clamp(sx + sy, element, true),
        UaddSat => clamp(ux + uy, element, false),
        SsubSat => clamp(sx - sy, element, true),
        UsubSat => clamp(ux - uy, element, false),
        Abs => sx.abs(),
        Ctpop => x.count_ones().into(),
        Ctlz => (x.leading_zeros() - (64 - bits)).into(),
        Cttz => x.trailing_zeros().min(bits).into(),
        Bitreverse => (x.reverse_bits() >> (64 - bits)).into(),
        _ => return None,
    };
    Some(result as u64)
}

/// A double has over twice the digits of the narrower floats, so these ops may be done in it and rounded again.
fn float_alu(kind: AluOp, element: Element, x_bits: u64, y_bits: u64) -> Option<u64> {
    use AluOp::*;
    let (x, y) = (element.float_value(x_bits), element.float_value(y_bits));
    let result = match kind {
        Fneg => return Some(x_bits ^ element.sign_bit()),
        Fabs => return Some(x_bits & !element.sign_bit()),
        Fadd => x + y,
        Fsub => x - y,
        Fmul => x * y,
        Fdiv => x / y,
        Sqrt => x.sqrt(),
        Floor => x.floor(),
        Ceil => x.ceil(),
        Ftrunc => x.trunc(),
        Roundeven => x.round_ties_even(),
        _ => return None,
    };
    (!result.is_nan()).then(|| element.float_bits(result))
}

pub fn cast(kind: CastOp, from: Element, to: Element, bits: u64) -> Option<u64> {
    use CastOp::*;
    let (signed, unsigned) = (i128::from(from.signed(bits)), i128::from(bits));
    let to_float = |value: i128| (value as f64 as i128 == value).then(|| to.float_bits(value as f64));
    let result = match kind {
        Zext | Trunc => unsigned,
        Sext => signed,
        ClampSs | ClampSu => clamp(signed, to, kind == ClampSs),
        ClampUs | ClampUu => clamp(unsigned, to, kind == ClampUs),
        Fptosi | Fptoui => clamp(from.float_value(bits) as i128, to, kind == Fptosi),
        Fconvert => {
            return Some(from.float_value(bits)).filter(|value| !value.is_nan()).map(|value| to.float_bits(value));
        }
        Sitofp => return to_float(signed),
        Uitofp => return to_float(unsigned),
    };
    Some(result as u64)
}

pub fn icmp(relation: IntRelation, element: Element, inputs: &[u64]) -> bool {
    let bias = if relation.is_signed() { element.sign_bit() } else { 0 };
    relation.holds((inputs[0] ^ bias).cmp(&(inputs[1] ^ bias)))
}

fn clamp(value: i128, element: Element, signed: bool) -> i128 {
    let half = i128::from(element.sign_bit());
    if signed { value.clamp(-half, half - 1) } else { value.clamp(0, 2 * half - 1) }
}
