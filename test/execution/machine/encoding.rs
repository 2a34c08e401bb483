//! Real binaries against Intel's assembler, both ways.

#[path = "../../../backend/isa/tests/isa/iga.rs"]
mod iga;

use std::fs;

use genx_driver::Zebin;
use genx_fuzz::repository;
use genx_isa::Isa;

use super::{ocloc, opencl, patch::without_padding};
use crate::harness::{Device, Target, device, tests_all, try_compile};

/// Gives the number of instructions.
fn check(zebin: &Zebin, device: &Device) -> usize {
    // To `iga64`, mtl is dg2, where doubles take no token.
    let isa = Isa::of(if device.name == "mtl" { self::device("dg2") } else { device }).unwrap();
    let kernels = zebin.module().sections.iter().filter(|section| section.kernel().is_some());
    let check_kernel = |code: &[u8]| {
        let decoded: Vec<_> = isa.instructions(code).map(|(offset, each)| (offset, each.unwrap())).collect();
        assert_eq!(decoded.iter().flat_map(|(_, each)| isa.encode(each).unwrap()).collect::<Vec<_>>(), code);
        let shown: Vec<_> = decoded.iter().map(|(offset, each)| isa.display(each, *offset).to_string()).collect();
        let intels = iga::disassemble(isa, code);
        assert_eq!(shown.len(), intels.len());
        shown.iter().zip(intels).for_each(|(ours, intels)| assert_eq!(*ours, intels, "on {}", device.name));
        iga::assert_same_code(isa, code, &iga::assemble(isa, &[], &isa.disassemble(code)));
        decoded.len()
    };
    kernels.map(|section| check_kernel(without_padding(isa, &section.bytes))).sum()
}

fn devices() -> impl Iterator<Item = &'static Device> {
    ["bmg", "tgllp", "dg2", "mtl", "pvc", "lnl", "ptl"].into_iter().take(if tests_all() { 7 } else { 1 }).map(device)
}

#[test]
fn intels_opencl_c() {
    for device in devices() {
        let count = check(&Zebin::read(opencl::build(device, 16)).unwrap(), device);
        println!("{}: {count} instructions", device.name);
        assert!(count > 1000);
    }
}

#[test]
fn our_benchmark_kernels() {
    for device in devices() {
        let folders = fs::read_dir(repository().join("benchmark/kernels")).unwrap();
        let sources = folders.filter_map(|folder| fs::read_to_string(folder.unwrap().path().join("kernel.ll")).ok());
        let kernels = sources.filter_map(|source| try_compile(&source, Target::new(device)).ok());
        let count: usize = kernels.map(|kernel| check(&ocloc().zebin(kernel.compiled()).unwrap(), device)).sum();
        println!("{}: {count} instructions", device.name);
        assert!(count > 1000);
    }
}
