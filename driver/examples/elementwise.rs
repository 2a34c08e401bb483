//! A tiny front end. It turns an expression in postfix notation into a kernel, with melior and the `genx` dialect, and
//! prints its vISA:
//!
//! ```sh
//! cargo run -p genx-driver --example elementwise -- 'x x * y 0.5 * +'
//! ```
//!
//! The kernel takes three arrays of 1024 floats, `x`, `y` and the result, and each of 16 threads computes 64 results.

use std::{env, error::Error};

use genx_driver::{
    Compiled, Device, Target,
    dialects::{Access, Axis, Coordinate, Space, attribute, genx, with_segments},
    melior,
};
use melior::{
    Context,
    dialect::{DialectRegistry, arith, func},
    ir::{
        Attribute, Block, BlockLike, Identifier, Location, Module, Operation, Region, RegionLike, Type, Value,
        attribute::{DenseElementsAttribute, IntegerAttribute, StringAttribute, TypeAttribute},
        operation::OperationBuilder,
        r#type::{FunctionType, IntegerType, MemRefType},
    },
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ELEMENTS: i64 = 1024;
const LANES: i64 = 64;
const FLOATS: Access = Access { space: Space::Global, align: 4, is_volatile: false };

fn main() -> Result<()> {
    let expression = env::args().nth(1).ok_or("give an expression, such as 'x y + 2 *'")?;
    print!("{}", compile(&expression, Target::new(Device::by_name("pvc")?))?.visa());
    Ok(())
}

pub fn compile(expression: &str, target: Target) -> Result<Compiled> {
    let registry = DialectRegistry::new();
    genx_driver::register_dialects(&registry);
    let context = Context::new_with_registry(&registry, false);
    context.load_all_available_dialects();

    let module = Module::new(place(&context, 1));
    module.body().append_operation(kernel(&context, expression)?);
    Ok(genx_driver::compile_module(&module, target)?)
}

/// Each op gets the place of its word, so that the compiler's messages point into the expression.
fn place(context: &Context, column: usize) -> Location<'_> {
    Location::new(context, "expression", 1, column)
}

fn kernel<'c>(context: &'c Context, expression: &str) -> Result<Operation<'c>> {
    let start = place(context, 1);
    let array: Type = MemRefType::new(Type::float32(context), &[ELEMENTS], None, None).into();
    let block = Block::new(&[(array, start); 3]);
    Body::new(context, &block)?.compute(expression)?;
    block.append_operation(func::r#return(&[], start));

    let region = Region::new();
    region.append_block(block);
    let signature = TypeAttribute::new(FunctionType::new(context, &[array; 3], &[]).into());
    let is_kernel = (Identifier::new(context, "genx.kernel"), Attribute::unit(context));
    Ok(func::func(context, StringAttribute::new(context, "elementwise"), signature, region, &[is_kernel], start))
}

struct Body<'c, 'b> {
    context: &'c Context,
    block: &'b Block<'c>,
    vector: Type<'c>,
    /// Where this thread's elements start in each array, in bytes.
    offset: Value<'c, 'b>,
}

impl<'c, 'b> Body<'c, 'b> {
    fn new(context: &'c Context, block: &'b Block<'c>) -> Result<Self> {
        let (at, [i32, i64]) = (place(context, 1), [32, 64].map(|bits| Type::from(IntegerType::new(context, bits))));
        let [id, x] = [attribute(context, Coordinate::LocalId), attribute(context, Axis::X)];
        let thread = value(block, genx::launch(context, i32, id, x, at))?;
        let thread = value(block, genx::zext(context, i64, thread, at))?;
        let bytes = value(block, genx::constant(context, i64, IntegerAttribute::new(i64, 4 * LANES).into(), at))?;
        let offset = value(block, genx::mul(context, &[thread, bytes], at))?;
        Ok(Self { context, block, vector: Type::vector(&[LANES as u64], Type::float32(context)), offset })
    }

    fn compute(&self, expression: &str) -> Result<()> {
        let (mut stack, mut column) = (vec![], 1);
        for word in expression.split(' ') {
            let op = self.translate(word, place(self.context, column), &mut stack)?;
            stack.push(value(self.block, op)?);
            column += word.len() + 1;
        }
        let [result] = stack[..] else { return Err("the expression must leave one value".into()) };
        let (context, at) = (self.context, place(self.context, column));
        let store = genx::store(context, self.address(2, at)?, result, attribute(context, FLOATS), at);
        self.block.append_operation(store.into());
        Ok(())
    }

    fn translate(&self, word: &str, at: Location<'c>, stack: &mut Vec<Value<'c, 'b>>) -> Result<Operation<'c>> {
        let Self { context, vector, .. } = *self;
        Ok(match word {
            "x" | "y" => {
                let address = self.address(usize::from(word == "y"), at)?;
                // It has an address, and neither a mask nor a value for the lanes that one would leave out.
                with_segments(context, genx::load(context, vector, address, attribute(context, FLOATS), at), &[1, 0, 0])
            }
            "+" => genx::fadd(context, &pop(stack, 2)?, at).into(),
            "-" => genx::fsub(context, &pop(stack, 2)?, at).into(),
            "*" => genx::fmul(context, &pop(stack, 2)?, at).into(),
            "/" => genx::fdiv(context, &pop(stack, 2)?, at).into(),
            "sqrt" => genx::sqrt(context, &pop(stack, 1)?, at).into(),
            _ => {
                let number = word.parse().map_err(|_| format!("'{word}' is no operator, array or number"))?;
                genx::constant(context, vector, DenseElementsAttribute::f32_splat(vector, number).into(), at).into()
            }
        })
    }

    /// That of this thread's elements in an array. Upstream's ops mix freely with ours.
    fn address(&self, array: usize, at: Location<'c>) -> Result<Value<'c, 'b>> {
        let pointer = OperationBuilder::new("memref.extract_aligned_pointer_as_index", at)
            .add_operands(&[self.block.argument(array)?.into()])
            .add_results(&[Type::index(self.context)]);
        let start =
            arith::index_cast(value(self.block, pointer.build()?)?, IntegerType::new(self.context, 64).into(), at);
        value(self.block, genx::add(self.context, &[value(self.block, start)?, self.offset], at))
    }
}

fn value<'c, 'b>(block: &'b Block<'c>, op: impl Into<Operation<'c>>) -> Result<Value<'c, 'b>> {
    Ok(block.append_operation(op.into()).result(0)?.into())
}

fn pop<T>(stack: &mut Vec<T>, count: usize) -> Result<Vec<T>> {
    Ok(stack.split_off(stack.len().checked_sub(count).ok_or("an operator lacks an operand")?))
}
