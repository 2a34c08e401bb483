//! One instruction that does not touch memory.

use itertools::Itertools;

use super::{IrType, Operand, Printer, number};
use crate::meaning::{Cast, Lane, Precision, Sign, float};
use crate::program::{Coordinate, Instruction, Op};
use crate::types::{Element, Region, Type};

/// The ops that are intrinsics, each with its name there.
const INTRINSICS: &[(&str, &str)] = &[
    ("smin", "smin"),
    ("smax", "smax"),
    ("umin", "umin"),
    ("umax", "umax"),
    ("sadd_sat", "sadd.sat"),
    ("uadd_sat", "uadd.sat"),
    ("ssub_sat", "ssub.sat"),
    ("usub_sat", "usub.sat"),
    ("ctpop", "ctpop"),
    ("bitreverse", "bitreverse"),
    ("fma", "fma"),
    ("sqrt", "sqrt"),
    ("fabs", "fabs"),
    ("fmin", "minnum"),
    ("fmax", "maxnum"),
    ("floor", "floor"),
    ("ceil", "ceil"),
    ("ftrunc", "trunc"),
    ("roundeven", "roundeven"),
    ("math round", "round"),
    ("math copysign", "copysign"),
    ("math minimum", "minimum"),
    ("math maximum", "maximum"),
];

/// A `float` is written as the `double` of its value.
fn literal(element: Element, bits: u64) -> String {
    match element {
        Element::I1 => (bits == 1).to_string(),
        Element::F16 => format!("0xH{bits:04X}"),
        Element::BF16 => format!("0xR{bits:04X}"),
        Element::F32 if f32::from_bits(bits as u32).is_nan() => {
            format!("0x{:016X}", bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29)
        }
        Element::F32 => format!("0x{:016X}", float::number(element, Lane::Bits(bits)).unwrap_or_default().to_bits()),
        Element::F64 => format!("0x{bits:016X}"),
        _ => element.signed(bits).to_string(),
    }
}

fn constant(ty: Type, lanes: &[u64]) -> Operand {
    let (element, ty) = (ty.element, IrType::from(ty));
    let each = lanes.iter().map(|&bits| format!("{} {}", ty.element, literal(element, bits)));
    if lanes.iter().all_equal() {
        ty.splat(literal(element, lanes[0]))
    } else {
        ty.named(format!("<{}>", each.format(", ")))
    }
}

