//! Attributes, as Rust values.

use melior::{
    Context,
    ir::{
        Attribute, AttributeLike, Identifier, Location,
        attribute::{
            ArrayAttribute, DenseElementsAttribute, DenseI32ArrayAttribute, DictionaryAttribute,
            FlatSymbolRefAttribute, IntegerAttribute, StringAttribute, TypeAttribute,
        },
    },
};
use mlir_sys::{MlirAttribute, mlirFlatSymbolRefAttrGetValue, mlirStringAttrGet, mlirStringAttrGetValue};

use super::{Ir, Type, glue, listed, narrow, text};
use crate::{Element, FastMath, Shape};

handle! {
    /// Any MLIR attribute.
    Attr(Attribute<'c>, MlirAttribute)
}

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
        let dictionary: DictionaryAttribute = narrow(self.0, AttributeLike::is_dictionary)?;
        Self(dictionary.element_by_name(name)?).get()
    }

    /// The bytes of a string. melior would panic if they are none, or no UTF-8.
    fn string_bytes(self) -> Option<&'c [u8]> {
        // SAFETY: it is a string, which the context owns.
        self.0.is_string().then(|| unsafe { text::bytes_of(mlirStringAttrGetValue(self.raw())) })
    }

    pub(crate) fn record_fields<const N: usize>(self, number: u32) -> Option<[u64; N]> {
        let mut fields = [0; MAX_FIELDS];
        glue::genxRecordRead(self, number, &mut fields).then(|| std::array::from_fn(|i| fields[i]))
    }
}

/// No record in the ODS files has more fields.
pub(super) const MAX_FIELDS: usize = 16;

/// A keyword, a record or another [`AttrValue`] as an attribute in a front end's own context.
pub fn attribute<'c>(context: &'c Context, value: impl AttrValue<'c>) -> Attribute<'c> {
    let ir = Ir(Location::unknown(context).context());
    assert!(context.is_registered_operation("visa.kernel"), "the context has not loaded our dialects");
    value.to_attr(ir).0
}

impl<'c> Ir<'c> {
    fn attr<A: Into<Attribute<'c>>>(self, constructor: impl FnOnce(&'c Context) -> A) -> Attr<'c> {
        Attr(self.make(constructor).into())
    }

    fn integer(self, element: Element, number: i64) -> Attr<'c> {
        Attr(IntegerAttribute::new(self.scalar_type(element).0, number).into())
    }

    pub fn parse_attribute(self, source: &str) -> Option<Attr<'c>> {
        self.make(|context| Attribute::parse(context, source)).map(Attr)
    }

    pub fn dictionary(self, entries: &[(&str, Attr<'c>)]) -> Attr<'c> {
        self.attr(|context| {
            let entries: Vec<_> = entries.iter().map(|(name, attr)| (Identifier::new(context, name), attr.0)).collect();
            DictionaryAttribute::new(context, &entries)
        })
    }

    pub fn symbol(self, name: &str) -> Attr<'c> {
        self.attr(|context| FlatSymbolRefAttribute::new(context, name))
    }

    /// `dense<[...]> : vector<Nxi32>`, of one or more numbers.
    pub(crate) fn dense(self, numbers: &[u32]) -> Attr<'c> {
        let ty = self.vector_type(Element::I32.vector(numbers.len() as u32));
        Attr(DenseElementsAttribute::u32_values(ty.0, numbers).into())
    }

    pub(crate) fn record(self, number: u32, fields: &[u64]) -> Attr<'c> {
        let mut padded = [0; MAX_FIELDS];
        padded[..fields.len()].copy_from_slice(fields);
        glue::genxRecordGet(self, number, &padded)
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
        attr.0.is_unit().then_some(())
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        ir.attr(Attribute::unit)
    }
}

/// Any integer of up to 64 bits, extended with its sign.
impl<'c> AttrValue<'c> for i64 {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        narrow(attr.0, AttributeLike::is_integer).map(|integer: IntegerAttribute| integer.value())
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        ir.integer(Element::I64, *self)
    }
}

/// Reads any integer that fits, and writes an `i32`.
impl<'c> AttrValue<'c> for u32 {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        attr.get::<i64>()?.try_into().ok()
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        ir.integer(Element::I32, (*self as i32).into())
    }
}

/// Reads a string or a flat symbol reference, and writes a string.
impl<'c> AttrValue<'c> for String {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        // SAFETY: it is a symbol, which the context owns.
        let symbol = || unsafe { text::bytes_of(mlirFlatSymbolRefAttrGetValue(attr.raw())) };
        let bytes = attr.string_bytes().or_else(|| attr.0.is_flat_symbol_ref().then(symbol))?;
        Some(String::from_utf8_lossy(bytes).into())
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        ir.attr(|context| StringAttribute::new(context, self))
    }
}

/// A string that need not be text.
impl<'c> AttrValue<'c> for Vec<u8> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        attr.string_bytes().map(Vec::from)
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        // SAFETY: the context copies the bytes.
        unsafe { Attr::from_raw(mlirStringAttrGet(ir.raw(), text::to_ref(self))) }
    }
}

impl<'c> AttrValue<'c> for Type<'c> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        narrow(attr.0, AttributeLike::is_type).map(|attr: TypeAttribute| Type(attr.value()))
    }

    fn to_attr(&self, _: Ir<'c>) -> Attr<'c> {
        Attr(TypeAttribute::new(self.0).into())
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
        glue::genxFastMathRead(attr, &mut flags).then(|| Self::from_bits_truncate(flags))
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        glue::genxFastMathGet(ir, self.bits())
    }
}

/// `array<i32: ...>`.
impl<'c> AttrValue<'c> for Vec<i32> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let array: DenseI32ArrayAttribute = narrow(attr.0, AttributeLike::is_dense_i32_array)?;
        Some(listed(array.len(), |index| array.element(index), |number| number))
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        ir.attr(|context| DenseI32ArrayAttribute::new(context, self))
    }
}

/// An array of attributes.
impl<'c, T: AttrValue<'c>> AttrValue<'c> for Vec<T> {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let array: ArrayAttribute = narrow(attr.0, AttributeLike::is_array)?;
        (0..array.len()).map(|index| Attr(array.element(index).ok()?).get()).collect()
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        let elements: Vec<_> = self.iter().map(|element| element.to_attr(ir).0).collect();
        ir.attr(|context| ArrayAttribute::new(context, &elements))
    }
}
