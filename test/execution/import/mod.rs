//! What the importers make of each op and intrinsic.

mod builtins;
mod control;
mod floats;
mod integers;
mod intrinsics;
mod llvm_memory;
mod masks;
mod memrefs;
mod messages;
mod neighbours;
mod standard;
mod vectors;
mod whole_memrefs;

use std::fmt::Debug;

use bytemuck::Pod;

use crate::harness::*;

/// Checks the last buffer after one thread has run `source`, on a device of each register size.
#[track_caller]
fn check<T: Pod + PartialEq + Debug>(source: &str, arguments: &[Argument], expected: &[T]) {
    for device in [device("dg2"), device("pvc")] {
        let found = compile(source, device).run(arguments).get::<T>(arguments.len() - 1);
        assert_eq!(found, expected, "on {}:\n{source}", device.name);
    }
}

/// A kernel with the pointers `%in` and `%out`. LLVM's parser declares the standard intrinsics that it calls, and
/// `rest` declares the others.
fn llvm(body: &str, rest: &str) -> String {
    format!("define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {{\n{body}\nret void\n}}\n{rest}")
}

/// A kernel that has the constants `%c0` to `%c4`.
pub fn mlir(parameters: &str, body: &str) -> String {
    let constants: String = (0..5).map(|number| format!("%c{number} = arith.constant {number} : index\n")).collect();
    format!("gpu.module @m {{ gpu.func @k({parameters}) kernel {{\n{constants}{body}\ngpu.return }} }}")
}

/// Checks the buffer `%out`, which starts as zeros, of an [`llvm`] kernel.
#[track_caller]
fn check_llvm<T: Pod + PartialEq + Debug>(body: &str, rest: &str, input: &[impl Pod], expected: &[T]) {
    check(&llvm(body, rest), &[buffer(input), zeros::<T>(expected.len())], expected);
}

/// LLVM that stores `values`, each given as `type %name`, one after another at `%out`.
fn stores(values: &[impl AsRef<str>]) -> String {
    let store = |(index, value): (usize, &_)| {
        let value: &str = AsRef::as_ref(value);
        let ty = value.rsplit_once(' ').unwrap().0;
        format!(
            "store {value}, ptr addrspace(1) %to{index}, align 1
             %to{} = getelementptr <{{{ty}}}>, ptr addrspace(1) %to{index}, i32 1\n",
            index + 1
        )
    };
    let stores: String = values.iter().enumerate().map(store).collect();
    format!("\n%to0 = getelementptr i8, ptr addrspace(1) %out, i32 0\n{stores}")
}
