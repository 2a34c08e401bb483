//! What the importers make of each op and intrinsic.

mod builtins;
mod complex;
mod control;
mod floats;
mod integers;
mod intrinsics;
mod library;
mod llvm_memory;
mod masks;
mod memrefs;
mod messages;
mod neighbours;
mod standard;
mod upstream;
mod vectors;
mod whole_memrefs;
mod wide;

use std::fmt::Debug;

use bytemuck::Pod;

use crate::{harness::*, text::*};

/// Checks the last buffer after one thread has run `source`, on a device of each register size.
#[track_caller]
fn check<T: Pod + PartialEq + Debug>(source: &str, arguments: &[Argument], expected: &[T]) {
    assert_computes(["dg2", "pvc"].map(device), source, arguments, expected);
}

/// A kernel with the pointers `%in` and `%out`. LLVM's parser declares the standard intrinsics that it calls, and
/// `rest` declares the others.
fn llvm(body: &str, rest: &str) -> String {
    format!("define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {{\n{body}\nret void\n}}\n{rest}")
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
        let ty = type_of(value);
        format!(
            "store {value}, ptr addrspace(1) %to{index}, align 1
             %to{} = getelementptr <{{{ty}}}>, ptr addrspace(1) %to{index}, i32 1\n",
            index + 1
        )
    };
    let stores: String = values.iter().enumerate().map(store).collect();
    format!("\n%to0 = getelementptr i8, ptr addrspace(1) %out, i32 0\n{stores}")
}
