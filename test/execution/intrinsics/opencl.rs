//! SPIR-V's builtins that Intel's vector compiler lacks, against its compiler for OpenCL C. Both get the same SPIR-V.

use std::{collections::BTreeSet, fs};

use fastrand::Rng;
use genx_driver::{Element, Grid, Simulation, Target};
use itertools::Itertools;
use tempfile::TempDir;

use super::{
    results::agree,
    samples::{self, SAMPLES},
    table::{Type, Values, instances, variable},
};
use crate::{
    harness::{buffer, bytes_of, device, lane_of},
    intel::Release,
};

const DEVICE: &str = "bmg";
/// Each work-item has a record with a field for the result, and one for each operand.
const FIELD_BYTES: usize = 64;
const GROUP: usize = 16;

struct Row {
    text: String,
    /// The statement of its kernel.
    code: String,
    fields: Vec<(Type, Values)>,
    tolerance: f64,
    is_alone: bool,
}

fn rows() -> Vec<Row> {
    let lines = include_str!("calls/opencl.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let expand = |line: &str| {
        let (bindings, clauses): (Vec<_>, Vec<_>) =
            line.split(" | ").partition(|it| !it.starts_with('$') && variable(it).is_some());
        instances(clauses.join(" | "), &bindings.into_iter().filter_map(variable).collect_vec())
    };
    lines.flat_map(expand).map(Row::parse).collect()
}

fn parse_type(name: &str) -> Type {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let element = match stem.trim_start_matches('u') {
        "char" => Element::I8,
        "short" => Element::I16,
        "int" => Element::I32,
        "long" => Element::I64,
        "half" => Element::F16,
        "float" => Element::F32,
        "double" => Element::F64,
        _ => panic!("`{name}` is no type"),
    };
    Type { element, length: name[stem.len()..].parse().ok() }
}

impl Row {
    fn parse(text: String) -> Self {
        let (statement, clauses) = text.split_once(" | ").unwrap_or((&text, ""));
        let (mut code, mut fields) = (String::new(), vec![]);
        for piece in statement.split('$').skip(1) {
            let (operand, rest) = piece.split_at(piece.find([' ', ',', ')']).unwrap_or(piece.len()));
            let (ty, range) = operand.split_once(':').unwrap_or((operand, ""));
            let between = |(low, high): (&str, &str)| Values::Between(low.parse().unwrap(), high.parse().unwrap(), 1.0);
            code += &format!("(*(global {ty} *)(record + {})){rest}", fields.len() * FIELD_BYTES);
            fields.push((parse_type(ty), range.split_once("..").map_or(Values::Any, between)));
        }
        let tolerance = clauses.strip_prefix("within ").map_or(0.0, |error| error.parse().unwrap());
        Self { code, fields, tolerance, is_alone: clauses == "alone", text }
    }

    fn items(&self) -> usize {
        let lanes = self.fields.iter().map(|field| field.0.lanes()).max().unwrap();
        if self.is_alone { GROUP } else { SAMPLES / lanes.next_power_of_two() }
    }

    /// The lanes of each field of each record.
    fn samples(&self) -> Vec<Vec<u64>> {
        let (mut rng, fields) = (Rng::with_seed(0), self.fields.iter().enumerate());
        let all = (0..self.items()).cartesian_product(fields);
        all.map(|(item, (at, &(ty, values)))| samples::lanes(&mut rng, ty, values, at.wrapping_sub(1), item)).collect()
    }

    /// The same after the kernel has run.
    fn run(&self, simulation: &Simulation, kernel: &str) -> Result<Vec<Vec<u64>>, String> {
        let sizes = || self.fields.iter().map(|(ty, _)| (ty.element.bytes() as usize, ty.lanes())).cycle();
        let field = |(lanes, (size, _))| bytes_of(lanes, size).into_iter().pad_using(FIELD_BYTES, |_| 0);
        let records = self.samples().into_iter().zip(sizes()).flat_map(field).collect_vec();
        let (mut grid, group) = (Grid::default(), if self.is_alone { 1 } else { GROUP });
        (grid.groups, grid.threads) = ([(self.items() / group) as u32, 1, 1], [group as u32, 1, 1]);
        let outcome = simulation.run(Some(kernel), grid, &[buffer(&records)]).map_err(|fault| fault.to_string())?;
        let fields = outcome.buffers[0].as_ref().unwrap().chunks(FIELD_BYTES).zip(sizes());
        Ok(fields.map(|(field, (size, lanes))| field.chunks(size).take(lanes).map(lane_of).collect()).collect())
    }

