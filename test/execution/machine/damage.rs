//! What the simulator says of Intel's machine code after a test has broken it.

use std::collections::BTreeSet;

use fastrand::Rng;
use genx_driver::{Checks, FindingKind, Grid, Simulation};
use genx_isa::*;

use super::{ocloc, opencl, patch::Patient};
use crate::harness::{assert_contains, buffer, compile, device, tests_all};

/// The instruction without each of its waits.
fn without_a_wait(instruction: Instruction) -> impl Iterator<Item = Instruction> {
    let Swsb { distance, token, .. } = instruction.swsb;
    let with = |swsb| Instruction { swsb, ..instruction };
    let waits_for_many = matches!(instruction.detail, Detail::Sync(SyncFunction::AllRead | SyncFunction::AllWritten));
    [
        distance.map(|_| with(Swsb { distance: None, ..instruction.swsb })),
        token.filter(|token| token.role != TokenRole::Set).map(|_| with(Swsb { token: None, ..instruction.swsb })),
        waits_for_many.then_some(Instruction { detail: Detail::Sync(SyncFunction::Nop), ..instruction }),
    ]
    .into_iter()
    .flatten()
}

fn executed_offsets(simulation: &Simulation) -> BTreeSet<u32> {
    let mut grid = opencl::grid();
    grid.timed = true;
    let listings = simulation.run(None, grid, &opencl::arguments()).unwrap().profile().listings;
    listings.into_values().flatten().filter(|listed| listed.runs > 0).map(|listed| listed.address).collect()
}

/// How many of the removed waits are found, and how many are removed: so many for each kernel, or all that run.
fn remove_waits(name: &str, lanes: usize, most: usize) -> [usize; 2] {
    let (zebin, mut grid, mut counts) = (opencl::build(device(name), lanes), opencl::grid(), [0, 0]);
    grid.checks = Checks::NONE;
    grid.checks.dependences = true;
    for kernel in ["collatz", "divide", "wide", "narrow", "floats", "small_array", "group_sums", "subgroups"] {
        let patient = Patient::new(zebin.clone(), kernel, device(name));
        let executed = executed_offsets(&patient.unchanged());
        let run = patient.instructions().filter(|(offset, _)| executed.contains(offset));
        let mut removals: Vec<_> =
            run.flat_map(|(offset, it)| without_a_wait(it).map(move |it| (offset, it))).collect();
        Rng::with_seed(1).shuffle(&mut removals);
        for simulation in removals.iter().filter_map(|(offset, without)| patient.with(*offset, without)).take(most) {
            let findings = simulation.run(None, grid, &opencl::arguments()).unwrap().findings;
            counts[0] += usize::from(findings.iter().any(|finding| finding.kind == FindingKind::Dependence));
            counts[1] += 1;
        }
    }
    counts
}

/// Not all, since Intel's compiler also waits where an earlier wait has sufficed, or for a path that was not taken.
#[test]
fn most_removed_waits_are_found() {
    let few = [("dg2", 16), ("bmg", 32)];
    let others = [("tgllp", 16), ("mtl", 32), ("pvc", 16), ("ptl", 32)];
    let (devices, most) = if tests_all() { ([&few[..], &others].concat(), usize::MAX) } else { (few.into(), 15) };
    let counts = devices.into_iter().map(|(name, lanes)| (name, remove_waits(name, lanes, most)));
    let counts = counts.inspect(|(name, [found, removed])| println!("{name}: {found} of {removed}"));
    let [found, removed] = counts.fold([0, 0], |sum, (_, counts)| [sum[0] + counts[0], sum[1] + counts[1]]);
    assert!(removed >= 200 && found * 100 >= removed * 85, "{found} of {removed}");
}

#[test]
fn a_broken_operand_rule_is_found() {
    let patient = Patient::new(opencl::build(device("pvc"), 16), "floats", device("pvc"));
    let shifted = patient.with_first(|mut instruction| {
        let Some(Source::Register(source)) = &mut instruction.sources[0] else { return None };
        let is_float_vector = source.ty == DataType::F && instruction.lanes == 16 && source.region != Region::SCALAR;
        (is_float_vector && instruction.opcode == Opcode::Mul).then_some(())?;
        source.region = Region::strided(2);
        Some(instruction)
    });
    let findings = shifted.run(None, opencl::grid(), &opencl::arguments()).unwrap().findings;
    let finding = findings.iter().find(|finding| finding.kind == FindingKind::Operand).unwrap();
    assert_contains(&finding.to_string(), "a lane of floats or of 64 bits changes its place in the register");
}

/// Each thread stores 1 if any of its 32 words is set.
fn vote_on_fused_eus() -> Patient {
    let source = r#"func.func @test(%words: memref<2x32xi16>, %votes: memref<2xi32>) attributes {genx.kernel} {
          %thread = gpu.thread_id x
          %first = arith.constant 0 : index
          %zeros = arith.constant dense<0> : vector<32xi16>
          %row = vector.load %words[%thread, %first] : memref<2x32xi16>, vector<32xi16>
          %set = arith.cmpi ne, %row, %zeros : vector<32xi16>
          %any = vector.reduction <or>, %set : vector<32xi1> into i1
          scf.if %any {
            %one = arith.constant 1 : i32
            %old = memref.atomic_rmw addi %one, %votes[%thread] : (i32, memref<2xi32>) -> i32
            gpu.printf "%d\n", %old : i32
          }
          return
        }"#;
    let zebin = ocloc().zebin(compile(source, device("dg2")).compiled()).unwrap();
    Patient::new(zebin.bytes().to_vec(), "test", device("dg2"))
}

/// Only the second thread has a word that is set, in its last lane.
fn votes(simulation: &Simulation) -> Result<Vec<u32>, String> {
    let (mut grid, mut words) = (Grid::default(), [0_u16; 64]);
    (grid.threads, words[63]) = ([2, 1, 1], 1);
    let outcome = simulation.run(None, grid, &[buffer(&words), buffer(&[0_u32; 2])]).map_err(|it| it.to_string())?;
    Ok(bytemuck::pod_collect_to_vec(outcome.buffers[1].as_ref().unwrap()))
}

#[test]
fn fused_threads_part_only_at_a_goto() {
    let patient = vote_on_fused_eus();
    assert_eq!(votes(&patient.unchanged()), Ok(vec![0, 1]));
    let jumping = patient.with_first(|goto| {
        let (Opcode::Goto, Detail::Branch(branch)) = (goto.opcode, goto.detail) else { return None };
        let detail = Detail::Branch(Branch { jip: branch.uip, uip: None, branch_control: false });
        Some(Instruction { opcode: Opcode::Jmpi, lanes: 1, no_mask: true, detail, ..goto })
    });
    assert_contains(&votes(&jumping).unwrap_err(), "fused");
}
