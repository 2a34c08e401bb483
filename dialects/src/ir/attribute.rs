//! Attributes, as Rust values.

use mlir_sys::*;

use super::{Ir, Type, glue, text};
use crate::{FastMath, Shape};

handle! {
    /// Any MLIR attribute.
    Attr(MlirAttribute)
}
printed_by!(Attr, mlirAttributePrint);

/// A Rust value that an attribute can hold.
pub trait AttrValue<'c>: Sized {
    fn from_attr(attr: Attr<'c>) -> Option<Self>;
    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c>;
}

impl<'c> Attr<'c> {
    pub fn get<T: AttrValue<'c>>(self) -> Option<T> {
        T::from_attr(self)
    }

    /// An entry of a dictionary.
    pub fn entry<T: AttrValue<'c>>(self, name: &str) -> Option<T> {
        let is_dictionary = unsafe { mlirAttributeIsADictionary(self.raw) };
        let entry = is_dictionary.then(|| unsafe { mlirDictionaryAttrGetElementByName(self.raw, text::to_ref(name)) });
        Self::wrap_optional(entry?)?.get()
    }

    pub(super) fn named(self, name: &str) -> MlirNamedAttribute {
        unsafe {
            mlirNamedAttributeGet(mlirIdentifierGet(mlirAttributeGetContext(self.raw), text::to_ref(name)), self.raw)
        }
    }

    pub(crate) fn record_fields<const N: usize>(self, number: u32) -> Option<[u64; N]> {
        let mut fields = [0; MAX_FIELDS];
        unsafe { glue::genxRecordRead(self.raw, number, fields.as_mut_ptr()) }
            .then(|| std::array::from_fn(|i| fields[i]))
    }
}

/// No record in the ODS files has more fields.
const MAX_FIELDS: usize = 16;

impl<'c> Ir<'c> {
    pub fn dictionary(self, entries: &[(&str, Attr<'c>)]) -> Attr<'c> {
        let entries: Vec<_> = entries.iter().map(|(name, attr)| attr.named(name)).collect();
        Attr::wrap(unsafe { mlirDictionaryAttrGet(self.raw, entries.len() as isize, entries.as_ptr()) })
    }

    pub fn symbol(self, name: &str) -> Attr<'c> {
        Attr::wrap(unsafe { mlirFlatSymbolRefAttrGet(self.raw, text::to_ref(name)) })
    }

    /// `dense<[...]> : vector<Nxi32>`, of one or more numbers.
    pub(crate) fn dense(self, numbers: &[u32]) -> Attr<'c> {
        let count = numbers.len() as isize;
        unsafe {
            let ty = mlirVectorTypeGet(1, &(count as i64), mlirIntegerTypeGet(self.raw, 32));
            Attr::wrap(mlirDenseElementsAttrUInt32Get(ty, count, numbers.as_ptr()))
        }
    }

    pub(crate) fn record(self, number: u32, fields: &[u64]) -> Attr<'c> {
        let mut padded = [0; MAX_FIELDS];
        padded[..fields.len()].copy_from_slice(fields);
        Attr::wrap(unsafe { glue::genxRecordGet(self.raw, number, padded.as_ptr()) })
    }
}

impl<'c> AttrValue<'c> for Attr<'c> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        Some(attr)
    }

    fn to_attr(&self, _: Ir<'c>) -> Attr<'c> {
        *self
    }
}

/// A unit attribute.
impl<'c> AttrValue<'c> for () {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        unsafe { mlirAttributeIsAUnit(attr.raw) }.then_some(())
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        Attr::wrap(unsafe { mlirUnitAttrGet(ir.raw) })
    }
}

/// Any integer of up to 64 bits, extended with its sign.
impl<'c> AttrValue<'c> for i64 {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        unsafe { mlirAttributeIsAInteger(attr.raw).then(|| mlirIntegerAttrGetValueInt(attr.raw)) }
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        Attr::wrap(unsafe { mlirIntegerAttrGet(mlirIntegerTypeGet(ir.raw, 64), *self) })
    }
}

/// Reads any integer that fits, and writes an `i32`.
impl<'c> AttrValue<'c> for u32 {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        attr.get::<i64>()?.try_into().ok()
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        Attr::wrap(unsafe { mlirIntegerAttrGet(mlirIntegerTypeGet(ir.raw, 32), i64::from(*self as i32)) })
    }
}

/// Reads a string or a flat symbol reference, and writes a string.
impl<'c> AttrValue<'c> for String {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let raw = match attr.raw {
            raw if unsafe { mlirAttributeIsAString(raw) } => unsafe { mlirStringAttrGetValue(raw) },
            raw if unsafe { mlirAttributeIsAFlatSymbolRef(raw) } => unsafe { mlirFlatSymbolRefAttrGetValue(raw) },
            _ => return None,
        };
        Some(unsafe { text::from_ref(raw) }.into())
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        Attr::wrap(unsafe { mlirStringAttrGet(ir.raw, text::to_ref(self)) })
    }
}

/// A string that need not be text.
impl<'c> AttrValue<'c> for Vec<u8> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        unsafe { mlirAttributeIsAString(attr.raw).then(|| text::bytes_of(mlirStringAttrGetValue(attr.raw)).to_vec()) }
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        Attr::wrap(unsafe { mlirStringAttrGet(ir.raw, text::to_ref(self)) })
    }
}

impl<'c> AttrValue<'c> for Type<'c> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        unsafe { mlirAttributeIsAType(attr.raw).then(|| Type::wrap(mlirTypeAttrGetValue(attr.raw))) }
    }

    fn to_attr(&self, _: Ir<'c>) -> Attr<'c> {
        Attr::wrap(unsafe { mlirTypeAttrGet(self.raw) })
    }
}

impl<'c> AttrValue<'c> for Shape {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        attr.get::<Type>()?.shape()
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        ir.ty(*self).to_attr(ir)
    }
}

/// `#arith.fastmath`.
impl<'c> AttrValue<'c> for FastMath {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let mut flags = 0;
        unsafe { glue::genxFastMathRead(attr.raw, &mut flags) }.then(|| Self::from_bits_truncate(flags))
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        Attr::wrap(unsafe { glue::genxFastMathGet(ir.raw, self.bits()) })
    }
}

/// `array<i32: ...>`.
impl<'c> AttrValue<'c> for Vec<i32> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let mut count = 0;
        let first = unsafe { glue::genxI32Array(attr.raw, &mut count) };
        (!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count) }.to_vec())
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        Attr::wrap(unsafe { mlirDenseI32ArrayGet(ir.raw, self.len() as isize, self.as_ptr()) })
    }
}

/// An array of attributes.
impl<'c, T: AttrValue<'c>> AttrValue<'c> for Vec<T> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let count = unsafe { mlirAttributeIsAArray(attr.raw).then(|| mlirArrayAttrGetNumElements(attr.raw)) }?;
        (0..count).map(|index| Attr::wrap(unsafe { mlirArrayAttrGetElement(attr.raw, index) }).get()).collect()
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        let elements: Vec<_> = self.iter().map(|element| element.to_attr(ir).raw).collect();
        Attr::wrap(unsafe { mlirArrayAttrGet(ir.raw, elements.len() as isize, elements.as_ptr()) })
    }
}
