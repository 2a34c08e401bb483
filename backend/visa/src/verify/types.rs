//! The types that each ALU instruction takes, on each device.

use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use crate::{Alu, Fp64, Int64Op, Modifier, Opcode, Saturation, Source, Type};

impl Verifier<'_> {
    /// `destinations` is empty if the instruction writes a predicate.
    pub(super) fn types(self, alu: &Alu, destinations: &[Type], sources: &[Type]) -> Checked {
        let info = alu.opcode.info();
        let all = || destinations.iter().chain(sources).copied();
        all().try_for_each(|ty| one_of("an operand's type", ty, info.types))?;
        let result = destinations.first().copied();
        let saturates = match info.saturation {
            Saturation::Never => false,
            Saturation::Floats => result.is_some_and(Type::is_float),
            Saturation::Always => true,
        };
        require!(saturates || !alu.saturate, "this instruction cannot saturate");

        match (alu.opcode, result) {
            (Opcode::Mov, Some(result)) => self.conversion(alu, result, sources[0])?,
            (Opcode::Cmp(_), _) => compatible(sources.iter().copied())?,
            _ => compatible(all())?,
        }
        if let Some(result) = result {
            self.particular_types(alu.opcode, result, sources)?;
        }
        if all().any(|ty| ty == Type::DF) {
            self.has(self.device.fp64 != Fp64::None, "doubles")?;
            let divides = matches!(alu.opcode, Opcode::Div | Opcode::Inv);
            require!(alu.opcode != Opcode::Div || !alu.saturate, "div of doubles cannot saturate");
            self.has(!divides || self.device.fp64 == Fp64::Native, "division of doubles")?;
        }
        if all().any(|ty| matches!(ty, Type::Q | Type::UQ)) {
            self.int64(alu, all().any(Type::is_float), sources)?;
        }
        Ok(())
    }

    fn conversion(self, alu: &Alu, to: Type, from: Type) -> Checked {
        if to == Type::BF || from == Type::BF {
            self.has(self.device.bf16_conversion, "bf")?;
            require!([to, from].iter().all(|ty| matches!(ty, Type::BF | Type::F)), "bf converts only to and from f");
            require!(!alu.saturate && modifiers(alu).next().is_none(), "a move of bf takes no modifier");
        }
        Ok(())
    }

    fn particular_types(self, opcode: Opcode, result: Type, sources: &[Type]) -> Checked {
        let first = sources[0];
        if matches!(opcode, Opcode::Shl | Opcode::Shr | Opcode::Asr | Opcode::Rol | Opcode::Ror) {
            require!(
                sources[1].bytes() <= first.bytes().max(result.bytes()).max(4),
                "a 64-bit count needs a 64-bit value"
            );
        }
        match opcode {
            Opcode::Cmp(_) if first.is_float() => one_of("the result's size", result.bytes(), &[first.bytes()])?,
            Opcode::Div if result.is_integer() => self.has(self.device.integer_divide, "integer division")?,
            Opcode::Mul if result.is_integer() => {
                let legal: &[u32] = if result.bytes() == 8 { &[4] } else { &[1, 2, 4] };
                sources.iter().try_for_each(|ty| one_of("a factor's size", ty.bytes(), legal))?;
            }
            Opcode::Mulh => sources.iter().try_for_each(|&ty| one_of("a factor's type", ty, &[result]))?,
            Opcode::Shr => require!(!first.is_signed(), "shr shifts an unsigned source"),
            Opcode::Asr => require!(first.is_signed(), "asr shifts a signed source"),
            Opcode::Rol | Opcode::Ror => one_of("the result's size", result.bytes(), &[first.bytes()])?,
            Opcode::Sad2 | Opcode::Sad2add => {
                sources[..2].iter().try_for_each(|ty| one_of("a compared source's size", ty.bytes(), &[1]))?;
                sources[2..].iter().chain([&result]).try_for_each(|ty| one_of("a sum's size", ty.bytes(), &[2]))?;
            }
            Opcode::Bfe => one_of("the value's type", sources[2], &[result])?,
            Opcode::Cbit | Opcode::Fbh => one_of("the result's type", result, &[Type::UD])?,
            _ => {}
        }
        Ok(())
    }

    fn int64(self, alu: &Alu, has_float: bool, sources: &[Type]) -> Checked {
        let operation = match alu.opcode {
            Opcode::Mov if has_float => Int64Op::ConvertFloat,
            Opcode::Mov => Int64Op::Move,
            Opcode::Add => Int64Op::Add,
            Opcode::Mul => Int64Op::WideningMultiply,
            Opcode::Shl | Opcode::Shr | Opcode::Asr => Int64Op::Shift,
            Opcode::Rol | Opcode::Ror => Int64Op::Rotate,
            Opcode::Cmp(_) => Int64Op::Compare,
            Opcode::Sel => Int64Op::Select,
            Opcode::Min | Opcode::Max => Int64Op::MinMax,
            _ => Int64Op::Logic,
        };
        // A modifier of a float that is being converted is no integer operation.
        let modified = modifiers(alu).filter(|_| !sources[0].is_float()).map(|modifier| match modifier {
            Modifier::Neg => Int64Op::Add,
            // Intel's compiler widens the magnitude of a dword in one move.
            Modifier::Abs if sources.iter().all(|ty| ty.bytes() < 8) => Int64Op::Add,
            Modifier::Abs | Modifier::NegAbs => Int64Op::Abs,
            Modifier::Not => Int64Op::Logic,
        });
        let saturated = (alu.saturate && !has_float).then_some(Int64Op::Saturate);
        let mut needed = [operation].into_iter().chain(modified).chain(saturated);
        needed.try_for_each(|op| self.has(self.device.int64.has(op), format_args!("64-bit integer operation {op:?}")))
    }
}

fn modifiers(alu: &Alu) -> impl Iterator<Item = Modifier> {
    alu.sources.iter().filter_map(|source| match *source {
        Source::Region { modifier, .. } => modifier,
        _ => None,
    })
}

/// Integers mix with one another, and `f` with `hf`.
fn compatible(mut types: impl Iterator<Item = Type>) -> Checked {
    let class = |ty: Type| (ty.is_float(), ty == Type::DF);
    let Some(first) = types.next() else { return Ok(()) };
    types
        .find(|&ty| class(ty) != class(first))
        .map_or(Ok(()), |ty| Err(format!("types {first} and {ty} do not mix").into()))
}
