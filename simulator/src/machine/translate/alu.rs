//! ALU instructions, in terms of the operations that the simulator shares with vISA.

use genx_isa::{Condition, DataType, Destination, Detail, MathFunction, Opcode as Native, Place};
use genx_visa::{Opcode, Relation, Type};

use super::operand::{Steps, type_of};
use super::{Translated, unsupported};
use crate::alu::fast::{Input, Output};
use crate::machine::code::{Code, Decoded};
use crate::machine::math_macro::{MacroKind, MathMacro};
use crate::machine::micro::{Micro, contiguous};
use crate::machine::registers::{ACCUMULATORS, EXPONENTS, SPARE_FLAG, WIDE_ACCUMULATORS};

/// The truth table of "the second source where the first has a 1, else the third".
const BIT_SELECT: u8 = 0xd8;

/// The sources that an operation takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Domain {
    Any,
    Integers,
    /// Integers, whose sign means nothing.
    Bits,
    Floats,
}

/// The opcodes that are one operation on their sources as they stand.
fn plain(opcode: Native, detail: Detail) -> Option<(Opcode, Domain)> {
    use Domain::*;
    Some(match (opcode, detail) {
        (Native::Add, _) => (Opcode::Add, Any),
        (Native::Mul, _) => (Opcode::Mul, Any),
        (Native::Add3, _) => (Opcode::Add3, Integers),
        (Native::Avg, _) => (Opcode::Avg, Integers),
        (Native::Dp4a, _) => (Opcode::Dp4a, Integers),
        (Native::Not, _) => (Opcode::Not, Integers),
        (Native::And, _) => (Opcode::And, Integers),
        (Native::Or, _) => (Opcode::Or, Integers),
        (Native::Xor, _) => (Opcode::Xor, Integers),
        (Native::Shl, _) => (Opcode::Shl, Integers),
        (Native::Shr, _) => (Opcode::Shr, Integers),
        (Native::Asr, _) => (Opcode::Asr, Integers),
        (Native::Rol, _) => (Opcode::Rol, Integers),
        (Native::Ror, _) => (Opcode::Ror, Integers),
        (Native::Bfe, _) => (Opcode::Bfe, Integers),
        (Native::Fbh, _) => (Opcode::Fbh, Integers),
        (Native::Fbl, _) => (Opcode::Fbl, Bits),
        (Native::Lzd, _) => (Opcode::Lzd, Bits),
        (Native::Cbit, _) => (Opcode::Cbit, Bits),
        (Native::Bfrev, _) => (Opcode::Bfrev, Bits),
        (Native::Frc, _) => (Opcode::Frc, Floats),
        (Native::Rndd, _) => (Opcode::Rndd, Floats),
        (Native::Rndu, _) => (Opcode::Rndu, Floats),
        (Native::Rnde, _) => (Opcode::Rnde, Floats),
        (Native::Rndz, _) => (Opcode::Rndz, Floats),
        (_, Detail::Table(table)) => (Opcode::Bfn(table), Integers),
        (_, Detail::Math(MathFunction::Inv)) => (Opcode::Inv, Floats),
        (_, Detail::Math(MathFunction::Log)) => (Opcode::Log, Floats),
        (_, Detail::Math(MathFunction::Exp)) => (Opcode::Exp, Floats),
        (_, Detail::Math(MathFunction::Sqrt)) => (Opcode::Sqrt, Floats),
        (_, Detail::Math(MathFunction::Rsqrt)) => (Opcode::Rsqrt, Floats),
        (_, Detail::Math(MathFunction::Sin)) => (Opcode::Sin, Floats),
        (_, Detail::Math(MathFunction::Cos)) => (Opcode::Cos, Floats),
        (_, Detail::Math(MathFunction::Quotient)) => (Opcode::Div, Integers),
        (_, Detail::Math(MathFunction::Remainder)) => (Opcode::Mod, Integers),
        _ => return None,
    })
}

fn relation(condition: Option<Condition>) -> Translated<Relation> {
    Ok(match condition {
        Some(Condition::Eq) => Relation::Eq,
        Some(Condition::Ne) => Relation::Ne,
        Some(Condition::Gt) => Relation::Gt,
        Some(Condition::Ge) => Relation::Ge,
        Some(Condition::Lt) => Relation::Lt,
        Some(Condition::Le) => Relation::Le,
        _ => return Err(unsupported("this opcode with this condition")),
    })
}

fn require(domain: Domain, sources: &[Input]) -> Translated<()> {
    let is_float = domain == Domain::Floats || domain == Domain::Any && sources[0].ty.is_float();
    let fits = sources.iter().all(|source| source.ty.is_float() == is_float);
    fits.then_some(()).ok_or_else(|| unsupported("this opcode with these types"))
}

