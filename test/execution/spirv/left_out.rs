//! A kernel that the device cannot run does not fail its module.

use crate::harness::*;

fn squaring(name: &str, ty: &str) -> String {
    format!(
        "define spir_kernel void @{name}(ptr addrspace(1) %data) {{\n %x = load {ty}, ptr addrspace(1) %data
           %y = fmul {ty} %x, %x\n store {ty} %y, ptr addrspace(1) %data\n ret void }}\n"
    )
}

#[test]
fn the_others_run_and_a_launch_of_it_is_the_error() {
    let kernels = [("a", "double"), ("b", "float"), ("c", "float"), ("d", "double"), ("e", "float")];
    let module = compile(&String::from_iter(kernels.map(|(name, ty)| squaring(name, ty))), device("tgllp"));
    assert_eq!(Vec::from_iter(module.compiled().left_out().keys()), ["a", "d"]);
    assert_contains(&module.remarks(), "source:18:12: warning: kernel 'd' is left out");
    for name in ["b", "c", "e"] {
        assert_eq!(module.clone().named(name).run(&[buffer(&[3.0_f32])]).get::<f32>(0), [9.0]);
    }
    assert_contains(&module.named("a").fault(&[buffer(&[3.0_f64])]), "source:3:12: error:");
}

#[test]
fn a_module_with_no_other_is_refused() {
    assert_refused(&(squaring("a", "double") + &squaring("b", "double")), device("tgllp"), "source:3:12: error:");
}