impl Printer<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) -> Option<Operand> {
        if matches!(instruction.op, Op::Allocate { .. } | Op::Load(_) | Op::Store(_) | Op::Atomic { .. }) {
            return self.memory(instruction);
        }
        let (result, inputs) =
            (instruction.result?, Vec::from_iter(instruction.inputs.iter().map(|&it| self.operand(it))));
        let (ty, from) = (self.type_of(result), instruction.inputs.first().map_or(result.ty, |input| input.ty));
        Some(match instruction.op {
            Op::Constant(ref lanes) => constant(result.ty, lanes),
            Op::Undef => ty.named("undef"),
            Op::Integer(_) if self.roots.contains_key(&result.id) => {
                let (base, offset) =
                    if inputs[0].ty == ty { (&inputs[0], &inputs[1]) } else { (&inputs[1], &inputs[0]) };
                self.emit(&ty, format!("getelementptr i8, {base}, {offset}"))
            }
            Op::Integer(op) => self.arithmetic(op.name, &inputs, result.ty.element),
            Op::Float(op) => self.arithmetic(op.name, &inputs, result.ty.element),
            Op::Cast(cast) => self.cast(cast, &inputs[0], from.element, result.ty),
            Op::Bitcast => self.convert("bitcast", &inputs[0], &ty),
            Op::Compare(relation) => {
                let kind = if from.element.is_float() { 'f' } else { 'i' };
                self.emit(&ty, format!("{kind}cmp {} {}, {}", relation.name, inputs[0], inputs[1].name))
            }
            Op::Select => self.emit(&ty, format!("select {}", inputs.iter().format(", "))),
            Op::Any | Op::All if from.lanes > 1 => {
                let name = if matches!(instruction.op, Op::Any) { "vector.reduce.or" } else { "vector.reduce.and" };
                self.call(&ty, name, &[&inputs[0].ty], &inputs)
            }
            // Intel's intrinsics index no predicates.
            Op::Read(region) | Op::Write(region) if instruction.index.is_some() && from.element == Element::I1 => {
                let bytes: Vec<_> =
                    inputs.iter().map(|input| self.convert("zext", input, &input.ty.of("i8"))).collect();
                let moved = match &bytes[..] {
                    [whole, part] => self.write(instruction, region, whole, part),
                    _ => self.read(instruction, region, &bytes[0], &ty.of("i8")),
                };
                self.convert("trunc", &moved, &ty)
            }
            Op::Read(region) => self.read(instruction, region, &inputs[0], &ty),
            Op::Write(region) => self.write(instruction, region, &inputs[0], &inputs[1]),
            Op::Shuffle(ref picks) if let [first, second, third] = &inputs[..] => {
                let lanes = 0..instruction.inputs[0].ty.lanes + instruction.inputs[1].ty.lanes;
                let joined = self.shuffle(&[first.clone(), second.clone()], lanes.map(Some));
                self.shuffle(&[joined, third.clone()], picks.iter().map(|&pick| pick.try_into().ok()))
            }
            Op::Shuffle(ref picks) => self.shuffle(&inputs, picks.iter().map(|&pick| pick.try_into().ok())),
            Op::Launch(Coordinate::GroupId, axis) => {
                self.call(&ty, &format!("genx.group.id.{}", ["x", "y", "z"][axis]), &[], &[])
            }
            Op::Launch(coordinate, axis) => {
                let (name, all) = (["local.id", "local.size", "", "group.count"][coordinate as usize], ty.by(Some(3)));
                let all = self.call(&all, &format!("genx.{name}"), &[&all], &[]);
                self.lane(&all, axis as u32)
            }
            Op::Dpas(shape) => {
                let code = |precision: Precision| number(Element::I32, precision.intrinsic_code());
                let (a, b, sums) = (
                    inputs[0].clone(),
                    inputs[1].clone(),
                    inputs.get(2).cloned().unwrap_or(ty.named("zeroinitializer")),
                );
                let is_signed = u32::from(!result.ty.element.is_float());
                let fields = [8, shape.rows, is_signed, is_signed].map(|field| number(Element::I32, field));
                let arguments = [&[sums, b.clone(), a.clone(), code(shape.b), code(shape.a)][..], &fields].concat();
                self.call(&ty, "genx.dpas2", &[&ty, &ty, &b.ty, &a.ty], &arguments)
            }
            _ => inputs[0].clone(),
        })
    }

    fn arithmetic(&mut self, name: &str, inputs: &[Operand], element: Element) -> Operand {
        let (ty, first) = (&inputs[0].ty, inputs[0].clone());
        match name {
            _ if let Some(&(_, intrinsic)) = INTRINSICS.iter().find(|names| names.0 == name) => {
                self.call(ty, intrinsic, &[ty], inputs)
            }
            "abs" | "ctlz" | "cttz" => self.call(ty, name, &[ty], &[first, number(Element::I1, false)]),
            "rotl" => self.call(ty, "fshl", &[ty], &[first.clone(), first, inputs[1].clone()]),
            "fneg" => self.emit(ty, format!("fneg {first}")),
            "math rem" => self.arithmetic("frem", inputs, element),
            "fsat" => {
                let [zero, one] =
                    [0.0, 1.0].map(|bound| ty.splat(literal(element, float::nearest_bits(element, bound))));
                let raised = self.arithmetic("fmax", &[first, zero], element);
                self.arithmetic("fmin", &[raised, one], element)
            }
            "smulh" | "umulh" => {
                let (wide, extend) =
                    (ty.of(format!("i{}", 2 * element.bits())), if name == "smulh" { "sext" } else { "zext" });
                let factors = [0, 1].map(|index| self.convert(extend, &inputs[index], &wide));
                let product = self.arithmetic("mul", &factors, element);
                let high = self.arithmetic("lshr", &[product, wide.splat(element.bits())], element);
                self.convert("trunc", &high, ty)
            }
            _ => self.emit(ty, format!("{name} {first}, {}", inputs[1].name)),
        }
    }

    pub(super) fn convert(&mut self, name: &str, value: &Operand, to: &IrType) -> Operand {
        if value.ty == *to { value.clone() } else { self.emit(to, format!("{name} {value} to {to}")) }
    }

    fn cast(&mut self, cast: Cast, value: &Operand, from: Element, to: Type) -> Operand {
        let (ty, widens) = (IrType::from(to), to.element.bits() > from.bits());
        match cast {
            Cast::Extend(_) | Cast::Truncate | Cast::ToFloat(_) => self.convert(&cast.name(), value, &ty),
            Cast::ToInteger(_) => {
                self.call(&ty, &format!("{}.sat", cast.name()), &[&ty, &value.ty], std::slice::from_ref(value))
            }
            Cast::Convert if from.bits() == to.element.bits() => {
                let single = self.convert("fpext", value, &if value.ty == ty { ty.clone() } else { ty.of("float") });
                self.convert("fptrunc", &single, &ty)
            }
            Cast::Convert => self.convert(if widens { "fpext" } else { "fptrunc" }, value, &ty),
            Cast::Clamp(sign, range) => {
                let bound = |far: i128| {
                    value.ty.splat(literal(from, from.wrap(sign.clamp(from, range.clamp(to.element, far)))))
                };
                let [raise, lower] = if sign == Sign::Signed { ["smax", "smin"] } else { ["umax", "umin"] };
                let raised = self.arithmetic(raise, &[value.clone(), bound(i128::MIN)], from);
                let clamped = self.arithmetic(lower, &[raised, bound(i128::MAX)], from);
                self.convert(&if widens { Cast::Extend(sign) } else { Cast::Truncate }.name(), &clamped, &ty)
            }
        }
    }

    /// A scalar becomes a vector of one lane.
    pub(super) fn vector(&mut self, value: &Operand) -> Operand {
        let ty = value.ty.by(Some(1));
        if value.ty.lanes.is_some() {
            value.clone()
        } else {
            self.emit(&ty, format!("insertelement {ty} poison, {value}, i32 0"))
        }
    }

    pub(super) fn lane(&mut self, value: &Operand, lane: u32) -> Operand {
        if value.ty.lanes.is_none() {
            value.clone()
        } else {
            self.emit(&value.ty.by(None), format!("extractelement {value}, i32 {lane}"))
        }
    }

    /// A vector of one lane becomes a scalar.
    pub(super) fn plain(&mut self, value: Operand) -> Operand {
        if value.ty.lanes == Some(1) { self.lane(&value, 0) } else { value }
    }

    /// The `picks` count through the lanes of one input or two.
    fn shuffle(&mut self, inputs: &[Operand], picks: impl Iterator<Item = Option<u32>>) -> Operand {
        let shuffled = |this: &mut Self, [a, b]: [&Operand; 2], picks: Vec<Option<u32>>| {
            let mask = picks.iter().map(|pick| pick.map_or("i32 poison".to_owned(), |pick| format!("i32 {pick}")));
            let (ty, count) = (a.ty.by(Some(picks.len() as u32)), picks.len());
            this.emit(&ty, format!("shufflevector {a}, {b}, <{count} x i32> <{}>", mask.format(", ")))
        };
        let counts: Vec<_> = inputs.iter().map(|input| input.ty.lanes.unwrap_or(1)).collect();
        let (first, most) = (counts[0], counts.iter().copied().max().unwrap_or(1));
        let mut padded = Vec::new();
        for (input, count) in inputs.iter().zip(counts) {
            let input = self.vector(input);
            let padding = (0..most).map(|lane| (lane < count).then_some(lane)).collect();
            padded.push(if count == most {
                input
            } else {
                shuffled(self, [&input, &input.ty.named("poison")], padding)
            });
        }
        padded.push(padded[0].ty.named("poison"));
        let picks = picks.map(|pick| pick.map(|pick| if pick < first { pick } else { pick - first + most }));
        let result = shuffled(self, [&padded[0], &padded[1]], picks.collect());
        self.plain(result)
    }

    /// The fields of `rdregion` and `wrregion`, if the instruction is to be one.
    fn region_fields(&mut self, instruction: &Instruction, region: Region) -> Option<[Operand; 5]> {
        let (whole, result) = (instruction.inputs[0], instruction.result?);
        let is_data = whole.ty.element != Element::I1 && whole.ty.lanes > 1 && !self.roots.contains_key(&whole.id);
        let offset = region.offset * whole.ty.element.bytes();
        let offsets = match instruction.index.map(|index| self.operand(index)) {
            // With an index for each row, the intrinsics ignore `vstride`.
            Some(index) => {
                let ty = instruction.index?.ty;
                let rows = (0..ty.lanes).map(|row| u64::from(offset + row * region.vstride * whole.ty.element.bytes()));
                self.arithmetic("add", &[index, constant(ty, &rows.collect::<Vec<_>>())], Element::I16)
            }
            None if is_data && result.id % 2 == 0 => number(Element::I16, offset),
            None => return None,
        };
        let [vstride, width, stride] =
            [region.vstride, region.width, region.stride].map(|field| number(Element::I32, field));
        Some([vstride, width, stride, offsets, number(Element::I32, "undef")])
    }

    fn read(&mut self, instruction: &Instruction, region: Region, whole: &Operand, ty: &IrType) -> Operand {
        let Some(fields) = self.region_fields(instruction, region) else {
            return self.shuffle(
                std::slice::from_ref(whole),
                (0..ty.lanes.unwrap_or(1)).map(|lane| Some(region.position(lane))),
            );
        };
        let name = if instruction.inputs[0].ty.element.is_float() { "genx.rdregionf" } else { "genx.rdregioni" };
        let whole = self.vector(whole);
        self.call(ty, name, &[ty, &whole.ty, &fields[3].ty], &[std::slice::from_ref(&whole), &fields[..]].concat())
    }

    fn write(&mut self, instruction: &Instruction, region: Region, whole: &Operand, part: &Operand) -> Operand {
        let (mask, [all, some]) =
            (instruction.mask.map(|mask| self.operand(mask)), [whole, part].map(|it| it.ty.lanes.unwrap_or(1)));
        let Some(fields) = self.region_fields(instruction, region) else {
            let old = mask
                .as_ref()
                .map(|_| self.shuffle(std::slice::from_ref(whole), (0..some).map(|lane| Some(region.position(lane)))));
            let part = mask
                .zip(old)
                .map_or(part.clone(), |(mask, old)| self.emit(&part.ty, format!("select {mask}, {part}, {old}")));
            let pick = |lane| (0..some).rfind(|&from| region.position(from) == lane).map_or(lane, |from| all + from);
            return self.shuffle(&[whole.clone(), part], (0..all).map(|lane| Some(pick(lane))));
        };
        let name = if instruction.inputs[0].ty.element.is_float() { "genx.wrregionf" } else { "genx.wrregioni" };
        let (whole, mask) = (self.vector(whole), mask.unwrap_or_else(|| number(Element::I1, true)));
        let arguments = [&[whole.clone(), part.clone()], &fields[..], std::slice::from_ref(&mask)].concat();
        let result = self.call(&whole.ty, name, &[&whole.ty, &part.ty, &fields[3].ty, &mask.ty], &arguments);
        self.plain(result)
    }
}
