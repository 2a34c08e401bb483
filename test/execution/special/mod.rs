//! The intrinsics that stand for one instruction or register. Where it can, a test also asks Intel's compiler.

mod formats;
mod matrix;
mod products;
mod system;

use std::collections::BTreeSet;

use crate::{harness::*, intel};

/// The lanes of each argument and result.
const LANES: usize = 16;

/// A lane-by-lane call: the name after `llvm.genx.`, then the element types of the result and of the arguments.
#[derive(Clone, Debug)]
struct Call {
    name: String,
    result: &'static str,
    arguments: Vec<&'static str>,
}

fn call(name: impl Into<String>, result: &'static str, arguments: &[&'static str]) -> Call {
    Call { name: name.into(), result, arguments: arguments.to_vec() }
}

fn bits(element: &str) -> u32 {
    element[1..].parse().unwrap()
}

fn vector_of(element: &str) -> String {
    let named = [("f16", "half"), ("f32", "float")].into_iter().find(|float| float.0 == element);
    format!("<{LANES} x {}>", named.map_or(element, |float| float.1))
}

/// Thread `t` takes lanes from `3 * LANES * t` on of the qwords at `%in`, cut to size, and extends each result to qwords.
fn kernel_of(calls: &[Call]) -> String {
    let (wide, mut declarations) = (vector_of("i64"), BTreeSet::new());
    let mut body = "%group = call i32 @llvm.genx.group.id.x()\n".to_owned();
    let place = |name: &str, base: &str, count: usize, index: usize| {
        format!(
            "%{name}.first = mul i32 %group, {count}\n%{name}.index = add i32 %{name}.first, {index}
             %{name} = getelementptr {wide}, {wide} addrspace(1)* %{base}, i32 %{name}.index\n"
        )
    };
    let resize = |name: &str, cast: &str, from: String, to: String| {
        format!("%{name}.{cast} = {} {from} %{name} to {to}\n", if from == to { "bitcast" } else { cast })
    };
    for (number, Call { name, result, arguments }) in calls.iter().enumerate() {
        let integers = |element| vector_of(&format!("i{}", bits(element)));
        let mut passed = vec![];
        for (index, element) in arguments.iter().enumerate() {
            let x = format!("x{number}.{index}");
            body += &place(&format!("{x}.at"), "in", 3, index % 3);
            body += &format!("%{x} = load {wide}, {wide} addrspace(1)* %{x}.at\n");
            body += &resize(&x, "trunc", wide.clone(), integers(element));
            body += &resize(&format!("{x}.trunc"), "bitcast", integers(element), vector_of(element));
            passed.push(format!("{} %{x}.trunc.bitcast", vector_of(element)));
        }
        let (r, ty) = (format!("r{number}"), vector_of(result));
        let suffix: String = [result].into_iter().chain(arguments).map(|each| format!(".v{LANES}{each}")).collect();
        let types: Vec<_> = arguments.iter().map(|element| vector_of(element)).collect();
        declarations.insert(format!("declare {ty} @llvm.genx.{name}{suffix}({})\n", types.join(", ")));
        body += &format!("%{r} = call {ty} @llvm.genx.{name}{suffix}({})\n", passed.join(", "));
        body += &resize(&r, "bitcast", ty, integers(result));
        body += &resize(&format!("{r}.bitcast"), "zext", integers(result), wide.clone());
        body += &place(&format!("{r}.at"), "out", calls.len(), number);
        body += &format!("store {wide} %{r}.bitcast.zext, {wide} addrspace(1)* %{r}.at\n");
    }
    let rest = declarations.into_iter().collect::<String>() + "declare i32 @llvm.genx.group.id.x()";
    intel::kernel(&format!("{wide} addrspace(1)* %in, {wide} addrspace(1)* %out"), &body, &rest)
}

/// The results of a kernel from [`kernel_of`]: for each group of samples, the lanes of each call.
fn run(kernel: TestKernel, calls: &[Call], samples: &[[u64; 3]]) -> Results {
    let groups = samples.as_chunks::<LANES>().0;
    let column = |group: &[[u64; 3]; LANES], index: usize| group.map(|sample| sample[index]);
    let input: Vec<_> = groups.iter().flat_map(|group| (0..3).flat_map(|index| column(group, index))).collect();
    kernel.groups([groups.len() as u32, 1, 1]).run(&[buffer(&input), zeros::<u64>(samples.len() * calls.len())])
}

/// Checks each call on each sample. `expected` gets the arguments cut to size, and its result is cut too.
#[track_caller]
fn check(kernel: TestKernel, calls: &[Call], samples: &[[u64; 3]], expected: impl Fn(&Call, [u64; 3]) -> u64) {
    let (groups, results) = (samples.as_chunks::<LANES>().0, run(kernel, calls, samples));
    let found = results.get::<u64>(1);
    let cut = |value: u64, element: &str| value & u64::MAX >> (64 - bits(element));
    let cases = groups.iter().flat_map(|group| calls.iter().flat_map(move |call| group.map(|sample| (call, sample))));
    for ((call, mut sample), found) in cases.zip(found) {
        sample.iter_mut().zip(&call.arguments).for_each(|(value, element)| *value = cut(*value, element));
        assert_eq!(found, cut(expected(call, sample), call.result), "{call:?} of {sample:x?}");
    }
}
