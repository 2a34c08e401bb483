//! Handles stay valid when what they stand for is erased.

use genx_dialects::{
    Element, Function,
    ir::{Builder, Context, Op, Pass, Result, register_passes},
};

const SOURCE: &str = "func.func @f(%a: i8, %b: i16, %c: i32) {
    %sum = genx.add %c, %c : i32
    return
}";

fn erase<'c>(module: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    let function = Function::all_in(module)[0];
    let arguments = function.entry().arguments();
    b.erase_argument(arguments[1]);
    b.set_attribute(
        function.0,
        "function_type",
        b.ir().function_type(&[Element::I8.scalar(), Element::I32.scalar()], &[]),
    );

    assert_eq!(function.entry().arguments(), [arguments[0], arguments[2]]);
    assert_eq!((arguments[1].shape().element, arguments[1].block()), (Element::I16, function.entry()));
    Ok(())
}

#[test]
fn an_erased_argument_can_still_be_read() {
    static PASS: Pass = Pass { name: "test-erase", summary: "", options: &[], run: |context| context.edit(erase) };
    if !crate::guest::is_alone() {
        return;
    }
    register_passes([&PASS]);
    let context = Context::default();
    let mut module = context.parse(SOURCE.as_bytes(), "k.mlir").unwrap();
    assert_eq!((module.run("test-erase"), context.take_diagnostics()), (Some(()), vec![]));
    crate::harness::assert_contains(&module.to_string(), "@f(%arg0: i8, %arg1: i32) {\n    %0 = genx.add %arg1, %arg1");
}
