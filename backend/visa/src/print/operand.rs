use std::fmt::{self, Display, Formatter};

use crate::{
    Destination, Element, Execution, Immediate, Kernel, LscAddress, LscShape, Origin, Predicate, Raw, Region, Scalar,
    Source, Space, VarId,
};

/// An operand, with the kernel that knows the names of its variables.
pub(super) struct In<'a, T>(pub &'a Kernel, pub T);

impl Display for In<'_, VarId> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.variable_name(self.1))
    }
}

impl Display for In<'_, Element> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}({},{})", In(self.0, self.1.variable), self.1.row, self.1.column)
    }
}

impl Display for In<'_, Raw> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", In(self.0, self.1.variable), self.1.offset)
    }
}

/// The payload of an LSC message, where an offset of zero is left out.
pub(super) struct Payload(pub Raw);

impl Display for In<'_, Payload> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.1.0 {
            Raw { variable, offset: 0 } => In(self.0, variable).fmt(f),
            raw => In(self.0, raw).fmt(f),
        }
    }
}

impl Display for In<'_, Scalar> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.1 {
            Scalar::Element(element) => In(self.0, Source::direct(element, Region::SCALAR)).fmt(f),
            Scalar::Immediate(immediate) => immediate.fmt(f),
        }
    }
}

/// A scalar of an LSC address, which has neither a region nor a type.
pub(super) struct Bare(pub Scalar);

impl Display for In<'_, Bare> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.1.0 {
            Scalar::Element(Element { variable, row: 0, column: 0 }) => In(self.0, variable).fmt(f),
            Scalar::Element(element) => In(self.0, element).fmt(f),
            Scalar::Immediate(immediate) => write!(f, "{:#x}", immediate.bits()),
        }
    }
}

fn write_region(f: &mut Formatter<'_>, kernel: &Kernel, origin: Origin, region: fmt::Arguments<'_>) -> fmt::Result {
    match origin {
        Origin::Direct(Element { variable, column, .. }) if kernel.state_elements(variable).is_some() => {
            write!(f, "{}({column})", In(kernel, variable))
        }
        Origin::Direct(element) => write!(f, "{}<{region}>", In(kernel, element)),
        Origin::Indirect { address, element, offset, ty } => {
            write!(f, "r[{}({element}),{offset}]<{region}>:{ty}", In(kernel, address))
        }
    }
}

impl Display for In<'_, Source> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.1 {
            Source::Region { origin, region: Region { vertical_stride, width, stride }, modifier } => {
                f.write_str(modifier.map_or("", |modifier| modifier.name()))?;
                match vertical_stride {
                    Some(vertical) => write_region(f, self.0, origin, format_args!("{vertical};{width},{stride}")),
                    None => write_region(f, self.0, origin, format_args!("{width},{stride}")),
                }
            }
            Source::Immediate(immediate) => immediate.fmt(f),
            Source::Predicate(variable) => In(self.0, variable).fmt(f),
            Source::Address { variable, element, width } => write!(f, "{}({element})<{width}>", In(self.0, variable)),
            Source::AddressOf { variable, offset } => write!(f, "&{}[{offset}]", In(self.0, variable)),
        }
    }
}

impl Display for In<'_, Destination> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.1 {
            Destination::Region { origin, stride } => write_region(f, self.0, origin, format_args!("{stride}")),
            Destination::Predicate(variable) => In(self.0, variable).fmt(f),
            Destination::Address { variable, element } => write!(f, "{}({element})<1>", In(self.0, variable)),
        }
    }
}

impl Display for In<'_, Predicate> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({}{}", if self.1.invert { "!" } else { "" }, In(self.0, self.1.variable))?;
        match self.1.reduction {
            Some(reduction) => write!(f, ".{reduction})"),
            None => f.write_str(")"),
        }
    }
}

/// The surface of a legacy message, after a blank; nothing in global memory.
impl Display for In<'_, Space> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.1 {
            Space::Global | Space::Binding(_) | Space::Bindless(_) => Ok(()),
            Space::Shared => f.write_str(" %slm"),
            Space::Stateless => f.write_str(" %scratch"),
            Space::Surface(variable) => write!(f, " {}", In(self.0, variable)),
        }
    }
}

/// The address of an LSC message, and its pitch if it has one.
pub(super) struct Address(pub Space, pub LscAddress, pub Option<Scalar>);

impl Display for In<'_, Address> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Address(space, LscAddress { addresses, size, scale, offset }, pitch) = self.1;
        match space {
            Space::Binding(index) => write!(f, "bti({})[", In(self.0, Bare(index)))?,
            Space::Bindless(offset) => write!(f, "bss({})[", In(self.0, Bare(offset)))?,
            _ => f.write_str("flat[")?,
        }
        if scale != 1 {
            write!(f, "{scale:#x}*")?;
        }
        write!(f, "{}{}", In(self.0, Payload(addresses)), Offset(offset))?;
        pitch.into_iter().try_for_each(|pitch| write!(f, ",{}", In(self.0, Bare(pitch))))?;
        write!(f, "]:{size}")
    }
}

/// A signed term, left out if zero.
pub(super) struct Offset(pub i32);

impl Display for Offset {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0 == 0 {
            Ok(())
        } else {
            write!(f, "{}{:#x}", if self.0 < 0 { '-' } else { '+' }, self.0.unsigned_abs())
        }
    }
}

impl Display for Immediate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}:{}", self.bits(), self.ty())
    }
}

impl Display for Execution {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "(M{}{}, {})", self.mask_offset / 4 + 1, if self.no_mask { "_NM" } else { "" }, self.size)
    }
}

impl Display for LscShape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.size.fmt(f)?;
        if self.vector != 1 {
            write!(f, "x{}", self.vector)?;
        }
        f.write_str(if self.transposed { "t" } else { "" })
    }
}