pub(super) fn translate(code: &Code, decoded: &Decoded) -> Translated<Vec<Micro>> {
    let instruction = &decoded.instruction;
    let destination = instruction.destination.expect("each ALU instruction has one");
    if code.isa.has_no_effect(instruction) {
        return Ok(vec![]);
    }
    let mut steps = Steps::new(code, decoded);
    let sources: Vec<_> = instruction.sources().map(|source| steps.source(source)).collect::<Translated<_>>()?;
    let result = match destination.place {
        Place::Direct { .. } if !destination.place.is_null() => steps.output(destination.into())?,
        _ => steps.temporary(type_of(destination.ty)),
    };
    let mut alu = Alu {
        steps,
        destination,
        result,
        flag: instruction.sets_flag().then(|| instruction.first_flag_bit() as usize),
    };
    alu.operation(&sources)?;
    alu.deliver()
}

struct Alu<'a> {
    steps: Steps<'a>,
    destination: Destination,
    /// The destination, or a temporary in its place.
    result: Output,
    /// The bit of the flags for lane 0, until a step has set them.
    flag: Option<usize>,
}

impl Alu<'_> {
    fn operation(&mut self, sources: &[Input]) -> Translated<()> {
        let instruction = self.steps.instruction;
        let has_narrow_float =
            instruction.types().any(|ty| matches!(ty, DataType::Bf8 | DataType::Hf8 | DataType::Tf32));
        match (instruction.opcode, sources) {
            _ if instruction.is_math_macro() => self.math_macro(sources),
            (opcode, _) if has_narrow_float || opcode == Native::Srnd => self.narrow_float(sources),
            (Native::Mov | Native::Movi, _) => self.as_it_stands(Opcode::Mov, &sources[..1]),
            (Native::Sel, _) if instruction.condition.is_none() => self.as_it_stands(Opcode::Sel, sources),
            (Native::Sel, _) => match relation(instruction.condition)? {
                Relation::Lt => self.arithmetic(Opcode::Min, Domain::Any, sources),
                Relation::Ge => self.arithmetic(Opcode::Max, Domain::Any, sources),
                _ => self.select_by(sources, sources),
            },
            // The finalizer's idle `csel`, which clears the buffers of operands.
            (Native::Csel, &[a, ..])
                if instruction.condition.is_none() && instruction.sources[0] == instruction.sources[1] =>
            {
                self.as_it_stands(Opcode::Mov, &[a])
            }
            (Native::Csel, &[a, b, tested]) => self.select_by(&[tested, Input::immediate(tested.ty, 0)], &[a, b]),
            (Native::Cmp, _) => self.compare(sources),
            (Native::Add | Native::Add3, _) if instruction.condition == Some(Condition::Overflow) => {
                require(Domain::Integers, sources)?;
                self.steps.compute(Opcode::Add3o, false, sources, self.result).flag = self.flag.take();
                Ok(())
            }
            (Native::Addc | Native::Subb, _) => self.with_carry(sources),
            (Native::Mad, &[addend, a, b]) => self.arithmetic(Opcode::Mad, Domain::Any, &[a, b, addend]),
            (Native::Mac, &[a, b]) => {
                let accumulator = self.accumulator()?;
                let addend = self.steps.reread(self.wide(accumulator).unwrap_or(accumulator));
                self.arithmetic(Opcode::Mad, Domain::Any, &[a, b, addend])
            }
            (Native::Mach | Native::Macl, &[a, b]) => self.finish_product(a, b),
            (Native::Bfi1, &[width, offset]) => self.arithmetic(
                Opcode::Bfi,
                Domain::Integers,
                &[width, offset, Input::immediate(Type::D, !0), Input::ZERO],
            ),
            (Native::Bfi2, &[mask, field, rest]) => {
                require(Domain::Integers, sources)?;
                let offset = self.steps.value(Opcode::Fbl, &[unsigned(mask)], Type::UD);
                let field = self.steps.value(Opcode::Shl, &[field, offset], Type::UD);
                self.arithmetic(Opcode::Bfn(BIT_SELECT), Domain::Integers, &[mask, field, rest])
            }
            (opcode, _) => {
                let (opcode, domain) =
                    plain(opcode, instruction.detail).ok_or_else(|| unsupported("this operation"))?;
                self.arithmetic(opcode, domain, sources)
            }
        }
    }

    fn as_it_stands(&mut self, opcode: Opcode, sources: &[Input]) -> Translated<()> {
        self.steps.compute(opcode, self.steps.instruction.saturate, sources, self.result);
        self.widen(self.result);
        Ok(())
    }

    fn arithmetic(&mut self, opcode: Opcode, domain: Domain, sources: &[Input]) -> Translated<()> {
        require(domain, sources)?;
        let is_float = sources[0].ty.is_float();
        let is_product = matches!(opcode, Opcode::Mul | Opcode::Mad);
        if is_product && !is_float && sources[..2].iter().any(|source| source.ty.bytes() == 8) {
            return Err(unsupported("products of 64-bit integers"));
        }
        let sources: Vec<_> =
            sources.iter().map(|&source| if domain == Domain::Bits { unsigned(source) } else { source }).collect();
        if is_float != self.result.ty().is_float() {
            let widest = sources.iter().map(|source| source.ty).max_by_key(|ty| ty.bytes()).unwrap_or(Type::F);
            let value =
                self.steps.value(opcode, &sources, if is_float || widest.bytes() >= 4 { widest } else { Type::D });
            return self.as_it_stands(Opcode::Mov, &[value]);
        }
        match self.wide(self.result).filter(|_| is_product && !self.steps.instruction.saturate) {
            Some(wide) => {
                self.steps.compute(opcode, false, &sources, wide);
                self.copy(self.steps.reread(wide), self.result);
                Ok(())
            }
            None => self.as_it_stands(opcode, &sources),
        }
    }

    fn copy(&mut self, from: Input, to: Output) {
        self.steps.compute(Opcode::Mov, false, &[from], to);
    }

    fn accumulator(&self) -> Translated<Output> {
        self.steps.output(self.steps.code.isa.implicit_accumulator(self.destination))
    }

    /// All 64 bits of those elements, if they are dwords of an accumulator.
    fn wide(&self, output: Output) -> Option<Output> {
        let Output::Region { start, ty: Type::D | Type::UD, stride } = output else { return None };
        let is_accumulator = (ACCUMULATORS..WIDE_ACCUMULATORS).contains(&start);
        is_accumulator.then(|| Output::Region {
            start: WIDE_ACCUMULATORS + 2 * (start - ACCUMULATORS),
            ty: Type::Q,
            stride,
        })
    }

    /// After a write of only the lower halves.
    fn widen(&mut self, written: Output) {
        if let Some(wide) = self.wide(written) {
            self.copy(self.steps.reread(written), wide);
        }
    }

    /// The accumulator has `a` times the lower word of `b`, from the `mul` before.
    fn finish_product(&mut self, a: Input, b: Input) -> Translated<()> {
        require(Domain::Integers, &[a, b])?;
        let accumulator = self.accumulator()?;
        let wide = self
            .wide(accumulator)
            .filter(|_| a.ty.bytes() < 8)
            .ok_or_else(|| unsupported("this opcode with these types"))?;
        let dword = if b.ty.is_signed() { Type::D } else { Type::UD };
        let upper = self.steps.value(Opcode::And, &[b, Input::immediate(Type::UD, 0xffff_0000)], dword);
        let sources = [a, upper, self.steps.reread(wide)];
        if !self.steps.code.isa.writes_accumulator(self.steps.instruction)
            || self.steps.instruction.opcode == Native::Macl
        {
            return self.as_it_stands(Opcode::Mad, &sources);
        }
        self.steps.compute(Opcode::Mad, false, &sources, wide);
        let product = self.steps.reread(wide);
        self.copy(product, accumulator);
        self.as_it_stands(Opcode::Asr, &[product, Input::immediate(Type::UW, 32)])
    }

    fn with_carry(&mut self, sources: &[Input]) -> Translated<()> {
        require(Domain::Integers, sources)?;
        let opcode = if self.steps.instruction.opcode == Native::Addc { Opcode::Addc } else { Opcode::Subb };
        let (sources, carry): (Vec<_>, _) = (sources.iter().copied().map(unsigned).collect(), self.accumulator()?);
        self.steps.compute(opcode, false, &sources, self.result).outputs[1] = carry;
        self.widen(carry);
        Ok(())
    }

    fn compare(&mut self, sources: &[Input]) -> Translated<()> {
        require(Domain::Any, sources)?;
        let output = if self.destination.place.is_null() { Output::None } else { self.result };
        let (relation, sources) = match self.steps.instruction.condition {
            Some(Condition::Unordered) => {
                let [a, b] =
                    [0, 1].map(|index| self.steps.value(Opcode::Cmp(Relation::Ne), &[sources[index]; 2], Type::D));
                (Relation::Ne, vec![self.steps.value(Opcode::Or, &[a, b], Type::D), Input::ZERO])
            }
            condition => (relation(condition)?, sources.to_vec()),
        };
        self.steps.compute(Opcode::Cmp(relation), false, &sources, output).flag = self.flag.take();
        self.widen(output);
        Ok(())
    }

    /// Takes the first of the `choices` where the condition holds between the two that are `compared`.
    fn select_by(&mut self, compared: &[Input], choices: &[Input]) -> Translated<()> {
        require(Domain::Any, compared)?;
        let (opcode, spare) = (Opcode::Cmp(relation(self.steps.instruction.condition)?), Some(8 * SPARE_FLAG));
        self.steps.compute(opcode, false, compared, Output::None).flag = spare;
        self.steps.compute(Opcode::Sel, self.steps.instruction.saturate, choices, self.result).chooser = spare;
        self.widen(self.result);
        Ok(())
    }

    fn narrow_float(&mut self, sources: &[Input]) -> Translated<()> {
        use DataType::*;
        let types: Vec<_> = self.steps.instruction.types().collect();
        match (self.steps.instruction.opcode, types[0], types[1]) {
            (Native::Mov, to, from) if to == from => self.as_it_stands(Opcode::Mov, sources),
            (Native::Mov, F, Tf32) => self.as_it_stands(Opcode::Mov, &[Input { ty: Type::F, ..sources[0] }]),
            (Native::Mov, Bf8 | Hf8, HF) | (Native::Mov, HF, Bf8 | Hf8) | (Native::Mov, Tf32, F) => {
                self.as_it_stands(Opcode::Fcvt, sources)
            }
            (Native::Srnd, Bf8 | UB, HF) | (Native::Srnd, HF, F) => self.as_it_stands(Opcode::Srnd, sources),
            _ => Err(unsupported("this opcode with these types")),
        }
    }

    fn math_macro(&mut self, sources: &[Input]) -> Translated<()> {
        let instruction = self.steps.instruction;
        if !instruction.types().all(|ty| ty == self.destination.ty && matches!(ty, DataType::F | DataType::DF)) {
            return Err(unsupported("this opcode with these types"));
        }
        let kind = match instruction.detail {
            Detail::Math(MathFunction::Invm) => MacroKind::Reciprocal,
            Detail::Math(_) => MacroKind::ReciprocalRoot,
            _ => MacroKind::MultiplyAdd,
        };
        // Whatever the fields for regions hold, lanes are consecutive.
        let extended = |start: Option<usize>, input: Input, mme: Option<u8>| {
            let consecutive = start.map_or(input, |start| Input {
                modifier: input.modifier,
                ..self.steps.reread(contiguous(start, input.ty))
            });
            (consecutive, mme.map(|mme| EXPONENTS + 64 * usize::from(mme)))
        };
        let mut operands = vec![];
        for (source, &input) in instruction.sources().zip(sources) {
            let genx_isa::Source::Register(source) = source else {
                return Err(unsupported("a math macro on an immediate"));
            };
            let start = self.steps.code.locate(source.place, (self.steps.lanes * source.ty.bytes()) as usize)?;
            operands.push(extended(Some(start), input, source.mme));
        }
        let destination = extended(None, self.steps.reread(self.result), self.destination.mme);
        self.steps.all.push(Micro::MathMacro(Box::new(MathMacro {
            kind,
            sources: operands,
            destination,
            flag: self.flag.take(),
        })));
        Ok(())
    }

    /// Takes the result wherever else it goes.
    fn deliver(mut self) -> Translated<Vec<Micro>> {
        let (instruction, result) = (self.steps.instruction, self.steps.reread(self.result));
        if let Some(flag) = self.flag {
            let opcode = Opcode::Cmp(relation(instruction.condition)?);
            self.steps.compute(opcode, false, &[result, Input::immediate(result.ty, 0)], Output::None).flag =
                Some(flag);
        }
        if instruction.options.writes_accumulator
            && !matches!(instruction.opcode, Native::Mach | Native::Addc | Native::Subb)
        {
            let accumulator = self.accumulator()?;
            self.copy(result, accumulator);
            self.widen(accumulator);
        }
        if let (Place::Indirect { .. }, Output::Region { start, .. }) = (self.destination.place, self.result) {
            self.steps.all.push(Micro::Scatter(self.destination.into(), start));
        }
        Ok(self.steps.all)
    }
}

fn unsigned(source: Input) -> Input {
    Input { ty: Type::integer(source.ty.bytes(), false).unwrap_or(source.ty), ..source }
}
