//! Pieces of MLIR and LLVM IR that tests of several topics put their kernels together from.

use itertools::Itertools;

/// A kernel that has the constants `%c0` to `%c4`.
pub fn mlir(parameters: &str, body: &str) -> String {
    let constants: String = (0..5).map(|number| format!("%c{number} = arith.constant {number} : index\n")).collect();
    format!("gpu.module @m {{ gpu.func @k({parameters}) kernel {{\n{constants}{body}\ngpu.return }} }}")
}

/// Lines for [`mlir`] that store `%r`, a vector of these sizes and elements, in the 1-D memref `%out`.
pub fn store_flat(sizes: &str, element: &str) -> String {
    let lanes: usize = sizes.split('x').map(|size| size.parse::<usize>().unwrap()).product();
    format!(
        "\n%flat = vector.shape_cast %r : vector<{sizes}x{element}> to vector<{lanes}x{element}>
         vector.store %flat, %out[%c0] : memref<{lanes}x{element}>, vector<{lanes}x{element}>"
    )
}

/// The type of an LLVM operand that ends in a one-word value, such as `<4 x i32> %x`.
pub fn type_of(operand: &str) -> &str {
    operand.rsplit_once(' ').unwrap().0
}

/// A call of `@llvm.{name}`, and a line that declares it. Each operand ends in a one-word value.
pub fn intrinsic(result: &str, name: &str, operands: impl IntoIterator<Item = impl AsRef<str>>) -> (String, String) {
    let operands = Vec::from_iter(operands);
    let operands = || operands.iter().map(AsRef::<str>::as_ref);
    (
        format!("call {result} @llvm.{name}({})", operands().join(", ")),
        format!("declare {result} @llvm.{name}({})\n", operands().map(type_of).join(", ")),
    )
}

/// A constant vector for LLVM 14, which lacks `splat`. `lane` is such as `i32 1`.
pub fn splat(lanes: usize, lane: &str) -> String {
    format!("<{}>", vec![lane; lanes].join(", "))
}