    fn compare(&self, simulations: &[Simulation; 2], kernel: &str) -> Result<(), String> {
        let [ours, theirs] = simulations.each_ref().map(|simulation| self.run(simulation, kernel));
        let (ours, theirs, count) = (ours?, theirs.map_err(|fault| format!("Intel's: {fault}"))?, self.fields.len());
        let differs = |&at: &usize| {
            let element = self.fields[at % count].0.element;
            ours[at].iter().zip(&theirs[at]).any(|(&x, &y)| !agree(x, y, element, self.tolerance))
        };
        (0..ours.len()).find(differs).map_or(Ok(()), |at| {
            let operands = &self.samples()[at / count * count..][1..count];
            Err(format!("field {} is {:x?}, and Intel's {:x?}, from {operands:x?}", at % count, ours[at], theirs[at]))
        })
    }
}

/// Runs Intel's compiler, and gives its outputs with these extensions.
fn build<const N: usize>(rows: &[Row], flags: &[&str], extensions: [&str; N]) -> [Vec<u8>; N] {
    let kernel = |(index, row): (usize, &Row)| {
        let start = format!("get_global_id(0) * {}", row.fields.len() * FIELD_BYTES);
        format!("kernel void k{index}(global char *record) {{ record += {start}; {}; }}\n", row.code)
    };
    let source = include_str!("calls/opencl.h").to_owned() + &rows.iter().enumerate().map(kernel).join("");
    let folder = TempDir::with_prefix("genx-").unwrap();
    fs::write(folder.path().join("in.cl"), source).unwrap();
    let mut command = Release::Current.compile_command();
    command.args(["-file", "in.cl", "-device", DEVICE, "-options", "-cl-std=CL3.0"]).args(flags);
    let output = command.args(["-output", "out", "-output_no_suffix"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    extensions.map(|extension| fs::read(folder.path().join("out").with_extension(extension)).unwrap())
}

/// The builtins that the rows' SPIR-V has.
pub fn builtins() -> BTreeSet<String> {
    let [spirv] = build(&rows(), &["-spv_only"], ["spv"]);
    let modules = [genx_spirv::Module::read(&spirv, "out.spv").unwrap()];
    let text = genx_spirv::restate(&modules, &Default::default(), Default::default()).unwrap().text;
    let name = |(at, _)| text[at..].split(|it: char| !it.is_alphanumeric() && it != '_').next()?.split("_R").next();
    text.match_indices("__spirv_").filter_map(name).map(str::to_owned).collect()
}

#[test]
fn builtins_agree_with_those_of_opencl_c() {
    let (mut rows, wanted) = (rows(), std::env::var("GENX_CALLS").unwrap_or_default());
    rows.retain(|row| row.text.contains(&wanted));
    let [spirv, zebin] = build(&rows, &[], ["spv", "bin"]);
    let ours = genx_driver::compile(&spirv, "out.spv", Target::new(device(DEVICE))).unwrap_or_else(|it| panic!("{it}"));
    let simulations = [Simulation::of(&ours).unwrap(), Simulation::of_zebin(zebin, "out.bin").unwrap()];
    let fault = |(index, row): (usize, &Row)| {
        row.compare(&simulations, &format!("k{index}")).err().map(|fault| format!("{}\n    {fault}", row.text))
    };
    let faults = rows.iter().enumerate().filter_map(fault).collect_vec();
    assert!(faults.is_empty(), "{} of {} calls fail:\n{}", faults.len(), rows.len(), faults.join("\n"));
}
