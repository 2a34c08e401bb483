//! The `genx`, `lsc` and `visa` dialects as `melior::dialect!` modules, with which front ends build our ops.

// The generated code names two marker types that melior has only with its feature `ods-dialects`, which also generates
// every dialect of upstream's. So here `melior` is this crate, which has those two and the rest that the code names.
extern crate self as melior;

use upstream::{
    Context, Error,
    ir::{
        self, Operation,
        attribute::DenseI32ArrayAttribute,
        operation::{OperationLike, OperationMutLike},
    },
};

mod dialect {
    pub mod ods {
        pub mod __private {
            pub struct Set;
            pub struct Unset;
        }
    }
}

upstream::dialect! { name: "genx", files: ["Genx.td"], include_directory_env_vars: ["GENX_ODS"] }
upstream::dialect! { name: "lsc", files: ["Lsc.td"], include_directory_env_vars: ["GENX_ODS"] }
upstream::dialect! { name: "visa", files: ["Visa.td"], include_directory_env_vars: ["GENX_ODS"] }

/// Says how many operands an op has for each in its definition. An op with several optional or variadic ones needs that,
/// and melior's builders leave it out.
///
/// # Panics
/// If the op has no such operands, or the sizes do not fit it.
pub fn with_segments<'c>(context: &'c Context, op: impl Into<Operation<'c>>, sizes: &[i32]) -> Operation<'c> {
    const SEGMENTS: &str = "operandSegmentSizes";
    let mut op = op.into();
    let groups = op.attribute(SEGMENTS).and_then(DenseI32ArrayAttribute::try_from).map_or(0, |zeros| zeros.len());
    assert_eq!(sizes.len(), groups, "the op needs a size for each operand of its definition");
    assert_eq!(sizes.iter().sum::<i32>() as usize, op.operand_count(), "the sizes must add up to the op's operands");
    op.set_attribute(SEGMENTS, DenseI32ArrayAttribute::new(context, sizes).into());
    op
}
