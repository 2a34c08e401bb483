//! A tiny front end. It turns an expression in postfix notation into a kernel, with melior, and prints its vISA:
//!
//! ```sh
//! cargo run -p genx-driver --example elementwise -- 'x x * y 0.5 * +'
//! ```
//!
//! The kernel takes three arrays of 1024 floats, `x`, `y` and the result, and each of 16 threads computes 64 results.

use std::{env, error::Error};

use genx_driver::{Compiled, Device, Target, melior};
use melior::{
    Context,
    dialect::{DialectRegistry, arith, func},
    ir::{
        Attribute, Block, BlockLike, Identifier, Location, Module, Operation, Region, RegionLike, Type, Value,
        attribute::{IntegerAttribute, StringAttribute, TypeAttribute},
        operation::OperationBuilder,
        r#type::{FunctionType, MemRefType},
    },
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ELEMENTS: i64 = 1024;
const LANES: i64 = 64;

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
    /// The index of this thread's first element.
    first: Value<'c, 'b>,
}

impl<'c, 'b> Body<'c, 'b> {
    fn new(context: &'c Context, block: &'b Block<'c>) -> Result<Self> {
        let (start, index) = (place(context, 1), Type::index(context));
        let x =
            (Identifier::new(context, "dimension"), Attribute::parse(context, "#gpu<dim x>").ok_or("no gpu dialect")?);
        let thread = OperationBuilder::new("gpu.global_id", start).add_attributes(&[x]).add_results(&[index]);
        let lanes = value(block, arith::constant(context, IntegerAttribute::new(index, LANES).into(), start))?;
        let first = value(block, arith::muli(value(block, thread.build()?)?, lanes, start))?;
        Ok(Self { context, block, vector: Type::vector(&[LANES as u64], Type::float32(context)), first })
    }

    fn compute(&self, expression: &str) -> Result<()> {
        let (mut stack, mut column) = (vec![], 1);
        for word in expression.split(' ') {
            let op = self.translate(word, place(self.context, column), &mut stack)?;
            stack.push(value(self.block, op)?);
            column += word.len() + 1;
        }
        let [result] = stack[..] else { return Err("the expression must leave one value".into()) };
        let store = OperationBuilder::new("vector.store", place(self.context, column));
        self.block.append_operation(store.add_operands(&[result, self.block.argument(2)?.into(), self.first]).build()?);
        Ok(())
    }

    fn translate(&self, word: &str, at: Location<'c>, stack: &mut Vec<Value<'c, 'b>>) -> Result<Operation<'c>> {
        let (name, operands) = match word {
            "x" | "y" => ("vector.load", vec![self.block.argument(usize::from(word == "y"))?.into(), self.first]),
            "+" => ("arith.addf", pop(stack, 2)?),
            "-" => ("arith.subf", pop(stack, 2)?),
            "*" => ("arith.mulf", pop(stack, 2)?),
            "/" => ("arith.divf", pop(stack, 2)?),
            "sqrt" => ("math.sqrt", pop(stack, 1)?),
            _ => {
                let number: f32 = word.parse().map_err(|_| format!("'{word}' is no operator, array or number"))?;
                let splat =
                    Attribute::parse(self.context, &format!("dense<{:#x}> : {}", number.to_bits(), self.vector));
                return Ok(arith::constant(self.context, splat.ok_or("no such constant")?, at));
            }
        };
        Ok(OperationBuilder::new(name, at).add_operands(&operands).add_results(&[self.vector]).build()?)
    }
}

fn value<'c, 'b>(block: &'b Block<'c>, op: Operation<'c>) -> Result<Value<'c, 'b>> {
    Ok(block.append_operation(op).result(0)?.into())
}

fn pop<T>(stack: &mut Vec<T>, count: usize) -> Result<Vec<T>> {
    Ok(stack.split_off(stack.len().checked_sub(count).ok_or("an operator lacks an operand")?))
}
